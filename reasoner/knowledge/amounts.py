"""The numbers that a program's predicates give to the other engines: rewards, payoffs and probabilities."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from reasoner.syntax.terms import Compound
from reasoner.syntax.values import MAX_EXPONENT


def as_number(term: Any) -> Any:
    """`1/6`, or a `Decimal` from Python, as a fraction. Any other term is left for its engine to judge."""
    match term:
        case Compound("/" | "rdiv", (int(top), int(bottom))) if bottom:
            return Fraction(top, bottom)
        case Decimal() if term.is_finite() and abs(term.adjusted()) <= MAX_EXPONENT:
            return Fraction(term)
    return term
