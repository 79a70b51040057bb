"""Fits the unknown weights of a program to observations, by expectation-maximisation on their decision diagrams.

Each round counts how often every outcome is expected to have been taken, given the observations, and makes the weights
those counts' shares. A chance is counted only where it bears on what was observed, so complete data take one round.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from random import Random
from typing import NamedTuple

from reasoner.chances.arithmetic import Arithmetic
from reasoner.chances.inference import Inference
from reasoner.chances.program import FALSE, Body, GroundProgram
from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.numbers import TINY, logarithm, wide

# It stops when no weight moves by more than this.
SETTLED = 1e-9


class ImpossibleObservation(ReasonerError):
    """One has probability 0 whatever the unknown weights are. `number` is its place among them."""

    def __init__(self, number: int) -> None:
        super().__init__("this observation is impossible, whatever the unknown probabilities are")
        self.number = number


class Fit(NamedTuple):
    """For each parameter, the weights of all its outcomes and one chance that has them."""

    weights: dict[Hashable, list[float]]
    examples: dict[Hashable, int]
    unseen: list[Hashable]  # Those on which no observation bears.
    history: list[float]  # The observations' log-likelihood before each round.
    is_settled: bool


def fit(
    inference: Inference, program: GroundProgram, observations: Sequence[Body], rounds: int, seed: int, limits: Limits
) -> Fit:
    """The weights with which the chances were grounded are the start, shaken if they are marked as unknown."""
    times = Counter(observations)
    groups = program.components((literal for body in times for literal in body), limits)
    chances = program.chances_in(groups)
    Arithmetic(program, chances, None).need_numbers("`learn`")
    circuit, roots = inference.circuit(program, groups, [(body, ()) for body in times], limits)
    nodes = circuit.below(roots)
    seen: Counter[int] = Counter()
    for root, count in zip(roots, times.values(), strict=True):
        seen[root] += count
    weights = {chance: [*map(float, program.chances[chance].weights)] for chance in chances}
    shared: dict[Hashable, list[float]] = {}
    members: dict[Hashable, list[int]] = {}
    random = Random(seed)
    for number in chances:
        if (chance := program.chances[number]).parameter is not None:
            if chance.parameter not in shared:
                # Equal weights can be a point of symmetry that the rounds would never leave.
                shaken = [own * random.uniform(0.8, 1.2) for own in weights[number]]
                shared[chance.parameter] = rescaled(weights[number], shaken, chance.tunable)
            weights[number] = shared[chance.parameter]
            members.setdefault(chance.parameter, []).append(number)
    history: list[float] = []
    moved = math.inf
    unseen: list[Hashable] = []
    while moved > SETTLED and len(history) < rounds:
        sums = circuit.sums(nodes, weights, 1.0, limits)
        if not all(sums[root] > TINY for root in seen):
            sums = circuit.sums(nodes, weights, wide(1), limits)
        for body, root in zip(times, roots, strict=True):
            if not sums[root] or FALSE in body:
                raise ImpossibleObservation(observations.index(body))
        history.append(sum(count * (logarithm(sums[root]) or math.log(sums[root])) for root, count in seen.items()))
        counts = circuit.expected_counts(nodes, seen, weights, sums)
        moved, unseen = 0.0, []
        for parameter, own in shared.items():
            totals: list[float] = [*map(sum, zip(*(counts[number] for number in members[parameter]), strict=True))]
            better = rescaled(own, totals, program.chances[members[parameter][0]].tunable)
            moved = max(moved, *(abs(new - old) for new, old in zip(better, own, strict=True)))
            own[:] = better
            if not any(totals):
                unseen.append(parameter)
    return Fit(shared, {parameter: own[0] for parameter, own in members.items()}, unseen, history, moved <= SETTLED)


def rescaled(weights: list[float], counts: list[float], tunable: Sequence[bool]) -> list[float]:
    """What the fixed heads leave, shared by these counts among the others and "none of them"."""
    free = [*tunable, True][: len(weights)]
    room, total = (sum(own for own, is_free in zip(row, free, strict=True) if is_free) for row in (weights, counts))
    if not total:
        return list(weights)
    return [room * count / total if is_free else own for own, count, is_free in zip(weights, counts, free, strict=True)]
