from collections.abc import Sequence
from typing import Any

from reasoner.core.limits import Limits
from reasoner.probability._tables import Floats, Objects

LONGEST_SUFFIX: int

class Column:
    tags: list[int]
    weights: Floats | Objects
    def __init__(self, tags: list[int], weights: Floats | Objects) -> None: ...

def shape_of(word: str) -> str: ...
def columns_of(
    words: list[str],
    known: dict[str, Column],
    folded: dict[str, Column],
    suffixes: dict[str, Column],
    otherwise: Column,
) -> list[Column]: ...
def best_paths(sentences: Sequence[Sequence[str]], model: Any, limits: Limits) -> list[list[str] | None]: ...

class Trellis:
    value: Any
    exponent: int
    underflowed: bool
    def __init__(
        self,
        columns: list[Column],
        transitions: Floats | Objects,
        width: int,
        order: int,
        maximise: bool,
        limits: Limits,
    ) -> None: ...
    def path(self, names: list[str]) -> list[str]: ...
    def cells(self, at: int) -> tuple[list[Any], int, list[int]]: ...
    def posteriors(self, limits: Limits) -> list[list[Any]]: ...
