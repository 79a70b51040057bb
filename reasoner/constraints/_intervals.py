"""Interval arithmetic (Moore, 1966) for one operator, z = x op y, in both directions.

    z = x × y     x 2..9, y 2..9     forward: z 4..81          z 12..12     backward: x 2..6, y 2..6

On points `forward` is exact. An end may be infinite, and a result too large for 61 bits becomes so. Division by zero
gives 0: whoever divides has a condition that rules it out.
"""

import cython
from cython import bint, cfunc, exceptval, inline
from cython.cimports.libc.stdlib import llabs
from cython.cimports.reasoner.core.native._types import Long


@cfunc
@inline
@exceptval(check=False)
def negated(x: Interval) -> Interval:
    return Interval(-x.high, -x.low)


@cfunc
@inline
@exceptval(check=False)
def confine(x: Intervals, low: Long, high: Long) -> cython.void:
    x.low, x.high = max(x.low, min(low, huge())), min(x.high, max(high, -huge()))


@cfunc
@inline
@exceptval(check=False)
def plus(end: Long, n: Long) -> Long:
    """An infinite end stays so."""
    return end if is_huge(end) else end + n


@cfunc
@exceptval(check=False)
def power(base: Long, exponent: Long) -> Long:
    """The exponent's sign is ignored, which is right for the bases 1 and -1."""
    result: Long = 1
    exponent = llabs(exponent)
    while exponent:
        if exponent & 1:
            result = times(result, base)
        base = times(base, base)
        exponent >>= 1
    return result


@cfunc
@exceptval(check=False)
def root(n: Long, degree: Long) -> Long:
    """The greatest number whose power is at most n, which is not negative."""
    if n >= endless():
        return n
    low: Long = 0
    high: Long = n
    while low < high:
        middle: Long = (low + high + 1) >> 1
        if power(middle, degree) <= n:
            low = middle
        else:
            high = middle - 1
    return low


@cfunc
@exceptval(check=False)
def divided(a: Long, b: Long, op: Long) -> Long:
    if a >= endless() or a <= -endless():
        return a if b > 0 else -a
    return floor_quotient(a, b) if op == Op.QUOTIENT else a // b


@cfunc
@exceptval(check=False)
def quotients(op: Long, x: Interval, y: Interval) -> Interval:
    if y.low <= 0 <= y.high:
        most = max(x.high, -x.low)
        return Interval(0 if x.low >= 0 and y.low == 0 else -most, most)
    a, b = divided(x.low, y.low, op), divided(x.low, y.high, op)
    c, d = divided(x.high, y.low, op), divided(x.high, y.high, op)
    return Interval(min(a, b, c, d), max(a, b, c, d))


@cfunc
@exceptval(check=False)
def remainders(op: Long, x: Interval, y: Interval) -> Interval:
    rounding: Long = Op.QUOTIENT if op == Op.REMAINDER else Op.TRUNCATED_QUOTIENT
    if y.low == y.high and not (is_huge(x.low) or is_huge(x.high)):
        quotient = divided(x.low, y.low, rounding)
        if quotient == divided(x.high, y.low, rounding):
            return Interval(x.low - quotient * y.low, x.high - quotient * y.low)
    if op == Op.TRUNCATED_REMAINDER:
        most = plus(max(y.high, -y.low), -1)
        return Interval(max(-most, min(x.low, 0)), min(most, max(x.high, 0)))
    z = Interval(min(0, plus(y.low, 1)), max(0, plus(y.high, -1)))
    if x.low >= 0:
        z.high = min(z.high, x.high)
    return z


@cfunc
@exceptval(check=False)
def powers(x: Interval, y: Interval) -> Interval:
    if y.low == y.high:
        a, b = power(x.low, y.low), power(x.high, y.low)
        return Interval(0 if x.low < 0 < x.high and y.low and not y.low & 1 else min(a, b), max(a, b))
    most = power(max(x.high, -x.low, 1), max(y.high, 0))
    return Interval(power(x.low, max(y.low, 0)) if x.low > 0 else 0 if x.low == 0 else -most, most)


def forward(op: Long, x: Interval, y: Interval) -> Interval:
    """An interval that holds every value of x op y."""
    if op == Op.PRODUCT:
        a, b, c, d = times(x.low, y.low), times(x.low, y.high), times(x.high, y.low), times(x.high, y.high)
        return Interval(min(a, b, c, d), max(a, b, c, d))
    if op == Op.ABS:
        return Interval(max(0, x.low, -x.high), max(-x.low, x.high))
    if op == Op.MIN:
        return Interval(min(x.low, y.low), min(x.high, y.high))
    if op == Op.MAX:
        return Interval(max(x.low, y.low), max(x.high, y.high))
    if op == Op.POWER:
        return powers(x, y)
    if y.low == 0 and y.high == 0:
        return y
    return quotients(op, x, y) if op == Op.QUOTIENT or op == Op.TRUNCATED_QUOTIENT else remainders(op, x, y)


