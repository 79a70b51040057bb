from reasoner.core.native._types cimport Long, Size
from reasoner.prolog.store._instructions cimport MAX_ARITY, TRACKED_SLOTS, Code, Op
from reasoner.syntax._cells cimport Area, Cell, place

cdef struct Variable:
    Size uses, last     # how often it occurs, and its last position
    Size chunk          # where it was given its value
    Size home           # its own slot
    Size slot           # where it is now
    Size wanted         # the argument register that the next call takes it in, or -1
    Size permanent, ready
    Size numeric        # known to be bound to a number or an expression

ctypedef Variable* Variables

cdef class Emitter:
    cdef Area terms, code, table, log, work
    cdef Size length, fence
    cdef bint framed, placing, reserved
    cdef bint starts_goal   # for the next instruction
    cdef Size position, chunk, first_temporary, temporary, most_registers, spent
    cdef Long live, defined
    cdef Size[TRACKED_SLOTS] tracked
    cdef Size tracked_count
    cdef Size[MAX_ARITY] owners
    cdef Code emit(self, Op op, Size a, Size b, Size c, Cell k) except NULL
    cdef int move(self, Size target, Size origin) except -1
    cdef int spend(self, Size cells) except -1
    cdef Size fresh(self) noexcept
    cdef bint is_new(self, Cell term) noexcept
    cdef Size use(self, Cell term) noexcept
    cdef Size define(self, Cell term, Size settled) except? -1
    cdef void advance(self, Size position) noexcept
    cdef void forget(self, Size log_size) noexcept
    cdef Size gather(self, Cell term) except -1
    cdef bint contains(self, Cell term, Cell variable) except -1
    cdef Size operand(self, Cell term) except? -1
    cdef Size put(self, Cell term, Size target, Cell variable) except? -1
    cdef int get(self, Cell term, Size source) except -1
    cdef int get_structure(self, Cell term, Size source) except -1

cdef enum:
    # In `owners`, beside a variable's place.
    FREE = -1
    UNREAD = -2
    # In place of a variable.
    NONE = -8

cdef inline Variables variable_of(Emitter emitter, Cell term) noexcept: return <Variables>emitter.table.cells + place(term)
cdef inline Code code_of(Emitter emitter) noexcept: return <Code>emitter.code.cells
