from array import array
from typing import Any

class Learner:
    q: array[float]
    visits: array[float]
    policy: array[int]
    steps: int
    episodes: int
    earned: float
    def __init__(
        self,
        first: array[int],
        discount: float,
        rate: float,
        patience: float,
        initial: float,
        on_policy: bool,
        horizon: int,
        seed: int,
    ) -> None: ...
    def enter_model(
        self,
        offsets: array[int],
        targets: array[int],
        chances: array[float],
        payoffs: array[float],
        origins: array[int],
        weights: array[float],
        interleaved: bool,
    ) -> None: ...
    def enter_world(self, world: Any) -> None: ...
    def run(self, steps: int, episodes: int, epsilon: float) -> None: ...
