from reasoner.prolog._calls cimport *

cdef Code select_chain(Machine m, Predicates predicate, int purpose) except NULL
cdef Code retry_chain(Machine m, int purpose) except NULL
cdef Code between(Machine m) except NULL
