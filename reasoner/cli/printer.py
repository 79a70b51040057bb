"""Puts results on standard output, and errors and warnings on standard error."""

import os
import sys
from collections.abc import Callable

from reasoner.core.errors import ReadErrors, ReasonerError, ReasonerWarning
from reasoner.core.results import Failure, Result
from reasoner.prolog.streams import Streams, write_now
from reasoner.render.text import harmless, result_lines

BOLD, RED, YELLOW = "1", "31", "33"


class Printer:
    """With `echoes`, each answer comes after its question. With a `problem`'s name, SZS statuses are printed."""

    def __init__(self, streams: Streams, as_json: bool, problem: str | None = None) -> None:
        self.problem = problem
        self.streams = streams
        self.as_json = as_json
        self.echoes = True
        self.failed = False
        self.answered = False
        if as_json:
            streams.standard.output.sink = streams.error.output.sink

    def guard(self, work: Callable[[], None]) -> None:
        """Do some reading and running, and report the errors in its text."""
        try:
            work()
        except ReasonerError as error:
            self.report(Failure(verb="read", error=error))

    def finish_line(self) -> None:
        """End the program's own output, if it stopped in the middle of a line."""
        output = self.streams.standard.output
        if output.column:
            output.write("\n")
        output.flush()

    def report(self, result: Result) -> None:
        if isinstance(result, Failure) and isinstance(result.error, ReadErrors):
            for error in result.error.errors:
                self.report(Failure(verb=result.verb, error=error, question=result.question))
            return
        self.finish_line()
        self.failed |= isinstance(result, Failure)
        if self.as_json:
            import json

            write_now(sys.stdout, json.dumps(result.to_json(), ensure_ascii=sys.stdout.encoding != "utf-8") + "\n")
        elif isinstance(result, Failure):
            self.complain(str(result.error), RED)
            self.print_szs("InputError", result)
        elif self.problem and hasattr(result, "szs"):
            self.print_szs(result.szs, result)
        else:
            heading = [styled(harmless(result.question), BOLD, sys.stdout.isatty())] if self.echoes else []
            gap = [""] if self.echoes and self.answered else []
            write_now(sys.stdout, "\n".join([*gap, *heading, *result_lines(result), ""]))
        self.answered |= not isinstance(result, Failure)

    def print_szs(self, status: str, result: Result) -> None:
        if self.problem:
            from reasoner.formats.tptp_output import szs_lines

            lines = szs_lines(status, self.problem, getattr(result, "proof", None))
            write_now(sys.stdout, harmless("\n".join([*lines, ""])))

    def warn(self, warning: ReasonerWarning) -> None:
        self.complain(str(ReasonerError(f"warning: {warning.message}", warning.span, warning.hint)), YELLOW)

    def complain(self, text: str, colour: str) -> None:
        first, newline, rest = harmless(text).partition("\n")
        write_now(sys.stderr, styled(first, colour, sys.stderr.isatty()) + newline + rest + "\n")


def styled(text: str, style: str, on_terminal: bool) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if on_terminal and not os.environ.get("NO_COLOR") else text
