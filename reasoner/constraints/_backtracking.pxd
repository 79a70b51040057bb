from reasoner.constraints._propagators cimport *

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
    Int variable
    Int cut
    Int mark
    Int first_open
    Int first_unused
    bint splits
    bint upper

ctypedef Choice* Choices

cdef class Search(Store):
    cdef Choices choices
    cdef Int choice_room, inference, ordering, first_open, first_unused, current, last_failed, patience, next_restart
    cdef public bint splitting, least_constraining, restarting, interchangeable, skips_free
    cdef readonly bint alive
    cdef readonly Int failures, restarts, counted
