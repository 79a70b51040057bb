"""`decide`, `models`, arithmetic, named axioms and large knowledge bases."""

import json
import pickle
import random
from itertools import product

import pytest

from reasoner import KnowledgeBase, Limits, ReasonerError
from reasoner.logic import Premise, counting, decide, horn, models, parse_formula, prove
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clausification import Clausifier
from reasoner.logic.proofs import as_steps
from reasoner.logic.prover import negation_of
from reasoner.syntax.formulas import atoms, evaluate
from tests.support import SHARED, ask, contains, json_lines, needs_shared


def random_formula(rng, leaves, depth):
    if not depth:
        return rng.choice(leaves)
    left, right = (random_formula(rng, leaves, rng.randrange(depth)) for _ in range(2))
    return f"{rng.choice(['', '¬'])}({left} {rng.choice('∧∨∨⊕→↔')} {right})"


@needs_shared
def test_the_wanted_answers():
    path = SHARED / "wanted" / "deciding.kb"
    wanted = [json.loads(line[3:]) for line in path.read_text().splitlines() if line.startswith("%=>")]
    assert contains(json_lines(path), wanted)


def test_decide_agrees_with_z3():
    pytest.importorskip("z3")
    from benchmarks.folio import by_z3, smt_lib

    rng, seen = random.Random(3), set()
    leaves = ["P(x)", "Q(x)", "P(a)", "Q(b)", "∃y R(x, y)", "∀y R(y, x)", "x = a", "S"]
    for _ in range(40):
        texts = [f"{rng.choice('∀∃')}x ({random_formula(rng, leaves, 3)} ∨ x ≠ x)" for _ in range(4)]
        result = decide(texts[0], texts[1:])
        assert by_z3(smt_lib(parse_formula(texts[0]), [*map(parse_formula, texts[1:])])) in (result.status, "unknown")
        seen.add(result.status)
    assert seen == {"proved", "refuted", "independent", "inconsistent"}


def test_an_independent_goal_has_a_model_each_way():
    result = decide("P", ["P → Q", "Q"])
    assert (result.model, result.counter_model) == ({"P": True, "Q": True}, {"P": False, "Q": True})
    assert decide("P", ["P"]) and not decide("P", ["¬P"])
    with pytest.raises(ReasonerError):
        bool(result)


def test_what_was_left_out_is_not_called_independent():
    assert ask("decide big(7)", "big(X) :- X > 5.").status == "unknown"


@pytest.mark.parametrize("few", [0, 200])
def test_models_are_the_true_rows_of_the_truth_table(few, monkeypatch):
    monkeypatch.setattr(counting, "FEW_MODELS", few)
    rng = random.Random(few)
    for _ in range(100):
        formula = parse_formula(random_formula(rng, [*"ABCDEF", "⊤"], 5))
        names = list(dict.fromkeys(atoms(formula)))
        rows = [dict(zip(names, row, strict=True)) for row in product([True, False], repeat=len(names))]
        true = [{atom.name: value for atom, value in row.items()} for row in rows if evaluate(formula, row)]
        result = models(formula, limit=3)
        assert (result.count, result.models) == (len(true), true[:3])


def test_many_models_are_counted_without_being_listed():
    assert models(*[f"P{n} → P{n + 1}" for n in range(300)], limit=1).count == 302
    assert models(" ∧ ".join(f"(A{n} ∨ B{n})" for n in range(50))).count == 3**50


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("decide 0.1 + 0.2 = 0.3 ∧ 1/3 < 1/2 ∧ 2 * 3 - 1 = 5", "proved"),
        ("decide 1 + 1 = 3", "refuted"),
        ("decide 1 < 2 → P", "independent"),
        ("decide 1 / 0 = 1", "unknown"),
        ("decide ∀x,y (age(x, y) ∧ y ≥ 18 ↔ adult(x, y)), age(ann, 20) ⊢ adult(ann, 20) ∧ ¬adult(bob, 3)", "proved"),
        ("prove f(0) = 1, ∀n f(n + 1) = 2 * f(n) ⊢ f(4) = 16", "proved"),
        ("prove a < b ⊢ b > a", "unknown"),
        ("prove a < b ⊢ b > a with strategy = tableau", "unknown"),
        ("satisfiable a < a", "unknown"),
        ("valid ∀x (x + 0 = x)", "unknown"),
    ],
)
def test_arithmetic_is_worked_out_on_numbers_and_no_other_model_is_trusted(question, status):
    result = ask(question)
    assert result.status == status
    assert status != "unknown" or "arithmetic" in result.reason


