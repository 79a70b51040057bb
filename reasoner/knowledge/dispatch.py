"""Which topic gets a question whose verb is shared, as `solve`, `learn`, `evaluate`, `describe` and `save` are.

The subject's kind decides: `solve m` goes to the verb that `serves` an mdp if `m` is one. A predicate may stand for a
table or for a policy, and an unknown name for anything. Those go by the kind after `using`, then by whose options are
given, and then by which kinds of model exist, so that a slip is reported by the topic that was meant.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from reasoner.core.errors import ReadError, ReasonerError, a_model, listed
from reasoner.core.results import Result
from reasoner.core.sources import Span
from reasoner.knowledge.options import check_options, option_nodes
from reasoner.knowledge.question import using_in
from reasoner.knowledge.statements import Manner, Reading
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import PREDICATE, Verb, function
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge


def chosen(readings: list[Reading], knowledge: "Knowledge") -> Reading:
    """Of the readings that the topics' grammars have given one statement, the one to run."""
    if len(readings) == 1:
        return readings[0]
    if claiming := [reading for reading in readings if reading.row.claims]:
        claims = (own for own in claiming if function(str(own.row.claims))(knowledge, own.node, own.subject))
        return next(claims, None) or chosen([own for own in readings if not own.row.claims] or claiming[:1], knowledge)
    if (subject := subject_of(readings[0])) and (kind := knowledge.kind_of(name_of(subject))):
        if serving := [reading for reading in readings if kind in reading.row.serves]:
            return serving[0]
        served = [own for row in rows(Verb, readings[0].row.name) for own in row.serves if own != PREDICATE]
        wanted = listed("table" if own == "data" else own for own in served)
        raise ReasonerError(f"`{name_of(subject)}` is {a_model(kind)}, not {a_model(wanted)}", subject.span)

    name = name_of(subject) if subject else ""
    using = using_in(readings[0].node)
    present = {entry.kind for entry in knowledge.models.values()}
    tests: list[Callable[[Reading], object]] = [
        lambda reading: name in reading.row.built_in,
        lambda reading: PREDICATE in reading.row.serves and knowledge.predicates.arities(name),
        lambda reading: using and knowledge.kind_of(name_of(using)) in reading.row.using,
        has_its_options,
        lambda reading: present.intersection(reading.row.serves + reading.row.using),
    ]
    for test in tests:
        if len(readings) > 1:
            readings = [reading for reading in readings if test(reading)] or readings
    return readings[0]


def check_using(row: Verb, statement: Node) -> None:
    """Refuse a `using` that the verb would ignore."""
    if not row.using and (using := using_in(statement)):
        raise ReadError(f"`{row.name}` takes no `using` here", using.span)


def check_drawable(row: Verb, manner: Manner, span: Span) -> None:
    """Refuse `draw` before a verb that has no answer."""
    if manner.draw and function(row.run).__annotations__.get("return", Result) is None:
        raise ReadError(f"`{row.name}` has no answer to draw", span)


def subject_of(reading: Reading) -> Node | None:
    names = list(reading.node.all("name"))
    return names[reading.row.subject] if reading.row.subject < len(names) else None


def has_its_options(reading: Reading) -> bool:
    try:
        if options := option_nodes(reading.node):
            check_options(function(reading.row.run), options, draw=True)
    except ReadError:
        return False
    return True
