"""The perceptron: after a mistake, add the example to the weights, or subtract it, times the rate.

With more than two classes each has its own weights; the right class gains the example, and the one given loses it.
"""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy

from reasoner.core import views
from reasoner.core.errors import counted
from reasoner.core.limits import Limits
from reasoner.core.views import Line, Picture, Series, Text, View
from reasoner.learning._sums import Rows
from reasoner.learning.inputs import Encoded, Inputs, choose_inputs, scale, scaling_of
from reasoner.learning.learner import COURSE_ROWS, Learner, check_range
from reasoner.learning.neurons import unit_graph
from reasoner.learning.results import MOST_SHOWN, shown
from reasoner.learning.tables import FALSE, TRUE, Array, DataError, Table, as_table, recoded, some, text_of

# On rows that no line separates, the perceptron would never stop.
MOST_EPOCHS = 1000
# A large table is given up after this many rows, and three passes, without clearly fewer mistakes.
PATIENCE = 10_000
# Sums that are 0 in decimals may fall this far below it in floats, for each unit of the rate.
ROUNDING = 1e-11
# How many steps the working shows, and how many points the picture.
EXPLAINED_STEPS = 200
MOST_POINTS = 1000


@dataclass(eq=False, kw_only=True)
class Perceptron(Learner):
    """A linear classifier.

    `weights` are the first ones, bias first. A sum of 0 or more gives the `positive` class.

    By default a table of over 100 rows is scaled and shuffled, and if no pass is clean its weights are averaged.
    """

    method = "perceptron"
    arrays = {"weights_": float, "scaling_": float, "sides_": numpy.int32, "mistakes_": int, "points_": float}
    rate: float = 1
    weights: list[float] | None = None
    positive: Any = None
    epochs: int | None = None
    scale: bool | None = None
    shuffle: bool | None = None
    average: bool | None = None
    seed: int = 0
    words: list[str] | None = None

    def choose(self, table: Table, notes: list[str]) -> Inputs:
        return choose_inputs(table, notes, reads="prose", words=self.words)

    def take_sides(self, labels: Array) -> Array:
        """`sides_` becomes the negative and the positive label, or stays empty for many classes."""
        names = self.labels_
        if self.positive is None and len(names) > 2:
            self.sides_ = numpy.zeros(0, numpy.int32)
            return labels
        usual = [name for word in TRUE for name in names if name.lower() == word]
        usual += [name for name in sorted(names, reverse=True) if name.lower() not in FALSE]
        positive = text_of(self.positive) if self.positive is not None else (usual or names)[0]
        if positive not in names:
            raise DataError(f"`{self.target_}` is never `{positive}`: it is {some(names)}")
        if self.positive is None and positive.lower() not in TRUE:
            self.notes_.append(f"the positive class is `{positive}`")
        if len(names) > 2:
            labels = recoded(labels, [*(int(name != positive) for name in names), -1])
            self.labels_, self.numeric_ = [positive, f"not {positive}"], False
        side = self.labels_.index(positive)
        self.sides_ = numpy.array([(1 - side) % len(self.labels_), side], numpy.int32)
        return numpy.asarray(labels == side, numpy.int32)

    def prepare(self, table: Table, labels: Array, limits: Limits, large: bool) -> tuple[Encoded, Array]:
        """Encode the rows, and set the first weights."""
        for name, least in ("epochs", 1), ("seed", 0):
            check_range(name, getattr(self, name), least)
        check_range("rate", self.rate, 0, above=True)
        labels = self.take_sides(labels)
        if large if self.shuffle is None else self.shuffle:
            order = numpy.random.default_rng(self.seed).permutation(table.size)
            table, labels = table.take(order), labels.take(order)
        inputs = self.inputs
        rows = inputs.encode(table, limits, learning=True)
        flat = inputs.size == len(inputs.numeric) == 2
        self.points_ = (
            numpy.vstack([rows.numbers[:, :MOST_POINTS], labels[:MOST_POINTS]]) if flat else numpy.zeros((3, 0))
        )
        self.scaling_ = numpy.array([[0.0], [1.0]]).repeat(len(rows.numbers), 1)
        if large if self.scale is None else self.scale:
            self.scaling_ = scaling_of(rows.numbers)
            scale(rows.numbers, self.scaling_)
        width = 1 if len(self.sides_) else len(self.labels_)
        limits.require(24 * inputs.size * width, "the weights of this perceptron")
        self.weights_, self.mistakes_ = numpy.zeros((inputs.size + 1, width)), numpy.zeros(0, int)
        if self.weights is not None:
            if width > 1 or len(self.weights) != inputs.size + 1:
                wanted = f"the bias, and then one for each of {some(inputs.slot_names())}"
                raise DataError(f"`weights` must be {wanted}" if width == 1 else "`weights` needs a `positive` class")
            self.weights_[:, 0] = numpy.roll(self.weights, -1)
        return rows, labels

    def train(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        if getattr(self, "online", False):
            return self.run(*self.prepare(table, labels, limits, False), 1, explain, limits)
        large = table.size > COURSE_ROWS and self.weights is None
        rows, labels = self.prepare(table, labels, limits, large)
        patience = max(3, PATIENCE // table.size) if large and self.epochs is None else None
        average = large if self.average is None else self.average
        found = self.run(rows, labels, self.epochs or MOST_EPOCHS, explain, limits, patience, average)
        if self.mistakes_[-1]:
            passes = counted(len(self.mistakes_), "pass")
            found |= {"status": "unknown", "reason": f"none of {passes} was clean: the classes may not be separable"}
            self.notes_ += ["the weights are the mean of those after every example"] * average
        return found

    def run(
        self,
        rows: Encoded,
        labels: Array,
        epochs: int,
        explain: bool,
        limits: Limits,
        patience: int | None = None,
        average: bool = False,
    ) -> dict[str, Any]:
        """Pass over the rows until one pass makes no mistake, or the epochs or the patience run out."""
        kernel, size, weights = Rows(rows), len(labels), self.weights_
        lag = numpy.zeros_like(weights)
        lines: list[tuple[str, ...]] = []
        mistakes: list[int] = []
        rule = labels, weights, lag, self.rate, -ROUNDING * self.rate
        fewest, stale = math.inf, 0
        while len(mistakes) < epochs and mistakes[-1:] != [0] and stale != patience:
            seen, wrong, row = len(mistakes) * size, 0, 0
            while explain and row < size and len(lines) < EXPLAINED_STEPS:
                lines.append(self.line(rows, row, int(labels[row]), seen + row, limits))
                wrong += kernel.correct(*rule, seen + row, row, row + 1, limits)
                row += 1
            mistakes.append(wrong + kernel.correct(*rule, seen + row, row, size, limits))
            fewest, stale = (mistakes[-1], 0) if mistakes[-1] < 0.98 * fewest else (fewest, stale + 1)
        if average and mistakes[-1]:
            weights -= lag / (len(mistakes) * size)
        if not abs(weights).max() < 1e150:
            raise DataError("the weights grew too large for floats", hint="add `scale = true`, or lower the rate")
        self.mistakes_ = numpy.append(self.mistakes_, mistakes)
        working: list[View] = []
        if explain:
            working.append(views.Table(("step", "weights", "example", "class", "sum", "action"), lines))
            working += [Text(f"… and {len(mistakes) * size - len(lines):,} more steps")] * (
                len(mistakes) * size > len(lines)
            )
        return {"explanation": working}

    def line(self, rows: Encoded, row: int, label: int, step: int, limits: Limits) -> tuple[str, ...]:
        """The course's table has the weights before each update."""
        span = slice(*rows.starts[row : row + 2]) if len(rows.starts) else slice(0, 0)
        one = Encoded(
            rows.numbers[:, [row]],
            rows.codes[:, [row]],
            numpy.array([0, span.stop - span.start]),
            rows.words[span],
            rows.amounts[span],
        )
        example = numpy.zeros((self.inputs.size, 1))
        Rows(one).count(numpy.zeros(1, numpy.int32), example, True, limits)
        sums = self.sums(one, limits)[0]
        if len(self.sides_):
            fires = bool(sums[0] >= -ROUNDING * self.rate)
            name, action = (
                self.labels_[self.sides_[label]],
                "none" if fires == label else "add" if label else "subtract",
            )
        else:
            name, given = self.labels_[label], self.labels_[int(sums.argmax())]
            action = "none" if given == name else f"add to {name}, subtract from {given}"
        weights = "; ".join(listing(numpy.roll(column, 1)) for column in self.weights_.T[:6])
        return str(step + 1), weights, listing(example[:, 0]), name, listing(sums), action

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """One pass over these rows, in order. The first call should list the `classes`, unless its rows have all."""
        self.online = True
        try:
            return self.fit_more(X, y, classes)
        finally:
            del self.online

    def labelled(self, table: Table, target: Any, classes: Any = ()) -> tuple[Table, Array]:
        """A model of one class against the rest stays so. One of two classes cannot take a third."""
        before = self.labels_
        table, labels = super().labelled(table, target, classes)
        if len(getattr(self, "sides_", ())) and len(self.labels_) > 2:
            new, self.labels_ = self.labels_[2], before
            if self.positive is None:
                raise DataError(f"this perceptron knows only {some(before)}, and not `{new}`")
            labels = numpy.where(labels < len(before), labels, self.sides_[0]).astype(numpy.int32)
        return table, labels

    def train_more(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        if len(self.sides_):
            if len(self.labels_) == 2 and self.sides_[0] == self.sides_[1]:
                self.sides_[int(self.positive is None and self.labels_[0].lower() in FALSE)] = 1
            labels = (labels == self.sides_[1]).astype(numpy.int32)
        try:
            rows = self.inputs.encode(table, limits, learning=True)
        finally:
            old = self.weights_
            self.weights_ = numpy.zeros((self.inputs.size + 1, 1 if len(self.sides_) else len(self.labels_)))
            self.weights_[: len(old) - 1, : old.shape[1]], self.weights_[-1, : old.shape[1]] = old[:-1], old[-1]
        scale(rows.numbers, self.scaling_)
        return self.run(rows, labels, 1, explain, limits)

    def is_sound(self) -> bool:
        sides, width = self.sides_, len(self.labels_)
        check_range("rate", self.rate, 0, above=True)
        shapes = (self.inputs.size + 1, 1 if len(sides) else width), (2, len(self.inputs.numeric))
        sided = sides.shape == (0,) or (sides.shape == (2,) and 0 <= sides.min() <= sides.max() < width <= 2)
        return sided and (self.weights_.shape, self.scaling_.shape) == shapes and len(self.points_) == 3

    def raw_weights(self) -> Array:
        """A row for each class that has one: the bias, and then weights for the numbers as they are in the table."""
        weights, (means, factors) = numpy.roll(self.weights_, 1, 0).T, self.scaling_
        weights[:, 1 : len(means) + 1] *= factors
        weights[:, 0] -= weights[:, 1 : len(means) + 1] @ means
        return weights

    def sums(self, rows: Encoded, limits: Limits) -> Array:
        return Rows(rows).score(self.weights_, self.weights_[-1], True, limits)

    def scores(self, rows: Encoded, limits: Limits) -> Array:
        """A missing number adds nothing, so after scaling it stands at the mean."""
        if self.inputs.size == len(rows.numbers):
            raw = self.raw_weights()
            sums: Array = rows.numbers.T @ raw[:, 1:].T
            sums += raw[:, 0]
            if not math.isnan(sums.sum()):
                return sums
        numbers = rows.numbers - self.scaling_[0, :, None]
        numbers *= self.scaling_[1, :, None]
        return self.sums(rows._replace(numbers=numbers), limits)

    def decide(self, rows: Encoded, limits: Limits) -> Array:
        if not len(self.sides_):
            return super().decide(rows, limits)
        return self.sides_.take(self.scores(rows, limits)[:, 0] >= -ROUNDING * self.rate)

    def decision_function(self, X: Any) -> Array:
        """With two classes it is above 0 for the second of `classes_`."""
        if self.inputs and not len(self.sides_):
            return self.sorted_scores(X)
        sums = self.scores(self.inputs.encode(as_table(X), Limits()), Limits())[:, 0] + 2 * ROUNDING * self.rate
        return sums if self.classes().argsort()[-1] == self.sides_[1] else -sums

    def details(self, rows: Encoded, example: Table, explain: bool, limits: Limits) -> dict[str, Any]:
        names = [self.labels_[self.sides_[1]]] if len(self.sides_) else self.labels_
        scores = dict(zip(names, map(tidy, self.scores(rows, limits)[0].tolist()), strict=True))
        found: dict[str, Any] = {"scores": scores}
        if missing := [own.name for own, x in zip(self.inputs.numeric, rows.numbers, strict=True) if math.isnan(x[0])]:
            found["notes"] = [f"no value was given for {some(missing)}"]
        if explain:
            rule = "the sum must be 0 or more" if len(self.sides_) else "the highest sum wins"
            lines = [
                (name, listing(own), shown(scores[name])) for name, own in zip(names, self.raw_weights(), strict=True)
            ]
            found["explanation"] = [views.Table(("class", "weights", "sum"), lines, rule.capitalize())]
        return found

    def describe(self) -> dict[str, Any]:
        raw, names = self.raw_weights(), ["bias", *self.inputs.slot_names()]
        weights = [[*map(tidy, own)] if len(own) <= 1000 else own for own in raw.tolist()]
        heads = ["weight"] if len(self.sides_) else self.labels_
        lines = [(name, *map(shown, own)) for name, own in zip(names[:MOST_SHOWN], raw.T, strict=False)]
        lines += [(f"… {len(names) - MOST_SHOWN:,} more", *[""] * len(heads))] * (len(names) > MOST_SHOWN)
        steps, epochs = int(self.mistakes_.sum()), len(self.mistakes_)
        return {
            "weights": weights[0] if len(self.sides_) else dict(zip(heads, weights, strict=True)),
            "steps": steps,
            "epochs": epochs,
            "description": [
                views.Table(("", *heads), lines),
                Text(f"{counted(steps, 'update')} in {counted(epochs, 'pass')}"),
            ],
        }

    def pictures(self) -> list[Picture]:
        passes = range(1, len(self.mistakes_) + 1)
        curve = Series([Line("mistakes", passes, self.mistakes_.tolist())], "pass", "mistakes", "Learning curve")
        if self.points_.size and len(self.inputs.numeric) == 2:
            return [self.boundary(), curve]
        if self.weights_.size > 2 * MOST_SHOWN:
            return [curve]
        heads = [self.labels_[self.sides_[1]]] if len(self.sides_) else self.labels_
        raw = self.raw_weights()
        return [
            unit_graph(
                self.inputs.slot_names(), [(heads, "step" if len(self.sides_) else "sum", raw[:, 1:].T, raw[:, 0])]
            ),
            curve,
        ]

    def boundary(self) -> Series:
        """The examples and the separating line, for two numeric inputs."""
        xs, ys, labels = self.points_[:, ~numpy.isnan(self.points_).any(0)]
        names = [self.labels_[side] for side in self.sides_] or self.labels_
        lines = [
            Line(name, xs[labels == at].tolist(), ys[labels == at].tolist(), False) for at, name in enumerate(names)
        ]
        if len(self.sides_) and len(xs):
            bias, across, up = self.raw_weights()[0].tolist()
            (left, right), (low, high) = (
                (own.min() - (edge := numpy.ptp(own) / 8 or 1), own.max() + edge) for own in (xs, ys)
            )
            ends = [(x, -(bias + across * x) / up) for x in (left, right) if up]
            ends += [(-(bias + up * y) / across, y) for y in (low, high) if across]
            if inside := sorted((x, y) for x, y in ends if left <= x <= right and low <= y <= high) or ends[:2]:
                lines.append(Line("boundary", [float(x) for x, _ in inside], [float(y) for _, y in inside]))
        first, second = (own.name for own in self.inputs.numeric)
        return Series(lines, first, second)


def tidy(number: float) -> float:
    """Without the traces of rounding."""
    return float(f"{number:.12g}") if abs(number) > 1e-15 else 0.0


def listing(numbers: Array) -> str:
    return ", ".join(shown(tidy(number)) for number in numbers[:10].tolist()) + ", …" * (len(numbers) > 10)
