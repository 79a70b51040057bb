from collections.abc import Iterator

from reasoner.core.sources import Source, Span

class Node:
    __match_args__ = ("kind", "children")
    kind: str
    children: list[Node]
    source: Source
    start: int
    end: int
    span: Span
    text: str
    def __init__(self, kind: str, children: list[Node], source: Source, start: int, end: int) -> None: ...
    def all(self, kind: str) -> Iterator[Node]: ...
    def first(self, kind: str) -> Node | None: ...
