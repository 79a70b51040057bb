from reasoner.constraints._network cimport Constraints
from reasoner.constraints._store cimport Store
from reasoner.core.native._types cimport Long

cdef void schedule(Store store, Long number) noexcept
cdef int subscribe(Store store, Long number) except -1
cdef bint propagate(Store store) except -1
cdef void clear_queues(Store store) noexcept
cdef int open_store(Store store) except -1
cdef Long add_variable(Store store, Long low, Long high) except -1
cdef Constraints add_constraint(Store store, Long kind, Long count, Long numbers) except NULL
cdef bint activate(Store store, Constraints constraint) except -1
cdef bint merge(Store store, Long kept, Long lost) except -1
