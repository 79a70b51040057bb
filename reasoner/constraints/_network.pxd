ctypedef Py_ssize_t Int
ctypedef unsigned long long Word
ctypedef Int* Ints
ctypedef int* Numbers
ctypedef Word* Words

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
    Int op
    Int argument
    Int span

# Values have positions, in rising order. `table` and `order` are places in `tables`, or -1 where they go without saying.
cdef struct Domain:
    Int base
    Int count
    Int table
    Int order

# Without code, the terms `variables[i] + numbers[i]` all differ. With it, its value lies from `least` to `most`.
cdef struct Constraint:
    Numbers variables
    Ints numbers
    Int count
    Node* code
    Int length
    Int least
    Int most

cdef struct Occurrence:
    int constraint
    int index

ctypedef Node* Nodes
ctypedef Domain* Domains
ctypedef Constraint* Constraints
ctypedef Occurrence* Occurrences

cdef class Network:
    cdef object flat, test, limits
    cdef public object recorder
    cdef list blocks
    cdef readonly Int steps
    cdef Int variable_count, constraint_count, objective, longest, allocated, work, reported
    cdef Word seed
    cdef Numbers domain_of, first
    cdef Domains domains
    cdef Ints tables, low, high, node_low, node_high
    cdef Constraints constraints
    cdef Occurrences occurrences

cdef void* address_of(array) except NULL
cdef void* allocate(Network network, Int size) except NULL
cdef int poll(Network network) except -1
cdef Int position_from(Network network, Domains domain, Int value) noexcept
cdef bint possible(Network network, Constraints constraint) except -1

cdef inline int tick(Network network, Int work) except -1:
    network.work += work
    return poll(network) if network.work > 200000 else 0

cdef inline Int value_at(Network network, Domains domain, Int position) noexcept:
    return domain.base + position if domain.table < 0 else network.tables[domain.table + position]

cdef inline Int floor_quotient(Int a, Int b) noexcept:
    return a // b - <Int>(a % b != 0 and (a < 0) != (b < 0))

# SplitMix64.
cdef inline Int random_below(Network network, Int count) noexcept:
    network.seed += 0x9E3779B97F4A7C15ULL
    cdef Word mixed = (network.seed ^ (network.seed >> 30)) * 0xBF58476D1CE4E5B9ULL
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBULL
    return <Int>((mixed ^ (mixed >> 31)) % <Word>count)
