"""`load`: a program, or a file in one of the table's formats."""

import os
from typing import Any

from reasoner.core.collector import collector_paused
from reasoner.core.errors import ReasonerError, listed
from reasoner.core.files import read_source
from reasoner.core.sources import Source
from reasoner.knowledge.question import Question
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.table import Format, function, rows
from reasoner.prolog.system import check_readable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


def load(question: Question, *, format: str | None = None, **options: Any) -> None:
    kb, written = question.kb, question.node.children[0]
    path = written.source.resolve(name_of(written))
    check_readable(kb.prolog, path, name_of(written))
    assert kb.runner is not None
    origin = kb.origin_of(path)
    if origin is None or not kb.files[origin].loading:
        load_file(kb.runner, min(os.path.relpath(path), os.path.abspath(path), key=len), format, question)


def load_file(runner: Runner, path: str, format: str | None = None, question: Question | None = None) -> None:
    """`question` is the statement that asked, if one did."""
    from reasoner.knowledge.options import check_options, option_nodes

    kb = runner.kb
    if question is None:
        kb.prolog.folders.add(os.path.dirname(os.path.realpath(path)))
    stem, suffix = os.path.splitext(os.path.basename(path))
    formats = rows(Format)
    row = next((row for row in formats if (row.name == format if format else suffix.lower() in row.suffixes)), None)
    given = option_nodes(question.node) if question else {}
    given = {name: option for name, option in given.items() if name not in ("format", "timeout")}
    if row is None:
        if format not in (None, "kb"):
            raise ReasonerError(
                f"unknown format `{format}`: the formats are {listed(['kb', *(r.name for r in formats)], 'and')}"
            )
        check_options(load_program, given)
        return load_program(runner, path)
    named = question and question.node.first("name")
    whole = Node("load", [], Source(path, "<command line>"), 0, len(path))
    question = question or Question(kb, whole, None, False, runner.limits())
    read = function(row, row.load)
    with kb.lock, runner.watch("load"):
        with collector_paused():
            install = read(question, path, name_of(named) if named else stem, **check_options(read, given))
        outer, kb.runner = kb.runner, runner
        try:
            with kb.loading(path):
                install()
        finally:
            kb.runner = outer


def load_program(runner: Runner, path: str) -> None:
    runner.run(read_source(path))
    kb = runner.kb
    if module := kb.files[kb.origin_of(path) or 0].module:
        kb.prolog.modules.import_into(kb.prolog.modules.current, module)
