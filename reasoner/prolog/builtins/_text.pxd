from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport Cell

cdef enum Form:
    AS_ATOM, AS_STRING, AS_CODES, AS_CHARS

cdef str atomic_text(Machine m, Cell term)
cdef str any_text(Machine m, Cell term)
cdef Cell text_term(Machine m, str text, int form) except -1
cdef Py_UCS4 need_code(Machine m, Cell term) except? 0
cdef Py_UCS4 need_character(Machine m, Cell term) except? 0
