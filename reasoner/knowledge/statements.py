"""The statements that a text is read into."""

from typing import Any, NamedTuple

from reasoner.core.sources import Span
from reasoner.knowledge.topic import ModelKind, Verb
from reasoner.prolog.compiler._loader import Batch
from reasoner.syntax.terms import Term
from reasoner.syntax.tree import Node


class Clauses(NamedTuple):
    batch: Batch


class Directive(NamedTuple):
    span: Span
    goal: Term


class Manner(NamedTuple):
    """The words before a question."""

    explain: bool = False
    draw: bool = False


PLAINLY = Manner()


class Query(NamedTuple):
    """`node` holds the options of a query that is drawn."""

    span: Span
    goal: Term
    manner: Manner = PLAINLY
    node: Node | None = None


class Reading(NamedTuple):
    row: Verb
    node: Node
    subject: Any


class Ask(NamedTuple):
    span: Span
    readings: list[Reading]
    manner: Manner


class Definition(NamedTuple):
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
