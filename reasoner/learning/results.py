"""The answers to questions about tables and learned models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from reasoner.core.errors import counted
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Table, Text, View

# Of the classes, words or rows in a printed answer. The JSON has them all.
MOST_SHOWN = 30


def shown(number: Any) -> str:
    """A fraction as it is, if it is short enough to read."""
    if isinstance(number, Fraction) and max(abs(number.numerator), number.denominator) < 10**15:
        return str(number)
    return f"{float(number) + 0:.6g}"


@dataclass(frozen=True, kw_only=True)
class Learned(Result):
    """A model that has just been learned. `steps` are a perceptron's updates, or a network's mini-batches."""

    kind = "learn"
    model: Any = field(metadata=PRIVATE, repr=False)
    description: Sequence[View] = field(metadata=PRIVATE, repr=False)
    classes: Sequence[str] | None = None
    tree: Any = field(default=None, repr=False)
    weights: Any = None
    steps: int | None = None
    epochs: float | None = None

    def summary(self) -> Sequence[View]:
        return [view for view in self.description if all(view is not picture for picture in self.pictures)]


@dataclass(frozen=True, kw_only=True)
class Gains(Result):
    """The target's entropy, and each attribute's information gain, in bits."""

    kind = "gains"
    entropy: float
    gains: Mapping[str, float]
    thresholds: Mapping[str, float]

    def summary(self) -> Sequence[View]:
        rows = []
        for name, gain in self.gains.items():
            test = f"{name} ≤ {self.thresholds[name]:.12g}" if name in self.thresholds else name
            rows.append((test, f"{gain:.6g}", f"{max(0, round(self.entropy - gain, 12)):.6g}"))
        return [Table(("attribute", "gain", "entropy left"), rows, f"entropy {self.entropy:.6g}")]


@dataclass(frozen=True, kw_only=True)
class Bag(Result):
    """How often each word occurs."""

    kind = "bag"
    counts: Mapping[str, int]

    def summary(self) -> Sequence[View]:
        return [Table(("word", "count"), [(word, str(count)) for word, count in self.counts.items()])]


@dataclass(frozen=True, kw_only=True)
class Classified(Result):
    """An example's class.

    `scores` are the model's own: joint probabilities, class counts, weighted sums or the values of units.
    """

    kind = "classify"
    label: str
    labels: Sequence[str] | None = None
    distribution: Mapping[str, Any] | None = None
    scores: Mapping[str, Any] | None = None
    log_scores: Mapping[str, float] | None = None

    def summary(self) -> Sequence[View]:
        shares = sorted((self.distribution or {}).items(), key=lambda pair: -pair[1])[:8]
        parts = []
        for label, share in shares:
            exact, decimal = shown(share), shown(float(share))
            parts.append(f"{label}: {exact}" + f" ≈ {decimal}" * (exact != decimal))
        return [Text((self.label or "(no label)") + f"  ({', '.join(parts)})" * bool(parts))]


@dataclass(frozen=True, kw_only=True)
class Evaluation(Result):
    """How well a model did on a table. `confusion[right][given]` is a count. A ratio with nothing to divide by is 0."""

    kind = "evaluate"
    accuracy: float
    rows: int
    confusion: Mapping[str, Mapping[str, int]]
    precision: Mapping[str, float]
    recall: Mapping[str, float]
    f1: Mapping[str, float]
    macro_f1: float

    def summary(self) -> Sequence[View]:
        views: list[View] = [Text(f"accuracy {self.accuracy:.2%} on {counted(self.rows, 'row')}")]
        if len(self.confusion) <= MOST_SHOWN:
            rows = [
                (right, *(str(row.get(given, 0)) for given in self.confusion)) for right, row in self.confusion.items()
            ]
            views.append(Table(("right \\ given", *self.confusion), rows))
        measures = self.precision, self.recall, self.f1
        rows = [(label, *(f"{own[label]:.4f}" for own in measures)) for label in list(self.f1)[:MOST_SHOWN]]
        return [*views, Table(("class", "precision", "recall", "F1"), rows)]


@dataclass(frozen=True, kw_only=True)
class CrossValidation(Evaluation):
    """The measures are over all the held-out rows together. `folds` has each fold's accuracy."""

    kind = "crossvalidate"
    folds: Sequence[float]

    def summary(self) -> Sequence[View]:
        each = ", ".join(f"{accuracy:.2%}" for accuracy in self.folds[:MOST_SHOWN])
        return [*super().summary(), Text(f"{len(self.folds):,} folds: {each}{', …' * (len(self.folds) > MOST_SHOWN)}")]
