from libc.stdint cimport uint8_t, uint16_t, uint32_t
from reasoner.core.native._types cimport Bits, Int, Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._chains cimport Predicate, Predicates
from reasoner.prolog.store._program cimport Holder, Program
from reasoner.syntax._cells cimport Area, Cell, Cells

cdef struct Consumer:
    # A suspended call: a record of its answer pattern and then its frames, outermost first.
    Table* table
    Consumer* next_idle
    Consumer* next      # of all the table's consumers
    Size cursor         # where its next answer starts
    Size size, roots
    Cell[1] cells

cdef struct Table:
    Table* next         # with the same hash
    Predicate* predicate
    Cells answers       # each is a header cell, a record of the values, and in a moded table one of the unmoded values
    Bits* slots         # while incomplete, a hash set of the answers: hash << 32 | offset + 1
    Consumer* consumers
    Consumer* idle
    uint32_t size, capacity, count, mask
    uint32_t hash, key_size
    Int position    # on the stack of incomplete tables, or -1
    uint32_t first_work, next_work
    uint16_t moded      # how many of an answer's values, at its end, are aggregated
    uint8_t packs       # whether long lists in its answers are to be packed, as one in its call is
    uint8_t has_packed  # whether any has been
    uint32_t epoch      # the program's, when it was last called
    uint32_t version    # its predicate's and the program's era, when it was made
    void* doubts        # a `wellfounded.Call`, if it has had a conditional answer or was negated while incomplete
    Size doubts_weight
    Cell[1] key

ctypedef Table* Tables
ctypedef Table** TableArray
ctypedef Consumer* Consumers

cdef class Tabling(Holder):
    cdef Program program
    cdef TableArray buckets
    cdef Size mask, count
    cdef Area stack, leaders, work, retired
    cdef Machine owner
    cdef bint spoiled
    cdef Size made      # tables, since the stale ones were last looked for
    cdef Tables reading     # the table that an answer was last taken from
    cdef Tables table_for(self, Machine m, Predicates predicate, Size moded) except NULL
    cdef int retire(self, Tables table) except -1
    cdef int drop_stale(self) except -1
    cdef int free_retired(self, set in_use, bint only_old) except -1
    cdef set being_read(self)
    cdef int finish(self, Size position, bint keep) except -1

cdef Size find_answer(Machine m, Tables table, Size key_start) except -2
cdef int add_answer(Machine m, Tables table, Size key_start) except -1
cdef Consumers add_consumer(Machine m, Tables table, Size roots) except NULL

# An answer's header has the sizes of its two records, and a bit that says a better answer has replaced it.
cdef inline Size values_size(Cell header) noexcept: return <uint32_t>header >> 1
cdef inline Size answer_size(Cell header) noexcept: return 1 + values_size(header) + (header >> 32)
cdef inline bint is_replaced(Cell header) noexcept: return header & 1
