"""The built-ins that add, read and remove clauses.

They keep the logical update view (Lindholm and O'Keefe, 1987): a call sees the clauses that there were when it began.
"""

import cython
from cython import NULL, address, bint, cfunc, declare
from cython.cimports.reasoner.core.native._memory import pop, push
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.compiler._flatten import invalid_part, is_control
from cython.cimports.reasoner.prolog.runtime._copying import record, restore
from cython.cimports.reasoner.prolog.runtime._errors import indicator, refuse, register, register_code, type_error
from cython.cimports.reasoner.prolog.runtime._state import DEFER, Machine, heed_garbage
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._chains import Clauses, Predicates, forever
from cython.cimports.reasoner.prolog.store._inert import inert_bits
from cython.cimports.reasoner.prolog.store._instructions import INSPECT, MAX_ARITY, TO_CALL, TO_READ, TO_RETRACT
from cython.cimports.reasoner.prolog.store._program import (
    DEFINED, DYNAMIC, INLINE, NATIVE, PRIVATE, PROTECTED, Program, new_clause, shared,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import (
    HEADER, INT, NIL, REF, STR, Area, Cell, Cells, argument, arguments, arity_of, deref, functor, functor_of,
    has_functor, is_atom, is_callable, known, moved, name_of, place, pointer, points, small, small_value, tag, text_of,
)  # fmt: skip

COLON = declare(Cell, functor(known(":"), 2))
NECK = declare(Cell, functor(known(":-"), 2))
CALL_NAME = declare(Cell, known("call"))
TRUE = declare(Cell, known("true"))
USER = declare(Cell, known("user"))
SYSTEM = declare(Cell, known("system"))


def strip_module(cells: Cells, size: Size, term: Cell, module: Cells) -> Cell:
    """The term without its `Module:` prefixes. The innermost goes to `module`."""
    term = deref(cells, term)
    while has_functor(cells, term, COLON) and is_atom(argument(cells, term, 0)) and size:
        module[0] = argument(cells, term, 0)
        term = argument(cells, term, 1)
        size -= 1
    return term


def clause_from(area: Area, term: Cell, module: Cells) -> Clauses:
    """A clause with a copy of all the area's cells. A variable that stands as a goal becomes a call/1.

    `module` holds the module that the term is in, or 0 if that is not yet known, and gets the head's.
    """
    head = strip_module(area.cells, area.size, term, module)
    body: Size = 0
    if has_functor(area.cells, head, NECK):
        body = place(head) + 2
        context = module[0]
        head = strip_module(area.cells, area.size, argument(area.cells, head, 0), module)
        if deref(area.cells, area.cells[body]) == TRUE:
            body = 0
        else:
            body = wrap_variables(area, body)
            if module[0] != context and context:
                area.pair(COLON, context, area.cells[body])
                push(area, pointer(area.size - 3, STR))
                body = area.size - 1
    if tag(head) == STR and not arity_of(functor_of(area.cells, head)):
        head = name_of(functor_of(area.cells, head))
    if not points(head):
        push(area, head)  # The sweeper looks only at the cells.
    return new_clause(area.cells, area.size, head, body)


@cfunc
def wrap_variables(area: Area, body: Size) -> Size:
    """Rebuild the body's control constructs if a goal in them is a variable, and return the body's place."""
    work = Area()
    if invalid_part(area, area.cells[body], work, True) == HEADER:
        return body
    push(area, area.cells[body])
    body = area.size - 1
    push(work, body)
    while work.size:
        hole = pop(work)
        goal = deref(area.cells, area.cells[hole])
        if tag(goal) == REF:
            goal = area.wrap(CALL_NAME, goal)
        elif tag(goal) == STR and is_control(functor_of(area.cells, goal)):
            goal = area.pair(functor_of(area.cells, goal), argument(area.cells, goal, 0), argument(area.cells, goal, 1))
            push(work, area.size - 1)
            push(work, area.size - 2)
        area.cells[hole] = goal
    return body


def is_protected(program: Program, module: Cell, shape: Cell) -> bint:
    """Whether a program may not define this predicate."""
    builtin = program.find(SYSTEM, shape)
    return is_control(shape) or shape == COLON or (builtin != NULL and builtin.flags & PROTECTED != 0)


def modifiable(m: Machine, module: Cell, shape: Cell, any_static: bint) -> Predicates:
    """The predicate, made dynamic if it is new. With `any_static`, a program's static predicate will do too."""
    program = m.program
    predicate = program.find(module, shape)
    if predicate != NULL and predicate.flags & DYNAMIC:
        return predicate
    if arity_of(shape) > MAX_ARITY:
        refuse(m, "representation_error", ("max_arity",), 0)
    if predicate != NULL and not predicate.flags & DEFINED and predicate.target != NULL:
        if predicate.target.flags & DYNAMIC:
            return predicate.target
    fixed: bint = predicate != NULL and predicate.flags & DEFINED and (predicate.flags & NATIVE or not any_static)
    if fixed or is_protected(program, module, shape) or text_of(m.atoms, module) in program.libraries:
        refuse(m, "permission_error", ("modify", "static_procedure"), indicator(m, shape))
    predicate = program.obtain(module, shape)
    if not (predicate.flags & DEFINED or any_static):
        predicate.flags |= DYNAMIC
    program.define(predicate)
    return predicate


def note_source(program: Program, predicate: Predicates, source: Size, line: Size) -> cython.int:
    """A file is about to add a clause. If another has added to this predicate, the host may replace its clauses."""
    if predicate.source != source and predicate.count:
        key = text_of(program.atoms, predicate.module), text_of(program.atoms, predicate.functor)
        program.host.redefining((*key, arity_of(predicate.functor)), source, line)
        program.define(predicate)
    predicate.source = source
    return 0


def add_term(m: Machine, term: Cell, at_end: bint, source: Size, line: Size) -> cython.int:
    """Add a clause. One that has a source may join a static predicate."""
    module: Cell = USER
    head = strip_module(m.cells, m.size, term, address(module))
    if has_functor(m.cells, head, NECK):
        body = argument(m.cells, head, 1)
        head = strip_module(m.cells, m.size, argument(m.cells, head, 0), address(module))
        culprit = invalid_part(m, body, m.work, False)
        if culprit != HEADER and is_callable(head):
            type_error(m, "callable", body if m.atoms.iso else culprit)
    if not is_callable(head) or has_functor(m.cells, head, COLON):
        type_error(m, "callable", argument(m.cells, head, 0) if tag(head) == STR else head)
    predicate = modifiable(m, module, functor_of(m.cells, head), source > 0)
    if source:
        note_source(m.program, predicate, source, line)
    module = USER
    root = record(m, m.scratch, term)
    m.afford(8 * m.scratch.size)
    if m.inert:
        m.program.inert |= m.inert & inert_bits(m.scratch.cells, m.scratch.size)
    clause = clause_from(m.scratch, root, address(module))
    clause.source, clause.line = source, line
    return m.program.add(predicate, clause, at_end) + 1


@cfunc
def assertz(m: Machine, a: Cells) -> cython.int:
    return add_term(m, a[0], True, 0, 0)


@cfunc
def asserta(m: Machine, a: Cells) -> cython.int:
    return add_term(m, a[0], False, 0, 0)


@cfunc
def make_dynamic(m: Machine, a: Cells) -> cython.int:
    """'$make_dynamic'(Head): as assert/1 would."""
    module: Cell = USER
    head = strip_module(m.cells, m.size, a[0], address(module))
    if not is_callable(head):
        type_error(m, "callable", head)
    modifiable(m, module, functor_of(m.cells, head), False)
    return 1


def inspected(m: Machine, purpose: cython.int) -> Predicates:
    """The predicate that clause/2 or retract/1 is to walk, if any. The registers get its arguments, then the body."""
    module: Cell = USER
    heap = m.cells
    head = strip_module(heap, m.size, m.X[0], address(module))
    body = deref(heap, m.X[1]) if purpose == TO_READ else TRUE
    if purpose == TO_RETRACT and has_functor(heap, head, NECK):
        body = argument(heap, head, 1)
        head = strip_module(heap, m.size, argument(heap, head, 0), address(module))
    if not is_callable(head):
        type_error(m, "callable", head)
    if purpose == TO_READ and not is_callable(body) and tag(body) != REF:
        type_error(m, "callable", body)
    shape = functor_of(heap, head)
    predicate = m.program.find(module, shape)
    if predicate != NULL and not predicate.flags & DEFINED:
        predicate = predicate.target
    if predicate == NULL and purpose == TO_READ and text_of(m.atoms, module) not in m.program.libraries:
        predicate = m.program.find(USER, shape)
        predicate = predicate if predicate == NULL or predicate.flags & DEFINED else NULL
    if (predicate == NULL or not predicate.flags & DYNAMIC) and not m.predicate.flags & PRIVATE:
        closed: bint = predicate != NULL and (purpose == TO_RETRACT or m.atoms.iso or predicate.flags & NATIVE)
        if closed or is_protected(m.program, module, shape) or (predicate != NULL and predicate.module == SYSTEM):
            names = ("access", "private_procedure") if purpose == TO_READ else ("modify", "static_procedure")
            refuse(m, "permission_error", names, indicator(m, shape))
    if predicate != NULL:
        for index in range(arity_of(shape)):
            m.X[index] = arguments(heap, head)[index]
        m.X[arity_of(shape)] = body
        m.program.registers = max(m.program.registers, arity_of(shape) + 1)
    return predicate


def match(m: Machine, predicate: Predicates, clause: Clauses, purpose: cython.int) -> bint:
    """Unify the registers with a clause as it is stored. One that has only constants is not copied."""
    arity = arity_of(predicate.functor)
    values = arguments(clause.cells, clause.head)
    copied: bint = clause.body != 0
    for index in range(arity):
        if points(values[index]):
            copied = True
        elif not unify_constant(m, m.X[index], values[index]):
            return False
    distance: Cell = restore(m, clause.cells, clause.size, 0) if copied else 0
    for index in range(arity if copied else 0):
        if points(values[index]) and not unify(m, m.X[index], values[index] + distance):
            return False
    if purpose == TO_CALL:
        return True
    m.source, m.line, m.birth = clause.source, clause.line, clause.birth
    if not unify(m, m.X[arity], moved(clause.cells[clause.body], distance) if clause.body else TRUE):
        return False
    if purpose == TO_RETRACT and clause.death == forever():
        m.program.erase(predicate, clause)
        m.tidy(predicate)
        heed_garbage(m)
    return True


@cfunc
def clause_place(m: Machine, a: Cells) -> cython.int:
    return unify_constant(m, a[0], small(m.source)) and unify_constant(m, a[1], small(m.line))


@cfunc
def clause_birth(m: Machine, a: Cells) -> cython.int:
    """The generation in which the clause last read was added. It tells that clause from all others."""
    return unify_constant(m, a[0], small(m.birth))


@cfunc
def generation(m: Machine, a: Cells) -> cython.int:
    return unify_constant(m, a[0], small(m.program.generation))


@cfunc
def owner_of(m: Machine, qualified: Cell) -> Predicates:
    """The predicate of a `Module:Head` that says exactly where it is, or NULL."""
    module: Cell = USER
    head = strip_module(m.cells, m.size, qualified, address(module))
    return m.program.find(module, functor_of(m.cells, head))


@cfunc
def read_born(m: Machine, a: Cells) -> cython.int:
    """'$clause_born'(Module:Head, Birth, Body) reads the clause of that birth, if it is not the system's."""
    predicate = owner_of(m, a[0])
    if predicate == NULL or predicate.module == SYSTEM or tag(a[1]) != INT:
        return 0
    clause = m.program.clause_born(predicate, small_value(a[1]))
    if clause == NULL:
        return 0
    m.source, m.line, m.birth = clause.source, clause.line, clause.birth
    distance = restore(m, clause.cells, clause.size, 0)
    body = moved(clause.cells[clause.body], distance) if clause.body else TRUE
    return unify(m, argument(m.cells, a[0], 1), moved(clause.head, distance)) and unify(m, a[2], body)


@cfunc
def erase_born(m: Machine, a: Cells) -> cython.int:
    """'$erase'(Head, Birth) erases the clause of that birth, static or not. Head names its predicate."""
    predicate = owner_of(m, a[0])
    if predicate == NULL or tag(a[1]) != INT:
        return 0
    clause = m.program.clause_born(predicate, small_value(a[1]))
    if clause == NULL:
        return 0
    m.program.erase(predicate, clause)
    m.tidy(predicate)
    heed_garbage(m)
    return 1


@cfunc
def described(m: Machine, a: Cells) -> cython.int:
    """'$described'(Module, Head, Owner, Flags, Clauses), for a predicate that is defined, built in or already found."""
    shape = functor_of(m.cells, a[1]) if is_callable(a[1]) else type_error(m, "callable", a[1])
    predicate = m.program.find(a[0], shape)
    if predicate != NULL and not predicate.flags & DEFINED:
        predicate = predicate.target
    if predicate == NULL and a[0] == USER:
        predicate = m.program.find(SYSTEM, shape)
    if predicate == NULL or predicate.flags & (DEFINED | PRIVATE) != DEFINED:
        return DEFER
    found: cython.bint = unify_constant(m, a[2], predicate.module) and unify_constant(m, a[3], small(predicate.flags))
    return found and unify_constant(m, a[4], small(predicate.count))


@cfunc
def predicates(m: Machine, a: Cells) -> cython.int:
    """'$predicates'(Module, Name, Arity), for a name in `user` that is not imported."""
    if a[0] != USER or not is_atom(a[1]) or a[1] == NIL or tag(a[2]) != INT or not 0 <= small_value(a[2]) <= MAX_ARITY:
        return DEFER
    predicate = m.program.find(USER, functor(a[1], small_value(a[2])))
    if predicate != NULL and predicate.flags & DEFINED:
        return 1
    return 0 if predicate == NULL or predicate.target == NULL else DEFER


def install(program: Program):
    register(program, "$predicates", 3, predicates, 0)
    register(program, "$described", 5, described, 0)
    register(program, "assertz", 1, assertz, 0)
    register(program, "assert", 1, assertz, 0)
    register(program, "asserta", 1, asserta, 0)
    register(program, "$make_dynamic", 1, make_dynamic, 0)
    register(program, "$clause_place", 2, clause_place, INLINE)
    register(program, "$clause_birth", 1, clause_birth, INLINE)
    register(program, "$generation", 1, generation, INLINE)
    register(program, "$clause_born", 3, read_born, 0)
    register(program, "$erase", 2, erase_born, 0)
    register_code(program, "clause", 2, shared(INSPECT, TO_READ))
    register_code(program, "$clause", 2, shared(INSPECT, TO_READ))
    register_code(program, "retract", 1, shared(INSPECT, TO_RETRACT))
