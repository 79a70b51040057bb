"""The program's predicates as transitions, rewards, sensors and agent programs."""

from collections import deque
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.decisions.labels import as_term, label_of, written_label
from reasoner.decisions.model import MDP, Row
from reasoner.decisions.notation import Recipe
from reasoner.knowledge.amounts import as_number
from reasoner.knowledge.predicates import Shapes
from reasoner.knowledge.question import Question
from reasoner.syntax.terms import Compound, Term, Variable, flatten
from reasoner.syntax.text import write_term

SHAPES: dict[str, Shapes] = {
    "transition": (
        ("State", "Action", "Next", "Chance", "Reward"),
        ("State", "Action", "Next", "Chance"),
        ("State", "Action", "Next"),
    ),
    "reward": (("State", "Action", "Next", "Reward"), ("State", "Action", "Reward"), ("State", "Reward")),
    "sensor": (("State", "Percept"),),
    "policy": (("State", "Action"),),
    "program": (("Percept", "Memory", "Action", "Remembered"), ("Percept", "Action")),
}
# About what a transition takes on its way into a model, for the memory limit.
ROW_BYTES = 600


class Role:
    """A predicate in one of the shapes that its role allows."""

    def __init__(self, question: Question, role: str, predicate: Any) -> None:
        if not isinstance(predicate, str | Compound):
            raise ReasonerError(f"the {role} must be the name of a predicate, not `{predicate}`")
        self.notes: list[str] = []
        self.predicates, self.limits = question.predicates, question.limits
        self.goal = goal = self.predicates.goal_for(role, predicate, SHAPES[role], self.notes)
        self.names = {part.name for part in flatten(goal) if isinstance(part, Variable)}

    def given(self, values: dict[str, Any]) -> dict[str, Term]:
        return {name: as_term(value) for name, value in values.items() if name in self.names}

    def answers(self, **values: Any) -> Iterator[dict[str, Term]]:
        return self.predicates.solutions(self.goal, self.given(values), self.limits)

    def first(self, **values: Any) -> dict[str, Term] | None:
        return self.predicates.first(self.goal, self.given(values), self.limits)

    def function(self, source: str, result: str) -> Callable[[Any], Any]:
        """It gives None where the predicate fails."""

        def call(value: Any) -> Any:
            answer = self.first(**{source: value})
            return None if answer is None else label_in(answer, result)

        return call


def label(value: Any) -> Any:
    """A written option as a state or action, or None if it was not given."""
    return None if value is None else written_label(value)


def can_serve(question: Question, role: str, predicate: Any) -> bool:
    """Whether the program has this predicate in a shape that suits the role."""
    return bool(question.predicates.goals_for(role, predicate, SHAPES[role]))


def label_in(answer: dict[str, Term], name: str) -> Any:
    if isinstance(term := answer.get(name, Variable()), Variable):
        raise ReasonerError(f"the predicate succeeded, but left its argument `{name}` unbound")
    return label_of(term)


def number_in(answer: dict[str, Term], name: str) -> Any:
    if isinstance(number := as_number(term := answer.get(name, Variable())), int | float | Fraction):
        return number
    what = "probability" if name == "Chance" else "reward"
    raise ReasonerError(f"a {what} must be a number or a fraction such as 1/3, not {write_term(term):.80}")


def explored(question: Question, recipe: Recipe) -> MDP:
    """The states that the starts lead to; or with no start, all that the predicate gives for an unbound state."""
    moves = Role(question, "transition", recipe.transition)
    rewards = None if recipe.reward is None else Role(question, "reward", recipe.reward)
    if rewards and "Reward" in moves.names:
        raise ReasonerError(f"`{recipe.transition}` already gives the reward, as its last argument")
    limits, rows = question.limits, list[Row]()
    seen = dict.fromkeys(recipe.start or ())
    pending: deque[dict[str, Any]] = deque([{"State": state} for state in seen] or [{}])
    while pending:
        asked = pending.popleft()
        for answer in moves.answers(**asked):
            limits.poll(1)
            limits.require(len(rows) * ROW_BYTES, "the mdp")
            state = asked["State"] if asked else label_in(answer, "State")
            action, target = label_in(answer, "Action"), label_in(answer, "Next")
            paying = rewards.first(State=state, Action=action, Next=target) if rewards else answer
            reward = number_in(paying, "Reward") if paying and "Reward" in (rewards or moves).names else 0
            rows.append((state, action, target, number_in(answer, "Chance") if "Chance" in moves.names else 1, reward))
            if asked and target not in seen:
                seen[target] = None
                pending.append({"State": target})
    if not rows:
        raise ReasonerError(f"`{recipe.transition}` has no answer{' for the start' * bool(seen)}")
    return MDP(limits.polling(rows), recipe.discount, recipe.start)


def remembering(role: Role) -> Callable[[Any, Any], tuple[Any, Any]]:
    """A predicate of four arguments as a function from (percept, memory) to (action, memory)."""

    def call(percept: Any, memory: Any) -> tuple[Any, Any]:
        answer = role.first(Percept=percept, Memory=memory)
        return (None, memory) if answer is None else (label_in(answer, "Action"), answer.get("Remembered", Variable()))

    return call
