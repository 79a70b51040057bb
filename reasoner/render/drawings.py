"""A picture as lines, boxes and labels on a plane, for a medium that has no pictures of its own.

Lengths are in points, and y runs upwards. Graphs are laid out by Graphviz, as they are for SVG.
"""

import json
import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from reasoner.core.numbers import brief
from reasoner.core.views import Arcs, Graph, Grid, Picture, Series, Tree
from reasoner.render.dot import LINE_WIDTH
from reasoner.render.palette import CURVES, FAINT, FILLS, INK, RULE, STROKES
from reasoner.render.pictures import picture_bytes
from reasoner.render.trimming import arc_levels, shortened, tree_graph, trimmed_arcs, trimmed_graph, trimmed_series

Point = tuple[float, float]
# A curve is drawn as this many straight pieces.
PIECES = 6
CELL, MOST_CELLS = 34, 2500
CELL_FILLS = {"#": FAINT, "o": FILLS["seen"], "+": FILLS["main"], "-": FILLS["bad"]}
PLOT_WIDTH, PLOT_HEIGHT, MOST_POINTS, TICKS = 320, 180, 200, 4
WORD_WIDTH, ARC_HEIGHT, LEADING, BARB = 64, 20, 13, 7


class Stroke(NamedTuple):
    """Straight pieces through the points."""

    points: Sequence[Point]
    colour: str = INK
    width: float = 0.6


class Box(NamedTuple):
    """A filled rectangle, by its lower left corner."""

    corner: Point
    width: float
    height: float
    fill: str


class Label(NamedTuple):
    """One line of text about its middle."""

    middle: Point
    text: str
    is_small: bool = False
    colour: str = INK


@dataclass
class Drawing:
    """It reaches from the origin to its width and height. Its shapes are drawn in order."""

    width: float
    height: float
    title: str
    shapes: list[Stroke | Box | Label] = field(default_factory=list)


def drawing(picture: Picture) -> Drawing | None:
    """None if it is too large to be drawn so. Raises `MissingExtra` if a graph cannot be laid out."""
    match picture:
        case Tree() | Graph():
            return graph_drawing(tree_graph(picture) if isinstance(picture, Tree) else trimmed_graph(picture))
        case Grid():
            return grid_drawing(picture)
        case Series():
            return series_drawing(trimmed_series(picture))
    return arcs_drawing(trimmed_arcs(picture))


def point(text: str) -> Point:
    x, y = map(float, text.split(",")[-2:])
    return x, y


def stacked(middle: Point, lines: Sequence[tuple[str, bool]]) -> Iterator[Label]:
    for number, (text, is_small) in enumerate(lines):
        yield Label((middle[0], middle[1] + LEADING * ((len(lines) - 1) / 2 - number)), text, is_small)


def wrapped(text: str, is_small: bool) -> list[tuple[str, bool]]:
    lines = shortened(text).split("\n")
    return [(part, is_small) for line in lines for part in textwrap.wrap(line, LINE_WIDTH, break_on_hyphens=False)]


def curve(controls: Sequence[Point]) -> list[Point]:
    """Points along a chain of cubic Bézier curves."""
    points = [controls[0]]
    for at in range(0, len(controls) - 3, 3):
        for step in range(1, PIECES + 1):
            t = step / PIECES
            weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
            x, y = (
                sum(w * own[axis] for w, own in zip(weights, controls[at : at + 4], strict=True)) for axis in (0, 1)
            )
            points.append((x, y))
    return points


def arrowhead(tail: Point, tip: Point) -> list[Point]:
    angle = math.atan2(tip[1] - tail[1], tip[0] - tail[0])
    left, right = (
        (tip[0] - BARB * math.cos(angle + turn), tip[1] - BARB * math.sin(angle + turn)) for turn in (0.4, -0.4)
    )
    return [left, tip, right]


def graph_drawing(graph: Graph) -> Drawing:
    layout = json.loads(picture_bytes(Graph(graph.vertices, graph.edges, "", graph.layout), "json0"))
    found = Drawing(*point(layout["bb"]), graph.title)
    numbers = {vertex.key: number for number, vertex in enumerate(graph.vertices)}
    waiting: dict[tuple[int, int], list[int]] = {}
    for place, edge in enumerate(graph.edges):
        waiting.setdefault((numbers[edge.source], numbers[edge.target]), []).append(place)
    nodes = layout.get("objects", ())
    labels: list[Label] = []
    for laid in layout.get("edges", ()):
        edge = graph.edges[waiting[int(nodes[laid["tail"]]["name"]), int(nodes[laid["head"]]["name"])].pop(0)]
        parts = laid.get("pos", "").split(";")[0].split()
        tips = [point(part) for part in parts if part.startswith("e,")]
        if len(points := curve([point(part) for part in parts if part[0] not in "es"] or [(0, 0)]) + tips) > 1:
            pen = STROKES[edge.emphasis], 1.6 if edge.emphasis == "main" else 0.6
            found.shapes += [Stroke(points, *pen), *[Stroke(arrowhead(*points[-2:]), *pen)] * len(tips)]
        labels += stacked(point(laid["lp"]), wrapped(edge.label, True)) if "lp" in laid else ()
    for laid in nodes:
        vertex, (x, y) = graph.vertices[int(laid["name"])], point(laid["pos"])
        width, height = 72 * float(laid["width"]), 72 * float(laid["height"])
        found.shapes += outlined(
            (x - width / 2, y - height / 2), width, height, FILLS[vertex.emphasis], STROKES[vertex.emphasis]
        )
        labels += stacked((x, y), wrapped(vertex.label, False) + wrapped(vertex.note, True))
    found.shapes += labels
    return found


