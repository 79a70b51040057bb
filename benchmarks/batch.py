"""`--each` on two jobs, beside one: 200 generated problems of mixed kinds and sizes."""

import random
import tempfile
from pathlib import Path

from benchmarks.harness import REASONER, Case, command, compare


def problem(rng: random.Random) -> str:
    size = rng.randint(20, 27)
    holes = rng.randint(3, 5)
    somewhere = [" ∨ ".join(f"P{pigeon}_{hole}" for hole in range(holes)) for pigeon in range(holes + 1)]
    apart = [f"¬P{a}_{hole} ∨ ¬P{b}_{hole}" for hole in range(holes) for a in range(holes + 1) for b in range(a)]
    return (
        "fib(N, N) :- N < 2, !.\nfib(N, F) :- A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.\n"
        f"?- fib({size}, F).\n" + "".join(f"axiom {clause}.\n" for clause in somewhere + apart)
    )


def main() -> None:
    rng = random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.kb") for number in range(200)]
        for file in files:
            file.write_text(problem(rng), "utf-8")
        two, one = (command(REASONER, "--each", *files, "-e", "satisfiable", "--jobs", jobs) for jobs in "21")
        compare([Case("200 problems", two, one)], "one job")


if __name__ == "__main__":
    main()
