from typing import Any

from reasoner.core.limits import Limits
from reasoner.probability._planning import Plan

class Floats:
    size: int
    def __init__(self, values: list[Any]) -> None: ...
    def part(self, start: int, count: int) -> list[Any]: ...

class Objects:
    size: int
    def __init__(self, values: list[Any]) -> None: ...
    def part(self, start: int, count: int) -> list[Any]: ...

class Propagation:
    tables: list[Floats | Objects]
    messages: list[Floats | Objects]
    shifts: list[int]
    exponent: int
    underflowed: bool
    def __init__(
        self,
        plan: Plan,
        sizes: list[int],
        scopes: list[tuple[int, ...]],
        factors: list[Any],
        observed: dict[int, int],
        maximise: bool,
        limits: Limits,
    ) -> None: ...
    def marginals(self) -> dict[int, list[Any]]: ...
