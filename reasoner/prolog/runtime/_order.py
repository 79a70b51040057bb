"""The standard order of terms: Variable < Number < String < Atom < Compound."""

import cython
from cython import cast, cfunc, declare, exceptval, inline, sizeof
from cython.cimports.cpython.unicode import PyUnicode_Compare, PyUnicode_DATA, PyUnicode_KIND
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._memory import pop, reserve
from cython.cimports.reasoner.core.native._types import Bytes, Size
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge
from cython.cimports.reasoner.prolog.store._instructions import EQUAL, GREATER, LESS, outcome
from cython.cimports.reasoner.syntax._cells import (
    ATOM, INT, NIL, REF, STRING_BIT, Cell, Cells, arguments, arity_of, box_float, box_word, deref, functor_of, is_atom,
    is_compound, is_float, is_number, points, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import is_constant, too_large

# Up to this length, a loop over the characters is quicker than a call.
SHORT_NAME = declare(Size, 32)
# Runs of this length, a power of two, are sorted by insertion before they are merged.
SHORT_RUN = declare(Size, 4)


@cfunc
@inline
@exceptval(check=False)
def rank(heap: Cells, term: Cell) -> cython.int:
    if tag(term) == ATOM:
        return 2 if term & STRING_BIT else 4 if term == NIL else 5
    return 0 if tag(term) == REF else 6 if is_compound(term) else 1 if is_number(heap, term) else 3


@cfunc
@inline
def compare_names(m: Machine, left: Cell, right: Cell) -> cython.int:
    one, other = text_of(m.atoms, left), text_of(m.atoms, right)
    if PyUnicode_KIND(one) != 1 or PyUnicode_KIND(other) != 1 or len(one) > SHORT_NAME:
        return outcome(PyUnicode_Compare(one, other), 0)
    these, those = cast(Bytes, PyUnicode_DATA(one)), cast(Bytes, PyUnicode_DATA(other))
    for index in range(min(len(one), len(other))):
        if these[index] != those[index]:
            return outcome(these[index], those[index])
    return outcome(len(one), len(other))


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
        elif not (is_compound(left) and is_compound(right)) and rank(heap, left) != rank(heap, right):
            order = outcome(rank(heap, left), rank(heap, right))
        elif is_compound(left):
            one, other = functor_of(heap, left), functor_of(heap, right)
            if one == other and arity_of(one):
                lefts, rights, last = arguments(heap, left), arguments(heap, right), arity_of(one) - 1
                first: Size = 0
                while True:
                    left, right = deref(heap, lefts[first]), deref(heap, rights[first])
                    if left != right or first == last:
                        break
                    first += 1
                # A constant that differs settles it, and then the arguments after them need not wait.
                if points(left | right):
                    reserve(work, 2 * (last - first))
                    for index in range(last, first, -1):
                        work.cells[work.size], work.cells[work.size + 1] = lefts[index], rights[index]
                        work.size += 2
                steps += 1
                if not steps & 0xFFF:
                    charge(m, 0x1000)
                    if work.size - floor > 4 * m.size:
                        too_large()
                continue
            order = outcome(arity_of(one), arity_of(other))
            if order == EQUAL and one != other:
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
    width: Size = 2 * SHORT_RUN
    for place in range(0, size, 2):
        key, item, hole = pairs[place], pairs[place + 1], place
        while hole & (width - 1) and compare(m, key, pairs[hole - 2]) == wanted:
            pairs[hole], pairs[hole + 1] = pairs[hole - 2], pairs[hole - 1]
            hole -= 2
        pairs[hole], pairs[hole + 1] = key, item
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
