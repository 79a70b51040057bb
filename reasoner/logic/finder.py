"""The finite model finder. For each size in turn, the SAT solver is asked for the tables, as in MACE and Paradox.

Clauses are first made *shallow*, with only variables as arguments: a function of n arguments becomes a relation of
n + 1. A clause with k variables has size^k instances, so clauses are split to have as few as possible.

One solver serves all sizes, and keeps what it has learnt. A new size adds only the instances that mention the new
individual. That a function has a value among the individuals so far holds for one size alone, so it is an assumption.
"""

from collections import defaultdict
from collections.abc import Generator, Hashable, Iterable, Iterator, Sequence
from itertools import compress, count, islice, product
from math import prod

from reasoner.core.limits import Limits
from reasoner.logic.clauses import EQUALITY, Clause, Signature
from reasoner.logic.interpretations import Model, constant_key
from reasoner.logic.sat import WORK_PER_CLAUSE, SatSolver
from reasoner.logic.sorts import Sorts

# (positive, relation, variables)
Shallow = tuple[bool, int, tuple[int, ...]]
# About what the solver takes for a ground clause. A size that would not fit is not tried.
BYTES_PER_INSTANCE = 200
MOST_LITERALS_OF_ONE = 1 << 22
# Ground clauses given to the solver between two chances for the other searches.
BATCH = 4096
# Up to this many instances of a clause, giving them all again is quicker than picking out the new ones.
FEW_INSTANCES = 100
# What preparing a clause counts as, in the prover's units, so that the turns are fair.
WORK_PER_SYMBOL = 2000


def shallow(clause: Clause, arities: Sequence[int]) -> list[Shallow]:
    """Each subterm f(…) is replaced by a variable y, and f(…) ≠ y added."""
    names: dict[tuple[int, tuple[int, ...]], int] = {}
    literals: list[Shallow] = []
    for positive, atom in clause:
        stack: list[int] = []
        for symbol in reversed(atom[1:]):
            if symbol >= 0:
                symbol = names.setdefault((symbol, tuple([stack.pop() for _ in range(arities[symbol])])), len(names))
            stack.append(symbol)
        literals.append((positive, atom[0], tuple(stack[::-1])))
    literals += [(False, symbol, (*arguments, name)) for (symbol, arguments), name in names.items()]
    while same := next((literal for literal in literals if literal[:2] == (False, EQUALITY)), None):
        old, new = same[2]
        literals.remove(same)
        literals = [(sign, symbol, tuple(new if v == old else v for v in args)) for sign, symbol, args in literals]
    # f(…) ≠ y ∨ y = z, with y nowhere else, is f(…) = z.
    for equation in [literal for literal in literals if literal[1] == EQUALITY]:
        for name, other in equation[2], equation[2][::-1]:
            users = [literal for literal in literals if name in literal[2] and literal is not equation]
            if name >= 0 and name != other and len(users) == 1 and users[0][2].index(name) == len(users[0][2]) - 1:
                sign, symbol, args = users[0]
                if not sign and len(args) > arities[symbol]:
                    literals = [literal for literal in literals if literal is not equation and literal is not users[0]]
                    literals.append((True, symbol, (*args[:-1], other)))
                    break
    return literals


def split(literals: list[Shallow], widths: dict[int, int], limits: Limits) -> Iterator[list[Shallow]]:
    """The literals around the variable with the fewest neighbours go to a clause of their own, under a new relation."""
    while True:
        limits.poll()
        neighbours: dict[int, set[int]] = defaultdict(set)
        for _, _, variables in literals:
            for variable in variables:
                neighbours[variable].update(variables)
        near = min(neighbours.values(), key=len, default=set())
        if len(near) == len(neighbours):
            yield literals
            return
        rest = [literal for literal in literals if not near.issuperset(literal[2])]
        shared = tuple(sorted(near.intersection(variable for literal in rest for variable in literal[2])))
        link = -len(widths) - 1
        widths[link] = len(shared)
        yield [*(literal for literal in literals if near.issuperset(literal[2])), (True, link, shared)]
        literals = [*rest, (False, link, shared)]


