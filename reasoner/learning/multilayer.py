"""A multi-layer network with a softmax output, trained by backpropagation of the cross-entropy, with Adam's steps.

Numbers are scaled, and a missing one stands at the mean. A value or word selects its row of the first layer's weights.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, Literal

import numpy

from reasoner.core import views
from reasoner.core.errors import counted
from reasoner.core.limits import Limits
from reasoner.core.options import check_fields
from reasoner.core.views import Line, Picture, Series, Text
from reasoner.learning._sums import Rows, adam
from reasoner.learning.inputs import Encoded, Inputs, choose_inputs, scale, scaling_of
from reasoner.learning.learner import Learner, check_range, softmax
from reasoner.learning.neurons import unit_graph
from reasoner.learning.results import MOST_SHOWN, shown
from reasoner.learning.tables import Array, DataError, Table

# One hidden layer of this size, unless the user says otherwise.
HIDDEN = (100,)
# Weight decay, which keeps the weights small so that the network generalises.
DECAY = 0.01
# From this many rows, a tenth is held back to say when to stop.
HELD_BACK_FROM = 300
# Rows that are kept out of training, to tell when to stop. More would not tell it better.
MOST_HELD_BACK = 20_000
# Training stops after so many rounds, or at so small a loss, if nothing has stopped it before.
MOST_ROUNDS = 500
# The loss is looked at after a pass, but never sooner or later than these numbers of steps.
ROUND_STEPS = 10, 250
# Steps without a clearly lower loss that count as a stall.
PATIENCE = 200
SMALL_LOSS = 0.003
# Rows that are scored at once, so that the layers' values stay in the cache.
BLOCK = 512
Layers = list[tuple[Array, Array]]


class Batches:
    """Encoded rows, whose scaled numbers are laid out for matrix products."""

    def __init__(self, rows: Encoded, scaling: Array) -> None:
        self.size = rows.codes.shape[1]
        self.numbers = numpy.empty((self.size, len(rows.numbers)), numpy.float32)
        for start in range(0, self.size, 4096):
            block = rows.numbers[:, start : start + 4096].copy()
            scale(block, scaling)
            block[numpy.isnan(block)] = 0
            self.numbers[start : start + 4096] = block.clip(-1e12, 1e12).T
        self.selecting = Rows(rows) if len(rows.codes) or len(rows.starts) else None


@dataclass(eq=False, kw_only=True)
class MultiLayer(Learner):
    """A multi-layer perceptron.

    `hidden` has the size of each hidden layer. Unless `epochs` is given, it stops when the loss stops falling.
    """

    method = "mlp"
    arrays = {"weights_": numpy.float32, "widths_": int, "scaling_": float, "curve_": float}
    hidden: list[int] | int | None = None
    activation: Literal["relu", "tanh", "sigmoid"] = "relu"
    rate: float = 0.01
    batch: int | None = None
    epochs: int | None = None
    seed: int = 0
    words: list[str] | None = None

    def choose(self, table: Table, notes: list[str]) -> Inputs:
        return choose_inputs(table, notes, reads="prose", words=self.words)

    def layers(self, flat: Array) -> Layers:
        """Each layer's weights and biases, as views of one array."""
        found, start = [], 0
        for below, above in pairwise(self.widths_.tolist()):
            end = start + below * above
            found.append((flat[start:end].reshape(below, above), flat[end : end + above]))
            start = end + above
        return found

    def forward(self, layers: Layers, data: Batches, rows: Array) -> list[Array]:
        """The numbers, each hidden layer's values, and the output layer's sums."""
        values = [data.numbers.take(rows, axis=0)]
        for depth, (weights, biases) in enumerate(layers):
            sums = values[-1] @ weights[: values[-1].shape[1]]
            sums += biases
            if not depth and data.selecting:
                data.selecting.gather(rows, weights, sums)
            if depth < len(layers) - 1:
                activate(sums, self.activation)
            values.append(sums)
        return values

    def backward(self, layers: Layers, slopes: Layers, data: Batches, rows: Array, labels: Array) -> None:
        """Puts the gradient of these rows' mean loss in `slopes`, which must be 0."""
        values = self.forward(layers, data, rows)
        delta = numpy.ascontiguousarray(values.pop().T)
        delta -= delta.max(0)
        # Vanishing shares would be subnormal, and slow every product below.
        numpy.exp(numpy.maximum(delta, -30, out=delta), out=delta)
        delta /= delta.sum(0)
        delta[labels.take(rows), numpy.arange(len(rows))] -= 1
        delta = numpy.multiply(delta.T, 1 / len(rows), order="C")
        ones = numpy.ones(len(rows), numpy.float32)
        for depth in reversed(range(len(layers))):
            below = values[depth]
            numpy.matmul(below.T, delta, out=slopes[depth][0][: below.shape[1]])
            numpy.matmul(ones, delta, out=slopes[depth][1])
            if depth:
                delta = delta @ layers[depth][0].T
                delta *= (
                    below > 0
                    if self.activation == "relu"
                    else 1 - below**2
                    if self.activation == "tanh"
                    else below * (1 - below)
                )
            elif data.selecting:
                data.selecting.scatter(rows, delta, slopes[0][0])

    def outputs(self, data: Batches, rows: Array, limits: Limits) -> Array:
        layers, sums = self.layers(self.weights_), numpy.empty((len(rows), len(self.labels_)))
        for start in range(0, len(rows), BLOCK):
            limits.poll()
            sums[start : start + BLOCK] = self.forward(layers, data, rows[start : start + BLOCK])[-1]
        return sums

    def loss(self, data: Batches, rows: Array, labels: Array, limits: Limits) -> float:
        """The cross-entropy on these rows."""
        shares = softmax(self.outputs(data, rows, limits))[numpy.arange(len(rows)), labels.take(rows)]
        return float(-numpy.log(shares + 1e-30).mean())

    def train(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        hidden = HIDDEN if self.hidden is None else [self.hidden] if isinstance(self.hidden, int) else self.hidden
        for name, value in ("batch", self.batch), ("epochs", self.epochs), *(("hidden", width) for width in hidden):
            check_range(name, value, 1)
        check_range("seed", self.seed, 0)
        check_range("rate", self.rate, 0, above=True)
        check_fields(self)
        rows = self.inputs.encode(table, limits, learning=True)
        widths = [self.inputs.size, *hidden, len(self.labels_)]
        count = sum((below + 1) * above for below, above in pairwise(widths))
        batch = min(table.size, self.batch or (200 if table.size > 2000 else 64))
        limits.require(28 * count + 12 * max(batch, BLOCK) * sum(widths[1:]), "this network")
        self.widths_, self.scaling_ = numpy.array(widths), scaling_of(rows.numbers)
        random, state = numpy.random.default_rng(self.seed), numpy.zeros((4, count), numpy.float32)
        self.weights_ = state[0]
        for weights, biases in self.layers(self.weights_):
            for part in weights, biases:
                part[:] = (random.random(part.shape, numpy.float32) - 0.5) * 2 * math.sqrt(6 / sum(weights.shape))
        with numpy.errstate(all="ignore"):
            self.descend(Batches(rows, self.scaling_), labels, state, batch, random, limits)
        if not (abs(self.weights_).max() < 1e9 and numpy.isfinite(self.curve_).all()):
            raise DataError("the weights grew too large for floats", hint="lower the `rate`")
        if not explain:
            return {}
        points = self.curve_.T[:: math.ceil(self.curve_.shape[1] / MOST_SHOWN)]
        lines = [(f"{step:,.0f}", f"{epoch:.4g}", f"{loss:.5f}") for step, epoch, loss in points]
        return {"explanation": [views.Table(("steps", "passes", "loss"), lines, f"Mini-batches of {batch:,} rows")]}

    def descend(self, data: Batches, labels: Array, state: Array, batch: int, random: Any, limits: Limits) -> None:
        """When the watched loss stalls, go back to the best weights with a smaller rate. The third time, stop."""
        order = random.permutation(data.size)
        held = min(data.size // 10, MOST_HELD_BACK) if data.size >= HELD_BACK_FROM and self.epochs is None else 0
        watched, per_pass = numpy.sort(order[: held or 2000]), math.ceil((data.size - held) / batch)
        length = min(max(per_pass, ROUND_STEPS[0]), ROUND_STEPS[1])
        most = self.epochs * per_pass if self.epochs else MOST_ROUNDS * length
        layers, slopes, curve = self.layers(state[0]), self.layers(state[1]), []
        rate, best, least, step, improved, stalls = self.rate, state[0].copy(), math.inf, 0, 0, 0

        def take_steps(batches: Iterator[Array], count: int) -> None:
            nonlocal step
            for rows in islice(batches, count):
                limits.poll()
                step += 1
                self.backward(layers, slopes, data, rows, labels)
                adam(state, rate * math.sqrt(1 - 0.999**step) / (1 - 0.9**step), min(rate * DECAY, 0.5))

        training = batches_of(order[held:], batch, random)
        while step < most and stalls < 3 and (self.epochs or least > SMALL_LOSS):
            take_steps(training, min(length, most - step))
            loss = self.loss(data, watched, labels, limits)
            curve.append((step, step / per_pass, loss))
            improved = step if loss < least - max(0.005 * loss, 0.001) else improved
            if loss < least or self.epochs:
                least, best[:] = loss, state[0]
            patience = max(2 * length, PATIENCE) // (2 if stalls else 1) if held else 3 * length
            if not self.epochs and step - improved >= patience:
                rate, improved, stalls, state[0] = rate / (4 if stalls < 2 else 1), step, stalls + 1, best
        state[0] = best
        if held:  # The rows that were held back have done their job, and can now be learned from.
            rate = self.rate / 8
            take_steps(batches_of(random.permutation(data.size), batch, random), min(3 * length, ROUND_STEPS[1] // 2))
        self.weights_, self.curve_ = state[0].copy(), numpy.array(curve).T

    def is_sound(self) -> bool:
        widths, inputs = self.widths_.tolist(), self.inputs
        check_fields(self)
        if len(widths) < 2 or (widths[0], widths[-1]) != (inputs.size, len(self.labels_)) or min(widths[1:]) < 1:
            return False
        shapes = (sum((below + 1) * above for below, above in pairwise(widths)),), (2, len(inputs.numeric))
        return (self.weights_.shape, self.scaling_.shape) == shapes and len(self.curve_) == 3

    def scores(self, rows: Encoded, limits: Limits) -> Array:
        data = Batches(rows, self.scaling_)
        return self.outputs(data, numpy.arange(data.size), limits)

    def predict_proba(self, X: Any) -> Array:
        """Each row's probability for each class, in the order of `classes_`."""
        return softmax(self.sorted_scores(X))

    def details(self, rows: Encoded, example: Table, explain: bool, limits: Limits) -> dict[str, Any]:
        values = self.forward(self.layers(self.weights_), Batches(rows, self.scaling_), numpy.arange(1))
        found: dict[str, Any] = {
            "scores": dict(zip(self.labels_, values[-1][0].tolist(), strict=True)),
            "distribution": dict(zip(self.labels_, softmax(values[-1].astype(float))[0].tolist(), strict=True)),
        }
        if explain:
            names = ["scaled numbers", *(f"hidden layer {depth}" for depth in range(1, len(values) - 1)), "output sums"]
            texts = [", ".join(f"{x:.3g}" for x in own[0, :12]) + ", …" * (own.size > 12) for own in values]
            found["explanation"] = [views.Table(("layer", "values"), list(zip(names, texts, strict=True)))]
        return found

    def describe(self) -> dict[str, Any]:
        steps, epochs, loss = int(self.curve_[0, -1]), float(self.curve_[1, -1]), shown(self.curve_[2].min())
        text = f"layers of {', '.join(map(str, self.widths_))} units; least loss {loss}, in {counted(steps, 'step')}"
        return {"steps": steps, "epochs": epochs, "description": [Text(text)]}

    def pictures(self) -> list[Picture]:
        curve = Series(
            [Line("loss", self.curve_[1].tolist(), self.curve_[2].tolist())], "pass", "loss", "Learning curve"
        )
        if self.weights_.size > 100:
            return [curve]
        parts = []
        for depth, (weights, biases) in enumerate(layers := self.layers(self.weights_), 1):
            names = self.labels_ if depth == len(layers) else [f"h{depth}.{at + 1}" for at in range(len(biases))]
            parts.append((names, "softmax" if depth == len(layers) else self.activation, weights, biases))
        return [unit_graph(self.inputs.slot_names(), parts), curve]


def activate(sums: Array, activation: str) -> None:
    if activation == "relu":
        numpy.maximum(sums, 0, out=sums)
    elif activation == "tanh":
        numpy.tanh(sums, out=sums)
    else:
        sums[:] = 0.5 + 0.5 * numpy.tanh(0.5 * sums)


def batches_of(order: Array, size: int, random: Any) -> Iterator[Array]:
    while True:
        for start in range(0, len(order), size):
            yield order[start : start + size]
        random.shuffle(order)
