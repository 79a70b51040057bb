from reasoner.syntax._cells cimport *

cdef object to_object(Area area, Cell term, dict variables, Size budget)
cdef Cell from_object(Area area, object term, dict variables) except -1
cdef int too_large() except -1
