"""`load`: a program, or a file in one of the table's formats."""

import os
from typing import Any

from reasoner.core.collector import collector_paused
from reasoner.core.errors import ReasonerError, listed
from reasoner.core.files import InputFile, name_parts
from reasoner.core.limits import Limits
from reasoner.core.sources import Source
from reasoner.knowledge.question import Question
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.script import read_program
from reasoner.knowledge.statements import Request
from reasoner.knowledge.table import Format, function, rows
from reasoner.prolog.system import check_readable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


def load(question: Question, *, format: str | None = None, encoding: str | None = None, **options: Any) -> None:
    kb, written = question.kb, question.node.children[0]
    path = written.source.resolve(name_of(written))
    check_readable(kb.prolog, path, name_of(written))
    assert kb.runner is not None
    origin = kb.origin_of(path)
    if origin is None or not kb.files[origin].loading:
        named = question.node.first("name")
        request = Request(named and name_of(named), format, encoding)
        load_file(kb.runner, min(os.path.relpath(path), os.path.abspath(path), key=len), request, question)


def load_file(runner: Runner, path: str, request: Request | None = None, question: Question | None = None) -> None:
    """`question` is the statement that asked, if one did."""
    from reasoner.knowledge.options import check_options, option_nodes

    kb, request = runner.kb, request or Request()
    if question is None:
        kb.prolog.folders.add(os.path.dirname(os.path.realpath(path)))
    (stem, suffix), format = name_parts(path), request.format
    formats = rows(Format)
    row = next((row for row in formats if (row.name == format if format else suffix in row.suffixes)), None)
    if row is None and format not in (None, "kb"):
        known = listed(["kb", *(row.name for row in formats)], "and")
        raise ReasonerError(f"unknown format `{format}`: the formats are {known}")
    read = function(row, row.load) if row else load_program
    if question:
        given = option_nodes(question.node)
        given = {name: option for name, option in given.items() if name not in ("format", "encoding", "timeout")}
        request = request._replace(options=check_options(read, given))
    file = InputFile(path, request.encoding, runner.warn, question.limits if question else Limits(memory=kb.memory))
    if row is None:
        if request.name:
            raise ReasonerError("a program has no name of its own, so `as` has no meaning here")
        load_program(runner, file)
    else:
        whole = Node("load", [], Source(path, "<command line>"), 0, len(path))
        question = question or Question(kb, whole, None, False, runner.limits())
        with kb.lock, runner.watch("load"):
            with collector_paused():
                install = read(question, file, request.name or stem, **request.options or {})
            outer, kb.runner = kb.runner, runner
            try:
                with kb.loading(path):
                    install()
            finally:
                kb.runner = outer
    kb.files[kb.origin_of(path) or 0].request = request


def load_program(runner: Runner, file: InputFile) -> None:
    runner.run(read_program(file))
    kb = runner.kb
    if module := kb.files[kb.origin_of(file) or 0].module:
        with kb.lock:
            kb.prolog.modules.import_into(kb.prolog.modules.current, module)
            kb.prolog.modules.import_operators(module)
