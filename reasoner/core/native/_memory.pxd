cimport cython
from cpython.mem cimport PyMem_Free
from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._types cimport Address, Addresses, Bytes, Long, Longs, Size

cdef Address resized(Address block, Size size) except NULL
cdef Address zeroed(Size size) except NULL
cdef Address address_of(object array) except? NULL

cdef inline void release(Address block) noexcept: PyMem_Free(block)

cdef class Vector:
    cdef Longs cells
    cdef Size size, capacity
    cdef int grow(self, Size more) except -1

cdef inline int reserve(Vector vector, Size more) except -1:
    return vector.grow(more) if rarely(vector.size + more > vector.capacity) else 0

cdef inline int push(Vector vector, Long cell) except -1:
    reserve(vector, 1)
    vector.cells[vector.size] = cell
    vector.size += 1
    return 0

cdef inline Long pop(Vector vector) noexcept:
    vector.size -= 1
    return vector.cells[vector.size]

@cython.final
cdef class Arena:
    cdef Addresses block
    cdef Bytes top, end
    cdef readonly Size used
    cdef Address take(self, Size size) except NULL
