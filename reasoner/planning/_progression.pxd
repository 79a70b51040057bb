cimport cython
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport BitArray, Bits, Int, Ints, Long, Size
from reasoner.planning._operators cimport Heap, Operators
from reasoner.planning._relaxation cimport LandmarkCut, RelaxedPlan
from reasoner.search._spaces cimport Discovered

cdef struct Node:
    Int parent
    Int operator
    Long cost       # of the best path here so far
    Long estimate   # -1 at a dead end
    Long cuts       # where its list of cuts begins, or -1 until it is evaluated

ctypedef Node* Nodes

cdef enum:
    QUEUES = 4

cdef class Progression(Discovered):
    cdef Operators task
    cdef Vector states, nodes
    cdef BitArray state
    cdef Ints true, allowed
    cdef Size true_count
    cdef Nodes node(self, Size number) noexcept
    cdef void load(self, Size number) noexcept
    cdef Size intern(self, Size parent, Size operator) except -1
    cdef Size successor(self, Size parent, Size operator) except -1
    cdef list path(self, Size number)

@cython.final
cdef class Cheapest(Progression):
    cdef LandmarkCut heuristic
    cdef Vector lists
    cdef Heap frontier
    cdef Long inherit(self, Size number, Size operator) except -1
    cdef int evaluate(self, Size number) except -1
    cdef int enqueue(self, Size number) except -1
    cdef int branch(self, Size number) except -1

@cython.final
cdef class Greedy(Progression):
    cdef RelaxedPlan heuristic
    cdef list queues
    cdef Long turns[QUEUES]
    cdef Long best
    cdef Vector edges
    cdef BitArray seen
    cdef bint is_new(self, Bits code) noexcept
    cdef Long novelty(self, Size operator, Bits group) noexcept
    cdef int branch(self, Size number, Size unmet) except -1
    cdef Size next_state(self) except -2
