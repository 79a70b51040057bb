"""`meaning`, `axiom` and `prove`: where sentences meet the knowledge base's logic."""

from dataclasses import replace
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.options import with_options_of
from reasoner.core.views import Text, Tree
from reasoner.knowledge.question import Question
from reasoner.language.results import Meaning
from reasoner.logic import prover
from reasoner.logic.results import Proof
from reasoner.syntax.formulas import Formula, Not
from reasoner.syntax.values import name_of
from reasoner.topics.language.questions import sentence_and_grammar
from reasoner.topics.logic.axioms import AXIOMS, add_axiom
from reasoner.topics.logic.proving import prove_formula

# For the prover, to tell whether the axioms rule a reading out.
SECONDS_A_READING = 2.0
# Of the readings in an error that asks the user to choose one.
MOST_LISTED = 20


def meaning(question: Question) -> Meaning:
    knowledge = question.knowledge
    proofs: list[Proof] = []

    def contradicts(formula: Formula, limits: Limits) -> bool | None:
        brief = replace(question, explain=False, draw=False, limits=limits.within(SECONDS_A_READING))
        proofs.append(prove_formula(brief, Not(formula)))
        return None if proofs[-1].status == "unknown" else proofs[-1].status == "proved"

    sentence, grammar = sentence_and_grammar(question)
    knows = knowledge.remembered(AXIOMS) or question.predicates.own()
    worked = question.explain or question.draw
    result = grammar.meaning(
        sentence, contradicts=contradicts if knows else None, explain=worked, limits=question.limits
    )
    if question.draw:
        trees = [view for view in result.explanation if isinstance(view, Tree)]
        result = replace(result, pictures=trees, explanation=result.explanation if question.explain else ())
    if any(proof.szs == "ContradictoryAxioms" for proof in proofs):
        return replace(result, notes=[*result.notes, "the axioms are inconsistent, so they rule out every reading"])
    return result


def formula_of(question: Question, reading: int | None) -> Formula:
    sentence, grammar = sentence_and_grammar(question)
    result = grammar.meaning(sentence, limits=question.limits)
    span, count = next(question.node.all("text")).span, len(result.readings)
    if not count:
        raise ReasonerError(f"no parse: {result.message}", span)
    if reading is None and count > 1:
        lines = [f"{number}. {text}" for number, text in enumerate(result.readings[:MOST_LISTED], 1)]
        listing = "".join(f"\n      {line}" for line in lines + ["…"] * (count > MOST_LISTED))
        raise ReasonerError(f"this sentence has {count} readings:{listing}", span, "pick one: `with reading = 1`")
    if reading is not None and not 1 <= reading <= count:
        raise ReasonerError(f"`reading` must be from 1 to {count} for this sentence, not {reading}", span)
    index = (reading or 1) - 1
    if (formula := result.formulas[index]) is None:
        raise ReasonerError(f"this sentence means `{result.readings[index]}`, which is not a first-order formula", span)
    return formula


def axiom(question: Question, *, reading: int | None = None) -> None:
    label = question.node.first("name")
    add_axiom(question.knowledge, formula_of(question, reading), name_of(label) if label else "")


@with_options_of(prover.prove, without=("facts", "answers"))
def prove(question: Question, *, reading: int | None = None, **options: Any) -> Proof:
    goal = formula_of(question, reading)
    result = prove_formula(question, goal, **options)
    if question.explain:
        return replace(result, explanation=[Text(f"The sentence means {goal}"), *result.explanation])
    return result
