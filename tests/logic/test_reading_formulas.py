from random import Random

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.logic import parse_formula
from reasoner.syntax.formulas import Exists, ForAll, free_variables, subformulas
from tests.logic.oracles import first_order, random_formula
from tests.support import ask
from tests.syntax.oracle import driver_shape, lark_shape


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("~P & Q | R -> S <-> T", "((((¬P) ∧ Q) ∨ R) → S) ↔ T"),
        ("not P and Q or R implies S iff T", "((((¬P) ∧ Q) ∨ R) → S) ↔ T"),
        ("∀x A(x) ↔ ¬∃x ¬A(x)", "(∀x A(x)) ↔ (¬∃x ¬A(x))"),
        ("∀x cat(x) → mammal(x)", "∀x (cat(x) → mammal(x))"),
        ("∀x P(x) → Q", "(∀x P(x)) → Q"),
        ("∀x. P(x) → Q", "∀x (P(x) → Q)"),
        ("¬∃x. cat(x) ∧ wild(x)", "¬∃x (cat(x) ∧ wild(x))"),
        ("forall x exists y R(x, y) & P(x)", "∀x ∃y (R(x, y) ∧ P(x))"),
        ("A → ∃p P(p) ∧ Q(p)", "A → ∃p (P(p) ∧ Q(p))"),
        ("a != b", "¬(a = b)"),
    ],
)
def test_grouping(text, meaning):
    assert parse_formula(text) == parse_formula(meaning)


@pytest.mark.parametrize(
    ("question", "complaint"),
    [
        ("valid P → Q → R", "`P → (Q → R)` or `(P → Q) → R`"),
        ("valid ¬∃x cat(x) ∧ wild(x)", "`¬∃x (cat(x) ∧ wild(x))` or `(¬∃x cat(x)) ∧ wild(x)`"),
        ("valid A ∧ ∃x P(x) ∨ Q(x)", "how far this quantifier reaches"),
        ("valid ∀xP(x)", "`xP` does not occur"),
        ("prove P(x)", "`?x` to ask"),
        ("cnf P(X)", "no quantifier binds `X`"),
        ("prove P(?A) ⊢ Q", "only the goal"),
        ("valid P orange", "expected a connective"),
        ("valid P ∧", "expected a formula"),
        ("valid " + "¬" * 5000 + "P", "at most 150 deep"),
        ("valid " + "(" * 5000 + "P" + ")" * 5000, "at most 150 deep"),
        ("compose {a/x}, {}", "not a variable"),
        ("prove", "nothing to prove"),
    ],
    ids=lambda text: text[:24],
)
def test_errors_say_what_to_write(question, complaint):
    with pytest.raises(ReasonerError) as caught:
        ask(question)
    assert complaint in str(caught.value)
    assert caught.value.line == 1


def test_what_is_printed_reads_back():
    random, checked = Random(0), 0
    for _ in range(1500):
        formula = random_formula(random, 4, first_order([("P", 1), ("R", 2), ("=", 2)], [("f", 1)]), True)
        quantified = [part for part in subformulas(formula) if isinstance(part, ForAll | Exists)]
        if all(part.names[0] in free_variables(part.body) for part in quantified):
            assert parse_formula(str(formula)) == formula
            checked += 1
    assert checked > 300


@pytest.mark.parametrize("text", ["'x'", "'not'('Y', 'Rimnicu Vilcea', [1, -2.5 | x'])", "∀p P(p, 'p') ∧ Q('p')"])
def test_awkward_names_read_back(text):
    assert parse_formula(str(parse_formula(text))) == parse_formula(text)


@pytest.mark.parametrize("question", ["valid", "cnf", "truthtable", "prove Q ⊢"])
def test_the_deepest_formula_allowed_is_answered(question):
    assert ask(f"{question} {'¬' * 140}Q").status in ("yes", "no", "proved")
    assert ask(f"{question} {'(Q → ' * 70}Q{')' * 70}").status in ("yes", "proved")


@pytest.mark.parametrize(
    "text", ["prove ∀x,y. nothing(x, y) or x != y |- P(?A) with answers = 2.\n", "axiom a: [P => Q] & true.\n"]
)
def test_the_driver_agrees_with_lark(text):
    assert driver_shape("logic", text) == lark_shape("logic", text)


def test_a_query_says_when_only_axioms_know_the_predicate():
    kb = KnowledgeBase()
    kb.tell("axiom man(socrates).")
    with pytest.raises(ReasonerError, match="only axioms mention man/1"):
        kb.holds("man(X)")
