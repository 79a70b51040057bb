from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Bits
from reasoner.language._chart cimport Chart

ctypedef Bits* Digits


cdef class Packed:
    cdef Chart chart
    cdef Vector sorted
    cdef readonly bint cyclic


cdef class Walk:
    cdef Chart chart
    cdef Vector choices, pending, events, preferred
    cdef bint begun
    cdef int descend(self) except -1