def outlined(corner: Point, width: float, height: float, fill: str, colour: str) -> list[Box | Stroke]:
    x, y = corner
    edge = [corner, (x + width, y), (x + width, y + height), (x, y + height), corner]
    return [Box(corner, width, height, fill), Stroke(edge, colour)]


def grid_drawing(grid: Grid) -> Drawing | None:
    rows, columns = len(grid.rows), max(map(len, grid.rows), default=0)
    if rows * columns > MOST_CELLS:
        return None
    found = Drawing(CELL * columns, CELL * rows, grid.title)

    def middle(place: tuple[int, int]) -> Point:
        return CELL * (place[0] + 0.5), CELL * (rows - place[1] - 0.5)

    for row, line in enumerate(grid.rows):
        filled = ((column, CELL_FILLS[mark]) for column, mark in enumerate(line) if mark in CELL_FILLS)
        found.shapes += [Box((CELL * column, CELL * (rows - row - 1)), CELL, CELL, fill) for column, fill in filled]
    found.shapes += [Stroke([(0, CELL * row), (found.width, CELL * row)], RULE) for row in range(rows + 1)]
    found.shapes += [Stroke([(CELL * at, 0), (CELL * at, found.height)], RULE) for at in range(columns + 1)]
    found.shapes.append(Stroke([*map(middle, grid.path)], STROKES["main"], 1.6))
    for place, text in grid.labels.items():
        found.shapes += stacked(middle(place), [(line, at > 0) for at, line in enumerate(text.split("\n"))])
    return found


def series_drawing(series: Series) -> Drawing | None:
    curves = [
        [own for own in zip(line.xs, line.ys, strict=True) if all(map(math.isfinite, own))] for line in series.lines
    ]
    if not any(curves):
        return None
    (left, right), (low, high) = (
        (min(own), max(own)) for own in zip(*(own for line in curves for own in line), strict=True)
    )
    margin = 3 * LEADING + 10
    found = Drawing(PLOT_WIDTH + margin + 2 * WORD_WIDTH, PLOT_HEIGHT + margin + 2 * LEADING, series.title)

    def placed(x: float, y: float) -> Point:
        return margin + PLOT_WIDTH * (x - left) / (right - left or 1), margin + PLOT_HEIGHT * (y - low) / (
            high - low or 1
        )

    found.shapes.append(
        Stroke([(margin, margin + PLOT_HEIGHT), (margin, margin), (margin + PLOT_WIDTH, margin)], FAINT)
    )
    for share in (tick / TICKS for tick in range(TICKS + 1)):
        x, y = left + share * (right - left), low + share * (high - low)
        found.shapes.append(Label((placed(x, y)[0], margin - LEADING), brief(float(x)), True))
        found.shapes.append(Label((margin / 2, placed(x, y)[1]), brief(float(y)), True))
    found.shapes.append(Label((margin + PLOT_WIDTH / 2, LEADING), series.x_label))
    found.shapes.append(Label((margin, found.height - LEADING / 2), series.y_label))
    for number, (line, values) in enumerate(zip(series.lines, curves, strict=True)):
        colour, points = (
            CURVES[number % len(CURVES)],
            [placed(*own) for own in values[:: len(values) // MOST_POINTS + 1]],
        )
        found.shapes += (
            [Stroke(points, colour, 1.2)] if line.joined else [Box((x - 1.5, y - 1.5), 3, 3, colour) for x, y in points]
        )
        found.shapes.append(
            Label((found.width - WORD_WIDTH, margin + PLOT_HEIGHT - LEADING * number), line.name[:24], True, colour)
        )
    return found


def arcs_drawing(chart: Arcs) -> Drawing:
    levels = arc_levels(chart)
    found = Drawing(WORD_WIDTH * (len(chart.words) + 1), ARC_HEIGHT * (max(levels, default=0) + 2), chart.title)
    found.shapes += [Label((WORD_WIDTH * (at + 1), LEADING / 2), word) for at, word in enumerate(chart.words)]
    for arc, level in zip(chart.arcs, levels, strict=True):
        inset = 3 if arc.end > arc.start else -6
        left, right, top = (
            WORD_WIDTH * (arc.start + 0.5) + inset,
            WORD_WIDTH * (arc.end + 0.5) - inset,
            ARC_HEIGHT * (level + 0.5),
        )
        corners = [(left, top - BARB), (left, top), (right, top), (right, top - BARB)]
        found.shapes.append(Stroke(corners, STROKES[arc.emphasis], 1.6 if arc.emphasis == "main" else 0.6))
        found.shapes.append(Label(((left + right) / 2, top + LEADING / 2), shortened(arc.label), True))
    return found
