from reasoner.core.native._hashing cimport random_bits
from reasoner.core.native._memory cimport Arena
from reasoner.core.native._meter cimport Meter
from reasoner.core.native._types cimport Bits, Ints, Long, Longs

cpdef enum Op:
    CONSTANT
    VARIABLE
    SUM
    PRODUCT
    NEGATIVE
    ABS
    MIN
    MAX
    QUOTIENT
    REMAINDER
    POWER
    EQUAL
    UNEQUAL
    AT_MOST
    CALL

# Code is postfix. `span` counts a node with all below it, so its operands are found from the last backwards.
cdef struct Node:
    Long op
    Long argument
    Long span

# Values have positions, in rising order. `table` and `order` are places in `tables`, or -1 where they go without saying.
cdef struct Domain:
    Long base
    Long count
    Long table
    Long order

# Without code, the terms `variables[i] + numbers[i]` all differ. With it, its value lies from `least` to `most`.
cdef struct Constraint:
    Ints variables
    Longs numbers
    Long count
    Node* code
    Long length
    Long least
    Long most

cdef struct Occurrence:
    int constraint
    int index

ctypedef Node* Nodes
ctypedef Domain* Domains
ctypedef Constraint* Constraints
ctypedef Occurrence* Occurrences

cdef class Network(Meter):
    cdef object flat, test
    cdef public object recorder
    cdef Arena arena
    cdef Long variable_count, constraint_count, objective, longest, allocated
    cdef Bits seed, draws
    cdef Ints domain_of, first
    cdef Domains domains
    cdef Longs tables, low, high, node_low, node_high
    cdef Constraints constraints
    cdef Occurrences occurrences

cdef void* allocate(Network network, Long size) except NULL
cdef Long position_from(Network network, Domains domain, Long value) noexcept
cdef bint possible(Network network, Constraints constraint) except -1


cdef inline Long value_at(Network network, Domains domain, Long position) noexcept:
    return domain.base + position if domain.table < 0 else network.tables[domain.table + position]

cdef inline Long floor_quotient(Long a, Long b) noexcept:
    return a // b - <Long>(a % b != 0 and (a < 0) != (b < 0))

cdef inline Long random_below(Network network, Long count) noexcept:
    network.draws += 1
    return <Long>(random_bits(network.seed, network.draws) % <Bits>count)
