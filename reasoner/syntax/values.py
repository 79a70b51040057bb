"""The values of `frame.lark`, as Python's own."""

from typing import Any

from reasoner.core.errors import ReadError
from reasoner.syntax.quoting import unquote
from reasoner.syntax.terms import Compound
from reasoner.syntax.tree import Node

# Values are read by recursion, so their depth is bounded.
MAX_NESTING = 100
# Written numbers are exact, so `1e999999999` would otherwise fill the memory.
MAX_EXPONENT = 1000
# The tokens that are numbers. The last is one with a comment straight after it.
NUMERALS = ("NUMBER", "GROUPED", "PERCENTAGE", "REMARKED")


def name_of(node: Node) -> str:
    """The text of a `name` or `text` node, or of a token, without its quotes."""
    return unquote(node.span) if node.text[0] in "'\"" else node.text


def number_of(node: Node) -> Any:
    """Written numbers are exact: an `int`, or a `Fraction`."""
    from fractions import Fraction

    parts = [
        child.text.partition("%")[0].replace(",", "")
        for child in node.children or [node]
        if child.text not in ("-", "+", "/")
    ]
    parts += ["100"] * (node.kind == "PERCENTAGE")
    if any(len(part) > MAX_EXPONENT or abs(int(part.lower().partition("e")[2] or 0)) > MAX_EXPONENT for part in parts):
        raise ReadError(f"a written number may have at most {MAX_EXPONENT} digits", node.span)
    if len(parts) == 2 and not Fraction(parts[1]):
        raise ReadError("division by zero", node.span)
    value = Fraction(parts[0]) / Fraction(parts[1] if len(parts) == 2 else 1) * (-1 if node.text[0] == "-" else 1)
    return int(value) if value.denominator == 1 else value


def value_of(node: Node, depth: int = 0) -> Any:
    """A name or text is a `str`, a set a list without repeats, and a call a `Compound`."""
    if depth > MAX_NESTING:
        raise ReadError(f"a value may be nested at most {MAX_NESTING} deep", node.span)
    if node.kind in ("name", "text", "spelled"):
        return name_of(node)
    if node.kind == "number":
        return number_of(node)
    parts = [value_of(child, depth + 1) for child in node.children]
    if node.kind == "call":
        return Compound(*parts)
    if node.kind == "map":
        if any(isinstance(key, list | dict) for key, _ in parts):
            raise ReadError("a key must be a name, a number or a tuple", node.span)
        return dict(parts)
    if node.kind == "set":
        return [part for index, part in enumerate(parts) if part not in parts[:index]]
    return parts if node.kind == "list" else tuple(parts)


def term_of_value(value: Any) -> Any:
    """What Prolog would read in the value's place: a tuple is a term with commas, and a decimal a float."""
    if isinstance(value, Compound):
        return Compound(value.name, *map(term_of_value, value.args))
    if isinstance(value, list):
        return [*map(term_of_value, value)]
    if isinstance(value, tuple) and value:
        *others, term = map(term_of_value, value)
        for other in reversed(others):
            term = Compound(",", other, term)
        return term
    if isinstance(value, dict):
        raise ReadError("a map cannot stand in a term")
    if hasattr(value, "limit_denominator") and abs(value) > 1e300:
        raise ReadError("this number is too large for a float")
    return float(value) if hasattr(value, "limit_denominator") else value
