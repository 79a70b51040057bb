"""Bounds for a comparison whose numbers are too large for the store, or whose operators it lacks.

Intervals of Python's own integers go up the expression and back down, as in HC4. An infinite end is a float.

    X + 1 #= 2^100, X in 0..sup        up: X + 1 is 1..sup        down: it is 2^100, so X is 2^100 - 1
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import gmpy2

from reasoner.core.errors import LimitReached
from reasoner.prolog.builtins.natives import Answers
from reasoner.syntax.terms import Compound, Term, Variable

Interval = tuple[Any, Any]
ALL: Interval = (-math.inf, math.inf)
EMPTY: Interval = (1, 0)
# A power with more bits is refused if it is certain, and taken as infinite if it is only a bound.
MOST_BITS = 1 << 28
MOST_BOUNDING_BITS = 1 << 16
# What the left side less the right must lie in.
GAPS: dict[str, Interval] = {
    "#=": (0, 0),
    "#<": (-math.inf, -1),
    "#=<": (-math.inf, 0),
    "#>": (1, math.inf),
    "#>=": (0, math.inf),
}


def truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def power(base: int, exponent: int) -> int | None:
    if abs(base) <= 1:
        return None if exponent < 0 and not base else int(base ** (exponent and 2 - exponent % 2))
    if exponent * base.bit_length() > MOST_BITS:
        raise LimitReached("a number in a constraint is too large for the memory limit")
    return None if exponent < 0 else int(gmpy2.mpz(base) ** exponent)


def shifted(n: int, places: int) -> int:
    return n >> -places if places < 0 else n * (power(2, places) or 0)


# Each operator's value on integers, or None where it has none.
FUNCTIONS: dict[tuple[str, int], Callable[..., int | None]] = {
    ("//", 2): lambda a, b: truncated(a, b) if b else None,
    ("div", 2): lambda a, b: a // b if b else None,
    ("mod", 2): lambda a, b: a % b if b else None,
    ("rem", 2): lambda a, b: a - b * truncated(a, b) if b else None,
    ("rdiv", 2): lambda a, b: a // b if b and not a % b else None,
    ("^", 2): power,
    ("/\\", 2): operator.and_,
    ("\\/", 2): operator.or_,
    ("xor", 2): operator.xor,
    ("<<", 2): shifted,
    (">>", 2): lambda n, places: shifted(n, -places),
    ("\\", 1): operator.invert,
    ("msb", 1): lambda n: n.bit_length() - 1 if n > 0 else None,
    ("lsb", 1): lambda n: (n & -n).bit_length() - 1 if n > 0 else None,
    ("popcount", 1): lambda n: n.bit_count() if n >= 0 else None,
}


def is_infinite(end: Any) -> bool:
    return type(end) is float


def plus(a: Any, b: Any) -> Any:
    """Python would first make a float of the other number, which may be too large for one."""
    return a if is_infinite(a) else b if is_infinite(b) else a + b


def times(a: Any, b: Any) -> Any:
    if a and b and (is_infinite(a) or is_infinite(b)):
        return math.inf if (a > 0) == (b > 0) else -math.inf
    return a * b if a and b else 0


def floored(a: Any, b: Any) -> Any:
    if is_infinite(a):
        return a if b > 0 else -a
    return -(a != 0 and (a < 0) != (b < 0)) if is_infinite(b) else a // b


def added(x: Interval, y: Interval) -> Interval:
    return plus(x[0], y[0]), plus(x[1], y[1])


def negated(x: Interval) -> Interval:
    return -x[1], -x[0]


def met(x: Interval, y: Interval) -> Interval:
    return max(x[0], y[0]), min(x[1], y[1])


def corners(function: Callable[[Any, Any], Any], x: Interval, y: Interval) -> Interval:
    values = [function(a, b) for a in x for b in y]
    return min(values), max(values)


def magnitudes(x: Interval) -> Interval:
    return max(0, x[0], -x[1]), max(-x[0], x[1])


def with_magnitudes(x: Interval, size: Interval) -> Interval:
    return size[0] if x[0] > -size[0] else -size[1], -size[0] if x[1] < size[0] else size[1]


def power_bound(base: Any, exponent: Any, otherwise: Any) -> Any:
    """For numbers that are not negative."""
    if base <= 1 or not exponent:
        return base if exponent else 1
    is_vast = is_infinite(base) or is_infinite(exponent) or exponent * base.bit_length() > MOST_BOUNDING_BITS
    return otherwise if is_vast else base**exponent


def upward(name: str, x: Interval, y: Interval | None = None) -> Interval:
    """An interval that holds all of an operator's values."""
    operands = [x] if y is None else [x, y]
    if (function := FUNCTIONS.get((name, len(operands)))) and all(low == high for low, high in operands):
        value = function(*(low for low, _ in operands))
        return EMPTY if value is None else (value, value)
    if y is None:
        return negated(x) if name == "-" else magnitudes(x) if name == "abs" else x if name in "?#" else ALL
    if name in ("+", "-"):
        return added(x, y if name == "+" else negated(y))
    if name in ("*", "min", "max"):
        return corners(times if name == "*" else min if name == "min" else max, x, y)
    if name in ("//", "div", "rdiv"):
        if y[0] <= 0 <= y[1]:
            return -magnitudes(x)[1], magnitudes(x)[1]
        low, high = corners(floored, x, y)
        return low, plus(high, 1) if name == "//" and high < 0 else high
    if name == "mod":
        return min(0, plus(y[0], 1)), max(0, plus(y[1], -1))
    if name == "rem":
        return met((min(0, x[0]), max(0, x[1])), (-magnitudes(y)[1], magnitudes(y)[1]))
    if name == "^":
        most = power_bound(max(1, magnitudes(x)[1]), max(0, y[1]), math.inf)
        is_even = y[0] == y[1] and not y[0] % 2
        return power_bound(x[0], max(0, y[0]), 1) if x[0] > 0 else 0 if x[0] == 0 or is_even else -most, most
    return ALL


