"""The store behind tabling: a table for each variant of a call, with its answers and the calls that wait for them.

Where XSB has tries, this has hash tables of flat records. An answer holds only the values of the call's variables:

    path(a, X)      key | path(a, _) |      answers | header, b | header, c |      a consumer's cursor → the next
"""

import cython
from cython import NULL, bint, cast, cfunc, declare, exceptval, sizeof
from cython.cimports.cpython.ref import PyObject, Py_XDECREF
from cython.cimports.libc.string import memcpy
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.reasoner.core.native._memory import pop, push, release, resized, zeroed
from cython.cimports.reasoner.core.native._types import BitArray, Bits, Bytes, Size
from cython.cimports.reasoner.prolog.runtime._copying import record_hash, same_record
from cython.cimports.reasoner.prolog.runtime._state import Machine, first_choice, previous
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._instructions import CALL_FUNCTION
from cython.cimports.reasoner.prolog.store._program import Holder, Program, mark_atoms
from cython.cimports.reasoner.syntax._cells import Area, Cell, Cells

# Up to this many answers are searched without a hash set.
FEW = declare(Size, 4)
MOST_CELLS = declare(Size, 0x7FFFFFFF)
# With its share of the buckets, and what the allocator rounds up.
TABLE_BYTES = declare(Size, sizeof(Table) + 48)


class Tabling(Holder):
    """All of a program's tables.

    `stack` has the incomplete tables, and `leaders` the positions there at which a set of them could complete.

    `work` has the consumers with answers to take. A dropped table waits in `retired` while anything may still use it.
    """

    def __init__(self, program: Program):
        self.program = program
        self.mask = 63
        self.buckets = cast(TableArray, zeroed(64 * sizeof(Tables)))
        self.stack, self.leaders, self.work, self.retired = Area(), Area(), Area(), Area()

    def __dealloc__(self):
        for slot in range(self.mask + 1):
            while self.buckets[slot] != NULL:
                table = self.buckets[slot]
                self.buckets[slot] = table.next
                free_table(table)
        release(self.buckets)
        for index in range(0 if self.retired is None else self.retired.size):
            free_table(cast(Tables, self.retired.cells[index]))

    def mark(self, marked: Bytes, count: Size) -> cython.void:
        for slot in range(self.mask + 1):
            table = self.buckets[slot]
            while table != NULL:
                mark_table(marked, count, table)
                table = table.next
        for index in range(self.retired.size):
            mark_table(marked, count, cast(Tables, self.retired.cells[index]))

    def table_for(self, m: Machine, predicate: Predicates, moded: Size) -> Tables:
        """The table for the call recorded in `m.scratch`. A new one has the position -2."""
        key, size = m.scratch.cells, m.scratch.size
        code = record_hash(m, key, size)
        table = self.buckets[code & self.mask]
        while table != NULL:
            if table.hash == code and table.key_size == size and same_record(m, table.key, key, size):
                if is_stale(self.program, table):
                    self.retire(table)
                    if not self.stack.size:
                        self.free_retired(self.being_read(), False)
                    break
                table.epoch = self.program.epoch
                return table
            table = table.next
        if 2 * self.count > self.mask:
            enlarge(self)
        spend(m, TABLE_BYTES + 8 * size)
        table = cast(Tables, zeroed(sizeof(Table) + 8 * size))
        memcpy(table.key, key, 8 * size)
        table.predicate, table.hash, table.key_size, table.moded, table.position = predicate, code, size, moded, -2
        table.epoch = self.program.epoch
        table.version = predicate.version + self.program.era
        table.next = self.buckets[code & self.mask]
        self.buckets[code & self.mask] = table
        self.made += 1
        self.count += 1
        return table

    def retire(self, table: Tables) -> cython.int:
        push(self.retired, cast(Cell, table))
        link = self.buckets + (table.hash & self.mask)
        while link[0] != table:
            link = cython.address(link[0].next)
        link[0] = table.next
        self.count -= 1
        return 0

    def drop_stale(self) -> cython.int:
        """Free the tables that are out of date, if enough are new to pay for looking. No table may be incomplete.

        Any that stay are dropped when they are next called.
        """
        if 4 * self.made < self.count:
            return 0
        self.made = 0
        for slot in range(self.mask + 1 if self.count else 0):
            table = self.buckets[slot]
            while table != NULL:
                following = table.next
                if is_stale(self.program, table):
                    self.retire(table)
                table = following
        if self.mask > 63 and not self.count:
            release(self.buckets)
            self.buckets, self.mask = cast(TableArray, zeroed(64 * sizeof(Tables))), 63
        return self.free_retired(self.being_read(), False) if self.retired.size else 0

    def free_retired(self, in_use: set, only_old: bint) -> cython.int:
        """Free the tables that have been dropped or abandoned, but for those `in_use`."""
        kept: Size = 0
        for index in range(self.retired.size):
            table = cast(Tables, self.retired.cells[index])
            is_recent: bint = only_old and table.epoch == cast(uint32_t, self.program.epoch)
            if is_recent or (in_use and cast(Size, table) in in_use):
                self.retired.cells[kept] = self.retired.cells[index]
                kept += 1
            else:
                self.program.weight -= free_table(table)
        self.retired.size = kept
        return 0

    def being_read(self) -> set:
        """The addresses of the tables that some call has more answers to take from."""
        found = set()
        m: Machine
        for m in self.program.machines:
            choice = m.B
            while choice != first_choice(m):
                if choice.alternative.op == CALL_FUNCTION:
                    found.add(cast(Size, choice.owner))
                choice = previous(choice)
        return found

    def make_room(self) -> cython.int:
        """Free the complete and the abandoned tables that the evaluation now running has not called."""
        if self is self.program.tables:
            holder: Holder
            for holder in self.program.spare_tables:
                holder.make_room()
            if self.program.datalog is not None:
                self.program.datalog.make_room()
        if not (self.count or self.retired.size):
            return 0
        in_use = self.being_read() | {cast(Size, self.reading)}
        self.free_retired(in_use, True)
        for slot in range(self.mask + 1 if self.count else 0):
            link = self.buckets + slot
            while link[0] != NULL:
                table = link[0]
                is_old: bint = table.position == -1 and table.epoch != cast(uint32_t, self.program.epoch)
                if is_old and cast(Size, table) not in in_use:
                    link[0] = table.next
                    self.count -= 1
                    self.program.weight -= free_table(table)
                else:
                    link = cython.address(table.next)
        return 0

    def finish(self, position: Size, keep: bint) -> cython.int:
        """Take the tables from `position` up off the stack: as complete, or to be forgotten."""
        while self.leaders.size and self.leaders.cells[self.leaders.size - 1] >= position:
            self.leaders.size -= 1
        while self.stack.size > position:
            table = cast(Tables, pop(self.stack))
            table.position = -1
            if keep:
                self.program.weight -= free_workings(table)
            elif table == self.reading:
                self.reading = NULL
            if self.spoiled or not keep:
                self.retire(table)
        if not position:
            self.work.size = 0
            self.spoiled, self.owner, self.program.evaluating = False, None, False
        return 0

    def release(self, m: Machine):
        """A query has ended, perhaps in the middle of an evaluation."""
        if m is self.owner:
            self.finish(0, False)
            self.program.stale_tables = True


