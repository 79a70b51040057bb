"""Games that are written out as trees, in `game` blocks."""

from graphlib import CycleError, TopologicalSorter
from typing import Any, cast

from reasoner.core.errors import ReadError, did_you_mean
from reasoner.core.numbers import short
from reasoner.core.views import Edge, Graph, Picture, Vertex
from reasoner.games.game import Game, Player
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of, value_of

# A value must fit a float, to be shown.
LARGEST_PAYOFF = 10**300


class GameTree(Game):
    """A state is a node's name, or a leaf's number. The first node is the root."""

    is_tree = True

    def __init__(self, players: dict[str, Player], branches: dict[str, list[tuple[Any, Any]]]) -> None:
        self.players, self.branches, self.start = players, branches, next(iter(players))

    def moves(self, state: Any) -> list[tuple[Any, Any]]:
        return self.branches.get(state, [])

    def utility(self, state: Any) -> Any:
        return state

    def turn(self, state: Any, expected: Player) -> Player:
        return self.players[state]

    def state_text(self, state: Any) -> str:
        return state if isinstance(state, str) else short(state)

    def action_text(self, action: Any) -> str:
        return self.state_text(action)

    def pictures(self) -> list[Picture]:
        vertices = [Vertex(f"node {name}", name, player) for name, player in self.players.items()]
        edges: list[Edge] = []
        for name, moves in self.branches.items():
            for action, child in moves:
                key = f"node {child}" if child in self.players else f"leaf {len(edges)}"
                if child not in self.players:
                    vertices.append(Vertex(key, short(child)))
                edges.append(Edge(f"node {name}", key, short(action) if self.players[name] == "chance" else ""))
        return [Graph(vertices, edges)]


def read_game(model: Node) -> GameTree:
    """The tree that a `game` block states."""
    entries: dict[str, Node] = {}
    for entry in model.all("entry"):
        if entries.setdefault(name := name_of(entry.children[1]), entry) is not entry:
            raise ReadError(f"`{name}` is given twice", entry.span)
    if not entries:
        raise ReadError("this game has no nodes", model.span, "a node is written `max Top -> Left, 3`")
    branches = {name: read_moves(entry, entries) for name, entry in entries.items()}
    below = {name: [child for _, child in moves if child in entries] for name, moves in branches.items()}
    try:
        TopologicalSorter(below).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise ReadError(f"a game tree cannot have a cycle: {' → '.join(cycle)}", entries[cycle[0]].span) from None
    reached = {next(iter(entries)), *(child for children in below.values() for child in children)}
    for name, entry in entries.items():
        if name not in reached:
            raise ReadError(f"no move leads to `{name}`", entry.span, "the first entry is the root")
    return GameTree({name: cast(Player, entry.children[0].text) for name, entry in entries.items()}, branches)


def read_moves(entry: Node, entries: dict[str, Node]) -> list[tuple[Any, Any]]:
    """A player's move is called by the node that it leads to."""
    is_chance = entry.children[0].text == "chance"
    moves = []
    for branch in entry.all("branch"):
        *chance, written = branch.children
        child = value_of(written)
        if isinstance(child, str) and child not in entries:
            raise ReadError(f"there is no node `{child}`", written.span, did_you_mean(child, entries))
        if not isinstance(child, str) and abs(child) > LARGEST_PAYOFF:
            raise ReadError("this payoff is too large", written.span)
        if bool(chance) != is_chance:
            raise ReadError("each branch of a `chance` node has a probability, and no other does", branch.span)
        if chance and not 0 <= number_of(chance[0]) <= 1:
            raise ReadError("a probability must be within 0..1", branch.span)
        moves.append((number_of(chance[0]) if chance else child, child))
    if is_chance and (total := sum(chance for chance, _ in moves)) != 1:
        raise ReadError(f"these probabilities sum to {short(total)}, not 1", entry.span)
    return moves
