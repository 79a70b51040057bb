"""Loading TPTP and DIMACS files."""

from collections.abc import Callable

from reasoner.core.files import InputFile
from reasoner.knowledge.question import Question
from reasoner.topics.logic.axioms import AXIOMS, CONJECTURES, NUMBERED


def load_tptp(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.tptp import read_tptp

    knowledge = question.knowledge
    problem = read_tptp(path, question.check_readable)

    def install() -> None:
        for premise in problem.premises:
            knowledge.remember(AXIOMS, premise._replace(is_symbolic=True))
        for conjecture in problem.conjectures:
            knowledge.remember(CONJECTURES, conjecture)

    return install


def load_dimacs(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.dimacs import read_dimacs

    cnf = read_dimacs(path)
    return lambda: question.knowledge.remember(NUMBERED, cnf)
