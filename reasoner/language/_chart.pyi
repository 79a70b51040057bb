from reasoner.core.limits import Limits
from reasoner.language.features import Features

class Tables:
    def __init__(self, categories: int, symbols: int, arrays: dict[str, bytes]) -> None: ...

class Chart:
    root: int
    reached: int
    clashes: list[tuple[int, int, int]]
    def __init__(
        self,
        tables: Tables,
        words: list[int],
        start: int,
        strategy: str,
        features: Features | None,
        limits: Limits,
        open_ended: bool = False,
    ) -> None: ...
    def __len__(self) -> int: ...
    def vertex(self, number: int) -> tuple[int, int, int, int]: ...
    def ways(self, number: int) -> list[tuple[int, int]]: ...
    def expected(self, whole: bytes) -> list[int]: ...
