"""Python values as constants, and field/3."""

import enum
import sqlite3
from collections import defaultdict, namedtuple
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import numpy
import pytest

from reasoner import KnowledgeBase, PrologError, ReasonerError
from reasoner.knowledge.base import knowledge_of


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


@dataclass(frozen=True)
class Account:
    id: int
    admin: bool = field(compare=False)
    _secret: str = field(default="hunter2", compare=False)

    def close(self):
        raise AssertionError


Point = namedtuple("Point", "x y")
VALUES = [None, date(2020, 2, 29), datetime(2020, 2, 29), time(9), timedelta(1), Decimal("1.10"), UUID(int=1), b"x"]
VALUES += [Colour.RED, Account(1, False), Point(1, 2), {"a": 1}, {1}, object()]


@pytest.mark.parametrize("stress", [False, True])
def test_each_value_comes_back_as_itself_and_equals_no_other(stress):
    kb = KnowledgeBase()
    knowledge_of(kb).prolog.program.stress = stress
    kb.add_facts("value", [(number, value) for number, value in enumerate(VALUES)])
    kb.tell(":- table planned/2, general/2. planned(N, V) :- value(N, V). general(N, V) :- value(N, V), atomic(V).")
    for number, value in enumerate(VALUES):
        for name in "value", "planned", "general":
            assert next(kb.query(f"{name}(N, V)", N=number))["V"] is value
            assert [answer["N"] for answer in kb.query(f"{name}(N, V)", V=value)] == [number]
    assert kb.holds("findall(V, (between(1, 2, _), value(_, V)), L), sort(L, S), length(S, N)", N=len(VALUES))


def test_equal_values_unify_and_an_unhashable_one_equals_only_itself():
    kb = KnowledgeBase()
    assert kb.holds("A = B, A == B", A=Decimal("1.10"), B=Decimal("1.1"))
    assert kb.holds("A = B", A=numpy.datetime64("2020-01-01T10:00", "ns"), B=datetime(2020, 1, 1, 10))
    assert not kb.holds("A = B", A={"a": 1}, B={"a": 1})
    assert not kb.holds("A = 1 ; A = '1'", A=Decimal(1)) and not kb.holds("A = none ; A = []", A=None)
    assert kb.holds("is_none(A), \\+ is_none(none)", A=None)


def test_dates_and_decimals_compare_and_sort():
    kb, days = KnowledgeBase(), [date(2021, 1, 1), date(2019, 5, 5), date(2020, 1, 1)]
    assert kb.holds("A < B, \\+ B =< A", A=days[1], B=days[0])
    assert kb.holds("A > 1, A =< 2 * 1.0, A =:= B", A=Decimal("1.5"), B=Decimal("1.50"))
    assert next(kb.query("msort(L, S)", L=days))["S"] == sorted(days)


@pytest.mark.parametrize(
    "pair",
    [(None, 1), (date(2020, 1, 1), 1), (date(2020, 1, 1), datetime(2021, 1, 1)), (Decimal(1), "inf"), ({1}, {1, 2}),
     (datetime(2020, 1, 1), datetime(2021, 1, 1, tzinfo=UTC))],
)  # fmt: skip
def test_values_with_no_order_between_them_are_an_error(pair):
    kb = KnowledgeBase()
    kb.add_facts("pair", [pair])
    kb.tell(":- table rises/0. rises :- pair(A, B), A < B.")
    for goal in "pair(A, B), \\+ A < B", "rises":
        with pytest.raises(PrologError):
            kb.holds(goal)


def test_field_reads_the_very_object_that_was_given():
    kb = KnowledgeBase()
    kb.tell(":- table boss/1. boss(U) :- field(U, admin, true).")
    assert kb.holds("boss(U)", U=Account(1, True)) and not kb.holds("boss(U)", U=Account(1, False))
    assert kb.holds("field(R, user, U), field(U, y, 2), field(R, tags, [a])", R={"user": Point(1, 2), "tags": ["a"]})


@pytest.mark.parametrize(
    "goal",
    ["field(A, missing, _)", "field(A, '_secret', _)", "field(A, '__class__', _)", "field(A, close, _)",
     "field(A, _, _)", "field(_, id, _)", "field(text, upper, _)", "field(D, absent, _)", "field(D, '_key', _)",
     "field(D, keys, _)", "field(D, age, Age), Age >= 18", "field(D, rows, R), field(R, gi_frame, _)",
     "field(D, nothing, N), field(N, id, _)"],
)  # fmt: skip
def test_a_missing_or_refused_field_is_an_error_even_under_negation(goal):
    mapping = defaultdict(list, _key=1, age="inf", rows=(row for row in ()), nothing=None)
    with pytest.raises(PrologError):
        KnowledgeBase().holds(f"_ = A-D, \\+ ({goal})", A=Account(1, True), D=mapping)
    assert "absent" not in mapping


def test_an_object_is_written_without_its_contents():
    text = next(KnowledgeBase().query("term_to_atom(A-D, T)", A=Account(1, True), D=date(2020, 2, 29)))["T"]
    assert "hunter2" not in text and text.endswith("<date>(2020-02-29)")


def test_the_prover_leaves_out_facts_that_hold_python_values():
    kb = KnowledgeBase()
    kb.add_facts("p", [(None,), ({},), ("a",)])
    assert kb.ask("prove p(a)") and kb.ask("prove p(b)").status != "proved"


def test_database_rows_and_dataclasses_are_rows():
    kb, database = KnowledgeBase(), sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    kb.add_facts("row", database.execute("select 1, null, 'x'"))
    kb.add_facts("row", [Account(2, True)])
    assert kb.holds("row(1, N, x), row(2, true, hunter2)", N=None)


def test_values_fill_the_holes_of_a_question():
    kb = KnowledgeBase()
    kb.tell("network n { P(Rain) = 0.25; P(Wet | Rain) = 1; P(Wet | ¬Rain) = 1/3 }  age('Ann', 30).")
    assert kb.ask("P(Rain | $1)", "Wet").value == pytest.approx(0.5)
    assert kb.ask("age($1, Age)", "Ann").answers == [{"Age": "30"}] and not kb.ask("age($1, _)", "Eve")
    assert kb.ask("$1 < $2", date(2020, 1, 1), date(2021, 1, 1))
    assert kb.ask("explain ?- age($1, 30)", "Ann").explanation
    for question, values in ("$1 >= 18", ["inf"]), ("age($2, _)", ["Ann"]), ("age(_, _)", ["Ann"]):
        with pytest.raises(ReasonerError):
            kb.ask(question, *values)
