cimport cython

@cython.final
cdef class Lock:
    cdef object try_acquire, release
    cdef bint orphaned
    cdef object __weakref__
    cdef int take(self, object limits) except -1

@cython.final
cdef class Turn:
    cdef Lock lock
    cdef object limits
