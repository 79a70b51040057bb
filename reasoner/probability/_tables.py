"""Message passing over a plan's cliques, on tables of floats or of any other numbers. The last variable runs fastest.

Going up, a clique multiplies its factors and its children's messages, and sums out its own variables: that is variable
elimination. Coming down, it is multiplied by its parent's belief over the separator, divided by what it sent (Hugin).

Float tables are kept near 1 by powers of two, which lose nothing. If one underflows all the same, the caller is told.

Sources: Zhang and Poole, 1994, for variable elimination; Jensen, Lauritzen and Olesen, 1990, for Hugin's passes.

A table is one flat array. Over (A, B), with two and three values:

    a₀b₀ a₀b₁ a₀b₂ a₁b₀ a₁b₁ a₁b₂

To multiply it by a table over (B), a `Walk` steps through that one with the strides 0 for A and 1 for B.
"""

import cython
from cython import address, bint, cast, cclass, cfunc, declare, double, p_double, pointer
from cython.cimports.libc.math import frexp, ldexp
from cython.cimports.reasoner.core.native._memory import release, resized
from cython.cimports.reasoner.core.native._types import Size


class Floats:
    """A table of floats."""

    def __init__(self, values: list):
        self.size = len(values)
        self.cells = allocate(self.size)
        for index in range(self.size):
            self.cells[index] = values[index]

    def __dealloc__(self):
        release(self.cells)

    def __reduce__(self):
        return Floats, (self.part(0, self.size),)

    def part(self, start: Size, count: Size) -> list:
        return [self.cells[index] for index in range(start, min(start + count, self.size))]


class Objects:
    """A table of fractions, formulas, or any other Python numbers."""

    def __init__(self, values: list):
        self.size = len(values)
        self.cells = values

    def __reduce__(self):
        return Objects, (self.cells,)

    def part(self, start: Size, count: Size) -> list:
        return self.cells[start : start + count]


@cfunc
def allocate(size: Size) -> p_double:
    return cast(p_double, resized(cython.NULL, 8 * size + 8))


@cfunc
def table_like(model: Table, scope: tuple, sizes: list, value: cython.int, fill: bint) -> Table:
    size: Size = 1
    for variable in scope:
        size *= cast(Size, sizes[variable])
    if Table is Objects:
        return Objects([value] * size)
    else:
        table: Floats = Floats.__new__(Floats)
        table.size = size
        table.cells = allocate(size)
        for index in range(size if fill else 0):
            table.cells[index] = value
        return table


@cfunc
def align(walk: pointer(Walk), scope: tuple, inner: tuple, sizes: list, observed: dict) -> cython.int:
    """How the index into a table over `inner` moves along each axis of `scope`, fastest first."""
    variables = declare(Size[AXES])
    walk.axes = walk.start = 0
    for index in range(len(scope) - 1, -1, -1):
        variable: Size = scope[index]
        size: Size = sizes[variable]
        if size > 1:
            variables[walk.axes] = variable
            walk.sizes[walk.axes] = size
            walk.strides[walk.axes] = 0
            walk.axes += 1
    stride: Size = 1
    for index in range(len(inner) - 1, -1, -1):
        variable = inner[index]
        for axis in range(walk.axes):
            if variables[axis] == variable:
                walk.strides[axis] = stride
                break
        else:
            walk.start += stride * cast(Size, observed.get(inner[index], 0))
        stride *= cast(Size, sizes[variable])
    return 0


@cfunc
def combine(large: Table, small: Table, walk: pointer(Walk), operation: Operation) -> cython.int:
    """Copy or multiply `small` into `large`, or add or maximise `large` into `small`.

    The offsets along the fastest axes are tabulated once, so the inner loop is long even when variables are Boolean.
    """
    offsets = declare(Size[BLOCK])
    counters = declare(Size[AXES])
    offsets[0] = 0
    block: Size = 1
    first: Size = 0
    while first < walk.axes and block * walk.sizes[first] <= BLOCK:
        for state in range(1, walk.sizes[first]):
            for index in range(block):
                offsets[state * block + index] = offsets[index] + state * walk.strides[first]
        block *= walk.sizes[first]
        first += 1
    for axis in range(walk.axes):
        counters[axis] = 0
    wide, narrow = large.cells, small.cells
    base: Size = walk.start
    at: Size = 0
    while at < large.size:
        if operation == MULTIPLY:
            for index in range(block):
                wide[at + index] = wide[at + index] * narrow[base + offsets[index]]
        elif operation == ADD:
            for index in range(block):
                narrow[base + offsets[index]] = narrow[base + offsets[index]] + wide[at + index]
        elif operation == COPY:
            for index in range(block):
                wide[at + index] = narrow[base + offsets[index]]
        else:
            for index in range(block):
                if wide[at + index] > narrow[base + offsets[index]]:
                    narrow[base + offsets[index]] = wide[at + index]
        at += block
        for axis in range(first, walk.axes):
            base += walk.strides[axis]
            counters[axis] += 1
            if counters[axis] < walk.sizes[axis]:
                break
            base -= walk.strides[axis] * walk.sizes[axis]
            counters[axis] = 0
    return 0


