"""The knowledge base's axioms."""

from typing import TYPE_CHECKING

from reasoner.knowledge.question import Question
from reasoner.logic.clauses import Premise
from reasoner.syntax.formulas import Formula, atoms, check_depth

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

# What the knowledge base remembers: premises, the goals of TPTP files, and the contents of DIMACS files.
AXIOMS, CONJECTURES, NUMBERED = "axioms", "conjectures", "numbered clauses"


def add_axiom(knowledge: "Knowledge", formula: Formula, name: str = "") -> None:
    """Its free variables are universal."""
    knowledge.remember(AXIOMS, Premise(check_depth(formula), name))


def axiom(question: Question) -> None:
    question.knowledge.remember(AXIOMS, question.subject)


def known_to_axioms(knowledge: "Knowledge", name: str, arity: int) -> str | None:
    mentioned = (atom for premise in knowledge.remembered(AXIOMS) for atom in atoms(premise.formula))
    if any(atom.name == name and len(atom.args) == arity for atom in mentioned):
        return f"only axioms mention {name}/{arity}, and `?-` never sees them: ask with `prove`"
    return None
