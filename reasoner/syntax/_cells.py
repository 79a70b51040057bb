"""Terms as flat cells: the atom table, and a growing area to build terms in. `_cells.pxd` has the layout.

These are the WAM's tagged cells (Warren, 1983), with offsets for pointers so that an area can move. `f(a, [X])` is the
cell STR → 0, in:

    0 FUNCTOR f/2 | 1 ATOM a | 2 LIS → 3 | 3 REF → 3 | 4 ATOM []
"""

import cython
from cython import bint, cast, cfunc, declare, sizeof
from cython.cimports.cpython.long import PyLong_AsLongLongAndOverflow
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.core.native._memory import Vector, push, release, reserve, resized
from cython.cimports.reasoner.core.native._types import Bytes, Ints, Long, Size

from reasoner.core.errors import LimitReached
from reasoner.syntax.known import KNOWN

DOT = declare(Cell, known("."))
# What an atom takes beside its characters, for the memory limit.
ENTRY_BYTES = declare(Size, 96)


def known(name: str) -> Cell:
    """The cell of an atom that `known.py` lists."""
    return cast(Cell, KNOWN.index(name)) << 32 | ATOM


class Atoms:
    """Interned texts, and other Python objects that cells refer to.

    `slots` is an open hash table of indexes into `values`. Index 0, the empty list, is not in it, so 0 means empty.
    """

    def __cinit__(self):
        self.values = list(KNOWN)
        self.count = self.named = self.free_from = len(KNOWN)
        self.rehash()

    def __dealloc__(self):
        release(self.slots)

    def intern(self, text: str) -> Cell:
        code: Size = hash(text)
        slot = code & self.mask
        while self.slots[slot]:
            other = cast(str, self.values[self.slots[slot]])
            if other is text or (hash(other) == code and other == text):
                return cast(Cell, self.slots[slot]) << 32 | ATOM
            slot = (slot + 1) & self.mask
        if self.iso and text == "[]":
            return NIL
        atom = self.hold(text, text_bytes(text))
        self.slots[slot] = atom_index(atom)
        self.named += 1
        if self.named * 2 > self.mask:
            self.rehash()
        return atom

    def character(self, code: cython.Py_UCS4) -> Cell:
        if code >= 128:
            return self.intern(code)
        if not self.ascii[ord(code)]:
            self.ascii[ord(code)] = self.intern(code)
        return self.ascii[ord(code)]

    def hold(self, value, weight: Size) -> Cell:
        """A new entry for a value of about `weight` bytes."""
        index = self.free_from
        while index < len(self.values) and self.values[index] is not None:
            index += 1
        if index == len(self.values):
            self.values.append(value)
        else:
            self.values[index] = value
        self.free_from = index + 1
        self.count += 1
        self.weight += weight + ENTRY_BYTES
        self.fresh_weight += weight + ENTRY_BYTES
        return cast(Cell, index) << 32 | ATOM

    def rehash(self) -> cython.int:
        size: Size = 1024
        while size < self.named * 3:
            size *= 2
        self.slots = cast(Ints, resized(self.slots, size * 4))
        memset(self.slots, 0, size * 4)
        self.mask = size - 1
        for index in range(1, len(self.values)):
            if type(self.values[index]) is str:
                slot: Size = hash(self.values[index]) & self.mask
                while self.slots[slot]:
                    slot = (slot + 1) & self.mask
                self.slots[slot] = index
        return 0

    def sweep(self, marked: Bytes) -> cython.int:
        """Free every entry that is not marked."""
        named_before = self.named
        memset(self.ascii, 0, sizeof(self.ascii))
        self.free_from = len(KNOWN)
        self.weight = self.fresh_weight = 0
        freed = []  # A handle's finaliser may run any code, so it waits until the table is whole again.
        for index in range(self.free_from, len(self.values)):
            value = self.values[index]
            if value is None:
                continue
            if marked[index]:
                self.weight += ENTRY_BYTES + weight_of(value)
            else:
                self.named -= type(value) is str
                self.count -= 1
                freed.append(value)
                self.values[index] = None
        return self.rehash() if self.named < named_before else 0


@cfunc
def weight_of(value) -> Size:
    if type(value) is str:
        return text_bytes(value)
    return 8 * abs(limbs_of(value)) if type(value) is big_type else 0


big_type = declare(object, None)


