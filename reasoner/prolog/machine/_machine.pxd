from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._instructions cimport Code
from reasoner.syntax._cells cimport INT, Cell, Cells, deref

cdef int run(Machine m, Code P) except -1

cdef inline Cells slot(Machine m, Size operand) noexcept:
    # Without a branch, which the processor would often guess wrong.
    cdef Cells frame = m.E, registers = m.X
    return (frame if operand < 0 else registers) + operand

cdef inline Cell value(Machine m, Size operand) noexcept: return deref(m.cells, slot(m, operand)[0])
cdef inline bint both_small(Cell x, Cell y) noexcept: return not ((x ^ INT) | (y ^ INT)) & 7
