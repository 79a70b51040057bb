"""The programs in programs/, beside `swipl -O`. Each times its own run/1, so start-up is left out on both sides."""

import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import REASONER, Case, Run, command, compare

GOAL = (
    "statistics(cputime, T0), once(run(Answer)), statistics(cputime, T1), T is T1 - T0, print(Answer), nl, print(T), nl"
)


def self_timed(process: Callable[[], Run]) -> Callable[[], Run]:
    def run() -> Run:
        done = process()
        *answer, seconds = done.answer.splitlines()
        return Run(answer, float(seconds), done.megabytes)

    return run


def case(name: str, path: Path, goal: str = GOAL) -> Case:
    ours = command(REASONER, path, "-e", f":- {goal}")
    return Case(name, self_timed(ours), self_timed(command("swipl", "-O", "-g", goal, "-t", "halt", path)))


if __name__ == "__main__":
    programs = sorted(Path(__file__).with_name("programs").glob("*.pl"))
    compare((case(path.stem, path) for path in programs), "swipl -O", only=sys.argv[1:])
