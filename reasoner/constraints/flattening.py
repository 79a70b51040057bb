"""A problem as the arrays that the kernels read.

An alldifferent or a `≠` whose terms are each a·X + b becomes a run of terms, and so does a global constraint on such
terms where the search has its propagator. `X = 3` becomes a fixed value. Every other constraint becomes postfix code,
and any other alldifferent or global constraint is first decomposed.
"""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reasoner.constraints._intervals import Op
from reasoner.constraints._network import Kind
from reasoner.constraints.batches import Batch, Stated
from reasoner.constraints.evaluation import FOLDS, GLOBALS, Column, widths
from reasoner.constraints.expressions import Expression, constant, group, runs, starts_of
from reasoner.constraints.scheduling import Affine, affine, as_group, decomposed, side_conditions
from reasoner.constraints.variables import Variables
from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits

OPCODES = {
    "constant": Op.CONSTANT,
    "variable": Op.VARIABLE,
    "sum": Op.SUM,
    "*": Op.PRODUCT,
    "negative": Op.NEGATIVE,
    "abs": Op.ABS,
    "min": Op.MIN,
    "and": Op.MIN,
    "max": Op.MAX,
    "or": Op.MAX,
    "//": Op.QUOTIENT,
    "mod": Op.REMAINDER,
    "**": Op.POWER,
    "=": Op.EQUAL,
    "≠": Op.UNEQUAL,
    "≤": Op.AT_MOST,
    "<": Op.AT_MOST,
    "call": Op.CALL,
}
# Bytes, counting the expressions, these arrays while they are joined, and the solution as Python objects.
VARIABLE_BYTES, TERM_BYTES, NODE_BYTES, PAIR_BYTES = 50, 24, 70, 200
# The kernels number terms in 32 bits.
MOST_TERMS = 2_000_000_000
ONE = np.int64(1)


class Flat(NamedTuple):
    """The arrays that the kernels read.

    A row of `constraints` has its `Kind`, and where its code or its terms start and end. `factors` is empty if they are
    all 1. By a constraint's number, `data` has a table's rows or a circuit's first index.
    """

    domain_of: Column
    domains: Column
    tables: Column
    constraints: Column
    variables: Column
    offsets: Column
    factors: Column
    data: dict[int, Any]
    code: Column
    fixed: Column
    objective: int
    predicates: list[Any]
    origins: list[tuple[int, str]]
    interchangeable: bool
    size: int

    def text(self, constraint: int) -> str:
        return self.origins[bisect_right(self.origins, constraint, key=lambda origin: origin[0]) - 1][1]


def flatten(
    variables: Variables, batches: Sequence[Batch], objective: Stated | None, limits: Limits, keeps_globals: bool
) -> Flat:
    """Lower every constraint, and the objective, to those arrays."""
    rules = [batch for batch in batches if not is_assignment(batch.expression)]
    memories = [stated.memory for batch in rules for stated in batch.parts]
    if objective or not rules or (memory := memories[0]) is None or None in memories:
        return flatten_afresh(variables, batches, objective, limits, keeps_globals)
    # Only the given values are new, as in one sudoku after another. The memories are kept so that their ids are.
    earlier, _, flat = memory.get(keeps_globals, (None, None, None))
    setting = [*variables.ordered, *map(id, memories)]
    if earlier != setting:
        flat = flatten_afresh(variables, rules, None, limits, keeps_globals)
        memory[keeps_globals] = setting, memories, flat
    assert isinstance(flat, Flat)
    limits.require(flat.size, "this problem")
    given = [assignments(batch.expression) for batch in batches if is_assignment(batch.expression)]
    return flat._replace(fixed=np.concatenate([*given, flat.fixed]))


def is_assignment(constraint: Expression) -> bool:
    return constraint.op == "=" and {arg.op for arg in constraint.args} == {"variable", "constant"}


def assignments(constraint: Expression) -> Column:
    """Rows of a variable and its value."""
    return np.stack([arg.data for arg in sorted(constraint.args, key=lambda arg: arg.op != "variable")], 1)


def flatten_afresh(
    variables: Variables, batches: Sequence[Batch], objective: Stated | None, limits: Limits, keeps_globals: bool
) -> Flat:
    builder = Builder(limits, keeps_globals)
    builder.spend(VARIABLE_BYTES * variables.count)
    for expression, parts in batches:
        first = builder.count
        builder.require(expression)
        for part in parts if builder.count > first else ():
            builder.origins.append((first, part.text))
            first += part.expression.rows
    if objective:
        builder.origins.append((builder.count, objective.text))
        builder.add_code(objective.expression)
    numbers = {domain: number for number, domain in enumerate(dict.fromkeys(b.domain for b in variables.ordered))}
    tables: list[int] = []
    domains = np.array([layout(domain, tables) for domain in numbers], np.int64).reshape(-1, 4)
    domain_of = np.array([numbers[block.domain] for block in variables.ordered], np.int32)
    offsets = joined(builder.offsets, (), np.int64)
    factors = joined(builder.factors, (), np.int64) if builder.is_scaled else offsets[:0]
    only_differences = not (any(kind for kind, _, _ in builder.runs) or offsets.any() or builder.is_scaled)
    return Flat(
        domain_of.repeat([block.length for block in variables.ordered]),
        domains,
        np.array(tables, np.int64),
        builder.constraints(),
        joined(builder.variables, (), np.int32),
        offsets,
        factors,
        builder.data,
        joined(builder.code, (3,), np.int64),
        joined(builder.fixed, (2,), np.int64),
        builder.count - 1 if objective else -1,
        builder.predicates,
        builder.origins,
        only_differences and len(domains) == 1 and bool(domains[0, 3] < 0 and domains[0, 1] <= 1 << 16),
        builder.size,
    )


