"""The constraint network that both searches share: each variable's constraints, and the value of an expression.

An expression is evaluated on intervals, `low[v]` to `high[v]` for each variable. Where those are points it is exact.
Truth is 0 or 1. Division by zero gives 0: the comparison around it has a condition that then makes it false.

This is interval arithmetic (Moore, 1966) over postfix code. A node's `span` counts it with all below it:

    X + 1 ≤ Y     | VARIABLE X | SUM, argument 1 | VARIABLE Y | AT_MOST |      spans 1, 2, 1, 4

With X in 2..3 and Y in 1..2, the nodes' intervals are 2..3, 3..4, 1..2 and 0..0, so the constraint cannot hold.
"""

import cython
from cython import bint, cast, cfunc, declare, sizeof
from cython.cimports.reasoner.constraints._intervals import Interval, Op, forward
from cython.cimports.reasoner.core.native._memory import Arena, address_of
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Address, Ints, Long, Longs, Size


# A unit of work is about one operator evaluated, so this is a poll every millisecond or so.
POLL_INTERVAL = declare(Size, 200_000)


def allocate(network: Network, size: Long) -> Address:
    """Zeroed bytes that live as long as the network, and count towards its memory limit."""
    network.allocated += size
    if size > 1 << 16:
        network.limits.require(network.allocated, "this search")
    return network.arena.take(size + sizeof(Long))


class Network:
    """The variables and constraints of a flattened problem, as C arrays."""

    def __init__(self, flat, test, limits, seed):
        self.flat, self.test, self.arena = flat, test, Arena()
        self.heed(limits, POLL_INTERVAL)
        self.seed = seed % 2**64
        self.allocated = flat.size
        self.variable_count, self.constraint_count = len(flat.domain_of), len(flat.constraints)
        self.objective = flat.objective
        self.domain_of = cast(Ints, address_of(flat.domain_of))
        self.domains = cast(Domains, address_of(flat.domains))
        self.tables = cast(Longs, address_of(flat.tables))
        self.low = cast(Longs, allocate(self, 8 * self.variable_count))
        self.high = self.low
        read_constraints(self)
        list_occurrences(self)
        self.node_low = cast(Longs, allocate(self, 16 * self.longest))
        self.node_high = self.node_low + self.longest

    def scope(self, number: Long) -> list:
        constraint = self.constraints + number
        return [constraint.variables[index] for index in range(constraint.count)]


@cfunc
def read_constraints(network: Network) -> cython.int:
    """Make a `Constraint` of each row, listing the distinct variables that its code mentions."""
    flat = network.flat
    rows = cast(Longs, address_of(flat.constraints))
    variables, offsets = cast(Ints, address_of(flat.variables)), cast(Longs, address_of(flat.offsets))
    code = cast(Nodes, address_of(flat.code))
    scopes = cast(Ints, allocate(network, 4 * len(flat.code)))
    coefficients = cast(Longs, allocate(network, 8 * len(flat.code)))
    network.constraints = cast(Constraints, allocate(network, sizeof(Constraint) * network.constraint_count))
    seen = network.low
    for number in range(network.constraint_count):
        constraint = network.constraints + number
        start, end = rows[3 * number + 1], rows[3 * number + 2]
        constraint.kind = rows[3 * number]
        if constraint.kind != Kind.EXPRESSION:
            constraint.variables, constraint.numbers, constraint.count = variables + start, offsets + start, end - start
            if len(flat.factors):
                constraint.factors = cast(Longs, address_of(flat.factors)) + start
            if constraint.kind == Kind.DIFFERENT and constraint.count > 2:
                constraint.kind = Kind.DISTINCT
            elif constraint.kind == Kind.TABLE:
                constraint.data, constraint.length = cast(Longs, address_of(flat.data[number])), len(flat.data[number])
            elif constraint.kind == Kind.CIRCUIT:
                constraint.least = flat.data[number]
            continue
        constraint.variables, constraint.numbers = scopes + start, coefficients + start
        constraint.code, constraint.length = code + start, end - start
        constraint.least = constraint.most = 1
        if number == network.objective:
            constraint.most = cast(Long, 1) << 61
            constraint.least = -constraint.most
        network.longest = max(network.longest, end - start)
        for index in range(start, end):
            if code[index].op == Op.VARIABLE and seen[code[index].argument] != number + 1:
                seen[code[index].argument] = number + 1
                constraint.variables[constraint.count] = code[index].argument
                constraint.count += 1
        spend(network, end - start)
    return 0


