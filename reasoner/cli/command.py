"""The `reasoner` command."""

import io
import os
import re
import sys
from functools import partial

import click

from reasoner.cli.printer import Printer
from reasoner.core.limits import DEFAULT_MEMORY
from reasoner.core.sources import Source
from reasoner.knowledge.base import KnowledgeBase
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.runner import Runner
from reasoner.prolog.errors import Halt
from reasoner.syntax.text import with_full_stop

INTERRUPTED = 130


def memory_size(context: click.Context, parameter: click.Parameter, text: str | None) -> int:
    if text is None:
        return DEFAULT_MEMORY
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([kmgt]?)i?b?", text.strip().lower())
    size = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if size < 1 << 20:
        raise click.BadParameter("give a size of at least 1M, such as 500M or 4G")
    return size


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", nargs=-1)
@click.option(
    "-e", "--execute", "statements", multiple=True, metavar="TEXT", help="Run these statements after the files."
)
@click.option("-i", "--interactive", is_flag=True, help="Open the prompt afterwards.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line for each question.")
@click.option("--szs", is_flag=True, help="Print SZS statuses and TSTP proofs. With nothing asked, run `prove.`")
@click.option("--limit", type=click.IntRange(min=0), help="Answers to print for a query: 20 by default, 0 for all.")
@click.option("--timeout", type=click.FloatRange(min=0), metavar="SECONDS", help="The time limit for each question.")
@click.option("--memory", callback=memory_size, metavar="SIZE", help="The memory limit, such as 500M. 2G by default.")
@click.version_option(package_name="reasoner")
def main(
    files: tuple[str, ...],
    statements: tuple[str, ...],
    interactive: bool,
    as_json: bool,
    szs: bool,
    limit: int | None,
    timeout: float | None,
    memory: int,
) -> None:
    """Load FILES and answer their questions. With nothing asked, open the prompt."""
    if szs and as_json:
        raise click.UsageError("--szs and --json cannot be used together")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    kb = KnowledgeBase(memory=memory, trusted=True)
    printer = Printer(kb.prolog.streams, as_json, os.path.basename(files[-1] if files else "input") if szs else None)
    most = (None if as_json else 20) if limit is None else limit or None
    runner = Runner(kb, printer.report, printer.warn, timeout, most)
    try:
        for path in files:
            printer.guard(partial(load_file, runner, path))
        printer.echoes = False
        if szs and files and not (statements or printer.answered):
            if printer.failed:
                sys.exit(1)
            statements = ("prove",)
        for text in statements:
            printer.guard(partial(runner.run, Source(with_full_stop(text), "<-e>"), True))
        if interactive or not (statements or printer.answered):
            converse(runner, printer, interactive)
    except Halt as halt:
        sys.exit(halt.code or printer.failed)
    except KeyboardInterrupt:
        click.echo("interrupted", err=True)
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        # Python flushes standard output again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(int(printer.failed))


def converse(runner: Runner, printer: Printer, wanted: bool) -> None:
    if sys.stdin is None:
        return
    if not sys.stdin.isatty():
        from reasoner.cli.piped import run_piped

        run_piped(runner, printer)
    elif wanted or sys.stdout.isatty():
        from reasoner.cli.prompt import Prompt

        printer.failed = False
        try:
            Prompt(runner, printer).run()
        finally:
            printer.failed = False