def test_a_programs_or_a_problem_files_signs_are_not_arithmetic(tmp_path):
    assert ask("prove edge(b)", "edge(1-2).").status == "not_entailed"
    (tmp_path / "sum.p").write_text("fof(goal, conjecture, '+'(1, 1) = 2).")
    assert KnowledgeBase(tmp_path / "sum.p").ask("prove").status == "not_entailed"


def test_axioms_are_withdrawn_by_name():
    kb = KnowledgeBase()
    kb.tell("axiom birds: bird(x) → flies(x). axiom bird(tux). axiom odd: ¬flies(tux).")
    twin = kb.copy()
    assert kb.ask("decide flies(tux)").status == "inconsistent"
    with pytest.raises(ReasonerError, match="did you mean `birds`"):
        kb.ask("withdraw odd, bird")
    assert kb.ask("withdraw birds").axioms == [{"name": "birds", "formula": "bird(x) → flies(x)"}]
    assert kb.ask("decide flies(tux)").status == "refuted"
    assert (kb.ask("axioms").count, kb.ask("axioms odd").count, twin.ask("axioms").count) == (2, 1, 3)


def test_a_long_chain_has_a_whole_proof():
    kb = KnowledgeBase()
    kb.tell("".join(f"edge(n{i}, n{i + 1}).\n" for i in range(700)))
    kb.tell("path(X, Y) :- edge(X, Y). path(X, Z) :- path(X, Y), edge(Y, Z). last(n700).")
    result = kb.ask("prove path(n0, ?End) ∧ last(?End)")
    assert result.answers == [{"End": "n700"}]
    assert len(result.proof) == len(list(result.proof)) > 1400 and result.proof[-1].clause == "□"
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()
    assert kb.ask("decide ¬path(n0, n700)").status == "refuted"


def test_a_proof_through_definite_clauses_passes_the_tutors_check():
    texts = ["edge(a, b)", "edge(b, f(c))", "same(x, x)", "edge(x, y) ∧ same(y, y) → path(x, y)", "ready"]
    texts.append("path(x, y) ∧ ready ∧ path(y, z) → path(x, z)")
    goal = horn.as_rule(negation_of(parse_formula("path(a, f(c))")), ())
    program = horn.Program([Premise(parse_formula(text)) for text in texts], Limits())
    steps = as_steps(horn.Derivation(program, program.solve(goal))).steps
    work = "\n".join(f"{step.label} {step.text} [{step.reason}]" for step in steps)
    assert ask(f"check prove {', '.join(texts)} ⊢ path(a, f(c)) against {{\n{work}\n}}").status == "yes"


def test_a_skolem_term_is_shown_with_the_proof():
    result = ask("prove ∀x ∃y R(x, y) ⊢ ∃y R(a, y)")
    assert result.glossary == ["∃y R(x, y) → R(x, sk1(x))"]


def test_a_skolem_term_that_lacks_an_argument_is_caught(monkeypatch):
    right = Clausifier.clauses
    monkeypatch.setattr(
        Clausifier,
        "clauses",
        lambda self, part, *rest: right(self, part._replace(free=frozenset()) if part.parts else part, *rest),
    )
    with pytest.raises(FaultyProof, match="free variables"):
        prove(parse_formula("∃y ∀x R(x, y)"), [parse_formula("∀x ∃y R(x, y)")], limits=Limits(5))


def test_a_skolem_symbol_that_was_never_introduced_is_caught(monkeypatch):
    monkeypatch.setattr(Clausifier, "introduce", lambda self, step: None)
    with pytest.raises(FaultyProof, match="never introduced"):
        decide("∃x Q(x)", ["∃x P(x)", "P(x) → Q(x)"])


def test_a_clause_that_lost_a_literal_is_caught(monkeypatch):
    right = Clausifier.clauses
    monkeypatch.setattr(Clausifier, "clauses", lambda *given: [row[:1] for row in right(*given)])
    with pytest.raises(FaultyProof, match="does not follow from its premise"):
        prove(parse_formula("∃x P(x)"), [parse_formula("∃x (P(x) ∨ Q(x))")])
