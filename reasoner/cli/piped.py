"""Statements on piped input. Each runs as soon as it is complete, as at the prompt."""

import io
import sys
from functools import partial

from reasoner.cli.printer import Printer
from reasoner.core.sources import Source
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.script import is_complete
from reasoner.syntax.text import with_full_stop


def run_piped(runner: Runner, printer: Printer) -> None:
    """Run the statements on standard input, until it ends."""
    if isinstance(sys.stdin, io.TextIOWrapper) and not runner.knowledge.prolog.streams.input.text:
        sys.stdin.reconfigure(errors="replace")
    lines: list[str] = []
    first_line = 1
    while True:
        line = sys.stdin.readline()
        lines.append(line)
        if not line or (("." in line or "}" in line) and is_complete(runner.knowledge.prolog, "".join(lines))):
            source = Source(with_full_stop("".join(lines)), "<stdin>", first_line=first_line)
            printer.guard(partial(runner.run, source, True))
            first_line += len(lines)
            lines.clear()
        if not line:
            return
