"""Clauses in bulk: from the reader into a batch, and later from the batch, or from Python rows, into the program."""

import cython
from cython import NULL, address, bint, cast, cfunc, declare
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.reasoner.core.native._memory import push, release
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Size
from cython.cimports.reasoner.prolog.compiler._database import (
    add_term, clause_from, is_protected, modifiable, note_source, strip_module,
)  # fmt: skip
from cython.cimports.reasoner.prolog.compiler._flatten import invalid_part
from cython.cimports.reasoner.prolog.runtime._copying import record, restore
from cython.cimports.reasoner.prolog.runtime._errors import register
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._chains import Clauses, Link, Links, chain_of_equals, forever
from cython.cimports.reasoner.prolog.store._inert import inert_bits
from cython.cimports.reasoner.prolog.store._instructions import MAX_ARITY
from cython.cimports.reasoner.prolog.store._program import (
    DEFINED, DYNAMIC, PROTECTED, Holder, Program, as_predicate, clause_weight, mark_atoms, new_clause,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import (
    BOX, HEADER, LIS, NIL, REF, WIDE, Area, Cell, Cells, argument, arguments, arity_of, box_float, box_kind, box_word,
    functor, functor_of, has_functor, is_atom, is_callable, is_compound, is_float, known, name_of, points, tag, text_of,
    value_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._driver import events_of
from cython.cimports.reasoner.syntax._objects import from_object
from cython.cimports.reasoner.syntax._reader import Reader

from reasoner.core.errors import LimitReached, ReadError, ReasonerError
from reasoner.core.sources import Span
from reasoner.syntax.terms import Compound

NECK = declare(Cell, functor(known(":-"), 2))
COLON = declare(Cell, functor(known(":"), 2))
BAR = declare(Cell, functor(known("|"), 2))
MINUS = declare(Cell, functor(known("-"), 2))
COMMA = declare(Cell, functor(known(","), 2))
GRAMMAR_RULE = declare(Cell, functor(known("-->"), 2))
SINGLE_SIDED = declare(Cell, functor(known("=>"), 2))
DIRECTIVE = declare(Cell, functor(known(":-"), 1))
QUESTION = declare(Cell, functor(known("?-"), 1))
TERM_EXPANSION = declare(Cell, functor(known("term_expansion"), 2))
GOAL_EXPANSION = declare(Cell, functor(known("goal_expansion"), 2))
SYSTEM = declare(Cell, known("system"))
END_OF_FILE = declare(Cell, known("end_of_file"))
USER = declare(Cell, known("user"))


class Batch(Holder):
    """Clauses that have been read but not yet added. Until then `birth` is a clause's term, and `death` its module."""

    def __init__(self, program: Program):
        self.program = program
        self.work = Area()
        program.holders.append(self)

    def __len__(self):
        return self.count

    def append(self, clause: Clauses) -> cython.void:
        clause.link = Link(clause, NULL)
        if self.first == NULL:
            self.first = clause
        else:
            self.newest.link.next = address(clause.link)
        self.newest = clause
        self.count += 1

    def take(self) -> Clauses:
        clause = self.first
        self.first = NULL if clause.link.next == NULL else clause.link.next.clause
        self.done += 1
        self.line = clause.line
        return clause

    def mark(self, marked: Bytes, count: Size) -> cython.void:
        mark_atoms(marked, count, address(self.module), 1)
        link: Links = NULL if self.first == NULL else address(self.first.link)
        while link != NULL:
            mark_atoms(marked, count, link.clause.cells, link.clause.size)
            link = link.next

    def discard(self):
        while self.first != NULL:
            release(self.take())
        if self in self.program.holders:
            self.program.holders.remove(self)

    def read(self, reader: Reader, start: Size, keywords: frozenset, singletons: list, checked: bint) -> bool:
        """Take clauses from `start` on. True if it stops at one that the caller must look at, which the reader holds.

        Those are directives, questions, and clauses named by a keyword.
        """
        area = reader.area
        while reader.advance(start):
            start = reader.position
            term = reader.root
            if is_compound(term) or is_atom(term):
                shape = functor_of(area.cells, term)
                if shape == DIRECTIVE or shape == QUESTION or tag(term) == LIS or term == END_OF_FILE:
                    return True
                if keywords and (arity_of(shape) <= 1 or shape in (BAR, MINUS)) and first_word(reader) in keywords:
                    return True
            self.keep(reader, singletons, checked)
            if not self.count & 0xFFF:
                PyErr_CheckSignals()
        return False

    def keep(self, reader: Reader, singletons: list, checked: bint) -> cython.int:
        """Keep the clause that the reader holds."""
        area = reader.area
        term = from_object(area, reader.clause(), {}) if reader.has_dots else reader.root
        fault = self.fault(area, term) if checked else None
        if fault is not None:
            hint = "a rule is written `Head :- Body`" if has_colon(area, term) else None
            raise ReadError(fault, Span(reader.source, reader.start, reader.position), hint)
        if reader.lonely and len(singletons) < 100:
            singletons.extend([item for item in reader.lonely.items() if item[0][0] != "_"])
        module: Cell = 0
        clause = clause_from(area, term, address(module))
        clause.birth, clause.death, clause.line = term, module, reader.line()
        self.append(clause)
        return 0

    def put(self, term, line: Size):
        """Keep a clause that Python has made from the text at this line."""
        area = Area(self.program.atoms)
        root = from_object(area, term, {})
        if (fault := self.fault(area, root)) is not None:
            raise ReadError(fault)
        module: Cell = 0
        clause = clause_from(area, root, address(module))
        clause.birth, clause.death, clause.line = root, module, line
        self.append(clause)

    def fault(self, area: Area, term: Cell) -> str:
        module: Cell = USER
        head = strip_module(area.cells, area.size, term, address(module))
        if has_functor(area.cells, head, NECK):
            if invalid_part(area, argument(area.cells, head, 1), self.work, False) != HEADER:
                return "a goal in this rule is not callable: it must be a name or a compound term"
            head = strip_module(area.cells, area.size, argument(area.cells, head, 0), address(module))
        if not is_callable(head) or has_functor(area.cells, head, COLON):
            return "a clause's head must be a name or a compound term"
        shape = functor_of(area.cells, head)
        if shape == COMMA:
            return "facts are separated by full stops, not commas"
        if arity_of(shape) > MAX_ARITY:
            return f"a predicate may have at most {MAX_ARITY} arguments"
        if shape != GRAMMAR_RULE and is_protected(self.program, module, shape):
            return f"{text_of(area.atoms, shape)}/{arity_of(shape)} is built in, and cannot be redefined"
        return None

    def aim(self, module: str, source: Size, is_open: bint, line: Size = 0):
        """Say where the clauses go. An open source's new predicates are dynamic. `line` is for an expansion's."""
        self.line = line
        self.module, self.source, self.is_open = self.program.atoms.intern(module), source, is_open

    def add_trusted(self) -> bool:
        """Add a library file's clauses, up to the first that needs expansion. True if that is all of them."""
        while self.first != NULL and not needs_expansion(self.first):
            self.add_next(None)
        return self.first == NULL

    def add_next(self, m: Machine) -> cython.int:
        clause = self.take()
        module, shape = clause.death or self.module, functor_of(clause.cells, clause.head)
        predicate = self.last
        if predicate == NULL or predicate.functor != shape or predicate.module != module:
            predicate = self.program.find(module, shape)
            is_new: bint = predicate == NULL or not predicate.flags & DEFINED
            if m is None:
                predicate = self.program.obtain(module, shape)
            else:
                try:
                    predicate = modifiable(m, module, shape, True)
                    note_source(self.program, predicate, self.source, clause.line)
                except BaseException:
                    release(clause)
                    raise
            if is_new and self.is_open:
                predicate.flags |= DYNAMIC
            self.last = predicate
        clause.source = self.source
        return self.program.add(predicate, clause, True)


@cfunc
def first_word(reader: Reader) -> str:
    token = events_of(reader)
    return reader.text[token.start : token.end]


@cfunc
def has_colon(area: Area, term: Cell) -> bint:
    if has_functor(area.cells, term, COMMA):
        term = argument(area.cells, term, 0)
    return has_functor(area.cells, term, COLON)


@cfunc
def needs_expansion(clause: Clauses) -> bint:
    """So does `Module:Head :- Body`, whose body belongs to a module that was not known when it was read.

    And so does a clause for `system`, whose hooks are kept in `user`.
    """
    if clause.death and (clause.body or clause.death == SYSTEM):
        return True
    return has_functor(clause.cells, clause.head, GRAMMAR_RULE) or has_functor(clause.cells, clause.head, SINGLE_SIDED)


@cfunc
def expands(program: Program, module: Cell, clause: Clauses) -> bint:
    hook = program.find(module, TERM_EXPANSION)
    if clause.body and (hook == NULL or not hook.count):
        hook = program.find(module, GOAL_EXPANSION)
    return hook != NULL and hook.count > 0


@cfunc
def next_to_expand(m: Machine, a: Cells) -> cython.int:
    """'$next_to_expand'(Batch, Term) adds clauses up to one that must be expanded first. Term is [] at the end."""
    batch: Batch = m.number(a[0])
    while batch.first != NULL:
        clause = batch.first
        is_hooked: bint = expands(m.program, USER, clause) or expands(m.program, batch.module, clause)
        if needs_expansion(clause) or (batch.source and is_hooked):
            term = restore(m, clause.cells, clause.size, clause.birth)
            release(batch.take())
            return unify(m, a[1], term)
        batch.add_next(m if batch.source else None)
        if not batch.done & 0xFFF:
            charge(m, 0x1000)
            m.afford(0)
    return unify_constant(m, a[1], NIL)


@cfunc
def add_expanded(m: Machine, a: Cells) -> cython.int:
    """'$add_expanded'(Batch, Clause)."""
    batch: Batch = m.number(a[0])
    if batch.source:
        return add_term(m, m.pair(COLON, batch.module, a[1]), True, batch.source, batch.line)
    module: Cell = batch.module
    clause = clause_from(m.scratch, record(m, m.scratch, a[1]), address(module))
    return m.program.add(m.program.obtain(module, functor_of(clause.cells, clause.head)), clause, True) + 1


def add_rows(program: Program, name: str, rows, module_for, as_row, limits, as_set: bint = False) -> int:
    """Add a fact for each row, or none if any row is bad. All rows must have the same length.

    With `as_set`, a row that is there already is passed over. Returns how many were added.

    `module_for(arity)` gives the predicate's module, or raises. `as_row` makes a tuple of a row that is not one.
    """
    batch = Batch(program)
    area = Area(program.atoms)
    arity: Size = -1
    memory: Size = limits.memory
    area.most = memory >> 4
    size: Size = 0
    inert: Bits = 0
    try:
        for row in rows:
            values: tuple = row if type(row) is tuple else as_row(row)
            if arity < 0:
                arity = len(values)
            if len(values) != arity or not 0 < arity <= MAX_ARITY:
                raise ReasonerError(f"row {len(batch) + 1} of {name} has {len(values)} values, not {max(arity, 1)}")
            area.size = 0
            variables: dict = {}
            head = area.structure(program.atoms.intern(name), arity)
            for index in range(arity):
                try:
                    cell = from_object(area, values[index], variables)
                except LimitReached:
                    raise
                except ReasonerError as error:
                    place = f"row {len(batch) + 1} of {name}, column {index + 1}"
                    raise ReasonerError(f"{place}: {error.message}", hint=error.hint) from None
                if is_float(area.cells, cell) and box_float(area.cells, cell) != box_float(area.cells, cell):
                    message = f"row {len(batch) + 1} of {name} has a missing value (NaN) in column {index + 1}"
                    raise ReasonerError(message, hint="drop the row or fill the gap, and make whole numbers int again")
                arguments(area.cells, head)[index] = cell
            inert |= inert_bits(area.cells, area.size)
            clause = new_clause(area.cells, area.size, head, 0)
            clause.death = 0
            batch.append(clause)
            size += clause_weight(clause)
            if not batch.count & 0xFF:
                limits.poll()
            if size + program.weight + program.atoms.weight > memory:
                cast(Holder, program.tables).make_room()
                limits.require(size + program.weight + program.atoms.weight, f"the program with these facts of {name}")
        if arity > 0:
            batch.aim(module_for(arity), 0, True)
        program.inert |= inert
        before = program.generation
        while batch.first != NULL:
            if as_set and equal_fact(program, batch.module, batch.first.cells, batch.first.head, NULL) != NULL:
                release(batch.take())
            else:
                batch.add_next(None)
        return program.generation - before
    finally:
        batch.discard()


@cfunc
def same_term(program: Program, one: Cells, left: Cell, other: Cells, right: Cell) -> bint:
    """Whether two terms in different areas are the same, and ground."""
    pending: list = None
    while True:
        if tag(left) != tag(right) or tag(left) == REF or (not points(left) and left != right):
            return False
        if tag(left) == BOX:
            kind = box_kind(one, left)
            if kind != box_kind(other, right):
                return False
            if box_word(one, left) != box_word(other, right):
                atoms = program.atoms
                if kind <= WIDE or value_of(atoms, box_word(one, left)) != value_of(atoms, box_word(other, right)):
                    return False
        elif points(left):
            if functor_of(one, left) != functor_of(other, right):
                return False
            for index in range(arity_of(functor_of(one, left))):
                part, twin = argument(one, left, index), argument(other, right, index)
                if points(part):
                    pending = pending or []
                    pending.append((part, twin))
                elif part != twin:
                    return False
        if not pending:
            return True
        left, right = pending.pop()


@cfunc
def equal_fact(program: Program, module: Cell, cells: Cells, head: Cell, unwanted: Clauses) -> Clauses:
    """A fact of the program that is the same as this ground one, other than `unwanted`; or NULL."""
    predicate = program.find(module, functor_of(cells, head))
    link: Links = NULL
    if predicate != NULL:
        link = chain_of_equals(predicate, cells, arguments(cells, head)).first
    while link != NULL:
        clause = link.clause
        if clause.death == forever() and not clause.body and clause != unwanted:
            if same_term(program, cells, head, clause.cells, clause.head):
                return clause
        link = link.next
    return NULL


def match_rows(program: Program, key: tuple, rows, most_kept: Size) -> int:
    """How many of these tuples are facts. With `most_kept` 0 those are erased, and with 1 any further copies."""
    predicate = program.named(key[0], key[1], key[2])
    area = Area(program.atoms)
    count: Size = 0
    for row in rows:
        area.size = 0
        head = area.structure(name_of(predicate.functor), len(row))
        for index in range(len(row)):
            cell = from_object(area, row[index], {})
            arguments(area.cells, head)[index] = cell
        first = equal_fact(program, predicate.module, area.cells, head, NULL)
        count += first != NULL
        kept: Clauses = first if most_kept else NULL
        while first != NULL and most_kept <= 1:
            if first != kept:
                program.erase(predicate, first)
            first = equal_fact(program, predicate.module, area.cells, head, kept)
    if predicate.erased_count > 8 + predicate.count // 2 and not program.machines:
        program.purge(predicate)
    return count


def add_clauses(program: Program, key: tuple, clauses: list, are_data: bint = False):
    """Add what `_catalogue.clauses_of` gave. With `are_data`, arithmetic refuses the text and lists in them."""
    predicate = program.named(key[0], key[1], key[2])
    area = Area(program.atoms)
    for head, body, source, line in clauses:
        area.size = 0
        module: Cell = predicate.module
        term = from_object(area, head if body == "true" else Compound(":-", head, body), {})
        clause = clause_from(area, term, address(module))
        clause.source, clause.line = source, line
        predicate.source = source
        if are_data:
            program.inert |= inert_bits(area.cells, area.size)
        program.add(predicate, clause, True)


@cython.final
@cython.cclass
class Image:
    """What a program holds just after the system's files are loaded, so that the next need not read them.

    Cells name atoms by their places, so another program must be given the same `texts` before any of its own.

    `words` has for each predicate its functor, flags, goal arguments and number of clauses; after those, each clause's
    size, head, body and cells.
    """

    texts: list
    words: Area

    def __init__(self, program: Program):
        self.texts, self.words = program.atoms.values[1:], Area()
        for number in program.all_predicates():
            predicate = as_predicate(number)
            if predicate.module != SYSTEM or not (predicate.count or predicate.meta or predicate.flags & PROTECTED):
                continue
            for word in predicate.functor, predicate.flags & (PROTECTED | DYNAMIC), predicate.meta, predicate.count:
                push(self.words, word)
            link: Links = predicate.clauses.first
            while link != NULL:
                for word in link.clause.size, link.clause.head, link.clause.body:
                    push(self.words, word)
                for index in range(link.clause.size):
                    push(self.words, link.clause.cells[index])
                link = link.next

    def give_atoms(self, program: Program):
        for text in self.texts:
            program.atoms.intern(text)

    def give_clauses(self, program: Program):
        word = self.words.cells
        while word < self.words.cells + self.words.size:
            predicate = program.obtain(SYSTEM, word[0])
            predicate.flags |= word[1]
            predicate.meta |= word[2]
            count: Size = word[3]
            word += 4
            for _ in range(count):
                program.add(predicate, new_clause(word + 3, word[0], word[1], word[2]), True)
                word += 3 + word[0]


def install(program: Program):
    register(program, "$next_to_expand", 2, next_to_expand, 0)
    register(program, "$add_expanded", 2, add_expanded, 0)
