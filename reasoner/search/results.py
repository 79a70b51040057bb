"""What a search and a comparison return."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Table, Text, View
from reasoner.search.working import Record, name_text, number_text

# Of a printed path. The JSON has it all.
MOST_STEPS = 200


@dataclass(frozen=True, kw_only=True)
class Searched(Result):
    """The path that a search found, and the work that it took.

    `peak` is the most nodes that the frontier held. `overestimates` are the states where the heuristic is too high.

    With `explain`, `order` has the expansions and then the goal, `frontier` what waited at the end, and `frontiers`
    what waited after each of the first expansions.
    """

    kind: ClassVar[str] = "search"
    method: str
    path: list[Any] | None = None
    actions: list[Any] | None = None
    cost: Any = None
    expanded: int
    generated: int
    peak: int
    overestimates: Sequence[Any] = ()
    order: list[Any] | None = None
    frontier: list[Any] | None = None
    frontiers: list[list[Any]] | None = field(default=None, repr=False)
    record: Record | None = field(default=None, repr=False, compare=False, metadata=PRIVATE)
    text: Callable[[Any], str] = field(default=name_text, repr=False, compare=False, metadata=PRIVATE)

    def summary(self) -> Sequence[View]:
        work = f"{self.method}, {self.expanded:,} expanded"
        if self.path is None:
            return [Text(f"{'no: there is no path' if self.status == 'no' else self.status} ({work})")]
        lines = [self.shortened(self.path, " → ")]
        if self.actions:
            lines.append(f"actions: {self.shortened(self.actions, ', ')}")
        return [Text(line) for line in [*lines, f"cost {number_text(self.cost)} ({work})"]]

    def shortened(self, items: list[Any], separator: str) -> str:
        if len(items) <= MOST_STEPS:
            return separator.join(map(self.text, items))
        half = MOST_STEPS // 2
        gap = f"… {len(items) - MOST_STEPS:,} more …"
        return separator.join([*map(self.text, items[:half]), gap, *map(self.text, items[-half:])])


@dataclass(frozen=True)
class Standing:
    """How one method did.

    `complete` is whether the method settled this question, and `optimal` whether its path is a cheapest one.

    `guarantee` says when it would be, on any question. None is "not known".
    """

    status: str
    cost: Any
    edges: int | None
    expanded: int
    generated: int
    peak: int
    complete: bool
    optimal: bool | None
    guarantee: str
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """How every method did on one problem."""

    kind: ClassVar[str] = "compare"
    cost: Any = None
    methods: dict[str, Standing]
    overestimates: Sequence[Any] = ()

    def summary(self) -> Sequence[View]:
        columns = "Method,Cost,Edges,Expanded,Generated,Peak frontier,Complete here,Optimal here,Sure to be optimal"
        words = {True: "yes", False: "no", None: "–"}
        rows = [
            (
                method,
                number_text(row.cost) if row.status == "yes" else "no path" if row.status == "no" else row.status,
                "–" if row.edges is None else str(row.edges),
                *(f"{count:,}" for count in (row.expanded, row.generated, row.peak)),
                words[row.complete],
                words[row.optimal],
                row.guarantee,
            )
            for method, row in self.methods.items()
        ]
        return [Table(columns.split(","), rows)]
