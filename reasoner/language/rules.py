"""A grammar's rules, as they are written."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from reasoner.core.sources import Span
from reasoner.syntax.quoting import quote
from reasoner.syntax.terms import Compound, Term, Variable

if TYPE_CHECKING:
    from fractions import Fraction

    from reasoner.language.lambdas import Expression

# Walks of a rule, a feature or a meaning recurse, so each may be nested only so deep.
MAX_DEPTH = 100


class Word(NamedTuple):
    """A terminal symbol."""

    text: str


class Category(NamedTuple):
    """A non-terminal symbol, such as `NP`. Without features it fits a constituent that has any."""

    name: str
    features: tuple[Term, ...] = ()


class Group(NamedTuple):
    """One of the alternatives. `[A | B]` is optional, and `repeat` is `*`, `+` or nothing."""

    alternatives: tuple[tuple["Item", ...], ...]
    optional: bool = False
    repeat: str = ""


Item: TypeAlias = Word | Category | Group


class Rule(NamedTuple):
    """`head → body`, perhaps with a probability and a meaning."""

    head: Category
    body: tuple[Item, ...]
    weight: "Fraction | float | None" = None
    meaning: "Expression | None" = None
    span: Span | None = None


def leaves(body: Sequence[Item]) -> Iterator[Word | Category]:
    """The words and categories in a rule's body, however they are grouped."""
    for item in body:
        if isinstance(item, Group):
            for alternative in item.alternatives:
                yield from leaves(alternative)
        else:
            yield item


def feature_text(feature: Term) -> str:
    match feature:
        case Variable(name):
            return name if name[0].isalpha() else "_"
        case Compound(name, arguments):
            return f"{name}({','.join(map(feature_text, arguments))})"
    return str(feature)


def leaf_text(leaf: Word | Category) -> str:
    if isinstance(leaf, Word):
        return leaf.text if re.fullmatch(r"\w[\w'-]*", leaf.text) else quote(leaf.text, '"')
    return f"{leaf.name}({', '.join(map(feature_text, leaf.features))})" if leaf.features else leaf.name


def rule_text(rule: Rule, dot: int | None = None) -> str:
    """With a dot after the `dot`th symbol, counting from 1. It leaves a group that the symbol ends, or goes round."""
    count = 0

    def sequence(items: Sequence[Item]) -> list[str]:
        nonlocal count
        parts: list[str] = []
        for item in items:
            if not isinstance(item, Group):
                count += 1
                parts += [leaf_text(item), "•"] if count == dot else [leaf_text(item)]
                continue
            choices = [sequence(alternative) for alternative in item.alternatives]
            ended = [choice.pop() for choice in choices if choice[-1:] == ["•"]]
            text = " | ".join(" ".join(choice) or "ε" for choice in choices)
            bare = item.repeat and [len(alternative) for alternative in item.alternatives] == [1]
            text = (f"[{text}]" if item.optional else text if bare else f"({text})") + item.repeat
            parts += [*ended, text] if item.repeat == "*" or (item.repeat and item.optional) else [text, *ended]
        return parts

    parts = ["•"] * (dot == 0) + sequence(rule.body)
    return f"{leaf_text(rule.head)} → {' '.join(parts) or 'ε'}"
