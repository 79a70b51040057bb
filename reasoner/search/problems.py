"""What the methods need to know of a problem, whichever way it was given."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from typing import Any, NamedTuple

from reasoner.core.limits import Limits
from reasoner.core.views import Picture
from reasoner.search._spaces import Functions, Space
from reasoner.search.working import Recorder, name_text, tree_picture

# A move's label, its cost as the search saw it, and the state that it leads to.
Leg = tuple[int, float, Any]


class Route(NamedTuple):
    """A path, with its actions if the moves have names, and its cost."""

    path: list[Any]
    actions: list[Any] | None
    cost: Any


class Overestimate(NamedTuple):
    """A state at which the heuristic is above the true cost, and so not admissible."""

    state: Any
    estimate: Any
    cost: Any


class Problem:
    """Start states, goals, moves and a heuristic.

    The search's numbers are the true ones times `scale`. `size` counts the states, if that is known.
    """

    scale = 1
    size = 0
    informed = False
    # Whether the states are names, or the vertices of a graph, so that an alphabet means something.
    named = True
    # Whether the space can skip the states on straight runs, in a search for a cheapest path.
    can_jump = False
    # Why a search cannot start from the goals, if it cannot.
    irreversible: str | None = None
    # Whether the heuristic never overestimates, and whether all moves cost the same, where that is known.
    admissible: bool | None = None
    uniform: bool | None = None
    # Whether its moves and estimates are computed on demand, so that those never asked for cannot be checked.
    on_demand = False
    overestimates: Sequence[Overestimate] = ()
    notes: Sequence[str] = ()
    text: Callable[[Any], str] = staticmethod(name_text)

    def space(self, limits: Limits, reversible: bool, jumps: bool) -> AbstractContextManager[Space]:
        """The problem's states as the kernel sees them, for one search."""
        raise NotImplementedError

    def route(self, space: Space, start: Any, legs: list[Leg]) -> Route:
        """The kernel's path, in the problem's own states, actions and costs."""
        raise NotImplementedError

    def picture(self, recorder: Recorder, route: Route | None) -> Picture:
        return tree_picture(recorder, route.path if route else [], self.text)


class FunctionProblem(Problem):
    """A problem given by Python functions."""

    on_demand = True

    def __init__(
        self,
        successors: Callable[[Any], Any],
        starts: list[Any],
        goals: list[Any],
        goal: Callable[[Any], Any] | None,
        heuristic: Callable[[Any], Any] | None,
        predecessors: Callable[[Any], Any] | None,
        step_cost: Any,
    ) -> None:
        self.parts = successors, predecessors, starts, goals, goal, heuristic, step_cost
        self.informed = heuristic is not None
        self.named = all(isinstance(state, str) for state in starts)
        self.uniform = True if step_cost is not None else None
        if goal is not None or predecessors is None:
            self.irreversible = "the goal states themselves, and `predecessors`"

    def space(self, limits: Limits, reversible: bool, jumps: bool) -> AbstractContextManager[Space]:
        return nullcontext(Functions(*self.parts, limits))

    def route(self, space: Space, start: Any, legs: list[Leg]) -> Route:
        number = float if space.fractional else int
        moves = [space.value(label) if label >= 0 else (None, number(cost)) for label, cost, _ in legs]
        actions = [action for action, _ in moves]
        named = not legs or any(action is not None for action in actions)
        return Route([start, *(leg[2] for leg in legs)], actions if named else None, total(cost for _, cost in moves))


def total(costs: Iterable[Any]) -> Any:
    return simplest(sum(costs))


def simplest(number: Any) -> Any:
    return int(number) if isinstance(number, Fraction) and number.denominator == 1 else number
