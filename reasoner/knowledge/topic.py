"""The contract between the knowledge base and a topic: the statements, models and files that the topic adds.

A row names each of its functions as "module.function" within the topic's package, so that nothing is imported until a
statement needs it. `docs/extending.md` has a whole example.
"""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

# In `Verb.serves`: a name that is no model, but a predicate of the program.
PREDICATE = "predicate"


class Verb(NamedTuple):
    """A question or command. `run(question, *, options…)` returns a `Result`, or None if it prints nothing.

    The keyword-only parameters of `run` are the options. `summary` and `example` are for `help`.
    """

    name: str
    run: str
    summary: str
    example: str
    # A built-in grammar's name, or the path of a `.lark` file. The default reads `NAME value, … [using …] [with …].`
    grammar: str = "question"
    # `read(node)` makes `question.subject` when the file is read, so that its errors are reported with the others.
    read: str | None = None
    # Topics may share a verb. A question goes to the one that serves its subject's kind: see `dispatch.py`.
    serves: tuple[str, ...] = ()
    # Which of the statement's `name` nodes is the subject, and the subjects that need no definition.
    subject: int = 0
    built_in: tuple[str, ...] = ()
    # The kinds of model that may follow `using`. With none, `using` is refused.
    using: tuple[str, ...] = ()
    # Whether the word alone is this question, and not a Prolog fact.
    bare: bool = False
    # The `kind` of its results, where that is not its name.
    kind: str | None = None
    # For a shared verb that names no subject: `claims(knowledge, node, subject)` says whether a question is this one's.
    claims: str | None = None
    # For `check`: `check(question, work, options…)` goes through a student's work. See `work.py`. Without it, the work
    # must be the `value` of the answer.
    check: str | None = None
    # For statements that come by the thousand: `more(subject, source, position, notation)` adds to the subject those of
    # the same verb that begin there, and returns where they end. Clauses may lie between, and then run after them.
    more: str | None = None


class ModelKind(NamedTuple):
    """A block `KIND name { … }`. `build(node)` makes the model when the file is read.

    `define(question, name, model)` runs when the statement does, for a model that is more than a named object.
    """

    name: str
    build: str
    summary: str
    example: str
    # As for a verb. The default reads entries `value: value, …`, one a line.
    grammar: str = "block"
    define: str | None = None


class Format(NamedTuple):
    """A kind of file for `load`. `load(question, path, name, *, options…)` reads it, and returns a function.

    That function defines what was read. So a file with errors changes nothing.
    """

    name: str
    suffixes: tuple[str, ...]
    load: str
    # In place of `load`: the file is a program, with the clauses of this `ClauseKind`.
    dialect: str | None = None


class ClauseKind(NamedTuple):
    """Clauses that Prolog cannot read. `translate(term, place)` gives the ordinary clauses that one stands for.

    What is not Prolog is read again with these `operators`, each (priority, kind, name), unless the program has its own
    with the kind's name. A kind with a `library` is only for the files of a `Format`, and they import that library.
    """

    name: str
    translate: str
    operators: tuple[tuple[int, str, str], ...]
    library: str | None = None


class Hook(NamedTuple):
    """A topic's part in something that the knowledge base does. `run` takes the `Knowledge` first, and then:

    unknown_predicate   name, arity           may return a hint
    before_proving      limits                adds any facts that it has put off
    add_table           name, data, columns   does the work of `KnowledgeBase.add_table`
    """

    name: str
    run: str


Row = Verb | ModelKind | Format | Hook | ClauseKind
FUNCTION_FIELDS = ("run", "read", "build", "define", "load", "claims", "check", "more", "translate")


class Topic:
    """All that one package adds to the language: `TOPIC = Topic(__name__, Verb(…), ModelKind(…), …)`."""

    def __init__(self, package: str, *rows: Row) -> None:
        self.package = package
        self.rows = [self.placed(row) for row in rows]

    def placed(self, row: Row) -> Row:
        """The row, with the full names of its functions."""
        names: dict[str, Any] = {
            field: f"{self.package}.{own}" for field in FUNCTION_FIELDS if (own := getattr(row, field, None))
        }
        return row._replace(**names)


@cache
def function(path: str) -> Callable[..., Any]:
    """The function that a row names. Its module is imported now."""
    module, _, name = path.rpartition(".")
    found: Callable[..., Any] = getattr(import_module(module), name)
    return found
