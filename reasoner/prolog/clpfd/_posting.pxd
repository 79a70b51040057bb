from reasoner.constraints._store cimport Store
from reasoner.core.native._types cimport Long
from reasoner.prolog.clpfd._linking cimport Link
from reasoner.prolog.runtime._state cimport Machine
from reasoner.syntax._cells cimport Cell

# What came of reading an expression, in rising order of trouble.
cdef enum:
    FAILED
    DONE
    PARTIAL     # it has an operation that may have no value
    TOO_BIG     # it needs exact arithmetic
    COPIED      # it has a variable that must first be posted again

cdef bint evaluated(Machine m, Cell term, Long* value, Long depth) noexcept
cdef Long survey(Machine m, Link link, Cell left, Cell right) except -1
cdef Long operand(Machine m, Link link, Cell term) except -1
cdef Long relate(Machine m, Link link, Long relation, Cell left, Cell right, Long truth) except -1
cdef bint post_pair(Store store, Long kind, Long first, Long second, Long least, Long most) except -1
cdef bint post_member(Link link, Long number, Long* ranges, Long count, Long truth, bint inside) except -1
