"""Every error that the product raises."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from reasoner.core.sources import Span

if TYPE_CHECKING:
    from reasoner.core.results import Result

# A longer line is cut to a window around the error.
QUOTED_WIDTH = 100
# Of one model's errors. More than a screenful are seldom independent.
MOST_ERRORS = 20


class ReasonerError(Exception):
    """Something that a user can mend. It prints with its place, a caret and a hint, when it has them."""

    # The answers that a query had given before this error stopped it.
    found: "Result | None" = None

    def __init__(self, message: str, span: Span | None = None, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        self.hint = hint

    def at(self, span: Span) -> "ReasonerError":
        """This error, placed at `span` unless it has a place already."""
        self.span = self.span or span
        return self

    @property
    def file(self) -> str | None:
        return self.span.source.name if self.span else None

    @property
    def line(self) -> int | None:
        return self.span.line if self.span else None

    @property
    def column(self) -> int | None:
        return self.span.column if self.span else None

    def __str__(self) -> str:
        lines = [f"{self.span}: {self.message}", *excerpt(self.span)] if self.span else [self.message]
        return "\n".join([*lines, f"    hint: {self.hint}"] if self.hint else lines)


class ReadError(ReasonerError):
    """The text is not in the language."""


class Unfinished(ReadError):
    """The text stops in the middle of a statement or comment. The prompt answers this by asking for another line."""


class Misquoted(ReadError):
    """A quote is curly, or is never closed, so where its statement ends cannot be told."""


class ReadErrors(ReadError):
    """Everything that is wrong with one text. Its own place is that of the first."""

    def __init__(self, errors: Sequence[ReasonerError]) -> None:
        super().__init__(errors[0].message, errors[0].span, errors[0].hint)
        self.errors = tuple(errors)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


class ReasonerWarning(ReasonerError, UserWarning):
    """Something that is allowed but is probably a slip. In Python it is issued through `warnings`."""


class LimitReached(ReasonerError):
    """The work stopped at a limit, so its answer is unknown. `limit` is `timeout`, `steps` or `memory`."""

    def __init__(self, message: str, limit: str = "memory") -> None:
        super().__init__(message)
        self.limit = limit


class Mistake(ReasonerError):
    """A step of a student's work is wrong. `check` reports it as its answer, and not as an error."""


class InternalError(Exception):
    """One of reasoner's checks of its own work has failed. That is a bug here, so it is no `ReasonerError`."""

    def __str__(self) -> str:
        return f"internal error: {super().__str__()}. No answer was given; please report this, with its input."


def raise_together(errors: Sequence[ReasonerError], most: int | None = MOST_ERRORS) -> None:
    """Raise the errors as one, if there are any."""
    if errors:
        raise errors[0] if len(errors) == 1 else ReadErrors(errors[:most])


def excerpt(span: Span) -> list[str]:
    """The span's line, cut to a window around it, with a caret below."""
    offset = span.column - 1
    skipped = max(0, offset - QUOTED_WIDTH * 2 // 3)
    shown = span.whole_line[skipped : skipped + QUOTED_WIDTH]
    shown = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in shown)
    return [f"    {shown}", f"    {' ' * (offset - skipped)}^"]


def near(name: str, names: Iterable[str]) -> list[str]:
    """The few of `names` that `name` may be a slip for."""
    from difflib import get_close_matches

    return get_close_matches(name, list(names), cutoff=0.7)


def listed(items: Iterable[str], word: str = "or") -> str:
    """ "a, b or c"."""
    *others, last = items
    return f"{', '.join(others)} {word} {last}" if others else last


def did_you_mean(name: str, names: Iterable[str]) -> str | None:
    """A hint that names the likeliest of `names`, if any is close."""
    return next((f"did you mean `{other}`?" for other in near(name, names)), None)


def counted(count: int, noun: str) -> str:
    """ "1 row", "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def how_to_install(extra: str) -> str:
    """A hint for a missing optional dependency."""
    return f"install the `{extra}` extra: run `pip install '.[{extra}]'` in reasoner's folder"


def a_model(kind: str) -> str:
    """A kind of model with its article, as it is spoken."""
    is_vowel = kind.startswith(("a", "e", "i", "o", "hmm", "mdp", "mlp"))
    noun = "table" if kind == "data" else f"{kind} model" if kind in ("strips", "neurons") else kind
    return "a list of observations" if kind == "observations" else f"{'an' if is_vowel else 'a'} {noun}"
