"""`decide` and `models`."""

from dataclasses import replace

from reasoner.core.results import Result
from reasoner.core.views import Step, Steps
from reasoner.knowledge.question import Question
from reasoner.logic import deciding
from reasoner.logic.clauses import Premise
from reasoner.logic.prover import with_default_timeout
from reasoner.logic.results import Decision
from reasoner.syntax.formulas import Formula, Not
from reasoner.topics.logic.axioms import CONJECTURES
from reasoner.topics.logic.program import ProgramPremises
from reasoner.topics.logic.proving import all_axioms, apart_from_axioms, unknown_name

# Of the premises that `explain` lists.
MOST_SHOWN = 40


def decide(question: Question, *, proof: bool = False) -> Result:
    """From the statement's own premises, or else from the knowledge base's axioms and program."""
    goal, written = question.subject
    limits = with_default_timeout(question.limits)
    program = None
    if written is None:
        question.knowledge.make_waiting_facts(question.limits)
        axioms, program = all_axioms(question), ProgramPremises(question.predicates, limits)
        given = [*axioms, *program.premises]
    else:
        given = [Premise(formula) for formula in written]
    facts = program.tables if program else ()
    result = deciding.decide(
        goal, given, proof=proof or question.explain, draw=question.draw, limits=limits, facts=facts
    )
    if program is None:
        result = apart_from_axioms(question, result, [goal, *written])
    elif result.status in ("independent", "unknown"):
        if missing := program.missing(goal, axioms, question.knowledge.remembered(CONJECTURES)):
            return Decision(status="unknown", reason=result.reason or missing)
    if question.explain and result.status in ("proved", "refuted"):
        from reasoner.logic.tutor.conversion import with_working

        shown = goal if result.status == "proved" else Not(goal)
        result = with_working(result, shown, given, "auto", question.limits)
    elif question.explain:
        result = replace(result, explanation=[readings(goal, given)])
    is_open = result.status in ("independent", "unknown") and not (program and (facts or program.left_out))
    if is_open and given and (hint := unknown_name(goal, given)):
        result = replace(result, notes=[*result.notes, hint])
    return result


def readings(goal: Formula, premises: list[Premise]) -> Steps:
    """The formulas as they were understood, with their brackets."""
    shown = [Step(str(premise.formula), label="premise") for premise in premises[:MOST_SHOWN]]
    return Steps([*shown, Step(str(goal), label="goal")])


def models(question: Question, *, limit: int = 20) -> Result:
    from reasoner.logic import counting

    result = counting.models(*question.subject, limit=limit, limits=question.limits)
    working = [Steps([Step(str(formula), label="formula") for formula in question.subject])]
    return replace(result, explanation=working) if question.explain else result
