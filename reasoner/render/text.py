"""Results and views as plain text."""

import re
from collections.abc import Iterable, Iterator

from reasoner.core.results import Result
from reasoner.core.views import Graph, Grid, Series, Steps, Table, Text, Tree, View
from reasoner.render.columns import annotated, fitted

# A deeper tree is not indented further, or its text would grow as the square of its depth.
MAX_INDENT = 120


def result_lines(result: Result, sketches: bool = True) -> Iterator[str]:
    """The lines that the command line prints for a result."""
    yield from view_lines(result.views() if sketches else [*result.explanation, *result.summary()])
    yield from map(harmless, result.remarks())


def view_lines(views: Iterable[View]) -> Iterator[str]:
    for view in views:
        if isinstance(view, Steps | Table) and view.title:
            yield harmless(view.title)
        yield from map(harmless, lines_of(view))


def harmless(text: str) -> str:
    """Users' text cannot drive the terminal."""
    if text.isprintable():
        return text
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: f"\\x{ord(match[0]):X}\\", text)


def lines_of(view: View) -> Iterable[str]:
    match view:
        case Text(text):
            return text.split("\n")
        case Steps(steps):
            return annotated([(step.label, step.text, step.reason and f"[{step.reason}]") for step in steps])
        case Table(columns, rows):
            return fitted(columns, rows)
        case Tree():
            return tree_lines(view)
    from reasoner.render import sketches

    match view:
        case Graph():
            return sketches.graph_lines(view)
        case Grid():
            return sketches.grid_lines(view)
        case Series():
            return sketches.series_lines(view)
    return sketches.arc_lines(view)


def tree_lines(root: Tree) -> Iterator[str]:
    pending = [(root, "", "")]
    while pending:
        tree, lead, below = pending.pop()
        yield lead + tree.heading + (f"  [{tree.note}]" if tree.note else "")
        if len(below) > MAX_INDENT:
            below = "… "
        for index, child in enumerate(reversed(tree.children)):
            pending.append((child, below + ("├─ " if index else "└─ "), below + ("│  " if index else "   ")))
