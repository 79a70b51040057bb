cimport cython
from reasoner.core.native._types cimport Size
from reasoner.syntax._cells cimport Area, Cell
from reasoner.syntax._driver cimport Driver, Events

cdef struct Context:
    # An operator or bracket that waits for its operand.
    Size kind
    Size limit          # the highest priority allowed where its own term stands
    Size priority
    Cell name
    Size first          # where its operands start on the operand stack
    Size commas         # whether a comma is an operator where its own term stands

ctypedef Context* Contexts

@cython.final
cdef class Reader(Driver):
    cdef readonly Area area
    cdef object notation
    cdef dict prefix, infix, postfix
    cdef bint iso
    cdef Area operands, contexts, anonymous
    cdef dict variables, lonely
    cdef Size index, limit, priority
    cdef bint commas
    cdef Size counted, newlines
    cdef readonly Size start
    cdef readonly bint has_dots     # whether the clause uses functional notation on dicts
    cdef Cell root
    cpdef bint advance(self, Size start) except -1
    cpdef Size line(self) noexcept
    cdef Cell operand(self) except -1
    cdef Cell after_name(self, Cell name, Events token) except -1
    cdef bint starts_operand(self, Events token) except -1
    cdef Cell extend(self, Cell term) except -1
    cdef Cell close(self, Cell term) except -1
    cdef Cell open(self, Size kind, Cell name, Size priority, Size limit, bint commas) except -1
    cdef Cell assemble(self, Cell name, Size first) except -1
    cdef Cell number(self, Events token, bint negative) except -1
    cdef Cell variable(self, Events token) except -1
    cdef str spelling(self, Events token)
    cdef int stuck(self, Size kind) except -1
    cdef object span_of(self, Events token)
