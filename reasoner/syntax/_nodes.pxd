from reasoner.syntax._cells cimport Address, Size

cdef extern from *:
    void untrack "PyObject_GC_UnTrack"(void*) noexcept
