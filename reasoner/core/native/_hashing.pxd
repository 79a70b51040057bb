# Hash codes and random numbers, both from multiplying by 2⁶⁴ over the golden ratio (Knuth, TAOCP 3, §6.4).
# A product's high bits are the well-mixed ones, so a table takes its slot from those.

from reasoner.core.native._types cimport Bits

cdef inline Bits golden() noexcept: return 0x9E3779B97F4A7C15ULL

cdef inline Bits mixed(Bits code, Bits word) noexcept:
    # The hash code of a sequence, with one more word.
    return (code ^ code >> 29 ^ word ^ word >> 32) * golden()

cdef inline Bits scattered(Bits word) noexcept:
    # The hash code of one word, with usable low bits too.
    word *= golden()
    return word ^ (word >> 29)

cdef inline Bits random_bits(Bits seed, Bits position) noexcept:
    # The number at this position in the seed's stream: SplitMix64 (Steele, Lea and Flood, 2014).
    cdef Bits bits = seed + position * golden()
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL
    return bits ^ (bits >> 31)
