from libc.stdint cimport uint32_t
from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._program cimport Holder, Program
from reasoner.syntax._cells cimport BOX, HANDLE, Area, Cell, box_kind, tag

cdef struct Stop:
    # About the suffix of one length.
    uint32_t start      # where its first item is in the record
    uint32_t code       # its hash
    uint32_t entry      # where its `Suffix` is in the atom table, or 0

ctypedef Stop* Stops

cdef class LongList(Area):
    cdef Size length
    cdef Stops stops    # for the lengths 1 to `length`, and one more whose `start` is the record's end

cdef class Suffix:
    cdef LongList whole
    cdef Size length

cdef class LongLists(Holder):
    cdef Program program
    cdef dict known

cdef Cell packed(Machine m, Cell items) except -1
cdef Cell packed_if_shared(Machine m, Cell items) except -1
cdef int share(Machine m, Cell handle) except -1
cdef Cell list_in(Machine m, Cell handle) except -1

cdef inline Cell unpacked(Machine m, Cell term) except -1:
    return list_in(m, term) if tag(term) == BOX and box_kind(m.cells, term) == HANDLE else term
