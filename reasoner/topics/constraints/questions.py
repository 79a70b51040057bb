"""`csp`, graphs to colour, and the questions about them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from reasoner.constraints.grounding import Grounder
from reasoner.constraints.models import Colouring, Model, Written, parameters_of, stated
from reasoner.constraints.problem import Problem
from reasoner.constraints.results import Count, Domains, Solution, Solutions
from reasoner.constraints.variables import Variables
from reasoner.core.errors import LimitReached, ReadError, ReasonerError
from reasoner.core.files import InputFile
from reasoner.core.options import with_options_of
from reasoner.core.results import Result
from reasoner.formats.dimacs import read_graph
from reasoner.knowledge.question import Question
from reasoner.syntax.terms import Compound

Answer = TypeVar("Answer", bound=Result)
csp = Written


def load_colouring(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    return partial(question.define, name, "csp", Colouring(*read_graph(path)))


def answered(question: Question, ask: Callable[[Problem], Answer]) -> Answer:
    node, program, limits = question.node, question.predicates, question.limits
    model: Model = question.model("csp", name=node.children[0])

    def predicates(name: str, values: Sequence[Any]) -> bool:
        return program.holds(program.qualified(Compound(name, *values)), limits)

    arguments, constants = {}, Grounder(Variables(), predicates, limits)
    for name, value in parameters_of(node).items():
        if value is None:
            raise ReadError(f"`{name}` needs a value, as in `{name} = 4`", node.children[1].span)
        arguments[name] = constants.written(value)
    problem, grounder = model.instance(arguments, predicates, limits)
    answer = ask(problem.extended(each for given in node.all("given") for each in stated(grounder, given)))
    return replace(answer, notes=[*answer.notes, *model.notes]) if model.notes else answer


@with_options_of(Problem.solve)
def solve(question: Question, **options: Any) -> Solution:
    return answered(question, partial(Problem.solve, **question.manner, **options))


@with_options_of(Problem.count)
def count(question: Question, **options: Any) -> Count:
    return answered(question, partial(Problem.count, explain=question.explain, limits=question.limits, **options))


@with_options_of(Problem.solutions)
def solutions(question: Question, *, limit: int = 20, **options: Any) -> Solutions:
    if limit < 1:
        raise ReasonerError("`limit` must be at least 1")

    def listing(problem: Problem) -> Solutions:
        found: list[dict[str, Any]] = []
        try:
            for solution in problem.solutions(limits=question.limits, **options):
                if len(found) == limit:
                    return Solutions(status="yes", solutions=found, more=True)
                found.append(solution)
                question.limits.require(len(found) * (300 + 60 * problem.variables.count), "this list of solutions")
        except LimitReached as reached:
            return Solutions(status="unknown", solutions=found, reason=reached.message)
        return Solutions(status="yes" if found else "no", solutions=found, more=False)

    return answered(question, listing)


@with_options_of(Problem.propagate)
def propagate(question: Question, **options: Any) -> Domains:
    return answered(question, partial(Problem.propagate, **question.manner, **options))
