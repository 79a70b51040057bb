"""Planned tables: they answer as the rules do when run as typed, whatever their order and however the facts change."""

import itertools
import random
from contextlib import suppress

import networkx
import pytest

from reasoner import KnowledgeBase, LimitReached, PrologError, ReasonerWarning
from reasoner.knowledge.base import knowledge_of
from tests.prolog import changing

pytestmark = pytest.mark.filterwarnings("ignore::reasoner.ReasonerWarning")
FACTS = """
:- dynamic v/2.
v(a, 1). v(a, 2.5). v(b, 100000000000000000000). v(b, 1073741824). v(c, -3). v(c, -3.0). v(d, 0).
w(a, f(x)). w(b, "text"). w(c, [1]). w(d, []). twice(a). twice(a). twice(b). any(_, 1). any(a, 2).
kind(a, number). kind(b, word). value(a, 5). value(b, high).
helper(X) :- twice(X) ; v(X, _).
"""
BODIES = [
    "v(X, A), Y is A * 2 + 1073741823", "v(X, Y), Y > 0.5", "v(X, Y), Y =:= -3", "v(X, Y), Y == -3", "v(X, Y), Y is -3",
    "v(X, A), Y is 6 / A", "w(X, Y), Y @> a", "w(X, Y), Y \\= f(x)", "w(X, f(Y))", "w(X, A), Y is A",
    "twice(X), aggregate_all(count, twice(X), Y)", "twice(X), aggregate_all(count, helper(X), Y)",
    "w(X, _), aggregate_all(sum(A), v(X, A), Y)", "w(X, _), aggregate_all(max(A), v(X, A), Y)",
    "w(X, _), aggregate_all(min(A * 2), (v(X, A), A > 0), Y)", "aggregate_all(count, v(X, _), Y)",
    "twice(X), aggregate_all(max(A), w(_, A), Y)", "\\+ twice(X), v(X, Y)", "X \\= a, v(X, Y)", "Y > 0, v(X, Y)",
    "X == a, v(X, Y)", "any(X, Y)", "any(X, Y), twice(X)", "X = Y, twice(X)", "kind(X, number), value(X, Y), Y > 3",
    "value(X, Y), Y > 3", "v(X, Y), \\+ (helper(Z), Z @> X)", "( v(X, Y) ; w(X, Y) ), \\+ X = b", "v(X, Y), missing(X)",
    "v(X, Y), ( Y > 0 -> true ; X = c )", "v(X, Y), !", "v(X, Y), \\+ v(Z, Z)", "v(X, Y), fail", "twice(X)",
]  # fmt: skip


def outcome(kb, goal):
    try:
        return {str(answer) for answer in kb.ask(f"{goal}, numbervars(X-Y, 0, _)").answers}
    except PrologError as error:
        return str(error.term.args[0])


@pytest.mark.parametrize("body", BODIES)
def test_a_tabled_rule_gives_the_answers_and_errors_of_the_plain_one(body):
    kb = KnowledgeBase()
    kb.tell(f"{FACTS} :- table tabled/2. tabled(X, Y) :- {body}. plain(X, Y) :- {body}.")
    for change in "true", "retract(v(d, 0))", "assertz(v(a, 1))", "once(retract(v(a, 1)))", "assertz(v(_, 7))":
        kb.holds(change)
        for given in "X = a", "X = c", "Y = 1", "true", "X = d":
            assert outcome(kb, f"{given}, tabled(X, Y)") == outcome(kb, f"{given}, plain(X, Y)"), (change, given)


@pytest.mark.parametrize("seeds", [range(20), range(20, 40)])
def test_generated_programs_agree_with_clingo_after_every_change(seeds):
    for seed in seeds:
        changing.check_stratified(seed)


