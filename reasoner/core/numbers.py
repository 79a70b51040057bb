"""The numbers of a model: floats, fractions, ratios of polynomials in its symbols, and floats with a wide exponent."""

import copyreg
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

Number: TypeAlias = Any
# Near the least float. A smaller number is reported by its logarithm too.
TINY = 1e-300


def is_symbolic(number: Number) -> bool:
    """Whether it is a ratio of polynomials in a model's symbols."""
    return hasattr(number, "numer")


def symbols_named(names: Sequence[str]) -> tuple[Any, dict[str, Number]]:
    """The field of ratios of polynomials, in which equal formulas are the same, and each name's symbol."""
    from sympy import QQ, Symbol, field
    from sympy.polys import fields, rings

    # SymPy's own way of pickling these fails, and a knowledge base must pickle whatever its models hold.
    for kind in fields.FracField, rings.PolyRing:
        copyreg.pickle(kind, lambda own: (type(own), (own.symbols, own.domain, own.order)))

    ratios, *symbols = field([Symbol(name) for name in names], QQ)
    return ratios, dict(zip(names, symbols, strict=True))


def constant(number: Number) -> Number | None:
    """The plain value of a number, unless it depends on a symbol."""
    if not is_symbolic(number):
        return number
    return Fraction(str(number.as_expr())) if number.numer.is_ground and number.denom.is_ground else None


def wide(number: Number) -> Number:
    """A float whose exponent cannot run out."""
    from gmpy2 import mpfr

    return mpfr(number)


def scaled(number: Number, exponent: int) -> Number:
    """number × 2 ** exponent, as a wide float if an ordinary one could not hold it."""
    if not exponent:
        return number
    return (
        math.ldexp(number, exponent) if abs(exponent) < 500 and number > 1e-150 else wide(number) * wide(2) ** exponent
    )


def public(number: Number) -> Number:
    """A float, a `Fraction` or a SymPy expression."""
    if type(number) in (float, Fraction):
        return number
    if is_symbolic(number):
        return number.as_expr() if (value := constant(number)) is None else value
    if hasattr(number, "free_symbols"):
        return number
    return Fraction(number) if isinstance(number, int) else float(number)


def exact_text(number: Number) -> str | None:
    """The number as a fraction or a formula, or None for a float."""
    number = public(number)
    if isinstance(number, Fraction) and number.denominator >> 10000:
        from gmpy2 import mpq  # Python refuses to print very long integers.

        return str(mpq(number))
    return None if isinstance(number, float) else str(number)


def logarithm(number: Number) -> float | None:
    """The natural logarithm of a positive number that is too small for a float, and otherwise None."""
    if hasattr(number, "as_expr") or not 0 < number < TINY:
        return None
    from gmpy2 import log

    return float(log(wide(number)))


def power_text(log: float) -> str:
    """Scientific notation for the number with this natural logarithm."""
    exponent = math.floor(log / math.log(10))
    return f"{math.exp(log - exponent * math.log(10)):.6g}e{exponent}"


def decimal(number: Number) -> str:
    """The number to six significant digits, or as a formula."""
    if (log := logarithm(number)) is not None:
        return power_text(log)
    number = public(number)
    if isinstance(number, float | Fraction):
        return f"{float(number):.6g}"
    return str(number) if number.is_Atom else f"({number})"


def brief(number: Number | str) -> str:
    """Short enough for a label in a picture."""
    text = number if isinstance(number, str) else decimal(number)
    try:
        value = float(text)
    except ValueError:
        return text
    return f"{value:.{3 if abs(value) < 1000 else 5}g}" if value else text


def in_full(number: Number) -> str:
    """An answer: its fraction and its decimal, where the fraction is short enough to read."""
    if not isinstance(number, float | Fraction):
        return str(number)
    text, exact = decimal(number), exact_text(number)
    if exact is None or exact == text or len(exact) > 60:
        return text
    return f"{exact} {'=' if Fraction(text) == number else '≈'} {text}"


def short(number: Number) -> str:
    """The decimal, unless it is inexact and the fraction is short."""
    text, exact = decimal(number), exact_text(number)
    is_rounded = (
        exact is not None and hasattr(public(number), "limit_denominator") and float(text) != float(public(number))
    )
    return exact if exact and is_rounded and len(exact) <= 9 else text
