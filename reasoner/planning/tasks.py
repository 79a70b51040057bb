"""A planning task as it was written, and what it means to take an action in it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from reasoner.core.errors import InternalError
from reasoner.core.limits import Limits
from reasoner.syntax.terms import Variable

Object: TypeAlias = str | int
# A predicate or function, and then its arguments: ("on", "a", "b").
Fact: TypeAlias = tuple[Object, ...]
Cost: TypeAlias = int | Fraction
# The predicate that holds between an object and itself, in every state.
EQUALS = "="


class Literal(NamedTuple):
    """An atom or its negation. In an action, an argument may be a parameter."""

    name: str
    args: tuple[Object | Variable, ...] = ()
    positive: bool = True

    def fact(self, values: Mapping[Variable, Object]) -> Fact:
        return self.name, *[values[arg] if isinstance(arg, Variable) else arg for arg in self.args]

    def holds(self, state: Collection[Fact], values: Mapping[Variable, Object]) -> bool:
        fact = self.fact(values)
        return (fact[1] == fact[2] if self.name == EQUALS else fact in state) == self.positive

    def __str__(self) -> str:
        if self.name == EQUALS:
            return (" = " if self.positive else " ≠ ").join(map(str, self.args))
        return ("" if self.positive else "¬") + fact_text((self.name, *map(str, self.args)))


class Action(NamedTuple):
    """An action schema. `parameters` gives the objects that each may be.

    Its cost is the sum of `costs`: numbers, and functions whose values the task gives. Where one has no value, the
    action cannot be taken.
    """

    name: str
    parameters: Mapping[Variable, Collection[Object]]
    preconditions: Sequence[Literal]
    effects: Sequence[Literal]
    costs: Sequence[Cost | Literal] = (1,)


class Step(NamedTuple):
    """An action with an object for each parameter."""

    action: Action
    arguments: tuple[Object, ...]

    def __str__(self) -> str:
        return fact_text((self.action.name, *self.arguments))


class Task(NamedTuple):
    """Actions, a start and a goal. Whatever the start does not list is false."""

    actions: Sequence[Action]
    start: Sequence[Fact]
    goal: Sequence[Literal]
    values: Mapping[Fact, Cost] = {}
    notes: Sequence[str] = ()

    def replay(self, steps: Iterable[Step], limits: Limits) -> Iterator[tuple[Cost, Collection[Fact]]]:
        """Each step's cost and the state after it, which the next step changes. It raises unless they are a plan.

        This is the check of every plan, so it uses nothing of the grounding or the search.
        """
        state = dict.fromkeys(self.start)
        for step in limits.polling(steps):
            action = step.action
            values = dict(zip(action.parameters, step.arguments, strict=True))
            is_typed = all(value in action.parameters[parameter] for parameter, value in values.items())
            if not (is_typed and all(literal.holds(state, values) for literal in action.preconditions)):
                raise InternalError(f"the plan's step {step} cannot be taken")
            # What an action both deletes and adds is true afterwards.
            for effect in action.effects:
                if not effect.positive:
                    state.pop(effect.fact(values), None)
            state.update((effect.fact(values), None) for effect in action.effects if effect.positive)
            costs = [self.values[part.fact(values)] if isinstance(part, Literal) else part for part in action.costs]
            yield sum(costs), state
        if not all(literal.holds(state, {}) for literal in self.goal):
            raise InternalError("the plan does not reach the goal")


def fact_text(fact: Fact) -> str:
    return f"{fact[0]}({', '.join(map(str, fact[1:]))})" if len(fact) > 1 else str(fact[0])
