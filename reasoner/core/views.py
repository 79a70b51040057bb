"""The few shapes that answers and their working take. Each medium renders each shape once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

# What a part of a picture stands for: nothing special, the answer, something visited or given, or a failure.
Emphasis = Literal["", "main", "seen", "bad"]


@dataclass(frozen=True, slots=True)
class Text:
    """Plain lines."""

    text: str


@dataclass(frozen=True, slots=True)
class Step:
    """One line of working."""

    text: str
    reason: str = ""
    label: str = ""


@dataclass(frozen=True, slots=True)
class Steps:
    """Lines of working, each with an optional label before it and reason beside it."""

    steps: Sequence[Step]
    title: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    """Rows of text under headings."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Tree:
    """A proof, a parse or a decision tree.

    `branch` labels the edge from its parent. It may be very deep: walk it with a stack.
    """

    label: str
    children: Sequence["Tree"] = ()
    note: str = ""
    branch: str = ""

    @property
    def heading(self) -> str:
        return f"{self.branch} → {self.label}" if self.branch else self.label


@dataclass(frozen=True, slots=True)
class Vertex:
    """A point of a `Graph`.

    Edges name it by `key`. `note` is smaller text below the label, and may have several lines.
    """

    key: str
    label: str
    note: str = ""
    emphasis: Emphasis = ""


@dataclass(frozen=True, slots=True)
class Edge:
    """It joins two vertices, by their keys."""

    source: str
    target: str
    label: str = ""
    emphasis: Emphasis = ""
    directed: bool = True


@dataclass(frozen=True, slots=True)
class Graph:
    """Vertices and edges.

    Edges run `down` or `across` the page, or the vertices are `spread`. Of a large one, the first are shown.
    """

    vertices: Sequence[Vertex]
    edges: Sequence[Edge]
    title: str = ""
    layout: Literal["down", "across", "spread"] = "down"


@dataclass(frozen=True, slots=True)
class Grid:
    """A map of square cells.

    `rows` has a character for each cell: `#` blocked, `.` free, `o` seen, `+` good or `-` bad.

    A place is (column, row), from the top left. A label may have two lines; the first is at most a few characters.
    """

    rows: Sequence[str]
    path: Sequence[tuple[int, int]] = ()
    labels: Mapping[tuple[int, int], str] = field(default_factory=dict)
    title: str = ""
    numbered: bool = True  # Whether users name its cells by these columns and rows.


@dataclass(frozen=True, slots=True)
class Line:
    """A named curve; or, if it is not `joined`, a set of points."""

    name: str
    xs: Sequence[float]
    ys: Sequence[float]
    joined: bool = True


@dataclass(frozen=True, slots=True)
class Series:
    """Curves, or sets of points, on one pair of axes."""

    lines: Sequence[Line]
    x_label: str
    y_label: str
    title: str = ""


@dataclass(frozen=True, slots=True)
class Arc:
    """An entry of a chart. It covers the words from `start` up to, but not including, `end`."""

    start: int
    end: int
    label: str
    emphasis: Emphasis = ""


@dataclass(frozen=True, slots=True)
class Arcs:
    """A chart, drawn as arcs over its words."""

    words: Sequence[str]
    arcs: Sequence[Arc]
    title: str = ""


Picture = Tree | Graph | Grid | Series | Arcs
View = Text | Steps | Table | Picture
