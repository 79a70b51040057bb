"""State spaces as the search loop sees them: a state is a number, and expanding one lists its moves in `moves`.

A space serves one search. Graphs and maps know their states beforehand; the others number them as they are met.

A graph is held as compressed rows. A map may be crossed by jump point search (Harabor and Grastien, 2011).

    A → B: 2,  A → C: 9,  B → C: 3        firsts 0 2 3 3        moves (B, 2) (C, 9) (C, 3)
"""

import math
import sys
from numbers import Number

import cython
from cython import bint, cast, cfunc, declare, double, exceptval
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.libc.string import memset
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.reasoner.core.native._hashing import mixed
from cython.cimports.reasoner.core.native._memory import Vector, pop, push, reserve
from cython.cimports.reasoner.core.native._meter import Meter, spend
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Int, Size
from cython.cimports.reasoner.syntax._cells import Cell

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import bytes_text

# Beyond this, 32 bits could not number the nodes.
MOST_MEMORY = 1 << 34
# Nodes between two polls: few enough that the memory limit is not passed by much.
POLL_INTERVAL = declare(Size, 512)
# √2 to 32 binary places. Sums of it are exact, so equally long routes tie whatever the order of their moves.
DIAGONAL = declare(double, round(math.sqrt(2) * 2**32) / 2**32)


class Space:
    """What every kind of state space offers the search loop."""

    def begin(self, limits, calls_out: bint) -> cython.int:
        """The user's code may be slow, so with `calls_out` a deadline is looked at after every piece of work."""
        self.moves = Vector()
        is_watched: bint = limits.steps is not None or (calls_out and limits.timeout is not None)
        return self.heed(limits, 1 if is_watched else POLL_INTERVAL)

    def aim(self, starts: list, goals: list) -> cython.int:
        self.starts, self.goals = list(dict.fromkeys(starts)), list(dict.fromkeys(goals))
        self.wanted = bytearray(self.count)
        for goal in goals:
            self.wanted[goal] = True
        return 0

    def poll(self) -> cython.int:
        Meter.poll(self)
        memory: Size = min(self.limits.memory, MOST_MEMORY)
        if self.weight + 8 * self.moves.size > memory:
            raise LimitReached(f"the memory limit of {bytes_text(memory)} was reached")
        return 0

    def expand(self, state: Size, arrival: Size, backward: bint) -> cython.int:
        """Offer each move out of the state, or into it. `arrival` is the label of the move that led here."""
        raise NotImplementedError

    def estimate(self, state: Size) -> double:
        return 0

    def accepts(self, state: Size) -> bint:
        """Whether a state that is not among `goals` is a goal all the same."""
        return False

    def compare(self, one: Size, other: Size) -> cython.int:
        """-1, 0 or 1, in alphabetical order. It is not asked of a `ranked` space."""
        return 0

    def forget(self, count: Size) -> cython.int:
        """The states numbered from `count` on are not needed again."""
        return 0

    def value(self, number: Size):
        raise NotImplementedError


