"""What solving, evaluating and learning return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, ClassVar

from reasoner.core.errors import counted
from reasoner.core.numbers import in_full, short
from reasoner.core.results import Result
from reasoner.core.views import Table, Text, View

# Of the states and actions in a printed table. The JSON has them all.
MOST_ROWS, MOST_ACTIONS = 200, 30


def by_state(values: Mapping[Any, Any], policy: Mapping[Any, Any] | None, heading: str = "Value") -> list[View]:
    rows = [
        [str(state), *([] if policy is None else [str(policy.get(state, "–"))]), in_full(values[state])]
        for state in islice(values, MOST_ROWS)
    ]
    table = Table(["State", *([] if policy is None else ["Action"]), heading], rows)
    return [table, *rest_of(len(values))]


def q_table(q: Mapping[Any, Mapping[Any, Any]], policy: Mapping[Any, Any] | None = None) -> list[View]:
    """Q as a table, with each state's best action if there is a policy."""
    shown = {state: q[state] for state in islice(q, MOST_ROWS)}
    actions = list(dict.fromkeys(action for own in shown.values() for action in own))[:MOST_ACTIONS]
    rows = [
        [str(state), *(short(own[a]) if a in own else "–" for a in actions), *([str(policy[state])] if policy else [])]
        for state, own in shown.items()
    ]
    return [Table(["State", *map(str, actions), *["Best"] * bool(policy)], rows, "Q(state, action)"), *rest_of(len(q))]


def rest_of(count: int, most: int = MOST_ROWS, what: str = "states") -> list[View]:
    """A line that says how many were left out, if any were."""
    return [Text(f"… and {count - most:,} more {what}")] if count > most else []


@dataclass(frozen=True)
class Range:
    """The policy is best while the symbol lies between `low` and `high`; None is no end. With none, values diverge."""

    low: Any
    high: Any
    condition: str
    policy: Mapping[Any, Any] | None
    values: Mapping[Any, Any] | None


@dataclass(frozen=True, kw_only=True)
class Evaluated(Result):
    """The values of a policy.

    `exact` has the values as fractions or formulas. `error` bounds how far any float value is from the truth.
    """

    kind: ClassVar[str] = "evaluate"
    values: Mapping[Any, Any] | None = None
    q: Mapping[Any, Mapping[Any, Any]] | None = field(default=None, repr=False)
    exact: Mapping[Any, str | None] | None = field(default=None, repr=False)
    error: float | None = None

    def summary(self) -> Sequence[View]:
        return by_state(self.values or {}, None)


@dataclass(frozen=True, kw_only=True)
class Solved(Evaluated):
    """The best policy, with its values.

    `error` also bounds what the policy loses. A model with a symbol has `ranges` in place of one policy.
    """

    kind: ClassVar[str] = "solve"
    method: str
    policy: Mapping[Any, Any] | None = None
    iterations: int | None = None
    ranges: Sequence[Range] | None = None

    def summary(self) -> Sequence[View]:
        if self.ranges is None:
            unit = "round" if self.method == "policy_iteration" else "sweep"
            work = f"{self.method}, {counted(self.iterations or 0, unit)}"
            bound = "" if self.error is None else f", error at most {self.error * 1.05:.2g}"
            return [*by_state(self.values or {}, self.policy), Text(f"({work}{bound})")]
        views: list[View] = []
        for part in self.ranges:
            views.append(Text(f"For {part.condition}{':' if part.values else ' the values diverge.'}"))
            views += by_state(part.values, part.policy) if part.values else []
        return views


@dataclass(frozen=True)
class Update:
    """One step of a replay, with the value that Q then has."""

    state: Any
    action: Any
    reward: Any
    next: Any
    q: Any


@dataclass(frozen=True, kw_only=True)
class Learned(Result):
    """The policy and Q table that trial and error found.

    `curve` has points (episodes so far, mean reward of those since the last point). A replay has `updates`.
    """

    kind: ClassVar[str] = "learn"
    method: str
    policy: Mapping[Any, Any]
    q: Mapping[Any, Mapping[Any, Any]] = field(repr=False)
    steps: int
    episodes: int | None = None
    curve: Sequence[tuple[int, float]] = field(default=(), repr=False)
    updates: Sequence[Update] = field(default=(), repr=False)

    def summary(self) -> Sequence[View]:
        episodes = "" if self.episodes is None else f" in {self.episodes:,} episodes"
        return [*q_table(self.q, self.policy), Text(f"({self.method}, {self.steps:,} steps{episodes})")]
