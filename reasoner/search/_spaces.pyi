from array import array
from collections.abc import Callable, Iterable
from typing import Any

from reasoner.core.limits import Limits

class Space:
    starts: list[int]
    goals: list[int]
    fractional: bool
    def value(self, number: int) -> Any: ...

class Discovered(Space): ...

class Functions(Discovered):
    def __init__(
        self,
        successors: Callable[[Any], Any],
        predecessors: Callable[[Any], Any] | None,
        starts: Iterable[Any],
        goals: Iterable[Any],
        goal: Callable[[Any], Any] | None,
        heuristic: Callable[[Any], Any] | None,
        step_cost: Any,
        limits: Limits,
    ) -> None: ...

class Adjacency:
    def __init__(
        self, count: int, sources: array[int], targets: array[int], costs: array[float], both: bytes
    ) -> None: ...

class Edges(Space):
    heuristic: Callable[[int], float] | None
    def __init__(
        self,
        vertices: list[Any],
        forward: Adjacency,
        backward: Adjacency,
        starts: list[int],
        goals: list[int],
        estimates: array[float],
        limits: Limits,
    ) -> None: ...

class Terrain(Space):
    def __init__(
        self, ground: bytes, stride: int, starts: list[int], goals: list[int], jumps: bool, limits: Limits
    ) -> None: ...
