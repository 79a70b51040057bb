"""An uncaught error says which clauses were running, and `explain` shows the way to an error or a limit."""

import pytest

from reasoner import KnowledgeBase, PrologError
from reasoner.render.text import result_lines

PROGRAM = """size([], 0).
size([_ | T], N) :- N is M + 1, size(T, M).
outer(Goal) :- middle(Goal), true(Goal).
middle(Goal) :- catch(Goal, other, true), true(Goal).
true(_).
last_call :- undefined_here.
thrower :- throw(ball).
route(X, Y) :- route(X, Z), true(Z-Y).
count(N) :- M is N + 1, count(M), true(M).
"""


@pytest.fixture
def kb(tmp_path):
    (tmp_path / "program.pl").write_text(PROGRAM)
    return KnowledgeBase(tmp_path / "program.pl", memory=20 << 20)


@pytest.mark.parametrize(
    ("goal", "predicate", "line"),
    [("size([a], _)", "size/2", 2), ("last_call", "last_call/0", 6), ("thrower", "thrower/0", 7)],
)
def test_an_error_points_at_its_clause_through_a_catch_that_lets_it_pass(kb, goal, predicate, line):
    with pytest.raises(PrologError) as caught:
        kb.ask(f"outer({goal})")
    assert caught.value.line == line
    places = [(place.predicate, place.line) for place in caught.value.backtrace]
    assert places == [(predicate, line), ("middle/1", 4), ("outer/1", 3), ("the goal", 1)]


def test_an_error_that_was_caught_leaves_nothing_in_the_next(kb):
    with pytest.raises(PrologError) as caught:
        kb.holds("catch(thrower, _, true), atom_length(_, _)")
    assert caught.value.backtrace == ()


def test_explain_shows_the_call_that_raised(kb):
    with pytest.raises(PrologError) as caught:
        kb.ask("explain ?- outer(size([a], _))")
    lines = list(result_lines(caught.value.found))
    assert [line.strip("└─ ").split("(")[0] for line in lines[:3]] == ["outer", "middle", "size"]
    assert lines[3].endswith("+1  [raises the error]")
    assert caught.value.line == 2


@pytest.mark.parametrize(("goal", "suggests"), [("route(a, b)", True), ("count(0)", False)])
def test_explain_suggests_tabling_only_for_a_goal_that_calls_itself(kb, goal, suggests):
    result = kb.ask(f"explain ?- {goal}")
    text = "\n".join(result_lines(result))
    assert result.status == "unknown" and text.startswith(goal) and "calls deep" in text
    assert (":- table" in text) == suggests


@pytest.mark.parametrize(
    ("body", "sign"),
    [("X > 2", ">"), ("1 =< X * 2 + 1", "=<"), ("X + 1 =\\= 3", "=\\="), ("Y is X + 1, Y < 3", "is"), ("X is X", "is")],
)
def test_an_arithmetic_error_names_its_own_goal(body, sign):
    kb = KnowledgeBase()
    kb.tell(f"p(X) :- {body}.")
    assert next(kb.query("catch(p(_), error(_, context(Name/2, _)), true)"))["Name"] == sign
