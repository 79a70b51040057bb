from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._program cimport Program
from reasoner.syntax._cells cimport Cell
from reasoner.syntax._writer cimport Text

cdef class Output(Text):
    cdef public object sink
    cdef public bint by_line, unbuffered, binary
    cdef Size counted, counted_column   # the column after so many of its characters
    cdef Size next_column(self) noexcept
    cpdef int write(self, str text) except -1
    cdef int written_from(self, Size start) except -1
    cpdef int flush(self) except -1

cdef class Channel:
    cdef public str mode, text, eof_action
    cdef public Size position, weight
    cdef public bint binary, past_end, is_closed
    cdef public Output output
    cdef public object reader, refill
    # Only for output that is captured.
    cdef public Channel previous
    cdef public list parts
    cdef public object limits
    cdef public Size owner

cdef class Channels:
    cdef public Program program
    cdef public list open, captures
    cdef public dict aliases
    cdef public Channel input, standard, error, reading, writing
    cpdef int write_to(self, Channel stream) except -1
    cpdef int add(self, Channel stream, object limits) except -1
    cpdef int end_capture(self, Channel stream) except -1
    cpdef int close(self, Channel stream) except -1

cdef enum:
    QUOTED = 1
    IGNORE_OPS = 2
    NUMBERVARS = 4
    SPACED = 8

cdef Output current_output(Machine m)
cdef int add_term(Machine m, Text text, Cell term, int style) except -1
