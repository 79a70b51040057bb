from reasoner.constraints._store cimport *

cdef int find_linear(Store store) except -1
cdef int find_limiters(Store store) except -1
cdef void schedule(Store store, Int number) noexcept
cdef bint propagate(Store store) except -1
