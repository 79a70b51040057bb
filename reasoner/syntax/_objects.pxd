from reasoner.core.native._types cimport Size
from reasoner.syntax._cells cimport Area, Cell

cdef object to_object(Area area, Cell term, dict variables, Size budget)
cdef Cell from_object(Area area, object term, dict variables) except -1
cdef int too_large() except -1
