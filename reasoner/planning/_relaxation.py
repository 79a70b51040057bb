"""Estimates of the cost to the goal, from the relaxed task in which nothing is ever deleted.

FF (Hoffmann and Nebel, 2001) counts the steps of one relaxed plan. LM-cut (Helmert and Domshlak, 2009) never
overestimates: it finds *cuts*, sets of operators of which every plan needs one, and shares the costs out among them.

Both settle facts cheapest first, as Dijkstra's algorithm does. A cut is kept as its cost, its size and its operators:

    {4, 7} at 1, then {2} at 3          cuts | 1 | 2 | 4 | 7 | 3 | 1 | 2 |          and they are called 0 and 4
"""

from cython import cast, declare, sizeof
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.core.native._memory import Vector, push
from cython.cimports.reasoner.core.native._meter import Meter, spend
from cython.cimports.reasoner.core.native._types import Bytes, Int, Ints, Long, Longs, Size
from cython.cimports.reasoner.planning._operators import Heap, Operators

# The value of a fact that has not been reached.
UNREACHED = declare(Long, 1 << 62)
# Sums of preconditions' values can double at each step, so they are held to this.
LARGEST_SUM = declare(Long, 1 << 40)


class Relaxation:
    """Facts' values, and the queue that settles them. `level` holds those that tie with the fact now being settled."""

    def __init__(self, task: Operators, meter: Meter):
        self.task, self.meter, self.heap = task, meter, Heap()
        arena = task.arena
        self.values = cast(Longs, arena.take(task.facts * sizeof(Long)))
        self.level = cast(Ints, arena.take(task.facts * sizeof(Int)))
        self.reasons = cast(Ints, arena.take(task.facts * sizeof(Int)))
        self.agenda = cast(Ints, arena.take(task.facts * sizeof(Int)))
        self.marked, self.chosen = cast(Bytes, arena.take(task.facts)), cast(Bytes, arena.take(task.count))
        self.progress = cast(Progresses, arena.take(task.count * sizeof(Progress)))
        self.blank = cast(Progresses, arena.take(task.count * sizeof(Progress)))
        for operator in range(task.count):
            waiting: Int = task.needs.firsts[operator + 1] - task.needs.firsts[operator]
            self.blank[operator] = Progress(waiting, -1, task.costs[operator])

    def reset(self):
        """Give each operator its whole cost, and all its preconditions to wait for."""
        memcpy(self.progress, self.blank, self.task.count * sizeof(Progress))

    def begin(self, true, count):
        for fact in range(self.task.facts):
            self.values[fact] = UNREACHED
        for index in range(count):
            self.values[true[index]] = 0
            self.level[index] = true[index]
        self.level_size, self.heap.size, self.now = count, 0, 0
        return spend(self.meter, self.task.count)

    def improve(self, operator, value):
        """The operator's effects can be had at this value."""
        adds = self.task.adds
        for at in range(adds.firsts[operator], adds.firsts[operator + 1]):
            fact = adds.items[at]
            if value < self.values[fact]:
                self.values[fact], self.reasons[fact] = value, operator
                if value == self.now:
                    self.level[self.level_size] = fact
                    self.level_size += 1
                else:
                    self.heap.insert(value, 0, fact)
        return 0

    def cheapest(self):
        """The next fact to settle, whose value becomes `now`; or -1."""
        if self.level_size:
            self.level_size -= 1
            return self.level[self.level_size]
        while self.heap.size:
            entry = self.heap.take()
            if entry.key == self.values[entry.item]:
                self.now = entry.key
                return entry.item
        return -1


class RelaxedPlan(Relaxation):
    """The FF heuristic. Every step counts 1, and each fact is made in the way that the additive heuristic prefers."""

    def __init__(self, task: Operators, meter: Meter):
        Relaxation.__init__(self, task, meter)
        for operator in range(task.count):
            self.blank[operator].cost = 1

    def estimate(self, true, count):
        """The length of a relaxed plan, whose operators are left `chosen`; or -1 if there is none."""
        task, progress = self.task, self.progress
        users, needs = task.users, task.needs
        goal: Size = task.facts - 1
        self.reset()
        self.begin(true, count)
        while self.values[goal] == UNREACHED:
            fact = self.cheapest()
            if fact < 0:
                return -1
            value = self.now
            for at in range(users.firsts[fact], users.firsts[fact + 1]):
                own = progress + users.items[at]
                own.cost += value
                own.waiting -= 1
                if not own.waiting:
                    self.improve(users.items[at], min(own.cost, LARGEST_SUM))
        memset(self.marked, 0, task.facts)
        memset(self.chosen, 0, task.count)
        self.agenda[0] = goal
        size: Size = 1
        length: Long = 0
        while size:
            size -= 1
            operator = self.reasons[self.agenda[size]]
            length += not self.chosen[operator]
            self.chosen[operator] = True
            for at in range(needs.firsts[operator], needs.firsts[operator + 1]):
                fact = needs.items[at]
                if self.values[fact] and not self.marked[fact]:
                    self.marked[fact], self.agenda[size] = True, fact
                    size += 1
        return length - 1


