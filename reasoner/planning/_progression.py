"""Forward search for a plan: A* for a cheapest one, and greedy best-first search for any.

An estimate costs far more than a step, so both put it off until a state leaves the frontier. That is why they have
loops of their own, and share only the table of states with `search`.

    facts 0 2, then 0 1 by operator 5        states | 101 | 011 |        nodes (no parent) (parent 0, operator 5)
"""

from cython import cast, declare, sizeof
from cython.cimports.libc.stdint import INT32_MAX
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.reasoner.core.native._hashing import mixed
from cython.cimports.reasoner.core.native._memory import Vector, push, reserve
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import BitArray, Bits, Int, Ints, Long, Size
from cython.cimports.reasoner.planning._operators import Heap, Operators, has, set_bit
from cython.cimports.reasoner.planning._relaxation import LandmarkCut, RelaxedPlan
from cython.cimports.reasoner.search._spaces import Discovered

# Operators looked at between two polls: about a millisecond's worth.
POLL_INTERVAL = declare(Size, 100_000)
# The extra turns that preferred actions get whenever the estimate reaches a new low, as in LAMA.
BOOST = declare(Long, 1000)
# The table of facts and pairs that have been seen has 2 to this many bits. A collision only changes an order.
SEEN_BITS = declare(Size, 24)
# The bits of a key that each of its parts has: more than any count of facts needs.
FIELD = declare(Size, 30)


