"""Proofs by cases: they agree with plain saturation, and the checker refuses wrong ones."""

import os
import random
import re

import pytest

from reasoner import Limits
from reasoner.formats.tptp import read_tptp
from reasoner.formats.tptp_output import tstp_lines
from reasoner.logic import parse_formula
from reasoner.logic._saturation import Splitting
from reasoner.logic.checker import Checker, FaultyProof, Inference
from reasoner.logic.clauses import Premise
from reasoner.logic.proofs import glossary, write_lines
from reasoner.logic.search import TURN, Problem, Refuted, Satisfied, Turns
from reasoner.logic.strategies import COMPLETE
from reasoner.syntax.formulas import Not, closure
from tests.logic.oracles import e_refutes
from tests.support import ask, needs_peer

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
    assert {text.split(" ↔ ")[1] for text in glossary(lines)} == {"∀x P(x)", "∀x Q(x)"}


def test_check_accepts_the_provers_own_proofs_by_cases():
    rng, checked = random.Random(6), 0
    for _ in range(int(os.environ.get("REASONER_FUZZ", 10))):
        texts = [random_clause(rng) for _ in range(45)]
        problem = Problem([Premise(parse_formula(text)) for text in texts], Limits())
        found = outcome(problem, splitting=Splitting.ALWAYS, denies_first=rng.random() < 0.5)
        if isinstance(found, Refuted):
            lines = write_lines(found.proof, problem.signature, problem.premises)
            work = "\n".join(f"{x.id}. {x.clause} [{', '.join(map(str, x.parents))} {x.rule}]" for x in lines)
            result = ask(f"check prove {', '.join(texts)} ⊢ ⊥ against {{\n{work}\n}}")
            assert result.status == "yes", (work, result.step, result.message)
            checked += "Splitting" in work
    assert checked > 2


@pytest.mark.parametrize(
    ("work", "fault"),
    [
        ("¬a ∨ P(x) [Case]; ¬b ∨ Q(x) [Case]; a ∨ b [1, 3, 4 Splitting]", "has not reached"),
        ("¬a ∨ P(x) [Case]; a ∨ Q(x) [1, 3 Splitting]", "has not reached"),
        ("¬a ∨ P(c) [Case]; a ∨ ¬P(c) [Case]", "has not reached"),
        ("¬a ∨ P(x) [Case]; ¬b ∨ R(x) [Case]; a ∨ b [2, 3, 4 Splitting]", "share a variable stay together"),
        ("¬a ∨ P(x) [Case]; ¬b ∨ Q(x) [Case]; a [1, 3, 4 Splitting]", "none of these cases covers Q"),
        ("¬a ∨ P(x) [Case]; ¬b ∨ Q(x) [Case]; a ∨ ¬b [1, 3, 4 Splitting]", "none of these cases covers Q"),
        ("¬a ∨ P(x) [Case]; a [3 Splitting]", "needs the line that is split"),
        ("¬a ∨ P(x) [Case]; ¬a ∨ Q(x) [Case]", "another meaning"),
        ("¬a ∨ P(x) [Case]; a ∨ ¬P(x) [Case]", "opposite literals"),
        ("¬a ∨ P(c) [Case]; a ∨ Q(c) [Case]", "opposite literals"),
        ("¬a [Case]; a [Case]", "opposite literals"),
        ("¬a ∨ P(x) [Case]; ¬b ∨ a [Case]", "no other case's"),
        ("¬S ∨ P(x) [Case]", "a new name"),
        ("¬a ∨ b [Case]; ¬b ∨ P(x) [Case]", "a new name"),
    ],
)
def test_check_takes_only_right_cases(work, fault):
    start = "P(x) ∨ Q(y) [Premise]; P(x) ∨ R(x) [Premise]"
    assert fault in ask(f"check prove P(x) ∨ Q(y), P(x) ∨ R(x) ⊢ S against {{ {start}; {work} }}").message


@needs_peer("eprover")
def test_each_line_of_a_tstp_proof_follows_from_those_it_names(tmp_path):
    texts = [
        "∀x (P(x) → ∃y ∀z ∃u (R(x, y) ∧ S(y, z, u)))",
        "∃x P(x) ∨ ∃x (Q(x) ∧ P(x))",
        "¬((A ↔ (B ↔ (C ↔ (D ↔ (E ↔ ∃x ∃y ∃z S(x, y, z)))))) ↔ (A ↔ (B ↔ (C ↔ (D ↔ E)))))",
    ]
    problem = Problem([Premise(parse_formula(text)) for text in texts], Limits())
    search = problem.saturate(COMPLETE._replace(splitting=Splitting.ALWAYS))
    text = "\n".join(tstp_lines(write_lines(Turns({search: 1}).first().proof, problem.signature, problem.premises)))
    assert all(word in text for word in ("axiom_of_choice", "def1", "splitting"))
    (tmp_path / "proof.p").write_text(text)
    formulas = {premise.name: closure(premise.formula) for premise in read_tptp(tmp_path / "proof.p").premises}
    for name, parents in re.findall(r"cnf\((\w+),.*inference\((?:clausify|case|splitting),.*\[(.*)\]\)\)", text):
        assert e_refutes([*map(formulas.get, parents.split(", ")), Not(formulas[name])]), name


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
