"""One knowledge base under threads, asyncio and fork. The service is kb/documents.py."""

import asyncio
import itertools
import os
import random
import runpy
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from types import SimpleNamespace
from uuid import UUID

import pytest

from reasoner import KnowledgeBase, LimitReached, ReasonerError

service = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "kb" / "documents.py")))
TODAY, YESTERDAY = date(2025, 1, 2), date(2025, 1, 1)
USERS = [service.User(UUID(int=number), f"user{number}") for number in range(8)]
DOCUMENTS = [service.Document(name, USERS[0].id) for name in ("both", "left", "right", "secret")]
SLOW = {
    "a loop": "repeat, fail",
    "a table": "endless(_)",
    "a planned table": "big(_, _, _, _)",
    "a Python predicate": "repeat, nap, fail",
}
SLOW_RULES = """
:- table endless/1, big/4.
endless(X) :- within(left, X), repeat, fail.
big(A, B, C, D) :- n(A), n(B), n(C), n(D), A + B + C + D < 0.
"""


@pytest.fixture
def documents(tmp_path):
    """Each user is in `left` or in `right`. Users 6 and 7 may read nothing: one is suspended, and one has expired."""
    made = service.Documents(tmp_path / "documents.db")
    made.subgroups.add([("left", "staff"), ("right", "staff")])
    made.shares.add([("both", "staff", "read"), ("left", "left", "edit"), ("right", "right", "edit")])
    made.members.add((user.id, "left", YESTERDAY if user is USERS[7] else None) for user in USERS)
    made.suspended.add([USERS[6].id])
    made.kb.add_facts("n", range(3000))
    made.kb.tell(SLOW_RULES)

    @made.kb.predicate
    def nap():
        time.sleep(0.2)
        return True

    with made.kb:
        yield made


def oracle(user, document):
    """For the documents whose readers no move changes."""
    return user is USERS[0] or (document.name == "both" and user not in USERS[6:])


def move_about(documents, is_done):
    rng, moves = random.Random(0), 0
    while not is_done.is_set():
        user, (old, new) = rng.choice(USERS), rng.sample(["left", "right"], 2)
        with suppress(KeyError), documents.kb.transaction():
            documents.shares.add([("secret", "staff", "read")])
            documents.subgroups.remove([(old, "staff")])
            time.sleep(0.0005)
            raise KeyError
        documents.move(user, old, new)
        moves += 1
    return moves


@contextmanager
def moving(documents):
    is_done = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        moves = pool.submit(move_about, documents, is_done)
        try:
            yield
        finally:
            is_done.set()
        assert moves.result() > 3


@contextmanager
def running(kb, ask):
    """Meanwhile another thread is in the middle of this question."""
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(ask)
        while not kb._knowledge.lock.job and not answer.done():
            time.sleep(0.001)
        try:
            yield answer
        finally:
            while not answer.done():
                kb.cancel()
                time.sleep(0.001)


def test_no_thread_sees_half_a_transaction(documents):
    def read(seed):
        rng, end = random.Random(seed), time.monotonic() + 0.5
        while time.monotonic() < end:
            user, document = rng.choice(USERS), rng.choice(DOCUMENTS[::3])
            assert documents.may(user, "read", document, TODAY) == oracle(user, document)
            whole = [set()] if user in USERS[6:] else [{"both", "left"}, {"both", "right"}]
            assert documents.shared_with(user, TODAY) in whole and len(documents.members) == len(USERS)

    with moving(documents), ThreadPoolExecutor(3) as pool:
        list(pool.map(read, range(3)))


def test_no_task_sees_half_a_transaction(documents):
    async def read(user):
        for document in DOCUMENTS[::3] * 10:
            assert await documents.amay(user, "read", document, TODAY) == oracle(user, document)
        found = documents.kb.aquery("member(U, Ids), member_of(U, G, _)", Ids=[user.id] * 5)
        groups = [answer["G"] async for answer in found]
        assert len(groups) == 5 and len(set(groups)) == 1
        assert await documents.kb.aask("member_of($1, _, _)", user.id)

    async def main():
        await asyncio.gather(*map(read, USERS))

    with moving(documents):
        asyncio.run(main())