class Discovered(Space):
    """A space whose states are numbered as they are met.

    `slots` is an open hash table whose entries are a code above a number plus one. `codes` has each number's code.

    States are forgotten newest first, so emptying a slot never breaks another state's run of probes.
    """

    def __cinit__(self):
        self.slots, self.codes = Vector(), Vector()
        self.rehash(64)

    def is_candidate(self, number: Size) -> bint:
        """Whether this state is the one being looked up."""
        raise NotImplementedError

    def number(self, code: uint32_t) -> Size:
        """The number of the state being looked up. If it is new, that is the old `count`."""
        slot: Size = code & self.mask
        while self.slots.cells[slot]:
            entry = self.slots.cells[slot]
            if cast(uint32_t, entry >> 32) == code and self.is_candidate(cast(Int, entry) - 1):
                return cast(Int, entry) - 1
            slot = (slot + 1) & self.mask
        push(self.codes, code)
        self.count += 1
        self.enter(self.count - 1)
        if self.count * 2 > self.mask:
            self.rehash(2 * (self.mask + 1))
        return self.count - 1

    def enter(self, number: Size) -> cython.int:
        code = self.codes.cells[number]
        slot: Size = code & self.mask
        while self.slots.cells[slot]:
            slot = (slot + 1) & self.mask
        self.slots.cells[slot] = cast(Cell, cast(Bits, code) << 32) | (number + 1)
        return 0

    def rehash(self, size: Size) -> cython.int:
        reserve(self.slots, size)
        memset(self.slots.cells, 0, 8 * size)
        self.weight += 12 * (size - self.mask)
        self.mask = size - 1
        for number in range(self.count):
            if self.codes.cells[number] >= 0:
                self.enter(number)
        return 0

    def forget(self, count: Size) -> cython.int:
        while self.count > count:
            code = pop(self.codes)
            if code >= 0:
                slot: Size = code & self.mask
                while cast(Int, self.slots.cells[slot]) != self.count:
                    slot = (slot + 1) & self.mask
                self.slots.cells[slot] = 0
            self.count -= 1
        return 0

    def amount(self, value, state: Size, is_cost: bint) -> double:
        """A cost or an estimate from the user's code, checked. An estimate may be infinite."""
        number: double = -1
        if type(value) is int or type(value) is float or isinstance(value, Number):
            try:
                number = value
            except (OverflowError, TypeError, ValueError):
                number = -1
        if number >= 0 and (number < 1e300 or not is_cost):
            return number
        what = "the cost of a move from" if is_cost else "the estimate for"
        shown = repr(value) if isinstance(value, str) else str(value)
        wanted = "a finite number" if is_cost else "a number"
        raise ReasonerError(f"{what} {self.value(state)!s:.80} is {shown:.80}: it must be {wanted}, and not negative")


@cfunc
def size_of(value) -> Size:
    parts = value if isinstance(value, (tuple, frozenset)) else getattr(value, "__dict__", {}).values()
    return sys.getsizeof(value) + sum([sys.getsizeof(part) for part in parts if type(part) is not int or part > 256])


def compare_names(one: str, other: str) -> cython.int:
    """As `graphs.alphabetical` orders them: case counts only where nothing else differs."""
    if one.lower() != other.lower():
        one, other = one.lower(), other.lower()
    return -1 if one < other else 1 if one > other else 0


class Functions(Discovered):
    """Python's states and callables. A move's label numbers its (action, cost), unless a double says it all."""

    def __init__(self, successors, predecessors, starts, goals, goal, heuristic, step_cost, limits):
        self.begin(limits, True)
        self.successors, self.predecessors, self.goal, self.heuristic = successors, predecessors, goal, heuristic
        self.step_cost = step_cost
        self.values = []
        self.aim([self.intern(state) for state in starts], [self.intern(state) for state in goals])

    def is_candidate(self, number: Size) -> bint:
        known = self.values[number]
        return True if known is self.candidate or known == self.candidate else False

    def intern(self, state) -> Size:
        try:
            code: Size = hash(state)
        except TypeError:
            hint = "use a tuple in place of a list, and a frozenset in place of a set"
            raise ReasonerError(f"a state must be hashable, and {state!r:.80} is not", hint=hint) from None
        self.candidate = state
        number = self.number(mixed(0, code) >> 32)
        if number == len(self.values):
            self.keep(state)
        return number

    def keep(self, value) -> cython.int:
        # Measuring takes longer than the rest of a step, so a sample stands for all.
        self.kept += 1
        if self.kept & 1023 == 0 or self.kept & (self.kept - 1) == 0:
            self.typical = 24 + size_of(value)
        self.held += self.typical
        self.weight += self.typical
        self.values.append(value)
        return 0

    def expand(self, state: Size, arrival: Size, backward: bint) -> cython.int:
        """Call the user's function for a state's moves, and number their targets."""
        moves = (self.predecessors if backward else self.successors)(self.values[state])
        if moves is None:
            raise ReasonerError(f"the successors of {self.values[state]!r:.80} are None", hint="return or yield moves")
        for move in moves.items() if type(moves) is dict and self.step_cost is None else moves:
            action = None
            if self.step_cost is not None:
                target, cost = move, self.step_cost
            elif not isinstance(move, (tuple, list)) or not 2 <= len(move) <= 3:
                message = f"a move is (state, cost) or (action, state, cost), not {move!r:.80}"
                raise ReasonerError(message, hint="for bare states, pass step_cost=1")
            elif len(move) == 2:
                target, cost = move
            else:
                action, target, cost = move
            amount = self.amount(cost, state, True)
            label: Size = -1
            if type(cost) is float:
                self.fractional = True
            if action is not None or not (type(cost) is float or (type(cost) is int and amount < 2e15)):
                label = self.count
                push(self.codes, -1)
                self.count += 1
                self.keep((action, cost))
                if self.count * 2 > self.mask:
                    self.rehash(2 * (self.mask + 1))
            offer(self, self.intern(target), label, amount)
            spend(self, 1)
        return 0

    def estimate(self, state: Size) -> double:
        return 0 if self.heuristic is None else self.amount(self.heuristic(self.values[state]), state, False)

    def accepts(self, state: Size) -> bint:
        return True if self.goal is not None and self.goal(self.values[state]) else False

    def compare(self, one: Size, other: Size) -> cython.int:
        left, right = self.values[one], self.values[other]
        if type(left) is str and type(right) is str:
            return compare_names(left, right)
        if not self.unordered:
            try:
                return -1 if left < right else 1
            except TypeError:
                self.unordered = True
        return 0

    def forget(self, count: Size) -> cython.int:
        if count < self.count:
            freed: Size = self.held // self.count * (self.count - count)
            self.held -= freed
            self.weight -= freed
            del self.values[count:]
        return Discovered.forget(self, count)

    def value(self, number: Size):
        return self.values[number]


