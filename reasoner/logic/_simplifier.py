"""Simplification by the active clauses: rewriting, subsumption, and cutting off literals.

A term keeps a link to what it was rewritten to, so each is rewritten once. When a rule is retired, the links that it
made from variants of its own sides move to `history`: its successor would otherwise be rewritten away by them. For the
same reason an equation has no link of its own.

Rewriting is Wos's demodulation. Subsumption is first tried on feature vectors (Schulz, 2004), two words a clause:

    p(f(x))            counts  p: 1, f: 1
    p(a) ∨ q(b)        counts  p: 1, f: 0, …      it has fewer f, so the first cannot subsume it
"""

from cython import NULL, address, bint, cast, declare
from cython.cimports.reasoner.core.native._hashing import scattered
from cython.cimports.reasoner.core.native._meter import Meter, spend
from cython.cimports.reasoner.core.native._types import Address, Bits, Int, Long, Size
from cython.cimports.reasoner.logic._index import Index, entry_at
from cython.cimports.reasoner.logic._inference import ANY_LITERAL, NO_LITERAL, Calculus, draw_up, equation, step_of
from cython.cimports.reasoner.logic._ordering import (
    UNORIENTED, Clauses, Rule, Selection, is_equation, is_rule, is_variable,
)  # fmt: skip
from cython.cimports.reasoner.logic._terms import EQUALITY, MAX_SIZE, Stack, Terms, bit, push, undo

# In the bank's units of work, each about one term visited.
POLL_INTERVAL = declare(Long, 1 << 20)
# Associativity and commutativity need their equations in three variables to sort sums, so those are kept.
SORTING_SIZE = declare(Size, 11)


def measure(features, term):
    features.shapes |= bit(term.symbol)
    shift: Size = 8 * (term.symbol & 7)
    if (features.counts >> shift) & 127 < 127:
        features.counts += bit(shift)
    for index in range(term.arity):
        part = term.args[index]
        if part.symbol >= 0:
            place: Size = index if term.symbol != EQUALITY else 0
            features.shapes |= bit(scattered((term.symbol * 8 + place) * 4099 + part.symbol) >> 20)
            measure(features, part)


def features_of(clause):
    features: Features
    features.shapes = features.counts = 0
    features.clause = clause
    for index in range(clause.count):
        measure(address(features), clause.literals[index].atom)
    return features


