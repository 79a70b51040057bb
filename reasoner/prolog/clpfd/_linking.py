"""Ties a query's variables, trail and collector to a constraint store of its own.

A constrained variable has the attribute `clpfd`, which is its number in the store. The store's variable points back at
it, and binds it when one value is left.

The store has its own trail, which follows Prolog's lazily. Its first change after a choice point begins an *epoch*: it
notes its trail's size, and counts the epoch in a heap cell, which Prolog trails like any other.

    marks   | 0 | 57 | 120 |      SOLVER_EPOCH 3        after backtracking the cell says 1, so the store undoes to 57

A number means nothing in another query, or after backtracking. So a *copy* of a variable gets instead the attribute
copied(Ranges, Constraints, Others), from which library/clpfd/residuals.pl posts it all again when it is first used.
Each constraint goes with the first of its open variables, and `Others` leads to those of the rest.

The same frees a store that is full of finished work: every variable is given that attribute, the store is undone to
the last choice point, and the heap's collector takes what nothing reaches. This is a *spill*.
"""

import cython
from cython import address, bint, cast, cfunc, declare, inline
from cython.cimports.reasoner.constraints._intervals import endless
from cython.cimports.reasoner.constraints._network import Constraints, Kind
from cython.cimports.reasoner.constraints._propagators import add_variable, clear_queues, open_store, propagate
from cython.cimports.reasoner.constraints._store import (
    FIXED, NARROWED, Store, next_from, run_end, set_long, undo,
)  # fmt: skip
from cython.cimports.reasoner.core.native._intrinsics import rarely
from cython.cimports.reasoner.core.native._memory import Arena, Vector, push
from cython.cimports.reasoner.core.native._types import Address, Long, Size
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._errors import type_error
from cython.cimports.reasoner.prolog.runtime._state import DEFER, SOLVER_EPOCH, Machine, Solver, bind, charge
from cython.cimports.reasoner.prolog.runtime._unify import assign, unify
from cython.cimports.reasoner.syntax._cells import (
    FUNCTOR, INT, NIL, REF, STR, Cell, Cells, argument, arguments, arity_of, deref, functor, has_functor, known,
    name_of, place, pointer, small, small_value, tag,
)  # fmt: skip

from reasoner.constraints import _network

KIND_NAMES = {int(kind): kind.name.lower() for kind in _network.Kind}
ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
ATT = declare(Cell, functor(known("att"), 3))
CLPFD = declare(Cell, known("clpfd"))
CONS = declare(Cell, known("[|]"))
PAIR = declare(Cell, known("-"))
INF = declare(Cell, known("inf"))
SUP = declare(Cell, known("sup"))
# A unit of work is a few nanoseconds, so this is a poll every millisecond or so.
POLL_INTERVAL = declare(Size, 200_000)
# A spill is thought of when the store has this many variables and constraints, and again each time that they double.
FIRST_SPILL = declare(Long, 1 << 14)
# About what each of those takes, with the room that its array has to grow.
ITEM_BYTES = declare(Long, 500)


class QueryStore(Store):
    """A store that heeds its machine's limits and alarms."""

    def poll(self):
        m: Machine = cast(Machine, self.machine)
        self.fuel = self.interval
        m.solver.weight = self.allocated
        m.afford(0)
        charge(m, 1)
        m.refuel()
        return m.ring()


class Link(Solver):
    """One query's store, and what ties the two together."""

    def __init__(self, m: Machine):
        self.store = QueryStore.__new__(QueryStore)
        self.store.machine, self.store.arena = cast(Address, m), Arena()
        self.store.heed(m.limits, POLL_INTERVAL)
        open_store(self.store)
        self.marks, self.waiting, self.summands, self.definitions = Vector(), Vector(), Vector(), Vector()
        self.epoch_entry, self.spill_at, self.spill_bytes = -1, FIRST_SPILL, m.memory >> 3

    def count_roots(self) -> Size:
        synchronised(cast(Machine, self.store.machine))
        self.epoch_entry = -1
        return self.store.variable_count

    def root(self, index: Size) -> Cells:
        return address(self.store.variables[index].term)

    def portable(self, attributes: Cell) -> Cell:
        m: Machine = cast(Machine, self.store.machine)
        own = own_entry(m, attributes)
        if own == NIL or tag(argument(m.cells, own, 1)) != INT:
            return attributes
        entered(m, False)
        return replaced(m, attributes, exported(m, number_in(m, argument(m.cells, own, 1))))


