from reasoner.prolog._errors cimport *

cdef int copy_into(Machine m, Area target, Size start) except -1
cdef Cell record(Machine m, Area target, Cell term) except -1
cdef int variables_of(Machine m, Cell term, Size most) except -1

cdef inline Cell restore(Machine m, Cells cells, Size size, Cell root) except -1:
    # Copy a recorded term to the heap.
    reserve(m, size)
    cdef Cell distance = m.size << 3
    relocate(m.cells + m.size, cells, size, distance)
    m.size += size
    return moved(root, distance)
