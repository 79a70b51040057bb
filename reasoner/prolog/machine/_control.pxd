from reasoner.prolog.runtime._state cimport Machine

cdef int give_back(Machine m) except -1
