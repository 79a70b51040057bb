"""Graphs in Graphviz's DOT language. Vertices are numbered, and users' text stands only inside escaped labels."""

import textwrap
from html import escape

from reasoner.core.views import Graph
from reasoner.render.palette import FAINT, FILLS, INK, STROKES
from reasoner.render.trimming import shortened

FONT = 'fontname="Helvetica"'
LAYOUTS = {
    "down": "ranksep=0.4",
    "tree": "ordering=out, nodesep=0.2, ranksep=0.32",
    "web": "nodesep=0.2, ranksep=1.2",
    "across": "rankdir=LR, nodesep=0.2, ranksep=0.5",
    "spread": 'layout=neato, overlap=vpsc, sep="+20", start=1',
}
# Labels are wrapped to this many characters, so that vertices stay compact.
LINE_WIDTH = 36
# Its own background keeps an edge from running through it.
LABEL = '<TABLE BORDER="0" CELLPADDING="1" CELLSPACING="0"><TR><TD BGCOLOR="white"> {} </TD></TR></TABLE>'
# Past this many edges, routing curves round the vertices is what takes the time.
MOST_CURVED = 100
# Between full layers, straight edges are easier to follow.
MOST_CROSSING = 16


def escaped(text: str) -> str:
    """Graphviz reads `\\N` and its kin even in an HTML-like label, so backslashes are doubled."""
    return escape(text, quote=False).replace("\\", "\\\\").replace("]", "&#93;")


def lines_of(text: str) -> str:
    lines = shortened(text).split("\n")
    wrapped = [part for line in lines for part in textwrap.wrap(line, LINE_WIDTH, break_on_hyphens=False)]
    return "<BR/>".join(map(escaped, wrapped)) or " "


def dot_text(graph: Graph) -> str:
    """A graph as DOT."""
    numbers = {vertex.key: number for number, vertex in enumerate(graph.vertices)}
    shape: str = graph.layout
    if shape == "down" and not any(edge.directed for edge in graph.edges):
        shape = "tree" if len(graph.edges) < len(graph.vertices) else "web"
    is_dense = len(graph.edges) > max(MOST_CROSSING, 2 * len(graph.vertices)) and not any(e.label for e in graph.edges)
    layout = LAYOUTS[shape] + ", ranksep=1.5" * (is_dense and shape == "across")
    layout += ", nodesep=0.5" * (shape == "tree" and any(edge.label for edge in graph.edges))
    curves = "true" if len(graph.edges) <= MOST_CURVED and shape != "web" and not is_dense else "line"
    title = f", labelloc=t, label=<{escaped(shortened(graph.title))}>"
    lines = [
        "digraph {",
        f"  graph [{layout}, splines={curves}, nslimit=8, pad=0.15, {FONT}, fontsize=13{title * bool(graph.title)}];",
        f'  node [shape=box, style="rounded,filled", height=0.3, width=0.4, margin="0.12,0.06", {FONT}, fontsize=12];',
        f'  edge [arrowsize=0.7, len=1.5, {FONT}, fontsize=10, fontcolor="{INK}"];',
    ]
    lines += ["  edge [tailport=e, headport=w];"] * (is_dense and shape == "across")
    for number, vertex in enumerate(graph.vertices):
        rows = [f'<FONT COLOR="{INK}">{lines_of(vertex.label)}</FONT>']
        rows += [f'<FONT POINT-SIZE="10" COLOR="{FAINT}">{lines_of(vertex.note)}</FONT>'] * bool(vertex.note)
        cells = "".join(f"<TR><TD>{row}</TD></TR>" for row in rows)
        label = f'<<TABLE BORDER="0" CELLPADDING="0" CELLSPACING="1">{cells}</TABLE>>'
        lines.append(f'  {number} [label={label}, fillcolor="{FILLS[vertex.emphasis]}", {pen(vertex.emphasis)}];')
    for edge in graph.edges:
        label = f", label=<{LABEL.format(lines_of(edge.label))}>" * bool(edge.label)
        style = ", dir=none" * (not edge.directed) + ", style=dashed" * (edge.emphasis == "bad")
        lines.append(f"  {numbers[edge.source]} -> {numbers[edge.target]} [{pen(edge.emphasis)}{style}{label}];")
    return "\n".join([*lines, "}", ""])


def pen(emphasis: str) -> str:
    return f'color="{STROKES[emphasis]}", penwidth={2.2 if emphasis == "main" else 1}'
