import pytest

from reasoner import KnowledgeBase, LimitReached, ReasonerError
from reasoner.knowledge.base import knowledge_of

PROGRAM = """
count_down(0, []) :- !.
count_down(N, L) :- M is N - 1, count_down(M, T), L = [N|T].
runaway(N) :- M is N + 1, runaway(M), done(M).
choices :- choices.
choices.
heap(L) :- heap([x|L]).
garbage(0) :- !.
garbage(N) :- waste(f([N, N], _)), M is N - 1, garbage(M).
waste(_).
nest(0, z) :- !.
nest(N, f(T, x)) :- M is N - 1, nest(M, T).
"""


def knowledge(**options):
    kb = KnowledgeBase(**options)
    kb.tell(PROGRAM)
    return kb


def test_a_list_of_a_million_items_is_an_ordinary_term():
    goal = """count_down(1000000, L), copy_term(L, _C), _C = L, msort(L, [Least|_]), assertz(big(L)), big(_D), _D == L,
              with_output_to(string(_S), print(L)), string_length(_S, Length)"""
    answer = next(knowledge().query(goal))
    assert answer["L"] == list(range(10**6, 0, -1))
    assert (answer["Least"], answer["Length"]) == (1, len(str(answer["L"]).replace(" ", "")))


def test_a_deep_term_is_one_too():
    goal = "nest(300000, T), copy_term(T, _C), _C = T, assertz((deep(T) :- waste(T))), deep(_D), _D @>= T"
    kb = knowledge()
    term = next(kb.query(goal))["T"]
    assert kb.holds("nest(300000, T)", T=term)
    assert str(term).count("f(") == 300000


def test_a_loop_that_makes_garbage_runs_in_a_small_memory():
    assert knowledge(memory=16 << 20).holds("garbage(10000000)")


@pytest.mark.parametrize("goal", ["runaway(0)", "choices", "heap([])"])
def test_runaway_recursion_is_a_catchable_error_that_names_the_predicate(goal):
    kb = knowledge(memory=32 << 20)
    name = goal.partition("(")[0]
    with pytest.raises(LimitReached, match=f"32 MB was reached in {name}/"):
        kb.holds(goal)
    caught = f"catch({goal}, error(resource_error(What), context(Name/_, _)), true), count_down(200000, _)"
    assert next(kb.query(caught)) == {"What": "memory", "Name": name}


@pytest.mark.parametrize(
    "goal",
    ["length(_, 10000000000000)", "functor(_, f, 100000000)", "_ is 2 ** (10 ** 10)", "findall(X, repeat, _)",
     "repeat, assertz(f(x)), fail", 'format(atom(_), "~*c", [100000000000, 65])'],
)  # fmt: skip
def test_a_huge_request_is_refused(goal):
    with pytest.raises(ReasonerError, match="memory limit|resource error"):
        knowledge(memory=32 << 20).holds(goal)


@pytest.mark.parametrize(
    "use", ["write(X)", "copy_term(X, _)", "Y = f(Y), X = Y", "Y = f(Y), X == Y", "assertz(c(X))", "ground(X)", "true"]
)
def test_a_cyclic_term_stops_at_a_limit(use):
    kb = knowledge(memory=32 << 20)
    kb.tell(":- set_prolog_flag(occurs_check, false).")
    with pytest.raises(LimitReached):
        list(kb.query(f"X = f(X), {use}", timeout=0.3))
    assert kb.holds("_X = f(_X), cyclic_term(_X)")


def test_the_occurs_check_can_raise():
    kb = knowledge()
    kb.tell(":- set_prolog_flag(occurs_check, error).")
    assert kb.holds("catch(X = f(X), error(occurs_check(_, _), _), true), var(X)")


def test_atoms_and_erased_clauses_are_collected():
    kb = knowledge(memory=24 << 20)
    churn = "atom_concat(name_, N, A), assertz((temporary(A) :- waste(A))), temporary(_), retract((temporary(A) :- _))"
    assert kb.holds(f"forall(between(1, 500000, N), ({churn})), statistics(atoms, Count), Count < 100000")


def test_a_rule_that_is_retracted_while_it_runs_finishes():
    kb = knowledge()
    knowledge_of(kb).prolog.program.stress = True
    kb.tell(
        "self(X) :- retractall(self(_)), "
        "forall(between(1, 50, N), (assertz(self(N)), retract(self(N)))), X = gone(here)."
    )
    assert str(next(kb.query("self(X)"))["X"]) == "gone(here)"


def test_a_copy_keeps_a_variable_that_is_met_before_the_structure_it_lives_in():
    kb = KnowledgeBase()
    kb.tell(
        "t(C, L, A) :- T = g(Y, [Z]), copy_term(f(Y, Z, h(T)), C), findall(Y-Z-T, true, L), assertz(s(Y, T)), s(1, A)."
    )
    assert kb.holds("t(C, L, A), C =@= f(P, Q, h(g(P, [Q]))), L =@= [P-Q-g(P, [Q])], A =@= g(1, [_])")


def test_a_term_that_shares_its_parts_reaches_python_at_once():
    kb = KnowledgeBase()
    kb.tell("dag(0, a) :- !. dag(N, f(T, [T])) :- M is N - 1, dag(M, T).")
    term, depth = next(kb.query("dag(60, T)"))["T"], 0
    while term != "a":
        term, depth = term.args[1][0] if depth % 2 else term.args[0], depth + 1
    assert depth == 60


@pytest.mark.parametrize("work", ["atom_length(X, _)", "_ is X mod 7", "length(_, 100000)"])
def test_a_loop_of_slow_built_ins_still_stops_at_its_timeout(work):
    with pytest.raises(LimitReached, match="time limit"):
        KnowledgeBase().holds(f"X is 3 ** 3000000, repeat, {work}, fail", timeout=0.2)


@pytest.mark.parametrize("numbers", ["between(1, 20000, N)", "number(N, _)"])
def test_a_loop_that_makes_no_call_still_frees_its_big_integers(numbers):
    kb = KnowledgeBase()
    kb.add_facts("number", [(number, "x") for number in range(20000)])
    kb.tell(f"loop :- Big is 1 << 30000, ( {numbers}, _ is Big + N, fail ; true ).")
    # It makes 75 MB of them, and each sweep begins with a collection.
    assert kb.holds("loop, statistics(collections, Count), Count > 10")
