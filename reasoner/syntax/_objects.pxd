cimport cython
from reasoner.core.native._types cimport Size
from reasoner.syntax._cells cimport BOX, HANDLE, Area, Cell, Cells, box_kind, box_word

cdef enum:
    CONSTANT_BIT = 16   # in the word of a HANDLE box: it holds a `Constant`, and the bits above are of its hash code

@cython.final
cdef class Constant:
    cdef readonly object value
    cdef Size code
    cdef bint is_hashable

cdef inline bint is_constant(Cells base, Cell c) noexcept:
    return c & 7 == BOX and box_kind(base, c) == HANDLE and box_word(base, c) & CONSTANT_BIT

cdef object to_object(Area area, Cell term, dict variables, Size budget)
cdef Cell from_object(Area area, object term, dict variables) except -1
cdef int too_large() except -1
