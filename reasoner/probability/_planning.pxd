cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long) noexcept nogil
