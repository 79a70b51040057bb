"""Datalog's relations: rows of 32-bit words in the order of their birth, with hash indexes made on demand.

A word is a small integer (odd), an atom's number times four, or the place of any other ground term's record. A row is
never moved or reused, so a range of row numbers is a state of the relation, and what is new is what lies past a mark:

    edge      0 | a b born 1, alive |   1 | a c born 1, died in epoch 4 |   2 | d b born 7, alive |      deaths: 1
    index on column 2      b → 0 2      c → 1
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, inline, sizeof
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit, prefetch
from cython.cimports.reasoner.core.native._memory import push, release, reserve, resized, zeroed
from cython.cimports.reasoner.core.native._meter import Meter, spend
from cython.cimports.reasoner.core.native._types import Address, BitArray, Bits, Int, Ints, Size
from cython.cimports.reasoner.prolog.runtime._copying import record, record_hash, restore, same_record
from cython.cimports.reasoner.prolog.runtime._state import Machine
from cython.cimports.reasoner.syntax._cells import Cell, Cells

from reasoner.core.errors import LimitReached

# Rows looked at between two polls.
INTERVAL = declare(Size, 256)
# Row numbers and the places of records must fit their words.
MOST_ROWS = declare(Size, 1 << 29)
FIRST_SLOTS = declare(Size, 16)
# An index that is this far behind is made by counting first, which leaves no gaps in its pool.
MANY_ROWS = declare(Size, 256)
# How many rows ahead an index's slot is fetched into the cache.
LOOK_AHEAD = declare(Size, 24)


class Ledger(Meter):
    """What all relations share: the clock, the count of their memory, and the terms that do not fit a word.

    `tick` rises with each run of a rule, and `epoch` with each batch of changes to the facts.
    """

    def __dealloc__(self):
        release(self.places.items)

    def poll(self) -> cython.int:
        """A row that a join looks at for the query's own sake counts as one of its steps."""
        work: Size = INTERVAL - self.fuel
        self.fuel = INTERVAL
        if self.machine is not None:
            self.machine.fuel -= work
            self.machine.tank -= min(work, self.upkeep) if self.counts_steps else work
            self.upkeep = 0
            if self.machine.fuel < 0:
                self.machine.refuel()
                self.machine.ring()
        return 0

    def enlarged(self, block: Address, old: Size, new: Size) -> Address:
        """The block with `new` bytes in place of `old`, if the memory limit allows."""
        if self.machine is not None:
            self.machine.afford(new - old)
        block = zeroed(new) if block == NULL else resized(block, new)
        self.weight += new - old
        self.account[0] += new - old
        return block


@cfunc
@inline
def maintain(ledger: Ledger, work: Size) -> cython.int:
    """Work on an index is no step, just as it is none for Prolog's own."""
    ledger.upkeep += work
    return spend(ledger, work)


@cfunc
def check_size(size: Size) -> cython.int:
    if size >= MOST_ROWS:
        raise LimitReached(f"a table may have at most {MOST_ROWS:,} rows")
    return 0


def lengthen(ledger: Ledger, numbers: Lists, more: Size) -> cython.int:
    if numbers.size + more > numbers.room:
        room: Size = max(numbers.size + more, 2 * numbers.room, 4)
        check_size(room >> 2)
        numbers.items = cast(Ints, ledger.enlarged(numbers.items, 4 * numbers.room, 4 * room))
        numbers.room = room
    return 0


@cfunc
def place_for(ledger: Ledger, m: Machine, cells: Cells, size: Size) -> Ints:
    """The slot of this record's place, or an empty one. A place is that of the record's first cell, after its size."""
    places, mask = ledger.places.items, ledger.places.room - 1
    at: Size = record_hash(m, cells, size) & mask
    while places[at]:
        other = ledger.records.cells + places[at]
        if (other - 1)[0] == size and same_record(m, other, cells, size):
            break
        at = (at + 1) & mask
    return places + at


