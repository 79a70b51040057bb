/* What a processor does in one instruction. Each has GCC's builtin, and plain C for compilers without it.
   Define REASONER_PORTABLE to use the plain C everywhere, as the checked build does. */

#ifndef REASONER_INTRINSICS_H
#define REASONER_INTRINSICS_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(REASONER_PORTABLE)

#define add_overflows __builtin_add_overflow
#define subtract_overflows __builtin_sub_overflow
#define multiply_overflows __builtin_mul_overflow
#define lowest_bit __builtin_ctzll
#define leading_zeros __builtin_clzll
#define count_bits __builtin_popcountll
#define prefetch __builtin_prefetch
#define never_reached __builtin_unreachable

#else

static inline int add_overflows(int64_t x, int64_t y, int64_t *result) {
    *result = (int64_t)((uint64_t)x + (uint64_t)y);
    return y < 0 ? x < INT64_MIN - y : x > INT64_MAX - y;
}

static inline int subtract_overflows(int64_t x, int64_t y, int64_t *result) {
    *result = (int64_t)((uint64_t)x - (uint64_t)y);
    return y < 0 ? x > INT64_MAX + y : x < INT64_MIN + y;
}

static inline int multiply_overflows(int64_t x, int64_t y, int64_t *result) {
    *result = (int64_t)((uint64_t)x * (uint64_t)y);
    return y == -1 ? x == INT64_MIN : y != 0 && *result / y != x;
}

static inline int count_bits(uint64_t bits) {
    int count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

static inline int lowest_bit(uint64_t bits) { return count_bits(~bits & (bits - 1)); }

static inline int leading_zeros(uint64_t bits) {
    int count = 64;
    for (; bits; bits >>= 1) count--;
    return count;
}

#define prefetch(address) ((void)(address))
#define never_reached() ((void)0)

#endif

/* x * y + addend + *carry. The low half is returned, and the high half is the next carry. */
static inline uint64_t multiply_add(uint64_t x, uint64_t y, uint64_t addend, uint64_t *carry) {
#if defined(__SIZEOF_INT128__) && !defined(REASONER_PORTABLE)
    unsigned __int128 whole = (unsigned __int128)x * y + addend + *carry;
    *carry = (uint64_t)(whole >> 64);
    return (uint64_t)whole;
#else
    uint64_t x0 = (uint32_t)x, x1 = x >> 32, y0 = (uint32_t)y, y1 = y >> 32;
    uint64_t low = x0 * y0 + (uint32_t)addend + (uint32_t)*carry;
    uint64_t left = x1 * y0 + (low >> 32) + (addend >> 32);
    uint64_t right = x0 * y1 + (uint32_t)left + (*carry >> 32);
    *carry = x1 * y1 + (left >> 32) + (right >> 32);
    return right << 32 | (uint32_t)low;
#endif
}

#if defined(__linux__) && !defined(REASONER_PORTABLE)

#include <sys/mman.h>
#include <unistd.h>

static inline void prefer_huge_pages(void *block, size_t size) {
    size_t skew = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - skew, size + skew, MADV_HUGEPAGE);
}

#else

#define prefer_huge_pages(block, size) ((void)0)

#endif

#endif
