from reasoner.core.errors import ReadError
from reasoner.core.sources import Source, Span
from reasoner.syntax.tree import Node

CURLY_QUOTES: str

class UnexpectedToken(ReadError):
    span: Span
    found: str
    expected: dict[str, str]
    def __init__(self, span: Span, found: str, expected: dict[str, str]) -> None: ...

class Driver:
    source: Source
    position: int
    def __init__(self, grammar: str, source: Source) -> None: ...
    def skip_layout(self, start: int) -> int: ...
    def token_at(self, start: int) -> tuple[str, int]: ...
    def tree(self, start: int) -> Node: ...

def stand_in(character: str) -> str: ...
