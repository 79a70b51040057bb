"""Explicit graphs: written, from a table of edges, or from networkx."""

import math
from array import array
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import islice
from numbers import Integral, Rational, Real
from operator import itemgetter
from typing import Any

from reasoner.core import views
from reasoner.core.errors import ReasonerError, near
from reasoner.core.limits import Limits
from reasoner.search._spaces import Adjacency, Edges, Space
from reasoner.search.methods import loop
from reasoner.search.options import Options
from reasoner.search.problems import Leg, Overestimate, Problem, Route, simplest, total
from reasoner.search.working import Recorder, name_text, number_text

# Doubles hold every whole number below this, and the sum of any two.
EXACT_BELOW = 2**52
# An estimate may pass a true cost by this share before it counts as too high, since floats' sums round.
ROUNDING = 1e-12
# Of a large graph, the path and the first vertices are drawn.
MOST_VERTICES_DRAWN = 300
MOST_EDGES_DRAWN = 1500


class Graph:
    """Vertices, edges with costs, and perhaps estimates of the cost to a goal.

    `edges` are rows or a DataFrame of (source, target) or (source, target, cost); a missing cost is 1.

    `directed` is one choice for all edges, or one for each. `estimates[goal][vertex]` is h, and 0 where missing.
    `vertices` adds any that have no edge. Vertices are numbered in alphabetical order.
    """

    def __init__(
        self,
        edges: Any,
        directed: bool | Iterable[bool] = True,
        estimates: Mapping[Any, Mapping[Any, Any]] | None = None,
        vertices: Iterable[Any] = (),
    ) -> None:
        rows = [row if type(row) is tuple and len(row) == 3 else as_edge(row) for row in rows_of(edges)]
        sources, targets, self.costs = (list(map(itemgetter(column), rows)) for column in range(3))
        if not (set(map(type, self.costs)) <= {int, float} and all(0 <= cost < 1e300 for cost in self.costs)):
            self.costs = [amount(cost, f"the cost from {a} to {b}") for a, b, cost in rows]
        each = [not way for way in directed] if isinstance(directed, Iterable) else [not directed] * len(rows)
        self.both = bytes(each)
        if len(self.both) != len(rows):
            raise ReasonerError(f"`directed` has {len(self.both):,} entries for {len(rows):,} edges")
        try:
            self.vertices = alphabetical(dict.fromkeys([*sources, *targets, *vertices]))
        except TypeError as error:
            raise ReasonerError(f"a vertex must be a name, a number or another hashable value: {error}") from None
        self.numbers = {vertex: number for number, vertex in enumerate(self.vertices)}
        self.sources, self.targets = (array("i", map(self.numbers.__getitem__, ends)) for ends in (sources, targets))
        self.estimates = {
            self.number(goal): {self.number(v): amount(h, f"the estimate for {v}") for v, h in row.items()}
            for goal, row in (estimates or {}).items()
        }
        self.scale, self.exact = scale_for(self.costs, [h for row in self.estimates.values() for h in row.values()])
        self.scaled = array("d", self.costs if self.scale == 1 else (cost * self.scale for cost in self.costs))

    @classmethod
    def from_networkx(cls, graph: Any, cost: str = "weight") -> "Graph":
        """`cost` is the attribute of an edge that holds its cost."""
        return cls(graph.edges(data=cost, default=1), graph.is_directed(), vertices=graph)

    @cached_property
    def forward(self) -> Adjacency:
        """Each vertex's edges out."""
        return Adjacency(len(self.vertices), self.sources, self.targets, self.scaled, self.both)

    @cached_property
    def backward(self) -> Adjacency:
        """Each vertex's edges in."""
        if all(self.both):
            return self.forward
        return Adjacency(len(self.vertices), self.targets, self.sources, self.scaled, self.both)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("forward", "backward")}

    def __contains__(self, vertex: object) -> bool:
        try:
            return vertex in self.numbers
        except TypeError:
            return False

    def number(self, vertex: Any) -> int:
        """A vertex's number. An unknown vertex raises."""
        if vertex in self:
            return self.numbers[vertex]
        names = [other for other in self.vertices[:10_000] if isinstance(other, str)]
        similar = [name for name in names if name.lower() == str(vertex).lower()] or near(str(vertex), names)
        hint = f"did you mean `{similar[0]}`?" if similar else None
        raise ReasonerError(f"the graph has no vertex `{name_text(vertex):.80}`", hint=hint)

    def pictures(self) -> list[views.Picture]:
        only = next(iter(self.estimates.values())) if len(self.estimates) == 1 else {}
        return [self.picture({}, [], {number: f"h = {number_text(h)}" for number, h in only.items()})]

    def picture(self, emphasis: dict[int, views.Emphasis], taken: list[int], notes: dict[int, str]) -> views.Graph:
        """`taken` are the edges to stress. Of a large graph, the vertices with an emphasis are shown first."""
        count = len(self.vertices)
        first = dict.fromkeys([*islice(emphasis, MOST_VERTICES_DRAWN), *range(min(count, MOST_VERTICES_DRAWN))])
        shown = set(islice(first, MOST_VERTICES_DRAWN))
        vertices = [
            views.Vertex(str(n), name_text(self.vertices[n]), notes.get(n, ""), emphasis.get(n, ""))
            for n in sorted(shown)
        ]
        stressed = set(taken)
        inside = [e for e, ends in enumerate(zip(self.sources, self.targets, strict=True)) if shown.issuperset(ends)]
        edges = [
            views.Edge(
                str(self.sources[e]),
                str(self.targets[e]),
                number_text(self.costs[e]),
                "main" if e in stressed else "",
                not self.both[e],
            )
            for e in sorted(sorted(inside, key=lambda e: e not in stressed)[:MOST_EDGES_DRAWN])
        ]
        whole = len(shown) == count and len(edges) == len(self.costs)
        title = f"{len(shown)} of {count:,} vertices, and {len(edges):,} of {len(self.costs):,} edges"
        return views.Graph(vertices, edges, "" if whole else title, "spread" if any(self.both) else "across")


