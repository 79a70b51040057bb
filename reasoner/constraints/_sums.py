"""Linear constraints: each term must fit in what the others' extremes leave (bounds consistency).

    X + 2Y ≤ 7, X in 3..9, Y in 1..9        the sum is at least 5, so it may rise by 2: X in 3..5, Y in 1..2

A long sum keeps a `Tally` of its ends, so that a change to one term costs the same however many there are. A linear
cost is also bounded by its sum with a constraint.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, double, inline, sizeof
from cython.cimports.libc.stdlib import llabs
from cython.cimports.reasoner.constraints._intervals import (
    Interval, Intervals, Op, ceiling_quotient, endless, floor_quotient, huge, is_huge, times,
)  # fmt: skip
from cython.cimports.reasoner.constraints._network import Constraint, Constraints, Kind, allocate
from cython.cimports.reasoner.constraints._store import (
    States, Store, Tallies, Tally, Variables, borrow, bound, doubt, ends_of, entail, has, is_whole, narrow, next_from,
    remove, remove_range, run_end, set_address, set_long, value_of, variable_at,
)  # fmt: skip
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Ints, Long, Longs

# A sum with more terms keeps a tally.
LONG_SUM = declare(Long, 24)
# How many of its widest terms a tally treats apart, such as the variable that names the total.
WIDEST = declare(Long, 4)


@cfunc
@inline
@cython.exceptval(check=False)
def term_of(store: Store, constraint: Constraints, index: Long) -> Interval:
    x, factor = ends_of(store, variable_at(store, constraint, index)), constraint.numbers[index]
    return Interval(factor * x.low, factor * x.high) if factor > 0 else Interval(factor * x.high, factor * x.low)


@cfunc
@inline
@cython.exceptval(check=False)
def vast_term_of(store: Store, constraint: Constraints, index: Long) -> Interval:
    """As `term_of`, where an end may be infinite."""
    x, factor = ends_of(store, variable_at(store, constraint, index)), constraint.numbers[index]
    a, b = times(factor, x.low), times(factor, x.high)
    return Interval(min(a, b, huge()), max(a, b, -huge()))


@cfunc
@inline
@cython.exceptval(check=False)
def measure(store: Store, constraint: Constraints, constant: Long, total: Totals) -> cython.void:
    total[0] = Total(constant, constant, 0, 0, constant, 0, 0, 0, 0)
    store.fuel -= constraint.count
    for index in range(constraint.count):
        term = term_of(store, constraint, index)
        total.low += term.low
        total.high += term.high
        if term.low == term.high:
            total.fixed += term.low
        else:
            total.open += 1
            total.before, total.last, total.width = total.last, index, max(total.width, term.high - term.low)


@cfunc
def measure_vast(store: Store, constraint: Constraints, state: States, total: Totals) -> bint:
    """As `measure`, for a sum that may not fit 62 bits. False if its finite part does not either."""
    total[0] = Total(state.constant, state.constant, 0, 0, state.constant, 0, 0, 0, boundless())
    size: double = llabs(state.constant)
    overflows: bint = False
    fits: bint = True
    store.fuel -= constraint.count
    for index in range(constraint.count):
        variable, term = variable_at(store, constraint, index), vast_term_of(store, constraint, index)
        if variable.size > 1 and constraint.numbers[index]:
            total.open += 1
            total.before, total.last = total.last, index
        else:
            total.fixed += term.low
            fits = fits and term.low == term.high
        if is_huge(term.low) or is_huge(term.high):
            overflows = overflows or not (is_huge(variable.low) or is_huge(variable.high))
        total.no_low += term.low <= -huge()
        total.no_high += term.high >= huge()
        total.low += term.low if term.low > -huge() else 0
        total.high += term.high if term.high < huge() else 0
        fits = fits and max(llabs(total.low), llabs(total.high), llabs(total.fixed)) < endless()
        size += max(-term.low, term.high)
    if size < endless() >> 1:
        set_long(store, address(state.modest), True)
    if overflows or not fits:
        store.overflowed = True
        if total.open < 2 and not state.exact:
            doubt(store, constraint - store.constraints)
    return fits


@cfunc
@inline
def narrow_term(store: Store, constraint: Constraints, index: Long, rise: Long, fall: Long) -> bint:
    """The term may be this far above its least value, and this far below its greatest."""
    variable, size = variable_at(store, constraint, index), llabs(constraint.numbers[index])
    x = ends_of(store, variable)
    if size * (x.high - x.low) <= min(rise, fall):
        return True
    if constraint.numbers[index] < 0:
        rise, fall = fall, rise
    if size != 1:
        rise, fall = rise // size, fall // size
    low, high = x.high - min(fall, x.high - x.low), x.low + min(rise, x.high - x.low)
    return narrow(store, variable, low, high) if store.grows else bound(store, variable, low, high)


@cfunc
def narrow_terms(store: Store, constraint: Constraints, rise: Long, fall: Long) -> bint:
    for index in range(constraint.count):
        if not narrow_term(store, constraint, index, rise, fall):
            return False
    return True


@cfunc
def narrow_vast_terms(store: Store, constraint: Constraints, total: Totals, least: Long, most: Long) -> bint:
    """A term is bounded only where all the others have the end that this needs."""
    for index in range(constraint.count):
        term, factor = vast_term_of(store, constraint, index), constraint.numbers[index]
        if not factor:
            continue
        low, high = -endless(), endless()
        if most < boundless() and total.no_low == (term.low <= -huge()):
            limit: Long = most - total.low + (0 if total.no_low else term.low)
            if factor > 0:
                high = floor_quotient(limit, factor)
            else:
                low = ceiling_quotient(limit, factor)
        if least > -boundless() and total.no_high == (term.high >= huge()):
            limit = least - total.high + (0 if total.no_high else term.high)
            if factor > 0:
                low = ceiling_quotient(limit, factor)
            else:
                high = floor_quotient(limit, factor)
        if not bound(store, variable_at(store, constraint, index), low, high):
            return False
    return True


@cfunc
def make_tally(store: Store, constraint: Constraints, state: States, total: Totals) -> cython.int:
    tally = cast(Tallies, borrow(store, sizeof(Tally)))
    terms = cast(Intervals, borrow(store, sizeof(Interval) * constraint.count))
    tally.low, tally.high, tally.open, tally.width, tally.terms = total.low, total.high, total.open, total.width, terms
    for index in range(constraint.count):
        terms[index] = term_of(store, constraint, index)
        # An insertion sort that keeps only the first few.
        place: Long = min(index, WIDEST)
        while place and width_of(terms[tally.widest[place - 1]]) < width_of(terms[index]):
            if place < WIDEST:
                tally.widest[place] = tally.widest[place - 1]
            place -= 1
        if place < WIDEST:
            tally.widest[place] = index
    return set_address(store, address(state.tally), tally)


@cfunc
@inline
@cython.exceptval(check=False)
def width_of(term: Interval) -> Long:
    return term.high - term.low


def retally(store: Store, constraint: Constraints, state: States, index: Long) -> cython.int:
    """One term of a long sum may have changed."""
    tally, term = state.tally, term_of(store, constraint, index)
    old = tally.terms + index
    if term.low == term.high and old.low != old.high:
        set_long(store, address(tally.open), tally.open - 1)
    if term.low != old.low:
        set_long(store, address(tally.low), tally.low + term.low - old.low)
        set_long(store, address(old.low), term.low)
    if term.high != old.high:
        set_long(store, address(tally.high), tally.high + term.high - old.high)
        set_long(store, address(old.high), term.high)
    return 0


@cfunc
def narrow_tallied(store: Store, constraint: Constraints, tally: Tallies, rise: Long, fall: Long) -> bint:
    """Only the widest terms are looked at, unless another may be too wide."""
    if tally.width <= min(rise, fall):
        for place in range(WIDEST):
            if not narrow_term(store, constraint, tally.widest[place], rise, fall):
                return False
        return True
    store.fuel -= constraint.count
    if not narrow_terms(store, constraint, rise, fall):
        return False
    width: Long = 0
    for index in range(constraint.count):
        own = width_of(term_of(store, constraint, index))
        for place in range(WIDEST if own > width else 0):
            own = 0 if tally.widest[place] == index else own
        width = max(width, own)
    set_long(store, address(tally.width), width)
    return True


@cfunc
@cython.exceptval(check=False)
def can_equal(store: Store, constraint: Constraints, state: States, total: Totals) -> bint:
    """Whether the open terms' coefficients have a divisor in common with what they must add up to."""
    divisor: Long = 0
    for index in range(constraint.count):
        factor = constraint.numbers[index]
        while factor and variable_at(store, constraint, index).size > 1:
            divisor, factor = factor, divisor % factor
        if llabs(divisor) == 1:
            return True
    return not divisor or not (state.most - total.fixed) % divisor


