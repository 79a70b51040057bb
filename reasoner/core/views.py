"""The few shapes that answers and their working take. Each medium renders each shape once."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Text:
    text: str


@dataclass(frozen=True, slots=True)
class Step:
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
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Tree:
    """It may be very deep: walk it with a stack."""

    label: str
    children: Sequence["Tree"] = ()
    note: str = ""


View = Text | Steps | Table | Tree
