"""Policy iteration: solve V = r + γ P V for one policy, switch to better actions, and repeat.

Without a discount, a state's value is finite when its rewards stop with probability 1. Starting from a policy under
which they do, a strict improvement can lead to one under which they do not only if its loop gains on average, and then
the values diverge.
"""

from array import array
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.numbers import Number
from reasoner.decisions._sweeps import Sweeper
from reasoner.decisions.linear import policy_values
from reasoner.decisions.model import MDP

# The working shows the first rounds and the last.
MOST_ROUNDS_KEPT = 12
# Sweeps before a hurried improvement. They are cheap beside solving the equations again.
LOOK_AHEAD = 40


class Diverges(ReasonerError):
    """The values grow without bound. `last` is the policy whose improvement showed it."""

    last: "array[int] | None" = None


class TooLong(Exception):
    """Exact arithmetic has used up its allowance."""


class Round(NamedTuple):
    """A policy, with its values."""

    policy: "array[int]"
    values: Any


class Equations:
    """A model's equations in one kind of number. `sweeper` need only have the right zeros among its rewards."""

    model: MDP
    sweeper: Sweeper
    limits: Limits

    def solve(self, policy: "array[int]", unknowns: Sequence[int]) -> Any:
        """The values of these states. All others are 0."""
        raise NotImplementedError

    def improved(self, policy: "array[int]", values: Any) -> "array[int]":
        raise NotImplementedError

    def q(self, values: Any) -> Any:
        raise NotImplementedError

    def evaluate(self, policy: "array[int]", fault: str = "under this policy the rewards from {} never stop") -> Any:
        if self.model.discount != 1:
            return self.solve(policy, [state for state, pair in enumerate(policy) if pair >= 0])
        distances = self.ending(self.sweeper.following(policy), fault)[1]
        return self.solve(policy, [state for state, distance in enumerate(distances) if distance])

    def ending(self, sweeper: Sweeper, fault: str) -> tuple["array[int]", "array[int]"]:
        policy, distances = sweeper.ending()
        if -1 in distances:
            message = fault.format(f"`{self.model.states[distances.index(-1)]}`")
            hint = "give a discount below 1, or let the episode end in a state with no actions"
            raise Diverges(f"with γ = 1 the values diverge: {message}", hint=hint)
        return policy, distances

    def first_policy(self, wanted: "array[int] | None") -> "array[int]":
        first = self.model.tables.first
        if self.model.discount != 1:
            return wanted or array("i", [a if a < b else -1 for a, b in zip(first, first[1:], strict=False)])
        policy, distances = self.ending(self.sweeper, "whatever is done, the rewards from {} never stop")
        # No strict improvement leads into a loop without rewards, so a state that can rest must begin by resting.
        for state, pair in enumerate(wanted or ()):
            policy[state] = pair if distances[state] else policy[state]
        return policy

    def iterate(self, initial: "array[int] | None" = None) -> tuple[list[Round], int]:
        """The first few rounds and the last, and how many there were."""
        policy = self.first_policy(initial)
        rounds, seen = [Round(policy, self.evaluate(policy))], {hash(policy.tobytes())}
        # Rounding could lead back to an earlier policy.
        while (key := hash((policy := self.improved(*rounds[-1])).tobytes())) not in seen:
            seen.add(key)
            try:
                values = self.evaluate(policy, "from {} rewards can be collected for ever")
            except Diverges as error:
                error.last = rounds[-1].policy
                raise
            rounds[MOST_ROUNDS_KEPT:] = [Round(policy, values)]
        return rounds, len(seen)


