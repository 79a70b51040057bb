from reasoner.constraints._network cimport *

cdef extern from *:
    int lowest_bit "__builtin_ctzll"(Word) noexcept nogil
    int leading_zeros "__builtin_clzll"(Word) noexcept nogil
    int bit_count "__builtin_popcountll"(Word) noexcept nogil

# `low` and `high` are positions that are still there. Bits outside them mean nothing, unless there is only one word.
# A very wide variable has no bits, and so loses values only at its ends.
cdef struct Variable:
    Int low
    Int high
    Int size
    Words bits
    Domain domain
    bint assigned
    bint queued
    double weight
    Int preferred

ctypedef Variable* Variables

cdef struct Change:
    Variables variable
    Int low
    Int high
    Int size
    Words word
    Word bits
    bint assigned

# What propagation knows of a constraint. A linear one keeps its sum, without `constant`, from `least` to `most`.
# If it limits the cost, `rivals` has its coefficient for each of the cost's variables, then those that pull against it.
cdef struct State:
    bint queued
    bint linear
    Int least
    Int most
    Int constant
    Int rest
    Int pause
    Ints rivals

cdef struct Queue:
    Numbers items
    Int mask
    Int head
    Int tail

cdef struct Half:
    Int variable
    Int low
    Int high
    bint second

ctypedef Change* Changes
ctypedef State* States
ctypedef Half* Halves

cdef class Store(Network):
    cdef Variables variables
    cdef Changes trail
    cdef Int trail_size, trail_room, depth, culprit, emptied
    cdef Word no_bits
    cdef Queue changed, pending
    cdef States states
    cdef Halves halves
    cdef Numbers limiters
    cdef Int limiter_count
    cdef Ints combined

cdef int reset(Store store) except -1
cdef void* grown(Store store, void* old, Int size) except NULL
cdef int save(Store store, Variables variable, Int position) except -1
cdef void undo(Store store, Int mark) noexcept
cdef Int next_from(Variables variable, Int position) noexcept
cdef Int previous_from(Variables variable, Int position) noexcept
cdef bint remove(Store store, Variables variable, Int position) except -1
cdef bint narrow(Store store, Variables variable, Int low, Int high) except -1
cdef bint bound(Store store, Variables variable, Int least, Int most) except -1
cdef bint eliminate(Store store, Occurrences occurrence, bint arcs) except -1
cdef void load(Store store, Constraints constraint) noexcept
cdef bint revise(Store store, Constraints constraint, Int target) except -1

cdef inline bint has(Variables variable, Int position) noexcept:
    if position < variable.low or position > variable.high:
        return False
    return variable.bits == NULL or (variable.bits[position >> 6] >> (position & 63)) & 1

cdef inline Int value_of(Store store, Variables variable, Int position) noexcept:
    return value_at(store, &variable.domain, position)

# Some position that the variable does not have, if the value is not of its domain.
cdef inline Int position_of(Store store, Variables variable, Int value) noexcept:
    if variable.domain.table < 0:
        return value - variable.domain.base
    cdef Int position = position_from(store, &variable.domain, value)
    return position if position < variable.domain.count and value_of(store, variable, position) == value else -1

cdef inline void put(Queue* queue, Int item) noexcept:
    queue.items[queue.tail & queue.mask] = item
    queue.tail += 1

cdef inline Int take(Queue* queue) noexcept:
    queue.head += 1
    return queue.items[(queue.head - 1) & queue.mask]
