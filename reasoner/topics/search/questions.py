"""`search` and `compare`."""

from typing import Any

from reasoner.core.errors import ReadError, ReasonerError
from reasoner.core.options import with_options_of
from reasoner.knowledge.question import Question
from reasoner.search.comparison import tabulate
from reasoner.search.graphs import Graph, GraphProblem
from reasoner.search.maps import Map, MapProblem
from reasoner.search.methods import solve
from reasoner.search.options import Options
from reasoner.search.problems import Problem
from reasoner.search.results import Comparison, Searched
from reasoner.syntax.terms import Compound, Term, Variable, flatten, unflatten
from reasoner.syntax.text import read_term
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, term_of_value
from reasoner.topics.search.predicates import SHAPES, Roles, RuleProblem, function_for, goal_for, table_of


@with_options_of(Options, Roles)
def search(question: Question, *, directed: bool | None = None, check: bool = True, **options: Any) -> Searched:
    problem = pose(question, options, directed, check)
    return solve(problem, Options(**options), question.limits, question.explain, question.draw)


@with_options_of(Options, Roles, without=("method",))
def compare(question: Question, *, directed: bool | None = None, check: bool = True, **options: Any) -> Comparison:
    problem = pose(question, options, directed, check)
    return tabulate(problem, Options(**options), question.limits, question.explain, question.draw)


def pose(question: Question, options: dict[str, Any], directed: bool | None, check: bool) -> Problem:
    """The problem that the question states. The options that name predicates are taken out of `options`."""
    predicates = Roles(*(term_of_value(options.pop(role, None)) for role in Roles._fields))
    sides = [side.children for side in question.node.all("states")]
    if len(sides) == 1 and predicates.goal is None:
        raise ReasonerError("this search has no goal", hint="add `to END`, or `with goal = predicate`")
    nodes = [node for side in sides for node in side]
    states = [state_of(question, node) for node in nodes]
    split = len(sides[0])
    if predicates.successor is not None:
        if question.using:
            raise ReasonerError("a search follows either a model or a `successor`, not both", question.using.span)
        question.refuse("for a table of edges", "directed")
        return RuleProblem(question, states[:split], states[split:], predicates)

    question.refuse("for a search with a `successor`", "predecessor")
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
        question.refuse("for graphs and rules: a map has its own", "heuristic")
        return MapProblem(model, states[:split], states[split:], test)
    heuristic = function_for(question, goal_for(question, "heuristic", predicates.heuristic, notes), 0)
    problem = GraphProblem(model, states[:split], states[split:], test, heuristic, check, question.limits)
    problem.notes = [*notes, *problem.notes]
    return problem


def model_for(question: Question, states: list[Term], directed: bool | None, notes: list[str]) -> Graph | Map:
    """After `using`, a name that is no graph or map may be a predicate whose answers are edges."""
    if question.using:
        name = name_of(question.using)
        entry = question.knowledge.models.get(name)
        if not (entry and entry.kind in ("graph", "map")) and question.predicates.goals_for(
            "table of edges", name, SHAPES["table of edges"]
        ):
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
    question.refuse("for a table of edges", "directed")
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
        symbols = list(flatten(read_term(node.text, question.predicates.notation)))
    except ReadError as error:
        raise ReadError(f"this state is not a term: {error.message}", node.span, error.hint) from None
    if any(isinstance(symbol, Variable) and symbol.name.startswith("_") for symbol in symbols):
        raise ReadError("a state must have no variables", node.span, "to accept many states, use `goal = predicate`")
    return unflatten([symbol.name if isinstance(symbol, Variable) else symbol for symbol in symbols])
