"""Propagation through an expression: the revision of one arc, and intervals that go up it and back down.

Revision is the step of AC-3 (Mackworth, 1977): a value stays if some values of the other variables go with it. HC4
(Benhamou and others, 1999) finds each node's interval from its operands', and then narrows theirs from its own:

    X + Y ≤ 4, X and Y in 2..9        up: the sum is 4..18        down: it is 4..4, so X and Y are 2..2

A constraint that is one operator on variables, Z = X op Y, takes the same two steps without any code.
"""

import cython
from cython import address, bint, cfunc, inline
from cython.cimports.reasoner.constraints._intervals import Interval, Op, backward, endless, forward, is_huge
from cython.cimports.reasoner.constraints._network import Constraints, Nodes, possible
from cython.cimports.reasoner.constraints._store import (
    States, Store, Variables, bound, cut_out, ends_of, entail, has, is_whole, meets, next_from, position_of,
    previous_from, remove, remove_range, restrict, run_end, value_of, variable_at,
)  # fmt: skip
from cython.cimports.reasoner.constraints._sums import mirror
from cython.cimports.reasoner.core.native._memory import push
from cython.cimports.reasoner.core.native._types import Long


@cfunc
@inline
@cython.exceptval(check=False)
def set_interval(store: Store, number: Long, low: Long, high: Long) -> cython.void:
    variable = store.variables + number
    store.low[number], store.high[number] = value_of(store, variable, low), value_of(store, variable, high)


def load(store: Store, constraint: Constraints) -> cython.void:
    """Make the intervals of the constraint's variables those of their domains."""
    for index in range(constraint.count):
        number = constraint.variables[index]
        set_interval(store, number, store.variables[number].low, store.variables[number].high)


@cfunc
def supported(store: Store, constraint: Constraints) -> bint:
    """Whether some values within the intervals satisfy the constraint. Halves that cannot are passed over whole."""
    depth: Long = 0
    number: Long = 0
    found: bint = False
    while True:
        if not found and possible(store, constraint):
            index: Long = 0
            while index < constraint.count:
                number = constraint.variables[index]
                if store.low[number] < store.high[number]:
                    break
                index += 1
            root = constraint.length - 1
            found = store.node_low[root] >= constraint.least and store.node_high[root] <= constraint.most
            if not found:
                half, variable = store.halves + depth, store.variables + number
                depth += 1
                half.variable, half.second = number, False
                half.low = position_of(store, variable, store.low[number])
                half.high = position_of(store, variable, store.high[number])
                set_interval(store, number, half.low, previous_from(variable, (half.low + half.high) >> 1))
                continue
        while depth and (found or store.halves[depth - 1].second):
            depth -= 1
            set_interval(store, store.halves[depth].variable, store.halves[depth].low, store.halves[depth].high)
        if not depth:
            return found
        half = store.halves + depth - 1
        half.second = True
        middle = next_from(store.variables + half.variable, ((half.low + half.high) >> 1) + 1)
        set_interval(store, half.variable, middle, half.high)


def revise(store: Store, constraint: Constraints, target: Long) -> bint:
    """Remove the target's values that no values of the constraint's other variables go with."""
    variable = store.variables + target
    load(store, constraint)
    position = variable.low
    while position <= variable.high:
        following = next_from(variable, position + 1)
        set_interval(store, target, position, position)
        if not supported(store, constraint) and not remove(store, variable, position):
            store.culprit = constraint - store.constraints
            return False
        position = following
    return True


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
    before = store.changes
    for index in range(constraint.count):
        number = constraint.variables[index]
        if store.variables[number].size > 1 and not revise(store, constraint, number):
            return False
    if open_count == 2:
        rest(state, store.changes > before)
    return True


@cfunc
@inline
@cython.exceptval(check=False)
def confine(store: Store, at: Long, least: Long, most: Long) -> cython.void:
    store.node_low[at], store.node_high[at] = max(store.node_low[at], least), min(store.node_high[at], most)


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
        elif op == Op.ABS or op == Op.PRODUCT or op == Op.QUOTIENT or op == Op.REMAINDER or op == Op.POWER:
            left = right if op == Op.ABS else right - code[right].span
            x, y = Interval(lows[left], highs[left]), Interval(lows[right], highs[right])
            backward(op, Interval(low, high), address(x), address(y))
            confine(store, left, x.low, x.high)
            confine(store, right, y.low, y.high)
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


