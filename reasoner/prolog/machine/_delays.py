"""Negation in tabled programs, where it may run through a cycle.

A cut over an incomplete table would commit to "no answers" before they are known. So there `\\+` does not cut: the
negation is *delayed*. It is added to the query's list of conditions, and the clause goes on. An answer that is stored
with conditions is itself one for whoever takes it. When the tables are complete, `wellfounded.py` decides which hold.

    p :- \\+ q.      q :- \\+ p.        p is stored on condition of \\+ q, and q of \\+ p: both are undefined
"""

import cython
from cython import NULL, cast, cfunc, declare
from cython.cimports.reasoner.core.native._memory import push
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.machine._answers import (
    awaits, conditions, doubts_of, is_generator, join_leaders, listed_conditions, next_live, not_stratified,
    record_from, set_conditions, tabling_of, take, vector,
)  # fmt: skip
from cython.cimports.reasoner.prolog.machine._suffixes import unpacked
from cython.cimports.reasoner.prolog.machine._tables import Tables
from cython.cimports.reasoner.prolog.runtime._copying import restore
from cython.cimports.reasoner.prolog.runtime._errors import indicator, refuse
from cython.cimports.reasoner.prolog.runtime._state import Machine, frame_of
from cython.cimports.reasoner.prolog.runtime._unify import unify
from cython.cimports.reasoner.prolog.store._instructions import FAIL, TRACKED_SLOTS, Code, is_level
from cython.cimports.reasoner.prolog.store._program import shared
from cython.cimports.reasoner.syntax._cells import (
    HANDLE, NIL, STR, Cell, Cells, arguments, arity_of, deref, functor_of, is_atom, known, name_of, place, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import to_object

from reasoner.prolog import wellfounded

# In place of a list of conditions: the query wants only the answers that need none.
ONLY_TRUE = declare(Cell, known("true"))
# How many parts of a negated goal are looked at for a predicate that may have undefined answers.
MOST_PARTS = declare(Size, 1000)
CONS = declare(Cell, known("[|]"))
FAILING = declare(Code, shared(FAIL, 0))


def rely_on(m: Machine, table: Tables, offset: Size) -> Code:
    answer = doubts_of(table).answers.get(offset)
    return m.CP if answer is None or answer.truth else delay(m, table, answer)


def negate(m: Machine, table: Tables) -> Code:
    """Go on if the table has no answer, and under that condition if it may yet turn out to have none."""
    if table.count if table.doubts == NULL else doubts_of(table).truth:
        if table.position >= 0:
            join_leaders(tabling_of(m), table)
        return FAILING
    if table.position < 0:
        return m.CP if next_live(table, 0) == table.size else delay(m, table, doubts_of(table))
    join_leaders(tabling_of(m), table)
    return delay(m, table, doubts_of(table))


@cfunc
def delay(m: Machine, table: Tables, literal) -> Code:
    """Go on under one more condition. A cut that is still to come would take it for certain, so that is an error."""
    if conditions(m) == ONLY_TRUE:
        m.program.host.passed_over += 1
        return FAILING
    E, CP = m.E, m.CP
    while frame_of(E).back and not is_generator(CP) and not awaits(CP, is_certain):
        for slot in range(cast(Size, frame_of(E).slots)):
            if (slot >= TRACKED_SLOTS or CP.live >> slot & 1) and is_level(deref(m.cells, E[-3 - slot])):
                if table != NULL and table.position >= 0:
                    not_stratified(m, table)
                m.predicate = m.program.system("\\+", 1) if table == NULL else table.predicate
                refuse(m, "permission_error", ("decide_on", "undefined_answer"), indicator(m, m.predicate.functor))
        E, CP = E - frame_of(E).back, frame_of(E).CP
    if table != NULL and table.position >= 0 and tabling_of(m).owner is not m:
        not_stratified(m, table)
    set_conditions(m, m.pair(CONS, m.box(HANDLE, m.atoms.hold(literal, 0)), conditions(m)))
    return m.CP


def decide(m: Machine, position: Size) -> cython.int:
    """The tables from `position` up are about to complete: drop their false answers, and name the undefined ones."""
    stack = tabling_of(m).stack
    doubted = [index for index in range(position, stack.size) if cast(Tables, stack.cells[index]).doubts != NULL]
    if doubted:
        wellfounded.decide([doubts_of(cast(Tables, stack.cells[at])) for at in doubted], m.limits)
    for at in doubted:
        table = cast(Tables, stack.cells[at])
        call = doubts_of(table)
        for offset, answer in call.answers.items():
            if answer.truth is None:
                answer.goal = instance(m, table, offset)
            elif not answer.truth:
                table.answers[cast(Size, offset)] |= 1
        if call.truth is None:
            call.goal = instance(m, table, -1)
    return 0


@cfunc
def instance(m: Machine, table: Tables, offset: Size):
    """The table's call as a Python object, with the answer at this offset if it is not negative."""
    top = m.size
    first: Size = place(restore(m, table.key, table.key_size, 0)) + 1
    arity = arity_of(table.predicate.functor)
    m.scratch.size = 0
    for index in range(arity):
        given = unpacked(m, m.cells[first + index])
        m.cells[first + index] = given
        push(m.scratch, given)
    record_from(m, 0)
    wanted = vector(m, 0)
    if offset >= 0:
        take(m, table, offset, wanted)
    goal = m.structure(name_of(table.predicate.functor), arity) if arity else name_of(table.predicate.functor)
    for index in range(arity):
        arguments(m.cells, goal)[index] = m.cells[first + index]
    term = to_object(m, m.cells[first] if table.predicate == m.program.system("$negated", 1) else goal, {}, m.memory)
    if not (m.marked > top or m.has_attributes or m.frozen):
        m.size = top
    return term


def new_doubts(m: Machine, a: Cells) -> cython.int:
    return unify(m, a[0], m.box(HANDLE, m.atoms.hold(wellfounded.Call(False), 0)))


def no_conditions(m: Machine, a: Cells) -> cython.int:
    set_conditions(m, NIL)
    return 1


def is_certain(m: Machine, a: Cells) -> cython.int:
    """'$is_certain'(Doubts, Goal) fails if this answer is undefined. The first such is kept in Doubts."""
    call = m.number(a[0])
    if conditions(m) != NIL and not call.answers:
        call.add(0, True, listed_conditions(m))
        call.answers[0].goal = to_object(m, a[1], {}, m.memory)
    return conditions(m) == NIL


def unless_doubted(m: Machine) -> Code:
    """'$unless_doubted'(Doubts, Goal): the goal has no true answer, so its negation is true or undefined."""
    call = m.number(deref(m.cells, m.X[0]))
    if not call.answers:
        return m.CP
    call.goal = to_object(m, m.X[1], {}, m.memory)
    return delay(m, NULL, call)


def wavers(m: Machine, a: Cells) -> cython.int:
    """'$wavers'(Goal): whether it may have an undefined answer, to judge by the names in it."""
    names = m.program.wavering
    if not names:
        return 0
    parts = m.queue
    parts.size = 0
    push(parts, a[0])
    done: Size = 0
    while done < min(parts.size, MOST_PARTS):
        part = deref(m.cells, parts.cells[done])
        done += 1
        if (tag(part) == STR or is_atom(part)) and text_of(m.atoms, functor_of(m.cells, part)) in names:
            return 1
        for index in range(arity_of(functor_of(m.cells, part)) if tag(part) == STR else 0):
            push(parts, arguments(m.cells, part)[index])
    return done < parts.size


def only_true(m: Machine, a: Cells) -> cython.int:
    """From here on, an answer that would be undefined is no answer."""
    set_conditions(m, ONLY_TRUE)
    return 1
