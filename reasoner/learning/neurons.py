"""Written networks of units. Sums are exact until a sigmoid or tanh comes into them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from reasoner.core.errors import ReadError, ReasonerError, did_you_mean, listed
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.views import Edge, Graph, Picture, Step, Steps, Vertex
from reasoner.learning.results import Classified
from reasoner.learning.tables import MISSING, Array, Table, coded, number_in, place_of, some, text_of
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of


def tanh(total: Any) -> float:
    return math.tanh(max(-40, min(40, total)))


def sigmoid(total: Any) -> float:
    power = math.exp(-min(abs(total), 800))
    return (1 if total >= 0 else power) / (1 + power)


# With more edges, their labels would cover each other.
MOST_WEIGHTS_DRAWN = 16
ACTIVATIONS: dict[str, Callable[[Any], Any]] = {
    "step": lambda total: int(total >= 0),
    "sigmoid": sigmoid,
    "tanh": tanh,
    "relu": lambda total: max(total, 0),
    "linear": lambda total: total,
}
# A fraction doubles in length at each layer. Past this it becomes a float.
LARGEST_BITS = 4000


class Unit(NamedTuple):
    """activation(bias + Σ weight × input)."""

    name: str
    activation: str
    bias: Fraction
    weights: Mapping[str, Fraction]


@dataclass(frozen=True)
class Neurons:
    """A network whose weights are written, not learned.

    The last unit is the output. As a label, a sigmoid's value is rounded to 0 or 1, and a tanh's to -1 or 1.
    """

    columns: Sequence[str]
    units: Sequence[Unit]

    def __post_init__(self) -> None:
        if not (self.columns and self.units):
            raise ReasonerError("a network of neurons needs `inputs` and at least one unit")
        known = set(self.columns)
        for unit in self.units:
            check_unit(unit, known)

    def run(self, inputs: Sequence[Any], limits: Limits) -> tuple[str, dict[str, Any], dict[str, Any]]:
        """The label, and each unit's value and sum."""
        values: dict[str, Any] = {}
        sums: dict[str, Any] = {}
        total: Any
        for name, value in zip(self.columns, map(text_of, inputs), strict=True):
            if value == MISSING or math.isnan(number := number_in(value, name)):
                raise ReasonerError(f"the input `{name}` needs a value")
            values[name] = (
                Fraction(value) if "/" in value and value.replace("/", "").isdigit() else Fraction(str(number))
            )
        for unit in self.units:
            limits.poll()
            try:
                total = unit.bias + sum(weight * values[name] for name, weight in unit.weights.items())
                if math.isinf(float(total)):
                    raise OverflowError
            except OverflowError:
                raise ReasonerError(f"the sum of `{unit.name}` is too large") from None
            total = float(total) if isinstance(total, Fraction) and total.denominator >> LARGEST_BITS else total
            sums[unit.name], values[unit.name] = total, ACTIVATIONS[unit.activation](total)
        rounded = {"sigmoid": int(total >= 0), "tanh": 1 if total >= 0 else -1}
        return text_of(rounded.get(unit.activation, values[unit.name])), values, sums

    def answers(self, table: Table, limits: Limits) -> tuple[Array, list[str]]:
        columns = [table[name] for name in self.columns] if table.named else table.columns
        if len(columns) != len(self.columns):
            raise ReasonerError(f"the table must have a column for each of {some(self.columns)}")
        codes, distinct = coded(list(Table(columns, table.size).rows()))
        places, labels = coded([self.run(row, limits)[0] for row in distinct])
        return places.take(codes), labels

    @entry_point
    def classify(
        self,
        example: Any,
        *,
        explain: bool = False,
        draw: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Classified:
        """The output for these inputs, with each unit's value."""
        limits = limits_for(timeout, limits)
        if isinstance(example, dict):
            given = {place_of(name, self.columns): value for name, value in example.items()}
            example = [given.get(at) for at in range(len(self.columns))]
        if not isinstance(example, list | tuple) or len(example) != len(self.columns):
            raise ReasonerError(f"these neurons need a number for each of {some(self.columns)}")
        label, values, sums = self.run(example, limits)
        steps = []
        for unit in self.units if explain else ():
            terms = [
                decimal(unit.bias),
                *(f"{decimal(w)} × {decimal(values[name])}" for name, w in unit.weights.items()),
            ]
            stages = " + ".join(terms).replace("+ -", "− "), decimal(sums[unit.name])
            steps.append(
                Step(" = ".join([unit.name, *(f"{unit.activation}({x})" for x in stages), decimal(values[unit.name])]))
            )
        return Classified(
            status="yes",
            label=label,
            scores={name: values[name] for name in sums},
            explanation=[Steps(steps)] if explain else (),
            pictures=self.pictures(values) if draw else (),
        )

    def pictures(self, values: Mapping[str, Any] | None = None) -> list[Picture]:
        labels = {name: f"{name} = {decimal(value)}" for name, value in (values or {}).items()}
        vertices = [Vertex(name, labels.get(name, name), emphasis="seen") for name in self.columns]
        for unit in self.units:
            note = f"{unit.activation}, bias {decimal(unit.bias)}"
            vertices.append(
                Vertex(unit.name, labels.get(unit.name, unit.name), note, "main" if unit is self.units[-1] else "")
            )
        edges = [Edge(name, unit.name, decimal(weight)) for unit in self.units for name, weight in unit.weights.items()]
        return [Graph(vertices, edges, layout="across")]


def decimal(number: Any) -> str:
    return f"{float(number):.6g}"


def check_unit(unit: Unit, known: set[str]) -> None:
    """Its name is then known too."""
    if unit.activation not in ACTIVATIONS:
        raise ReasonerError(f"`{unit.activation}` is not one of {listed(ACTIVATIONS, 'and')}")
    for name in unit.weights:
        if name not in known:
            hint = did_you_mean(name, known)
            raise ReasonerError(f"`{name}` is neither an input nor a unit before `{unit.name}`", hint=hint)
    if unit.name in known:
        raise ReasonerError(f"`{unit.name}` is defined twice")
    if any(abs(weight) > 10**300 for weight in (unit.bias, *unit.weights.values())):
        raise ReasonerError(f"a weight of `{unit.name}` is too large")
    known.add(unit.name)


def read_neurons(node: Node) -> Neurons:
    """The network that a `neurons` block states."""
    inputs = list(dict.fromkeys(name_of(name) for entry in node.all("inputs") for name in entry.children))
    known, units = set(inputs), []
    for entry in node.all("unit"):
        name, activation, written = entry.children
        weights: dict[str | None, Fraction] = {None: Fraction(0)}
        sign = 1
        for part in written.children:
            if part.kind == "term":
                source, weight = part.first("name"), part.first("weight")
                key = name_of(source) if source else None
                amount = (number_of(weight) if weight else 1) * (-sign if part.first("minus") else sign)
                weights[key] = weights.get(key, Fraction(0)) + amount
            sign = -sign if part.kind == "minus" else 1
        bias = weights.pop(None)
        units.append(Unit(name_of(name), name_of(activation), bias, {str(key): own for key, own in weights.items()}))
        try:
            check_unit(units[-1], known)
        except ReasonerError as error:
            raise ReadError(error.message, entry.span, error.hint) from None
    return Neurons(inputs, units)


def unit_graph(inputs: Sequence[str], layers: Sequence[tuple[Sequence[str], str, Array, Array]]) -> Graph:
    """Each layer is its units' names, their activation, their weights (a column each) and their biases."""
    vertices, edges = [Vertex(f"0 {at}", name, emphasis="seen") for at, name in enumerate(inputs)], []
    for depth, (names, activation, weights, biases) in enumerate(layers, 1):
        for at, name in enumerate(names):
            note = f"{activation}, bias {biases[at]:.3g}"
            vertices.append(Vertex(f"{depth} {at}", name, note, "main" if depth == len(layers) else ""))
            edges += [
                Edge(f"{depth - 1} {k}", f"{depth} {at}", f"{weight:.3g}") for k, weight in enumerate(weights[:, at])
            ]
    if len(edges) > MOST_WEIGHTS_DRAWN:
        return Graph(vertices, [Edge(edge.source, edge.target) for edge in edges], "Without its weights", "across")
    return Graph(vertices, edges, layout="across")
