"""Answers the machine's call of a tabled predicate from the store, or says that it must run as typed.

A call adds its bound arguments to a relation of demands, lets the rules settle, and reads its rows:

    needs(a, Y)      demands of needs/bf: a      needs/bf: a b, a c, …      an index on the first column gives Y
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, exceptval, inline
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._types import Address, Bits, Int, Ints, Size
from cython.cimports.reasoner.prolog.datalog._rows import (
    MOST_COLUMNS, NO_WORD, SUSPECT, Indexes, Relations, add_row, cell_of, death_of, find_live, find_row, group_for,
    index_on, row_at, word_of,
)  # fmt: skip
from cython.cimports.reasoner.prolog.datalog._store import (
    Datalog, Entry, Instance, Store, catch_up, entry_for, retire, settle, sort_rules, wake_readers,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._state import (
    Machine, count_step, cut_to, function_call, previous, push_choice,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._instructions import FAIL, Code, Instruction
from cython.cimports.reasoner.prolog.store._program import shared
from cython.cimports.reasoner.syntax._cells import (
    REF, Cell, arity_of, deref, functor, known, place, small, small_value, tag, text_of,
)  # fmt: skip

from reasoner.core.errors import LimitReached
from reasoner.prolog.datalog._joins import Unplannable
from reasoner.prolog.datalog._store import Afresh

ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
FAILING = declare(Code, shared(FAIL, 0))
LAST_TICK = declare(Int, 1 << 30)
# The calls that a predicate runs as typed after its plan has failed. It doubles with each failure.
FIRST_PENALTY = 1000

# The rows that answer a call: numbers from `at` to `end`, in the index's pool if there is an index.
Selection = cython.struct(relation=Relations, index=Indexes, at=Size, end=Size, pattern=Bits)
Selections = cython.typedef(cython.pointer(Selection))


@cfunc
def key_of(m: Machine) -> tuple:
    shape = m.predicate.functor
    return text_of(m.atoms, m.predicate.module), text_of(m.atoms, shape), arity_of(shape)


@cfunc
@inline
@exceptval(check=False)
def gather(words: Ints, pattern: Bits, key: Ints) -> cython.void:
    while pattern:
        key[0] = words[lowest_bit(pattern)]
        key += 1
        pattern &= pattern - 1


@cfunc
def instance_for(store: Store, m: Machine, entry: Entry, words: Ints, pattern: Bits) -> Instance:
    """One that is complete for this call: any that has met its demand before, or else the one for its pattern."""
    key = declare(Int[32])
    instance: Instance
    exact: Instance = None
    for instance in entry.instances:
        if not instance.pattern & ~pattern:
            gather(words, instance.pattern, key)
            if not instance.pattern or find_row(instance.demands, key) >= 0:
                return instance
            exact = instance if instance.pattern == pattern else exact
    if exact is None:
        if pattern in entry.refused_patterns or not store.planner.plan(key_of(m), pattern):
            entry.refused_patterns.add(pattern)
            return None
        for instance in entry.instances:
            exact = instance if instance.pattern == pattern else exact
    if not store.is_sorted:
        sort_rules(store)
    if exact.pattern:
        gather(words, exact.pattern, key)
        add_row(store, exact.demands, key)
        wake_readers(store, exact.demands)
    store.poll()
    store.counts_steps = True
    settle(store, store.rules.size)
    store.counts_steps = False
    return exact


@cfunc
def look_up(store: Store, m: Machine, selection: Selections) -> bint:
    """Select the rows for the call in the registers. False if it is not plain Datalog."""
    words, key = declare(Int[32]), declare(Int[32])
    entry = entry_for(store, m.predicate)
    if not entry.is_admitted:
        if store.planner is None:
            store.planner = store.program.host.planner(store)
        entry.is_admitted, entry.is_refused = True, not store.planner.admit(key_of(m))
        if entry.is_refused:
            return False
    pattern: Bits = 0
    arity = arity_of(m.predicate.functor)
    for column in range(arity):
        cell = m.X[column] = deref(m.cells, m.X[column])
        if tag(cell) != REF:
            words[column] = word_of(store, m, cell, False)
            pattern |= cast(Bits, 1) << column
            if words[column] == NO_WORD:
                return False
        elif m.has_attributes and is_attributed(m.cells, place(cell), ATTRIBUTED):
            return False
    if store.tick > LAST_TICK:
        raise Afresh
    if store.has_changes:
        catch_up(store)
    instance = instance_for(store, m, entry, words, pattern)
    if instance is None:
        return False
    rows = instance.rows
    selection[0] = Selection(rows, NULL, 0, rows.size, pattern)
    if pattern + 1 == cast(Bits, 1) << arity:
        selection.end = find_live(rows, words) + 1
        selection.at = max(selection.end - 1, 0)
    elif pattern:
        gather(words, pattern, key)
        selection.index = index_on(store, rows, pattern)
        group = group_for(rows, selection.index, key)
        selection.at, selection.end = group.start, cast(Size, group.start) + group.count
    return True


@cfunc
def select(m: Machine, selection: Selections) -> Store:
    """The store that has the call's rows; or None, if the call is to run as typed."""
    predicate, program = m.predicate, m.program
    if predicate.mirror != NULL and cast(Entry, predicate.mirror).is_refused:
        return None
    if predicate.moded or predicate.meta or arity_of(predicate.functor) > MOST_COLUMNS:
        return None
    if program.datalog is None:
        program.datalog = Datalog(program)
    datalog = cast(Datalog, program.datalog)
    if (datalog.patience or datalog.penalties) and must_wait(datalog, predicate):
        return None
    while True:
        if datalog.store is None:
            datalog.store = Store(program)
        store = datalog.store
        if store.is_busy:
            return None  # A slow query has paused in the middle of it.
        was_new: bint = not store.calls
        store.calls += 1
        store.is_busy, store.machine = True, m
        try:
            return store if look_up(store, m, selection) else None
        except BaseException as error:
            if datalog.store is store:
                retire(datalog)
            is_full = isinstance(error, LimitReached) and error.limit == "memory"
            # Planning has a cost before the first answer, which a short timeout must not meet at every call.
            if isinstance(error, Unplannable) or (was_new and isinstance(error, (LimitReached, Afresh))):
                penalty = 2 * datalog.penalties.get(cast(Size, predicate), [0, FIRST_PENALTY // 2])[1]
                datalog.penalties[cast(Size, predicate)] = [penalty, penalty]
            if not (is_full or isinstance(error, (Afresh, Unplannable))):
                raise
            if was_new or isinstance(error, Unplannable):
                return None
        finally:
            store.is_busy, store.machine, m.predicate = False, None, predicate


@cfunc
def must_wait(datalog: Datalog, predicate: Predicates) -> bint:
    if datalog.patience:
        datalog.patience -= 1
        return True
    penalty = datalog.penalties.get(cast(Size, predicate))
    if penalty is None or not penalty[0]:
        return False
    penalty[0] -= 1
    return True


@cfunc
@inline
@exceptval(check=False)
def number_at(index: Indexes, at: Size) -> Size:
    return at if index == NULL else index.pool.items[at]


@cfunc
@inline
@exceptval(check=False)
def next_seen(relation: Relations, index: Indexes, at: Size, end: Size, epoch: Size) -> Size:
    """A call sees the rows that were alive when it began."""
    while relation.deaths.size and at < end and death_of(relation, number_at(index, at))[0] < epoch:
        at += 1
    return at


@cfunc
@inline
def take_row(store: Store, m: Machine, relation: Relations, number: Size, pattern: Bits) -> Code:
    for column in range(relation.arity):
        if not pattern >> column & 1:
            word = row_at(relation, number)[column]
            cell = cell_of(store, m, word)
            if not (unify(m, m.X[column], cell) if word & 3 == 2 else unify_constant(m, m.X[column], cell)):
                return FAILING
    return m.CP


def answer_planned(m: Machine) -> Code:
    """Begin the call of a tabled predicate, if it is plain Datalog. Otherwise NULL."""
    selection: Selection
    store = select(m, address(selection))
    if store is None:
        return NULL
    relation, index, end = selection.relation, selection.index, selection.end
    first = next_seen(relation, index, selection.at, end, store.epoch)
    if first == end:
        return FAILING
    following = next_seen(relation, index, first + 1, end, store.epoch)
    if following < end:
        extra = m.X + relation.arity
        extra[0], extra[1] = small(cast(Size, relation)), small(cast(Size, index))
        extra[2], extra[3] = small(end), small(selection.pattern)
        m.program.registers = max(m.program.registers, relation.arity + 4)
        choice = push_choice(m, address(NEXT_ROW), relation.arity + 4)
        choice.owner, choice.cursor.answer, choice.memo.generation = cast(Address, store), following, store.epoch
    return take_row(store, m, relation, number_at(index, first), selection.pattern)


@cfunc
def next_row(m: Machine) -> Code:
    choice = m.B
    store = cast(Store, choice.owner)
    extra = m.X + choice.arity - 4
    relation, index = cast(Relations, small_value(extra[0])), cast(Indexes, small_value(extra[1]))
    at, end = choice.cursor.answer, small_value(extra[2])
    count_step(m)
    choice.cursor.answer = next_seen(relation, index, at + 1, end, choice.memo.generation)
    if choice.cursor.answer == end:
        cut_to(m, previous(choice))
    return take_row(store, m, relation, number_at(index, at), small_value(extra[3]))


NEXT_ROW = declare(Instruction, function_call(next_row))


def count_planned(m: Machine) -> Size:
    """The number of answers of the call in the registers; or -1 if it is not plain Datalog, or repeats a variable."""
    selection: Selection
    for column in range(min(arity_of(m.predicate.functor), MOST_COLUMNS)):
        m.X[column] = deref(m.cells, m.X[column])
        for earlier in range(column if tag(m.X[column]) == REF else 0):
            if m.X[earlier] == m.X[column]:
                return -1
    store = select(m, address(selection))
    if store is None:
        return -1
    relation = selection.relation
    if not (relation.deaths.size and selection.pattern):
        return selection.end - selection.at if selection.pattern else relation.live
    count: Size = 0
    for at in range(selection.at, selection.end):
        count += death_of(relation, number_at(selection.index, at))[0] >= SUSPECT
    return count