@cfunc
@exceptval(check=False)
def confine_factor(z: Interval, factor: Intervals, other: Interval) -> cython.void:
    if z.low > 0 or z.high < 0:
        # Neither factor is 0.
        other.low += other.low == 0
        other.high -= other.high == 0
        confine(factor, -max(z.high, -z.low), max(z.high, -z.low))
    if other.high < 0:
        z, other = negated(z), negated(other)
    if 0 < other.low <= other.high:
        low = -max(divided(-z.low, other.low, Op.QUOTIENT), divided(-z.low, other.high, Op.QUOTIENT))
        confine(factor, low, max(divided(z.high, other.low, Op.QUOTIENT), divided(z.high, other.high, Op.QUOTIENT)))


@cfunc
@exceptval(check=False)
def confine_magnitude(x: Intervals, least: Long, most: Long) -> cython.void:
    confine(x, least if x.low > -least else -most, -least if x.high < least else most)


@cfunc
@exceptval(check=False)
def confine_dividend(op: Long, z: Interval, x: Intervals, y: Interval) -> cython.void:
    """For a positive divisor."""
    truncates: bint = op == Op.TRUNCATED_QUOTIENT
    low = min(times(z.low, y.low), times(z.low, y.high))
    if truncates and z.low <= 0:
        low = plus(times(z.low - 1, y.high), 1)
    high = plus(max(times(z.high + 1, y.low), times(z.high + 1, y.high)), -1)
    if truncates and z.high < 0:
        high = times(z.high, y.low)
    confine(x, low, high)


@cfunc
@exceptval(check=False)
def confine_power(z: Interval, x: Intervals, y: Intervals) -> cython.void:
    most = max(z.high, -z.low)
    if y.low == y.high and y.low & 1:
        low = -root(-z.low, y.low) if z.low <= 0 else root(z.low - 1, y.low) + 1
        confine(x, low, root(z.high, y.low) if z.high >= 0 else -root(-z.high - 1, y.low) - 1)
    elif y.low == y.high and y.low:
        confine_magnitude(x, root(z.low - 1, y.low) + 1 if z.low > 0 else 0, root(max(z.high, 0), y.low))
    elif y.low > 0:
        confine_magnitude(x, 0, root(most, y.low))
    least = max(x.low, -x.high)
    if least > 1 and not is_huge(most):
        exponent: Long = 0
        while power(least, exponent + 1) <= most:
            exponent += 1
        y.high = min(y.high, exponent)
    if x.low > 0 and x.high > 1 and z.low > 1:
        exponent = 1
        while power(x.high, exponent) < z.low:
            exponent += 1
        y.low = max(y.low, exponent)


def backward(op: Long, z: Interval, x: Intervals, y: Intervals) -> cython.void:
    """Narrow the operands to what can give a result in z. An operand may be left empty."""
    if op == Op.PRODUCT:
        confine_factor(z, x, y[0])
        confine_factor(z, y, x[0])
    elif op == Op.ABS:
        confine_magnitude(x, z.low, z.high)
    elif op == Op.MIN:
        confine(x, z.low, z.high if y.low > z.high else endless())
        confine(y, z.low, z.high if x.low > z.high else endless())
    elif op == Op.MAX:
        confine(x, z.low if y.high < z.low else -endless(), z.high)
        confine(y, z.low if x.high < z.low else -endless(), z.high)
    elif op == Op.POWER:
        if y.low >= 0:
            confine_power(z, x, y)
    elif op == Op.QUOTIENT or op == Op.TRUNCATED_QUOTIENT:
        if y.low > 0:
            confine_dividend(op, z, x, y[0])
        elif y.high < 0:
            # x / y is -x / -y.
            x[0] = negated(x[0])
            confine_dividend(op, z, x, negated(y[0]))
            x[0] = negated(x[0])
    elif y.low <= 0:
        return
    elif op == Op.REMAINDER or x.low >= 0:
        confine(y, z.low + 1, endless())
        if y.low == y.high:
            # Each end moves inwards to the nearest number with such a remainder.
            if not is_huge(x.low):
                own: Long = x.low - y.low * floor_quotient(x.low, y.low)
                x.low += z.low - own if own < z.low else y.low - own + z.low if own > z.high else 0
            if not is_huge(x.high):
                own = x.high - y.low * floor_quotient(x.high, y.low)
                x.high -= own - z.high if own > z.high else own + y.low - z.high if own < z.low else 0
