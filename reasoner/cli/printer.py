"""Puts results on standard output, and errors and warnings on standard error."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from reasoner.core.errors import ReasonerError, ReasonerWarning
from reasoner.core.results import Failure, Result
from reasoner.core.views import View
from reasoner.prolog.builtins.streams import Streams, write_now
from reasoner.render.text import harmless, result_lines

if TYPE_CHECKING:
    from reasoner.cli.report import Report

BOLD, RED, YELLOW = "1", "31", "33"
Medium = Literal["text", "json", "latex", "szs"]


@dataclass(frozen=True, kw_only=True)
class Unanswered(Result):
    """A question on a sheet of exercises."""

    kind = "question"
    status: str = ""

    def summary(self) -> Sequence[View]:
        return ()


class Printer:
    """Shows each result in the chosen medium.

    With `echoes`, each answer comes after its question. SZS statuses name the `problem`.
    """

    def __init__(self, streams: Streams, medium: Medium = "text", problem: str = "") -> None:
        self.problem = problem
        self.streams = streams
        self.medium = medium
        self.page: Report | None = None
        self.echoes = True
        self.failed = False
        self.hides_answers = False
        self.answered = False
        self.before_writing: Callable[[], None] = lambda: None
        if medium in ("json", "latex"):
            streams.standard.output.sink = streams.error.output.sink

    def guard(self, work: Callable[[], None]) -> None:
        """Do some reading and running, and report the errors in its text."""
        try:
            work()
        except ReasonerError as error:
            self.report(Failure(verb="read", error=error))

    def hide_answers(self) -> None:
        """From now on only the questions are shown, with the models that they are about."""
        self.hides_answers = True
        self.streams.standard.output.sink = lambda text: None

    def narrate(self, text: str, is_prose: bool) -> None:
        """Show a passage of Markdown, or a model as it was written."""
        if not (is_prose or self.hides_answers):
            return
        if self.page:
            self.page.narrate(text, is_prose)
        if self.medium == "latex":
            from reasoner.render import latex, prose

            write_now(sys.stdout, (prose.as_latex(text) if is_prose else latex.fixed(text.split("\n"))) + "\n\n")
        elif self.hides_answers:
            write_now(sys.stdout, "\n" * self.answered + harmless(text).rstrip() + "\n")
            self.answered = True

    def finish_line(self) -> None:
        """End the program's own output, if it stopped in the middle of a line."""
        self.before_writing()
        output = self.streams.standard.output
        if output.column:
            output.write("\n")
        output.flush()

    def report(self, result: Result) -> None:
        self.finish_line()
        self.failed |= isinstance(result, Failure)
        if self.hides_answers and isinstance(result, Failure):
            return self.complain(str(result.error), RED)
        if self.hides_answers and result.kind != "draw":
            result = Unanswered(question=re.sub(r"^(?:(?:explain|draw)\s+)+", "", result.question))
        for part in result.each() if isinstance(result, Failure) else [result]:
            if self.page:
                if isinstance(part, Failure) and part.error.found is not None:
                    self.page.add(replace(part.error.found, question=part.question))
                self.page.add(part)
            self.show(part)
        self.answered |= not isinstance(result, Failure)

    def show(self, result: Result) -> None:
        if self.medium == "json":
            write_now(sys.stdout, json_line(result.to_json()))
        elif isinstance(result, Failure):
            if result.error.found is not None:
                self.show(replace(result.error.found, question=result.question))
            self.complain(str(result.error), RED)
            self.print_szs("InputError", result)
        elif self.medium == "szs" and hasattr(result, "szs"):
            self.print_szs(result.szs, result)
        elif self.medium == "latex":
            from reasoner.render.latex import section

            write_now(sys.stdout, section(result))
        else:
            heading = [styled(harmless(result.question), BOLD, sys.stdout.isatty())] if self.echoes else []
            gap = [""] if self.echoes and self.answered else []
            # A report has the pictures, so their sketches would only crowd the terminal.
            write_now(sys.stdout, "\n".join([*gap, *heading, *result_lines(result, not self.page), ""]))

    def print_szs(self, status: str, result: Result) -> None:
        if self.medium == "szs":
            from reasoner.formats.tptp_output import szs_lines

            lines = szs_lines(status, self.problem, getattr(result, "proof", None))
            write_now(sys.stdout, harmless("\n".join([*lines, ""])))

    def warn(self, warning: ReasonerWarning) -> None:
        text = str(ReasonerError(f"warning: {warning.message}", warning.span, warning.hint))
        if self.page:
            self.page.warn(text)
        self.complain(text, YELLOW)

    def complain(self, text: str, colour: str) -> None:
        self.before_writing()
        first, newline, rest = harmless(text).partition("\n")
        write_now(sys.stderr, styled(first, colour, sys.stderr.isatty()) + newline + rest + "\n")


def json_line(data: object) -> str:
    import json

    return json.dumps(data, ensure_ascii=sys.stdout.encoding != "utf-8") + "\n"


def styled(text: str, style: str, on_terminal: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if on_terminal and not os.environ.get("NO_COLOR") else text
