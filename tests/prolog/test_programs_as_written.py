"""Whole files that use what other people's programs do. Each must print what swipl prints."""

import subprocess

import pytest

from reasoner import KnowledgeBase, ReadError
from tests.support import needs_peer

PROGRAMS = {
    "records": (
        """:- use_module(library(record)).
        :- record point(x:integer = 0, y), cell(v:integer = 0).
        main :- default_point(D), point_x(D, Zero), make_point([y(2)], P), set_x_of_point(5, P, Q), point_data(x, Q, X),
            is_point(Q), \\+ is_point(point(a, b)), make_point([z(1), x(3), y(4)], R, Rest),
            default_cell(C), set_v_of_cell(2, C), set_cell_fields([v(4)], C, E),
            catch(set_v_of_cell(a, C, _), error(Error, _), true), print([Zero, Q, X, R, Rest, C, E, Error]).""",
        "[0,point(5,2),5,point(3,4),[z(1)],cell(2),cell(4),type_error(integer,a)]",
    ),
    "a quoted atom over several lines": ("main :- write('one\n  two'), writeq('it''s\n').", "one\n  two'it\\'s\\n'"),
    "a library by its folder": (":- use_module(library(clp/clpfd)).\nmain :- X #= 1 + 2, write(X).", "3"),
    "the module of a clause": (":- module(own, [main/0]).\nmain :- context_module(M), write(M).", "own"),
    "a cleanup that a later cut makes due": (
        "main :- setup_call_cleanup(true, member(X, [1, 2]), write(cleaned)), write(X), !, write(after).",
        "1cleanedafter",
    ),
    "a frozen goal that backtracking removes": (
        "main :- ( freeze(X, write(woken)), fail ; X = 1 ), freeze(Y, write(Y)), ( Y = a, fail ; Y = b ).",
        "ab",
    ),
    "arguments by number": (
        """main :- T = f(a, g(b), c), arg(2, T, G), arg(1, G, B), \\+ arg(4, T, _), \\+ arg(0, T, _), \\+ arg(1, T, z),
            findall(N-A, arg(N, T, A), All), arg(2, [h|t], Tail), catch(arg(1, x, _), error(E, _), true),
            print([B, All, Tail, E]).""",
        "[b,[1-a,2-g(b),3-c],t,type_error(compound,x)]",
    ),
    "branches that begin by matching": (
        """kind(X, K) :- ( X = [] , K = nil ; X = [_|_], K = list ; X = f(_), K = f ; X = 1.5, K = real ; K = any ).
        main :- forall(member(X, [[], [a], f(1), f(1, 2), 1.5, _]), ( findall(K, kind(X, K), Ks), print(Ks) )).""",
        "[nil,any][list,any][f,any][any][real,any][nil,list,f,real,any]",
    ),
    "conditions that only match": (
        """shape(X, S) :-
            ( X = f(A, A) -> S = twins ; X = f(A, _) -> S = A ; X = [] -> S = nil ; X = [_|T] -> S = T ; S = no ).
        woken(S) :- freeze(X, fail), ( X = a -> S = bound ; S = refused ).
        main :- maplist(shape, [f(1, 1), f(1, 2), [], [a, b], g, _], Shapes), woken(S), print([S|Shapes]).""",
        "[refused,twins,1,nil,[b],no,twins]",
    ),
    "floats and columns": (
        """main :- X is 0.1 + 0.2, print([1.5, -0.0, 100.0, 0.001, 1.0e-5, X, 1.0e15, 123456789012345.6, 1 - -2.5]),
            format("~n~w~t~6|~t~2f~6+~`-t~15|~n", [ab, 3.14159]).""",
        "[1.5,-0.0,100.0,0.001,1.0e-5,0.30000000000000004,1.0e+15,123456789012345.6,1- -2.5]\nab      3.14---\n",
    ),
    "one text after another as terms": (
        """main :- forall(member(Text, ['f(X, Y, X)', 'a.', '0''a', 'a % note', '"s"', 'f(', '- 1']),
            catch(( term_to_atom(T, Text), numbervars(T, 0, _), print(T), nl ),
                  error(syntax_error(_), _), writeln(no))).""",
        'f(A,B,A)\na\n97\na\n"s"\nno\n- 1\n',
    ),
}


@pytest.fixture(params=PROGRAMS)
def program(request, tmp_path):
    text, printed = PROGRAMS[request.param]
    (path := tmp_path / "program.pl").write_text(text + "\n")
    return path, printed


def test_it_prints_the_expected_text_even_when_loaded_again(program, capsys):
    path, printed = program
    kb = KnowledgeBase(path, path)
    assert kb.holds("main")
    assert capsys.readouterr().out == printed


@needs_peer("swipl")
def test_swipl_prints_the_expected_text(program):
    path, printed = program
    command = ["swipl", "-q", "-g", "main", "-t", "halt", path]
    assert subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout == printed


def test_a_forgotten_quote_is_still_reported_where_it_opens():
    with pytest.raises(ReadError, match="never closed") as raised:
        KnowledgeBase().tell("name('Ann).\nname('Bob').")
    assert (raised.value.span.line, raised.value.span.column) == (1, 6)


@pytest.mark.parametrize(
    ("text", "read"), [("16'mod'2", "16 mod 2"), ("1e9", "1 e9"), ("0'a", "97"), ("1.0e9", "1000000000.0")]
)
def test_iso_has_fewer_ways_to_write_a_number(text, read):
    kb = KnowledgeBase()
    kb.tell(":- set_prolog_flag(iso, true).\n:- op(9, xf, e9).")
    assert kb.ask(f"X = ({text})").answers == [{"X": read}]


def test_an_unknown_operator_is_traced_to_the_library_that_is_missing():
    with pytest.raises(ReadError) as raised:
        KnowledgeBase().tell(":- use_module(library(lists)), use_module(library(chr)).\n:- chr_constraint leq/2.")
    assert "of library(chr), which is not part of reasoner" in raised.value.hint


def test_a_transaction_that_fails_brings_an_unloaded_file_back(tmp_path):
    (tmp_path / "facts.pl").write_text("p(1).")
    kb = KnowledgeBase(tmp_path / "facts.pl")
    with pytest.raises(KeyError), kb.transaction():
        assert kb.holds("unload_file(facts), \\+ source_file(_)")
        raise KeyError
    assert kb.holds("p(1), source_file(p(_), _)")