@cfunc
@cython.inline
@exceptval(check=False)
def is_stale(program: Program, table: Tables) -> bint:
    return table.position == -1 and table.version != cast(uint32_t, table.predicate.version + program.era)


@cfunc
def spend(m: Machine, size: Size) -> cython.int:
    m.afford(size)
    m.program.weight += size
    return 0


@cfunc
def enlarge(tabling: Tabling) -> cython.int:
    old, size = tabling.buckets, tabling.mask + 1
    tabling.buckets = cast(TableArray, zeroed(2 * size * sizeof(Tables)))
    tabling.mask = 2 * size - 1
    for slot in range(size):
        while old[slot] != NULL:
            table = old[slot]
            old[slot] = table.next
            table.next = tabling.buckets[table.hash & tabling.mask]
            tabling.buckets[table.hash & tabling.mask] = table
    release(old)
    return 0


@cfunc
@exceptval(check=False)
def mark_table(marked: Bytes, count: Size, table: Tables) -> cython.void:
    mark_atoms(marked, count, table.key, table.key_size)
    mark_atoms(marked, count, table.answers, table.size)
    consumer = table.consumers
    while consumer != NULL:
        mark_atoms(marked, count, consumer.cells, consumer.size)
        consumer = consumer.next


@cfunc
@exceptval(check=False)
def free_workings(table: Tables) -> Size:
    """Free what only an incomplete table needs. Returns the bytes."""
    freed: Size = 8 * (cast(Size, table.mask) + 1) if table.slots != NULL else 0
    release(table.slots)
    table.slots, table.idle = NULL, NULL
    while table.consumers != NULL:
        consumer = table.consumers
        table.consumers = consumer.next
        freed += sizeof(Consumer) + 8 * consumer.size
        release(consumer)
    return freed


