"""Every verb and file reader, the worst growth first: on a small input, a large one, and one ten times as large.

The small one is also timed through the command line, and through the prompt's path on piped input, as whole processes.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.harness import REASONER, timed
from benchmarks.workloads import WORKLOADS, Workload
from reasoner import KnowledgeBase, ReasonerError
from reasoner.render.text import result_lines

TIMEOUT = 20
HEADINGS = "ms                      small  command   prompt        n      at n   at 10 n   growth  µs each"


def posed(work: Workload, n: int, folder: str) -> tuple[Path, str]:
    path = Path(folder, "input" + work.suffix)
    path.write_text(work.make(n), "utf-8")
    return path, work.question(n) if callable(work.question) else work.question


def in_python(path: Path, question: str) -> float:
    """A question's time includes reading it and writing its answer."""
    if not question:
        return min(timed(lambda: KnowledgeBase(path))().seconds for _ in range(2))

    def answer() -> None:
        result = kb.ask(question, timeout=TIMEOUT)
        list(result_lines(result))
        if result.status == "unknown" and "time limit" in result.reason:
            raise ReasonerError(result.reason)

    kb = KnowledgeBase(path)
    return timed(answer)().seconds


def as_process(*arguments: str | Path, stdin: str = "") -> float:
    start = time.perf_counter()
    subprocess.run([REASONER, *arguments], input=stdin, capture_output=True, text=True, check=True)
    return time.perf_counter() - start


def measure(work: Workload, folder: str) -> tuple[float, str]:
    path, question = posed(work, max(work.size // 100, 8 if work.suffix != ".map" else 600) // 10 * 10 or 10, folder)
    small = min(in_python(path, question) for _ in range(3))
    command, prompt = (
        as_process(path, "-e", question or "true"),
        as_process(path, "-i", stdin=f"{question or 'true'}.\n"),
    )
    large, larger = (in_python(*posed(work, n, folder)) for n in (work.size, 10 * work.size))
    times = (
        f"{small * 1e3:9.2f}{command * 1e3:9.0f}{prompt * 1e3:9.0f}{work.size:9}{large * 1e3:10.1f}{larger * 1e3:10.1f}"
    )
    return larger / large, f"{work.name:20}{times}{larger / large:8.1f}x{larger / work.size * 1e5:9.2f}"


def main(only: list[str]) -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for work in WORKLOADS:
            if not only or any(word in work.name for word in only):
                try:
                    rows.append(measure(work, folder))
                except ReasonerError as error:
                    rows.append((float("inf"), f"{work.name:20}{error.message[:90]}"))
    print(HEADINGS)
    print(*(line for _, line in sorted(rows, reverse=True)), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
