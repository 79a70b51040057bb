from reasoner.constraints._network cimport Constraints
from reasoner.constraints._store cimport States, Store
from reasoner.core.native._types cimport Long, Longs

# A flow from terms to values. The values of term t are `edges[first[t]]` up to `first[t + 1]`, as places in `values`.
# `chosen` is each term's value, or -1. A value has `load` terms, and must have from `least` to `most`.
cdef struct Graph:
    Long terms
    Long value_count
    Longs values
    Longs first
    Longs edges
    Longs chosen
    Longs load
    Longs least
    Longs most
    Longs work

ctypedef Graph* Graphs

cdef bint match(Store store, Constraints constraint, States state) except -1
cdef bint count_values(Store store, Constraints constraint) except -1
