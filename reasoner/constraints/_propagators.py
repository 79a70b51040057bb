"""The default inference: each constraint narrows its variables, until none can.

alldifferent   a fixed term's value leaves the others; within 64 values, so does any that no matching uses (Régin)
linear         each term is bounded by what the others leave; a linear cost also by its sum with a constraint
any other      intervals go up the expression and back down (HC4); with few values left, arcs are revised exactly

Sources: Régin, 1994, for alldifferent; Benhamou and others, 1999, for HC4.

A domain of up to 64 values is one word, so a matching is found with bit operations. In alldifferent(X, Y, Z):

    X {1, 2} = 011     Y {1, 2} = 011     Z {1, 2, 3} = 111

X and Y use up 1 and 2 between them, so no matching gives either to Z, which is left with 100.
"""

import cython
from cython import address, bint, cast, cfunc, declare, inline
from cython.cimports.reasoner.constraints._network import (
    Constraint, Constraints, Nodes, Op, allocate, floor_quotient, possible,
)  # fmt: skip
from cython.cimports.reasoner.constraints._store import (
    State, States, Store, bound, eliminate, load, next_from, position_of, put, remove, revise, take, value_of,
)  # fmt: skip
from cython.cimports.reasoner.core.native._intrinsics import count_bits, lowest_bit
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import BitArray, Bits, Ints, Long, Longs


def schedule(store: Store, number: Long) -> cython.void:
    """Put a constraint in the queue of those to be run."""
    if not store.states[number].queued:
        store.states[number].queued = True
        put(address(store.pending), number)


def propagate(store: Store) -> bint:
    """Run the waiting constraints until none narrows a domain: the fixpoint. False if a domain would be empty."""
    changed, pending = address(store.changed), address(store.pending)
    alive: bint = True
    while changed.head < changed.tail or pending.head < pending.tail:
        spend(store, 8)
        if changed.head < changed.tail:
            number = take(changed)
            variable = store.variables + number
            variable.queued = False
            for place in range(store.first[number], store.first[number + 1] if alive else 0):
                occurrence = store.occurrences + place
                constraint = store.constraints + occurrence.constraint
                if constraint.code or constraint.count > 2:
                    schedule(store, occurrence.constraint)
                if variable.size == 1 and not constraint.code:
                    alive = eliminate(store, occurrence, False)
                    if store.recorder is not None:
                        store.recorder.narrowed(occurrence.constraint, alive)
                    if not alive:
                        break
            continue
        number = take(pending)
        constraint, state = store.constraints + number, store.states + number
        state.queued = False
        if not alive:
            continue
        if not constraint.code:
            alive = match(store, constraint, state)
        elif state.linear:
            alive = bound_sum(store, constraint, state)
            if alive and state.least == state.most:
                alive = revise_few(store, constraint, state)
            for index in range(store.limiter_count if number == store.objective else 0):
                alive = alive and bound_cost(store, store.states + store.limiters[index])
        else:
            alive = bound_expression(store, constraint, state)
        if store.recorder is not None:
            store.recorder.narrowed(number, alive)
        if not alive:
            store.culprit = number
            for index in range(constraint.count):
                store.variables[constraint.variables[index]].weight += 2.0 / constraint.count
    return alive


@cfunc
@inline
@cython.exceptval(check=False)
def bit(index: Long) -> Bits:
    return cast(Bits, 1) << index


@cfunc
@inline
@cython.exceptval(check=False)
def is_resting(store: Store, state: States) -> bint:
    """A costly step that keeps finding nothing is tried less and less often."""
    if not (store.depth and state.rest):
        return False
    state.rest -= 1
    return True


@cfunc
@inline
@cython.exceptval(check=False)
def rest(state: States, fruitful: bint) -> cython.void:
    state.rest = state.pause = 0 if fruitful else min(2 * state.pause + 1, 31)


