"""Start-up beside `import numpy`, and loading large files beside swipl. All are whole processes."""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import REASONER, Case, command, compare


def facts(count: int, names: int) -> str:
    pick = random.Random(0).randrange
    return "".join(f"item(n{i % names}, n{pick(names)}, {pick(1000)}).\n" for i in range(count))


def rules(count: int) -> str:
    body = "item(X, Z, N), N > {i}, ( Z = n{i} -> Y = [X|Z] ; step{j}(Z, f(Y, N)) )"
    return "".join(f"step{i // 4}(X, Y) :- {body.format(i=i, j=i // 5)}.\n" for i in range(count)) + "item(a, b, 1).\n"


def loading(name: str, text: str, folder: str) -> Case:
    path = Path(folder, f"{len(text)}.pl")
    path.write_text(text)
    goal = "once(item(A, B, C)), print(A-B-C), nl"
    return Case(
        name, command(REASONER, path, "-e", f":- {goal}"), command("swipl", "-O", "-g", goal, "-t", "halt", path)
    )


if __name__ == "__main__":
    start = command(REASONER, "-e", "true")
    compare(
        [Case("start-up", start, command(sys.executable, "-c", "import numpy"), lambda *_: True)], "import numpy", 10
    )
    with tempfile.TemporaryDirectory() as folder:
        texts = {
            "one fact": facts(1, 1),
            "500,000 facts, 1,000 names": facts(500_000, 1000),
            "500,000 facts, each a name": facts(500_000, 500_000),
            "20,000 rules": rules(20_000),
        }
        compare([loading(name, text, folder) for name, text in texts.items()], "swipl -O")
