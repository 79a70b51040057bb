cimport cython
from reasoner.core.native._memory cimport Arena, Vector
from reasoner.core.native._types cimport BitArray, Bits, Int, Ints, Long, Longs, Size

cdef struct Lists:
    Ints firsts
    Ints items

cdef struct Entry:
    Long key
    Int tie
    Int item

ctypedef Entry* Entries

@cython.final
cdef class Operators:
    cdef Arena arena
    cdef Size facts, count, words
    cdef Lists needs, adds, deletes         # by operator
    cdef Lists users, makers, watchers      # by fact
    cdef Longs costs
    cdef Lists packed(self, list rows) except *
    cdef Lists inverted(self, list rows) except *
    cdef Size true_facts(self, BitArray state, Ints found) noexcept
    cdef Size applicable(self, BitArray state, Ints true, Size count, Ints found) noexcept
    cdef Size unmet(self, Size operator, BitArray state) noexcept
    cdef void apply(self, Size operator, BitArray state) noexcept

@cython.final
cdef class Heap(Vector):
    cdef int insert(self, Long key, Int tie, Int item) except -1
    cdef Entry take(self) noexcept

cdef inline bint has(BitArray bits, Size member) noexcept: return bits[member >> 6] >> (member & 63) & 1
cdef inline void set_bit(BitArray bits, Size member) noexcept: bits[member >> 6] |= <Bits>1 << (member & 63)
cdef inline bint precedes(Entry one, Entry other) noexcept:
    return one.key < other.key or (one.key == other.key and one.tie < other.tie)
