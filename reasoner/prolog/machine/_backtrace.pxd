from reasoner.core.native._types cimport Size, Sizes
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._program cimport Program
from reasoner.syntax._cells cimport Cell

cdef Size note_addresses(Machine m, Sizes addresses, Size most) except -1
cdef list clauses_at(Program program, Sizes addresses, Size count)
cdef Cell blamed(Machine m) except -1
