from typing import Any

from reasoner.prolog.store._program import Program

class Checker:
    def __init__(self, program: Program, lock: object, memory: int) -> None: ...
    def holds(self, goal: str, /, *, timeout: float | None = None, steps: int | None = None, **values: Any) -> bool: ...
