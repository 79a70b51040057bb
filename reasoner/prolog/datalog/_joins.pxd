from reasoner.core.native._types cimport Bits, Int, Ints, Size
from reasoner.prolog.datalog._rows cimport MOST_COLUMNS, Indexes, Ledger, List, Relations

cdef enum:
    MOST_SLOTS = 64         # a rule's variables and constants; and the literals of its body
    BATCH = 128             # rows that wait to be added together, so that their cache misses overlap

cpdef enum Kind:
    MATCH           # a row of the relation
    ABSENT          # no such row
    EQUAL_TO        # slots 0 and 1; either may get the other's value
    DIFFERENT
    COMPARED        # as numbers; `function` has the accepted outcomes
    ORDERED         # in the standard order, likewise
    COMPUTED        # slot 0 is `function` of the others

cpdef enum Fold:
    NO_FOLD
    COUNT
    SUM
    LEAST
    GREATEST

cdef struct Literal:
    Kind kind
    Int arity, function
    Int[MOST_COLUMNS] slots     # -1 for a variable that occurs nowhere else
    Bits mentions
    Relations relation
    Size seen, mourned          # how many of the relation's rows, and of its deaths, the rule has taken account of
    Size now                    # its rows when this run of the rule began

cdef struct Rule:
    Literal* body
    Literal* head               # it lies after the body
    Size count
    Int[MOST_SLOTS] values
    Bits constants
    Fold fold
    Int folded                  # the slot that is summed or compared
    Size level
    bint is_fresh               # it has never run
    bint is_careful             # a test has met a value of the wrong type, so tests wait for all that precedes them

cdef struct Step:
    # One loop of a join.
    Literal* literal
    Kind kind
    Relations relation
    Indexes index
    bint is_whole               # the key is the whole row
    bint is_once                # nothing later depends on which row matches
    bint is_aged                # only rows older than the one being defended count
    Int floor                   # a row counts if its death is at least this
    Size keys, binds, checks
    Int[MOST_COLUMNS] key_slots, bind_columns, bind_slots, check_columns, check_slots
    Bits bound                  # the slots that it gives values
    Ints items                  # the candidates are these from `at` to `end`, or with NULL those numbers themselves
    Size at, end, high

ctypedef Literal* Literals
ctypedef Rule* Rules
ctypedef Step* Steps

cdef class Joiner(Ledger):
    cdef Step[MOST_SLOTS + 1] steps
    cdef Size depth, waiting
    cdef Int[BATCH * MOST_COLUMNS] batch
    cdef List chosen
    cdef Int age

cdef int derive(Joiner joiner, Rules rule) except -1
cdef int suspect(Joiner joiner, Rules rule) except -1
cdef int defend(Joiner joiner, Rules rule) except -1
