"""Lets tables mention a long ground list, or any suffix of it, without copying it.

A tabled grammar's every call and answer holds the rest of the input, so copies would take the square of its length.
Such a list is recorded once, and *packed*: in a table it is a handle, equal to that of any list with the same items.

The record runs from the last item to the first, so that each suffix is a prefix of the cells:

    [a, b, c]      | c | [] | b | → 0 | a | → 2 |       [b, c] is the first four cells

A call's clauses run on a *shared* copy of the record on the heap. A list that lies within a shared copy is known by its
place alone, so packing and unpacking it look at no item. The heap cell SHARED_LISTS names the newest copies, and so
backtracking takes them away.
"""

import cython
from cython import NULL, cast, cfunc, declare, exceptval, sizeof
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._hashing import mixed
from cython.cimports.reasoner.core.native._memory import release, reserve, resized, zeroed
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Size
from cython.cimports.reasoner.prolog.runtime._copying import copy_into, record_hash, restore, same_record
from cython.cimports.reasoner.prolog.runtime._state import SHARED_LISTS, Machine, charge, need
from cython.cimports.reasoner.prolog.runtime._unify import assign
from cython.cimports.reasoner.prolog.store._program import Holder, Program, mark_atoms
from cython.cimports.reasoner.syntax._cells import (
    ATOM, BOX, HANDLE, LIS, NIL, Area, Cell, Cells, argument, arguments, arity_of, atom_index, functor_of, known, place,
    pointer, points, small, tag,
)  # fmt: skip

# A list of fewer items is quicker to copy.
SHORTEST = declare(Size, 100)
# How many shared copies are known at a time.
MOST_SHARED = declare(Size, 8)
# How many items may stand in new cells before a shared tail.
MOST_REBUILT = declare(Size, 4)
# What a `LongList` takes beside its cells and stops.
OBJECT_BYTES = declare(Size, 256)
# '$saved'(Mutations, Handle, Last, First, Handle, Last, First, …) has the ends of each copy, the newest first.
COPIES = declare(Cell, known("$saved"))


class LongList(Area):
    """The record of a list."""

    def __dealloc__(self):
        release(self.stops)


class Suffix:
    """The last `length` items of a list."""

    def __hash__(self):
        return self.whole.stops[self.length].code

    def __eq__(self, other):
        if type(other) is not Suffix or cast(Suffix, other).length != self.length:
            return False
        one, another = self.whole, cast(Suffix, other).whole
        if one.stops[self.length].code != another.stops[self.length].code:
            return False
        size = one.stops[self.length + 1].start
        return size == another.stops[self.length + 1].start and same_record(one, one.cells, another.cells, size)


class LongLists(Holder):
    """A program's records, each under its longest suffix. One lasts while a table or a heap has a handle into it."""

    def __init__(self, program: Program):
        self.program, self.known = program, {}

    def mark(self, marked: Bytes, count: Size) -> cython.void:
        """All else has been marked, so this also frees the records that nothing uses."""
        whole: LongList
        for longest in list(self.known):
            whole = cast(Suffix, longest).whole
            if is_used(whole, marked):
                mark_atoms(marked, count, whole.cells, whole.size)
                for length in range(SHORTEST, whole.length + 1):
                    marked[whole.stops[length].entry] = True
            else:
                del self.known[longest]
                self.program.weight -= weight_of(whole)
                release(whole.cells)
                release(whole.stops)
                whole.cells, whole.stops = NULL, NULL

    def make_room(self) -> cython.int:
        """A sweep cannot run in mid-instruction. But a handle is a box, so only a heap or a holder can have one."""
        count = len(self.program.atoms.values)
        table = bytearray(count)
        marked = cast(Bytes, cast(cython.p_char, table))
        m: Machine
        for m in self.program.machines:
            mark_atoms(marked, count, m.cells, m.size)
        holder: Holder
        for holder in self.program.holders:
            holder.mark(marked, count)
        self.mark(marked, count)
        return 0


