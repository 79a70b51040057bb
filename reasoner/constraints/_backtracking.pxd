from reasoner.constraints._store cimport Store
from reasoner.core.native._types cimport Long

cpdef enum Inference:
    NONE
    FORWARD_CHECKING
    ARC_CONSISTENCY
    STRONG

cpdef enum Ordering:
    DECLARED
    MRV
    DEGREE
    MRV_DEGREE
    CONFLICTS

# `cut` is the position assigned, or the last rank of the first half of a split.
cdef struct Choice:
    Long variable
    Long cut
    Long mark
    Long first_open
    Long first_unused
    bint splits
    bint upper

ctypedef Choice* Choices

cdef class Search(Store):
    cdef Choices choices
    cdef Long choice_room, inference, ordering, first_open, first_unused, current, last_failed, patience, next_restart
    cdef public bint splitting, least_constraining, restarting, interchangeable, skips_free
    cdef public Long turn
    cdef readonly bint alive
    cdef readonly Long failures, restarts, counted
    cdef int poll(self) except -1
