"""The programs in programs/, beside GNU Prolog's native code. It has no occurs check and collects no garbage."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Case, command, compare
from benchmarks.prolog import case, self_timed

HERE = Path(__file__).parent
# GNU Prolog lacks big integers, column stops and several text predicates. Its dynamic predicates are over a hundred
# times slower on `join` and `sieve`, which would swamp the mean.
LEFT_OUT = ("atoms", "bigint", "printing", "join", "sieve")
STACKS = {"GLOBALSZ": "1000000", "LOCALSZ": "300000", "TRAILSZ": "300000"}  # In kB.


def native(path: Path, folder: str) -> Case:
    source, program = Path(folder, path.name), Path(folder, path.stem)
    text = re.sub(r":- dynamic (.*)\.", r":- dynamic([\1]).", path.read_text())
    source.write_text(text + (HERE / "native.pl").read_text())
    subprocess.run(["gplc", "--no-top-level", "-o", program, source], check=True, capture_output=True)
    return case(path.stem, path)._replace(peer=self_timed(command(program)))


if __name__ == "__main__":
    os.environ |= STACKS
    with tempfile.TemporaryDirectory() as folder:
        programs = [path for path in sorted(HERE.glob("programs/*.pl")) if path.stem not in LEFT_OUT]
        compare((native(path, folder) for path in programs), "gplc", only=sys.argv[1:])
