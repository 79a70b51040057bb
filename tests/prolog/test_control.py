"""Control constructs that meet. The expected answers are SWI-Prolog's, unless a case says otherwise."""

import pytest

from reasoner import KnowledgeBase, PrologError

PROGRAM = """
divisor(1). divisor(2). divisor(0).
share(S) :- divisor(D), S is 4 // D.
row(X) :- setup_call_cleanup(true, member(X, [1, 2]), true).
not_ann(X) :- dif(X, ann).
:- dynamic seen/1.
watch :- freeze(X, assertz(seen(X))), member(X, [1, 2]), fail.
watch.
big(1, N) :- N > 5.
big(2, N) :- N > 6.
shape(X, Kind), X = box(_) => Kind = box.
shape(_, Kind) => Kind = other.
:- table value/1, undone/1.
value(2).
value(X) :- catch((value(Y), integer(Y), X is 2 // Y - 1), error(evaluation_error(_), _), X = undefined).
undone(start).
undone(X) :- catch((X = early, undone(_), throw(e)), e, X = late).
:- meta_predicate run(0).
run(Module:Goal) :- call(Module:Goal).
hook(1).
m:(check :- current_predicate(hook/1), clause(hook(_), true)).
fill(T) :- numlist(1, 100, Ns), T =.. [_|Ns].
"""
HOLDS = [
    "findall(S, catch(share(S), error(_, _), S = undefined), [4, 2, undefined])",
    "findall(X, catch((member(X, [1, 2]) ; throw(e)), e, fail), [1, 2])",
    "aggregate_all(sum(S), catch(share(S), _, fail), 6)",
    "findall(L, (member(K, [1, 2]), catch(findall(X, (X = K ; K = 1, throw(e)), L), e, L = none)), [none, [2]])",
    "catch((catch(row(X), _, X = inner), X == 1, throw(bad)), bad, Y = outer), Y == outer",
    "catch((catch(row(X), _, true), catch(row(Y), _, true), X-Y == 1-1, throw(bad)), bad, Z = outer), Z == outer",
    "setof(X, value(X), [0, 2, undefined])",
    # As without the table. SWI-Prolog keeps a binding made before the call was suspended.
    "setof(X, undone(X), [late, start])",
    "watch, findall(X, seen(X), [1, 2])",
    "catch((freeze(X, throw(touched)), between(1, 2, X), X > 5), Ball, true), Ball == touched",
    "catch((freeze(X, throw(touched)), big(X, 0)), Ball, true), Ball == touched",
    "freeze(X, var(Y)), X = 1, Y = 2",
    "findall(N, (freeze(C, member(_, [a, b])), call_nth(member(C, [r, g]), N)), [1, 2, 3, 4])",
    "shape(_, Kind), Kind == other, shape(box(1), box)",
    "functor(T, row, 2), forall(arg(I, T, _), nb_setarg(I, T, 0)), T == row(0, 0)",
    # SWI-Prolog 9.0.4 undoes the assignment too.
    "functor(T, a, 100), \\+ ( fill(T), nb_setarg(99, T, y), fail ), arg(98, T, X), arg(99, T, Y), var(X), Y == y",
    "run(hook(X)), X == 1",
    "m:check",
    'catch(with_output_to(string(_), (write(a), throw(e))), e, true), with_output_to(string(S), write(b)), S == "b"',
]
COPIES = [
    "findall(X, not_ann(X), [Y])",
    "setof(X, not_ann(X), [Y])",
    "order_by([asc(Y)], not_ann(Y))",
    "findnsols(1, X, not_ann(X), [Y])",
    "not_ann(X), nb_setval(key, X), nb_getval(key, Y)",
    "not_ann(X), duplicate_term(f(X), f(Y))",
    "not_ann(X), T = t(_), nb_setarg(1, T, X), T = t(Y)",
    "not_ann(X), recordz(key, X), recorded(key, Y)",
    "catch((not_ann(X), throw(name(X))), name(Y), true)",
]


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.tell(PROGRAM)
    return kb


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("goal", HOLDS)
def test_it_holds_both_when_called_and_when_compiled(kb, goal):
    twin = kb.copy()
    twin.tell(f"compiled :- {goal}.")
    assert kb.holds(goal) and twin.holds("compiled")


@pytest.mark.parametrize("goal", COPIES)
def test_a_copy_keeps_its_constraints(kb, goal):
    assert not kb.holds(f"{goal}, Y = ann") and kb.holds(f"{goal}, Y = bob")


def test_a_global_keeps_its_constraints_for_later_queries_and_for_copies(kb):
    kb.holds("not_ann(X), nb_setval(key, f(X))")
    for one in kb, kb.copy():
        assert not one.holds("nb_getval(key, f(ann))") and one.holds("nb_getval(key, f(bob))")


def test_an_exited_catch_takes_no_later_error(kb):
    with pytest.raises(PrologError, match="zero"):
        kb.holds("catch(row(X), _, fail), _ is X / 0")


def test_a_table_follows_models_and_operators():
    kb = KnowledgeBase()
    kb.tell(':- table risk/1, priority/1.  risk(P) :- ask("P(A)", R), memberchk(value-P, R).')
    kb.tell("priority(P) :- current_op(P, xfx, beats).  network n { P(A) = 0.5 }")
    assert kb.holds("risk(0.5)") and not kb.holds("priority(_)")
    kb.tell("network n { P(A) = 0.25 }\n:- op(700, xfx, beats).")
    assert kb.holds("risk(0.25)") and kb.holds("priority(_)")


@pytest.mark.parametrize(
    "goal",
    [
        "write_term(a, [qouted(true)])",
        "write_term([a], [dotlists(true)])",
        "read_term_from_atom(a, _, [var_prefix(true)])",
        "read_file_to_string('x', _, [nonsense(1)])",
        "table(p/1 as max_answers(1))",
        "initialization(true, tomorrow)",
        "style_check(-nonsense)",
        "encoding(klingon)",
        "set_prolog_flag(prefer_rationals, true)",
        "use_module(library(lists), [append/3 as glue])",
        "begin_tests(a, [tru(false)])",
    ],
)
def test_an_option_is_obeyed_or_refused(goal):
    with pytest.raises(PrologError, match="domain error|permission error"):
        KnowledgeBase(trusted=True).holds(goal)


def test_a_copy_shares_no_variable_with_the_frozen_goal_that_it_came_from():
    goal = "freeze(C, (B = 1, nonvar(C))), copy_term(C, Copy), Copy = go, var(B)"
    assert KnowledgeBase().holds(goal)
