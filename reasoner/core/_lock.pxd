cimport cython
from reasoner.core.native._types cimport Long, Longs, Size

cdef extern from "pythread.h":
    Size PyThread_get_thread_ident() noexcept

@cython.final
cdef class Waiter:
    cdef Size thread, depth, calling_out, pauses
    cdef object gate, job, context
    cdef double due
    cdef bint alone, is_paused

@cython.final
cdef class Lock:
    cdef Size owner, depth
    cdef Size calling_out   # the depth at which the holder called a user's function, while that runs; else 0
    cdef Size pauses        # of the holder's job so far
    cdef public object job, host, guard
    cdef Longs writes       # where the program counts its changes
    cdef Long writes_before
    cdef list queue
    cdef dict paused
    cdef set cancelled, slow
    cdef public bint unsettled
    cdef bint orphaned
    cdef object __weakref__
    cdef int take(self, object limits, object job) except -1
    cdef int release(self) except -1

@cython.final
cdef class Turn:
    cdef Lock lock
    cdef object limits, job
