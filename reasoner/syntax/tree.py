"""The AST of everything but Prolog clauses: the tree that Lark would build, with a span on every part."""

from collections.abc import Iterator

from reasoner.core.sources import Source, Span


class Node:
    """A rule with its children, or a token, whose `kind` is its terminal's name and which has none."""

    __slots__ = ("children", "end", "kind", "source", "start")
    __match_args__ = ("kind", "children")

    def __init__(self, kind: str, children: list["Node"], source: Source, start: int, end: int) -> None:
        self.kind = kind
        self.children = children
        self.source = source
        self.start = start
        self.end = end

    @property
    def span(self) -> Span:
        return Span(self.source, self.start, self.end)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def all(self, kind: str) -> Iterator["Node"]:
        return (child for child in self.children if child.kind == kind)

    def first(self, kind: str) -> "Node | None":
        return next(self.all(kind), None)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text[:40]!r}>"
