"""The default inference, and Prolog's: each constraint narrows its variables, until none can.

A constraint *watches* each of its variables for an event. A variable that changes waits in a queue, and when its turn
comes it wakes the constraints that watch for what happened. They wait in turn, the costly ones last:

    X ≠ Y          watches for FIXED        and acts at once
    X + Y ≤ Z      watches for BOUNDED      see _sums.py
    a table        watches for NARROWED     see _globals.py; for the rest, _matching.py and _revision.py

A store may be built once from a whole problem, or grow a variable and a constraint at a time. Backtracking then takes
those away again.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, inline, sizeof
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.constraints._globals import bound_element, close_circuit, fit_tasks, reduce_table
from cython.cimports.reasoner.constraints._intervals import endless, is_huge
from cython.cimports.reasoner.constraints._matching import count_values, match
from cython.cimports.reasoner.constraints._network import Constraint, Constraints, Kind, Occurrence, allocate
from cython.cimports.reasoner.constraints._revision import (
    bound_expression, bound_member, bound_operation, keep_apart, revise_few,
)  # fmt: skip
from cython.cimports.reasoner.constraints._store import (
    BOUNDED, FIXED, NARROWED, State, States, Store, Variable, Variables, Watches, announce, borrow, doubt, eliminate,
    grown, make_queue, make_stacks, narrow, put, set_address, set_int, set_long, take, variable_at, watch, widen,
)  # fmt: skip
from cython.cimports.reasoner.constraints._sums import bound_cost, bound_sum, mirror, retally
from cython.cimports.reasoner.core.native._intrinsics import rarely
from cython.cimports.reasoner.core.native._memory import push
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Address, Ints, Long, Longs, Size

# X > Y, Y > X, X > 0 would push two infinite domains upwards for ever. In one propagation, such a domain wakes its
# constraints at most this often.
MOST_MOVES = declare(Long, 8)
FIRST_ROOM = declare(Long, 32)


def schedule(store: Store, number: Long) -> cython.void:
    """Put a constraint in the queue of those to be run."""
    state = store.states + number
    if not (state.queued or state.entailed):
        state.queued = True
        put(
            address(store.costly) if store.constraints[number].kind >= Kind.DISTINCT else address(store.pending), number
        )


def subscribe(store: Store, number: Long) -> cython.int:
    """Have a constraint watch its open variables for the events that matter to it."""
    constraint, state = store.constraints + number, store.states + number
    kind = constraint.kind
    event: Long = NARROWED
    if kind == Kind.DIFFERENT or (kind == Kind.LINEAR and state.differs):
        event = FIXED
    elif kind == Kind.LINEAR or kind == Kind.REIFIED:
        event = NARROWED if state.least == state.most else BOUNDED
    elif kind == Kind.CUMULATIVE or kind == Kind.NO_OVERLAP or kind == Kind.APART:
        event = BOUNDED
    for index in range(constraint.count + (kind == Kind.REIFIED)):
        if variable_at(store, constraint, index).size > 1 or not store.grows:
            watch(store, number, index, event)
            if kind == Kind.DISTINCT:
                watch(store, number, index, FIXED)
    return spend(store, constraint.count)


@cfunc
@inline
def wake(store: Store, each: Watches) -> cython.int:
    while each:
        number: Long = each.occurrence.constraint
        state = store.states + number
        if rarely(state.tally != NULL) and each.occurrence.index < store.constraints[number].count:
            retally(store, store.constraints + number, state, each.occurrence.index)
        schedule(store, number)
        each = each.next
        store.fuel -= 1
    return 0


@cfunc
@inline
def wake_fixed(store: Store, variable: Variables) -> bint:
    """The variable has one value left, which at once leaves those that must differ from it."""
    each = variable.watches[FIXED]
    while each:
        number: Long = each.occurrence.constraint
        kind = store.constraints[number].kind
        if kind == Kind.LINEAR:
            schedule(store, number)
        else:
            alive: bint = eliminate(store, address(each.occurrence), False)
            if store.recorder is not None:
                store.recorder.narrowed(number, alive)
            if not alive:
                return False
        each = each.next
    return True


@cfunc
def heed_vast(store: Store, variable: Variables) -> bint:
    """After a change to a variable that is infinite, or in a store with doubts. False if it should wake nothing."""
    if is_huge(variable.low) or is_huge(variable.high):
        if variable.size == 2 and not variable.wide:
            widen(store, variable)
        if variable.moved_in != store.propagations:
            variable.moved_in, variable.moves = store.propagations, 0
        variable.moves += 1
        if variable.moves > MOST_MOVES:
            return False
    for event in range(NARROWED + 1 if store.exacting else 0):
        each = variable.watches[event]
        while each:
            if store.states[each.occurrence.constraint].exact:
                doubt(store, each.occurrence.constraint)
            each = each.next
    return True


@cfunc
@inline
def run(store: Store, number: Long) -> bint:
    constraint, state = store.constraints + number, store.states + number
    kind = constraint.kind
    if kind == Kind.LINEAR or kind == Kind.REIFIED:
        alive: bint = bound_sum(store, constraint, state)
        if not store.grows:
            if alive and state.least == state.most and (state.tally == NULL or state.tally.open <= 2):
                alive = revise_few(store, constraint, state)
            for index in range(store.limiter_count if number == store.objective else 0):
                alive = alive and bound_cost(store, store.states + store.limiters[index])
        return alive
    if kind == Kind.MEMBER:
        return bound_member(store, constraint, state)
    if kind == Kind.OPERATION:
        return bound_operation(store, constraint, state)
    if kind == Kind.EXPRESSION:
        return bound_expression(store, constraint, state)
    if kind == Kind.APART:
        return keep_apart(store, constraint, state)
    if kind == Kind.DISTINCT:
        return match(store, constraint, state)
    if kind == Kind.ELEMENT:
        return bound_element(store, constraint)
    if kind == Kind.TABLE:
        return reduce_table(store, constraint, state)
    if kind == Kind.CIRCUIT:
        return close_circuit(store, constraint)
    if kind == Kind.CARDINALITY:
        return count_values(store, constraint)
    return kind == Kind.DIFFERENT or kind == Kind.EXACT or fit_tasks(store, constraint)


def propagate(store: Store) -> bint:
    """Run the waiting constraints until none narrows a domain: the fixpoint. False if a domain would be empty."""
    changed, pending, costly = address(store.changed), address(store.pending), address(store.costly)
    store.propagations += 1
    while True:
        spend(store, 8)
        if changed.head < changed.tail:
            number = take(changed)
            variable = store.variables + number
            events, variable.events = variable.events, 0
            if store.grows:
                if variable.size == 1 and variable.term:
                    push(store.fixed, number)
                is_vast: bint = store.exacting or is_huge(variable.low) or is_huge(variable.high)
                if rarely(is_vast) and not heed_vast(store, variable):
                    continue
            if variable.size == 1 and not wake_fixed(store, variable):
                break
            if events != 1 << NARROWED:
                wake(store, variable.watches[BOUNDED])
            wake(store, variable.watches[NARROWED])
            continue
        if pending.head == pending.tail and costly.head == costly.tail:
            return True
        number = take(pending if pending.head < pending.tail else costly)
        store.states[number].queued = False
        alive: bint = run(store, number)
        if store.recorder is not None:
            store.recorder.narrowed(number, alive)
        if not alive:
            store.culprit = number
            constraint = store.constraints + number
            for index in range(0 if store.grows else constraint.count):
                variable_at(store, constraint, index).weight += 2.0 / constraint.count
            break
    clear_queues(store)
    return False


def clear_queues(store: Store) -> cython.void:
    """After a failure or an interruption."""
    while store.changed.head < store.changed.tail:
        store.variables[take(address(store.changed))].events = 0
    while store.pending.head < store.pending.tail:
        store.states[take(address(store.pending))].queued = False
    while store.costly.head < store.costly.tail:
        store.states[take(address(store.costly))].queued = False
    for index in range(store.doubts.size):
        store.states[store.doubts.cells[index]].reported = False
    store.doubts.size = store.fixed.size = 0


def open_store(store: Store) -> cython.int:
    """Make an empty store that grows. Its variable 0 is the number 0, which constant terms use."""
    store.grows, store.depth, store.objective = True, 1, -1
    store.variable_room = store.constraint_room = FIRST_ROOM
    make_stacks(store)
    store.variables = cast(Variables, allocate(store, sizeof(Variable) * FIRST_ROOM))
    store.constraints = cast(Constraints, allocate(store, sizeof(Constraint) * FIRST_ROOM))
    store.states = cast(States, allocate(store, sizeof(State) * FIRST_ROOM))
    make_queue(store, address(store.changed), FIRST_ROOM)
    make_queue(store, address(store.pending), FIRST_ROOM)
    make_queue(store, address(store.costly), FIRST_ROOM)
    return add_variable(store, 0, 0)


@cfunc
def moved(store: Store, old: Address, size: Long) -> Address:
    """An array with twice the room. The trail's places in it move too."""
    new = grown(store, old, size)
    for index in range(store.trail_size):
        change = store.trail + index
        if 0 <= change.place - cast(Size, old) < size:
            change.place += cast(Size, new) - cast(Size, old)
    return new


