"""One write to ten checks, on the rules of kb/access.kb over 100,000 facts, beside a recursive query in SQLite."""

import random
import sqlite3
from pathlib import Path

from benchmarks.access_data import generate
from benchmarks.harness import Case, compare, timed
from reasoner import KnowledgeBase

RULES = (Path(__file__).parents[1] / "kb" / "access.kb").read_text().partition("member_of('Alice'")[0]
FACTS = generate(100_000)
ROUNDS = 2000
CHECK = """WITH RECURSIVE within(g) AS
    (SELECT b FROM member_of WHERE a = ?1 UNION SELECT s.b FROM subgroup s JOIN within ON s.a = within.g)
SELECT EXISTS (SELECT 1 FROM "grant" WHERE b = ?2 AND c = ?3 AND a IN within)
   AND NOT EXISTS (SELECT 1 FROM deny WHERE b = ?2 AND c = ?3 AND a IN within)"""


def rounds(name: str):
    """Each round removes one of the relation's rows or puts it back, and then makes ten checks."""
    rng = random.Random(0)
    for row in rng.choices(FACTS[name], k=ROUNDS // 2):
        for is_added in False, True:
            yield row, is_added, [(f"user{rng.randrange(25000)}", f"doc{rng.randrange(10000)}") for _ in range(10)]


def ours(name: str, work) -> list[bool]:
    verdicts = []
    for row, is_added, checks in work:
        (kb.add_facts if is_added else kb.remove_facts)(name, [row])
        verdicts += [kb.holds("allowed(U, read, R)", U=user, R=thing) for user, thing in checks]
    return verdicts


def theirs(name: str, work) -> list[bool]:
    verdicts = []
    insert, delete = f"INSERT INTO {name} VALUES (?, ?)", f"DELETE FROM {name} WHERE a = ? AND b = ?"
    for row, is_added, checks in work:
        database.execute(insert if is_added else delete, row)
        verdicts += [bool(database.execute(CHECK, (user, "read", thing)).fetchone()[0]) for user, thing in checks]
    return verdicts


if __name__ == "__main__":
    kb, database = KnowledgeBase(), sqlite3.connect(":memory:", isolation_level=None)
    kb.tell(RULES)
    for name, rows in FACTS.items():
        kb.add_facts(name, rows)
        columns, key = ("a, b", "a, b") if len(rows[0]) == 2 else ("a, b, c", "c, b, a")
        database.execute(f'CREATE TABLE "{name}" ({columns}, PRIMARY KEY ({key})) WITHOUT ROWID')
        database.executemany(f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(rows[0]))})', rows)
    work = {name: list(rounds(name)) for name in ("member_of", "subgroup")}
    cases = (
        Case(f"writes to {name}", timed(lambda n=name: ours(n, work[n])), timed(lambda n=name: theirs(n, work[n])))
        for name in work
    )
    compare(cases, "SQLite")