@cfunc
def match(store: Store, constraint: Constraints, state: States) -> bint:
    """Each open term has a mask of values, counted from the least of them all."""
    terms, masks = declare(Long[64]), declare(Bits[64])
    count: Long = 0
    least: Long = cast(Long, 1) << 62
    most: Long = -least
    store.fuel -= constraint.count
    for index in range(constraint.count):
        variable = store.variables + constraint.variables[index]
        if variable.size > 1:
            terms[count & 63] = index
            count += 1
            least = min(least, value_of(store, variable, variable.low) + constraint.numbers[index])
            most = max(most, value_of(store, variable, variable.high) + constraint.numbers[index])
    if count < 2 or count > most - least + 1 or most - least >= 64:
        return count < 2 or count <= most - least + 1
    once: Bits = 0
    twice: Bits = 0
    for index in range(count):
        variable = store.variables + constraint.variables[terms[index]]
        shift = constraint.numbers[terms[index]] - least
        mask: Bits = 0
        if variable.domain.count <= 64 and variable.domain.table < 0:
            mask = variable.bits[0] >> variable.low << (variable.domain.base + variable.low + shift)
        else:
            position = variable.low
            while position <= variable.high:
                mask |= bit(value_of(store, variable, position) + shift)
                position = next_from(variable, position + 1)
        masks[index] = mask
        twice |= once & mask
        once |= mask
    if count_bits(once) < count:
        return False
    if count_bits(once) == count and once != twice:
        # Every value is needed, so one that only a single term can take is that term's.
        for index in range(count):
            if masks[index] & ~twice:
                value = least + lowest_bit(masks[index] & ~twice) - constraint.numbers[terms[index]]
                if not bound(store, store.variables + constraint.variables[terms[index]], value, value):
                    return False
        return True
    if count < 3 or is_resting(store, state):
        return True
    unused = declare(Bits[64])
    if not find_unused(masks, count, unused):
        rest(state, True)
        return False
    before = store.trail_size
    for index in range(count):
        variable = store.variables + constraint.variables[terms[index]]
        while unused[index]:
            value = least + lowest_bit(unused[index]) - constraint.numbers[terms[index]]
            unused[index] &= unused[index] - 1
            if not remove(store, variable, position_of(store, variable, value)):
                return False
    rest(state, store.trail_size > before)
    return True


@cfunc
@cython.exceptval(check=False)
def find_unused(masks: BitArray, count: Long, unused: BitArray) -> bint:
    """Whether every term can have a value of its own, and which values of each are in no such matching."""
    chosen, owner, reached_by, queue = declare(Long[64]), declare(Long[64]), declare(Long[64]), declare(Long[65])
    taken: Bits = 0
    for start in range(count):
        seen: Bits = 0
        head: Long = 0
        tail: Long = 1
        queue[0] = start
        while not masks[queue[head]] & ~taken:
            fresh: Bits = masks[queue[head]] & ~seen
            seen |= fresh
            while fresh:
                reached_by[lowest_bit(fresh)] = queue[head]
                queue[tail] = owner[lowest_bit(fresh)]
                tail += 1
                fresh &= fresh - 1
            head += 1
            if head == tail:
                return False
        term: Long = queue[head]
        value: Long = lowest_bit(masks[term] & ~taken)
        taken |= bit(value)
        while term != start:
            released = chosen[term]
            chosen[term], owner[value] = value, term
            term, value = reached_by[released], released
        chosen[term], owner[value] = value, term
    # A term may take another's value if that one can move on, by some chain, to a free value or to the one given up.
    reach = declare(Bits[64])
    for term in range(count):
        reach[term] = masks[term]
    for middle in range(count):
        for term in range(count):
            reach[term] |= reach[middle] & -((reach[term] >> chosen[middle]) & 1)
    for term in range(count):
        unused[term] = 0
        for middle in range(count):
            unused[term] |= cast(Bits, not reach[middle] & (~taken | bit(chosen[term]))) << chosen[middle]
        unused[term] &= masks[term]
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
            state.least = 0 if code[at].op == Op.EQUAL else -(cast(Long, 1) << 62)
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
        state.linear = at < 0
        for index in range(constraint.count if state.linear else 0):
            constraint.numbers[index] = totals[constraint.variables[index]]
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
        fits: bint = state.linear and 2 * constraint.count > cost.count and store.limiter_count < 8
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


