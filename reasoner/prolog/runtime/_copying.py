"""Copies terms off the heap, as *records*: cells that point only at each other, and so can be restored in one pass.

The copy is breadth first, as in Cheney, 1970: the copied cells are themselves the queue.

    f(X, X)      | → 1 | f/2 | → 2 | → 2 |        restoring adds one distance to every pointer
"""

import cython
from cython import bint, cfunc, declare, exceptval
from cython.cimports.reasoner.core.native._intrinsics import rarely
from cython.cimports.reasoner.core.native._memory import pop, push
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge, need
from cython.cimports.reasoner.syntax._cells import (
    FUNCTOR, HEADER, LIS, NIL, REF, STR, Area, Cell, arguments, arity_of, deref, functor, functor_of, is_compound,
    known, place, pointer, points, tag,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import too_large

ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))


@cfunc
@exceptval(check=False)
def unbind_listed(m: Machine) -> cython.void:
    for index in range(m.queue.size):
        m.cells[place(m.queue.cells[index])] = m.queue.cells[index]


@cfunc
def new_attributed(m: Machine, target: Area, variable: Cell) -> Size:
    """Lay out the twin of an attributed variable, with its attributes still to be copied. Returns its place."""
    attributes = m.cells[place(variable) + 1]
    m.attributes_from = -1
    if m.solver is not None:
        attributes = m.solver.portable(attributes)
    need(m, target, 3)
    push(target, ATTRIBUTED)
    push(target, variable)
    push(target, attributes)
    return target.size - 2


def copy_into(m: Machine, target: Area, start: Size, with_attributes: bint) -> cython.int:
    """The target's cells from `start` on hold heap terms. Replace them by copies, breadth first.

    Equal terms up to renaming give equal cells. Afterwards `m.queue` lists the original variables.
    """
    heap = m.cells
    m.queue.size = 0
    scan = start
    try:
        while scan < target.size:
            term = target.cells[scan]
            if tag(term) == HEADER:
                scan += 1
            elif points(term):
                term = deref(heap, term)
                if tag(term) == REF:
                    # While the copy is made, a variable holds the place of its twin, tagged as no term is.
                    twin = scan
                    if rarely(with_attributes) and is_attributed(heap, place(term), ATTRIBUTED):
                        twin = new_attributed(m, target, term)
                        heap = m.cells
                    push(m.queue, term)
                    heap[place(term)] = pointer(twin, FUNCTOR)
                    term = pointer(twin, REF)
                elif tag(term) == FUNCTOR:
                    term = pointer(place(term), REF)
                elif points(term):
                    first = place(term)
                    size = 1 + arity_of(heap[first]) if tag(term) == STR else 2
                    need(m, target, size)
                    for index in range(size):
                        cell = heap[first + index]
                        # A variable that lives in this structure may have been met already, through a reference.
                        met: bint = tag(cell) == FUNCTOR and (tag(term) == LIS or (tag(term) == STR and index > 0))
                        target.cells[target.size + index] = pointer(first + index, REF) if met else cell
                    term = pointer(target.size, tag(term))
                    target.size += size
                target.cells[scan] = term
            scan += 1
            if not scan & 0xFFFFF:
                m.limits.poll()
    finally:
        unbind_listed(m)
    return charge(m, (scan - start) >> 3)


def record(m: Machine, target: Area, term: Cell) -> Cell:
    """Make `target` a copy of the term alone, with plain variables. Its first cell is the root."""
    target.size = 0
    push(target, term)
    copy_into(m, target, 0, False)
    return target.cells[0]


def record_with_attributes(m: Machine, target: Area, term: Cell) -> Cell:
    """As `record`, but a variable keeps its constraints."""
    target.size = 0
    push(target, term)
    copy_into(m, target, 0, m.has_attributes)
    return target.cells[0]


def variables_of(m: Machine, term: Cell, most: Size) -> cython.int:
    """List up to `most` of the term's variables in `m.queue`, from left to right."""
    heap, work = m.cells, m.work
    floor = work.size
    m.queue.size = 0
    steps: Size = 0
    push(work, term)
    try:
        while work.size > floor and m.queue.size < most:
            term = deref(heap, pop(work))
            if tag(term) == REF:
                push(m.queue, term)
                heap[place(term)] = NIL
            elif is_compound(term):
                for index in range(arity_of(functor_of(heap, term)) - 1, -1, -1):
                    if points(arguments(heap, term)[index]):
                        push(work, arguments(heap, term)[index])
                steps += 1
                if not steps & 0xFFFFF:
                    m.limits.poll()
                if work.size - floor > m.size:
                    too_large()
    finally:
        unbind_listed(m)
        work.size = floor
    return charge(m, steps >> 2)
