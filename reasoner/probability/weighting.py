"""Likelihood weighting: sample the unobserved variables from the top down, and weigh by the observed ones.

The estimate is a ratio of weighted sums. Its standard error, by the delta method, is √Σ w²(x − p)² / Σ w.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.probability.problem import Problem

BATCH_CELLS = 1 << 21


def estimate(
    problem: Problem, groups: Sequence[tuple[int, ...]], samples: int, seed: int, limits: Limits
) -> tuple[list[list[float]], float, float]:
    """Each group's joint distribution, the largest standard error of any entry, and the effective sample size."""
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
    batch = max(64, BATCH_CELLS // max(len(order), *sizes))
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
    return found, error, float(sums[0][0].sum() ** 2 / sums[0][1].sum())
