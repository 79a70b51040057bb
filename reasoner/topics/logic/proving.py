"""`prove`, `valid`, `satisfiable` and `equivalent`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from reasoner.core.errors import LimitReached, ReasonerError, near
from reasoner.core.files import name_parts
from reasoner.core.options import with_options_of
from reasoner.core.results import Result
from reasoner.knowledge.question import Question
from reasoner.logic import prover
from reasoner.logic.clauses import Premise
from reasoner.logic.numbered import as_premises, refute_numbered
from reasoner.logic.proofs import as_graph
from reasoner.logic.prover import TEXTBOOK, Method, Solver
from reasoner.logic.relevance import symbols_of
from reasoner.logic.results import Found, Proof
from reasoner.syntax.formulas import And, Formula, Iff, atoms, joined
from reasoner.topics.logic.axioms import AXIOMS, CONJECTURES, NUMBERED
from reasoner.topics.logic.program import ProgramPremises

# For finding steps to draw, once the answer is known.
SECONDS_FOR_STEPS = 5.0


@with_options_of(prover.prove, without=("facts",))
def prove(question: Question, **options: Any) -> Result:
    goal, premises = question.subject
    if goal is None and (conjectures := question.knowledge.remembered(CONJECTURES)):
        goal = joined(And, conjectures)
    elif goal is None and not (question.knowledge.remembered(AXIOMS) or question.knowledge.remembered(NUMBERED)):
        if not any(file.path and name_parts(file.path)[1] in (".p", ".tptp") for file in question.knowledge.files):
            raise ReasonerError("there is nothing to prove", hint="give a goal, or load a TPTP or DIMACS file first")
    return prove_formula(question, goal, premises, **options)


def prove_formula(
    question: Question,
    goal: Formula | None,
    premises: Sequence[Formula] | None = None,
    *,
    answers: int = 1,
    strategy: Method = "auto",
    proof: bool = False,
) -> Proof:
    """From these premises, or else from the knowledge base's axioms and program."""
    if question.draw and strategy not in TEXTBOOK:
        return pictured(
            question,
            lambda asked, steps: prove_formula(
                asked, goal, premises, answers=answers, strategy=strategy, proof=proof or steps
            ),
        )
    limits = prover.with_default_timeout(question.limits)
    proof = proof or question.explain
    options: dict[str, Any] = {"answers": answers, "strategy": strategy, "proof": proof, "draw": question.draw}
    if premises is not None:
        given = [Premise(formula) for formula in premises]
        result = prover.prove(goal, given, **options, limits=limits)
        return apart_from_axioms(question, annotated(question, result, goal, given, True, strategy), [goal, *premises])
    if goal is None and strategy not in TEXTBOOK and (quick := numbered_only(question, proof)) is not None:
        return quick
    question.knowledge.make_waiting_facts(question.limits)
    axioms, program = all_axioms(question), ProgramPremises(question.predicates, limits)
    given = [*axioms, *program.premises]
    conjectures = question.knowledge.remembered(CONJECTURES)
    is_loaded = goal is not None and bool(conjectures) and goal == joined(And, conjectures)
    asked = Premise(goal, is_symbolic=True) if goal and is_loaded else goal
    result = prover.prove(asked, given, **options, limits=limits, facts=program.tables)
    if result.status == "not_entailed" and (missing := program.missing(goal, axioms, conjectures)):
        return Proof(status="unknown", reason=missing)
    if (
        result.status == "proved"
        and len(result.answers or ()) < answers > 1
        and (missing := program.missing(goal, axioms, conjectures))
    ):
        result = replace(result, notes=[*result.notes, f"there may be more answers: {missing}"])
    return annotated(question, result, goal, given, not program.tables and not program.left_out, strategy)


def apart_from_axioms(question: Question, result: Found, formulas: Sequence[Formula | None]) -> Found:
    """A model may be one that the axioms rule out. If they speak of the same things, a note says so."""
    if result.status not in ("not_entailed", "independent") or not (axioms := question.knowledge.remembered(AXIOMS)):
        return result
    names = {atom.name for formula in formulas if formula for atom in atoms(formula)}
    if not any(atom.name in names for axiom in axioms for atom in atoms(axiom.formula)):
        return result
    return replace(result, notes=[*result.notes, f"this leaves out the axioms: `{result.kind}` with no `⊢` uses them"])


