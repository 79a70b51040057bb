"""A relation's Python values, as the other engines' costs, chances, rewards and tables."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from reasoner import KnowledgeBase


@pytest.fixture(params=[Decimal("0.25"), Fraction(1, 4)], ids=repr)
def kb(request):
    kb = KnowledgeBase()
    link = kb.relation("link", source=str, target=str, amount=Decimal | Fraction)
    link.add([("a", "b", request.param), ("b", "c", request.param * 2)])
    return kb


@pytest.mark.parametrize("way", ["using link", "with successor = link"])
def test_a_path_costs_the_sum_of_its_amounts(kb, way):
    assert kb.ask(f"search a to c {way}").cost == 0.75


def test_an_amount_is_an_exact_chance(kb):
    kb.tell("P::up(X, Y) :- link(X, Y, P).")
    assert kb.ask("P(up(a, b) ∧ up(b, c))").exact == "1/8"


def test_an_amount_is_a_payoff_and_a_reward(kb):
    kb.tell("go(start, X, X) :- link(X, _, _).  pay(X, V) :- link(X, _, V).  step(X, on, Y, 1, R) :- link(X, Y, R).")
    assert kb.ask("play start with move = go, utility = pay").value == 0.5
    assert kb.tell("mdp m { transition = step; start = a }\nsolve m.")[0].exact["a"] == "3/4"


def test_as_a_table_a_relation_has_its_own_columns_numbers_and_gaps():
    kb = KnowledgeBase()
    due = kb.relation("due", day=date | None, amount=Decimal | None, late=bool)
    due.add([(date(2030, 1, 2), Decimal("1.50"), False), (None, Decimal(20), True), (None, None, False)])
    columns = kb.ask("describe due").columns
    assert [(name, own["type"], own["missing"]) for name, own in columns.items()] == [
        ("day", "text", 2),
        ("amount", "number", 1),
        ("late", "text", 0),
    ]
    assert columns["day"]["first"] == ["2030-01-02"]


def test_a_column_of_decimals_is_numbers_unless_a_float_would_round_them():
    kb = KnowledgeBase()
    kb.add_table("t", {"price": [Decimal("1.5"), Decimal("2")], "id": [Decimal(10**18 + 1), Decimal(10**18 + 2)]})
    assert [own["type"] for own in kb.ask("describe t").columns.values()] == ["number", "text"]


def test_a_relations_length_leaves_out_its_rules_as_they_come_and_go(kb):
    link = kb.relation("link", source=str, target=str, amount=Decimal | Fraction)
    assert len(link) == 2
    with pytest.raises(KeyError), kb.transaction():
        kb.tell("link(X, X, A) :- link(X, b, A).")
        assert len(link) == 2
        raise KeyError
    assert len(link) == 2
