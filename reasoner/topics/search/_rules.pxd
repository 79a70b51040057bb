# Why: see `_rules.py`.
cimport cython
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Size
from reasoner.prolog.machine._query cimport Query, Template
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._program cimport Holder, Program
from reasoner.search._spaces cimport Discovered
from reasoner.syntax._cells cimport Area, Cell

@cython.final
cdef class Records(Holder):
    cdef Vector cells, starts

@cython.final
cdef class Rules(Discovered):
    cdef Program program
    cdef Records records
    cdef Area candidate
    cdef Vector pairs
    cdef list templates
    cdef public bint labels_all
    cdef Template successor, predecessor, goal, heuristic
    cpdef Template template(self, object goal)
    cdef Query ask(self, Template template, Size state)
    cdef bint succeeds(self, Template template, Size state) except -1
    cdef Size intern(self, Machine m, Cell term) except -1
    cdef list number_all(self, list terms)
    cdef double number_at(self, Machine m, Cell term, Size state, bint is_cost) except -1
