from reasoner.core.native._types cimport Size
from reasoner.prolog.builtins._output cimport Output
from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport Cell

cdef class Formatter:
    cdef Machine m
    cdef Cell remaining
    cdef list done, segment, fills
    cdef Size column, stop, size
    cdef bint defers
    cdef int add(self, str text) except -1
    cdef Cell take(self) except -1
    cdef int run(self, str template) except -1
    cdef int directive(self, Py_UCS4 letter, Size count) except -1
    cdef int tab_to(self, Size column) except -1
    cdef int complain(self, str message) except -1

cdef int format_to(Machine m, Output output, Cell template, Cell values) except -1
