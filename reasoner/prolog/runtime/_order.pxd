from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._instructions cimport EQUAL, outcome
from reasoner.syntax._cells cimport INT, Cell, Cells, tag

cdef int compare_terms(Machine m, Cell left, Cell right) except -1
cdef int sort_pairs(Machine m, Cells pairs, Size count, int wanted) except -1

cdef inline int compare(Machine m, Cell left, Cell right) except -1:
    # LESS, EQUAL or GREATER, for dereferenced terms.
    if left == right:
        return EQUAL
    return outcome(left, right) if tag(left) == tag(right) == INT else compare_terms(m, left, right)
