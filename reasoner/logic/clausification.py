"""Clause form for the prover: satisfiable just when the formula is, and of a size linear in it.

Quantifiers are moved inward, a Skolem function takes only the variables that its subformula has, and a subformula is
given a name wherever distributing would multiply the clauses too much. `normal_forms.py` has the textbook's method.
"""

from functools import partial
from itertools import count, product
from math import prod
from typing import NamedTuple

from reasoner.core.limits import Limits
from reasoner.logic.clauses import ANSWER, Flat, Input, Literal, Premise, Signature, letter, normalised
from reasoner.syntax.formulas import And, Atom, Exists, ForAll, Formula, Iff, Implies, Not, Or, Truth, joined

# A disjunction is multiplied out only while that gives few clauses. Otherwise a part gets a name (Tseitin).
LONG_ROW = 16
MOST_DISTRIBUTED = 16
ATOM, ALL_OF, SAME, EVERY = range(4)
Signs = tuple[bool, ...]


class Part(NamedTuple):
    """A formula over ∧, ↔ and ∀, or its negation. `sizes[sign]` is how many clauses that sign of it would make."""

    kind: int
    positive: bool
    parts: tuple["Part", ...]
    symbols: Flat
    free: frozenset[int]
    sizes: tuple[int, int]


def negated(part: Part) -> Part:
    return Part(part.kind, not part.positive, part.parts, part.symbols, part.free, part.sizes[::-1])


def atom_part(flat: Flat) -> Part:
    return Part(ATOM, True, (), flat, frozenset([symbol for symbol in flat if symbol < 0]), (1, 1))


