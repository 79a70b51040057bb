from reasoner.core.native._intrinsics cimport usually
from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._instructions cimport Code
from reasoner.syntax._cells cimport INT, Cell, Cells, deref

cdef int run(Machine m, Code P) except -1

cdef inline Cells slot(Machine m, Size operand) noexcept: return (<Cells>m.X if usually(operand >= 0) else m.E) + operand
cdef inline Cell value(Machine m, Size operand) noexcept: return deref(m.cells, slot(m, operand)[0])
cdef inline bint both_small(Cell x, Cell y) noexcept: return not ((x ^ INT) | (y ^ INT)) & 7
