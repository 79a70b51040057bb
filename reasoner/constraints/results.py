"""What `solve`, `solutions`, `count` and `propagate` return."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Table, Text, View

# Of an array's values, in the printed answer. The JSON has them all.
MOST_SHOWN = 100


def shown(value: Any, brackets: str = "[]") -> str:
    if not isinstance(value, list):
        return str(value)
    rest = [f"… {len(value) - MOST_SHOWN:,} more"] if len(value) > MOST_SHOWN else []
    return brackets[0] + ", ".join([*map(shown, value[:MOST_SHOWN]), *rest]) + brackets[1]


def solution_views(solution: Mapping[str, Any]) -> list[View]:
    single = [f"{name} = {value}" for name, value in solution.items() if not isinstance(value, list)]
    views: list[View] = [Text(", ".join(single))] if single or not solution else []
    for name, value in solution.items():
        if not isinstance(value, list):
            continue
        if value and isinstance(value[0], list) and max(len(value), len(value[0])) <= MOST_SHOWN:
            width = max((len(shown(item)) for row in value for item in row), default=0)
            lines = ("  " + " ".join(shown(item).rjust(width) for item in row) for row in value)
            views.append(Text("\n".join([f"{name} =", *lines])))
        else:
            views.append(Text(f"{name} = {shown(value)}"))
    return views


def set_text(values: Iterable[Any] | str) -> str:
    if isinstance(values, str):
        return values
    items = list(values)
    if len(items) > 4 and type(items[0]) is int and items == list(range(items[0], items[0] + len(items))):
        return f"{items[0]}..{items[-1]}"
    return shown(items, "{}") if items else "∅"


@dataclass(frozen=True, kw_only=True)
class Solution(Result):
    """A value for each variable.

    `steps` counts choices, or min-conflicts' moves. If a limit stops an optimisation, this is the best so far.
    `conflict` comes with the explanation of a `no`: the lines of some constraints that cannot all hold. Those that were
    added from Python are numbered from 1 instead.
    """

    kind = "solve"
    solution: dict[str, Any] | None = None
    cost: Any = None
    optimal: bool | None = None
    conflict: list[int] | None = None
    steps: int = 0
    failures: int | None = None

    def to_json(self) -> dict[str, Any]:
        """A list of millions of numbers is JSON already, and need not be gone through."""
        items = (self.solution or {}).items()
        ready = {name: value for name, value in items if isinstance(value, list) and set(map(type, value)) == {int}}
        rest = self.solution and self.solution | dict.fromkeys(ready)
        data = Result.to_json(replace(self, solution=rest))
        return data | {"solution": data["solution"] | ready} if ready else data

    def summary(self) -> Sequence[View]:
        if self.solution is None:
            return [Text("no solution" if self.status == "no" else self.status)]
        before = [Text("unknown; the best solution found is")] if self.status == "unknown" else []
        decimal = "" if self.cost is None or self.cost.denominator == 1 else f" ({float(self.cost):.10g})"
        after = [] if self.cost is None else [Text(f"cost {self.cost}{decimal}")]
        return [*before, *solution_views(self.solution), *after]


@dataclass(frozen=True, kw_only=True)
class Solutions(Result):
    """The first solutions. `more` says that there are others."""

    kind = "solutions"
    solutions: list[dict[str, Any]]
    more: bool | None = None

    def summary(self) -> Sequence[View]:
        views = [view for solution in self.solutions for view in solution_views(solution)]
        last = "unknown" if self.status == "unknown" else "… and more" if self.more else "" if views else "no solution"
        return [*views, Text(last)] if last else views


@dataclass(frozen=True, kw_only=True)
class Count(Result):
    """The number of solutions, with the choices made and dead ends met in counting them."""

    kind = "count"
    count: int | None = None
    steps: int = 0
    failures: int = 0

    def summary(self) -> Sequence[View]:
        if self.count is None:
            return [Text(self.status)]
        return [Text(f"{self.count:,} solution{'' if self.count == 1 else 's'}")]


@dataclass(frozen=True, kw_only=True)
class Domains(Result):
    """The values that inference leaves to each variable.

    `yes` says that inference met no dead end, not that there is a solution. `table` is the domains as shown.
    """

    kind = "propagate"
    domains: dict[str, Any] | None = None
    table: Table | None = field(default=None, repr=False, metadata=PRIVATE)

    def summary(self) -> Sequence[View]:
        return [self.table or Text("no: a dead end" if self.status == "no" else self.status)]
