"""Puts a tabled call's answers into its table, and takes them out again. `_tabling.py` has the method.

An answer is the values of the call's variables. In a table with modes, a better answer replaces the one with its key.

A query also carries a list of *conditions*: the negations that it has delayed, and the doubtful answers that it has
used. Those that stand when an answer is stored are noted with it, for `_delays.py`.
"""

import cython
from cython import NULL, bint, cast, cfunc, declare, inline
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.reasoner.core.native._intrinsics import rarely
from cython.cimports.reasoner.core.native._memory import push, reserve
from cython.cimports.reasoner.core.native._types import Address, Size
from cython.cimports.reasoner.prolog.machine._suffixes import packed, unpacked
from cython.cimports.reasoner.prolog.machine._tables import Tables, add_answer, find_answer, values_size
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._copying import copy_into, restore
from cython.cimports.reasoner.prolog.runtime._errors import indicator, refuse
from cython.cimports.reasoner.prolog.runtime._order import compare
from cython.cimports.reasoner.prolog.runtime._state import Machine
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._instructions import Code
from cython.cimports.reasoner.syntax._cells import (
    LIS, NIL, Cell, Cells, argument, arguments, arity_of, deref, functor, functor_of, known, place, points, relocate,
    tag,
)  # fmt: skip

from reasoner.prolog import wellfounded

# What the Python objects for one conditional proof take, with those that decide it.
PROOF_BYTES = declare(Size, 1000)
ANSWER = declare(Cell, known("$answer"))
ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))


def record_from(m: Machine, start: Size) -> cython.int:
    """Make the heap terms in `m.scratch` from `start` on a record of their own."""
    copy_into(m, m.scratch, start, False)
    for index in range(m.queue.size if m.has_attributes else 0):
        if is_attributed(m.cells, place(m.queue.cells[index]), ATTRIBUTED):
            if deref(m.cells, m.cells[place(m.queue.cells[index]) + 1]) != NIL:
                refuse(m, "type_error", ("free_of_attvar",), m.queue.cells[index])
    if start:
        relocate(m.scratch.cells + start, m.scratch.cells + start, m.scratch.size - start, -8 * start)
    return 0


def vector(m: Machine, extra: Size) -> Cell:
    """The call's variables, and some new ones."""
    term = m.structure(ANSWER, m.queue.size + extra)
    for index in range(m.queue.size):
        arguments(m.cells, term)[index] = m.queue.cells[index]
    return term


@cfunc
def with_lists_packed(m: Machine, table: Tables, answer: Cell) -> Cell:
    count = arity_of(functor_of(m.cells, answer))
    result = m.structure(ANSWER, count)
    for index in range(count):
        value = argument(m.cells, answer, index)
        if tag(value) == LIS:
            value = packed(m, value)
            table.has_packed |= tag(value) != LIS
        arguments(m.cells, result)[index] = value
    return result


@cfunc
@inline
def record_answer(m: Machine, table: Tables, answer: Cell) -> Size:
    """Put the answer in `m.scratch`, and return where its key starts."""
    if table.packs:
        answer = with_lists_packed(m, table, answer)
    scratch = m.scratch
    count = arity_of(functor_of(m.cells, answer))
    scratch.size = 0
    start: Size = 0
    for _ in range(2 if table.moded else 1):
        reserve(scratch, count)
        start = scratch.size
        plain: bint = True
        for index in range(count):
            scratch.cells[start + index] = argument(m.cells, answer, index)
            plain &= not points(scratch.cells[start + index])
        scratch.size += count
        if not plain:
            record_from(m, start)
        count -= table.moded
    return start


@cfunc
def store(m: Machine, table: Tables, key_start: Size, replaced: Size) -> cython.int:
    add_answer(m, table, key_start)
    if replaced >= 0:
        table.answers[replaced] |= 1
    while table.idle != NULL:
        push(tabling_of(m).work, cast(Cell, table.idle))
        table.idle = table.idle.next_idle
    return 0


