"""The knowledge base's axioms."""

from typing import TYPE_CHECKING

from reasoner.core.errors import ReasonerError
from reasoner.knowledge.question import Question
from reasoner.logic.clauses import Premise
from reasoner.syntax.formulas import Formula, atoms, check_depth

if TYPE_CHECKING:
    from reasoner.knowledge.base import KnowledgeBase

# What the knowledge base remembers: premises, the goals of TPTP files, and the contents of DIMACS files.
AXIOMS, CONJECTURES, NUMBERED = "axioms", "conjectures", "numbered clauses"


def refuse_using(question: Question) -> None:
    if question.using:
        raise ReasonerError("a statement about formulas uses no model", question.using.span)


def add_axiom(kb: "KnowledgeBase", formula: Formula, name: str = "") -> None:
    """Its free variables are universal."""
    kb.remember(AXIOMS, Premise(check_depth(formula), name))


def axiom(question: Question) -> None:
    refuse_using(question)
    question.kb.remember(AXIOMS, question.subject)


def known_to_axioms(kb: "KnowledgeBase", name: str, arity: int) -> str | None:
    mentioned = (atom for premise in kb.remembered(AXIOMS) for atom in atoms(premise.formula))
    if any(atom.name == name and len(atom.args) == arity for atom in mentioned):
        return f"only axioms mention {name}/{arity}, and `?-` never sees them: ask with `prove`"
    return None
