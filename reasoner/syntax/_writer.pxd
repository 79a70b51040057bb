from reasoner.core.native._types cimport Size
from reasoner.syntax._cells cimport Area, Cell

ctypedef Py_UCS4* Characters

cdef class Writer:
    cdef Area area, pending
    cdef dict prefix, infix, postfix
    cdef public bint quoted, ignore_ops, numbervars, spaced
    cdef public dict names
    cdef public Size budget
    cdef public object limits
    cdef Characters characters
    cdef Size length, capacity
    cdef bint after_prefix
    cdef str write(self, Area area, Cell term, Size priority)
    cdef int emit(self, str text) except -1
    cdef int later(self, Size task, Cell cell) except -1
    cdef int term(self, Cell term, Size priority, bint is_operand) except -1
    cdef int compound(self, Cell term, Size priority) except -1
    cdef bint operation(self, Cell term, Size priority) except -1
    cdef int operator(self, Cell name, Size task) except -1
    cdef int rest_of_list(self, Cell tail) except -1
    cdef str atom(self, Cell name)

cdef str number_text(Area area, Cell number, object limits)
cdef int allow_writing(Area area, Cell integer, object limits) except -1