def synchronised(m: Machine) -> Link:
    """The query's link, with the store taken back as far as Prolog has backtracked."""
    if rarely(m.solver is None):
        m.watch(arity_of(m.predicate.functor))
        m.attributes_from = -1
        m.solver = Link(m)
    link: Link = cast(Link, m.solver)
    epoch = small_value(m.cells[SOLVER_EPOCH])
    if epoch < link.marks.size:
        clear_queues(link.store)
        undo(link.store, link.marks.cells[epoch])
        link.marks.size, link.epoch_entry = epoch, -1
    return link


@cfunc
@inline
@cython.exceptval(check=False)
def load_of(store: Store) -> Long:
    return store.variable_count + store.constraint_count + (store.trail_size >> 4)


def entered(m: Machine, may_spill: bint) -> Link:
    """As `synchronised`, before the store is changed."""
    link: Link = synchronised(m)
    store: Store = link.store
    if link.epoch_entry < m.B.TR:
        entry = m.TR
        assign(m, SOLVER_EPOCH, small(link.marks.size + 1))
        push(link.marks, store.trail_size)
        link.epoch_entry = entry
        store.stamp += 1
        m.watched += m.watched == entry
    if may_spill and rarely(load_of(store) > link.spill_at):
        if m.watched == m.TR and is_worth_spilling(m, link):
            spill(m, link)
        link.spill_at = 2 * load_of(store) + FIRST_SPILL
    link.was_quiet, link.wakes = m.watched == m.TR, False
    return link


@cfunc
@inline
@cython.exceptval(check=False)
def own_entry(m: Machine, attributes: Cell) -> Cell:
    """The link att(clpfd, Value, Rest) of a chain of attributes, or else []."""
    attributes = deref(m.cells, attributes)
    while has_functor(m.cells, attributes, ATT):
        if argument(m.cells, attributes, 0) == CLPFD:
            return attributes
        attributes = argument(m.cells, attributes, 2)
    return NIL


def attribute_of(m: Machine, variable: Cell) -> Cell:
    """An unbound variable's attribute `clpfd`, or [] if it has none."""
    if not is_attributed(m.cells, place(variable), ATTRIBUTED):
        return NIL
    own = own_entry(m, m.cells[place(variable) + 1])
    return NIL if own == NIL else argument(m.cells, own, 1)


def number_in(m: Machine, attribute: Cell) -> Long:
    """A program can put anything in the attribute, so it is checked."""
    if rarely(tag(attribute) != INT or not 0 < small_value(attribute) < cast(Link, m.solver).store.variable_count):
        type_error(m, "clpfd_attribute", attribute)
    return small_value(attribute)


@cfunc
def entry_for(m: Machine, module: Cell, value: Cell, rest: Cell) -> Cell:
    made = m.structure(ATT, 3)
    cells = arguments(m.cells, made)
    cells[0], cells[1], cells[2] = module, value, rest
    return made


@cfunc
def replaced(m: Machine, attributes: Cell, value: Cell) -> Cell:
    """A chain of attributes with this value for `clpfd`, which comes first."""
    first = last = entry_for(m, CLPFD, value, NIL)
    attributes = deref(m.cells, attributes)
    while has_functor(m.cells, attributes, ATT):
        if argument(m.cells, attributes, 0) != CLPFD:
            made = entry_for(m, arguments(m.cells, attributes)[0], arguments(m.cells, attributes)[1], NIL)
            arguments(m.cells, last)[2] = made
            last = made
        attributes = argument(m.cells, attributes, 2)
    return first


@cfunc
def new_holder(m: Machine, number: Long) -> Cell:
    """A new variable that stands for the store's."""
    attributes = entry_for(m, CLPFD, small(number), NIL)
    holder = m.structure(name_of(ATTRIBUTED), 2)
    m.cells[place(holder) + 2] = attributes
    return pointer(place(holder) + 1, REF)


def attach(m: Machine, variable: Cell, number: Long) -> cython.int:
    """Make an unbound variable stand for the store's."""
    store: Store = cast(Link, m.solver).store
    if is_attributed(m.cells, place(variable), ATTRIBUTED):
        assign(m, place(variable) + 1, replaced(m, m.cells[place(variable) + 1], small(number)))
    else:
        holder = new_holder(m, number)
        if m.marks[place(variable)]:
            m.marks[place(holder)], m.marked = m.marks[place(variable)], m.size
        bind(m, variable, holder)
        variable = holder
    return 0 if store.variables[number].term else set_long(store, address(store.variables[number].term), variable)


