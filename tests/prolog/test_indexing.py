import random

import pytest

from reasoner import Compound, KnowledgeBase, Variable
from reasoner.knowledge.base import knowledge_of


@pytest.mark.parametrize("size", [5, 60, 3000])
def test_any_pattern_of_bound_arguments_finds_what_a_scan_finds(size):
    rng, kb, rows = random.Random(size), KnowledgeBase(), []
    values = [*range(12), "a", "b", 1.5, 2**70, [1], [2, 3], Compound("f", 1), Compound("f", 2), Compound("g", "a", 1)]
    kb.tell(":- dynamic r/4.")

    def add(at_end):
        row = (rng.random(), *(Variable() if rng.random() < 0.02 else rng.choice(values) for _ in range(3)))
        rows.insert(len(rows) if at_end else 0, row)
        assert kb.holds("assertz(R)" if at_end else "asserta(R)", R=Compound("r", *row))

    for _ in range(size):
        add(True)
    for step in range(600):
        if step % 100 > 80:
            add(rng.random() < 0.5)
            assert kb.holds("retract(r(Id, _, _, _))", Id=rows.pop(rng.randrange(len(rows)))[0])
        bound = {place: rng.choice(values) for place in (1, 2, 3) if rng.random() < 0.6}
        found = kb.query("r(Id, A1, A2, A3)", **{f"A{place}": value for place, value in bound.items()})
        expected = [row[0] for row in rows if all(row[place] in (value, Variable()) for place, value in bound.items())]
        assert [answer["Id"] for answer in found] == expected


@pytest.mark.parametrize("size", [3, 200])
def test_a_running_call_sees_the_clauses_of_its_start(size):
    kb = KnowledgeBase()
    kb.add_facts("n", range(size))
    assert [a["X"] for a in kb.query("n(X), retractall(n(_)), assertz(n(new))")] == list(range(size))
    assert [a["X"] for a in kb.query("n(X)")] == ["new"]


@pytest.mark.filterwarnings("ignore::reasoner.ReasonerWarning")
def test_a_clause_with_thousands_of_variables_and_goals():
    kb = KnowledgeBase()
    knowledge_of(kb).prolog.program.stress = True
    steps = ", ".join(f"next(X{i}, X{i + 1})" for i in range(2000))
    kb.tell(f"next(X, Y) :- Y is X + 1. long(X0, L) :- {steps}, L = [{', '.join(f'X{i}' for i in range(2001))}].")
    assert next(kb.query("long(0, L)"))["L"] == list(range(2001))
