from reasoner.prolog._calls cimport *

cdef class Query:
    cdef Machine m
    cdef Code start
    cdef readonly list names
    cdef int raise_ball(self, object error) except -1
    cdef bint unwind(self) except -1
    cdef Cell binding(self, Size index) noexcept
