"""What the search needs to know about a game."""

from collections.abc import Hashable, Sequence
from typing import Any, Literal, TypeAlias

from reasoner.core.errors import ReasonerError

Player: TypeAlias = Literal["max", "min", "chance"]


class Game:
    """A subclass gives `start`, `moves` and `utility`. States are hashable, and every value is max's."""

    start: Hashable
    # A game that is written as a tree is searched as one: with no table of positions, and its leaves listed.
    is_tree = False

    @property
    def alternates(self) -> bool:
        """Whether the players simply take turns, so that the search need not ask."""
        return type(self).turn is Game.turn

    def moves(self, state: Any) -> Sequence[tuple[Any, Hashable]]:
        """Each action and the state that it leads to. When chance moves, the action is its probability."""
        raise NotImplementedError

    def utility(self, state: Any) -> Any:
        """The payoff in a state that has no moves."""
        raise NotImplementedError

    def evaluation(self, state: Any) -> Any:
        """An estimate of the payoff, where the depth limit stops the search."""
        raise ReasonerError("a search to a `depth` needs an `evaluation`")

    def turn(self, state: Any, expected: Player) -> Player:
        """Who moves. `expected` is max at the start, and then the rival of the player who moved last."""
        return expected

    def is_over(self, state: Any) -> bool:
        """Whether there are no moves. A game may know that sooner than it can list them."""
        return not self.moves(state)

    def state_text(self, state: Any) -> str:
        return str(state)

    def action_text(self, action: Any) -> str:
        return str(action)
