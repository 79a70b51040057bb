"""Other people's programs at work, beside `swipl -O`, in processor time and without loading.

    python -m benchmarks.real FOLDER [--tuned] [NAME…]

FOLDER has a checkout of each repository below, named `owner+name`. Read them before you run them. Each goal is repeated
so that swipl takes over a second, and both sides must print the same, but for times.
"""

import argparse
import re
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import REASONER, Case, Run, command, compare
from benchmarks.prolog import self_timed


class Workload(NamedTuple):
    name: str
    file: str
    goal: str
    times: int


ALEPH = "friguzzi+aleph/prolog"
ADVENT = "lynn+aoc-prolog/2015"
HAKANK = "hakank+hakank/swi_prolog"
METAGOL = "metagol+metagol/examples"
CALIBRATION = (
    "read_file_to_string('../../../../lynn+aoc-prolog/2015/input-02.txt', Text, []), "
    "aoc:parse('2023/day01', Text, Lines), aoc:part2('2023/day01', Lines, Sum), print(Sum)"
)
# The machine or the library was changed for the sake of these.
TUNED = [
    Workload("Chat-80", "JanWielemaker+chat80/prolog/chat80.pl", "rtest_chats(1)", 200),
    Workload("Aleph: trains", f"{ALEPH}/examples/train.pl", "sat(1), reduce(_)", 400),
    Workload("Aleph: abduction", f"{ALEPH}/examples/abduce.pl", "sat(1), reduce(_)", 600),
    Workload("metagol: strings", f"{METAGOL}/strings1.pl", "a", 600),
    Workload("parsing a file", f"{ADVENT}/day-02.prolog", "answers(A, B), print(A-B)", 500),
    Workload("patterns in lines", f"{ADVENT}/day-05.prolog", "answer(A, B), print(A-B)", 60),
    Workload("hashing texts", f"{ADVENT}/day-04.prolog", "answer(5, N), print(N)", 9),
    Workload("Euler 36", f"{HAKANK}/euler36.pl", "go", 5),
    Workload("Euler 37", f"{HAKANK}/euler37.pl", "go", 1),
    Workload("Euler 44", f"{HAKANK}/euler44.pl", "go", 1),
]
HELD_OUT = [
    Workload("Aleph: features", f"{ALEPH}/examples/features.pl", "induce_features(_)", 200),
    Workload("metagol: duplicates", f"{METAGOL}/find-duplicate.pl", "a", 25),
    Workload("metagol: more strings", f"{METAGOL}/strings3.pl", "a", 25),
    Workload("a walk from a file", f"{ADVENT}/day-03.prolog", "answer(A, B), print(A-B)", 150),
    Workload("brackets", f"{ADVENT}/day-01.prolog", "answer1(A), answer2(B), print(A-B)", 700),
    Workload("digits in lines", "johnellis1392+advent-of-code-prolog/src/years/y2023/day01.pl", CALIBRATION, 150),
    Workload("Wordle by a grammar", f"{HAKANK}/wordle_dcg.pl", "go", 15),
    Workload("spellings", f"{HAKANK}/mankell.pl", "go", 7000),
    Workload("Euler 27", f"{HAKANK}/euler27.pl", "go", 1),
    Workload("Euler 35", f"{HAKANK}/euler35.pl", "go", 1),
    Workload("Euler 40", f"{HAKANK}/euler40.pl", "go", 1),
    Workload("Euler 47", f"{HAKANK}/euler47.pl", "go", 1),
]
SECONDS = re.compile(r"\d+\.\d+(e-?\d+)?|\b_G?\d+")


def same_but_for_times(ours: list[str], theirs: list[str]) -> bool:
    return [SECONDS.sub("_", line) for line in ours] == [SECONDS.sub("_", line) for line in theirs]


def case(workload: Workload, folder: Path) -> Case:
    file = folder / workload.file
    load = f"asserta(file_search_path(library, '{folder / ALEPH}')), consult('{file.name}'), set_random(seed(1))"
    work = f"forall(between(1, {workload.times}, _), ({workload.goal}))"
    timed = f"statistics(cputime, T0), {work}, statistics(cputime, T1), T is T1 - T0, nl, print(T), nl"
    ours = command(REASONER, "-e", f":- {load}", "-e", f":- {timed}")
    theirs = command("swipl", "-O", "-g", load, "-g", timed, "-t", "halt(0)")
    return Case(workload.name, within(file.parent, ours), within(file.parent, theirs), same_but_for_times)


def within(folder: Path, process: Callable[[], Run]) -> Callable[[], Run]:
    def run() -> Run:
        with chdir(folder):
            return self_timed(process)()

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only the workloads whose names have one of these words")
    parser.add_argument("--tuned", action="store_true", help="the workloads that were tuned on, not those held out")
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_intermixed_args()
    cases = (case(workload, options.folder.resolve()) for workload in (TUNED if options.tuned else HELD_OUT))
    compare(cases, "swipl -O", options.repeats, options.names)


if __name__ == "__main__":
    main()
