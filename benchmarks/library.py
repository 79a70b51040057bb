"""The Prolog library's predicates beside `swipl -O`, on small and large inputs, the worst gap first."""

import math
import statistics
from pathlib import Path

from benchmarks.harness import REASONER, command

PROGRAM = Path(__file__).with_suffix(".pl")
PASSES = 3


def seconds(line: list[str]) -> float:
    return math.inf if line[0] == "none" else float(line[0])


def main() -> None:
    sides = command(REASONER, PROGRAM, "-e", ":- main"), command("swipl", "-O", "-g", "main", "-t", "halt", PROGRAM)
    passes = [[[line.split("\t") for line in side().answer.splitlines()] for side in sides] for _ in range(PASSES)]
    ours, theirs = ([min(case, key=seconds) for case in zip(*side, strict=True)] for side in zip(*passes, strict=True))
    rows = []
    for (own, size, goal), (other, _, _) in zip(ours, theirs, strict=True):
        if "none" in (own, other):
            print(f"not run by {'reasoner' if own == 'none' else 'swipl'}: {goal}")
        else:
            rows.append((float(other) / float(own), float(own) * 1e6, size, goal))
    for ratio, microseconds, size, goal in sorted(rows):
        print(f"{ratio:6.2f}x {microseconds:10.2f} µs {size:>6}  {goal}")
    ratios = [row[0] for row in rows]
    slower, doubled = sum(ratio < 1 for ratio in ratios), sum(ratio >= 2 for ratio in ratios)
    mean = statistics.geometric_mean(ratios)
    print(f"{len(rows)} cases: geometric mean {mean:.2f}x, {slower} under 1x, {doubled} at 2x or more")


if __name__ == "__main__":
    main()
