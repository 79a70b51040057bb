"""The rows `P(events | given) = value` of `grammars/chances.lark`, which networks, joint tables and hmms all have."""

from collections.abc import Sequence
from typing import NamedTuple

from reasoner.core.errors import ReadError, raise_together
from reasoner.core.numbers import Number, constant
from reasoner.probability.model import BOOLEAN
from reasoner.syntax.amounts import Amounts
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


class Entry(NamedTuple):
    """One line, `P(events | given) = value`."""

    node: Node
    events: list[Node]
    given: list[Node]
    value: Number

    @property
    def head(self) -> str:
        last = (self.given or self.events)[-1]
        return self.node.source.text[self.node.start : last.end] + ")"


class Row(NamedTuple):
    """An entry whose events are variables' values."""

    entry: Entry
    events: dict[str, str]
    given: dict[str, str]

    def error(self, problem: str, hint: str | None = None) -> ReadError:
        return ReadError(f"{self.entry.head} {problem}", self.entry.node.span, hint)


def read_entries(model: Node) -> list[Entry]:
    amount = Amounts(model).read
    entries, errors = [], []
    for row in model.all("row"):
        events, *given = (part.children for part in row.all("events"))
        try:
            entries.append(entry := Entry(row, events, given[0] if given else [], amount(row.children[-1])))
            if (value := constant(entry.value)) is not None and not 0 <= value <= 1:
                text = row.children[-1].text
                raise ReadError(f"{entry.head} is {text}, which is outside 0..1", row.children[-1].span)
        except ReadError as error:
            errors.append(error)
    raise_together(errors)
    if not entries:
        raise ReadError("this model has no rows", model.span, "a row is written `P(A | B) = 0.5`")
    return entries


def literals(events: Sequence[Node]) -> dict[str, str]:
    found = {}
    for event in events:
        negated = event.first("negation")
        name, *value = event.children[bool(negated) :]
        if name.kind == "text":
            raise ReadError("a variable is a name; only an hmm has words in double quotes", name.span)
        if negated and value:
            raise ReadError("a row gives each variable one value, so it cannot deny one", event.span)
        if name_of(name) in found:
            raise ReadError(f"`{name_of(name)}` is named twice in this row", event.span)
        found[name_of(name)] = name_of(value[0]) if value else BOOLEAN[bool(negated)]
    return found


def refuse_decisions(model: Node) -> None:
    if (entry := model.first("arrows")) and not model.text.startswith("network"):
        raise ReadError("only a `network` has arrows", entry.span)
    if entry := model.first("decision") or model.first("utility"):
        raise ReadError("only a `network` has decisions and utilities", entry.span)
