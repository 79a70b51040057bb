"""The one search loop: take the first node off the frontier, test it, and add its children.

The methods differ in the key that orders the frontier:

    breadth first   when the parent was expanded        depth first   the same, negated
    by cost         g + weight × h                      greedy        h

and in what they leave out: nodes deeper than `limit`, or with g + weight × h above `bound`.

This is the best-first search of Russell and Norvig, chapter 3: Dijkstra's, 1959, and A* (Hart, Nilsson and Raphael,
1968) are two of its keys. The frontier is a binary heap over an array of nodes. After expanding A:

    nodes    0: A, g 0      1: B, g 2, parent 0      2: C, g 9, parent 0
    heap     (2, node 1)  (9, node 2)
    latest   A → 0, B → 1, C → 2       so a cheaper way to C can mark node 2 as replaced
"""

import cython
from cython import NULL, address, bint, cast, declare, double, sizeof
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.core.native._intrinsics import usually
from cython.cimports.reasoner.core.native._memory import Vector, push, release, reserve, resized
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Ints, Size
from cython.cimports.reasoner.search._spaces import Move, Moves, Space, is_listed_goal

from reasoner.core.errors import LimitReached

# About what a line of the working takes, for the memory limit.
LINE_BYTES = declare(Size, 200)


class Search:
    """One search in one direction.

    `latest` has each state's newest node, or -1; a depth-first search enters a node there when it takes it.

    There a state is on the current path just when `path[levels[state]]` is that state, so nothing need be unmarked.
    """

    def __init__(self, space: Space, order, ties, repeats, early, reopen, weight, most, recorder, backward=False):
        """`weight` is None where costs do not guide the search. `most` bounds the expansions, unless it is -1."""
        self.space, self.order, self.ties, self.repeats = space, order, ties, repeats
        self.early, self.reopen, self.most, self.recorder, self.backward = early, reopen, most, recorder, backward
        self.by_cost, self.weight = weight is not None, weight or 0
        self.informed = self.weight > 0 or self.ties == NEAREST
        self.by_name = self.ties <= REVERSE_ALPHABETICAL and not space.ranked
        self.first_mark = space.count
        self.path = Vector()

    def __dealloc__(self):
        release(self.nodes)
        release(self.heap)
        release(self.latest)
        release(self.levels)

    def run(self, limit: Size, bound: double):
        """One round, whose result is a goal's node or -1. A `limit` of -1 is none."""
        self.space.forget(self.first_mark)
        self.begin(limit, bound)
        found: Size = self.goal.node
        while found < 0 and self.settle():
            found = self.step()
        if found >= 0:
            self.nodes[found].status = CLOSED
            self.record("goal", found)
        return found

    def meet(self, other: Search):
        """Search from both ends until no cheaper meeting is possible. Returns the node of each side there, or None."""
        self.opposite, other.opposite = other, self
        self.meeting_cost = other.meeting_cost = INFINITY
        try:
            self.begin(-1, INFINITY)
            other.begin(-1, INFINITY)
            while self.settle() and other.settle() and self.heap[0].key + other.heap[0].key < self.meeting_cost:
                side: Search = self if self.heap[0].key <= other.heap[0].key else other
                side.step()
        finally:
            self.opposite = other.opposite = None
        if self.meeting_cost == INFINITY:
            return None
        self.record("meeting", self.meeting)
        return self.meeting, other.meeting

    def begin(self, limit: Size, bound: double) -> cython.int:
        self.cover()
        for index in range(self.node_count):
            self.latest[self.nodes[index].state] = -1
        self.limit, self.bound, self.next_bound = limit, bound, INFINITY
        self.cut = self.exceeded = False
        self.node_count = self.heap_size = self.waiting = 0
        self.goal.node = -1
        for state in self.space.goals if self.backward else self.space.starts:
            self.add(-1, Move(state, -1, 0))
        return 0

    def cover(self) -> cython.int:
        """Make room for every state that the space has numbered."""
        if self.covered < self.space.count:
            size: Size = max(self.space.count, 2 * self.covered)
            self.latest = cast(Ints, resized(self.latest, 4 * size))
            memset(self.latest + self.covered, -1, 4 * (size - self.covered))
            if self.order == BY_RECENCY:
                self.levels = cast(Ints, resized(self.levels, 4 * size))
                memset(self.levels + self.covered, 0, 4 * (size - self.covered))
            self.space.weight += 8 * (size - self.covered)
            self.covered = size
        return 0

    def before(self, one: Entries, other: Entries) -> bint:
        # Which is first cannot be predicted, so it is computed without a branch.
        level: bint = one.key == other.key
        differ: bint = (not level) | (one.tie != other.tie)
        if usually(differ):
            return (one.key < other.key) | (level & (one.tie < other.tie))
        if one.state == other.state and self.nodes[one.node].g != self.nodes[other.node].g:
            return self.nodes[one.node].g < self.nodes[other.node].g
        if self.by_name and one.state != other.state:
            sign: cython.int = self.space.compare(one.state, other.state)
            if sign:
                return (sign < 0) == (self.ties == ALPHABETICAL)
        return (one.node > other.node) == (self.ties == NEAREST and self.order > BY_RECENCY)

    def insert(self, entry: Entry) -> cython.int:
        if self.heap_size == self.heap_room:
            self.heap = cast(Entries, resized(self.heap, (2 * self.heap_room + 64) * sizeof(Entry)))
            self.space.weight += (self.heap_room + 64) * sizeof(Entry)
            self.heap_room = 2 * self.heap_room + 64
        self.heap_size += 1
        return self.climb(self.heap, self.heap_size - 1, entry)

    def remove_first(self, heap: Entries, size: Size) -> cython.int:
        """`size` is what the heap will have left."""
        last = heap + size
        hole: Size = 0
        child: Size = 1
        # The last entry nearly always belongs near the bottom, so the hole goes all the way down and then climbs.
        while child + 1 < size:
            child += self.before(heap + child + 1, heap + child)
            heap[hole] = heap[child]
            hole, child = child, 2 * child + 1
        if child < size:
            heap[hole] = heap[child]
            hole = child
        return self.climb(heap, hole, last[0])

    def climb(self, heap: Entries, hole: Size, entry: Entry) -> cython.int:
        while hole and self.before(address(entry), heap + ((hole - 1) >> 1)):
            heap[hole] = heap[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        heap[hole] = entry
        return 0

    def settle(self) -> bint:
        """Drop replaced nodes from the front. Returns whether any node is left."""
        while self.heap_size and self.nodes[self.heap[0].node].status != OPEN:
            self.heap_size -= 1
            self.remove_first(self.heap, self.heap_size)
        return self.heap_size > 0

    def is_on_path(self, state: Size, parent: Size) -> bint:
        if self.order == BY_RECENCY and parent >= 0:
            return self.levels[state] <= self.nodes[parent].depth and self.path.cells[self.levels[state]] == state
        while parent >= 0 and self.nodes[parent].state != state:
            parent = self.nodes[parent].parent
            self.space.fuel -= 1
        return parent >= 0

    def is_dominated(self, state: Size, parent: Size, g: double, depth: Size) -> bint:
        """Whether a node for this state is as good. Under a depth limit, a dearer path may get further."""
        index: Size = self.latest[state]
        while index >= 0:
            other = self.nodes + index
            if self.limit < 0 or other.depth <= depth:
                if other.g <= g or (other.status == CLOSED and not self.reopen):
                    return True
                if not self.by_cost and other.parent != parent:
                    return True
            index = other.previous if self.limit >= 0 else -1
        return False

    def is_goal(self, state: Size) -> bint:
        return self.opposite is None and (is_listed_goal(self.space, state) or self.space.accepts(state))

    def add(self, parent: Size, move: Move) -> cython.int:
        """Make a child of a node and put it on the frontier, unless it is a repeat or lies beyond the bounds."""
        state: Size = move.target
        g: double = move.cost + (self.nodes[parent].g if parent >= 0 else 0)
        depth: Size = self.nodes[parent].depth + 1 if parent >= 0 else 0
        if self.repeats == CHECK_ALL:
            if self.is_dominated(state, parent, g, depth):
                return 0
        elif self.repeats == CHECK_PATH and self.is_on_path(state, parent):
            return 0
        previous: Size = self.latest[state]
        h: double = 0
        if self.informed:
            h = self.nodes[previous].h if previous >= 0 else self.space.estimate(state)
        f: double = g + self.weight * h if self.weight else g
        if f > self.bound:
            self.exceeded, self.next_bound = True, min(self.next_bound, f)
            return 0

        index = self.node_count
        if index == self.node_room:
            self.nodes = cast(Nodes, resized(self.nodes, (2 * index + 64) * sizeof(Node)))
            self.node_room = 2 * index + 64
        if index == self.counted:
            self.counted += 1
            self.space.weight += sizeof(Node)
        self.nodes[index] = Node(g, h, move.cost, state, move.label, depth, OPEN, parent, previous, 0, 0, -1)
        self.node_count += 1
        if self.repeats == CHECK_ALL and self.order != BY_RECENCY:
            self.latest[state] = index
            if previous >= 0 and self.nodes[previous].status == OPEN:
                if self.limit < 0 or (depth <= self.nodes[previous].depth and g <= self.nodes[previous].g):
                    self.nodes[previous].status = REPLACED
                    self.waiting -= 1

        entry = declare(Entry, Entry(f, 0, index, state))
        if self.order == BY_ESTIMATE:
            entry.key = h
        elif self.order != BY_COST:
            entry.key = self.expanded if self.order == BY_ARRIVAL else -self.expanded
        if self.ties == NEAREST:
            entry.tie = h
        elif self.ties >= FIFO:
            entry.tie = index if self.ties == FIFO else -index
        elif not self.by_name:
            entry.tie = state if self.ties == ALPHABETICAL else -state
        self.insert(entry)
        self.waiting += 1
        self.peak = max(self.peak, self.waiting)

        if self.early and self.is_goal(state):
            if self.goal.node < 0 or self.before(address(entry), address(self.goal)):
                self.goal = entry
        if self.opposite is not None and state < self.opposite.covered and self.opposite.latest[state] >= 0:
            twin: Size = self.opposite.latest[state]
            if g + self.opposite.nodes[twin].g < self.meeting_cost:
                self.meeting_cost = self.opposite.meeting_cost = g + self.opposite.nodes[twin].g
                self.meeting, self.opposite.meeting = index, twin
        return 0

    def step(self) -> Size:
        """Take the first node. Returns a goal's node, or -1."""
        space = self.space
        index: Size = self.heap[0].node
        self.heap_size -= 1
        self.remove_first(self.heap, self.heap_size)
        self.waiting -= 1
        node = self.nodes + index
        node.status = CLOSED
        spend(space, 1)
        if self.order == BY_RECENCY:
            if self.repeats == CHECK_ALL:
                if self.is_dominated(node.state, node.parent, node.g, node.depth):
                    return -1
                node.previous, self.latest[node.state] = self.latest[node.state], index
            elif node.parent >= 0:
                # All that was made after this node and its siblings has been searched, so memory stays linear.
                self.node_count = self.nodes[node.parent].end
                space.forget(self.nodes[node.parent].mark)
            self.path.size = self.levels[node.state] = node.depth
            push(self.path, node.state)
        if not self.early and self.is_goal(node.state):
            return index
        if node.depth == self.limit:
            self.look_beyond(index)
            return -1
        if self.expanded + (0 if self.opposite is None else self.opposite.expanded) == self.most:
            raise LimitReached(f"the limit of {self.most:,} expansions was reached", "steps")
        self.expanded += 1
        space.steps += 1
        space.moves.size = 0
        space.expand(node.state, node.label, self.backward)
        self.cover()
        self.generated += space.moves.size >> 1
        for offset in range(0, space.moves.size, 2):
            self.add(index, cast(Moves, space.moves.cells + offset)[0])
            spend(space, 1)
        self.nodes[index].end, self.nodes[index].mark = self.node_count, space.count
        if self.recorder is not None:
            self.record("backward" if self.backward else "expanded", index)
        return self.goal.node

    def look_beyond(self, index: Size) -> cython.int:
        """The depth limit has cut the search off only if this node leads somewhere new."""
        space = self.space
        if not self.cut:
            space.moves.size = 0
            space.expand(self.nodes[index].state, self.nodes[index].label, False)
            self.cover()
            for offset in range(0, space.moves.size, 2):
                target: Size = cast(Moves, space.moves.cells + offset).target
                if self.latest[target] < 0 and not (self.repeats == CHECK_PATH and self.is_on_path(target, index)):
                    self.cut = True
        return self.record("limit", index)

    def record(self, event: str, index: Size) -> cython.int:
        if self.recorder is not None and (self.recorder.listening or event == "goal" or event == "meeting"):
            self.space.shown += LINE_BYTES
            node = self.nodes + index
            above: Size = self.nodes[node.parent].line if node.parent >= 0 else -1
            node.line = self.recorder.note(self, event, self.space.value(node.state), node.g, node.h, node.depth, above)
            # The record has an allowance of its own, so that keeping one never changes the answer.
            if 8 * self.space.shown > self.space.limits.memory:
                self.recorder.listening = False
        return 0

    def frontier(self, most: Size) -> list:
        """The first nodes that wait, in the order in which they would be taken, as (state, g, h)."""
        found: list = []
        size = self.heap_size
        copy = Vector()
        reserve(copy, 3 * size + 1)
        heap = cast(Entries, copy.cells)
        if size:
            memcpy(heap, self.heap, size * sizeof(Entry))
        allowance: Size = self.space.shown + min(self.space.limits.memory >> 4, 1 << 30)
        while size and len(found) < most and self.space.shown <= allowance:
            node = self.nodes + heap[0].node
            if node.status == OPEN:
                found.append((self.space.value(node.state), node.g, node.h))
            size -= 1
            self.remove_first(heap, size)
        return found

    def route(self, index: Size) -> list:
        """From this node back to its root, as (state, the label of the move to it, that move's cost)."""
        steps: list = []
        while index >= 0:
            node = self.nodes + index
            steps.append((self.space.value(node.state), node.label, node.cost))
            index = node.parent
        return steps

    def distances(self) -> list:
        """The cheapest cost found to each state."""
        assert self.latest != NULL
        return [self.nodes[self.latest[s]].g if self.latest[s] >= 0 else INFINITY for s in range(self.space.count)]