def rows_of(edges: Any) -> Iterable[Any]:
    """A mapping gives each vertex its neighbours: a list of them, or a mapping to their costs."""
    if isinstance(edges, Mapping):
        return [
            (vertex, other, others[other] if isinstance(others, Mapping) else 1)
            for vertex, others in edges.items()
            for other in others
        ]
    if isinstance(edges, str) or not isinstance(edges, Iterable):
        raise ReasonerError(f"a problem is a graph, a map, rows of edges or a function, not {edges!r:.80}")
    itertuples = getattr(edges, "itertuples", None)
    return itertuples(index=False, name=None) if itertuples else edges


def as_edge(row: Any) -> tuple[Any, ...]:
    parts = tuple(row) if isinstance(row, Iterable) and not isinstance(row, str | Mapping) else ()
    if len(parts) not in (2, 3):
        raise ReasonerError(f"an edge is (source, target) or (source, target, cost), not {row!r:.80}")
    return (*parts, 1)[:3]


def amount(value: Any, what: str) -> Any:
    """The value as an int, a Fraction or a float."""
    number: Any = math.nan
    if isinstance(value, Integral):
        number = int(value)
    elif isinstance(value, Rational) or (isinstance(value, Decimal) and value.is_finite()):
        number = Fraction(value)
    elif isinstance(value, Real):
        number = float(value)
    if 0 <= number < 1e300:
        return number
    problem = "it must not be negative" if number < 0 else "it must be a finite number"
    raise ReasonerError(f"{what} is {repr(value) if isinstance(value, str) else value!s:.80}: {problem}")


def alphabetical(vertices: Iterable[Any]) -> list[Any]:
    """Numbers, then names whatever their case, then the rest: in their own order if they have one."""
    numbers: list[Any] = []
    names: list[str] = []
    others: list[Any] = []
    for vertex in vertices:
        (names if isinstance(vertex, str) else numbers if isinstance(vertex, int | float) else others).append(vertex)
    if any(number != number for number in numbers):
        raise ReasonerError("a vertex is NaN", hint="does the table have an empty cell?")
    try:
        others = sorted(others)
    except TypeError:
        others.sort(key=lambda vertex: name_text(vertex) if hasattr(vertex, "args") else "")
    return [*sorted(numbers), *sorted(sorted(names), key=str.lower), *others]


def scale_for(costs: list[Any], estimates: list[Any]) -> tuple[int, bool]:
    """What makes exact numbers whole, so that 0.1 + 0.2 ties with 0.3; and whether doubles then add them exactly."""
    numbers = costs + estimates
    kinds = set(map(type, numbers))
    if float in kinds:
        return 1, False
    scale = 1
    for denominator in {number.denominator for number in numbers} if Fraction in kinds else ():
        scale = math.lcm(scale, denominator)
        if scale >= EXACT_BELOW:
            return 1, False
    return (scale, True) if (sum(costs) + max(estimates, default=0)) * scale < EXACT_BELOW else (1, False)


