"""Sparse linear systems. A factorisation cannot be stopped, so it is used only where it is sure to be quick."""

from typing import Any

import numpy
from scipy.sparse import csgraph, linalg

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits

# A few seconds of factorising, during which no limit can be polled.
MOST_OPERATIONS = 6e9


def solve_sparse(system: Any, right: Any, limits: Limits) -> Any:
    """`system` is I − γP, which needs no pivoting. If floats make it singular, the solution is infinite."""
    limits.poll(1)
    if not is_narrow(system, limits):
        return iterated(system, right, limits)
    try:
        factors = linalg.splu(system.tocsc(), "COLAMD", 0)
    except RuntimeError:
        return numpy.full(len(right), numpy.inf)
    solution = factors.solve(right)
    return solution + factors.solve(right - system @ solution)


def is_narrow(system: Any, limits: Limits) -> bool:
    """Whether elimination in some order stays near the diagonal, or there is little to eliminate."""
    size = system.shape[0]
    if size <= 1000 or system.nnz <= 2 * size:
        return True
    pattern = (system + system.T).tocsr()
    order = csgraph.reverse_cuthill_mckee(pattern, True)
    place = numpy.argsort(order)
    widths = (place - numpy.minimum.reduceat(place[pattern.indices], pattern.indptr[:-1])).astype(float)
    return bool(widths @ widths <= MOST_OPERATIONS and widths.sum() * 24 <= limits.memory and widths.max() < size / 8)


def iterated(system: Any, right: Any, limits: Limits) -> Any:
    """Restarted Krylov steps, until the residual is down to rounding."""
    limits.require(len(right) * 8 * 80, "solving the policy's equations")

    def times(vector: Any) -> Any:
        limits.poll()
        return system @ vector

    operator = linalg.LinearOperator(system.shape, times, dtype=float)
    solution, stalls, least = numpy.zeros(len(right)), 0, numpy.inf
    while True:
        residual = right - system @ solution
        error, scale = abs(residual).max(), abs(solution).max() + abs(right).max()
        stalls, least = (0, error) if error < 0.9 * least else (stalls + 1, least)
        if error <= scale * (1e-12 if stalls else 4e-15):
            return solution
        if stalls > 20:
            raise LimitReached("the policy's equations did not converge in floats", "steps")
        solution += linalg.lgmres(operator, residual, rtol=1e-8, atol=0, maxiter=30)[0]
