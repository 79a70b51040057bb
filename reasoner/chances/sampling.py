"""Random worlds. An atom's truth in many worlds is the bits of one integer, so each rule is applied to all at once."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from reasoner.chances.evaluation import Evaluation
from reasoner.chances.inference import Conditional
from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.probability.problem import ImpossibleEvidence

CONFIDENCE = 0.95
# Bits for all the atoms of one batch of worlds, which bounds the memory and the time between polls.
BATCH_BITS, LEAST_BATCH = 1 << 29, 64


class Estimate(NamedTuple):
    """The share of the `kept` samples, those that agreed with the evidence, in which each literal held."""

    shares: list[float]
    kept: int

    def interval(self, share: float) -> tuple[float, float]:
        """Wilson's, which stays honest where all the samples agree."""
        z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
        pull = z * z / self.kept
        middle = (share + pull / 2) / (1 + pull)
        half = z * math.sqrt(share * (1 - share) / self.kept + pull / (4 * self.kept)) / (1 + pull)
        return (middle - half if share else 0.0), (middle + half if share < 1 else 1.0)

    def standard_error(self) -> float:
        """The largest. Where all the samples agree, it is what one that disagreed would change."""
        spreads = (math.sqrt(share * (1 - share) / self.kept) for share in self.shares)
        return max([1 / (self.kept + 1), *spreads])


def truths(question: Conditional, outcomes: dict[int, Any], literals: Sequence[int]) -> list[int]:
    """Each literal's bits, given each chance's outcome in each world. The bits past the last world mean nothing."""

    def leaf(chance: int, outcome: int) -> int:
        return int.from_bytes(np.packbits(outcomes[chance]() == outcome, bitorder="little").tobytes(), "little")

    evaluation = Evaluation(0, leaf)
    evaluation.limits = question.limits
    evaluation.extend(question.program, question.limits.polling(question.groups), {})
    return [evaluation.value(literal) for literal in literals]


class Draws:
    """One chance's outcomes in a batch of worlds. They are drawn again when needed, so that they take no room."""

    def __init__(self, weights: Sequence[float], size: int, seed: Sequence[int], fixed: Sequence[tuple[int, int]] = ()):
        self.bounds, self.size, self.seed, self.fixed = np.cumsum(weights), size, seed, fixed

    def __call__(self) -> Any:
        points = np.random.default_rng(self.seed).random(self.size) * self.bounds[-1]
        outcomes = points >= self.bounds[0] if len(self.bounds) == 2 else self.bounds[:-1].searchsorted(points, "right")
        for world, outcome in self.fixed:
            outcomes[world] = outcome
        return outcomes


def estimate(question: Conditional, samples: int, seed: int) -> Estimate:
    """Rejection sampling. Evidence about a single chance rejects nothing: that chance is drawn given it."""
    if samples < 1 or seed < 0:
        raise ReasonerError("`samples` must be at least 1, and `seed` at least 0")
    question.arithmetic.need_numbers("sampling")
    program, weights = question.program, dict(question.arithmetic.weights(False)[0])
    for literal in question.given:
        if abs(literal := program.as_leaf(literal)) in program.outcomes:
            chance, outcome = program.outcomes[abs(literal)]
            weights[chance] = [own * ((at == outcome) == (literal > 0)) for at, own in enumerate(weights[chance])]
            if not any(weights[chance]):
                raise ImpossibleEvidence
    batch = max(LEAST_BATCH, min(BATCH_BITS, question.limits.memory) // max(len(question.groups), 1 << 9))
    kept, hits = 0, [0] * len(question.asked)
    for done in range(0, samples, batch):
        size = min(batch, samples - done)
        outcomes = {chance: Draws(own, size, (seed, done, at)) for at, (chance, own) in enumerate(weights.items())}
        found = truths(question, outcomes, [*question.asked, *question.given])
        agreeing = (1 << size) - 1
        for bits in found[len(hits) :]:
            agreeing &= bits
        kept += agreeing.bit_count()
        hits = [count + (bits & agreeing).bit_count() for count, bits in zip(hits, found, strict=False)]
    if not kept:
        raise LimitReached(
            f"none of {samples:,} samples agreed with the evidence, which is rare or impossible", "steps"
        )
    return Estimate([count / kept for count in hits], kept)


def sample(question: Conditional, count: int, seed: int) -> list[list[bool]]:
    """The truth of what is asked, in independent draws from the exact posterior."""
    from random import Random

    if count < 0 or seed < 0:
        raise ReasonerError("the number of samples and `seed` must be at least 0")
    question.arithmetic.need_numbers("a sample")
    question.limits.require(count * (100 + 16 * len(question.groups)), "this sample")
    fixed: dict[int, list[tuple[int, int]]] = {}
    for world, outcomes in enumerate(question.worlds(count, Random(seed))):
        for chance, outcome in outcomes.items():
            fixed.setdefault(chance, []).append((world, outcome))
    weights = question.arithmetic.weights(False)[0].items()
    draws = {chance: Draws(own, count, (seed, at), fixed.get(chance, ())) for at, (chance, own) in enumerate(weights)}
    columns = [format(bits & (1 << count) - 1, f"0{count}b")[::-1] for bits in truths(question, draws, question.asked)]
    return [[column[world] == "1" for column in columns] for world in question.limits.polling(range(count))]
