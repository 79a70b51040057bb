"""Numbers for texts, in the order of their first appearance, and the words of documents.

It is a hash table with linear probing, over the texts' UTF-8 bytes, so a text that has been seen makes no object.

    "to be or not to be"      numbers 0 1 2 3 0 1      texts ["to", "be", "or", "not"]
"""

import unicodedata

import cython
import numpy
from cython import NULL, address, cast, cfunc, exceptval, inline, sizeof, uchar
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.reasoner.core.native._hashing import golden
from cython.cimports.reasoner.core.native._memory import release, zeroed
from cython.cimports.reasoner.core.native._types import Bits, Size

# Each byte as it stands in a word, or 0 if it ends one.
FOLDED = bytes(code if code > 127 else ord(chr(code).lower()) * chr(code).isalnum() for code in range(256))


@cfunc
@inline
@exceptval(check=False)
def key_of(start: Utf8, size: Size) -> Bits:
    """Texts of one size, up to 8 bytes, have the same key only if they are equal."""
    key: Bits = 0
    part: Bits = 0
    low: uint32_t = 0
    high: uint32_t = 0
    at: Size = 0
    if size < 4:
        return start[0] | start[size >> 1] << 8 | start[size - 1] << 16
    if size <= 8:
        memcpy(address(low), start, 4)
        memcpy(address(high), start + size - 4, 4)
        return cast(Bits, high) << 32 | low
    while at < size:
        memcpy(address(part), start + min(at, size - 8), 8)
        key = (key ^ part) * golden()
        key ^= key >> 32
        at += 8
    return key


class Dictionary:
    """An open hash table of UTF-8 texts, none of them empty."""

    def __cinit__(self):
        self.texts = []
        self.enlarge()

    def __dealloc__(self):
        release(self.slots)

    def number_of(self, start, size):
        key = key_of(start, size)
        mask: Size = (cast(Size, 1) << self.bits) - 1
        at: Size = key * golden() >> (64 - self.bits)
        length: Size = 0
        while self.slots[at].size:
            slot = self.slots + at
            if slot.key == key and slot.size == size:
                if size <= 8 or not memcmp(
                    PyUnicode_AsUTF8AndSize(self.texts[slot.number], address(length)), start, size
                ):
                    return slot.number
            at = (at + 1) & mask
        number: cython.int = len(self.texts)
        self.texts.append(PyUnicode_DecodeUTF8(cast(cython.p_char, start), size, NULL))
        self.slots[at].key, self.slots[at].size, self.slots[at].number = key, size, number
        if 2 * number > mask:
            self.enlarge()
        return number

    def enlarge(self):
        bits: cython.int = self.bits + 1 if self.bits else 6
        size: Size = cast(Size, 1) << bits
        slots = cast(cython.pointer[Slot], zeroed(size * sizeof(Slot)))
        old: Size
        for old in range(size // 2 if self.bits else 0):
            if self.slots[old].size:
                at: Size = self.slots[old].key * golden() >> (64 - bits)
                while slots[at].size:
                    at = (at + 1) & (size - 1)
                slots[at] = self.slots[old]
        release(self.slots)
        self.slots, self.bits = slots, bits
        return 0


class Spaces(dict):
    """For `str.translate`: all but letters, marks and digits become spaces."""

    def __missing__(self, code):
        self[code] = code if unicodedata.category(chr(code))[0] in "LMN" else 32
        return self[code]


def words_of(texts: list, codes: cython.const[cython.int][::1], limits):
    """The words of the text that each code names: where each row's begin, their numbers, and the words themselves."""
    dictionary, spaces = Dictionary(), Spaces()
    folded: Utf8 = cast(bytes, FOLDED)
    starts: cython.longlong[::1] = numpy.zeros(codes.shape[0] + 1, numpy.int64)
    numbers = numpy.empty(1024, numpy.int32)
    found: cython.int[::1] = numbers
    spelling = bytearray()
    count: Size = 0
    size: Size = 0
    row: Size
    at: Size
    for row in range(codes.shape[0]):
        if not row & 4095:
            limits.poll()
        if codes[row] >= 0:
            text: str = texts[codes[row]]
            if not text.isascii():
                text = unicodedata.normalize("NFKC", text).casefold().translate(spaces)
            data: Utf8 = cast(Utf8, PyUnicode_AsUTF8AndSize(text, address(size)))
            if size >= len(spelling):
                spelling = bytearray(2 * size + 1)
            if count + size >= found.shape[0]:
                limits.require(8 * (count + size), "the words of this table")
                larger = numpy.empty(2 * (count + size), numpy.int32)
                larger[:count] = numbers[:count]
                found = numbers = larger
            word: cython.p_uchar = cast(cython.p_uchar, cast(cython.p_char, spelling))
            length: Size = 0
            for at in range(size + 1):  # The text's closing NUL ends its last word.
                letter: uchar = folded[data[at]]
                if letter:
                    word[length] = letter
                    length += 1
                elif length:
                    found[count] = dictionary.number_of(word, length)
                    count += 1
                    length = 0
        starts[row + 1] = count
    return starts.base, numbers[:count], dictionary.texts


def first_seen(codes: cython.const[cython.int][::1], size: Size) -> list:
    """The different codes, each from -1 up to `size`, in the order in which they come."""
    marks = bytearray(size + 1)
    seen: cython.p_char = marks
    found = []
    row: Size
    for row in range(codes.shape[0]):
        if not seen[codes[row] + 1]:
            seen[codes[row] + 1] = 1
            found.append(codes[row])
    return found


def renumber(codes: cython.const[cython.int][::1], numbers: cython.const[cython.int][::1], out: cython.int[::1]):
    """The code -1 takes the last of the numbers."""
    row: Size
    for row in range(codes.shape[0]):
        out[row] = numbers[codes[row] if codes[row] >= 0 else numbers.shape[0] - 1]
