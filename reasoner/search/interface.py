"""Searching from Python."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point, with_options_of
from reasoner.search.graphs import Graph, GraphProblem
from reasoner.search.maps import Map, MapProblem
from reasoner.search.methods import solve
from reasoner.search.options import Method, Options
from reasoner.search.problems import FunctionProblem, Problem
from reasoner.search.results import Searched

Heuristic = Callable[[Any], Any] | Mapping[Any, Any] | None


@entry_point
@with_options_of(Options)
def search(
    problem: Any,
    start: Any,
    goal: Any,
    heuristic: Heuristic = None,
    *,
    predecessors: Callable[[Any], Any] | None = None,
    step_cost: Any = None,
    check: bool = True,
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
    **options: Any,
) -> Searched:
    """A path from `start` to `goal`: by default a cheapest one. The other options are the fields of `Options`.

    `problem` is a `Graph`, a `Map`, a networkx graph, rows of edges, or a function from a state to its moves, each
    (state, cost) or (action, state, cost); with `step_cost` they are bare states. `start` is a state or a `set` of
    them. So is `goal`, or it is a test. `heuristic` is a function of a state, or a mapping. On a graph it is
    checked at every vertex, unless `check` is false.
    """
    limits = limits_for(timeout, limits)
    chosen = Options(**options)
    posed = pose(problem, start, goal, heuristic, predecessors, step_cost, check, limits)
    return solve(posed, chosen, limits, explain, draw)


def pose(
    problem: Any,
    start: Any,
    goal: Any,
    heuristic: Heuristic,
    predecessors: Callable[[Any], Any] | None,
    step_cost: Any,
    check: bool,
    limits: Limits,
) -> Problem:
    """The problem that `search`'s arguments state."""
    starts, (goals, test) = states_in(start), ([], goal) if callable(goal) else (states_in(goal), None)
    if not (heuristic is None or callable(heuristic) or isinstance(heuristic, Mapping)):
        raise ReasonerError(f"a heuristic is a function or a mapping, not {heuristic!r:.80}")
    h = partial(looked_up, heuristic) if isinstance(heuristic, Mapping) else heuristic
    if callable(problem) and not hasattr(problem, "__len__"):
        return FunctionProblem(problem, starts, goals, test, h, predecessors, step_cost)
    if predecessors is not None or step_cost is not None:
        raise ReasonerError("`predecessors` and `step_cost` are for a problem given as a function")
    if isinstance(problem, Map):
        if heuristic is not None:
            raise ReasonerError("a map has its own heuristic, the distance were there no walls")
        return MapProblem(problem, starts, goals, test)
    if not isinstance(problem, Graph):
        problem = Graph.from_networkx(problem) if hasattr(problem, "is_directed") else Graph(problem)
    return GraphProblem(problem, starts, goals, test, h, check, limits)


def looked_up(estimates: Mapping[Any, Any], state: Any) -> Any:
    return estimates.get(state, 0)


def states_in(given: Any) -> list[Any]:
    """A frozenset is one state. A set's order changes from run to run, so it is given one."""
    return sorted(given, key=repr) if isinstance(given, set) else [given]


def by(method: Method) -> Callable[..., Searched]:
    def run(problem: Any, start: Any, goal: Any, heuristic: Heuristic = None, **options: Any) -> Searched:
        return search(problem, start, goal, heuristic, method=method, **options)

    run.__name__ = run.__qualname__ = method
    run.__doc__ = f"`search`, with method={method!r}."
    return run


breadth_first = by("breadth_first")
uniform_cost = by("uniform_cost")
depth_first = by("depth_first")
depth_limited = by("depth_limited")
iterative_deepening = by("iterative_deepening")
bidirectional = by("bidirectional")
greedy = by("greedy")
astar = by("astar")
ida_star = by("ida_star")