def bound_sum(store: Store, constraint: Constraints, state: States) -> bint:
    """A linear constraint. If it is reified, the variable after its last says whether it holds."""
    total = declare(Total)
    tally = state.tally
    is_tallied: bint = tally != NULL and tally.open > 2
    is_modest: bint = state.modest
    if is_tallied:
        total = Total(tally.low, tally.high, 0, 0, 0, tally.open, 0, 0, boundless())
    elif is_modest:
        measure(store, constraint, state.constant, address(total))
        if constraint.count > LONG_SUM and tally == NULL and not (state.differs and constraint.kind == Kind.LINEAR):
            make_tally(store, constraint, state, address(total))
    elif not measure_vast(store, constraint, state, address(total)):
        return True
    least, most = state.least, state.most
    differs: bint = state.differs
    never: bint = (total.low > most and not total.no_low) or (total.high < least and not total.no_high)
    always: bint = (total.high <= most and not total.no_high) and (
        least == -boundless() or (total.low >= least and not total.no_low)
    )
    # With one term open, an equation holds for at most one value.
    last = variable_at(store, constraint, total.last) if total.open else store.variables
    value: Long = 0
    if least == most and not never:
        if total.open == 1 and store.grows:
            factor, value = constraint.numbers[total.last], most - total.fixed
            never = factor != 1 and value % factor != 0
            value = value if factor == 1 else value // factor
            never = never or not (is_huge(value) or has(last, value))
        elif state.scaled and not is_tallied and constraint.kind == Kind.LINEAR:
            never = not can_equal(store, constraint, state, address(total))
    if constraint.kind == Kind.REIFIED:
        truth = variable_at(store, constraint, constraint.count)
        if never or always:
            value = always != differs
            return narrow(store, truth, value, value) and entail(store, state)
        if truth.size > 1:
            return True
        if not truth.low and least == most:
            differs = not differs
        elif not truth.low:
            least, most = most + 1, boundless()
    elif never or always:
        return always != differs and (not total.open or entail(store, state))
    if differs:
        return total.open > 1 or is_huge(value) or (remove(store, last, value) and entail(store, state))
    rise, fall = most - total.low, total.high - least
    if not is_modest:
        if not narrow_vast_terms(store, constraint, address(total), least, most):
            return False
    elif is_tallied:
        return narrow_tallied(store, constraint, tally, rise, fall)
    elif total.width > min(rise, fall) and not narrow_terms(store, constraint, rise, fall):
        return False
    if total.open == 2 and least == most and store.grows:
        return mirror_pair(store, constraint, total.before, total.last, most - total.fixed)
    return True


