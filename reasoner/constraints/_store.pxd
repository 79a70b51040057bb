from reasoner.constraints._network cimport Constraints, Domain, Network, Occurrences, position_from, value_at
from reasoner.core.native._types cimport BitArray, Bits, Ints, Long, Longs

# `low` and `high` are positions that are still there. Bits outside them mean nothing, unless there is only one word.
# A very wide variable has no bits, and so loses values only at its ends.
cdef struct Variable:
    Long low
    Long high
    Long size
    BitArray bits
    Domain domain
    bint assigned
    bint queued
    double weight
    Long preferred

ctypedef Variable* Variables

cdef struct Change:
    Variables variable
    Long low
    Long high
    Long size
    BitArray word
    Bits bits
    bint assigned

# What propagation knows of a constraint. A linear one keeps its sum, without `constant`, from `least` to `most`.
# If it limits the cost, `rivals` has its coefficient for each of the cost's variables, then those that pull against it.
cdef struct State:
    bint queued
    bint linear
    Long least
    Long most
    Long constant
    Long rest
    Long pause
    Longs rivals

cdef struct Queue:
    Ints items
    Long mask
    Long head
    Long tail

cdef struct Half:
    Long variable
    Long low
    Long high
    bint second

ctypedef Change* Changes
ctypedef State* States
ctypedef Half* Halves

cdef class Store(Network):
    cdef Variables variables
    cdef Changes trail
    cdef Long trail_size, trail_room, depth, culprit, emptied
    cdef Bits no_bits
    cdef Queue changed, pending
    cdef States states
    cdef Halves halves
    cdef Ints limiters
    cdef Long limiter_count
    cdef Longs combined

cdef int reset(Store store) except -1
cdef void* grown(Store store, void* old, Long size) except NULL
cdef int save(Store store, Variables variable, Long position) except -1
cdef void undo(Store store, Long mark) noexcept
cdef Long next_from(Variables variable, Long position) noexcept
cdef Long previous_from(Variables variable, Long position) noexcept
cdef bint remove(Store store, Variables variable, Long position) except -1
cdef bint narrow(Store store, Variables variable, Long low, Long high) except -1
cdef bint bound(Store store, Variables variable, Long least, Long most) except -1
cdef bint eliminate(Store store, Occurrences occurrence, bint arcs) except -1
cdef void load(Store store, Constraints constraint) noexcept
cdef bint revise(Store store, Constraints constraint, Long target) except -1

cdef inline bint has(Variables variable, Long position) noexcept:
    if position < variable.low or position > variable.high:
        return False
    return variable.bits == NULL or (variable.bits[position >> 6] >> (position & 63)) & 1

cdef inline Long value_of(Store store, Variables variable, Long position) noexcept:
    return value_at(store, &variable.domain, position)

# Some position that the variable does not have, if the value is not of its domain.
cdef inline Long position_of(Store store, Variables variable, Long value) noexcept:
    if variable.domain.table < 0:
        return value - variable.domain.base
    cdef Long position = position_from(store, &variable.domain, value)
    return position if position < variable.domain.count and value_of(store, variable, position) == value else -1

cdef inline void put(Queue* queue, Long item) noexcept:
    queue.items[queue.tail & queue.mask] = item
    queue.tail += 1

cdef inline Long take(Queue* queue) noexcept:
    queue.head += 1
    return queue.items[(queue.head - 1) & queue.mask]
