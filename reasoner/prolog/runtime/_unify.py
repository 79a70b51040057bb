"""Unification, with an occurs check that stays linear on ordinary programs.

Each heap cell has a mark, at first 0, under one invariant: *no cell has a higher mark than a cell it reaches*. So a
variable cannot occur in a part of a term that is marked higher than itself. To check V against T, raise everything in T
to one above V's mark, skipping what is there already; V occurs in T exactly when its own mark rose.

Most variables have never been seen by a check, and have mark 0. For them each cell is scanned once in its life, however
often it is bound into new terms. A variable that has been seen pays for a scan of what is not above it; ground terms
stay raised, so they are not scanned for it twice. Undoing a binding only removes paths, so marks need no trail.

    X = f(Y)      marks before: X 0, Y 0      after the check: X 0, f(Y) 1, Y 1      X's did not rise, so it binds
    Y = g(X)      Y has mark 1, so g(X) is raised to 2, and through X so is Y: it occurs
"""

import cython
from cython import bint, cfunc, declare, inline
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.core.native._intrinsics import rarely
from cython.cimports.reasoner.core.native._memory import pop, push
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge
from cython.cimports.reasoner.prolog.store._program import OCCURS_ERROR, OCCURS_IGNORE
from cython.cimports.reasoner.syntax._cells import (
    BIG, BOX, HANDLE, LIS, REF, STR, Cell, arguments, arity_of, box_kind, box_word, deref, functor_of, is_compound,
    known, place, pointer, points, tag,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import is_constant, too_large

from reasoner.prolog.runtime._errors import Thrown

UNDO = declare(Cell, known("$undo"))
# A mark is one byte.
TOP_MARK = declare(cython.int, 255)


@cfunc
@inline
def raise_unseen(m: Machine, term: Cell) -> cython.int:
    """Raise the term's unmarked cells to 1."""
    heap, marks, stack = m.cells, m.marks, m.queue
    stack.size = 0
    while True:
        first = place(term)
        # Most of what is scanned is lists of constants, in consecutive cells.
        while tag(term) == LIS and not (marks[first] | marks[first + 1] or points(heap[first])):
            if heap[first + 1] != term + pointer(2, REF):
                break
            marks[first] = marks[first + 1] = 1
            term, first = term + pointer(2, REF), first + 2
        end: Size = first + 1 + (tag(term) == LIS)
        if tag(term) == STR and not marks[first]:
            end += arity_of(heap[first])
        following: Cell = 0
        for cell in range(first, end):
            if not marks[cell]:
                marks[cell] = 1
                if tag(heap[cell]) < BOX and heap[cell] != pointer(cell, REF):
                    if following:
                        push(stack, following)
                    following = heap[cell]
        if not (following or stack.size):
            return 0
        term = following or pop(stack)


@cfunc
def raise_marks(m: Machine, term: Cell, mark: cython.int) -> bint:
    """Raise the term's cells to `mark`, listing them in `m.queue`. True if one of them is an unbound variable."""
    heap, marks, queue = m.cells, m.marks, m.queue
    queue.size = 0
    done: Size = 0
    open_ended: bint = False
    while True:
        if tag(term) < BOX:
            first = place(term)
            end: Size = first + 1 + (tag(term) == LIS)
            if tag(term) == STR and marks[first] < mark:
                end += arity_of(heap[first])
            for cell in range(first, end):
                if marks[cell] < mark:
                    marks[cell] = mark
                    push(queue, cell)
        if done == queue.size:
            return open_ended
        term = heap[queue.cells[done]]
        open_ended |= term == pointer(queue.cells[done], REF)
        done += 1


@cfunc
@inline
def reaches(m: Machine, term: Cell, cell: Size) -> bint:
    """Whether the term reaches this heap cell. Afterwards the cell may point at it without breaking the invariant."""
    mark: cython.int = m.marks[cell]
    m.marked = m.size
    if not mark:
        raise_unseen(m, term)
        return m.marks[cell] != 0
    return reaches_seen(m, term, cell, mark)


@cfunc
def reaches_seen(m: Machine, term: Cell, cell: Size, mark: cython.int) -> bint:
    open_ended = raise_marks(m, term, mark + 1)
    found: bint = m.marks[cell] > mark
    # Left raised, the tail of a list that grows would climb by one with each item.
    if open_ended or mark + 1 == TOP_MARK:
        for index in range(m.queue.size):
            m.marks[m.queue.cells[index]] = mark
    if m.queue.size > 64:
        charge(m, m.queue.size >> 2)
    return found


def admits(m: Machine, variable: Cell, term: Cell) -> bint:
    if tag(term) == BOX or m.program.occurs_check == OCCURS_IGNORE:
        return True
    if tag(term) == REF and term != variable:
        if m.marks[place(term)] < m.marks[place(variable)]:
            m.marks[place(term)] = m.marks[place(variable)]
            m.marked = m.size
        return True
    if not reaches(m, term, place(variable)):
        return True
    if m.program.occurs_check == OCCURS_ERROR:
        raise Thrown(m.pair(m.atoms.intern("occurs_check"), variable, term))
    m.refused = True
    return False


def inherit_mark(m: Machine, variable: Cell, start: Size) -> cython.void:
    """The cells from `start` up are a new structure that the variable is about to be bound to."""
    memset(m.marks + start, m.marks[place(variable)], m.size - start)
    m.marked = m.size


@cfunc
@inline
def same_box(m: Machine, left: Cell, right: Cell) -> bint:
    kind = box_kind(m.cells, left)
    if kind != box_kind(m.cells, right):
        return False
    if box_word(m.cells, left) == box_word(m.cells, right):
        return True
    if kind == BIG or (is_constant(m.cells, left) and is_constant(m.cells, right)):
        return m.number(left) == m.number(right)
    return kind == HANDLE and m.number(left) is m.number(right)


def unify_terms(m: Machine, left: Cell, right: Cell) -> bint:
    """Unify two compounds or boxes with the same tag."""
    if rarely(m.has_attributes) and tag(left) != BOX:
        return unify_in_order(m, left, right)
    heap, work = m.cells, m.work
    floor = work.size
    steps: Size = 0
    while True:
        # The first pair of arguments that are both compounds or boxes is unified next, and any others wait.
        next_left: Cell = 0
        next_right: Cell = 0
        if tag(left) == BOX:
            if not same_box(m, left, right):
                break
        elif tag(left) == STR and heap[place(left)] != heap[place(right)]:
            break
        else:
            lefts, rights = arguments(heap, left), arguments(heap, right)
            end = lefts + (2 if tag(left) == LIS else arity_of(heap[place(left)]))
            while lefts < end:
                one, other = deref(heap, lefts[0]), deref(heap, rights[0])
                if one == other:
                    pass
                elif tag(one) == REF or tag(other) == REF:
                    if not bind_either(m, one, other):
                        break
                elif tag(one) != tag(other) or not points(one):
                    break
                elif next_left:
                    push(work, one)
                    push(work, other)
                else:
                    next_left, next_right = one, other
                lefts, rights = lefts + 1, rights + 1
            if lefts < end:
                break
        if next_left:
            left, right = next_left, next_right
        elif work.size == floor:
            return True
        else:
            right = pop(work)
            left = pop(work)
        steps += 1
        if not steps & 0xFFF:
            charge(m, 0x1000)
            if work.size - floor > 4 * m.size:
                too_large()
    work.size = floor
    return False


@cfunc
def unify_in_order(m: Machine, left: Cell, right: Cell) -> bint:
    """Strictly from left to right, which is then the order in which goals are woken."""
    work = m.work
    floor = work.size
    push(work, left)
    push(work, right)
    while work.size > floor:
        right = deref(m.cells, pop(work))
        left = deref(m.cells, pop(work))
        if left == right:
            continue
        if not (is_compound(left) and is_compound(right)):
            if unify(m, left, right):
                continue
        elif functor_of(m.cells, left) == functor_of(m.cells, right):
            for index in range(arity_of(functor_of(m.cells, left)) - 1, -1, -1):
                push(work, arguments(m.cells, left)[index])
                push(work, arguments(m.cells, right)[index])
            charge(m, 1)
            if work.size - floor > 4 * m.size:
                too_large()
            continue
        work.size = floor
        return False
    return True


def assign(m: Machine, cell: Size, value: Cell) -> cython.int:
    """Overwrite a heap cell until backtracking. The value must not reach the cell, unless cycles are allowed."""
    if tag(value) < BOX and m.program.occurs_check != OCCURS_IGNORE and reaches(m, value, cell):
        return 0
    if pointer(cell, REF) < m.HB:
        entry = m.pair(UNDO, pointer(cell, REF), m.cells[cell])
        m.trail[m.TR] = entry
        m.TR += 1
    m.cells[cell] = value
    return 1


def undo_assignment(m: Machine, entry: Cell) -> cython.int:
    cell = place(arguments(m.cells, entry)[0])
    m.cells[cell] = arguments(m.cells, entry)[1]
    if m.marks[cell]:
        raise_marks(m, m.cells[cell], m.marks[cell])
        m.marked = m.size
    return 0
