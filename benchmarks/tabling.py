"""Tabled programs at two sizes, beside `swipl -O`. Each times its own work; the memory is the whole process's."""

import sys
from pathlib import Path

from benchmarks.harness import compare
from benchmarks.prolog import GOAL, case

SIZES = {
    "closure": (300, 1000),
    "generation": (8, 10),
    "shortest": (200, 600),
    "fibonacci": (20_000, 200_000),
    "grammar": (100, 1000),
}

if __name__ == "__main__":
    program = Path(__file__).with_name("tabling.pl")
    goals = {
        f"{name} {size}": GOAL.replace("run(", f"{name}({size}, ") for name, sizes in SIZES.items() for size in sizes
    }
    compare((case(name, program, goal) for name, goal in goals.items()), "swipl -O", 2, sys.argv[1:])
