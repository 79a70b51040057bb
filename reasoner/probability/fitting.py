"""The tables of a Bayesian network of given structure, counted from cases."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.probability.network import Network


@entry_point
def fit_network(
    states: Mapping[str, Sequence[str]],
    parents: Mapping[str, Sequence[str]],
    cases: Mapping[str, Any],
    *,
    smoothing: float = 1,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Network:
    """Estimate each table by counting, with `smoothing` added to every count (Laplace).

    `cases` has each variable's state in each case, by its number, or -1 where it is missing.

    A table is counted from the cases that have its variable and all the parents. A row with none is uniform.
    """
    limits = limits_for(timeout, limits)
    if not smoothing >= 0:
        raise ReasonerError(f"`smoothing` must be at least 0, not {smoothing}")
    tables = {}
    for name in states:
        limits.poll()
        family = [*parents.get(name, ()), name]
        size = math.prod(len(states[member]) for member in family)
        limits.require(80 * size, f"the table of `{name}`")
        cells, known = numpy.zeros(len(cases[name]), numpy.int64), numpy.ones(len(cases[name]), bool)
        for member in family:
            own = numpy.asarray(cases[member])
            cells, known = cells * len(states[member]) + own, known & (own >= 0)
        counts = numpy.bincount(cells[known], minlength=size).reshape(-1, len(states[name])) + float(smoothing)
        counts[counts.sum(1) == 0] = 1
        tables[name] = (counts / counts.sum(1, keepdims=True)).ravel().tolist()
    return Network(states, parents, tables)
