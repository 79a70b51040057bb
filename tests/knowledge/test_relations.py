"""Typed relations, and transactions."""

import enum
import pickle
import random
import sqlite3
from collections import namedtuple
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal
from uuid import UUID

import numpy
import pandas
import polars
import pyarrow
import pytest
import sqlalchemy

from reasoner import KnowledgeBase, PrologError, ReasonerError
from reasoner.knowledge.base import knowledge_of

ROWS = [(1, "staff", None), (2, "editors", date(2030, 1, 1))]
COLUMNS = {"until": [None, date(2030, 1, 1)], "user": [1, 2], "group": ["staff", "editors"]}
Backwards = namedtuple("Backwards", "until group user")


@dataclass
class Membership:
    group: str
    user: int
    until: date | None


class Role(enum.StrEnum):
    ADMIN = "admin"


@pytest.fixture
def kb():
    return KnowledgeBase()


@pytest.fixture
def member(kb):
    return kb.relation("member_of", user=int, group=str, until=date | None)


def by_sqlalchemy(shape):
    columns = [
        sqlalchemy.literal(value).label(name)
        for name, value in zip(COLUMNS, (date(2030, 1, 1), 2, "editors"), strict=True)
    ]
    with sqlalchemy.create_engine("sqlite://").connect() as connection:
        return [ROWS[0], *shape(connection.execute(sqlalchemy.select(*columns)))]


@pytest.mark.parametrize(
    "make",
    [
        lambda: iter(ROWS),
        lambda: [Backwards(*row[::-1]) for row in ROWS],
        lambda: [Membership(group, user, until) for user, group, until in ROWS],
        lambda: [dict(zip(COLUMNS, row, strict=True)) for row in zip(*COLUMNS.values(), strict=True)],
        lambda: numpy.array(ROWS, dtype=object),
        lambda: pandas.DataFrame(COLUMNS),
        lambda: pandas.DataFrame(COLUMNS).astype({"until": "datetime64[ns]", "user": float}),
        lambda: polars.DataFrame(COLUMNS),
        lambda: pyarrow.table(COLUMNS),
        lambda: pyarrow.table(COLUMNS).to_reader(),
        lambda: by_sqlalchemy(list),
        lambda: by_sqlalchemy(lambda result: result.mappings()),
    ],
)
def test_rows_come_in_any_shape_and_go_by_name(kb, member, make):
    assert member.add(make()) == 2 and member.add(make()) == 0
    assert list(member) == ROWS and len(member) == 2 and ROWS[1] in member
    assert kb.holds("member_of(2, editors, Until), Until > Today", Today=date(2029, 1, 1))
    assert member.remove(make()) == 2 and list(member) == []


@pytest.mark.parametrize("factory", [None, sqlite3.Row])
def test_a_cursor_gives_its_columns_by_name(member, factory):
    database = sqlite3.connect(":memory:")
    database.row_factory = factory
    member.add(database.execute("""select null as until, 'staff' as "group", 1 as user"""))
    assert list(member) == ROWS[:1]


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (("3", "x", None), "column user: expected int, not the str '3'"),
        ((True, "x", None), "column user"),
        ((3.0, "x", None), "column user"),
        ((3, None, None), "column group"),
        ((3, "x", datetime(2030, 1, 1)), "column until: expected date or None"),
        ((3, "x"), "has 2 values"),
        ({"user": 3, "group": "x"}, "no column until"),
        ({"user": 3, "group": "x", "until": None, "role": 1}, "column role too many"),
        ("abc", "has 1 value"),
    ],
)
def test_a_wrong_row_is_named_and_nothing_changes(member, row, words):
    member.add(ROWS[:1])
    for write in member.add, member.remove:
        with pytest.raises(ReasonerError, match=f"row 3 of member_of.*{words}"):
            write([*ROWS, row])
    assert list(member) == ROWS[:1]


def test_values_that_are_plain_in_rules_come_back_with_their_types(kb):
    kinds = kb.relation("kinds", a=bool, b=Role, c=tuple[int, ...], d=float, e=Literal["x", 2], f=UUID)
    row = True, Role.ADMIN, (1, 2), 3.0, 2, UUID(int=1)
    kinds.add([(*row[:3], 3, *row[4:])])
    assert kb.holds("kinds(true, admin, [1, 2], 3.0, 2, _)")
    assert [(type(value), value) for value in next(iter(kinds))] == [(type(value), value) for value in row]


