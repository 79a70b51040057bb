"""Games for two players, in which one's gain is the other's loss."""

from reasoner.games.game import Game
from reasoner.games.playing import play

__all__ = ["Game", "play"]