@cfunc
@exceptval(check=False)
def is_used(whole: LongList, marked: Bytes) -> cython.bint:
    for length in range(whole.length, SHORTEST - 1, -1):
        if whole.stops[length].entry and marked[whole.stops[length].entry]:
            return True
    return False


@cfunc
@exceptval(check=False)
def weight_of(whole: LongList) -> Size:
    return OBJECT_BYTES + sizeof(Cell) * whole.size + sizeof(Stop) * whole.length


@cfunc
def suffix_of(whole: LongList, length: Size) -> Suffix:
    suffix: Suffix = Suffix.__new__(Suffix)
    suffix.whole, suffix.length = whole, length
    return suffix


@cfunc
def handle_for(m: Machine, whole: LongList, length: Size) -> Cell:
    if not whole.stops[length].entry:
        whole.stops[length].entry = atom_index(m.atoms.hold(suffix_of(whole, length), 0))
    return m.box(HANDLE, cast(Cell, whole.stops[length].entry) << 32 | ATOM)


@cfunc
@exceptval(check=False)
def copies_size(m: Machine) -> Size:
    """The arity of the term that names the shared copies, or 0. After a setarg/3 none of them can be trusted."""
    copies = m.cells[SHARED_LISTS]
    if copies == NIL or arguments(m.cells, copies)[0] != small(m.mutations):
        return 0
    return arity_of(functor_of(m.cells, copies))


@cfunc
def last_of_copy(m: Machine, whole: LongList) -> Size:
    """Where the shared copy of this record begins on the heap, or 0."""
    for index in range(1, copies_size(m), 3):
        copy = arguments(m.cells, m.cells[SHARED_LISTS]) + index
        if cast(Suffix, m.number(copy[0])).whole is whole:
            return place(copy[1])
    return 0


@cfunc
@exceptval(check=False)
def length_at(whole: LongList, start: Size) -> Size:
    """Of the suffix that begins at this cell of the record, or 0 if the cell is inside an item."""
    low: Size = 1
    high: Size = whole.length
    while low < high:
        middle: Size = (low + high) >> 1
        if whole.stops[middle].start < start:
            low = middle + 1
        else:
            high = middle
    return low if whole.stops[low].start == start else 0


@cfunc
@exceptval(check=False)
def begins_alike(m: Machine, items: Cell, other: Cell, count: Size) -> cython.bint:
    for _ in range(count):
        if argument(m.cells, items, 0) != argument(m.cells, other, 0):
            return False
        items, other = argument(m.cells, items, 1), argument(m.cells, other, 1)
    return True


def packed_if_shared(m: Machine, items: Cell) -> Cell:
    """The list's handle if it is a long suffix of a shared copy, and else the list.

    A clause such as `p([X|T]) :- q([X|T])` builds the front of its list again, so a few new cells are looked through.
    """
    size, tail = copies_size(m), items
    for rebuilt in range(MOST_REBUILT + 1 if size else 0):
        for index in range(1, size, 3):
            copy = arguments(m.cells, m.cells[SHARED_LISTS]) + index
            if copy[1] <= tail <= copy[2]:
                whole = cast(Suffix, m.number(copy[0])).whole
                length = length_at(whole, place(tail) - place(copy[1]))
                if not length or not SHORTEST <= length + rebuilt <= whole.length:
                    return items
                own = pointer(place(copy[1]) + whole.stops[length + rebuilt].start, LIS)
                return handle_for(m, whole, length + rebuilt) if begins_alike(m, items, own, rebuilt) else items
        tail = argument(m.cells, tail, 1)
        if tag(tail) != LIS:
            break
    return items


