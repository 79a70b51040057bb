"""The likeliest proofs of a literal, and bounds on its probability from them.

A proof is a set of outcomes and negated atoms that together make the literal true. Each atom keeps only its few best,
which are made from the best of its bodies' atoms (Huang et al., Scallop, 2021). So a proof that is missing may
in rare cases be likelier than the last that is found.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from reasoner.chances.inference import Conditional, Inference
from reasoner.chances.program import FALSE, TRUE, Body, Chance, GroundProgram
from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.probability.problem import ImpossibleEvidence

# Minus the logarithm of its probability; and, as bits, the literals that it has and those that it rules out.
Proof = tuple[float, int, int]
Side = Callable[[int], int]
# The cost of an outcome whose weight is a symbol, or 0.
UNKNOWN_COST, IMPOSSIBLE_COST = math.log(2), 1000.0
# Bounds use the chances of this many proofs, and this many others near the question, and then twice as many each time.
BOUNDING_PROOFS, FIRST_NEAR = 3, 16
BOUNDING_MEMORY = 64 << 20


def ones(bits: int) -> Iterator[int]:
    while bits:
        yield (place := bits.bit_length() - 1)
        bits ^= 1 << place


class Proofs:
    """Finds up to `most` proofs of each atom."""

    def __init__(self, program: GroundProgram, groups: Sequence[Sequence[int]], most: int, limits: Limits) -> None:
        self.program, self.most, self.limits = program, most, limits
        self.literals: list[int] = []  # By bit.
        self.costs: list[float] = []
        self.bits: dict[int, int] = {}
        self.best: dict[int, list[Proof]] = {}
        limits.require(most * len(groups) * len(program.chances) // 8, "the list of proofs")
        for group in groups:
            if group[0] in program.outcomes:
                continue
            self.best |= dict.fromkeys(group, [])
            # A pass improves some proof or is the last. As dropping one can bring another back, they are counted too.
            for _ in range(len(group) + most if program.is_cyclic(group) else 1):
                if not [atom for atom in reversed(group) if self.improve(atom)]:
                    break

    def bit(self, literal: int) -> int:
        if literal not in self.bits:
            self.bits[literal] = len(self.literals)
            self.literals.append(literal)
            self.costs.append(self.cost(literal))
        return 1 << self.bits[literal]

    def cost(self, literal: int) -> float:
        atom = abs(literal)
        if atom not in self.program.outcomes:
            return UNKNOWN_COST
        chance, outcome = self.program.outcomes[atom]
        if hasattr(weight := self.program.chances[chance].weights[outcome], "free_symbols"):
            return UNKNOWN_COST
        share = float(weight if literal > 0 else 1 - weight)
        return -math.log(share) if share > 0 else IMPOSSIBLE_COST

    def of(self, literal: int) -> list[Proof]:
        program = self.program
        literal = program.as_leaf(literal)
        if literal > 0 and literal not in program.outcomes:
            return self.best[literal]
        if literal == FALSE:
            return []
        rivals = program.chances[program.outcomes[literal][0]].leaves if literal > 0 else ()
        barred = sum(self.bit(rival) for rival in rivals if rival != literal) | self.bit(-literal)
        return [(self.cost(literal), self.bit(literal), barred)]

    def improve(self, atom: int) -> bool:
        found = list(self.best[atom])
        for body in self.limits.polling(self.program.bodies[atom]):
            joined: list[Proof] = [(0.0, 0, 0)]
            for literal in body:
                joined = self.fewest([*self.joins(joined, self.of(literal))])
            found += joined
        earlier, self.best[atom] = self.best[atom], self.fewest(found)
        return [proof[1] for proof in earlier] != [proof[1] for proof in self.best[atom]]

    def joins(self, these: list[Proof], those: list[Proof]) -> Iterator[Proof]:
        for cost, has, barred in these:
            for other_cost, other_has, other_barred in those:
                if not has & other_barred:
                    shared = sum(self.costs[place] for place in ones(has & other_has))
                    yield cost + other_cost - shared, has | other_has, barred | other_barred

    def fewest(self, proofs: list[Proof]) -> list[Proof]:
        """The best, without any that has all of another."""
        kept: list[Proof] = []
        for proof in sorted(proofs, key=lambda own: (round(own[0], 9), own[1].bit_count(), own[1])):
            if len(kept) < self.most and all(other[1] & ~proof[1] for other in kept):
                kept.append(proof)
        return kept

    def bodies(self, literal: int) -> list[Body]:
        return [tuple(sorted((self.literals[at] for at in ones(has)), key=abs)) for _, has, _ in self.of(literal)]


def bounds(question: Conditional, limits: Limits) -> tuple[float, float]:
    """For the one literal that is asked. They tighten until the time or a share of the memory is used up."""
    program, (asked,) = question.program, question.asked
    limits = limits.around(Limits(memory=min(limits.memory, BOUNDING_MEMORY)))
    lowest, highest = 0.0, 1.0
    with suppress(LimitReached, ImpossibleEvidence):
        near = nearest_chances(program, [asked, *question.given])
        proofs = Proofs(program, question.groups, BOUNDING_PROOFS, limits)
        leaves = (abs(part) for root in (asked, *question.given) for body in proofs.bodies(root) for part in body)
        proving = {program.outcomes[leaf][0] for leaf in leaves if leaf in program.outcomes}
        count = FIRST_NEAR
        while count < 2 * len(near):
            doubled, sure, maybe = three_valued(question, proving.union(near[:count]))
            with_it, without_it = ([literal, *question.given] for literal in (asked, -asked))
            goals = [doubled.any_of([map(side, goal)]) for goal in (with_it, without_it) for side in (sure, maybe)]
            least, most, least_against, most_against = Conditional(
                Inference(), doubled, goals, (), False, limits
            ).probabilities("diagram")[0]
            lowest = max(lowest, float(least / (least + most_against)) if least else 0.0)
            highest = min(highest, float(most / (most + least_against)) if least_against else 1.0)
            count *= 2
    return lowest, highest


def nearest_chances(program: GroundProgram, roots: Sequence[int]) -> list[int]:
    seen = dict.fromkeys(map(abs, roots))
    pending = deque(seen)
    while pending:
        for part in program.parts(pending.popleft()):
            if part not in seen:
                seen[part] = None
                pending.append(part)
    return program.chances_in([atom] for atom in seen)


def three_valued(question: Conditional, known: set[int]) -> tuple[GroundProgram, Side, Side]:
    """The program in which only these chances are drawn, and two functions from the question's literals to its own.

    The first gives one that holds only if the literal does, however the other chances fall. The second gives one that
    holds if it might.
    """
    program, doubled = question.program, GroundProgram()
    sides: dict[int, tuple[int, int]] = {TRUE: (TRUE, TRUE)}
    for number in program.chances_in(question.groups):
        chance = program.chances[number]
        if number in known:
            doubled.add_chance(copy := Chance(chance.heads, chance.weights, []))
            sides |= {leaf: (own, own) for leaf, own in zip(chance.leaves, copy.leaves, strict=True)}
        else:
            sides |= dict.fromkeys(chance.leaves, (FALSE, TRUE))

    def sure(literal: int) -> int:
        return sides[literal][0] if literal > 0 else -sides[-literal][1]

    def maybe(literal: int) -> int:
        return -sure(-literal)

    for group in question.groups:
        atoms = [atom for atom in group if atom not in sides]
        sides |= {atom: (doubled.new_atom(""), doubled.new_atom("")) for atom in atoms}
        for atom in atoms:
            for body in program.bodies[atom]:
                doubled.add_rule(sure(atom), map(sure, body))
                doubled.add_rule(maybe(atom), map(maybe, body))
    return doubled, sure, maybe
