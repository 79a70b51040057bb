"""Runs the ISO conformance tests of github.com/ciao-lang/iso_tests, with the flag `iso`.

    python -m benchmarks.iso CHECKOUT [--verbose]

Its assertions are run here. Its table of syntax cases is run here and in GNU Prolog, and judged by one rule. The
suite's files in /tmp are moved to a scratch folder.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import REASONER

DRIVER = Path(__file__).with_name("iso.pl")
# An assertion ends at its description, or else at its full stop.
ASSERTION = re.compile(r'^:- ?test (?:((?:.|\n(?!\n))*?)\s*#\s*"[^"]*"|((?:.|\n)*?))\.[ \t]*(%.*)?$', re.MULTILINE)
# What only Ciao understands.
FOREIGN = re.compile(r'^:- (doc\(.*?"\)|(module|use_module|meta_predicate)\b[^\n]*)\.', re.DOTALL | re.MULTILINE)
# The suite's stand-ins for built-ins that Ciao lacks.
STAND_IN = re.compile(r"^\w*char_conversion\(_, _\) :- fail\.", re.MULTILINE)
UNDEFINED = re.compile(r"(?<=^:- if\()defined\(\w+\)", re.MULTILINE)
# In a few places the suite itself is not in ISO's syntax: an operator is an operand, and a backslash is single.
BARE_OPERATOR, BARE_BACKSLASH = re.compile(r"(?<=[\[,])'[\^&]'(?=-)|(?<='-)'\+'"), r"'=\='"
ROW = re.compile(r"^TEST: (\d+)\n(.*?)^Input  : <string>(.*?)</string>\nOutput : (.*?)\n(?=TEST|\Z)", re.S | re.M)
# The table abbreviates errors, and allows some rows a choice.
ABBREVIATIONS = {
    r"p\._e\.\(m\..*": "raised permission_error(modify",
    r"p\._e\.\(c\..*": "raised permission_error(create",
    r"(rep\._e|repr\. err)\.": "raised representation_error",
    r"syntax( err\.)?|<syntax_err>|<?waits(/>)?": "raised syntax_error",
    r"succ\.|<succeeds>": "",
    "<fails>": "failed",
}


class Row(NamedTuple):
    """One syntax case: the queries that prepare for it, its own, and what may come of that."""

    number: str
    queries: list[str]
    expected: str


def output_of(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    return done.stdout.decode(errors="replace")


def failed_assertions(suite: Path, folder: Path) -> tuple[int, list[str]]:
    """How many assertions pass, and a line for each that does not pass."""
    text = UNDEFINED.sub("fail", FOREIGN.sub("", suite.read_text("utf-8"))).replace("'/tmp/", f"'{folder}/")
    text = BARE_OPERATOR.sub(r"(\g<0>)", STAND_IN.sub("", text)).replace(BARE_BACKSLASH, r"=\=")
    program = ASSERTION.sub(lambda test: f":- assertz(assertion_text({quoted(test[1] or test[2])})).", text)
    Path(folder, "suite.pl").write_text(f":- set_prolog_flag(iso, true).\n{program}", "utf-8")
    goal = ":- consult('suite.pl'), run_assertions"
    lines = output_of([REASONER, str(DRIVER), "-e", goal], folder).splitlines()
    passed = sum(line.startswith("passed ") for line in lines)
    return passed, [line for line in lines if line.startswith("FAILED ")]


def quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\t", "\\t") + "'"


def rows_of(table: Path) -> Iterator[Row]:
    for number, preparation, query, expected in ROW.findall(table.read_text("utf-8")):
        queries = [*re.findall(r"<string>(.*?)</string>", preparation, re.DOTALL), query]
        yield Row(number, queries, re.sub("</?string>", "", expected))


def outcome(row: Row, command: list[str], folder: Path) -> str:
    """What the row's query prints, and then its bindings, or else `failed` or `raised Error`."""
    for index, query in enumerate(row.queries):
        Path(folder, f"{index}.txt").write_text(query + "\n", "utf-8")
    files = ", ".join(f"'{index}.txt'" for index in range(len(row.queries)))
    output = output_of([part.replace("GOAL", f"run_row([{files}])") for part in command], folder)
    return output.rpartition("<row>")[2].partition("</row>")[0]


def is_right(row: Row, found: str) -> bool:
    """Answers are compared without their spaces and an error's context; what a query prints, exactly."""

    def plain(text: str) -> str:
        names: dict[str, str] = {}
        text = re.sub(r"\b_G?\d+", lambda name: names.setdefault(name[0], f"_{len(names)}"), text)
        return re.sub(r"\(('\.'|'')\)", r"\1", text) if " = " in text else text

    printed, _, bindings = plain(found).partition("<bindings>")
    for wanted in re.split(r"\s+or\s+|(?<=syntax)/|(?<=err\.)/", plain(row.expected)):
        if meanings := [meaning for form, meaning in ABBREVIATIONS.items() if re.fullmatch(form, wanted)]:
            if found.startswith(meanings[0]) and bool(meanings[0]) != ("<bindings>" in found):
                return True
        elif re.match(r" ?[A-Z] ?=", wanted):
            pairs = re.split(r", (?=[A-Z] =)", re.sub(r",(op/3\))?\s*$|\.$", "", wanted))
            if bindings.replace(" ", "").startswith(",".join(sorted(pair.replace(" ", "") for pair in pairs))):
                return True
        elif printed == wanted:
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list what does not pass")
    options = parser.parse_args()
    systems = {
        "reasoner": [REASONER, "-e", f":- set_prolog_flag(iso, true), consult('{DRIVER}'), GOAL"],
        "GNU Prolog": ["gprolog", "--consult-file", str(DRIVER), "--entry-goal", "GOAL, halt"],
    }
    with tempfile.TemporaryDirectory() as scratch:
        passed, failures = failed_assertions(options.checkout / "src" / "iso_tests.pl", Path(scratch))
        print(f"assertions: {passed} of {passed + len(failures)}", *failures * options.verbose, sep="\n  ")
        rows = list(rows_of(options.checkout / "src" / "iso_tests_parsig_lexing_tests.txt"))
        for name, command in systems.items():
            outcomes = [(row, outcome(row, command, Path(scratch))) for row in rows]
            wrong = [f"{row}: {found!r}" for row, found in outcomes if not is_right(row, found)]
            print(f"syntax in {name}: {len(rows) - len(wrong)} of {len(rows)}", *wrong * options.verbose, sep="\n  ")


if __name__ == "__main__":
    main()
