"""The annotations before `::`: their values as weights, and the checks on them."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.numbers import Number, decimal
from reasoner.knowledge.amounts import as_number
from reasoner.syntax.amounts import MOST_BITS, OPERATIONS
from reasoner.syntax.terms import Compound, Term, Variable
from reasoner.syntax.text import write_term

# A float with no more digits than this was most likely written, and stands for its decimal.
WRITTEN_DIGITS = 15
# How far floats may sum from 1, and count as 1.
ROUNDING = 1e-9
# Deeper arithmetic is left to Prolog.
DEEPEST = 50
HIGHEST_SYMBOL_POWER = 100


class NeedsProlog(Exception):
    """The annotation uses a function that has no exact value."""


class Weights(NamedTuple):
    """Of a clause's outcomes. `tunable` marks the heads written `t(…)`; `is_guess` says that some have no start."""

    values: list[Number]
    tunable: list[bool]
    is_guess: bool


def marked(amount: Term, depth: int = 0) -> Term:
    """A written annotation with its names marked as symbols. A name that comes from data is then told from them."""
    if isinstance(amount, str) and amount != "pi":
        return Compound("symbol", amount)
    if isinstance(amount, Compound) and depth < DEEPEST:
        keeps = 1 if amount.name == "t" and not depth else len(amount.args)
        return Compound(amount.name, *(marked(part, depth + 1) for part in amount.args[:keeps]), *amount.args[keeps:])
    return amount


def value_of(amount: Term, depth: int = 0) -> Number:
    """A fraction, a float or a SymPy expression."""
    match amount:
        case int():
            return Fraction(amount)
        case float():
            digits = repr(amount).split("e")[0].replace(".", "").strip("-0")
            return Fraction(repr(amount)) if len(digits) <= WRITTEN_DIGITS and digits not in ("inf", "nan") else amount
        case Variable():
            raise ReasonerError("this probability is not known when its clause is used")
        case Compound("symbol", (str(name),)):
            from sympy import Symbol

            return Symbol(name)
        case Compound("-", (operand,)) if depth < DEEPEST:
            return -value_of(operand, depth + 1)
        case Compound("+" | "-" | "*" | "/" | "rdiv" | "**" | "^" as sign, (left, right)) if depth < DEEPEST:
            return operated(sign, value_of(left, depth + 1), value_of(right, depth + 1))
        case "pi" | Compound():
            raise NeedsProlog
    if isinstance(number := as_number(amount), Fraction):
        return number
    raise ReasonerError(f"a probability must be a number, not `{write_term(amount)}`")


def operated(sign: str, left: Number, right: Number) -> Number:
    if sign in ("**", "^"):
        if not isinstance(right, Fraction) or right.denominator != 1 or isinstance(left, float) or right < 0:
            raise NeedsProlog
        if (
            right * left.denominator.bit_length() * max(left, 1) > MOST_BITS
            if is_number(left)
            else right > HIGHEST_SYMBOL_POWER
        ):
            raise NeedsProlog
        return left ** int(right)
    if sign in ("/", "rdiv") and right == 0:
        raise ReasonerError("this probability divides by zero")
    return OPERATIONS["/" if sign == "rdiv" else sign](left, right)


def is_number(weight: Number) -> bool:
    return isinstance(weight, float | Fraction)


def is_tunable(amount: Term) -> bool:
    return isinstance(amount, Compound) and amount.name == "t" and bool(amount.args)


def parameter_name(amount: Term) -> str:
    """What `learn` calls an unknown weight: its clause, with the values for which `t(_, X…)` has one of its own."""
    match amount:
        case Compound("t", (_, str(clause), *values)):
            return clause + (f" for {', '.join(map(write_term, values))}" if values else "")
    return ""


def weights_of(amounts: Sequence[Term]) -> Weights:
    """Raises unless they can be those of one clause. Heads with no start share evenly with "none of them"."""
    tunable = [*map(is_tunable, amounts)]
    starts = [amount.args[0] if is_tunable(amount) else amount for amount in amounts]  # type: ignore[union-attr]
    values: list[Number] = [
        None if is_own and isinstance(start, Variable) else value_of(start)
        for start, is_own in zip(starts, tunable, strict=True)
    ]
    for value in filter(is_number, values):
        if not 0 <= value <= 1 + (ROUNDING if isinstance(value, float) else 0):
            raise ReasonerError(f"a probability must be from 0 to 1, not {decimal(value)}")
    if (known := sum(filter(is_number, values), Fraction(0))) > 1 + (ROUNDING if isinstance(known, float) else 0):
        raise ReasonerError(f"the probabilities of these heads sum to {float(known):.12g}, which is more than 1")
    rest: Number = 1 - sum(value for value in values if value is not None)
    if hasattr(rest, "cancel"):
        rest = rest.cancel()
    elif isinstance(rest, float) and rest < (ROUNDING if len(values) > 1 else 0):
        rest = 0.0
    if guesses := sum(value is None for value in values):
        rest /= guesses + 1
        values = [rest if value is None else value for value in values]
    return Weights([*values, rest] if rest != 0 or any(tunable) else values, tunable, guesses > 0)
