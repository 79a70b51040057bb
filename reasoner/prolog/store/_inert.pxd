# Text and lists that Python passes in are data, and arithmetic must refuse them: an age of "inf" is not over 18.
#
# They are the same cells as Prolog's own `inf` and `[0'a]`, so a query keeps a set of bits: one for each evaluable
# word that it has been given, and one for lists and strings. Arithmetic refuses those, unless a clause spells them out.

from reasoner.core.native._types cimport Bits, Size
from reasoner.syntax._cells cimport HEADER, LIS, Cell, Cells, atom_index, is_atom, is_string, tag

cdef enum:
    # The evaluable words are the known atoms from `pi` on. `syntax/known.py` has them right after the first two.
    FIRST_WORD = 2
    WORD_COUNT = 13
    INERT_SEQUENCES = 1 << 13

cdef inline Bits inert_bit(Cell c) noexcept:
    if tag(c) == LIS or is_string(c):
        return INERT_SEQUENCES
    return <Bits>1 << (atom_index(c) - FIRST_WORD) if is_atom(c) and <Bits>(atom_index(c) - FIRST_WORD) < WORD_COUNT else 0

cdef inline Bits inert_bits(Cells cells, Size count) noexcept:
    # Of whole terms that lie in these cells.
    cdef Bits bits = 0
    cdef Size i = 0
    while i < count:
        bits |= inert_bit(cells[i])
        i += 2 if tag(cells[i]) == HEADER else 1
    return bits
