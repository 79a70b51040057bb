"""library(clpfd): its answers beside swipl's, and with the rest of Prolog."""

import itertools
import random
import shutil
from pathlib import Path

import pytest

from reasoner import KnowledgeBase, LimitReached
from reasoner.prolog.modules import library_exports
from tests.prolog import constraint_goals
from tests.prolog.constraint_goals import FAR, differences, wrong_answers

PROGRAM = """
factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).
solved(0) :- !.
solved(N) :- X #> N, Y #= X + 1, X #< N + 2, Y =:= N + 2, M #= N - 1, solved(M).
dropped(0) :- !.
dropped(N) :- X in 1..9, X #< _, M #= N - 1, dropped(M).
queens(N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs), labeling([ff], Qs).
safe([]).
safe([Q|Qs]) :- foldl(apart(Q), Qs, 1, _), safe(Qs).
apart(Q, R, D, E) :- Q #\\= R, abs(Q - R) #\\= D, E #= D + 1.
next(X, Y) :- Y #= X + 1.
down(N, L) :- N #> 0, M #= N - 1, K #= M * 2, !, L = [K|Ks], down(M, Ks).
down(0, []).
half(X, Y) :- X #= 2 * Y.
:- table small/1, tabled_label/1.
small(X) :- X in 1..3.
tabled_label(X) :- X in 1..3, X #\\= 2, label([X]).
:- dynamic(kept/1).
"""