@cfunc
def bound_cost(store: Store, limiter: States) -> bint:
    """Any positive multiples of the bound and the constraint have a sum that must hold (Lagrange).

    The best are found as for a fractional knapsack: from the cheapest values, give up the least valuable until it fits.
    """
    cost, state, factors = store.constraints + store.objective, store.states + store.objective, limiter.rivals
    excess = limiter.constant - limiter.most
    load(store, cost)
    for index in range(cost.count):
        number = cost.variables[index]
        is_low: bint = cost.numbers[index] > 0 or (not cost.numbers[index] and factors[index] > 0)
        excess += factors[index] * (store.low[number] if is_low else store.high[number])
    rival, last = factors + cost.count, -1
    while excess > 0 and rival[0] >= 0:
        last = rival[0]
        rival += 1
        number = cost.variables[last]
        excess -= max(factors[last], -factors[last]) * (store.high[number] - store.low[number])
    if last < 0 or not -(1 << 30) < state.most < 1 << 30:
        return True
    a, b = max(factors[last], -factors[last]), max(cost.numbers[last], -cost.numbers[last])
    for index in range(cost.count):
        store.combined[index] = a * cost.numbers[index] + b * factors[index]
    both, bounds = declare(Constraint, cost[0]), declare(State, state[0])
    both.numbers = store.combined
    bounds.constant, bounds.most = a * state.constant + b * limiter.constant, a * state.most + b * limiter.most
    return bound_sum(store, address(both), address(bounds))


