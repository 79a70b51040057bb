"""Results and views as plain text."""

import re
from collections.abc import Iterable, Iterator

from reasoner.core.results import Result
from reasoner.core.views import Steps, Table, Text, Tree, View

MAX_INDENT = 120


def result_lines(result: Result) -> Iterator[str]:
    yield from view_lines([*result.explanation, *result.summary()])
    if result.reason:
        yield harmless(f"({result.reason})")
    yield from (harmless(f"note: {note}") for note in result.notes)


def view_lines(views: Iterable[View]) -> Iterator[str]:
    for view in views:
        if isinstance(view, Steps | Table) and view.title:
            yield harmless(view.title)
        yield from map(harmless, lines_of(view))


def harmless(text: str) -> str:
    """Users' text cannot drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):X}\\", text)


def lines_of(view: View) -> Iterable[str]:
    match view:
        case Text(text):
            return text.split("\n")
        case Steps(steps):
            return aligned([(step.label, step.text, step.reason and f"[{step.reason}]") for step in steps])
        case Table(columns, rows):
            head, *body = aligned([columns, *rows])
            return [head, "─" * max(map(width, [head, *body])), *body]
        case Tree():
            return tree_lines(view)
    raise NotImplementedError


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def aligned(rows: list[Iterable[str]]) -> list[str]:
    """Columns two spaces apart. An empty column takes no room."""
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    padded = [
        [cell + " " * (most - width(cell)) for cell in column]
        for column in columns
        for most in [max(map(width, column))]
    ]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def tree_lines(root: Tree) -> Iterator[str]:
    pending = [(root, "", "")]
    while pending:
        tree, lead, below = pending.pop()
        yield lead + tree.label + (f"  [{tree.note}]" if tree.note else "")
        if len(below) > MAX_INDENT:
            below = "… "
        for index, child in enumerate(reversed(tree.children)):
            pending.append((child, below + ("├─ " if index else "└─ "), below + ("│  " if index else "   ")))
