cimport cython
from libc.string cimport memcpy
from reasoner.core.native._types cimport Long, Size
from reasoner.syntax._cells cimport Area, Cell

ctypedef Py_UCS4* Characters

cdef class Text:
    cdef Characters characters
    cdef Size length, capacity
    cdef int grow(self, Size more) except -1
    cdef int add(self, str text) except -1
    cdef int add_integer(self, Long number) except -1
    cdef str text_so_far(self)

cdef inline int make_room(Text text, Size more) except -1:
    return text.grow(more) if text.length + more > text.capacity else 0

cdef inline int add_character(Text text, Py_UCS4 character) except -1:
    make_room(text, 1)
    text.characters[text.length] = character
    text.length += 1
    return 0

cdef inline int add_all(Text text, Text other) except -1:
    if other.length:
        make_room(text, other.length)
        memcpy(text.characters + text.length, other.characters, 4 * other.length)
        text.length += other.length
    return 0

@cython.final
cdef class Writer(Text):
    cdef Area area, pending
    cdef dict prefix, infix, postfix
    cdef public bint quoted, ignore_ops, numbervars, spaced
    cdef public dict names
    cdef public Size budget
    cdef public object limits
    cdef bint after_prefix
    cdef str write(self, Area area, Cell term, Size priority)
    cdef int compose(self, Area area, Cell term, Size priority) except -1
    cdef int begin_token(self, Py_UCS4 first) except -1
    cdef int punctuate(self, Py_UCS4 mark) except -1
    cdef int separate(self) except -1
    cdef int emit(self, str text) except -1
    cdef int later(self, Size task, Cell cell) except -1
    cdef int term(self, Cell term, Size priority, bint is_operand) except -1
    cdef int compound(self, Cell term, Size priority) except -1
    cdef bint operation(self, Cell term, Size priority) except -1
    cdef int operator(self, Cell name, Size task) except -1
    cdef int rest_of_list(self, Cell tail) except -1
    cdef str atom(self, Cell name)

cdef str number_text(Area area, Cell number, object limits)
cdef int allow_writing(Area area, Cell integer, object limits) except -1
