"""The answers about joint tables and networks. A number is a float, a `Fraction`, or a SymPy expression."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reasoner.core.numbers import Number, decimal, exact_text, in_full, logarithm, power_text, public
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Table, Text, View

# The tag before a sentence's first word.
START = "start"
# The default for an estimate: a standard error of about 0.002, if the evidence is not rare.
SAMPLES = 100_000


def valued(number: Number) -> dict[str, Any]:
    """The fields of a `Valued` result."""
    if type(number) is float and number > 1e-300:
        return {"status": "yes", "number": number, "value": number}
    shown = public(number)
    value = None if hasattr(shown, "free_symbols") else float(shown)
    exact, log = exact_text(number), logarithm(number)
    return {"status": "yes", "number": shown, "value": value, "exact": exact, "log_value": log}


@dataclass(frozen=True, kw_only=True)
class Valued(Result):
    """An answer that is one probability.

    `number` is the answer and `value` its float. `log_value` is there when it is too small for a float.
    """

    number: Number = field(default=None, metadata=PRIVATE, repr=False)
    value: float | None = None
    exact: str | None = None
    log_value: float | None = None

    def shown(self) -> str:
        return in_full(self.number) if self.log_value is None else power_text(self.log_value)


@dataclass(frozen=True, kw_only=True)
class Probability(Valued):
    """A probability, or a distribution.

    For an estimate, `standard_error` is that of the value, or the largest in the distribution.
    """

    kind = "probability"
    variables: Sequence[str] = ()
    distribution: Mapping[str, Number] | None = None
    standard_error: float | None = None

    def summary(self) -> Sequence[View]:
        if self.distribution is None:
            return [Text(self.shown() + margin(self.standard_error))]
        rows = [(key, in_full(number) + margin(self.standard_error)) for key, number in self.distribution.items()]
        return [Table((", ".join(self.variables), "P"), rows)]


@dataclass(frozen=True, kw_only=True)
class Marginals(Result):
    """Each variable's distribution. Variables that the evidence fixes are left out. `evidence` is its probability."""

    kind = "marginals"
    marginals: Mapping[str, Mapping[str, Number]]
    evidence: Number = None
    log_evidence: float | None = None
    standard_error: float | None = None

    def summary(self) -> Sequence[View]:
        rows = [
            (name, ", ".join(f"{state}: {decimal(number)}" for state, number in states.items()))
            for name, states in self.marginals.items()
        ]
        return [Table(("variable", "distribution" + margin(self.standard_error)), rows)]


@dataclass(frozen=True, kw_only=True)
class MostProbable(Valued):
    """The most probable explanation. The value is the assignment's probability given the evidence."""

    kind = "mpe"
    assignment: Mapping[str, str]

    def summary(self) -> Sequence[View]:
        return [Table(("variable", "value"), list(self.assignment.items())), Text(f"probability {self.shown()}")]


@dataclass(frozen=True, kw_only=True)
class Independence(Result):
    """Whether variables are independent. In a network, `path` is one that is open if they are not."""

    kind = "independent"
    path: Sequence[str] = ()
    because: str = field(default="", metadata=PRIVATE)

    def summary(self) -> Sequence[View]:
        return [Text(f"{self.status}: {self.because}")]


@dataclass(frozen=True, kw_only=True)
class Samples(Result):
    """Worlds drawn at random, a row for each."""

    kind = "sample"
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    def summary(self) -> Sequence[View]:
        return [Table(self.columns, self.rows)]


def margin(error: float | None) -> str:
    return "" if error is None else f" ± {error:.2g}"
