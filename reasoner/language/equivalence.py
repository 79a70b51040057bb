"""Sorts formulas into classes of equivalent ones.

Each is first evaluated in thousands of small random worlds at once, a bit a world. Formulas that differ there are
certainly not equivalent, so the prover is asked only about the few pairs that do not.
"""

import operator
import random
from functools import reduce

from reasoner.core.limits import Limits
from reasoner.syntax.formulas import EQUALS, And, Atom, Exists, ForAll, Formula, Iff, Implies, Not, Or, Truth, children
from reasoner.syntax.terms import Compound, Term, Variable

# Formulas are first evaluated in this many random worlds, a bit for each. Most that differ show it there.
WORLDS = 6144
EVERYWHERE = (1 << WORLDS) - 1
THINGS = (0, 1)
# Evaluation doubles with each nested quantifier.
MAX_QUANTIFIERS = 10
# For the prover, on two formulas that no world has told apart.
SECONDS_A_PAIR = 2.0


def quantifier_depth(formula: Formula) -> int:
    below = max(map(quantifier_depth, children(formula)), default=0)
    return below + len(formula.names) if isinstance(formula, ForAll | Exists) else below


class Worlds:
    """Small random interpretations, evaluated all at once.

    They share their things and functions. Facts are rare in a third of them, and common in another.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.random = random.Random(0)
        self.facts: dict[object, int] = {}
        self.values: dict[object, int] = {}

    def value(self, term: Term, scope: dict[str, int]) -> int:
        if isinstance(term, Variable):
            return scope[term.name]
        key = (term.name, *[self.value(part, scope) for part in term.args]) if isinstance(term, Compound) else term
        return self.values.setdefault(key, len(self.values) % len(THINGS))

    def fact(self, key: object) -> int:
        if key not in self.facts:
            third = WORLDS // 3
            a, b, c, d, e = (self.random.getrandbits(third) for _ in range(5))
            self.facts[key] = (a & b) << 2 * third | c << third | d | e
        return self.facts[key]

    def where(self, formula: Formula, scope: dict[str, int]) -> int:
        """The worlds in which the formula is true."""
        match formula:
            case Truth(value):
                return EVERYWHERE * value
            case Atom(name, args):
                things = [self.value(term, scope) for term in args]
                return EVERYWHERE * (len(set(things)) == 1) if name == EQUALS else self.fact((name, *things))
            case ForAll(names, body) | Exists(names, body):
                self.limits.poll()
                rest = type(formula)(names[1:], body) if names[1:] else body
                parts = [self.where(rest, scope | {names[0]: thing}) for thing in THINGS]
            case _:
                parts = [self.where(part, scope) for part in children(formula)]
        if isinstance(formula, Or | Exists | And | ForAll):
            return reduce(operator.or_ if isinstance(formula, Or | Exists) else operator.and_, parts)
        negated = EVERYWHERE ^ parts[0]
        if isinstance(formula, Not):
            return negated
        return negated | parts[1] if isinstance(formula, Implies) else negated ^ parts[1]


class Classes:
    """Formulas grouped by equivalence.

    `undecided` are the pairs that were kept apart only because the prover could not tell.
    """

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.worlds = Worlds(limits)
        self.members: dict[int | None, list[Formula]] = {}
        self.undecided: list[tuple[Formula, Formula]] = []

    def add(self, formula: Formula) -> Formula | None:
        """An earlier formula that is equivalent. If there is none, this one begins a class."""
        mark = self.worlds.where(formula, {}) if quantifier_depth(formula) <= MAX_QUANTIFIERS else None
        marks = list(self.members) if mark is None else [mark, None]
        for other in (other for key in marks for other in self.members.get(key, ())):
            if other == formula or self.equivalent(other, formula):
                return other
        self.members.setdefault(mark, []).append(formula)
        return None

    def equivalent(self, one: Formula, other: Formula) -> bool:
        from reasoner.logic.prover import prove

        status = prove(Iff(one, other), limits=self.limits.within(SECONDS_A_PAIR)).status
        self.limits.poll()
        if status == "unknown":
            self.undecided.append((one, other))
        return status == "proved"
