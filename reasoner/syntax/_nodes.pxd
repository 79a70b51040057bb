cdef extern from *:
    void untrack "PyObject_GC_UnTrack"(void*) noexcept
