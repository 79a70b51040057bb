from reasoner.core.native._intrinsics cimport multiply_overflows, rarely
from reasoner.core.native._types cimport Long

cpdef enum Op:
    CONSTANT
    VARIABLE
    SUM
    PRODUCT
    NEGATIVE
    ABS
    MIN
    MAX
    QUOTIENT
    REMAINDER
    POWER
    EQUAL
    UNEQUAL
    AT_MOST
    CALL
    TRUNCATED_QUOTIENT
    TRUNCATED_REMAINDER

cdef struct Interval:
    Long low
    Long high

ctypedef Interval* Intervals

cdef Interval forward(Long op, Interval x, Interval y) noexcept
cdef void backward(Long op, Interval z, Intervals x, Intervals y) noexcept

# As the end of an interval, it is infinite.
cdef inline Long endless() noexcept: return <Long>1 << 61
# Numbers from here on are not told apart. As a lower end it means "at least this".
cdef inline Long huge() noexcept: return endless() - 1
cdef inline bint is_huge(Long n) noexcept: return n >= huge() or n <= -huge()

cdef inline Long floor_quotient(Long a, Long b) noexcept:
    return a // b - <Long>(a % b != 0 and (a < 0) != (b < 0))

cdef inline Long ceiling_quotient(Long a, Long b) noexcept: return -floor_quotient(-a, b)

cdef inline Long times(Long a, Long b) noexcept:
    cdef Long product
    if rarely(multiply_overflows(a, b, &product) or is_huge(product)):
        return endless() if (a < 0) == (b < 0) else -endless()
    return product