class Progression(Discovered):
    """The states that have been met, and how. `state` is the one in hand; `steps` counts those expanded."""

    def __init__(self, encoded, limits):
        self.begin(limits, False)
        self.heed(limits, POLL_INTERVAL if limits.steps is None else 1)
        self.task = task = Operators(encoded)
        self.states, self.nodes = Vector(), Vector()
        self.state = cast(BitArray, task.arena.take(task.words * sizeof(Bits)))
        self.true = cast(Ints, task.arena.take(task.facts * sizeof(Int)))
        self.allowed = cast(Ints, task.arena.take(task.count * sizeof(Int)))
        for fact in encoded.start:
            set_bit(self.state, fact)
        self.intern(-1, -1)

    def node(self, number):
        return cast(Nodes, self.nodes.cells) + number

    def load(self, number):
        memcpy(self.state, self.states.cells + number * self.task.words, self.task.words * sizeof(Bits))

    def is_candidate(self, number):
        return not memcmp(self.state, self.states.cells + number * self.task.words, self.task.words * sizeof(Bits))

    def intern(self, parent, operator):
        """The number of the state in hand. If it is new, this is how it was reached."""
        words, known = self.task.words, self.count
        code: Bits = 0
        for word in range(words):
            code = mixed(code, self.state[word])
        number = self.number(code >> 32)
        if number == known:
            reserve(self.states, words)
            memcpy(self.states.cells + self.states.size, self.state, words * sizeof(Bits))
            self.states.size += words
            reserve(self.nodes, sizeof(Node) // sizeof(Long))
            self.nodes.size += sizeof(Node) // sizeof(Long)
            self.node(number)[0] = Node(parent, operator, 0, 0, -1)
            self.weight += words * sizeof(Bits) + sizeof(Node)
        spend(self, words)
        return number

    def successor(self, parent, operator):
        self.load(parent)
        self.task.apply(operator, self.state)
        return self.intern(parent, operator)

    def path(self, number):
        operators: list = []
        while number:
            operators.append(self.node(number).operator)
            number = self.node(number).parent
        operators.reverse()
        return operators


class Cheapest(Progression):
    """A* with incremental LM-cut (Pommerening and Helmert, 2013).

    A cut of a state is a cut of its successor too, unless it has the operator between them. So a successor waits in
    the frontier under the cuts that it inherits, and only those that it lacks are ever computed. `lists` has each
    evaluated state's number of cuts, and then the cuts.
    """

    def run(self):
        """The operators of a cheapest plan, or None if there is no plan."""
        self.heuristic, self.lists, self.frontier = LandmarkCut(self.task, self), Vector(), Heap()
        self.enqueue(0)
        while self.frontier.size:
            entry = self.frontier.take()
            number: Size = entry.item
            node = self.node(number)
            if node.estimate < 0 or entry.key != node.cost + node.estimate:
                continue
            self.load(number)
            if not self.task.unmet(self.task.count - 1, self.state):
                return self.path(number)
            self.true_count = self.task.true_facts(self.state, self.true)
            if node.cuts < 0:
                self.evaluate(number)
            if entry.key == node.cost + node.estimate and node.estimate >= 0:
                self.branch(number)
            else:
                self.enqueue(number)
        return None

    def inherit(self, number, operator):
        """Charge the cuts of a state, and give their total. Given an operator, only those without it, listed anew."""
        total: Long = 0
        start: Size = self.node(number).cuts
        for at in range(start + 1, start + 1 + self.lists.cells[start]):
            cut = self.lists.cells[at]
            if operator < 0 or not self.heuristic.contains(cut, operator):
                total += self.heuristic.charge(cut)
                if operator >= 0:
                    push(self.lists, cut)
        return total

    def evaluate(self, number):
        node, start, held = self.node(number), self.lists.size, self.heuristic.cuts.size
        push(self.lists, 0)
        self.heuristic.reset()
        inherited: Long = self.inherit(node.parent, node.operator) if number else 0
        more = self.heuristic.extend(self.true, self.true_count, self.lists)
        self.lists.cells[start] = self.lists.size - start - 1
        node.cuts = start
        node.estimate = -1 if more < 0 else max(node.estimate, inherited + more)
        self.weight += (self.lists.size - start + self.heuristic.cuts.size - held) * sizeof(Long)
        return 0

    def enqueue(self, number):
        node = self.node(number)
        if node.estimate >= 0:
            self.frontier.insert(node.cost + node.estimate, min(node.estimate, INT32_MAX), number)
            self.weight += 2 * sizeof(Long)
        return 0

    def branch(self, number):
        """Put the successors in the frontier. An estimate may be inconsistent, so a cheaper path reopens a state."""
        task = self.task
        self.steps += 1
        self.heuristic.reset()
        total = self.inherit(number, -1)
        for index in range(task.applicable(self.state, self.true, self.true_count, self.allowed)):
            operator, known = self.allowed[index], self.count
            child = self.successor(number, operator)
            node = self.node(child)
            cost: Long = self.node(number).cost + task.costs[operator]
            if child == known or cost < node.cost:
                node.parent, node.operator, node.cost = number, operator, cost
                if node.cuts < 0:
                    lost: Long = task.costs[operator] - self.heuristic.progress[operator].cost
                    node.estimate = max(node.estimate, total - lost)
                self.enqueue(child)
        return 0


class Greedy(Progression):
    """Greedy search with FF, deferred evaluation and preferred actions (Richter and Helmert, 2009).

    The frontier holds `edges`, each a state and an operator, in four queues that take turns. Two go by the estimate.
    Two lead off its plateaus by putting novel states first (Lipovetzky and Geffner, 2017). The odd one of each pair
    has only the preferred actions: those in the relaxed plan.
    """

    def run(self):
        """The operators of a plan, or None if there is no plan."""
        self.heuristic, self.edges, self.best = RelaxedPlan(self.task, self), Vector(), INT32_MAX
        self.queues = [Heap() for _ in range(QUEUES)]
        self.seen = cast(BitArray, self.task.arena.take(cast(Size, 1) << (SEEN_BITS - 3)))
        number: Size = 0
        while number >= 0:
            unmet = self.task.unmet(self.task.count - 1, self.state)
            if not unmet:
                return self.path(number)
            self.branch(number, unmet)
            number = self.next_state()
        return None

    def is_new(self, code):
        bit: Size = code >> (64 - SEEN_BITS)
        if has(self.seen, bit):
            return False
        set_bit(self.seen, bit)
        return True

    def novelty(self, operator, group):
        """0 if the state has a fact that is new to its group; else 1 if the operator made a new pair; else 2."""
        rank: Long = 2
        adds = self.task.adds
        for index in range(self.true_count):
            code = mixed(group, self.true[index])
            if self.is_new(code):
                rank = 0
            if operator >= 0:
                for at in range(adds.firsts[operator], adds.firsts[operator + 1]):
                    if self.is_new(mixed(code, adds.items[at])):
                        rank = min(rank, 1)
        return rank

    def branch(self, number, unmet):
        """Evaluate the state in hand, and queue its edges."""
        self.true_count = self.task.true_facts(self.state, self.true)
        estimate = self.heuristic.estimate(self.true, self.true_count)
        if estimate < 0:
            return 0
        self.steps += 1
        if estimate < self.best:
            self.best = estimate
            self.turns[1] -= BOOST
            self.turns[3] -= BOOST
        rank = self.novelty(self.node(number).operator, mixed(mixed(0, unmet), estimate))
        novel_key: Long = (rank << FIELD | unmet) << FIELD | estimate
        for index in range(self.task.applicable(self.state, self.true, self.true_count, self.allowed)):
            operator = self.allowed[index]
            for queue in range(QUEUES):
                if not queue & 1 or self.heuristic.chosen[operator]:
                    key: Long = estimate if queue < 2 else novel_key
                    cast(Heap, self.queues[queue]).insert(key, self.edges.size, self.edges.size)
                    self.weight += 2 * sizeof(Long)
            push(self.edges, cast(Long, number) << 32 | operator)
            self.weight += sizeof(Long)
        return 0

    def next_state(self):
        """Follow edges until one leads to a new state, which is left in hand. -1 if none does."""
        while True:
            chosen: Size = -1
            for queue in range(QUEUES):
                if cast(Heap, self.queues[queue]).size and (chosen < 0 or self.turns[queue] < self.turns[chosen]):
                    chosen = queue
            if chosen < 0:
                return -1
            self.turns[chosen] += 1
            edge, known = self.edges.cells[cast(Heap, self.queues[chosen]).take().item], self.count
            if self.successor(edge >> 32, cast(Int, edge)) == known:
                return known
