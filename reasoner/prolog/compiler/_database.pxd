from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._chains cimport Clauses, Predicates
from reasoner.prolog.store._program cimport Program
from reasoner.syntax._cells cimport Area, Cell, Cells

cdef Cell strip_module(Cells cells, Size size, Cell term, Cells module) noexcept
cdef Clauses clause_from(Area area, Cell term, Cells module) except NULL
cdef bint is_protected(Program program, Cell module, Cell shape) noexcept
cdef Predicates inspected(Machine m, int purpose) except? NULL
cdef bint match(Machine m, Predicates predicate, Clauses clause, int purpose) except -1
cdef Predicates modifiable(Machine m, Cell module, Cell shape, bint any_static) except NULL
cdef int note_source(Program program, Predicates predicate, Size source, Size line) except -1
cdef int add_term(Machine m, Cell term, bint at_end, Size source, Size line) except -1