def new_answer(m: Machine, a: Cells) -> cython.int:
    """'$new_answer'(Table, Answer) fails, unless Prolog must aggregate the answer with an earlier one."""
    table = table_in(m, a[0])
    if table.position < 0:
        return 0
    key_start = record_answer(m, table, a[1])
    earlier = find_answer(m, table, key_start)
    if rarely(table.doubts != NULL or conditions(m) != NIL):
        note_conditions(m, table, earlier)
    if earlier >= 0:
        better: cython.int = table.predicate.better
        if not (table.moded and better):
            return table.moded != 0
        last = arity_of(functor_of(m.cells, a[1])) - 1
        value = table.answers[earlier + 1 + last]
        if points(value):
            value = deref(m.cells, restore(m, table.answers + earlier + 1, values_size(table.answers[earlier]), value))
        if compare(m, argument(m.cells, a[1], last), value) != better:
            return 0
    return store(m, table, key_start, earlier)


def earlier_answer(m: Machine, a: Cells) -> cython.int:
    """'$earlier_answer'(Table, Answer, Module:Name/Arity-Earlier), where Earlier has the same key."""
    table = table_in(m, a[0])
    offset = find_answer(m, table, record_answer(m, table, a[1]))
    earlier = m.structure(ANSWER, arity_of(functor_of(m.cells, a[1])))
    take(m, table, offset, earlier)
    name = m.pair(known(":"), table.predicate.module, indicator(m, table.predicate.functor))
    return unify(m, a[2], m.pair(known("-"), name, earlier))


def replace_answer(m: Machine, a: Cells) -> cython.int:
    table = table_in(m, a[0])
    key_start = record_answer(m, table, a[1])
    return store(m, table, key_start, find_answer(m, table, key_start)) + 1


def take(m: Machine, table: Tables, offset: Size, wanted: Cell) -> bint:
    """Unify the pattern with the answer at this offset."""
    values, size = table.answers + offset + 1, values_size(table.answers[offset])
    distance: Cell = -1
    for index in range(arity_of(functor_of(m.cells, wanted))):
        if not points(values[index]):
            if not unify_constant(m, arguments(m.cells, wanted)[index], values[index]):
                return False
            continue
        if distance < 0:
            distance = restore(m, values, size, 0)
        value = unpacked(m, values[index] + distance)
        if not unify(m, arguments(m.cells, wanted)[index], value):
            return False
    return True


def is_generator(CP: Code) -> bint:
    """Whether this is where a generator stores its answers."""
    return awaits(CP, new_answer)


def doubts_of(table: Tables):
    """The table's `wellfounded.Call`. The answers that it had before this was needed are true."""
    if table.doubts == NULL:
        call = wellfounded.Call(table.count > 0)
        Py_INCREF(call)
        table.doubts = cast(Address, call)
    return cast(object, table.doubts)


@cfunc
def note_conditions(m: Machine, table: Tables, earlier: Size) -> cython.int:
    """Record what this proof of an answer rests on. The answer is at `earlier`, or is about to be stored."""
    if table.moded:
        not_stratified(m, table)
    if conditions(m) != NIL:
        table.doubts_weight += PROOF_BYTES
        m.program.weight += PROOF_BYTES
        m.afford(0)
    doubts_of(table).add(table.size if earlier < 0 else earlier, earlier < 0, listed_conditions(m))
    return 0


def listed_conditions(m: Machine) -> list:
    items, body = conditions(m), []
    while tag(items) == LIS:
        body.append(m.number(argument(m.cells, items, 0)))
        items = argument(m.cells, items, 1)
    return body


def not_stratified(m: Machine, table: Tables) -> cython.int:
    m.predicate = table.predicate
    return refuse(m, "permission_error", ("decide_on", "incomplete_table"), indicator(m, table.predicate.functor))
