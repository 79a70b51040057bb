"""Without a discount, finds a loop whose rewards cancel out and yet would be better than any way of ending.

Policy iteration compares only policies that end. After n best actions from s, the total is V(s) − E V(sₙ). So going
round for ever does better, at some moments, just where best actions can keep returning to a state worth less than 0.
"""

from typing import Any

from reasoner.core.limits import Limits
from reasoner.decisions.equations import Diverges
from reasoner.decisions.model import MDP

# Rounding aside, a best action is worth what its state is.
TOLERANCE = 1e-9


def refuse_swinging_loop(model: MDP, values: Any, q: Any, limits: Limits) -> None:
    """Raise if the best actions can keep to a loop whose total reward swings and has no limit."""
    if min(values, default=0) >= 0 or max(model.sweeper().tables[4], default=0) <= 0:
        return
    import numpy

    first, offsets, targets, _, rewards = map(numpy.asarray, model.sweeper().tables)
    worth = numpy.array(values, float)
    margin = TOLERANCE * abs(worth).max()
    state_of = numpy.arange(len(worth)).repeat(numpy.diff(first))
    pair_of = numpy.arange(len(state_of)).repeat(numpy.diff(offsets))
    kept = numpy.array(q, float) >= worth[state_of] - margin
    leaves = numpy.diff(first)[targets] == 0
    # Actions are dropped until each leads only within its own strongly connected component.
    while True:
        limits.poll()
        kept[pair_of[leaves]] = False
        if not (rewards[kept] > 0).any():
            return
        from scipy.sparse import csgraph, csr_array

        edges = kept[pair_of]
        graph = csr_array((numpy.ones(edges.sum()), (state_of[pair_of][edges], targets[edges])), (len(worth),) * 2)
        graph.sum_duplicates()  # With an edge twice, SciPy 1.13 never finishes.
        component = csgraph.connected_components(graph, connection="strong")[1]
        leaves = edges & (component[state_of[pair_of]] != component[targets])
        if not leaves.any():
            break
    if len(losing := state_of[kept][worth[state_of[kept]] < -margin]):
        message = f"with γ = 1 the total from `{model.states[losing[0]]}` has no limit: it swings on a loop"
        raise Diverges(f"{message} whose rewards cancel out", hint="give a discount below 1")
