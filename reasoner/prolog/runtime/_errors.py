"""What every built-in starts with: checks of its arguments, ISO's error terms, and its place in the program."""

import cython
from cython import address, cast, declare
from cython.cimports.reasoner.core.native._types import Address, Long, Size, Sizes
from cython.cimports.reasoner.prolog.runtime._state import Builtin, Machine, charge
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._instructions import CALL_BUILTIN, Code
from cython.cimports.reasoner.prolog.store._program import DEFINED, NATIVE, Program, enter_at, shared
from cython.cimports.reasoner.syntax._cells import (
    LIS, NIL, REF, Area, Cell, arguments, arity_of, at, deref, is_atom, is_integer, known, name_of, pointer, small, tag,
)  # fmt: skip

SLASH = declare(Cell, known("/"))


class Thrown(Exception):
    """Its argument is the heap cell of an error's formal term. The machine adds the context."""


def refuse(m: Machine, kind: str, names: tuple, culprit: Cell) -> cython.int:
    """Throw `kind(names…, culprit)`. A culprit of 0 is left out."""
    formal = m.structure(m.atoms.intern(kind), len(names) + (culprit != 0))
    for index in range(len(names)):
        arguments(m.cells, formal)[index] = m.atoms.intern(names[index])
    if culprit:
        arguments(m.cells, formal)[len(names)] = culprit
    raise Thrown(formal)


def instantiation_error(m: Machine) -> cython.int:
    raise Thrown(m.atoms.intern("instantiation_error"))


def type_error(m: Machine, expected: str, culprit: Cell) -> cython.int:
    """An unbound culprit makes it an instantiation error."""
    return instantiation_error(m) if tag(culprit) == REF else refuse(m, "type_error", (expected,), culprit)


def domain_error(m: Machine, expected: str, culprit: Cell) -> cython.int:
    return instantiation_error(m) if tag(culprit) == REF else refuse(m, "domain_error", (expected,), culprit)


def indicator(area: Area, shape: Cell) -> Cell:
    """`Name/Arity`, for a functor."""
    return area.pair(SLASH, name_of(shape), small(arity_of(shape)))


def need_huge_integer(m: Machine, term: Cell) -> Long:
    """For an integer that is no INT cell, a value that is still beyond every size."""
    if not is_integer(m.cells, term):
        type_error(m, "integer", term)
    return cast(Long, 1 if m.number(term) > 0 else -1) << 60


def need_atom(m: Machine, term: Cell) -> cython.int:
    return 0 if is_atom(term) else type_error(m, "atom", term)


def skip_list(m: Machine, term: Cell, length: Sizes) -> Cell:
    """What the list ends in. A cyclic list ends in a list cell."""
    heap = m.cells
    count: Size = 0
    while tag(term) == LIS and count <= m.size:
        # Most lists lie in consecutive cells. Checking that need not wait for each cell to be fetched.
        while at(heap, term, LIS)[1] == term + pointer(2, REF):
            term += pointer(2, REF)
            count += 1
        term = deref(heap, at(heap, term, LIS)[1])
        count += 1
    length[0] = count
    charge(m, count >> 2)
    return term


def need_list(m: Machine, term: Cell) -> Size:
    """The length of a proper list, or else ISO's error."""
    length: Size = 0
    tail = skip_list(m, term, address(length))
    return length if tail == NIL else type_error(m, "list", tail if tag(tail) == REF else term)


def allow_list(m: Machine, term: Cell) -> cython.int:
    """An output argument must be a list or a partial one."""
    length: Size = 0
    tail = skip_list(m, term, address(length))
    return 0 if tail == NIL or tag(tail) == REF else type_error(m, "list", term)


def register_code(program: Program, name: str, arity: Size, entry: Code) -> Predicates:
    """Make a built-in whose calls go straight to this code."""
    predicate = program.system(name, arity)
    predicate.flags |= DEFINED | NATIVE
    enter_at(predicate, entry)
    return predicate


def register(program: Program, name: str, arity: Size, function: Builtin, flags: cython.int) -> cython.int:
    """A built-in that is not INLINE may DEFER to the predicate of its name with `$` before it."""
    predicate = register_code(program, name, arity, shared(CALL_BUILTIN, 0))
    predicate.function = cast(Address, function)
    predicate.flags |= flags
    return 0
