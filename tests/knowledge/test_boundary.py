"""What Python passes in or gets back is understood, or raises. Each slip here would otherwise grant access."""

import functools
import os
import pickle
import threading
import time

import numpy
import pandas
import pytest

from reasoner import KnowledgeBase, LimitReached, PrologError, ReasonerError, String, Variable
from reasoner.logic import parse_formula, prove


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.tell(":- dynamic banned/2.  staff('Ann').  allowed(U) :- staff(U).  adult(Age) :- Age + 0 >= 18.")
    return kb


def test_a_result_is_true_only_for_yes(kb):
    assert kb.ask("allowed('Ann')") and not kb.ask("allowed(eve)")
    assert prove(parse_formula("p"), [parse_formula("p")]) and not prove(parse_formula("q"), [parse_formula("p")])
    with pytest.raises(ReasonerError, match="unknown"):
        bool(kb.ask("repeat, fail", timeout=0.01))


def test_explain_binds_its_values(kb):
    assert kb.explain("allowed(U)", U="Eve").status == "no"
    assert "staff('Ann')" in str(kb.explain("allowed(U)", U="Ann"))
    with pytest.raises(ReasonerError, match="no variable User"):
        kb.explain("allowed(U)", User="Eve")


def logged(function):
    return functools.wraps(function)(lambda *arguments: function(*arguments))


async def waits(user):
    return False


def test_a_wrapped_generator_gives_its_rows(kb):
    @kb.predicate
    @logged
    def admin(user):
        yield ("ann",)

    assert not kb.holds("admin(eve)") and list(kb.query("admin(U)")) == [{"U": "ann"}]


@pytest.mark.parametrize("body", [waits, logged(waits), lambda _: [("ann",)], lambda _: "no", lambda _: object()])
def test_a_predicate_that_gives_no_verdict_raises(kb, body):
    with pytest.raises(ReasonerError):
        kb.holds(f"'{kb.predicate(body).__name__}'(eve)")


@pytest.mark.parametrize(
    ("write", "name", "rows"),
    [
        ("remove_facts", "baned", [(1, 2)]),
        ("remove_facts", "baned", []),
        ("remove_facts", "banned", (1, 2)),
        ("remove_facts", "banned", [(1, 2), (3,)]),
        ("remove_facts", "banned", [(1, Variable("X"))]),
        ("add_facts", "banned", [(1, 2, 3)]),
        ("add_facts", "banned", [{1, 2}]),
        ("add_facts", "banned", b"ab"),
        ("add_facts", "banned", pandas.DataFrame({"user": [1, None], "why": [7, 8]})),
        ("add_facts", "banned", [(1, numpy.datetime64("2020-01-01T00:00:00.000000001"))]),
        ("add_facts", "banned", [(1, pandas.NA)]),
    ],
)
def test_a_mistyped_write_raises_and_changes_nothing(kb, write, name, rows):
    with pytest.raises(ReasonerError):
        getattr(kb, write)(name, rows)
    assert not kb.holds("banned(_, _)") and not kb.holds("current_predicate(banned/3)")


@pytest.mark.parametrize("rows", [numpy.array([[1, 7]]), [numpy.array([1, 7])], numpy.array([(1, 7)], "i8,i8")])
def test_rows_of_an_array_are_rows(kb, rows):
    assert kb.add_facts("banned", rows) == 1 and kb.holds("banned(1, 7)") and kb.remove_facts("banned", rows) == 1


def test_facts_go_to_an_imported_predicate(tmp_path):
    (tmp_path / "m.pl").write_text(":- module(m, [ok/1, banned/1]).\n:- dynamic banned/1.\nok(U) :- \\+ banned(U).")
    kb = KnowledgeBase(tmp_path / "m.pl")
    kb.add_facts("banned", ["eve"])
    assert not kb.holds("ok(eve)")


def test_a_row_of_a_large_table_can_be_removed(kb):
    kb.add_table("t", {"a": range(60_000), "b": range(60_000)})
    assert kb.remove_facts("t", [(5, 5)]) == 1 and not kb.holds("t(5, _)")


@pytest.mark.parametrize("age", ["inf", "max_integer", "e", [20], String("a")])
@pytest.mark.parametrize("way", ["bound", "fact", "asserted", "yielded", "copied"])
def test_text_is_never_evaluated(kb, age, way):
    def age_of(years):
        yield (age,)

    if way == "yielded":
        kb.predicate(age_of)
    elif way == "asserted":
        kb.holds("assertz(age_of(A))", A=age)
    elif way != "bound":
        kb.add_facts("age_of", [(age,)])
    kb = pickle.loads(pickle.dumps(kb)) if way == "copied" else kb
    with pytest.raises(PrologError, match="expected number"):
        kb.holds("adult(A)", A=age) if way == "bound" else kb.holds("age_of(A), adult(A)")


def test_a_program_may_still_spell_out_the_same_words(kb):
    kb.tell('small(X) :- X < inf, X < e * "a".')
    kb.add_facts("word", [("inf", "e", [1])])
    assert kb.holds("small(1), 1 < inf, word(_, _, _)")


def test_tables_keep_large_ids_and_text(kb):
    big = 2**53 + 1
    for ids in [big, 5], numpy.array([big, 5]), pandas.array([big, None], "Int64"):
        kb.add_table("t", {"id": pandas.Series(ids) if hasattr(ids, "isna") else ids, "zip": ["123", "7"]})
        assert kb.holds("t(I, Z)", I=big, Z="123") and not kb.holds("t(I, _)", I=big - 1)


def test_a_value_comes_back_with_the_bindings_made_inside_it(kb):
    assert next(kb.query("A = [_, b], B = [c]", A=["a", Variable("X")], B=[Variable("Y")])) == {
        "A": ["a", "b"],
        "B": ["c"],
    }
    assert not kb.holds("A = 1, B = 2", A=Variable("X"), B=Variable("X"))


@pytest.mark.parametrize("action", [next, lambda answers: answers.close()])
def test_a_predicate_cannot_touch_the_query_that_calls_it(kb, action):
    @kb.predicate
    def meddle():
        action(answers)

    answers = kb.query("between(1, 3, X), meddle")
    with pytest.raises(ReasonerError, match="calling it"):
        list(answers)
    assert kb.holds("true")


def test_a_copy_has_the_records_and_tests(kb):
    kb.tell(":- recorda(key, value).  :- begin_tests(a).  test(one) :- fail.  :- end_tests(a).")
    assert kb.copy().holds("recorded(key, value), \\+ run_tests")


@pytest.fixture
def busy(kb):
    inside, done = threading.Event(), threading.Event()

    @kb.predicate
    def wait():
        inside.set()
        return done.wait(60)

    thread = threading.Thread(target=kb.holds, args=["assertz(half_done), wait"])
    thread.start()
    inside.wait()
    yield kb
    done.set()
    thread.join()


@pytest.mark.parametrize("call", ["holds", "query", "ask", "explain"])
def test_a_timeout_counts_the_wait_for_another_thread(busy, call):
    start = time.monotonic()
    try:
        assert getattr(busy, call)("true", timeout=0.05).status == "unknown"
    except LimitReached:
        assert call in ("holds", "query")
    assert time.monotonic() - start < 30


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_child_forked_during_a_write_raises(busy):
    if not (child := os.fork()):
        try:
            busy.holds("true")
        except ReasonerError as error:
            os._exit(0 if "forked" in error.message else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
