from typing import Any

from reasoner.core.limits import Limits
from reasoner.games.game import Game

TOLERANCE: float

class Visit:
    state: Any
    action: Any
    player: str | None
    source: str | None
    alpha: Any
    beta: Any
    value: Any
    moves: list[tuple[Any, Any]] | None
    tried: int
    best: int
    parent: int

class Minimax:
    steps: int
    visits: list[Visit]
    leaves: list[Any]
    looks: int
    def __init__(self, game: Game, room: int, limits: Limits) -> None: ...
    def run(self, prunes: bool, depth: int) -> Visit: ...
