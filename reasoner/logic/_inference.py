"""The superposition calculus. σ is a most general unifier.

resolution            C ∨ A,  D ∨ ¬B          ⇒  (C ∨ D)σ                 σ unifies A and B
factoring             C ∨ A ∨ B               ⇒  (C ∨ A)σ                 σ unifies A and B
superposition         C ∨ l = r,  D[u]        ⇒  (C ∨ D[r])σ              σ unifies l and u; every uσ is replaced
equality resolution   C ∨ s ≠ t               ⇒  Cσ                       σ unifies s and t
equality factoring    C ∨ s = t ∨ u = v       ⇒  (C ∨ t ≠ v ∨ u = v)σ     σ unifies s and u

The calculus is Bachmair and Ganzinger's, 1994. A clause is an array of literals after the `Step` that made it:

    ¬man(x) ∨ mortal(x)      | step: INPUT | count 2 | man(x), negative | mortal(x), positive |

A conclusion is drawn up in `draft`, and copied to the arena only if it is kept.
"""

from cython import NULL, address, bint, cast, declare, sizeof
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.core.native._memory import Arena
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.logic._ordering import UNORIENTED, Clause, Clauses, Literal, Ordering, Rule, is_equation
from cython.cimports.reasoner.logic._terms import EQUALITY, MAX_SIZE, Bank, slot_of, undo

# Subsumption is NP-complete, and giving up on it loses nothing but speed.
MAX_ATTEMPTS = declare(Size, 3000)


