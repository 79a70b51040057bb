from reasoner.constraints._network cimport Constraints
from reasoner.constraints._store cimport States, Store, Variables
from reasoner.core.native._types cimport Long

# A sum as it stands. `low` and `high` leave out the terms with no such end, which `no_low` and `no_high` count.
# `fixed` is the part that has one value. Of the `open` terms, `last` and `before` are the last two.
cdef struct Total:
    Long low
    Long high
    Long no_low
    Long no_high
    Long fixed
    Long open
    Long last
    Long before
    Long width

ctypedef Total* Totals

cdef int find_linear(Store store) except -1
cdef int find_limiters(Store store) except -1
cdef bint bound_cost(Store store, States limiter) except -1
cdef int retally(Store store, Constraints constraint, States state, Long index) except -1
cdef bint bound_sum(Store store, Constraints constraint, States state) except -1
cdef bint mirror(Store store, Variables source, Long factor, Long offset, Variables image) except -1

# As the least or most that a sum may be, it is no limit.
cdef inline Long boundless() noexcept: return <Long>1 << 62
