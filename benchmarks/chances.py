"""Probabilistic rules beside ProbLog 2.3, as whole processes, each with the same generated file.

    python -m benchmarks.chances [WORD…]

ProbLog's time is that of the fastest of its exact back ends. Each program is grown until that is over two seconds.
"""

import json
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count, product
from pathlib import Path
from random import Random

from benchmarks.harness import REASONER, Case, Run, command, compare

PROBLOG = str(Path(sys.executable).with_name("problog"))
BACK_ENDS = ("ddnnf", "sdd", "sddx", "fsdd")
LEAST_SECONDS, MOST_SECONDS = 2, 10


def reliability(random: Random, size: int) -> Iterator[str]:
    """A grid of links that carry both ways."""
    rows, columns = math.isqrt(size), -(-size // math.isqrt(size))
    cells = [*product(range(rows), range(columns))][:size]
    for row, column in cells:
        for other in (row + 1, column), (row, column + 1):
            if other in cells:
                yield f"0.{random.randint(50, 95)}::edge(n{row}_{column}, n{other[0]}_{other[1]})."
    yield "link(X, Y) :- edge(X, Y).\nlink(X, Y) :- edge(Y, X)."
    yield "path(X, Y) :- link(X, Y).\npath(X, Y) :- link(X, Z), path(Z, Y)."
    yield "query(path(n0_0, n{}_{})).".format(*cells[-1])


def influence(random: Random, size: int) -> Iterator[str]:
    """Smokers, in a network that grows by preferential attachment."""
    ends = [0, 1]
    yield "0.2::stress(X) :- person(X).\n0.3::influences(X, Y) :- friend(X, Y).\n0.4::asthma(X) :- smokes(X)."
    yield "smokes(X) :- stress(X).\nsmokes(X) :- friend(X, Y), influences(Y, X), smokes(Y)."
    for person in range(size):
        yield f"person({person})."
        for other in sorted({random.choice(ends), random.choice(ends)} - {person}):
            yield f"friend({person}, {other}). friend({other}, {person})."
            ends += person, other
    yield "evidence(smokes(1), true). evidence(asthma(2), false).\nquery(smokes(X)) :- person(X)."


def chain(random: Random, size: int) -> Iterator[str]:
    """A hidden Markov model with three states, seen at every step."""
    states = "sun", "cloud", "rain"
    yield "; ".join(f"1/3::weather({state}, 0)" for state in states) + "."
    for state, row, wet in zip(states, ((6, 3, 1), (3, 4, 3), (2, 3, 5)), (1, 4, 8), strict=True):
        heads = "; ".join(f"0.{share}::weather({own}, T)" for share, own in zip(row, states, strict=True))
        yield f"{heads} :- T > 0, S is T - 1, weather({state}, S).\n0.{wet}::umbrella(T) :- weather({state}, T)."
    for step in range(1, size):
        yield f"evidence(umbrella({step}), {random.choice(['true', 'false'])})."
    yield f"query(weather(_, {size}))."


def pedigree(random: Random, size: int) -> Iterator[str]:
    """Blood types. Each couple has two or three children, who mostly marry outsiders."""
    yield "0.3::allele(P, S, a); 0.2::allele(P, S, b); 0.5::allele(P, S, o) :- founder(P), side(S).\nside(m). side(f)."
    yield "0.5::passed(C, S, m); 0.5::passed(C, S, f) :- parent(C, S, _)."
    yield "allele(C, S, A) :- parent(C, S, P), passed(C, S, From), allele(P, From, A)."
    yield "type(P, T) :- allele(P, m, A), allele(P, f, B), shows(A, B, T)."
    for a, b in product("abo", repeat=2):
        yield f"shows({a}, {b}, {''.join(sorted({a, b} - {'o'})) or 'o'})."
    genes: list[list[str]] = []
    single: list[int] = []

    def founder() -> int:
        genes.append(random.choices("abo", (3, 2, 5), k=2))
        return len(genes) - 1

    children = set()
    while len(genes) < size:
        mother = single.pop(0) if single else founder()
        father = single.pop() if len(single) > 2 and random.random() < 0.1 else founder()
        for _ in range(random.randint(2, 3)):
            children.add(child := len(genes))
            single.append(child)
            genes.append([random.choice(genes[mother]), random.choice(genes[father])])
            yield f"parent(p{child}, m, p{mother}). parent(p{child}, f, p{father})."
    for person, own in enumerate(genes):
        if person not in children:
            yield f"founder(p{person})."
        if person and random.random() < 0.6:
            yield f"evidence(type(p{person}, {''.join(sorted(set(own) - {'o'})) or 'o'}))."
    yield "query(type(p0, _))."


def diagnosis(random: Random, size: int) -> Iterator[str]:
    """Diseases, and twice as many findings with three causes and a leak each."""
    for disease in range(size):
        yield f"0.{random.randint(1, 20):02}::disease({disease})."
    for finding in range(2 * size):
        yield f"0.02::finding({finding})."
        for disease in random.sample(range(size), 3):
            yield f"0.{random.randint(20, 90)}::finding({finding}) :- disease({disease})."
        yield f"evidence(finding({finding}), {'true' if random.random() < 0.3 else 'false'})."
    yield "query(disease(_))."


KINDS = {reliability: 9, influence: 6, chain: 40, pedigree: 12, diagnosis: 10}


def problog(path: Path, back_end: str, seconds: float) -> Run:
    """Its answer is None if it fails or takes longer. It starts other programs, so the whole group is stopped."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [PROBLOG, path, "-k", back_end], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True
    )
    try:
        printed = process.communicate(timeout=seconds)[0].decode()
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return Run(None, math.inf)
    found = {atom: float(number) for atom, number in re.findall(r"(?m)^\s*(\S+):\s+([\d.e-]+)\s*$", printed)}
    return Run(found, time.perf_counter() - start) if found else Run(None, math.inf)


def sized(kind: Callable[[Random, int], Iterator[str]], path: Path, seed: int) -> tuple[int, str]:
    """Write the program at the size that is wanted. Returns that, and the back end that is fastest on it."""
    low, high, size, ends = 0, 0, KINDS[kind], list(BACK_ENDS)
    for attempt in count():
        path.write_text("\n".join(kind(Random(seed + attempt // 12), size)) + "\n")
        best = math.inf
        for end in list(ends):
            if (seconds := problog(path, end, min(best, MOST_SECONDS)).seconds) < best:
                best = seconds
                ends.insert(0, ends.pop(ends.index(end)))
            if best < LEAST_SECONDS:
                break
        if LEAST_SECONDS <= best <= MOST_SECONDS:
            return size, ends[0]
        low, high = (size, high) if best < LEAST_SECONDS else (low, size)
        size = (low + high) // 2 if high else math.ceil(size * 1.3)
    raise AssertionError


def agree(printed: str, theirs: dict[str, float]) -> bool:
    ours = json.loads(printed)["instances"]
    return all(math.isclose(ours.get(atom, 0), theirs.get(atom, 0), abs_tol=1e-6) for atom in ours | theirs)


def cases(folder: Path, words: list[str]) -> Iterator[Case]:
    (question := folder / "question.kb").write_text("marginals.\n")
    for kind in KINDS:
        if not words or kind.__name__ in words:
            size, end = sized(kind, path := folder / f"{kind.__name__}.problog", int(os.environ.get("SEED", 0)))
            yield Case(
                f"{kind.__name__} {size}, {end}",
                command(REASONER, "--json", path, question),
                lambda path=path, end=end: problog(path, end, 60),
                agree,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(cases(Path(scratch), sys.argv[1:]), "ProbLog", repeats=2)
