"""Negation through a cycle. The examples are the textbook's; generated programs are checked against two peers."""

import shutil

import pytest

from reasoner import KnowledgeBase, PrologError, ReasonerError
from tests.prolog import changing

pytestmark = pytest.mark.filterwarnings("ignore::reasoner.ReasonerWarning")
GAME = """
:- table wins/1.
wins(X) :- move(X, Y), \\+ wins(Y).
move(a, b). move(b, a). move(b, c). move(c, d). move(e, a).
loses(X) :- \\+ wins(X).
"""


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.tell(GAME)
    return kb


def test_generated_programs_agree_with_the_alternating_fixpoint():
    for seed in range(30):
        changing.check_well_founded(seed)


@pytest.mark.skipif(not shutil.which("swipl"), reason="swipl is not installed")
def test_generated_programs_agree_with_swipl():
    for seed in range(6):
        changing.check_well_founded(seed, changing.by_swipl, 3)


@pytest.mark.parametrize(
    "goal",
    ["wins(a)", "loses(a)", "\\+ loses(e)", "not(wins(b))", "forall(move(_, X), (wins(X) ; X = d))",
     "G = wins(a), \\+ G", "catch(wins(a), _, true)", "maplist(loses, [d, a])", "dif(X, c), X = a, loses(X)"],
)  # fmt: skip
def test_an_undefined_answer_is_never_yes_or_no(kb, goal):
    result = kb.ask(goal)
    assert (result.status, result.answers, len(result.undefined)) == ("unknown", [], 1)
    assert kb.explain(goal).status == "unknown"
    with pytest.raises(ReasonerError, match="undefined"):
        kb.holds(goal)


@pytest.mark.parametrize(
    "goal", ["( wins(a) -> fail ; true )", "findall(X, wins(X), _)", "aggregate_all(count, wins(_), _)"]
)
def test_nothing_is_decided_by_an_undefined_answer(kb, goal):
    with pytest.raises(PrologError, match="is undefined"):
        kb.holds(goal)


def test_true_answers_are_kept_apart_and_follow_the_facts(kb):
    answers = kb.query("wins(X)")
    assert list(answers) == [{"X": "c"}] and sorted(one["X"] for one in answers.undefined) == ["a", "b", "e"]
    assert kb.holds("wins(_), loses(d)") and kb.ask("wins(a) ; wins(c)").undefined is None
    kb.add_facts("move", [("a", "d")])
    assert kb.holds("setof(X, wins(X), [a, c])")


def test_a_negation_outside_any_table_stops_at_its_first_true_answer(kb, capsys):
    assert kb.holds("forall(member(X, [d, d]), (loses(X), member(Y, [1, 2]), write(Y)))")
    assert not kb.holds("\\+ (between(1, inf, _), member(X, [a, c]), wins(X))")
    assert capsys.readouterr().out == "11"


def test_explain_shows_the_loop(kb):
    text = str(kb.explain("wins(e)"))
    assert "wins(e) needs \\+ wins(a)\nwins(a) needs \\+ wins(b)\nwins(b) needs \\+ wins(a)\n" in text
    assert "no proof exists" in str(kb.explain("wins(c)"))


def test_a_long_cycle_needs_no_stack_and_a_way_out_decides_it():
    kb, size = KnowledgeBase(), 10_000
    kb.tell(":- table wins/1. wins(X) :- move(X, Y), tnot(wins(Y)).")
    kb.add_facts("move", [(n, (n + 1) % size) for n in range(size)])
    assert "more steps" in str(kb.explain("wins(0)"))
    kb.add_facts("move", [(0, "end")])
    assert kb.holds("aggregate_all(count, wins(_), N)", N=size // 2)
