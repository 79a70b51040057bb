cimport cython
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._meter cimport Meter
from reasoner.core.native._types cimport Bytes, Int, Ints, Long, Longs, Size
from reasoner.planning._operators cimport Heap, Operators

cdef struct Progress:
    Int waiting     # preconditions not yet reached
    Int supporter   # the dearest precondition, or -1 until all are reached
    Long cost

ctypedef Progress* Progresses

cdef class Relaxation:
    cdef Operators task
    cdef Meter meter
    cdef Heap heap
    cdef Longs values
    cdef Progresses progress, blank
    cdef Ints level, reasons, agenda
    cdef Bytes marked, chosen
    cdef Size level_size
    cdef Long now
    cdef void reset(self) noexcept
    cdef int begin(self, Ints true, Size count) except -1
    cdef int improve(self, Size operator, Long value) except -1
    cdef Size cheapest(self) noexcept

@cython.final
cdef class RelaxedPlan(Relaxation):
    cdef Long estimate(self, Ints true, Size count) except -2

@cython.final
cdef class LandmarkCut(Relaxation):
    cdef Vector cuts
    cdef Long charge(self, Size cut) noexcept
    cdef bint contains(self, Size cut, Size operator) noexcept
    cdef Long extend(self, Ints true, Size count, Vector found) except -2
    cdef int explore(self, Ints true, Size count) except -1
    cdef Size cut(self) except -1
    cdef int lower(self, Size cut) except -1
    cdef int revise(self, Size operator) except -1