class Adjacency:
    """A graph's edges in one direction.

    The moves out of vertex v are from `firsts[v]` to `firsts[v + 1]`, in written order. Labels number edges.
    """

    def __init__(self, count: Size, sources: cython.int[:], targets: cython.int[:], costs: double[:], both: bytes):
        self.firsts, self.moves = Vector(), Vector()
        reserve(self.firsts, count + 2)
        firsts = self.firsts.cells
        memset(firsts, 0, 8 * (count + 2))
        edge: Size
        for edge in range(len(both)):
            firsts[sources[edge] + 2] += 1
            firsts[targets[edge] + 2] += both[edge] and sources[edge] != targets[edge]
        for vertex in range(count):
            firsts[vertex + 2] += firsts[vertex + 1]
        reserve(self.moves, 2 * firsts[count + 1])
        moves = cast(Moves, self.moves.cells)
        for edge in range(len(both)):
            moves[firsts[sources[edge] + 1]] = Move(targets[edge], edge, costs[edge])
            firsts[sources[edge] + 1] += 1
            if both[edge] and sources[edge] != targets[edge]:
                moves[firsts[targets[edge] + 1]] = Move(sources[edge], edge, costs[edge])
                firsts[targets[edge] + 1] += 1


class Edges(Space):
    """An explicit graph as a space.

    `estimates` may be empty. Then `heuristic`, if it is set, is asked about each vertex's number when needed.
    """

    def __init__(self, vertices: list, forward: Adjacency, backward: Adjacency, starts, goals, estimates, limits):
        self.begin(limits, False)
        self.vertices, self.forward, self.backward, self.estimates = vertices, forward, backward, estimates
        self.count, self.ranked = len(vertices), True
        self.aim(starts, goals)

    def expand(self, state: Size, arrival: Size, backward: bint) -> cython.int:
        edges: Adjacency = self.backward if backward else self.forward
        moves = cast(Moves, edges.moves.cells)
        for index in range(edges.firsts.cells[state], edges.firsts.cells[state + 1]):
            offer(self, moves[index].target, moves[index].label, moves[index].cost)
        return 0

    def estimate(self, state: Size) -> double:
        if self.heuristic is not None:
            self.fuel -= 32
            return self.heuristic(state)
        return self.estimates[state] if self.estimates.shape[0] else 0

    def value(self, number: Size):
        return self.vertices[number]


@cfunc
@cython.inline
@exceptval(check=False)
def can_step(ground: Bytes, cell: Size, across: Size, down: Size) -> bint:
    """Both cells beside a diagonal must be open too. For a straight move they are its own two ends."""
    kind = ground[cell]
    return ground[cell + across + down] == kind and ground[cell + across] == kind and ground[cell + down] == kind


