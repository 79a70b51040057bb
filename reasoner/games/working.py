"""The tree that a search looked at, with α and β at each node, and the moves that it cut."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from reasoner.core.limits import Limits
from reasoner.core.numbers import Number, short
from reasoner.core.views import Edge, Emphasis, Graph, Tree, Vertex
from reasoner.games._minimax import Visit
from reasoner.games.game import Game

SOURCES = {"utility": "", "evaluation": "estimate", "table": "seen before"}


class Shown(NamedTuple):
    """One node. It comes after its parent, and after its elder siblings."""

    parent: int
    branch: str
    label: str
    note: str
    emphasis: Emphasis


def value_text(value: Number) -> str:
    if abs(value) == math.inf:
        return "∞" if value > 0 else "-∞"
    return str(value) if isinstance(value, int) else short(value)


def outline(game: Game, visits: Sequence[Visit], prunes: bool, limits: Limits) -> list[Shown]:
    """A node for each visit, and then one for each move that was cut."""

    def branch(parent: Visit, action: Any) -> str:
        if parent.player == "chance":
            return value_text(action)
        return "" if game.is_tree else game.action_text(action)

    found: list[list[Number]] = [[] for _ in visits]
    for visit in visits[1:]:
        found[visit.parent].append(visit.value)
    nodes, cuts, pruning, seen = [], [], list[bool](), [0] * len(visits)
    for place, visit in enumerate(limits.polling(visits)):
        parent = visits[visit.parent] if place else None
        pruning.append(visit.player != "chance" and (pruning[visit.parent] if parent else prunes))
        is_chosen = visit.parent == 0 and visits[0].player != "chance" and seen[0] == visits[0].best
        if parent:
            seen[visit.parent] += 1
        label = game.state_text(visit.state)
        if visit.player or not game.is_tree:
            label += f" {relation(visit) if pruning[place] else '='} {value_text(visit.value)}"
        note = visit.player or SOURCES[visit.source or "utility"]
        if visit.player and pruning[place]:
            note += f": {window(visit, found[place])}"
        edge = branch(parent, visit.action) if parent else ""
        nodes.append(Shown(visit.parent, edge, label, note, "main" if is_chosen else ""))
        for action, state in limits.polling((visit.moves or [])[visit.tried :]):
            cuts.append(Shown(place, branch(visit, action), game.state_text(state), "cut", "bad"))
    return nodes + cuts


def relation(visit: Visit) -> str:
    """A value that is not between α and β is only a bound, unless it is a leaf's."""
    if visit.source in ("utility", "evaluation") or visit.alpha < visit.value < visit.beta:
        return "="
    return "≤" if visit.value <= visit.alpha else "≥"


def window(visit: Visit, values: Sequence[Number]) -> str:
    """α and β on entry, and each change that the player's moves made to them."""
    alphas, betas = [visit.alpha], [visit.beta]
    for value in values:
        if visit.player == "max" and value > alphas[-1]:
            alphas.append(value)
        elif visit.player == "min" and value < betas[-1]:
            betas.append(value)
    return f"α = {' → '.join(map(value_text, alphas))}, β = {' → '.join(map(value_text, betas))}"


def as_tree(nodes: Sequence[Shown]) -> Tree:
    children: list[list[Tree]] = [[] for _ in nodes]
    trees = [Tree(node.label, own, node.note, node.branch) for node, own in zip(nodes, children, strict=True)]
    for node, tree in zip(nodes[1:], trees[1:], strict=True):
        children[node.parent].append(tree)
    return trees[0]


def as_graph(nodes: Sequence[Shown]) -> Graph:
    vertices = [Vertex(str(at), node.label, node.note, node.emphasis) for at, node in enumerate(nodes)]
    edges = [Edge(str(node.parent), str(at), node.branch, node.emphasis) for at, node in enumerate(nodes) if at]
    return Graph(vertices, edges)
