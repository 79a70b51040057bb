from reasoner.core.native._types cimport Size
from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._instructions cimport Code

cdef Code answer_planned(Machine m) except? NULL
cdef Size count_planned(Machine m) except -2
