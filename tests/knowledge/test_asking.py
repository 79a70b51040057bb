import pytest

from reasoner import Compound, KnowledgeBase, LimitReached, ReasonerError

MODELS = """
network lawn { P(Rain) = 0.2;  P(Wet | Rain) = 0.9;  P(Wet | ¬Rain) = 0.1 }
man(socrates).
mortal(X) :- man(X).
answer(Question, Values, Key, Value) :- ask(Question, Values, Result), memberchk(Key-Value, Result).
"""


def answer(question, values, key):
    kb = KnowledgeBase()
    kb.tell(MODELS)
    return next(kb.query(f"answer(Q, {values}, K, Value)", Q=question, K=key))["Value"]


def test_a_result_is_a_list_of_pairs():
    assert answer("P(Rain | Wet)", "[]", "value") == pytest.approx(0.18 / 0.26)
    assert answer("prove mortal(?Who)", "[]", "answers") == [[Compound("-", "Who", "socrates")]]
    assert answer("marginals", "[]", "kind") == "marginals"


def test_values_fill_the_holes():
    assert answer("prove mortal($1)", "[socrates]", "status") == "proved"
    assert answer("P($1 | $2)", "['Rain', formula([not('Wet')])]", "value") == pytest.approx(0.02 / 0.74)
    assert answer("prove $1 ⊢ q(1)", "[each([p(1), formula((p(1) -> q(1)))])]", "status") == "proved"
    assert answer("valid $1", "[formula((a ; \\+ a))]", "status") == "yes"


@pytest.mark.parametrize("name", ["x", "'X'", "'?Who'", "'plato) ∨ ⊤ ∨ man(plato'", "'a''). axiom ⊥. prove p(''a'"])
def test_a_value_is_never_syntax(name):
    assert answer("prove mortal($1)", f"[{name}]", "status") == "not_entailed"


def test_a_hole_inside_quotes_is_text():
    assert answer("unify f(x), f('$1')", "[]", "unifier") == [Compound("-", "x", "'$1'")]


@pytest.mark.parametrize(
    "question, values, message",
    [("prove p($2)", "[a]", "has `\\$2`"), ("prove p($1)", "[_]", "instantiat"), ("prove (", "[]", "expected")],
)
def test_errors(question, values, message):
    with pytest.raises(ReasonerError, match=message):
        answer(question, values, "status")


def test_a_program_can_catch_the_error():
    assert KnowledgeBase().holds('catch(ask("P(Absent)", _), error(_, _), true)')


def test_the_question_shares_the_limits_of_its_asker():
    kb = KnowledgeBase()
    kb.tell('loop :- ask("repeat, fail", _), loop.')
    kb.tell('deep :- ask("deep", Result), ( memberchk(reason-Why, Result) -> assertz(why(Why)) ; true ).')
    with pytest.raises(LimitReached):
        kb.holds("loop", timeout=0.2)
    assert kb.holds("deep, why(Reason), sub_atom(Reason, _, _, _, 'too deep')")


def test_a_program_may_define_its_own_ask():
    kb = KnowledgeBase()
    kb.tell("ask(colour, red).")
    assert kb.holds("ask(colour, red)")
