"""Discrimination trees: terms filed under their symbols in prefix order.

An `exact` tree tells variables apart, and finds just the generalisations of a term. The other kind files only the first
few symbols, and finds candidates for unification. Entries of dead clauses are dropped as they are met.

The structure is McCune's, 1992. Retrieval walks the tree and the query together, so one walk serves many terms:

    f(a, x), f(a, b), f(x, b)      f ─┬─ a ─┬─ x
                                      │     └─ b
                                      └─ x ─── b
"""

from cython import NULL, address, bint, cast, declare, sizeof
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.core.native._memory import Arena, release, zeroed
from cython.cimports.reasoner.core.native._types import Int, Size
from cython.cimports.reasoner.logic._terms import MAX_SIZE, Bank, Stack, TermArray, Terms, push

# The symbols filed in a tree that is not exact. Deeper ones seldom rule out a candidate.
PREFIX = declare(Size, 14)
# A node with more children than this finds them through the hash table.
FEW = declare(Size, 4)


class Index:
    """One discrimination tree."""

    def __init__(self, bank: Bank, exact: bint):
        self.bank, self.exact = bank, exact
        self.arena, self.found = Arena(), Stack()
        self.mask = 63
        self.table = cast(NodeArray, zeroed(64 * sizeof(Nodes)))
        self.root = cast(Nodes, memset(self.arena.take(sizeof(Node)), 0, sizeof(Node)))
        self.waiting = cast(TermArray, self.arena.take(2 * (MAX_SIZE + 1) * sizeof(Terms)))
        self.bound = self.waiting + MAX_SIZE + 1
        memset(self.bound, 0, (MAX_SIZE + 1) * sizeof(Terms))

    def __dealloc__(self):
        release(self.table)

    def child(self, node, key):
        found: Nodes
        if key < 0 or node.fanout <= FEW:
            found = node.variables if key < 0 else node.symbols
            while found != NULL and found.key != key:
                found = found.sibling
            return found
        place: Size = place_of(node, key) & self.mask
        while True:
            found = self.table[place]
            if found == NULL or (found.parent == node and found.key == key):
                return found
            place = (place + 1) & self.mask

    def extended(self, node, key):
        """The child, which is made if need be."""
        found = self.child(node, key)
        if found != NULL:
            return found
        found = cast(Nodes, memset(self.arena.take(sizeof(Node)), 0, sizeof(Node)))
        found.key, found.parent = key, node
        if key < 0:
            found.sibling, node.variables = node.variables, found
            return found
        found.sibling, node.symbols = node.symbols, found
        node.fanout += 1
        self.count += 1
        if 2 * self.count > self.mask:
            old, length = self.table, self.mask + 1
            self.table = cast(NodeArray, zeroed(4 * length * sizeof(Nodes)))
            self.mask = 4 * length - 1
            for index in range(length):
                if old[index] != NULL:
                    file_node(self, old[index])
            release(old)
        file_node(self, found)
        return found

    def add(self, term, clause, literal, side):
        """File a term, with the clause, literal and side that it comes from."""
        entry = cast(Entries, self.arena.take(sizeof(Entry)))
        self.stamp += 1
        entry.clause, entry.term, entry.literal, entry.side, entry.stamp = clause, term, literal, side, self.stamp
        node = self.root
        self.waiting[0] = term
        depth: Size = 1
        length: Size = 0
        variables: Size = 0
        while depth and (self.exact or length < PREFIX):
            depth -= 1
            length += 1
            term = self.waiting[depth]
            key: Int = max(term.symbol, -1)
            if key < 0 and self.exact:
                while ~key < variables and self.bound[~key] != term:
                    key -= 1
                self.bound[~key] = term
                variables = max(variables, -key)
            node = self.extended(node, key)
            node.newest = self.stamp
            for index in range(term.arity - 1, -1, -1):
                self.waiting[depth] = term.args[index]
                depth += 1
        memset(self.bound, 0, variables * sizeof(Terms))
        self.bank.work += 4 * length
        entry.next, node.entries = node.entries, entry
        return entry

    def collect(self, node):
        link = address(node.entries)
        while link[0] != NULL:
            self.bank.work += 2
            if link[0].clause.dead:
                link[0] = link[0].next
            else:
                push(self.found, link[0])
                link = address(link[0].next)
        return 0

    def generalise(self, node, depth):
        """The first `depth` of `waiting` are the subterms still to be matched. They are left as they were found."""
        if not depth:
            return self.collect(node)
        self.bank.work += 3
        term = self.waiting[depth - 1]
        below = node.variables
        while below != NULL:
            if below.newest > self.since:
                value = self.bound[~below.key]
                if value == NULL or value == term:
                    self.bound[~below.key] = term
                    self.generalise(below, depth - 1)
                    self.bound[~below.key] = value
            below = below.sibling
        below = self.child(node, term.symbol) if term.symbol >= 0 else NULL
        if below != NULL and below.newest > self.since:
            for index in range(term.arity):
                self.waiting[depth - 1 + index] = term.args[term.arity - 1 - index]
            self.generalise(below, depth - 1 + term.arity)
        self.waiting[depth - 1] = term
        return 0

    def overlap(self, node, depth, skipped, instances):
        """As `generalise`, after passing over `skipped` filed subterms, which a variable of the query stands for."""
        self.bank.work += 3
        if node.entries != NULL:
            return self.collect(node)
        if skipped:
            if node.variables != NULL:
                self.overlap(node.variables, depth, skipped - 1, instances)
            below = node.symbols
            while below != NULL:
                self.overlap(below, depth, skipped - 1 + self.bank.symbols[below.key].arity, instances)
                below = below.sibling
        elif depth:
            term = self.waiting[depth - 1]
            if term.symbol < 0:
                self.overlap(node, depth - 1, 1, instances)
            else:
                if node.variables != NULL and not instances:
                    self.overlap(node.variables, depth - 1, 0, instances)
                below = self.child(node, term.symbol)
                if below != NULL:
                    for index in range(term.arity):
                        self.waiting[depth - 1 + index] = term.args[term.arity - 1 - index]
                    self.overlap(below, depth - 1 + term.arity, 0, instances)
            self.waiting[depth - 1] = term
        return 0

    def generalisations(self, term, since):
        """Put them in `found`, and count them. Those with a stamp up to `since` may be left out."""
        self.found.size = 0
        self.since = since
        self.waiting[0] = term
        self.generalise(self.root, 1)
        return self.found.size

    def candidates(self, term, instances):
        """Likewise the entries that may unify with the term, or be instances of it."""
        self.found.size = 0
        self.waiting[0] = term
        self.overlap(self.root, 1, 0, instances)
        return self.found.size


def file_node(index, node):
    place: Size = place_of(node.parent, node.key) & index.mask
    while index.table[place] != NULL:
        place = (place + 1) & index.mask
    index.table[place] = node
