"""First-order problems, with 2 s of processor time for each whole process, start-up included.

python -m benchmarks.prover [--mptp FOLDER [--count N] [--tuning]] [reasoner] [eprover] [SPASS] [vampire]

By default these are the shared TPTP problems, on which the strategies were tuned. With a checkout of
github.com/JUrban/MPTP2078, they are those of `more_bushy.txt` that are held out from tuning, or with --tuning the
others. A prover that is not on the PATH is left out. Some of that collection's files lack premises, so a right answer
there can differ from its status. It is an error if one prover finds a proof where another finds a model.
"""

import argparse
import csv
import math
import os
import re
import resource
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.harness import REASONER, SHARED

DATA = SHARED / "data" / "tptp"
SECONDS = 2
COMMANDS = {
    "reasoner": [REASONER, "--szs"],
    "eprover": ["eprover", "--auto", "-s"],
    "SPASS": ["SPASS", "-TPTP", "-PGiven=0", "-PProblem=0"],
    "vampire": ["vampire", "--mode", "casc", "--cores", "1"],
}
# Vampire is run again, for longer by the clock, if a busy machine left it less than this share of its time.
FAIR_SHARE = 0.95
REFUTED = ("Theorem", "Unsatisfiable", "ContradictoryAxioms", "Proof")
SATISFIED = ("Satisfiable", "CounterSatisfiable", "Completion")


def shared_problems() -> dict[Path, bool]:
    """Each with whether it has a refutation."""
    with open(DATA / "expected.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if "/syntax/" not in row["problem"]]
    return {DATA / row["problem"]: row["status"] in REFUTED for row in rows}


def mizar_problems(folder: Path, held_out: bool, count: int | None = None) -> list[Path]:
    """Every second problem of the list is held out. `count` of them are taken, evenly spaced."""
    names = (DATA / "more_bushy.txt").read_text().split()[held_out::2]
    count = min(count or len(names), len(names))
    return [folder.resolve() / names[index * len(names) // count] for index in range(count)]


def time_of_children() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def run(prover: str, problem: Path, *options: str) -> tuple[bool | None, float]:
    """Whether it finds a refutation or a model, if either, and the processor time of all its processes."""
    before = time_of_children()
    done = subprocess.run(
        [*COMMANDS[prover], *options, problem],
        cwd=problem.parent,
        env=os.environ | {"TPTP": str(DATA)},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS)),
    )
    if "Traceback" in done.stderr or prover == "reasoner" and done.returncode == 1:
        raise SystemExit(f"{problem}: {done.stderr}")
    statuses = re.findall(r"(?:SZS status|SPASS beiseite:) (\w+)", done.stdout)
    answers = (status in REFUTED for status in statuses if status in REFUTED + SATISFIED)
    return next(answers, None), time_of_children() - before


def refutes(prover: str, problem: Path) -> bool | None:
    """Vampire runs each strategy in a process of its own, so it must keep to the time itself, and that by the clock."""
    if prover != "vampire":
        return run(prover, problem)[0]
    answer, seconds = run(prover, problem, "--time_limit", str(SECONDS))
    if answer is None and SECONDS / 4 < seconds < FAIR_SHARE * SECONDS:
        answer, seconds = run(prover, problem, "--time_limit", f"{math.ceil(10 * SECONDS * SECONDS / seconds)}d")
    return answer if seconds <= SECONDS else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("provers", nargs="*")
    parser.add_argument("--mptp", type=Path)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--tuning", action="store_true")
    given = parser.parse_args()
    problems = shared_problems()
    if given.mptp:
        problems = dict.fromkeys(mizar_problems(given.mptp, not given.tuning, given.count), True)
    known: dict[Path, bool] = {}
    for prover in given.provers or COMMANDS:
        if not shutil.which(COMMANDS[prover][0]):
            print(f"{prover}: not on the PATH")
            continue
        answers: Counter[bool | None] = Counter()
        families: Counter[str] = Counter()
        for problem, has_refutation in problems.items():
            answers[answer := refutes(prover, problem)] += 1
            if answer is not None and known.setdefault(problem, answer) != answer:
                raise SystemExit(f"{problem}: {prover} contradicts an earlier prover")
            if answer == has_refutation:
                families[problem.parent.name] += 1
            else:
                print(f"  {problem.name}: {'unsolved' if answer is None else 'DIFFERS from its status'}", flush=True)
        tally = f"{answers[True]} proofs, {answers[False]} models, {answers[None]} unsolved"
        print(f"{prover}: {tally}; as their status says: {dict(families)}", flush=True)


if __name__ == "__main__":
    main()
