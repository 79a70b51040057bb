"""Likelihood weighting: sample the unobserved variables from the top down, and weigh by the observed ones.

The estimate is a ratio of weighted sums. Its standard error, by the delta method, is √Σ w²(x − p)² / Σ w.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.probability.problem import Problem

# Samples are drawn a batch at a time, which bounds the memory and the time between polls.
BATCH_CELLS = 1 << 21
# In the working.
SAMPLES_SHOWN = 10


class Estimate(NamedTuple):
    """What the samples came to. `first` has the first samples, each as its variables' states and its weight."""

    distributions: list[list[float]]
    error: float  # The largest standard error of any entry.
    effective: float  # How many unweighted samples would tell as much.
    unanimous: bool  # Whether all the samples gave some group the same states.
    first: list[tuple[dict[int, int], float]]


def estimate(problem: Problem, groups: Sequence[tuple[int, ...]], samples: int, seed: int, limits: Limits) -> Estimate:
    """Each group's joint distribution."""
    if samples < 1 or seed < 0:
        raise ReasonerError("`samples` must be at least 1, and `seed` at least 0")
    model, sizes = problem.model, problem.sizes
    if model.always:
        raise ReasonerError("likelihood weighting needs a network; a joint table is summed exactly")
    relevant = set(problem.relevant([variable for group in groups for variable in group]))
    order = [v for v in (*model.order, *range(len(model.sizes), len(sizes))) if v in relevant]
    cells = [*(table.part(0, table.size) for table in model.floats), *problem.gates]
    tables = {v: np.array(cells[v], float).reshape(-1, sizes[v]) for v in order}
    counts = [math.prod(sizes[v] for v in group) for group in groups]
    limits.require(100 * sum(counts), "this distribution")
    sums = [np.zeros((2, count)) for count in counts]
    random = np.random.default_rng(seed)
    top = -math.inf  # Weights are held relative to the largest so far, whose logarithm this is.
    batch = max(64, min(BATCH_CELLS, limits.memory >> 6) // max(len(order), *sizes))
    shown: list[tuple[dict[int, int], float]] = []
    for done in range(0, samples, batch):
        size = min(batch, samples - done)
        logs = np.zeros(size)
        states: dict[int, Any] = {}
        for variable in order:
            limits.poll()
            row = np.zeros(size, np.intp)
            for parent in problem.scopes[variable][:-1]:
                row = row * sizes[parent] + states[parent]
            if variable in problem.observed:
                states[variable] = np.full(size, problem.observed[variable])
                with np.errstate(divide="ignore"):
                    logs += np.log(tables[variable][row, problem.observed[variable]])
            else:
                bounds = tables[variable].cumsum(1)[row]
                states[variable] = (random.random((size, 1)) * bounds[:, -1:] >= bounds[:, :-1]).sum(1)
        for number in range(0 if done else min(size, SAMPLES_SHOWN)):
            shown.append(({v: int(states[v][number]) for v in order if v < len(model.sizes)}, math.exp(logs[number])))
        if (highest := max(top, logs.max())) == -math.inf:
            continue
        weights, shrink = np.exp(logs - highest), math.exp(top - highest)
        top = highest
        for group, total in zip(groups, sums, strict=True):
            at = np.ravel_multi_index([states[v] for v in group], [sizes[v] for v in group])
            for power in 1, 2:
                total[power - 1] = total[power - 1] * shrink**power + np.bincount(at, weights**power, total.shape[1])
    if top == -math.inf:
        raise LimitReached(
            f"none of {samples:,} samples agreed with the evidence, which is rare or impossible", "steps"
        )
    found, error = [], 0.0
    for first, second in sums:
        shares = first / first.sum()
        spread = second * (1 - shares) ** 2 + (second.sum() - second) * shares**2
        error = max(error, math.sqrt(spread.max()) / float(first.sum()))
        found.append(shares.tolist())
    unanimous = any(max(shares) == 1 and len(shares) > 1 for shares in found)
    effective = float(sums[0][0].sum() ** 2 / sums[0][1].sum())
    if unanimous:
        # The samples' spread is then 0, and says nothing. The error is what one sample that disagreed would change:
        # an ordinary one among many marginals, and for a single question the heaviest that there could be.
        heaviest = sum(math.log(tables[v][:, state].max()) for v, state in problem.observed.items() if v in tables)
        weight = float(sums[0][0].sum()) * math.exp(min(0, top - heaviest)) if len(groups) == 1 else effective
        error = max(error, 1 / (1 + weight))
    return Estimate(found, error, effective, unanimous, shown)
