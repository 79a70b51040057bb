from reasoner.prolog._database cimport *

cdef int give_back(Machine m) except -1