@pytest.mark.parametrize(
    "body", ["path(X, Z), edge(Z, Y)", "edge(Z, Y), path(X, Z)", "edge(X, Z), path(Z, Y)", "path(X, Z), path(Z, Y)"]
)
@pytest.mark.parametrize("stress", [False, True])
def test_a_closure_follows_its_edges(body, stress):
    kb, rng, graph = KnowledgeBase(), random.Random(0), networkx.DiGraph()
    knowledge_of(kb).prolog.program.stress = stress
    kb.tell(f":- table path/2. :- dynamic edge/2. path(X, Y) :- edge(X, Y) ; {body}.")
    for step in range(30 if stress else 120):
        if len(graph.edges) > 45:
            graph.remove_edge(*(edge := rng.choice(list(graph.edges))))
            kb.remove_facts("edge", [edge])
        graph.add_edges_from(
            edges := [(f"n{rng.randrange(30)}", f"n{rng.randrange(30)}") for _ in range(1 if step else 45)]
        )
        kb.add_facts("edge", edges)
        closure = set(networkx.transitive_closure(graph, reflexive=False).edges) if step % 3 == 0 else None
        for given in [{"X": edges[0][0]}, {"Y": edges[0][1]}, *[{}] * (step > 20)] if closure else ():
            wanted = [(x, y) for x, y in sorted(closure) if given.get("X", x) == x and given.get("Y", y) == y]
            assert sorted((a["X"], a["Y"]) for a in kb.query("path(X, Y)", **given)) == wanted


@pytest.mark.parametrize("order", list(itertools.permutations(["load(Y, X)", "points(X, Z)", "points(Z, W)"])))
def test_the_order_of_a_body_does_not_decide_its_cost(order):
    kb, size = KnowledgeBase(), 3000
    kb.tell(f":- table points/2. points(X, Y) :- address(X, Y). points(Y, W) :- {', '.join(order)}.")
    kb.add_facts("address", [(n, n + 1) for n in range(size)])
    kb.add_facts("load", [(-1 - n, n) for n in range(size)])
    assert kb.holds("points(-5, 6)", steps=1000)
    assert kb.holds("aggregate_all(count, points(_, _), N)", N=2 * size - 1, steps=50 * size)


@pytest.mark.parametrize("body", ["path(X, Z), edge(Z, Y)", "edge(X, Z), path(Z, Y)"])
@pytest.mark.parametrize("goal", ["path(0, _)", "path(_, 5000)"])
def test_a_closure_is_linear_from_either_end(body, goal):
    kb = KnowledgeBase()
    kb.tell(f":- table path/2. path(X, Y) :- edge(X, Y) ; {body}.")
    kb.add_facts("edge", [(n, n + 1) for n in range(5000)])
    assert kb.holds(f"aggregate_all(count, {goal}, 5000)", steps=100_000)


def test_a_negation_before_its_variable_is_bound_keeps_its_meaning_and_is_warned_of():
    kb = KnowledgeBase()
    kb.tell(":- table free/1. free(X) :- \\+ taken(X), seat(X). seat(1). seat(2). taken(1).")
    with pytest.warns(ReasonerWarning, match="free/1 negates a variable before"):
        assert kb.holds("free(2), \\+ free(_)")


def test_a_narrow_call_computes_little_and_a_wide_table_serves_it():
    kb = KnowledgeBase()
    kb.tell(":- table path/2. path(X, Y) :- edge(X, Y) ; path(X, Z), edge(Z, Y).")
    kb.add_facts("edge", [(n, n + 1) for n in range(1000)])
    assert kb.holds("path(990, 1000)", steps=1000) and kb.holds("path(_, _)")
    assert kb.holds("path(0, 1000), aggregate_all(count, path(_, 700), 700)", steps=100)
    answers = kb.query("path(995, Y)")
    next(answers)
    kb.remove_facts("edge", [(998, 999)])
    assert not kb.holds("path(0, 1000)", steps=100)
    assert kb.holds("abolish_all_tables") and len(list(answers)) == 4


def test_a_limit_leaves_no_half_table_and_frees_its_memory():
    kb = KnowledgeBase(memory=24 << 20)
    kb.tell(":- table pair/2. pair(X, Y) :- n(X), n(Y).")
    kb.add_facts("n", range(3000))
    for limits in {"steps": 10_000}, {}:
        with pytest.raises(LimitReached):
            kb.holds("pair(_, _)", **limits)
        assert kb.holds("aggregate_all(count, pair(7, _), 3000), numlist(1, 300000, _)")
    with suppress(LimitReached):
        assert kb.holds("catch(call_with_time_limit(0.001, pair(_, _)), time_limit_exceeded, true)")


def test_a_write_keeps_the_general_tables_that_do_not_depend_on_it(capsys):
    kb = KnowledgeBase()
    kb.tell(":- table s/1, t/1. s(X) :- write(s), f(X). t(X) :- write(t), g(X). f(1). g(1).")
    assert kb.holds("s(_), t(_), assertz(g(2)), s(_), t(X), X == 2")
    assert capsys.readouterr().out == "stt"
