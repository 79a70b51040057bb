cimport cython
from reasoner.core.native._meter cimport Meter
from reasoner.core.native._types cimport Bits, Int, Long, Size
from reasoner.logic._index cimport Index
from reasoner.logic._inference cimport Calculus
from reasoner.logic._ordering cimport Clause, Clauses, Ordering
from reasoner.logic._terms cimport Bank, Stack, Terms

cdef struct Features:
    # A clause can subsume another, or cut a literal off it, only if each of its features is at most the other's.
    Bits shapes         # a bit for each symbol, and each pair of a symbol and an argument's symbol
    Bits counts         # a byte for each class of symbols
    Clause* clause

ctypedef Features* FeatureArray

cdef class Simplifier(Meter):
    cdef Bank bank
    cdef Ordering ordering
    cdef Calculus calculus
    cdef Index rules, positives, negatives
    cdef Stack units, others, changed
    cdef Stack frozen       # pairs: a clause that was simplified away, and what that assumed beyond the clause itself
    cdef Stack provisional  # the terms whose links rest on assumptions
    cdef Bits used          # what the simplifications since it was last cleared have assumed
    cdef Size forgotten     # links in `history`
    cdef Long counted       # how much of the bank's work has been spent
    cdef Int clock, cuts
    cdef bint has_commutative, eliminates
    cdef dict variants, history
    cdef int poll(self) except -1
    cdef int count_work(self) except -1
    cdef Terms normal(self, Terms term, Size depth) except NULL
    cdef Terms rewritten_by(self, Terms term, Terms atom, Int side, bint oriented) except? NULL
    cdef Bits sum_hash(self, Terms term, Int outer) noexcept
    cdef bint is_joined(self, Terms atom) except -1
    cdef Clauses tidied(self, Clauses clause) except? NULL
    cdef Clauses simplified(self, Clauses clause) except? NULL
    cdef Clauses reduced(self, Clauses clause) except? NULL
    cdef int freeze(self, Clauses clause, Bits assumed) except -1
    cdef int unlink(self, Terms term) except -1
    cdef int retract(self, Bits components) except -1
    cdef int retire(self, Clauses clause) except -1
    cdef int sweep(self, Stack clauses, FeatureArray given) except -1
    cdef int add(self, Clauses clause, Index subterms) except -1

cdef inline bint at_most(FeatureArray general, FeatureArray special) noexcept:
    cdef Bits high = 0x8080808080808080ULL
    return not general.shapes & ~special.shapes and ((special.counts | high) - general.counts) & high == high

cdef void measure(FeatureArray features, Terms term) noexcept
cdef Features features_of(Clauses clause) noexcept
