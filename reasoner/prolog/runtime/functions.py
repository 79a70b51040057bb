"""The arithmetic functions that are too rare for the kernel. Each takes the limits, and then its arguments' values."""

import math
from collections.abc import Callable

from reasoner.core.limits import Limits
from reasoner.prolog.errors import domain_error, iso_error, need_integer, type_error

Number = int | float
# Roughly what a modular power takes, for each bit of the exponent and each 1.5th power of the modulus's bits.
SECONDS_TO_SQUARE = 1e-11


def at_least(least: int, value: Number) -> int:
    if (whole := need_integer(value)) < least:
        raise domain_error("not_less_than_one" if least else "not_less_than_zero", value)
    return whole


def modular_power(limits: Limits, base: Number, exponent: Number, modulus: Number) -> int:
    """gmpy2 cannot be interrupted, so work that would pass the deadline is refused."""
    from gmpy2 import powmod

    base, exponent, modulus = at_least(0, base), at_least(0, exponent), at_least(1, modulus)
    limits.require_time(exponent.bit_length() * modulus.bit_length() ** 1.5 * SECONDS_TO_SQUARE, "this arithmetic")
    limits.require(16 * modulus.bit_length(), "this arithmetic")
    return int(powmod(base, exponent, modulus))


def lowest_bit(limits: Limits, value: Number) -> int:
    whole = at_least(1, value)
    return (whole & -whole).bit_length() - 1


def rational(value: Number) -> int:
    """The only rational numbers here are the integers."""
    if isinstance(value, float):
        raise type_error("rational", value)
    return value


def of_floats(function: Callable[..., float]) -> Callable[..., float]:
    def checked(limits: Limits, *values: Number) -> float:
        try:
            return function(*values)
        except (ValueError, OverflowError):  # At a pole, or beyond the largest float.
            raise iso_error("evaluation_error", "float_overflow") from None

    return checked


FUNCTIONS: dict[tuple[str, int], Callable[..., Number]] = {
    ("powm", 3): modular_power,
    ("lsb", 1): lowest_bit,
    ("getbit", 2): lambda _, bits, place: at_least(0, bits) >> at_least(0, place) & 1,
    ("numerator", 1): lambda _, value: rational(value),
    ("denominator", 1): lambda _, value: rational(value).denominator,
    ("eval", 1): lambda _, value: value,
    ("lgamma", 1): of_floats(math.lgamma),
    ("erf", 1): of_floats(math.erf),
    ("erfc", 1): of_floats(math.erfc),
    ("nexttoward", 2): of_floats(math.nextafter),
}
