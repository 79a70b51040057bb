from reasoner.core.native._types cimport Long, Size
from reasoner.prolog.runtime._state cimport Builtin, Machine
from reasoner.prolog.store._chains cimport Predicates
from reasoner.prolog.store._instructions cimport Code
from reasoner.prolog.store._program cimport Program
from reasoner.syntax._cells cimport INT, Area, Cell, small_value, tag

cdef int refuse(Machine m, str kind, tuple names, Cell culprit) except -1
cdef int type_error(Machine m, str expected, Cell culprit) except -1
cdef int domain_error(Machine m, str expected, Cell culprit) except -1
cdef int instantiation_error(Machine m) except -1
cdef Cell indicator(Area area, Cell shape) except -1
cdef Long need_huge_integer(Machine m, Cell term) except -1
cdef int need_atom(Machine m, Cell term) except -1
cdef Size need_list(Machine m, Cell term) except -1
cdef int allow_list(Machine m, Cell term) except -1
cdef Cell skip_list(Machine m, Cell term, Size* length) except -1
cdef Predicates register_code(Program program, str name, Size arity, Code entry) except NULL
cdef int register(Program program, str name, Size arity, Builtin function, int flags) except -1


cdef inline Long need_integer(Machine m, Cell term) except? -1:
    return small_value(term) if tag(term) == INT else need_huge_integer(m, term)

cdef inline Long need_count(Machine m, Cell term) except -1:
    # The value of an integer that is not negative, or else ISO's error.
    cdef Long count = need_integer(m, term)
    return domain_error(m, "not_less_than_zero", term) if count < 0 else count
