"""Ground steps as the numbered, purely positive operators that the kernels search.

A negated fact that something needs becomes a fact of its own. Whatever cannot help towards the goal is left out.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import lcm
from typing import NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.planning.grounding import Ground
from reasoner.planning.tasks import EQUALS, Fact, Literal

# Costs are made whole numbers, and kept so small that no plan's total can overflow 64 bits.
MOST_COST = 2**31 - 1
# The fact that is true in every state, so that each operator has a precondition.
ALWAYS = 0


class Encoded(NamedTuple):
    """Operator n is `steps[n]`. One more, which costs nothing, needs the goal and adds the last fact."""

    facts: int
    start: list[int]
    needs: list[list[int]]
    adds: list[list[int]]
    deletes: list[list[int]]
    costs: list[int]
    steps: list[Ground]


class Encoder:
    """Knows which steps make each fact true, and which make it false."""

    def __init__(self, start: Iterable[Fact], steps: Sequence[Ground], limits: Limits) -> None:
        self.start, self.steps, self.limits = set(start), steps, limits
        self.makers: dict[bool, dict[Fact, list[int]]] = {True: defaultdict(list), False: defaultdict(list)}
        adders, deleters = self.makers[True], self.makers[False]
        for number, step in enumerate(limits.polling(steps)):
            for fact in step.adds:
                if fact not in step.needs:
                    adders[fact].append(number)
            for fact in step.deletes:
                if fact not in step.adds:
                    deleters[fact].append(number)

    def is_hopeless(self, literal: Literal) -> bool:
        """Whether it is false at the start, and no step makes it true."""
        return not (literal.holds(self.start, {}) or literal.fact({}) in self.makers[literal.positive])

    def encode(self, goal: Sequence[Literal]) -> Encoded:
        """Facts are numbered backwards from the goal, none of which may be hopeless."""
        true: dict[Fact, int] = {}
        false: dict[Fact, int] = {}
        wanted: list[tuple[Fact, bool]] = []

        def numbered(facts: Iterable[Fact], positive: bool) -> list[int]:
            numbers = true if positive else false
            for fact in facts:
                if fact not in numbers:
                    is_constant = (fact in self.start) == positive and fact not in self.makers[not positive]
                    if not is_constant:
                        wanted.append((fact, positive))
                    numbers[fact] = ALWAYS if is_constant else len(wanted)
            return [numbers[fact] for fact in facts]

        def condition(present: list[Fact], absent: list[Fact]) -> list[int]:
            return sorted({*numbered(present, True), *numbered(absent, False)} - {ALWAYS}) or [ALWAYS]

        def effect(made_true: list[Fact], made_false: list[Fact]) -> set[int]:
            found = {true.get(fact, ALWAYS) for fact in made_true}
            if false:
                found.update(false.get(fact, ALWAYS) for fact in made_false)
            return found - {ALWAYS}

        facts = [(literal.fact({}), literal.positive) for literal in goal if literal.name != EQUALS]
        final = condition([fact for fact, sign in facts if sign], [fact for fact, sign in facts if not sign])
        needs: dict[int, list[int]] = {}
        for fact, positive in wanted:
            for number in self.limits.polling(self.makers[positive].get(fact, ())):
                if number not in needs:
                    needs[number] = condition(self.steps[number].needs, self.steps[number].forbids)
        kept = sorted(needs)
        steps, adds, deletes = [self.steps[number] for number in kept], [], []
        for number, step in zip(self.limits.polling(kept), steps, strict=True):
            removed = [fact for fact in step.deletes if fact not in step.adds]
            adds.append(sorted(effect(step.adds, removed).difference(needs[number])))
            deletes.append(sorted(effect(removed, step.adds)))
        start = [number for number, (fact, sign) in enumerate(wanted, 1) if (fact in self.start) == sign]
        return Encoded(
            len(wanted) + 2,
            [ALWAYS, *start],
            [*(needs[number] for number in kept), final],
            [*adds, [len(wanted) + 1]],
            [*deletes, []],
            [*whole_costs(steps), 0],
            steps,
        )


def whole_costs(steps: Sequence[Ground]) -> list[int]:
    """The costs, in a unit that makes them all whole."""
    scale = lcm(*{step.cost.denominator for step in steps})
    costs = [int(step.cost * scale) for step in steps]
    if not 0 <= min(costs, default=0) <= max(costs, default=0) <= MOST_COST:
        raise ReasonerError(f"costs must be from 0 to {MOST_COST:,}, in the unit that makes them all whole numbers")
    return costs
