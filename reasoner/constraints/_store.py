"""The values that each variable may still take, with a trail to restore them, and the revision of one arc.

A function that narrows a domain returns false rather than empty it, and leaves the variable in `emptied`.

Revision is the step of AC-3 (Mackworth, 1977). A domain is a set of *positions* among its declared values:

    X in {2, 4, 6, 8}, having lost 2 and 6:     low 1, high 3, size 2, bits 1010

Before each change, the old ends and the one word that will change go on the trail as a `Change`.
"""

import cython
from cython import address, bint, cast, cfunc, inline, sizeof
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.constraints._network import (
    Constraints, Network, Occurrences, allocate, position_from, possible,
)  # fmt: skip
from cython.cimports.reasoner.core.native._intrinsics import count_bits, leading_zeros, lowest_bit
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Address, BitArray, Bits, Ints, Long, Longs


class Store(Network):
    """The current domains. `changed` queues the variables that lost values, and `pending` the constraints to run."""

    def __init__(self, flat, test, limits, seed, widest: Long):
        Network.__init__(self, flat, test, limits, seed)
        self.high = cast(Longs, allocate(self, 8 * self.variable_count))
        self.variables = cast(Variables, allocate(self, sizeof(Variable) * self.variable_count))
        self.states = cast(States, allocate(self, sizeof(State) * self.constraint_count))
        self.trail_room = 512
        self.trail = cast(Changes, allocate(self, sizeof(Change) * self.trail_room))
        make_queue(self, address(self.changed), self.variable_count)
        make_queue(self, address(self.pending), self.constraint_count)
        words: Long = 0
        for number in range(self.variable_count):
            variable = self.variables + number
            variable.domain = self.domains[self.domain_of[number]]
            if variable.domain.count <= widest or variable.domain.order >= 0:
                words += (variable.domain.count >> 6) + 1
        bits = cast(BitArray, allocate(self, 8 * words))
        for number in range(self.variable_count):
            variable = self.variables + number
            if variable.domain.count <= widest or variable.domain.order >= 0:
                variable.bits = bits
                bits += (variable.domain.count >> 6) + 1
        arity: Long = 0
        for number in range(self.constraint_count):
            if self.constraints[number].code:
                arity = max(arity, self.constraints[number].count)
        self.halves = cast(Halves, allocate(self, sizeof(Half) * 64 * arity))
        reset(self)

    def size(self, number: Long) -> int:
        return self.variables[number].size

    def ends(self, number: Long) -> tuple:
        variable = self.variables + number
        return value_of(self, variable, variable.low), value_of(self, variable, variable.high)

    def values(self, number: Long) -> list:
        """In their declared order."""
        variable = self.variables + number
        order = variable.domain.order
        found = []
        for rank in range(variable.low if order < 0 else 0, variable.high + 1 if order < 0 else variable.domain.count):
            position: Long = rank if order < 0 else self.tables[order + rank]
            if has(variable, position):
                found.append(value_of(self, variable, position))
        spend(self, 10 * len(found))
        return found


@cfunc
def make_queue(store: Store, queue: cython.pointer(Queue), most: Long) -> cython.int:
    while queue.mask < most:
        queue.mask = 2 * queue.mask + 1
    queue.items = cast(Ints, allocate(store, 4 * queue.mask + 4))
    return 0


def reset(store: Store) -> cython.int:
    """Give every variable its whole domain."""
    store.depth = store.trail_size = 0
    for number in range(store.variable_count):
        variable = store.variables + number
        count = variable.domain.count
        variable.low, variable.high, variable.size, variable.assigned = 0, count - 1, count, False
        if variable.bits:
            memset(variable.bits, 255, 8 * (count >> 6))
            variable.bits[count >> 6] = (cast(Bits, 1) << (count & 63)) - 1
            spend(store, count >> 6)
    return 0


def grown(store: Store, old: Address, size: Long) -> Address:
    """A copy of `size` bytes, in a block with twice the room."""
    return memcpy(allocate(store, 2 * size), old, size)


def save(store: Store, variable: Variables, position: Long) -> cython.int:
    """Before a change to the variable, in the word that holds this position."""
    if not variable.queued:
        variable.queued = True
        put(address(store.changed), variable - store.variables)
    if store.depth:
        if store.trail_size == store.trail_room:
            store.trail = cast(Changes, grown(store, store.trail, sizeof(Change) * store.trail_room))
            store.trail_room *= 2
        change = store.trail + store.trail_size
        store.trail_size += 1
        change.variable, change.assigned = variable, variable.assigned
        change.low, change.high, change.size = variable.low, variable.high, variable.size
        change.word = variable.bits + (position >> 6) if variable.bits else address(store.no_bits)
        change.bits = change.word[0]
    return 0


def undo(store: Store, mark: Long) -> cython.void:
    """Take back every change since the trail had this size."""
    while store.trail_size > mark:
        store.trail_size -= 1
        change = store.trail + store.trail_size
        variable = change.variable
        variable.low, variable.high, variable.size = change.low, change.high, change.size
        variable.assigned, change.word[0] = change.assigned, change.bits


def next_from(variable: Variables, position: Long) -> Long:
    """The first position there is from this one on, or one past the last."""
    if position > variable.high or not variable.bits:
        return position
    word: Bits = variable.bits[position >> 6] >> (position & 63)
    while not word:
        position = (position | 63) + 1
        word = variable.bits[position >> 6]
    return position + lowest_bit(word)


