"""Pictures as lines of text, for the terminal."""

import math
from collections.abc import Iterator

from reasoner.core.views import Arcs, Graph, Grid, Series
from reasoner.render.columns import aligned, width
from reasoner.render.trimming import arc_levels, shortened, trimmed_arcs, trimmed_graph, trimmed_series

SIGNS = {"": "", "main": "*", "seen": "·", "bad": "!"}
# Characters. A larger grid is thinned, and a plot is sized, to fit a terminal.
WIDEST = 100
PLOT_WIDTH, PLOT_HEIGHT = 60, 14
MARKS = "●○▲□◆×"


def graph_lines(graph: Graph) -> Iterator[str]:
    """Each vertex with the edges that leave it."""
    graph = trimmed_graph(graph)
    labels = {vertex.key: one_line(vertex.label) for vertex in graph.vertices}
    leaving: dict[str, list[str]] = {key: [] for key in labels}
    for edge in graph.edges:
        arrow = ("─═→⇒")[2 * edge.directed + (edge.emphasis == "main")]
        leaving[edge.source].append(f"{arrow} {labels[edge.target]}" + f" ({one_line(edge.label)})" * bool(edge.label))
    rows = [
        (SIGNS[v.emphasis], labels[v.key], v.note and f"[{one_line(v.note)}]", "  ".join(leaving[v.key]))
        for v in graph.vertices
    ]
    yield from [graph.title] * bool(graph.title)
    yield from aligned(rows)


def one_line(text: str) -> str:
    return shortened(text).replace("\n", ", ")


def grid_lines(grid: Grid) -> Iterator[str]:
    side = max(map(len, grid.rows))
    stride = math.ceil(max(side, len(grid.rows)) / WIDEST)
    cells = [list(row.ljust(side)[::stride]) for row in grid.rows[::stride]]
    for x, y in grid.path:
        cells[y // stride][x // stride] = "*"
    if stride == 1:
        for (x, y), label in grid.labels.items():
            lines = shortened(label, 8).split("\n")
            cells[y][x] = " ".join(lines) if side <= 10 else lines[0]
    if title := f"{grid.title} (cut down to one cell in {stride} each way)".strip() if stride > 1 else grid.title:
        yield title
    yield from aligned(cells) if any(len(cell) > 1 for row in cells for cell in row) else map("".join, cells)


def series_lines(series: Series) -> Iterator[str]:
    """A plot made of characters, with its axes' ranges."""
    series = trimmed_series(series)
    lines = [[(x, y) for x, y in zip(line.xs, line.ys, strict=True) if math.isfinite(x + y)] for line in series.lines]
    yield from [series.title] * bool(series.title)
    if not any(lines):
        return
    (left, right), (low, high) = ((min(values), max(values)) for values in zip(*sum(lines, []), strict=True))
    canvas = [[" "] * PLOT_WIDTH for _ in range(PLOT_HEIGHT)]
    # Curves go first, so that they hide no point.
    for index in sorted(range(len(lines)), key=lambda index: not series.lines[index].joined):
        places = [
            ((x - left) / (right - left or 1) * (PLOT_WIDTH - 1), (high - y) / (high - low or 1) * (PLOT_HEIGHT - 1))
            for x, y in lines[index]
        ]
        for (x, y), (x2, y2) in zip(places, [*places[1:], *places[-1:]], strict=True):
            steps = math.ceil(max(abs(x2 - x), abs(y2 - y))) if series.lines[index].joined else 0
            for share in (step / (steps or 1) for step in range(steps or 1)):
                canvas[round(y + (y2 - y) * share)][round(x + (x2 - x) * share)] = MARKS[index % len(MARKS)]
    scale = [f"{high:.4g}", *[""] * (PLOT_HEIGHT - 2), f"{low:.4g}"]
    margin = max(map(len, scale))
    yield one_line(series.y_label)
    yield from (f"{tick:>{margin}} │{''.join(row)}".rstrip() for tick, row in zip(scale, canvas, strict=True))
    yield " " * margin + " └" + "─" * PLOT_WIDTH
    yield " " * (margin + 2) + f"{left:<12.6g}{one_line(series.x_label):^{PLOT_WIDTH - 24}}{right:>12.6g}"
    if len(lines) > 1:
        yield "   ".join(f"{MARKS[at % len(MARKS)]} {one_line(line.name)}" for at, line in enumerate(series.lines))


def arc_lines(chart: Arcs) -> Iterator[str]:
    """A bracket over its words for each arc. Those that cover no word are left out."""
    chart = trimmed_arcs(Arcs(chart.words, [arc for arc in chart.arcs if arc.end > arc.start], chart.title))
    widths = [width(word) + 2 for word in chart.words]
    for arc in sorted(chart.arcs, key=lambda arc: arc.end - arc.start):
        widths[arc.end - 1] += max(0, width(arc.label) + 3 - sum(widths[arc.start : arc.end]))
    levels = arc_levels(chart)
    yield from [chart.title] * bool(chart.title)
    for level in range(max(levels, default=0), 0, -1):
        line = ""
        for arc in sorted(
            (a for a, own in zip(chart.arcs, levels, strict=True) if own == level), key=lambda a: a.start
        ):
            opening, rule, closing = "╔═╗" if arc.emphasis == "main" else "┌─┐"
            room = sum(widths[arc.start : arc.end]) - 3 - width(arc.label)
            line += " " * (sum(widths[: arc.start]) - width(line))
            line += opening + rule * (room // 2) + arc.label + rule * (room - room // 2) + closing
        yield line
    padded = (" " * ((room - 1 - width(word)) // 2) + word for word, room in zip(chart.words, widths, strict=True))
    yield "".join(word + " " * (room - width(word)) for word, room in zip(padded, widths, strict=True)).rstrip()
