"""The `with name = value, …` of a statement, checked against the options that its function declares."""

import inspect
import typing
from collections.abc import Callable, Collection
from functools import cache
from numbers import Rational
from typing import Any, Literal

from reasoner.core import options as declared
from reasoner.core.errors import ReadError, did_you_mean
from reasoner.syntax.tree import Node
from reasoner.syntax.values import value_of

REJECTED = object()
ABBREVIATIONS = {
    "a*": "astar",
    "a_star": "astar",
    "ida*": "ida_star",
    "bfs": "breadth_first",
    "dfs": "depth_first",
    "ucs": "uniform_cost",
    "ids": "iterative_deepening",
}
# Written numbers are exact and may be of any size. They are cut to this, so that they can become floats.
LARGEST = 10**300


def parameters(function: Callable[..., Any]) -> dict[str, Any]:
    """Each option's annotation. Every question takes `timeout`."""
    return {name: option.annotation for name, option in declared.options_of(function).items()} | {"timeout": float}


@cache
def takes_any(function: Callable[..., Any]) -> bool:
    """Whether it has `**options` that it has not declared, and so checks them itself."""
    return any(own.kind is own.VAR_KEYWORD for own in inspect.signature(function).parameters.values())


def option_nodes(statement: Node) -> dict[str, Node]:
    """The options as they were written, by name."""
    ending = statement.first("ending")
    options = ending and ending.first("options")
    found: dict[str, Node] = {}
    for option in options.children if options else ():
        if found.setdefault(option.children[0].text, option) is not option:
            raise ReadError(f"the option `{option.children[0].text}` is given twice", option.span)
    return found


def check_options(function: Callable[..., Any], options: dict[str, Node], draw: bool = False) -> dict[str, Any]:
    """The options' values, as the function wants them. Any question that is drawn takes `file`."""
    if not options:
        return {}
    known = parameters(function) | ({"file": str} if draw else {})
    values = {}
    for name, option in options.items():
        if name not in known and not takes_any(function):
            raise unknown_option(option, known)
        written = option.children[1]
        values[name] = converted(value_of(written), known.get(name, Any))
        if values[name] is REJECTED:
            message = f"`{name}` must be {declared.described(known[name])}, not `{written.text}`"
            raise ReadError(message, written.span, did_you_mean(written.text, declared.choices_in(known[name])))
    return values


def unknown_option(option: Node, known: Collection[str], owner: str = "") -> ReadError:
    name = option.children[0].text
    return ReadError(declared.unknown_option(name, known, owner), option.span, did_you_mean(name, known))


def as_choice(written: str) -> str:
    """A choice as the manual spells it, from how a book might."""
    plain = written.lower().replace("-", "_").replace(" ", "_")
    return ABBREVIATIONS.get(plain, plain)


def converted(value: Any, annotation: Any) -> Any:
    """A written value as the first type of the annotation that it can be, or `REJECTED`."""
    for wanted in declared.alternatives(annotation):
        origin, arguments = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
        if wanted is Any or (origin is Literal and value in arguments):
            return value
        if origin is Literal and isinstance(value, str) and (meant := as_choice(value)) in arguments:
            return meant
        if wanted is bool and value in ("true", "false"):
            return value == "true"
        if isinstance(value, Rational) and isinstance(wanted, type) and wanted.__name__ in ("float", "Fraction"):
            return wanted(max(min(value, LARGEST), -LARGEST))
        is_text_for_list = isinstance(value, str) and origin is not str
        if isinstance(origin, type) and isinstance(value, origin) and not is_text_for_list:
            if isinstance(value, list) and arguments:
                value = [converted(item, arguments[0]) for item in value]
                return REJECTED if any(item is REJECTED for item in value) else value
            return value
    return REJECTED
