"""The TPTP problems, with 2 s of processor time for each whole process, start-up included.

python -m benchmarks.prover [reasoner] [eprover] [SPASS]
"""

import csv
import os
import re
import resource
import subprocess
import sys
from collections import Counter

from benchmarks.harness import REASONER, SHARED

DATA = SHARED / "data" / "tptp"
SECONDS = 2
COMMANDS = {
    "reasoner": [REASONER, "--szs"],
    "eprover": ["eprover", "--auto", "-s"],
    "SPASS": ["SPASS", "-TPTP", "-PGiven=0", "-PProblem=0"],
}
REFUTED = ("Theorem", "Unsatisfiable", "ContradictoryAxioms", "Proof")
SATISFIED = ("Satisfiable", "CounterSatisfiable", "Completion")


def refutes(prover: str, problem: str) -> bool | None:
    done = subprocess.run(
        [*COMMANDS[prover], DATA / problem],
        cwd=(DATA / problem).parent,
        env=os.environ | {"TPTP": str(DATA)},
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS)),
    )
    if "Traceback" in done.stderr:
        raise SystemExit(f"{problem}: {done.stderr}")
    status = re.search(r"(?:SZS status|SPASS beiseite:) (\w+)", done.stdout)
    return status[1] in REFUTED if status and status[1] in REFUTED + SATISFIED else None


def main() -> None:
    with open(DATA / "expected.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if "/syntax/" not in row["problem"]]
    for prover in sys.argv[1:] or COMMANDS:
        families: Counter[str] = Counter()
        proofs = 0
        for row in rows:
            answer = refutes(prover, row["problem"])
            if answer == (row["status"] in REFUTED):
                families[row["problem"].split("/")[1]] += 1
                proofs += answer
            else:
                print(
                    f"  {row['problem']}: {'unsolved' if answer is None else 'DIFFERS from ' + row['status']}",
                    flush=True,
                )
        print(f"{prover}: {families.total()} of {len(rows)}, {proofs} by a proof; {dict(families)}", flush=True)


if __name__ == "__main__":
    main()
