"""Naive Bayes. A class's score is its prior times a factor for each feature; with the smoothing α these are

    multinomial   (the word's count in the class + α) / (the class's words + α × the vocabulary), for each occurrence
    bernoulli     p = (the class's rows with the word + α) / (its rows + 2α) if the word is there, and else 1 − p
    naive_bayes   as multinomial, for each categorical column by itself; and a normal density for each number

A missing value, and a value or word that training never met, has no factor. Scores are sums of logarithms.
"""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy

from reasoner.core import views
from reasoner.core.errors import counted
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.views import Text, View
from reasoner.learning._sums import Rows, add_gaussians, moments, presence
from reasoner.learning._texts import words_of
from reasoner.learning.inputs import NO_AMOUNTS, Encoded, Inputs, choose_inputs
from reasoner.learning.learner import COURSE_ROWS, Learner, check_range, softmax
from reasoner.learning.results import Bag, shown
from reasoner.learning.tables import Array, DataError, Table

# Of the largest variance, this share is added to each, so that none is 0.
VARIANCE_FLOOR = 1e-9
# A model with no more counts than this answers in fractions, as an exercise would.
MOST_EXACT = 400
# Of a larger model's factors, in the working.
MOST_EXPLAINED = 60


class Factor(NamedTuple):
    """What one feature contributes to the scores.

    A fraction or a density for each class, to be raised to the `power`.
    """

    name: str
    values: list[Any]
    power: Any = 1