class Simplifier:
    """The active clauses, as a means of simplifying others.

    `units` and `others` hold the `Features` of the active clauses. `changed` are those to be processed again.
    """

    def __init__(self, calculus: Calculus, limits):
        self.calculus, self.bank, self.ordering = calculus, calculus.bank, calculus.ordering
        self.heed(limits, POLL_INTERVAL)
        self.rules, self.positives, self.negatives = [Index(self.bank, True) for _ in range(3)]
        self.units, self.others, self.changed, self.frozen, self.provisional = [Stack() for _ in range(5)]
        self.cuts = NO_LITERAL if self.ordering.selection == Selection.LINEAR else ANY_LITERAL
        self.variants, self.history = {}, {}

    def poll(self):
        self.limits.require(self.bank.arena.used + self.calculus.arena.used, "the search for a proof")
        return Meter.poll(self)

    def count_work(self):
        spend(self, self.bank.work - self.counted)
        self.counted = self.bank.work
        return 0

    def normal(self, term, depth):
        """Rewriting can dig without end before anything comes back too large, so it stops at a depth."""
        bank, rules = self.bank, self.rules
        while True:
            while term.rewritten != NULL:
                self.used |= term.assumes
                term = term.rewritten
            if term.symbol < 0 or term.normal_at == rules.stamp or depth > MAX_SIZE:
                return term
            same: Size = 0
            outer: Bits = self.used
            self.used = 0
            for index in range(term.arity):
                part = self.normal(term.args[index], depth + 1)
                same += part == term.args[index]
                push(bank.arguments, part)
            assumes: Bits = self.used
            self.used = outer
            result: Terms = NULL
            rule: Clauses = NULL
            if same < term.arity:
                result = bank.make(term.symbol, term.arity)
            else:
                bank.arguments.size -= same
                for index in range(rules.generalisations(term, term.normal_at)):
                    entry = entry_at(rules, index)
                    rule = entry.clause
                    result = self.rewritten_by(term, rule.literals[0].atom, entry.side, entry.eligible)
                    if result != NULL:
                        assumes = rule.assumes
                        if term.size == entry.term.size:
                            self.variants.setdefault(cast(Size, rule), []).append(cast(Size, term))
                        break
            if result == NULL or result.size > MAX_SIZE:
                term.normal_at = rules.stamp
                return term
            term.rewritten, term.rule, term.linked_at, term.assumes = result, rule, self.clock, assumes
            if assumes:
                push(self.provisional, term)
            self.count_work()

    def rewritten_by(self, term, atom, side, oriented):
        """What one side of the equation rewrites the term to, or NULL."""
        undo(self.bank, 0)
        if not self.bank.match(atom.args[side], term):
            return NULL
        result = self.bank.matched(atom.args[1 - side])
        return result if oriented or (result.size <= MAX_SIZE and self.ordering.greater(term, result)) else NULL

    def sum_hash(self, term, outer):
        """A hash that ignores the order and bracketing under associative and commutative symbols."""
        if term.symbol < 0 or not term.arity:
            return term.hash
        code: Bits = term.symbol
        if self.bank.symbols[term.symbol].commutes:
            code = self.sum_hash(term.args[0], term.symbol) + self.sum_hash(term.args[1], term.symbol)
            return code if outer == term.symbol else scattered(scattered(code) + term.symbol)
        for index in range(term.arity):
            code = scattered(scattered(code) + self.sum_hash(term.args[index], -1))
        return code

    def is_joined(self, atom):
        """Whether the equation's sides differ only by an instance of a unit equation, or in the order of sums."""
        left, right = atom.args[0], atom.args[1]
        if self.has_commutative and left.size == right.size and atom.size > SORTING_SIZE:
            self.bank.work += atom.size
            if self.sum_hash(left, -1) == self.sum_hash(right, -1):
                self.calculus.lost = True
                return True
        while left.symbol == right.symbol:
            differing: Size = -1
            for index in range(left.arity):
                if left.args[index] != right.args[index]:
                    if differing >= 0:
                        return False
                    differing = index
            left, right = left.args[differing], right.args[differing]
            if self.positives.generalisations(equation(self.bank, left, right), 0):
                self.used |= entry_at(self.positives, 0).clause.assumes
                return True
        return False

    def tidied(self, clause):
        """The clause without repeated literals, t ≠ t and x ≠ y, or if it `eliminates` x ≠ t. NULL for a tautology."""
        calculus = self.calculus
        index: Int = 0
        while index < clause.count:
            literal = clause.literals + index
            atom = literal.atom
            useless: bint = False
            if atom.symbol == EQUALITY:
                useless = atom.args[0] == atom.args[1]
                if useless and literal.positive:
                    return NULL
                variables: Size = 0 if useless or literal.positive else is_variable(atom, 0) + is_variable(atom, 1)
                if variables == 2 or (variables and self.eliminates):
                    step = step_of(Rule.EQUALITY_RESOLUTION, clause, index, NULL, 0)
                    shorter = calculus.derive(address(step))
                    if shorter != NULL:
                        clause, index = shorter, 0
                        continue
            self.bank.work += index
            for earlier in range(index):
                other = clause.literals[earlier].atom
                if other == atom or (
                    atom.symbol == other.symbol == EQUALITY
                    and other.args[0] == atom.args[1]
                    and other.args[1] == atom.args[0]
                ):
                    if clause.literals[earlier].positive != literal.positive:
                        return NULL
                    useless = True
            if useless:
                clause = calculus.without(clause, index, NULL)
            else:
                index += 1
        return clause

    def simplified(self, clause):
        """The cheap part, for every new clause: what unit clauses can do. NULL if it is redundant."""
        calculus = self.calculus
        index: Int
        if self.rules.stamp:
            same: Size = 0
            calculus.count = 0
            for index in range(clause.count):
                atom = clause.literals[index].atom
                if atom.symbol != EQUALITY:
                    atom = self.normal(atom, 0)
                else:
                    left, right = self.normal(atom.args[0], 0), self.normal(atom.args[1], 0)
                    if left != atom.args[0] or right != atom.args[1]:
                        atom = equation(self.bank, left, right)
                        if atom.size > MAX_SIZE:
                            atom = clause.literals[index].atom
                same += atom == clause.literals[index].atom
                draw_up(calculus, atom, clause.literals[index].positive)
            if same < clause.count:
                step = step_of(Rule.REWRITING, clause, self.clock, NULL, 0)
                clause = calculus.finish(address(step))
                clause.assumes |= self.used
            calculus.count = 0
        clause = self.tidied(clause)
        index = 0
        while clause != NULL and index < clause.count:
            literal = clause.literals + index
            agreeing = self.positives if literal.positive else self.negatives
            opposing = self.negatives if literal.positive else self.positives
            if self.cuts == ANY_LITERAL and opposing.generalisations(literal.atom, 0):
                clause = calculus.without(clause, index, entry_at(opposing, 0).clause)
                self.used |= clause.assumes
            elif agreeing.generalisations(literal.atom, 0):
                self.used |= entry_at(agreeing, 0).clause.assumes
                return NULL
            elif literal.positive and is_equation(literal) and self.is_joined(literal.atom):
                return NULL
            else:
                index += 1
        return clause

    def reduced(self, clause):
        """All of it, for a clause about to become active."""
        clause = self.simplified(clause)
        if clause == NULL or clause.count < 2:
            return clause
        calculus = self.calculus
        own = features_of(clause)
        active = cast(FeatureArray, self.others.items)
        self.bank.work += self.others.size // 8
        for index in range(self.others.size // 3):
            if at_most(active + index, address(own)):
                general = active[index].clause
                self.bank.work += 3
                if not general.dead and general.count <= clause.count:
                    if calculus.subsumes(general, clause, self.cuts):
                        self.used |= general.assumes
                        if calculus.opposed < 0:
                            return NULL
                        return self.reduced(calculus.without(clause, calculus.opposed, general))
        return clause

    def freeze(self, clause, assumed):
        """The clause has been simplified away. If that assumed more than the clause does, it may be needed again."""
        if assumed & ~clause.assumes:
            push(self.frozen, clause)
            push(self.frozen, cast(Address, assumed & ~clause.assumes))
        return 0

    def unlink(self, term):
        """Forget what the term was rewritten to, but for the sake of the proof."""
        link = self.clock, cast(Size, term.rewritten), cast(Size, term.rule), term.linked_at
        self.history.setdefault(cast(Size, term), []).append(link)
        term.rewritten, term.normal_at = NULL, 0
        self.forgotten += 1
        self.bank.work += 60
        return 0

    def retract(self, components):
        """Undo the simplifications that assumed these. The clauses that they removed go to `changed`."""
        self.clock += 1
        self.bank.work += self.provisional.size + self.frozen.size
        kept: Size = 0
        for index in range(self.provisional.size):
            term = cast(Terms, self.provisional.items[index])
            if term.rewritten != NULL and term.assumes & components:
                self.unlink(term)
            elif term.rewritten != NULL and term.assumes:
                self.provisional.items[kept] = term
                kept += 1
        self.provisional.size, kept = kept, 0
        pairs = self.frozen.items
        for index in range(0, self.frozen.size, 2):
            clause = cast(Clauses, pairs[index])
            if clause.assumes & components:
                continue
            if cast(Bits, pairs[index + 1]) & components:
                push(self.changed, self.calculus.without(clause, NO_LITERAL, NULL))
            else:
                pairs[kept], pairs[kept + 1] = pairs[index], pairs[index + 1]
                kept += 2
        self.frozen.size = kept
        return 0

    def retire(self, clause):
        clause.dead = True
        if is_rule(clause):
            self.clock += 1
            for place in self.variants.pop(cast(Size, clause), ()):
                term = cast(Terms, cast(Size, place))
                if term.rewritten != NULL:
                    self.unlink(term)
        return 0

    def sweep(self, clauses, given):
        """Retire the clauses that the given one subsumes or shortens, and forget the dead."""
        calculus = self.calculus
        active = cast(FeatureArray, clauses.items)
        self.bank.work += clauses.size // 8
        for index in range(clauses.size // 3 - 1, -1, -1):
            if at_most(given, active + index):
                special = active[index].clause
                self.bank.work += 3
                if not special.dead and given.clause.count <= special.count:
                    if calculus.subsumes(given.clause, special, self.cuts):
                        if calculus.opposed >= 0:
                            push(self.changed, calculus.without(special, calculus.opposed, given.clause))
                        self.retire(special)
                        self.freeze(special, given.clause.assumes)
                if special.dead:
                    clauses.size -= 3
                    active[index] = active[clauses.size // 3]
        return 0

    def add(self, clause, subterms):
        """Simplify the active clauses by this one, whose literals are marked, and let it simplify later ones."""
        own = features_of(clause)
        literal = clause.literals
        atom = literal.atom
        self.sweep(self.others, address(own))
        if clause.count == 1 and atom.variables:
            self.sweep(self.units, address(own))
        kept = self.units if clause.count == 1 else self.others
        push(kept, cast(Address, own.shapes))
        push(kept, cast(Address, own.counts))
        push(kept, clause)
        if clause.count > 1:
            return 0
        units = self.positives if literal.positive else self.negatives
        units.add(atom, clause, 0, 0)
        if not is_equation(literal):
            return 0
        units.add(equation(self.bank, atom.args[1], atom.args[0]), clause, 0, 1)
        oriented: bint = literal.smaller != UNORIENTED
        for side in range(2 if literal.positive else 0):
            old = atom.args[side]
            if side == literal.smaller or old.symbol < 0 or atom.args[1 - side].variables & ~old.variables:
                continue
            self.rules.add(old, clause, 0, side).eligible = oriented
            for index in range(subterms.candidates(old, True)):
                entry = entry_at(subterms, index)
                if not entry.clause.dead and self.rewritten_by(entry.term, atom, side, oriented) != NULL:
                    self.retire(entry.clause)
                    push(self.changed, self.calculus.without(entry.clause, NO_LITERAL, NULL))
        return 0
