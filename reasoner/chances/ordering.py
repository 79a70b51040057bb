"""Orders of the chances for a decision diagram, whose size depends on little else.

A diagram must remember, at each level, the atoms that join what is above it to what is below: the *frontier*. So the
ground program is swept like a graph, always taking next the atom that leaves the smallest frontier.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from reasoner.chances.program import GroundProgram
from reasoner.core.limits import Limits

# A frontier this wide is hopeless, however much wider it gets.
WIDEST = 100


class Order(NamedTuple):
    """The chances from the top of the diagram down, and each atom's place in the same sweep."""

    chances: list[int]
    ranks: dict[int, int]
    cost: float


class Sweeps:
    """The graph that is swept. A chance, or an atom that only one chance decides, is the vertex -1 - its number.

    One that is used by a single atom, or by two neighbours as a link of a network is, is no vertex: it rides on a rule.
    """

    def __init__(self, program: GroundProgram, groups: Sequence[Sequence[int]], limits: Limits) -> None:
        self.limits = limits
        self.standing: dict[int, int] = {}  # The vertex for each atom.
        rules: list[list[int]] = []
        for atom in limits.polling(atom for group in groups for atom in group):
            bodies = program.bodies[atom]
            if atom in program.outcomes:
                self.standing[atom] = -1 - program.outcomes[atom][0]
            elif len(parts := {self.standing.get(part, 0) for part in program.parts(atom)}) == 1 and 0 not in parts:
                self.standing[atom] = parts.pop()
            else:
                self.standing[atom] = atom
                rules += ([atom, *map(abs, body)] for body in bodies)
        rules = [list(dict.fromkeys(self.standing[atom] for atom in rule)) for rule in rules]
        company: dict[int, set[frozenset[int]]] = {}
        for rule in rules:
            atoms = frozenset(vertex for vertex in rule if vertex > 0)
            for vertex in rule:
                if vertex < 0:
                    company.setdefault(vertex, set()).add(atoms)
        self.neighbours: dict[int, dict[int, None]] = {}
        self.rules_at: dict[int, list[tuple[list[int], list[int]]]] = {}
        for rule in limits.polling(rules):
            riders = [vertex for vertex in rule if vertex < 0 and len(company[vertex]) == 1]
            head, *others = vertices = [vertex for vertex in rule if vertex > 0 or len(company[vertex]) > 1]
            self.neighbours.setdefault(head, {}).update(dict.fromkeys(others))
            for vertex in others:
                self.neighbours.setdefault(vertex, {})[head] = None
            for vertex in vertices:
                self.rules_at.setdefault(vertex, []).append(([others[0], head] if others else [head], riders))

    def orders(self, roots: Sequence[int]) -> list[Order]:
        """The most promising first. Upside down, an order has the same frontiers but may remember less about them."""
        starts = [self.standing[abs(root)] for root in roots]
        best, other = sorted((self.sweep(starts, tie) for tie in (1, -1)), key=lambda order: order.cost)
        last = max(best.ranks.values(), default=0)
        upside_down = Order(best.chances[::-1], {atom: last - rank for atom, rank in best.ranks.items()}, best.cost)
        return [best, upside_down, *([other] if other.chances != best.chances else [])]

    def sweep(self, starts: Sequence[int], tie: int) -> Order:
        """Ties go to the vertex that was met first if `tie` is 1, which suits grids, or last, which suits trees."""
        neighbours = self.neighbours
        unvisited = {vertex: len(own) for vertex, own in neighbours.items()}
        closes = dict.fromkeys(neighbours, 0)  # How many of the frontier have only this neighbour left.
        met: dict[int, int] = {}
        ranks: dict[int, int] = {}
        chances: dict[int, None] = {}
        clock, width, cost = count(), 0, 0.0

        def offer(vertex: int) -> None:
            growth = (unvisited[vertex] > 0) - closes[vertex]
            heappush(agenda, (growth, met.setdefault(vertex, tie * next(clock)), vertex))

        for start in starts:
            agenda = [(0, 0, start)]
            while agenda:
                if (vertex := heappop(agenda)[2]) in ranks:
                    continue
                if not len(ranks) & 0xFF:
                    self.limits.poll()
                ranks[vertex] = len(ranks)
                if vertex < 0:
                    chances[vertex] = None
                for ends, riders in self.rules_at.get(vertex, ()):
                    if riders and all(end in ranks for end in ends):
                        chances.update(dict.fromkeys(riders))
                own = neighbours.get(vertex, {})
                width += (unvisited.get(vertex, 0) > 0) - closes.get(vertex, 0)
                cost += 2.0 ** min(width, WIDEST)
                for other in own:
                    unvisited[other] -= 1
                for other in (*own, vertex):
                    if other not in ranks:
                        offer(other)
                    elif unvisited.get(other) == 1:
                        last = next(far for far in neighbours[other] if far not in ranks)
                        closes[last] += 1
                        offer(last)
        return Order([-1 - vertex for vertex in chances], ranks, cost)
