"""The `reasoner` command."""

import gc
import io
import os
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from reasoner.cli.printer import Medium, Printer
from reasoner.cli.sizes import memory_size
from reasoner.core.errors import InternalError, ReasonerError, listed
from reasoner.core.files import reason_for
from reasoner.core.sources import Source
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.runner import Runner
from reasoner.prolog.builtins.streams import write_now
from reasoner.prolog.errors import Halt
from reasoner.render.text import harmless
from reasoner.syntax.text import with_full_stop

if TYPE_CHECKING:
    from concurrent.futures import Executor

# The shell's exit status for Ctrl-C.
INTERRUPTED = 130


def search_paths(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [text.partition("=")[::2] for text in texts]
    if not all(alias and os.path.isdir(folder) for alias, folder in pairs):
        raise click.BadParameter("give an alias and a folder that exists, such as library=prolog")
    return [(alias, os.path.abspath(folder)) for alias, folder in pairs]


def as_typed(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    """In an ASCII locale Python leaves an argument's other bytes undecoded. They are taken as UTF-8."""
    try:
        return tuple(text.encode("utf-8", "surrogateescape").decode("utf-8") for text in texts)
    except UnicodeError:
        raise click.BadParameter("this text is not in the locale's encoding, nor in UTF-8") from None


class Command(click.Command):
    """What follows `--` is for the program, and is not read as files or options."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        if arguments[:1] == ["mcp"]:
            from reasoner.cli.mcp import serve

            serve(arguments[1:], "reasoner mcp")
        end = arguments.index("--") if "--" in arguments else len(arguments)
        own, context.params["arguments"] = arguments[:end], tuple(arguments[end + 1 :])
        return super().parse_args(context, own)


@click.command(cls=Command, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", nargs=-1)
@click.option(
    "-e",
    "--execute",
    "statements",
    multiple=True,
    callback=as_typed,
    metavar="TEXT",
    help="Run these statements after the files.",
)
@click.option("-i", "--interactive", is_flag=True, help="Open the prompt afterwards.")
@click.option(
    "-p", "paths", multiple=True, callback=search_paths, metavar="ALIAS=FOLDER", help="Look here for alias(File)."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line for each question.")
@click.option("--latex", is_flag=True, help="Print the answers as a LaTeX document.")
@click.option("--szs", is_flag=True, help="Print SZS statuses and TSTP proofs. With nothing asked, run `prove.`")
@click.option("--html", metavar="FILE", help="Also write the answers, working and pictures as one web page.")
@click.option("--questions", is_flag=True, help="Leave the answers out, for a sheet of exercises.")
@click.option("--limit", type=click.IntRange(min=0), help="Answers to print for a query: 20 by default, 0 for all.")
@click.option("--timeout", type=click.FloatRange(min=0), metavar="SECONDS", help="The time limit for each question.")
@click.option("--memory", callback=memory_size, metavar="SIZE", help="The memory limit, such as 500M. 2G by default.")
@click.option("--each", is_flag=True, help="Run each file by itself, untrusted, and print JSON lines.")
@click.option("--tests", metavar="FILE", help="With --each: mark each file by this plunit file's tests.")
@click.option("--marks", metavar="FILE", help="With --tests: write the marks as a CSV table.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes for --each and cross-validation.")
@click.option("--cluster", metavar="ADDRESS", help="Use the Dask scheduler at this address in place of --jobs.")
@click.version_option(package_name="reasoner")
def main(**given: Any) -> None:
    """Load FILES and answer their questions. With nothing asked, open the prompt.

    Arguments after `--` go to the program's main/1. `reasoner mcp` serves a language model's agent.
    """
    # What has been imported stays to the end. Python's collector need not go over it again, as it would at exit.
    gc.freeze()
    options = Options(**given)
    options.check()
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
        # There a pipe or a file would be in the old code page, which has no ∀ or →.
        for stream in sys.stdin, sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)
    status = 0
    try:
        with ExitStack() as stack:
            executor = None
            if options.each or options.jobs or options.cluster:
                from reasoner.cli.executors import executor_for

                executor = stack.enter_context(executor_for(options.jobs, options.cluster, options.each))
            status = run_each(options, executor) if options.each and executor else run_together(options, executor)
    except (ReasonerError, InternalError) as error:
        click.echo(harmless(str(error)), err=True)
        status = 1
    except KeyboardInterrupt:
        click.echo("interrupted", err=True)
        status = INTERRUPTED
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            status = 1
            with suppress(OSError):
                click.echo(f"cannot write {error.filename or 'the output'}: {reason_for(error)}", err=True)
        # Python flushes standard output again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


class Options(NamedTuple):
    """The command line, once it has been read."""

    files: tuple[str, ...]
    statements: tuple[str, ...]
    arguments: tuple[str, ...]
    paths: list[tuple[str, str]]
    interactive: bool
    as_json: bool
    latex: bool
    szs: bool
    html: str | None
    limit: int | None
    timeout: float | None
    memory: int
    questions: bool
    each: bool
    tests: str | None
    marks: str | None
    jobs: int | None
    cluster: str | None

    def check(self) -> None:
        media = {"--szs": self.szs, "--json": self.as_json, "--latex": self.latex}
        alone = {
            "--szs": self.szs,
            "--latex": self.latex,
            "--html": self.html and not self.tests,
            "-i": self.interactive,
        }
        alone["--questions"] = self.questions
        groups: list[Mapping[str, object]] = [media, {"--jobs": self.jobs, "--cluster": self.cluster}]
        groups += [{"--each": self.each, "-p": self.paths}, {"--each": self.each, "--": self.arguments}]
        groups += [
            {"--tests": self.tests, "-e": self.statements},
            {"--questions": self.questions, "-i": self.interactive},
        ]
        groups += [{"--questions": self.questions, "--json": self.as_json, "--szs": self.szs}]
        if self.tests and not self.each or self.marks and not self.tests:
            raise click.UsageError("--tests needs --each" if self.tests else "--marks needs --tests")
        if self.marks and not self.marks.lower().endswith(".csv"):
            raise click.UsageError(f"--marks takes the table to write, which must end in .csv, not {self.marks}")
        for group in *groups, *({"--each": self.each, name: value} for name, value in alone.items()):
            if len(clash := [name for name, value in group.items() if value]) > 1:
                raise click.UsageError(f"{listed(clash, 'and')} cannot be used together")
        if self.each and not self.files:
            raise click.UsageError("--each needs at least one file")
        # `--html a.kb b.kb` would write over the program.
        if self.html and not self.html.lower().endswith((".html", ".htm")):
            raise click.UsageError(f"--html takes the page to write, which must end in .html, not {self.html}")

    @property
    def medium(self) -> Medium:
        return "json" if self.as_json or self.each else "latex" if self.latex else "szs" if self.szs else "text"

    @property
    def most(self) -> int | None:
        return (None if self.medium == "json" else 20) if self.limit is None else self.limit or None


def run_each(options: Options, executor: "Executor") -> int:
    from reasoner.cli.batch.dispatch import DEFAULT_TIMEOUT, run_batch

    limits = options.timeout, options.memory, options.most
    if not options.tests:
        return int(run_batch(options.files, options.statements, executor, bool(options.cluster), *limits))
    from reasoner.cli.batch.marks import Marks
    from reasoner.cli.batch.testing import read_suite

    # Better now than after the whole class has been run.
    for path in filter(None, (options.marks, options.html)):
        if not os.path.isdir(os.path.dirname(path) or "."):
            raise ReasonerError(f"cannot write {path}: there is no such folder")
    marks = Marks(read_suite(options.tests, DEFAULT_TIMEOUT, options.memory), options.marks, options.html)
    # `*.pl` may well take in the tests themselves.
    if files := [name for name in options.files if os.path.realpath(name) != os.path.realpath(options.tests)]:
        run_batch(files, (), executor, bool(options.cluster), *limits, marks)
        marks.save()
        return 0
    raise ReasonerError("there is no file to mark but the tests themselves")


def run_together(options: Options, executor: "Executor | None") -> int:
    """Load all the files into one knowledge base, and then run the statements or the prompt."""
    knowledge = Knowledge(memory=options.memory, trusted=True, executor=executor)
    knowledge.prolog.flags["argv"], knowledge.prolog.search_paths = list(options.arguments), options.paths
    names = [os.path.basename(path) for path in options.files]
    printer = Printer(knowledge.prolog.streams, options.medium, names[-1] if names else "input")
    runner = Runner(
        knowledge, printer.report, printer.warn, options.timeout, options.most, illustrates=bool(options.html)
    )
    if options.html or options.latex or options.questions:
        runner.narrate = printer.narrate
    if options.questions:
        printer.hide_answers()
        runner.illustrates = False
    with ExitStack() as stack:
        if sys.stderr.isatty():
            from reasoner.cli.progress import Progress

            progress = Progress(knowledge.prolog)
            runner.watch, printer.before_writing = progress.watch, progress.clear
        if options.html:
            from reasoner.cli.report import Report

            printer.page = Report(
                options.html, ", ".join(names) or "reasoner", knowledge.prolog.streams, options.questions
            )
            stack.callback(printer.page.save)
        if options.latex:
            from reasoner.render.latex import ENDING, PREAMBLE

            write_now(sys.stdout, PREAMBLE)
            stack.callback(write_now, sys.stdout, ENDING)
        try:
            run_statements(options, runner, printer)
        except Halt as halt:
            return int(halt.code or printer.failed)
    return int(printer.failed or knowledge.prolog.failed_tests)


def run_statements(options: Options, runner: Runner, printer: Printer) -> None:
    for path in options.files:
        printer.guard(partial(load_file, runner, path))
    printer.echoes = False
    statements = options.statements
    if options.szs and options.files and not (statements or printer.answered):
        if printer.failed:
            return
        statements = ("prove",)
    for text in statements:
        printer.guard(partial(runner.run, Source(with_full_stop(text), "<-e>"), True))
    makes_document = options.files and (options.html or options.latex or options.questions)
    if options.interactive or not (statements or printer.answered or makes_document):
        converse(runner, printer, options.interactive)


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
            printer.failed = runner.knowledge.prolog.failed_tests = False
