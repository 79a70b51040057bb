"""Term orderings (Knuth-Bendix and lexicographic path), and which literals of a clause inferences may use.

Those are one selected negative literal, or else the maximal ones. Answer literals never are.

Sources: Knuth and Bendix, 1970; Kamin and Lévy, 1980. Each term keeps its weight, so most comparisons are quick:

    f(g(x)) > f(x)      it is heavier, and has each variable at least as often
    f(x) ? g(y)         neither is greater, for either may become the heavier
"""

from cython import NULL, bint
from cython.cimports.reasoner.core.native._intrinsics import count_bits
from cython.cimports.reasoner.core.native._types import Long, Size
from cython.cimports.reasoner.logic._terms import ANSWER, EQUALITY, MAX_SIZE, SATURATED, Bank, slot_of


class Ordering:
    """One term ordering, with one way of selecting literals.

    With `by_predicate`, atoms are compared by their predicates' ranks before their weights.
    """

    def __init__(self, bank: Bank, strategy):
        self.bank, self.by_paths, self.by_predicate = bank, strategy.by_paths, strategy.by_predicate
        self.selection, self.abstention, self.boldness = strategy.selection, strategy.abstention, strategy.boldness

    def greater(self, left, right):
        """Whether `left` is greater than `right` under every substitution."""
        if self.by_paths:
            return self.path_greater(left, right)
        bank = self.bank
        while True:
            bank.work += 2
            if left == right or left.symbol < 0 or left.weight < right.weight or right.variables & ~left.variables:
                return False
            if right.variables:
                for number in range(bank.variables.size):
                    bank.slots[2 * number].balance = 0
                bank.work += left.size
                self.tally(left, 1)
                if not self.tally(right, -1):
                    return False
            if left.weight > right.weight or right.symbol < 0:
                return True
            if left.symbol != right.symbol:
                return bank.symbols[left.symbol].rank > bank.symbols[right.symbol].rank
            index: Size = 0
            while left.args[index] == right.args[index]:
                index += 1
            left, right = left.args[index], right.args[index]

    def tally(self, term, change):
        """Count the term's variables, and say whether every balance is still at least zero."""
        if term.symbol < 0:
            slot = slot_of(self.bank, term, 0)
            slot.balance += change
            return slot.balance >= 0
        for index in range(term.arity):
            if term.args[index].variables and not self.tally(term.args[index], change):
                return False
        return True

    def path_greater(self, left, right):
        """Each case tries only the comparisons that can still decide, which keeps it polynomial."""
        self.bank.work += 2
        if left == right or left.symbol < 0 or right.variables & ~left.variables:
            return False
        start: Size = 0
        leads: bint = False
        if left.symbol == right.symbol:
            while left.args[start] == right.args[start]:
                start += 1
            leads = self.path_greater(left.args[start], right.args[start])
            start += 1
        elif right.symbol >= 0:
            leads = self.bank.symbols[left.symbol].rank > self.bank.symbols[right.symbol].rank
        if leads:
            for index in range(start, right.arity):
                if not self.path_greater(left, right.args[index]):
                    return False
            return True
        for index in range(start, left.arity):
            if left.args[index] == right or self.path_greater(left.args[index], right):
                return True
        return False

    def above(self, left, right):
        """Whether one literal is greater in every instance. Equations are below other atoms."""
        one, other = left.atom, right.atom
        if one == other:
            return right.positive and not left.positive
        if one.symbol != other.symbol:
            if one.symbol <= ANSWER or other.symbol <= ANSWER:
                return other.symbol == ANSWER or one.symbol > ANSWER
            if self.by_predicate:
                return self.bank.symbols[one.symbol].rank > self.bank.symbols[other.symbol].rank
        if one.symbol != EQUALITY:
            return self.greater(one, other)
        for side in range(2):
            for across in range(2):
                if one.args[side] == other.args[across]:
                    if left.positive == right.positive:
                        return self.greater(one.args[1 - side], other.args[1 - across])
                    if right.positive and right.smaller == 1 - across:
                        return True
        for side in range(2):
            if not (self.greater(one.args[0], other.args[side]) or self.greater(one.args[1], other.args[side])):
                return False
        return True

    def appeal(self, literal):
        """Of the negative literals, the one with most is selected."""
        atom = literal.atom
        size: Long = atom.size
        gap: Long = size
        if atom.symbol == EQUALITY:
            gap = max(atom.args[0].size - atom.args[1].size, atom.args[1].size - atom.args[0].size)
        if self.selection == Selection.LINEAR:
            return 0
        if self.selection == Selection.LARGEST:
            return size
        if self.selection == Selection.SMALLEST:
            return -size
        if self.selection == Selection.MAXIMAL:
            return gap + SATURATED * literal.eligible
        if self.selection == Selection.RAREST:
            return gap + (MAX_SIZE * self.bank.symbols[atom.symbol].rank if atom.symbol != EQUALITY else 0)
        variables: Long = count_bits(atom.variables)
        if self.selection == Selection.BINDING:
            return size + MAX_SIZE * variables if variables else SATURATED - size
        if self.selection == Selection.SPECIFIC:
            if atom.symbol == EQUALITY and (is_variable(atom, 0) or is_variable(atom, 1)):
                return gap - SATURATED
            return MAX_SIZE * (size - 2 * variables) + self.bank.symbols[atom.symbol].rank
        return gap if atom.variables else SATURATED + gap

    def abstains(self, clause, selected):
        """Whether the maximal literals, which are marked, are to be used in place of the selected one."""
        maximal: Literals = NULL
        for index in range(clause.count):
            if clause.literals[index].eligible:
                if maximal != NULL:
                    return False
                maximal = clause.literals + index
        if maximal == NULL:
            return False
        if self.abstention == Abstention.LARGER_HEAD:
            return maximal.positive and selected.atom.variables != 0 and maximal.atom.size > selected.atom.size
        return maximal.positive or self.abstention == Abstention.ONE_MAXIMAL

    def mark(self, clause):
        """Orient the clause's equations, and mark its eligible literals."""
        literals = clause.literals
        for index in range(clause.count):
            literal = literals + index
            literal.smaller = UNORIENTED
            if is_equation(literal):
                for side in range(2):
                    if self.greater(literal.atom.args[1 - side], literal.atom.args[side]):
                        literal.smaller = side
        best: Size = -1
        for index in range(clause.count):
            literal = literals + index
            literal.eligible = literal.atom.symbol != ANSWER
            for other in range(clause.count):
                if literal.eligible and other != index and self.above(literals + other, literal):
                    literal.eligible = False
            if not literal.positive and (best < 0 or self.appeal(literal) > self.appeal(literals + best)):
                best = index
        if self.boldness == Boldness.ANYWHERE or (self.boldness == Boldness.IF_POSITIVE and best < 0):
            for index in range(clause.count):
                literal = literals + index
                # Superposition from a variable would go into every term.
                is_bare: bint = is_equation(literal) and (is_variable(literal.atom, 0) or is_variable(literal.atom, 1))
                if literal.positive and literal.atom.symbol != ANSWER and not is_bare:
                    if best < 0 or self.appeal(literal) > self.appeal(literals + best):
                        best = index
        clause.selects = best >= 0 and self.selection != Selection.NOTHING
        if clause.selects and self.abstention and self.abstains(clause, literals + best):
            clause.selects = False
        if self.selection == Selection.LINEAR:
            # A rule offers only its head, and a goal its first literal.
            for index in range(clause.count):
                if literals[index].positive and literals[index].atom.symbol != ANSWER:
                    best = index
        if clause.selects:
            for index in range(clause.count):
                literals[index].eligible = index == best
