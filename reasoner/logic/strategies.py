"""How a search orders terms, selects literals and chooses clauses."""

from array import array
from functools import cache
from typing import NamedTuple

from reasoner.logic._ordering import Abstention, Boldness, Selection
from reasoner.logic._saturation import Preference, Splitting
from reasoner.logic.clauses import ANSWER, EQUALITY, Input
from reasoner.logic.weights import NETWORKS

# What an ordinary symbol weighs. It is not 1, so that a goal's symbols can weigh less.
SYMBOL_COST = 10
PLAIN, GOAL_DIRECTED, LEARNED = 0, 1, 2


class Queue(NamedTuple):
    """One order in which to take passive clauses.

    It has `turns` in each round. Preferred clauses go first, then the lightest, then the oldest.

    A clause's weight is the sum of its literals' costs, each times the factor for its sign, plus `heaviest` times its
    dearest atom or side of an equation. `GOAL_DIRECTED` costs favour the goal's symbols and terms. With `LEARNED`, the
    weight is what the strategy's network says.
    """

    turns: int
    preference: int = Preference.NONE
    costs: int = PLAIN
    positive: int = 2
    negative: int = 2
    heaviest: int = 0


def oldest(turns: int = 1, preference: int = Preference.NONE) -> Queue:
    return Queue(turns, preference, PLAIN, 0, 0, 0)


class Reach(NamedTuple):
    """The premises that the relevance filter picks with this tolerance, up to `depth` steps from the goal."""

    tolerance: float
    depth: int


class Strategy(NamedTuple):
    """The settings of one search.

    With a `reach`, the search has only those premises, and so is incomplete.

    Inputs of up to `extensionality` literals are tried on goals s = t.
    `leeway`, if not 0, drops conclusions larger than that percentage of the size of a long backlog of waiting clauses.
    `distance_cost` makes a symbol that much dearer for each clause that lies between it and the goal.
    With `splitting`, a component with a positive literal is assumed first, or with `denies_first` one without.
    `selection`, `abstention` and `boldness` are explained in `_ordering.pxd`. `looks_ahead` selects the literal that
    gives the fewest inferences. With `inputs_first` no input waits for its turn.
    `network` is a place in `weights.py`.
    """

    queues: tuple[Queue, ...]
    selection: int = Selection.MAXIMAL
    precedence: str = "rarity"
    weights: str = "equal"
    by_paths: bool = False
    by_predicate: bool = False
    variable_costs: tuple[int, int] = (5, 5)
    goal_symbol_cost: int = 5
    goal_term_cost: int = 0
    reach: Reach | None = None
    extensionality: int = 0
    leeway: int = 0
    splitting: int = Splitting.NEVER
    denies_first: bool = False
    distance_cost: int = 0
    abstention: int = Abstention.NO_ABSTENTION
    boldness: int = Boldness.CAUTIOUS
    looks_ahead: bool = False
    inputs_first: bool = False
    network: int = 0

    @property
    def is_guided(self) -> bool:
        return any(queue.costs == LEARNED for queue in self.queues)

    @property
    def network_weights(self) -> bytes:
        return packed(NETWORKS[self.network])


@cache
def packed(numbers: str) -> bytes:
    """A network's weights, as the kernel takes them."""
    return array("h", map(int, numbers.split())).tobytes()


NONE, FROM_GOAL, POSITIVE, NEGATIVE, GROUND, UNIT, UNCONDITIONAL = (
    Preference.NONE,
    Preference.FROM_GOAL,
    Preference.POSITIVE,
    Preference.NEGATIVE,
    Preference.GROUND,
    Preference.UNIT,
    Preference.UNCONDITIONAL,
)
GUIDED = (Queue(6, costs=GOAL_DIRECTED), oldest())
BALANCED = (
    Queue(1, FROM_GOAL, GOAL_DIRECTED, heaviest=1),
    Queue(4, costs=GOAL_DIRECTED, heaviest=1),
    oldest(),
    Queue(1, POSITIVE, GOAL_DIRECTED, heaviest=1),
    Queue(4, FROM_GOAL, heaviest=1),
)

LINEAR = Strategy((Queue(3, POSITIVE), oldest()), Selection.LINEAR)
COMPLETE = Strategy(BALANCED)


def suits_linear(item: Input) -> bool:
    """Whether it is a Horn clause that asserts no equation."""
    heads = [atom[0] for positive, atom in item.clause if positive and atom[0] != ANSWER]
    return len(heads) <= 1 and EQUALITY not in heads
