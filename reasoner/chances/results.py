"""The answers about probabilistic rules. Those that a network gives too are in `probability/results.py`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reasoner.core.numbers import Number, decimal, in_full
from reasoner.core.results import Result
from reasoner.core.views import Table, Text, View
from reasoner.probability.results import Probability, margin


@dataclass(frozen=True, kw_only=True)
class RuleProbability(Probability):
    """The probability of a goal, or in `instances` of each of its instances.

    An estimate has a 95% `interval`, or one for each instance in `intervals`. Where the status is `unknown`, the true
    value lies within the `bounds`.
    """

    instances: Mapping[str, Number] | None = None
    interval: Sequence[float] | None = None
    intervals: Mapping[str, Sequence[float]] | None = None
    bounds: Sequence[float] | None = None

    def summary(self) -> Sequence[View]:
        if self.bounds is not None:
            return [Text(f"unknown, but {between(self.bounds)}")]
        if self.instances is None:
            return [Text(self.shown() + (f" (95%: {between(self.interval)})" if self.interval else ""))]
        if not self.instances:
            return [Text("no instance holds in any world")]
        rows = [(text, in_full(number) + margin(self.standard_error)) for text, number in self.instances.items()]
        return [Table(("instance", "P"), rows)]


@dataclass(frozen=True, kw_only=True)
class RuleMarginals(RuleProbability):
    """`evidence` is the probability of the evidence."""

    kind = "marginals"
    evidence: Number = None
    log_evidence: float | None = None


@dataclass(frozen=True, kw_only=True)
class Fitted(Result):
    """The `weights` that were learned, by head, and the observations' `log_likelihood` under them."""

    kind = "learn"
    weights: Mapping[str, float]
    log_likelihood: float
    iterations: int

    def summary(self) -> Sequence[View]:
        rows = [(head, decimal(weight)) for head, weight in self.weights.items()]
        return [Table(("head", "P"), rows), Text(f"log-likelihood {decimal(self.log_likelihood)}")]


def between(ends: Sequence[float]) -> str:
    return f"between {ends[0]:.6g} and {ends[1]:.6g}"
