from reasoner.constraints._network cimport Constraints
from reasoner.constraints._store cimport States, Store
from reasoner.core.native._types cimport Long, Longs

cdef Long merge_ranges(Longs ranges, Long count) noexcept
cdef bint bound_element(Store store, Constraints constraint) except -1
cdef bint reduce_table(Store store, Constraints constraint, States state) except -1
cdef bint close_circuit(Store store, Constraints constraint) except -1
cdef bint fit_tasks(Store store, Constraints constraint) except -1
cdef Longs workspace(Store store, Long size) except NULL
cdef void sort_pairs(Longs pairs, Long count) noexcept
