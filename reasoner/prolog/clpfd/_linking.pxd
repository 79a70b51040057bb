from reasoner.constraints._store cimport Store
from reasoner.core.native._memory cimport Vector
from reasoner.core.native._types cimport Address, Long, Size
from reasoner.prolog.runtime._collector cimport is_attributed
from reasoner.prolog.runtime._state cimport Machine, Solver
from reasoner.syntax._cells cimport Cell, Cells

cdef class QueryStore(Store):
    cdef Address machine
    cdef int poll(self) except -1

cdef class Link(Solver):
    cdef QueryStore store
    cdef Vector marks           # the size of the store's trail when each epoch began
    cdef Size epoch_entry       # where the last epoch's entry is on the machine's trail, or -1 if that is not known
    cdef Long spill_at, spill_bytes
    cdef bint was_quiet         # whether no goals were waiting to be woken when the built-in began
    cdef bint wakes             # whether it has since bound a variable that has other attributes
    # For reading expressions: pairs of a term and its factor, of a variable and its coefficient, and of a term and the
    # variable that is to be its value.
    cdef Vector waiting, summands, definitions
    cdef Long constant
    cdef Size count_roots(self) except -1
    cdef Cells root(self, Size index) noexcept
    cdef Cell portable(self, Cell attributes) except -1

cdef Link synchronised(Machine m)
cdef Link entered(Machine m, bint may_spill)
cdef Cell attribute_of(Machine m, Cell variable) noexcept
cdef Long number_in(Machine m, Cell attribute) except -1
cdef int attach(Machine m, Cell variable, Long number) except -1
cdef Long linked(Machine m, Cell variable) except -1
cdef Cell ranges_of(Machine m, Long number) except -1
cdef Cell exported(Machine m, Long number) except -1
cdef int hand_over(Machine m, str reason, Cell term) except -1
cdef int settle(Machine m, Link link) except -1
