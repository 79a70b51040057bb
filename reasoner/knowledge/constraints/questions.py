"""`csp`, graphs to colour, and the questions about them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from reasoner.constraints.grounding import Grounder
from reasoner.constraints.models import Colouring, Model, Written, parameters_of, stated
from reasoner.constraints.problem import Problem
from reasoner.constraints.results import Count, Domains, Solution, Solutions
from reasoner.constraints.solving import Complete, Inference, Method, ValueOrder, VariableOrder
from reasoner.constraints.variables import Variables
from reasoner.core.errors import LimitReached, ReadError, ReasonerError
from reasoner.core.files import InputFile
from reasoner.core.results import Result
from reasoner.formats.dimacs import read_graph
from reasoner.knowledge.question import Question
from reasoner.syntax.terms import Compound

Answer = TypeVar("Answer", bound=Result)
csp = Written


def load_colouring(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    return partial(question.kb.define, name, "csp", Colouring(*read_graph(path)))


def answered(question: Question, ask: Callable[[Problem], Answer]) -> Answer:
    node, engine, limits = question.node, question.kb.prolog, question.limits
    if question.using:
        raise ReasonerError("this question names its problem, and so takes no `using`", question.using.span)
    model: Model = question.model("csp", name=node.children[0])

    def predicates(name: str, values: Sequence[Any]) -> bool:
        return engine.holds(engine.modules.qualified(Compound(name, *values)), {}, limits)

    arguments, constants = {}, Grounder(Variables(), predicates, limits)
    for name, value in parameters_of(node).items():
        if value is None:
            raise ReadError(f"`{name}` needs a value, as in `{name} = 4`", node.children[1].span)
        arguments[name] = constants.written(value)
    problem, grounder = model.instance(arguments, predicates, limits)
    answer = ask(problem.extended(each for given in node.all("given") for each in stated(grounder, given)))
    return replace(answer, notes=[*answer.notes, *model.notes]) if model.notes else answer


def solve(
    question: Question,
    *,
    method: Method = "backtracking",
    inference: Inference = "strong",
    variable_order: VariableOrder | None = None,
    value_order: ValueOrder = "declared",
    start: dict[str, Any] | list[Any] | None = None,
    steps: int | None = None,
    seed: int = 0,
) -> Solution:
    options: dict[str, Any] = {"inference": inference, "variable_order": variable_order, "value_order": value_order}
    options |= {"explain": question.explain, "draw": question.draw, "limits": question.limits}
    return answered(question, partial(Problem.solve, method=method, start=start, steps=steps, seed=seed, **options))


def count(
    question: Question,
    *,
    method: Complete = "backtracking",
    inference: Inference = "strong",
    variable_order: VariableOrder | None = None,
    value_order: ValueOrder = "declared",
) -> Count:
    options: dict[str, Any] = {"inference": inference, "variable_order": variable_order, "value_order": value_order}
    options |= {"explain": question.explain, "limits": question.limits}
    return answered(question, partial(Problem.count, method=method, **options))


def solutions(
    question: Question,
    *,
    limit: int = 20,
    method: Complete = "backtracking",
    inference: Inference = "strong",
    variable_order: VariableOrder | None = None,
    value_order: ValueOrder = "declared",
) -> Solutions:
    if limit < 1:
        raise ReasonerError("`limit` must be at least 1")
    options: dict[str, Any] = {"inference": inference, "variable_order": variable_order, "value_order": value_order}

    def listing(problem: Problem) -> Solutions:
        found: list[dict[str, Any]] = []
        try:
            for solution in problem.solutions(method=method, limits=question.limits, **options):
                if len(found) == limit:
                    return Solutions(status="yes", solutions=found, more=True)
                found.append(solution)
                question.limits.require(len(found) * (300 + 60 * problem.variables.count), "this list of solutions")
        except LimitReached as reached:
            return Solutions(status="unknown", solutions=found, reason=reached.message)
        return Solutions(status="yes" if found else "no", solutions=found, more=False)

    return answered(question, listing)


def propagate(question: Question, *, inference: Inference | None = None) -> Domains:
    options: dict[str, Any] = {"explain": question.explain, "draw": question.draw, "limits": question.limits}
    return answered(question, partial(Problem.propagate, inference=inference, **options))