def places(arguments: Sequence[int], ranges: dict[int, range], size: int) -> list[int]:
    """Where a table has these arguments, for every choice of their values. The last of `ranges` varies fastest."""
    steps = dict.fromkeys(ranges, 0)
    for power, variable in enumerate(reversed(arguments)):
        steps[variable] += size**power
    found = [0]
    for variable, step in steps.items():
        if step:
            found = [place + step * value for place in found for value in ranges[variable]]
    return found


def column(table: Sequence[int], arguments: Sequence[int], ranges: dict[int, range], size: int) -> list[int]:
    """A literal's entry in each instance of its clause. It repeats for the variables that the literal does not have."""
    entries, block = [table[place] for place in places(arguments, ranges, size)], 1
    for variable, values in reversed(ranges.items()):
        if variable not in arguments and len(values) > 1:
            shorter, entries = entries, []
            for start in range(0, len(shorter), block):
                entries += shorter[start : start + block] * len(values)
        block *= len(values)
    return entries


def new_instances(variables: Sequence[int], size: int) -> Iterator[dict[int, range]]:
    """The values in which the last individual occurs, grouped by the first variable that has it."""
    ranges = dict.fromkeys(variables, range(size))
    if size ** len(variables) <= FEW_INSTANCES:
        yield ranges
        return
    for variable in variables:
        yield ranges | {variable: range(size - 1, size)}
        ranges[variable] = range(size - 1)


def model_of_one(clauses: Sequence[Clause], signature: Signature) -> Model | None:
    """A model with one individual, if one is found without backtracking. That is much quicker than a `Finder`.

    Each predicate is then just true or false. The shortest clause is made true, by a negative literal if it has one.
    """
    rows = [{atom[0] if positive else ~atom[0] for positive, atom in clause} for clause in clauses]
    true, chosen = set(), EQUALITY
    while rows := [row - {~chosen} if ~chosen in row else row for row in rows if chosen not in row]:
        if not (shortest := min(rows, key=len)):
            return None
        true.add(chosen := min(shortest))
    model = Model(1, {}, {})
    for symbol in dict.fromkeys([s for clause in clauses for _, atom in clause for s in atom if s > EQUALITY]):
        if symbol not in signature.invented:
            name, arity = signature.names[symbol], signature.arities[symbol]
            if signature.is_predicate[symbol]:
                model.relations[str(name), arity] = {(0,) * arity} if symbol in true else set()
            else:
                model.functions[constant_key(name), arity] = {(0,) * arity: 0}
    return model