class Calculus:
    """Makes the conclusions of inferences, and tests subsumption.

    `lost` says that a conclusion was too large to keep, so that saturation no longer shows satisfiability.
    """

    def __init__(self, bank: Bank, ordering: Ordering, max_variables: Size):
        self.bank, self.ordering, self.max_variables = bank, ordering, max_variables
        self.arena = Arena()

    def finish(self, step):
        """The clause with the drafted literals."""
        clause = cast(Clauses, self.arena.take(sizeof(Clause) + (self.count - 1) * sizeof(Literal)))
        clause.step, clause.count, clause.lineage = step[0], self.count, NULL
        clause.dead = clause.taken = clause.selects = False
        clause.from_goal = (step.left != NULL and step.left.from_goal) or (step.right != NULL and step.right.from_goal)
        clause.assumes = 0 if step.left == NULL else step.left.assumes
        if step.right != NULL:
            clause.assumes |= step.right.assumes
        memcpy(clause.literals, self.draft, self.count * sizeof(Literal))
        self.bank.work += 10
        self.count = 0
        return clause

    def carry(self, clause, side, omitted):
        for index in range(clause.count):
            if index != omitted:
                draw_up(self, self.bank.instance(clause.literals[index].atom, side), clause.literals[index].positive)
        return 0

    def size_under(self, term, side):
        """The size of the term's instance, without making it. Past the limit it is not exact."""
        while term.symbol < 0:
            slot = slot_of(self.bank, term, side)
            if slot.value == NULL:
                return 1
            term, side = slot.value, slot.side
        if not term.variables:
            return term.size
        self.bank.work += 1
        self.attempts += 1
        size: Size = 1
        for index in range(term.arity if self.attempts < MAX_SIZE else 0):
            size += self.size_under(term.args[index], side)
        return size

    def is_too_large(self, step):
        """Whether a resolvent or superposition, for which the unifier is ready, would pass `size_limit`."""
        if not self.size_limit:
            return False
        self.attempts = 0
        size: Size = 0
        for index in range(step.left.count):
            atom = step.left.literals[index].atom
            if index != step.first:
                size += self.size_under(atom, 0)
            elif step.rule == Rule.SUPERPOSITION:
                size += self.size_under(atom.args[1 - step.first_side], 0) - self.size_under(step.target, 1)
        for index in range(step.right.count):
            if index != step.second or step.rule == Rule.SUPERPOSITION:
                size += self.size_under(step.right.literals[index].atom, 1)
        self.lost = self.lost or size > self.size_limit
        return size > self.size_limit

    def derive(self, step):
        """The step's conclusion, or NULL if it has none. The unifier stays in the bank, until `reset`."""
        bank = self.bank
        bank.reset()
        self.count = 0
        left = step.left
        literal = left.literals + step.first
        atom = literal.atom
        other = (left if step.right == NULL else step.right).literals + step.second
        if step.rule == Rule.RESOLUTION:
            if step.first_side:
                atom = equation(bank, atom.args[1], atom.args[0])
            if not bank.unify(atom, 0, other.atom, 1) or self.is_too_large(step):
                return NULL
            self.carry(left, 0, step.first)
            self.carry(step.right, 1, step.second)
        elif step.rule == Rule.FACTORING:
            if not bank.unify(other.atom, 0, atom, 0):
                return NULL
            self.carry(left, 0, step.second)
        elif step.rule == Rule.EQUALITY_RESOLUTION:
            if not bank.unify(atom.args[0], 0, atom.args[1], 0):
                return NULL
            self.carry(left, 0, step.first)
        else:
            factoring: bint = step.rule == Rule.EQUALITY_FACTORING
            if not bank.unify(atom.args[step.first_side], 0, step.target, 0 if factoring else 1):
                return NULL
            if not factoring and self.is_too_large(step):
                return NULL
            old = bank.instance(atom.args[step.first_side], 0)
            new = bank.instance(atom.args[1 - step.first_side], 0)
            if bank.fuel < 0 or max(old.size, new.size) > MAX_SIZE:
                self.lost = True
                return NULL
            if literal.smaller == UNORIENTED and (old == new or self.ordering.greater(new, old)):
                return NULL
            if factoring:
                draw_up(self, equation(bank, new, bank.instance(other.atom.args[1 - step.second_side], 0)), False)
            else:
                self.carry(step.right, 1, NO_LITERAL)
                into = self.draft[step.second].atom
                if is_equation(other) and other.smaller == UNORIENTED and into.size <= MAX_SIZE:
                    if self.ordering.greater(into.args[1 - step.second_side], into.args[step.second_side]):
                        self.count = 0
                        return NULL
                for index in range(self.count):
                    if self.draft[index].atom.size <= MAX_SIZE:
                        self.draft[index].atom = bank.replaced(self.draft[index].atom, old, new)
            self.carry(left, 0, step.first)
        fits: bint = bank.fuel >= 0 and self.count <= MAX_LITERALS and bank.renamed.size <= self.max_variables
        for index in range(self.count):
            fits = fits and self.draft[index].atom.size <= MAX_SIZE
        if not fits:
            self.lost = True
            self.count = 0
            return NULL
        return self.finish(step)

    def without(self, clause, omitted, reason):
        """The clause less one literal, which `reason` cuts off. With no reason it must be repeated, or t ≠ t."""
        for index in range(clause.count):
            if index != omitted:
                draw_up(self, clause.literals[index].atom, clause.literals[index].positive)
        step = step_of(Rule.COPY if reason == NULL else Rule.CUT, clause, omitted, reason, 0)
        return self.finish(address(step))

    def subsumes(self, general, special, opposable):
        """Whether an instance of `general` is part of `special`. The bindings stay in the bank.

        `opposable` is the literal of `special` that must occur negated instead, or `ANY_LITERAL` if one may, or
        `NO_LITERAL`. The one that did is left in `opposed`: resolution with `general` cuts it off.
        """
        undo(self.bank, 0)
        memset(self.used, 0, special.count)
        self.opposed = NO_LITERAL
        self.attempts = 0
        return self.embeds(general, 0, special, opposable)

    def embeds(self, general, at, special, opposable):
        """Whether the general clause's literals from `at` on each match one of the special clause's."""
        if at == general.count:
            return opposable < 0 or self.opposed == opposable
        bank = self.bank
        pattern = general.literals[at].atom
        mark = bank.trail.size
        bank.work += 2 + special.count
        for index in range(special.count):
            atom = special.literals[index].atom
            if atom.symbol != pattern.symbol or self.used[index]:
                continue
            opposes: bint = special.literals[index].positive != general.literals[at].positive
            if opposes and (self.opposed >= 0 or not (opposable == ANY_LITERAL or opposable == index)):
                continue
            self.attempts += 1
            if self.attempts > MAX_ATTEMPTS and general.count > 1:
                return False
            for flipped in range(2 if atom.symbol == EQUALITY else 1):
                if (
                    bank.match(pattern.args[0], atom.args[1]) and bank.match(pattern.args[1], atom.args[0])
                    if flipped
                    else bank.match(pattern, atom)
                ):
                    self.used[index] = True
                    if opposes:
                        self.opposed = index
                    if self.embeds(general, at + 1, special, opposable):
                        return True
                    self.used[index] = False
                    if opposes:
                        self.opposed = NO_LITERAL
                undo(bank, mark)
        return False
