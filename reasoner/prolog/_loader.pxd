from reasoner.prolog._database cimport *
from reasoner.syntax._reader cimport Reader

cdef class Batch(Holder):
    cdef Program program
    cdef Area clauses, work
    cdef readonly Size done, line, source
    cdef Cell module
    cdef bint is_open
    cdef Predicates last
    cdef str fault(self, Area area, Cell term)
    cpdef int keep(self, Reader reader, list singletons, bint checked) except -1
    cdef int add_next(self, Machine m) except -1
