from typing import Any

class Atoms:
    count: int
    iso: bool

class Area:
    def __init__(self, atoms: Atoms | None = None) -> None: ...

def big(value: int | float | str) -> Any: ...
