from collections.abc import Iterable

from reasoner.core.limits import Limits

def ancestors(scopes: list[tuple[int, ...]], variables: Iterable[int]) -> list[int]: ...

class Plan:
    separators: list[tuple[int, ...]]
    eliminated: list[tuple[int, ...]]
    parents: list[int]
    factors: list[list[int]]
    cells: float
    def __init__(
        self,
        sizes: list[int],
        scopes: list[tuple[int, ...]],
        relevant: list[int],
        observed: dict[int, int],
        kept: tuple[int, ...],
        trial: int,
        merged: bool,
        limits: Limits,
        first: tuple[int, ...] = ...,
    ) -> None: ...
