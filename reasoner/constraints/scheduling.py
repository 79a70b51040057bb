"""The global constraints no_overlap, cumulative, table and circuit, and an array indexed by a variable.

Each argument of a global constraint is one `group`, so one expression stands for the constraint in every row of a loop.
The default search has a propagator for each. Everything else takes it `decomposed` into comparisons.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from reasoner.constraints.evaluation import Column, is_circuit, widths
from reasoner.constraints.expressions import (
    Expression,
    apply,
    everywhere,
    expression,
    group,
    literal,
    node,
    number,
    runs,
    shared_names,
    starts_of,
)
from reasoner.core.errors import ReasonerError


class Affine(NamedTuple):
    """Terms `factors * variables + offsets`, where `variables` are numbers. A constant has the factor 0."""

    variables: Column
    factors: Column
    offsets: Column


def affine(term: Expression) -> Affine | None:
    """The expression in that form, if it has it."""
    if term.op == "variable":
        return Affine(term.data, np.ones(term.rows, np.int64), np.zeros(term.rows, np.int64))
    if term.op == "constant":
        return Affine(np.zeros(term.rows, np.int32), np.zeros(term.rows, np.int64), term.data)
    others = [arg for arg in term.args if arg.op != "constant"]
    if term.op not in ("sum", "negative", "*") or len(others) != 1 or (inner := affine(others[0])) is None:
        return None
    constants = [arg.data for arg in term.args if arg.op == "constant"]
    if term.op == "sum":
        return inner._replace(offsets=sum(constants, inner.offsets))
    factor = constants[0] if constants else -1
    return Affine(inner.variables, inner.factors * factor, inner.offsets * factor)


def as_group(operand: Expression) -> Expression:
    return operand if operand.op == "group" else group(operand, np.arange(operand.rows + 1))


def stacked(parts: Sequence[Expression]) -> Expression:
    """One expression with the rows of all of these, in turn."""
    rows, size = sum(part.rows for part in parts), max(part.size for part in parts)

    def made(op: str, args: Sequence[Expression] = (), data: Any = None) -> Expression:
        return Expression(op, args, rows, data, size)

    forms = [form for part in parts if (form := affine(part))]
    if len(forms) == len(parts):
        variables, factors, offsets = map(np.concatenate, zip(*forms, strict=True))
        found = made("constant", data=offsets)
        if factors.any():
            column = made("variable", data=np.where(factors, variables, variables[factors != 0][0]))
            is_plain = (factors == 1).all() and not offsets.any()
            found = column if is_plain else made("sum", [made("*", [column, made("constant", data=factors)]), found])
    else:
        # Each part is multiplied by 0 in the rows of the others.
        terms, first = [], 0
        for part in parts:
            places = np.arange(rows) - first
            is_own = ((places >= 0) & (places < part.rows)).astype(np.int64)
            terms += [made("*", [part.take(places * is_own), made("constant", data=is_own)])] if part.rows else []
            first += part.rows
        found = made("sum", terms)
    found.names = shared_names(parts)
    found.kind = "name" if any(part.kind in ("name", "flag") for part in parts) else "number"
    return found


def listed(parts: Sequence[Expression], rows: int) -> Expression:
    """A group that has, in each row, the operands that these values and groups have there."""
    groups = [as_group(part.stretched(rows)) for part in parts]
    if any(part.scale > 1 for part in groups):
        raise ReasonerError("this takes whole numbers")
    if len(groups) < 2:
        return groups[0] if groups else group(literal([0], None).take(np.arange(0)), np.zeros(rows + 1, np.int64))
    terms = stacked([part.args[0] for part in groups])
    if rows > 1:
        terms = terms.take(np.concatenate([owners_of(part) for part in groups]).argsort(kind="stable"))
    joined = group(terms, np.sum([part.data for part in groups], axis=0))
    joined.guards = tuple(everywhere(part) for part in groups if part.guards)
    return joined


def owners_of(items: Expression) -> Column:
    """For each of a group's operands, its row."""
    return np.arange(items.rows).repeat(widths(items))


def global_constraint(name: str, arguments: Sequence[Expression]) -> Expression:
    """Each argument is a group. The last of `cumulative` is the capacity, and of `circuit` the first index."""
    sizes = [widths(argument) for argument in arguments]
    if name == "table":
        if not sizes[0].all() or (sizes[1] % sizes[0]).any():
            raise ReasonerError("each row of a table needs one value for each of its one or more terms")
        if arguments[1].args[0].op != "constant":
            raise ReasonerError("a table's rows must be constants")
    else:
        for argument in arguments:
            number(argument.args[0])
        lists = sizes if name == "no_overlap" else sizes[:-1]
        if any((size != sizes[0]).any() for size in lists):
            raise ReasonerError(f"`{name}` needs lists that are equally long")
        if name != "no_overlap" and (sizes[-1] != 1).any():
            raise ReasonerError("the capacity is one number")
        # The propagator adds these up.
        Expression("sum", (), 1, size=sum(each.size for each in arguments) * int(sizes[0].max(initial=1)))
    return node(name, arguments, kind="truth")


