"""Weighted model counting on a compiled decision diagram.

Node 0 is false and node 1 true. Every other node asks one chance, and has a child for each of its outcomes:

    a ∨ b      node 2: chance b → (1, 0)      node 3: chance a → (1, 2)      P(3) = P(a) · 1 + P(¬a) · P(2)

A chance that a path skips does not matter there, and its weights sum to 1.
"""

from collections.abc import Iterable, Mapping, Sequence
from operator import mul
from random import Random

from reasoner.core.limits import Limits
from reasoner.core.numbers import Number

# The weight of each outcome, by chance.
Weights = Mapping[int, Sequence[Number]]


class Circuit:
    """Children come before their parents."""

    def __init__(self) -> None:
        self.chances = [-1, -1]
        self.children: list[Sequence[int]] = [(), ()]

    def add(self, chance: int, children: Sequence[int]) -> int:
        self.chances.append(chance)
        self.children.append(children)
        return len(self.chances) - 1

    def below(self, roots: Iterable[int]) -> list[int]:
        """The nodes that these lead to, children first, without false and true."""
        seen = set(roots)
        level = set(seen)
        while level:
            level = {child for node in level for child in self.children[node]} - seen
            seen |= level
        return sorted(seen - {0, 1})

    def sums(self, nodes: Sequence[int], weights: Weights, one: Number, limits: Limits) -> dict[int, Number]:
        """Each node's probability."""
        values = {0: one - one, 1: one}
        chances, children, value = self.chances, self.children, values.__getitem__
        for node in limits.polling(nodes):
            values[node] = sum(map(mul, weights[chances[node]], map(value, children[node])))
        return values

    def likeliest(self, root: int, weights: Weights, one: Number, limits: Limits) -> dict[int, int]:
        """The outcome of every chance in the likeliest world that satisfies the root. Ties go to the first."""
        # A chance that is skipped takes its best outcome, so each weight is measured against that.
        shares = {chance: [weight / max(own) for weight in own] for chance, own in weights.items()}
        values, best = {0: one - one, 1: one}, {}
        for node in limits.polling(self.below([root])):
            ways = [*map(mul, shares[self.chances[node]], map(values.__getitem__, self.children[node]))]
            values[node] = max(ways)
            best[node] = ways.index(values[node])
        world = {chance: own.index(max(own)) for chance, own in shares.items()}
        while root > 1:
            world[self.chances[root]] = best[root]
            root = self.children[root][best[root]]
        return world

    def drawn(self, root: int, weights: Weights, sums: Mapping[int, Number], random: Random) -> dict[int, int]:
        """The outcomes along one path from the root, which is taken with its probability given the root."""
        world = {}
        while root > 1:
            chance, children = self.chances[root], self.children[root]
            ways = [
                float(weight * sums[child] / sums[root])
                for weight, child in zip(weights[chance], children, strict=True)
            ]
            (world[chance],) = random.choices(range(len(ways)), ways)
            root = children[world[chance]]
        return world

    def expected_counts(
        self, nodes: Sequence[int], times: Mapping[int, int], weights: Weights, sums: Mapping[int, Number]
    ) -> dict[int, list[float]]:
        """How often each outcome is expected to have been taken, when each root in `times` was seen that often."""
        flows = {node: float(times.get(node, 0)) for node in (0, 1, *nodes)}
        counts = {chance: [0.0] * len(own) for chance, own in weights.items()}
        for node in reversed(nodes):
            if flow := flows[node]:
                chance = self.chances[node]
                for outcome, child in enumerate(self.children[node]):
                    share = flow * float(weights[chance][outcome] * sums[child] / sums[node])
                    counts[chance][outcome] += share
                    flows[child] += share
        return counts
