from random import Random

from reasoner.logic import compose, more_general, substitute, unify
from reasoner.logic.unifier_steps import unification_result
from reasoner.syntax.formulas import subterms
from reasoner.syntax.terms import Compound, Variable
from tests.logic.oracles import random_term
from tests.support import ask

X, Y, Z = map(Variable, "xyz")
FUNCTIONS = [("f", 1), ("g", 2)]


def robinson(left, right):
    pairs, found = [(left, right)], {}
    while pairs:
        left, right = (substitute(term, found) for term in pairs.pop())
        if left == right:
            continue
        if isinstance(right, Variable) and not isinstance(left, Variable):
            left, right = right, left
        if isinstance(left, Variable):
            if left in subterms([right]):
                return None
            found = {v: substitute(t, {left: right}) for v, t in found.items()} | {left: right}
        elif isinstance(left, Compound) and isinstance(right, Compound) and left.name == right.name:
            pairs += reversed(list(zip(left.args, right.args, strict=True)))
        else:
            return None
    return found


def test_it_agrees_with_robinsons_algorithm():
    random, unified = Random(0), 0
    for _ in range(2000):
        left, right = (Compound("p", *[random_term(random, "xyzu", FUNCTIONS) for _ in range(3)]) for _ in range(2))
        assert (found := unify(left, right)) == robinson(left, right)
        unified += found is not None
    assert 200 < unified < 1800


def test_composition_is_one_substitution_and_then_the_other():
    random, term = Random(1), Compound("p", X, Y, Z)
    for _ in range(500):
        first, second = ({v: random_term(random, "xyz", FUNCTIONS) for v in random.sample([X, Y, Z], 2)} for _ in "ab")
        both = compose(first, second)
        assert substitute(term, both) == substitute(substitute(term, first), second)
        assert compose(first, more_general(first, both)) == both


def test_a_special_substitution_is_not_more_general():
    assert more_general({X: "a"}, {X: Y}) is None
    assert more_general({X: Y}, {X: "a"}) is None


def test_shared_and_deep_terms_take_polynomial_time():
    xs, ys = ([Variable(f"{name}{n}") for n in range(301)] for name in "xy")
    left = Compound("p", *xs[1:], *ys[1:], xs[-1])
    right = Compound("p", *[Compound("f", v, v) for v in xs[:-1] + ys[:-1]], ys[-1])
    assert unify(left, right)[xs[0]] == ys[0]
    assert "fully applied" in unification_result(left, right).notes[0]
    deep, pattern = "a", X
    for _ in range(20_000):
        deep, pattern = Compound("s", deep), Compound("s", pattern)
    assert unify(pattern, deep) == {X: "a"}


def test_the_working_ends_in_the_reason():
    result = ask("explain unify P(x, y), P(f(y), x)")
    assert [step.reason for step in result.explanation[0].steps][1:] == ["Bind x/f(y)", "Occurs check fails"]
    assert result.reason.startswith("y occurs in f(y)")
