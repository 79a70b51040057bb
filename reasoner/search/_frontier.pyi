from typing import Any

from reasoner.search._spaces import Space
from reasoner.search.working import Recorder

class Search:
    expanded: int
    generated: int
    peak: int
    cut: bool
    exceeded: bool
    next_bound: float
    def __init__(
        self,
        space: Space,
        order: int,
        ties: int,
        repeats: int,
        early: bool,
        reopen: bool,
        weight: float | None,
        most: int,
        recorder: Recorder | None,
        backward: bool = ...,
    ) -> None: ...
    def run(self, limit: int, bound: float) -> int: ...
    def meet(self, other: Search) -> tuple[int, int] | None: ...
    def frontier(self, most: int) -> list[tuple[Any, float, float]]: ...
    def route(self, index: int) -> list[tuple[Any, int, float]]: ...
    def distances(self) -> list[float]: ...
