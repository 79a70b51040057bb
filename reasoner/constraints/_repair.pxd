from reasoner.constraints._network cimport *

cdef extern from *:
    void prefetch "__builtin_prefetch"(void*) noexcept nogil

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
    Int shift
    Int start
    Int end
    Numbers pool
    Int pool_size
    Int cursor

ctypedef Cell* Cells
ctypedef Tally* Tallies
ctypedef unsigned char* Flags

cdef class Repair(Network):
    cdef Tallies tallies
    cdef Cells cells
    cdef Words taken, pooled
    cdef Flags flags
    cdef Numbers suspects
    cdef Int suspect_count
    cdef object assignment
    cdef readonly Int conflicts

cdef inline bint is_set(Words bits, Int index) noexcept:
    return (bits[index >> 6] >> (index & 63)) & 1

cdef inline void flip(Words bits, Int index) noexcept:
    bits[index >> 6] ^= (<Word>1) << (index & 63)
