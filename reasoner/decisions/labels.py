"""States, actions and percepts. Any hashable object will do; these turn terms into such objects, and back."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from reasoner.core.errors import ReasonerError, listed, near
from reasoner.syntax.quoting import quote
from reasoner.syntax.terms import Compound, String, Term, Variable, flatten
from reasoner.syntax.text import write_term
from reasoner.syntax.values import MAX_NESTING, term_of_value

# A hint lists the alternatives only if they fit a line or two.
MOST_LISTED = 12


class Items:
    """A Prolog list that can be a key."""

    def __init__(self, items: Iterable[Term]) -> None:
        self.items = list(items)
        self.symbols = tuple(flatten(self.items))

    def __iter__(self) -> Iterator[Term]:
        return iter(self.items)

    def __eq__(self, other: object) -> bool:
        return self.symbols == other.symbols if isinstance(other, Items) else self.items == other

    def __hash__(self) -> int:
        return hash(self.symbols)

    def __repr__(self) -> str:
        return write_term(self.items)


def as_term(label: Any) -> Term:
    """A state, action or percept as the term that a predicate is given."""
    term: Term = label.items if isinstance(label, Items) else label
    return term_of_value(tuple(map(as_term, label))) if isinstance(label, tuple) else term


def label_of(term: Any) -> Any:
    """The key for a term. Whole numbers with commas between them are a tuple, as the cells of a grid are."""
    if type(term) in (str, int):
        return term
    if isinstance(term, list | Compound | Variable) and any(isinstance(part, Variable) for part in flatten(term)):
        raise ReasonerError(f"{write_term(term):.80} has a variable, so it cannot be a state, an action or a percept")
    parts, rest = [], term
    while isinstance(rest, Compound) and rest.name == "," and len(rest.args) == 2 and type(rest.args[0]) is int:
        parts.append(rest.args[0])
        rest = rest.args[1]
    return (*parts, rest) if parts and type(rest) is int else Items(term) if isinstance(term, list) else term


def written_label(value: Any) -> Any:
    """The key for a value of `grammars/frame.lark`."""
    return value if type(value) in (str, int) else label_of(term_of_value(value))


def spelling(label: Any) -> str:
    """The label as a model writes it."""

    def spell(part: Any, depth: int) -> str:
        if isinstance(part, str):
            return part if part.isascii() and part.isidentifier() else quote(part, "'")
        if type(part) in (int, float):
            return repr(part)
        parts = part.args if isinstance(part, Compound) else part
        if depth > MAX_NESTING // 2 or not isinstance(parts, tuple | list | Items):
            kind = "text" if isinstance(part, String) else type(part).__name__
            raise ReasonerError(
                f"the state or action {label!s:.80} cannot be written in a model, because of its {kind}"
            )
        inside = ", ".join(spell(item, depth + 1) for item in parts)
        if isinstance(part, Compound) and (part.name, len(part.args)) != (",", 2):
            return f"{spell(part.name, 0)}({inside})"
        return f"({inside})" if isinstance(parts, tuple) else f"[{inside}]"

    return spell(label, 0)


def hint_among(label: Any, known: Iterable[Any], lead: str) -> str | None:
    """A hint for an unknown label: the one that it is close to, or else all of them if they are few."""
    names = [str(other) for other in islice(known, 2000)]
    if similar := near(str(label), names):
        return f"did you mean `{similar[0]}`?"
    return f"{lead} {listed(names, 'and')}" if 0 < len(names) <= MOST_LISTED else None
