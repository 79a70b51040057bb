cimport cython
from reasoner.core.native._types cimport Bits, Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._instructions cimport Code
from reasoner.prolog.store._program cimport Holder, Program
from reasoner.syntax._cells cimport Area, Cell

cdef class Template(Holder):
    cdef Area area
    cdef Cell root
    cdef dict variables
    cdef Size version
    cdef Bits words     # the evaluable words that it spells out; see _inert.pxd
    cdef list load(self, Machine m, dict values)

cdef enum:
    BACKTRACE_DEPTH = 32    # frames, of which some are the library's and are not shown

@cython.final
cdef class Query:
    cdef Machine m
    cdef Code start
    cdef readonly bint running
    cdef public bint gives_undefined    # whether `next` stops at undefined answers too
    cdef bint met_undefined
    cdef Size[BACKTRACE_DEPTH] addresses    # of the code that was running at the last throw
    cdef Size depth
    cdef readonly list names
    cdef int begin(self, Program program, object goal, dict values, object limits, str entry) except -1
    cpdef close(self)
    cpdef bint next(self) except -1
    cdef bint search(self) except -1
    cdef bint search_true(self) except -1
    cdef int raise_ball(self, object error) except -1
    cdef bint unwind(self) except -1
    cpdef int check_idle(self) except -1
    cdef Cell binding(self, Size index) noexcept

cpdef Template template_for(Program program, str text)
cpdef bint holds(Program program, object goal, dict values, object limits, str entry) except -1
