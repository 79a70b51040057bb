from reasoner.core.native._types cimport Size
from reasoner.prolog.store._program cimport Program

cdef int sweep(Program program, Size memory) except -1
