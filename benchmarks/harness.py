"""Runs reasoner and a peer in turn, checks that their answers agree, and prints the ratios."""

import gc
import operator
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

REASONER = str(Path(sys.executable).with_name("reasoner"))
SHARED = Path(__file__).resolve().parents[2] / "shared"


class Run(NamedTuple):
    answer: Any
    seconds: float
    megabytes: float | None = None


class Case(NamedTuple):
    name: str
    ours: Callable[[], Run]
    peer: Callable[[], Run]
    agree: Callable[[Any, Any], bool] = operator.eq


def timed(work: Callable[[], Any]) -> Callable[[], Run]:
    """Work done in this process. Its value is the answer."""

    def run() -> Run:
        gc.collect()
        start = time.perf_counter()
        return Run(work(), time.perf_counter() - start)

    return run


def command(*arguments: str | Path) -> Callable[[], Run]:
    """A whole process, with its start-up. What it prints is the answer, and its peak memory is measured by GNU time."""

    def run() -> Run:
        with tempfile.NamedTemporaryFile("r") as report:
            measure = ["/usr/bin/time", "-f", "%M", "-o", report.name] if os.path.exists("/usr/bin/time") else []
            start = time.perf_counter()
            done = subprocess.run([*measure, *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)
            seconds = time.perf_counter() - start
            if done.returncode:
                raise SystemExit(f"{' '.join(map(str, arguments))} failed:\n{done.stderr[-2000:]}")
            return Run(done.stdout, seconds, int(report.read()) / 1024 if measure else None)

    return run


def compare(cases: Iterable[Case], peer: str, repeats: int = 3, only: Sequence[str] = ()) -> list[float]:
    """Each side's best of `repeats` runs. `only` keeps the cases whose names contain one of its words."""
    print(f"{'':28}{'reasoner':>12}{peer:>16}{'ratio':>8}")
    ratios = []
    for case in cases:
        if only and not any(word in case.name for word in only):
            continue
        runs = [(case.ours(), case.peer()) for _ in range(repeats)]
        for ours, theirs in runs:
            if not case.agree(ours.answer, theirs.answer):
                raise SystemExit(f"{case.name}: the answers differ\n{ours.answer!r:.500}\n{theirs.answer!r:.500}")
        ours, theirs = (min(side, key=lambda run: run.seconds) for side in zip(*runs, strict=True))
        ratios.append(theirs.seconds / ours.seconds)
        memory = (
            f"   {ours.megabytes:.1f} MB / {theirs.megabytes:.1f} MB" if ours.megabytes and theirs.megabytes else ""
        )
        print(f"{case.name:28}{ours.seconds:10.4f} s{theirs.seconds:14.4f} s{ratios[-1]:7.2f}x{memory}", flush=True)
    if len(ratios) > 1:
        print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x, lowest {min(ratios):.2f}x")
    return ratios