def big(value):
    """`value` as a gmpy2 integer. The library is imported on the first overflow."""
    global big_type
    if big_type is None:
        from gmpy2 import mpz

        # Sizes are read straight from gmpy2's objects, so a release that lays them out otherwise must not be used.
        if limbs_of(mpz(1) << 200) != 4 or limbs_of(mpz(-1)) != -1:
            raise ImportError("this build of gmpy2 does not keep its integers in 64-bit limbs as gmpy2 2.2 does")
        big_type = mpz
    return big_type(value)


class Area:
    """Cells that grow at the end. Building may move `cells`, so hold cells, not addresses, across a call."""

    def __init__(self, atoms: Atoms = None):
        self.atoms = atoms

    def grow(self, more: Size) -> cython.int:
        if self.most and self.size + more > self.most:
            raise LimitReached("the term is too large for the memory limit")
        return Vector.grow(self, more)

    def variable(self) -> Cell:
        cell = pointer(self.size, REF)
        push(self, cell)
        return cell

    def box(self, kind: Cell, word: Long) -> Cell:
        reserve(self, 2)
        self.cells[self.size] = kind
        self.cells[self.size + 1] = word
        self.size += 2
        return pointer(self.size - 2, BOX)

    def long_integer(self, n: Long) -> Cell:
        return small(n) if fits(n) else self.box(WIDE, n)

    def integer(self, n) -> Cell:
        """The cell for an `int` or a gmpy2 integer of any size."""
        if type(n) is big_type and abs(limbs_of(n)) > 2:
            return self.box(BIG, self.atoms.hold(n, 8 * abs(limbs_of(n))))
        if type(n) is int:
            overflow: cython.int = 0
            value: Long = PyLong_AsLongLongAndOverflow(n, cython.address(overflow))
            if not overflow:
                return self.long_integer(value)
        bits: Size = n.bit_length()
        if bits < 64 or (bits == 64 and n == -(2**63)):
            return self.long_integer(n)
        return self.box(BIG, self.atoms.hold(n if type(n) is big_type else big(n), bits >> 3))

    def structure(self, name: Cell, arity: Size) -> Cell:
        """A compound whose arguments are new variables."""
        reserve(self, arity + 1)
        if arity == 2 and (functor(name, 2) == cons_functor() or (name == DOT and self.atoms.iso)):
            term = pointer(self.size, LIS)
        else:
            term = pointer(self.size, STR)
            push(self, functor(name, arity))
        for index in range(self.size, self.size + arity):
            self.cells[index] = pointer(index, REF)
        self.size += arity
        return term

    def pair(self, name: Cell, left: Cell, right: Cell) -> Cell:
        term = self.structure(name, 2)
        self.cells[self.size - 2] = left
        self.cells[self.size - 1] = right
        return term

    def wrap(self, name: Cell, inner: Cell) -> Cell:
        term = self.structure(name, 1)
        self.cells[self.size - 1] = inner
        return term

    def sequence(self, length: Size, tail: Cell) -> Cell:
        """A list of new variables before `tail`. Item `i` is at `place(list) + 2 * i`."""
        if length == 0:
            return tail
        reserve(self, 2 * length)
        start = self.size
        self.size += 2 * length
        for index in range(start, self.size, 2):
            self.cells[index] = pointer(index, REF)
            self.cells[index + 1] = pointer(index + 2, LIS)
        self.cells[self.size - 1] = tail
        return pointer(start, LIS)

    def characters(self, text: str, codes: bint) -> Cell:
        length, kind, data = len(text), PyUnicode_KIND(text), PyUnicode_DATA(text)
        if length == 0:
            return NIL
        reserve(self, 2 * length)
        items = pointer(self.size, LIS)
        cells = self.cells + self.size
        for index in range(length):
            code = PyUnicode_READ(kind, data, index)
            cells[2 * index] = small(cast(Long, code)) if codes else self.atoms.character(code)
            cells[2 * index + 1] = items + pointer(2 * index + 2, REF)
        cells[2 * length - 1] = NIL
        self.size += 2 * length
        return items

    def number(self, c: Cell):
        """The Python value of a number or handle."""
        if tag(c) == INT:
            return small_value(c)
        if box_kind(self.cells, c) == FLOAT:
            return box_float(self.cells, c)
        if box_kind(self.cells, c) == WIDE:
            return box_word(self.cells, c)
        return value_of(self.atoms, box_word(self.cells, c))
