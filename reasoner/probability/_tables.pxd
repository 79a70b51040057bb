from reasoner.core.native._types cimport Size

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
    cdef readonly Size size

cdef class Objects:
    cdef list cells
    cdef readonly Size size

ctypedef fused Table:
    Floats
    Objects

cdef struct Walk:
    Size axes
    Size start
    Size[AXES] sizes
    Size[AXES] strides
