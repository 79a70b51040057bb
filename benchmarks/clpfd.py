"""Runs CLP(FD) programs beside swipl: whether `go/0` prints the same, and how many times faster it is here.

    python -m benchmarks.clpfd [--cache FILE] [--only NAME…] [--slow] [--gprolog] FOLDER

FOLDER is hakank/hakank's swi_prolog, or any other whose programs have a `go/0`. A program counts if swipl finishes it
in 10 s. A time is the processor's, for `go/0` alone with the loading of libraries that it causes; "whole" is for the
process. With `--gprolog`, GNU Prolog runs them too, through the definitions in clpfd_gprolog.pl.
Read a folder before you run it.
"""

import argparse
import json
import re
import resource
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.corpus import UNSAFE, first_difference
from benchmarks.harness import REASONER

GOAL = (
    "statistics(cputime, A), ( go -> true ; writeln(failed) ), statistics(cputime, B), T is B - A,"
    " format(user_error, '~Nseconds ~6f~n', [T])"
)
SECONDS = 10
# Programs that take swipl less than this say little about speed.
SLOW = 0.5


class Outcome(NamedTuple):
    """What one run printed. `fault` is empty if it finished."""

    output: str
    fault: str
    seconds: float
    whole: float


def run(arguments: list[str], folder: Path) -> Outcome:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    limited = ["prlimit", f"--cpu={SECONDS}", *arguments]
    done = subprocess.run(limited, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    whole = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    errors = done.stderr.decode(errors="replace")
    if not (seconds := re.search(r"^seconds (\S+)$", errors, re.MULTILINE)):
        return Outcome("", "timeout" if done.returncode < 0 else errors.strip()[-300:] or "no output", 0, whole)
    return Outcome(re.sub(r"_G?\d+", "_", done.stdout.decode(errors="replace")), "", float(seconds[1]), whole)


def run_gprolog(file: Path) -> Outcome:
    """GNU Prolog has no modules, so it gets one file, with those beside it that the program uses."""
    text = file.read_text(errors="replace")
    used = [file.with_name(f"{name}.pl").read_text() for name in re.findall(r"^:- *use_module\((\w+)\)", text, re.M)]
    whole = re.sub(r"^:- *(use_)?module\(.*?\)\.", "", "\n".join([*used, text]), flags=re.M | re.S)
    whole = whole.replace("format(", "fd_format(").replace(" mod ", " rem ")
    whole = re.sub(r"\babs\((\w+) *- *(\w+)\)", r"dist(\1, \2)", whole)
    goal = "user_time(A), (go -> true ; write(failed)), user_time(B), T is (B - A) / 1000, "
    goal += "format(user_error, '~nseconds ~6f~n', [T]), halt"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.pl").write_text(Path(__file__).with_name("clpfd_gprolog.pl").read_text() + whole)
        outcome = run(["gprolog", "--init-goal", f"consult(all), write('$start'), {goal}"], Path(folder))
    return outcome._replace(output=outcome.output.partition("$start")[2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keep swipl's outcomes in this file, for the next run")
    parser.add_argument("--only", nargs="+", help="the names of the programs to run")
    parser.add_argument("--slow", action="store_true", help="run only those that take swipl over half a second")
    parser.add_argument("--peer", action="store_true", help="only fill the cache")
    parser.add_argument("--gprolog", action="store_true", help="time the slow ones in GNU Prolog too")
    options = parser.parse_args()
    cached = json.loads(options.cache.read_text()) if options.cache and options.cache.exists() else {}
    counted, same, ratios, wholes = 0, 0, [], []
    for file in sorted(options.folder.glob("*.pl")):
        text = file.read_text(errors="replace")
        if "clpfd" not in text or UNSAFE.search(text) or (options.only and file.stem not in options.only):
            continue
        if file.name not in cached:
            cached[file.name] = run(["swipl", "-q", "-g", GOAL, "-g", "halt(0)", "-l", file.name], file.parent)
            if options.cache:
                options.cache.write_text(json.dumps(cached))
        theirs = Outcome(*cached[file.name])
        if theirs.fault or options.peer or (options.slow and theirs.seconds <= SLOW):
            continue
        ours = run([REASONER, file.name, "-e", f":- {GOAL}"], file.parent)
        counted += 1
        if ours.fault or ours.output != theirs.output:
            print(f"{file.stem:32} differs: {ours.fault or first_difference(ours.output, theirs.output)}", flush=True)
        else:
            same += 1
        if theirs.seconds > SLOW:
            seconds = SECONDS if ours.fault else max(ours.seconds, 0.001)
            ratios.append(theirs.seconds / seconds)
            wholes.append(theirs.whole / ours.whole)
            print(f"{file.stem:32} swipl {theirs.seconds:6.2f} s  here {seconds:7.3f} s {ratios[-1]:7.1f}x", flush=True)
            if options.gprolog and not (other := run_gprolog(file)).fault:
                agreement = "the same" if other.output == theirs.output else "otherwise"
                print(f"{'':32} gprolog {other.seconds:7.3f} s, printing {agreement}", flush=True)
    print(f"{same} of {counted} print the same")
    for name, found in ("go/0", ratios), ("whole", wholes):
        if found:
            print(f"{name}: {geometric_mean(found):.1f}x over {len(found)} programs, the least {min(found):.1f}x")


if __name__ == "__main__":
    main()