@cfunc
@cython.inline
@exceptval(check=False)
def opens(ground: Bytes, cell: Size, ahead: Size, side: Size) -> bint:
    """Whether a wall on this side has just ended, so that the shortest way round it turns here."""
    return ground[cell + side] == ground[cell] and ground[cell - ahead + side] != ground[cell]


class Terrain(Space):
    """A map, column by column inside a border of zeros. A move stays on one kind of ground, and 0 is blocked.

    With `jumps`, a move runs on until a cell where a shortest path may have to turn (jump point search). Its label is
    its direction, as 3 (dx + 1) + dy + 1.
    """

    def __init__(self, ground: bytes, stride: Size, starts, goals, jumps: bint, limits):
        self.begin(limits, jumps)
        self.ground, self.stride, self.jumps = ground, stride, jumps
        self.count, self.ranked = len(ground), True
        self.aim(starts, goals)
        self.targets = Vector()
        goal: Size
        for goal in self.goals:
            push(self.targets, goal // stride)
            push(self.targets, goal % stride)

    def expand(self, state: Size, arrival: Size, backward: bint) -> cython.int:
        """A cell's neighbours, or with `jumps` the next cells at which a shortest path could turn."""
        ground = cast(Bytes, cast(cython.p_char, self.ground))
        dx: Size
        dy: Size
        if not self.jumps or arrival < 0:
            for dx in range(-1, 2):
                for dy in range(-1, 2):
                    if (dx or dy) and can_step(ground, state, dx * self.stride, dy):
                        if self.jumps:
                            self.jump(state, dx, dy)
                        else:
                            offer(self, state + dx * self.stride + dy, -1, DIAGONAL if dx and dy else 1)
            return 0
        dx, dy = arrival // 3 - 1, arrival % 3 - 1
        self.jump(state, dx, dy)
        if dx and dy:
            self.jump(state, dx, 0)
            return self.jump(state, 0, dy)
        turn: Size
        for turn in range(-1, 2, 2):
            if dx and opens(ground, state, dx * self.stride, turn):
                self.jump(state, 0, turn)
                self.jump(state, dx, turn)
            if dy and opens(ground, state, dy, turn * self.stride):
                self.jump(state, turn, 0)
                self.jump(state, turn, dy)
        return 0

    def slide(self, cell: Size, ahead: Size, side: Size) -> Size:
        """How many straight moves lead to a jump point, or 0 if a wall comes first."""
        ground = cast(Bytes, cast(cython.p_char, self.ground))
        wanted = cast(cython.p_char, self.wanted)
        length: Size = 0
        while ground[cell + ahead] == ground[cell]:
            cell += ahead
            length += 1
            if wanted[cell] or opens(ground, cell, ahead, side) or opens(ground, cell, ahead, -side):
                return length
        return 0

    def jump(self, cell: Size, across: Size, down: Size) -> cython.int:
        ground = cast(Bytes, cast(cython.p_char, self.ground))
        label: Size = 3 * (across + 1) + down + 1
        across *= self.stride
        length: Size = 0
        if not (across and down):
            length = self.slide(cell, across + down, 1 if across else self.stride)
            return offer(self, cell + length * (across + down), label, length) if length else 0
        while can_step(ground, cell, across, down):
            cell += across + down
            length += 1
            if is_listed_goal(self, cell) or self.slide(cell, across, 1) or self.slide(cell, down, self.stride):
                return offer(self, cell, label, length * DIAGONAL)
        return 0

    def estimate(self, state: Size) -> double:
        """The distance to the nearest goal, were there no walls."""
        least: double = INFINITY
        column: Size = cast(uint32_t, state) // cast(uint32_t, self.stride)
        for index in range(0, self.targets.size, 2):
            wide: double = fabs(column - self.targets.cells[index])
            high: double = fabs(state - column * self.stride - self.targets.cells[index + 1])
            least = min(least, max(wide, high) + (DIAGONAL - 1) * min(wide, high))
        self.fuel -= self.targets.size >> 4
        return least

    def value(self, number: Size):
        return number // self.stride - 1, number % self.stride - 1