class LandmarkCut(Relaxation):
    """LM-cut. A fact's value is h-max, under what the cuts so far have left of the operators' costs."""

    def __init__(self, task: Operators, meter: Meter):
        Relaxation.__init__(self, task, meter)
        self.cuts = Vector()

    def charge(self, cut):
        """Take the cut's cost from each of its operators, and return it."""
        cells = self.cuts.cells + cut
        for at in range(2, 2 + cells[1]):
            self.progress[cells[at]].cost -= cells[0]
        return cells[0]

    def contains(self, cut, operator):
        cells = self.cuts.cells + cut
        for at in range(2, 2 + cells[1]):
            if cells[at] == operator:
                return True
        return False

    def extend(self, true, count, found):
        """Add to `found` the cuts that remain after those charged since `reset`. Their total; or -1 at a dead end."""
        goal: Size = self.task.facts - 1
        total: Long = 0
        self.explore(true, count)
        if self.values[goal] == UNREACHED:
            return -1
        while self.values[goal]:
            cut = self.cut()
            push(found, cut)
            total += self.charge(cut)
            self.lower(cut)
            spend(self.meter, self.task.facts)
        return total

    def explore(self, true, count):
        users, progress = self.task.users, self.progress
        self.begin(true, count)
        fact = self.cheapest()
        while fact >= 0:
            for at in range(users.firsts[fact], users.firsts[fact + 1]):
                own = progress + users.items[at]
                own.waiting -= 1
                if not own.waiting:
                    own.supporter = fact
                    self.improve(users.items[at], self.now + own.cost)
            fact = self.cheapest()
        return 0

    def cut(self):
        """The operators that enter the *goal zone*: the facts from which supporters lead to the goal at no cost."""
        makers, cuts, progress = self.task.makers, self.cuts, self.progress
        start: Size = cuts.size
        push(cuts, 0)
        push(cuts, 0)
        memset(self.marked, 0, self.task.facts)
        self.agenda[0] = self.task.facts - 1
        size: Size = 1
        while size:
            size -= 1
            fact = self.agenda[size]
            for at in range(makers.firsts[fact], makers.firsts[fact + 1]):
                operator = makers.items[at]
                supporter = progress[operator].supporter
                if supporter < 0 or self.marked[supporter] or self.chosen[operator]:
                    continue
                if progress[operator].cost:
                    self.chosen[operator] = True
                    push(cuts, operator)
                else:
                    self.marked[supporter], self.agenda[size] = True, supporter
                    size += 1
        # The zone may have grown over an operator's supporter since that operator was met.
        end: Size = start + 2
        least: Long = UNREACHED
        for index in range(start + 2, cuts.size):
            member = cuts.cells[index]
            self.chosen[member] = False
            if not self.marked[progress[member].supporter]:
                least = min(least, progress[member].cost)
                cuts.cells[end] = member
                end += 1
        cuts.cells[start], cuts.cells[start + 1], cuts.size = least, end - start - 2, end
        return start

    def lower(self, cut):
        """Bring the values up to date, now that the cut's operators are cheaper."""
        users, cells = self.task.users, self.cuts.cells + cut
        self.now = -1
        for index in range(2, 2 + cells[1]):
            self.revise(cells[index])
        fact = self.cheapest()
        while fact >= 0:
            for at in range(users.firsts[fact], users.firsts[fact + 1]):
                if self.progress[users.items[at]].supporter == fact:
                    self.revise(users.items[at])
            fact = self.cheapest()
        return 0

    def revise(self, operator):
        """Find the operator's dearest precondition again, and pass its value on."""
        needs, own = self.task.needs, self.progress + operator
        for at in range(needs.firsts[operator], needs.firsts[operator + 1]):
            if self.values[needs.items[at]] > self.values[own.supporter]:
                own.supporter = needs.items[at]
        return self.improve(operator, self.values[own.supporter] + own.cost)