def linked(m: Machine, variable: Cell) -> Long:
    """An unbound variable's number in the store, where it is put if need be. It is 0 for a copy."""
    attribute = attribute_of(m, variable)
    if attribute != NIL:
        return 0 if tag(attribute) == STR else number_in(m, attribute)
    number = add_variable(cast(Link, m.solver).store, -endless(), endless())
    attach(m, variable, number)
    return number


@cfunc
@inline
@cython.exceptval(check=False)
def is_unbound(m: Machine, term: Cell) -> bint:
    """While a term is being copied, its variables are marked with the tag FUNCTOR."""
    return tag(deref(m.cells, term)) == REF or tag(deref(m.cells, term)) == FUNCTOR


@cfunc
def term_for(m: Machine, number: Long) -> Cell:
    """One that the store made for a part of an expression gets a Prolog variable only now."""
    store: Store = cast(Link, m.solver).store
    variable = store.variables + number
    if variable.size == 1:
        return m.long_integer(variable.low)
    if not variable.term:
        set_long(store, address(variable.term), new_holder(m, number))
    return variable.term


@cfunc
def end_term(m: Machine, end: Long) -> Cell:
    return INF if end <= -endless() else SUP if end >= endless() else m.long_integer(end)


@cfunc
def appended(m: Machine, ends: Cells, item: Cell) -> cython.int:
    """Add to the list whose first and last cells are `ends`."""
    made = m.pair(CONS, item, NIL)
    if ends[0] == NIL:
        ends[0] = made
    else:
        arguments(m.cells, ends[1])[1] = made
    ends[1] = made
    return 0


@cfunc
def range_term(m: Machine, low: Long, high: Long) -> Cell:
    first = end_term(m, low)
    return m.pair(PAIR, first, end_term(m, high))


def ranges_of(m: Machine, number: Long) -> Cell:
    """A domain, as a list of Low-High."""
    variable = cast(Link, m.solver).store.variables + number
    ends = declare(Cell[2])
    ends[0] = NIL
    low = variable.low
    while low <= variable.high:
        high = run_end(variable, low)
        appended(m, ends, range_term(m, low, high))
        low = next_from(variable, high + 1)
    return ends[0]


@cfunc
def described(m: Machine, number: Long) -> Cell:
    """A constraint as a term: goal(Goal), or Kind(Variables, Numbers, Least, Most), which residuals.pl understands."""
    store: Store = cast(Link, m.solver).store
    constraint, state = store.constraints + number, store.states + number
    if state.goal:
        return m.wrap(m.atoms.intern("goal"), store.variables[state.goal].term)
    variables, numbers = declare(Cell[2]), declare(Cell[2])
    variables[0] = numbers[0] = NIL
    kind, least, most = constraint.kind, constraint.least, constraint.most
    for index in range(constraint.count + (kind == Kind.REIFIED)):
        appended(m, variables, term_for(m, constraint.variables[index]))
    for index in range(constraint.length if kind == Kind.MEMBER else 0):
        appended(m, numbers, range_term(m, constraint.numbers[2 * index], constraint.numbers[2 * index + 1]))
    for index in range(
        constraint.count if kind == Kind.DIFFERENT or kind == Kind.LINEAR or kind == Kind.REIFIED else 0
    ):
        appended(m, numbers, m.long_integer(constraint.numbers[index]))
    if kind == Kind.LINEAR or kind == Kind.REIFIED:
        # The relation, as 0 for ≤, 1 for = and 2 for ≠, and the constant.
        least, most = (state.least == state.most) + state.differs, state.constant
    first, second = m.long_integer(least), m.long_integer(most)
    made = m.structure(m.atoms.intern(KIND_NAMES[kind]), 4)
    cells = arguments(m.cells, made)
    cells[0], cells[1], cells[2], cells[3] = variables[0], numbers[0], first, second
    return made


@cfunc
@cython.exceptval(check=False)
def next_open(m: Machine, store: Store, constraint: Constraints, index: Long) -> Long:
    """The constraint's first variable from this one on that has no value, or -1."""
    while index < constraint.count + (constraint.kind == Kind.REIFIED):
        variable = store.variables + constraint.variables[index]
        if variable.size > 1 and (not variable.term or is_unbound(m, variable.term)):
            return index
        index += 1
    return -1


