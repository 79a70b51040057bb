cimport cython
from libc.stdint cimport uint64_t

ctypedef const unsigned char* Bytes

cdef struct Slot:
    uint64_t key
    int size
    int number

@cython.final
cdef class Dictionary:
    cdef readonly list texts
    cdef Slot* slots
    cdef int bits
    cdef int number_of(self, Bytes start, Py_ssize_t size) except -1
    cdef int enlarge(self) except -1
