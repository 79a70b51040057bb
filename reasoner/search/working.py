"""The record of a search, as a tutor's table and as a tree."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from reasoner.core.views import Edge, Graph, Table, Text, Vertex, View
from reasoner.search.options import INFORMED, Options
from reasoner.syntax.terms import Compound
from reasoner.syntax.text import write_term

if TYPE_CHECKING:
    from reasoner.search._frontier import Search

# How much is kept of a long search: lines recorded, rows of the table, nodes of the last frontier, nodes of each row's
# frontier, and nodes drawn.
MOST_LINES = 300_000
MOST_ROWS = 200
MOST_WAITING = 1000
MOST_SHOWN = 20
MOST_DRAWN = 80
Waiting = list[tuple[Any, float, float]]
REMARKS = {"limit": "at the depth limit", "goal": "goal", "meeting": "the two sides meet", "backward": "from the goal"}
TIE_RULES = {
    "alphabetical": "ties in alphabetical order",
    "reverse_alphabetical": "ties in reverse alphabetical order",
    "fifo": "ties to the node made first",
    "lifo": "ties to the node made last",
    "nearest": "ties to the lower h",
}
REPEAT_RULES = {
    "all": "repeats checked against all states",
    "path": "repeats checked along the path",
    "none": "no check for repeats",
}


class Line(NamedTuple):
    """What happened to one node.

    `event` is `expanded`, or a key of REMARKS. `above` is the parent's line, and `waiting` the frontier after it.
    """

    event: str
    state: Any
    g: float
    h: float
    depth: int
    above: int
    waiting: Waiting | None


class Recorder:
    """Listens to a search, and keeps its lines.

    `rounds` has the heading of each round of a deepening search, by its first line.
    """

    def __init__(self, scale: int) -> None:
        self.scale = scale
        self.lines: list[Line] = []
        self.rounds: dict[int, str] = {}
        self.waiting: Waiting = []
        self.listening = True

    def note(self, search: "Search", event: str, state: Any, g: float, h: float, depth: int, above: int) -> int:
        waiting = search.frontier(MOST_SHOWN + 1) if len(self.lines) < MOST_ROWS else None
        self.lines.append(Line(event, state, g, h, depth, above, waiting))
        self.listening &= len(self.lines) < MOST_LINES
        return len(self.lines) - 1

    def taken(self) -> list[Line]:
        return [line for line in self.lines if line.event not in ("limit", "meeting")]

    def order(self) -> list[Any]:
        return [line.state for line in self.taken()]

    def number(self, scaled: float) -> str:
        return number_text(scaled / self.scale)


class Record(NamedTuple):
    """What `check` needs of a search: the lines of its `order`, and the conventions that it followed."""

    lines: list[Line]
    options: Options
    scale: int
    is_whole: bool

    def priority(self, g: float, h: float) -> float:
        return priority(self.options, g, h)

    def number(self, scaled: float) -> str:
        return number_text(scaled / self.scale)


def priority(options: Options, g: float, h: float) -> float:
    """What a method that heeds costs orders its frontier by."""
    return h if options.method == "greedy" else g + options.weight * h if options.weight else g


def name_text(state: Any) -> str:
    return write_term(state) if isinstance(state, Compound) else str(state)


def number_text(number: Any) -> str:
    if isinstance(number, int):
        return str(number)
    if isinstance(number, Fraction):
        return str(float(number)) if Fraction(str(float(number))) == number else str(number)
    return "∞" if number == math.inf else f"{float(number):.10g}"


def explanation(recorder: Recorder, options: Options, jumps: bool, text: Callable[[Any], str]) -> list[View]:
    """The conventions that were followed, and the table of expansions with their frontiers."""
    weight, number = options.weight, recorder.number

    def f(g: float, h: float) -> str:
        return number(priority(options, g, h))

    def entry(state: Any, g: float, h: float) -> str:
        return text(state) if weight is None else f"{text(state)} ({f(g, h)})"

    columns = ("", "Node", *(("depth", "g") if weight is None else ("g", "h", "f")), "", "Frontier afterwards")
    tables: list[tuple[str, list[Sequence[str]]]] = []
    count = 0
    for place, (event, state, g, h, depth, _, waiting) in enumerate(recorder.lines[:MOST_ROWS]):
        if place in recorder.rounds or not tables:
            tables.append((recorder.rounds.get(place, ""), []))
        expands = event in ("expanded", "backward")
        count += expands
        numbers = (str(depth), number(g)) if weight is None else (number(g), number(h), f(g, h))
        entries = [entry(*item) if index < MOST_SHOWN else "…" for index, item in enumerate(waiting or ())]
        remark = REMARKS.get(event, "")
        tables[-1][1].append((str(count) if expands else "", text(state), *numbers, remark, ", ".join(entries)))
    views: list[View] = [Text(conventions(options, jumps)), *(Table(columns, rows, title) for title, rows in tables)]
    return views + [Text(f"… only the first {MOST_ROWS} steps are listed")] * (len(recorder.lines) > MOST_ROWS)


def conventions(options: Options, jumps: bool) -> str:
    parts = [TIE_RULES[str(options.ties)]]
    if options.method != "bidirectional":
        parts += [f"goal tested when {options.goal_test}", REPEAT_RULES[str(options.repeats)]]
    if options.method in INFORMED:
        weighted = "g + h" if options.weight == 1 else f"g + {options.weight:g} h"
        parts.insert(0, f"f = {'h' if options.method == 'greedy' else weighted}")
    if jumps:
        parts.append("jumping along straight runs (name a method to see every cell)")
    return f"{options.method}: {'; '.join(parts)}"


def tree_picture(recorder: Recorder, path: list[Any], text: Callable[[Any], str]) -> Graph:
    """The last round's tree, numbered in the order taken. Of a search too large for that, the path alone."""
    lines, first = recorder.lines, max(recorder.rounds, default=0)
    if path and (len(lines) - first > MOST_DRAWN or lines[-1].event != "goal" or not recorder.listening):
        shown = path[:MOST_DRAWN]
        return Graph(
            [Vertex(str(place), text(state), emphasis="main") for place, state in enumerate(shown)],
            [Edge(str(place - 1), str(place), emphasis="main") for place in range(1, len(shown))],
            "The path" if len(shown) == len(path) else f"The first {len(shown)} of the path's {len(path):,} states",
        )
    chosen = set()
    place = len(lines) - 1 if path else -1
    while place >= 0:
        chosen.add(place)
        place = lines[place].above
    vertices, edges = [], []
    for place, line in enumerate(lines[first : first + MOST_DRAWN], first):
        note = f"#{place - first + 1}  g = {recorder.number(line.g)}" + f", h = {recorder.number(line.h)}" * (
            line.h > 0
        )
        vertices.append(Vertex(str(place), text(line.state), note, "main" if place in chosen else "seen"))
        if line.above >= 0:
            cost = recorder.number(line.g - lines[line.above].g)
            edges.append(Edge(str(line.above), str(place), cost, "main" if place in chosen else ""))
    whole = len(lines) - first <= MOST_DRAWN
    return Graph(vertices, edges, "The search tree" if whole else f"The first {MOST_DRAWN} nodes of the search tree")
