"""Cuts a view down to what can be laid out quickly and read, and says what was left out."""

from collections import deque
from dataclasses import replace
from typing import TypeVar

from reasoner.core.views import Arcs, Edge, Graph, Line, Series, Steps, Table, Text, Tree, Vertex, View

# About the most of each thing that one picture or page can show and still be read.
MOST_VERTICES = 120
MOST_EDGES = 240
MOST_ARCS = 80
MOST_WORDS = 40
MOST_POINTS = 2000
MOST_LINES = 12
MOST_ROWS = 5000
MOST_CHARACTERS = 200_000
LONGEST_LABEL = 120
MOST_LABEL_LINES = 8

Titled = TypeVar("Titled", Graph, Arcs, Series)


def noted(picture: Titled, *counts: tuple[int, int, str]) -> Titled:
    cut = " and ".join(f"{shown:,} of {total:,} {noun}" for shown, total, noun in counts if shown < total)
    return replace(picture, title=f"{picture.title} (cut down to {cut})".strip()) if cut else picture


def shortened(text: str, longest: int = LONGEST_LABEL) -> str:
    """A few short lines, each character of which can be seen."""
    lines = text.split("\n")
    lines[MOST_LABEL_LINES:] = ["…"] * (len(lines) > MOST_LABEL_LINES)
    lines = [line if len(line) <= longest else line[: longest - 1] + "…" for line in lines]
    return "\n".join("".join(c if c.isprintable() else " " if c.isspace() else "�" for c in line) for line in lines)


def trimmed_graph(graph: Graph) -> Graph:
    """The answer's own vertices and edges are the last to go."""
    ranked = sorted(graph.vertices, key=lambda vertex: vertex.emphasis != "main")
    kept = {vertex.key for vertex in ranked[:MOST_VERTICES]}
    edges = [edge for edge in graph.edges if edge.source in kept and edge.target in kept]
    if len(edges) > MOST_EDGES:
        edges = sorted(edges, key=lambda edge: edge.emphasis != "main")[:MOST_EDGES]
    smaller = replace(graph, vertices=[vertex for vertex in graph.vertices if vertex.key in kept], edges=edges)
    return noted(smaller, (len(kept), len(graph.vertices), "nodes"), (len(edges), len(graph.edges), "edges"))


def tree_graph(root: Tree) -> Graph:
    """The top of the tree, level by level."""
    vertices: list[Vertex] = []
    edges: list[Edge] = []
    pending = deque([(root, "")])
    is_cut = False
    while pending:
        tree, parent = pending.popleft()
        key = str(len(vertices))
        shown = tree.children[: max(0, MOST_VERTICES - len(vertices) - len(pending) - 1)]
        hidden = len(tree.children) - len(shown)
        is_cut |= bool(hidden)
        note = "\n".join(filter(None, [tree.note, f"… {hidden:,} more below" * bool(hidden)]))
        vertices.append(Vertex(key, tree.label, note, "" if tree.children else "seen"))
        edges += [Edge(parent, key, tree.branch, directed=False)] * bool(parent)
        pending.extend((child, key) for child in shown)
    return Graph(vertices, edges, f"(cut down to its top {len(vertices)} nodes)" * is_cut)


def trimmed_arcs(chart: Arcs) -> Arcs:
    arcs = sorted((arc for arc in chart.arcs if arc.end <= MOST_WORDS), key=lambda arc: arc.emphasis != "main")
    smaller = replace(chart, words=chart.words[:MOST_WORDS], arcs=arcs[:MOST_ARCS])
    counts = (len(smaller.words), len(chart.words), "words"), (len(smaller.arcs), len(chart.arcs), "arcs")
    return noted(smaller, *counts)


def arc_levels(chart: Arcs) -> list[int]:
    """Each arc's height, from 1: above every shorter arc that it overlaps."""
    levels = [0] * len(chart.arcs)
    skyline = [0] * (2 * len(chart.words) + 1)  # The gaps between words are even, and the words odd.
    for index, arc in sorted(enumerate(chart.arcs), key=lambda item: item[1].end - item[1].start):
        covered = range(2 * arc.start + 1, 2 * arc.end) or range(max(0, 2 * arc.start - 1), 2 * arc.start + 2)
        places = [place for place in covered if place < len(skyline)]
        levels[index] = 1 + max(skyline[place] for place in places)
        for place in places:
            skyline[place] = levels[index]
    return levels


def trimmed_series(series: Series) -> Series:
    def thinned(line: Line) -> Line:
        stride = -(-len(line.xs) // MOST_POINTS) or 1
        return replace(line, xs=line.xs[::stride], ys=line.ys[::stride])

    smaller = replace(series, lines=[thinned(line) for line in series.lines[:MOST_LINES]])
    shown, total = (sum(len(line.xs) for line in each.lines) for each in (smaller, series))
    return noted(smaller, (shown, total, "points"))


def trimmed_view(view: View) -> tuple[View, str]:
    """As much of a long text or table as a page can hold, with a note if that is not all."""
    match view:
        case Text(text) if len(text) > MOST_CHARACTERS:
            return Text(text[:MOST_CHARACTERS]), f"(cut down to {MOST_CHARACTERS:,} of {len(text):,} characters)"
        case Steps(steps) if len(steps) > MOST_ROWS:
            return replace(view, steps=steps[:MOST_ROWS]), f"(cut down to {MOST_ROWS:,} of {len(steps):,} lines)"
        case Table(_, rows) if len(rows) > MOST_ROWS:
            return replace(view, rows=rows[:MOST_ROWS]), f"(cut down to {MOST_ROWS:,} of {len(rows):,} rows)"
    return view, ""
