"""The program's predicates as the parts of a search problem."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from functools import partial
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.knowledge.predicates import Shapes
from reasoner.knowledge.question import Question
from reasoner.search._spaces import Space
from reasoner.search.graphs import Graph
from reasoner.search.problems import Leg, Problem, Route
from reasoner.search.working import name_text
from reasoner.syntax.terms import Compound, Term, Variable, flatten
from reasoner.syntax.text import write_term
from reasoner.topics.search._rules import Rules

# The arguments that each role may have, the fullest first. `_rules.py` knows them by these names.
MOVES = (("State", "Action", "Value", "Cost"), ("State", "Value", "Cost"), ("State", "Value"))
SHAPES: dict[str, Shapes] = {
    "successor": MOVES,
    "predecessor": MOVES,
    "goal": (("State",),),
    "heuristic": (("State", "Value"),),
    "table of edges": MOVES[1:],
}
# What Python needs for a row of a table, on its way into a graph.
EDGE_BYTES = 300


class Roles(NamedTuple):
    """The predicates that a question names, or None."""

    successor: Any = None
    predecessor: Any = None
    goal: Any = None
    heuristic: Any = None


def goal_for(question: Question, role: str, predicate: Any, notes: list[str]) -> Term | None:
    """The call of the predicate that an option names, if it names one."""
    return None if predicate is None else question.predicates.goal_for(role, predicate, SHAPES[role], notes)


def function_for(question: Question, goal: Term | None, default: Any) -> Callable[[Any], Any] | None:
    """The goal as a function of its state: its first answer's value, or True if it has none to give; else `default`."""

    def call(state: Any) -> Any:
        assert goal is not None
        answer = question.predicates.first(goal, {"State": as_term(state)}, question.limits)
        return default if answer is None else answer.get("Value", True)

    return None if goal is None else call


def as_term(state: Any) -> Any:
    return Compound(",", *state) if isinstance(state, tuple) and len(state) == 2 else state


def table_of(question: Question, goal: Term, directed: bool) -> Graph:
    """The graph whose edges are a goal's answers."""

    def rows() -> Iterator[tuple[Term, Term, Term]]:
        limits = question.limits
        for count, answer in enumerate(question.predicates.solutions(goal, {}, limits)):
            if not count & 1023:
                limits.poll()
                limits.require(count * EDGE_BYTES, "the table of edges")
            source, target = answer["State"], answer["Value"]
            if not (type(source) in (str, int) and type(target) in (str, int)):
                check_vertices(source, target)
            yield source, target, answer.get("Cost", 1)

    return Graph(rows(), directed)


def check_vertices(*vertices: Term) -> None:
    for vertex in vertices:
        if isinstance(vertex, list) or any(isinstance(part, Variable) for part in flatten(vertex)):
            message = f"a table of edges cannot have the vertex {write_term(vertex):.80}"
            raise ReasonerError(message, hint="for rules, and for states that are lists, use `with successor = …`")


class RuleProblem(Problem):
    """A search whose moves, goal test and heuristic are predicates."""

    on_demand = True

    def __init__(self, question: Question, starts: list[Term], goals: list[Term], predicates: Roles) -> None:
        notes: list[str] = []
        roles = predicates._asdict().items()
        successor, predecessor, goal, heuristic = (goal_for(question, *role, notes) for role in roles)
        assert successor is not None
        self.rules = partial(
            Rules, question.predicates.compiled, successor, predecessor, goal, heuristic, starts, goals
        )
        self.notes, self.informed = notes, heuristic is not None
        self.named = all(isinstance(state, str) for state in starts)
        self.acts = Variable("Action") in flatten(successor)
        self.uniform = None if Variable("Cost") in flatten(successor) else True
        self.text = partial(term_text, notation=question.predicates.notation.copy())
        if goal is not None or predecessor is None:
            self.irreversible = "the goal states after `to`, and a `predecessor`"
        elif self.acts != (Variable("Action") in flatten(predecessor)):
            raise ReasonerError("the successor and the predecessor must both give an action, or neither")

    def space(self, limits: Limits, reversible: bool, jumps: bool) -> AbstractContextManager[Space]:
        return closing(self.rules(limits))

    def route(self, space: Space, start: Any, legs: list[Leg]) -> Route:
        actions = [space.value(label) for label, _, _ in legs] if self.acts else None
        cost = sum(cost if space.fractional else int(cost) for _, cost, _ in legs)
        return Route([start, *(leg[2] for leg in legs)], actions, cost)


def term_text(state: Term, notation: Any) -> str:
    return name_text(state) if isinstance(state, str) else write_term(state, notation, 999)
