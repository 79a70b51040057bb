"""A tagger counted from tagged sentences, and its score.

Transitions mix the estimates from each length of context, weighted by deleted interpolation. Emissions are turned round
by Bayes' rule, P(word | tag) = P(tag | word) P(word) / P(tag), so that P(tag | word) can back off:

    the word → the word in any case → its longest suffix among rare words of its shape → … → its shape → any word
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Table, Text, View
from reasoner.probability._trellis import LONGEST_SUFFIX, shape_of
from reasoner.probability.hmm import HiddenMarkovModel, float_column

Sentence = Sequence[tuple[str, str]]
Smoothing = Literal["interpolation", "none"] | float
Unknown = Literal["suffix", "uniform", "none"]
Counts = Mapping[int, float]
# Unknown words are judged by the words seen no more often than this, which they most resemble (Brants, 2000).
RARE = 10
# How many observations the estimate that is backed off to is worth: for a suffix, another case, and a known word.
SUFFIX_PRIOR, CASE_PRIOR, WORD_PRIOR = 6.0, 1.0, 0.5
NEGLIGIBLE = 1e-3  # A tag this much less likely than a word's best is not tried.


@dataclass(frozen=True)
class Treebank:
    """Sentences of (word, tag) pairs."""

    sentences: Sequence[Sentence] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Learned(Result):
    """A tagger that has just been counted."""

    kind = "learn"
    model: HiddenMarkovModel = field(metadata=PRIVATE, repr=False)
    words: int
    tags: Sequence[str]

    def summary(self) -> Sequence[View]:
        order = "bigram" if self.model.order == 2 else "trigram"
        return [Text(f"a {order} model with {len(self.tags)} tags, counted from {self.words:,} words")]


@dataclass(frozen=True, kw_only=True)
class Score(Result):
    """How well a tagger did on a treebank.

    `confusion[right][given]` is a count. Each word of a sentence that the model finds impossible is wrong.
    """

    kind = "evaluate"
    accuracy: float
    unknown_accuracy: float | None
    words: int
    confusion: Mapping[str, Mapping[str, int]]

    def summary(self) -> Sequence[View]:
        unknown = "" if self.unknown_accuracy is None else f" ({self.unknown_accuracy:.2%} of unknown words)"
        return [Text(f"{self.accuracy:.2%} of {self.words:,} words{unknown}")]


@entry_point
def learn(
    treebank: Treebank,
    *,
    order: int = 3,
    smoothing: Smoothing = "interpolation",
    unknown: Unknown = "suffix",
    explain: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Learned:
    """Estimate a hidden Markov model by counting a treebank's tags and words.

    A number as `smoothing` is added to each transition's count. With `none`, all are plain relative frequencies.
    """
    limits = limits_for(timeout, limits)
    if order not in (2, 3):
        raise ReasonerError(f"`order` must be 2 (bigrams) or 3 (trigrams), not {order}")
    if not isinstance(smoothing, str) and not smoothing >= 0:
        raise ReasonerError("`smoothing` must be interpolation, none, or a number that is at least 0")
    tags = sorted({tag for sentence in treebank.sentences for _, tag in sentence})
    if not tags:
        raise ReasonerError("there are no tagged words to learn from")
    limits.require(48 * (len(tags) + 1) ** order, f"a model of order {order} with {len(tags):,} tags")
    numbers = {tag: number for number, tag in enumerate(tags)}
    runs: Counter[tuple[int, ...]] = Counter()
    words: dict[str, Counter[int]] = defaultdict(Counter)
    for sentence in treebank.sentences:
        limits.poll()
        padded = [len(tags)] * (order - 1) + [numbers[tag] for _, tag in sentence]
        runs.update(zip(*(padded[at:] for at in range(order)), strict=False))
        for word, tag in sentence:
            words[word][numbers[tag]] += 1
    totals: Counter[int] = Counter()
    for run, count in runs.items():
        totals[run[-1]] += count
    moves, weights = transitions(runs, len(tags), order, smoothing, limits)
    emissions = {word: {tag: count / totals[tag] for tag, count in own.items()} for word, own in words.items()}
    if unknown == "suffix":
        backed, folded, suffixes = backed_off(words, totals, limits)
        model = HiddenMarkovModel(tags, moves, backed if smoothing == "interpolation" else emissions, order)
        model.folded = {key: float_column(row) for key, row in folded.items()}
        model.suffixes = {key: float_column(row) for key, row in suffixes.items()}
    else:
        model = HiddenMarkovModel(tags, moves, emissions, order)
    if unknown != "none":
        model.unknown = float_column(dict.fromkeys(range(len(tags)), 1 / totals.total()))
    working: list[View] = []
    if explain:
        working.append(Table(("tag", "count"), [(tags[tag], str(count)) for tag, count in totals.most_common()]))
        working.append(Text(f"Weights of contexts of 0 tags and up: {', '.join(f'{w:.3f}' for w in weights)}"))
    return Learned(status="yes", model=model, words=totals.total(), tags=tags, explanation=working)


def transitions(
    runs: Mapping[tuple[int, ...], int], tags: int, order: int, smoothing: Smoothing, limits: Limits
) -> tuple[list[float], list[float]]:
    """The table, and the weight of each length of context."""
    after: dict[tuple[int, ...], Counter[int]] = defaultdict(Counter)
    for run, count in runs.items():
        for start in range(order):
            after[run[start:-1]][run[-1]] += count
    totals = {context: own.total() for context, own in after.items()}
    weights = [0.0] * (order - 1) + [1.0]
    if smoothing == "interpolation":
        # Each run votes for the length that would have predicted it best, had this one occurrence been left out.
        weights = [1.0] * order
        for run, count in runs.items():
            contexts = [run[order - 1 - length : -1] for length in range(order)]
            held_out = [(after[context][run[-1]] - 1) / max(totals[context] - 1, 1) for context in contexts]
            weights[held_out.index(max(held_out))] += count
    added = 0.0 if isinstance(smoothing, str) else smoothing
    table: list[float] = []
    for context in product(range(tags + 1), repeat=order - 1):
        limits.poll()
        row = [added] * tags
        for length, weight in enumerate(weights):
            shorter = context[order - 1 - length :]
            for tag, count in after.get(shorter, Counter()).items():
                row[tag] += weight * count / (totals[shorter] if smoothing == "interpolation" else 1)
        total = sum(row) or 1
        table += [*(cell / total for cell in row), 0.0]
    return table, [weight / sum(weights) for weight in weights]


def mixed(counts: Counts, prior: Counts, worth: float) -> dict[int, float]:
    total = sum(counts.values()) + worth
    shares = {tag: share * worth / total for tag, share in prior.items()}
    for tag, count in counts.items():
        shares[tag] = shares.get(tag, 0) + count / total
    least = NEGLIGIBLE * max(shares.values())
    return {tag: share for tag, share in shares.items() if share >= least}


def backed_off(
    words: Mapping[str, Counter[int]], totals: Counter[int], limits: Limits
) -> tuple[dict[str, Counts], dict[str, Counts], dict[str, Counts]]:
    """Emissions of known words, of their other cases and of suffixes. The last two are keyed by shape and text."""
    endings: dict[str, dict[int, float]] = defaultdict(dict)
    caseless: dict[str, Counter[int]] = defaultdict(Counter)
    for word, own in words.items():
        lower, shape, count = word.lower(), shape_of(word), own.total()
        caseless[lower].update(own)
        for length in range(min(len(lower), LONGEST_SUFFIX) + 1 if count <= RARE else 0):
            ending = endings[shape + lower[len(lower) - length :]]
            for tag, part in own.items():
                ending[tag] = ending.get(tag, 0) + part / count
    anything = mixed(totals, {}, 0)
    suffixes: dict[str, Counts] = {}
    for key, ending in endings.items():  # A suffix comes after the shorter ones that it ends in.
        limits.poll()
        suffixes[key] = mixed(ending, suffixes[key[0] + key[2:]] if key[1:] else anything, SUFFIX_PRIOR)

    def guess(word: str) -> Counts:
        shape, lower = shape_of(word), word.lower()
        keys = (shape + lower[start:] for start in range(max(0, len(lower) - LONGEST_SUFFIX), len(lower) + 1))
        return mixed(caseless[lower], next((suffixes[key] for key in keys if key in suffixes), anything), CASE_PRIOR)

    def emission(shares: Counts, count: int = 1) -> Counts:
        return {tag: min(1.0, share * count / totals[tag]) for tag, share in shares.items()}

    known, folded = {}, {}
    for word, own in words.items():
        limits.poll()
        known[word] = emission(mixed(own, guess(word), WORD_PRIOR), own.total())
        for other in word.lower(), word.capitalize(), word.upper():
            if other not in words and other.lower() in caseless:
                folded[shape_of(other) + other.lower()] = emission(guess(other))
    return known, folded, {key: emission(shares) for key, shares in suffixes.items()}


@entry_point
def evaluate(
    treebank: Treebank,
    model: HiddenMarkovModel,
    *,
    explain: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Score:
    """Tag a treebank's sentences, and score the tags against its own."""
    limits = limits_for(timeout, limits)
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    strangers: list[bool] = []
    impossible = 0
    paths = model.best_tags([[word for word, _ in sentence] for sentence in treebank.sentences], limits)
    for sentence, tags in zip(treebank.sentences, paths, strict=True):
        impossible += tags is None
        for (word, right), given in zip(sentence, tags or ["(none)"] * len(sentence), strict=True):
            confusion[right][given] += 1
            if word not in model.known:
                strangers.append(right == given)
    if not (words := sum(row.total() for row in confusion.values())):
        raise ReasonerError("there are no tagged words to score")
    slips = sorted((-count, right, given) for right, row in confusion.items() for given, count in row.items())
    rows = [(right, given, str(-count)) for count, right, given in slips if right != given][:15]
    return Score(
        status="yes",
        accuracy=sum(row[right] for right, row in confusion.items()) / words,
        unknown_accuracy=sum(strangers) / len(strangers) if strangers else None,
        words=words,
        confusion={right: dict(row) for right, row in sorted(confusion.items())},
        notes=[f"sentences with no possible tags, counted as wrong: {impossible:,}"] if impossible else (),
        explanation=[Table(("right", "given", "count"), rows, "The commonest mistakes")] if explain else (),
    )