def joined(parts: list[Column], shape: tuple[int, ...], dtype: Any) -> Column:
    return np.concatenate([np.zeros((0, *shape), dtype), *parts])


def layout(domain: range | tuple[int, ...], tables: list[int]) -> tuple[int, int, int, int]:
    """The least value, the size, and where the sorted values and the declared order are in `tables`."""
    if isinstance(domain, range) or not domain:
        return domain[0] if domain else 0, len(domain), -1, -1
    rising = sorted(domain)
    table = order = -1
    if rising[-1] - rising[0] >= len(rising):
        table = len(tables)
        tables += rising
    if tuple(rising) != domain:
        order = len(tables)
        tables += np.searchsorted(rising, domain).tolist()
    return rising[0], len(rising), table, order


class Builder:
    """Collects the arrays' rows, within the memory limit."""

    def __init__(self, limits: Limits, keeps_globals: bool) -> None:
        self.limits, self.keeps_globals = limits, keeps_globals
        self.is_scaled = False
        self.factors: list[Column] = []
        self.data: dict[int, Any] = {}
        self.runs: list[tuple[int, int, int]] = []
        self.starts: list[Column] = []
        self.ends: list[Column] = []
        self.variables: list[Column] = []
        self.offsets: list[Column] = []
        self.code: list[Column] = []
        self.fixed: list[Column] = []
        self.predicates: list[Any] = []
        self.origins: list[tuple[int, str]] = []
        self.count = self.terms = self.nodes = self.size = 0

    def spend(self, size: int) -> None:
        self.size += size
        self.limits.require(self.size, "this problem")
        if self.size > TERM_BYTES * MOST_TERMS:
            raise LimitReached(f"a problem may have at most {MOST_TERMS:,} terms")
        self.limits.poll()

    def require(self, constraint: Expression) -> None:
        op, args = constraint.op, constraint.args
        if op in ("and", "group"):
            for arg in args:
                self.require(arg)
        elif not constraint.rows or (op == "constant" and constraint.data.all()):
            return
        elif is_assignment(constraint):
            self.fixed.append(assignments(constraint))
        elif op in ("≠", "alldifferent") and self.add_terms(constraint):
            return
        elif op == "alldifferent":
            self.require(self.pairs(constraint))
        elif op in GLOBALS:
            is_kept = self.keeps_globals and self.add_global(constraint)
            for part in side_conditions(constraint) if is_kept else [self.decomposed(constraint)]:
                self.require(part)
        else:
            self.add_code(constraint)

    def add_rows(self, kind: int, starts: Column, shift: int) -> None:
        self.runs.append((kind, shift, len(starts) - 1))
        self.starts.append(starts[:-1])
        self.ends.append(starts[1:])
        self.count += len(starts) - 1

    def constraints(self) -> Column:
        kinds, shifts, counts = np.array(self.runs, np.int64).reshape(-1, 3).T
        rows = np.empty((self.count, 3), np.int64)
        rows[:, 0], shifts = kinds.repeat(counts), shifts.repeat(counts)
        rows[:, 1], rows[:, 2] = joined(self.starts, (), np.int64) + shifts, joined(self.ends, (), np.int64) + shifts
        return rows

    def add_terms(self, constraint: Expression) -> bool:
        forms = [affine(arg.args[0] if arg.op == "group" else arg) for arg in constraint.args]
        parts = [form for form in forms if form is not None and np.count_nonzero(form.factors) == len(form.factors)]
        if len(parts) == len(forms):
            starts = [arg.data if arg.op == "group" else np.arange(arg.rows + 1) for arg in constraint.args]
            self.add_runs(Kind.DIFFERENT, parts, starts)
        return len(parts) == len(forms)

    def add_global(self, constraint: Expression) -> bool:
        """Its terms are laid out as its propagator wants them. False if one is not a·X + b."""
        op, args = constraint.op, constraint.args
        if op == "no_overlap":
            args += tuple(
                group(constant(np.ones(at[-1], np.int64)), at) for at in (args[0].data, np.arange(constraint.rows + 1))
            )
        args = args[:1] if op in ("table", "circuit") else args
        parts = [form for arg in args if (form := affine(arg.args[0]))]
        if len(parts) < len(args) or not widths(args[0]).all():
            return False
        for row in range(constraint.rows if op in ("table", "circuit") else 0):
            values = constraint.args[1].args[0].data[slice(*constraint.args[1].data[row : row + 2])]
            width = args[0].data[row + 1] - args[0].data[row]
            self.data[self.count + row] = int(values[0]) if op == "circuit" else values.reshape(-1, width).copy()
        # A constant's term needs some variable, and should not bring in one that the constraint does not mention.
        used = np.concatenate([part.variables[part.factors != 0][:1] for part in parts] + [np.zeros(1, np.int32)])[0]
        parts = [part._replace(variables=np.where(part.factors, part.variables, used)) for part in parts]
        self.add_runs(Kind[op.upper()], parts, [arg.data for arg in args])
        return True

    def add_runs(self, kind: int, parts: list[Affine], starts: list[Column]) -> None:
        """A constraint for each row, with the terms that each part has from that row's start to the next."""
        rows = len(starts[0]) - 1
        self.spend(TERM_BYTES * (sum([len(part.variables) for part in parts]) + rows))
        terms = parts[0] if len(parts) == 1 else Affine(*map(np.concatenate, zip(*parts, strict=True)))
        if len(parts) > 1 and rows > 1:
            order = np.concatenate([np.arange(rows).repeat(np.diff(each)) for each in starts]).argsort(kind="stable")
            terms = Affine(*(column[order] for column in terms))
        self.add_rows(kind, sum(starts[1:], starts[0]), self.terms)
        is_scaled = bool(np.count_nonzero(terms.factors != 1))
        self.is_scaled |= is_scaled
        self.variables.append(terms.variables)
        # A view that repeats one cell takes no memory. `broadcast_to` makes the same, ten times as slowly.
        self.factors.append(terms.factors if is_scaled else np.ndarray(len(terms.factors), ONE.dtype, ONE, 0, (0,)))
        self.offsets.append(terms.offsets)
        self.terms += len(terms.variables)

    def decomposed(self, constraint: Expression) -> Expression:
        return decomposed(constraint, lambda comparisons: self.spend(PAIR_BYTES * comparisons))

    def pairs(self, alldifferent: Expression) -> Expression:
        groups, parts = list(map(as_group, alldifferent.args)), []
        for index, left in enumerate(groups):
            owners = np.arange(left.rows).repeat(widths(left))
            terms = np.arange(len(owners))
            for right in groups[index:]:
                firsts = terms + 1 if right is left else right.data[:-1][owners]
                counts = right.data[1:][owners] - firsts
                self.spend(PAIR_BYTES * int(counts.sum()))
                sides = left.args[0].take(terms.repeat(counts)), right.args[0].take(runs(firsts, counts))
                differ = Expression("≠", sides, sides[0].rows, kind="truth")
                parts.append(group(differ, starts_of(counts)[left.data]))
        return Expression("and", parts, alldifferent.rows, kind="truth")

    def lowered(self, expression: Expression) -> Expression:
        """Without alldifferent and the global constraints, which code cannot say."""
        if expression.op == "alldifferent":
            expression = self.pairs(expression)
        elif expression.op in GLOBALS:
            expression = self.decomposed(expression)
        if expression.depth < 3 and all(not arg.args for arg in expression.args):
            return expression
        return expression.like([self.lowered(arg) for arg in expression.args], expression.rows, expression.data)

    def add_code(self, expression: Expression) -> None:
        expression = self.lowered(expression)
        starts = starts_of(lengths(expression))
        self.spend(NODE_BYTES * int(starts[-1]))
        code = np.empty((starts[-1], 3), np.int64)
        self.emit(expression, starts[:-1], code)
        self.add_rows(Kind.EXPRESSION, starts, self.nodes)
        self.code.append(code)
        self.nodes += len(code)

    def emit(self, expression: Expression, start: Column, code: Column) -> Column:
        """Write each row's code from its start, and return where each ends."""
        op, end = expression.op, start
        if op == "group":
            inner = starts_of(lengths(expression.args[0]))
            shift = start - inner[expression.data[:-1]]
            self.emit(expression.args[0], shift.repeat(widths(expression)) + inner[:-1], code)
            return np.asarray(shift + inner[expression.data[1:]])
        for arg in expression.args:
            end = self.emit(arg, end, code)
        argument = FOLDS[op][1] if op in FOLDS else expression.data if op in ("constant", "variable") else op == "<"
        if op == "call":
            argument = len(self.predicates)
            self.predicates.append(expression.data)
        code[end, 0], code[end, 1], code[end, 2] = OPCODES[op], argument, end + 1 - start
        return end + 1


def lengths(expression: Expression) -> Column:
    if expression.op == "group":
        starts: Column = starts_of(lengths(expression.args[0]))[expression.data]
        return np.diff(starts)
    return np.asarray(sum(map(lengths, expression.args), np.ones(expression.rows, np.int64)))
