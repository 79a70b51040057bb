"""The heap's garbage collector: mark in a bit table, then slide the live cells down.

Sliding keeps the cells in order, so variables keep their relative ages and each choice point its own stretch of heap. A
cell's new place is the number of live cells below it.

It is a mark-compact collector, with marking as in Appleby and others, 1988.

    heap   | a | b | c | d | e |      live 1 0 0 1 1      after   | a | d | e |      d's new place is its rank, 1
"""

import cython
from cython import NULL, cast, cfunc, declare, exceptval, inline
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.core.native._intrinsics import count_bits, lowest_bit
from cython.cimports.reasoner.core.native._memory import pop, push, release, resized, zeroed
from cython.cimports.reasoner.core.native._types import BitArray, Bits, Ints, Size
from cython.cimports.reasoner.prolog.runtime._state import (
    FIXED_CELLS, Machine, choose_what_to_trail, first_choice, frame_of, frames_top, level_of, previous, saved,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._instructions import TRACKED_SLOTS, Code
from cython.cimports.reasoner.syntax._cells import (
    BOX, HEADER, LIS, REF, STR, Cell, Cells, arguments, arity_of, functor, known, place, pointer, points, tag,
)  # fmt: skip

ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
# Cells between two collections, at the least, so that a small heap is not collected again and again.
LEAST_GAP = declare(Size, 1 << 18)


def collect(m: Machine, arity: Size) -> cython.int:
    """The live registers are the first `arity`, and CP describes the frame E."""
    held: Size = 0 if m.solver is None else m.solver.count_roots()
    collection = Collection(m)
    collection.live[0] = 1
    for cell in range(1, FIXED_CELLS):
        collection.mark(pointer(cell, REF))
    for index in range(arity):
        collection.mark(m.X[index])
    for index in range(held):
        collection.mark(m.solver.root(index)[0])
    collection.mark_frames(m.E, m.CP)
    collection.mark_choices()
    collection.rank()
    collection.update_choices()
    for index in range(arity):
        m.X[index] = forwarded(collection, m.X[index])
    for index in range(held):
        slot = m.solver.root(index)
        slot[0] = forwarded(collection, slot[0])
    frames = frames_top(m, m.E) - m.frames
    for word in range((frames >> 6) + 1):
        bits = collection.roots[word]
        while bits:
            slot = m.frames + (word << 6) + lowest_bit(bits)
            slot[0] = forwarded(collection, slot[0])
            bits &= bits - 1
    m.frozen = below(collection, m.frozen)
    if m.has_attributes and m.attributes_from > 0:
        m.attributes_from = below(collection, m.attributes_from)
    collection.slide()
    m.watched, m.indexed = m.TR, 0
    m.collections += 1
    choose_what_to_trail(m)
    # The next collection waits for enough new cells to pay for this one.
    work = m.size + frames + level_of(m, m.B) + 4 * held
    m.collect_at = m.size + (work >> 6 if m.program.stress else max(LEAST_GAP, 3 * work))
    return 0


@cfunc
@inline
@exceptval(check=False)
def below(collection: Collection, cell: Size) -> Size:
    if cell < collection.dense:
        return cell
    return collection.ranks[cell >> 6] + count_bits(collection.live[cell >> 6] & ((cast(Bits, 1) << (cell & 63)) - 1))


@cfunc
@inline
@exceptval(check=False)
def forwarded(collection: Collection, term: Cell) -> Cell:
    return pointer(below(collection, place(term)), tag(term)) if points(term) else term


class Collection:
    """One collection. `live` has a bit for each heap cell; `roots` and `walked` one for each cell of the frames."""

    def __init__(self, m: Machine):
        self.m = m
        frame_words = ((frames_top(m, m.E) - m.frames) >> 6) + 1
        self.live = cast(BitArray, zeroed(8 * ((m.size >> 6) + 1)))
        self.ranks = cast(Ints, resized(NULL, 4 * ((m.size >> 6) + 1)))
        self.roots = cast(BitArray, zeroed(16 * frame_words))
        self.walked = self.roots + frame_words

    def __dealloc__(self):
        release(self.live)
        release(self.ranks)
        release(self.roots)

    def mark(self, term: Cell) -> cython.int:
        """Mark every cell that a term reaches."""
        if not points(term):
            return 0
        heap, live, stack, watching = self.m.cells, self.live, self.m.queue, self.m.has_attributes
        stack.size = 0
        while True:
            first = place(term)
            assert first < self.m.size
            end: Size = first + 1 + (tag(term) == LIS)
            if tag(term) == BOX:
                set_bit(live, first + 1)
            elif tag(term) == STR and not has_bit(live, first):
                end += arity_of(heap[first])
            elif watching and is_attributed(heap, first, ATTRIBUTED) and not has_bit(live, first - 1):
                push(stack, pointer(first - 1, STR))
            following: Cell = 0
            # The first argument is followed next, so that a list's items never pile up on the stack.
            for cell in range(end - 1, first - 1, -1):
                if not has_bit(live, cell):
                    set_bit(live, cell)
                    if points(heap[cell]):
                        if following:
                            push(stack, following)
                        following = heap[cell]
            if not (following or stack.size):
                return 0
            term = following or pop(stack)

    def mark_frames(self, E: Cells, resumption: Code) -> cython.int:
        """Each way back into a frame has its own live slots, but the frames beneath it are walked only once."""
        while True:
            frame = frame_of(E)
            top = E - self.m.frames - 3
            slots = cast(Bits, resumption.live) << 1 >> 1
            while slots:
                set_bit(self.roots, top - lowest_bit(slots))
                self.mark(E[-3 - lowest_bit(slots)])
                slots &= slots - 1
            if not frame.back or has_bit(self.walked, top + 1):
                return 0
            set_bit(self.walked, top + 1)
            for slot in range(TRACKED_SLOTS, cast(Size, frame.slots)):
                set_bit(self.roots, top - slot)
                self.mark(E[-3 - slot])
            resumption = frame.CP
            E -= frame.back

    def mark_choices(self) -> cython.int:
        """Also blank the trail entries that a cut has made needless: those for cells newer than their choice point."""
        m = self.m
        choice = m.B
        entry = m.TR
        while True:
            for index in range(choice.arity):
                self.mark(saved(choice)[index])
            self.mark_frames(choice.E, choice.alternative if choice.alternative.live < 0 else choice.CP)
            while entry > choice.TR:
                entry -= 1
                assignment: cython.bint = tag(m.trail[entry]) == STR
                cell = arguments(m.cells, m.trail[entry])[0] if assignment else m.trail[entry]
                if place(cell) >= max(choice.H, m.frozen):
                    m.trail[entry] = 0
                elif assignment:
                    self.mark(m.trail[entry])
            if choice == first_choice(m):
                return 0
            choice = previous(choice)

    def rank(self) -> cython.int:
        total: Size = 0
        for word in range((self.m.size >> 6) + 1):
            self.ranks[word] = total
            if total == word << 6:
                self.dense = total
            total += count_bits(self.live[word])
        return 0

    def update_choices(self) -> cython.int:
        """Point the choice points and the trail at the cells' new places."""
        m = self.m
        kept: Size = 0
        for entry in range(m.TR):
            if m.trail[entry] and has_bit(self.live, place(m.trail[entry])):
                kept += 1
            else:
                m.trail[entry] = 0
        choice, entry = m.B, m.TR
        remaining: Size = kept
        while True:
            while entry > choice.TR:
                entry -= 1
                remaining -= m.trail[entry] != 0
            choice.TR, choice.H = remaining, below(self, choice.H)
            for index in range(choice.arity):
                saved(choice)[index] = forwarded(self, saved(choice)[index])
            if choice == first_choice(m):
                break
            choice = previous(choice)
        kept = 0
        for entry in range(m.TR):
            if m.trail[entry]:
                m.trail[kept] = forwarded(self, m.trail[entry])
                kept += 1
        m.TR = kept
        return 0

    def slide(self) -> cython.void:
        """The occurs check's marks move with their cells, so that it need not scan them again."""
        heap, marks = self.m.cells, self.m.marks
        free: Size = 0
        raw: cython.bint = False
        for word in range((self.m.size >> 6) + 1):
            bits = self.live[word]
            while bits:
                old: Size = (word << 6) + lowest_bit(bits)
                cell, marks[free] = heap[old], marks[old]
                bits &= bits - 1
                heap[free] = cell if raw else forwarded(self, cell)
                raw = tag(cell) == HEADER and not raw
                free += 1
        if self.m.marked > free:
            memset(marks + free, 0, self.m.marked - free)
            self.m.marked = free
        self.m.size = free
