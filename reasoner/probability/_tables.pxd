cdef extern from "<fenv.h>":
    int FE_UNDERFLOW
    int FE_OVERFLOW
    int feclearexcept(int) noexcept nogil
    int fetestexcept(int) noexcept nogil

cdef enum:
    BLOCK = 256
    AXES = 64

cdef enum Operation:
    COPY
    MULTIPLY
    ADD
    MAXIMISE

cdef class Floats:
    cdef double* cells
    cdef readonly Py_ssize_t size

cdef class Objects:
    cdef list cells
    cdef readonly Py_ssize_t size

ctypedef fused Table:
    Floats
    Objects

cdef struct Walk:
    Py_ssize_t axes
    Py_ssize_t start
    Py_ssize_t[AXES] sizes
    Py_ssize_t[AXES] strides
