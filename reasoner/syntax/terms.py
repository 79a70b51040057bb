"""Terms as Python sees them.

A `str` is an atom; `int`, `float` and `list` are themselves. The rest are the immutable objects below.
"""

from collections.abc import Callable, Iterator
from typing import Any, NoReturn, TypeAlias

# What `str` of a term calls. The printer lies above this module, so `text.py` puts it here.
PRINTERS: list[Callable[[Any], str]] = []


class Immutable:
    """A term that cannot be changed, and so can be a key. Its `str` is what writeq/1 prints."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a {type(self).__name__} cannot be changed")

    def __str__(self) -> str:
        return PRINTERS[0](self)


class Variable(Immutable):
    """A logic variable.

    Within one term or one query, variables with the same name are the same. `_` is new each time.
    """

    __slots__ = __match_args__ = ("name",)
    name: str

    def __init__(self, name: str = "_") -> None:
        object.__setattr__(self, "name", name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Variable) and self.name == other.name

    def __hash__(self) -> int:
        return hash((Variable, self.name))

    def __reduce__(self) -> tuple[Any, ...]:
        return Variable, (self.name,)

    def __repr__(self) -> str:
        return f"Variable({self.name!r})"


class String(Immutable):
    """Text in double quotes, which is not an atom."""

    __slots__ = __match_args__ = ("text",)
    text: str

    def __init__(self, text: str) -> None:
        object.__setattr__(self, "text", text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, String) and self.text == other.text

    def __hash__(self) -> int:
        return hash((String, self.text))

    def __reduce__(self) -> tuple[Any, ...]:
        return String, (self.text,)

    def __repr__(self) -> str:
        return f"String({self.text!r})"


class Handle(Immutable):
    """A Python object inside a term, such as a stream. It equals only a handle of the same object."""

    __slots__ = __match_args__ = ("target",)
    target: object

    def __init__(self, target: object) -> None:
        object.__setattr__(self, "target", target)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self.target is other.target

    def __hash__(self) -> int:
        return id(self.target)

    def __repr__(self) -> str:
        return f"Handle({self.target!r})"


class Compound(Immutable):
    """`Compound("point", 1, 2)` is `point(1, 2)`. A list that does not end in `[]` is a chain of `'[|]'`.

    `Compound("f")` is `f()`, which is not the atom `f`.
    """

    __slots__ = __match_args__ = ("name", "args")
    name: str
    args: tuple["Term", ...]

    def __init__(self, name: str, *args: "Term") -> None:
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "args", args)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Compound) and tuple(flatten(self)) == tuple(flatten(other))

    def __hash__(self) -> int:
        return hash(tuple(flatten(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return unflatten, (list(flatten(self)),)

    def __repr__(self) -> str:
        return f"<Compound {self}>"


Term: TypeAlias = str | int | float | list["Term"] | Variable | String | Handle | Compound


def flatten(term: Term) -> Iterator[object]:
    """The term's symbols, which determine it. `1` and `1.0` are different terms."""
    pending = [term]
    while pending:
        match pending.pop():
            case Compound(name, args):
                yield name, len(args)
                pending.extend(args)
            case list(items):
                yield list, len(items)
                pending.extend(items)
            case float(number):
                yield float, number
            case leaf:
                yield leaf


def is_ground(term: Term) -> bool:
    """Whether it has no variables. A part that is shared is looked at once."""
    pending, seen = [term], set()
    while pending:
        part = pending.pop()
        if isinstance(part, Variable):
            return False
        if isinstance(part, Compound | list) and id(part) not in seen:
            seen.add(id(part))
            pending += part.args if isinstance(part, Compound) else part
    return True


def unflatten(symbols: list[Any]) -> Term:
    """The inverse of `flatten`. Pickling goes through the two, so that a deep term needs no recursion."""
    done: list[Term] = []
    for symbol in reversed(symbols):
        if not isinstance(symbol, tuple) or symbol[0] is float:
            done.append(symbol[1] if isinstance(symbol, tuple) else symbol)
        else:
            start = len(done) - symbol[1]
            done[start:] = [done[start:] if symbol[0] is list else Compound(symbol[0], *done[start:])]
    return done[0]


def operands(term: Term, operator: str = ",") -> Iterator[Term]:
    """The leaves of a nest of one binary operator, or of lists, from left to right."""
    pending = [term]
    while pending:
        match pending.pop():
            case Compound(name, (left, right)) if name == operator:
                pending += right, left
            case list(items):
                pending.extend(reversed(items))
            case leaf:
                yield leaf
