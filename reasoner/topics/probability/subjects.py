"""Reads what a question of probability asks. It imports no engine, since the question may turn out to be for rules."""

from collections.abc import Mapping
from typing import NamedTuple

from reasoner.core.errors import ReadError
from reasoner.syntax.formula_reader import read_formula
from reasoner.syntax.formulas import And, Formula, joined
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


class Subject(NamedTuple):
    """What a question about probability asks, and its evidence.

    `names` has a place for each variable that the question names.
    """

    query: list[Formula]
    given: Formula
    names: Mapping[str, Node]


def read(node: Node) -> Subject:
    names: dict[str, Node] = {}
    pending = list(node.all("conjuncts"))
    while pending:
        part = pending.pop()
        if part.kind == "bar":
            raise ReadError(
                'here `|` means "given", so it cannot stand inside brackets', part.span, "write `∨` or `or`"
            )
        if part.kind == "term":
            names[name_of(part.children[0])] = part
        else:
            pending += part.children[:1] if part.kind == "equation" else part.children
    if node.kind == "worth":
        names |= {name_of(name): name for name in node.children[0].children}
    sides = [[read_formula(part, "model") for part in side.children] for side in node.all("conjuncts")]
    query = sides.pop(0) if node.kind == "probability" else []
    return Subject(query, joined(And, sides[0] if sides else ()), names)
