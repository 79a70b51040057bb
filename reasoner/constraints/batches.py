"""Constraints as they were stated, and neighbours of one shape joined into one expression with all their rows.

    X ≠ Y + 1;  Y ≠ Z + 2          become          [X, Y] ≠ [Y, Z] + [1, 2]

That is what a `for` would have made of them. An expression costs a few NumPy calls however many rows it has, so a model
that is stated one constraint at a time is then laid out and checked as quickly as one with loops.
"""

from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from reasoner.constraints.evaluation import GLOBALS, widths
from reasoner.constraints.expressions import Expression, starts_of
from reasoner.core.limits import Limits
from reasoner.core.sources import Span

# Each row of these becomes one constraint of the flattened problem, so a row can be traced to what was stated.
ONE_EACH = ("=", "≠", "≤", "<", "or")
# These may be decomposed, or have data that is not by row.
APART = ("alldifferent", "call", *GLOBALS)
# A longer expression gains nothing by being joined, and would be copied.
MOST_ROWS = 200


class Stated(NamedTuple):
    """A constraint, with the text that the working shows for it, and where it is written."""

    expression: Expression
    text: str
    span: Span | None = None
    # One that a model gives to many problems has this, the same each time, for what was made of it.
    memory: dict[bool, Any] | None = None


class Batch(NamedTuple):
    """An expression that has the rows of each of the `parts`, in order."""

    expression: Expression
    parts: list[Stated]


def batched(constraints: Sequence[Stated], limits: Limits) -> list[Batch]:
    """The constraints in their order, with as many neighbours as can be in each batch."""
    batches = []
    for shape, run in groupby(limits.polling(constraints), lambda stated: constraint_shape(stated.expression)):
        if shape is None:
            batches += [Batch(stated.expression, [stated]) for stated in run]
        else:
            parts = list(run)
            batches.append(Batch(joined([stated.expression for stated in parts]), parts))
    return batches


def constraint_shape(constraint: Expression) -> Hashable:
    """What constraints must share to be joined. None for one that stays alone."""
    if constraint.op == "alldifferent" and len(constraint.args) == 1:
        shape = shape_of(constraint.args[0])
        return shape if shape == ("group", "variable") else None
    return shape_of(constraint) if constraint.op in ONE_EACH else None


def shape_of(expression: Expression) -> Hashable:
    """Its tree of operators, or None if some part of it cannot be joined."""
    if expression.op in APART or expression.rows > MOST_ROWS:
        return None
    if not expression.args:
        return expression.op
    operands = [*map(shape_of, expression.args)]
    return None if None in operands else (expression.op, *operands)


def joined(parts: Sequence[Expression]) -> Expression:
    """The rows of expressions that have one shape. It is only for flattening and evaluating, which need no kinds."""
    first = parts[0]
    if len(parts) == 1:
        return first
    data = None
    if first.op == "group":
        data = starts_of(np.concatenate([*map(widths, parts)]))
    elif first.op in ("variable", "constant"):
        data = np.concatenate([part.data for part in parts])
    operands = [joined(column) for column in zip(*[part.args for part in parts], strict=True)]
    return Expression(first.op, operands, sum([part.rows for part in parts]), data)
