"""The values that each variable may still take, with a trail to restore them.

A function that narrows a domain returns false rather than empty it, and leaves the variable in `emptied`. A domain is a
set of *positions* among its declared values:

    X in {2, 4, 6, 8}, having lost 2 and 6:     low 1, high 3, size 2, bits 1010

A store that `grows` serves Prolog. There a position is the value itself, an end may be infinite, and a variable gets
its bits, or if it is too wide for those its list of gaps, when it first loses a value from the middle.

Before anything is changed, its place and its old contents go on the trail as a `Change`.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, inline, sizeof
from cython.cimports.libc.string import memcpy, memmove, memset
from cython.cimports.reasoner.constraints._intervals import endless, huge, is_huge
from cython.cimports.reasoner.constraints._network import Network, Occurrences, allocate, factor_at, position_from
from cython.cimports.reasoner.core.native._intrinsics import count_bits, leading_zeros, lowest_bit, rarely
from cython.cimports.reasoner.core.native._memory import Vector, push
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Address, BitArray, Bits, Bytes, Ints, Long, Longs

# In a store that grows, a domain that spans more values has gaps and not bits.
MOST_BITS = declare(Long, 1 << 14)
# Bytes. Each chunk of borrowed memory is twice the last, within these.
LEAST_CHUNK = declare(Long, 1 << 12)
MOST_CHUNK = declare(Long, 1 << 20)
ALL = declare(Bits, ~cast(Bits, 0))


class Store(Network):
    """The current domains.

    `changed` queues the variables that lost values, `pending` the constraints to run, and `costly` those that wait
    until no other does. For Prolog, `fixed` lists the variables that are down to one value, and `doubts` the
    constraints that need exact arithmetic.
    """

    def __init__(self, flat, test, limits, seed, widest: Long):
        Network.__init__(self, flat, test, limits, seed)
        self.high = cast(Longs, allocate(self, 8 * self.variable_count))
        self.variables = cast(Variables, allocate(self, sizeof(Variable) * self.variable_count))
        self.states = cast(States, allocate(self, sizeof(State) * self.constraint_count))
        make_stacks(self)
        make_queue(self, address(self.changed), self.variable_count)
        make_queue(self, address(self.pending), self.constraint_count)
        make_queue(self, address(self.costly), self.constraint_count)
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


def make_stacks(store: Store) -> cython.int:
    store.trail_room = 512
    store.trail = cast(Changes, allocate(store, sizeof(Change) * store.trail_room))
    store.chunk = store.first_chunk = cast(Chunks, allocate(store, sizeof(Chunk)))
    store.scratch, store.doubts, store.fixed = Vector(), Vector(), Vector()
    return 0


def make_queue(store: Store, queue: Queues, most: Long) -> cython.int:
    """Give a queue room for this many items. Those in it stay."""
    old = declare(Queue, queue[0])
    while queue.mask < most:
        queue.mask = 2 * queue.mask + 1
    queue.items = cast(Ints, allocate(store, 4 * queue.mask + 4))
    for place in range(old.head, old.tail):
        queue.items[place & queue.mask] = old.items[place & old.mask]
    return 0


def reset(store: Store) -> cython.int:
    """Give every variable its whole domain, and forget what was known of the constraints."""
    store.depth = store.trail_size = store.chunk_used = 0
    store.chunk = store.first_chunk
    for number in range(store.variable_count):
        variable = store.variables + number
        count = variable.domain.count
        variable.low, variable.high, variable.size, variable.assigned = 0, count - 1, count, False
        if variable.bits:
            memset(variable.bits, 255, 8 * (count >> 6) + 8)
            spend(store, count >> 6)
    for number in range(store.constraint_count):
        state = store.states + number
        state.entailed, state.tally, state.rows = False, NULL, NULL
    return 0


def grown(store: Store, old: Address, size: Long) -> Address:
    """A copy of `size` bytes, in a block with twice the room."""
    return memcpy(allocate(store, 2 * size), old, size)


def grow_trail(store: Store) -> cython.int:
    store.trail = cast(Changes, grown(store, store.trail, sizeof(Change) * store.trail_room))
    store.trail_room *= 2
    return 0


def borrow(store: Store, size: Long) -> Address:
    """Bytes that never move, and that backtracking gives back. They are not zeroed."""
    size = (size + 7) & ~7
    used = store.chunk_used
    if used + size > store.chunk.size:
        following = store.chunk.next
        if following == NULL or following.size < size:
            room = max(size, LEAST_CHUNK, min(2 * store.chunk.size, MOST_CHUNK))
            following = cast(Chunks, allocate(store, sizeof(Chunk) + room))
            following.next, following.size = store.chunk.next, room
            store.chunk.next = following
        set_address(store, address(store.chunk), following)
        used = 0
    set_long(store, address(store.chunk_used), used + size)
    return cast(Bytes, store.chunk + 1) + used


def undo(store: Store, mark: Long) -> cython.void:
    """Take back every change since the trail had this size."""
    change, last = store.trail + store.trail_size, store.trail + mark
    while change > last:
        change -= 1
        if rarely(change.place & 1):
            cast(Ints, change.place - 1)[0] = change.old
        else:
            cast(Longs, change.place)[0] = change.old
    store.trail_size = mark
    store.stamp += 1


@cfunc
@cython.exceptval(check=False)
def gap_from(variable: Variables, position: Long) -> Longs:
    """The first gap that ends at this position or later, or NULL."""
    start: Long = 0
    end: Long = variable.gaps[0]
    while start < end:
        middle = (start + end) >> 1
        if variable.gaps[2 * middle + 2] < position:
            start = middle + 1
        else:
            end = middle
    return variable.gaps + 2 * start + 1 if start < variable.gaps[0] else NULL


def past_gaps(variable: Variables, position: Long, upwards: bint) -> Long:
    """The position itself, unless it is in a gap."""
    gap = gap_from(variable, position)
    if gap == NULL or position < gap[0]:
        return position
    return gap[1] + 1 if upwards else gap[0] - 1


def next_from(variable: Variables, position: Long) -> Long:
    """The first position there is from this one on, or one past the last."""
    if position > variable.high:
        return position
    if not variable.bits:
        return past_gaps(variable, position, True) if variable.gaps else position
    word: Bits = variable.bits[(position >> 6) - variable.first_word] >> (position & 63)
    while not word:
        position = (position | 63) + 1
        word = variable.bits[(position >> 6) - variable.first_word]
    return position + lowest_bit(word)


def previous_from(variable: Variables, position: Long) -> Long:
    if position < variable.low:
        return position
    if not variable.bits:
        return past_gaps(variable, position, False) if variable.gaps else position
    word: Bits = variable.bits[(position >> 6) - variable.first_word] << (63 - (position & 63))
    while not word:
        position = (position & ~63) - 1
        word = variable.bits[(position >> 6) - variable.first_word]
    return position - leading_zeros(word)


def run_end(variable: Variables, position: Long) -> Long:
    """The last of the unbroken run of positions that starts with this one."""
    if is_whole(variable):
        return variable.high
    if not variable.bits:
        gap = gap_from(variable, position)
        return variable.high if gap == NULL else min(gap[0] - 1, variable.high)
    while position <= variable.high:
        missing: Bits = ~variable.bits[(position >> 6) - variable.first_word] >> (position & 63)
        if missing:
            return min(position + lowest_bit(missing) - 1, variable.high)
        position = (position | 63) + 1
    return variable.high


def window(variable: Variables, start: Long) -> Bits:
    """A bit for each of the 64 positions from `start` on."""
    low, high = max(start, variable.low), min(start + 63, variable.high)
    if low > high:
        return 0
    found: Bits = ALL
    if variable.bits:
        words = variable.bits + ((low >> 6) - variable.first_word)
        found = words[0] >> (low & 63)
        if high >> 6 != low >> 6:
            found |= words[1] << (64 - (low & 63))
    elif variable.gaps:
        found = 0
        for position in range(low, high + 1):
            found |= cast(Bits, has(variable, position)) << (position - low)
    return (found & (ALL >> (63 - (high - low)))) << (low - start)


@cfunc
@inline
@cython.exceptval(check=False)
def mask_of(word: Long, low: Long, high: Long) -> Bits:
    """The bits of this word that are for the positions from `low` to `high`."""
    mask: Bits = ALL << (low & 63) if word == low >> 6 else ALL
    return mask & (ALL >> (63 - (high & 63))) if word == high >> 6 else mask


@cfunc
@cython.exceptval(check=False)
def count_between(variable: Variables, low: Long, high: Long) -> Long:
    """How many positions there are from one to another, which are both within the variable's ends."""
    count: Long = 0
    if variable.bits:
        for word in range(low >> 6, (high >> 6) + 1):
            count += count_bits(variable.bits[word - variable.first_word] & mask_of(word, low, high))
        return count
    count = high - low + 1
    gap = gap_from(variable, low) if variable.gaps else NULL
    while gap != NULL and gap <= variable.gaps + 2 * variable.gaps[0] and gap[0] <= high:
        count -= min(gap[1], high) - max(gap[0], low) + 1
        gap += 2
    return count


