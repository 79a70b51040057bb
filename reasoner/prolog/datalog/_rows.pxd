cimport cython
from libc.stdint cimport uint32_t
from reasoner.core.native._hashing cimport mixed
from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._meter cimport Meter
from reasoner.core.native._types cimport Address, BitArray, Bits, Int, Ints, Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport ATOM, Area, Cell, small

cdef enum:
    MOST_COLUMNS = 32
    # A row's death is the epoch in which it was removed, or one of these.
    ALIVE = 0x7FFFFFFF
    SUSPECT = 0x7FFFFFFE    # alive, but it has lost a proof
    NO_WORD = -2            # for a term that has variables

cdef struct List:
    Ints items
    Size size, room

cdef struct Group:
    # The rows that agree on an index's columns. Their numbers lie together in its pool, in rising order.
    Int key             # the value, or with several columns their hash code
    Int row             # one of them, to compare with
    uint32_t start, count, room

cdef struct Index:
    Index* next
    Bits columns
    Size width
    Int[MOST_COLUMNS] positions
    Group* groups       # a hash table, in which an empty slot has no room
    Size mask, used
    Size entered        # the rows that it has seen
    double squares      # the sum of the groups' squared sizes
    List pool

cdef struct Relation:
    Ints cells
    Size arity, stride, size, room, live
    BitArray slots      # a hash set of the rows: hash << 32 | number + 1
    Size mask
    Index* indexes
    Size level          # the stratum that derives it; -1 for facts and demands
    List deaths, suspects
    List readers        # the rules that have it in their bodies

ctypedef List* Lists
ctypedef Group* Groups
ctypedef Index* Indexes
ctypedef Relation* Relations

cdef class Ledger(Meter):
    cdef Machine machine    # of the query that is being served, if any
    cdef bint counts_steps  # whether the work is that query's own, and no upkeep
    cdef Size upkeep        # the part of the work since the last poll that was on indexes
    cdef Size* account
    cdef Size weight
    cdef Int tick, epoch
    cdef Size born, died    # rows, in all relations
    cdef Area records
    cdef List places        # a hash set of the records
    cdef Size record_count
    cdef Address enlarged(self, Address block, Size old, Size new) except NULL

cdef int lengthen(Ledger ledger, Lists numbers, Size more) except -1
cdef Int recorded_word(Ledger ledger, Machine m, Cell term, bint renews) except? -1
cdef Cell recorded_cell(Ledger ledger, Machine m, Int word) except -1
cdef Relations new_relation(Ledger ledger, Size arity, Size level) except NULL
cdef void free_relation(Relations relation) noexcept
cdef int make_room(Ledger ledger, Relations relation, Size more) except -1
cdef int kill(Ledger ledger, Relations relation, Size number) except -1
cdef Indexes existing_index(Relations relation, Bits columns) noexcept
cdef Indexes index_on(Ledger ledger, Relations relation, Bits columns) except NULL

cdef inline int append(Ledger ledger, Lists numbers, Int item) except -1:
    if rarely(numbers.size == numbers.room):
        lengthen(ledger, numbers, 1)
    numbers.items[numbers.size] = item
    numbers.size += 1
    return 0

cdef inline Int word_of(Ledger ledger, Machine m, Cell term, bint renews) except? -1:
    # Of a dereferenced term on the machine's heap. With `renews`, it takes the place of an equal one.
    if term & 15 == ATOM:
        return <Int>(term >> 32 << 2)
    if term & 7 == 5 and -(1 << 30) <= term >> 3 < 1 << 30:
        return <Int>(term >> 3) * 2 + 1
    return recorded_word(ledger, m, term, renews)

cdef inline Cell cell_of(Ledger ledger, Machine m, Int word) except -1:
    if word & 1:
        return small(word >> 1)
    return recorded_cell(ledger, m, word) if word & 2 else <Cell>(word >> 2) << 32 | ATOM

cdef inline Ints row_at(Relations relation, Size number) noexcept: return relation.cells + number * relation.stride
cdef inline Ints death_of(Relations relation, Size number) noexcept: return row_at(relation, number + 1) - 1

cdef inline uint32_t hash_of(Ints values, Size count) noexcept:
    cdef Bits code = 0
    cdef Size i
    for i in range(count):
        code = mixed(code, <uint32_t>values[i])
    return code >> 32

cdef inline BitArray slot_for(Relations relation, Ints values, uint32_t code) noexcept:
    # The slot of the newest row with these values, or an empty one.
    cdef Size i, at = code & relation.mask
    cdef Ints row
    while relation.slots[at]:
        if relation.slots[at] >> 32 == code:
            row = row_at(relation, <uint32_t>relation.slots[at] - 1)
            for i in range(relation.arity):
                if row[i] != values[i]:
                    break
            else:
                break
        at = (at + 1) & relation.mask
    return relation.slots + at

cdef inline Size find_row(Relations relation, Ints values) noexcept:
    # The number of the newest row with these values, which may be dead; or -1.
    return <Size><uint32_t>slot_for(relation, values, hash_of(values, relation.arity))[0] - 1

cdef inline Size find_live(Relations relation, Ints values) noexcept:
    cdef Size number = find_row(relation, values)
    return number if number >= 0 and death_of(relation, number)[0] >= SUSPECT else -1

cdef inline bint put_row(Ledger ledger, Relations relation, Ints values, uint32_t code) noexcept:
    # Add the row unless it is there. There must be room.
    cdef BitArray slot = slot_for(relation, values, code)
    cdef Size i
    if slot[0] and death_of(relation, <uint32_t>slot[0] - 1)[0] >= SUSPECT:
        return False
    cdef Ints row = row_at(relation, relation.size)
    for i in range(relation.arity):
        row[i] = values[i]
    row[relation.arity], row[relation.arity + 1] = ledger.tick, ALIVE
    relation.size += 1
    relation.live += 1
    ledger.born += 1
    slot[0] = <Bits>code << 32 | relation.size
    return True

cdef inline bint add_row(Ledger ledger, Relations relation, Ints values) except -1:
    make_room(ledger, relation, 1)
    return put_row(ledger, relation, values, hash_of(values, relation.arity))

cdef inline Groups group_for(Relations relation, Indexes index, Ints key) noexcept:
    # The group with these values in the index's columns, or an empty slot.
    cdef uint32_t code = hash_of(key, index.width)
    cdef Int wanted = key[0] if index.width == 1 else <Int>code
    cdef Size i, at = code & index.mask
    cdef Ints row
    while index.groups[at].room:
        if index.groups[at].key == wanted:
            if index.width == 1:
                break
            row = row_at(relation, index.groups[at].row)
            for i in range(index.width):
                if row[index.positions[i]] != key[i]:
                    break
            else:
                break
        at = (at + 1) & index.mask
    return index.groups + at
