"""kb/access.kb with 100,000 facts, beside pyswip; and the memory of a million queries with new names."""

import random
import resource
import tempfile
from pathlib import Path

from pyswip import Prolog

from benchmarks.access_data import AWKWARD, generate
from benchmarks.harness import Case, compare, timed
from reasoner import KnowledgeBase
from reasoner.syntax.quoting import quote

RULES = (Path(__file__).parents[1] / "kb" / "access.kb").read_text().partition("member_of('Alice'")[0]
FACTS = generate(100_000)


def call(name: str, row: tuple[str, ...]) -> str:
    return f"{name}({', '.join(quote(value, chr(39)) for value in row)})"


def load_ours() -> int:
    return sum(kb.add_facts(name, rows) for name, rows in FACTS.items())


def load_theirs() -> int:
    return len([Prolog.assertz(call(name, row)) for name, rows in FACTS.items() for row in rows])


if __name__ == "__main__":
    kb = KnowledgeBase()
    kb.tell(RULES)
    with tempfile.NamedTemporaryFile("w", suffix=".pl") as file:
        print(RULES, file=file, flush=True)
        Prolog.consult(file.name)
    rng = random.Random(0)
    checks = [
        (rng.choice([*AWKWARD, f"user{rng.randrange(25000)}"]), "read", f"doc{rng.randrange(10000)}")
        for _ in range(20_000)
    ]
    compare([Case("loading 100,000 facts", timed(load_ours), timed(load_theirs))], "pyswip", 1)
    ours = timed(lambda: [kb.holds("allowed(U, A, R)", U=user, A=action, R=thing) for user, action, thing in checks])
    theirs = timed(lambda: [bool(list(Prolog.query(call("allowed", check), maxresult=1))) for check in checks])
    compare([Case("20,000 checks", ours, theirs)], "pyswip")
    for number in range(1, 1_000_001):
        kb.holds("allowed(U, read, doc1)", U=f"stranger{number}")
        if number in (200_000, 1_000_000):
            print(
                f"peak memory after {number:,} new names: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"
            )
