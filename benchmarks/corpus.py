"""Runs other people's Prolog programs beside swipl, and reports which load here and print the same.

    python -m benchmarks.corpus [--goals] [--verbose] [--cache FILE] FOLDER…

A file counts if swipl loads it with no error. Its example goals are those in its comments that begin with `?-`, and
`go/0` or `main/0`. Each folder is copied to a scratch folder first. That is no sandbox: files that mention a way to run
programs, delete files or reach the network are left out, but read a corpus before you run it.
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import REASONER
from reasoner.knowledge.contents import Knowledge
from reasoner.prolog.modules import library_exports

PROBE = Path(__file__).with_name("corpus.pl")
SUFFIXES = (".pl", ".pro", ".prolog", ".plt")
UNSAFE = re.compile(
    r"\b(shell|win_exec|process_create|exec|pipe|fork|delete_file|delete_directory\w*|rename_file|tcp_\w+|udp_\w+"
    r"|http_\w+|www_open_url|pack_install|qsave_program)\(|library\((http|socket|process|unix|pce|pengines)"
)
# Their output differs from run to run.
UNSTEADY = re.compile(r"\b(random\w*|cputime|get_time|statistics)\b")
EXAMPLE = re.compile(r"^[ \t%]*\?- *((?:[^\n%]|\n[ \t]+)+?)\.[ \t]*$", re.MULTILINE)
COMMENT = re.compile(r"/\*.*?\*/|%[^\n]*", re.DOTALL)
# Each costs a run of both systems if it does not end.
MOST_GOALS = 6


class Outcome(NamedTuple):
    """What one process printed. `fault` is its first error, or empty."""

    output: str
    fault: str


@dataclass
class Tally:
    """The counts for one folder, or for all."""

    counts: Counter[str] = field(default_factory=Counter)
    causes: Counter[str] = field(default_factory=Counter)

    def row(self, name: str) -> str:
        return f"{name[-40:]:40}" + "".join(f"{self.counts[column]:10}" for column in COLUMNS)


COLUMNS = ("files", "left out", "swipl", "load", "complete", "run", "same")


def run(arguments: list[str], folder: Path, seconds: float) -> Outcome:
    try:
        done = subprocess.run(arguments, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return Outcome("", "timeout")
    lines = done.stderr.decode(errors="replace").splitlines()
    errors = [line for line in lines if re.match(r"ERROR|Warning:.*(\(directive\)|Initialization goal) failed", line)]
    complaints = [line for line in lines if line[:1].strip() and "warning" not in line] if done.returncode else []
    fault = next(iter(errors + complaints), f"exit status {done.returncode}" if done.returncode else "")
    return Outcome(re.sub(r"\b_G?\d+", "_", done.stdout.decode(errors="replace")), fault)


def example_goals(text: str) -> list[str]:
    goals = [goal for comment in COMMENT.findall(text) for goal in EXAMPLE.findall(comment)]
    goals += [name for name in ("go", "main") if re.search(rf"^{name} *:-", text, re.MULTILINE)]
    return [goal for goal in dict.fromkeys(goals) if "trace" not in goal][:MOST_GOALS]


class Comparison:
    """Runs files in both systems. `remembered` keeps swipl's outcomes, which do not change."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        cache: Path | None = options.cache
        self.remembered: dict[str, list[str]] = json.loads(cache.read_text()) if cache and cache.exists() else {}
        keys = Knowledge().prolog.modules.visible().union(*library_exports().values())
        self.known = {f"{name}/{arity}" for name, arity in keys}

    def swipl(self, name: str, file: Path, goal: str) -> Outcome:
        if (key := f"{name} {goal}") not in self.remembered:
            arguments = ["swipl", "-q", "-f", str(PROBE), "-g", goal, "-g", "halt(0)", "-l", file.name]
            self.remembered[key] = list(run(arguments, file.parent, self.options.seconds))
        return Outcome(*self.remembered[key])

    def reasoner(self, file: Path, goal: str) -> Outcome:
        arguments = [REASONER, str(PROBE), file.name, "-e", f":- {goal}"]
        return run(arguments, file.parent, self.options.seconds * 3)

    def compare(self, name: str, file: Path) -> tuple[list[str], list[str]]:
        """The columns that this file counts in, and the causes of those that it does not."""
        text = file.read_text("utf-8", errors="replace")
        if UNSAFE.search(text) or (not self.options.clpfd and "clpfd" in text):
            return ["left out"], []
        theirs = self.swipl(name, file, "corpus_probe:needs")
        if theirs.fault:
            return [], []
        if fault := self.reasoner(file, "true").fault:
            return ["swipl"], [re.sub(r"^\S+:\d+:\d+: ", "", fault)]
        needed = re.findall(r"^corpus needs (.*)$", theirs.output, re.MULTILINE)
        causes = [f"calls {indicator}" for indicator in needed if indicator not in self.known]
        columns = ["swipl", "load"] if causes else ["swipl", "load", "complete"]
        if self.options.goals and not UNSTEADY.search(text) and (goals := example_goals(text)):
            goal = f"corpus_probe:show({json.dumps(goals, ensure_ascii=False)})"
            theirs = self.swipl(name, file, goal)
            if not theirs.fault:
                ours = self.reasoner(file, goal)
                columns += ["run", "same"] if ours == theirs else ["run"]
                causes += [] if ours == theirs else [ours.fault or first_difference(ours.output, theirs.output)]
        return columns, causes

    def folder(self, folder: Path, total: Tally) -> Tally:
        tally = Tally()
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copytree(folder, Path(scratch, folder.name), symlinks=True))
            for file in sorted(path for path in copy.rglob("*") if path.suffix in SUFFIXES and path.is_file()):
                name = str(file.relative_to(scratch))
                columns, causes = self.compare(name, file)
                for counted in tally, total:
                    counted.counts.update(["files", *columns])
                    counted.causes.update(causes)
                if causes and self.options.verbose:
                    print(f"  {name}: {'; '.join(causes)}", flush=True)
        if self.options.cache:
            self.options.cache.write_text(json.dumps(self.remembered))
        return tally


def first_difference(ours: str, theirs: str) -> str:
    pairs = zip([*ours.splitlines(), "(the end)"], [*theirs.splitlines(), "(the end)"], strict=False)
    return next((f"prints {one!r:.100} for {other!r:.100}" for one, other in pairs if one != other), "line ends differ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--goals", action="store_true", help="also run the example goals, and compare what they print")
    parser.add_argument("--clpfd", action="store_true", help="do not leave out the files that use CLP(FD)")
    parser.add_argument("--verbose", action="store_true", help="name each file that differs")
    parser.add_argument("--seconds", type=float, default=3, help="how long swipl may take over one file")
    parser.add_argument("--cache", type=Path, help="keep swipl's outcomes in this file, for the next run")
    options = parser.parse_args()
    comparison, total = Comparison(options), Tally()
    print("swipl: it loads cleanly there. load: here too. complete: and all that it calls exists here.")
    print("run: its example goals end in swipl. same: they print the same here.")
    print(f"{'':40}" + "".join(f"{column:>10}" for column in COLUMNS))
    for folder in options.folders:
        print(comparison.folder(folder.resolve(), total).row(folder.name), flush=True)
    print(total.row("all"))
    for cause, count in total.causes.most_common():
        print(f"{count:5}  {cause}")


if __name__ == "__main__":
    main()