TRUE = r"""
factorial(30, F), F == 265252859812191058636308480000000
once(factorial(N, 15511210043330985984000000)), N == 25
X in 0..sup, X * X #= 10^40, X =:= 10^20
X #> 2^100, X #< 2^100 + 4, X #\= 2^100 + 2, findall(D, ( label([X]), D is X - 2^100 ), [1, 3])
X in 0..1180591620717411303424, fd_sup(X, S), S =:= 2^70, X #< 5, fd_dom(X, 0..4)
[X, Y] ins 0..10000000000, Z #= X * Y, fd_sup(Z, S), S =:= 10^20
B #<==> X #> 2^80, X is 2^80, B == 0
all_different([X, Y]), X is 2^70, \+ Y is 2^70, Y is 2^71
X #\= Y, X is 2^70, \+ Y = X
A is 2^70, element(I, [1, A, 3], V), V #> 5, I == 2, V == A
X * 2^50 #= Y * 2^50, X is 2^20, Y == X
X #= Y + 1, Y is 2^61 - 2, X =:= 2^61 - 1, Z #= X + 1, Z =:= 2^61
X #= 2^Y, Y = 200, X =:= 2^200
2^X #= 2^90, X == 90
A is 10^30, B is A + 1, [X, Y] ins 0..3, A * X + B * Y #= 3 * A + 2, findall(X-Y, label([X, Y]), [1-2])
A is 10^30, B is A+1, T is 3*A+2, L = [_,_], L ins 0..3, scalar_product([A,B], L, #=, T), findall(L, label(L), [[1,2]])
X #= Y /\ 6, Y = 5, X == 4
X #> Y, Y #> X, X #> 0
X #\= 0, X #\= 5, fd_dom(X, inf.. -1 \/ 1..4 \/ 6..sup), abs(X) #< 2, fd_size(X, 2)
X in 0..1000000, X #\= 500, X #< 600, X #\= 7, fd_dom(X, 0..6 \/ 8..499 \/ 501..599)
B #<==> (X #= 5 // Y), Y = 0, B == 0, var(X)
B #<==> (1 #= X ^ Y), X = 0, Y = -1, B == 0
\+ ( X #\= Y, X = Y )
\+ ( X #< Y, X = Y )
X + Y #= 10, X = Y, X == 5
X in 1..3 \/ 7, Y in 3..9, X = Y, fd_dom(X, 3 \/ 7)
X in 1..3, Y in 1..3, X #< Y, \+ [X, Y] = [2, 2], [X, Y] = [2, 3]
X in 1..5, \+ \+ X #> 3, fd_dom(X, 1..5)
X in 1..5, catch(( X #> 3, throw(ball(X)) ), ball(Y), true), fd_dom(X, 1..5), fd_dom(Y, 4..5)
X in 1..3, forall(indomain(X), X < 4), var(X)
X in 1..5, Y #= X * X + 1, copy_term(X-Y, A-B), A = 3, B == 10, var(X), X = 2, Y == 5
X in 1..5, X #< Y, copy_term(Y, B), \+ B = 1, B = 2
X in 1..3, copy_term(X, A, Goals), Goals == [clpfd:(A in 1..3)]
findall(X-Y, ( member(N, [3, 4]), [X, Y] ins 0..N, X + Y #= N ), [A-B, C-D]), A = 1, B == 2, D = 1, C == 3
findall(X, X in 1..3, [A]), findall(Y, Y in 3..5, [B]), A = B, A == 3
findall(L, ( length(L, 3), L ins 1..3, all_distinct(L) ), [M]), aggregate_all(count, label(M), 6)
X in 1..9, X #> Y, Y in 4..9, copy_term([X, Y], [A, B], Goals), \+ fd_var(A), maplist(call, Goals), A = 5, B == 4
X in 1..3, nb_setval(k, X), X = 1, nb_getval(k, Y), fd_dom(Y, 1..3)
X in 1..3, assertz(kept(X)), kept(Y), \+ fd_var(Y)
X in 1..3, freeze(X, Y = woken), X #> 2, Y == woken
[X, Y] ins 1..2, dif(X, Y), findall(X-Y, label([X, Y]), [1-2, 2-1])
dif(X, 1), Y in 1..2, X = Y, findall(X, indomain(X), [2])
X #> Y, term_attvars(X, Vs), length(Vs, 2)
findall(X, tabled_label(X), L), msort(L, [1, 3])
catch(( small(X), fd_dom(X, 1..3) ), error(type_error(free_of_attvar, _), _), true)
X in 2..9, catch(forall(tabled_label(X), X == 3), error(type_error(free_of_attvar, _), _), true)
next(1, 2), next(X, 5), X == 4, \+ next(1, 3), half(8, 4), half(8, Y), Y == 4, \+ half(7, _)
down(3, [4, 2, 0]), down(N, [2, 0]), N == 2
catch(next(1.0, _), error(domain_error(clpfd_expression, 1.0), _), true)
catch(( next(1, a), fail ), error(domain_error(clpfd_expression, a), _), true)
catch(( X in 1..3, X = a, fail ), error(type_error(integer, a), _), true)
catch(( labeling([ff, min], []), fail ), error(domain_error(consistent_labeling_options, _), _), true)
aggregate_all(count, queens(8, _), 92)
length(L, 100), L ins 1..99, \+ all_distinct(L)
[A, B] ins 0 \/ 1000, C in 0..1000, all_distinct([A, B, C]), fd_dom(C, 1..999)
[A, B] ins 1..2, C in 1..3, global_cardinality([A, B, C], [1-1, 2-1, 3-_]), C == 3
length(L, 3), global_cardinality(L, [1-_, 2-_], [cost(0, [[0, 1], [1, 0], [0, 1]])]), label(L), L == [1, 2, 1]
automaton([0,1,1], _, [0,1,1], [source(a), sink(a)], [arc(a,0,a), arc(a,1,a,[C+1])], [C], [0], [N]), N == 2
zcompare(O, X, 3), X #> 5, O == (>)
X in 0..1000000000, once(labeling([max(X)], [X])), X == 1000000000
range_to_fdset(1..3 \/ 7, A), is_fdset(A), fdset_parts(A, 1, 3, R), fdset_singleton(R, 7), fdset_to_range(R, 7)
range_to_fdset(3..sup, B), fdset_min(B, 3), fdset_max(B, sup), fdset_size(B, sup), fdset_interval(B, 3, sup)
X in 1..3, fd_set(X, A), fdset_add_element(A, 5, B), fdset_del_element(B, 2, C), fdset_to_list(C, [1, 3, 5])
fdset_interval(A, 1, 4), fdset_interval(B, 3, 6), fdset_intersect(A, B), fdset_union(A, B, U), fdset_size(U, 6)
fdset_interval(A, 1, 4), fdset_interval(B, 3, 6), fdset_intersection(A, B, C), fdset_subset(C, A), fdset_member(3, C)
fdset_interval(A, 1, 4), fdset_subtract(A, A, E), empty_fdset(E), fdset_disjoint(A, E), fdset_eq(A, A)
empty_interval(3, 1), transpose([[1, 2], [3, 4]], [[1, 3], [2, 4]]), X #\= Y, fd_degree(X, 1), fd_inf(Y, inf)
list_to_fdset([1, 2, 5], S), fdset_complement(S, T), X in 0..6, X in_set T, fd_dom(X, 0 \/ 3..4 \/ 6)
length(L, 2000), L ins 0..1, sum(L, #=, 1000), label(L), sum_list(L, 1000)
X in 1..9, Y #= X + 1, ( solved(12000), X = 3, Y == 4, fail ; X = 5 ), Y == 6
""".strip().splitlines()


@pytest.fixture(scope="module")
def kb():
    made = KnowledgeBase()
    made.tell(PROGRAM)
    return made


@pytest.mark.parametrize("goal", TRUE)
def test_what_holds(kb, goal):
    assert kb.ask(f"?- once(({goal})).", timeout=20).status == "yes"


