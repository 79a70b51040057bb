"""The built-ins beneath control: goal bodies, exceptions, findall's bags, global variables and attributes."""

import cython
from cython import NULL, address, cast, cfunc, declare
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._memory import pop, push, reserve, resized
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.compiler._database import strip_module
from cython.cimports.reasoner.prolog.compiler._flatten import invalid_part, is_control
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._copying import copy_into, record_with_attributes, restore
from cython.cimports.reasoner.prolog.runtime._errors import (
    allow_list, instantiation_error, need_atom, refuse, register, type_error,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._state import (
    BINDINGS, CLEANUPS, DEFER, GLOBALS, THROWN, Machine, bind, drop_bag, freeze, level_of, need,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._unify import assign, undo, unify, unify_constant, unify_new
from cython.cimports.reasoner.prolog.store._inert import inert_bit, inert_bits
from cython.cimports.reasoner.prolog.store._program import INLINE, Program
from cython.cimports.reasoner.syntax._cells import (
    HEADER, LIS, NIL, REF, STR, STRING_BIT, Area, Cell, Cells, argument, arguments, deref, functor, functor_of,
    has_functor, is_atom, is_compound, known, name_of, place, pointer, points, relocate, small, small_value, tag,
    text_of,
)  # fmt: skip

from reasoner.syntax.notation import INFIXES, kind_of

COMMA = declare(Cell, functor(known(","), 2))
SEMICOLON = declare(Cell, known(";"))
ARROW = declare(Cell, functor(known("->"), 2))
SOFT_ARROW = declare(Cell, functor(known("*->"), 2))
COLON = declare(Cell, functor(known(":"), 2))
CONS = declare(Cell, known("[|]"))
BANG = declare(Cell, known("!"))
FAILURE = declare(Cell, known("fail"))
CALL_NAME = declare(Cell, known("call"))
USER = declare(Cell, known("user"))
ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
# In place of a backtrackable value that nb_setval/2 has replaced. No term is this cell.
SUPERSEDED = declare(Cell, NIL | STRING_BIT)
# What a global variable takes beside its cells: an area, and an entry in a dictionary.
GLOBAL_BYTES = declare(Size, 160)


@cfunc
def body(m: Machine, a: Cells) -> cython.int:
    """'$body'(Goal, Module, Body): control constructs with call/1 around each leaf, and three-part conditionals.

    One with a cut in it is wrapped in !/1.
    """
    if invalid_part(m, a[0], m.work, False) != HEADER:
        type_error(m, "callable", a[0])
    work = m.work
    floor = work.size
    push(m, a[0])
    root = m.size - 1
    cuts: cython.bint = False
    push(work, root)
    push(work, a[1])
    while work.size > floor:
        module: Cell = pop(work)
        hole = pop(work)
        goal = strip_module(m.cells, m.size, m.cells[hole], address(module))
        if tag(goal) == STR and is_control(functor_of(m.cells, goal)):
            goal = construct(m, goal)
            for cell in range(place(goal) + 1, m.size):
                push(work, cell)
                push(work, module)
        elif goal == BANG:
            cuts = True
        else:
            if has_functor(m.cells, goal, COLON):
                type_error(m, "module", argument(m.cells, goal, 0))
            goal = m.wrap(CALL_NAME, goal if module == USER else m.pair(COLON, module, goal))
        m.cells[hole] = goal
    # Body is a new variable, so it needs no occurs check, which would scan all the goal's arguments.
    goal = m.wrap(BANG, m.cells[root]) if cuts else m.cells[root]
    bind(m, a[2], goal)
    return 1


@cfunc
def construct(m: Machine, goal: Cell) -> Cell:
    shape = functor_of(m.cells, goal)
    left, right = argument(m.cells, goal, 0), argument(m.cells, goal, 1)
    if shape == COMMA:
        return m.pair(COMMA, left, right)
    if shape == ARROW or shape == SOFT_ARROW:
        left, right = goal, FAILURE
    if not (has_functor(m.cells, left, ARROW) or has_functor(m.cells, left, SOFT_ARROW)):
        return m.pair(SEMICOLON, left, right)
    goal = m.structure(name_of(functor_of(m.cells, left)), 3)
    parts = arguments(m.cells, goal)
    parts[0], parts[1], parts[2] = argument(m.cells, left, 0), argument(m.cells, left, 1), right
    return goal


@cfunc
def throw(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) == REF:
        instantiation_error(m)
    record_with_attributes(m, m.ball, a[0])
    return THROWN


@cfunc
def take_ball(m: Machine, a: Cells) -> cython.int:
    size, m.ball.size = m.ball.size, 0
    return size != 0 and unify(m, a[0], restore(m, m.ball.cells, size, m.ball.cells[0]))


# Bags nest in `m.bags` as findall/3 does. The one at `b` has the place of its list's end there, and its list from
# `b + 1` on. At `b - 1` is the bag around it.


@cfunc
def open_bag(m: Machine, a: Cells) -> cython.int:
    if m.atoms.iso:
        allow_list(m, a[0])
    need(m, m.bags, 3)
    push(m.bags, m.bag)
    m.bag = start = m.bags.size
    push(m.bags, start + 1)
    push(m.bags, NIL)
    return unify_constant(m, a[1], small(start))


@cfunc
def add_to_bag(m: Machine, a: Cells) -> cython.int:
    bags, start = m.bags, small_value(a[1])
    need(m, bags, 2)
    item = bags.size
    bags.cells[item], bags.cells[item + 1] = a[0], NIL
    bags.size += 2
    if points(a[0]):
        copy_into(m, bags, item, m.has_attributes)
    bags.cells[bags.cells[start]] = pointer(item, LIS)
    bags.cells[start] = item + 1
    return 1


@cfunc
def close_bag(m: Machine, a: Cells) -> cython.int:
    bags, first = m.bags, small_value(a[0]) + 1
    size = bags.size - first
    reserve(m, size)
    relocate(m.cells + m.size, bags.cells + first, size, (m.size - first) << 3)
    m.size += size
    drop_bag(m)
    return unify_new(m, a[1], m.cells[m.size - size], m.size - size)


@cfunc
def binding_of(m: Machine, key: Cell, root: Size) -> Size:
    """The heap cell with the key's value in the list BINDINGS or GLOBALS, or 0."""
    need_atom(m, key)
    entries = m.cells[root]
    while entries != NIL:
        entry = arguments(m.cells, entries)[0]
        if m.cells[place(entry)] == key:
            return place(entry) + 1
        entries = arguments(m.cells, entries)[1]
    return 0


@cfunc
def set_until_backtracking(m: Machine, a: Cells) -> cython.int:
    cell = binding_of(m, a[0], BINDINGS)
    if cell:
        return assign(m, cell, a[1])
    entries = m.pair(CONS, m.pair(CONS, a[0], a[1]), m.cells[BINDINGS])
    return assign(m, BINDINGS, entries)


@cfunc
def set_for_good(m: Machine, a: Cells) -> cython.int:
    cell = binding_of(m, a[0], BINDINGS)
    if cell:
        assign(m, cell, SUPERSEDED)
    name = text_of(m.atoms, a[0])
    area: Area = m.program.globals.get(name)
    if area is None or points(a[1]) or area.size > 1:
        return store_global(m, name, a[1]) + 1
    area.cells[0] = a[1]
    m.program.inert |= m.inert & inert_bit(a[1])
    return 1


@cfunc
def store_global(m: Machine, name: str, value: Cell) -> cython.int:
    program, copy = m.program, m.scratch
    record_with_attributes(m, copy, value)
    old: Area = program.globals.get(name)
    growth: Size = 8 * copy.size + (GLOBAL_BYTES if old is None else -8 * old.size)
    if growth > 0:
        m.afford(growth)
    area = Area()
    area.cells = cast(Cells, memcpy(resized(NULL, 8 * copy.size), copy.cells, 8 * copy.size))
    area.size = area.capacity = copy.size
    program.globals[name] = area
    program.weight += growth
    if m.inert:
        program.inert |= m.inert & inert_bits(area.cells, area.size)
    program.holds_attributes |= m.has_attributes and holds_attributes(area)
    return 0


@cfunc
def holds_attributes(area: Area) -> cython.bint:
    for cell in range(area.size):
        if area.cells[cell] == ATTRIBUTED:
            return True
    return False


@cfunc
def get_global(m: Machine, a: Cells) -> cython.int:
    cell = binding_of(m, a[0], BINDINGS)
    if cell and m.cells[cell] != SUPERSEDED:
        return unify(m, a[1], m.cells[cell])
    area: Area = m.program.globals.get(text_of(m.atoms, a[0]))
    if area is None:
        refuse(m, "existence_error", ("variable",), a[0])
    if m.program.holds_attributes and not m.has_attributes and holds_attributes(area):
        # Only a query that this one has called through Python can have stored it, and this one is not watching.
        refuse(m, "permission_error", ("access", "constrained_variable"), a[0])
    if not is_compound(area.cells[0]) and not (tag(area.cells[0]) == REF and area.size > 1):
        return unify(m, a[1], restore(m, area.cells, area.size, area.cells[0]))
    return unify(m, a[1], borrow(m, a[0], area))


@cfunc
def borrow(m: Machine, key: Cell, area: Area) -> Cell:
    """A query copies a compound value once, so that reading it again is free and nb_setarg/3 changes it."""
    name = text_of(m.atoms, key)
    cell = binding_of(m, key, GLOBALS)
    if not cell:
        entry = m.pair(CONS, key, NIL)
        entries = m.pair(CONS, entry, m.cells[GLOBALS])
        m.cells[GLOBALS], cell = entries, place(entry) + 1
        m.borrowed = m.borrowed or {}
    if m.borrowed.get(name) is not area:
        value = restore(m, area.cells, area.size, area.cells[0])
        m.cells[cell], m.borrowed[name] = value, area
        freeze(m)
    return m.cells[cell]


def give_back(m: Machine) -> cython.int:
    """Record what nb_setarg/3 has made of the borrowed values, for later queries."""
    undo(m, 0)
    for name, area in m.borrowed.items():
        if m.program.globals.get(name) is area:
            store_global(m, name, m.cells[binding_of(m, m.atoms.intern(name), GLOBALS)])
    return 0


@cfunc
def get_attributes(m: Machine, a: Cells) -> cython.int:
    """get_attrs(Variable, Attributes), which fails unless it has some."""
    if not (m.has_attributes and tag(a[0]) == REF and is_attributed(m.cells, place(a[0]), ATTRIBUTED)):
        return 0
    return deref(m.cells, m.cells[place(a[0]) + 1]) != NIL and unify(m, a[1], m.cells[place(a[0]) + 1])


@cfunc
def put_attributes(m: Machine, a: Cells) -> cython.int:
    """The attributes lie beside the variable, not in its value, so they may mention it."""
    if tag(a[0]) != REF:
        refuse(m, "uninstantiation_error", (), a[0])
    m.watch(2)
    if is_attributed(m.cells, place(a[0]), ATTRIBUTED):
        return assign(m, place(a[0]) + 1, a[1])
    holder = m.structure(name_of(ATTRIBUTED), 2)
    m.cells[place(holder) + 2] = a[1]
    m.marks[place(holder) + 1], m.marked = m.marks[place(a[0])], m.size
    bind(m, a[0], pointer(place(holder) + 1, REF))
    return 1


@cfunc
def cleanups(m: Machine, a: Cells) -> cython.int:
    """'$cleanups'(Old, New) reads and then replaces the pending cleanup goals."""
    return unify(m, a[0], m.cells[CLEANUPS]) and assign(m, CLEANUPS, deref(m.cells, a[1]))


@cfunc
def current_level(m: Machine, a: Cells) -> cython.int:
    return unify_constant(m, a[0], small(level_of(m, m.B)))


@cfunc
def here(m: Machine, a: Cells) -> cython.int:
    """Like any built-in that is run in line, it leaves its own address in `m.P`."""
    return 1


@cfunc
def current_flag(m: Machine, a: Cells) -> cython.int:
    """current_prolog_flag/2, for a flag whose value is an atom and is the same in every module."""
    name = text_of(m.atoms, a[0]) if is_atom(a[0]) else None
    value = None if name is None or name in ("unknown", "double_quotes") else cast(dict, m.program.host.flags).get(name)
    return unify_constant(m, a[1], m.atoms.intern(value)) if type(value) is str else DEFER


@cfunc
def current_operator(m: Machine, a: Cells) -> cython.int:
    """current_op/3, for a given name that is an infix operator or none."""
    if tag(a[0]) != REF or tag(a[1]) != REF or not is_atom(a[2]):
        return DEFER
    name, notation = text_of(m.atoms, a[2]), m.program.notation
    if name in notation.prefix or name in notation.postfix or a[2] == NIL:
        return DEFER
    operator = notation.infix.get(name)
    if operator is None:
        return 0
    kind = m.atoms.intern(kind_of(operator, INFIXES))
    return unify_constant(m, a[0], small(operator[0])) and unify_constant(m, a[1], kind)


def install(program: Program):
    register(program, "current_op", 3, current_operator, 0)
    register(program, "current_prolog_flag", 2, current_flag, 0)
    register(program, "throw", 1, throw, 0)
    register(program, "$rethrow", 1, throw, 0)  # It keeps the backtrace of the throw before.
    register(program, "$here", 0, here, INLINE)
    register(program, "$body", 3, body, INLINE)
    register(program, "$ball", 1, take_ball, INLINE)
    register(program, "$bag_open", 2, open_bag, INLINE)
    register(program, "$bag_add", 2, add_to_bag, INLINE)
    register(program, "$bag_close", 2, close_bag, INLINE)
    register(program, "b_setval", 2, set_until_backtracking, INLINE)
    register(program, "nb_setval", 2, set_for_good, INLINE)
    register(program, "b_getval", 2, get_global, INLINE)
    register(program, "nb_getval", 2, get_global, INLINE)
    register(program, "get_attrs", 2, get_attributes, INLINE)
    register(program, "put_attrs", 2, put_attributes, 0)
    register(program, "$cleanups", 2, cleanups, INLINE)
    register(program, "$choice", 1, current_level, INLINE)
