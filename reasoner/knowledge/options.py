"""Checks a question's options against the signature of the function behind it."""

import inspect
import types
import typing
from collections.abc import Callable, Collection
from numbers import Rational
from typing import Any, Literal

from reasoner.core.errors import ReadError, did_you_mean, listed
from reasoner.syntax.tree import Node
from reasoner.syntax.values import value_of

DESCRIPTIONS = {bool: "true or false", int: "a whole number", str: "a name or text", list: "a list", dict: "a map"}
REJECTED = object()


def parameters(function: Callable[..., Any]) -> dict[str, Any]:
    """Each option's annotation. Every question takes `timeout`."""
    own = inspect.signature(function).parameters.values()
    found = {parameter.name: parameter.annotation for parameter in own if parameter.kind is parameter.KEYWORD_ONLY}
    return found | {"timeout": float}


def option_nodes(statement: Node) -> dict[str, Node]:
    ending = statement.first("ending")
    options = ending and ending.first("options")
    found: dict[str, Node] = {}
    for option in options.children if options else ():
        if found.setdefault(option.children[0].text, option) is not option:
            raise ReadError(f"the option `{option.children[0].text}` is given twice", option.span)
    return found


def check_options(function: Callable[..., Any], options: dict[str, Node], draw: bool = False) -> dict[str, Any]:
    """A function that takes `**options` gets its other options unchecked. Any question that is drawn takes `file`."""
    if not options:
        return {}
    known = parameters(function) | ({"file": str} if draw else {})
    takes_any = bool(function.__code__.co_flags & inspect.CO_VARKEYWORDS)
    values = {}
    for name, option in options.items():
        if name not in known and not takes_any:
            raise unknown_option(option, known)
        written = option.children[1]
        values[name] = converted(value_of(written), known.get(name, Any))
        if values[name] is REJECTED:
            raise ReadError(f"`{name}` must be {described(known[name])}, not `{written.text}`", written.span)
    return values


def unknown_option(option: Node, known: Collection[str], owner: str = "") -> ReadError:
    name = option.children[0].text
    message = f"unknown option `{name}`{owner and f' for {owner}'}: the options are {listed(known, 'and')}"
    return ReadError(message, option.span, did_you_mean(name, known))


def alternatives(annotation: Any) -> list[Any]:
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return [part for part in typing.get_args(annotation) if part is not type(None)] if is_union else [annotation]


def converted(value: Any, annotation: Any) -> Any:
    for wanted in alternatives(annotation):
        origin, arguments = typing.get_origin(wanted) or wanted, typing.get_args(wanted)
        if wanted is Any or (origin is Literal and value in arguments):
            return value
        if wanted is bool and value in ("true", "false"):
            return value == "true"
        if isinstance(value, Rational) and isinstance(wanted, type) and wanted.__name__ in ("float", "Fraction"):
            return wanted(max(min(value, 10**300), -(10**300)))
        if isinstance(origin, type) and isinstance(value, origin):
            if isinstance(value, list) and arguments:
                value = [converted(item, arguments[0]) for item in value]
                return REJECTED if any(item is REJECTED for item in value) else value
            return value
    return REJECTED


def described(annotation: Any) -> str:
    words: list[str] = []
    for wanted in alternatives(annotation):
        origin = typing.get_origin(wanted) or wanted
        if origin is Literal:
            words += map(str, typing.get_args(wanted))
        elif getattr(wanted, "__name__", "") in ("float", "Fraction"):
            words.append("a number")
        else:
            words.append(DESCRIPTIONS.get(origin, "a list" if origin.__name__ == "Sequence" else "a value"))
    return listed(dict.fromkeys(words))