def exported(m: Machine, number: Long) -> Cell:
    """The attribute that a copy of this variable gets."""
    store: Store = cast(Link, m.solver).store
    own, others = NIL, NIL
    for event in range(NARROWED + 1):
        each = store.variables[number].watches[event]
        while each:
            which: Long = each.occurrence.constraint
            constraint, index = store.constraints + which, each.occurrence.index
            each = each.next
            if store.states[which].entailed or (event == FIXED and constraint.kind == Kind.DISTINCT):
                continue
            owner = next_open(m, store, constraint, 0)
            if owner < 0 or constraint.variables[index] != number:
                continue
            is_pairwise: bint = constraint.kind == Kind.DIFFERENT or constraint.kind == Kind.APART
            if owner != index:
                others = m.pair(CONS, term_for(m, constraint.variables[owner]), others)
            elif not is_pairwise or store.states[which].exact or next_open(m, store, constraint, index + 1) >= 0:
                own = m.pair(CONS, described(m, which), own)
    ranges = ranges_of(m, number)
    made = m.structure(m.atoms.intern("copied"), 3)
    cells = arguments(m.cells, made)
    cells[0], cells[1], cells[2] = ranges, own, others
    return made


@cfunc
@cython.exceptval(check=False)
def holder_of(m: Machine, store: Store, number: Long) -> Cell:
    """The unbound Prolog variable whose attribute is this number, or 0."""
    term = deref(m.cells, store.variables[number].term)
    return term if term and tag(term) == REF and attribute_of(m, term) == small(number) else 0


@cfunc
def is_worth_spilling(m: Machine, link: Link) -> bint:
    """Whether most variables have values, or memory is running short. The store must know of every binding."""
    store: Store = link.store
    unsolved: Long = 0
    for number in range(store.variable_count):
        variable = store.variables + number
        if variable.size > 1 and not variable.assigned:
            unsolved += 1
            if variable.term and not holder_of(m, store, number):
                return False
    return 8 * unsolved < store.variable_count or ITEM_BYTES * load_of(store) > link.spill_bytes


@cfunc
def spill(m: Machine, link: Link) -> cython.int:
    store: Store = link.store
    for number in range(store.variable_count):
        if not store.variables[number].assigned:
            term_for(m, number)
    link.waiting.size = 0
    for number in range(store.variable_count):
        if holder_of(m, store, number):
            push(link.waiting, holder_of(m, store, number))
            push(link.waiting, exported(m, number))
    for index in range(link.waiting.size >> 1):
        cell: Size = place(link.waiting.cells[2 * index]) + 1
        assign(m, cell, replaced(m, m.cells[cell], link.waiting.cells[2 * index + 1]))
    # Of the epochs since the last choice point only the first goes on, and it starts again.
    epoch: Long = -1
    for index in range(m.B.TR, m.TR):
        entry = m.trail[index]
        if tag(entry) == STR and arguments(m.cells, entry)[0] == pointer(SOLVER_EPOCH, REF):
            if epoch < 0:
                epoch, link.epoch_entry = small_value(arguments(m.cells, entry)[1]), index
            else:
                m.trail[index] = 0
    undo(store, link.marks.cells[epoch])
    link.marks.size, m.cells[SOLVER_EPOCH], m.watched = epoch + 1, small(epoch + 1), m.TR
    # The older variables are left behind too, and must not be taken for those that a binding has yet to reach.
    for number in range(store.variable_count):
        set_long(store, address(store.variables[number].assigned), True)
    return 0


def hand_over(m: Machine, reason: str, term: Cell) -> cython.int:
    """End a built-in by calling the library's resume(Reason, Term)."""
    m.X[0], m.X[1] = m.atoms.intern(reason), term
    m.predicate = m.program.system("$fd_resume", 2)
    return DEFER


def settle(m: Machine, link: Link) -> cython.int:
    """End a built-in: propagate, and bind the variables that are left with one value."""
    store: Store = link.store
    if not propagate(store):
        return 0
    for index in range(store.fixed.size):
        variable = store.variables + store.fixed.cells[index]
        term, value = deref(m.cells, variable.term), m.long_integer(variable.low)
        if tag(term) == REF:
            own = deref(m.cells, m.cells[place(term) + 1]) if is_attributed(m.cells, place(term), ATTRIBUTED) else NIL
            is_ours: bint = has_functor(m.cells, own, ATT) and argument(m.cells, own, 2) == NIL
            link.wakes |= not (is_ours and argument(m.cells, own, 1) == small(store.fixed.cells[index]))
            bind(m, term, value)
        elif term != value and not unify(m, term, value):
            return 0
    store.fixed.size = 0
    link.weight = store.allocated
    if link.was_quiet and not link.wakes:
        m.watched = m.TR
    if not store.doubts.size:
        return 1
    doubts: Cell = NIL
    for index in range(store.doubts.size):
        doubts = m.pair(CONS, described(m, store.doubts.cells[index]), doubts)
    clear_queues(store)
    return hand_over(m, "doubts", doubts)
