"""Which searches a problem gets. That depends only on the shape of its clauses.

A search that succeeds at all mostly does so at once, so many unlike ones with little time each beat one with all of it.
These were drawn at random, and then picked greedily for covering the problems of `benchmarks/prover.py`.
"""

from collections.abc import Sequence

from reasoner.logic._ordering import Selection
from reasoner.logic.clauses import EQUALITY, Input
from reasoner.logic.strategies import (
    BALANCED,
    COMPLETE,
    FROM_GOAL,
    GOAL_DIRECTED,
    GROUND,
    GUIDED,
    LIGHTEST,
    LINEAR,
    NEGATIVE,
    NONE,
    PLAIN,
    POSITIVE,
    UNIT,
    Queue,
    Strategy,
    oldest,
    suits_linear,
)

# Queues that several strategies share.
GOALS_AND_UNITS = (
    Queue(10, FROM_GOAL, PLAIN, 1, 1),
    Queue(2, NONE, GOAL_DIRECTED, 2, 2, 1),
    Queue(10, UNIT, GOAL_DIRECTED, 2, 2, 1),
    Queue(1, NONE, GOAL_DIRECTED),
    oldest(1),
)
MOSTLY_GROUND = (
    Queue(10, GROUND, GOAL_DIRECTED, 3, 1, 2),
    Queue(4, NONE, GOAL_DIRECTED, 3, 1, 2),
    Queue(1),
    oldest(1, FROM_GOAL),
)
MOSTLY_POSITIVE = (Queue(10, POSITIVE, PLAIN, 3, 1, 1), Queue(2, FROM_GOAL), Queue(1, NONE, GOAL_DIRECTED), oldest(1))
PARTLY_GROUND = (
    Queue(6, NONE, GOAL_DIRECTED, 1, 2, 1),
    Queue(4, GROUND, GOAL_DIRECTED, 2, 3),
    Queue(1, FROM_GOAL, GOAL_DIRECTED, 2, 2, 2),
    Queue(1),
    oldest(1),
)
PARTLY_NEGATIVE = (Queue(2, NEGATIVE, PLAIN, 2, 1), Queue(6, NONE, GOAL_DIRECTED, 1, 3, 1), Queue(1), oldest(1))

GENERAL = (
    COMPLETE,
    Strategy(
        BALANCED,
        Selection.MAXIMAL,
        precedence="goal",
        weights="arity",
        by_predicate=True,
        variable_costs=(10, 5),
        goal_term_cost=5,
        extensionality=3,
        leeway=120,
    ),
    Strategy(
        MOSTLY_POSITIVE,
        Selection.UNLESS_ONE_MAXIMAL,
        precedence="goal",
        extensionality=4,
        leeway=150,
    ),
    Strategy(
        PARTLY_GROUND,
        Selection.UNLESS_ONE_MAXIMAL,
        weights="rarity",
        goal_symbol_cost=2,
        eliminates=False,
        leeway=120,
    ),
    Strategy(
        GOALS_AND_UNITS,
        Selection.RAREST,
        precedence="order",
        weights="rarity",
        by_paths=True,
        goal_term_cost=5,
    ),
    Strategy(
        MOSTLY_GROUND,
        Selection.SMALLEST,
        precedence="arity",
        by_paths=True,
        variable_costs=(3, 3),
        goal_symbol_cost=2,
        eliminates=False,
        extensionality=6,
        leeway=150,
    ),
    Strategy(
        (Queue(2, FROM_GOAL, GOAL_DIRECTED, 3, 3), Queue(1, NONE, GOAL_DIRECTED), oldest(1)),
        Selection.MAXIMAL,
        precedence="frequency",
        by_predicate=True,
        variable_costs=(10, 5),
        goal_term_cost=5,
        eliminates=False,
        extensionality=6,
        leeway=120,
    ),
    Strategy(
        (
            Queue(6, NONE, GOAL_DIRECTED, 3, 1, 1),
            Queue(1, NONE, PLAIN, 2, 3),
            Queue(1, NONE, GOAL_DIRECTED, 3, 1, 2),
            Queue(3, NONE, GOAL_DIRECTED),
            oldest(1),
        ),
        Selection.UNLESS_ONE_MAXIMAL,
        precedence="arity",
        variable_costs=(3, 3),
        tolerance=3,
        eliminates=False,
        extensionality=6,
    ),
    Strategy(
        PARTLY_NEGATIVE,
        Selection.MAXIMAL,
        precedence="goal",
        weights="arity",
        by_predicate=True,
        variable_costs=(10, 5),
        goal_term_cost=5,
        leeway=150,
    ),
    Strategy(
        (
            Queue(4, GROUND, GOAL_DIRECTED, 3, 2, 1),
            Queue(1, POSITIVE, GOAL_DIRECTED),
            Queue(1, NONE, GOAL_DIRECTED),
            oldest(1),
        ),
        Selection.RAREST,
        precedence="frequency",
        by_paths=True,
        goal_symbol_cost=3,
        extensionality=4,
        leeway=100,
    ),
    Strategy(
        PARTLY_GROUND,
        Selection.UNLESS_ONE_MAXIMAL,
        weights="rarity",
        goal_symbol_cost=2,
        goal_term_cost=10,
        eliminates=False,
        leeway=120,
    ),
    Strategy(
        MOSTLY_GROUND,
        Selection.SMALLEST,
        precedence="arity",
        by_paths=True,
        variable_costs=(3, 3),
        goal_symbol_cost=2,
        leeway=150,
    ),
    Strategy(
        (Queue(2, NONE, PLAIN, 2, 1, 2), Queue(6, FROM_GOAL, PLAIN, 1), Queue(3), oldest(1)),
        Selection.MAXIMAL,
        precedence="arity",
        goal_term_cost=10,
        eliminates=False,
        extensionality=6,
        leeway=120,
    ),
    Strategy(
        PARTLY_NEGATIVE,
        Selection.MAXIMAL,
        precedence="goal",
        weights="arity",
        by_predicate=True,
        variable_costs=(10, 5),
        goal_term_cost=5,
        eliminates=False,
        extensionality=4,
    ),
)
EQUATIONAL = (
    Strategy(
        GOALS_AND_UNITS,
        Selection.NOTHING,
        precedence="order",
        weights="rarity",
        by_paths=True,
        leeway=120,
    ),
    Strategy(
        GOALS_AND_UNITS,
        Selection.NOTHING,
        precedence="order",
        weights="rarity",
        by_paths=True,
        goal_term_cost=5,
    ),
    Strategy(
        MOSTLY_POSITIVE,
        Selection.NOTHING,
        precedence="goal",
        by_paths=True,
        leeway=120,
    ),
    Strategy(GUIDED, Selection.NOTHING, goal_term_cost=5, leeway=150),
    Strategy(LIGHTEST, Selection.NOTHING, precedence="unary", variable_costs=(10, 10)),
)


def schedule(inputs: Sequence[Input]) -> Sequence[Strategy]:
    """The strategies that suit these clauses, in the order in which they start."""
    if all(len(item.clause) == 1 and item.clause[0][1][0] == EQUALITY for item in inputs):
        return EQUATIONAL
    return (*GENERAL, LINEAR) if all(map(suits_linear, inputs)) else GENERAL