class ExactEquations(Equations):
    """Bellman's equations for a policy, solved exactly.

    In fractions, or in ratios of polynomials. `allowance` is roughly in operations on short fractions.
    """

    def __init__(self, model: MDP, limits: Limits, allowance: float = float("inf")) -> None:
        self.model, self.limits, self.allowance = model, limits, allowance
        first, choices, offsets, targets, chances, _ = model.tables
        self.zero = model.discount * 0
        self.rewards = [model.reward(pair) for pair in limits.polling(range(len(choices)))]
        self.outcomes = [model.outcomes(pair) for pair in limits.polling(range(len(choices)))]
        weights = array("d", [float(chance) if isinstance(chance, Fraction) else 1.0 for chance in chances])
        self.sweeper = Sweeper(first, offsets, targets, weights, array("d", map(bool, self.rewards)), 1)

    def solve(self, policy: "array[int]", unknowns: Sequence[int]) -> list[Number]:
        """Each state in turn is written in terms of the later ones, and put into the equations that mention it."""
        discount, zero = self.model.discount, self.zero
        rows: dict[int, dict[int, Number]] = {state: {} for state in unknowns}
        users: dict[int, set[int]] = {state: set() for state in unknowns}
        values = [zero] * len(policy)
        for state, row in self.limits.polling(rows.items()):
            values[state] = self.rewards[policy[state]]
            for target, chance in self.outcomes[policy[state]].items():
                if target in rows:
                    row[target] = discount * chance
                    users[target].add(state)
        for state, row in rows.items():
            if stay := row.pop(state, zero):
                values[state] /= 1 - stay
                row.update({target: weight / (1 - stay) for target, weight in row.items()})
            for user in users.pop(state):
                if user > state:
                    share = rows[user].pop(state)
                    self.spend(len(row) + 1, share)
                    values[user] += share * values[state]
                    for target, weight in row.items():
                        self.limits.poll()
                        rows[user][target] = rows[user].get(target, zero) + share * weight
                        users[target].add(user)
        for state, row in reversed(rows.items()):
            values[state] += sum(weight * values[target] for target, weight in row.items())
            self.spend(len(row), values[state])
        return values

    def spend(self, operations: int, number: Number) -> None:
        self.limits.poll(1)
        self.allowance -= operations * (
            1 + (number.denominator.bit_length() / 400) ** 2 if type(number) is Fraction else 1
        )
        if self.allowance < 0:
            raise TooLong

    def q(self, values: Any) -> list[Number]:
        worths = []
        for reward, outcomes in zip(self.rewards, self.outcomes, strict=True):
            worths.append(reward + self.model.discount * sum(p * values[target] for target, p in outcomes.items()))
            self.spend(len(outcomes), worths[-1])
        return worths

    def improved(self, policy: "array[int]", values: Any, keep: bool = True) -> "array[int]":
        """Of equally good actions, the present one if `keep`, and else the first."""
        worth, pairs = self.q(values).__getitem__, self.model.pairs
        return array("i", [p if p < 0 else max([p] * keep + [*pairs(s)], key=worth) for s, p in enumerate(policy)])


class FloatEquations(Equations):
    """Bellman's equations for a policy, solved as a linear system in floats.

    With `hurried`, each improvement looks many steps ahead.
    """

    def __init__(self, model: MDP, limits: Limits, hurried: bool) -> None:
        self.model, self.limits, self.hurried = model, limits, hurried
        self.sweeper = model.sweeper()

    def solve(self, policy: "array[int]", unknowns: Sequence[int]) -> "array[float]":
        values = policy_values(self.sweeper, float(self.model.discount), policy, unknowns, self.limits)
        if not sum(map(abs, values)) < 1e300:
            raise LimitReached("episodes last too long for floats to give their values", "steps")
        return values

    def q(self, values: Any) -> "array[float]":
        return self.sweeper.q(values)

    def improved(self, policy: "array[int]", values: Any) -> "array[int]":
        margin = max(map(abs, values)) * (1e-11 if self.model.discount == 1 else 1e-14)
        policy, values = policy[:], values[:]
        if self.sweeper.improve(values, policy, margin, False, False) and self.hurried:
            for turn in range(LOOK_AHEAD):
                self.limits.poll(1)
                self.sweeper.improve(values, policy, margin, turn % 2 == 1, True)
        return policy