def bound_operation(store: Store, constraint: Constraints, state: States) -> bint:
    """Z = X op Y. The variables are in the order X, Y, Z, and a position is a value."""
    op, first, second = constraint.least, variable_at(store, constraint, 0), variable_at(store, constraint, 1)
    result = variable_at(store, constraint, 2)
    if op == Op.POWER and second.low < 0 and not confine_exponent(store, first, second):
        return False
    x, y = ends_of(store, first), ends_of(store, second)
    z = forward(op, x, y)
    if not bound(store, result, z.low, z.high):
        return False
    if is_huge(result.low) or is_huge(result.high):
        store.overflowed |= not (is_huge(x.low) or is_huge(x.high) or is_huge(y.low) or is_huge(y.high))
    elif first.size == 1 and second.size == 1:
        return True
    backward(op, ends_of(store, result), address(x), address(y))
    if not (bound(store, first, x.low, x.high) and bound(store, second, y.low, y.high)):
        return False
    if op == Op.ABS:
        return fold(store, first, result)
    if op == Op.PRODUCT:
        if first.size == 1:
            first, second = second, first
        if second.size == 1 and not second.low:
            return bound(store, result, 0, 0) and entail(store, state)
        if second.size == 1:
            return mirror(store, first, second.low, 0, result)
        return has(result, 0) or (remove(store, first, 0) and remove(store, second, 0))
    if (op == Op.MIN or op == Op.MAX) and (first.high <= second.low or second.high <= first.low):
        return mirror(store, first if (first.high <= second.low) == (op == Op.MIN) else second, 1, 0, result)
    if op == Op.POWER and result.size == 1 and second.size == 1 and second.low > 0:
        return remove_range(store, first, first.low + 1, first.high - 1) if first.low == -first.high else True
    return True


@cfunc
def confine_exponent(store: Store, base: Variables, exponent: Variables) -> bint:
    """Only 1 and -1 have whole powers with a negative exponent."""
    if exponent.high < 0:
        return bound(store, base, -1, 1) and remove(store, base, 0)
    return has(base, 1) or has(base, -1) or bound(store, exponent, 0, endless())


@cfunc
def fold(store: Store, signed: Variables, magnitude: Variables) -> bint:
    """Arc consistency for an absolute value, whose ends are consistent already."""
    if signed.low >= 0 or signed.high <= 0:
        return mirror(store, signed, 1 if signed.low >= 0 else -1, 0, magnitude)
    if not remove_range(store, signed, 1 - magnitude.low, magnitude.low - 1):
        return False
    last = run_end(magnitude, magnitude.low)
    while last < magnitude.high:
        first = next_from(magnitude, last + 1)
        if not (remove_range(store, signed, last + 1, first - 1) and remove_range(store, signed, 1 - first, -1 - last)):
            return False
        last = run_end(magnitude, first)
    # A magnitude goes if it is in a gap on both sides of zero.
    last = -1
    while last < signed.high and not is_whole(signed):
        first = next_from(signed, max(last + 1, signed.low))
        if not remove_unmatched(store, signed, magnitude, last + 1, first - 1):
            return False
        last = run_end(signed, first)
    return is_whole(signed) or remove_unmatched(store, signed, magnitude, max(signed.high + 1, 0), magnitude.high)


@cfunc
def remove_unmatched(store: Store, signed: Variables, magnitude: Variables, low: Long, high: Long) -> bint:
    """Remove the magnitudes from `low` to `high` whose negatives `signed` lacks."""
    value: Long = -high
    while value <= -low:
        first = next_from(signed, max(value, signed.low)) if value <= signed.high else 1
        if not remove_range(store, magnitude, max(low, 1 - first), -value):
            return False
        value = run_end(signed, first) + 1 if first <= -low else first
    return True


def bound_member(store: Store, constraint: Constraints, state: States) -> bint:
    """The second variable says whether the first is in `length` ranges. With `most` 0 it says the opposite."""
    variable, truth = variable_at(store, constraint, 0), variable_at(store, constraint, 1)
    ranges, count, inside = constraint.numbers, constraint.length, constraint.most
    if truth.size == 1 and truth.low != inside:
        return cut_out(store, variable, ranges, count) and entail(store, state)
    if truth.size == 1:
        store.scratch.size = 0
        for index in range(2 * count):
            push(store.scratch, ranges[index])
        return restrict(store, variable, store.scratch.cells, count) and entail(store, state)
    can_hold: bint = False
    can_fail: bint = not count or variable.low < ranges[0] or variable.high > ranges[2 * count - 1]
    for index in range(count):
        can_hold = can_hold or meets(variable, ranges[2 * index], ranges[2 * index + 1])
        can_fail = can_fail or (index > 0 and meets(variable, ranges[2 * index - 1] + 1, ranges[2 * index] - 1))
    if can_hold and can_fail:
        return True
    value: Long = inside if can_hold else 1 - inside
    return bound(store, truth, value, value) and entail(store, state)


def keep_apart(store: Store, constraint: Constraints, state: States) -> bint:
    """X - Y is not from `least` to `most`. Each loses the values that are too near every value of the other."""
    one, other = variable_at(store, constraint, 0), variable_at(store, constraint, 1)
    least, most = constraint.least, constraint.most
    if one == other:
        return not least <= 0 <= most
    if not (is_huge(one.low) or is_huge(one.high) or remove_range(store, other, one.high - most, one.low - least)):
        return False
    if is_huge(other.low) or is_huge(other.high):
        return True
    return remove_range(store, one, other.high + least, other.low + most)