@cfunc
@inline
@cython.exceptval(check=False)
def wiped_out(store: Store, variable: Variables) -> bint:
    store.emptied = variable - store.variables
    return False


def remove(store: Store, variable: Variables, position: Long) -> bint:
    """Take one value out of a domain."""
    if not has(variable, position) or rarely(is_huge(position)):
        return True
    if variable.size == 1:
        return wiped_out(store, variable)
    if variable.low < position < variable.high:
        if not variable.bits:
            return remove_range(store, variable, position, position)
        save(store, variable)
        word = variable.bits + ((position >> 6) - variable.first_word)
        set_long(store, cast(Longs, word), word[0] & ~(cast(Bits, 1) << (position & 63)))
        variable.size -= 1
        announce(store, variable, NARROWED)
        return True
    save(store, variable)
    variable.size -= 1
    if position == variable.low:
        variable.low = next_from(variable, position + 1)
    else:
        variable.high = previous_from(variable, position - 1)
    announce(store, variable, BOUNDED)
    return True


def narrow(store: Store, variable: Variables, low: Long, high: Long) -> bint:
    """Keep the positions from `low` to `high`."""
    if low <= variable.low and high >= variable.high:
        return True
    low, high = max(low, variable.low), min(high, variable.high)
    was_whole: bint = is_whole(variable)
    if not was_whole:
        low, high = next_from(variable, low), previous_from(variable, high)
    if low > high:
        return wiped_out(store, variable)
    save(store, variable)
    variable.size = high - low + 1 if was_whole or low == high else count_between(variable, low, high)
    variable.low, variable.high = low, high
    if variable.bits:
        store.fuel -= (high - low) >> 6
    announce(store, variable, BOUNDED)
    return True


