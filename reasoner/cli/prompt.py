"""The interactive prompt."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from reasoner.cli.highlighting import STYLE, Highlighter
from reasoner.cli.printer import Printer
from reasoner.core.limits import Limits
from reasoner.core.sources import Source
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.options import parameters
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.script import is_complete
from reasoner.knowledge.statements import Query
from reasoner.knowledge.table import find_outside_topics, keywords, rows
from reasoner.knowledge.topic import Verb, function
from reasoner.prolog.builtins.streams import write_now
from reasoner.prolog.machine._query import Query as OpenQuery
from reasoner.prolog.results import answer_text, failure_notes
from reasoner.render.text import harmless
from reasoner.syntax.text import with_full_stop

GREETING = "reasoner: end a statement with a full stop. Type `help.` for help, and Ctrl-D to leave.\n"
NEXT_KEYS = (";", " ", "n", "\t")


class Names(Completer):
    """Completes verbs, options, models and predicates."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        before = document.text_before_cursor
        typed = re.search(r"\w*$", before[-100:])
        start = typed[0] if typed else ""
        for name in sorted(self.candidates(before.removesuffix(start))):
            if name.startswith(start):
                yield Completion(name, -len(start))

    def candidates(self, before: str) -> set[str]:
        find_outside_topics()
        words = before.removeprefix("explain").split()
        if words[-1:] == ["using"]:
            return set(self.knowledge.models)
        if "with" in words[1:] and (verbs := rows(Verb, words[0])):
            return {option for row in verbs for option in parameters(function(row.run))}
        predicates = {name for name, _ in self.knowledge.prolog.modules.visible() if name.isidentifier()}
        return predicates | set(self.knowledge.models) | (keywords() if words in ([], ["help"]) else set())


def history() -> History:
    folder = os.path.join(os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state"), "reasoner")
    path = os.path.join(folder, "history")
    with suppress(OSError):
        os.makedirs(folder, exist_ok=True)
        os.close(os.open(path, os.O_CREAT | os.O_APPEND | os.O_WRONLY, 0o600))
        return FileHistory(path)
    return InMemoryHistory()


class Prompt:
    """Reads statements from a terminal, and gives a query's answers one at a time."""

    def __init__(self, runner: Runner, printer: Printer) -> None:
        self.runner = (
            replace(runner, converse=self.converse) if printer.medium == "text" and not printer.page else runner
        )
        self.printer = printer
        runner.knowledge.prolog.tracer.read_key = read_key
        keys = KeyBindings()
        keys.add("enter")(self.on_enter)
        self.session: PromptSession[str] = PromptSession(
            "?- ",
            multiline=True,
            prompt_continuation="|  ",
            key_bindings=keys,
            history=history(),
            completer=Names(runner.knowledge),
            complete_while_typing=False,
            lexer=None if os.environ.get("NO_COLOR") else Highlighter(),
            style=STYLE,
        )

    def on_enter(self, event: KeyPressEvent) -> None:
        """An unfinished statement goes on to the next line. A lone word, or two empty lines, is sent as it is."""
        buffer = event.current_buffer
        text = buffer.text
        finished = is_complete(self.runner.knowledge.prolog, text)
        if finished or text.strip() in ("help", "halt", "listing", "reload") or text.endswith("\n\n"):
            buffer.validate_and_handle()
        else:
            buffer.insert_text("\n")

    def run(self) -> None:
        write_now(sys.stdout, GREETING)
        while True:
            try:
                text = self.session.prompt()
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            try:
                self.printer.guard(partial(self.runner.run, Source(with_full_stop(text), "<prompt>"), True))
            except KeyboardInterrupt:
                write_now(sys.stdout, "\ninterrupted\n")
            self.printer.finish_line()
            self.printer.failed = False

    def converse(self, statement: Query, limits: Limits) -> None:
        """Show a query's answers one at a time."""
        engine = self.runner.knowledge.prolog
        with closing(engine.open(statement.goal, {}, limits)) as query:
            query.gives_undefined, answered = True, False
            while self.advance(query):
                self.printer.finish_line()
                is_undefined, answered = engine.program.wavering and query.conditions(), True
                text = answer_text(*query.texts())
                if is_undefined:
                    text = "undefined" if text == "true" else f"undefined: {text}"
                write_now(sys.stdout, harmless(text))
                with limits.paused():
                    more = not query.finished and wants_more()
                write_now(sys.stdout, " ;\n" if more else ".\n")
                if not more:
                    return
            notes = () if answered else failure_notes(query)
        self.printer.finish_line()
        write_now(sys.stdout, "false.\n" + "".join(harmless(f"note: {note}\n") for note in notes))

    def advance(self, query: OpenQuery) -> bool:
        with self.runner.watch("query"):
            return query.next()


def wants_more() -> bool:
    try:
        return click.getchar()[:1] in NEXT_KEYS
    except EOFError:
        return False


def read_key() -> str:
    """For a step of a trace. Ctrl-D aborts it."""
    try:
        return click.getchar()[:1]
    except EOFError:
        return "a"
