"""The one table from each verb, model kind and file format to the code behind it.

Each topic is a package in this folder. Its `__init__.py` holds only `ROWS`, so that start-up imports no engine.
A row names its functions as "module.function" within the topic.
"""

import os
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, TypeVar


class Verb(NamedTuple):
    """`run(question, *, options…)` returns a result, or None for a statement that prints nothing.

    Its keyword-only parameters are the options, checked against their annotations. `read(node)` makes the question's
    subject when the file is read, so that its errors are reported with the others. Several rows may share a name: of
    those whose grammar takes the text, the first whose `applies(question)` holds is run, or else the first without one.
    """

    name: str
    grammar: str
    run: str
    summary: str
    example: str
    read: str | None = None
    applies: str | None = None
    kind: str | None = None


class ModelKind(NamedTuple):
    """`build(node)` makes the model when the file is read. The node's first `name` child is the model's name.

    `define(question, name, model)` runs when the statement does, for a model that is more than a named object.
    """

    name: str
    grammar: str
    build: str
    summary: str
    example: str
    define: str | None = None


class Format(NamedTuple):
    """`load(question, path, name, *, options…)` reads a file, and returns a function that puts it in `question.kb`.

    So a file with errors changes nothing.
    """

    name: str
    suffixes: tuple[str, ...]
    load: str


class Hook(NamedTuple):
    """A topic's part in something shared. For `unknown_predicate`, `run(kb, name, arity)` may return a hint.

    For `before_proving`, `run(kb, limits)` adds any facts that it has put off.
    """

    name: str
    run: str


Row = TypeVar("Row", Verb, ModelKind, Format, Hook)


@cache
def topics() -> dict[Verb | ModelKind | Format | Hook, str]:
    """Every row, with its topic's package."""
    folder = os.path.dirname(__file__)
    names = [name for name in sorted(os.listdir(folder)) if os.path.isfile(os.path.join(folder, name, "__init__.py"))]
    packages = [f"{__package__}.{name}" for name in names]
    return {row: package for package in packages for row in import_module(package).ROWS}


@cache
def index() -> dict[tuple[type, str | None], list[Any]]:
    found: dict[tuple[type, str | None], list[Any]] = {}
    for row in topics():
        for name in row.name, None:
            found.setdefault((type(row), name), []).append(row)
    return found


def rows(shape: type[Row], name: str | None = None) -> list[Row]:
    return index().get((shape, name), [])


def keywords() -> set[str]:
    return {"explain", "tell", *(row.name for row in rows(Verb)), *(row.name for row in rows(ModelKind))}


@cache
def function(row: Verb | ModelKind | Format | Hook, path: str) -> Callable[..., Any]:
    module, _, name = path.rpartition(".")
    found: Callable[..., Any] = getattr(import_module(f"{topics()[row]}.{module}"), name)
    return found
