from collections.abc import Callable

from reasoner.prolog.store._program import Program

class Output:
    sink: Callable[[str], object] | None
    column: int
    by_line: bool
    binary: bool
    def __init__(self, sink: Callable[[str], object] | None, by_line: bool = False) -> None: ...
    def write(self, text: str) -> int: ...
    def flush(self) -> int: ...

class Channel:
    text: str
    position: int
    binary: bool
    output: Output

def install(program: Program) -> None: ...