@pytest.mark.parametrize("slow", SLOW)
def test_a_check_does_not_wait_for_a_slow_query_and_that_can_be_cancelled(documents, slow):
    kb, waits = documents.kb, []
    with running(kb, lambda: kb.holds(SLOW[slow])) as answer:
        for user, document in itertools.product(USERS, DOCUMENTS[::3]):
            time.sleep(0.002)
            start = time.monotonic()
            assert documents.may(user, "read", document, TODAY) == oracle(user, document)
            waits.append(time.monotonic() - start)
        assert not answer.done()
    assert sorted(waits)[-3] < 0.05  # A busy machine may delay a few.
    assert answer.exception().limit == "cancelled" and kb.holds("within(left, staff)")


def test_a_write_waits_for_a_paused_query_and_checks_pass_them_both():
    kb = KnowledgeBase()
    kb.tell("flag(old). :- dynamic go/0.")
    is_go = threading.Event()

    @kb.predicate
    def go_on():
        return is_go.is_set()

    with (
        running(kb, lambda: list(kb.query("flag(A), once((repeat, go_on)), flag(B)"))) as answer,
        ThreadPoolExecutor(2) as pool,
    ):
        writes = (
            pool.submit(kb.holds, "retract(flag(old)), assertz(flag(new))"),
            pool.submit(kb.add_facts, "other", [1]),
        )
        for _ in range(20):
            assert kb.holds("flag(old)") and kb.ask("flag(old)") and kb.explain("flag(old)")
        assert not any(write.done() for write in writes)
        is_go.set()
        assert answer.result() == [{"A": "old", "B": "old"}]
    assert kb.holds("flag(new), other(1)")


def test_queries_that_write_are_never_interleaved():
    kb = KnowledgeBase()
    kb.tell(
        "count(0). dally :- \\+ (between(1, 100000, _), fail). "
        "bump :- count(N), dally, retract(count(_)), M is N + 1, assertz(count(M))."
    )
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(kb.holds, ["bump", "count(N), dally, count(N)"] * 20))
    assert kb.holds("count(20)")


def test_an_open_query_that_cannot_be_finished_is_told_of_a_transaction(monkeypatch):
    monkeypatch.setattr("reasoner.prolog.answers.MOST_FINISHED", 10)
    kb = KnowledgeBase()
    numbers, answers = kb.relation("n", value=int), kb.query("between(1, inf, X), \\+ n(X)")
    next(answers)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(numbers.add, [5]).result()
    assert [next(answers)["X"] for _ in range(5)] == [2, 3, 4, 5, 6]
    with pytest.raises(ReasonerError, match="a transaction began"):
        list(answers)


def test_a_query_is_cancelled_from_another_thread_or_with_its_task():
    kb = KnowledgeBase()
    answers = kb.query("catch((repeat, fail), _, true)")
    with running(kb, lambda: next(answers)) as answer:
        answers.cancel()
        assert isinstance(answer.exception(), LimitReached)
    with running(kb, lambda: kb.ask("repeat, fail")) as answer:
        assert kb.cancel(threading.current_thread()) == 0
    assert answer.result().status == "unknown"

    async def main():
        for slow in kb.aholds("repeat, fail"), kb.aask("repeat, fail"), anext(kb.aquery("repeat, fail")):
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(slow, 0.02)
        assert await kb.aholds("assertz(free)", timeout=30)

    asyncio.run(main())


def test_a_transaction_belongs_to_its_task():
    kb = KnowledgeBase()
    numbers = kb.relation("n", value=int)

    async def write():
        with kb.transaction():
            numbers.add([1])
            assert await asyncio.wait_for(kb.aholds("n(1)"), 30)
            await asyncio.sleep(0.02)
            numbers.add([2])

    async def read():
        with pytest.raises(ReasonerError, match="another task"):
            kb.holds("n(1)")
        assert await kb.aholds("n(1), n(2)")

    async def main():
        await asyncio.gather(write(), read())

    asyncio.run(main())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.parametrize("slow", SLOW)
def test_a_child_forked_in_mid_query_answers(documents, slow):
    kb = documents.kb
    with running(kb, lambda: kb.holds(SLOW[slow])) as answer:
        if not (child := os.fork()):
            try:
                is_right = documents.may(USERS[1], "read", DOCUMENTS[0], TODAY)
                os._exit(0 if is_right and kb.holds("assertz(n(-1))", timeout=30) else 1)
            finally:
                os._exit(2)
        assert os.waitpid(child, 0)[1] == 0 and not answer.done()
