"""`load`: a program, or a file in one of the table's formats."""

import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from reasoner.core.collector import collector_paused
from reasoner.core.errors import ReasonerError, listed
from reasoner.core.files import InputFile, name_parts, shortest_name
from reasoner.core.limits import Limits
from reasoner.core.sources import Source
from reasoner.knowledge.options import check_options, option_nodes
from reasoner.knowledge.programs import format_for, read_program
from reasoner.knowledge.question import Question
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.statements import Request
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import Format, function
from reasoner.prolog.builtins.system import check_readable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


def load(question: Question, *, format: str | None = None, encoding: str | None = None, **options: Any) -> None:
    knowledge, written = question.knowledge, question.node.children[0]
    path = written.source.resolve(name_of(written))
    check_readable(knowledge.prolog, path, name_of(written))
    assert knowledge.runner is not None
    origin = knowledge.origin_of(path)
    if origin is None or not knowledge.files[origin].loading:
        named = question.node.first("name")
        request = Request(name_of(named) if named else None, format, encoding)
        load_file(knowledge.runner, shortest_name(path), request, question)


def load_file(runner: Runner, path: str, request: Request | None = None, question: Question | None = None) -> None:
    """`question` is the statement that asked, if one did."""
    knowledge, request = runner.knowledge, request or Request()
    if question is None:
        knowledge.prolog.folders.add(os.path.dirname(os.path.realpath(path)))
    (stem, suffix), format = name_parts(path), request.format
    row = format_for(suffix, format)
    if row is None and format not in (None, "kb"):
        known = listed(["kb", *(row.name for row in rows(Format))], "and")
        raise ReasonerError(f"unknown format `{format}`: the formats are {known}")
    runner, row = replace(runner, dialect=row and row.dialect), None if row and row.dialect else row
    read: Callable[..., Any] = function(row.load) if row else load_program
    if question:
        given = option_nodes(question.node)
        given = {name: option for name, option in given.items() if name not in ("format", "encoding", "timeout")}
        request = request._replace(options=check_options(read, given))
    file = InputFile(
        path, request.encoding, runner.warn, question.limits if question else Limits(memory=knowledge.memory)
    )
    if row is None:
        if request.name:
            raise ReasonerError("a program has no name of its own, so `as` has no meaning here")
        load_program(runner, file)
    else:
        whole = Node("load", [], Source(path, "<command line>"), 0, len(path))
        question = question or Question(knowledge, whole, None, False, runner.limits())
        with knowledge.lock, runner.watch("load"):
            with collector_paused():
                install = read(question, file, request.name or stem, **request.options or {})
            outer, knowledge.runner = knowledge.runner, runner
            try:
                with knowledge.loading(path):
                    install()
            finally:
                knowledge.runner = outer
    knowledge.files[knowledge.origin_of(path) or 0].request = request


def load_program(runner: Runner, file: InputFile) -> None:
    runner.run(read_program(file))
    knowledge = runner.knowledge
    if module := knowledge.files[knowledge.origin_of(file) or 0].module:
        with knowledge.lock:
            knowledge.prolog.modules.import_into(knowledge.prolog.modules.current, module)
            knowledge.prolog.modules.import_operators(module)
