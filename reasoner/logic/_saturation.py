"""The given-clause loop. Passive clauses wait in several queues; only active ones simplify others or are indexed.

This is the DISCOUNT loop (Denzinger and others, 1997), as in E. The queues take turns by weight and by age:

    passive ──choose──→ given ──simplify──→ active ──infer, with the given clause──→ new clauses ──→ passive

It ends with the empty clause, or with no passive clause left. A given clause that is to be split is handed to
`splitting.py` instead, which makes the search `assume` one of its components, and may later `retract` that.
"""

from cython import NULL, address, bint, cast
from cython.cimports.reasoner.core.native._types import Bits, Int, Long, Size
from cython.cimports.reasoner.logic._guidance import Guide
from cython.cimports.reasoner.logic._index import Index, entry_at
from cython.cimports.reasoner.logic._inference import MAX_LITERALS, Calculus, draw_up, step_of
from cython.cimports.reasoner.logic._ordering import Clauses, Ordering, Rule, is_equation, is_variable
from cython.cimports.reasoner.logic._simplifier import Simplifier
from cython.cimports.reasoner.logic._terms import ANSWER, EQUALITY, MAX_SIZE, SATURATED, Bank, Stack, bit, pop, push


def key_of(clause, queue, penalty):
    """Lower keys leave a queue first. The low 32 bits are left for the clause's age. `penalty` is the guide's."""
    costs: Int = queue.costs & 1
    weight: Long = 0
    heaviest: Long = 0
    positives: Size = 0
    variables: Bits = 0
    for index in range(clause.count):
        atom = clause.literals[index].atom
        if atom.symbol != ANSWER:
            cost: Long = atom.costs[costs]
            weight += cost * (queue.positive if clause.literals[index].positive else queue.negative)
            if atom.symbol == EQUALITY:
                cost = max(atom.args[0].costs[costs], atom.args[1].costs[costs])
            heaviest = max(heaviest, cost)
            positives += clause.literals[index].positive
            variables |= atom.variables
    later: bint = (
        (queue.preference == Preference.FROM_GOAL and not clause.from_goal)
        or (queue.preference == Preference.POSITIVE and positives == 0)
        or (queue.preference == Preference.NEGATIVE and positives > 0)
        or (queue.preference == Preference.GROUND and variables != 0)
        or (queue.preference == Preference.UNIT and clause.count > 1)
        or (queue.preference == Preference.UNCONDITIONAL and clause.assumes != 0 and clause.step.rule != Rule.INPUT)
    )
    weight = penalty if queue.costs == LEARNED else min(weight + heaviest * queue.heaviest, SATURATED - 1)
    return (weight + (SATURATED if later else 0)) << 32


def splits(clause, splitting):
    """Whether its literals fall into groups that share no variable. For NON_HORN, two must have a positive literal."""
    first: Size = 0
    while first < clause.count and splitting == Splitting.NON_HORN and not clause.literals[first].positive:
        first += 1
    if splitting == Splitting.NEVER or first == clause.count:
        return False
    reached: Bits = clause.literals[first].atom.variables
    before: Bits = 0
    while reached != before:
        before = reached
        for index in range(clause.count):
            if clause.literals[index].atom.variables & reached:
                reached |= clause.literals[index].atom.variables
    for index in range(first + 1, clause.count):
        literal = clause.literals + index
        if not literal.atom.variables & reached and (literal.positive or splitting == Splitting.ALWAYS):
            return True
    return False


def size_class(clause):
    size: Size = 0
    for index in range(clause.count):
        size += clause.literals[index].atom.size
    return min(size, SIZE_CLASSES - 1)


def only_answers(clause):
    for index in range(clause.count):
        if clause.literals[index].atom.symbol != ANSWER:
            return False
    return True


def is_orphan(clause):
    """Whether a premise of the inference that made it has been retired, so that it is not needed."""
    origin = clause
    # Simplification leads back to the inference, or to the retired clause that this one replaces.
    while origin.step.rule >= Rule.REWRITING and not origin.step.left.dead:
        origin = origin.step.left
    if origin.step.rule == Rule.INPUT or origin.step.rule >= Rule.REWRITING or only_answers(clause):
        return False
    if origin.step.rule == Rule.EQUALITY_RESOLUTION:
        return False
    return origin.step.left.dead or (origin.step.right != NULL and origin.step.right.dead)


def cheapen(term, cost):
    """A ground term of the goal costs as little as a constant, which draws the search towards it."""
    for index in range(term.arity):
        cheapen(term.args[index], cost)
    if not term.variables and term.symbol != EQUALITY:
        term.costs[1] = min(term.costs[1], cost)


