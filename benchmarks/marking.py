"""Marking 200 submissions on two jobs. They are the twelve kinds that the tests mark, dealt round."""

import csv
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.harness import REASONER
from tests.cli.test_marking import SUBMISSIONS, TESTS

CLASS = 200


def main() -> None:
    dealt = list(islice(cycle(SUBMISSIONS.values()), CLASS))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tests.pl").write_text(TESTS, "utf-8")
        files = [f"{number:03}.pl" for number in range(CLASS)]
        for file, (text, _) in zip(files, dealt, strict=True):
            Path(folder, file).write_text(text, "utf-8")
        options = "--tests tests.pl --marks marks.csv --html marks.html --timeout 1 --memory 30M --jobs 2".split()
        start = time.perf_counter()
        subprocess.run([REASONER, "--each", *files, *options], cwd=folder, capture_output=True, check=True)
        seconds = time.perf_counter() - start
        _, *rows = csv.reader(Path(folder, "marks.csv").read_text("utf-8").splitlines())
    right = sum(" ".join(row[1:-1]) == marks for row, (_, marks) in zip(rows, dealt, strict=True))
    print(f"{right} of {CLASS} got exactly their marks, in {seconds:.1f} s")


if __name__ == "__main__":
    main()
