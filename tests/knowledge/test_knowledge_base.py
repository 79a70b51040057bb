import os
import warnings

import pandas
import pytest

from reasoner import Compound, KnowledgeBase, LimitReached, PrologError, ReasonerError, ReasonerWarning, String


def column(answers, name="X"):
    return [answer[name] for answer in answers]


def test_knowledge_bases_share_nothing():
    one, other = KnowledgeBase(), KnowledgeBase()
    one.tell(":- op(700, xfx, likes). a likes b. :- nb_setval(k, 1).")
    assert one.holds("a likes b")
    assert not other.holds("current_op(_, _, likes) ; current_predicate(likes/2) ; catch(nb_getval(k, _), _, fail)")


@pytest.mark.parametrize(
    "value",
    [
        "Alice",
        "o'brien",
        "[]",
        "",
        "a), halt, (b",
        7,
        -(2**63),
        2**200,
        1.5,
        [],
        [1, ["a"]],
        String("s"),
        Compound("f", [1]),
    ],
)
def test_values_cross_unchanged_and_are_never_parsed(value):
    kb = KnowledgeBase()
    kb.add_facts("item", [(value,), ("other",)])
    assert column(kb.query("item(X)")) == [value, "other"]
    assert column(kb.query("item(Y), X = Y", Y=value)) == [value]


def test_answers_list_their_variables_as_they_were_written():
    assert list(KnowledgeBase().ask("f(Z, [Y|X]) = f(1, [2]), A = 3").answers[0]) == ["Z", "Y", "X", "A"]


def test_queries_are_lazy_and_can_be_interleaved():
    kb = KnowledgeBase()
    first, second = kb.query("between(1, inf, X)"), kb.query("length(_, X)")
    assert [(next(first)["X"], next(second)["X"]) for _ in range(3)] == [(1, 0), (2, 1), (3, 2)]


def test_facts_come_from_a_dataframe_and_a_bad_row_adds_nothing():
    kb = KnowledgeBase()
    assert kb.add_facts("age", pandas.DataFrame({"name": ["Ann", "Bob"], "age": [30, 40]})) == 2
    for rows in [("Cy", 1), ("Di",)], [("Cy", 1), ("Di", float("nan"))]:
        with pytest.raises(ReasonerError):
            kb.add_facts("age", rows)
    assert kb.remove_facts("age", [("Ann", 30), ("Bob", 41)]) == 1
    assert kb.query("age(Name, Age)").to_dataframe().to_dict("list") == {"Name": ["Bob"], "Age": [40]}


def test_a_mistyped_variable_or_predicate_is_an_error():
    kb = KnowledgeBase()
    kb.tell("allowed(root).")
    with pytest.raises(ReasonerError, match="no variable User"):
        kb.holds("allowed(U)", User="eve")
    with pytest.raises(PrologError, match="did you mean allowed/1"):
        kb.holds("alowed(eve)")


def test_a_limit_is_unknown_and_never_no():
    kb = KnowledgeBase()
    kb.tell("loop :- loop.")
    assert kb.ask("loop", timeout=0.05).status == "unknown"
    for limit in {"timeout": 0.05}, {"steps": 1000}:
        with pytest.raises(LimitReached):
            kb.holds("catch(loop, _, fail)", **limit)
    assert kb.ask("X = 1").to_json() == {
        "question": "X = 1.",
        "kind": "query",
        "status": "yes",
        "answers": [{"X": "1"}],
    }


def test_a_failing_statement_is_raised_and_the_others_run():
    kb = KnowledgeBase()
    with pytest.raises(PrologError) as caught:
        kb.tell("a.\n:- _ is foo.\nb.")
    assert caught.value.line == 2
    assert kb.holds("a, b")


def test_loading_a_file_again_replaces_what_it_defined(tmp_path):
    path = tmp_path / "a.kb"
    path.write_text("p(1). old.")
    kb = KnowledgeBase(path)
    kb.tell("p(told).")
    path.write_text("p(2).")
    os.utime(path, (1, 1))
    assert kb.holds("reload")
    assert column(kb.query("p(X)")) == ["told", 2]
    assert not kb.holds("current_predicate(old/0)")


def test_a_loaded_file_lends_its_operators_and_paths_are_relative(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "ops.pl").write_text(":- op(700, xfx, likes).\n:- [more].")
    (tmp_path / "lib" / "more.pl").write_text("b likes c.")
    (tmp_path / "main.kb").write_text('load "lib/ops.pl".\na likes b.\n?- X likes _.')
    assert KnowledgeBase().load(tmp_path / "main.kb")[0].answers == [{"X": "b"}, {"X": "a"}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline, tmp_path):
    path = tmp_path / "saved.kb"
    path.write_bytes("% café\nname('José').\nname(zoë)\xa0:- true.".replace("\n", newline).encode(encoding))
    assert column(KnowledgeBase(path).query("name(X)")) == ["José", "zoë"]


def test_a_lone_variable_gets_a_warning():
    with pytest.warns(ReasonerWarning, match="Persn occurs only once"):
        KnowledgeBase().tell("mortal(Person) :- man(Person), alive(Persn).")


def test_keywords_and_library_names_are_the_programs_to_use():
    kb = KnowledgeBase()
    kb.tell("t :- forall(a, b). :- catch(t, _, true). load(x). help :- load(x). append(_, _, mine). forall(_, _).")
    assert kb.holds("help, t, append([], [], mine), append([[a], [b]], [a, b])")


def test_a_lone_fact_that_looks_like_a_question_gets_a_note():
    with pytest.warns(ReasonerWarning, match="asks nothing"):
        assert KnowledgeBase().tell("prove(mortal(socrates)).") == []
    with warnings.catch_warnings(action="error"):
        KnowledgeBase().tell("prove(a). go :- prove(a).")
