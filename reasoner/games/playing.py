"""A game's value, and the best first move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reasoner.core.collector import collector_paused
from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import Number
from reasoner.core.options import entry_point
from reasoner.core.results import Result
from reasoner.core.views import Text, View
from reasoner.games._minimax import Minimax
from reasoner.games.game import Game
from reasoner.games.working import as_graph, as_tree, outline, value_text

# Of the positions that `explain` and `draw` show.
MOST_SHOWN = 2000
# No memory holds a longer line of play, so a greater depth means the same as this.
DEEPEST = 10**9


@dataclass(frozen=True, kw_only=True)
class Played(Result):
    """The value to max, and the move to make. A written tree's `leaves` are in the order that they were looked at."""

    kind = "play"
    status: str = "yes"
    value: Number
    move: str | None
    leaves: Sequence[Number] | None
    expanded: int

    def summary(self) -> Sequence[View]:
        value = f"value {value_text(self.value)}"
        return [Text(value if self.move is None else f"{self.move}, with {value}")]


@entry_point
def play(
    game: Game,
    *,
    method: Literal["alpha_beta", "minimax"] = "alpha_beta",
    depth: int | None = None,
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Played:
    """Search to the end of the game, or `depth` single moves ahead. At a limit it raises `LimitReached`."""
    limits = limits_for(timeout, limits)
    if depth is not None and not (isinstance(depth, int) and depth >= 1):
        raise ReasonerError(f"`depth` must be a whole number, at least 1, not {depth}")
    prunes = method == "alpha_beta"
    search = Minimax(game, MOST_SHOWN if explain or draw else 0, limits)
    with collector_paused():
        root = search.run(prunes, -1 if depth is None else min(depth, DEEPEST))
    nodes = outline(game, search.visits, prunes, limits)
    is_cut_short = nodes and search.looks > MOST_SHOWN
    return Played(
        value=root.value,
        move=game.action_text(root.moves[root.best][0]) if root.moves and root.player != "chance" else None,
        leaves=search.leaves if game.is_tree else None,
        expanded=search.steps,
        notes=[f"the first {MOST_SHOWN:,} of {search.looks:,} positions are shown"] if is_cut_short else (),
        explanation=[as_tree(nodes)] if explain else (),
        pictures=[as_graph(nodes)] if draw else (),
    )
