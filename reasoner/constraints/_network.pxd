from reasoner.core.native._hashing cimport random_bits
from reasoner.core.native._memory cimport Arena
from reasoner.core.native._meter cimport Meter
from reasoner.core.native._types cimport Bits, Ints, Long, Longs

# The kinds of constraint. Those from DISTINCT on are costly to run.
cpdef enum Kind:
    DIFFERENT       # terms that differ; a value that one takes leaves the others
    EXPRESSION
    LINEAR
    REIFIED         # a linear constraint with a variable for its truth
    OPERATION
    MEMBER
    APART
    EXACT           # one that only Prolog's exact arithmetic can decide
    DISTINCT        # terms that differ, with matching
    ELEMENT
    TABLE
    CIRCUIT
    CARDINALITY
    CUMULATIVE
    NO_OVERLAP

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

# With code, its value lies from `least` to `most`, and if it is linear `numbers` are the coefficients. A global
# constraint is on the terms `factors[i] * variables[i] + numbers[i]`, where no `factors` means ones. What the other
# fields hold is said by each kind's propagator.
cdef struct Constraint:
    Long kind
    Ints variables
    Longs numbers
    Long count
    Longs factors
    Longs data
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

cdef inline Long factor_at(Constraints constraint, Long index) noexcept:
    return constraint.factors[index] if constraint.factors else 1

cdef inline Long random_below(Network network, Long count) noexcept:
    network.draws += 1
    return <Long>(random_bits(network.seed, network.draws) % <Bits>count)
