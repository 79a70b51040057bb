from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._types cimport Address, Size
from reasoner.prolog.machine._tables cimport Tables, Tabling, answer_size, is_replaced
from reasoner.prolog.runtime._state cimport Builtin, Machine
from reasoner.prolog.runtime._unify cimport assign
from reasoner.prolog.store._chains cimport Predicates
from reasoner.prolog.store._instructions cimport BUILTIN, Code
from reasoner.syntax._cells cimport Cell, Cells, arity_of, deref, functor_of, place, small_value

cdef int record_from(Machine m, Size start) except -1
cdef Cell vector(Machine m, Size extra) except -1
cdef int new_answer(Machine m, Cells a) except? -1
cdef int earlier_answer(Machine m, Cells a) except? -1
cdef int replace_answer(Machine m, Cells a) except? -1
cdef bint take(Machine m, Tables table, Size offset, Cell wanted) except -1
cdef bint is_generator(Code CP) noexcept
cdef object doubts_of(Tables table)
cdef list listed_conditions(Machine m)
cdef int not_stratified(Machine m, Tables table) except -1

cdef inline Tabling tabling_of(Machine m): return <Tabling>m.program.tables
cdef inline Tables table_in(Machine m, Cell term) noexcept: return <Tables>small_value(deref(m.cells, term))

cdef inline Size next_live(Tables table, Size offset) noexcept:
    while offset < table.size and is_replaced(table.answers[offset]):
        offset += answer_size(table.answers[offset])
    return offset

cdef inline void join_leaders(Tabling tabling, Tables table) noexcept:
    # The newer tables depend on this one, and cannot complete before it.
    while tabling.leaders.cells[tabling.leaders.size - 1] > table.position:
        tabling.leaders.size -= 1

cdef inline bint awaits(Code CP, Builtin builtin) noexcept:
    # Whether this continuation begins with a call of the built-in.
    return CP.op == BUILTIN and (<Predicates>CP.k).function == <Address>builtin

cdef inline Size conditions_place(Machine m) noexcept:
    # The query keeps its conditions in the last argument but one of its answer.
    return place(m.choices[0]) + arity_of(functor_of(m.cells, m.choices[0])) - 1

cdef inline Cell conditions(Machine m) noexcept: return m.cells[conditions_place(m)]

cdef inline int set_conditions(Machine m, Cell items) except -1:
    return assign(m, conditions_place(m), items) if rarely(conditions(m) != items) else 0
