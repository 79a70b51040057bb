"""The methods, and the conventions on which courses differ."""

import math
from numbers import Real
from typing import Literal, NamedTuple, get_args

from reasoner.core.errors import ReasonerError, listed

Method = Literal[
    "breadth_first",
    "uniform_cost",
    "depth_first",
    "depth_limited",
    "iterative_deepening",
    "bidirectional",
    "greedy",
    "astar",
    "ida_star",
]
Ties = Literal["alphabetical", "reverse_alphabetical", "fifo", "lifo", "nearest"]
GoalTest = Literal["generated", "expanded"]
Repeats = Literal["all", "path", "none"]

METHODS: tuple[Method, ...] = get_args(Method)
TIES, REPEATS = get_args(Ties), get_args(Repeats)
ORDERS = ("arrival", "recency", "cost", "estimate")
DEPTH_FIRST = ("depth_first", "depth_limited", "iterative_deepening", "ida_star")
INFORMED = ("greedy", "astar", "ida_star")
# The methods that an option means something to, where that is not all of them.
ONE_WAY = tuple(method for method in METHODS if method != "bidirectional")
SUITED = {
    "weight": ("astar", "ida_star"),
    "reopen": ("greedy", "astar"),
    "depth": ONE_WAY,
    "goal_test": ONE_WAY,
    "repeats": ONE_WAY,
}


class Options(NamedTuple):
    """How to search. None leaves the choice to the method."""

    method: Method | None = None
    depth: int | None = None
    weight: float | None = None
    ties: Ties | None = None
    goal_test: GoalTest | None = None
    repeats: Repeats | None = None
    reopen: bool | None = None
    expansions: int | None = None

    def check(self) -> None:
        for name, value in zip(self._fields, self, strict=True):
            if value is None:
                continue
            if name in ("depth", "expansions") and not (isinstance(value, int) and value >= 0):
                raise ReasonerError(f"`{name}` must be a whole number that is not negative, not `{value}`")
            if name == "weight" and not (isinstance(value, Real) and 0 <= float(value) < math.inf):
                raise ReasonerError(f"`weight` must be a finite number that is not negative, not `{value}`")
            if not suits(name, self.method or "astar"):
                raise ReasonerError(f"`{name}` is an option of {listed(SUITED[name], 'and')}, not of {self.method}")
        if self.method == "depth_limited" and self.depth is None:
            raise ReasonerError("depth_limited needs a `depth`", hint="for example `depth = 5`, counted in edges")

    def settled(self, method: Method, nearest_first: bool) -> "Options":
        """With every convention chosen. `weight` is then that of h, or None for a method that ignores costs."""
        weight = 1.0 if method in INFORMED else 0.0 if method in ("uniform_cost", "bidirectional") else None
        return Options(
            method,
            self.depth,
            weight if self.weight is None else float(self.weight),
            self.ties or ("nearest" if nearest_first and method == "astar" else "alphabetical"),
            self.goal_test or ("generated" if method == "breadth_first" else "expanded"),
            self.repeats or ("path" if method in DEPTH_FIRST else "all"),
            method != "greedy" if self.reopen is None else self.reopen,
            self.expansions,
        )

    @property
    def order(self) -> str:
        if self.method in DEPTH_FIRST:
            return "recency"
        return "arrival" if self.method == "breadth_first" else "estimate" if self.method == "greedy" else "cost"


def suits(option: str, method: Method) -> bool:
    """Whether the option means anything to the method."""
    return method in SUITED.get(option, METHODS)
