from libc.stdint cimport uint32_t
from reasoner.core.native._hashing cimport mixed
from reasoner.core.native._intrinsics cimport rarely
from reasoner.core.native._memory cimport reserve
from reasoner.core.native._types cimport Bits, Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport BIG, FLOAT, HANDLE, Area, Cell, Cells, moved, relocate, value_of

cdef int copy_into(Machine m, Area target, Size start, bint with_attributes) except -1
cdef Cell record(Machine m, Area target, Cell term) except -1
cdef Cell record_with_attributes(Machine m, Area target, Cell term) except -1
cdef int variables_of(Machine m, Cell term, Size most) except -1

cdef inline uint32_t record_hash(Area owner, Cells cells, Size size) except? 0:
    cdef Bits code = size
    cdef Size i
    for i in range(size):
        code = mixed(code, hash(value_of(owner.atoms, cells[i])) if rarely(is_object_word(cells, i)) else cells[i])
    return code >> 32

cdef inline bint same_record(Area owner, Cells one, Cells other, Size size) except -1:
    # Equal big integers may be different objects.
    cdef Size i
    for i in range(size):
        if one[i] != other[i]:
            if not is_object_word(one, i) or value_of(owner.atoms, one[i]) != value_of(owner.atoms, other[i]):
                return False
    return True

cdef inline bint is_object_word(Cells cells, Size i) noexcept:
    # A float's word could look like a header, but then its own header comes before it.
    return i and (cells[i - 1] == BIG or cells[i - 1] == HANDLE) and not (i > 1 and cells[i - 2] == FLOAT)

cdef inline Cell restore(Machine m, Cells cells, Size size, Cell root) except -1:
    # Copy a recorded term to the heap.
    reserve(m, size)
    cdef Cell distance = m.size << 3
    relocate(m.cells + m.size, cells, size, distance)
    m.size += size
    return moved(root, distance)