@cfunc
@inline
def mirror_pair(store: Store, constraint: Constraints, first: Long, second: Long, total: Long) -> bint:
    """Two terms add up to `total`. The holes of X + Y = c, X - Y = c and aX = Y are passed on."""
    if llabs(constraint.numbers[second]) != 1:
        first, second = second, first
    factor, sign = constraint.numbers[first], constraint.numbers[second]
    source, image = variable_at(store, constraint, first), variable_at(store, constraint, second)
    if (is_whole(source) and is_whole(image)) or llabs(sign) != 1 or (llabs(factor) != 1 and total) or is_huge(total):
        return True
    return mirror(store, source, -factor * sign, total * sign, image)


def mirror(store: Store, source: Variables, factor: Long, offset: Long, image: Variables) -> bint:
    """Where image = factor × source + offset, each loses what matches a gap of the other. A position is a value."""
    last = run_end(source, source.low)
    while last < source.high:
        first = next_from(source, last + 1)
        a, b = times(factor, last), times(factor, first)
        if not (is_huge(a) or is_huge(b) or remove_range(store, image, min(a, b) + offset + 1, max(a, b) + offset - 1)):
            return False
        if source == image:
            return True
        last = run_end(source, first)
        store.fuel -= 1
    last = run_end(image, image.low)
    while last < image.high and source != image:
        first = next_from(image, last + 1)
        a, b = last + 1 - offset, first - 1 - offset
        if factor < 0:
            a, b = b, a
        if not remove_range(store, source, ceiling_quotient(a, factor), floor_quotient(b, factor)):
            return False
        last = run_end(image, first)
        store.fuel -= 1
    return True


