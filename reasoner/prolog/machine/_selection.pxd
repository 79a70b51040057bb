from reasoner.prolog.runtime._state cimport Machine
from reasoner.prolog.store._chains cimport Predicates
from reasoner.prolog.store._instructions cimport Code

cdef Code select_chain(Machine m, Predicates predicate, int purpose) except NULL
cdef Code retry_chain(Machine m, int purpose) except NULL
cdef Code between(Machine m) except NULL
