"""What `parse`, `meaning` and `generate` return."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import counted
from reasoner.core.numbers import decimal
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Step, Steps, Text, View

if TYPE_CHECKING:
    from reasoner.language.forest import Forest
    from reasoner.language.working import Entry
    from reasoner.syntax.formulas import Formula

INFINITELY_MANY = "infinitely many"
# Python will not write an integer of more than 4,300 digits, nor read one from JSON.
WRITABLE = 10**4000


def how_many(count: int | float, noun: str) -> str:
    if count == math.inf:
        return f"{INFINITELY_MANY} {noun}s"
    return counted(int(count), noun) if count < 10**60 else f"{Decimal(count):.6e} {noun}s"


def numbered(texts: Sequence[str], remarks: Sequence[str] = ()) -> list[View]:
    lines = enumerate(zip_longest(texts, remarks, fillvalue=""), 1)
    return [Steps([Step(text, remark, f"{number}.") for number, (text, remark) in lines])] if texts else []


def scientific(value: Any, log: float | None) -> str:
    """From its logarithm, if it is too small for a float."""
    return f"{Decimal(log).exp():.6g}" if log and not float(value) else f"{float(value):.6g}"


@dataclass(frozen=True, kw_only=True)
class Analysis(Result):
    """What `parse` and `meaning` both report.

    With no parse, `message` says why: `unknown` words, or what was `expected` when `reached` words had been read.
    """

    count: int | float
    words: Sequence[str]
    trees: Sequence[str]
    message: str | None = None
    unknown: Sequence[str] = ()
    reached: int | None = None
    expected: Sequence[str] = ()
    constituents: "Sequence[Entry] | None" = None
    arcs: "Sequence[Entry] | None" = None
    forest: "Forest | None" = field(default=None, metadata=PRIVATE, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        if self.count < WRITABLE:
            return super().to_json()
        return super().to_json() | {"count": INFINITELY_MANY if self.count == math.inf else str(Decimal(self.count))}


@dataclass(frozen=True, kw_only=True)
class Parse(Analysis):
    """A sentence's trees.

    `trees` are the first few; `forest` gives them all. With weights, `best` is first, and `value` is its weight.
    `probabilities` has each listed tree's, and `total` the sentence's: the sum over all its trees.
    """

    kind = "parse"
    best: str | None = None
    value: Any = None
    exact: str | None = None
    log_value: float | None = None
    probabilities: Sequence[Any] | None = None
    total: Any = None
    log_total: float | None = None

    def summary(self) -> Sequence[View]:
        if self.message:
            return [Text(f"no parse: {self.message}")]
        heading = how_many(self.count, "parse") + f"; the first {len(self.trees)}" * (0 < len(self.trees) < self.count)
        shown = [weight for weight in self.probabilities or () if weight and self.total and self.count > 1]
        weights = [f"{decimal(weight)}, or {float(weight / self.total):.2%} of them all" for weight in shown]
        views = [Text(heading), *numbered(self.trees, weights if len(weights) == len(self.trees) else ())]
        if self.best:
            value = (f"{self.exact} = " if self.exact else "") + scientific(self.value, self.log_value)
            views.append(Text(f"The most probable{' is the first' if self.trees else ': ' + self.best}, at {value}"))
            if self.count > 1 and self.total is not None:
                views.append(
                    Text(f"The sentence's probability, over all its trees, is {scientific(self.total, self.log_total)}")
                )
        return views


@dataclass(frozen=True, kw_only=True)
class Meaning(Analysis):
    """A sentence's readings.

    `count` is the number of `readings`. `contradictory` numbers, from 1, those that the axioms rule out.

    `formulas` has each reading as a formula, or None where it is a λ-term that is not one.
    """

    kind = "meaning"
    readings: Sequence[str]
    contradictory: Sequence[int] | None = None
    formulas: "Sequence[Formula | None]" = field(default=(), metadata=PRIVATE, repr=False)

    def summary(self) -> Sequence[View]:
        if self.message:
            return [Text(f"no parse: {self.message}")]
        ruled_out = self.contradictory or ()
        steps = [
            Step(text, "contradicts the axioms" * (number in ruled_out), f"{number}.")
            for number, text in enumerate(self.readings, 1)
        ]
        return [Steps(steps, how_many(self.count, "reading"))]


@dataclass(frozen=True, kw_only=True)
class Generated(Result):
    """Sentences of a grammar. `complete` says that the grammar has no other sentence."""

    kind = "generate"
    sentences: Sequence[str]
    count: int
    complete: bool

    def summary(self) -> Sequence[View]:
        ending = f"The grammar has {how_many(self.count, 'sentence')} in all."
        return [*numbered([sentence or "ε" for sentence in self.sentences]), *[Text(ending)] * self.complete]
