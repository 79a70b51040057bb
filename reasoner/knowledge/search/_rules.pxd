cimport cython

from reasoner.prolog._copying cimport *
from reasoner.prolog._query cimport *
from reasoner.search._spaces cimport Discovered, compare_names, offer, spend

@cython.final
cdef class Records(Holder):
    cdef Area cells, starts

@cython.final
cdef class Rules(Discovered):
    cdef Program program
    cdef Records records
    cdef Area candidate, pairs
    cdef list templates
    cdef Template successor, predecessor, goal, heuristic
    cdef Template template(self, object goal)
    cdef Query ask(self, Template template, Size state)
    cdef Size intern(self, Machine m, Cell term) except -1
    cdef list number_all(self, list terms)
    cdef double number_at(self, Machine m, Cell term, Size state, bint is_cost) except -1
