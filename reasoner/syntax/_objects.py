"""Cells to Python objects and back, without recursion.

An object that is no term, such as a date, is a constant. Its box names the very object, so that it comes back as
itself, and has its hash code too, so that clauses can be indexed by it:

    HANDLE | the entry of its `Constant` in the atom table · 27 bits of hash code · CONSTANT_BIT · ATOM
"""

import cython
from cython import cast, cfunc, declare
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.reasoner.core.native._hashing import scattered
from cython.cimports.reasoner.core.native._memory import pop, push, reserve
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.syntax._cells import (
    ATOM, BIG, BOX, FLOAT, FUNCTOR, HANDLE, HEADER, LIS, NIL, REF, STR, STRING_BIT, Area, Cell, argument, arguments,
    arity_of, box_kind, deref, float_word, functor_of, is_compound, is_number, place, pointer, tag, text_of,
)  # fmt: skip

from reasoner.core.errors import LimitReached
from reasoner.syntax import constants, terms

Compound = declare(object, terms.Compound)
Variable = declare(object, terms.Variable)
String = declare(object, terms.String)
Handle = declare(object, terms.Handle)
# A Python list can contain itself, and this is how that is noticed.
MAX_DEPTH = declare(Size, 20_000_000)
# A guess at what a constant keeps alive, so that the sweeper comes round in time.
CONSTANT_BYTES = declare(Size, 128)


class Constant:
    """A Python value in a term. Equal values are the same constant; one that cannot be hashed equals only itself."""

    def __init__(self, value):
        self.value = value
        try:
            self.code, self.is_hashable = hash(value), True
        except TypeError:
            self.code = id(value) >> 4

    def __hash__(self):
        return self.code

    def __eq__(self, other):
        if type(other) is not Constant:
            return False
        twin: Constant = other
        if self.value is twin.value:
            return True
        return self.is_hashable and twin.is_hashable and self.code == twin.code and bool(self.value == twin.value)

    def __lt__(self, other):
        """In the standard order of terms."""
        return constants.precedes(self.value, other.value, self.code, hash(other))

    def __str__(self):
        return constants.written(self.value)


@cfunc
def constant_cell(area: Area, value) -> Cell:
    constant = Constant(value)
    code: Cell = scattered(constant.code) >> 37
    return area.box(HANDLE, area.atoms.hold(constant, CONSTANT_BYTES) | code << 5 | CONSTANT_BIT)


def too_large() -> cython.int:
    raise LimitReached("the term is cyclic, or too large for the memory limit")


@cfunc
def leaf_object(area: Area, cell: Cell, variables: dict):
    if tag(cell) == ATOM:
        if cell == NIL:
            return []
        return String(text_of(area.atoms, cell)) if cell & STRING_BIT else text_of(area.atoms, cell)
    if tag(cell) == REF:
        if cell not in variables:
            variables[cell] = Variable(f"_G{place(cell)}")
        return variables[cell]
    if tag(cell) == BOX and box_kind(area.cells, cell) == BIG:
        return int(area.number(cell))
    if is_constant(area.cells, cell):
        return cast(Constant, area.number(cell)).value
    return Handle(area.number(cell)) if not is_number(area.cells, cell) else area.number(cell)


def to_object(area: Area, term: Cell, variables: dict, budget: Size):
    """`variables` maps the cells of unbound variables to their objects, and gains the new ones.

    `budget` is the bytes that the objects may take.
    """
    term = deref(area.cells, term)
    if not is_compound(term):
        return leaf_object(area, term, variables)
    done: list = []
    # Terms to convert; or a term under its FUNCTOR, or under its list's length as a HEADER, to assemble from `done`.
    pending = Area()
    # After more steps than there are cells, parts must be shared. From then on their objects are too.
    shared: dict = {}
    steps: Size = 0
    push(pending, term)
    while pending.size:
        steps += 1
        if 48 * steps > budget or pending.size > 3 * area.size + 3:
            too_large()
        cell = deref(area.cells, pop(pending))
        if shared and cell in shared:
            done.append(shared[cell])
        elif tag(cell) == STR:
            PyErr_CheckSignals()
            push(pending, cell)
            push(pending, functor_of(area.cells, cell))
            for index in range(arity_of(functor_of(area.cells, cell)) - 1, -1, -1):
                push(pending, arguments(area.cells, cell)[index])
        elif tag(cell) == LIS:
            push(pending, cell)
            push_items(area, pending, cell)
        elif tag(cell) == FUNCTOR:
            start = len(done) - arity_of(cell)
            done[start:] = [Compound(text_of(area.atoms, cell), *done[start:])]
        elif tag(cell) == HEADER:
            tail = done.pop()
            start = len(done) - place(cell)
            if type(tail) is list:
                tail = done[start:]
            else:
                for item in reversed(done[start:]):
                    tail = Compound("[|]", item, tail)
            done[start:] = [tail]
        else:
            done.append(leaf_object(area, cell, variables))
        if tag(cell) >= FUNCTOR:
            cell = pop(pending)
            if steps > 2 * area.size:
                shared[cell] = done[len(done) - 1]
    return done[0]


