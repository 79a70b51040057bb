"""Competition problems beside Fast Downward, each planner as a whole process, in CPU seconds.

    pip install up-fast-downward
    python -m benchmarks.planning FOLDER [DOMAIN …] [--most 10] [--keep peer.json]

FOLDER is a copy of aibasel/downward-benchmarks.
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import REASONER, Run

DOMAINS = "blocks gripper logistics00 miconic depot woodworking-opt08-strips sokoban-opt08-strips".split()
SECONDS = 5
METHODS = ("astar", "greedy")


def process(command: list[str | Path]) -> Run:
    """What it prints, and the CPU time that it and its children took. Past the limit it has no answer."""

    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    before = spent()
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, cwd=folder, preexec_fn=limit
        )
    seconds = spent() - before
    return Run(done.stdout if seconds <= SECONDS else "", seconds)


def ours(domain: Path, problem: Path, method: str) -> Run:
    run = process([REASONER, "--json", domain, problem, "-e", f"plan '{problem.stem}' with method = {method}."])
    return Run(json.loads(run.answer or "{}").get("cost"), run.seconds)


def peer(domain: Path, problem: Path, method: str) -> Run:
    driver = [sys.executable, Path(find_spec("up_fast_downward").origin).parent / "downward" / "fast-downward.py"]
    if method == "astar":
        run = process([*driver, domain, problem, "--search", "astar(lmcut())"])
    else:
        run = process([*driver, "--alias", "lama-first", domain, problem])
    cost = re.search(r"Plan cost: (\d+)", run.answer)
    return Run(int(cost[1]) if cost else None, run.seconds)


def problems(folder: Path, most: int | None) -> list[Path]:
    """All of a domain's problems, or `most` of them spread evenly from the first to the last."""
    found = [path for path in folder.glob("*.pddl") if "domain" not in path.name]
    found.sort(key=lambda path: [int(number) for number in re.findall(r"\d+", path.name)])
    if most is None or most >= len(found):
        return found
    return [found[at * (len(found) - 1) // (most - 1)] for at in range(most)]


def report(name: str, pairs: list[tuple[Run, Run]]) -> None:
    solved = [sum(pair[side].answer is not None for pair in pairs) for side in (0, 1)]
    ratios = [theirs.seconds / own.seconds for own, theirs in pairs if None not in (own.answer, theirs.answer)]
    speed = f"{statistics.geometric_mean(ratios):.2f}x" if ratios else ""
    print(f"{name:36}{solved[0]:4} against{solved[1]:4} of{len(pairs):4}  {speed}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("domains", nargs="*", default=DOMAINS)
    parser.add_argument("--most", type=int, help="problems from each domain")
    parser.add_argument("--method", choices=METHODS)
    parser.add_argument("--keep", type=Path, help="a file that keeps the peer's runs, to be used again")
    given = parser.parse_args()
    kept = json.loads(given.keep.read_text()) if given.keep and given.keep.exists() else {}
    for method in [given.method] if given.method else METHODS:
        every = []
        for name in given.domains:
            pairs, folder = [], given.folder.resolve() / name
            for problem in problems(folder, given.most):
                if (key := f"{method} {name} {problem.stem}") not in kept:
                    kept[key] = peer(folder / "domain.pddl", problem, method)
                    if given.keep:
                        given.keep.write_text(json.dumps(kept))
                own, theirs = ours(folder / "domain.pddl", problem, method), Run(*kept[key])
                if method == "astar" and len({own.answer, theirs.answer} - {None}) > 1:
                    raise SystemExit(f"{key}: the costs are {own.answer} and {theirs.answer}")
                pairs.append((own, theirs))
            report(f"{method} {name}", pairs)
            every += pairs
        report(f"{method}, in all", every)


if __name__ == "__main__":
    main()
