from reasoner.core._lock cimport Lock
from reasoner.prolog.machine._query cimport holds as goal_holds
from reasoner.prolog.store._program cimport Program

cdef class Checker:
    cdef Program program
    cdef Lock turns
    cdef object unlimited
