"""First-order problems, with 2 s of processor time for each whole process, start-up included.

python -m benchmarks.prover [--mptp FOLDER [--count N]] [reasoner] [eprover] [SPASS] [vampire]

By default these are the shared TPTP problems, on which the strategies were tuned. With a checkout of
github.com/JUrban/MPTP2078, they are those of `more_bushy.txt` that are held out from tuning. A prover that is not on
the PATH is left out. Some of that collection's files lack premises, so a right answer there can differ from its status.
"""

import argparse
import csv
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
    # It runs each strategy in a process of its own, so it must keep to the time itself.
    "vampire": ["vampire", "--mode", "casc", "--cores", "1", "--time_limit", str(SECONDS)],
}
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


def refutes(prover: str, problem: Path) -> bool | None:
    done = subprocess.run(
        [*COMMANDS[prover], problem],
        cwd=problem.parent,
        env=os.environ | {"TPTP": str(DATA)},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS)),
    )
    if "Traceback" in done.stderr or prover == "reasoner" and done.returncode == 1:
        raise SystemExit(f"{problem}: {done.stderr}")
    status = re.search(r"(?:SZS status|SPASS beiseite:) (\w+)", done.stdout)
    return status[1] in REFUTED if status and status[1] in REFUTED + SATISFIED else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("provers", nargs="*")
    parser.add_argument("--mptp", type=Path)
    parser.add_argument("--count", type=int, default=100)
    given = parser.parse_args()
    problems = dict.fromkeys(mizar_problems(given.mptp, True, given.count), True) if given.mptp else shared_problems()
    for prover in given.provers or COMMANDS:
        if not shutil.which(COMMANDS[prover][0]):
            print(f"{prover}: not on the PATH")
            continue
        families: Counter[str] = Counter()
        proofs = 0
        for problem, has_refutation in problems.items():
            answer = refutes(prover, problem)
            if answer == has_refutation:
                families[problem.parent.name] += 1
                proofs += answer
            else:
                print(f"  {problem.name}: {'unsolved' if answer is None else 'DIFFERS from its status'}", flush=True)
        print(f"{prover}: {families.total()} of {len(problems)}, {proofs} by a proof; {dict(families)}", flush=True)


if __name__ == "__main__":
    main()