@cfunc
@exceptval(check=False)
def free_table(table: Tables) -> Size:
    freed: Size = free_workings(table) + TABLE_BYTES + 8 * (cast(Size, table.key_size) + table.capacity)
    freed += table.doubts_weight
    Py_XDECREF(cast(cython.pointer(PyObject), table.doubts))
    release(table.answers)
    release(table)
    return freed


@cfunc
@cython.inline
def has_key(m: Machine, table: Tables, offset: Size, key: Cells, size: Size) -> bint:
    header = table.answers[offset]
    skipped: Size = values_size(header) if table.moded else 0
    return answer_size(header) - 1 - skipped == size and same_record(m, table.answers + offset + 1 + skipped, key, size)


@cfunc
@cython.inline
def slot_for(m: Machine, table: Tables, key: Cells, size: Size) -> BitArray:
    """The slot with this key; or an empty one, given the key's hash."""
    code = cast(Bits, record_hash(m, key, size))
    index: Size = code & table.mask
    while cast(uint32_t, table.slots[index]):
        if table.slots[index] >> 32 == code and has_key(m, table, cast(uint32_t, table.slots[index]) - 1, key, size):
            return table.slots + index
        index = (index + 1) & table.mask
    table.slots[index] = code << 32
    return table.slots + index


def find_answer(m: Machine, table: Tables, key_start: Size) -> Size:
    """The offset of the answer whose key is the record in `m.scratch` from `key_start` on, or -1."""
    key, size = m.scratch.cells + key_start, m.scratch.size - key_start
    if table.slots != NULL:
        return cast(Size, cast(uint32_t, slot_for(m, table, key, size)[0])) - 1
    offset: Size = 0
    while offset < table.size:
        if not is_replaced(table.answers[offset]) and has_key(m, table, offset, key, size):
            return offset
        offset += answer_size(table.answers[offset])
    return -1


@cfunc
def rehash(m: Machine, table: Tables) -> cython.int:
    """Enlarge the hash set of a table's answers."""
    old = table.slots
    old_size: Size = 0 if old == NULL else cast(Size, table.mask) + 1
    size: Size = max(16, 2 * old_size)
    spend(m, 8 * (size - old_size))
    table.slots = cast(BitArray, zeroed(8 * size))
    table.mask = size - 1
    try:
        for slot in range(old_size):
            if cast(uint32_t, old[slot]):
                index: Size = old[slot] >> 32 & table.mask
                while table.slots[index]:
                    index = (index + 1) & table.mask
                table.slots[index] = old[slot]
            if slot & 0xFFFF == 0xFFFF:
                m.limits.poll()  # If this raises, the query ends and the table is dropped.
    finally:
        release(old)
    offset: Size = 0
    while not old_size and offset < table.size:
        header = table.answers[offset]
        skipped: Size = 1 + (values_size(header) if table.moded else 0)
        if not is_replaced(header):
            entry = slot_for(m, table, table.answers + offset + skipped, answer_size(header) - skipped)
            entry[0] |= offset + 1
        offset += answer_size(header)
    return 0


def add_answer(m: Machine, table: Tables, key_start: Size) -> cython.int:
    """Add the answer in `m.scratch`, which stands for its key from now on."""
    size = m.scratch.size
    if table.count >= (FEW if table.slots == NULL else table.mask - (table.mask >> 2)):
        rehash(m, table)
    if table.size + size + 1 > table.capacity:
        capacity: Size = max(table.size + size + 1, table.capacity + (table.capacity >> 1))
        spend(m, 8 * (capacity - table.capacity) if capacity < MOST_CELLS else m.memory)
        table.answers = cast(Cells, resized(table.answers, 8 * capacity))
        table.capacity = capacity
    if table.slots != NULL:
        entry = slot_for(m, table, m.scratch.cells + key_start, size - key_start)
        entry[0] = entry[0] >> 32 << 32 | table.size + 1
    target = table.answers + table.size
    target[0] = key_start << 1 | (size - key_start) << 32 if table.moded else size << 1
    for index in range(size):
        target[index + 1] = m.scratch.cells[index]
    table.size += size + 1
    table.count += 1
    return 0


def add_consumer(m: Machine, table: Tables, roots: Size) -> Consumers:
    """For the record in `m.scratch`."""
    spend(m, sizeof(Consumer) + 8 * m.scratch.size)
    consumer = cast(Consumers, resized(NULL, sizeof(Consumer) + 8 * m.scratch.size))
    consumer.table, consumer.cursor, consumer.size, consumer.roots = table, 0, m.scratch.size, roots
    memcpy(consumer.cells, m.scratch.cells, 8 * m.scratch.size)
    consumer.next = table.consumers
    table.consumers = consumer
    return consumer
