"""Solves one policy's equations in floats, and chooses how.

Our own elimination comes first. It needs no import and gives up at once, unless states lead only to states near them.
Then comes SciPy's factorisation, which cannot be stopped, and so only where it is sure to be quick. Last is iteration.
"""

from array import array
from collections.abc import Sequence
from typing import Any

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.decisions._chains import Chain
from reasoner.decisions._sweeps import Sweeper, zeros

# Our own elimination gives up when it takes more steps than this for each state.
ELIMINATION_STEPS = 60
# A few seconds of factorising, during which no limit can be polled.
MOST_OPERATIONS = 6e9


def eliminated(chain: Chain, policy: "array[int]", values: "array[float]") -> bool:
    """Put the policy's values in `values`, if that is about as quick as a few sweeps. γ must be below 1."""
    chain.follow(policy)
    return chain.eliminate(values, ELIMINATION_STEPS)


def policy_values(
    sweeper: Sweeper, discount: float, policy: "array[int]", unknowns: Sequence[int], limits: Limits
) -> "array[float]":
    """The values of the `unknowns`, and 0 for the other states."""
    limits.poll(1)
    values = zeros("d", len(policy))
    if (
        not unknowns
        or discount < 1
        and eliminated(Chain(sweeper.tables, discount, sweeper.extent()[1]), policy, values)
    ):
        return values
    import numpy
    from scipy import sparse

    _, offsets, targets, chances, rewards = map(numpy.asarray, sweeper.tables)
    states = numpy.asarray(unknowns, int)
    pairs = numpy.asarray(policy)[states]
    steps = sparse.csr_array((chances, targets, offsets), (len(rewards), len(policy)))[pairs][:, states]
    system = sparse.eye_array(len(states), format="csr") - discount * steps
    solve = factorised if is_narrow(system, limits) else iterated
    numpy.asarray(values)[states] = solve(system, rewards[pairs], limits)
    return values


def factorised(system: Any, right: Any, limits: Limits) -> Any:
    """`system` is I − γP, which needs no pivoting. If floats make it singular, the solution is infinite."""
    import numpy
    from scipy.sparse import linalg

    limits.poll()
    try:
        factors = linalg.splu(system.tocsc(), "COLAMD", 0)
    except RuntimeError:
        return numpy.full(len(right), numpy.inf)
    solution = factors.solve(right)
    return solution + factors.solve(right - system @ solution)


def is_narrow(system: Any, limits: Limits) -> bool:
    """Whether elimination in some order stays near the diagonal, or there is little to eliminate."""
    import numpy
    from scipy.sparse import csgraph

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
    import numpy
    from scipy.sparse import linalg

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
