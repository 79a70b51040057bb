"""The values of expressions, for many rows and many assignments at once.

It folds constants, and checks every solution. It shares nothing with the kernels that find them.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from reasoner.constraints.expressions import Expression

Column = NDArray[Any]
Test = Callable[[Any, tuple[int, ...]], bool]
# Beyond every number that a problem may hold, so it can start a minimum or a maximum.
ENDLESS = 1 << 61

# Those that take any number of operands, each with its value for none.
FOLDS: dict[str, tuple[np.ufunc, int]] = {
    "sum": (np.add, 0),
    "min": (np.minimum, ENDLESS),
    "max": (np.maximum, -ENDLESS),
    "and": (np.minimum, 1),
    "or": (np.maximum, 0),
}
OPERATORS: dict[str, Callable[..., Any]] = {
    "*": np.multiply,
    "negative": np.negative,
    "abs": np.abs,
    "//": lambda a, b: a // np.where(b, b, 1),
    "mod": lambda a, b: a % np.where(b, b, 1),
    "**": lambda a, b: a ** np.maximum(b, 0),
    "=": np.equal,
    "≠": np.not_equal,
    "≤": np.less_equal,
    "<": np.less,
}


def fits(starts: list[int], durations: list[int], uses: list[int], capacity: list[int]) -> bool:
    """At one moment, the tasks that end come before those that start."""
    tasks = [task for task in zip(starts, durations, uses, strict=True) if task[1]]
    changes = sorted([(start, use) for start, _, use in tasks] + [(start + time, -use) for start, time, use in tasks])
    peak = max(accumulate(change for _, change in changes), default=0)
    return min(durations + uses, default=0) >= 0 and peak <= capacity[0]


def is_circuit(successors: Sequence[int], first: Sequence[int]) -> bool:
    unvisited, place = set(range(len(successors))), 0
    while place in unvisited:
        unvisited.remove(place)
        place = successors[place] - first[0]
    return not unvisited and place == 0


# Whether each global constraint holds, given a list of values for each argument.
GLOBALS: dict[str, Callable[..., bool]] = {
    "no_overlap": lambda starts, durations: fits(starts, durations, [1] * len(starts), [1]),
    "cumulative": fits,
    "circuit": is_circuit,
    "table": lambda row, rows: any(rows[at : at + len(row)] == row for at in range(0, len(rows), len(row))),
}


def each_holds(holds: Callable[..., bool], expression: "Expression", parts: list[Column]) -> Column:
    result = np.empty((max(map(len, parts)), expression.rows), np.int64)
    starts = [arg.data.tolist() for arg in expression.args]
    for assignment in range(len(result)):
        lists = [(part[assignment % len(part)].tolist(), at) for part, at in zip(parts, starts, strict=True)]
        for row in range(expression.rows):
            result[assignment, row] = holds(*(items[at[row] : at[row + 1]] for items, at in lists))
    return result


def evaluate(expression: "Expression", values: Column, test: Test | None = None) -> Column:
    """`values` has a row for each assignment. So has the result, or else one row that stands for them all."""
    op, args = expression.op, expression.args
    if op == "constant":
        return np.asarray(expression.data)[None]
    if op == "variable":
        return np.asarray(values.take(expression.data, axis=1))
    if op == "alldifferent":
        parts = [evaluate(arg.args[0] if arg.op == "group" else arg, values, test) for arg in args]
        return all_differ(expression, parts)
    if op in GLOBALS:
        return each_holds(GLOBALS[op], expression, [evaluate(arg.args[0], values, test) for arg in args])
    if op in FOLDS:
        function, empty = FOLDS[op]
        parts = [folded(op, arg, values, test) if arg.op == "group" else evaluate(arg, values, test) for arg in args]
        return reduce(function, parts) if parts else np.full((1, expression.rows), empty)
    parts = [evaluate(arg, values, test) for arg in args]
    if op == "call":
        assert test is not None
        table = np.stack(np.broadcast_arrays(*parts), axis=-1)
        answers = [test(expression.data, tuple(row)) for row in table.reshape(-1, len(args)).tolist()]
        return np.array(answers, np.int64).reshape(table.shape[:2])
    return np.asarray(OPERATORS[op](*parts), np.int64)


def folded(op: str, group: "Expression", values: Column, test: Test | None) -> Column:
    function, empty = FOLDS[op]
    terms, starts = evaluate(group.args[0], values, test), group.data
    filled = starts[:-1] < starts[1:]
    result = np.full((len(terms), group.rows), empty)
    result[:, filled] = function.reduceat(terms, starts[:-1][filled], axis=1)
    return result


def widths(operand: "Expression") -> Column:
    """How many operands this stands for, in each row."""
    return operand.data[1:] - operand.data[:-1] if operand.op == "group" else np.ones(operand.rows, np.int64)


def all_differ(expression: "Expression", parts: list[Column]) -> Column:
    rows, count = expression.rows, max(map(len, parts), default=1)
    if not rows or not parts:
        return np.ones((count, rows), np.int64)
    parts = [part if len(part) == count else part.repeat(count, axis=0) for part in parts]
    counts = [widths(arg) for arg in expression.args] if rows > 1 else []
    if all(not np.count_nonzero(each - each[0]) for each in counts):
        table = np.concatenate([part.reshape(count, rows, part.shape[1] // rows) for part in parts], axis=2)
        table.sort()
        return np.asarray(np.logical_and.reduce(table[..., 1:] != table[..., :-1], axis=2), np.int64)
    owners = np.concatenate([np.arange(rows).repeat(each) for each in counts])
    terms = np.concatenate(parts, axis=1)
    terms = np.take_along_axis(terms, np.lexsort((terms, np.broadcast_to(owners, terms.shape))), axis=1)
    owners.sort()
    assignment, place = np.nonzero((terms[:, 1:] == terms[:, :-1]) & (owners[1:] == owners[:-1]))
    result = np.ones((count, rows), np.int64)
    result[assignment, owners[place]] = 0
    return result
