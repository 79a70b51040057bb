"""A question's options are declared once: as the keyword-only parameters of its engine's function.

    @entry_point
    def parse(sentence, *, strategy: Literal["top_down", "bottom_up"] = "bottom_up", timeout=None, limits=None): …

From that come the check of a call from Python (here), and the check of a `.kb` statement, `help` and completion (in
`knowledge/`). A function that passes options on names their owner with `with_options_of`, and does not list them again.
"""

import inspect
import types
import typing
from collections.abc import Callable, Collection
from functools import cache, wraps
from numbers import Real
from typing import Any, Literal, TypeVar, cast

from reasoner.core.errors import ReasonerError, did_you_mean, listed

Function = TypeVar("Function", bound=Callable[..., Any])

# How a question is put, as opposed to what it asks. A statement says these with words, or has them anyway.
MANNER = ("explain", "draw", "limits", "timeout")
DESCRIPTIONS = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "Fraction": "a number",
    "str": "a name or text",
    "list": "a list",
    "Sequence": "a list",
    "dict": "a map",
    "Mapping": "a map",
}


class UnknownOption(ReasonerError, TypeError):
    """A Python call has a keyword that its function does not take."""


@cache
def options_of(owner: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    """The options that a function declares; or, for a dataclass or named tuple, its fields."""
    return {
        name: parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, parameter in inspect.signature(owner).parameters.items()
        if name not in MANNER and (parameter.kind is parameter.KEYWORD_ONLY or isinstance(owner, type))
    }


def with_options_of(*owners: Callable[..., Any], without: Collection[str] = ()) -> Callable[[Function], Function]:
    """Declares that a function's `**options` are those of these owners. Its own parameters take precedence."""

    def declare(function: Function) -> Function:
        signature = inspect.signature(function)
        own = {name: known for name, known in signature.parameters.items() if known.kind is not known.VAR_KEYWORD}
        passed_on = [option for owner in owners for option in options_of(owner).values() if option.name not in without]
        for option in passed_on:
            # Owners that share an option may differ in its default.
            is_agreed = all(other.default == option.default for other in passed_on if other.name == option.name)
            own.setdefault(option.name, option if is_agreed else option.replace(default=None))
        function.__signature__ = signature.replace(parameters=list(own.values()))  # type: ignore[attr-defined]
        return function

    return declare


def entry_point(function: Function) -> Function:
    """Marks a function that users call from Python. It then refuses an unknown option, and an unknown choice."""
    parameters = inspect.signature(function).parameters
    choosing = [
        (position if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else None, name, parameter.annotation)
        for position, (name, parameter) in enumerate(parameters.items())
        if choices_in(parameter.annotation)
    ]

    @wraps(function)
    def checked(*arguments: Any, **options: Any) -> Any:
        for name in options:
            if name not in parameters:
                known = [own.name for own in parameters.values() if own.kind is own.KEYWORD_ONLY]
                raise UnknownOption(unknown_option(name, known), hint=did_you_mean(name, parameters))
        for position, name, annotation in choosing:
            if name in options:
                check_choice(name, options[name], annotation)
            elif position is not None and position < len(arguments):
                check_choice(name, arguments[position], annotation)
        return function(*arguments, **options)

    return cast(Function, checked)


def check_fields(settings: Any) -> None:
    """Refuse an unknown choice among the fields of a dataclass."""
    for name, field in options_of(type(settings)).items():  # type: ignore[arg-type]
        if choices_in(field.annotation):
            check_choice(name, getattr(settings, name), field.annotation)


def check_choice(name: str, value: Any, annotation: Any) -> None:
    choices, others = choices_in(annotation), typing.get_args(annotation)
    if isinstance(value, str) and value in choices:
        return
    if not (value is None and type(None) in others or isinstance(value, Real) and float in others):
        message = f"`{name}` must be {described(annotation)}, not `{value}`"
        raise ReasonerError(message, hint=did_you_mean(str(value), choices))


def unknown_option(name: str, known: Collection[str], owner: str = "") -> str:
    return f"unknown option `{name}`{owner and f' for {owner}'}: the options are {listed(known, 'and')}"


def alternatives(annotation: Any) -> list[Any]:
    """The members of a union, but for None."""
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return [part for part in typing.get_args(annotation) if part is not type(None)] if is_union else [annotation]


@cache
def choices_in(annotation: Any) -> tuple[str, ...]:
    literals = [part for part in alternatives(annotation) if typing.get_origin(part) is Literal]
    return tuple(choice for literal in literals for choice in typing.get_args(literal))


def described(annotation: Any) -> str:
    """What an option takes, in words: "none, interpolation or a number"."""
    words: list[str] = []
    for wanted in alternatives(annotation):
        name = getattr(typing.get_origin(wanted) or wanted, "__name__", "")
        words += choices_in(wanted) or [DESCRIPTIONS.get(name, "a value")]
    return listed(dict.fromkeys(words))
