"""The nine methods, as settings and rounds of the one search loop."""

import math
from itertools import pairwise
from typing import Any

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.search._frontier import Search
from reasoner.search._spaces import Space
from reasoner.search.options import INFORMED, ORDERS, REPEATS, TIES, Method, Options
from reasoner.search.problems import Leg, Problem
from reasoner.search.results import Searched
from reasoner.search.working import MOST_SHOWN, MOST_WAITING, Record, Recorder, explanation, number_text

# No count of nodes reaches this, so a greater limit is the same as none.
UNREACHABLE = 1 << 62
CHEAPEST = ("uniform_cost", "astar", "ida_star", "bidirectional")
# Of the states at which a heuristic is too high.
MOST_REPORTED = 5


def solve(problem: Problem, given: Options, limits: Limits, explain: bool = False, draw: bool = False) -> Searched:
    """Search by the chosen method, and make the result with its working."""
    given.check()
    options = given.settled(given.method or default_method(problem, given), problem.informed and not problem.named)
    if options.method == "bidirectional" and problem.irreversible:
        raise ReasonerError(f"bidirectional search needs {problem.irreversible}")
    jumps = problem.can_jump and not any(value is not None for value in given._replace(expansions=None))
    recorder = Recorder(problem.scale) if explain or draw else None
    route = reason = None
    with problem.space(limits, options.method == "bidirectional", jumps) as space:
        sides = [loop(space, options, recorder)]
        try:
            if options.method == "bidirectional":
                sides.append(loop(space, options, recorder, backward=True))
                found = from_both_ends(*sides)
            else:
                found = from_the_start(sides[0], options, recorder, limits)
            route = found and problem.route(space, *found)
        except LimitReached as error:
            reason, stopped = error.message, True
        else:
            stopped = False
            if route is None and sides[0].cut:
                reason = f"the search was cut off at depth {options.depth}"
        if recorder and not stopped:
            recorder.waiting = [item for side in sides for item in side.frontier(MOST_WAITING)]
    notes = list(problem.notes)
    checked = given.method is None or options.method in INFORMED
    if checked:
        notes += overestimate_notes(problem)
        if problem.overestimates and options.method == "uniform_cost":
            notes.append("so that the path is a cheapest one, the heuristic was not used")
    if route and problem.on_demand and options.method in CHEAPEST:
        assumed = ["the heuristic never overestimates"] if problem.informed and options.method in INFORMED else []
        assumed += [] if problem.uniform else ["no cost is negative beyond the states that were expanded"]
        notes += [f"the path is a cheapest one if {' and '.join(assumed)}, which was not checked"] if assumed else []
    extras: dict[str, Any] = {}
    if recorder and explain:
        expansions = [line.waiting for line in recorder.lines if line.event in ("expanded", "backward")]
        extras["record"] = Record(recorder.taken(), options, recorder.scale, recorder.listening)
        extras["order"] = recorder.order()
        extras["frontier"] = None if stopped else [state for state, _, _ in recorder.waiting]
        extras["frontiers"] = [[item[0] for item in items[:MOST_SHOWN]] for items in expansions if items is not None]
        extras["explanation"] = explanation(recorder, options, jumps, problem.text)
    if recorder and draw:
        extras["pictures"] = [problem.picture(recorder, route)]
    if recorder and not recorder.listening:
        notes.append(f"the record is incomplete: it has room for only {len(recorder.lines):,} steps")
    return Searched(
        status="yes" if route else "unknown" if reason else "no",
        reason=reason,
        notes=notes,
        method=str(options.method),
        path=route.path if route else None,
        actions=route.actions if route else None,
        cost=route.cost if route else None,
        expanded=sum(side.expanded for side in sides),
        generated=sum(side.generated for side in sides),
        peak=sum(side.peak for side in sides),
        overestimates=[found.state for found in problem.overestimates] if checked else (),
        text=problem.text,
        **extras,
    )


def default_method(problem: Problem, given: Options) -> Method:
    """One that returns a cheapest path."""
    trusted = problem.informed and not problem.overestimates
    return "astar" if trusted or given.weight is not None or given.reopen is not None else "uniform_cost"


def loop(space: Space, options: Options, recorder: Recorder | None, backward: bool = False) -> Search:
    """The search loop, set up for one method in one direction."""
    return Search(
        space,
        ORDERS.index(options.order),
        TIES.index(options.ties),
        REPEATS.index(options.repeats),
        options.goal_test == "generated",
        bool(options.reopen),
        options.weight,
        -1 if options.expansions is None else min(options.expansions, UNREACHABLE),
        recorder,
        backward,
    )


def from_the_start(
    search: Search, options: Options, recorder: Recorder | None, limits: Limits
) -> tuple[Any, list[Leg]] | None:
    """The deepening methods go round again, with a greater depth or bound, while that could find more."""
    deepest = -1 if options.depth is None else min(options.depth, UNREACHABLE)
    deepens, bounded = options.method == "iterative_deepening", options.method == "ida_star"
    limit, bound = 0 if deepens else deepest, 0 if bounded else math.inf
    while True:
        if recorder and recorder.listening and (deepens or bounded):
            recorder.rounds[len(recorder.lines)] = f"Depth {limit}" if deepens else f"f ≤ {recorder.number(bound)}"
        if (goal := search.run(limit, bound)) >= 0:
            return legs_to(search, goal)
        if search.exceeded:
            bound = search.next_bound
        elif deepens and search.cut and limit != deepest:
            limit += 1
        else:
            return None
        limits.poll()


def from_both_ends(forward: Search, backward: Search) -> tuple[Any, list[Leg]] | None:
    if (meeting := forward.meet(backward)) is None:
        return None
    start, legs = legs_to(forward, meeting[0])
    return start, legs + [
        (label, cost, state) for (_, label, cost), (state, _, _) in pairwise(backward.route(meeting[1]))
    ]


def legs_to(search: Search, node: int) -> tuple[Any, list[Leg]]:
    steps = search.route(node)
    return steps.pop()[0], [(label, cost, state) for state, label, cost in reversed(steps)]


def overestimate_notes(problem: Problem) -> list[str]:
    """The notes that say where the heuristic is not admissible."""
    notes = [
        f"the heuristic overestimates at {problem.text(state)}: h = {number_text(estimate)}, "
        f"but the cheapest path from there costs {number_text(cost)}"
        for state, estimate, cost in problem.overestimates[:MOST_REPORTED]
    ]
    others = len(problem.overestimates) - MOST_REPORTED
    return notes + [f"it overestimates at {others:,} more"] * (others > 0)
