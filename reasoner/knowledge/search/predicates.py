"""The program's predicates as the parts of a search problem."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing
from functools import partial
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError, listed
from reasoner.core.limits import Limits
from reasoner.knowledge.question import Question
from reasoner.knowledge.search._rules import Rules
from reasoner.prolog._catalogue import imported_from
from reasoner.search._spaces import Space
from reasoner.search.graphs import Graph
from reasoner.search.problems import Leg, Problem, Route
from reasoner.search.working import name_text
from reasoner.syntax.terms import Compound, Term, Variable, flatten
from reasoner.syntax.text import write_term

Shapes = Mapping[str, tuple[tuple[str, ...], ...]]
# The arguments that each role may have, the fullest first. `_rules.py` knows them by these names.
MOVES = (("State", "Action", "Value", "Cost"), ("State", "Value", "Cost"), ("State", "Value"))
SHAPES: Shapes = {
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

    successor: Any
    predecessor: Any
    goal: Any
    heuristic: Any


def goals_for(question: Question, role: str, predicate: Any, shapes: Shapes = SHAPES) -> list[Compound]:
    """A call of the predicate for each of the role's shapes that it has. `p(a)` is `p` with the first argument `a`."""
    name, leading = (predicate.name, predicate.args) if isinstance(predicate, Compound) else (predicate, ())
    if not isinstance(name, str):
        raise ReasonerError(f"the {role} must be the name of a predicate, not `{predicate}`")
    engine = question.kb.prolog
    module = engine.modules.current
    goals = [Compound(name, *leading, *map(Variable, shape)) for shape in shapes[role]]
    keys = [(module, name, len(goal.args)) for goal in goals]
    # The program's own predicates come before any built-in that shares their name.
    own = [goal for goal, key in zip(goals, keys, strict=True) if engine.has(key) or imported_from(engine.program, key)]
    return own or [goal for goal, key in zip(goals, keys, strict=True) if engine.modules.owner_of(*key)]


def goal_for(question: Question, role: str, predicate: Any, notes: list[str], shapes: Shapes = SHAPES) -> Term | None:
    if predicate is None:
        return None
    modules = question.kb.prolog.modules
    if not (goals := goals_for(question, role, predicate, shapes)):
        name, leading = (predicate.name, len(predicate.args)) if isinstance(predicate, Compound) else (predicate, 0)
        wanted = listed(f"{name}/{leading + len(shape)}" for shape in shapes[role])
        raise ReasonerError(f"the {role} needs a predicate {wanted}", hint=modules.suggest(name, 0))
    if len(goals) > 1:
        used, *others = (f"{goal.name}/{len(goal.args)}" for goal in goals)
        notes.append(f"{used} was taken as the {role}, and not {listed(others)}")
    return modules.qualified(goals[0])


def function_for(question: Question, goal: Term | None, default: Any) -> Callable[[Any], Any] | None:
    """The goal as a function of its state: its first answer's value, or True if it has none to give; else `default`."""

    def call(state: Any) -> Any:
        assert goal is not None
        with closing(question.kb.prolog.open(goal, {"State": as_term(state)}, question.limits)) as query:
            return query.values().get("Value", True) if query.next() else default

    return None if goal is None else call


def as_term(state: Any) -> Any:
    return Compound(",", *state) if isinstance(state, tuple) and len(state) == 2 else state


def table_of(question: Question, goal: Term, directed: bool) -> Graph:
    def rows() -> Iterator[tuple[Term, Term, Term]]:
        limits = question.limits
        for count, answer in enumerate(question.kb.prolog.solutions(goal, {}, limits)):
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
    on_demand = True

    def __init__(self, question: Question, starts: list[Term], goals: list[Term], predicates: Roles) -> None:
        notes: list[str] = []
        roles = predicates._asdict().items()
        successor, predecessor, goal, heuristic = (goal_for(question, *role, notes) for role in roles)
        assert successor is not None
        engine = question.kb.prolog
        self.rules = partial(Rules, engine.program, successor, predecessor, goal, heuristic, starts, goals)
        self.notes, self.informed = notes, heuristic is not None
        self.named = all(isinstance(state, str) for state in starts)
        self.acts = Variable("Action") in flatten(successor)
        self.uniform = None if Variable("Cost") in flatten(successor) else True
        self.text = partial(term_text, notation=engine.notation.copy())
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
