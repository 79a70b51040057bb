"""A relation's columns: which Python values each takes, and how they come back from being terms."""

import datetime
from collections.abc import Sequence
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from reasoner.core.errors import ReasonerError, listed
from reasoner.syntax.constants import plain
from reasoner.syntax.terms import String, is_ground

# Beyond this, floats skip whole numbers.
EXACT_IN_FLOAT = 1 << 53
# Classes whose every instance is a value as it stands.
UNCHECKED = {str, int, bool, bytes, NoneType, datetime.date, datetime.time, datetime.datetime, datetime.timedelta}


class Misfit(Exception):
    """A value is not of its column's type. The argument, if any, says more."""


class Column:
    """A name and a type: a class, `A | B`, `list[A]`, `tuple[A, ...]`, a `Literal`, a `NewType`, or `Any`."""

    def __init__(self, name: str, annotation: Any) -> None:
        self.name, self.annotation = name, annotation
        self.classes: list[type] = []
        self.literals: list[Any] = []
        self.items: Column | None = None  # For a list or a tuple, the type of what it holds.
        pending = [annotation]
        while pending:
            pending += reversed(self.take_in(pending.pop()))
        self.sure = {kind for kind in self.classes if kind in UNCHECKED or kind.__name__ == "UUID"}
        self.enums = [kind for kind in [*self.classes, *map(type, self.literals)] if issubclass(kind, Enum)]
        self.takes_text = any(issubclass(str, kind) for kind in self.classes)
        has_truth = bool in self.classes or any(isinstance(value, bool) for value in self.literals)
        self.has_truth = has_truth and not self.takes_text
        self.is_as_term = not (self.has_truth or self.enums or self.items)

    def take_in(self, annotation: Any) -> Sequence[Any]:
        """Returns the alternatives that it is made of."""
        origin, parts = get_origin(annotation), get_args(annotation)
        if origin in (Union, UnionType):
            return parts
        if origin is Annotated:
            return parts[:1]
        if hasattr(annotation, "__supertype__"):
            return [annotation.__supertype__]
        if origin is Literal:
            self.literals += parts
        elif (origin is list or (origin is tuple and parts[1:] == (...,))) and self.items is None:
            self.classes.append(origin)
            self.items = Column(self.name, parts[0])
        elif annotation in (list, tuple):
            return [list[Any] if annotation is list else tuple[Any, ...]]
        elif annotation is None or annotation is Any:
            self.classes.append(NoneType if annotation is None else object)
        elif isinstance(annotation, type) and origin is None:
            self.classes.append(annotation)
        else:
            hint = "use a class, `A | B`, `list[A]`, `tuple[A, ...]`, `Literal[…]` or `Any`"
            raise ReasonerError(f"the column {self.name} cannot have the type {annotation!r}", hint=hint)
        return ()

    def __str__(self) -> str:
        names = ("None" if kind is NoneType else kind.__name__ for kind in self.classes)
        whole = (f"{name} of {self.items}" if name in ("list", "tuple") else name for name in names)
        return listed([*whole, *map(repr, self.literals)])

    def checked(self, value: Any, is_from_frame: bool = False) -> Any:
        """The value as the column keeps it. pandas has only floats for integers with gaps, and times for dates."""
        kind, classes = type(value), self.classes
        if kind in self.sure:
            return value
        try:
            value = value if isinstance(value, Enum) else plain(value)
        except ReasonerError as error:
            raise Misfit(error.message) from None
        if hasattr(value, "to_pydatetime") or hasattr(value, "to_pytimedelta"):
            value = python_time(value)
        if isinstance(value, float) and value != value:
            raise Misfit("NaN equals nothing; a missing value is None")
        if any(value == one and type(value) is type(one) for one in self.literals):
            return value
        if self.items and type(value) in (list, tuple):
            return [self.items.checked(item, is_from_frame) for item in value]
        if any(is_of(value, one) for one in classes) and is_ground(value):
            return value
        if type(value) is int and float in classes and abs(value) <= EXACT_IN_FLOAT:
            return float(value)
        if is_from_frame and type(value) is float and int in classes and value.is_integer():
            if abs(value) < EXACT_IN_FLOAT:
                return int(value)
            raise Misfit("as a float it may have been rounded; give the frame's column the type Int64")
        is_midnight = type(value) is datetime.datetime and value.timetz() == datetime.time()
        if is_from_frame and is_midnight and datetime.date in classes:
            return value.date()
        raise Misfit

    def restored(self, term: Any) -> Any:
        """The value that a term stands for. In rules a truth value, or an enum of text or numbers, is plain."""
        if self.has_truth and term in ("true", "false"):
            return term == "true"
        if self.items and type(term) is list:
            items = map(self.items.restored, term)
            return list(items) if list in self.classes else tuple(items)
        if type(term) not in self.sure:
            for kind in self.enums:
                if issubclass(kind, type(term)):
                    try:
                        return kind(term)
                    except ValueError:
                        continue
        return term

    def check_term(self, term: Any) -> None:
        """For a fact that Prolog made or a file held, which must be right as it is."""
        if type(term) is int and type(self.checked(self.restored(term))) is float:
            raise Misfit
        self.checked(self.restored(term))

    def complaint(self, where: str, value: Any, misfit: Misfit) -> ReasonerError:
        found = "None" if value is None else f"the {type(value).__name__} {value!r:.60}"
        hint = "in Prolog, write it in single quotes" if isinstance(value, String) else None
        return ReasonerError(
            f"{where}, column {self.name}: expected {self}, not {found}", hint=misfit.args[0] if misfit.args else hint
        )


def is_of(value: Any, kind: type) -> bool:
    """Python counts True as an int and a datetime as a date, but neither would match one in a rule."""
    if (kind is int and isinstance(value, bool)) or (kind is datetime.date and isinstance(value, datetime.datetime)):
        return False
    return isinstance(value, kind)


def python_time(value: Any) -> Any:
    if getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0):
        raise Misfit("Python's times have no nanoseconds; round it to microseconds")
    return value.to_pydatetime() if hasattr(value, "to_pydatetime") else value.to_pytimedelta()
