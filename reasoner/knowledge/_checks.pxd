from reasoner.core._lock cimport Lock
from reasoner.prolog._program cimport Program
from reasoner.prolog._query cimport holds as goal_holds, template_for

cdef class Checker:
    cdef Program program
    cdef Lock turns
    cdef object unlimited
