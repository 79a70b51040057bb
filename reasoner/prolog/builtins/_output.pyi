from collections.abc import Callable

from reasoner.core.limits import Limits
from reasoner.prolog.builtins.streams import Stream
from reasoner.prolog.store._program import Program
from reasoner.syntax._reader import Reader

class Output:
    sink: Callable[[str], object] | None
    column: int
    by_line: bool
    unbuffered: bool
    binary: bool
    def __init__(self, sink: Callable[[str], object] | None, by_line: bool = False) -> None: ...
    def write(self, text: str) -> int: ...
    def flush(self) -> int: ...

class Channel:
    mode: str
    text: str
    eof_action: str
    position: int
    weight: int
    binary: bool
    past_end: bool
    is_closed: bool
    output: Output
    reader: Reader | None
    refill: Callable[[], str] | None
    previous: Stream
    parts: list[str]
    limits: Limits
    owner: int
    def __init__(self, mode: str, sink: Callable[[str], object] | None = None, text: str = "") -> None: ...
    def keep(self, text: str) -> None: ...

class Channels:
    program: Program
    open: list[Stream]
    captures: list[Stream]
    aliases: dict[str, Stream]
    input: Stream
    standard: Stream
    error: Stream
    reading: Stream
    writing: Stream
    def write_to(self, stream: Stream) -> int: ...
    def add(self, stream: Stream, limits: Limits) -> int: ...
    def end_capture(self, stream: Stream) -> int: ...
    def close(self, stream: Stream) -> int: ...

def install(program: Program) -> None: ...
