from reasoner.prolog._state cimport *

cdef int sweep(Program program, Size memory) except -1
