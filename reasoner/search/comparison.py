"""Every method on one problem, side by side."""

import math
import time
from collections.abc import Callable
from typing import Any

from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point, with_options_of
from reasoner.search.interface import Heuristic, pose
from reasoner.search.methods import overestimate_notes, solve
from reasoner.search.options import METHODS, Method, Options, suits
from reasoner.search.problems import Problem
from reasoner.search.results import Comparison, Searched, Standing

# Some methods would never end, so each gets this many expansions; or two for each state, if that is more.
EXPANSIONS = 200_000
# The limit for depth_limited, if none is given and no path shows what it should be.
DEPTH = 10


@entry_point
@with_options_of(Options, without=("method",))
def compare(
    problem: Any,
    start: Any,
    goal: Any,
    heuristic: Heuristic = None,
    *,
    predecessors: Callable[[Any], Any] | None = None,
    step_cost: Any = None,
    check: bool = True,
    timeout: float | None = None,
    limits: Limits | None = None,
    **options: Any,
) -> Comparison:
    """Run every method on one problem, and tabulate what each found and what it cost.

    The arguments are those of `search`. An option goes to the methods that have it; `depth` to depth_limited.
    """
    limits = limits_for(timeout, limits)
    chosen = Options(**options)
    return tabulate(pose(problem, start, goal, heuristic, predecessors, step_cost, check, limits), chosen, limits)


def tabulate(problem: Problem, given: Options, limits: Limits, explain: bool = False, draw: bool = False) -> Comparison:
    """Run the methods, each with the options that suit it."""
    given.check()
    if given.expansions is None:
        given = given._replace(expansions=max(EXPANSIONS, 2 * problem.size))
    methods = [method for method in METHODS if not (method == "bidirectional" and problem.irreversible)]
    # The yardstick is a search that none of the given options can have spoilt.
    best = solve(problem, Options(expansions=given.expansions), share(limits, len(methods) + 1), draw=draw)
    depth = given.depth if given.depth is not None else len(best.path) - 1 if best.path else DEPTH
    results = {}
    for done, method in enumerate(methods):
        suited: dict[str, Any] = {name: value for name, value in given._asdict().items() if suits(name, method)}
        options = Options(**suited)._replace(method=method, depth=depth if method == "depth_limited" else None)
        results[method] = solve(problem, options, share(limits, len(methods) - done), explain)
    # A heuristic that cannot be checked may have misled the yardstick, and then another method shows it.
    costs = [result.cost for result in (best, *results.values()) if result.status == "yes"]
    statuses = {result.status for result in (best, *results.values())}
    cheapest = min(costs) if best.status == "yes" else None
    notes = [*problem.notes, *overestimate_notes(problem), f"depth_limited ran to depth {depth}"]
    notes += [f"{name}: {result.reason}" for name, result in results.items() if result.reason]
    if problem.irreversible:
        notes.append(f"bidirectional search needs {problem.irreversible}")
    if cheapest is not None and problem.informed and problem.admissible is None:
        if results["uniform_cost"].status != "yes":
            notes.append("the cheapest cost is that of astar, which takes the heuristic never to overestimate")
    status = next(status for status in ("yes", "no", "unknown") if status in statuses)
    return Comparison(
        status=status,
        reason=best.reason if status == "unknown" else None,
        notes=notes,
        cost=cheapest,
        methods={name: standing(run, cheapest, guarantee(name, problem, given)) for name, run in results.items()},
        overestimates=[found.state for found in problem.overestimates],
        explanation=[view for result in results.values() for view in result.explanation],
        pictures=best.pictures,
    )


def share(limits: Limits, parts: int) -> Limits:
    """An equal part of the time that is left, so that one endless method does not starve the rest."""
    if limits.timeout is None:
        return limits
    return limits.within(round(max(0.0, limits.deadline - time.monotonic()) / parts, 3))


def standing(result: Searched, cheapest: Any, guarantee: str) -> Standing:
    optimal = None
    if result.status == "yes" and cheapest is not None:
        inexact = isinstance(result.cost, float) or isinstance(cheapest, float)
        optimal = math.isclose(result.cost, cheapest, rel_tol=1e-12) if inexact else result.cost == cheapest
    edges = len(result.path) - 1 if result.path else None
    counts = result.expanded, result.generated, result.peak
    return Standing(result.status, result.cost, edges, *counts, not result.reason, optimal, guarantee, result.reason)


def guarantee(method: Method, problem: Problem, given: Options) -> str:
    if method in ("breadth_first", "iterative_deepening"):
        return {True: "yes: equal costs", False: "no: unequal costs", None: "if costs are equal"}[problem.uniform]
    if method not in ("uniform_cost", "bidirectional", "astar", "ida_star"):
        return "no"
    if given.goal_test == "generated" and method != "bidirectional":
        return "no: early goal test"
    if method in ("uniform_cost", "bidirectional") or not problem.informed:
        return "yes"
    if (given.weight or 0) > 1:
        return "no: weight above 1"
    if given.reopen is False and method == "astar":
        return "if h is consistent"
    return {True: "yes: h is admissible", False: "no: h overestimates", None: "if h is admissible"}[problem.admissible]