def bound(store: Store, variable: Variables, least: Long, most: Long) -> bint:
    """Keep the values from `least` to `most`. Huge values stay or go all together."""
    domain = address(variable.domain)
    if domain.table >= 0:
        return narrow(store, variable, position_from(store, domain, least), position_from(store, domain, most + 1) - 1)
    least = -endless() if least <= -huge() else min(least, huge())
    most = endless() if most >= huge() else max(most, -huge())
    return narrow(store, variable, least - domain.base, most - domain.base)


@cfunc
def make_bits(store: Store, variable: Variables) -> cython.int:
    first, count = variable.low >> 6, (variable.high >> 6) - (variable.low >> 6) + 1
    bits = cast(BitArray, borrow(store, 8 * count))
    for word in range(count):
        bits[word] = window(variable, (first + word) * 64)
    variable.first_word = first
    return set_address(store, address(variable.bits), bits)


@cfunc
def room_for_gaps(store: Store, old: Longs, count: Long) -> Longs:
    """Where a list of this many gaps may go. One from before the last choice stays as it was, for backtracking.

    Before a list stand how many gaps it has room for, and the store's stamp when it was made.
    """
    is_recent: bint = old != NULL and old[-1] == store.stamp
    if is_recent and old[-2] >= count:
        return old
    room: Long = 2 * count if is_recent else count
    gaps = cast(Longs, borrow(store, 8 * (2 * room + 3))) + 2
    gaps[-2], gaps[-1] = room, store.stamp
    return gaps


@cfunc
def add_gaps(store: Store, variable: Variables, ranges: Longs, count: Long) -> cython.int:
    """Merge the ranges with the variable's gaps."""
    had: Long = variable.gaps[0] if variable.gaps else 0
    gaps = room_for_gaps(store, variable.gaps, had + count)
    own = variable.gaps + 1 if variable.gaps else ranges
    if gaps == variable.gaps:
        # They move up, out of the way of the merged ones.
        own = cast(Longs, memmove(own + 2 * count, own, 16 * had))
    own_end, ranges_end = own + 2 * had, ranges + 2 * count
    size: Long = 0
    spend(store, own_end - own + count)
    while own < own_end or ranges < ranges_end:
        gap = own
        if own == own_end or (ranges < ranges_end and ranges[0] < own[0]):
            gap = ranges
            ranges += 2
        else:
            own += 2
        if size and gap[0] <= gaps[2 * size] + 1:
            gaps[2 * size] = max(gaps[2 * size], gap[1])
        elif gap[1] > variable.low and gap[0] < variable.high:
            gaps[2 * size + 1], gaps[2 * size + 2] = gap[0], gap[1]
            size += 1
    gaps[0] = size
    return set_address(store, address(variable.gaps), gaps)


