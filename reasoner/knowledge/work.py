"""A student's work, as `check` hands it to a topic, and the verdict on it.

A topic's checker goes through `work.each()`, and raises `Mistake` at an entry that is wrong, or after the last if more
is needed. The message says what went wrong, but not what would be right.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from reasoner.core.errors import LimitReached, Mistake, ReadError, ReasonerError
from reasoner.core.results import Result
from reasoner.core.sources import Source, Span
from reasoner.core.views import Edge, Emphasis, Graph, Step, Steps, Text, Vertex, View
from reasoner.knowledge.question import Question
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax.diagnosis import diagnose
from reasoner.syntax.quoting import LOOKALIKES
from reasoner.syntax.tree import Node
from reasoner.syntax.values import MAX_EXPONENT

DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
VALUE = re.compile(rf"(?P<top>[-+]?{DECIMAL})(?:/(?P<bottom>{DECIMAL})|(?P<percent>%))?")
# A float that was computed may be this far, relatively, from the fraction that it stands for.
ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class Checked(Result):
    """Whether some work is right. If not, `step` is its first wrong entry, or one past the last if it is unfinished."""

    kind = "check"
    step: int | None = None
    message: str | None = None

    def summary(self) -> Sequence[View]:
        return [Text(self.status if self.step is None else f"no, at step {self.step}: {self.message}")]


class Entry(NamedTuple):
    """One step of the work. `parts` are its words and brackets, as `grammars/work.lark` finds them."""

    span: Span
    parts: Sequence[Node]

    @property
    def text(self) -> str:
        return self.span.text

    @contextmanager
    def read(self, grammar: str) -> Iterator[Node]:
        """Its tree by a grammar that ends at a null character. Errors meanwhile get their places in the whole text."""
        alone = Source(self.text + " \0")
        try:
            try:
                yield Driver(grammar, alone).tree(0)
            except UnexpectedToken as error:
                raise diagnose(error, 0) from None
        except ReasonerError as error:
            if error.span and error.span.source is alone:
                start = min(self.span.start + error.span.start, self.span.end)
                error.span = Span(self.span.source, start, start)
            raise


class Work:
    """The entries, and which is being looked at. `parents` may say which earlier entries each comes from."""

    def __init__(self, node: Node, question: Question) -> None:
        self.entries = [Entry(entry.span, entry.children) for entry in node.all("entry")]
        self.limits = question.limits
        self.step = 0
        self.parents: dict[int, Sequence[int]] = {}

    def each(self, with_commas: bool = False) -> Iterator[Entry]:
        """`with_commas`, commas and arrows part the entries too."""
        if with_commas:
            self.entries = [part for entry in self.entries for part in between_commas(entry)]
        for number, entry in enumerate(self.entries, 1):
            self.step = number
            self.limits.poll()
            yield entry
        self.step = len(self.entries) + 1


def between_commas(entry: Entry) -> Iterator[Entry]:
    run: list[Node] = []
    for part in *entry.parts, None:
        if part is not None and part.text not in (",", "→", "->"):
            run.append(part)
        elif run:
            yield Entry(Span(entry.span.source, run[0].start, run[-1].end), run)
            run = []


def checked(checker: Callable[..., None], node: Node, question: Question, **options: Any) -> Checked:
    """Run a topic's checker on the work. The checker's own question is put plainly."""
    work = Work(node, question)
    try:
        checker(replace(question, explain=False, draw=False), work, **options)
        verdict: dict[str, Any] = {"status": "yes"}
    except Mistake as mistake:
        verdict = {"status": "no", "step": work.step, "message": mistake.message}
    except LimitReached as limit:
        where = f", at step {work.step}" * (0 < work.step <= len(work.entries))
        verdict = {"status": "unknown", "reason": limit.message + where}
    marks = [
        "right" if number < work.step else "wrong" if number == verdict.get("step") else "not checked"
        for number in range(1, len(work.entries) + 1)
    ]
    steps = [Step(" ".join(entry.text.split()), mark) for entry, mark in zip(work.entries, marks, strict=True)]
    pictures = [picture(work, steps)] if question.draw and steps else []
    return Checked(**verdict, explanation=[Steps(steps)] if question.explain and steps else (), pictures=pictures)


def picture(work: Work, steps: Sequence[Step]) -> Graph:
    """Each entry below those that it comes from, or else below the one before."""
    emphases: dict[str, Emphasis] = {"right": "seen", "wrong": "bad", "not checked": ""}
    vertices = [Vertex(str(at), step.text, step.reason, emphases[step.reason]) for at, step in enumerate(steps, 1)]
    parents = work.parents or {number: [number - 1] for number in range(2, len(steps) + 1)}
    return Graph(vertices, [Edge(str(parent), str(number)) for number, own in parents.items() for parent in own])


def settled(result: Any) -> Any:
    """The answer that the work is compared with. If that is not known, neither is the verdict."""
    if result.status == "unknown":
        raise LimitReached(result.reason)
    return result


class Written(NamedTuple):
    """A number as a student gives it. `unit` is that of its last digit, and 0 for one that must be exact."""

    value: Fraction
    unit: Fraction

    def matches(self, right: Any) -> bool:
        if not math.isfinite(right := right if isinstance(right, Fraction) else float(right)):
            return False
        slack = Fraction(ROUNDING) * abs(Fraction(right)) if isinstance(right, float) else 0
        return abs(self.value - Fraction(right)) <= self.unit / 2 + slack


def number_in(entry: Entry) -> Written:
    """A fraction or a whole number is exact. A decimal or a percentage is right to the digits that it has."""
    text = "".join(entry.text.translate(LOOKALIKES).split()).lstrip("=≈")
    if len(text) > MAX_EXPONENT or not (found := VALUE.fullmatch(text)):
        raise ReadError("expected a fraction or a decimal, such as 2/3 or 0.667", entry.span)
    top = Fraction(found["top"])
    if found["bottom"]:
        if not Fraction(found["bottom"]):
            raise ReadError("division by zero", entry.span)
        return Written(top / Fraction(found["bottom"]), Fraction(0))
    digits, _, exponent = found["top"].lower().partition("e")
    unit = Fraction(10) ** (int(exponent or 0) - len(digits.partition(".")[2]))
    if found["percent"]:
        return Written(top / 100, unit / 100)
    return Written(top, unit if "." in digits or exponent else Fraction(0))


def check_value(result: Any, work: Work, slips: Callable[[], Iterator[tuple[Any, str]]] = lambda: iter(())) -> None:
    """Each entry must be the result's value. `slips` gives those that usual mistakes lead to, with their messages."""
    value = getattr(settled(result), "number", None)
    value = getattr(result, "value", None) if value is None else value
    if result.status == "no" and hasattr(result, "value"):
        value = 0
    if not isinstance(value, int | float | Fraction):
        hint = "it takes `prove`, normal forms, `unify`, `search`, `parse`, `propagate`, `play`, and any one number"
        raise ReasonerError("`check` has nothing to compare with here: the answer is not one number", hint=hint)
    for entry in work.each():
        if not (written := number_in(entry)).matches(value):
            if written.unit and written._replace(unit=2 * written.unit).matches(value):
                raise Mistake(f"{entry.text} is close, but its last digit is not rounded rightly")
            causes = (message for other, message in slips() if written.matches(other))
            raise Mistake(next(causes, f"the value is not {entry.text}"))
    if not work.entries:
        raise Mistake("no value is given")


def value_checker(run: Callable[..., Any]) -> Callable[..., None]:
    """The checker for a verb that has none of its own."""
    return lambda question, work, **options: check_value(run(question, **options), work)
