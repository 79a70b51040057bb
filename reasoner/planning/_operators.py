"""STRIPS operators over states that are sets of bits (Fikes and Nilsson, 1971), and the planner's priority queue.

Each operator is watched by its least used precondition, so a state looks at few operators that it does not allow.

    0: needs 1 2, adds 3        needs     firsts 0 2 3        items 1 2 | 2
    1: needs 2, adds 1          watchers  firsts 0 0 1 2 2    items 0 | 1
"""

from cython import cast, sizeof
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._memory import Arena, Vector, reserve
from cython.cimports.reasoner.core.native._types import Bits, Int, Ints, Long, Longs, Size


class Operators:
    """The tables of an `Encoded` task. The last operator is the goal's, and is never listed as applicable."""

    def __init__(self, task):
        self.arena = Arena()
        self.facts, self.count, self.words = task.facts, len(task.costs), (task.facts + 63) // 64
        self.needs, self.adds, self.deletes = self.packed(task.needs), self.packed(task.adds), self.packed(task.deletes)
        self.users, self.makers = self.inverted(task.needs), self.inverted(task.adds)
        uses = [self.users.firsts[fact + 1] - self.users.firsts[fact] for fact in range(self.facts)]
        self.watchers = self.inverted([[min(row, key=uses.__getitem__)] for row in task.needs[: self.count - 1]])
        self.costs = cast(Longs, self.arena.take(self.count * sizeof(Long)))
        for operator in range(self.count):
            self.costs[operator] = task.costs[operator]

    def packed(self, rows):
        firsts = cast(Ints, self.arena.take((len(rows) + 1) * sizeof(Int)))
        items = cast(Ints, self.arena.take(sum(map(len, rows)) * sizeof(Int)))
        size: Size = 0
        for number in range(len(rows)):
            for item in rows[number]:
                items[size] = item
                size += 1
            firsts[number + 1] = size
        return Lists(firsts, items)

    def inverted(self, rows):
        """For each fact, the rows that have it."""
        columns: list = [[] for _ in range(self.facts)]
        for number, row in enumerate(rows):
            for fact in row:
                columns[fact].append(number)
        return self.packed(columns)

    def true_facts(self, state, found):
        count: Size = 0
        for word in range(self.words):
            bits: Bits = state[word]
            while bits:
                found[count] = word * 64 + lowest_bit(bits)
                count += 1
                bits &= bits - 1
        return count

    def applicable(self, state, true, count, found):
        size: Size = 0
        for index in range(count):
            for at in range(self.watchers.firsts[true[index]], self.watchers.firsts[true[index] + 1]):
                if not self.unmet(self.watchers.items[at], state):
                    found[size] = self.watchers.items[at]
                    size += 1
        return size

    def unmet(self, operator, state):
        """How many of its preconditions are false."""
        count: Size = 0
        for at in range(self.needs.firsts[operator], self.needs.firsts[operator + 1]):
            count += not has(state, self.needs.items[at])
        return count

    def apply(self, operator, state):
        for at in range(self.deletes.firsts[operator], self.deletes.firsts[operator + 1]):
            fact = self.deletes.items[at]
            state[fact >> 6] &= ~(cast(Bits, 1) << (fact & 63))
        for at in range(self.adds.firsts[operator], self.adds.firsts[operator + 1]):
            set_bit(state, self.adds.items[at])


class Heap(Vector):
    """A binary heap of entries, two cells each. The least key comes first, and then the least tie."""

    def insert(self, key, tie, item):
        reserve(self, 2)
        entries, entry = cast(Entries, self.cells), Entry(key, tie, item)
        hole: Size = self.size >> 1
        self.size += 2
        while hole and precedes(entry, entries[(hole - 1) >> 1]):
            entries[hole] = entries[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        entries[hole] = entry
        return 0

    def take(self):
        entries = cast(Entries, self.cells)
        self.size -= 2
        count: Size = self.size >> 1
        least, last = entries[0], entries[count]
        hole: Size = 0
        while 2 * hole + 1 < count:
            child: Size = 2 * hole + 1
            child += precedes(entries[child + 1], entries[child])
            if not precedes(entries[child], last):
                break
            entries[hole] = entries[child]
            hole = child
        entries[hole] = last
        return least
