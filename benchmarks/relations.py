"""Each call of a typed relation, in memory and in a store, on 10,000 rows and on ten times as many.

Times are the processor's, so they leave out the wait for the disk at each stored commit.
"""

import asyncio
import tempfile
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path
from uuid import UUID

from benchmarks.growth import row, seconds_of
from reasoner import KnowledgeBase

SIZES, CALLS = (10_000, 100_000), 200
COLUMNS = {"user": UUID, "group": str, "until": date | None}
RULES = """
:- table within/2.
within(G, G) :- group(G).
within(G, H) :- inside(G, Middle), within(Middle, H).
belongs(User, Group) :- member_of(User, Own, _), within(Own, Group).
"""


def members(first: int, count: int) -> list[tuple[UUID, str, date | None]]:
    days = [None, *(date(2030, 1, 1) + timedelta(day) for day in range(99))]
    return [(UUID(int=user), f"g{user % 500}", days[user % 100]) for user in range(first, first + count)]


def calls(size: int, store: Path | None) -> Iterator[tuple[str, int, Callable[[], object]]]:
    """Each kind of call, with the number of rows or calls that its time is divided by."""
    kb = KnowledgeBase.open(store) if store else KnowledgeBase()
    kb.tell(RULES)
    kb.add_facts("group", [(f"g{group}",) for group in range(500)])
    kb.add_facts("inside", [(f"g{group}", f"g{group // 4}") for group in range(1, 500)])
    member, rows, more = kb.relation("member_of", **COLUMNS), members(0, size), members(size, CALLS)

    def move_each() -> None:
        for user, group, until in more:
            with kb.transaction():
                member.remove([(user, group, until)])
                member.add([(user, "g0", until)])

    async def await_checks() -> None:
        for user, _, _ in more:
            await kb.aholds("belongs(U, g0)", U=user)

    async def await_answers() -> None:
        async for _ in kb.aquery("member_of(U, G, _)"):
            pass

    def reopen() -> None:
        kb.close()
        with KnowledgeBase.open(store) as again:
            again.relation("member_of", **COLUMNS)

    yield "add, a row", size, lambda: member.add(rows)
    yield "add one", CALLS, lambda: [member.add([one]) for one in more]
    yield "transaction", CALLS, move_each
    if store:
        yield "open, a row", size, reopen
        return
    yield "holds", CALLS, lambda: [kb.holds("belongs(U, g0)", U=user) for user, _, _ in more]
    yield "explain", CALLS, lambda: [kb.explain("belongs(U, g0)", U=user) for user, _, _ in more]
    yield "ask with values", CALLS, lambda: [kb.ask("belongs($1, g0)", user) for user, _, _ in more]
    yield "aholds", CALLS, lambda: asyncio.run(await_checks())
    yield "query, a row", size, lambda: list(kb.query("member_of(U, G, _)"))
    yield "aquery, a row", size, lambda: asyncio.run(await_answers())
    yield "len", CALLS, lambda: [len(member) for _ in more]
    yield "in", CALLS, lambda: [one in member for one in more]
    yield "list, a row", size, lambda: list(member)
    yield "remove, a row", size, lambda: member.remove(rows)


def main() -> None:
    print(row("µs", *(f"{size:,}" for size in SIZES)))
    with tempfile.TemporaryDirectory() as folder:
        for is_stored in False, True:
            times: dict[str, list[str]] = {}
            for size in SIZES:
                for name, count, work in calls(size, Path(folder, f"{size}.db") if is_stored else None):
                    times.setdefault(name, []).append(f"{seconds_of(work) / count * 1e6:.1f}")
            for name, cells in times.items():
                print(row("stored " * is_stored + name, *cells))


if __name__ == "__main__":
    main()
