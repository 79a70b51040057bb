"""References to clauses and records, in predicates long enough to have an index for them."""

import random

import pytest

from reasoner import KnowledgeBase, PrologError
from reasoner.knowledge.base import knowledge_of

PROGRAM = """
:- dynamic item/2, kept/2.
add(N) :- assertz((item(N, X) :- X = f(N)), R), assertz(kept(N, R)).
drop(N) :- kept(N, R), erase(R).
followed(N) :- kept(N, R), clause(item(M, X), Body, R), M == N, Body == (X = f(N)).
"""


def followed(kb):
    return [answer["N"] for answer in kb.query("followed(N)")]


@pytest.mark.parametrize("stress", [False, True])
def test_a_reference_leads_to_its_clause_until_that_is_erased(stress):
    kb, rng, alive = KnowledgeBase(), random.Random(1), []
    knowledge_of(kb).prolog.program.stress = stress
    kb.tell(PROGRAM)
    for number in range(400):
        assert kb.holds("add(N)", N=number)
        alive.append(number)
        while alive and rng.random() < (0.2 if number < 200 else 0.6):
            gone = alive.pop(rng.randrange(len(alive)))
            assert kb.holds(rng.choice(["drop(N)", "retract((item(N, _) :- _))"]), N=gone)
        if number % 20 == 0:
            assert followed(kb) == alive
    with pytest.raises(PrologError, match="no db reference"):
        kb.holds("drop(N)", N=gone)


def test_references_hold_after_a_transaction_is_undone():
    kb = KnowledgeBase()
    kb.tell(PROGRAM)
    assert kb.holds("forall(between(0, 99, N), add(N))")
    with pytest.raises(KeyError), kb.transaction():
        assert kb.holds("forall(between(0, 39, N), retract((item(N, _) :- _))), add(100), drop(70)")
        assert followed(kb) == [*range(40, 70), *range(71, 101)]
        raise KeyError
    assert followed(kb) == [*range(100)]


def test_many_records_are_erased_as_they_are_listed():
    kb = KnowledgeBase()
    assert kb.holds("forall(between(1, 50000, I), recordz(k, I)), forall((recorded(k, I, R), I > 2), erase(R))")
    assert [answer["X"] for answer in kb.query("recorded(k, X)")] == [1, 2]
