"""Other books' and programs' ways of writing formulas, and the short cut that reads the plain ones."""

import random

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.sources import Source
from reasoner.logic import parse_formula
from reasoner.syntax._driver import Driver
from reasoner.syntax._plain import plain_formula
from reasoner.syntax.formula_reader import read_formula
from tests.support import ask


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("P ∨ Q xor R → S", "¬((P ∨ Q) ↔ R) → S"),
        ("P ⊕ Q ⊕ R", "¬(¬(P ↔ Q) ↔ R)"),
        (r"P /\ Q \/ R ⊃ S ≡ T", "(((P ∧ Q) ∨ R) → S) ↔ T"),
        ("P ⟶ Q ⟷ (P ⟹ Q ⟺ $T)", "(P → Q) ↔ ((P → Q) ↔ ⊤)"),
        ("(∀x)(∃y)loves(x, y) ∧ P", "(∀x ∃y loves(x, y)) ∧ P"),
        ("all x y.(R(x, y) -> -R(y, x))", "∀x,y (R(x, y) → ¬R(y, x))"),
        ("all x (man(x) -> exists y (x == y ^ !P)).", "∀x (man(x) → ∃y (x = y ∧ ¬P))"),
        ("some x.cat(x) & all(some)", "∃x (cat(x) ∧ 'all'('some'))"),
        ("Eco-friendly(lg-34, c++, mr.smith, 1990s)", "'Eco-friendly'('lg-34', 'c++', 'mr.smith', '1990s')"),
        ("born(y1984, x12)", "born('y1984', x12)"),
        ("2*x-1 <= y/3+z", "'≤'('-'('*'(2, x), 1), '+'('/'(y, 3), z))"),
        ("(x + 1) * 2 > -y ∧ x<-1", "'>'('*'('+'(x, 1), 2), '-'(0, y)) ∧ '<'(x, -1)"),
        ("∀n p(n-1, n - (n - 1))", "∀n p('-'(n, 1), '-'(n, '-'(n, 1)))"),
        ("P->Q", "P → Q"),
    ],
)
def test_a_spelling_means_what_it_does_elsewhere(written, meant):
    formula = parse_formula(written)
    assert formula == parse_formula(meant)
    assert str(parse_formula(str(formula))) == str(formula)


@pytest.mark.parametrize(
    ("text", "column", "hint"),
    [
        ("(P ∧ Q", 7, "never closed"),
        ("P ∧ Q)", 6, "closes nothing"),
        ("P(a) Q(a)", 6, "connective missing"),
        ("P(dc universe)", 6, "needs quotes"),
        ("P && Q", 4, "one `&`"),
        ("P <- Q", 3, "left to right"),
        ("1 < x < 2", 7, "join two"),
        ("∀x x^2 > 0", 5, "power"),
        ("2x = 4", 1, "`2 * x`"),
        ("-x = y", 1, "`¬(x = y)`"),
        ("∀x P(x, x-ray)", 9, "`x - ray` or `'x-ray'`"),
    ],
)
def test_a_slip_has_its_place_and_a_hint(text, column, hint):
    with pytest.raises(ReasonerError) as caught:
        parse_formula(text)
    assert (caught.value.line, caught.value.column) == (1, column)
    assert hint in caught.value.hint


def random_row(rng, depth):
    def term():
        rare = ["X", "'x'", "'A b'(y)", 'h("s")', "'it''s'", "''", "'true'"] * (rng.random() < 0.3)
        return rng.choice(["x", "y", "a", "b", "n", "7", "f(x, n)", "g(y)", *rare])

    def operand():
        prefixes = rng.choices(["¬", "∀x ", "∃y ", "∀n ", "∃x. ", "all x,y "], k=rng.choice([0, 0, 0, 1, 1, 2]))
        if depth and rng.random() < 0.3:
            return f"{''.join(prefixes)}({random_row(rng, depth - 1)})"
        return "".join(prefixes) + rng.choice(["P", f"Q({term()})", f"'R s'(x, {term()})", f"{term()} ≠ {term()}"])

    return operand() + "".join(f" {rng.choice('∧∨⊕→↔')} {operand()}" for _ in range(rng.randrange(3)))


def test_the_short_cut_reads_as_the_general_reader_does():
    rng, taken = random.Random(1), 0
    for _ in range(20_000):
        driver, role = Driver("formula", Source(random_row(rng, 2) + "\n\0")), rng.choice(["premise", "goal"])
        if (quick := plain_formula(driver, role == "premise")) is not None:
            assert quick == read_formula(driver.tree(0).children[0], role), driver.source.text
            taken += 1
    assert taken > 2000


def test_a_run_of_axioms_keeps_its_order_names_and_errors():
    kb = KnowledgeBase()
    kb.tell("axiom p. axiom one: q(a). % two\naxiom r([a]). axiom s(x). t(a). axiom u0.")
    assert str(kb.ask("axioms")).splitlines() == [
        f"axiom {text}." for text in ("p", "one: q(a)", "r([a])", "s(x)", "u0")
    ]
    with pytest.raises(ReasonerError) as caught:
        kb.tell("axiom p.\naxiom q.\naxiom ∀x r(a).\naxiom s.")
    assert caught.value.line == 3
    assert kb.ask("axioms").count == 5


def test_an_axiom_after_a_question_is_not_known_to_it():
    results = KnowledgeBase().tell("axiom p. t(a). axiom q('A'). t(b). axioms. t(c). axiom r. t(d). axiom s. axioms.")
    assert [result.count for result in results] == [2, 4]


def test_exercises_work_as_printed():
    assert ask("valid (C∨(¬A∧¬B)) ≡ ((A⇒C)∧(B⇒C))").status == "yes"
    assert ask("prove ∃y ∀x (x ≥ y) ⊢ ∀x ∃y (x ≥ y)").status == "proved"
    assert ask("models (B∨C) ∧ (A∨¬A)").count == 6
    assert len(ask("cnf (R∧E) ⟺ C").clauses) == 3
