# What a processor does in one instruction. `intrinsics.h` has plain C for compilers that have no name for it.

from reasoner.core.native._types cimport Address, Bits, Long, Size

cdef extern from "reasoner/core/native/intrinsics.h" nogil:
    # Each leaves the result, wrapped round if it overflows, at the address.
    bint add_overflows(Long, Long, Long*) noexcept
    bint subtract_overflows(Long, Long, Long*) noexcept
    bint multiply_overflows(Long, Long, Long*) noexcept
    Bits multiply_add(Bits x, Bits y, Bits addend, Bits* carry) noexcept
    int count_bits(Bits) noexcept
    # These two need a bit to be set.
    int lowest_bit(Bits) noexcept
    int leading_zeros(Bits) noexcept
    # Hints, which change no result.
    void prefetch(Address) noexcept
    void prefer_huge_pages(Address, Size) noexcept
    void never_reached() noexcept

cdef extern from *:
    # Which way a branch mostly goes. Cython defines these for every compiler.
    bint rarely "unlikely"(bint) noexcept
    bint usually "likely"(bint) noexcept
