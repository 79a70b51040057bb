from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._chains cimport Clauses, Predicates
from reasoner.prolog.store._program cimport Holder, Program
from reasoner.syntax._cells cimport Area, Cell
from reasoner.syntax._reader cimport Reader

cdef class Batch(Holder):
    cdef Program program
    cdef Area work
    cdef Clauses first, newest
    cdef Size count
    cdef readonly Size done, line, source
    cdef Cell module
    cdef bint is_open
    cdef Predicates last
    cdef void append(self, Clauses clause) noexcept
    cdef Clauses take(self) noexcept
    cdef str fault(self, Area area, Cell term)
    cpdef int keep(self, Reader reader, list singletons, bint checked) except -1
    cdef int add_next(self, Machine m) except -1