def all_of(parts: list[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    free = frozenset[int]().union(*[part.free for part in parts])
    sizes = prod(part.sizes[0] for part in parts), sum(part.sizes[1] for part in parts)
    return Part(ALL_OF, True, tuple(parts), (), free, sizes)


def every(variables: Flat, body: Part) -> Part:
    """∀, over only those members of a conjunction or disjunction that need it."""
    variables = tuple(variable for variable in variables if variable in body.free)
    if not variables:
        return body
    if body.kind == ALL_OF and (outside := [part for part in body.parts if part.free.isdisjoint(variables)]):
        inside = all_of([part for part in body.parts if not part.free.isdisjoint(variables)])
        if body.positive:
            return all_of([*outside, every(variables, inside)])
        return negated(all_of([*outside, negated(every(variables, negated(inside)))]))
    return Part(EVERY, True, (body,), variables, body.free.difference(variables), body.sizes)


def definition(signature: Signature, name: Flat, meaning: Part) -> Formula:
    """What a new name stands for, to show with a proof."""
    letters: dict[int, str] = {}

    def name_of(variable: int) -> str:
        return letters.setdefault(variable, letter(len(letters)))

    def formula(part: Part) -> Formula:
        if part.kind == ATOM:
            signature.christen(part.symbols)
            return signature.atom(part.symbols, name_of) if part.positive else Not(formula(negated(part)))
        if part.kind == SAME:
            return Iff(*map(formula, part.parts)) if part.positive else Not(formula(negated(part)))
        names = tuple(map(name_of, part.symbols))
        inner = [formula(own if part.positive else negated(own)) for own in part.parts]
        if part.kind == EVERY:
            return (ForAll if part.positive else Exists)(names, inner[0])
        return joined(And if part.positive else Or, inner)

    return Iff(signature.atom(name, name_of), formula(meaning))


class Variables(dict[str, int]):
    """The variables in scope. A free one is numbered when it is first met."""

    def __init__(self, serials: "count[int]") -> None:
        self.serials = serials

    def __missing__(self, name: str) -> int:
        return self.setdefault(name, ~next(self.serials))


class Clausifier:
    """Turns premises into clauses, with Skolem functions for ∃ and new names for large parts."""

    def __init__(self, signature: Signature, limits: Limits) -> None:
        self.signature = signature
        self.limits = limits
        self.serials = count()
        self.scope = Variables(self.serials)
        self.definitions: list[tuple[Flat, Part, Signs]] = []

    def clausify(self, premise: Premise, asked: tuple[str, ...] = ()) -> list[Input]:
        """Each clause also gets an answer literal, if there are free variables whose values are `asked`."""
        self.limits.poll()
        self.scope.clear()
        self.definitions.clear()
        whole = self.convert(premise.formula, (True,))
        answer = [(True, (ANSWER, *[self.scope[name] for name in asked]))] if asked else []
        found = [(literals + answer, False) for literals in self.clauses(whole, True, {})]
        for name, part, signs in self.definitions:
            for sign in signs:
                found += [([(not sign, name), *literals], True) for literals in self.clauses(part, sign, {})]
        kept = {clause: defines for literals, defines in found if (clause := normalised(literals)) is not None}
        return [Input(clause, premise, defines) for clause, defines in kept.items()]

    def convert(self, formula: Formula, signs: Signs) -> Part:
        """`signs` are those with which the formula occurs."""
        if isinstance(formula, Atom):
            flat = [self.signature.number(formula.name, len(formula.args), True)]
            for term in formula.args:
                self.signature.flatten(term, self.scope, flat)
            return atom_part(tuple(flat))
        opposite = signs if len(signs) == 2 else (not signs[0],)
        match formula:
            case Not(body):
                return negated(self.convert(body, opposite))
            case And(parts):
                return self.conjoin([self.convert(part, signs) for part in parts], signs)
            case Or(parts):
                return negated(self.conjoin([negated(self.convert(part, signs)) for part in parts], opposite))
            case Implies(left, right):
                return negated(
                    self.conjoin([self.convert(left, opposite), negated(self.convert(right, signs))], opposite)
                )
            case Iff(left, right):
                return self.equate(self.convert(left, (False, True)), self.convert(right, (False, True)), signs)
            case ForAll(names, body) | Exists(names, body):
                outer = {name: self.scope.pop(name) for name in names if name in self.scope}
                variables = tuple([self.scope[name] for name in dict.fromkeys(names)])
                inner = self.convert(body, signs)
                for name in set(names):
                    del self.scope[name]
                self.scope.update(outer)
                if isinstance(formula, ForAll):
                    return every(variables, inner)
                return negated(every(variables, negated(inner)))
            case Truth(value):
                return all_of([]) if value else negated(all_of([]))

    def conjoin(self, members: list[Part], signs: Signs) -> Part:
        parts = [p for part in members for p in (part.parts if part.kind == ALL_OF and part.positive else (part,))]
        if any(part.sizes == (0, 1) and part.kind == ALL_OF and not part.parts for part in parts):
            return negated(all_of([]))
        if False in signs:
            # Every clause has a literal from each part, so a long row may be distributed less.
            total = sum(part.sizes[0] for part in parts)
            size, most = 1, max(MOST_DISTRIBUTED, min(total, total * LONG_ROW // (len(parts) or 1)))
            for index in sorted(range(len(parts)), key=lambda index: parts[index].sizes[0]):
                if size * parts[index].sizes[0] > most:
                    parts[index] = self.named(parts[index], signs)
                size *= max(1, parts[index].sizes[0])
        return all_of(parts)

    def equate(self, left: Part, right: Part, signs: Signs) -> Part:
        while True:
            (a, b), (c, d) = left.sizes, right.sizes
            sizes = b * d + a * c, a * d + b * c
            if max(sizes[sign] for sign in signs) <= max(MOST_DISTRIBUTED, a + b + c + d):
                return Part(SAME, True, (left, right), (), left.free | right.free, sizes)
            if a + b > c + d:
                left = self.named(left, (False, True))
            else:
                right = self.named(right, (False, True))

    def named(self, part: Part, signs: Signs) -> Part:
        name = (self.signature.invent("def", len(part.free), True), *sorted(part.free, reverse=True))
        self.definitions.append((name, part, signs))
        self.signature.meanings[name[0]] = partial(definition, self.signature, name, part)
        return atom_part(name)

    def clauses(self, part: Part, sign: bool, values: dict[int, Flat]) -> list[list[Literal]]:
        """`values` are the Skolem terms of the existential variables in scope."""
        if not part.sizes[sign]:
            return []
        sign = sign == part.positive
        if part.kind == ATOM:
            flat = part.symbols
            if values and part.free:
                flat = tuple([inner for symbol in flat for inner in values.get(symbol, (symbol,))])
            return [[(sign, flat)]]
        if part.kind == EVERY:
            if not sign:
                outer = {s for variable in part.free for s in values.get(variable, (variable,)) if s < 0}
                arguments = sorted(outer, reverse=True)
                values = values | {
                    v: (self.signature.invent("sk", len(outer), False), *arguments) for v in part.symbols
                }
            return self.clauses(part.parts[0], sign, values)
        if part.kind == SAME:
            left, right = part.parts
            rows = [[(left, False), (right, sign)], [(left, True), (right, not sign)]]
        else:
            rows = [[(member, True)] for member in part.parts] if sign else [[(member, False) for member in part.parts]]
        found: list[list[Literal]] = []
        for row in rows:
            choices = product(*[self.clauses(member, wanted, values) for member, wanted in row])
            found += [[literal for clause in choice for literal in clause] for choice in choices]
        if len(found) > MOST_DISTRIBUTED:
            self.limits.poll()
        return found
