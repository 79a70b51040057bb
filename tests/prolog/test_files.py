"""What one file's clauses, flags and operators mean for the next."""

import io
import os
import warnings

import pytest

from reasoner import KnowledgeBase, ReasonerWarning
from tests.support import json_lines, reasoner


@pytest.fixture
def load(tmp_path):
    def load(**files):
        """Writes them all, and loads the last. `a_pl` is a.pl."""
        for name, text in files.items():
            (path := tmp_path / ".".join(name.rsplit("_", 1))).write_text(text, "utf-8")
        return KnowledgeBase(path)

    with warnings.catch_warnings(action="error"):
        yield load


def values(kb, goal):
    return [answer["X"] for answer in kb.query(goal)]


@pytest.mark.parametrize("second", ["method(second).", "method(X) :- X = second.", "method(X) => X = second."])
def test_a_second_prolog_file_replaces_a_predicate(load, second):
    with pytest.warns(ReasonerWarning, match="replaces method/1, from .*one.pl"):
        kb = load(one_pl="method(first).", two_pl=second, main_kb=":- consult(one), consult(two).")
    assert values(kb, "method(X)") == ["second"]


@pytest.mark.parametrize("declaration", ["dynamic", "multifile"])
def test_an_open_predicate_takes_clauses_from_many_files(load, declaration):
    kb = load(one_pl=f":- {declaration} p/1.\np(1).", two_pl="p(2).", main_pl=":- [one, two].")
    assert values(kb, "p(X)") == [1, 2]


def test_an_included_file_is_part_of_the_one_that_includes_it(load, tmp_path):
    kb = load(part_pl="p(2).", main_pl="p(1).\n:- include(part).\np(3).")
    kb.load(tmp_path / "main.pl")
    assert values(kb, "p(X)") == [1, 2, 3]


def test_knowledge_adds_up_but_rules_from_two_files_are_pointed_out(load):
    assert values(load(one_kb="p(1).", main_kb='load "one.kb".\np(X) :- X = 2.'), "p(X)") == [1, 2]
    with pytest.warns(ReasonerWarning, match="the rules of p/1 come from"):
        assert values(load(one_kb="p(X) :- X = 1.", main_kb='load "one.kb".\np(0).\np(X) :- X = 2.'), "p(X)") == [
            1,
            0,
            2,
        ]


def test_flags_and_operators_stay_in_their_module(load):
    kb = load(
        first_pl=""":- module(first, [own/1, op(700, xfx, ===>)]).
            :- set_prolog_flag(double_quotes, chars).  :- set_prolog_flag(unknown, fail).
            :- op(700, xfx, beats).  :- op(200, xfy, user:of).
            own("a") :- \\+ absent.""",
        later_pl=':- module(later, [text/1]).\ntext("b").',
        main_pl=""":- set_prolog_flag(double_quotes, codes).
            :- use_module(first).  :- use_module(later).
            :- begin_tests(unit).  :- set_prolog_flag(double_quotes, atom).  :- end_tests(unit).
            mine("c" ===> x of y).""",
    )
    assert kb.holds("own([a]), text(_S), string(_S), mine([99] ===> _), current_prolog_flag(unknown, error)")
    assert not kb.holds("current_op(_, _, beats)")


def test_the_body_of_a_qualified_head_runs_in_the_files_module(load):
    module = ":- module(m, []).\nuser:double(X, Y) :- times(2, X, Y).\nuser:pair --> [a], one.\none --> [b].\n"
    kb = load(m_pl=module + "times(A, B, C) :- C is A * B.", main_pl=":- use_module(m).")
    assert values(kb, "double(2, X)") == [4] and kb.holds("phrase(pair, [a, b])")


def test_a_module_sees_the_users_own_version_of_a_built_in(load):
    assert values(load(main_pl="succ(_, mine).\nm:(next(X) :- succ(1, X))."), "m:next(X)") == ["mine"]


def test_an_import_that_changes_nothing_is_pointed_out(load):
    with pytest.warns(ReasonerWarning, match="p/1 is not imported"):
        load(m_pl=":- module(m, [p/1]).\np(2).", main_pl="p(1).\n:- use_module(m).")


def test_a_query_in_a_prolog_file_is_a_directive(load):
    assert values(load(main_pro="?- dynamic(seen/1).\n?- member(X, [1, 2]), assertz(seen(X))."), "seen(X)") == [1]


def test_style_check_and_encoding_are_obeyed(load, tmp_path):
    load(main_pl=":- style_check(-singleton).\np(X).")
    (tmp_path / "latin.pl").write_bytes(":- encoding(iso_latin_1).\np('Ã©').".encode("latin-1"))
    assert values(KnowledgeBase(tmp_path / "latin.pl"), "p(X)") == ["Ã©"]


def test_reload_reads_a_file_as_it_was_first_asked_for(load, tmp_path):
    kb = load(t_csv="1,2\n", main_kb='load "t.csv" as pairs with header = false.')
    (tmp_path / "t.csv").write_text("a,b\nc,d\n")
    os.utime(tmp_path / "t.csv", (1, 1))
    kb.tell(":- make.")
    assert values(kb, "pairs(X, _)") == ["a", "c"]


def test_answers_found_before_an_error_are_shown(tmp_path):
    (tmp_path / "a.kb").write_text("a(one).\na(X) :- missing(X).\n?- a(X).")
    (line,) = json_lines(tmp_path / "a.kb")
    assert (line["status"], line["answers"]) == ("error", [{"X": "one"}])
    done = reasoner(tmp_path / "a.kb")
    assert "X = one" in done.stdout and "missing/1" in done.stderr


def test_lines_are_counted_forwards_and_backwards_in_a_file(load, tmp_path):
    kb = load(text_txt="a\nb\nc\nd\n", main_pl="next(S, N) :- read_line_to_string(S, _), line_count(S, N).")
    goal = """open(File, read, S), next(S, A), stream_property(S, position(P)), next(S, B), next(S, C),
        set_stream_position(S, P), line_count(S, D), close(S), X = [A, B, C, D]"""
    assert [answer["X"] for answer in kb.query(goal, File=str(tmp_path / "text.txt"))] == [[2, 3, 4, 2]]


def test_lines_of_standard_input_are_counted_from_its_start(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("a\nb\nc\n"))
    goal = "between(1, 3, _), read_line_to_string(user_input, _), line_count(user_input, X)"
    assert values(KnowledgeBase(), goal) == [2, 3, 4]
