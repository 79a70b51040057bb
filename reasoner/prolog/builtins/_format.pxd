cimport cython
from reasoner.core.native._types cimport Size
from reasoner.prolog.builtins._output cimport Output
from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport Cell

@cython.final
cdef class Formatter(Output):
    cdef Machine m
    cdef Cell remaining
    cdef list fills
    cdef Size stop, segment
    cdef bint defers
    cdef Cell take(self) except -1
    cdef int run(self, str template) except -1
    cdef int directive(self, Py_UCS4 letter, Size count) except -1
    cdef int add_number(self, Py_UCS4 letter, Size count) except -1
    cdef int repeat(self, Py_UCS4 character, Size at, Size count) except -1
    cdef int drop_past_lines(self) except -1
    cdef int tab_to(self, Size column) except -1
    cdef int complain(self, str message) except -1

cdef int format_to(Machine m, Output output, Cell template, Cell values) except -1
