"""Texts, and places in them."""

import os
from typing import NamedTuple


class Source:
    """A text with the name that messages give it. The text always ends in a newline."""

    __slots__ = ("first_line", "name", "path", "text")

    def __init__(self, text: str, name: str = "<text>", path: str | None = None, first_line: int = 1) -> None:
        self.first_line = first_line
        self.text = text if text.endswith("\n") else text + "\n"
        self.name = name
        self.path = path

    def line_span(self, line: int) -> "Span":
        start = 0
        for _ in range(line - 1):
            start = self.text.index("\n", start) + 1
        return Span(self, start, start)

    def resolve(self, path: str) -> str:
        """A path is relative to the file that names it."""
        return os.path.normpath(os.path.join(os.path.dirname(self.path or ""), os.path.expanduser(path)))


class Span(NamedTuple):
    """The characters from `start` up to `end` of a source. Lines and columns count from 1."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + self.source.first_line

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def whole_line(self) -> str:
        text = self.source.text
        return text[self.start - self.column + 1 : text.find("\n", self.start)].rstrip("\r")

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"