def previous_from(variable: Variables, position: Long) -> Long:
    if position < variable.low or not variable.bits:
        return position
    word: Bits = variable.bits[position >> 6] << (63 - (position & 63))
    while not word:
        position = (position & ~63) - 1
        word = variable.bits[position >> 6]
    return position - leading_zeros(word)


@cfunc
@inline
@cython.exceptval(check=False)
def wiped_out(store: Store, variable: Variables) -> bint:
    store.emptied = variable - store.variables
    return False


def remove(store: Store, variable: Variables, position: Long) -> bint:
    """Take one value out of a domain."""
    if not has(variable, position):
        return True
    if variable.size == 1:
        return wiped_out(store, variable)
    if not variable.bits and variable.low < position < variable.high:
        return True
    save(store, variable, position)
    variable.size -= 1
    if variable.bits:
        variable.bits[position >> 6] &= ~(cast(Bits, 1) << (position & 63))
    if position == variable.low:
        variable.low = next_from(variable, position + 1)
    elif position == variable.high:
        variable.high = previous_from(variable, position - 1)
    return True


def narrow(store: Store, variable: Variables, low: Long, high: Long) -> bint:
    """Keep the positions from `low` to `high`."""
    if low <= variable.low and high >= variable.high:
        return True
    low, high = next_from(variable, max(low, variable.low)), previous_from(variable, min(high, variable.high))
    if low > high:
        return wiped_out(store, variable)
    save(store, variable, low)
    variable.low, variable.high, variable.size = low, high, high - low + 1
    if variable.bits:
        variable.size = 0
        word: Bits = 0
        for index in range(low >> 6, (high >> 6) + 1):
            word = variable.bits[index]
            if index == low >> 6:
                word &= ~cast(Bits, 0) << (low & 63)
            if index == high >> 6:
                word &= ~cast(Bits, 0) >> (63 - (high & 63))
            variable.size += count_bits(word)
        if variable.domain.count <= 64:
            variable.bits[0] = word
        store.fuel -= (high - low) >> 6
    return True


def bound(store: Store, variable: Variables, least: Long, most: Long) -> bint:
    """Keep the values from `least` to `most`."""
    domain = address(variable.domain)
    return narrow(store, variable, position_from(store, domain, least), position_from(store, domain, most + 1) - 1)


def eliminate(store: Store, occurrence: Occurrences, arcs: bint) -> bint:
    """A term of an alldifferent has one value left, which the others lose. With `arcs`, each one is recorded."""
    constraint = store.constraints + occurrence.constraint
    own: Long = occurrence.index
    source = store.variables + constraint.variables[own]
    value = value_of(store, source, source.low) + constraint.numbers[own]
    store.fuel -= constraint.count
    for index in range(constraint.count):
        if index != own:
            variable = store.variables + constraint.variables[index]
            position = position_of(store, variable, value - constraint.numbers[index])
            alive: bint = source.size > 1 or not has(variable, position) or remove(store, variable, position)
            if arcs and store.recorder is not None:
                number = occurrence.constraint
                store.recorder.revised(number, constraint.variables[index], constraint.variables[own], alive)
            if not alive:
                store.culprit = occurrence.constraint
                source.weight += 1
                variable.weight += 1
                return False
    return True


@cfunc
@inline
@cython.exceptval(check=False)
def set_interval(store: Store, number: Long, low: Long, high: Long) -> cython.void:
    variable = store.variables + number
    store.low[number], store.high[number] = value_of(store, variable, low), value_of(store, variable, high)


def load(store: Store, constraint: Constraints) -> cython.void:
    """Make the intervals of the constraint's variables those of their domains."""
    for index in range(constraint.count):
        number = constraint.variables[index]
        set_interval(store, number, store.variables[number].low, store.variables[number].high)


@cfunc
def supported(store: Store, constraint: Constraints) -> bint:
    """Whether some values within the intervals satisfy the constraint. Halves that cannot are passed over whole."""
    depth: Long = 0
    number: Long = 0
    found: bint = False
    while True:
        if not found and possible(store, constraint):
            index: Long = 0
            while index < constraint.count:
                number = constraint.variables[index]
                if store.low[number] < store.high[number]:
                    break
                index += 1
            root = constraint.length - 1
            found = store.node_low[root] >= constraint.least and store.node_high[root] <= constraint.most
            if not found:
                half, variable = store.halves + depth, store.variables + number
                depth += 1
                half.variable, half.second = number, False
                half.low = position_of(store, variable, store.low[number])
                half.high = position_of(store, variable, store.high[number])
                set_interval(store, number, half.low, previous_from(variable, (half.low + half.high) >> 1))
                continue
        while depth and (found or store.halves[depth - 1].second):
            depth -= 1
            set_interval(store, store.halves[depth].variable, store.halves[depth].low, store.halves[depth].high)
        if not depth:
            return found
        half = store.halves + depth - 1
        half.second = True
        middle = next_from(store.variables + half.variable, ((half.low + half.high) >> 1) + 1)
        set_interval(store, half.variable, middle, half.high)


def revise(store: Store, constraint: Constraints, target: Long) -> bint:
    """Remove the target's values that no values of the constraint's other variables go with."""
    variable = store.variables + target
    load(store, constraint)
    position = variable.low
    while position <= variable.high:
        following = next_from(variable, position + 1)
        set_interval(store, target, position, position)
        if not supported(store, constraint) and not remove(store, variable, position):
            store.culprit = constraint - store.constraints
            return False
        position = following
    return True
