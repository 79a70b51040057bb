"""Loading TPTP and DIMACS files."""

from collections.abc import Callable

from reasoner.core.files import InputFile
from reasoner.knowledge.logic.axioms import AXIOMS, CONJECTURES, NUMBERED
from reasoner.knowledge.question import Question
from reasoner.prolog.system import check_readable


def load_tptp(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.tptp import read_tptp

    kb = question.kb
    problem = read_tptp(path, lambda included: check_readable(kb.prolog, included, included))

    def install() -> None:
        for premise in problem.premises:
            kb.remember(AXIOMS, premise)
        for conjecture in problem.conjectures:
            kb.remember(CONJECTURES, conjecture)

    return install


def load_dimacs(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.dimacs import read_dimacs

    cnf = read_dimacs(path)
    return lambda: question.kb.remember(NUMBERED, cnf)
