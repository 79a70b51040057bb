"""Expansion hooks, messages, search paths and the syntax of real programs. The expected output is swipl's."""

import pytest

from reasoner import KnowledgeBase, PrologError
from tests.support import needs_peer, reasoner, swipl

PROGRAMS = {
    "directives and the end are expanded": (
        """term_expansion((:- greet(X)), [(:- write(X)), greeted(X)]).
        term_expansion(end_of_file, [(:- write(end)), end_of_file]).
        :- greet(hi).
        :- greeted(X), write(X).""",
        "hihiend",
    ),
    "system's hook": (
        """:- multifile system:term_expansion/2.
        system:term_expansion(a, b(M)) :- prolog_load_context(module, M).
        a.
        :- b(M), write(M).""",
        "user",
    ),
    "a hook does not reach the library": (
        """term_expansion((_ --> _), []).
        :- use_module(library(dcg/basics)).
        :- phrase(integer(N), `12`), write(N).""",
        "12",
    ),
    "goals are expanded until nothing changes": (
        """goal_expansion(one(X), two(X)).
        goal_expansion(two(X), X = 2).
        p(L) --> { findall(X, ( one(X) ; \\+ two(3), X = 4 ), L) }.
        :- phrase(p(L), []), write(L).""",
        "[2,4]",
    ),
    "arithmetic functions": (
        """:- arithmetic_function(twice/1).
        twice(X, Y) :- Y is 2 * X.
        p(Y) :- Y is 1 + twice(twice(2)), twice(Y) > 17.
        :- p(Y), write(Y).""",
        "9",
    ),
    "messages": (
        """:- multifile prolog:message//1.
        prolog:message(low(N)) --> ['only ~d'-[N], nl, left].
        message_hook(low(_), warning, Lines) :- print_message_lines(user_output, '> ', Lines).
        :- print_message(warning, low(5)).""",
        "> only 5\n> left\n",
    ),
    "no matching rule": (
        """sign(X, S), X > 0 => S = plus.
        sign(0, S) => S = zero.
        :- sign(0, S), write(S), \\+ sign(1, minus), catch(sign(-1, s), error(E, _), true), print(E).""",
        "zeroexistence_error(matching_rule,sign(-1,s))",
    ),
    "syntax": (
        """hello() :- X is 1 000 000, write(X).
        either(_ | B) :- write(B).
        a, b --> [x].
        b --> [].
        :- hello(), either(no | ok), phrase(a, [x]).""",
        "1000000ok",
    ),
}


def written(tmp_path, text):
    (tmp_path / "program.pl").write_text(text + "\n")
    return tmp_path / "program.pl"


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_prints_what_swipl_does(name, tmp_path, capsys):
    text, expected = PROGRAMS[name]
    KnowledgeBase(written(tmp_path, text))
    assert capsys.readouterr().out == expected


@needs_peer("swipl")
@pytest.mark.parametrize("name", PROGRAMS)
def test_the_expected_output_is_that_of_swipl(name, tmp_path):
    text, expected = PROGRAMS[name]
    assert swipl(written(tmp_path, text)).removesuffix("\n") == expected.removesuffix("\n")


def test_a_script_gets_its_arguments_and_finds_a_library(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "inner.pl").write_text(":- module(inner, [op(700, xfx, is_in), is_in/2]).\nX is_in [X].")
    (tmp_path / "lib" / "outer.pl").write_text(":- module(outer, []).\n:- reexport(inner).")
    script = ":- use_module(library(outer)).\n:- initialization(main, main).\nmain(L) :- X is_in [L], print(X)."
    done = reasoner("-p", f"library={tmp_path / 'lib'}", written(tmp_path, script), "--", "a", "--json")
    assert (done.stdout, done.stderr, done.returncode) == ("[a,'--json']", "", 0)


def test_a_failed_test_sets_the_exit_status(tmp_path):
    for check, status in ("1 =:= 2", 1), ("1 =:= 1", 0):
        program = written(tmp_path, f":- begin_tests(a).\ntest(b) :- {check}.\n:- end_tests(a).")
        assert reasoner(program, "-e", "run_tests").returncode == status


def test_a_search_path_leads_no_untrusted_program_out_of_its_folder(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "near.pl").write_text("near.")
    (tmp_path / "secret.pl").write_text("secret.")
    kb = KnowledgeBase(written(tmp_path / "own", "file_search_path(up, '..').\nfile_search_path(here, '.')."))
    assert kb.holds("consult(here(near)), near")
    with pytest.raises(PrologError, match="there is no file"):
        kb.holds("consult(up(secret))")


def test_the_prover_takes_everyday_words_in_their_own_sense():
    kb = KnowledgeBase()
    kb.tell("man(socrates).")
    assert kb.ask("prove rational(socrates) \u2228 sleep(socrates)").status == "not_entailed"
