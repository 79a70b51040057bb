"""How a search orders terms, selects literals and chooses clauses."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from reasoner.logic._ordering import Selection
from reasoner.logic._saturation import Preference, Splitting
from reasoner.logic.clauses import ANSWER, EQUALITY, Input, Signature

# What an ordinary symbol weighs. It is not 1, so that a goal's symbols can weigh less.
SYMBOL_COST = 10
PLAIN, GOAL_DIRECTED = 0, 1
# Symbols that are further than this from the goal all count as this far.
FURTHEST = 4


class Queue(NamedTuple):
    """One order in which to take passive clauses.

    It has `turns` in each round. Preferred clauses go first, then the lightest, then the oldest.

    A clause's weight is the sum of its literals' costs, each times the factor for its sign, plus `heaviest` times its
    dearest atom or side of an equation. `GOAL_DIRECTED` costs favour the goal's symbols and terms.
    """

    turns: int
    preference: int = Preference.NONE
    costs: int = PLAIN
    positive: int = 2
    negative: int = 2
    heaviest: int = 0


def oldest(turns: int = 1, preference: int = Preference.NONE) -> Queue:
    return Queue(turns, preference, PLAIN, 0, 0, 0)


class Strategy(NamedTuple):
    """The settings of one search.

    `tolerance`, if not 0, keeps only the premises that the relevance filter picks. Such a search is incomplete.

    `eliminates` removes x ≠ t from the inputs. Those of up to `extensionality` literals are tried on goals s = t.
    `leeway`, if not 0, drops conclusions larger than that percentage of the size of a long backlog of waiting clauses.
    `distance_cost` makes a symbol that much dearer for each clause that lies between it and the goal.
    With `splitting`, a component with a positive literal is assumed first, or with `denies_first` one without.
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
    tolerance: float = 0
    eliminates: bool = True
    extensionality: int = 0
    leeway: int = 0
    splitting: int = Splitting.NEVER
    denies_first: bool = False
    distance_cost: int = 0


NONE, FROM_GOAL, POSITIVE, NEGATIVE, GROUND, UNIT, UNCONDITIONAL = (
    Preference.NONE,
    Preference.FROM_GOAL,
    Preference.POSITIVE,
    Preference.NEGATIVE,
    Preference.GROUND,
    Preference.UNIT,
    Preference.UNCONDITIONAL,
)
LIGHTEST = (Queue(5), oldest())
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


def commuting_symbols(inputs: Sequence[Input]) -> set[int]:
    """Those that unit clauses make both associative and commutative."""
    units = {item.clause[0][1] for item in inputs if len(item.clause) == 1 and item.clause[0][0]}
    x, y, z = -1, -2, -3
    return {
        f
        for f in {atom[1] for atom in units if atom[0] == EQUALITY}
        if (EQUALITY, f, x, y, f, y, x) in units
        and not units.isdisjoint([(EQUALITY, f, f, x, y, z, f, x, f, y, z), (EQUALITY, f, x, f, y, z, f, f, x, y, z)])
    }


def distances(inputs: Sequence[Input], uses: Mapping[int, int], in_goal: set[int]) -> dict[int, int]:
    """For the symbols near the goal, how near. A clause leads from its rarest symbols to its others."""
    found = dict.fromkeys(in_goal, 0)
    groups = [{symbol for _, atom in item.clause for symbol in atom if symbol > ANSWER} for item in inputs]
    links = [({s for s in group if uses[s] <= 2 * min(map(uses.__getitem__, group))}, group) for group in groups]
    for distance in range(1, FURTHEST):
        reached = [symbol for rarest, group in links if not rarest.isdisjoint(found) for symbol in group]
        found = dict.fromkeys(reached, distance) | found
    return found


def symbol_table(
    strategy: Strategy, inputs: Sequence[Input], signature: Signature
) -> list[tuple[int, int, int, int, int, bool]]:
    """For each symbol its arity, weight, rank, two costs, and whether it commutes."""
    arities = signature.arities
    uses = Counter([symbol for item in inputs for _, atom in item.clause for symbol in atom])
    in_goal = {symbol for item in inputs if item.premise.from_goal for _, atom in item.clause for symbol in atom}
    keys = {
        "rarity": lambda s: (arities[s] > 0, -uses[s], arities[s]),
        "arity": lambda s: (arities[s], -uses[s]),
        "unary": lambda s: (arities[s] == 1, arities[s], -uses[s]),
        "frequency": lambda s: (arities[s] > 0, uses[s]),
        "goal": lambda s: (s not in in_goal, -uses[s]),
        "order": lambda s: (s not in signature.invented, s),
    }
    ranks = {symbol: rank for rank, symbol in enumerate(sorted(range(len(arities)), key=keys[strategy.precedence]))}
    rarities = {number: rank for rank, number in enumerate(sorted({*uses.values(), 0}, reverse=True), 1)}
    commuting = commuting_symbols(inputs)
    near = distances(inputs, uses, in_goal) if strategy.distance_cost else {}
    table = []
    for symbol, arity in enumerate(arities):
        weight = {"equal": 1, "arity": arity + 1, "rarity": rarities[uses[symbol]] if arity else 1}[strategy.weights]
        cost = strategy.goal_symbol_cost if symbol in in_goal or symbol == EQUALITY else SYMBOL_COST
        if symbol != EQUALITY:
            cost += strategy.distance_cost * near.get(symbol, FURTHEST)
        table.append((arity, min(weight, 1000), ranks[symbol], SYMBOL_COST, cost, symbol in commuting))
    return table
