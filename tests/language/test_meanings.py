"""λ-terms, quantifier scope, and reasoning from sentences."""

from itertools import permutations

import pytest

from reasoner import KnowledgeBase, ReasonerError
from tests.language.oracle import grammar
from tests.support import ROOT

QUANTIFIERS = """
S → NP V NP NP : $1(λx $3(λy $4(λz $2(x, y, z))))
NP → Det N : $1($2)
N → N of NP : λx $1(x) ∧ $3(λy of(x, y))
Det → every : λp λq ∀x (p(x) → q(x))
Det → some : λp λq ∃x (p(x) ∧ q(x))
Det → no : λp λq ¬∃x (p(x) ∧ q(x))
N → a | b | c | d
V → r
"""


@pytest.fixture
def kb():
    text = (ROOT / "kb" / "english.kb").read_text("utf-8")
    base = KnowledgeBase()
    base.tell(text[: text.index("\n}") + 2])
    return base


@pytest.mark.parametrize(
    ("meaning", "reading"),
    [
        ("∀y (λx ∃y loves(x, y))(y)", "∀x ∃y loves(x, y)"),
        ("∀x ∀y (λx λy r(x, y))(y, x)", "∀x ∀y r(y, x)"),
        ("(λf λx f(f(x)))(λf λx f(f(x)))(s, 0) = 4", "s(s(s(s(0)))) = 4"),
        ("(λx, y. r(x)(y))(A, 'b c')", "r(A, 'b c')"),
        (r"(\p forall x p(x) -> q(x) | not x = $1)(lambda y cat(y))", "∀x (cat(x) → q(x) ∨ x ≠ a)"),
        ("(λy ∀x r(x, y))(x)", "∀x r(x, 'x')"),
        ("λp ∃x (p(x) ∧ ⊤)", "λp ∃x (p(x) ∧ ⊤)"),
    ],
)
def test_reduction_captures_no_variable(meaning, reading):
    assert grammar(f"S → a : {meaning}").meaning("a").readings == [reading]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("S → a a : (λx x(x))(λx x(x))", "does not reduce"),
        ("S → a a", "has no meaning"),
        ("S → [b] a a : $3", "matched no child"),
    ],
)
def test_a_meaning_that_cannot_be_made_names_its_rule(rules, message):
    with pytest.raises(ReasonerError, match=message) as caught:
        grammar(rules).meaning("a a")
    assert caught.value.line == 2


def test_a_meaning_too_deep_for_a_formula_is_refused():
    with pytest.raises(ReasonerError, match="nested at most"):
        grammar("S → a S : ¬$2; S → a").meaning(["a"] * 2000)


def test_cycles_that_add_no_meaning_leave_one_reading():
    assert grammar("S → S | A; A → a : p").meaning("a").readings == ["p"]


def test_each_order_of_quantifiers_is_a_reading_unless_it_says_the_same():
    shapes = {"every": "∀{0} ({1}({0}) → {2})", "some": "∃{0} ({1}({0}) ∧ {2})", "no": "¬∃{0} ({1}({0}) ∧ {2})"}
    scoping, kb = grammar(QUANTIFIERS), KnowledgeBase()
    # Neighbouring quantifiers commute when both are "every" or both are "some".
    for determiners, count in ("every some no", 6), ("every every some", 4), ("some some some", 1):
        phrases = list(zip(determiners.split(), "abc", "uvw", strict=True))
        readings = scoping.meaning("{} a r {} b {} c".format(*determiners.split())).readings
        assert len(readings) == count
        for order in permutations(phrases):
            formula = "r(u, v, w)"
            for determiner, noun, variable in order:
                formula = shapes[determiner].format(variable, noun, formula)
            assert sum(kb.ask(f"equivalent {formula}, {other}").status == "yes" for other in readings) == 1


def test_a_quantifier_inside_another_leaves_no_variable_free(kb):
    # Hobbs and Shieber's "every representative of a company saw most samples" has five readings, not six.
    result = kb.ask('meaning "every student that chases a cat saw no dog"')
    assert result.count == 5 and None not in result.formulas


def test_the_working_gives_each_phrases_meaning(kb):
    _, tree = kb.ask('explain meaning "all cats sleep"').explanation
    assert [part.note for part in tree.children] == ["λp ∀x (cat(x) → p(x))", "sleep"]


def test_an_ambiguous_sentence_needs_its_reading_chosen(kb):
    for verb in "axiom", "prove":
        with pytest.raises(ReasonerError, match="has 2 readings") as caught:
            kb.tell(f'{verb} "every student took an exam".')
        assert "2. ∃x (exam(x) ∧ ∀y (student(y) → take(y, x)))" in caught.value.message
    with pytest.raises(ReasonerError, match="from 1 to 2"):
        kb.tell('axiom "every student took an exam" with reading = 3.')
    kb.tell('axiom weak: "every student took an exam" with reading = 1.')
    assert kb.ask('prove "every student took an exam" with reading = 2').status == "not_entailed"
    kb.tell('axiom "every dog chases a cat" with reading = 2.')
    assert kb.ask('prove "every dog chases a cat" with reading = 1').status == "proved"


def test_sentences_formulas_and_clauses_are_one_knowledge(kb):
    kb.tell("cat('Tom').\naxiom \"all cats are mammals\".\naxiom ∀x (mammal(x) → sleep(x)).")
    assert kb.ask('prove "Tom sleeps"').status == "proved"
    assert kb.ask("prove mammal(Tom)").status == "proved"
    assert kb.ask('meaning "no cat sleeps"').contradictory == [1]
    assert kb.ask('meaning "no dog sleeps"').contradictory == []


def test_inconsistent_axioms_settle_nothing(kb):
    kb.tell('axiom "Tom sleeps".\naxiom "no cat sleeps".\naxiom "Tom is a cat".')
    result = kb.ask('meaning "Fido barks"')
    assert "inconsistent" in result.notes[0]


def test_a_sentence_without_a_formula_is_an_error(kb):
    with pytest.raises(ReasonerError, match="no parse: the features do not agree"):
        kb.tell('axiom "all cats sleeps".')
    with pytest.raises(ReasonerError, match="not a first-order formula"):
        KnowledgeBase().tell('grammar g { S → a : λx p(x) }\naxiom "a".')