def pictured(question: Question, attempt: Callable[[Question, bool], Proof]) -> Proof:
    """The SAT solver's refutations have no steps. Looking for some, to draw them, must not change the answer."""
    question = replace(question, draw=False)
    result = attempt(question, False)
    lines = result.proof
    if result.status == "proved" and not lines:
        with suppress(LimitReached):
            lines = attempt(replace(question, limits=question.limits.within(SECONDS_FOR_STEPS)), True).proof
    return replace(result, pictures=[as_graph(lines)]) if lines else result


def all_axioms(question: Question) -> list[Premise]:
    numbered = [premise for cnf in question.knowledge.remembered(NUMBERED) for premise in as_premises(cnf.clauses)]
    return [*question.knowledge.remembered(AXIOMS), *numbered]


def numbered_only(question: Question, proof: bool) -> Proof | None:
    """The answer, if all the axioms are DIMACS clauses and no resolution steps turn out to be needed."""
    files = question.knowledge.remembered(NUMBERED)
    if not files or proof or question.knowledge.remembered(AXIOMS):
        return None
    clauses = [clause for cnf in files for clause in cnf.clauses]
    return refute_numbered(clauses, max(cnf.variables for cnf in files), question.limits)


def annotated(
    question: Question,
    result: Proof,
    goal: Formula | None,
    premises: Sequence[Premise],
    hints: bool = True,
    strategy: Method = "auto",
) -> Proof:
    """With the conversion to clauses, for `explain`, and a hint about a name that only the goal has."""
    if question.explain and not result.explanation:
        from reasoner.logic.tutor.conversion import with_working

        result = with_working(result, goal, premises, strategy, question.limits)
    if hints and goal and premises and result.status != "proved" and (hint := unknown_name(goal, premises)):
        result = replace(result, notes=[*result.notes, hint])
    return result


def unknown_name(goal: Formula, premises: Sequence[Premise]) -> str | None:
    def name_of(symbol: object) -> str:
        return str(symbol[0] if isinstance(symbol, tuple) else symbol)

    known = {symbol for premise in premises for symbol in symbols_of(premise.formula)}
    names = {name_of(symbol).lower(): name_of(symbol) for symbol in sorted(known, key=repr)}
    for symbol in sorted((s for s in symbols_of(goal) - known if not isinstance(s, int | float)), key=repr):
        name = name_of(symbol)
        if any(name_of(other) == name for other in known):
            return f"the premises use `{name}` only with another number of arguments"
        if similar := near(name.lower(), list(names)[:10_000]):
            return f"no premise has `{name}`: did you mean `{names[similar[0]]}`?"
        asking = f"; to ask for a value, write `?{name}`" if isinstance(symbol, str) and name[:1].isupper() else ""
        return f"no premise has `{name}`{asking}"
    return None


def valid(question: Question) -> Result:
    return prover.as_verdict("valid", prove_formula(question, question.subject[0], []), question.explain)


def equivalent(question: Question) -> Result:
    return prover.as_verdict("equivalent", prove_formula(question, Iff(*question.subject), []), question.explain)


def satisfiable(question: Question, *, method: Solver = "auto") -> Result:
    if method == "dpll":
        formulas = question.subject or [premise.formula for premise in all_axioms(question)]
        return prover.satisfiable(*formulas, method=method, **question.manner)
    result = pictured(question, refute) if question.draw else refute(question, False)
    return prover.as_verdict("satisfiable", result, question.explain)


def refute(question: Question, steps: bool) -> Proof:
    steps = steps or question.explain
    if not question.subject and (quick := numbered_only(question, steps)) is not None:
        return quick
    given = [Premise(formula) for formula in question.subject] or all_axioms(question)
    result = annotated(question, prover.prove(None, given, proof=steps, limits=question.limits), None, given)
    if question.subject:
        return apart_from_axioms(question, result, question.subject)
    own = set(question.predicates.own())
    if own and any((atom.name, len(atom.args)) in own for axiom in given for atom in atoms(axiom.formula)):
        return replace(
            result, notes=[*result.notes, "this leaves out the program's facts and rules: `prove ⊥` uses them"]
        )
    return result
