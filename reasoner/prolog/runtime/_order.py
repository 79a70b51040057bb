"""The standard order of terms: Variable < Number < String < Atom < Compound."""

import cython
from cython import cfunc, exceptval, inline, sizeof
from cython.cimports.cpython.unicode import PyUnicode_Compare
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._memory import pop, reserve
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge
from cython.cimports.reasoner.prolog.store._instructions import EQUAL, GREATER, LESS, outcome
from cython.cimports.reasoner.syntax._cells import (
    ATOM, INT, NIL, REF, STRING_BIT, Cell, Cells, argument, arguments, arity_of, box_float, box_word, deref, functor_of,
    is_atom, is_compound, is_float, is_number, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import is_constant, too_large


@cfunc
@inline
@exceptval(check=False)
def rank(heap: Cells, term: Cell) -> cython.int:
    if tag(term) == ATOM:
        return 2 if term & STRING_BIT else 4 if term == NIL else 5
    return 0 if tag(term) == REF else 6 if is_compound(term) else 1 if is_number(heap, term) else 3


@cfunc
def compare_names(m: Machine, left: Cell, right: Cell) -> cython.int:
    return outcome(PyUnicode_Compare(text_of(m.atoms, left), text_of(m.atoms, right)), 0)


@cfunc
def compare_numbers(m: Machine, left: Cell, right: Cell) -> cython.int:
    """By value, and a float before an equal integer; with the flag `iso`, before every integer."""
    left_float, right_float = is_float(m.cells, left), is_float(m.cells, right)
    if left_float and right_float:
        x, y = box_float(m.cells, left), box_float(m.cells, right)
        if x != x or y != y:
            return outcome(x == x, y == y)
        return LESS if x < y else GREATER if x > y else outcome(box_word(m.cells, left), box_word(m.cells, right))
    if left_float == right_float or not m.atoms.iso:
        one, other = m.number(left), m.number(right)
        if one < other or one > other:
            return LESS if one < other else GREATER
    return outcome(right_float, left_float)


def compare_terms(m: Machine, left: Cell, right: Cell) -> cython.int:
    """LESS, EQUAL or GREATER, by the first place from the left where the terms differ."""
    if is_atom(left) and is_atom(right) and left != NIL and right != NIL:
        return compare_names(m, left, right)
    heap, work = m.cells, m.work
    floor = work.size
    steps: Size = 0
    while True:
        order: cython.int = EQUAL
        if left == right:
            pass
        elif tag(left) == tag(right) and (tag(left) == INT or tag(left) == REF):
            order = outcome(left, right)
        elif rank(heap, left) != rank(heap, right):
            order = outcome(rank(heap, left), rank(heap, right))
        elif is_compound(left):
            one, other = functor_of(heap, left), functor_of(heap, right)
            if one == other:
                reserve(work, 2 * arity_of(one))
                for index in range(arity_of(one) - 1, 0, -1):
                    work.cells[work.size] = arguments(heap, left)[index]
                    work.cells[work.size + 1] = arguments(heap, right)[index]
                    work.size += 2
                left, right = argument(heap, left, 0), argument(heap, right, 0)
                steps += 1
                if not steps & 0xFFF:
                    charge(m, 0x1000)
                    if work.size - floor > 4 * m.size:
                        too_large()
                continue
            order = outcome(arity_of(one), arity_of(other))
            if order == EQUAL:
                order = compare_names(m, one, other)
        elif tag(left) == ATOM:
            order = compare_names(m, left, right)
        elif is_number(heap, left):
            order = compare_numbers(m, left, right)
        elif is_constant(heap, left) and is_constant(heap, right):
            order = (
                EQUAL if m.number(left) == m.number(right) else LESS if m.number(left) < m.number(right) else GREATER
            )
        elif is_constant(heap, left) or is_constant(heap, right):
            order = outcome(is_constant(heap, left), is_constant(heap, right))
        else:
            order = outcome(id(m.number(left)), id(m.number(right)))
        if order != EQUAL or work.size == floor:
            work.size = floor
            return order
        right = deref(heap, pop(work))
        left = deref(heap, pop(work))


def sort_pairs(m: Machine, pairs: Cells, count: Size, wanted: cython.int) -> cython.int:
    """Stable merge sort of (key, item) pairs, so that each is `wanted` (LESS or GREATER) or equal to the next.

    There is room for as many again after them.
    """
    source, target = pairs, pairs + 2 * count
    size = 2 * count
    width: Size = 2
    while width < size:
        start: Size = 0
        while start < size:
            middle, end = min(start + width, size), min(start + 2 * width, size)
            left, right, out = start, middle, start
            if middle < end and compare(m, source[middle], source[middle - 2]) == wanted:
                while left < middle and right < end:
                    takes_right: Size = compare(m, source[right], source[left]) == wanted
                    taken = right if takes_right else left
                    target[out], target[out + 1] = source[taken], source[taken + 1]
                    out += 2
                    right += 2 * takes_right
                    left += 2 - 2 * takes_right
            for taken in range(left, middle):
                target[out + taken - left] = source[taken]
            for taken in range(right, end):
                target[taken] = source[taken]
            start = end
        source, target = target, source
        width *= 2
        charge(m, count)
    if source != pairs:
        memcpy(pairs, source, size * sizeof(Cell))
    return 0
