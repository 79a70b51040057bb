"""What the searches want to know of a set of clauses, worked out once for them all."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from reasoner.logic.clauses import ANSWER, EQUALITY, Input, Signature
from reasoner.logic.strategies import SYMBOL_COST, Strategy

# Symbols and premises that are further than this from the goal all count as this far.
FURTHEST = 4
# A premise is about its rarest symbols: those in at most this many times as many premises as the very rarest.
TOLERANCE = 1.5
# In the term ordering.
HEAVIEST_SYMBOL = 1000


class Census:
    """The clauses as a search takes them, with their symbols' frequencies and distances from the goal."""

    def __init__(self, inputs: Sequence[Input], signature: Signature) -> None:
        self.inputs, self.signature = inputs, signature
        self.clauses = [(item.clause, item.premise.from_goal) for item in inputs]
        self.uses = Counter([symbol for item in inputs for _, atom in item.clause for symbol in atom])
        self.in_goal = {s for item in inputs if item.premise.from_goal for _, atom in item.clause for s in atom}
        self.variables = -min(0, min(self.uses, default=0))
        self.has_equality = EQUALITY in self.uses
        self.commuting = commuting_symbols(inputs) if self.has_equality else set()
        # Symbols that are invented later, for another goal or for a proof, are none of these clauses'.
        self.arities = list(signature.arities)

    @cached_property
    def distances(self) -> tuple[dict[int, int], dict[int, int]]:
        """For the symbols near the goal, how near, and likewise for the premises, by their `id`.

        As in `relevance.py`, a premise leads from its rarest symbols to its others.
        """
        groups: dict[int, set[int]] = {}
        for item in self.inputs:
            groups.setdefault(id(item.premise), set()).update(*[atom for _, atom in item.clause])
        spread = Counter([symbol for group in groups.values() for symbol in group])
        triggers = {}
        for key, group in groups.items():
            own = [symbol for symbol in group if symbol > ANSWER and symbol not in self.signature.invented]
            most = TOLERANCE * min(map(spread.__getitem__, own), default=0)
            triggers[key] = [symbol for symbol in own if spread[symbol] <= most]
        symbols = dict.fromkeys(self.in_goal, 0)
        premises = {id(item.premise): 0 for item in self.inputs if item.premise.from_goal}
        for distance in range(1, FURTHEST):
            reached = [key for key, rarest in triggers.items() if not rarest or not symbols.keys().isdisjoint(rarest)]
            premises = dict.fromkeys(reached, distance) | premises
            symbols = {symbol: distance for key in reached for symbol in groups[key]} | symbols
        return symbols, premises

    @cached_property
    def remoteness(self) -> list[int]:
        """Each clause's distance from the goal."""
        return [self.distances[1].get(id(item.premise), FURTHEST) for item in self.inputs]

    @cached_property
    def traits(self) -> list[tuple[int, int, bool]]:
        """For each symbol its distance from the goal, its rarity in bits, and whether it is invented."""
        near, total, invented = self.distances[0], self.uses.total(), self.signature.invented
        return [
            (near.get(symbol, FURTHEST), (total // (1 + self.uses[symbol])).bit_length(), symbol in invented)
            for symbol in range(len(self.arities))
        ]

    def symbol_table(self, strategy: Strategy) -> list[tuple[int, int, int, int, int, bool]]:
        """For each symbol its arity, weight, rank, two costs, and whether it commutes."""
        arities, uses, in_goal, invented = self.arities, self.uses, self.in_goal, self.signature.invented
        keys: dict[str, Callable[[int], tuple[int, ...]]] = {
            "rarity": lambda s: (arities[s] > 0, -uses[s], arities[s]),
            "arity": lambda s: (arities[s], -uses[s]),
            "unary": lambda s: (arities[s] == 1, arities[s], -uses[s]),
            "frequency": lambda s: (arities[s] > 0, uses[s]),
            "goal": lambda s: (s not in in_goal, -uses[s]),
            "order": lambda s: (s not in invented, s),
            "invented": lambda s: (s in invented, arities[s] > 0, -uses[s]),
            "distance": lambda s: (arities[s] > 0, self.distances[0].get(s, FURTHEST), -uses[s]),
            "nearness": lambda s: (arities[s] > 0, -self.distances[0].get(s, FURTHEST), -uses[s]),
        }
        ranks = {symbol: rank for rank, symbol in enumerate(sorted(range(len(arities)), key=keys[strategy.precedence]))}
        weights = [1] * len(arities)
        if strategy.weights == "arity":
            weights = [min(arity + 1, HEAVIEST_SYMBOL) for arity in arities]
        elif strategy.weights == "rarity":
            rarities = {number: rank for rank, number in enumerate(sorted({*uses.values(), 0}, reverse=True), 1)}
            weights = [min(rarities[uses[s]], HEAVIEST_SYMBOL) if arity else 1 for s, arity in enumerate(arities)]
        near = self.distances[0] if strategy.distance_cost else {}
        table = []
        for symbol, arity in enumerate(arities):
            cost = strategy.goal_symbol_cost if symbol in in_goal or symbol == EQUALITY else SYMBOL_COST
            if symbol != EQUALITY:
                cost += strategy.distance_cost * near.get(symbol, FURTHEST)
            table.append((arity, weights[symbol], ranks[symbol], SYMBOL_COST, cost, symbol in self.commuting))
        return table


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
