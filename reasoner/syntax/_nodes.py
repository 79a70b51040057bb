"""The nodes of `tree.py`."""

import cython
from cython import cast, declare
from cython.cimports.reasoner.core.native._types import Address, Size

from reasoner.core.sources import Span
from reasoner.syntax.quoting import LOOKALIKES


# A tree has no cycles, and a large file has millions of nodes for Python's collector to pass over.
@cython.no_gc
@cython.cclass
class Node:
    """A rule with its children, or a token, whose `kind` is its terminal's name and which has none."""

    kind = declare(str, visibility="readonly")
    children = declare(list, visibility="readonly")
    source = declare(object, visibility="readonly")
    start = declare(Size, visibility="readonly")
    end = declare(Size, visibility="readonly")
    __match_args__ = ("kind", "children")

    def __init__(self, kind: str, children: list, source, start: Size, end: Size):
        self.kind, self.children, self.source, self.start, self.end = kind, children, source, start, end
        untrack(cast(Address, children))

    @property
    def span(self):
        """Where it stands in its source, for an error."""
        return Span(self.source, self.start, self.end)

    @property
    def text(self) -> str:
        """What was written."""
        text = cast(str, self.source.text)[self.start : self.end]
        return text if text.isascii() or "'" in text or '"' in text else text.translate(LOOKALIKES)

    def all(self, kind: str):
        """Its children of this kind."""
        return iter([child for child in self.children if cast(Node, child).kind == kind])

    def first(self, kind: str):
        """Its first child of this kind, or None."""
        for child in self.children:
            if cast(Node, child).kind == kind:
                return child
        return None

    def __reduce__(self):
        return Node, (self.kind, self.children, self.source, self.start, self.end)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text[:40]!r}>"
