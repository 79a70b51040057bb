cimport cython
from libc.stdint cimport int16_t
from reasoner.core.native._memory cimport Arena
from reasoner.core.native._types cimport Bits, Int, Long, Size
from reasoner.logic._ordering cimport Clauses, Lineage, Lineages, Literals
from reasoner.logic._terms cimport Bank, Terms

cdef enum:
    # The features of a clause. The first ten are of its negative literals, and come again for its positive ones.
    LITERALS, EQUATIONS, GROUND_LITERALS, SYMBOLS, OCCURRENCES, SHALLOW, ECHOED, OPPOSED, PARTNERS, GOAL_PREDICATES,
    PER_SIGN
cdef enum:
    # Its terms.
    SIZE = 2 * PER_SIGN
    VARIABLES, SINGLETONS, ONLY_POSITIVE, ONLY_NEGATIVE, DEPTH, LARGEST, SMALLEST, DISTINCT_TERMS, DISTINCT_SYMBOLS,
    NEW_GROUND, NEW_OPEN, OLD_GROUND, GOAL_TERMS, GOAL_CONSTANTS, GOAL_FUNCTIONS, OTHER_CONSTANTS, OTHER_FUNCTIONS,
    SKOLEM_CONSTANTS, SKOLEM_FUNCTIONS, NAMES, DISTANCE, FURTHEST, RARITY, BARE_POSITIVE, BARE_NEGATIVE, SMALLER_SIDES,
    CASES,
    # Its derivation.
    STEPS, LEAVES, GOAL_LEAVES, REMOTENESS, CUTS, SHORTER_PARENT, LONGER_PARENT, SMALLER_PARENT, LARGER_PARENT,
    FEWER_SIBLINGS, MORE_SIBLINGS, CHOSEN_SIBLINGS, INPUT_PARENTS, GROUND_PARENTS, INPUTS,
    DISTINCT_INPUTS, GOAL_PARENTS, OLDER_PARENT, AGE,
    # How like the goal it is, and the clauses so far. A pair is a symbol with that of one of its arguments.
    GOAL_PAIRS, OTHER_PAIRS, NEW_PAIRS, FAMILIARITY, GOAL_ATOMS, GOAL_SYMBOLS, KNOWN_SIDES, ORIENTED,
    ACTIVE_LOOKALIKES, LOOKALIKES,
    # Those so far are counts, of which the network sees the logarithm. The rest are shares of `WHOLE`.
    COUNTS
cdef enum:
    IS_INPUT = COUNTS
    IS_CASE, IS_RESOLVENT, IS_SUPERPOSITION, IS_REWRITTEN, IS_SUCCESSOR, IS_FROM_GOAL, GOAL_SYMBOL_SHARE, VARIABLE_SHARE,
    NEW_SHARE, GOAL_LEAF_SHARE, SHRINKAGE,
    # The strategy and the problem.
    SPLITS, IS_BOLD, EQUATION_SHARE, HORN_SHARE, UNIT_SHARE, GOAL_INPUT_SHARE, ALWAYS,
    FEATURES
cdef enum:
    WHOLE = 64
    HIDDEN = 32
    LOGARITHMS = 1024
    BUCKETS = 4096
    # The bits of a term's `marks`. An atom's first two say with which signs an active clause has had it.
    ACTIVE_NEGATIVE = 1
    ACTIVE_POSITIVE = 2
    IN_GOAL = 4

cdef struct Traits:
    # What is known of a symbol. `offers` counts the eligible literals of active clauses, by their sign.
    Int distance, rarity, is_invented
    Int[2] offers

ctypedef Traits* TraitArray

cdef struct Tally:
    # For all that hash to one bucket: whether a pair is in the goal, and how often each kind of thing has been met.
    Int in_goal, pairs, active_outlines, outlines

ctypedef Tally* Tallies

cdef struct Network:
    int16_t[HIDDEN][FEATURES] first
    int16_t[HIDDEN] second

@cython.final
cdef class Guide:
    cdef Bank bank
    cdef Arena arena
    cdef TraitArray traits
    cdef Network network
    cdef list remoteness
    cdef Int[FEATURES] counts
    cdef Int[FEATURES] background
    cdef int16_t[FEATURES] features
    cdef Tally[BUCKETS] tallies
    cdef Bits met, repeated, symbols, goal_symbols
    cdef Int age
    cdef readonly list examples, choices
    cdef void flag(self, Terms term, Int mark) noexcept
    cdef Tallies pair(self, Terms term, Size index) noexcept
    cdef Tallies outline(self, Clauses clause) noexcept
    cdef Int walk(self, Terms term, Int sign) noexcept
    cdef Int walk_arguments(self, Terms term, Int sign) noexcept
    cdef void count_literal(self, Literals literal) noexcept
    cdef void count_terms(self, Clauses clause) noexcept
    cdef int trace(self, Clauses clause, Lineages lineage, bint is_chosen) except -1
    cdef Long penalty(self, Clauses clause) except -1
    cdef int activated(self, Clauses clause) except -1

cdef Int logarithm(Int count) noexcept
cdef Bits signed_hash(Terms atom, bint positive) noexcept
