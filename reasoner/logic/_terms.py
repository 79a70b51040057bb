"""Shared terms, and the one unifier of `reasoner.logic`.

Equal terms are one object, so comparing them is comparing addresses. A variable has two *sides*, which keep the two
premises of an inference apart without copying. Bindings are undone by a trail.

Sharing is by hash-consing, and unification is Robinson's, 1965, with the occurs check. In f(g(x), g(x)):

    f ══→ g ──→ x        three `Term`s; both arguments of f are one address
"""

from cython import NULL, address, cast, declare, sizeof
from cython.cimports.reasoner.core.native._hashing import scattered
from cython.cimports.reasoner.core.native._memory import Arena, release, resized, zeroed
from cython.cimports.reasoner.core.native._types import Address, Addresses, Bits, Int, Size

# After this many pairs, unification starts to remember them, which keeps it polynomial on shared terms.
PLAIN_STEPS = declare(Size, 256)


class Stack:
    """A growing stack of addresses."""

    def grow(self):
        self.items = cast(Addresses, resized(self.items, (2 * self.capacity + 32) * sizeof(Address)))
        self.capacity = 2 * self.capacity + 32
        return 0

    def __dealloc__(self):
        release(self.items)


class Bank:
    """All the terms of one search, with their variables' bindings.

    Each symbol is (arity, weight, rank, cost, other cost, whether it is associative and commutative).
    """

    def __init__(self, symbols: list, variables: Size, variable_costs: tuple = (1, 1)):
        self.arena = Arena()
        self.variables, self.trail, self.pending = Stack(), Stack(), Stack()
        self.scanning, self.arguments, self.renamed = Stack(), Stack(), Stack()
        self.mask = 63
        self.table = cast(TermArray, zeroed(64 * sizeof(Terms)))
        self.slots = cast(Slots, zeroed(2 * variables * sizeof(Slot)))
        self.symbols = cast(Symbols, zeroed(len(symbols) * sizeof(Symbol)))
        self.variable_costs[0], self.variable_costs[1] = variable_costs
        for number in range(len(symbols)):
            entry = self.symbols + number
            entry.arity, entry.weight, entry.rank, entry.costs[0], entry.costs[1], entry.commutes = symbols[number]

    def __dealloc__(self):
        release(self.table)
        release(self.slots)
        release(self.symbols)

    def variable(self, number):
        while self.variables.size <= number:
            term = cast(Terms, self.arena.take(sizeof(Term)))
            term.symbol = ~self.variables.size
            term.arity = term.normal_at = term.visited = term.marks = 0
            term.size = term.weight = 1
            term.costs[0], term.costs[1] = self.variable_costs[0], self.variable_costs[1]
            term.variables = bit(self.variables.size)
            term.hash = scattered(term.symbol)
            term.rewritten = NULL
            push(self.variables, term)
        return cast(Terms, self.variables.items[number])

    def make(self, symbol, arity):
        """The term whose arguments are the top of `arguments`, which it pops."""
        self.arguments.size -= arity
        args = cast(TermArray, self.arguments.items + self.arguments.size)
        self.work += 3
        code: Bits = scattered(symbol + 1)
        index: Size
        for index in range(arity):
            code = scattered(code + args[index].hash)
        place: Size = code & self.mask
        while self.table[place] != NULL:
            term = self.table[place]
            if term.hash == code and term.symbol == symbol:
                index = 0
                while index < arity and term.args[index] == args[index]:
                    index += 1
                if index == arity:
                    return term
            place = (place + 1) & self.mask
        term = self.table[place] = cast(Terms, self.arena.take(sizeof(Term) + (arity - 1) * sizeof(Terms)))
        entry = self.symbols + symbol
        term.symbol, term.arity, term.hash, term.size, term.weight = symbol, arity, code, 1, entry.weight
        term.costs[0], term.costs[1] = entry.costs[0], entry.costs[1]
        term.normal_at = term.visited = term.marks = term.variables = 0
        term.rewritten = NULL
        for index in range(arity):
            part = term.args[index] = args[index]
            term.size = min(term.size + part.size, SATURATED)
            term.weight = min(term.weight + part.weight, SATURATED)
            term.costs[0] = min(term.costs[0] + part.costs[0], SATURATED)
            term.costs[1] = min(term.costs[1] + part.costs[1], SATURATED)
            term.variables |= part.variables
        self.count += 1
        self.work += 12
        if 2 * self.count > self.mask:
            self.rehash()
        return term

    def rehash(self):
        mask: Size = 4 * self.mask + 3
        table = cast(TermArray, zeroed((mask + 1) * sizeof(Terms)))
        for index in range(self.mask + 1):
            if self.table[index] != NULL:
                place: Size = self.table[index].hash & mask
                while table[place] != NULL:
                    place = (place + 1) & mask
                table[place] = self.table[index]
        release(self.table)
        self.table, self.mask = table, mask
        return 0

    def occurs(self, variable, side, term, term_side):
        self.scans += 2
        self.scanning.size = 0
        push(self.scanning, tagged(term, term_side))
        while self.scanning.size:
            item = pop(self.scanning)
            term, term_side = term_of(item), side_of(item)
            if term.symbol < 0:
                if term == variable and term_side == side:
                    return True
                slot = slot_of(self, term, term_side)
                if slot.value != NULL:
                    push(self.scanning, tagged(slot.value, slot.side))
            elif term.variables and term.visited != self.scans + term_side:
                term.visited = self.scans + term_side
                for index in range(term.arity):
                    push(self.scanning, tagged(term.args[index], term_side))
        return False

    def unify(self, left, left_side, right, right_side):
        """From left to right; of two variables the left is bound. A failure leaves bindings for `reset` to undo."""
        steps: Size = 0
        seen: set = None
        self.pending.size = 0
        while True:
            while left.symbol < 0 and slot_of(self, left, left_side).value != NULL:
                slot = slot_of(self, left, left_side)
                left, left_side = slot.value, slot.side
            while right.symbol < 0 and slot_of(self, right, right_side).value != NULL:
                slot = slot_of(self, right, right_side)
                right, right_side = slot.value, slot.side
            steps += 1
            self.work += 2
            if left != right or (left_side != right_side and left.variables):
                if self.recorder is not None:
                    self.recorder.append((cast(Size, left), cast(Size, right)))
                if left.symbol >= 0 and right.symbol < 0:
                    left, left_side, right, right_side = right, right_side, left, left_side
                if left.symbol < 0:
                    if right.symbol >= 0 and right.variables and self.occurs(left, left_side, right, right_side):
                        return False
                    slot = slot_of(self, left, left_side)
                    slot.side = right_side
                    bind(self, slot, right)
                elif left.symbol != right.symbol:
                    return False
                else:
                    arity: Size = left.arity
                    if steps > PLAIN_STEPS:
                        seen = seen or set()
                        pair = cast(Size, tagged(left, left_side)), cast(Size, tagged(right, right_side))
                        if pair in seen:
                            arity = 0
                        seen.add(pair)
                    for index in range(arity - 1, -1, -1):
                        push(self.pending, tagged(right.args[index], right_side))
                        push(self.pending, tagged(left.args[index], left_side))
            if not self.pending.size:
                return True
            item = pop(self.pending)
            left, left_side = term_of(item), side_of(item)
            item = pop(self.pending)
            right, right_side = term_of(item), side_of(item)

    def match(self, pattern, term):
        """Bind the pattern's variables, on side 0, so that it becomes the term."""
        self.work += 1
        if pattern.symbol < 0:
            slot = slot_of(self, pattern, 0)
            if slot.value == NULL:
                bind(self, slot, term)
            return slot.value == term
        if not pattern.variables:
            return pattern == term
        if pattern.symbol != term.symbol or pattern.size > term.size:
            return False
        for index in range(pattern.arity):
            if not self.match(pattern.args[index], term.args[index]):
                return False
        return True

    def instance(self, term, side):
        """The term under the unifier, with its variables numbered afresh. It is junk if `fuel` has run out."""
        while term.symbol < 0:
            slot = slot_of(self, term, side)
            if slot.value == NULL:
                if slot.renamed == NULL:
                    slot.renamed = self.variable(self.renamed.size)
                    push(self.renamed, address(slot.renamed))
                return slot.renamed
            term, side = slot.value, slot.side
        self.fuel -= 1
        if not term.variables or self.fuel < 0:
            return term
        for index in range(term.arity):
            push(self.arguments, self.instance(term.args[index], side))
        return self.make(term.symbol, term.arity)

    def matched(self, term):
        """The term under the bindings that `match` made."""
        if not term.variables:
            return term
        if term.symbol < 0:
            value = slot_of(self, term, 0).value
            return term if value == NULL else value
        for index in range(term.arity):
            push(self.arguments, self.matched(term.args[index]))
        return self.make(term.symbol, term.arity)

    def replaced(self, term, old, new):
        if term.size <= old.size or old.variables & ~term.variables:
            return new if term == old else term
        same: Size = 0
        for index in range(term.arity):
            part = self.replaced(term.args[index], old, new)
            same += part == term.args[index]
            push(self.arguments, part)
        if same < term.arity:
            return self.make(term.symbol, term.arity)
        self.arguments.size -= same
        return term

    def reset(self):
        """Forget the unifier and its renaming."""
        undo(self, 0)
        while self.renamed.size:
            cast(TermArray, pop(self.renamed))[0] = NULL
        self.fuel = MAX_SIZE

    def read(self, flat):
        """The term with these symbols, in prefix order."""
        for position in range(len(flat) - 1, -1, -1):
            symbol: Int = flat[position]
            if symbol < 0:
                push(self.arguments, self.variable(~symbol))
                continue
            arity: Size = self.symbols[symbol].arity
            args = self.arguments.items + self.arguments.size - arity
            for index in range(arity // 2):
                args[index], args[arity - 1 - index] = args[arity - 1 - index], args[index]
            push(self.arguments, self.make(symbol, arity))
        return cast(Terms, pop(self.arguments))

    def flat(self, term):
        symbols: list = []
        self.scanning.size = 0
        push(self.scanning, term)
        while self.scanning.size:
            term = cast(Terms, pop(self.scanning))
            symbols.append(term.symbol)
            for index in range(term.arity - 1, -1, -1):
                push(self.scanning, term.args[index])
        return tuple(symbols)


def solve(nodes: list, symbols: Size, variables: Size, pairs: list) -> tuple:
    """Unify pairs of nodes. A node is a symbol followed by the numbers of earlier nodes, its arguments.

    Returns whether they unify, and the pairs of nodes that were found to differ, in order.
    """
    bank: Bank = Bank([(0, 0, 0, 0, 0, False)] * symbols, variables)
    terms: Stack = Stack()
    numbers: dict = {}
    node: tuple
    for node in nodes:
        symbol: Int = node[0]
        for index in range(1, len(node)):
            push(bank.arguments, terms.items[cast(Size, node[index])])
        term = bank.variable(~symbol) if symbol < 0 else bank.make(symbol, len(node) - 1)
        numbers[cast(Size, term)] = terms.size
        push(terms, term)
    bank.recorder = []
    unified = True
    for left, right in pairs:
        if not bank.unify(term_of(terms.items[cast(Size, left)]), 0, term_of(terms.items[cast(Size, right)]), 0):
            unified = False
            break
    return unified, [(numbers[left], numbers[right]) for left, right in bank.recorder]
