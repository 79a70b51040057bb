"""Terms as flat cells: the atom table, and a growing area to build terms in. `_cells.pxd` has the layout.

These are the WAM's tagged cells (Warren, 1983), with offsets for pointers so that an area can move. `f(a, [X])` is the
cell STR → 0, in:

    0 FUNCTOR f/2 | 1 ATOM a | 2 LIS → 3 | 3 REF → 3 | 4 ATOM []
"""

import cython
from cython import address, bint, cast, cfunc, declare, exceptval, inline, sizeof
from cython.cimports.cpython.long import PyLong_AsLongLongAndOverflow
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.core.native._hashing import mixed
from cython.cimports.reasoner.core.native._memory import Vector, push, release, reserve, zeroed
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Int, Ints, Long, Size

from reasoner.core.errors import LimitReached
from reasoner.syntax.known import KNOWN

DOT = declare(Cell, known("."))
# What an atom takes beside its characters, for the memory limit.
ENTRY_BYTES = declare(Size, 96)
FIRST_SLOTS = declare(Size, 1024)
SHORT_TEXT = declare(Size, 128)
# It differs from run to run, as Python's hashes do, so that no input collides every time.
SEED = declare(Bits, hash("atoms") & 0xFFFFFFFFFFFF)


def known(name: str) -> Cell:
    """The cell of an atom that `known.py` lists."""
    return cast(Cell, KNOWN.index(name)) << 32 | ATOM


class Atoms:
    """Interned texts, and other Python objects that cells refer to.

    `slots` is an open hash table of pairs: an index into `values`, and that text's hash code. Index 0, the empty list,
    is not in it, so 0 means empty.
    """

    def __cinit__(self):
        self.values = list(KNOWN)
        self.count = self.named = self.free_from = len(KNOWN)
        self.slots, self.mask = cast(Ints, zeroed(8 * FIRST_SLOTS)), FIRST_SLOTS - 1
        for index in range(1, self.count):
            file(self, index, hash_code(self.values[index]))

    def __dealloc__(self):
        release(self.slots)

    def intern(self, text: str) -> Cell:
        code = hash_code(text)
        slot: Size = code & self.mask
        while self.slots[2 * slot]:
            if self.slots[2 * slot + 1] == code and cast(str, self.values[self.slots[2 * slot]]) == text:
                return cast(Cell, self.slots[2 * slot]) << 32 | ATOM
            slot = (slot + 1) & self.mask
        if self.iso and text == "[]":
            return NIL
        atom = self.hold(text, text_bytes(text))
        self.slots[2 * slot], self.slots[2 * slot + 1] = atom_index(atom), code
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
        """File the texts that are left in a new table, with room for as many as there were before."""
        size: Size = FIRST_SLOTS
        while size < self.named * 3:
            size *= 2
        old, old_size = self.slots, self.mask + 1
        self.slots = cast(Ints, zeroed(8 * size))
        self.mask = size - 1
        for slot in range(old_size):
            if old[2 * slot] and self.values[old[2 * slot]] is not None:
                file(self, old[2 * slot], old[2 * slot + 1])
        release(old)
        return 0

    def sweep(self, marked: Bytes) -> cython.int:
        """Free every entry that is not marked."""
        texts_freed: Size = 0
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
                texts_freed += type(value) is str
                self.count -= 1
                freed.append(value)
                self.values[index] = None
        if texts_freed:
            self.rehash()
            self.named -= texts_freed
        return 0


@cfunc
@inline
def hash_code(text: str) -> Int:
    """Most texts are short and new, and for those Python's own hash is slow. For a long one, it is remembered."""
    size = text_bytes(text)
    if size > SHORT_TEXT:
        return cast(Int, hash(text) & 0x7FFFFFFF)
    data = cast(Bytes, PyUnicode_DATA(text))
    code: Bits = SEED + size
    word: Bits = 0
    for start in range(0, size - 7, 8):
        memcpy(address(word), data + start, 8)
        code = mixed(code, word)
    for index in range(size & ~7, size):
        word = word << 8 | data[index]
    return cast(Int, mixed(mixed(code, word), 0) >> 33)


@cfunc
@inline
@exceptval(check=False)
def file(atoms: Atoms, index: Int, code: Int) -> cython.void:
    slot: Size = code & atoms.mask
    while atoms.slots[2 * slot]:
        slot = (slot + 1) & atoms.mask
    atoms.slots[2 * slot], atoms.slots[2 * slot + 1] = index, code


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
        if type(n) is not big_type or abs(limbs_of(n)) < 2:
            overflow: cython.int = 0
            value: Long = PyLong_AsLongLongAndOverflow(n, address(overflow))
            if not overflow:
                return self.long_integer(value)
            if type(n) is not big_type:
                n = big(n) if big_type is None else big_type(n)
        return self.box(BIG, self.atoms.hold(n, 8 * abs(limbs_of(n))))

    def structure(self, name: Cell, arity: Size) -> Cell:
        """A compound whose arguments are new variables."""
        reserve(self, arity + 1)
        if arity == 2 and (functor(name, 2) == cons_functor() or (name == DOT and self.atoms.iso)):
            term = pointer(self.size, LIS)
        else:
            term = pointer(self.size, STR)
            push(self, functor(name, arity))
        cells, start = self.cells, self.size
        self.size += arity
        for index in range(start, start + arity):
            cells[index] = pointer(index, REF)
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
        cells, start = self.cells, self.size
        self.size += 2 * length
        for index in range(start, start + 2 * length, 2):
            cells[index], cells[index + 1] = pointer(index, REF), pointer(index + 2, LIS)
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
            cells[2 * index] = small(cast(Long, PyUnicode_READ(kind, data, index)))
            cells[2 * index + 1] = items + pointer(2 * index + 2, REF)
        atoms = self.atoms
        for index in range(0 if codes else length):
            code = small_value(cells[2 * index])
            cells[2 * index] = atoms.ascii[code] if code < 128 and atoms.ascii[code] else atoms.character(code)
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
