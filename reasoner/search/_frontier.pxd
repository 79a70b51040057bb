cimport cython
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Int, Ints, Size
from reasoner.search._spaces cimport Move, Space

cdef enum:
    # In the order of the names in `options.py`.
    BY_ARRIVAL = 0
    BY_RECENCY = 1
    BY_COST = 2
    BY_ESTIMATE = 3
    ALPHABETICAL = 0
    REVERSE_ALPHABETICAL = 1
    FIFO = 2
    LIFO = 3
    NEAREST = 4
    CHECK_ALL = 0
    CHECK_PATH = 1
    CHECK_NONE = 2
    OPEN = 0
    CLOSED = 1
    REPLACED = 2

cdef struct Node:
    double g, h, cost
    Int state, label, depth, status
    Int parent, previous    # `previous` is the node before it for the same state
    Int end, mark           # how many nodes and states there were once it had been expanded
    Int line                # its place in the trace

cdef struct Entry:
    double key, tie
    Int node, state

ctypedef Node* Nodes
ctypedef Entry* Entries

@cython.final
cdef class Search:
    cdef Space space
    cdef Search opposite
    cdef int order, ties, repeats
    cdef bint early, reopen, informed, by_cost, backward, by_name
    cdef double weight, bound, meeting_cost
    cdef Size limit, most, first_mark, meeting, counted
    cdef readonly Size expanded, generated, peak
    cdef readonly bint cut, exceeded
    cdef readonly double next_bound
    cdef Nodes nodes
    cdef Entries heap
    cdef Size node_count, node_room, heap_size, heap_room, waiting, covered
    cdef Ints latest, levels
    cdef Vector path
    cdef Entry goal
    cdef object recorder
    cdef int begin(self, Size limit, double bound) except -1
    cdef int cover(self) except -1
    cdef inline bint before(self, Entries one, Entries other) except -1
    cdef int insert(self, Entry entry) except -1
    cdef int remove_first(self, Entries heap, Size size) except -1
    cdef inline int climb(self, Entries heap, Size hole, Entry entry) except -1
    cdef bint settle(self) except -1
    cdef bint is_on_path(self, Size state, Size parent) noexcept
    cdef inline bint is_dominated(self, Size state, Size parent, double g, Size depth) noexcept
    cdef bint is_goal(self, Size state) except -1
    cdef int add(self, Size parent, Move move) except -1
    cdef Size step(self) except -2
    cdef int look_beyond(self, Size index) except -1
    cdef int record(self, str event, Size index) except -1