def recorded_word(ledger: Ledger, m: Machine, term: Cell, renews: bint) -> Int:
    records, scratch = ledger.records, m.scratch
    record(m, scratch, term)
    if m.queue.size:
        return NO_WORD
    if 2 * ledger.record_count >= ledger.places.room:
        old, room = ledger.places.items, ledger.places.room
        ledger.places.items = cast(Ints, ledger.enlarged(NULL, 4 * room, 4 * max(2 * room, FIRST_SLOTS)))
        ledger.places.room = max(2 * room, FIRST_SLOTS)
        for at in range(room):
            if old[at]:
                place_for(ledger, m, records.cells + old[at], records.cells[old[at] - 1])[0] = old[at]
        release(old)
    slot = place_for(ledger, m, scratch.cells, scratch.size)
    if not slot[0]:
        check_size(records.size + scratch.size)
        m.afford(16 * scratch.size)
        reserve(records, scratch.size + 1)
        push(records, scratch.size)
        slot[0], renews = records.size, True
        records.size += scratch.size
        ledger.record_count += 1
        ledger.weight += 16 * scratch.size
        ledger.account[0] += 16 * scratch.size
    if renews:
        memcpy(records.cells + slot[0], scratch.cells, 8 * scratch.size)
    return slot[0] << 2 | 2


def recorded_cell(ledger: Ledger, m: Machine, word: Int) -> Cell:
    cells = ledger.records.cells + (word >> 2)
    return restore(m, cells, (cells - 1)[0], cells[0])


def new_relation(ledger: Ledger, arity: Size, level: Size) -> Relations:
    relation = cast(Relations, ledger.enlarged(NULL, 0, sizeof(Relation)))
    relation.arity, relation.stride, relation.level, relation.mask = arity, arity + 2, level, FIRST_SLOTS - 1
    relation.slots = cast(BitArray, zeroed(8 * FIRST_SLOTS))
    return relation


def free_relation(relation: Relations) -> cython.void:
    while relation.indexes != NULL:
        index = relation.indexes
        relation.indexes = index.next
        release(index.groups)
        release(index.pool.items)
        release(index)
    release(relation.cells)
    release(relation.slots)
    release(relation.deaths.items)
    release(relation.suspects.items)
    release(relation.readers.items)
    release(relation)


def make_room(ledger: Ledger, relation: Relations, more: Size) -> cython.int:
    """For this many more rows, in the array and in the hash set."""
    wanted = relation.size + more
    if wanted > relation.room:
        check_size(wanted)
        room: Size = max(wanted, relation.room + (relation.room >> 1), 4)
        size = 4 * relation.stride
        relation.cells = cast(Ints, ledger.enlarged(relation.cells, size * relation.room, size * room))
        relation.room = room
    if 5 * wanted > 3 * relation.mask:
        old, old_size = relation.slots, relation.mask + 1
        mask = relation.mask
        while 5 * wanted > 3 * mask:
            mask = 2 * mask + 1
        slots = cast(BitArray, ledger.enlarged(NULL, 8 * old_size, 8 * (mask + 1)))
        try:
            for number in range(old_size):
                if old[number]:
                    at: Size = old[number] >> 32 & mask
                    while slots[at]:
                        at = (at + 1) & mask
                    slots[at] = old[number]
                if number & 0xFFF == 0xFFF:
                    maintain(ledger, 0x400)
        except BaseException:
            release(slots)
            raise
        relation.slots, relation.mask = slots, mask
        release(old)
    return 0


def kill(ledger: Ledger, relation: Relations, number: Size) -> cython.int:
    append(ledger, address(relation.deaths), number)
    death_of(relation, number)[0] = ledger.epoch
    relation.live -= 1
    ledger.died += 1
    return 0


def existing_index(relation: Relations, columns: Bits) -> Indexes:
    index = relation.indexes
    while index != NULL and index.columns != columns:
        index = index.next
    return index


def index_on(ledger: Ledger, relation: Relations, columns: Bits) -> Indexes:
    """The index, made now if this is its first use, with all the rows that there are."""
    index = existing_index(relation, columns)
    if index == NULL:
        index = cast(Indexes, ledger.enlarged(NULL, 0, sizeof(Index)))
        index.columns, index.mask, index.next = columns, -1, relation.indexes
        relation.indexes = index
        while columns:
            index.positions[index.width] = lowest_bit(columns)
            index.width += 1
            columns &= columns - 1
        spread_groups(ledger, index, FIRST_SLOTS)
    if not index.entered and relation.size > MANY_ROWS:
        lay_out(ledger, relation, index)
    while index.entered < relation.size:
        group = group_of_row(ledger, relation, index, index.entered)
        if group.count == group.room or not group.count:
            move_group(ledger, relation, index, group)
        index.pool.items[group.start + group.count] = index.entered
        index.squares += 2.0 * group.count + 1
        group.count += 1
        index.entered += 1
        maintain(ledger, 1)
    return index


