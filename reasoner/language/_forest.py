"""Counts and walks the trees that a chart has packed.

The chart is a shared packed forest (Billot and Lang, 1989). Both the count and the likeliest tree are one pass from the
leaves up, with sums of products for the one and least sums for the other (Viterbi).

    VP over "saw a man with a hat"   link 1: 1 × 1 trees   link 2: 1 × 1 trees    so 2, and 2 in every S above it
"""

import cython
from cython import bint, cast, cfunc, inline
from cython.cimports.libc.math import INFINITY, exp, log1p
from cython.cimports.reasoner.core.native._intrinsics import multiply_add
from cython.cimports.reasoner.core.native._memory import Vector, pop, push, reserve
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Size
from cython.cimports.reasoner.language._chart import NONE, Chart, link_at, vertex_at, vertex_count

# The colours of a depth-first search. Meeting an open vertex again shows a cycle.
NEW = cython.declare(cython.int, 0)
OPEN = cython.declare(cython.int, 1)
DONE = cython.declare(cython.int, 2)
# A cycle's infinite sum is taken to have settled when no logarithm moves by more than this, within so many passes.
SETTLED = cython.declare(cython.double, 1e-13)
MOST_PASSES = cython.declare(Size, 5000)


@cfunc
@inline
def add_product(numbers: Vector, total: Size, left: Size, right: Size) -> Size:
    """Add to the last number, whose length is not set yet. Its spare digit takes the carries. Returns the work done."""
    left_length: Size = numbers.cells[left]
    right_length: Size = numbers.cells[right]
    while numbers.size <= total + left_length + right_length + 1:
        push(numbers, 0)
    digits = cast(Digits, numbers.cells + 1)
    for row in range(left_length):
        factor: Bits = digits[left + row]
        carry: Bits = 0
        at: Size = total + row
        for column in range(right_length):
            digits[at] = multiply_add(factor, digits[right + column], digits[at], cython.address(carry))
            at += 1
        while carry:
            digits[at] += carry
            carry = digits[at] < carry
            at += 1
    return left_length * right_length


class Packed:
    """The vertices under the root, parts before wholes. Each has a finite tree, so a cycle makes infinitely many."""

    def __init__(self, chart: Chart):
        self.chart = chart
        self.sorted = Vector()
        marks = bytearray(vertex_count(chart))
        state = cast(Bytes, marks)
        pending = Vector()
        if chart.root != NONE:
            push(pending, chart.root)
        while pending.size:
            vertex: Size = pop(pending)
            if vertex < 0:
                state[~vertex] = DONE
                push(self.sorted, ~vertex)
            elif state[vertex] == NEW:
                state[vertex] = OPEN
                push(pending, ~vertex)
                number: Size = vertex_at(chart, vertex).link
                while number != NONE:
                    link = link_at(chart, number)
                    if link.left >= 0 and state[link.left] != DONE:
                        push(pending, link.left)
                    if link.right >= 0 and state[link.right] != DONE:
                        push(pending, link.right)
                    number = link.next
            elif state[vertex] == OPEN:
                self.cyclic = True

    def order(self) -> list:
        return [self.sorted.cells[index] for index in range(self.sorted.size)]

    def count(self, limits):
        """The number of trees, if there is no cycle: the sum, over a vertex's links, of left times right.

        A number is its length and then its digits in base 2⁶⁴, the lowest first. Place 0 of `numbers` holds one.
        """
        chart = self.chart
        if chart.root == NONE:
            return 0
        numbers, places = Vector(), Vector()
        reserve(places, vertex_count(chart) + 1)
        place_of = places.cells + 1
        place_of[NONE] = 0
        push(numbers, 1)
        push(numbers, 1)
        work: Size = 0
        for index in range(self.sorted.size):
            vertex: Size = self.sorted.cells[index]
            number: Size = vertex_at(chart, vertex).link
            if number == NONE:
                place_of[vertex] = 0
                continue
            total = place_of[vertex] = numbers.size
            push(numbers, 0)
            while number != NONE:
                link = link_at(chart, number)
                work += add_product(numbers, total, place_of[link.left], place_of[max(link.right, NONE)])
                number = link.next
            while not numbers.cells[numbers.size - 1]:
                numbers.size -= 1
            numbers.cells[total] = numbers.size - total - 1
            if work >> 20:
                work = 0
                limits.poll()
                limits.require(8 * numbers.capacity, "counting the trees")
        digits = cast(Digits, numbers.cells + place_of[chart.root])
        return int("".join([format(digits[digits[0] - index], "016x") for index in range(cast(Size, digits[0]))]), 16)

    def cheapest(self, costs: bytes, limits) -> Walk:
        """A walk of the tree whose rules cost least (Viterbi). No cost is negative, so no cycle is ever a gain."""
        chart = self.chart
        rule_costs = cast(cython.p_double, cast(cython.p_char, costs))
        walk = Walk(chart)
        walk.preferred = Vector()
        space = Vector()
        reserve(walk.preferred, vertex_count(chart))
        reserve(space, vertex_count(chart))
        least = cast(cython.p_double, space.cells)
        for vertex in range(vertex_count(chart)):
            least[vertex] = 0 if vertex_at(chart, vertex).link == NONE else INFINITY
        changed: bint = True
        while changed:
            changed = False
            limits.poll()
            for index in range(self.sorted.size):
                vertex = self.sorted.cells[index]
                number: Size = vertex_at(chart, vertex).link
                while number != NONE:
                    link = link_at(chart, number)
                    cost: cython.double = least[link.right] if link.right >= 0 else rule_costs[~link.right]
                    if link.left >= 0:
                        cost += least[link.left]
                    if cost < least[vertex]:
                        least[vertex] = cost
                        walk.preferred.cells[vertex] = number
                        changed = self.cyclic
                    number = link.next
        return walk

    def total_cost(self, costs: bytes, limits):
        """Minus the logarithm of all the trees' summed weights (the inside algorithm). None if it does not settle."""
        chart = self.chart
        rule_costs = cast(cython.p_double, cast(cython.p_char, costs))
        space = Vector()
        reserve(space, vertex_count(chart))
        inside = cast(cython.p_double, space.cells)
        for vertex in range(vertex_count(chart)):
            inside[vertex] = 0 if vertex_at(chart, vertex).link == NONE else INFINITY
        for _ in range(MOST_PASSES):
            changed: bint = False
            limits.poll()
            for index in range(self.sorted.size):
                vertex = self.sorted.cells[index]
                number: Size = vertex_at(chart, vertex).link
                total: cython.double = inside[vertex] if number == NONE else INFINITY
                while number != NONE:
                    link = link_at(chart, number)
                    cost: cython.double = inside[link.right] if link.right >= 0 else rule_costs[~link.right]
                    if link.left >= 0:
                        cost += inside[link.left]
                    if cost < INFINITY:
                        total = min(total, cost) - log1p(exp(-abs(total - cost)))
                    number = link.next
                if total < inside[vertex] - SETTLED:
                    changed = self.cyclic
                inside[vertex] = total
            if not changed:
                return inside[chart.root]
        return None


