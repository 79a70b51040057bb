"""KnowledgeBase.open: the file's format, and what survives."""

import enum
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

import pytest

from reasoner import Compound, KnowledgeBase, ReasonerError, String

ROOT = Path(__file__).parents[2]
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")


class Colour(enum.Enum):
    RED = object()


VALUES = ["Zoë'; DROP TABLE rows; --\0\ud800", 7, -(10**30), 1.5, float("inf"), None, b"\0\xff", UUID(int=1)]
VALUES += [date(2020, 2, 29), time(9, 30), datetime(2020, 1, 1, 1, 2, 3, 4), datetime(2020, 1, 1, tzinfo=UTC)]
VALUES += [datetime(2021, 10, 31, 1, 30, fold=1, tzinfo=ZoneInfo("Europe/London")), timedelta(-1, 2, 3)]
VALUES += [Decimal("1.10"), Fraction(1, 3), [1, ["a"]], String("text"), Compound("point", 1, date(2020, 1, 1))]


def declared(kb):
    return kb.relation("value", it=Any), kb.relation("paint", colour=Colour | None, is_dry=bool)


def fill(path):
    """This made format_1.db."""
    with KnowledgeBase.open(path) as kb:
        value, paint = declared(kb)
        value.add([(one,) for one in VALUES])
        paint.add([(Colour.RED, True), (None, False)])


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True, timeout=300)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rows.db"


@pytest.mark.parametrize("make", [fill, lambda path: shutil.copy(Path(__file__).with_name("format_1.db"), path)])
def test_every_kind_of_value_is_read_back_and_can_be_removed(path, make):
    make(path)
    with KnowledgeBase.open(path) as kb:
        value, paint = declared(kb)
        assert repr(list(value)) == repr([(one,) for one in VALUES])
        assert list(paint) == [(Colour.RED, True), (None, False)]
        assert value.remove([(Decimal("1.1"),)]) == 1 and value.remove(value) == len(VALUES) - 1 and paint.remove(paint)
    with KnowledgeBase.open(path) as kb:
        assert [len(relation) for relation in declared(kb)] == [0, 0]


def test_every_way_of_writing_is_stored_and_what_is_undone_is_not(path):
    with KnowledgeBase.open(path) as kb:
        kb.tell("n(0).")
        numbers = kb.relation("n", value=int)
        kb.add_facts("n", [1, 2])
        kb.tell("n(3). n(3).")
        assert kb.holds("assertz(n(4)), retract(n(1)), assertz(n(2))")
        with suppress(KeyError), kb.transaction():
            numbers.remove([2])
            raise KeyError
    with pytest.raises(ReasonerError, match="closed"):
        numbers.add([5])
    with KnowledgeBase.open(path) as kb:
        assert sorted(kb.relation("n", value=int)) == sorted(numbers) == [(0,), (2,), (3,), (4,)]


def test_a_fact_in_the_rules_stays_in_its_file(path, tmp_path):
    (rules := tmp_path / "rules.kb").write_text("admin(root).")
    with KnowledgeBase.open(path, rules) as kb:
        admin = kb.relation("admin", name=str)
        admin.add(["ann"])
        with pytest.raises(ReasonerError, match="is written in .*rules.kb"):
            admin.remove(["ann", "root"])
        rules.write_text("admin(boss).")
        kb.load(rules)
        assert sorted(admin) == [("ann",), ("boss",)]
    with KnowledgeBase.open(path) as kb:
        assert list(kb.relation("admin", name=str)) == [("ann",)]


@pytest.mark.parametrize("value", [object(), {"a": 1}, Colour.RED, [print]])
def test_a_value_that_cannot_be_stored_is_named(path, value):
    with KnowledgeBase.open(path) as kb:
        relation, _ = declared(kb)
        with pytest.raises(ReasonerError, match="row 2 of value, column it: .* cannot be stored"):
            relation.add([(1,), (value,)])
        with pytest.raises(ReasonerError, match="cannot be stored"):
            kb.holds("assertz(value(V))", V=value)
        assert not len(relation)


def test_other_columns_or_types_are_refused_and_lose_nothing(path):
    fill(path)
    with KnowledgeBase.open(path) as kb:
        with pytest.raises(ReasonerError, match="has value with the columns"):
            kb.relation("value", other=Any)
        with pytest.raises(ReasonerError, match="row 2 of value, column it: expected str"):
            kb.relation("value", it=str)
        with pytest.raises(ReasonerError, match="row 1 of paint, column colour, cannot be read"):
            kb.relation("paint", colour=str | None, is_dry=bool)
        assert len(declared(kb)[0]) == len(VALUES)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("PRAGMA user_version = 2", "has format 2"),
        ("PRAGMA application_id = 0", "another program's"),
        (None, "cannot be opened"),
    ],
)
def test_a_file_that_is_not_ours_to_read_is_left_alone(path, statement, words):
    fill(path)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(statement or "")
    if not statement:
        path.write_text("allowed(ann). " * 100)
    before = path.read_bytes()
    with pytest.raises(ReasonerError, match=words):
        KnowledgeBase.open(path)
    assert path.read_bytes() == before


@needs_fork
def test_a_second_writer_is_refused(path):
    with KnowledgeBase.open(path) as kb:
        numbers = kb.relation("n", value=int)
        numbers.add([1])
        with pytest.raises(ReasonerError, match="in use"):
            KnowledgeBase.open(path)
        if not (child := os.fork()):
            try:
                numbers.add([2])
            except ReasonerError as error:
                kb.close()
                os._exit(0 if "forked" in error.message and kb.holds("n(1), \\+ n(2)") else 1)
            finally:
                os._exit(2)
        assert os.waitpid(child, 0)[1] == 0
        assert "in use" in python("-c", "import reasoner, sys; reasoner.KnowledgeBase.open(sys.argv[1])", path).stderr
        numbers.add([3])
    del kb, numbers
    assert list(KnowledgeBase.open(path).relation("n", value=int)) == [(1,), (3,)]
    KnowledgeBase.open(path).close()


FULL_DISK = """
import resource, sys, reasoner
kb = reasoner.KnowledgeBase.open(sys.argv[1])
texts = kb.relation("text", value=str)
texts.add(["first"])
resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, resource.RLIM_INFINITY))
try:
    with kb.transaction():
        texts.remove(["first"])
        texts.add(f"{number:01000}" for number in range(1000))
except reasoner.ReasonerError as error:
    print(error.message, list(texts))
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
texts.add(["second"])
"""


@needs_fork
def test_a_full_disk_fails_the_transaction_and_keeps_the_rest(path):
    done = python("-c", FULL_DISK, path)
    assert "nothing was changed" in done.stdout and done.stdout.endswith("[('first',)]\n"), done.stderr
    with KnowledgeBase.open(path) as kb:
        assert list(kb.relation("text", value=str)) == [("first",), ("second",)]


@needs_fork
def test_after_200_kills_every_acknowledged_transaction_is_whole():
    """A kill loses nothing that the system has been given, so a folder in memory will do, and is much quicker."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        done = python("-m", "tests.knowledge.kills", Path(folder, "rows.db"), 200)
    assert done.stdout.startswith("200 kills") and int(done.stdout.split()[2]) >= 200, done.stderr
