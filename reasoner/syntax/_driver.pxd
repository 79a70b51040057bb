from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Bytes, Ints, Size

cdef struct Event:
    # A token, or with a negative symbol the reduction by rule -symbol - 1.
    Size symbol
    Size start
    Size end

ctypedef Event* Events

cdef class Grammar:
    cdef readonly dict tables
    cdef dict classes
    cdef int[128] ascii_classes
    cdef Ints actions, reductions, transitions, context_of, accepts, nesting
    cdef Bytes ignored
    cdef Size width, class_count, scanner_states, start, finish, end_symbol, newline, widest
    cdef Size class_of(self, Py_UCS4 character) except -1

cdef class Driver:
    cdef Grammar grammar
    cdef readonly object source
    cdef str text
    cdef Vector events, states
    cdef readonly Size position
    cdef Size token_end
    cdef bint careful
    cdef Size scan(self, Size start, Size context) except -2
    cdef int run(self, Size start, bint reductions) except -1
    cdef int reject(self, Size start) except -1
    cdef bint would_take(self, Size symbol) except -1
    cpdef Size skip_layout(self, Size start) except -1

cdef inline Events events_of(Driver driver) noexcept: return <Events>driver.events.cells
cdef inline Size event_count(Driver driver) noexcept: return driver.events.size // 3