def add_variable(store: Store, low: Long, high: Long) -> Long:
    """Returns its number. All the variables may move."""
    number = store.variable_count
    if number == store.variable_room:
        make_queue(store, address(store.changed), 2 * number)
        store.variables = cast(Variables, moved(store, store.variables, sizeof(Variable) * number))
        store.variable_room *= 2
    set_long(store, address(store.variable_count), number + 1)
    variable = cast(Variables, memset(store.variables + number, 0, sizeof(Variable)))
    variable.low, variable.high, variable.size, variable.stamp = low, high, high - low + 1, store.stamp
    variable.domain.count, variable.domain.table, variable.domain.order = endless(), -1, -1
    return number


def add_constraint(store: Store, kind: Long, count: Long, numbers: Long) -> Constraints:
    """One with room for `count` variables and so many numbers. The caller fills it in, and then activates it."""
    number = store.constraint_count
    if number == store.constraint_room:
        make_queue(store, address(store.pending), 2 * number)
        make_queue(store, address(store.costly), 2 * number)
        store.constraints = cast(Constraints, grown(store, store.constraints, sizeof(Constraint) * number))
        store.states = cast(States, moved(store, store.states, sizeof(State) * number))
        store.constraint_room *= 2
    set_long(store, address(store.constraint_count), number + 1)
    memset(store.states + number, 0, sizeof(State))
    constraint = cast(Constraints, memset(store.constraints + number, 0, sizeof(Constraint)))
    constraint.kind, constraint.count = kind, count
    constraint.numbers = cast(Longs, borrow(store, 8 * numbers + 4 * count + 4))
    constraint.variables = cast(Ints, constraint.numbers + numbers)
    return constraint


