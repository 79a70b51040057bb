"""Which kind of number a question is worked in: fractions, formulas in its symbols, or floats."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from reasoner.chances.circuits import Weights
from reasoner.chances.program import GroundProgram
from reasoner.core.errors import ReasonerError
from reasoner.core.numbers import Number, symbols_named, wide

# Fractions are the default up to this much work, in products of small ones. With more chances they get longer, and
# each DOUBLING chances add as much again to a product's cost.
EXACT_WORK, DOUBLING = 100_000, 200
IN_FLOATS = "this is large, so it was computed in floats; `with exact = true` overrides"


class Arithmetic:
    """The weights of some chances. `exact` is as the user gave it, until `settle` is told how much work there is."""

    def __init__(self, program: GroundProgram, chances: Sequence[int], exact: bool | None) -> None:
        self.written = {chance: program.chances[chance].weights for chance in chances}
        self.notes: list[str] = []
        kinds = {type(weight) for own in self.written.values() for weight in own}
        self.is_symbolic = bool(kinds - {float, Fraction})
        if self.is_symbolic and exact is False:
            raise ReasonerError("a program with symbols cannot compute in floats")
        self.exact = True if self.is_symbolic else False if exact is None and float in kinds else exact

    def need_numbers(self, purpose: str) -> None:
        if self.is_symbolic:
            raise ReasonerError(f"{purpose} needs numbers, and these chances have symbols")

    def is_affordable(self, work: float) -> bool:
        return work * (1 + len(self.written) / DOUBLING) <= EXACT_WORK if self.exact is None else self.exact

    def settle(self, work: float) -> bool:
        """Whether to be exact."""
        if not (is_exact := self.is_affordable(work)) and self.exact is None:
            self.notes = [IN_FLOATS]
        return is_exact

    def weights(self, is_exact: bool, is_wide: bool = False) -> tuple[Weights, Number]:
        """The weights, and 1, in one kind of number. Wide floats do not underflow."""
        convert: Any = wide if is_wide else float
        if self.is_symbolic:
            symbols = (getattr(weight, "free_symbols", ()) for own in self.written.values() for weight in own)
            ratios = symbols_named(sorted({symbol.name for own in symbols for symbol in own}))[0]
            convert = lambda weight: ratios.from_expr(as_expression(weight))  # noqa: E731
        elif is_exact:
            from gmpy2 import mpq

            convert = lambda weight: mpq(str(weight) if type(weight) is float else weight)  # noqa: E731
        # The groundings of a clause share one list of weights.
        lists = {id(own): own for own in self.written.values()}
        converted = {key: [*map(convert, own)] for key, own in lists.items()}
        if is_exact and not self.is_symbolic:  # Floats may have summed to nearly 1.
            converted = {
                key: [weight / sum(own) for weight in own] if sum(own) != 1 else own for key, own in converted.items()
            }
        return {chance: converted[id(own)] for chance, own in self.written.items()}, convert(Fraction(1))


def as_expression(weight: Number) -> Any:
    from sympy import Rational

    return Rational(str(weight)) if isinstance(weight, float | Fraction) else weight


def ordinary(number: Number) -> Number:
    """GMP's fractions as Python's."""
    return Fraction(int(number.numerator), int(number.denominator)) if type(number).__name__ == "mpq" else number
