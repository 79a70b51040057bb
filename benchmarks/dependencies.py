"""Debian's dependency graph, beside DuckDB on one thread; and changes to it, beside computing afresh and egglog.

    python -m benchmarks.dependencies [PACKAGES]

PACKAGES is an apt Packages list; without one, `apt-cache dumpavail` gives it. Both sides have the edges loaded, and for
all but the first case the closure too.
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas
from egglog import bindings

from benchmarks.harness import Case, Run, compare, timed
from reasoner import KnowledgeBase

RULES = """
:- table needs/2, weight/2, free/1.
needs(P, Q) :- depends(P, Q).
needs(P, Q) :- needs(P, R), depends(R, Q).
weight(P, N) :- package(P), aggregate_all(count, needs(P, _), N).
free(P) :- package(P), \\+ needs(P, libc6).
"""
CLOSURE = """CREATE OR REPLACE TABLE needs AS WITH RECURSIVE r(p, q) AS
    (SELECT p, q FROM depends UNION SELECT r.p, d.q FROM r JOIN depends d ON r.q = d.p) SELECT * FROM r"""
WEIGHTS = "SELECT count(*) FROM (SELECT p FROM needs GROUP BY p HAVING count(*) > 100)"
FREE = "SELECT count(*) FROM package WHERE NOT EXISTS (SELECT 1 FROM needs WHERE needs.p = package.p AND q = 'libc6')"
EGGLOG = """(relation depends (i64 i64)) (relation needs (i64 i64))
(rule ((depends p q)) ((needs p q))) (rule ((needs p r) (depends r q)) ((needs p q)))"""
CHANGES = 100


def edges_of(text: str) -> tuple[list[str], list[tuple[str, str]]]:
    """Of alternatives the first is taken."""
    packages, edges = {}, {}
    for field, value in re.findall(r"^(Package|Depends|Pre-Depends): (.*)", text, re.MULTILINE):
        if field == "Package":
            packages[package := value] = None
        else:
            edges |= {(package, re.split(r"[ :(|]", part.strip())[0]): None for part in value.split(",")}
    return list(packages), list(edges)


def count(kb: KnowledgeBase, goal: str) -> int:
    return next(kb.query(f"aggregate_all(count, ({goal}), Count)"))["Count"]


def loaded() -> KnowledgeBase:
    kb = KnowledgeBase()
    kb.add_facts("depends", edges)
    kb.add_facts("package", packages)
    kb.tell(RULES)
    return kb


def ours(work, is_closed: bool = True):
    def run() -> Run:
        kb = loaded()
        assert not is_closed or kb.holds("needs(_, _)")
        return timed(lambda: work(kb))()

    return run


def theirs(*statements: str):
    return timed(lambda: [database.execute(statement).fetchone() for statement in statements][-1][0])


def changes(afresh: float) -> None:
    """Random edges are removed and put back, and the whole closure counted after each change."""
    kb = loaded()
    whole, sample = count(kb, "needs(_, _)"), random.Random(0).sample(edges, CHANGES)
    seconds: dict[str, list[float]] = {"removing": [], "adding": []}
    for edge in sample:
        for name, change in ("removing", kb.remove_facts), ("adding", kb.add_facts):
            seconds[name].append(timed(lambda: (change("depends", [edge]), count(kb, "needs(_, _)")))().seconds)  # noqa: B023
        assert count(kb, "needs(_, _)") == whole
    for name, times in seconds.items():
        mean, median = statistics.mean(times), statistics.median(times)
        others = f"median {1000 * median:.3f} ms, worst {1000 * max(times):.0f} ms"
        print(f"{name} an edge: mean {1000 * mean:.2f} ms ({afresh / mean:.0f}x afresh), {others}")
    graph, numbers = bindings.EGraph(), {name: at for at, name in enumerate({name for edge in edges for name in edge})}

    def run(text: str) -> None:
        graph.run_program(*graph.parse_program(f"{text} (run 1000)"))

    with tempfile.NamedTemporaryFile("w") as file:
        file.writelines(f"{numbers[p]}\t{numbers[q]}\n" for p, q in sorted(set(edges) - set(sample[:20])))
        file.flush()
        run(f'{EGGLOG} (input depends "{file.name}")')
    additions = [f"(depends {numbers[p]} {numbers[q]})" for p, q in sample[:20]]
    peer = statistics.mean(timed(lambda text=text: run(text))().seconds for text in additions)
    print(f"egglog adds an edge in {1000 * peer:.2f} ms: {peer / statistics.mean(seconds['adding'][:20]):.1f}x ours")


if __name__ == "__main__":
    listing = ["apt-cache", "dumpavail"]
    packages, edges = edges_of(
        Path(sys.argv[1]).read_text() if sys.argv[1:] else subprocess.check_output(listing, text=True)
    )
    database = duckdb.connect(config={"threads": 1})
    for name, rows in ("depends", edges), ("package", packages):
        database.from_df(pandas.DataFrame(rows, columns=["p", "q"][: 1 + (name == "depends")])).create(name)
    closure = ours(lambda kb: count(kb, "needs(_, _)"), False)
    first = closure()
    print(f"{len(packages):,} packages, {len(edges):,} edges, {first.answer:,} derived")
    heavy = "package(P), aggregate_all(count, needs(P, _), N), N > 100"
    cases = [
        Case("closure", closure, theirs(CLOSURE, "SELECT count(*) FROM needs")),
        Case("aggregation, by a rule", ours(lambda kb: count(kb, "weight(_, N), N > 100")), theirs(WEIGHTS)),
        Case("aggregation, in a query", ours(lambda kb: count(kb, heavy)), theirs(WEIGHTS)),
        Case("negation, by a rule", ours(lambda kb: count(kb, "free(_)")), theirs(FREE)),
        Case("negation, in a query", ours(lambda kb: count(kb, "package(P), \\+ needs(P, libc6)")), theirs(FREE)),
        Case(
            "export to a DataFrame",
            ours(lambda kb: kb.query("needs(P, Q)").to_dataframe().shape),
            timed(lambda: database.execute("SELECT * FROM needs").df().shape),
        ),
    ]
    compare(cases, "DuckDB", 2)
    changes(first.seconds)
