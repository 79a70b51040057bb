"""With the occurs check on, how the time grows with ten times the work; and the memory of a long loop."""

from pathlib import Path

from benchmarks.harness import REASONER, command, timed
from reasoner import KnowledgeBase

PROGRAM = Path(__file__).with_name("scaling.pl")
GOALS = ("ground_tree", "open_tree", "grammar", "queue", "split_queue", "open_list", "shared_item")
SIZES = (200_000, 2_000_000)


def seconds(kb: KnowledgeBase, name: str) -> list[float]:
    runs = [timed(lambda size=size: kb.holds(f"{name}(N)", N=size)) for size in SIZES]
    return [min(run().seconds for _ in range(2)) for run in runs]


if __name__ == "__main__":
    checked, unchecked = KnowledgeBase(PROGRAM), KnowledgeBase(PROGRAM)
    unchecked.tell(":- set_prolog_flag(occurs_check, false).")
    print(f"{'':14}{SIZES[0]:10,}{SIZES[1]:10,}  growth   without the check")
    for name in GOALS:
        (small, large), (plain_small, plain_large) = seconds(checked, name), seconds(unchecked, name)
        print(f"{name:14}{small:8.4f} s{large:8.4f} s{large / small:7.1f}x{plain_large / plain_small:7.1f}x")
    for steps in 1_000_000, 100_000_000:
        run = command(REASONER, PROGRAM, "-e", f"garbage({steps})")()
        print(f"{steps:>11,} steps that make garbage: {run.seconds:.2f} s, {run.megabytes:.0f} MB")
