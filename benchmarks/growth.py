"""Every verb and file reader, the worst growth first: on a small input, a large one, and one ten times as large.

    python -m benchmarks.growth [WORD…]

The smallest and the largest are also timed as whole processes: through the command line, and through the prompt's path
on piped input. Times are the processor's.
"""

import gc
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.harness import REASONER
from benchmarks.workloads import WORKLOADS, Workload
from reasoner import KnowledgeBase, ReasonerError
from reasoner.render.text import result_lines

TIMEOUT = 20
HEADINGS = ("small", "command", "prompt", "n", "at n", "at 10 n", "command", "prompt", "growth")
# A file that is one model can be typed at the prompt as it is. Facts there would be queries.
ONE_MODEL = re.compile(r"\w+ \w+(\(.*\))? \{\n(?:[^}].*\n)*+\}\n")


def posed(work: Workload, n: int, folder: str) -> tuple[Path, str]:
    path = Path(folder, "input" + work.suffix)
    path.write_text(work.make(n), "utf-8")
    return path, work.question(n) if callable(work.question) else work.question


def seconds_of(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def in_python(path: Path, question: str) -> float:
    """A question's time includes reading it and writing its answer."""
    if not question:
        return min(seconds_of(lambda: KnowledgeBase(path)) for _ in range(2))

    def answer() -> None:
        result = kb.ask(question, timeout=TIMEOUT)
        list(result_lines(result))
        if result.status == "unknown" and "time limit" in (result.reason or ""):
            raise ReasonerError(result.reason)

    kb = KnowledgeBase(path)
    return seconds_of(answer)


def as_process(*arguments: str | Path, stdin: str = "") -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([REASONER, *arguments], input=stdin, capture_output=True, text=True, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def as_processes(path: Path, question: str) -> tuple[float, float]:
    """Each loads the file too. On the command line the question is in a file, since an argument cannot be long."""
    text, asked = path.read_text("utf-8"), f"{question or '?- true'}".rstrip() + ".\n"
    (questions := path.with_name("question.kb")).write_text(asked, "utf-8")
    if path.suffix == ".kb" and ONE_MODEL.fullmatch(text):
        return as_process(path, questions), as_process(stdin=text + asked)
    return as_process(path, questions), as_process(path, "-i", stdin=asked)


def measure(work: Workload, folder: str) -> tuple[float, str]:
    small = posed(work, max(work.size // 100, 8 if work.suffix != ".map" else 600) // 10 * 10 or 10, folder)
    least = [min(in_python(*small) for _ in range(3)), *as_processes(*small)]
    large = in_python(*posed(work, work.size, folder))
    larger = posed(work, 10 * work.size, folder)
    most = [in_python(*larger), *as_processes(*larger)]
    cells = [*(f"{each * 1e3:.1f}" for each in least), work.size, *(f"{each * 1e3:.0f}" for each in (large, *most))]
    return most[0] / large, row(work.name, *cells, f"{most[0] / large:.1f}x")


def row(name: str, *cells: object) -> str:
    return f"{name:20}" + "".join(f"{cell:>9}" for cell in cells)


def main(only: list[str]) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for work in WORKLOADS:
            if not only or any(word in work.name for word in only):
                try:
                    rows.append(measure(work, folder))
                except ReasonerError as error:
                    rows.append((float("inf"), f"{work.name:20}{error.message[:90]}"))
    print(row("ms", *HEADINGS))
    print(*(line for _, line in sorted(rows, reverse=True)), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
