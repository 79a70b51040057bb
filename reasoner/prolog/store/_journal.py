"""The record of a transaction's changes to clauses, from which they are committed or undone.

An erased clause stays in memory until the transaction ends, so undoing needs no copy: the clause lives again, and its
predicate's chain gets back the ends that it had.

    before   first → a → b → c ← last          retract(a), assertz(d)   first → b → c → d ← last

Changes to a typed relation are recorded outside transactions too, and are committed when the lock is given back.
"""

import cython
from cython import NULL, address, bint, cast, cclass, cfunc, declare, exceptval, final
from cython.cimports.reasoner.core._lock import Lock
from cython.cimports.reasoner.core.native._memory import Vector, push, reserve
from cython.cimports.reasoner.core.native._types import Long, Size
from cython.cimports.reasoner.prolog.runtime._state import Machine, first_choice, previous
from cython.cimports.reasoner.prolog.store._chains import Clauses, Predicate, Predicates, drop_indexes, forever
from cython.cimports.reasoner.prolog.store._instructions import RETRY_CHAIN
from cython.cimports.reasoner.prolog.store._program import (
    ADDED, DEFINED, DYNAMIC, ERASED, MULTIFILE, NATIVE, REDECLARED, TABLED, WATCHED, Holder, Program, as_predicate,
    clause_weight,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import Area, arity_of, relocate, text_of
from cython.cimports.reasoner.syntax._objects import to_object

# An entry's change, for a fact whose types have been checked already.
TRUSTED = declare(cython.int, 2)
# The flags that declarations set.
DECLARED = declare(cython.uint, DEFINED | DYNAMIC | MULTIFILE | TABLED)


@final
@cclass
class Before:
    """A predicate as it was before its first change."""

    state: Predicate
    lost_clauses: bint


@final
@cclass
class Savepoint:
    """The start of a transaction, or of one inside another. `before` is by the predicates' addresses."""

    start: Size
    generation: Long
    before: dict


@final
@cclass
class Journal(Holder):
    """`entries` has three words for each change: the predicate, the clause, and ADDED, TRUSTED or ERASED."""

    program: Program
    lock: Lock
    entries: Vector
    savepoints: list
    is_undoing: bint
    is_trusting = declare(bint, visibility="public")

    def __init__(self, program: Program, lock: Lock):
        self.program, self.lock, self.entries, self.savepoints = program, lock, Vector(), []
        program.journal = self

    @property
    def depth(self) -> int:
        return len(self.savepoints)

    def follow(self, key: tuple):
        """The predicate is a typed relation from now on."""
        self.program.named(key[0], key[1], key[2]).is_relation = True

    def begin(self):
        open_savepoint(self)
        self.program.transacting = True

    @cfunc
    @exceptval(-1, check=False)
    def note(self, predicate: Predicates, clause: Clauses, change: cython.int) -> cython.int:
        if predicate.is_library or self.is_undoing:
            return 0
        if not self.savepoints:
            open_savepoint(self)
            self.lock.unsettled = True
        savepoint: Savepoint = self.savepoints[len(self.savepoints) - 1]
        before: Before = savepoint.before.get(cast(Size, predicate))
        if before is None:
            before = savepoint.before[cast(Size, predicate)] = Before()
            before.state, predicate.is_pinned = predicate[0], True
        if change != REDECLARED:
            reserve(self.entries, 3)
            push(self.entries, cast(Size, predicate))
            push(self.entries, cast(Size, clause))
            push(self.entries, TRUSTED if change == ADDED and self.is_trusting else change)
        return 0

    def touched(self) -> list:
        """The typed relations that the innermost transaction has changed."""
        atoms, found = self.program.atoms, []
        for number in cast(Savepoint, self.savepoints[len(self.savepoints) - 1]).before:
            predicate = as_predicate(number)
            if predicate.is_relation:
                name = text_of(atoms, predicate.functor)
                found.append((text_of(atoms, predicate.module), name, arity_of(predicate.functor)))
        return found

    def changes(self, key: tuple, trusted_too: bint) -> list:
        """What it has done to the predicate's facts, on balance: each as (whether it was added, the fact, its source).

        Without `trusted_too`, only the additions that are still to be checked.
        """
        savepoint: Savepoint = self.savepoints[len(self.savepoints) - 1]
        predicate = self.program.named(key[0], key[1], key[2])
        area, found = Area(self.program.atoms), []
        for at in range(savepoint.start, self.entries.size, 3):
            clause, change = cast(Clauses, self.entries.cells[at + 1]), self.entries.cells[at + 2]
            if cast(Predicates, self.entries.cells[at]) != predicate or clause.body:
                continue
            stands: bint = clause.birth <= savepoint.generation if change == ERASED else clause.death == forever()
            if stands and (trusted_too or change == ADDED):
                area.size = 0
                reserve(area, clause.size)
                relocate(area.cells, clause.cells, clause.size, 0)
                area.size = clause.size
                found.append((change != ERASED, to_object(area, clause.head, {}, 1 << 62), clause.source))
        return found

    def keep(self):
        """End the innermost transaction. Its changes become those of the one around it, if there is one."""
        savepoint: Savepoint = self.savepoints.pop()
        if self.savepoints:
            outer: Savepoint = self.savepoints[len(self.savepoints) - 1]
            outer.before = savepoint.before | outer.before
            return
        self.entries, self.program.transacting, self.lock.unsettled = Vector(), False, False
        for number in savepoint.before:
            predicate = as_predicate(number)
            predicate.is_pinned = False
            if predicate.erased_count > 8 + predicate.count // 2 and not is_walked(self.program, predicate):
                self.program.purge(predicate)

    def undo(self):
        """End the innermost transaction, with the clauses and declarations as they were when it began."""
        savepoint: Savepoint = self.savepoints[len(self.savepoints) - 1]
        program = self.program
        self.is_undoing = True
        try:
            for at in range(self.entries.size - 3, savepoint.start - 1, -3):
                predicate, clause = cast(Predicates, self.entries.cells[at]), cast(Clauses, self.entries.cells[at + 1])
                if clause.birth > savepoint.generation and clause.death == forever():
                    program.erase(predicate, clause)
                elif clause.birth <= savepoint.generation and clause.death != forever():
                    revive(program, predicate, clause)
                    cast(Before, savepoint.before[cast(Size, predicate)]).lost_clauses = True
            for number, before in savepoint.before.items():
                put_back(program, as_predicate(number), before)
        finally:
            self.is_undoing = False
        self.entries.size = savepoint.start
        self.keep()


@cfunc
def open_savepoint(journal: Journal) -> cython.int:
    savepoint = Savepoint()
    savepoint.start, savepoint.generation, savepoint.before = journal.entries.size, journal.program.generation, {}
    journal.savepoints.append(savepoint)
    return 0


@cfunc
def revive(program: Program, predicate: Predicates, clause: Clauses) -> cython.int:
    program.announce(predicate, clause, ADDED)
    clause.death = forever()
    predicate.count += 1
    program.erased_weight -= clause_weight(clause)
    return program.altered(predicate)


@cfunc
def is_walked(program: Program, predicate: Predicates) -> bint:
    """Whether some call is part of the way through its clauses."""
    m: Machine
    for m in program.machines:
        choice = m.B
        while choice != first_choice(m):
            if choice.alternative.op == RETRY_CHAIN and choice.owner == predicate:
                return True
            choice = previous(choice)
    return False


@cfunc
def put_back(program: Program, predicate: Predicates, before: Before) -> cython.int:
    """Restore its chain, if clauses have come back to it, and its declarations. A Python function stays defined."""
    state = address(before.state)
    if before.lost_clauses:
        before.lost_clauses = False
        predicate.clauses = state.clauses
        predicate.clauses.last.next = NULL
        kept: Size = 0
        for at in range(predicate.erased_count):
            predicate.erased[kept] = predicate.erased[at]
            kept += predicate.erased[at].death != forever()
        predicate.erased_count = kept
        give_up_indexes(program, predicate)
        program.stale_reach |= predicate.flags & WATCHED != 0 and has_rule(predicate)
    predicate.source = state.source
    is_redeclared: bint = (predicate.flags ^ state.flags) & DECLARED != 0 or predicate.meta != state.meta
    if (is_redeclared or predicate.moded != state.moded) and not predicate.flags & NATIVE:
        predicate.flags = predicate.flags & ~DECLARED | (state.flags & DECLARED if state.flags & DEFINED else 0)
        predicate.meta, predicate.moded, predicate.better = state.meta, state.moded, state.better
        predicate.target = state.target
        program.stale_reach |= predicate.flags & WATCHED != 0
        program.changed(predicate)
    return 0


@cfunc
def has_rule(predicate: Predicates) -> bint:
    link = predicate.clauses.first
    while link != NULL and not link.clause.body:
        link = link.next
    return link != NULL


@cfunc
def give_up_indexes(program: Program, predicate: Predicates) -> cython.int:
    """They have dropped the clauses that were erased. One that a call is walking must stay in memory for now."""
    if not is_walked(program, predicate):
        drop_indexes(predicate)
    predicate.favourite = NULL
    index = predicate.indexes
    while index != NULL:
        index.positions, index.useless = 0, True
        index = index.next
    return 0
