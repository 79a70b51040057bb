from reasoner.language._chart cimport NONE, Chart, Links, link_at, vertex_at, vertex_count
from reasoner.syntax._cells cimport Area, Bits, Bytes, Size, pop, push, reserve

cdef extern from *:
    ctypedef unsigned long long DoubleBits "unsigned __int128"

ctypedef Bits* Digits


cdef class Packed:
    cdef Chart chart
    cdef Area sorted
    cdef readonly bint cyclic


cdef class Walk:
    cdef Chart chart
    cdef Area choices, pending, events, preferred
    cdef bint begun
    cdef int descend(self) except -1
