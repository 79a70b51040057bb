from reasoner.core.native._types cimport Size
from reasoner.prolog.store._chains cimport Clauses, Predicates
from reasoner.prolog.store._program cimport Program
from reasoner.syntax._cells cimport Area, Cell

cdef enum Kind:
    GOAL, CUT_BACK, OPEN, THEN, OTHERWISE, CLOSE
    # What an OPEN opens.
    DISJUNCTION, CONDITIONAL, SOFT_CONDITIONAL, TEST

cdef struct Step:
    Size kind
    Cell goal           # for an OPEN, the variable that holds its level
    Cell module
    Size opening        # the OPEN that it belongs to; for a cut, the one whose condition it is in, or -1
    Size construct      # for an OPEN: its kind, and where it closes
    Size closing
    Size final          # whether the clause ends as soon as control gets here
    # Kept for the compiler, in an OPEN.
    Size chunk, then_chunk, log_size, jumps, then_reachable

ctypedef Step* Steps

cdef class Flattener:
    cdef Program program
    cdef Area terms, steps, tasks
    cdef Size count
    cdef int flatten(self, Clauses clause, Cell module) except -1
    cdef int expand(self, Cell goal, Cell module, Size barrier) except -1
    cdef int branch(self, Size construct, Cell condition, Cell then, Cell otherwise, Cell module, Size barrier) except -1
    cdef Cell rewritten(self, Cell goal, Cell module) except -1
    cdef int later(self, Size kind, Cell goal, Cell module, Size opening) except -1
    cdef Steps add(self, Size kind, Cell goal, Cell module, Size opening) except NULL
    cdef bint is_test(self, Cell goal) except -1

cdef inline Steps steps_of(Flattener flattener) noexcept: return <Steps>flattener.steps.cells

cdef Predicates bypass(Program program, Cell module, Cell shape) except? NULL
cdef int accepted_outcomes(Cell shape, bint numeric) noexcept
cdef int accepted_kinds(Cell shape) noexcept
cdef bint is_control(Cell shape) noexcept
cdef Cell invalid_part(Area area, Cell body, Area work, bint variables_too) except -1
