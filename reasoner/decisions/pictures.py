"""A model with a policy and values on it: a grid if it was drawn as one, and otherwise a graph."""

from array import array
from itertools import islice
from typing import TYPE_CHECKING, Any

from reasoner.core.numbers import Number, brief, constant, short
from reasoner.core.views import Edge, Emphasis, Graph, Grid, Vertex
from reasoner.decisions.layouts import FREE, START, WALL, Layout

if TYPE_CHECKING:
    from reasoner.decisions.model import MDP

ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
# A larger grid has no text in its cells, and a larger graph is cut short.
MOST_LABELS, MOST_VERTICES, MOST_EDGES = 2500, 100, 400


def model_picture(
    model: "MDP", policy: "array[int] | None" = None, values: Any = None, title: str = ""
) -> Grid | Graph:
    """The model, with the policy's moves stressed and each state's value."""
    if model.layout:
        return grid_picture(model, model.layout, policy, values, title)
    count = min(len(model.states), MOST_VERTICES)
    vertices = [
        Vertex(
            str(s), str(model.states[s]), f"V = {short(values[s])}" if values else "", "" if model.pairs(s) else "seen"
        )
        for s in range(count)
    ]
    cells = ((s, pair, cell) for s in range(count) for pair in model.pairs(s) for cell in model.cells(pair))
    _, _, _, targets, chances, payoffs = model.tables
    edges = []
    for state, pair, cell in islice((entry for entry in cells if targets[entry[2]] < count), MOST_EDGES):
        label = (
            f"{model.action(pair)}{'' if chances[cell] == 1 else f' ({short(chances[cell])})'}: {short(payoffs[cell])}"
        )
        emphasis: Emphasis = "main" if policy and policy[state] == pair else ""
        edges.append(Edge(str(state), str(targets[cell]), label, emphasis))
    part = f"the first {count} of {len(model.states):,} states" * (count < len(model.states))
    return Graph(vertices, edges, title or part or "action (probability): reward", "across")


def grid_picture(model: "MDP", layout: Layout, policy: "array[int] | None", values: Any, title: str) -> Grid:
    special = {mark: pay for mark, pay in layout.payments.items() if mark not in (FREE, START)}
    shades = str.maketrans({START: "o", **{mark: shade(pay) for mark, pay in special.items()}, WALL: WALL})
    labels: dict[tuple[int, int], str] = {}
    if len(model.states) <= MOST_LABELS:
        for y, row in enumerate(layout.rows):
            labels |= {(x, y): brief(special.get(mark, mark)) for x, mark in enumerate(row) if mark not in (FREE, WALL)}
        for state, cell in enumerate(model.states):
            if model.pairs(state) and (policy or values):
                arrow = [ARROWS[model.action(policy[state])]] if policy else []
                labels[cell] = "\n".join(arrow + ([brief(values[state])] if values else []))
    return Grid([row.translate(shades) for row in layout.rows], (), labels, title)


def shade(payment: Number) -> str:
    value = None if hasattr(payment, "free_symbols") else constant(payment)
    return "o" if value is None else "+" if value > 0 else "-"