def factor(z: Interval, other: Interval) -> Interval:
    if other[0] <= 0 <= other[1]:
        return ALL if z[0] <= 0 <= z[1] else (-magnitudes(z)[1], magnitudes(z)[1])
    return corners(lambda a, b: -floored(-a, b), z, other)[0], corners(floored, z, other)[1]


def dividend(name: str, z: Interval, y: Interval) -> Interval:
    """What gives a quotient in z when it is divided by a positive y. `div` rounds down, and `//` toward zero."""
    exactly = corners(times, z, y)
    least = exactly[0] if name == "div" or z[0] > 0 else plus(corners(times, added(z, (-1, -1)), y)[0], 1)
    most = exactly[1] if name == "//" and z[1] < 0 else plus(corners(times, added(z, (1, 1)), y)[1], -1)
    return least, most


def root(n: Any, degree: int) -> Any:
    """The greatest number whose power is at most n."""
    if is_infinite(n) or n in (0, -1):
        return n
    if n < 0:
        return -root(-n - 1, degree) - 1
    return 1 if degree >= n.bit_length() else int(gmpy2.iroot(n, degree)[0])


def power_operands(z: Interval, x: Interval, y: Interval) -> list[Interval]:
    if y[0] == y[1] > 0:
        if y[0] % 2:
            return [(-root(-z[0], y[0]), root(z[1], y[0])), y]
        return [with_magnitudes(x, (-root(-max(z[0], 0), y[0]), root(max(z[1], 0), y[0]))), y]
    if x[0] < 2:
        return [x, y]
    # Logarithms in floating point may be out by a little, so the exponent is then found exactly.
    most: Any = math.inf if is_infinite(z[1]) else int(math.log(max(z[1], 1), x[0])) + 1
    while not is_infinite(most) and most and x[0] ** most > z[1]:
        most -= 1
    least = 0 if is_infinite(x[1]) or z[0] < 2 else max(0, int(math.log(z[0], x[1])) - 1)
    while not is_infinite(x[1]) and x[1] ** least < z[0]:
        least += 1
    return [x, (least, most)]


def downward(name: str, z: Interval, x: Interval, y: Interval | None = None) -> list[Interval]:
    """For each operand, an interval that it must be in for the value to be in z."""
    if y is None:
        return [negated(z) if name == "-" else with_magnitudes(x, z) if name == "abs" else z if name in "?#" else x]
    if name == "+":
        return [added(z, negated(y)), added(z, negated(x))]
    if name == "-":
        return [added(z, y), added(x, negated(z))]
    if name == "*":
        return [factor(z, y), factor(z, x)]
    if name == "min":
        return [(z[0], z[1] if other[0] > z[1] else math.inf) for other in (y, x)]
    if name == "max":
        return [(z[0] if other[1] < z[0] else -math.inf, z[1]) for other in (y, x)]
    if name == "rdiv":
        return [corners(times, z, y), y]
    if name in ("//", "div") and (y[0] > 0 or y[1] < 0):
        return [dividend(name, z, y) if y[0] > 0 else negated(dividend(name, z, negated(y))), y]
    return power_operands(z, x, y) if name == "^" else [x, y]


def narrow(difference: Term, gap: Interval, ends: dict[int, Interval]) -> bool:
    """Narrow the `ends` of each variable, by its id, so that the expression can be within the gap."""
    # Breadth first, so that a node's operands come after it, side by side.
    nodes, firsts = [difference], []
    for node in nodes:
        firsts.append(len(nodes))
        nodes += node.args if isinstance(node, Compound) else ()
    found: list[Interval] = [ends[id(node)] if isinstance(node, Variable) else (node, node) for node in nodes]
    inner = [(at, node, firsts[at]) for at, node in enumerate(nodes) if isinstance(node, Compound)]
    for at, node, first in reversed(inner):
        found[at] = upward(node.name, *found[first : first + len(node.args)])
        if found[at][0] > found[at][1]:
            return False
    found[0] = met(found[0], gap)
    for at, node in enumerate(nodes):
        if isinstance(node, Variable):
            found[at] = ends[id(node)] = met(ends[id(node)], found[at])
        if found[at][0] > found[at][1]:
            return False
        if isinstance(node, Compound):
            operands = found[firsts[at] : firsts[at] + len(node.args)]
            found[firsts[at] : firsts[at] + len(operands)] = map(
                met, operands, downward(node.name, found[at], *operands)
            )
    return True


def narrowed(goal: Any, variables: Any, bounds: Any, _: Term) -> Answers:
    """'$fd_narrowed'(Comparison, Variables, Bounds, Narrower), where each bound is Low-High. It is not for `#\\=`."""
    named = {"inf": -math.inf, "sup": math.inf}
    ends: dict[int, Any] = {
        id(variable): tuple(named[end] if isinstance(end, str) else end for end in pair.args)
        for variable, pair in zip(variables, bounds, strict=True)
    }
    if not narrow(Compound("-", *goal.args), GAPS[goal.name], ends):
        return False
    pairs: Term = [
        Compound("-", "inf" if is_infinite(low) else low, "sup" if is_infinite(high) else high)
        for low, high in ends.values()
    ]
    return goal, variables, bounds, pairs
