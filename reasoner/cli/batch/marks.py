"""A class's marks: as lines of JSON, as a table for a spreadsheet, and as a page with each student's feedback."""

import csv
import io
import os
from collections.abc import Iterator
from statistics import mean, median
from typing import Any, NamedTuple

from reasoner.cli.batch.jobs import named_files
from reasoner.cli.batch.testing import Line, Suite
from reasoner.core.files import InputFile, read_text, write_file
from reasoner.formats.cells import escaped
from reasoner.render.html import page, preformatted, safe, table

FEEDBACK = ("goal", "Goal"), ("expected", "Expected"), ("came", "Came"), ("why", "Why")


class Submission(NamedTuple):
    """One file's errors in loading, and a line for each test."""

    name: str
    problems: list[Line]
    outcomes: list[Line]

    @property
    def total(self) -> float:
        return sum(outcome["marks"] for outcome in self.outcomes)


def shown(marks: float) -> str:
    return f"{marks:.10g}"


class Marks:
    """Gathers the outcomes. `table` and `page` are the files to write, if any."""

    def __init__(self, suite: Suite, table: str | None, page: str | None) -> None:
        self.suite, self.table, self.page = suite, table, page
        self.submissions: list[Submission] = []
        self.most = sum(test.marks for test in suite.tests)

    def files(self) -> list[str]:
        """The tests, and the files that they name."""
        text = read_text(InputFile(self.suite.path, warn=lambda _: None))
        return [self.suite.path, *named_files(text, os.path.dirname(self.suite.path))]

    def add(self, name: str, lines: list[Line]) -> list[Line]:
        """Take a worker's lines for one file, and give those to print."""
        problems = [line for line in lines if line["kind"] not in ("test", "working")]
        found = {line["number"]: line for line in lines if line["kind"] == "test"}
        working = {line["number"]: line["lines"] for line in lines if line["kind"] == "working"}
        outcomes = []
        for number, test in enumerate(self.suite.tests, 1):
            own = found.get(number, {"status": "no", "came": "nothing", "why": "the test was not run"})
            passed = own["status"] == "yes"
            line: Line = {"file": name, "kind": "test", "test": test.name, "marks": test.marks if passed else 0}
            line |= {} if passed else {"goal": test.goal, "expected": test.expected}
            line |= {key: value for key, value in own.items() if key not in ("number", "file")}
            outcomes.append(line | ({"working": working[number]} if working.get(number) else {}))
        self.submissions.append(submission := Submission(name, problems, outcomes))
        status = "yes" if all(outcome["status"] == "yes" for outcome in outcomes) else "no"
        total = {"file": name, "kind": "marks", "status": status, "total": submission.total, "out_of": self.most}
        return [*({key: own[key] for key in own if key != "text"} for own in problems), *outcomes, total]

    def save(self) -> None:
        if self.table:
            writer = csv.writer(text := io.StringIO(), lineterminator="\n")
            writer.writerow(["file", *(escaped(test.name) for test in self.suite.tests), "total"])
            for own in self.submissions:
                writer.writerow([escaped(own.name), *(shown(line["marks"]) for line in own.outcomes), shown(own.total)])
            write_file(self.table, text.getvalue().encode(errors="backslashreplace"))
        if self.page:
            title = f"Marks for {os.path.basename(self.suite.path)}"
            sections = [self.overview(), *(self.feedback(at, own) for at, own in enumerate(self.submissions))]
            write_file(self.page, page(title, sections).encode(errors="backslashreplace"))

    def overview(self) -> str:
        """The class at a glance: a row for each file, and a column for each test."""
        tests, everyone = self.suite.tests, self.submissions
        totals = sorted(own.total for own in everyone)
        summary = f"{len(everyone):,} submitted. Out of {shown(self.most)}, the mean is {mean(totals):.3g}"
        summary += f" and the median {shown(median(totals))}."
        heads = "".join(f'<th class="turned"><span>{safe(test.name)}</span></th>' for test in tests)
        rates = (
            sum(own.outcomes[at]["status"] == "yes" for own in everyone) / len(everyone) for at in range(len(tests))
        )
        rows = [f"<th>file</th><th>total</th>{heads}"]
        rows.append(f"<td>passed by</td><td></td>{''.join(f'<td>{rate:.0%}</td>' for rate in rates)}")
        for at, own in enumerate(everyone):
            link = f'<a href="#s{at}">{safe(own.name)}</a>'
            flag = ' <span class="error" title="It has errors">!</span>' * bool(own.problems)
            cells = "".join(cell(f"s{at}t{place}", line) for place, line in enumerate(own.outcomes))
            rows.append(f"<td>{link}{flag}</td><td><b>{shown(own.total)}</b></td>{cells}")
        key = '<p class="remark">✓ passed &nbsp; ✗ failed &nbsp; ∞ ran out of time or memory &nbsp; ! has errors</p>'
        return f"<section><p>{summary}</p>{key}{table('', 'marks', rows)}</section>"

    def feedback(self, at: int, submission: Submission) -> str:
        kind = "yes" if submission.total == self.most else ""
        badge = f'<span class="status {kind}">{shown(submission.total)} of {shown(self.most)}</span>'
        parts = [f"<h2>{badge}{safe(submission.name)}</h2>"]
        parts += (
            preformatted(line.get("text") or line.get("message") or line["reason"], "error")
            for line in submission.problems
        )
        for place, line in enumerate(submission.outcomes):
            if line["status"] != "yes":
                parts += failure(f"s{at}t{place}", line, self.suite.tests[place].marks)
        return f'<section id="s{at}">{"".join(parts)}</section>'


def cell(anchor: str, line: Line) -> str:
    if line["status"] == "yes":
        return '<td class="passed">✓</td>'
    kind, sign = ("late", "∞") if line["status"] == "unknown" else ("failed", "✗")
    return f'<td class="{kind}"><a href="#{anchor}" title="{safe(line["why"][:200])}">{sign}</a></td>'


def failure(anchor: str, line: dict[str, Any], marks: float) -> Iterator[str]:
    yield f'<p class="title" id="{anchor}">{safe(line["test"])}: 0 of {shown(marks)}</p><table class="feedback">'
    yield from (
        f'<tr><td class="label">{label}</td><td>{safe(line[key])}</td></tr>' for key, label in FEEDBACK if key in line
    )
    yield "</table>"
    for title, text in ("How it went", "\n".join(line.get("working", ()))), ("What it wrote", line.get("output")):
        if text:
            yield f'<details class="working"><summary>{title}</summary>{preformatted(text)}</details>'
