"""The DIMACS files, as whole processes, beside python-sat's CaDiCaL called directly. Arguments pick files by name."""

import sys

from benchmarks.harness import REASONER, SHARED, Case, command, compare

DIRECT = """
import sys
from pysat.solvers import Cadical195
text = open(sys.argv[1]).read().split("\\n%")[0]
numbers = " ".join(line for line in text.splitlines() if line[:1] not in "cp").split()
rows = (" " + " ".join(numbers)).split(" 0")[:-1]
print("yes" if Cadical195(bootstrap_with=[[*map(int, row.split())] for row in rows]).solve() else "no")
"""


def main() -> None:
    cases = [
        Case(
            path.name,
            command(REASONER, path, "-e", "satisfiable with timeout = 100"),
            command(sys.executable, "-c", DIRECT, path),
            lambda ours, theirs: ours.split()[0] == theirs.strip(),
        )
        for path in sorted((SHARED / "data" / "dimacs").glob("*.cnf"))
    ]
    compare(cases, "python-sat", repeats=1, only=sys.argv[1:])


if __name__ == "__main__":
    main()
