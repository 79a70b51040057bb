"""Hidden Markov models: the best tags for some words (Viterbi), their likelihood, and each word's posterior."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError, counted, listed
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import Number, constant, decimal, is_symbolic, public, scaled, wide
from reasoner.core.options import entry_point
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Picture, Table, Text, View
from reasoner.probability._tables import Floats, Objects
from reasoner.probability._trellis import Column, Trellis, best_paths, columns_of
from reasoner.probability.results import START, Valued, valued

# Fractions grow with each word, so a longer sentence is in floats by default.
EXACT_WORDS = 200
# About what a cell of a step ahead takes, in the trellis and in the answer.
CELL_BYTES = 200
PUNCTUATED = re.compile(r"""([("“]*)(.*?\w)([.,;:!?)"”]*)""")
NORMALISED = "The cells of each step are then divided by their sum."
Words = str | Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Tagging(Valued):
    """A sentence's likeliest tags. The value is the joint probability of the words and these tags."""

    kind = "tag"
    words: Sequence[str] = ()
    tags: Sequence[str] | None = None

    def summary(self) -> Sequence[View]:
        if self.tags is None:
            return [Text("no: every sequence of tags has probability 0")]
        return [Text(" ".join(map("/".join, zip(self.words, self.tags, strict=True)))), Text(self.shown())]


@dataclass(frozen=True, kw_only=True)
class Likelihood(Valued):
    """The probability of a sentence."""

    kind = "likelihood"

    def summary(self) -> Sequence[View]:
        return [Text(self.shown())]


@dataclass(frozen=True, kw_only=True)
class Posteriors(Result):
    """Each word's distribution over tags."""

    kind = "posteriors"
    words: Sequence[str] = field(metadata=PRIVATE)
    posteriors: Sequence[Mapping[str, Number]]

    def summary(self) -> Sequence[View]:
        shown = (", ".join(f"{tag}: {decimal(share)}" for tag, share in row.items()) for row in self.posteriors)
        return [Table(("word", "tags"), list(zip(self.words, shown, strict=True)))]


@dataclass(frozen=True, kw_only=True)
class Filtered(Posteriors):
    """Each word's distribution over tags from the words up to it, and then one for each step ahead."""

    kind = "filter"


class HiddenMarkovModel:
    """Tags that follow one another by chance, each emitting a word.

    `transitions` is over `order` tags, the last fastest, where one past the last tag stands for the start.

    `emissions` gives each word's probability under each tag's number. Words outside it take a column from `folded` or
    `suffixes` (see `tagger.py`), or else `unknown`.
    """

    def __init__(
        self,
        tags: Sequence[str],
        transitions: list[Number],
        emissions: Mapping[str, Mapping[int, Number]],
        order: int = 2,
    ) -> None:
        self.tags, self.transitions, self.emissions, self.order = list(tags), transitions, emissions, order
        self.width = len(tags) + 1
        if order not in (2, 3) or len(transitions) != self.width**order:
            raise ReasonerError("`order` must be 2 or 3, with a transition for each run of that many tags")
        if not all(0 <= tag < len(tags) for row in emissions.values() for tag in row):
            raise ReasonerError("an emission names a tag that the model lacks")
        cells = [*transitions, *(cell for row in emissions.values() for cell in row.values())]
        self.exact = not any(isinstance(cell, float) for cell in cells)
        symbol = next(filter(is_symbolic, cells), None) if self.exact else None
        self.symbolic = symbol is not None
        self.one: Number = Fraction(1) if symbol is None else symbol.field.one
        self.moves = Floats([] if self.symbolic else transitions)
        self.known = {word: float_column({} if self.symbolic else row) for word, row in emissions.items()}
        self.folded: dict[str, Column] = {}
        self.suffixes: dict[str, Column] = {}
        self.unknown = float_column({})
        self.opening = [float_column({len(tags): 1})] * (order - 1)

    @classmethod
    def of(
        cls, transitions: Mapping[str, Mapping[str, Number]], emissions: Mapping[str, Mapping[str, Number]]
    ) -> "HiddenMarkovModel":
        """A bigram model from P(tag | previous tag or "start") and P(word | tag), each keyed by its condition first."""
        named = [*(tag for row in transitions.values() for tag in row), *transitions, *emissions]
        tags = [tag for tag in dict.fromkeys(named) if tag != START]
        for rows in transitions, emissions:
            for tag, row in rows.items():
                values = [value for cell in row.values() if (value := constant(cell)) is not None]
                if min(values, default=0) < 0 or (total := sum(values)) > 1 + 1e-9 * isinstance(total, float):
                    raise ReasonerError(f"the probabilities given `{tag}` must be at least 0, and sum to at most 1")
        words: dict[str, dict[int, Number]] = {}
        for number, tag in enumerate(tags):
            for word, cell in emissions.get(tag, {}).items():
                words.setdefault(word, {})[number] = cell
        moves = [0 if b == START else transitions.get(a, {}).get(b, 0) for a in (*tags, START) for b in (*tags, START)]
        return cls(tags, moves, words)

    def split(self, sentence: Words) -> list[str]:
        """Words lie between spaces. Punctuation is split from a word that the model does not know with it."""
        if not isinstance(sentence, str):
            return list(sentence)
        words: list[str] = []
        for word in sentence.split():
            parts = None if word in self.known else PUNCTUATED.fullmatch(word)
            words += [*parts[1], parts[2], *parts[3]] if parts else [word]
        return words

    def knows(self, sentence: Words) -> bool:
        """Whether it can emit every word of the sentence."""
        return bool(self.suffixes or self.unknown.tags) or all(word in self.known for word in self.split(sentence))

    def exactly(self, cell: Number) -> Number:
        return self.one * (Fraction(str(cell)) if isinstance(cell, float) else cell)

    @cached_property
    def exact_moves(self) -> Objects:
        return Objects([*map(self.exactly, self.transitions)])

    def trellis(
        self, words: list[str], maximise: bool, exact: bool, limits: Limits, ahead: int = 0
    ) -> tuple[Trellis, list[Column]]:
        """A step `ahead` is like a word that every tag is sure to emit."""
        columns = self.opening + columns_of(words, self.known, self.folded, self.suffixes, self.unknown)
        if ahead:
            columns += [float_column(dict.fromkeys(range(len(self.tags)), 1))] * ahead
        moves: Floats | Objects = self.moves
        if exact:
            moves, columns = self.exact_moves, converted(columns, self.exactly)
            for at, word in enumerate(words, self.order - 1):
                if row := self.emissions.get(word):
                    columns[at] = Column(list(row), Objects([*map(self.exactly, row.values())]))
        trellis = Trellis(columns, moves, self.width, self.order, maximise, limits)
        if trellis.underflowed:
            moves, columns = Objects([*map(wide, self.transitions)]), converted(columns, wide)
            trellis = Trellis(columns, moves, self.width, self.order, maximise, limits)
        return trellis, columns

    def asked(
        self, words: list[str], maximise: bool, exact: bool | None, limits: Limits | None, ahead: int = 0
    ) -> tuple[Trellis, list[Column]]:
        if self.symbolic and (maximise or exact is False):
            raise ReasonerError("the answer depends on the values of this model's symbols")
        if not words:
            raise ReasonerError("this sentence has no words")
        if exact is None:
            exact = self.symbolic or (self.exact and len(words) + ahead <= EXACT_WORDS)
        return self.trellis(words, maximise, exact, limits or Limits(), ahead)

    def strangers(self, words: list[str]) -> list[str]:
        absent = [] if self.knows(words) else [f"`{word}`" for word in dict.fromkeys(words) if word not in self.known]
        return [f"no tag emits {listed(absent[:10])}"] if absent else []

    def best_tags(self, sentences: Sequence[Sequence[str]], limits: Limits | None = None) -> list[list[str] | None]:
        """Just each sentence's tags, in floats: the quick way through a corpus. None where there are none."""
        if self.symbolic:
            raise ReasonerError("the answer depends on the values of this model's symbols")
        limits = limits or Limits()
        paths = best_paths(sentences, self, limits)
        for at, path in enumerate(paths):
            if path is None:
                trellis, _ = self.trellis(list(sentences[at]), True, False, limits)
                paths[at] = trellis.path(self.tags) if trellis.value else None
        return paths

    @entry_point
    def tag(
        self,
        sentence: Words,
        *,
        exact: bool | None = None,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Tagging:
        """The likeliest tags for the words, by Viterbi's algorithm."""
        limits = limits_for(timeout, limits)
        words = self.split(sentence)
        trellis, columns = self.asked(words, True, exact, limits)
        working = self.working(words, trellis, columns, True) if explain else ()
        if not trellis.value:
            return Tagging(status="no", words=words, notes=self.strangers(words), explanation=working)
        number = scaled(trellis.value, trellis.exponent)
        return Tagging(**valued(number), words=words, tags=trellis.path(self.tags), explanation=working)

    @entry_point
    def likelihood(
        self,
        sentence: Words,
        *,
        exact: bool | None = None,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Likelihood:
        """The probability of the words, summed over all their tags."""
        limits = limits_for(timeout, limits)
        words = self.split(sentence)
        trellis, columns = self.asked(words, False, exact, limits)
        working = self.working(words, trellis, columns, False) if explain else ()
        number = scaled(trellis.value, trellis.exponent)
        return Likelihood(**valued(number), notes=self.strangers(words), explanation=working)

    @entry_point
    def posteriors(
        self,
        sentence: Words,
        *,
        exact: bool | None = None,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Posteriors:
        """Each word's distribution over tags, given the whole sentence."""
        limits = limits_for(timeout, limits)
        words = self.split(sentence)
        trellis, columns = self.asked(words, False, exact, limits)
        if not trellis.value:
            raise self.impossible(words)
        found = [
            {self.tags[tag]: public(share) for tag, share in zip(column.tags, row, strict=True) if share}
            for column, row in zip(columns[self.order - 1 :], trellis.posteriors(limits), strict=True)
        ]
        working = (
            [*self.working(words, trellis, columns, False), *self.backward(words, trellis, columns)] if explain else ()
        )
        return Posteriors(status="yes", words=words, posteriors=found, explanation=working)

    @entry_point
    def filter(
        self,
        sentence: Words,
        *,
        ahead: int = 0,
        exact: bool | None = None,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Filtered:
        """Each word's distribution over tags, given the words up to it; then those of the next `ahead` steps."""
        limits = limits_for(timeout, limits)
        if not isinstance(ahead, int) or ahead < 0:
            raise ReasonerError(f"`ahead` must be a whole number, at least 0, not {ahead}")
        limits.require(CELL_BYTES * ahead * self.width ** (self.order - 1), "this prediction")
        words = self.split(sentence)
        trellis, columns = self.asked(words, False, exact, limits, ahead)
        found: list[dict[str, Number]] = []
        for at, column in limits.polling(enumerate(columns[self.order - 1 :], self.order - 1)):
            cells, size = trellis.cells(at)[0], len(column.tags)
            if not (total := sum(cells)):
                if len(found) < len(words):
                    raise self.impossible(words)
                raise ReasonerError(
                    f"no tag can stand {counted(len(found) + 1 - len(words), 'step')} after these words"
                )
            shares = ((tag, sum(cells[place::size]) / total) for place, tag in enumerate(column.tags))
            found.append({self.tags[tag]: public(share) for tag, share in shares if share})
        steps = [*words, *(f"+{step + 1}" for step in range(ahead))]
        working = [*self.working(steps, trellis, columns, False), Text(NORMALISED)] if explain else ()
        return Filtered(status="yes", words=steps, posteriors=found, explanation=working)

    def impossible(self, words: list[str]) -> ReasonerError:
        return ReasonerError(": ".join(["these words are impossible in this model", *self.strangers(words)]))

    def cells(self, words: list[str], trellis: Trellis, columns: list[Column], maximise: bool) -> Iterator["Cell"]:
        """Each cell that is not 0, with the numbers that made it."""
        names = [*self.tags, START]
        before: list[Number] = [1]
        for at, word in enumerate(words, self.order - 1):
            column, oldest = columns[at], columns[at - self.order + 1].tags
            middle = columns[at - 1].tags if self.order == 3 else [0]
            cells, shift, backs = trellis.cells(at)
            cells = [scaled(cell, shift) for cell in cells]
            for cell, value in enumerate(cells):
                i, j = divmod(cell, len(column.tags))
                parts = {}
                for h in [backs[cell] // len(middle)] if maximise and value else range(len(oldest)):
                    context = oldest[h] * self.width + middle[i] if self.order == 3 else oldest[h]
                    earlier, move = before[h * len(middle) + i], self.transitions[context * self.width + column.tags[j]]
                    if earlier and move:
                        parts[names[oldest[h]]] = earlier, move
                if value:
                    state = (*([names[middle[i]]] if self.order == 3 else []), names[column.tags[j]])
                    yield Cell(at - self.order + 1, word, state, parts, column.weights.part(j, 1)[0], value)
            before = cells

    def working(self, words: list[str], trellis: Trellis, columns: list[Column], maximise: bool) -> Sequence[View]:
        """The trellis as a table."""
        rows: list[tuple[str, ...]] = []
        for cell in self.cells(words, trellis, columns, maximise):
            arriving = " + ".join(f"{decimal(earlier)} × {decimal(move)}" for earlier, move in cell.parts.values())
            arriving = f"({arriving})" if len(cell.parts) > 1 else arriving
            line = f"{arriving} × {decimal(cell.emission)} = {decimal(cell.value)}"
            rows.append((cell.word, " ".join(cell.state), ", ".join(cell.parts), line))
        headings = ("word", "tag", "back" if maximise else "from", "earlier × transition × emission")
        return [Table(headings, rows, "Viterbi trellis" if maximise else "Forward trellis")]

    def backward(self, words: list[str], trellis: Trellis, columns: list[Column]) -> Sequence[View]:
        """For each cell, the probability of the words after it; and the posterior that the two passes give."""
        cells = list(self.cells(words, trellis, columns, False))
        total = sum(cell.value for cell in cells if cell.position == len(words) - 1)
        onward: dict[tuple[int, tuple[str, ...]], list[tuple[Number, ...]]] = {}
        passes, products = [], []
        for cell in sorted(cells, key=lambda own: -own.position):
            terms = onward.get((cell.position, cell.state), [])
            value = 1 if cell.position == len(words) - 1 else sum(map(math.prod, terms))
            for tag, (_, move) in cell.parts.items():
                onward.setdefault((cell.position - 1, (tag, *cell.state[:-1])), []).append((move, cell.emission, value))
            summed = " + ".join(" × ".join(map(decimal, term)) for term in terms)
            passes.append((cell.word, " ".join(cell.state), f"{summed} = " * bool(terms) + decimal(value)))
            share = (
                f"{decimal(cell.value)} × {decimal(value)} / {decimal(total)} = {decimal(cell.value * value / total)}"
            )
            products.append((cell.position, (cell.word, " ".join(cell.state), share)))
        last = " + ".join(decimal(cell.value) for cell in cells if cell.position == len(words) - 1)
        return [
            Table(("word", "tag", "transition × emission × later"), passes, "Backward trellis, from the last word"),
            Text(f"P(words) = {last} = {decimal(total)}"),
            Table(
                ("word", "tag", "forward × backward / P(words)"),
                [row for _, row in sorted(products, key=lambda own: own[0])],
                "Posteriors",
            ),
        ]

    def pictures(self, sentence: Words | None = None, maximise: bool = True) -> list[Picture]:
        """A sentence's trellis, or with none the transitions between the tags."""
        from reasoner.probability.pictures import transition_graph, trellis_graph

        return [transition_graph(self) if sentence is None else trellis_graph(self, self.split(sentence), maximise)]


class Cell(NamedTuple):
    """A cell of the trellis, for the working.

    `state` is its last tag or two. `parts` has the earlier cell and the transition, for each tag before those.
    """

    position: int
    word: str
    state: tuple[str, ...]
    parts: dict[str, tuple[Number, Number]]
    emission: Number
    value: Number


def float_column(row: Mapping[int, Number]) -> Column:
    return Column(list(row), Floats(list(row.values())))


def converted(columns: list[Column], convert: Callable[[Any], Number]) -> list[Column]:
    return [Column(own.tags, Objects([*map(convert, own.weights.part(0, len(own.tags)))])) for own in columns]
