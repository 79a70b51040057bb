"""`search` and `compare`."""

from typing import Any

from reasoner.core.errors import ReadError, ReasonerError
from reasoner.knowledge.options import option_nodes
from reasoner.knowledge.question import Question
from reasoner.knowledge.search.predicates import Roles, RuleProblem, function_for, goal_for, goals_for, table_of
from reasoner.search.comparison import tabulate
from reasoner.search.graphs import Graph, GraphProblem
from reasoner.search.maps import Map, MapProblem
from reasoner.search.methods import solve
from reasoner.search.options import GoalTest, Method, Options, Repeats, Ties
from reasoner.search.problems import Problem
from reasoner.search.results import Comparison, Searched
from reasoner.syntax.terms import Compound, Term, Variable, flatten, unflatten
from reasoner.syntax.text import read_term
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, term_of_value


def search(
    question: Question,
    *,
    method: Method | None = None,
    depth: int | None = None,
    weight: float | None = None,
    ties: Ties | None = None,
    goal_test: GoalTest | None = None,
    repeats: Repeats | None = None,
    reopen: bool | None = None,
    expansions: int | None = None,
    successor: Any = None,
    predecessor: Any = None,
    goal: Any = None,
    heuristic: Any = None,
    directed: bool | None = None,
    check: bool = True,
) -> Searched:
    problem = pose(question, Roles(successor, predecessor, goal, heuristic), directed, check)
    options = Options(method, depth, weight, ties, goal_test, repeats, reopen, expansions)
    return solve(problem, options, question.limits, question.explain, question.draw)


def compare(
    question: Question,
    *,
    depth: int | None = None,
    weight: float | None = None,
    ties: Ties | None = None,
    goal_test: GoalTest | None = None,
    repeats: Repeats | None = None,
    reopen: bool | None = None,
    expansions: int | None = None,
    successor: Any = None,
    predecessor: Any = None,
    goal: Any = None,
    heuristic: Any = None,
    directed: bool | None = None,
    check: bool = True,
) -> Comparison:
    problem = pose(question, Roles(successor, predecessor, goal, heuristic), directed, check)
    options = Options(None, depth, weight, ties, goal_test, repeats, reopen, expansions)
    return tabulate(problem, options, question.limits, question.explain, question.draw)


def pose(question: Question, predicates: Roles, directed: bool | None, check: bool) -> Problem:
    predicates = Roles(*map(term_of_value, predicates))
    sides = [side.children for side in question.node.all("states")]
    if len(sides) == 1 and predicates.goal is None:
        raise ReasonerError("this search has no goal", hint="add `to END`, or `with goal = predicate`")
    nodes = [node for side in sides for node in side]
    states = [state_of(question, node) for node in nodes]
    split = len(sides[0])
    if predicates.successor is not None:
        if question.using:
            raise ReasonerError("a search follows either a model or a `successor`, not both", question.using.span)
        refuse(question, "directed", "a table of edges")
        return RuleProblem(question, states[:split], states[split:], predicates)

    refuse(question, "predecessor", "a search with a `successor`")
    notes: list[str] = []
    model = model_for(question, states, directed, notes)
    states = [place_in(model, state) for state in states]
    for state, node in zip(states, nodes, strict=True):
        try:
            model.number(state)
        except ReasonerError as error:
            raise error.at(node.span) from None
    test = function_for(question, goal_for(question, "goal", predicates.goal, notes), False)
    if isinstance(model, Map):
        refuse(question, "heuristic", "graphs and rules: a map has its own")
        return MapProblem(model, states[:split], states[split:], test)
    heuristic = function_for(question, goal_for(question, "heuristic", predicates.heuristic, notes), 0)
    problem = GraphProblem(model, states[:split], states[split:], test, heuristic, check, question.limits)
    problem.notes = [*notes, *problem.notes]
    return problem


def refuse(question: Question, option: str, purpose: str) -> None:
    if written := option_nodes(question.node).get(option):
        raise ReasonerError(f"`{option}` is for {purpose}", written.span)


def model_for(question: Question, states: list[Term], directed: bool | None, notes: list[str]) -> Graph | Map:
    """After `using`, a name that is no graph or map may be a predicate whose answers are edges."""
    if question.using:
        name = name_of(question.using)
        entry = question.kb.models.get(name)
        if not (entry and entry.kind in ("graph", "map")) and goals_for(question, "table of edges", name):
            edges = goal_for(question, "table of edges", name, notes)
            assert edges is not None
            return table_of(question, edges, directed is not False)
    try:
        model: Graph | Map = question.model(
            "graph", "map", fits=lambda model: all(place_in(model, state) in model for state in states)
        )
    except ReasonerError as error:
        error.hint = error.hint or "`using` may also name a predicate of two or three arguments; or give a `successor`"
        raise
    refuse(question, "directed", "a table of edges")
    return model


def place_in(model: Graph | Map, state: Term) -> Any:
    """`(1, 11)` is read as a term, and a map's cells are tuples."""
    is_pair = isinstance(state, Compound) and state.name == ","
    return state.args if isinstance(model, Map) and isinstance(state, Compound) and is_pair else state


def state_of(question: Question, node: Node) -> Term:
    """As everywhere outside clauses, a capitalised name is a constant."""
    if len(node.children) == 1 and node.children[0].kind in ("NAME", "QUOTED") and node.text == node.children[0].text:
        return name_of(node.children[0])
    try:
        symbols = list(flatten(read_term(node.text, question.kb.prolog.notation)))
    except ReadError as error:
        raise ReadError(f"this state is not a term: {error.message}", node.span, error.hint) from None
    if any(isinstance(symbol, Variable) and symbol.name.startswith("_") for symbol in symbols):
        raise ReadError("a state must have no variables", node.span, "to accept many states, use `goal = predicate`")
    return unflatten([symbol.name if isinstance(symbol, Variable) else symbol for symbol in symbols])
