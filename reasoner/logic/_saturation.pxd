cimport cython
from reasoner.core.native._types cimport Bits, Int, Long, Size
from reasoner.logic._guidance cimport Guide
from reasoner.logic._index cimport Index
from reasoner.logic._inference cimport Calculus
from reasoner.logic._ordering cimport Clauses, Steps
from reasoner.logic._simplifier cimport Simplifier
from reasoner.logic._terms cimport Bank, Stack, Terms

cpdef enum Preference:
    NONE, FROM_GOAL, POSITIVE, NEGATIVE, GROUND, UNIT, UNCONDITIONAL

cpdef enum Splitting:
    # Which clauses are split, of those that fall into components.
    NEVER, NON_HORN, ALWAYS

cdef enum:
    MAX_QUEUES = 8
    LEARNED = 2         # a queue's costs, if they are the guide's
    SIZE_CLASSES = 400
    BACKLOG = 2000
    BYTES_A_LINK = 250

cdef struct Queue:
    Int turns, preference, costs, positive, negative, heaviest

ctypedef Queue* Queues
ctypedef Long* Keys

@cython.final
cdef class Saturation:
    cdef Bank bank
    cdef Calculus calculus
    cdef Simplifier simplifier
    cdef readonly Guide guide
    cdef Index positives, negatives, equations, subterms
    cdef Stack passive, refutations, extensional
    cdef Stack conditional  # the passive and active clauses that rest on assumptions
    cdef public Int splitting
    cdef list heaps
    cdef Queue[MAX_QUEUES] queues
    cdef Size queue, turn, waiting, leeway
    cdef Size[SIZE_CLASSES] sizes
    cdef bint has_equality, looks_ahead, is_eager
    cdef readonly Size given, generated
    cdef int enqueue(self, Clauses clause) except -1
    cdef void take(self, Clauses clause) noexcept
    cdef Clauses choose(self) except? NULL
    cdef int infer(self, Steps step) except -1
    cdef int keep(self, Clauses clause) except -1
    cdef int file_subterms(self, Terms term, Clauses clause, Int literal, Int side, bint eligible) except -1
    cdef int superpose_into(self, Terms term, Clauses clause, Int literal, Int side) except -1
    cdef int resolve(self, Clauses clause, Int index) except -1
    cdef int superpose_from(self, Clauses clause, Int index, Int side) except -1
    cdef int resolve_extensionality(self, Clauses clause, Int index) except -1
    cdef Size size_limit(self) noexcept
    cdef Size overlaps(self, Terms term) except -1
    cdef int look_ahead(self, Clauses clause) except -1
    cdef int activate(self, Clauses clause) except -1

cdef Long key_of(Clauses clause, Queues queue, Long penalty) noexcept
cdef bint splits(Clauses clause, Int splitting) noexcept
cdef Size size_class(Clauses clause) noexcept
cdef bint only_answers(Clauses clause) noexcept
cdef bint is_orphan(Clauses clause) noexcept
cdef void cheapen(Terms term, Int cost) noexcept
