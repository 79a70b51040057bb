cimport cython
from libc.stdint cimport uint32_t
from reasoner.core.native._memory cimport Vector, reserve
from reasoner.core.native._meter cimport Meter
from reasoner.core.native._types cimport Int, Size

cdef struct Move:
    Int target
    Int label       # what the space needs to name the move later, or -1
    double cost

ctypedef Move* Moves
ctypedef double* Reals

cdef class Space(Meter):
    cdef readonly list starts, goals
    cdef readonly bint fractional   # whether a cost has been a float
    cdef bint ranked                # whether the states' numbers are in alphabetical order
    cdef bytearray wanted
    cdef Vector moves
    cdef Size count
    cdef Size weight                # bytes held, by the space and by the searches in it
    cdef Size shown                 # bytes of the objects made for the record of a search
    cdef int begin(self, object limits, bint calls_out) except -1
    cdef int aim(self, list starts, list goals) except -1
    cdef int poll(self) except -1
    cdef int expand(self, Size state, Size arrival, bint backward) except -1
    cdef double estimate(self, Size state) except -1
    cdef bint accepts(self, Size state) except -1
    cdef int compare(self, Size one, Size other) except -2
    cdef int forget(self, Size count) except -1
    cpdef object value(self, Size number)


cdef inline int offer(Space space, Size target, Size label, double cost) except -1:
    reserve(space.moves, 2)
    (<Moves>(space.moves.cells + space.moves.size))[0] = Move(target, label, cost)
    space.moves.size += 2
    return 0

cdef inline bint is_listed_goal(Space space, Size state) noexcept:
    return state < len(space.wanted) and (<char*>space.wanted)[state]

cdef class Discovered(Space):
    cdef Vector slots, codes
    cdef Size mask
    cdef Size number(self, uint32_t code) except -1
    cdef bint is_candidate(self, Size number) except -1
    cdef int enter(self, Size number) noexcept
    cdef int rehash(self, Size size) except -1
    cdef double amount(self, object value, Size state, bint is_cost) except -1

@cython.final
cdef class Functions(Discovered):
    cdef object successors, predecessors, goal, heuristic, step_cost, candidate
    cdef list values
    cdef bint unordered
    cdef Size typical, kept, held
    cdef Size intern(self, object state) except -1
    cdef int keep(self, object value) except -1

@cython.final
cdef class Adjacency:
    cdef Vector firsts, moves

@cython.final
cdef class Edges(Space):
    cdef Adjacency forward, backward
    cdef const double[:] estimates
    cdef list vertices
    cdef public object heuristic

@cython.final
cdef class Terrain(Space):
    cdef bytes ground
    cdef Size stride
    cdef bint jumps
    cdef Vector targets
    cdef Size slide(self, Size cell, Size ahead, Size side) noexcept
    cdef int jump(self, Size cell, Size across, Size down) except -1

cdef int compare_names(str one, str other) except -2
