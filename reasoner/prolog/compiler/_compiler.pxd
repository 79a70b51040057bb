from reasoner.core.native._types cimport Size
from reasoner.prolog.compiler._emitter cimport Emitter
from reasoner.prolog.compiler._flatten cimport Flattener, Steps
from reasoner.prolog.store._chains cimport Clauses, Predicates
from reasoner.prolog.store._instructions cimport MAX_ARITY, Code, Op
from reasoner.prolog.store._program cimport Program
from reasoner.syntax._cells cimport Cell

cdef class Compiler(Emitter):
    cdef Program program
    cdef Flattener flattener
    cdef Cell head, level
    cdef Size arity, frame_size, test_of
    cdef bint reachable, allotted
    cdef Size[MAX_ARITY] readers
    cdef int survey(self) except -1
    cdef int note(self, Cell term, Size position) except -1
    cdef int allot(self) except -1
    cdef int generate(self) except -1
    cdef int leave(self) except -1
    cdef int open(self, Steps step) except -1
    cdef int otherwise(self, Steps step, Steps opening) except -1
    cdef int close(self, Steps opening) except -1
    cdef void land(self, Steps opening) noexcept
    cdef int cut(self, Steps step) except -1
    cdef int goal(self, Steps step) except -1
    cdef bint special(self, Cell goal, Cell shape) except -1
    cdef int test(self, Op op, Size a, Size b, Cell k) except -1
    cdef int equate(self, Cell left, Cell right) except -1
    cdef int receive(self, Op op, Cell result, Size b, Size c, Cell k) except -1
    cdef Size expression(self, Cell term, Cell result, Size depth) except? -1
    cdef int count_readers(self, Cell term, Size arity, Size change) except -1
    cdef int pass_arguments(self, Cell goal, Size arity) except -1

cdef Code compiled(Program program, Predicates predicate, Clauses clause) except NULL
