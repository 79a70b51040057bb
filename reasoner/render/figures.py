"""The pictures that have coordinates of their own, drawn with matplotlib: grids, series and arcs."""

import io
import warnings
from typing import Any

import matplotlib
import numpy
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from reasoner.core.views import Arcs, Grid, Series
from reasoner.render.palette import CURVES, FAINT, FILLS, INK, RULE, STROKES
from reasoner.render.trimming import arc_levels, shortened, trimmed_arcs, trimmed_series

CELLS = {"#": "#3d4855", ".": "#ffffff", "o": "#dfe3b4", "+": "#bfe6d4", "-": FILLS["bad"]}
MARKERS = "os^Dv*"
MOST_LABELLED = 40  # Cells along a side.
# Users' `$` is not mathematics, and the same picture gives the same bytes.
SETTINGS: Any = {"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "reasoner", "text.color": INK}
UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_bytes(picture: Grid | Series | Arcs, format: str) -> bytes:
    """A grid, a series or arcs, as a file of this format."""
    with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure()
        axes = figure.add_subplot()
        if isinstance(picture, Grid):
            title = draw_grid(figure, axes, picture)
        elif isinstance(picture, Series):
            title = draw_series(figure, axes, trimmed_series(picture))
        else:
            title = draw_arcs(figure, axes, trimmed_arcs(picture))
        axes.set_title(shortened(title), fontsize=11)
        data = io.BytesIO()
        figure.savefig(data, format=format, dpi=150, bbox_inches="tight", metadata=UNDATED.get(format))
    return data.getvalue()


def draw_grid(figure: Figure, axes: Axes, grid: Grid) -> str:
    """Draw a grid's cells, its path and its labels."""
    height, width = len(grid.rows), max(map(len, grid.rows))
    side = max(width, height)
    inches = min(0.85, (11 if grid.labels and side <= MOST_LABELLED else 7) / side)
    figure.set_size_inches(max(1, width * inches), max(1, height * inches))
    colours = numpy.full((256, 3), 255, numpy.uint8)
    for character, colour in CELLS.items():
        colours[ord(character)] = numpy.multiply(to_rgb(colour), 255)
    cells = numpy.frombuffer("".join(row.ljust(width) for row in grid.rows).encode("ascii", "replace"), numpy.uint8)
    axes.imshow(colours[cells.reshape(height, width)], interpolation="none" if side <= 1024 else "antialiased")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.tick_params(length=0, labelsize=8, labelcolor=FAINT, labelleft=grid.numbered, labelbottom=grid.numbered)
    if side <= 64:
        axes.hlines(numpy.arange(height - 1) + 0.5, -0.5, width - 0.5, RULE, linewidth=0.5)
        axes.vlines(numpy.arange(width - 1) + 0.5, -0.5, height - 0.5, RULE, linewidth=0.5)
    if grid.path:
        xs, ys = zip(*grid.path, strict=True)
        axes.plot(xs, ys, color=STROKES["main"], linewidth=2, alpha=0.45 if len(grid.labels) > 2 else 1)
        for place, marker in (grid.path[0], "o"), (grid.path[-1], "s"):
            if place not in grid.labels:
                axes.plot(*place, marker, color=STROKES["bad"], markersize=5)
    if side > MOST_LABELLED and len(grid.labels) > MOST_LABELLED:
        return f"{grid.title} (too large to label its cells)".strip()
    size = max(6, min(15, inches * 30))
    for (x, y), label in grid.labels.items():
        first, _, second = shortened(label, 8).partition("\n")
        second = second if inches > 0.45 else ""
        axes.text(x, y - 0.14 * bool(second), first, ha="center", va="center", fontsize=size)
        axes.text(x, y + 0.24, second, ha="center", va="center", fontsize=size * 0.55, color=FAINT)
    return grid.title


def draw_series(figure: Figure, axes: Axes, series: Series) -> str:
    figure.set_size_inches(5.6, 3.6)
    drawn = []
    for index, line in enumerate(series.lines):
        marker = MARKERS[index % len(MARKERS)] if not line.joined or len(line.xs) == 1 else ""
        style = {"linestyle": "-" if line.joined else "", "markersize": 7 if len(line.xs) < 100 else 3}
        drawn += axes.plot(line.xs, line.ys, marker=marker, color=CURVES[index % len(CURVES)], **style)  # type: ignore[arg-type]
    axes.set_xlabel(shortened(series.x_label, 60))
    axes.set_ylabel(shortened(series.y_label, 40))
    is_counted = all(float(x).is_integer() for line in series.lines for x in line.xs)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=is_counted, steps=[1, 2, 5, 10]))
    axes.grid(color=RULE, linewidth=0.5)
    axes.spines[["top", "right"]].set_visible(False)
    if len(drawn) > 1:
        names = [shortened(line.name, 40) for line in series.lines]
        axes.legend(drawn, names, frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=3)
    return series.title


def draw_arcs(figure: Figure, axes: Axes, chart: Arcs) -> str:
    """One unit of the axes is an inch across, and a level up."""
    levels = arc_levels(chart)
    words, labels = [shortened(word, 24) for word in chart.words], [shortened(arc.label, 60) for arc in chart.arcs]
    widths = [0.35 + 0.1 * len(word) for word in words]
    for arc, label in zip(chart.arcs, labels, strict=True):
        for at in range(arc.start, arc.end):
            widths[at] = max(widths[at], (0.45 + 0.07 * len(label)) / (arc.end - arc.start))
    xs = numpy.cumsum([0, *widths])
    top = max(levels, default=0)
    for arc, label, level in zip(chart.arcs, labels, levels, strict=True):
        left, right = xs[arc.start], xs[arc.end]
        bend = 0.18 if right > left else -0.12
        corners = [(left, 0), (left, level), (left + bend, level), (right - bend, level), (right, level), (right, 0)]
        codes = [Path.MOVETO, Path.CURVE3, Path.CURVE3, Path.LINETO, Path.CURVE3, Path.CURVE3]
        is_main = arc.emphasis == "main"
        style = {"linewidth": 1.7 if is_main else 0.8, "linestyle": "--" if arc.emphasis == "seen" else "-"}
        axes.add_patch(PathPatch(Path(corners, codes), fill=False, color=STROKES[arc.emphasis], **style))
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1.2}
        colour = STROKES["main"] if is_main else INK
        axes.text((left + right) / 2, level, label, ha="center", va="center", fontsize=9, color=colour, bbox=box)
    for position, x in enumerate(xs):
        box = {"boxstyle": "circle,pad=0.25", "facecolor": "white", "edgecolor": FAINT}
        axes.text(x, 0, str(position), ha="center", va="center", fontsize=7, bbox=box)
    for word, left, right in zip(words, xs, xs[1:], strict=False):
        axes.text((left + right) / 2, -0.15, word, ha="center", va="center", fontsize=11, style="italic")
    figure.set_size_inches(xs[-1] + 0.4, 0.27 * (top + 1.4))
    axes.set(position=(0, 0, 1, 1), xlim=(-0.2, xs[-1] + 0.2), ylim=(-0.7, top + 0.7))
    axes.set_axis_off()
    return chart.title
