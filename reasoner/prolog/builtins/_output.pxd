from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport Cell

cdef class Output:
    cdef public object sink
    cdef list parts
    cdef public Size column
    cdef public bint by_line, binary
    cdef Size waiting
    cpdef int write(self, str text) except -1
    cpdef int flush(self) except -1

cdef class Channel:
    cdef public str text
    cdef public Size position
    cdef public bint binary
    cdef public Output output

cdef enum:
    QUOTED = 1
    IGNORE_OPS = 2
    NUMBERVARS = 4
    SPACED = 8

cdef Output current_output(Machine m)
cdef str written(Machine m, Cell term, int style, Size priority, dict names)
cdef Size column_after(Size column, str text) noexcept
