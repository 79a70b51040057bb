"""Proofs by cases: they agree with plain saturation, and the checker refuses wrong ones."""

import os
import random

import pytest

from reasoner import Limits
from reasoner.logic import parse_formula
from reasoner.logic._saturation import Splitting
from reasoner.logic.checker import Checker, FaultyProof, Inference
from reasoner.logic.clauses import Premise
from reasoner.logic.proofs import glossary, write_lines
from reasoner.logic.search import TURN, Problem, Refuted, Satisfied, Turns
from reasoner.logic.strategies import COMPLETE

TERMS = [*["a", "b", "c", "f(a)", "f(b)"] * 3, "x", "f(x)", "f(y)"]


def outcome(problem, **settings):
    return next(Turns({problem.saturate(COMPLETE._replace(**settings)): 1}).outcomes(TURN), None)


def random_clause(rng):
    shapes = rng.choices(["P({})", "Q({})", "{} = {}"], k=rng.randint(2, 3))
    return " ∨ ".join(f"{rng.choice(['', '¬'])}({shape.format(*rng.sample(TERMS, 2))})" for shape in shapes)


def test_splitting_refutes_what_plain_saturation_does():
    rng, by_cases = random.Random(5), 0
    for _ in range(int(os.environ.get("REASONER_FUZZ", 60))):
        problem = Problem([Premise(parse_formula(random_clause(rng))) for _ in range(45)], Limits())
        plain = outcome(problem)
        split = outcome(problem, splitting=rng.choice([*Splitting][1:]), denies_first=rng.random() < 0.5)
        assert isinstance(split, Refuted) == isinstance(plain, Refuted) or plain is None, problem.premises
        assert not (isinstance(split, Satisfied) and isinstance(plain, Refuted))
        by_cases += isinstance(split, Refuted) and any(step.rule == "Splitting" for step in split.proof)
    assert by_cases > 10


def test_each_case_is_defined_in_the_proof():
    texts = ["P(x) ∨ Q(y)", "¬P(f(x)) ∨ R(x)", "¬Q(f(x)) ∨ R(x)", "¬R(g(g(g(g(g(a))))))"]
    problem = Problem([Premise(parse_formula(text)) for text in texts], Limits())
    steps = outcome(problem, splitting=Splitting.ALWAYS).proof
    lines = write_lines(steps, problem.signature, problem.premises)
    assert {line.clause for line in lines if line.rule == "Splitting"} <= {"case1 ∨ case2", "case2 ∨ case1"}
    assert {text.split(" ↔ ")[1] for text in glossary(steps, problem.signature)} == {"∀x P(x)", "∀x Q(x)"}


P, Q, A, B, X, Y = 2, 3, 4, 5, -1, -2


@pytest.mark.parametrize(
    ("clause", "second_name", "renaming", "fault"),
    [
        (((True, (P, X)), (True, (Q, Y))), B, {X: (Y,)}, "does not end in the empty clause"),
        (((True, (P, X)), (True, (Q, X))), B, {}, "by Splitting, does not follow"),
        (((True, (P, X)), (True, (Q, Y))), A, {X: (Y,)}, "not new"),
    ],
)
def test_cases_must_share_no_variable_and_no_name(clause, second_name, renaming, fault):
    proof = [
        Inference(clause, "Input"),
        Inference(((False, (A,)), (True, (P, X))), "Case"),
        Inference(((False, (second_name,)), (True, (Q, X))), "Case"),
        Inference(((True, (A,)), (True, (second_name,))), "Splitting", (0, 1, 2), ({}, {}, renaming)),
    ]
    with pytest.raises(FaultyProof, match=fault):
        Checker([2, 0, 1, 1, 0, 0]).check(proof, {clause}, Limits())
