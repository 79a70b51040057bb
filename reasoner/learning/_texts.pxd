cimport cython
from reasoner.core.native._types cimport Bits, Size

ctypedef const unsigned char* Utf8

cdef struct Slot:
    Bits key
    int size
    int number

@cython.final
cdef class Dictionary:
    cdef readonly list texts
    cdef Slot* slots
    cdef int bits
    cdef int number_of(self, Utf8 start, Size size) except -1
    cdef int enlarge(self) except -1
