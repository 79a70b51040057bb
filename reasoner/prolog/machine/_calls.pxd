from libc.string cimport memset
from reasoner.core.native._intrinsics cimport rarely, usually
from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._collector cimport is_attributed
from reasoner.prolog.runtime._state cimport Machine, frame_of, frames_top
from reasoner.prolog.store._chains cimport Predicates
from reasoner.prolog.store._instructions cimport ZERO, Code
from reasoner.syntax._cells cimport ATOM, INT, LIS, NIL, REF, STR, Cell, Cells, argument, deref, place, small_value, tag

cdef Code prepare(Machine m) except NULL
cdef Predicates forward(Machine m) except NULL
cdef Code qualify(Machine m) except NULL
cdef Predicates load_goal(Machine m) except NULL
cdef Cell given_term(Machine m, object value, dict variables) except -1
cdef Predicates fallback(Machine m) except NULL
cdef bint call_python(Machine m) except -1
cdef bint retry_python(Machine m) except -1
cdef Code attend(Machine m, Size arity, Code resumption) except NULL
cdef Code wake(Machine m, Code resumption) except NULL
cdef Code clean_up(Machine m, Code resumption) except NULL
cdef Code interrupt(Machine m, Code resumption, Cell goals) except NULL
cdef Code resume(Machine m, Cell registers) except NULL

cdef inline Code entry_of(Machine m, Predicates predicate) noexcept:
    # Branches, not an index: the processor can guess a branch, and so fetch the next code before the key is known.
    m.predicate = predicate
    m.B0 = m.B
    if predicate.switch == ZERO:
        return predicate.entry[REF]
    cdef Cell key = deref(m.cells, m.X[predicate.switch])
    if usually(tag(key) == LIS):
        return predicate.entry[LIS]
    if usually(tag(key) == STR):
        return predicate.entry[STR]
    if usually(tag(key) == ATOM):
        return predicate.entry[ATOM]
    if usually(tag(key) == INT):
        return predicate.entry[INT]
    return predicate.entry[tag(key)]

cdef inline void clear_registers(Machine m, Size arity) noexcept:
    if arity < m.program.registers:
        memset(m.X + arity, 0, (m.program.registers - arity) * sizeof(Cell))

cdef inline bint has_woken(Machine m, Cell header) noexcept:
    # Whether an attributed variable has been bound since the last goals were woken.
    cdef Cell entry
    while m.watched < m.TR:
        entry = m.trail[m.watched]
        if tag(entry) == REF and is_attributed(m.cells, place(entry), header):
            return True
        m.watched += 1
    return False

cdef inline Size cleanup_level(Machine m, Cell pending) noexcept:
    # Of the choice point that the first of these cleanups waits on.
    return -1 if pending == NIL else small_value(argument(m.cells, argument(m.cells, pending, 0), 0))

cdef inline int push_frame(Machine m, Size size) except -1:
    cdef Cells E = frames_top(m, m.E) + size
    if rarely(E > m.frames_end):
        m.grow_frames(size)
        E = frames_top(m, m.E) + size
    frame_of(E).CP, frame_of(E).back, frame_of(E).slots = m.CP, E - m.E, size - 2
    m.E = E
    return 0

cdef inline void pop_frame(Machine m) noexcept:
    m.CP = frame_of(m.E).CP
    m.E -= frame_of(m.E).back
