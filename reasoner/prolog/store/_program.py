"""A program: its predicates by module, and the life of their clauses and code.

Each change to the clauses is a new *generation*. An erased clause stays until no call can still see it:

    p(1).   born 3, never dies          a call of generation 5 sees both;
    p(2).   born 4, dies at 6           one of generation 6 sees only the first
"""

import cython
from cython import NULL, bint, cast, cfunc, declare, exceptval, sizeof
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._hashing import mixed
from cython.cimports.reasoner.core.native._memory import push, release, resized, zeroed
from cython.cimports.reasoner.core.native._types import Address, Bytes, Long, Size
from cython.cimports.reasoner.prolog.store._chains import (
    Clause, ClauseArray, Clauses, Predicate, Predicates, drop_erased, forever, insert,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._instructions import EXHAUSTED, PREPARE, SUCCEED, ZERO, Code, Instruction, Op
from cython.cimports.reasoner.syntax._cells import REF, Area, Atoms, Cell, Cells, arity_of, functor, known, text_of

SYSTEM = declare(Cell, known("system"))
SHARED = declare(Instruction[256])
# A reference to one of so few clauses is followed by looking at each.
FEW_CLAUSES = declare(Size, 32)
# What a clause takes in the index of births.
BIRTH_BYTES = declare(Size, 120)
# Its notes are no change to the program that it explains.
EXPLAINER = "library(explain)"


def shared(op: Op, purpose: cython.int) -> Code:
    """The instruction that all predicates share for this job."""
    return SHARED + 3 * op + purpose


@cfunc
def fill_shared():
    for number in range(3 * EXHAUSTED + 3):
        SHARED[number].op = cast(Op, number // 3)
        SHARED[number].a = number % 3
    shared(SUCCEED, 0).starts_goal = True


fill_shared()


def enter_at(predicate: Predicates, code: Code) -> cython.void:
    """Make every call of the predicate go to this code."""
    predicate.switch = ZERO
    for kind in range(8):
        predicate.entry[kind] = code


def new_clause(cells: Cells, size: Size, head: Cell, body: Size) -> Clauses:
    """A clause that holds a copy of these cells."""
    clause = cast(Clauses, resized(NULL, sizeof(Clause) + (size - 1) * sizeof(Cell)))
    clause.code = NULL
    clause.head, clause.body, clause.size, clause.line, clause.source = head, body, size, 0, 0
    memcpy(clause.cells, cells, size * sizeof(Cell))
    return clause


@cfunc
@exceptval(check=False)
def free_clause(clause: Clauses) -> cython.void:
    if clause.code != NULL:
        release(block_start(clause.code))
    release(clause)


class Holder:
    """Something outside the program that holds atoms, and so must mark them for the sweeper."""

    def mark(self, marked: Bytes, count: Size) -> cython.void:
        pass

    def make_room(self) -> cython.int:
        """Memory is short: free whatever can be computed again."""
        return 0

    def note(self, predicate: Predicates, clause: Clauses, change: cython.int) -> cython.int:
        """For the program's `journal` and `datalog`: a predicate that it follows is about to change."""
        return 0


class Program:
    """All the predicates of one knowledge base, in a hash table by module and functor.

    `host` is what the machine calls out to; see `reasoner.prolog.engine.Engine`.

    Code and plans that are no longer wanted may still be running, so they wait in `graveyard` for the sweeper.
    """

    def __cinit__(self):
        self.atoms = Atoms()
        self.mask = 1023
        self.table = cast(PredicateArray, zeroed((self.mask + 1) * sizeof(Predicates)))
        self.occurs_check = OCCURS_FAIL
        self.registers = 16
        self.graveyard, self.dirty = Area(), Area()
        self.grown, self.dependents, self.wavering, self.spare_tables = [], {}, set(), []
        self.sweep_at = 1 << 20
        self.machines, self.idle, self.holders, self.functions = [], [], [], []
        self.globals, self.templates, self.births = {}, {}, {}
        self.libraries = {"system"}
        self.evaluator = self.system("is", 2)

    def __dealloc__(self):
        for slot in range(self.mask + 1):
            while self.table[slot] != NULL:
                predicate = self.table[slot]
                self.table[slot] = predicate.next
                drop_erased(predicate)
                while predicate.clauses.first != NULL:
                    clause = predicate.clauses.first.clause
                    predicate.clauses.first = clause.link.next
                    free_clause(clause)
                for index in range(predicate.erased_count):
                    free_clause(predicate.erased[index])
                if predicate.plan != NULL:
                    release(block_start(predicate.plan))
                release(predicate.erased)
                release(predicate)
        release(self.table)
        if self.graveyard is not None:
            for index in range(self.graveyard.size):
                release(block_start(cast(Address, self.graveyard.cells[index])))

    def find(self, module: Cell, shape: Cell) -> Predicates:
        return look_up(self, module, shape)

    def obtain(self, module: Cell, shape: Cell) -> Predicates:
        """The predicate, made undefined if it is new."""
        predicate = self.find(module, shape)
        if predicate != NULL:
            return predicate
        if self.predicate_count > self.mask:
            everything = self.all_predicates()
            table = cast(PredicateArray, zeroed(4 * (self.mask + 1) * sizeof(Predicates)))
            release(self.table)
            self.table, self.mask = table, 4 * self.mask + 3
            for number in everything:
                file(self, as_predicate(number))
        predicate = cast(Predicates, zeroed(sizeof(Predicate)))
        predicate.module, predicate.functor, predicate.account = module, shape, cython.address(self.weight)
        if text_of(self.atoms, shape).startswith("$") and text_of(self.atoms, module) in self.libraries:
            predicate.flags = PRIVATE
        enter_at(predicate, shared(PREPARE, 0))
        file(self, predicate)
        self.predicate_count += 1
        self.weight += sizeof(Predicate)
        return predicate

    def named(self, module: str, name: str, arity: Size) -> Predicates:
        return self.obtain(self.atoms.intern(module), functor(self.atoms.intern(name), arity))

    def system(self, name: str, arity: Size) -> Predicates:
        return self.obtain(SYSTEM, functor(self.atoms.intern(name), arity))

    def all_predicates(self) -> list:
        """Their addresses. Predicates are never freed before the program is."""
        found = []
        for slot in range(self.mask + 1):
            predicate = self.table[slot]
            while predicate != NULL:
                found.append(cast(Size, predicate))
                predicate = predicate.next
        return found

    def changed(self, predicate: Predicates) -> cython.int:
        """The predicate's declarations have changed, or what its name stands for."""
        self.rule_changes += 1
        if predicate.mirror != NULL:
            self.datalog.note(predicate, NULL, REDECLARED)
        return self.altered(predicate)

    def announce(self, predicate: Predicates, clause: Clauses, change: cython.int) -> cython.int:
        """Tell those who follow the predicate of a change that is about to be made."""
        if change == REDECLARED:  # This comes first in a predicate's life. No transaction undoes a library's loading.
            predicate.is_library = text_of(self.atoms, predicate.module) in self.libraries
        if self.transacting or predicate.is_relation:
            self.journal.note(predicate, clause, change)
        if clause != NULL:
            self.writes += not predicate.is_library
            self.rule_changes += clause.body != 0
            if predicate.mirror != NULL:
                self.datalog.note(predicate, clause, change)
        return 0

    def altered(self, predicate: Predicates) -> cython.int:
        """Its code and the tables that depend on it are out of date."""
        predicate.calls = 0
        if predicate.flags & WATCHED and not predicate.is_dirty:
            push(self.dirty, cast(Cell, predicate))
            predicate.is_dirty = self.outdated = True
        if self.watches_all and not (predicate.is_library and text_of(self.atoms, predicate.module) == EXPLAINER):
            self.any_change = self.outdated = True
        if predicate.entry[REF].op != PREPARE or predicate.plan != NULL:
            self.bury(predicate.plan)
            predicate.plan = NULL
            predicate.flags &= ~GUARDED
            enter_at(predicate, shared(PREPARE, 0))
        return 0

    def define(self, predicate: Predicates) -> cython.int:
        """From now on the name means this predicate's own clauses, not a built-in's or a library's."""
        if not predicate.flags & DEFINED:
            self.announce(predicate, NULL, REDECLARED)
            if predicate.flags & BYPASSED:
                self.forget_code()
            predicate.flags = predicate.flags & ~BYPASSED | DEFINED
            predicate.target = NULL
            self.stale_reach |= predicate.flags & WATCHED != 0
            self.changed(predicate)
        return 0

    def add(self, predicate: Predicates, clause: Clauses, at_end: bint) -> cython.int:
        self.define(predicate)
        self.announce(predicate, clause, ADDED)
        self.generation += 1
        clause.birth, clause.death = self.generation, forever()
        predicate.count += 1
        if clause.body and not self.stale_reach and not predicate.is_library:
            if self.wavering:
                self.stale_reach = True
            elif predicate.flags & WATCHED:
                key = text_of(self.atoms, predicate.module), text_of(self.atoms, predicate.functor)
                self.grown.append((*key, arity_of(predicate.functor)))
        self.weight += clause_weight(clause)
        insert(predicate, clause, at_end)
        if predicate.is_referenced:
            self.note_birth(predicate, clause)
        return self.altered(predicate)

    def note_birth(self, predicate: Predicates, clause: Clauses) -> cython.int:
        self.births[cast(Size, predicate)][clause.birth] = cast(Size, clause)
        self.weight += BIRTH_BYTES
        return 0

    def clause_born(self, predicate: Predicates, birth: Long) -> Clauses:
        """The clause that a reference names, or NULL if it is erased. A long predicate gets an index for this."""
        link = predicate.clauses.first
        if not predicate.is_referenced and predicate.count > FEW_CLAUSES:
            self.births[cast(Size, predicate)], predicate.is_referenced = {}, True
            while link != NULL:
                self.note_birth(predicate, link.clause)
                link = link.next
            # Those that a transaction may bring back need not be in the chain.
            for index in range(predicate.erased_count):
                if predicate.erased[index].birth not in self.births[cast(Size, predicate)]:
                    self.note_birth(predicate, predicate.erased[index])
        clause: Clauses
        if predicate.is_referenced:
            clause = cast(Clauses, cast(Size, self.births[cast(Size, predicate)].get(birth, 0)))
        else:
            while link != NULL and link.clause.birth != birth:
                link = link.next
            clause = NULL if link == NULL else link.clause
        return clause if clause != NULL and clause.death == forever() else NULL

    def erase(self, predicate: Predicates, clause: Clauses) -> cython.int:
        self.announce(predicate, clause, ERASED)
        if predicate.erased_count == predicate.erased_capacity:
            capacity = 2 * predicate.erased_count + 16
            predicate.erased = cast(ClauseArray, resized(predicate.erased, capacity * sizeof(Clauses)))
            predicate.erased_capacity = capacity
        predicate.erased[predicate.erased_count] = clause
        predicate.erased_count += 1
        self.erased_weight += clause_weight(clause)
        self.generation += 1
        clause.death = self.generation
        predicate.count -= 1
        return self.altered(predicate)

    def erase_all(self, predicate: Predicates, source: Size) -> cython.int:
        """Erase the clauses from one source, or with -1 from any."""
        link = predicate.clauses.first
        while link != NULL:
            if link.clause.death == forever() and (source < 0 or link.clause.source == source):
                self.erase(predicate, link.clause)
            link = link.next
        return 0

    def purge(self, predicate: Predicates) -> cython.int:
        """Free the erased clauses. No call may be walking the predicate's chains."""
        if predicate.is_pinned:
            return 0
        drop_erased(predicate)
        while predicate.erased_count:
            clause = predicate.erased[predicate.erased_count - 1]
            self.bury(clause.code)
            if predicate.is_referenced and self.births[cast(Size, predicate)].pop(clause.birth, 0):
                self.weight -= BIRTH_BYTES
            predicate.erased_count -= 1
            self.weight -= clause_weight(clause)
            self.erased_weight -= clause_weight(clause)
            release(clause)
        release(predicate.erased)
        predicate.erased, predicate.erased_capacity = NULL, 0
        return 0

    def new_block(self, size: Size) -> Address:
        """Memory for code or a plan. It records its size, so that the sweeper can tell what points into it."""
        block = cast(cython.p_Py_ssize_t, zeroed(size + 32))
        block[0] = size
        self.weight += size
        return block + 4

    def bury(self, block: Address) -> cython.int:
        if block != NULL:
            push(self.graveyard, cast(Cell, block))
            self.buried += block_size(block)
        return 0

    def forget_code(self) -> cython.int:
        """Have every clause compiled afresh, because an assumption of the compiler no longer holds."""
        for number in self.all_predicates():
            predicate = as_predicate(number)
            if not predicate.flags & NATIVE:
                self.altered(predicate)
            link = predicate.clauses.first
            while link != NULL:
                self.bury(link.clause.code)
                link.clause.code = NULL
                link = link.next
        return 0


@cfunc
@exceptval(check=False)
def file(program: Program, predicate: Predicates) -> cython.void:
    slot = program.table + (mixed(predicate.module, predicate.functor) >> 40 & program.mask)
    predicate.next = slot[0]
    slot[0] = predicate