def find_linear(store: Store) -> cython.int:
    """Collect each variable's coefficient, in the constraints that are linear."""
    factors, totals = store.node_low, store.low
    for number in range(store.constraint_count):
        constraint, state = store.constraints + number, store.states + number
        code, at = constraint.code, constraint.length - 1
        if not code:
            continue
        spend(store, constraint.length)
        if number == store.objective:
            factors[at] = 1
        elif code[at].op == Op.EQUAL or code[at].op == Op.AT_MOST:
            state.most = -code[at].argument
            state.least = 0 if code[at].op == Op.EQUAL else -boundless()
            at -= 1
            factors[at], factors[at - code[at].span] = -1, 1
        else:
            continue
        for index in range(constraint.count):
            totals[constraint.variables[index]] = 0
        while at >= 0:
            op, factor, operand = code[at].op, factors[at], at - 1
            if op == Op.CONSTANT:
                state.constant += factor * code[at].argument
            elif op == Op.VARIABLE:
                totals[code[at].argument] += factor
            elif op == Op.SUM or op == Op.NEGATIVE:
                while operand > at - code[at].span:
                    factors[operand] = factor if op == Op.SUM else -factor
                    operand -= code[operand].span
            elif op == Op.PRODUCT and code[operand].op == Op.CONSTANT:
                factors[operand], factors[operand - 1] = 0, factor * code[operand].argument
            else:
                break
            at -= 1
        if at < 0:
            constraint.kind, state.modest = Kind.LINEAR, True
            for index in range(constraint.count):
                constraint.numbers[index] = totals[constraint.variables[index]]
                state.scaled |= llabs(constraint.numbers[index]) != 1
    return 0


def find_limiters(store: Store) -> cython.int:
    """The first few linear constraints on most of the cost's variables, and on no others."""
    cost, places = store.constraints + store.objective, store.high
    if not is_modest(store, cost, store.states + store.objective):
        return 0
    store.limiters = cast(Ints, allocate(store, 4 * 8))
    store.combined = cast(Longs, allocate(store, 8 * cost.count))
    for number in range(store.variable_count):
        places[number] = -1
    for index in range(cost.count):
        places[cost.variables[index]] = index
    for number in range(store.objective):
        constraint, state = store.constraints + number, store.states + number
        fits: bint = constraint.kind == Kind.LINEAR and 2 * constraint.count > cost.count and store.limiter_count < 8
        for index in range(constraint.count if fits else 0):
            fits = fits and places[constraint.variables[index]] >= 0
        if not (fits and is_modest(store, constraint, state)):
            continue
        state.rivals = cast(Longs, allocate(store, 16 * cost.count + 8))
        prices = []
        for index in range(constraint.count):
            place, factor = places[constraint.variables[index]], constraint.numbers[index]
            state.rivals[place] = factor
            if factor * cost.numbers[place] < 0:
                prices.append((-cast(cython.double, cost.numbers[place]) / factor, place))
        for index, price in enumerate([*sorted(prices), (0, -1)]):
            state.rivals[cost.count + index] = price[1]
        store.limiters[store.limiter_count] = number
        store.limiter_count += 1
    return 0


@cfunc
def is_modest(store: Store, constraint: Constraints, state: States) -> bint:
    """Whether its sum can be multiplied by another such constraint's coefficient."""
    total: Long = max(state.constant, -state.constant)
    for index in range(constraint.count):
        variable = store.variables + constraint.variables[index]
        size = max(1, -variable.domain.base, value_of(store, variable, variable.domain.count - 1))
        total += size * max(constraint.numbers[index], -constraint.numbers[index])
    return total < 1 << 29


def bound_cost(store: Store, limiter: States) -> bint:
    """Any positive multiples of the bound and the constraint have a sum that must hold (Lagrange).

    The best are found as for a fractional knapsack: from the cheapest values, give up the least valuable until it fits.
    """
    cost, state, factors = store.constraints + store.objective, store.states + store.objective, limiter.rivals
    excess = limiter.constant - limiter.most
    for index in range(cost.count):
        ends = ends_of(store, variable_at(store, cost, index))
        is_low: bint = cost.numbers[index] > 0 or (not cost.numbers[index] and factors[index] > 0)
        excess += factors[index] * (ends.low if is_low else ends.high)
    rival, last = factors + cost.count, -1
    while excess > 0 and rival[0] >= 0:
        last = rival[0]
        rival += 1
        ends = ends_of(store, variable_at(store, cost, last))
        excess -= max(factors[last], -factors[last]) * (ends.high - ends.low)
    if last < 0 or not -(1 << 30) < state.most < 1 << 30:
        return True
    a, b = max(factors[last], -factors[last]), max(cost.numbers[last], -cost.numbers[last])
    for index in range(cost.count):
        store.combined[index] = a * cost.numbers[index] + b * factors[index]
    both, total = declare(Constraint, cost[0]), declare(Total)
    both.numbers = store.combined
    measure(store, address(both), a * state.constant + b * limiter.constant, address(total))
    rise: Long = a * state.most + b * limiter.most - total.low
    return rise >= 0 and narrow_terms(store, address(both), rise, boundless())