@cfunc
def rescale(table: Table) -> Size:
    """Divide a float table that has grown small or large by a power of two, and return the exponent."""
    exponent: cython.int = 0
    if Table is Floats:
        largest: double = 0
        for index in range(table.size):
            largest = max(largest, table.cells[index])
        frexp(largest, address(exponent))
        if -16 < exponent < 16 or exponent < -1000:
            return 0
        scale: double = ldexp(1, -exponent)
        for index in range(table.size):
            table.cells[index] *= scale
    return exponent


@cfunc
def project(table: Table, scope: tuple, inner: tuple, sizes: list, operation: Operation) -> Table:
    walk = declare(Walk)
    result: Table = table_like(table, inner, sizes, 0, True)
    align(address(walk), scope, inner, sizes, NOTHING)
    combine(table, result, address(walk), operation)
    return result


NOTHING = declare(dict, {})


@cclass
class Propagation:
    """The upward pass. The root's table, times 2 ** `exponent`, is the joint probability with the evidence."""

    tables = declare(list, visibility="readonly")
    messages = declare(list, visibility="readonly")
    exponent = declare(Size, visibility="readonly")
    underflowed = declare(bint, visibility="readonly")
    shifts = declare(list, visibility="readonly")
    plan: object
    sizes: list
    limits: object

    def __init__(self, plan, sizes: list, scopes: list, factors: list, observed: dict, maximise: bint, limits):
        self.plan, self.sizes, self.limits = plan, sizes, limits
        self.tables, self.messages, self.shifts = [], [], []
        operation: Operation = MAXIMISE if maximise else ADD
        feclearexcept(FE_UNDERFLOW | FE_OVERFLOW)
        if isinstance(factors[0], Floats):
            collect(cast(Floats, factors[0]), self, scopes, factors, observed, operation)
            self.underflowed = fetestexcept(FE_UNDERFLOW | FE_OVERFLOW)
        else:
            collect(cast(Objects, factors[0]), self, scopes, factors, observed, operation)

    def marginals(self) -> dict:
        """The downward pass, which uses the tables up. It gives each eliminated variable's distribution."""
        root = self.tables[len(self.tables) - 1]
        if isinstance(root, Objects):
            return distribute(cast(Objects, root), self)
        feclearexcept(FE_OVERFLOW)
        found = distribute(cast(Floats, root), self)
        self.underflowed = fetestexcept(FE_OVERFLOW)
        return found


@cfunc
def collect(model: Table, run: Propagation, scopes: list, factors: list, observed: dict, operation: Operation):
    """The upward pass: each clique gathers its factors and messages, and sends its own to its parent."""
    walk = declare(Walk)
    separators: list = run.plan.separators
    eliminated: list = run.plan.eliminated
    parents: list = run.plan.parents
    assigned: list = run.plan.factors
    inputs: list = [[(scopes[number], factors[number]) for number in numbers] for numbers in assigned]
    work: Size = 0
    patience: Size = 1000000 if isinstance(model, Floats) else 1000
    for clique in range(len(parents)):
        scope: tuple = separators[clique] + eliminated[clique]
        own: list = inputs[clique]
        table: Table = table_like(model, scope, run.sizes, 1, not own)
        for index in range(len(own)):
            inner: tuple = own[index][0]
            factor: Table = own[index][1]
            align(address(walk), scope, inner, run.sizes, observed)
            combine(table, factor, address(walk), MULTIPLY if index else COPY)
            if index & 7 == 7:
                run.exponent += rescale(table)
            work += table.size + 100
            if work > patience:
                work = 0
                run.limits.poll()
        run.tables.append(table)
        if clique < len(parents) - 1:
            message: Table = project(table, scope, separators[clique], run.sizes, operation)
            shift: Size = rescale(message)
            run.exponent += shift
            run.shifts.append(shift)
            run.messages.append(message)
            cast(list, inputs[parents[clique]]).append((separators[clique], message))


@cfunc
def distribute(model: Table, run: Propagation) -> dict:
    """The downward pass, after which each clique's table is the joint distribution of its variables."""
    walk = declare(Walk)
    separators: list = run.plan.separators
    eliminated: list = run.plan.eliminated
    parents: list = run.plan.parents
    found: dict = {}
    for clique in range(len(parents) - 2, -1, -1):
        parent: Size = parents[clique]
        separator: tuple = separators[clique]
        own: tuple = eliminated[clique]
        table: Table = run.tables[clique]
        if table.size > 10000 or isinstance(model, Objects):
            run.limits.poll()
        if separator:
            above: Table = run.tables[parent]
            sent: Table = run.messages[clique]
            belief: Table = project(above, separators[parent] + eliminated[parent], separator, run.sizes, ADD)
            for index in range(belief.size):
                if sent.cells[index]:
                    belief.cells[index] = belief.cells[index] / sent.cells[index]
            if Table is Floats:
                rescale(belief)
                if run.shifts[clique]:
                    scale: double = ldexp(1, -cast(cython.int, run.shifts[clique]))
                    for index in range(belief.size):
                        belief.cells[index] *= scale
            align(address(walk), separator + own, separator, run.sizes, NOTHING)
            combine(table, belief, address(walk), MULTIPLY)
            table = project(table, separator + own, own, run.sizes, ADD)
        for variable in own:
            single: Table = project(table, own, (variable,), run.sizes, ADD) if len(own) > 1 else table
            total = single.cells[0]
            for index in range(1, single.size):
                total = total + single.cells[index]
            found[variable] = [single.cells[index] / total for index in range(single.size)]
    return found
