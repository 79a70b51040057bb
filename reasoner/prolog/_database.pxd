from reasoner.prolog._copying cimport *
from reasoner.prolog._unify cimport *

cdef Cell strip_module(Cells cells, Size size, Cell term, Cells module) noexcept
cdef Clauses clause_from(Area area, Cell term, Cells module) except NULL
cdef bint is_protected(Program program, Cell module, Cell shape) noexcept
cdef Predicates inspected(Machine m, int purpose) except? NULL
cdef bint match(Machine m, Predicates predicate, Clauses clause, int purpose) except -1
cdef Predicates modifiable(Machine m, Cell module, Cell shape, bint any_static) except NULL
cdef int note_source(Program program, Predicates predicate, Size source, Size line) except -1
cdef int add_term(Machine m, Cell term, bint at_end, Size source, Size line) except -1
