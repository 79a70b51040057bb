"""`strips`, `plan`, and the loading of PDDL."""

from collections.abc import Callable
from typing import Any

from reasoner.core.files import InputFile
from reasoner.core.options import with_options_of
from reasoner.formats.pddl import read_pddl
from reasoner.knowledge.question import Question
from reasoner.planning import planner
from reasoner.planning.tasks import Task
from reasoner.syntax.tree import Node

# A problem finds its domain by the name inside the file, whatever that was loaded as.
DOMAINS = "pddl domains"


def strips(node: Node) -> Task:
    # PDDL has no use for the reader of formulas, which takes a while to import.
    from reasoner.planning.notation import read_strips

    return read_strips(node)


def load_pddl(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    domain, task = read_pddl(path, question.knowledge.remembered(DOMAINS), question.limits)

    def define() -> None:
        if domain:
            question.knowledge.remember(DOMAINS, domain)
        question.define(name, "strips" if task else "domain", task or domain)

    return define


@with_options_of(planner.plan)
def plan(question: Question, **options: Any) -> planner.Planned:
    return planner.plan(question.model("strips", name=question.node.children[0]), **options, **question.manner)
