"""The statements that a text is read into."""

from typing import Any, NamedTuple

from reasoner.core.sources import Span
from reasoner.knowledge.topic import ModelKind, Verb
from reasoner.prolog.compiler._loader import Batch
from reasoner.syntax.terms import Term
from reasoner.syntax.tree import Node


class Clauses(NamedTuple):
    """A run of Prolog clauses."""

    batch: Batch


class ClausePlace(NamedTuple):
    """Where a clause of a topic's own kind was read. `reading` and `start` tell it from any other."""

    file: str
    line: int
    reading: int
    start: int


class Directive(NamedTuple):
    """`:- Goal.`"""

    span: Span
    goal: Term


class Manner(NamedTuple):
    """The words before a question."""

    explain: bool = False
    draw: bool = False


PLAINLY = Manner()


class Query(NamedTuple):
    """`?- Goal.` `node` holds the options of a query that is drawn."""

    span: Span
    goal: Term
    manner: Manner = PLAINLY
    node: Node | None = None


class Reading(NamedTuple):
    """A question as one topic's grammar has read it."""

    row: Verb
    node: Node
    subject: Any


class Ask(NamedTuple):
    """A question, with a reading from each topic that might answer it."""

    span: Span
    readings: list[Reading]
    manner: Manner
    work: Node | None = None  # What `check` is to check, in place of giving the answer.
    ending: Node | None = None  # The options after that work.


class Definition(NamedTuple):
    """A model's block."""

    span: Span
    row: ModelKind
    node: Node
    model: Any


class Request(NamedTuple):
    """How a `load` statement asked for its file, so that `reload` can read it the same way."""

    name: str | None = None
    format: str | None = None
    encoding: str | None = None
    options: dict[str, Any] | None = None


Statement = Clauses | Directive | Query | Ask | Definition
