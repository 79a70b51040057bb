"""Models from arrays, and from the tables of Gymnasium's small environments."""

from array import array
from collections.abc import Sequence
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.decisions.model import LARGEST, MDP, ROW_TOLERANCE, Tables, checked

END = "end"


def from_arrays(
    transitions: Any,
    rewards: Any,
    discount: float,
    *,
    states: Sequence[Any] | None = None,
    actions: Sequence[Any] | None = None,
    start: Any = None,
) -> MDP:
    """`transitions[s, a, t]`, or a sparse matrix with the row s × actions + a, or a list of one for each action.

    `rewards[s, a]` or `rewards[s, a, t]`. A state lacks an action whose row is all 0, or whose reward is -inf.
    """
    import numpy
    from scipy import sparse

    try:
        rewards = numpy.asarray(rewards, float)
        if rewards.ndim not in (2, 3):
            raise ValueError("rewards must have the shape (states, actions) or (states, actions, states)")
        count, width = rewards.shape[:2]
        if isinstance(transitions, list | tuple) and all(map(sparse.issparse, transitions)):
            transitions = sparse.vstack(transitions, "csr")
            if transitions.shape[0] == count * width:
                transitions = transitions[numpy.arange(count * width).reshape(width, count).T.ravel()]
        elif not sparse.issparse(transitions):
            if (transitions := numpy.asarray(transitions, float)).shape != (count, width, count):
                raise ValueError(f"transitions must have the shape {count, width, count}, not {transitions.shape}")
            transitions = transitions.reshape(count * width, count)
        matrix = sparse.csr_array(transitions, dtype=float)
        matrix.check_format()
        if matrix.shape != (count * width, count) or rewards.shape[2:] not in ((), (count,)):
            raise ValueError(f"transitions of shape {matrix.shape} do not fit rewards of shape {rewards.shape}")
    except (TypeError, ValueError) as error:
        raise ReasonerError(f"these arrays are not an mdp: {error}") from None
    states, actions = names(states, count, "states"), names(actions, width, "actions")
    if max(matrix.nnz, count * width) >> 31:
        raise ReasonerError("an mdp may have at most 2,147,483,647 transitions")
    if not matrix.data.all():
        matrix = matrix.copy()
        matrix.eliminate_zeros()
    rewards = rewards.reshape(count * width, -1 if rewards.size else 1)
    offered = (numpy.diff(matrix.indptr) > 0) & (rewards != -numpy.inf).any(axis=1)
    pairs = numpy.flatnonzero(offered)
    matrix = matrix if offered.all() else matrix[pairs]
    lengths, sums = numpy.diff(matrix.indptr), matrix @ numpy.ones(count)
    if not (matrix.data > 0).all():
        raise ReasonerError("a probability is below 0, or is not a number")
    for at in numpy.flatnonzero(abs(sums - 1) > ROW_TOLERANCE)[:1]:
        state, action = divmod(int(pairs[at]), width)
        raise ReasonerError(f"the rows P(… | {states[state]}, {actions[action]}) sum to {sums[at]:.8g}, not 1")
    if rewards.shape[1] == 1:
        payoffs = rewards[pairs, 0].repeat(lengths)
    else:
        payoffs = rewards[pairs.repeat(lengths), matrix.indices]
    if not -LARGEST <= payoffs.min(initial=0) <= payoffs.max(initial=0) <= LARGEST:
        raise ReasonerError("a reward is not a number between -1e100 and 1e100")

    def packed(code: str, numbers: Any) -> "array[Any]":
        items = array(code)
        items.frombytes(numpy.ascontiguousarray(numbers, code).data.cast("B"))
        return items

    first = numpy.concatenate([[0], offered.reshape(count, width).sum(axis=1).cumsum()])
    indexes = (packed("i", part) for part in (first, pairs % width, matrix.indptr, matrix.indices))
    chances = matrix.data if (abs(sums - 1) < 5e-16).all() else matrix.data / sums.repeat(lengths)
    tables = Tables._make([*indexes, packed("d", chances), packed("d", payoffs)])
    return MDP.of(states, actions, tables, float(checked(discount)), start)


def names(given: Sequence[Any] | None, count: int, what: str) -> Sequence[Any]:
    if given is not None and not len(given) == len(set(given)) == count:
        raise ReasonerError(f"the arrays need {count} different names for their {what}")
    return range(count) if given is None else list(given)


def from_gymnasium(environment: Any, discount: float = 0.99) -> MDP:
    """The model of one that publishes it as `P`. Every step that ends the episode leads to the added state `end`."""
    inner = environment.unwrapped
    if not isinstance(getattr(inner, "P", None), dict):
        raise ReasonerError("this environment does not publish its transitions", hint="learn in it step by step")
    rows = [
        (int(state), int(action), END if ends else int(target), float(chance), float(reward))
        for state, own in inner.P.items()
        for action, outcomes in own.items()
        for chance, target, reward, ends in outcomes
    ]
    starts = dict(enumerate(map(float, getattr(inner, "initial_state_distrib", ()))))
    return MDP(rows, discount, starts or None)
