"""The built-ins of library(clpfd). Those that are not public are described where the library's Prolog calls them.

One that meets something rare, such as a huge number or a copied variable, hands its goal over to resume/2.
"""

import cython
from cython import address, bint, cast, cfunc, declare, inline
from cython.cimports.reasoner.constraints._globals import merge_ranges
from cython.cimports.reasoner.constraints._intervals import Op, endless, huge, is_huge
from cython.cimports.reasoner.constraints._network import Constraints, Kind
from cython.cimports.reasoner.constraints._propagators import activate, add_constraint, add_variable, merge
from cython.cimports.reasoner.constraints._store import (
    NARROWED, Store, Variables, borrow, bound, doubt, remove, restrict, set_long, widen,
)  # fmt: skip
from cython.cimports.reasoner.core.native._memory import pop, push
from cython.cimports.reasoner.core.native._types import Address, Long, Longs, Size
from cython.cimports.reasoner.prolog.clpfd._linking import (
    Link, attach, attribute_of, entered, exported, hand_over, linked, number_in, ranges_of, settle, synchronised,
)  # fmt: skip
from cython.cimports.reasoner.prolog.clpfd._posting import (
    COPIED, DONE, PARTIAL, TOO_BIG, evaluated, operand, post_member, post_pair, relate, survey,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._errors import (
    domain_error, instantiation_error, need_list, type_error,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._state import Builtin, Machine, bind, charge
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._instructions import CALL_BUILTIN, EQUAL, GREATER, LESS
from cython.cimports.reasoner.prolog.store._program import DEFINED, NATIVE, Program, enter_at, shared
from cython.cimports.reasoner.syntax._cells import (
    INT, LIS, NIL, REF, STR, Cell, Cells, argument, arguments, arity_of, deref, functor, has_functor, is_integer, known,
    name_of, small, small_value, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import too_large

from reasoner.constraints import _network

KINDS = {kind.name.lower(): int(kind) for kind in _network.Kind}
RANGE = declare(Cell, functor(known(".."), 2))
UNION = declare(Cell, functor(known("\\/"), 2))
INF = declare(Cell, known("inf"))
SUP = declare(Cell, known("sup"))
CONS = declare(Cell, known("[|]"))
MINUS = declare(Cell, known("-"))
EQUALS = declare(Cell, known("#="))
DIFFERS = declare(Cell, known("#\\="))
BELOW = declare(Cell, known("#<"))
ABOVE = declare(Cell, known("#>"))
AT_MOST = declare(Cell, known("#=<"))
AT_LEAST = declare(Cell, known("#>="))
# The ways to choose a variable, numbered as in labeling.pl.
LEFTMOST = declare(Long, 0)
MOST_CONSTRAINED = declare(Long, 2)
LOWEST = declare(Long, 3)
HIGHEST = declare(Long, 4)


@cfunc
def hand_goal_over(m: Machine, outcome: Long, a: Cells) -> cython.int:
    """The running built-in cannot take these arguments as they are."""
    goal = m.structure(name_of(m.predicate.functor), arity_of(m.predicate.functor))
    for index in range(arity_of(m.predicate.functor)):
        arguments(m.cells, goal)[index] = a[index]
    return hand_over(m, "copied" if outcome == COPIED else "big" if outcome == TOO_BIG else "partial", goal)


@cfunc
def clamped(m: Machine, integer: Cell) -> Long:
    """An integer's value, or an infinity if it is huge."""
    if tag(integer) == INT:
        return small_value(integer)
    if not is_integer(m.cells, integer):
        type_error(m, "integer", integer)
    value = m.number(integer)
    return endless() if value >= huge() else -endless() if value <= -huge() else cast(Long, int(value))


@cfunc
@inline
@cython.exceptval(check=False)
def outcome_of(x: Long, y: Long) -> Long:
    return LESS if x < y else GREATER if x > y else EQUAL


@cfunc
@inline
def compare(m: Machine, a: Cells, relation: Long) -> cython.int:
    """A comparison that must hold. Known integers are compared, or give a variable its value, as by is/2."""
    x, y = declare(Long), declare(Long)
    knows_left: bint = evaluated(m, a[0], address(x), 0)
    knows_right: bint = evaluated(m, a[1], address(y), 0)
    if knows_left and knows_right:
        return relation & outcome_of(x, y) != 0
    other = a[1] if knows_left else a[0]
    if (knows_left or knows_right) and tag(other) == REF and (relation == EQUAL or relation == LESS | GREATER):
        attribute, value = attribute_of(m, other) if m.has_attributes else NIL, x if knows_left else y
        if attribute == NIL and relation == EQUAL:
            return unify_constant(m, other, small(value))
        if tag(attribute) == INT:
            return fix_or_exclude(m, attribute, value, relation == EQUAL)
    return post(m, a, relation)


@cfunc
def fix_or_exclude(m: Machine, attribute: Cell, value: Long, fixes: bint) -> cython.int:
    link: Link = entered(m, False)
    variable = link.store.variables + number_in(m, attribute)
    alive: bint = bound(link.store, variable, value, value) if fixes else remove(link.store, variable, value)
    return settle(m, link) if alive else 0


@cfunc
def post(m: Machine, a: Cells, relation: Long) -> cython.int:
    link: Link = entered(m, True)
    if relation == EQUAL and tag(a[0]) == REF and tag(a[1]) == REF:
        # They are unified. Where one is a plain variable, that wakes nothing.
        kept, lost = (a[1], a[0]) if attribute_of(m, a[0]) == NIL else (a[0], a[1])
        if not linked(m, kept):
            return hand_goal_over(m, COPIED, a)
        kept, lost = deref(m.cells, kept), deref(m.cells, lost)
        if kept != lost:
            bind(m, lost, kept)
        return 1
    outcome = survey(m, link, a[0], a[1])
    if outcome <= PARTIAL:
        outcome = relate(m, link, relation, deref(m.cells, a[0]), deref(m.cells, a[1]), -1)
    return hand_goal_over(m, outcome, a) if outcome > DONE else settle(m, link) if outcome else 0


@cfunc
def equals(m: Machine, a: Cells) -> cython.int:
    return compare(m, a, EQUAL)


@cfunc
def differs(m: Machine, a: Cells) -> cython.int:
    return compare(m, a, LESS | GREATER)


@cfunc
def below(m: Machine, a: Cells) -> cython.int:
    return compare(m, a, LESS)


@cfunc
def above(m: Machine, a: Cells) -> cython.int:
    return compare(m, a, GREATER)


@cfunc
def at_most(m: Machine, a: Cells) -> cython.int:
    return compare(m, a, LESS | EQUAL)


@cfunc
def at_least(m: Machine, a: Cells) -> cython.int:
    return compare(m, a, GREATER | EQUAL)


@cfunc
def truth_variable(m: Machine, link: Link, truth: Cell) -> Long:
    """The store's variable for 0, 1 or a variable, confined to those. It is 0 if that fails."""
    number = operand(m, link, truth)
    return number if bound(link.store, link.store.variables + number, 0, 1) else 0


@cfunc
@inline
@cython.exceptval(check=False)
def is_copy(m: Machine, term: Cell) -> bint:
    return tag(term) == REF and tag(attribute_of(m, term)) == STR


@cfunc
def reify(m: Machine, a: Cells) -> cython.int:
    """'$reify'(Name, Left, Right, Truth, IsGuarded)"""
    relation: Long = EQUAL if a[0] == EQUALS or a[0] == AT_MOST or a[0] == AT_LEAST else 0
    relation |= LESS if a[0] == DIFFERS or a[0] == BELOW or a[0] == AT_MOST else 0
    relation |= GREATER if a[0] == DIFFERS or a[0] == ABOVE or a[0] == AT_LEAST else 0
    x, y = declare(Long), declare(Long)
    if evaluated(m, a[1], address(x), 0) and evaluated(m, a[2], address(y), 0):
        return unify_constant(m, a[3], small(relation & outcome_of(x, y) != 0))
    if tag(a[3]) != REF and a[3] != small(0) and a[3] != small(1):
        return 0
    link: Link = entered(m, True)
    outcome: Long = COPIED if is_copy(m, a[3]) else survey(m, link, a[1], a[2])
    if outcome == DONE or (outcome == PARTIAL and a[4] == small(1)):
        truth = truth_variable(m, link, a[3])
        outcome = relate(m, link, relation, deref(m.cells, a[1]), deref(m.cells, a[2]), truth) if truth else 0
    return hand_goal_over(m, outcome, a) if outcome > DONE else settle(m, link) if outcome else 0


@cfunc
def read_domain(m: Machine, link: Link, domain: Cell) -> bint:
    """Put a domain's ranges in `link.summands`. False if it has huge numbers, which are then not told apart."""
    waiting, ranges = link.waiting, link.summands
    waiting.size = ranges.size = 0
    is_small: bint = True
    push(waiting, domain)
    while waiting.size:
        first = last = part = deref(m.cells, pop(waiting))
        if has_functor(m.cells, part, UNION):
            push(waiting, argument(m.cells, part, 1))
            push(waiting, argument(m.cells, part, 0))
            if waiting.size > m.size:
                too_large()
            continue
        is_range: bint = has_functor(m.cells, part, RANGE)
        if is_range:
            first, last = argument(m.cells, part, 0), argument(m.cells, part, 1)
        if tag(first) == REF or tag(last) == REF:
            instantiation_error(m)
        for side in range(2):
            end = last if side else first
            if not (is_integer(m.cells, end) or (is_range and (end == INF or end == SUP))):
                domain_error(m, "clpfd_domain", domain)
        if first == SUP or last == INF:
            continue
        low = -endless() if first == INF else clamped(m, first)
        high = endless() if last == SUP else clamped(m, last)
        is_small = is_small and (first == INF or not is_huge(low)) and (last == SUP or not is_huge(high))
        if low <= high:
            push(ranges, min(low, huge()))
            push(ranges, max(high, -huge()))
        charge(m, 1)
    ranges.size = 2 * merge_ranges(ranges.cells, ranges.size >> 1)
    return is_small


@cfunc
def confine(m: Machine, link: Link, term: Cell) -> bint:
    """Keep an integer, or a variable that is no copy, to the ranges that have been read."""
    store: Store = link.store
    ranges = link.summands
    if tag(term) != REF:
        value = clamped(m, term)
        for index in range(ranges.size >> 1):
            if ranges.cells[2 * index] <= value <= ranges.cells[2 * index + 1]:
                return True
        return False
    number = linked(m, term)
    store.scratch.size = 0
    for index in range(ranges.size):
        push(store.scratch, ranges.cells[index])
    return restrict(store, store.variables + number, store.scratch.cells, ranges.size >> 1)


@cfunc
def within(m: Machine, a: Cells) -> cython.int:
    """X in Domain"""
    link: Link = entered(m, True)
    if not read_domain(m, link, a[1]):
        return hand_goal_over(m, TOO_BIG, a)
    if is_copy(m, a[0]):
        return hand_goal_over(m, COPIED, a)
    return settle(m, link) if confine(m, link, a[0]) else 0


@cfunc
def check_items(m: Machine, items: Cell) -> Long:
    """Whether a list of integers and variables has copies, or integers that are too big."""
    outcome: Long = DONE
    for _ in range(need_list(m, items)):
        item = argument(m.cells, items, 0)
        if tag(item) == REF:
            outcome = COPIED if is_copy(m, item) else outcome
        elif tag(item) != INT:
            clamped(m, item)
            outcome = max(outcome, TOO_BIG)
        items = argument(m.cells, items, 1)
    return outcome


@cfunc
def all_within(m: Machine, a: Cells) -> cython.int:
    """Xs ins Domain"""
    link: Link = entered(m, True)
    if check_items(m, a[0]) == COPIED:
        return hand_goal_over(m, COPIED, a)
    if not read_domain(m, link, a[1]):
        return hand_goal_over(m, TOO_BIG, a)
    items = a[0]
    while items != NIL:
        if not confine(m, link, argument(m.cells, items, 0)):
            return 0
        items = argument(m.cells, items, 1)
    return settle(m, link)


@cfunc
def reify_within(m: Machine, a: Cells) -> cython.int:
    """'$reify_in'(X, Domain, Truth)"""
    link: Link = entered(m, True)
    if not read_domain(m, link, a[1]):
        return hand_goal_over(m, TOO_BIG, a)
    if tag(a[0]) != REF:
        return unify_constant(m, a[2], small(confine(m, link, a[0])))
    if is_copy(m, a[0]) or is_copy(m, a[2]):
        return hand_goal_over(m, COPIED, a)
    number = linked(m, a[0])
    truth: Long = truth_variable(m, link, a[2]) if tag(a[2]) == REF or tag(a[2]) == INT else 0
    if not (truth and post_member(link, number, link.summands.cells, link.summands.size >> 1, truth, True)):
        return 0
    return settle(m, link)


@cfunc
def apart(m: Machine, a: Cells) -> cython.int:
    """'$apart'(X, Y, Low, High): X - Y is not from one small integer to the other."""
    link: Link = entered(m, True)
    outcome = survey(m, link, a[0], a[1])
    if outcome != DONE:
        return hand_goal_over(m, outcome, a)
    first, second = operand(m, link, a[0]), operand(m, link, a[1])
    low, high = small_value(a[2]), small_value(a[3])
    return settle(m, link) if post_pair(link.store, Kind.APART, first, second, low, high) else 0


@cfunc
def widen_variable(m: Machine, a: Cells) -> cython.int:
    """'$widen'(X, Domain, Wakes): X is no copy. With Wakes 1, its constraints are put to exact arithmetic again."""
    link: Link = entered(m, False)
    read_domain(m, link, a[1])
    if tag(a[0]) != REF or not linked(m, a[0]):
        return 1
    number = linked(m, deref(m.cells, a[0]))
    if a[2] == small(1) or not link.store.variables[number].wide:
        widen(link.store, link.store.variables + number)
    return settle(m, link) if confine(m, link, deref(m.cells, a[0])) else 0


@cfunc
def post_global(m: Machine, a: Cells) -> cython.int:
    """'$global'(Kind, Pairs, Data, Option): for each Goal-Terms, a constraint. They share the integers of `Data`."""
    link: Link = entered(m, True)
    store: Store = link.store
    kind: Long = KINDS[text_of(m.atoms, a[0])]
    outcome, pairs = check_items(m, a[2]), a[1]
    for _ in range(need_list(m, pairs)):
        outcome = max(outcome, check_items(m, argument(m.cells, argument(m.cells, pairs, 0), 1)))
        pairs = argument(m.cells, pairs, 1)
    if outcome != DONE:
        return hand_goal_over(m, outcome, a)
    size, items = need_list(m, a[2]), a[2]
    data = cast(Longs, borrow(store, 8 * size))
    for index in range(size):
        data[index], items = small_value(argument(m.cells, items, 0)), argument(m.cells, items, 1)
    pairs = a[1]
    while pairs != NIL:
        pair, pairs = argument(m.cells, pairs, 0), argument(m.cells, pairs, 1)
        items = argument(m.cells, pair, 1)
        count = need_list(m, items)
        constraint = add_constraint(store, kind, count, count)
        constraint.data, constraint.least, constraint.most = data, 1, small_value(a[3])
        constraint.length = small_value(a[3]) if kind == Kind.TABLE else size
        for index in range(count):
            item, items = argument(m.cells, items, 0), argument(m.cells, items, 1)
            is_constant: bint = tag(item) == INT and not (kind == Kind.ELEMENT and index < 2)
            constraint.numbers[index] = small_value(item) if is_constant else 0
            constraint.variables[index] = 0 if is_constant else operand(m, link, item)
        # The goal is kept as a variable's term, where the collector finds it.
        holder = add_variable(store, 0, 0)
        store.variables[holder].term = argument(m.cells, pair, 0)
        store.states[store.constraint_count - 1].goal = holder
        if kind == Kind.EXACT:
            doubt(store, store.constraint_count - 1)
        if not activate(store, constraint):
            return 0
    return settle(m, link)


@cfunc
def bound_to(m: Machine, a: Cells) -> cython.int:
    """'$fd_woken'(Attribute, Value): a variable of the store has been unified with this value."""
    if tag(a[0]) == STR or is_copy(m, a[1]):
        return hand_over(m, "woken", m.pair(CONS, a[0], a[1]))
    link: Link = entered(m, False)
    store: Store = link.store
    number = small_value(a[0])
    # After a spill, a variable that the store itself bound may have a number that is no longer its own.
    if tag(a[0]) != INT or not 0 < number < store.variable_count:
        return 1
    variable = store.variables + number
    if variable.assigned or (deref(m.cells, variable.term) != a[1] and tag(a[1]) != REF and is_integer(m.cells, a[1])):
        return 1
    if tag(a[1]) != REF:
        value = clamped(m, a[1])
        if not bound(store, variable, value, value):
            return 0
        if is_huge(value):
            set_long(store, address(variable.assigned), True)
            widen(store, variable)
        return settle(m, link)
    attribute = attribute_of(m, a[1])
    if attribute == NIL:
        return attach(m, a[1], number) + 1
    if attribute == a[0]:
        return 1
    set_long(store, address(variable.assigned), True)
    return settle(m, link) if merge(store, number_in(m, attribute), number) else 0


@cfunc
def domain_of(m: Machine, a: Cells) -> cython.int:
    """'$ranges'(X, Ranges, IsSure): X's domain in the store. It is not sure if an end may only seem infinite."""
    if is_copy(m, a[0]):
        return hand_goal_over(m, COPIED, a)
    if tag(a[0]) != REF or attribute_of(m, a[0]) == NIL:
        return 0
    link: Link = synchronised(m)
    number = number_in(m, attribute_of(m, a[0]))
    variable = link.store.variables + number
    is_sure: bint = variable.wide or not (link.store.overflowed and (is_huge(variable.low) or is_huge(variable.high)))
    return unify(m, a[1], ranges_of(m, number)) and unify_constant(m, a[2], small(is_sure))


@cfunc
def is_copied(m: Machine, a: Cells) -> cython.int:
    return is_copy(m, a[0])


@cfunc
def expect(m: Machine, a: Cells) -> cython.int:
    """'$expect'(Count): so many variables and constraints will be posted again, and should not be spilled at once."""
    link: Link = synchronised(m)
    link.spill_at += 4 * small_value(a[0])
    return 1


@cfunc
def export(m: Machine, a: Cells) -> cython.int:
    """'$exported'(X, Attribute): what a copy of X would have."""
    attribute = attribute_of(m, a[0]) if tag(a[0]) == REF else NIL
    if attribute != NIL and tag(attribute) != STR:
        entered(m, False)
        attribute = exported(m, number_in(m, attribute))
    return attribute != NIL and unify(m, a[1], attribute)


@cfunc
@cython.exceptval(check=False)
def weight_of(constraint: Constraints, index: Long) -> Long:
    """An all_distinct has two watches, and a circuit has an all_distinct."""
    if constraint.kind == Kind.ELEMENT:
        return constraint.count - 1 if index < 2 else 2
    if constraint.kind == Kind.OPERATION and (constraint.least == Op.MIN or constraint.least == Op.MAX):
        return 3 if index == 2 else 2
    # The second half of abs(X - Y) #\= C has a `length`.
    return constraint.kind != Kind.CIRCUIT and not (constraint.kind == Kind.DIFFERENT and constraint.length)


@cfunc
@cython.exceptval(check=False)
def degree_of(store: Store, variable: Variables) -> Long:
    """Each constraint counts as often as it does in SWI-Prolog, so that `ffc` chooses the same variables."""
    count: Long = 0
    for event in range(NARROWED + 1):
        each = variable.watches[event]
        while each:
            count += weight_of(store.constraints + each.occurrence.constraint, each.occurrence.index)
            each = each.next
    return count


@cfunc
def degree(m: Machine, a: Cells) -> cython.int:
    """fd_degree(X, Degree)"""
    if is_copy(m, a[0]):
        return hand_goal_over(m, COPIED, a)
    if tag(a[0]) != REF or attribute_of(m, a[0]) == NIL:
        return unify_constant(m, a[1], small(0))
    store: Store = synchronised(m).store
    return unify_constant(m, a[1], small(degree_of(store, store.variables + number_in(m, attribute_of(m, a[0])))))


@cfunc
def select(m: Machine, a: Cells) -> cython.int:
    """'$select'(Variables, Selection, Open, Choice), where `Open` is the list from its first variable on.

    `Choice` is the variable to label, with its ends, as X-(Low-High). It is `[]` if there is none, and left unbound if
    the ends are not small integers.
    """
    store: Store = synchronised(m).store
    items, selection = a[0], small_value(a[1])
    while tag(items) == LIS and tag(argument(m.cells, items, 0)) != REF:
        items = argument(m.cells, items, 1)
    remaining = items
    chosen: Cell = NIL
    best = store.variables
    seen: Size = 0
    while tag(items) == LIS:
        item, items = argument(m.cells, items, 0), argument(m.cells, items, 1)
        seen += 1
        if tag(item) != REF:
            continue
        attribute = attribute_of(m, item)
        if tag(attribute) == STR:
            return hand_goal_over(m, COPIED, a)
        if attribute == NIL:
            return unify(m, a[2], remaining)
        variable = store.variables + number_in(m, attribute)
        if is_huge(variable.low) or is_huge(variable.high):
            return unify(m, a[2], remaining)
        if chosen == NIL or is_better(store, selection, variable, best):
            chosen, best = item, variable
        if selection == LEFTMOST or (selection < MOST_CONSTRAINED and best.size == 2):
            break
    charge(m, seen >> 3)
    if chosen != NIL:
        low = m.long_integer(best.low)
        chosen = m.pair(MINUS, chosen, m.pair(MINUS, low, m.long_integer(best.high)))
    return unify(m, a[2], remaining) and unify(m, a[3], chosen)


@cfunc
@inline
@cython.exceptval(check=False)
def is_better(store: Store, selection: Long, variable: Variables, best: Variables) -> bint:
    if selection == LOWEST or selection == HIGHEST:
        return variable.low < best.low if selection == LOWEST else variable.high > best.high
    if selection == MOST_CONSTRAINED and variable.size == best.size:
        return degree_of(store, variable) > degree_of(store, best)
    return variable.size < best.size


@cfunc
def define(program: Program, module: str, name: str, arity: Size, function: Builtin) -> cython.int:
    predicate = program.named(module, name, arity)
    predicate.flags |= DEFINED | NATIVE
    predicate.function = cast(Address, function)
    enter_at(predicate, shared(CALL_BUILTIN, 0))
    return 0


def install(program: Program, module: str):
    """Give the library's module these built-ins."""
    program.system("$fd_resume", 2).target = program.named(module, "resume", 2)
    define(program, module, "#=", 2, equals)
    define(program, module, "#\\=", 2, differs)
    define(program, module, "#<", 2, below)
    define(program, module, "#>", 2, above)
    define(program, module, "#=<", 2, at_most)
    define(program, module, "#>=", 2, at_least)
    define(program, module, "in", 2, within)
    define(program, module, "ins", 2, all_within)
    define(program, module, "fd_degree", 2, degree)
    define(program, module, "$reify", 5, reify)
    define(program, module, "$reify_in", 3, reify_within)
    define(program, module, "$apart", 4, apart)
    define(program, module, "$widen", 3, widen_variable)
    define(program, module, "$global", 4, post_global)
    define(program, module, "$fd_woken", 2, bound_to)
    define(program, module, "$ranges", 3, domain_of)
    define(program, module, "$exported", 2, export)
    define(program, module, "$is_copy", 1, is_copied)
    define(program, module, "$expect", 1, expect)
    define(program, module, "$select", 4, select)
