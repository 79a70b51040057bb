"""The program's predicates and clauses, as Python sees them. A predicate is named by (module, name, arity)."""

from types import MethodType

from cython import NULL, bint, cast, cfunc
from cython.cimports.reasoner.core.native._memory import reserve
from cython.cimports.reasoner.core.native._types import Long, Size
from cython.cimports.reasoner.prolog.runtime._state import Machine
from cython.cimports.reasoner.prolog.store._chains import Links, Predicates, forever
from cython.cimports.reasoner.prolog.store._instructions import CALL_PYTHON
from cython.cimports.reasoner.prolog.store._program import (
    BYPASSED, DEFINED, DYNAMIC, FOREIGN, NATIVE, PRIVATE, REDECLARED, WATCHED, Program, as_predicate, body_of, enter_at,
    shared,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import Area, Cell, arity_of, functor, name_of, relocate, text_of
from cython.cimports.reasoner.syntax._objects import to_object


@cfunc
def lookup(program: Program, key: tuple) -> Predicates:
    return program.find(program.atoms.intern(key[0]), functor(program.atoms.intern(key[1]), min(key[2], 1 << 20)))


@cfunc
def key_for(program: Program, predicate: Predicates) -> tuple:
    atoms = program.atoms
    return text_of(atoms, predicate.module), text_of(atoms, predicate.functor), arity_of(predicate.functor)


def flags_of(program: Program, key: tuple) -> int:
    predicate = lookup(program, key)
    return 0 if predicate == NULL else predicate.flags


def clause_count(program: Program, key: tuple) -> int:
    predicate = lookup(program, key)
    return 0 if predicate == NULL else predicate.count


def meta_arguments(program: Program, key: tuple) -> int:
    predicate = lookup(program, key)
    return 0 if predicate == NULL else predicate.meta


def imported_from(program: Program, key: tuple):
    predicate = lookup(program, key)
    return None if predicate == NULL or predicate.target == NULL else text_of(program.atoms, predicate.target.module)


def defined(program: Program, name=None) -> list:
    """The defined predicates, or those with one name, in the order of their first clauses."""
    found = []
    wanted: Cell = 0 if name is None else program.atoms.intern(name)
    for number in program.all_predicates():
        predicate = as_predicate(number)
        if predicate.flags & DEFINED and (name is None or name_of(predicate.functor) == wanted):
            first = predicate.clauses.first
            found.append((0 if first == NULL else first.clause.birth, key_for(program, predicate)))
    return [key for _, key in sorted(found)]


def declare_flags(program: Program, key: tuple, flags: int, meta: int = 0):
    predicate = program.named(key[0], key[1], key[2])
    if flags & DEFINED:
        program.define(predicate)
    if flags & ~predicate.flags & ~WATCHED or meta & ~predicate.meta:
        program.announce(predicate, NULL, REDECLARED)
    predicate.flags |= flags
    if meta & ~predicate.meta and not predicate.flags & NATIVE:
        program.changed(predicate)
    predicate.meta |= meta


def link(program: Program, key: tuple, module: str):
    """Let an undefined name stand for the other module's predicate."""
    predicate = program.named(key[0], key[1], key[2])
    if not predicate.flags & DEFINED and module != key[0]:
        if predicate.flags & BYPASSED:
            program.forget_code()
        predicate.target = program.named(module, key[1], key[2])
        program.stale_reach |= predicate.flags & WATCHED != 0
        program.changed(predicate)


def define_function(program: Program, key: tuple, function):
    attach_function(program, program.named(key[0], key[1], key[2]), function)


def define_natives(program: Program, natives: dict):
    """The built-ins that are written in Python, by name and arity. Each is given the program's host first."""
    for (name, arity), function in natives.items():
        attach_function(program, program.named("system", name, arity), MethodType(function, program.host))


@cfunc
def attach_function(program: Program, predicate: Predicates, function):
    program.define(predicate)
    program.changed(predicate)
    program.stale_reach |= predicate.flags & WATCHED != 0
    predicate.flags |= NATIVE | FOREIGN
    predicate.python_function = len(program.functions)
    program.functions.append(function)
    enter_at(predicate, shared(CALL_PYTHON, 0))


def erase(program: Program, key: tuple, source: Size = -1):
    """Erase the predicate's clauses, or just those from one source. Left with none, it is no longer defined."""
    predicate = lookup(program, key)
    if predicate == NULL or predicate.flags & NATIVE:
        return
    before = predicate.count
    program.erase_all(predicate, source)
    if not predicate.count and (source < 0 or (before and not predicate.flags & DYNAMIC)):
        program.announce(predicate, NULL, REDECLARED)
        predicate.flags &= WATCHED | PRIVATE
        program.changed(predicate)
    if not program.machines:
        program.purge(predicate)


def erase_clauses(program: Program, key: tuple, source: Size):
    """Erase the clauses from one source, and leave the predicate's declarations as they are."""
    program.erase_all(lookup(program, key), source)


def sources_of(program: Program, key: tuple) -> dict:
    """Each source that the predicate has clauses from, and whether one of those is a rule."""
    predicate = lookup(program, key)
    found: dict = {}
    walker: Links = NULL if predicate == NULL else predicate.clauses.first
    while walker != NULL:
        if walker.clause.death == forever():
            found[walker.clause.source] = walker.clause.body != 0 or found.get(walker.clause.source, False)
        walker = walker.next
    return found


def clauses_of(program: Program, key: tuple, rules_only: bint = False, since: Long = 0) -> list:
    """Each clause that was added after generation `since`, as (head, body, source, line). A fact's body is "true"."""
    predicate = lookup(program, key)
    found = []
    area = Area(program.atoms)
    walker: Links = NULL if predicate == NULL else predicate.clauses.first
    while walker != NULL:
        clause = walker.clause
        if (clause.body or not rules_only) and clause.death == forever() and clause.birth > since:
            area.size = 0
            reserve(area, clause.size)
            relocate(area.cells, clause.cells, clause.size, 0)
            area.size = clause.size
            variables: dict = {}
            head = to_object(area, clause.head, variables, 1 << 62)
            body = to_object(area, body_of(clause), variables, 1 << 62) if clause.body else "true"
            found.append((head, body, clause.source, clause.line))
        walker = walker.next
    return found


def address_of(program: Program, key: tuple) -> int:
    """The number by which kernels know the predicate."""
    return cast(Size, program.named(key[0], key[1], key[2]))


def key_at(program: Program, number) -> tuple:
    return key_for(program, as_predicate(number))


def forget_code(program: Program):
    program.forget_code()


def forget_marks(program: Program):
    """The occurs check's marks hold only while it is on."""
    m: Machine
    for m in program.machines:
        m.forget_marks()


def global_names(program: Program) -> list:
    return list(program.globals)


def usage(program: Program) -> dict:
    """Counters of the open queries, and of the program."""
    counters = {"inferences": 0, "collections": 0, "heap": 0, "atoms": program.atoms.count, "program": program.weight}
    m: Machine
    for m in program.machines:
        counters["inferences"] += m.inferences + m.tank - m.fuel
        counters["collections"] += m.collections
        counters["heap"] += 8 * m.size
    return counters
