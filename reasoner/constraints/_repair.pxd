from reasoner.constraints._network cimport Network
from reasoner.core.native._types cimport BitArray, Bits, Ints, Long

cdef enum:
    UNPLACED = 1
    FROZEN = 2
    SUSPECTED = 4
    SMALL = 64
    SAMPLE = 20000
    AHEAD = 8

# How many terms of an alldifferent have one value. `holders` is the exclusive or of their variables.
cdef struct Cell:
    int count
    int holders

# A counted alldifferent has the cell `shift + value` for each value. `pool` has all its free cells, and stale ones.
cdef struct Tally:
    bint counted
    Long shift
    Long start
    Long end
    Ints pool
    Long pool_size
    Long cursor

ctypedef Cell* Cells
ctypedef Tally* Tallies
ctypedef unsigned char* Flags

cdef class Repair(Network):
    cdef Tallies tallies
    cdef Cells cells
    cdef BitArray taken, pooled
    cdef Flags flags
    cdef Ints suspects
    cdef Long suspect_count
    cdef object assignment
    cdef readonly Long conflicts

cdef inline bint is_set(BitArray bits, Long index) noexcept:
    return (bits[index >> 6] >> (index & 63)) & 1

cdef inline void flip(BitArray bits, Long index) noexcept:
    bits[index >> 6] ^= (<Bits>1) << (index & 63)
