from reasoner.core.native._types cimport Size
from reasoner.prolog.machine._tables cimport Tables
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._instructions cimport Code
from reasoner.syntax._cells cimport Cells

cdef Code rely_on(Machine m, Tables table, Size offset) except NULL
cdef Code negate(Machine m, Tables table) except NULL
cdef Code unless_doubted(Machine m) except? NULL
cdef int decide(Machine m, Size position) except -1
cdef int new_doubts(Machine m, Cells a) except? -1
cdef int no_conditions(Machine m, Cells a) except? -1
cdef int is_certain(Machine m, Cells a) except? -1
cdef int wavers(Machine m, Cells a) except? -1
cdef int only_true(Machine m, Cells a) except? -1
