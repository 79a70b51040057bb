"""The register of built-ins that are written in Python."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from reasoner.syntax.terms import Term

# True or False; the arguments' values, for one answer; or any number of such tuples.
Answers = bool | tuple[Term, ...] | Iterable[tuple[Term, ...]]
Native = TypeVar("Native", bound=Callable[..., Answers])

NATIVES: dict[tuple[str, int], Callable[..., Any]] = {}


def native(name: str) -> Callable[[Native], Native]:
    """The function takes the engine, and then the predicate's arguments."""

    def register(function: Native) -> Native:
        NATIVES[name, function.__code__.co_argcount - 1] = function
        return function

    return register