@cfunc
def push_items(area: Area, pending: Area, items: Cell) -> cython.int:
    length: Size = 0
    tail = items
    while tag(tail) == LIS:
        length += 1
        if length > area.size:
            too_large()
        tail = argument(area.cells, tail, 1)
    reserve(pending, length + 2)
    push(pending, pointer(length, HEADER))
    push(pending, tail)
    pending.size += length
    for index in range(length):
        pending.cells[pending.size - 1 - index] = arguments(area.cells, items)[0]
        items = argument(area.cells, items, 1)
    return 0


def from_object(area: Area, term, variables: dict) -> Cell:
    """`variables` maps names, or the ids of particular objects, to the cells of variables. It gains the new ones."""
    if type(term) is str:
        return area.atoms.intern(term)
    pending: list = []  # Parts still to convert, each with the place that waits for it and its depth.
    root = outermost(area, term, variables, pending, 0)
    while pending:
        part, target, depth = pending.pop()
        if depth > MAX_DEPTH:
            too_large()
        cell = outermost(area, part, variables, pending, depth + 1)
        area.cells[cast(Size, target)] = cell
    return root


@cfunc
def outermost(area: Area, term, variables: dict, pending: list, depth: Size) -> Cell:
    """The cell for a term's outermost part. Its arguments are left in `pending`."""
    kind = type(term)
    if kind is int:
        return area.integer(term)
    if isinstance(term, str):
        return area.atoms.intern(term if kind is str else str.__str__(term))
    if isinstance(term, float):
        return area.box(FLOAT, float_word(term))
    if kind is Compound:
        cell = area.structure(area.atoms.intern(term.name), len(term.args))
        fill(area, term.args, area.size - len(term.args), 1, pending, depth)
        return cell
    if isinstance(term, list) or (isinstance(term, tuple) and (kind is tuple or not hasattr(kind, "_fields"))):
        cell = area.sequence(len(term), NIL)
        fill(area, term, place(cell), 2, pending, depth)
        return cell
    if kind is Variable:
        if id(term) in variables:
            return variables[id(term)]
        if term.name == "_":
            return area.variable()
        if term.name not in variables:
            variables[term.name] = area.variable()
        return variables[term.name]
    if kind is String:
        return area.atoms.intern(term.text) | STRING_BIT
    if kind is Handle:
        return area.box(HANDLE, area.atoms.hold(term.target, 0))
    if kind is bool:
        return area.atoms.intern("true" if term else "false")
    if kind not in constants.OWN_KINDS:
        plain = constants.plain(term)
        if plain is not term:
            return outermost(area, plain, variables, pending, depth)
    return constant_cell(area, term)


@cfunc
def fill(area: Area, parts, target: Size, step: Size, pending: list, depth: Size) -> cython.int:
    first = len(pending)
    for part in parts:
        if type(part) is str:
            area.cells[target] = area.atoms.intern(part)
        elif type(part) is int:
            cell = area.integer(part)
            area.cells[target] = cell
        else:
            pending.append((part, target, depth))
        target += step
    # The leftmost is taken next, so that variables are met, and age, in the order in which they are written.
    last = len(pending) - 1
    while first < last:
        pending[first], pending[last] = pending[last], pending[first]
        first, last = first + 1, last - 1
    return 0