def test_every_way_of_writing_keeps_the_types_and_the_set(kb, member):
    for goal in "assertz(member_of(x, y, z))", "assertz(member_of(1, staff, _))":
        with pytest.raises(ReasonerError, match="the fact member_of.* column"):
            kb.holds(goal)
    with pytest.raises(ReasonerError, match="column until"):
        kb.tell("member_of(1, staff, never).")
    with pytest.raises(ReasonerError, match="column user"):
        kb.add_facts("member_of", [("x", "y", None)])
    assert kb.holds("forall(between(1, 3, _), assertz(member_of(1, staff, N)))", N=None) and list(member) == ROWS[:1]
    with pytest.raises(ReasonerError, match="declared already"):
        kb.relation("member_of", user=str, group=str, until=date | None)
    twin = pickle.loads(pickle.dumps(kb))
    assert list(twin.relation("member_of", user=int, group=str, until=date | None)) == ROWS[:1]


def test_answers_and_rows_go_out_as_tables(kb, member):
    member.add(ROWS)
    assert member.to_arrow().to_pydict() == COLUMNS == polars.DataFrame(member).to_dict(as_series=False)
    assert member.to_numpy().tolist() == [list(row) for row in ROWS]
    assert kb.query("member_of(U, G, _)", G="staff").to_arrow().to_pylist() == [{"G": "staff", "U": 1}]
    assert kb.query("between(1, 3, N), M is N * N").to_numpy().tolist() == [[1, 1], [2, 4], [3, 9]]
    assert list(kb.query("member_of(U, nobody, _)").to_dataframe().columns) == ["U"]
    answers = kb.query("between(1, 3, N)")
    assert pyarrow.table(answers).num_rows == pyarrow.table(answers).num_rows == 3
    large = [2**60 + 1, None]
    assert kb.query("member(X, L)", L=large).to_dataframe()["X"].tolist() == large
    knowledge_of(kb).prolog.program.stress = True
    names = kb.query("between(1, 300, _N), atom_concat(a, _N, A)").to_dataframe()["A"]
    assert names.tolist() == [f"a{number}" for number in range(1, 301)]


def test_an_exception_undoes_every_kind_of_write(kb, member):
    member.add(ROWS)
    kb.tell(":- table t/1. t(X) :- f(X). f(1). f(2). f(3). axiom P.")
    before = repr(kb)
    with pytest.raises(KeyError), kb.transaction():
        member.remove(ROWS[:1])
        kb.add_facts("new", [(1,)])
        kb.tell(":- op(700, xfx, likes). :- table f/1. t(9). graph g { A -> B } axiom Q.")
        assert kb.holds("retract(f(1)), retract(f(3)), asserta(f(0)), t(9), t(0), \\+ t(1)")
        raise KeyError
    assert list(member) == ROWS and repr(kb) == before and not kb.holds("current_op(_, _, likes)")
    assert kb.holds("findall(X, f(X), [1, 2, 3]), setof(X, t(X), [1, 2, 3])")
    with pytest.raises(PrologError, match="unknown predicate new/1"):
        kb.holds("new(_)")


def test_a_wrong_fact_fails_its_whole_transaction(kb, member):
    with pytest.raises(ReasonerError, match="column user"), kb.transaction():
        member.add(ROWS)
        kb.tell("other(1). member_of(x, y, z).")
    assert not len(member) and not kb.holds("current_predicate(other/1)")


@pytest.mark.parametrize("stress", [False, True])
def test_nested_transactions_agree_with_copies_of_a_list(kb, stress):
    rng = random.Random(0)
    knowledge_of(kb).prolog.program.stress = stress
    kb.tell(":- dynamic f/2.")
    left_open = []

    def work(facts, depth):
        for _ in range(rng.randrange(12) if depth else 150):
            fact, choice = (rng.randrange(6), f"a{rng.randrange(9)}"), rng.random()
            if choice < 0.2 and depth < 3:
                with suppress(KeyError), kb.transaction():
                    changed = work(list(facts), depth + 1)
                    facts = changed if rng.random() < 0.5 else {}[0]
            elif choice < 0.75:
                kb.holds(f"assert{'az'[choice < 0.6]}(f(K, V))", K=fact[0], V=fact[1])
                facts.insert(len(facts) * (choice < 0.6), fact)
            else:
                left_open.append(kb.query("f(K, V)", K=fact[0]))
                next(left_open[-1], None)
                kb.holds("retractall(f(K, _))", K=fact[0])
                facts = [other for other in facts if other[0] != fact[0]]
                if len(left_open) > 2:
                    list(left_open.pop(0))
            assert [(a["K"], a["V"]) for a in kb.query("f(K, V)")] == facts
            assert [a["K"] for a in kb.query("f(K, V)", V=fact[1])] == [key for key, value in facts if value == fact[1]]
        return facts

    work([], 0)


@pytest.mark.parametrize("goal", ["maplist(succ, [1], [2])", "aggregate_all(count, true, 1)", "X #= 1, label([X])"])
def test_a_library_that_a_failed_transaction_loaded_still_works(goal):
    kb = KnowledgeBase()
    with pytest.raises(KeyError), kb.transaction():
        assert kb.holds(goal)
        raise KeyError
    assert kb.holds(goal)