def packed(m: Machine, items: Cell) -> Cell:
    """The list's handle if it is long and ground, and else the list. This uses `m.scratch`."""
    handle = packed_if_shared(m, items)
    if handle != items:
        return handle
    length: Size = 0
    tail = items
    # Only a cyclic list could be longer than the heap.
    while tag(tail) == LIS and length < m.size:
        length, tail = length + 1, argument(m.cells, tail, 1)
    whole = recorded(m, items, length) if tail == NIL and length >= SHORTEST else None
    if whole is None:
        return items
    # Growing may free the records that have no handle yet, so it comes first.
    reserve(m, 2)
    m.afford(weight_of(whole))
    if m.program.long_lists is None:
        m.program.long_lists = LongLists(m.program)
    longest = suffix_of(whole, length)
    first: Suffix = cast(LongLists, m.program.long_lists).known.setdefault(longest, longest)
    if first is longest:
        m.program.weight += weight_of(whole)
        m.atoms.fresh_weight += weight_of(whole)
    return handle_for(m, first.whole, length)


@cfunc
def recorded(m: Machine, items: Cell, length: Size) -> LongList:
    """None if an item has a variable."""
    whole: LongList = LongList(m.atoms)
    whole.length, whole.stops = length, cast(Stops, zeroed((length + 2) * sizeof(Stop)))
    scratch, stops = m.scratch, whole.stops
    # The items wait above the top of `m.work`, which copying does not use.
    need(m, m.work, length)
    waiting = m.work.cells + m.work.size
    for at in range(length - 1, -1, -1):
        waiting[at], items = argument(m.cells, items, 0), argument(m.cells, items, 1)
    scratch.size = 0
    tail: Cell = NIL
    code: Bits = 0
    for at in range(length):
        start = scratch.size
        need(m, scratch, 2)
        scratch.cells[start], scratch.cells[start + 1], scratch.size = waiting[at], NIL, start + 2
        if points(waiting[at]):
            copy_into(m, scratch, start, False)
            if m.queue.size:
                return None
            code = mixed(code, record_hash(m, scratch.cells + start, scratch.size - start))
        else:
            code = mixed(code, waiting[at])
        scratch.cells[start + 1], tail = tail, pointer(start, LIS)
        stops[at + 1].start, stops[at + 1].code = start, code >> 32
    whole.size = whole.capacity = stops[length + 1].start = scratch.size
    whole.cells = cast(Cells, resized(NULL, whole.size * sizeof(Cell)))
    memcpy(whole.cells, scratch.cells, whole.size * sizeof(Cell))
    charge(m, length >> 2)
    return whole


def share(m: Machine, handle: Cell) -> cython.int:
    """If this is a packed list, see that it has a shared copy. This uses `m.queue`."""
    if tag(handle) != BOX or type(m.number(handle)) is not Suffix:
        return 0
    whole = cast(Suffix, m.number(handle)).whole
    if not last_of_copy(m, whole):
        older: Size = min(max(copies_size(m) - 1, 0), 3 * (MOST_SHARED - 1))
        last = restore(m, whole.cells, whole.size, pointer(0, LIS))
        copies = m.structure(COPIES, 4 + older)
        cells = arguments(m.cells, copies)
        cells[0], cells[1], cells[2] = small(m.mutations), handle, last
        cells[3] = pointer(place(last) + whole.stops[whole.length].start, LIS)
        for index in range(older):
            cells[4 + index] = arguments(m.cells, m.cells[SHARED_LISTS])[1 + index]
        assign(m, SHARED_LISTS, copies)
    return 0


def list_in(m: Machine, handle: Cell) -> Cell:
    """The list that the handle stands for. Any other handle stands for itself."""
    value = m.number(handle)
    if type(value) is not Suffix:
        return handle
    whole, length = cast(Suffix, value).whole, cast(Suffix, value).length
    last = last_of_copy(m, whole)
    if last:
        return pointer(last + whole.stops[length].start, LIS)
    return restore(m, whole.cells, whole.stops[length + 1].start, pointer(whole.stops[length].start, LIS))
