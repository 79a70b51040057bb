"""Statements on piped input. Each runs as soon as it is complete, as at the prompt."""

import io
import re
import sys
from functools import partial

from reasoner.cli.printer import Printer
from reasoner.core.sources import Source
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.script import is_complete
from reasoner.syntax.text import with_full_stop

# What may end a statement: a full stop that is no decimal point, or a model's closing brace.
MAY_END = re.compile(r"\.(?!\d)|\}")
QUOTED_OR_COMMENT = re.compile(r"""0'.|'[^']*'|"[^"]*"|(?<!\d)%.*""")
# Finding whether a statement is complete reads all of it. Past so many lines, that waits until its braces are closed.
LONG = 50


def run_piped(runner: Runner, printer: Printer) -> None:
    """Run the statements on standard input, until it ends."""
    if isinstance(sys.stdin, io.TextIOWrapper) and not runner.knowledge.prolog.streams.input.text:
        sys.stdin.reconfigure(errors="replace")
    lines: list[str] = []
    first_line, open_braces = 1, 0
    while True:
        line = sys.stdin.readline()
        lines.append(line)
        code = QUOTED_OR_COMMENT.sub("", line)
        open_braces += code.count("{") - code.count("}")
        may_end = MAY_END.search(line) and (len(lines) <= LONG or open_braces <= 0 or code.startswith("}"))
        if not line or may_end and is_complete(runner.knowledge.prolog, "".join(lines)):
            source = Source(with_full_stop("".join(lines)), "<stdin>", first_line=first_line)
            printer.guard(partial(runner.run, source, True))
            first_line, open_braces = first_line + len(lines), 0
            lines.clear()
        if not line:
            return