class GraphProblem(Problem):
    """A search in an explicit graph.

    Without a `heuristic`, the graph's own estimates are used. Without `check`, it is asked only when needed.
    """

    def __init__(
        self,
        graph: Graph,
        starts: list[Any],
        goals: list[Any],
        goal: Callable[[Any], Any] | None,
        heuristic: Callable[[Any], Any] | None,
        check: bool,
        limits: Limits,
    ) -> None:
        self.graph, self.scale, self.size, self.limits = graph, graph.scale, len(graph.vertices), limits
        self.starts, self.goals = list(map(graph.number, starts)), list(map(graph.number, goals))
        if goal is not None:
            self.goals += [number for number, vertex in self.each_vertex() if goal(vertex)]
        self.check, self.unasked = check, None if check else heuristic
        self.written: dict[int, Any] = {}
        if heuristic is None and self.goals:
            rows = [graph.estimates.get(number, {}) for number in self.goals]
            self.written = rows[0] if len(rows) == 1 else {n: min(row.get(n, 0) for row in rows) for n in rows[0]}
        elif heuristic is not None and check:
            self.written = {number: estimate(heuristic(vertex), vertex) for number, vertex in self.each_vertex()}
        self.estimates = array("d", bytes(8 * self.size * any(self.written.values())))
        for number, value in self.written.items() if self.estimates else ():
            self.estimates[number] = float(value) * self.scale if value > EXACT_BELOW else value * self.scale
        self.informed = bool(self.estimates) or self.unasked is not None
        if not graph.exact and not any(isinstance(cost, float) for cost in graph.costs):
            self.notes = ["the costs need more than 15 digits, so paths were compared in floating point"]
        self.taken: list[int] = []

    def each_vertex(self) -> Iterable[tuple[int, Any]]:
        for item in enumerate(self.graph.vertices):
            self.limits.poll()
            yield item

    @cached_property
    def overestimates(self) -> list[Overestimate]:  # type: ignore[override]
        """Found by one search back from the goals, which gives every vertex's true cost."""
        if not (self.informed and self.check):
            return []
        graph = self.graph
        space = Edges(graph.vertices, graph.backward, graph.backward, self.goals, [], array("d"), self.limits)
        search = loop(space, Options().settled("uniform_cost", False), None)
        search.run(-1, math.inf)
        costs, slack = search.distances(), 1 if graph.exact else 1 + ROUNDING
        return [
            Overestimate(graph.vertices[n], self.written[n], simplest(Fraction(c) / self.scale) if graph.exact else c)
            for n, c in enumerate(costs)
            if self.estimates[n] > c * slack
        ]

    @property
    def admissible(self) -> bool | None:  # type: ignore[override]
        return not self.overestimates if self.check else None

    @property
    def uniform(self) -> bool:  # type: ignore[override]
        return len(set(self.graph.costs)) <= 1

    def space(self, limits: Limits, reversible: bool, jumps: bool) -> AbstractContextManager[Space]:
        graph = self.graph
        backward = graph.backward if reversible else graph.forward
        space = Edges(graph.vertices, graph.forward, backward, self.starts, self.goals, self.estimates, limits)
        if ask := self.unasked:
            space.heuristic = lambda number: estimate(ask(graph.vertices[number]), graph.vertices[number]) * self.scale
        return nullcontext(space)

    def route(self, space: Space, start: Any, legs: list[Leg]) -> Route:
        self.taken = [edge for edge, _, _ in legs]
        return Route([start, *(leg[2] for leg in legs)], None, total(self.graph.costs[edge] for edge in self.taken))

    def picture(self, recorder: Recorder, route: Route | None) -> views.Picture:
        numbers = self.graph.numbers
        emphasis: dict[int, views.Emphasis] = {numbers[vertex]: "main" for vertex in (route.path if route else ())}
        notes = {number: f"h = {number_text(h)}" for number, h in self.written.items() if self.informed}
        turns: dict[int, int] = {}
        for turn, vertex in enumerate(recorder.order(), 1):
            turns.setdefault(numbers[vertex], turn)
        for number, turn in turns.items():
            emphasis.setdefault(number, "seen")
            notes[number] = f"#{turn}  {notes.get(number, '')}".rstrip()
        return self.graph.picture(emphasis, self.taken if route else [], notes)


def estimate(value: Any, vertex: Any) -> Any:
    if type(value) in (int, float) and (0 <= value < 1e300 or value == math.inf):
        return value
    return amount(value, f"the estimate for {vertex}")