def test_generated_goals_have_the_answers_that_trying_every_value_gives():
    assert wrong_answers(range(300)) == []
    assert wrong_answers(range(100), FAR[:4]) == []
    assert wrong_answers(range(30), FAR) == []


@pytest.mark.skipif(not shutil.which("swipl"), reason="needs swipl")
def test_generated_goals_give_swipls_answers_in_its_order():
    assert differences(range(120), ["leftmost"]) == []


@pytest.mark.parametrize("division", ["//", "div"])
def test_a_quotient_bounds_a_dividend_that_has_no_domain(kb, division):
    for divisor, quotient in itertools.product((-3, -1, 2), range(-2, 3)):
        tried = f"findall(X, ( between(-20, 20, X), X {division} ({divisor}) =:= {quotient} ), Xs)"
        assert kb.holds(f"{tried}, findall(X, ( X {division} ({divisor}) #= {quotient}, label([X]) ), Xs)")


def test_every_export_is_in_some_goal():
    goals = "\n".join([PROGRAM, *TRUE, Path(constraint_goals.__file__).read_text("utf-8").replace("\\\\", "\\")])
    assert [name for name, _ in library_exports()["clpfd"] if name[0] != "$" and name not in goals] == []


def test_pending_constraints_are_shown():
    result = KnowledgeBase().ask("?- X in 1..5, Y #= X + 2, X #\\= Z.")
    assert sorted(result.constraints[0]) == ["X in 1..5", "X#\\=Z", "X+2#=Y", "Y in 3..7"]


def test_operators_come_with_the_first_constraint_and_not_in_a_prolog_file(tmp_path):
    kb = KnowledgeBase()
    assert kb.ask("?- X = in(a, b).").answers == [{"X": "in(a,b)"}]
    assert list(kb.query("X in 1..2, Y #= X * 3, label([X])")) == [{"X": 1, "Y": 3}, {"X": 2, "Y": 6}]
    (path := tmp_path / "plain.pl").write_text("p(X) :- X #= 1.\n")
    with pytest.raises(Exception, match="plain.pl:1"):
        KnowledgeBase(path)


def test_a_program_may_have_its_own_comparison():
    kb = KnowledgeBase()
    kb.tell("p(X, Y) :- Y #= X + 1.")
    assert kb.ask("?- p(1, Y).").answers == [{"Y": "2"}]
    kb.tell("X #= X.")
    assert kb.ask("?- p(1, Y).").answers == [{"Y": "1+1"}]


def test_slow_convergence_can_be_stopped(kb):
    slow = "[X, Y] ins 0..1000000000000, X #> Y, Y #> X"
    assert "time limit" in kb.ask(f"?- {slow}.", timeout=0.1).reason
    assert kb.ask(f"?- catch(call_with_time_limit(0.05, ({slow})), time_limit_exceeded, true).").status == "yes"


@pytest.mark.parametrize("loop", ["solved", "dropped"])
def test_finished_constraints_are_collected(loop):
    kb = KnowledgeBase(memory=48 << 20)
    kb.tell(PROGRAM)
    goal = f"X in 1..9, Y #= X + 1, {loop}(200000), X = 3, Y == 4"
    assert kb.ask(f"?- {goal}.").status == "yes"


def test_the_store_counts_towards_the_memory_limit():
    with pytest.raises(LimitReached):
        list(KnowledgeBase(memory=32 << 20).query("length(L, 300000), L ins 1..9, chain(L, #=<)"))


def test_a_wide_domain_loses_many_values_one_at_a_time_in_little_memory():
    kb = KnowledgeBase(memory=32 << 20)
    goal = """findall(_V, (between(1, 5000, _I), _V is _I * 7919 mod 1000003), _Vs), _X in 0..2000000,
        maplist(#\\=(_X), _Vs), fd_size(_X, Size)"""
    kb.tell(":- use_module(library(clpfd)).")
    assert [answer["Size"] for answer in kb.query(goal)] == [2_000_001 - 5000]


def test_backtracking_gives_a_wide_domain_its_values_back():
    kb, rng = KnowledgeBase(), random.Random(3)
    kb.tell(r"""
        :- use_module(library(clpfd)).
        lose(X, [Values|More], Kept) :-
            maplist(#\=(X), Values), ( lose(X, More, Kept) ; fd_dom(X, Domain), findall(V, kept(V, Domain), Kept) ).
        kept(V, Domain) :- between(0, 99, V), V in Domain.
    """)
    for _ in range(30):
        groups = [rng.sample(range(100), rng.randint(1, 15)) for _ in range(5)]
        found = [answer["Kept"] for answer in kb.query(f"_X in -1000000..1000000, lose(_X, {groups}, Kept)")]
        assert found == [sorted(set(range(100)).difference(*groups[:depth])) for depth in range(5, 0, -1)]