@cfunc
def list_occurrences(network: Network) -> cython.int:
    """Those of variable v are `occurrences[first[v]]` up to `first[v + 1]`."""
    network.first = cast(Ints, allocate(network, 4 * network.variable_count + 8))
    first = network.first
    for number in range(network.constraint_count):
        constraint = network.constraints + number
        for index in range(constraint.count):
            first[constraint.variables[index] + 2] += 1
        spend(network, constraint.count)
    for index in range(network.variable_count):
        first[index + 2] += first[index + 1]
    network.occurrences = cast(Occurrences, allocate(network, 8 * cast(Long, first[network.variable_count + 1])))
    for number in range(network.constraint_count):
        constraint = network.constraints + number
        for index in range(constraint.count):
            occurrence = network.occurrences + first[constraint.variables[index] + 1]
            occurrence.constraint, occurrence.index = number, index
            first[constraint.variables[index] + 1] += 1
        spend(network, constraint.count)
    return 0


def position_from(network: Network, domain: Domains, value: Long) -> Long:
    """The first position whose value is at least this, or the domain's size."""
    if domain.table < 0:
        return max(0, min(value - domain.base, domain.count))
    start: Long = 0
    end: Long = domain.count
    while start < end:
        middle = (start + end) >> 1
        if network.tables[domain.table + middle] < value:
            start = middle + 1
        else:
            end = middle
    return start


def possible(network: Network, constraint: Constraints) -> bint:
    """Whether the constraint may hold within the intervals. It leaves each node's own in `node_low` and `node_high`."""
    lows, highs, code = network.node_low, network.node_high, constraint.code
    low: Long = 0
    high: Long = 0
    spend(network, constraint.length)
    for at in range(constraint.length):
        op, argument = code[at].op, code[at].argument
        operand, before = at - 1, at - code[at].span
        if op == Op.CONSTANT:
            low = high = argument
        elif op == Op.VARIABLE:
            low, high = network.low[argument], network.high[argument]
        elif op == Op.SUM or op == Op.MIN or op == Op.MAX:
            low = high = argument
            while operand > before:
                if op == Op.SUM:
                    low, high = low + lows[operand], high + highs[operand]
                elif op == Op.MIN:
                    low, high = min(low, lows[operand]), min(high, highs[operand])
                else:
                    low, high = max(low, lows[operand]), max(high, highs[operand])
                operand -= code[operand].span
        elif op == Op.NEGATIVE:
            low, high = -highs[operand], -lows[operand]
        elif op == Op.ABS:
            low, high = max(0, lows[operand], -highs[operand]), max(-lows[operand], highs[operand])
        elif op == Op.CALL:
            while operand > before and lows[operand] == highs[operand]:
                operand -= code[operand].span
            low, high = 0, 1
            if operand == before:
                low = high = call(network, code, at)
        else:
            combine(op, argument, lows, highs, at, operand - code[operand].span)
            continue
        lows[at], highs[at] = low, high
    return lows[constraint.length - 1] <= constraint.most and highs[constraint.length - 1] >= constraint.least


@cfunc
def call(network: Network, code: Nodes, at: Long) -> Long:
    values = []
    operand = at - 1
    while operand > at - code[at].span:
        values.append(network.node_low[operand])
        operand -= code[operand].span
    spend(network, 200)
    return network.test(network.flat.predicates[code[at].argument], tuple(reversed(values)))


@cfunc
@cython.inline
@cython.exceptval(check=False)
def combine(op: Long, argument: Long, lows: Longs, highs: Longs, at: Long, left: Long) -> cython.void:
    """An operator on a..b and c..d."""
    a, b, c, d = lows[left], highs[left], lows[at - 1], highs[at - 1]
    points: bint = a == b and c == d
    low: Long
    high: Long
    if op == Op.AT_MOST:
        low, high = b + argument <= c, a + argument <= d
    elif op == Op.EQUAL:
        low, high = points and a == c, a <= d and c <= b
    elif op == Op.UNEQUAL:
        low, high = a > d or c > b, not (points and a == c)
    else:
        result = forward(op, Interval(a, b), Interval(c, d))
        low, high = result.low, result.high
    lows[at], highs[at] = low, high