@cfunc
def bound_sum(store: Store, constraint: Constraints, state: States) -> bint:
    """Bounds consistency for a linear constraint: each term must fit in what the others' extremes leave."""
    low = high = state.constant
    divisor: Long = 0
    fixed: Long = state.constant
    load(store, constraint)
    store.fuel -= constraint.count
    for index in range(constraint.count):
        number, factor = constraint.variables[index], constraint.numbers[index]
        a, b = factor * store.low[number], factor * store.high[number]
        low, high = low + min(a, b), high + max(a, b)
        if a == b:
            fixed += a
        elif state.least == state.most and divisor != 1:
            while factor:
                divisor, factor = factor, divisor % factor
    rise, fall = state.most - low, high - state.least
    if rise < 0 or fall < 0 or (divisor and (state.most - fixed) % divisor):
        return False
    for index in range(constraint.count):
        number, factor = constraint.variables[index], constraint.numbers[index]
        a, b = store.low[number], store.high[number]
        size: Long = max(factor, -factor)
        if size * (b - a) > min(rise, fall):
            up, down = min((rise if factor > 0 else fall) // size, b - a), (fall if factor > 0 else rise) // size
            if not bound(store, store.variables + number, b - min(down, b - a), a + up):
                return False
    return True


@cfunc
def revise_few(store: Store, constraint: Constraints, state: States) -> bint:
    open_count: Long = 0
    combinations: Long = 1
    for index in range(constraint.count):
        size = store.variables[constraint.variables[index]].size
        if size > 1:
            open_count += 1
            combinations *= min(size, 1 << 20)
            if open_count > 2 or combinations * constraint.length > 1 << 14:
                return True
    if not open_count or (open_count == 2 and is_resting(store, state)):
        return True
    before = store.trail_size
    for index in range(constraint.count):
        number = constraint.variables[index]
        if store.variables[number].size > 1 and not revise(store, constraint, number):
            return False
    if open_count == 2:
        rest(state, store.trail_size > before)
    return True


@cfunc
@inline
@cython.exceptval(check=False)
def confine(store: Store, at: Long, least: Long, most: Long) -> cython.void:
    store.node_low[at], store.node_high[at] = max(store.node_low[at], least), min(store.node_high[at], most)


@cfunc
def bound_expression(store: Store, constraint: Constraints, state: States) -> bint:
    """HC4-revise: evaluate the expression upwards on intervals, and then narrow each operand from its parent."""
    load(store, constraint)
    if not possible(store, constraint):
        return False
    lows, highs, code, root = store.node_low, store.node_high, constraint.code, constraint.length - 1
    if lows[root] >= constraint.least and highs[root] <= constraint.most:
        return True
    confine(store, root, constraint.least, constraint.most)
    for at in range(root, -1, -1):
        op, low, high, right = code[at].op, lows[at], highs[at], at - 1
        if low > high:
            return False
        if op == Op.VARIABLE:
            if not bound(store, store.variables + code[at].argument, low, high):
                return False
        elif op == Op.SUM or op == Op.MIN or op == Op.MAX:
            confine_operands(store, code, at)
        elif op == Op.NEGATIVE:
            confine(store, right, -high, -low)
        elif op == Op.ABS:
            confine(store, right, low if lows[right] > -low else -high, -low if highs[right] < low else high)
        elif op == Op.PRODUCT:
            confine_factor(store, at, right, right - code[right].span)
            confine_factor(store, at, right - code[right].span, right)
        elif low == high and (op == Op.AT_MOST or op == Op.EQUAL or op == Op.UNEQUAL):
            left, gap = right - code[right].span, code[at].argument
            if op == Op.AT_MOST:
                if not low:
                    left, right, gap = right, left, 1 - gap
                confine(store, left, lows[left], highs[right] - gap)
                confine(store, right, lows[left] + gap, highs[right])
            elif low == (op == Op.EQUAL):
                confine(store, left, lows[right], highs[right])
                confine(store, right, lows[left], highs[left])
            else:
                if lows[left] == highs[left]:
                    left, right = right, left
                if lows[right] == highs[right]:
                    lows[left] += lows[left] == lows[right]
                    highs[left] -= highs[left] == lows[right]
    return revise_few(store, constraint, state)


@cfunc
@cython.exceptval(check=False)
def confine_factor(store: Store, at: Long, factor: Long, other: Long) -> cython.void:
    low, high, c, d = store.node_low[at], store.node_high[at], store.node_low[other], store.node_high[other]
    if d < 0:
        low, high, c, d = -high, -low, -d, -c
    if 0 < c <= d:
        least = -max(floor_quotient(-low, c), floor_quotient(-low, d))
        confine(store, factor, least, max(floor_quotient(high, c), floor_quotient(high, d)))


@cfunc
@cython.exceptval(check=False)
def confine_operands(store: Store, code: Nodes, at: Long) -> cython.void:
    """Of a sum, a minimum or a maximum. "And" and "or" are the last two."""
    lows, highs, op, before = store.node_low, store.node_high, code[at].op, at - code[at].span
    low, high = lows[at], highs[at]
    rise, fall = high, -low
    # The one operand that can give a minimum or maximum its value; -1 before any is seen, and -2 after several.
    witness: Long = -1
    operand = at - 1
    while operand > before:
        if op == Op.SUM:
            rise, fall = rise - lows[operand], fall + highs[operand]
        elif lows[operand] <= high if op == Op.MIN else highs[operand] >= low:
            witness = operand if witness == -1 else -2
        operand -= code[operand].span
    operand = at - 1
    while operand > before:
        if op == Op.SUM:
            confine(store, operand, highs[operand] - fall, lows[operand] + rise)
        elif operand == witness and not low <= code[at].argument <= high:
            confine(store, operand, low, high)
        elif op == Op.MIN:
            confine(store, operand, low, highs[operand])
        else:
            confine(store, operand, lows[operand], high)
        operand -= code[operand].span