class Walk:
    """Goes through the trees one at a time.

    A tree is the links chosen on the way down. Like an odometer, the next changes the last choice that it can.

    What follows that choice takes first links, which always lead to an end. `events` is the tree from left to right: a
    word, a constituent that opens, or NONE where one closes.
    """

    def __init__(self, chart: Chart):
        self.chart = chart
        self.choices, self.pending, self.events = Vector(), Vector(), Vector()

    def advance(self) -> bint:
        choices = self.choices
        if self.begun:
            while choices.size and link_at(self.chart, choices.cells[choices.size - 1]).next == NONE:
                choices.size -= 1
            if not choices.size:
                return False
            push(choices, link_at(self.chart, pop(choices)).next)
        elif self.chart.root == NONE:
            return False
        self.begun = True
        self.descend()
        return True

    def descend(self) -> cython.int:
        """Finish the current tree from the choices made so far, taking the first link at each new vertex."""
        chart = self.chart
        pending = self.pending
        self.events.size = pending.size = 0
        used: Size = 0
        push(pending, chart.root)
        while pending.size:
            vertex: Size = pop(pending)
            if vertex == NONE or vertex_at(chart, vertex).key < 0:
                push(self.events, vertex)
            if vertex == NONE or vertex_at(chart, vertex).link == NONE:
                continue
            if used == self.choices.size:
                if self.preferred is None:
                    push(self.choices, vertex_at(chart, vertex).link)
                else:
                    push(self.choices, self.preferred.cells[vertex])
            link = link_at(chart, self.choices.cells[used])
            used += 1
            if not used & 0xFFFFF:
                chart.limits.require(64 * used, "a tree")
            push(pending, max(link.right, NONE))
            if link.left != NONE:
                push(pending, link.left)
        return 0

    def visits(self) -> list:
        return [self.events.cells[index] for index in range(self.events.size)]

    def rules(self) -> list:
        links = [link_at(self.chart, self.choices.cells[index]).right for index in range(self.choices.size)]
        return [~right for right in links if right < 0]

    def bracketed(self, names: list, suffixes: dict) -> str:
        """`names` has what is written for each symbol, after a space. `suffixes` has the features of some vertices."""
        parts: list = []
        for index in range(self.events.size):
            vertex: Size = self.events.cells[index]
            if vertex == NONE:
                parts.append(")")
                continue
            parts.append(names[~vertex_at(self.chart, vertex).key])
            if suffixes:
                parts.append(suffixes.get(vertex, ""))
        return "".join(parts)[1:]
