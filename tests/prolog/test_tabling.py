import random

import pytest

from reasoner import KnowledgeBase, LimitReached, PrologError
from reasoner.knowledge.base import knowledge_of

PATHS = """
:- dynamic edge/3.
:- table left/2, right/2, both/2, even/2, odd/2, wrapped/2, unreached/2, called/2.
link(X, Y) :- edge(X, Y, _).
left(X, Y) :- left(X, Z), link(Z, Y).
left(X, Y) :- link(X, Y).
right(X, Y) :- link(X, Y) ; link(X, Z), right(Z, Y).
both(X, Y) :- both(X, Z), both(Z, Y) ; link(X, Y).
odd(X, Y) :- link(X, Y) ; link(X, Z), even(Z, Y).
even(X, Y) :- odd(X, Z), link(Z, Y).
mutual(X, Y) :- odd(X, Y) ; even(X, Y).
wrapped(f(X, 1.5), [Y, N, _]) :- ( link(X, Y) ; wrapped(f(X, _), [Z|_]), link(Z, Y) ), N is 2 ** 80.
nested(X, Y) :- wrapped(f(X, _), [Y|_]).
called(X, Y) :- Goal = ( called(X, Z), link(Z, Y) ; link(X, Y) ), call(Goal).
unreached(X, Y) :- between(0, 7, X), between(0, 7, Y), \\+ right(X, Y).
:- table cheapest(_, _, min), joined(_, _, lattice(least/3)), widest(_, _, max).
cheapest(X, Y, C) :- edge(X, Y, C) ; edge(X, Z, A), cheapest(Z, Y, B), C is A + B.
joined(X, Y, c(C)) :- edge(X, Y, C) ; joined(X, Z, c(A)), edge(Z, Y, B), C is A + B.
least(c(A), c(B), c(C)) :- C is min(A, B).
widest(X, Y, W) :- edge(X, Y, W) ; widest(X, Z, A), edge(Z, Y, B), W is min(A, B).
"""


def best_paths(edges, join, better):
    best = {}
    for x, y, cost in edges:
        best[x, y] = better(cost, best.get((x, y), cost))
    for z in range(8):
        for x in range(8):
            for y in range(8):
                if (x, z) in best and (z, y) in best:
                    through = join((best[x, z], best[z, y]))
                    best[x, y] = better(through, best.get((x, y), through))
    return best


@pytest.mark.parametrize("stress", [False, True])
def test_tables_agree_with_floyd_warshall_as_the_facts_change(stress):
    kb, rng, edges = KnowledgeBase(), random.Random(1), []
    knowledge_of(kb).prolog.program.stress = stress
    kb.tell(PATHS)
    for _ in range(8 if stress else 40):
        kb.remove_facts("edge", edges)
        edges = [(rng.randrange(8), rng.randrange(8), rng.randint(1, 9)) for _ in range(rng.randrange(16))]
        kb.add_facts("edge", edges)
        costs = best_paths(edges, sum, min)
        for name in "left", "right", "both", "mutual", "nested", "called":
            for given in {"X": rng.randrange(8)}, {"Y": rng.randrange(8)}, {}:
                found = {(a["X"], a["Y"]) for a in kb.query(f"{name}(X, Y)", **given)}
                assert found == {(x, y) for x, y in costs if given.get("X", x) == x and given.get("Y", y) == y}
        assert len(list(kb.query("left(X, Y)"))) == len(costs) == 64 - len(list(kb.query("unreached(X, Y)")))
        for goal, expected in (
            ("cheapest(X, Y, C)", costs),
            ("joined(X, Y, c(C))", costs),
            ("widest(X, Y, C)", best_paths(edges, min, max)),
        ):
            assert sorted(((a["X"], a["Y"]), a["C"]) for a in kb.query(goal)) == sorted(expected.items())


@pytest.mark.parametrize("body", ["findall(x, p, [])", "( q -> fail ; true )",
                                  "aggregate_all(bag(x), q, [])",
                                  "aggregate_all(count, q, 0)"])  # fmt: skip
def test_a_condition_or_aggregate_that_is_not_stratified_is_an_error(body):
    kb = KnowledgeBase()
    kb.tell(f":- table p/0, q/0. p :- {body}. q :- p.")
    for _ in range(2):
        with pytest.raises(PrologError, match="must be stratified"):
            kb.holds("p")


@pytest.mark.parametrize(
    "body",
    [
        "fact(X)",
        "G = fact, call(G, X)",
        "findall(Y, fact(Y), [X|_])",
        "maplist([Y]>>fact(Y), [X])",
        "clause(fact(X), true)",
        "step(X)",
    ],
)
def test_a_table_never_outlives_its_facts(body):
    kb = KnowledgeBase()
    kb.tell(f":- table t/1. :- dynamic step/1. t(X) :- {body}. fact(1).")
    kb.holds("t(_)")
    kb.tell("step(X) :- fact(X).")
    assert kb.holds("t(1)")
    assert kb.holds("retract(fact(1)), \\+ t(1), assertz(fact(2)), t(2)")


def test_a_table_over_a_python_predicate_lasts_one_query():
    kb, staff = KnowledgeBase(), {"ann"}

    @kb.predicate
    def employed(name):
        return name in staff

    kb.tell(":- table allowed/1. allowed(X) :- employed(X).")
    assert kb.holds("allowed(ann)")
    staff.clear()
    assert not kb.holds("allowed(ann)")


def test_an_unrelated_change_keeps_the_table(capsys):
    kb = KnowledgeBase()
    kb.tell(":- table t/1. t(X) :- write(computed), member(X, [1]).")
    assert kb.holds("t(_), assertz(log(1)), t(_)")
    assert capsys.readouterr().out == "computed"


def test_an_interrupted_table_is_not_kept_half_done():
    kb = KnowledgeBase()
    kb.tell(
        ":- table n/1. n(0). n(X) :- n(Y), Y < 5000, X is Y + 1, ( X =:= 9, nb_getval(k, bad) -> throw(oops) ; true )."
    )
    assert kb.holds("nb_setval(k, bad), catch(n(_), oops, true), nb_setval(k, good), aggregate_all(count, n(_), 5001)")
    with pytest.raises(LimitReached):
        kb.holds("n(X)", steps=1000)
    assert len(list(kb.query("n(X)"))) == 5001


def test_an_open_query_finishes_its_dropped_table():
    kb = KnowledgeBase()
    kb.tell(":- table t/1. t(X) :- f(X). f(a). f(b). f(c).")
    answers = kb.query("t(X)")
    assert next(answers) == {"X": "a"}
    kb.remove_facts("f", ["b"])
    assert not kb.holds("t(b)")
    assert [answer["X"] for answer in answers] == ["b", "c"]


def test_endless_answers_stop_at_the_memory_limit():
    kb = KnowledgeBase(memory=32 << 20)
    kb.tell(":- table n/1. n(0). n(X) :- n(Y), X is Y + 1.")
    with pytest.raises(LimitReached, match="memory"):
        kb.holds("n(_)")
    assert kb.holds("numlist(1, 500000, _)")