def from_python(name: str, *arguments: Any) -> Expression:
    lists = [
        [value] if isinstance(value, Expression | np.ndarray | range) or not isinstance(value, Iterable) else [*value]
        for value in arguments
    ]
    names = shared_names(item for items in lists for item in items)
    groups = []
    for items in lists:
        is_plain = items and not any(isinstance(item, Expression | np.ndarray | range) for item in items)
        parts = [expression(item, names) for item in ([items] if is_plain else items)]
        groups.append(listed([group(part, np.array([0, part.rows])) for part in parts], 1))
    return global_constraint(name, groups)


def no_overlap(starts: Any, durations: Any) -> Expression:
    """The constraint that no two tasks run at once. A task runs from its start up to, not including, its end."""
    return from_python("no_overlap", starts, durations)


def cumulative(starts: Any, durations: Any, uses: Any, capacity: Any) -> Expression:
    """The constraint that the tasks that are running never use more than the capacity."""
    return from_python("cumulative", starts, durations, uses, capacity)


def table(terms: Any, rows: Iterable[Iterable[Any]]) -> Expression:
    """The constraint that the terms' values are one of the rows."""
    allowed = [list(row) for row in rows]
    made = from_python("table", terms, [value for row in allowed for value in row])
    if made.op == "table" and any(len(row) != made.args[0].args[0].rows for row in allowed):
        raise ReasonerError("each row of a table needs one value for each of its one or more terms")
    return made


def circuit(successors: Any, first: int = 0) -> Expression:
    """The constraint that going from each index to its successor makes one round of all. Indices start at `first`."""
    return from_python("circuit", successors, first)


def element(items: Any, *indices: Any) -> Expression:
    """`items[indices]`, counted from 0, where the items may be a list of numbers and the indices variables."""
    if isinstance(items, Expression):
        shape, column = getattr(items, "numbers", np.empty(items.rows)).shape, items
    elif any(isinstance(item, Expression) for item in items):
        shape, column = (len(items),), stacked([expression(item) for item in items])
    else:
        shape, column = np.shape(items), expression(np.array(items))
    if len(indices) != len(shape) or math.prod(shape) != column.rows:
        raise ReasonerError(f"this takes one index for each of the array's {len(shape)} dimensions")
    rows = max(expression(index).rows for index in indices)
    return picked(tuple(map(range, shape)), column.take, [expression(index).stretched(rows) for index in indices])


def picked(axes: Sequence[range], items: Callable[[Column], Expression], indices: list[Expression]) -> Expression:
    """With variables for indices, an item is the sum of each one times whether it is the one picked."""
    rows, length = indices[0].rows, math.prod(map(len, axes))
    place, guards = literal([0], None), []
    for axis, index in zip(axes, indices, strict=True):
        if index.scale > 1:
            raise ReasonerError("an index is a whole number")
        place = place * len(axis) + (index - axis.start)
        guards.append(index.among(axis))
    places = np.tile(np.arange(length), rows)
    is_picked = apply("=", place.take(np.arange(rows).repeat(length)), places)
    found = apply("sum", group(is_picked * items(places), np.arange(rows + 1) * length))
    found.guards += tuple(guards)
    return found


def side_conditions(constraint: Expression) -> list[Expression]:
    """What a global constraint says that its propagator leaves to others."""
    if constraint.op == "circuit":
        return [apply("alldifferent", constraint.args[0])]
    amounts = [] if constraint.op == "table" else constraint.args[1:]
    return [apply("and", group(amount.args[0] >= 0, amount.data)) for amount in amounts]


def decomposed(constraint: Expression, spend: Callable[[int], None]) -> Expression:
    """The same constraint without its name. `spend` hears how many comparisons that will take."""
    first, second, *_ = constraint.args
    terms, others, counts, owners = first.args[0], second.args[0], widths(first), owners_of(first)
    if constraint.op == "table":
        spend(others.rows)
        row_counts = widths(second) // counts
        sizes = counts.repeat(row_counts)
        own = terms.take(runs(first.data[:-1].repeat(row_counts), sizes))
        matches = apply("and", group(node("=", [own, others], kind="truth"), starts_of(sizes)))
        return apply("or", group(matches, starts_of(row_counts)))
    if constraint.op == "circuit":
        places = terms - others.take(owners)
        whole = Expression(
            "call", [first, second], first.rows, lambda *row: is_circuit(row[:-1], row[-1:]), kind="truth"
        )
        return apply(
            "and", group((places >= 0) & (places < counts[owners]), first.data), *side_conditions(constraint), whole
        )
    # Each task is paired with every one of its row, or for no_overlap with those after it.
    firsts = np.arange(terms.rows) + 1 if constraint.op == "no_overlap" else first.data[:-1][owners]
    partners = first.data[1:][owners] - firsts
    spend(3 * int(partners.sum()))
    one, other = np.arange(terms.rows).repeat(partners), runs(firsts, partners) if terms.rows else firsts
    start, other_start, other_length = terms.take(one), terms.take(other), others.take(other)
    if constraint.op == "no_overlap":
        length = others.take(one)
        options = [start + length <= other_start, other_start + other_length <= start, length <= 0, other_length <= 0]
        options = [each for each in options if each.op != "constant" or each.data.any()] or options
        fits = apply("and", group(apply("or", *options), starts_of(partners)))
    else:
        # The use is greatest at some task's start.
        is_running = (other_start <= start) & (start < other_start + other_length)
        use = apply("sum", group(is_running * constraint.args[2].args[0].take(other), starts_of(partners)))
        fits = use <= constraint.args[3].args[0].take(owners)
    return apply("and", group(fits, first.data), *side_conditions(constraint))
