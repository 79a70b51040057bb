"""Questions that could get a plausible wrong answer get the right one, an error, or a note of what was assumed."""

import pytest
import sympy

from reasoner import KnowledgeBase, ReadError, ReasonerError, ReasonerWarning
from reasoner.logic import from_sympy, satisfiable
from tests.support import ask


def test_true_and_false_may_have_capitals():
    assert ask("valid P ∨ ¬P ↔ True") and not ask("satisfiable FALSE") and ask("satisfiable ¬'True'")
    assert ask("nnf 'True' ∧ True(x)").to_json()["status"] == "yes"


@pytest.mark.parametrize("text", ["y\u0338 = z", "y =\u0338 z"])
def test_half_of_a_sign_is_an_error(text):
    with pytest.raises(ReadError, match="slash"):
        ask(f"cnf ∀y ∀z (r(y) ∧ {text})")


def test_different_symbols_stay_different():
    program = """as_string("tea").  as_atom('"tea"').  both(X) :- as_string(X), as_atom(X)."""
    assert not ask("prove both(?X)", program) and ask('prove as_string("tea")', program)
    assert satisfiable(from_sympy(sympy.Dummy("p") & ~sympy.Dummy("p")))


@pytest.mark.parametrize(
    ("condition", "test"),
    [
        ("6 // Y not in {2, 3}", lambda y: 6 // y not in (2, 3)),
        ("6 mod Y not in 1..5", lambda y: 6 % y not in range(1, 6)),
        ("2 not in {6 // Y}", lambda y: 6 // y != 2),
        ("7 not in 6 // Y..6", lambda y: True),
    ],
)
def test_not_in_is_false_where_a_term_has_no_value(condition, test):
    found = ask("solutions c", f"csp c {{ Y in 0..4;  {condition} }}").solutions
    assert [solution["Y"] for solution in found] == [y for y in range(1, 5) if test(y)]


def test_what_cannot_be_checked_of_rules_is_said():
    program = "step(a, b, 1).  step(b, d, 1).  step(a, d, 5).  guess(b, 100).  move(a, b)."
    assert "overestimates" in ask("search a to d with successor = step, heuristic = guess", program).notes[0]
    assert "negative" in ask("search a to d with successor = step", program).notes[0]
    assert not ask("search a to b with successor = move", program).notes


@pytest.mark.parametrize("options", ["", " with exact = false"])
def test_a_loop_whose_total_swings(options):
    loop = "mdp m {{ δ(a, go) = b; r(a, go) = 1; δ(b, go) = a; r(b, go) = {}; δ(a, quit) = end; r(a, quit) = {} }}"
    with pytest.raises(ReasonerError, match="swings"):
        ask(f"solve m{options}", loop.format(-1, -10))
    assert ask(f"solve m{options}", loop.format(-1, 10)).values["a"] == 10
    assert ask(f"solve m{options}", loop.format(-2, -10)).values["a"] == -10


def test_samples_that_all_agree_do_not_claim_to_be_exact():
    network = "network n { P(A) = 0.001; P(B | A) = 0.9; P(B | ¬A) = 0.001 }"
    result = ask("explain P(A | B) with method = likelihood_weighting, samples = 100", network)
    assert abs(result.value - 0.474) < result.standard_error and "A = false, B = true" in str(result)


def test_another_sign_for_the_empty_string_is_pointed_out():
    with pytest.warns(ReasonerWarning, match="λ"):
        KnowledgeBase().tell("grammar g { S → a S | λ }")


@pytest.mark.parametrize(
    "question, words",
    [
        ("P(A) with samples = 10", "likelihood_weighting"),
        ("marginals with seed = 3", "likelihood_weighting"),
        ("crossvalidate d with folds = 2, seed = 3", "`seed` is for `mix = true`"),
        ("learn m from d using n", "`using` is for `method = network`"),
        ('bag "a b" using d', "takes no `using`"),
    ],
)
def test_what_would_have_no_effect_is_refused(question, words):
    with pytest.raises(ReasonerError, match=words):
        ask(question, "network n { P(A) = 0.5 }\ndata d { X, Y; 1, a; 2, b }")


@pytest.mark.parametrize("written, value", [("1/2**2", "1/4"), ("2^-3 × (7 mod 4)", "3/8"), ("(9 // 2)·0.1", "2/5")])
def test_arithmetic_is_the_same_in_every_model(written, value):
    assert ask("P(A)", f"network n {{ P(A) = {written} }}").exact == value
    assert ask("solve m", f"mdp m {{ δ(a, go) = b;  r(a, go) = {written} }}").exact["a"] == value


def test_a_shared_verb_goes_by_its_subject_and_not_by_what_else_exists():
    program = "mdp m { δ(a, go) = b }\nperson(ann, 3). person(bob, 4). choice(a, go)."
    assert ask("describe person", program).rows == 2
    assert ask("evaluate choice", program).values == {"a": 0, "b": 0}