def cut_out(store: Store, variable: Variables, ranges: Longs, count: Long) -> bint:
    """Remove ranges of positions, each given by its first and last. They rise, and end before the huge values."""
    while count and ranges[0] <= variable.low:
        if not narrow(store, variable, ranges[1] + 1, variable.high):
            return False
        ranges, count = ranges + 2, count - 1
    while count and ranges[2 * count - 1] >= variable.high:
        count -= 1
        narrow(store, variable, variable.low, ranges[2 * count] - 1)
    while count and not meets(variable, ranges[0], ranges[1]):
        ranges, count = ranges + 2, count - 1
    if not count or not (variable.bits or store.grows):
        return True
    save(store, variable)
    if not variable.bits and variable.high - variable.low < MOST_BITS:
        make_bits(store, variable)
    if variable.bits:
        for index in range(count):
            low, high = ranges[2 * index], ranges[2 * index + 1]
            for word in range(low >> 6, (high >> 6) + 1):
                place = variable.bits + (word - variable.first_word)
                lost: Bits = place[0] & mask_of(word, low, high)
                if lost:
                    set_long(store, cast(Longs, place), place[0] & ~lost)
                    variable.size -= count_bits(lost)
    else:
        add_gaps(store, variable, ranges, count)
        variable.size = count_between(variable, variable.low, variable.high)
    announce(store, variable, NARROWED)
    return True


def remove_range(store: Store, variable: Variables, low: Long, high: Long) -> bint:
    ends = declare(Long[2])
    ends[0], ends[1] = max(low, 1 - huge()), min(high, huge() - 1)
    return ends[0] > ends[1] or cut_out(store, variable, ends, 1)


def restrict(store: Store, variable: Variables, ranges: Longs, count: Long) -> bint:
    """Keep only these rising ranges of positions, which must not touch. They are overwritten."""
    if not count:
        return wiped_out(store, variable)
    if not narrow(store, variable, ranges[0], ranges[2 * count - 1]):
        return False
    for index in range(count - 1):
        ranges[2 * index], ranges[2 * index + 1] = ranges[2 * index + 1] + 1, ranges[2 * index + 2] - 1
    return count == 1 or cut_out(store, variable, ranges, count - 1)


def eliminate(store: Store, occurrence: Occurrences, arcs: bint) -> bint:
    """A term of an alldifferent has one value left, which the others lose. With `arcs`, each one is recorded."""
    constraint = store.constraints + occurrence.constraint
    own: Long = occurrence.index
    source = variable_at(store, constraint, own)
    value = factor_at(constraint, own) * value_of(store, source, source.low) + constraint.numbers[own]
    store.fuel -= constraint.count
    for index in range(constraint.count):
        if index != own:
            alive: bint = source.size > 1 or term_remove(store, constraint, index, value)
            if arcs and store.recorder is not None:
                number = occurrence.constraint
                store.recorder.revised(number, constraint.variables[index], constraint.variables[own], alive)
            if not alive:
                store.culprit = occurrence.constraint
                source.weight += 1
                variable_at(store, constraint, index).weight += 1
                return False
    return True


def watch(store: Store, number: Long, index: Long, event: Long) -> cython.int:
    """Have a constraint hear of this event in its `index`-th variable."""
    variable = variable_at(store, store.constraints + number, index)
    made = cast(Watches, borrow(store, sizeof(Watch)))
    made.next, made.occurrence.constraint, made.occurrence.index = variable.watches[event], number, index
    if rarely(variable.wide):
        doubt(store, number)
    return set_address(store, variable.watches + event, made)


def doubt(store: Store, number: Long) -> cython.int:
    """From now on, each change to one of this constraint's variables lists it for exact arithmetic."""
    state = store.states + number
    store.exacting = True
    if not state.exact:
        set_long(store, address(state.exact), True)
    if not (state.reported or state.entailed):
        push(store.doubts, number)
        state.reported = True
    return 0


def widen(store: Store, variable: Variables) -> cython.int:
    """The variable's values may pass 61 bits, so all of its constraints are in doubt."""
    if not variable.wide:
        set_long(store, address(variable.wide), True)
    for event in range(NARROWED + 1):
        each = variable.watches[event]
        while each:
            doubt(store, each.occurrence.constraint)
            each = each.next
    return 0