class Finder:
    """Looks for a model of some clauses, with one individual, then two, and so on.

    `tables` has the solver's variable for each row of each relation, in the rows' order.
    """

    def __init__(self, clauses: Sequence[Clause], signature: Signature, limits: Limits) -> None:
        self.given, self.signature, self.limits = clauses, signature, limits
        used = dict.fromkeys(s for clause in clauses for _, atom in clause for s in atom if s > EQUALITY)
        self.functions = [symbol for symbol in used if not signature.is_predicate[symbol]]
        self.widths = {symbol: signature.arities[symbol] + (not signature.is_predicate[symbol]) for symbol in used}
        self.clauses: list[tuple[list[int], list[Shallow]]] = []
        self.tables: dict[int, list[int]] = defaultdict(list)
        self.fresh = count(1)

    def search(self, turn: int) -> Generator[int, None, Model | None]:
        """Yields the work done as it goes. It gives up at a size that would not fit, or could not help."""
        for clause in self.given:
            for part in split(shallow(clause, self.signature.arities), self.widths, self.limits):
                self.clauses.append((sorted({variable for literal in part for variable in literal[2]}), part))
            yield WORK_PER_SYMBOL * sum(len(atom) for _, atom in clause)
        sorts = Sorts(self.given, self.signature)
        # For each sort, its constants and the functions that stay within it.
        families: dict[Hashable, list[int]] = defaultdict(list)
        for symbol in self.functions:
            if len({sorts.of((symbol, index)) for index in range(self.widths[symbol])}) == 1:
                families[sorts.of((symbol, 0))].append(symbol)
        only_constants = all(self.widths[symbol] == 1 for symbol in self.functions)
        exponents = [len(variables) for variables, _ in self.clauses] + [self.widths[f] + 1 for f in self.functions]
        solver = SatSolver(false_first=True)
        for size in count(1):
            sizes = [size**exponent for exponent in (*exponents, *self.widths.values(), 0)]
            widest = max((size ** len(variables) * len(literals) for variables, literals in self.clauses), default=0)
            if widest > MOST_LITERALS_OF_ONE or sum(sizes) * BYTES_PER_INSTANCE > self.limits.memory // 2:
                break
            yield WORK_PER_SYMBOL * size
            self.limits.poll()
            self.enlarge(size)
            is_all = next(self.fresh)
            for rows in map(iter, self.encoding(size, is_all, list(families.values()))):
                while batch := list(islice(rows, BATCH)):
                    self.limits.poll()
                    solver.add(batch)
                    yield WORK_PER_CLAUSE * (len(batch) + 30)
            if (yield from solver.turns(self.limits, turn, [is_all])):
                return self.model(size, solver.true_variables())
            solver.add([[-is_all]])
            if only_constants and size >= len(self.functions):
                break
        return None

    def enlarge(self, size: int) -> None:
        """Give the tables their rows for one more individual."""
        for symbol, width in self.widths.items():
            self.limits.poll()
            older = places(range(width), dict.fromkeys(range(width), range(size - 1)), size)
            known = dict(zip(older, self.tables[symbol], strict=False))
            self.tables[symbol] = [known.get(place) or next(self.fresh) for place in range(size**width)]

    def encoding(self, size: int, is_all: int, families: list[list[int]]) -> Iterator[Iterable[Sequence[int]]]:
        """The propositional clauses that this size adds. The variable `is_all` says that it is the last."""
        for symbol in self.functions:
            table = self.tables[symbol]
            cells = [table[start : start + size] for start in range(0, len(table), size)]
            yield [[-is_all, *cell] for cell in cells]
            # A cell has one value at most. An old cell lacks only the pairs with the new value.
            rows = product(range(size), repeat=self.widths[symbol] - 1)
            yield (
                (-cell[value], -other)
                for cell, row in zip(cells, rows, strict=True)
                for value in range(1 if size - 1 in row else size - 1, size)
                for other in cell[:value]
            )
        for family in families:
            yield self.least_numbers(size, family)
        signed = {True: self.tables, False: {s: [-entry for entry in table] for s, table in self.tables.items()}}
        differ = [left != right for left in range(size) for right in range(size)]
        for variables, literals in self.clauses:
            for ranges in new_instances(variables, size):
                columns = [column(signed[sign][s], args, ranges, size) for sign, s, args in literals if s != EQUALITY]
                equations = [column(differ, args, ranges, size) for _, s, args in literals if s == EQUALITY]
                instances = zip(*columns, strict=True) if columns else [()] * prod(map(len, ranges.values()))
                yield compress(instances, map(all, zip(*equations, strict=True))) if equations else instances

    def least_numbers(self, size: int, family: list[int]) -> Iterator[list[int]]:
        """Individuals of one sort can be renamed, so a cell takes an unmentioned one only if it is the next.

        The cells are in the same order at every size, so these clauses stay true.
        """
        cells = [(-1, symbol, 0) for symbol in family if self.widths[symbol] == 1]
        for largest in range(size):
            for symbol in family:
                if self.widths[symbol] == 2:
                    cells.append((largest, symbol, largest))
                elif self.widths[symbol] == 3:
                    cells += [(largest, symbol, row * size + largest) for row in range(largest)]
        before: list[list[int]] = []
        for largest, symbol, row in cells[: 4 * size]:
            cell = self.tables[symbol][row * size : (row + 1) * size]
            for value in range(largest + 2, size):
                yield [-cell[value], *(other[value - 1] for other in before)]
            before.append(cell)

    def model(self, size: int, true: set[int]) -> Model:
        model = Model(size, {}, {})
        signature = self.signature
        for symbol, width in self.widths.items():
            if symbol < 0 or symbol in signature.invented:
                continue
            cells = zip(self.tables[symbol], product(range(size), repeat=width), strict=True)
            rows = [row for cell, row in cells if cell in true]
            if signature.is_predicate[symbol]:
                model.relations[str(signature.names[symbol]), width] = set(rows)
            else:
                model.functions[constant_key(signature.names[symbol]), width - 1] = {row[:-1]: row[-1] for row in rows}
        return model