@cfunc
def spread_groups(ledger: Ledger, index: Indexes, size: Size) -> cython.int:
    old, old_size = index.groups, index.mask + 1
    index.groups = cast(Groups, ledger.enlarged(NULL, old_size * sizeof(Group), size * sizeof(Group)))
    index.mask = size - 1
    for number in range(old_size):
        if old[number].room:
            code: uint32_t = hash_of(address(old[number].key), 1) if index.width == 1 else old[number].key
            at: Size = code & index.mask
            while index.groups[at].room:
                at = (at + 1) & index.mask
            index.groups[at] = old[number]
    release(old)
    return 0


@cfunc
@inline
def group_of_row(ledger: Ledger, relation: Relations, index: Indexes, number: Size) -> Groups:
    """The row's group. A new one has room for one row, but no place in the pool yet."""
    key = declare(Int[32])
    row = row_at(relation, number)
    for at in range(index.width):
        key[at] = row[index.positions[at]]
    if 2 * index.used > index.mask:
        spread_groups(ledger, index, 2 * index.mask + 2)
    group = group_for(relation, index, key)
    if not group.room:
        group.key = key[0] if index.width == 1 else cast(Int, hash_of(key, index.width))
        group.row, group.room = number, 1
        index.used += 1
    return group


@cfunc
def move_group(ledger: Ledger, relation: Relations, index: Indexes, group: Groups) -> cython.int:
    """Give a full group a larger place, without the rows that are long dead. Its old one stays, for any reader."""
    pool = address(index.pool)
    lengthen(ledger, pool, 2 * cast(Size, group.count) + 2)
    kept: Size = 0
    for at in range(cast(Size, group.start), cast(Size, group.start) + group.count):
        if not relation.deaths.size or death_of(relation, pool.items[at])[0] >= ledger.epoch:
            pool.items[pool.size + kept] = pool.items[at]
            kept += 1
    index.squares -= cast(cython.double, group.count) * group.count - cast(cython.double, kept) * kept
    group.start, group.count, group.room = pool.size, kept, 2 * kept + 2
    pool.size += group.room
    return 0


@cfunc
def lay_out(ledger: Ledger, relation: Relations, index: Indexes) -> cython.int:
    """Enter all the rows in two passes: count each group's, and then place them.

    Meanwhile the groups are numbered, in `start`, so that the second pass needs no hashing.
    """
    size = relation.size
    lengthen(ledger, address(index.pool), size)
    group_of = cast(Ints, resized(NULL, 8 * size))
    ends = group_of + size  # Where each group's next row goes.
    first, stride = relation.cells + index.positions[0], relation.stride
    try:
        number: Size = 0
        while number < size:
            if index.width == 1:
                prefetch(index.groups + (hash_of(first + min(number + LOOK_AHEAD, size - 1) * stride, 1) & index.mask))
            group = group_of_row(ledger, relation, index, number)
            if not group.count:
                group.start = index.used - 1
            end = number + 1
            group_of[number] = group.start
            # Rows that were derived together often share a key.
            while index.width == 1 and end < size and first[end * stride] == group.key:
                group_of[end] = group.start
                end += 1
            group.count += end - number
            number = end
            maintain(ledger, 1)
        for slot in range(index.mask + 1):
            group = index.groups + slot
            if group.room:
                ends[group.start] = index.pool.size
                group.start, group.room = index.pool.size, group.count
                index.pool.size += group.count
                index.squares += cast(cython.double, group.count) * group.count
        for number in range(size):
            index.pool.items[ends[group_of[number]]] = number
            ends[group_of[number]] += 1
            if number & 0xFFF == 0xFFF:
                maintain(ledger, 0x400)
    finally:
        release(group_of)
    index.entered = size
    return 0
