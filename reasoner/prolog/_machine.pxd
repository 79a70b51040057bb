from reasoner.prolog._arithmetic cimport *
from reasoner.prolog._calls cimport *
from reasoner.prolog._order cimport compare
from reasoner.prolog._plans cimport Plans, candidates, first_of
from reasoner.prolog._selection cimport between, retry_chain, select_chain

cdef int run(Machine m, Code P) except -1

cdef inline Cells slot(Machine m, Size operand) noexcept: return (<Cells>m.X if usually(operand >= 0) else m.E) + operand
cdef inline Cell value(Machine m, Size operand) noexcept: return deref(m.cells, slot(m, operand)[0])
cdef inline bint both_small(Cell x, Cell y) noexcept: return not ((x ^ INT) | (y ^ INT)) & 7