class Saturation:
    """One search for a refutation, which can be run a little at a time.

    The clauses are those of a `Census`. With `records`, the guide keeps its examples for the trainer.
    """

    def __init__(self, census, strategy, limits, records: bint = False):
        symbols: list = census.symbol_table(strategy)
        clauses: list = census.clauses
        variables: Size = max(census.variables, 60)
        self.bank = Bank(symbols, 2 * variables + 1, strategy.variable_costs)
        self.calculus = Calculus(self.bank, Ordering(self.bank, strategy), variables)
        self.simplifier = Simplifier(self.calculus, limits)
        self.simplifier.has_commutative = bool(census.commuting)
        self.positives, self.negatives, self.equations, self.subterms = [Index(self.bank, False) for _ in range(4)]
        self.passive, self.refutations, self.extensional, self.conditional = [Stack() for _ in range(4)]
        # While the inputs are read, x ≠ t is removed from them.
        self.simplifier.eliminates = True
        self.has_equality, self.leeway = census.has_equality, strategy.leeway
        self.calculus.lost = strategy.boldness != 0
        self.looks_ahead, self.is_eager = strategy.looks_ahead, strategy.inputs_first
        self.heaps = [Stack() for _ in strategy.queues[:MAX_QUEUES]]
        for number in range(len(self.heaps)):
            queue = self.queues + number
            queue.turns, queue.preference, queue.costs, queue.positive, queue.negative, queue.heaviest = (
                strategy.queues[number]
            )
        if strategy.goal_term_cost:
            for literals, from_goal in clauses:
                for _, flat in literals if from_goal else ():
                    if len(flat) <= MAX_SIZE:
                        cheapen(self.bank.read(flat), strategy.goal_term_cost)
        if strategy.is_guided:
            self.guide = Guide(self.bank, census, strategy, records)
        for number in range(len(clauses)):
            literals, from_goal = clauses[number]
            if len(literals) > MAX_LITERALS or max([len(flat) for _, flat in literals], default=0) > MAX_SIZE:
                self.calculus.lost = True
                continue
            for positive, flat in literals:
                draw_up(self.calculus, self.bank.read(flat), positive)
            step = step_of(Rule.INPUT, NULL, number, NULL, 0)
            clause = self.calculus.finish(address(step))
            clause.from_goal = from_goal
            clause = self.simplifier.tidied(clause)
            if clause != NULL:
                self.enqueue(clause)
                if 1 < clause.count <= strategy.extensionality:
                    push(self.extensional, clause)
            self.simplifier.count_work()
        self.simplifier.eliminates = self.is_eager = False

    @property
    def complete(self):
        return not self.calculus.lost

    @property
    def work(self):
        return self.bank.work

    @property
    def memory(self):
        terms: Size = self.bank.arena.used + 8 * self.bank.mask + BYTES_A_LINK * self.simplifier.forgotten
        return terms + self.calculus.arena.used + self.subterms.arena.used + 8 * self.passive.capacity * len(self.heaps)

    def enqueue(self, clause):
        heap: Stack
        number: Size = 0
        urgent: bint = only_answers(clause)
        penalty: Long = 0 if self.guide is None else self.guide.penalty(clause)
        for heap in self.heaps:
            key: Long = (0 if urgent else key_of(clause, self.queues + number, penalty)) + self.passive.size
            if self.is_eager:
                key = self.passive.size + (cast(Long, clause.count) << 32) - (cast(Long, SATURATED) << 32)
            number += 1
            at = heap.size
            push(heap, NULL)
            keys = cast(Keys, heap.items)
            while at and keys[(at - 1) >> 1] > key:
                keys[at] = keys[(at - 1) >> 1]
                at = (at - 1) >> 1
            keys[at] = key
        self.bank.work += 6 * number
        self.waiting += 1
        self.sizes[size_class(clause)] += 1
        if clause.assumes:
            push(self.conditional, clause)
        return push(self.passive, clause)

    def take(self, clause):
        """The clause waits no longer. It stays in the queues, which pass over it."""
        clause.taken = True
        self.waiting -= 1
        self.sizes[size_class(clause)] -= 1

    def choose(self):
        """The next passive clause that is no orphan."""
        if self.turn == self.queues[self.queue].turns:
            self.queue, self.turn = (self.queue + 1) % len(self.heaps), 0
        self.turn += 1
        heap: Stack = self.heaps[self.queue]
        keys = cast(Keys, heap.items)
        while self.waiting:
            place: Int = cast(Int, keys[0])
            clause = cast(Clauses, self.passive.items[place])
            heap.size -= 1
            key = keys[heap.size]
            at: Size = 0
            while 2 * at + 1 < heap.size:
                below: Size = 2 * at + 1
                if below + 1 < heap.size and keys[below + 1] < keys[below]:
                    below += 1
                if keys[below] >= key:
                    break
                keys[at] = keys[below]
                at = below
            keys[at] = key
            self.bank.work += 30
            if clause.taken:
                continue
            self.take(clause)
            if self.guide is not None and self.guide.choices is not None:
                self.guide.choices.append((place, self.passive.size))
            if not is_orphan(clause):
                return clause
        return NULL

    def infer(self, step):
        arena = self.calculus.arena
        block, top, waiting, frozen = arena.block, arena.top, self.waiting, self.simplifier.frozen.size
        clause = self.calculus.derive(step)
        if clause != NULL:
            self.generated += 1
            self.keep(clause)
            if self.waiting == waiting and arena.block == block and self.simplifier.frozen.size == frozen:
                arena.top = top
        return self.simplifier.count_work()

    def keep(self, clause):
        original = clause
        self.simplifier.used = 0
        clause = self.simplifier.simplified(clause)
        self.simplifier.freeze(original, self.simplifier.used)
        if clause == NULL:
            return 0
        if clause.count == 1 and clause.literals[0].atom.variables:
            # A unit that contradicts another ends the search now, however long it would have waited.
            literal = clause.literals
            step = step_of(Rule.EQUALITY_RESOLUTION, clause, 0, NULL, 0)
            if is_equation(literal) and not literal.positive:
                empty = self.calculus.derive(address(step))
                clause = clause if empty == NULL else empty
        if not clause.count:
            push(self.refutations, clause)
        return self.enqueue(clause)

    def file_subterms(self, term, clause, literal, side, eligible):
        if term.symbol >= 0:
            self.subterms.add(term, clause, literal, side).eligible = eligible
            for index in range(term.arity):
                self.file_subterms(term.args[index], clause, literal, side, eligible)
        return 0

    def superpose_into(self, term, clause, literal, side):
        if term.symbol < 0:
            return 0
        for index in range(self.equations.candidates(term, False)):
            entry = entry_at(self.equations, index)
            step = step_of(Rule.SUPERPOSITION, entry.clause, entry.literal, clause, literal)
            step.first_side, step.second_side, step.target = entry.side, side, term
            self.infer(address(step))
        for index in range(term.arity):
            self.superpose_into(term.args[index], clause, literal, side)
        return 0

    def superpose_from(self, clause, index, side):
        old = clause.literals[index].atom.args[side]
        self.equations.add(old, clause, index, side)
        for at in range(self.subterms.candidates(old, False)):
            entry = entry_at(self.subterms, at)
            if entry.eligible:
                step = step_of(Rule.SUPERPOSITION, clause, index, entry.clause, entry.literal)
                step.first_side, step.second_side, step.target = side, entry.side, entry.term
                self.infer(address(step))
        for at in range(clause.count):
            other = clause.literals + at
            for across in range(2 if at != index and other.positive and is_equation(other) else 0):
                step = step_of(Rule.EQUALITY_FACTORING, clause, index, NULL, at)
                step.first_side, step.second_side, step.target = side, across, other.atom.args[across]
                self.infer(address(step))
        return 0

    def resolve(self, clause, index):
        literal = clause.literals + index
        (self.positives if literal.positive else self.negatives).add(literal.atom, clause, index, 0)
        opposing = self.negatives if literal.positive else self.positives
        for at in range(opposing.candidates(literal.atom, False)):
            entry = entry_at(opposing, at)
            step = step_of(Rule.RESOLUTION, entry.clause, entry.literal, clause, index)
            self.infer(address(step))
        for at in range(clause.count if literal.positive else 0):
            other = clause.literals + at
            if other.positive and other.atom.symbol == literal.atom.symbol and (at > index or not other.eligible):
                step = step_of(Rule.FACTORING, clause, index, NULL, at)
                self.infer(address(step))
        return 0

    def resolve_extensionality(self, clause, index):
        """To prove s = t, try each premise that concludes x = …, as "sets with the same members are equal" does.

        The ordering never lets superposition use that literal until the premise's others have been resolved.
        """
        for number in range(self.extensional.size):
            premise = cast(Clauses, self.extensional.items[number])
            for at in range(premise.count):
                literal = premise.literals + at
                if literal.positive and is_equation(literal):
                    variables: Size = is_variable(literal.atom, 0) + is_variable(literal.atom, 1)
                    # x = y need not be tried both ways round.
                    for side in range(3 - variables if variables else 0):
                        step = step_of(Rule.RESOLUTION, premise, at, clause, index)
                        step.first_side = side
                        self.infer(address(step))
        return 0

    def size_limit(self):
        """When far more clauses wait than will be chosen soon, much larger ones are not worth making. 0 is no limit."""
        smaller: Size = 0
        for size in range(SIZE_CLASSES - 1 if self.leeway else 0):
            smaller += self.sizes[size]
            if smaller > BACKLOG + 2 * self.given:
                return 1 + size * self.leeway // 100
        return 0

    def overlaps(self, term):
        """About how many superpositions there would be into the term."""
        if term.symbol < 0:
            return 0
        count: Size = self.equations.candidates(term, False)
        for index in range(term.arity):
            count += self.overlaps(term.args[index])
        return count

    def look_ahead(self, clause):
        """Select another negative literal, if it has fewer inferences with the active clauses."""
        best: Size = -1
        least: Long = 0
        for index in range(clause.count):
            literal = clause.literals + index
            if literal.positive and not literal.eligible:
                continue
            opposing = self.negatives if literal.positive else self.positives
            count: Long = 0 if is_equation(literal) else opposing.candidates(literal.atom, False)
            for side in range(literal.atom.arity if self.has_equality else 0):
                if side != literal.smaller or not is_equation(literal):
                    count += self.overlaps(literal.atom.args[side])
                    if literal.positive and is_equation(literal):
                        count += self.subterms.candidates(literal.atom.args[side], False)
            # Of equals, the usual choice stands.
            count = 2 * count + (not literal.eligible)
            if best < 0 or count < least:
                best, least = index, count
        for index in range(clause.count):
            clause.literals[index].eligible = index == best
        return 0

    def activate(self, clause):
        """Index the given clause, and make every inference between it and the active ones."""
        self.given += 1
        self.calculus.size_limit = self.size_limit()
        self.calculus.ordering.mark(clause)
        if self.looks_ahead and clause.selects and clause.count > 1:
            self.look_ahead(clause)
        if self.guide is not None:
            self.guide.activated(clause)
        self.simplifier.add(clause, self.subterms)
        for index in range(clause.count if self.has_equality else 0):
            literal = clause.literals + index
            for side in range(literal.atom.arity):
                eligible: bint = literal.eligible and not (is_equation(literal) and side == literal.smaller)
                self.file_subterms(literal.atom.args[side], clause, index, side & 1, eligible)
                if eligible:
                    self.superpose_into(literal.atom.args[side], clause, index, side & 1)
        for index in range(clause.count):
            literal = clause.literals + index
            if not literal.eligible:
                continue
            if not is_equation(literal):
                self.resolve(clause, index)
            elif literal.positive:
                for side in range(2):
                    if side != literal.smaller:
                        self.superpose_from(clause, index, side)
            else:
                step = step_of(Rule.EQUALITY_RESOLUTION, clause, index, NULL, 0)
                self.infer(address(step))
                if clause.from_goal and not literal.atom.variables:
                    self.resolve_extensionality(clause, index)
        return 0

    def standing(self, handle: Size):
        """A clause's assumptions, and whether it comes from the goal."""
        return cast(Clauses, handle).assumes, cast(Clauses, handle).from_goal != 0

    def assume(self, literals: tuple, number: Int, slot: Size, from_goal: bint):
        """Add a component as the input with this number. What follows from it has the bit `slot`."""
        self.calculus.count = 0
        for positive, flat in literals:
            draw_up(self.calculus, self.bank.read(flat), positive)
        step = step_of(Rule.INPUT, NULL, number, NULL, 0)
        clause = self.calculus.finish(address(step))
        clause.from_goal, clause.assumes = from_goal, bit(slot)
        self.keep(clause)

    def retract(self, components: Bits):
        """Take away all that rests on the components with these bits, and bring back what that had simplified."""
        stack: Stack
        for stack in self.conditional, self.refutations, self.simplifier.changed:
            self.bank.work += stack.size
            kept: Size = 0
            for index in range(stack.size):
                clause = cast(Clauses, stack.items[index])
                if not clause.assumes & components:
                    if not clause.dead:
                        stack.items[kept] = clause
                        kept += 1
                elif stack is self.conditional:
                    if not clause.taken:
                        self.take(clause)
                    clause.dead = True
            stack.size = kept
        self.simplifier.retract(components)

    def run(self, work: Long):
        """Go on for about this much work. Returns a refutation's handle, or 0 at a pause, or None when saturated.

        A refutation is the empty clause, or one that has only answer literals, after which the search can go on. With
        `splitting`, the handle may also be that of a clause to split, and an empty clause may rest on assumptions.
        """
        work += self.bank.work
        while self.bank.work < work:
            while self.simplifier.changed.size:
                self.keep(cast(Clauses, pop(self.simplifier.changed)))
            if self.refutations.size:
                return cast(Size, self.refutations.items[0])
            clause = self.choose()
            if clause == NULL:
                return None
            chosen = clause
            self.simplifier.used = 0
            clause = self.simplifier.reduced(clause)
            self.simplifier.freeze(chosen, self.simplifier.used)
            self.simplifier.count_work()
            if clause != NULL:
                if splits(clause, self.splitting):
                    return cast(Size, clause)
                if clause.assumes and clause != chosen:
                    clause.taken = True
                    push(self.conditional, clause)
                if clause.count:
                    self.activate(clause)
                if only_answers(clause):
                    return cast(Size, clause)
        return 0
