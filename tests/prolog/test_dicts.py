"""Functional notation on dicts. The predicates on dicts are in library_goals.txt."""

import pytest

from reasoner import KnowledgeBase, PrologError, ReadError
from tests.support import ask, needs_peer, reasoner, swipl

POINT = """:- module(point, []).
P.moved(DX, DY) := point{x: X, y: Y} :- X is P.x + DX, Y is P.y + DY.
P.x() := called :- is_dict(P).
P.pair() := P.x - P.y.
"""
PROGRAM = """:- use_module(point).
name_of(P, P.name).
greeting(P) --> [hello, P.name], { P.age > 1 }, ( [P.age] ; [] ).
size(D, N), is_dict(D), D.size > 0 => N = D.size.
size(_, N) => N = none.
show(X) :- print(X), nl.
main :-
    P = person{name: ann, age: 7, home: place{town: ely}}, Key = age,
    show([P.name, P.home.town, P.Key, P.get(age), P.get(height, 0), P.put(age, 8).age, P.put(home/zip, 1).home.zip]),
    show(P.put(_{age: 9}).put([name=bo]).name), show(t{1: one, two: 2}.1), show(t{two: 2}.two + 1),
    ( show(P.get(height)) -> true ; show(missing) ),
    forall(member(Q, [P, t{name: bob}]), show(Q.name)),
    findall(Q.name, member(Q, []), _), show(never).
main :- show(not_reached).
more :-
    L = [t{k: 2}, t{k: 1}],
    findall(V, ( member(D, L), V = D.k ), Vs), show(Vs),
    setof(V, D^( member(D, L), V is D.k * 2 ), Set), show(Set),
    name_of(t{name: cy}, Name), show(Name),
    findall(Words, phrase(greeting(t{name: di, age: 3}), Words), All), show(All),
    size(t{size: 2}, A), size(t{size: 0}, B), show(A-B),
    O = point{x: 1, y: 2}, show([O.moved(1, 1).moved(2, 0).x, O.x(), O.pair()]).
:- catch(main, error(Error, _), ( functor(Error, Name, _), show(Name) )), more, show(t{done: yes}.done).
"""
PRINTED = """[ann,ely,7,7,0,8,1]
bo
one
2+1
missing
ann
bob
instantiation_error
[2,1]
[2,4]
cy
[[hello,di,3],[hello,di]]
2-none
[4,called,1-2]
yes
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "point.pl").write_text(POINT)
    (tmp_path / "main.pl").write_text(PROGRAM)
    return tmp_path / "main.pl"


def test_a_program_prints_what_it_should(program):
    assert reasoner(program).stdout == PRINTED


@needs_peer("swipl")
def test_swipl_prints_the_same(program):
    assert swipl(program) == PRINTED


def test_a_query_shows_only_its_own_variables():
    assert ask("D = t{b: 2, a: 1}, X is D.a + D.b").answers == [{"D": "t{a:1,b:2}", "X": "3"}]
    assert list(KnowledgeBase().query("X = t{a: Y}.a", Y=5)) == [{"X": 5, "Y": 5}]


def test_a_missing_key_is_named():
    with pytest.raises(PrologError, match=r"there is no key b in t\{a:1\}"):
        ask("X = t{a: 1}.b")


@pytest.mark.parametrize(
    "text, message",
    [("p(t{a}).", "key: value"), ("p(t{a: 1, X: 2}).", "key: value"), ("p(t{a: 1, a: 2}).", "`a` twice")],
)
def test_a_bad_dict_is_refused(text, message):
    with pytest.raises(ReadError, match=message):
        KnowledgeBase().tell(text)


def test_other_braces_and_dots_keep_their_meaning():
    assert ask("X = \\+{a}, X =.. L, Y = 1 mod{b}, Y =.. M").answers[0]["M"] == "[mod,1,{b}]"
    for text in "p(a).q(b).", ":- set_prolog_flag(iso, true). p(t{a: 1}).":
        with pytest.raises(ReadError):
            KnowledgeBase().tell(text)


def test_a_long_body_needs_no_host_stack():
    body = ", ".join(["_ = D.a"] * 3000)
    assert ask("p(t{a: 1}, X)", f"p(D, X) :- {body}, X = D.a.").answers == [{"X": "1"}]


def test_a_listing_reads_back(capsys):
    ask("listing(fact), listing(value)", "fact(t{a: _{b: -1}}). value(V) :- fact(D), V = D.a.b.")
    assert ask("value(V)", capsys.readouterr().out).answers == [{"V": "-1"}]