def activate(store: Store, constraint: Constraints) -> bint:
    """A new constraint takes part in the next propagation. False if it fails already."""
    number = constraint - store.constraints
    subscribe(store, number)
    schedule(store, number)
    for index in range(
        constraint.count if constraint.kind == Kind.DIFFERENT or constraint.kind == Kind.DISTINCT else 0
    ):
        occurrence = Occurrence(number, index)
        if variable_at(store, constraint, index).size == 1 and not eliminate(store, address(occurrence), False):
            return False
    return True


def merge(store: Store, kept: Long, lost: Long) -> bint:
    """Two variables have been unified. One takes over the other's constraints."""
    one, other = store.variables + kept, store.variables + lost
    if not narrow(store, one, other.low, other.high) or not mirror(store, other, 1, 0, one):
        return False
    for event in range(NARROWED + 1):
        each = other.watches[event]
        while each:
            number, index = each.occurrence.constraint, each.occurrence.index
            each = each.next
            if not (store.states[number].entailed or substitute(store, number, index, kept, event)):
                return False
    if other.wide:
        widen(store, one)
    announce(store, one, BOUNDED)
    return True


@cfunc
def substitute(store: Store, number: Long, index: Long, kept: Long, event: Long) -> bint:
    """Put a variable in one place of a constraint. In a sum that has it already, the coefficients are added."""
    constraint, state = store.constraints + number, store.states + number
    kind, numbers = constraint.kind, constraint.numbers
    is_summed: bint = (kind == Kind.LINEAR or kind == Kind.REIFIED) and index < constraint.count
    must_differ: bint = kind == Kind.DISTINCT or (kind == Kind.DIFFERENT and not state.goal)
    schedule(store, number)
    if state.tally != NULL:
        set_address(store, address(state.tally), NULL)
    if is_summed and not numbers[index]:
        return True
    for place in range(constraint.count if is_summed or must_differ else 0):
        if place == index or constraint.variables[place] != kept:
            continue
        if must_differ and numbers[place] == numbers[index]:
            return False
        if is_summed and numbers[place] and not is_huge(numbers[place] + numbers[index]):
            set_long(store, numbers + place, numbers[place] + numbers[index])
            set_long(store, numbers + index, 0)
            set_int(store, constraint.variables + index, 0)
            state.scaled = True
            return True
    set_int(store, constraint.variables + index, kept)
    watch(store, number, index, event)
    return spend(store, constraint.count) == 0
