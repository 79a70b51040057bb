"""With the occurs check on, how the time grows with ten times the work; and the memory of a long loop."""

from pathlib import Path

from benchmarks.harness import REASONER, command, timed
from reasoner import KnowledgeBase

PROGRAM = Path(__file__).with_name("scaling.pl")
GOALS = ("ground_tree", "open_tree", "grammar", "queue", "split_queue", "open_list", "shared_item")

if __name__ == "__main__":
    kb = KnowledgeBase(PROGRAM)
    for name in GOALS:
        runs = [timed(lambda n=n, name=name: kb.holds(f"{name}(N)", N=n)) for n in (100_000, 1_000_000)]
        small, large = (min(run().seconds for _ in range(3)) for run in runs)
        print(f"{name:14}{small:8.4f} s{large:8.4f} s{large / small:6.1f}x")
    for steps in 1_000_000, 100_000_000:
        run = command(REASONER, PROGRAM, "-e", f"garbage({steps})")()
        print(f"{steps:>11,} steps that make garbage: {run.seconds:.2f} s, {run.megabytes:.0f} MB")
