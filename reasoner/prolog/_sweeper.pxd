from reasoner.prolog._state cimport *

cdef int sweep(Program program) except -1
