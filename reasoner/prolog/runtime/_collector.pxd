cimport cython
from reasoner.core.native._types cimport BitArray, Bits, Ints, Size
from reasoner.prolog.runtime._state cimport FIXED_CELLS, Machine
from reasoner.prolog.store._instructions cimport Code
from reasoner.syntax._cells cimport FLOAT, Cell, Cells

@cython.final
cdef class Collection:
    cdef Machine m
    cdef BitArray live, roots, walked
    cdef Ints ranks
    cdef Size dense
    cdef int mark(self, Cell term) except -1
    cdef int mark_frames(self, Cells E, Code resumption) except -1
    cdef int mark_choices(self) except -1
    cdef int rank(self) except -1
    cdef int update_choices(self) except -1
    cdef void slide(self) noexcept

cdef int collect(Machine m, Size arity) except -1

cdef inline bint has_bit(BitArray table, Size i) noexcept: return table[i >> 6] >> (i & 63) & 1
cdef inline void set_bit(BitArray table, Size i) noexcept: table[i >> 6] |= <Bits>1 << (i & 63)

cdef inline bint is_attributed(Cells heap, Size cell, Cell header) noexcept:
    # An attributed variable is the first argument of '$attributed'(Variable, Attributes).
    return cell > FIXED_CELLS and heap[cell - 1] == header and heap[cell - 2] != FLOAT
