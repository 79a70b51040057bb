from reasoner.constraints._store cimport Store
from reasoner.core.native._types cimport Long

cdef int find_linear(Store store) except -1
cdef int find_limiters(Store store) except -1
cdef void schedule(Store store, Long number) noexcept
cdef bint propagate(Store store) except -1
