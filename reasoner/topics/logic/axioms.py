"""The knowledge base's axioms."""

from typing import TYPE_CHECKING

from reasoner.core.collector import collector_paused
from reasoner.core.errors import ReasonerError, did_you_mean
from reasoner.core.results import Result
from reasoner.knowledge.question import Question
from reasoner.logic.clauses import Premise
from reasoner.syntax.formulas import Formula, atoms, check_depth

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

# What the knowledge base remembers: premises, the goals of TPTP files, and the contents of DIMACS files.
AXIOMS, CONJECTURES, NUMBERED = "axioms", "conjectures", "numbered clauses"
# Of axioms in a listing, and of names that are compared with a mistyped one.
MOST_LISTED, MOST_COMPARED = 1000, 10_000


def add_axiom(knowledge: "Knowledge", formula: Formula, name: str = "") -> None:
    """Its free variables are universal."""
    knowledge.remember(AXIOMS, Premise(check_depth(formula), name))


def axiom(question: Question) -> None:
    with collector_paused():
        for premise in question.subject:
            question.knowledge.remember(AXIOMS, premise)


def named(question: Question) -> list[Premise]:
    """The axioms with the names that the statement gives. Each name must be some axiom's."""
    axioms = question.knowledge.remembered(AXIOMS)
    known = {premise.name for premise in axioms} - {""}
    for name, node in question.subject.items():
        if name not in known:
            hint = did_you_mean(name, sorted(known)[:MOST_COMPARED]) or "an axiom is named as in `axiom name: F.`"
            raise ReasonerError(f"there is no axiom called `{name}`", node.span, hint)
    return [premise for premise in axioms if premise.name in question.subject]


def described(verb: str, axioms: list[Premise], limit: int) -> Result:
    from reasoner.logic.results import Axioms

    shown = [{"name": premise.name, "formula": str(premise.formula)} for premise in axioms[:limit]]
    return Axioms(verb=verb, count=len(axioms), axioms=shown)


def listing(question: Question, *, limit: int = MOST_LISTED) -> Result:
    if limit < 0:
        raise ReasonerError(f"limit must be at least 0, not {limit}")
    return described("axioms", named(question) if question.subject else question.knowledge.remembered(AXIOMS), limit)


def withdraw(question: Question) -> Result:
    gone, items = named(question), question.knowledge.items
    items[AXIOMS] = [item for item in items[AXIOMS] if item[1].name not in question.subject]
    return described("withdraw", gone, MOST_LISTED)


def known_to_axioms(knowledge: "Knowledge", name: str, arity: int) -> str | None:
    mentioned = (atom for premise in knowledge.remembered(AXIOMS) for atom in atoms(premise.formula))
    if any(atom.name == name and len(atom.args) == arity for atom in mentioned):
        return f"only axioms mention {name}/{arity}, and `?-` never sees them: ask with `prove`"
    return None
