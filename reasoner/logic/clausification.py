"""Clause form for the prover: satisfiable just when the formula is, and of a size linear in it.

Quantifiers are moved inward, a Skolem function takes only the variables that its subformula has, and a subformula is
given a name wherever distributing would multiply the clauses too much. `normal_forms.py` has the textbook's method.
"""

from functools import partial
from itertools import count, product

from reasoner.core.limits import Limits
from reasoner.logic.clauses import ANSWER, Flat, Input, Literal, Premise, Signature, normalised
from reasoner.logic.introductions import Conversion, Introduction, as_formula
from reasoner.logic.parts import ALL_OF, ATOM, EVERY, SAME, Part, all_of, atom_part, every, negated
from reasoner.syntax.formulas import And, Atom, Exists, ForAll, Formula, Iff, Implies, Not, Or, Truth

# A disjunction is multiplied out only while that gives few clauses. Otherwise a part gets a name (Tseitin).
LONG_ROW = 16
MOST_DISTRIBUTED = 16
Signs = tuple[bool, ...]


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
        self.introductions: list[Introduction] = []

    def clausify(self, premise: Premise, asked: tuple[str, ...] = ()) -> list[Input]:
        """Each clause also gets an answer literal, if there are free variables whose values are `asked`."""
        self.limits.poll()
        self.scope.clear()
        self.definitions.clear()
        self.introductions = []
        whole = self.convert(premise.formula, (True,))
        answer = [(True, (ANSWER, *[self.scope[name] for name in asked]))] if asked else []
        found = [(literals + answer, False) for literals in self.clauses(whole, True, {})]
        for name, part, signs in self.definitions:
            for sign in signs:
                found += [([(not sign, name), *literals], True) for literals in self.clauses(part, sign, {})]
        kept = {clause: own for own in found if (clause := normalised(own[0])) is not None}
        conversion = None
        if self.introductions:
            conversion = Conversion(whole, self.introductions, {clause: own[0] for clause, own in kept.items()})
        return [Input(clause, premise, defines, conversion) for clause, (_, defines) in kept.items()]

    def introduce(self, step: Introduction) -> None:
        """Keep a step that is not an equivalence, for `introductions.verify` and for the proof's last lines."""
        self.introductions.append(step)
        for term in step.terms:
            self.signature.meanings[term[0]] = partial(as_formula, step, self.signature)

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
        self.introduce(Introduction((name,), part, {}, True))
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
                terms = tuple([(self.signature.invent("sk", len(outer), False), *arguments) for _ in part.symbols])
                self.introduce(Introduction(terms, part, values, False))
                values = values | dict(zip(part.symbols, terms, strict=True))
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
