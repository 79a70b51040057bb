"""What every question returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar

from reasoner.core.errors import ReasonerError
from reasoner.core.views import Picture, Text, View

PRIVATE = {"json": False}
TRUTH = {"yes": True, "proved": True, "no": False, "not_entailed": False}
# How a result shows itself. The renderers lie above this module, so the package fills this in.
MEDIA: dict[str, Callable[["Result"], str]] = {}


@dataclass(frozen=True, kw_only=True)
class Result:
    """The answer to a question: its `status`, and whatever its kind adds.

    An engine subclasses this. Its fields are the keys of the JSON object, but for those marked `PRIVATE`.

    `reason` says which limit made the status `unknown`. `explanation` is the working, when `explain` asked for it, and
    `pictures` are there when `draw` did.
    """

    kind: ClassVar[str]
    status: str
    question: str = ""
    reason: str | None = None
    notes: Sequence[str] = ()
    explanation: Sequence[View] = field(default=(), repr=False)
    pictures: Sequence[Picture] = field(default=(), repr=False, metadata=PRIVATE)

    def summary(self) -> Sequence[View]:
        """The answer as people read it. The reason, notes and explanation are shown around it."""
        return [Text(self.status)]

    @property
    def badge(self) -> str:
        """The word that a page shows beside the question."""
        return self.status

    def __bool__(self) -> bool:
        """True for yes and false for a definite no. Anything else raises, since `unknown` is not `no`."""
        if self.status not in TRUTH:
            message = f"a result whose status is `{self.status}` is neither true nor false"
            raise ReasonerError(f"{message}: {self.reason}" if self.reason else message, hint="test its `status`")
        return TRUTH[self.status]

    def __str__(self) -> str:
        return MEDIA["text/plain"](self)

    def _repr_html_(self) -> str:
        return MEDIA["text/html"](self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """IPython would otherwise show the fields, where it shows no HTML."""
        return {"text/plain": str(self)}

    def views(self) -> Sequence[View]:
        """Everything, in order. A picture that is part of the working is there once."""
        others = [picture for picture in self.pictures if all(picture is not view for view in self.explanation)]
        return [*self.explanation, *others, *self.summary()]

    def remarks(self) -> list[str]:
        """The lines that follow the answer: the reason for `unknown`, and the notes."""
        return [*([f"({self.reason})"] if self.reason else []), *(f"note: {note}" for note in self.notes)]

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints. Keys without a value are left out."""
        data: dict[str, Any] = {"question": self.question, "kind": self.kind, "status": self.status}
        for item in fields(self):
            value = getattr(self, item.name)
            if item.metadata.get("json", True) and value is not None and (value or item.default != ()):
                data[item.name] = plain(value)
        return data


@dataclass(frozen=True, kw_only=True)
class Done(Result):
    """What `ask` gives for a statement that has no answer of its own, such as `axiom` or `save`."""

    kind = "done"
    status: str = "yes"


@dataclass(frozen=True, kw_only=True)
class Unknown(Result):
    """A question that a limit stopped before its engine had a result."""

    status: str = "unknown"
    verb: str = field(metadata=PRIVATE)

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.verb


@dataclass(frozen=True, kw_only=True)
class Failure(Unknown):
    """A statement that raised an error."""

    status: str = "error"
    error: ReasonerError = field(metadata=PRIVATE)

    def each(self) -> list["Failure"]:
        """One for each error, where a text has several."""
        return [replace(self, error=error) for error in getattr(self.error, "errors", [self.error])]

    def to_json(self) -> dict[str, Any]:
        error = self.error
        place = {"file": error.file, "line": error.line, "column": error.column}
        found = {} if error.found is None else error.found.to_json()
        hint = {"hint": error.hint} if error.hint else {}
        return {**found, **super().to_json(), "message": error.message, **place, **hint}


def plain(value: Any) -> Any:
    """`value` as JSON's own types. Exact numbers become floats, and a view an object that names its shape."""
    top: list[Any] = [value]
    pending: list[tuple[Any, Any]] = [(top, 0)]
    while pending:
        holder, key = pending.pop()
        item = holder[key]
        if item is None or isinstance(item, str | int | float):
            continue
        if hasattr(item, "__dataclass_fields__"):
            shape = {"view": type(item).__name__.lower()} if isinstance(item, View) else {}
            item = shape | {f.name: getattr(item, f.name) for f in fields(item) if f.metadata.get("json", True)}
        if isinstance(item, Mapping):
            holder[key] = copy = {str(name): part for name, part in item.items()}
            pending.extend((copy, name) for name in copy)
        elif isinstance(item, list | tuple):
            holder[key] = items = list(item)
            pending.extend((items, index) for index in range(len(items)))
        else:
            holder[key] = float(item) if hasattr(item, "denominator") else str(item)
    return top[0]
