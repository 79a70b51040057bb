"""Forward chaining, tableaux and DPLL agree with truth tables, with a plain fixed point, and with the prover."""

import random
from itertools import product

import pytest

from reasoner import InternalError, ReasonerError
from reasoner.logic import chaining, dpll, parse_formula, prove, satisfiable, tableaux
from reasoner.syntax.formulas import FALSE, TRUE, And, Atom, Exists, ForAll, Iff, Implies, Not, Or, evaluate
from reasoner.syntax.terms import Variable
from tests.support import ask

SYMBOLS = [Atom(name) for name in "PQRS"]


def random_formula(rng, depth, bound=None):
    """Propositional, unless `bound` lists the variables that may be used."""
    if not depth:
        if bound is None:
            return rng.choice([*SYMBOLS * 5, TRUE, FALSE])
        terms = [*map(Variable, bound * 3), "a"]
        return rng.choice([Atom("p", (rng.choice(terms),)), Atom("r", (rng.choice(terms), rng.choice(terms)))])
    kind = rng.choice([Not, And, Or, Implies, Iff, *[ForAll, Exists] * (0 if bound is None else 2)])
    if kind in (ForAll, Exists):
        return kind((name := rng.choice("xy"),), random_formula(rng, depth - 1, [*bound, name]))
    parts = [random_formula(rng, rng.randrange(depth), bound) for _ in range(1 if kind is Not else 2)]
    return kind(tuple(parts)) if kind in (And, Or) else kind(*parts)


def test_propositional_verdicts_agree_with_truth_tables():
    worlds = [dict(zip(SYMBOLS, row, strict=True)) for row in product([True, False], repeat=len(SYMBOLS))]
    for seed in range(400):
        rng = random.Random(seed)
        formulas = [random_formula(rng, 3) for _ in range(rng.randint(1, 6))]
        has_model = any(all(evaluate(formula, world) for formula in formulas) for world in worlds)
        assert bool(satisfiable(*formulas, method="dpll", explain=True, draw=True)) == has_model, seed
        assert bool(prove(None, formulas, strategy="tableau", proof=True, draw=True)) != has_model, seed


def test_first_order_tableaux_agree_with_the_prover():
    settled = 0
    for seed in range(120):
        rng = random.Random(seed)
        goal, *premises = (random_formula(rng, 3, []) for _ in range(3))
        status = prove(goal, premises, strategy="tableau", proof=True, timeout=0.1).status
        if status != "unknown":
            assert status == prove(goal, premises).status, seed
            settled += 1
    assert settled > 60


@pytest.mark.parametrize(
    "theorem",
    [
        "∃x (D(x) → ∀y D(y))",
        "¬∃x ∀y (shaves(x, y) ↔ ¬shaves(y, y))",
        "(P(a) ∧ ∀x (P(x) → P(f(x)))) → P(f(f(f(a))))",
        "((∀x ∀y ∀z (R(x, y) ∧ R(y, z) → R(x, z))) ∧ (∀x ¬R(x, x))) → ∀x ∀y (R(x, y) → ¬R(y, x))",
    ],
)
def test_known_theorems_have_closed_tableaux(theorem):
    assert prove(parse_formula(theorem), strategy="tableau").status == "proved"


def test_what_never_ends_is_unknown():
    assert ask("prove ∀x ∃y R(x, y) ⊢ P with strategy = tableau, timeout = 0.1").status == "unknown"
    for rule in "n(s(x))", "n(f(x, x))":
        assert ask(f"prove n(o), n(x) → {rule} ⊢ P with strategy = forward_chaining, timeout = 0.1").status == "unknown"


def test_forward_chaining_derives_the_transitive_closure():
    for seed in range(25):
        rng = random.Random(seed)
        edges = {tuple(rng.choices("abcde", k=2)) for _ in range(5)}
        paths = set(edges)
        for middle, first, last in product("abcde", repeat=3):
            paths |= {(first, last)} if {(first, middle), (middle, last)} <= paths else set()
        premises = ", ".join(f"r({a}, {b})" for a, b in sorted(edges)) + ", r(x, y) ∧ r(y, z) → r(x, z)"
        result = ask(f"prove {premises} ⊢ P with strategy = forward_chaining")
        assert result.status == "not_entailed" and result.model
        assert sorted(result.derived) == sorted(f"r({a}, {b})" for a, b in paths - edges)
        answers = ask(f"prove {premises} ⊢ r(?From, ?To) with strategy = forward_chaining, answers = 99").answers
        assert {(answer["From"], answer["To"]) for answer in answers} == paths


def test_a_fact_may_have_variables():
    premises = "likes(x, tea), likes(x, y) ∧ likes(y, x) → pair(x, y)"
    assert ask(f"prove {premises} ⊢ pair(tea, tea) with strategy = forward_chaining").status == "proved"
    assert ask(f"prove {premises} ⊢ pair(ann, tea) with strategy = forward_chaining").model


def test_the_axioms_and_the_program_are_premises():
    program = "man(tom). axiom ∀x man(x) → mortal(x)."
    assert ask("prove mortal(tom) with strategy = forward_chaining", program).derived == ["mortal(tom)"]
    assert ask("prove mortal(tom) with strategy = tableau", program).status == "proved"


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ("prove P ∨ Q ⊢ P with strategy = forward_chaining", "definite clauses"),
        ("prove ∃x P(x) ⊢ Q with strategy = forward_chaining", "definite clauses"),
        ("prove P ⊢ ¬Q with strategy = forward_chaining", "proves atoms"),
        ("prove a = b ⊢ b = a with strategy = forward_chaining", "no rules for `=`"),
        ("prove a = b ⊢ b = a with strategy = tableau", "no rules for `=`"),
        ("prove P(a) ⊢ P(?Who) with strategy = tableau", "does not find the value"),
        ("satisfiable ∀x P(x) with method = dpll", "propositional"),
    ],
)
def test_what_a_method_cannot_do_is_refused(question, message):
    with pytest.raises(ReasonerError, match=message):
        ask(question)


@pytest.mark.parametrize(
    ("module", "name", "faulty", "question"),
    [
        (tableaux, "alternatives", lambda _: [[FALSE]], "prove P ∨ Q ⊢ P with strategy = tableau"),
        (tableaux, "alternatives", lambda _: None, "prove P ∧ Q ⊢ P with strategy = tableau"),
        (dpll, "assigned", lambda *_: [()], "satisfiable P with method = dpll"),
        (dpll, "assigned", lambda *_: [], "satisfiable P with method = dpll"),
        (chaining, "unify", lambda *_: {}, "prove P(a) ⊢ P(b) with strategy = forward_chaining"),
        (chaining, "unify", lambda *_: None, "prove P(a) ⊢ P(a) with strategy = forward_chaining"),
    ],
)
def test_a_wrong_verdict_is_caught(monkeypatch, module, name, faulty, question):
    monkeypatch.setattr(module, name, faulty)
    with pytest.raises(InternalError):
        ask(question)