@dataclass(eq=False, kw_only=True)
class NaiveBayes(Learner):
    """The naive Bayes classifier.

    For categorical and numeric columns. Prose, or the columns that `words` names, are counted as `Multinomial`.
    """

    method = "naive_bayes"
    arrays = {"sizes_": float, "counts_": float, "moments_": float}
    smoothing: float = 1
    words: list[str] | None = None

    def choose(self, table: Table, notes: list[str]) -> Inputs:
        inputs = choose_inputs(table.dense(), notes, reads="prose", words=self.words)
        inputs.gaps = False
        return inputs

    def train(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        check_range("smoothing", self.smoothing, 0)
        self.sizes_, self.counts_ = numpy.zeros(0), numpy.zeros((0, 0))
        self.moments_ = numpy.zeros((3, len(self.inputs.numeric), 0))
        return self.train_more(table, labels, explain, limits)

    def train_more(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        try:
            rows = self.prepared(self.inputs.encode(table, limits, learning=True), True)
        finally:
            self.make_room(limits)
        width = len(self.labels_)
        self.sizes_ += numpy.bincount(labels, minlength=width)
        Rows(rows).count(labels, self.counts_, self.method != "naive_bayes", limits)
        if len(rows.numbers):
            self.moments_ = merged(self.moments_, moments(rows.numbers, labels, width))
        return {"explanation": self.tables()} if explain else {}

    def make_room(self, limits: Limits) -> None:
        slots, width = self.inputs.size, len(self.labels_)
        limits.require(40 * slots * width, "the counts of this model")
        self.sizes_, self.counts_ = enlarged(self.sizes_, (width,)), enlarged(self.counts_, (slots, width))
        self.moments_ = enlarged(self.moments_, (*self.moments_.shape[:2], width))
        vars(self).pop("linear_", None)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learn more rows, and keep what was learned before."""
        return self.fit_more(X, y, classes)

    def is_sound(self) -> bool:
        width, inputs = len(self.labels_), self.inputs
        check_range("smoothing", self.smoothing, 0)
        shapes = (width,), (inputs.size, width), (3, len(inputs.numeric), width)
        return (self.sizes_.shape, self.counts_.shape, self.moments_.shape) == shapes and self.sizes_.sum() > 0

    def prepared(self, rows: Encoded, learning: bool = False) -> Encoded:
        return rows

    def totals(self) -> tuple[Array, Array]:
        """For each slot, what its counts are out of, and how many outcomes share that."""
        totals, outcomes = numpy.zeros_like(self.counts_), numpy.ones((len(self.counts_), 1))
        for own in self.inputs.used:
            slots = numpy.fromiter(own.slots.values(), int, len(own.slots))
            totals[slots], outcomes[slots] = self.counts_[slots].sum(0), len(slots)
        return totals, outcomes

    def chances(self) -> Array:
        """Where there is nothing to go by, all outcomes are equally likely."""
        totals, outcomes = self.totals()
        below = totals + self.smoothing * outcomes
        return numpy.where(below > 0, (self.counts_ + self.smoothing) / numpy.where(below > 0, below, 1), 1 / outcomes)

    def linear_form(self) -> tuple[Array, Array]:
        """The weights of the slots, and the bias. See `logarithms` for their columns."""
        return logarithms(self.chances()), logarithms(self.sizes_ / self.sizes_.sum())

    def curves(self) -> Array:
        """For each numeric column and class: the mean, 1 / 2σ², and the logarithm of the peak."""
        counts, means, squares = self.moments_
        total = numpy.maximum(counts.sum(1, keepdims=True), 1)
        centre = (counts * means).sum(1, keepdims=True) / total
        spread = (squares + counts * (means - centre) ** 2).sum(1, keepdims=True) / total
        variances = numpy.where(counts > 0, squares / numpy.maximum(counts, 1), spread)
        variances += max(VARIANCE_FLOOR * spread.max(), 1e-100)
        # A column that never varied says nothing, and its huge terms would drown the others.
        varies = spread > 1e-24 * centre**2
        peaks = -0.5 * numpy.log(2 * math.pi * variances)
        return numpy.array([numpy.where(counts > 0, means, centre), varies * 0.5 / variances, varies * peaks])

    def joint(self, rows: Encoded, limits: Limits) -> Array:
        """The logarithm of each row's probability together with each class."""
        if not hasattr(self, "linear_"):
            weights, bias = self.linear_form()
            width = len(self.labels_)
            if not (weights[:, width:].any() or bias[width:].any()):
                weights, bias = numpy.ascontiguousarray(weights[:, :width]), bias[:width]
            self.linear_ = (
                weights,
                bias,
                self.curves() if self.method == "naive_bayes" and self.inputs.numeric else None,
            )
        weights, bias, curves = self.linear_
        rows = self.prepared(rows)
        sums = self.completed(rows, Rows(rows).score(weights, bias, self.method != "naive_bayes", limits))
        if (width := len(self.labels_)) < len(bias):
            sums = numpy.where(sums[:, width:] > 0, -math.inf, sums[:, :width])
        if curves is not None:
            add_gaussians(rows.numbers, curves, sums, limits)
        return sums

    def completed(self, rows: Encoded, sums: Array) -> Array:
        return sums

    def scores(self, rows: Encoded, limits: Limits) -> Array:
        """A row that every class finds impossible gets the priors."""
        sums = self.joint(rows, limits)
        if sums.size and sums.min() == -math.inf:
            with numpy.errstate(divide="ignore"):
                sums[sums.max(1) == -math.inf] = numpy.log(self.sizes_)
        return sums

    def predict_proba(self, X: Any) -> Array:
        """Each row's probability for each class, in the order of `classes_`."""
        return softmax(self.sorted_scores(X))

    def predict_log_proba(self, X: Any) -> Array:
        """The natural logarithms of `predict_proba`."""
        scores = self.sorted_scores(X)
        logs: Array = scores - numpy.logaddexp.reduce(scores, axis=1, keepdims=True)
        return logs

    def fractions(self, slots: list[int]) -> list[list[Fraction]]:
        totals, outcomes = self.totals() if slots else ((), ())
        added, found = exactly(self.smoothing), []
        for slot in slots:
            ways = int(outcomes[slot][0])
            pairs = zip(self.counts_[slot].tolist(), totals[slot].tolist(), strict=True)
            parts = [(exactly(count) + added, exactly(total) + added * ways) for count, total in pairs]
            found.append([above / below if below else Fraction(1, ways) for above, below in parts])
        return found

    def present(self, rows: Encoded) -> Counter[int]:
        """The slots of one row, and how often each occurs."""
        return Counter(slot for slot in [*rows.codes[:, 0].tolist(), *rows.words.tolist()] if slot >= 0)

    def factors(self, rows: Encoded, most: int) -> tuple[list[Factor], bool]:
        """At most so many of one row's factors, and whether they are all."""
        present, names = self.present(rows), self.inputs.slot_names()
        slots = list(present)[:most]
        found = [
            Factor(names[slot], own, present[slot]) for slot, own in zip(slots, self.fractions(slots), strict=True)
        ]
        for slot, number in enumerate(rows.numbers[:, 0].tolist()):
            if (curves := self.linear_[2]) is not None and not math.isnan(number):
                mean, sharpness, peak = curves[:, slot]
                densities = numpy.exp(peak - sharpness * (number - mean) ** 2).tolist()
                found.append(Factor(f"{names[slot]} = {number:.12g} (density)", densities))
        return found, len(slots) == len(present)

    def details(self, rows: Encoded, example: Table, explain: bool, limits: Limits) -> dict[str, Any]:
        """One example's scores, exact if the model is small, and the product written out."""
        logs, labels = self.joint(rows, limits)[0].tolist(), self.labels_
        scores: list[Any] = [math.exp(min(log, 700)) for log in logs]
        shares = softmax(self.scores(rows, limits))[0].tolist()
        small = self.counts_.size <= MOST_EXACT
        factors, complete = (
            self.factors(rows, MOST_EXACT if small else MOST_EXPLAINED) if small or explain else ([], False)
        )
        total = exactly(self.sizes_.sum())
        factors.insert(0, Factor("prior", [exactly(size) / total for size in self.sizes_.tolist()]))
        whole = all(isinstance(own.values[0], Fraction) and own.power % 1 == 0 for own in factors)
        if small and complete and whole and sum(own.power for own in factors) <= MOST_EXACT:
            scores = [math.prod(own.values[at] ** int(own.power) for own in factors) for at in range(len(labels))]
            shares = [score / sum(scores) for score in scores] if any(scores) else shares
        found: dict[str, Any] = {
            "scores": dict(zip(labels, scores, strict=True)),
            "distribution": dict(zip(labels, shares, strict=True)),
            "log_scores": {label: log for label, log in zip(labels, logs, strict=True) if log > -math.inf},
        }
        if not found["log_scores"]:
            found["notes"] = ["every class gives this example probability 0, so the priors decide: use `smoothing`"]
        elif self.smoothing and self.sizes_.sum() <= COURSE_ROWS and self.present(rows):
            added = f"{self.smoothing:g} was added to every count"
            found["notes"] = [f"{added}: `learn … with smoothing = 0` gives the plain frequencies"]
        if explain:
            lines = [(own.name, *(powered(value, own.power) for value in own.values)) for own in factors]
            lines += [] if complete else [("… and the other factors", *[""] * len(labels))]
            products = [
                shown(score) if float(score) or log == -math.inf else f"e^{log:.6g}"
                for score, log in zip(scores, logs, strict=True)
            ]
            lines += [("product", *products), ("share", *map(shown, shares))]
            found["explanation"] = [self.counting(rows), views.Table(("factor", *labels), lines)]
        return found

    def counting(self, rows: Encoded) -> View:
        """The counts from which one example's factors come."""
        slots, names = list(self.present(rows))[:MOST_EXPLAINED], self.inputs.slot_names()
        totals, outcomes = self.totals() if slots else ((), ())
        lines = [("prior", *(f"{size:g} of {self.sizes_.sum():g}" for size in self.sizes_))]
        for slot in slots:
            added, ways = self.smoothing, outcomes[slot][0]
            cells = (
                f"{count:g} of {total:g}" + f": ({count:g} + {added:g}) / ({total:g} + {added * ways:g})" * bool(added)
                for count, total in zip(self.counts_[slot], totals[slot], strict=True)
            )
            lines.append((names[slot], *cells))
        title = f"Counts, with the smoothing {self.smoothing:g} added for each value" if self.smoothing else "Counts"
        return views.Table(("factor", *self.labels_), lines, title)

    def tables(self) -> list[View]:
        """The priors and the conditional probabilities, for the working."""
        names, gaussian = self.inputs.slot_names(), self.method == "naive_bayes"
        lines = [("prior", *(f"{size:.0f}/{self.sizes_.sum():.0f}" for size in self.sizes_))]
        for slot in range(len(self.inputs.numeric) if gaussian else 0):
            counts, means, squares = self.moments_[:, slot]
            deviations = numpy.sqrt(squares / numpy.maximum(counts, 1))
            lines.append((names[slot], *(f"{a:.4g} ± {b:.4g}" for a, b in zip(means, deviations, strict=True))))
        slots = range(len(self.inputs.numeric) if gaussian else 0, self.inputs.size)
        first = list(slots[:MOST_EXPLAINED])
        lines += [(names[slot], *map(shown, own)) for slot, own in zip(first, self.fractions(first), strict=True)]
        rest = [Text(f"… and {len(slots) - len(first):,} more")] * (len(slots) > len(first))
        return [views.Table(("P( · | class)", *self.labels_), lines), *rest]

    def describe(self) -> dict[str, Any]:
        sizes = counted(len(self.labels_), "class"), counted(self.inputs.size, "feature")
        return {"description": [Text(f"{' and '.join(sizes)}, from {counted(int(self.sizes_.sum()), 'row')}")]}


@dataclass(eq=False, kw_only=True)
class Multinomial(NaiveBayes):
    """Naive Bayes for documents, by how often each word occurs.

    Text columns are cut into words, and a numeric column counts a word of its own.
    """

    method = "multinomial"

    def choose(self, table: Table, notes: list[str]) -> Inputs:
        return choose_inputs(table, notes, reads="always", words=self.words)

    def prepared(self, rows: Encoded, learning: bool = False) -> Encoded:
        if learning and ((rows.numbers < 0).any() or (rows.amounts < 0).any()):
            raise DataError("Negative values in data: multinomial takes counts", hint="try `method = naive_bayes`")
        return rows

    def totals(self) -> tuple[Array, Array]:
        counts = self.counts_
        return numpy.broadcast_to(counts.sum(0), counts.shape), numpy.full((len(counts), 1), len(counts))

    def present(self, rows: Encoded) -> Counter[int]:
        return Counter(
            {slot: count for slot, count in enumerate(rows.numbers[:, 0].tolist()) if count > 0}
        ) + super().present(rows)


@dataclass(eq=False, kw_only=True)
class Bernoulli(NaiveBayes):
    """As `Multinomial`, but a word is only there or not, and its absence counts too. A number above 0 is there."""

    method = "bernoulli"

    def choose(self, table: Table, notes: list[str]) -> Inputs:
        return choose_inputs(table, notes, reads="always", words=self.words)

    def prepared(self, rows: Encoded, learning: bool = False) -> Encoded:
        words = numpy.where(rows.amounts > 0, rows.words, -1) if len(rows.amounts) else rows.words
        numbers = numpy.sign(numpy.maximum(rows.numbers, 0))
        return Encoded(numbers, rows.codes, rows.starts, presence(rows.starts, words, self.inputs.size), NO_AMOUNTS)

    def totals(self) -> tuple[Array, Array]:
        totals = numpy.tile(self.sizes_, (len(self.counts_), 1))
        totals[: len(self.inputs.numeric)] = self.moments_[0]
        return totals, numpy.full((len(totals), 1), 2)

    def linear_form(self) -> tuple[Array, Array]:
        """The bias supposes that every word is absent, and a word's weight undoes that."""
        weights, bias = super().linear_form()
        absent = logarithms(1 - self.chances())
        return weights - absent, bias + absent.sum(0)

    def completed(self, rows: Encoded, sums: Array) -> Array:
        """A missing value is not an absent word."""
        if (missing := numpy.isnan(rows.numbers)).any():
            sums -= missing.T @ logarithms(1 - self.chances()[: len(missing)])[:, : sums.shape[1]]
        return sums

    def factors(self, rows: Encoded, most: int) -> tuple[list[Factor], bool]:
        numbers, names = rows.numbers[:, 0].tolist(), self.inputs.slot_names()
        there = {slot for slot, number in enumerate(numbers) if number > 0} | set(self.present(rows))
        known = [slot for slot in range(len(names)) if slot >= len(numbers) or not math.isnan(numbers[slot])]
        slots = known if len(known) <= most else sorted(there)[:most]
        return [
            Factor(names[slot], own) if slot in there else Factor(f"no {names[slot]}", [1 - chance for chance in own])
            for slot, own in zip(slots, self.fractions(slots), strict=True)
        ], len(known) <= most


def logarithms(chances: Array) -> Array:
    """Twice as wide: the logarithms of those above 0, and then 1 for each 0. Unlike −∞, these can be subtracted."""
    zero = chances <= 0
    return numpy.concatenate([numpy.log(numpy.where(zero, 1, chances)), zero], axis=-1)


def enlarged(array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape == shape:
        return array
    larger = numpy.zeros(shape)
    larger[tuple(map(slice, array.shape))] = array
    return larger


def merged(first: Array, second: Array) -> Array:
    """The moments of two sets of numbers together."""
    counts, step = first[0] + second[0], second[1] - first[1]
    share = second[0] / numpy.maximum(counts, 1)
    return numpy.array([counts, first[1] + step * share, first[2] + second[2] + first[0] * share * step * step])


def exactly(number: float) -> Fraction:
    """The simple fraction that a float stands for."""
    simple = Fraction(number).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(str(number))


def powered(value: Any, power: Any) -> str:
    return shown(value) if power == 1 else f"({shown(value)})^{shown(power)}"


@entry_point
def bag(text: str, *, timeout: float | None = None, limits: Limits | None = None) -> Bag:
    """Count a bag of words. The words of a text, in any case, and cut at everything that is not a letter or a digit."""
    limits = limits_for(timeout, limits)
    _, numbers, words = words_of([text], numpy.zeros(1, numpy.int32), limits)
    return Bag(status="yes", counts=dict(zip(words, numpy.bincount(numbers).tolist(), strict=True)))
