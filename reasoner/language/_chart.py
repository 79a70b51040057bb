"""The chart parser. It goes word by word, and joins each arc to each constituent that it can take, once.

    Fundamental rule    [A → α • B β, i, j]  and  [B, j, k]   give  [A → α B • β, i, k]
    Bottom-up rule      [B, j, k]                             gives [A → B • β, j, k]
    Top-down rule       [A → α • B β, i, j]                   gives [B → • γ, j, j]

An arc is a state of its category's automaton, so it stands for every rule that has matched the same children.
`left_corner` uses the bottom-up rule only for a category that the top-down rule would have predicted, and drops what
the next word cannot follow. A category that can begin with something empty always gets its top-down arc, so the
bottom-up rule looks only at columns whose predictions are finished.

The rules are those of Earley, 1970, and Kay, 1980. For "Tom sleeps", with S → NP V, the chart has among its vertices:

    [S → NP • V, 0, 1]     an arc, whose link is (none, the NP)
    [S → NP V •, 0, 2]     an arc, whose link is (the arc above, the V)
    [S, 0, 2]              a constituent, whose link is (that finished arc, the rule)

A second way to make a vertex is only a second link, so the chart stays cubic however many trees it holds.
"""

import cython
from cython import NULL, bint, cast, cfunc, sizeof
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._hashing import golden
from cython.cimports.reasoner.core.native._memory import Vector, pop, push, release, reserve, zeroed
from cython.cimports.reasoner.core.native._meter import Meter, spend
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Int, Ints, Long, Size

from reasoner.core.errors import LimitReached

# The look-ahead sets of this many words are remembered, which covers most of a text.
SIGHTS_KEPT = 4096
# Vertices and links between two polls: about a fifth of a millisecond.
POLL_INTERVAL = cython.declare(Size, 1 << 14)


@cfunc
def ints(data: bytes) -> Ints:
    return cast(Ints, cast(cython.p_char, data))


@cfunc
def zeros(count: Size) -> Ints:
    return cast(Ints, zeroed((count + 1) * sizeof(Int)))


class Tables:
    """A grammar's automata, as C arrays.

    See `automaton.Automaton` for the arrays. In one of rows, row n lies between the offsets in cells n and n + 1.
    """

    def __init__(self, categories: Size, symbols: Size, arrays: dict):
        self.arrays = arrays
        self.sights = {}
        self.categories = categories
        self.symbols = symbols
        self.states = len(arrays["heads"]) // sizeof(Int)
        self.heads = ints(arrays["heads"])
        self.accepts = ints(arrays["accepts"])
        self.moves = ints(arrays["moves"])
        self.starts = ints(arrays["starts"])
        self.corners = ints(arrays["corners"])
        self.neighbours = ints(arrays["neighbours"])
        self.nullable = ints(arrays["nullable"])
        self.explicit = ints(arrays["explicit"])

    def sight(self, word: Size) -> bytes:
        """For each category whether it can begin with this word, then for each whether the word can follow it."""
        found = self.sights.get(word)
        if found is None:
            marks = bytearray(2 * self.categories)
            marked = cast(Bytes, marks)
            pending = Vector()
            push(pending, self.categories + word)
            while pending.size:
                row = pop(pending)
                for index in range(self.neighbours[row], self.neighbours[row + 1]):
                    if not marked[self.neighbours[index]]:
                        marked[self.neighbours[index]] = 1
                        push(pending, self.neighbours[index])
            if len(self.sights) > SIGHTS_KEPT:
                self.sights.clear()
            found = self.sights[word] = bytes(marks)
        return found


class Chart:
    """The chart of one sentence, which is filled as it is made.

    `waiting` has a row a column: for each category, then for the next word, the list of arcs that wait for it.

    There 0 means not predicted, and 1 ends a list. With `open_ended`, any word may come after the last.
    """

    def __init__(self, tables: Tables, words: list, start: Size, strategy: str, features, limits, open_ended=False):
        self.tables = tables
        self.features = features
        self.heed(limits, POLL_INTERVAL)
        self.top_down = strategy == "top_down"
        self.bottom_up = strategy == "bottom_up"
        self.vertices, self.links, self.waits, self.agenda = Vector(), Vector(), Vector(), Vector()
        self.clashes = []
        self.root = NONE
        self.width = tables.categories + 1
        length: Size = len(words)
        limits.require(4 * self.width * (length + 1), "the chart")
        self.waiting = zeros(self.width * (length + 1))
        self.empties = zeros(self.width)
        self.verdicts = zeros(tables.states)
        self.rehash()
        reserve(self.waits, 4)
        self.waits.size = 4
        looks_ahead: bint = not (self.top_down or self.bottom_up)
        for column in range(length + 1):
            self.column = column
            self.first = done = vertex_count(self)
            first_link: Size = self.links.size >> 1
            self.next_word = words[column] if column < length else tables.symbols
            self.sight = NULL
            if looks_ahead and (column < length or not open_ended):
                self.held = tables.sight(self.next_word)
                self.sight = cast(Bytes, self.held)
            if column:
                self.add_vertex(~cast(Size, words[column - 1]), 0, column - 1)
            if self.bottom_up:
                for category in range(tables.categories):
                    self.predict(category)
            elif not column:
                self.predict(start)
            while done < vertex_count(self):
                if vertex_at(self, done).key >= 0:
                    self.enter_arc(done)
                else:
                    self.enter_constituent(done)
                done += 1
            self.gather(first_link)
            if self.reached < column and not self.bottom_up:
                return
        self.find_root(start)

    def __dealloc__(self):
        release(self.slots)
        release(self.waiting)
        release(self.empties)
        release(self.verdicts)

    def find(self, key: Size, variant: Size, start: Size) -> Size:
        """The slot of this vertex in the current column, or the free one for it. An older column's slots are free."""
        code: Bits = (cast(Bits, key) << 32 ^ cast(Bits, variant) << 20 ^ cast(Bits, start)) * golden()
        slot: Size = (code >> 32 ^ code >> 49) & self.mask
        while self.slots[slot] > self.first:
            vertex = vertex_at(self, self.slots[slot] - 1)
            if vertex.key == key and vertex.start == start and vertex.variant == variant:
                break
            slot = slot + 1 & self.mask
        return slot

    def rehash(self) -> cython.int:
        self.mask = self.mask * 4 + 3 if self.mask else 1023
        larger = zeros(self.mask + 1)
        release(self.slots)
        self.slots = larger
        for number in range(self.first, vertex_count(self)):
            vertex = vertex_at(self, number)
            self.slots[self.find(vertex.key, vertex.variant, vertex.start)] = number + 1
        return 0

    def add_vertex(self, key: Size, variant: Size, start: Size) -> Size:
        """The vertex that ends in the current column. A new one is thereby on the agenda."""
        slot = self.find(key, variant, start)
        if self.slots[slot] > self.first:
            return self.slots[slot] - 1
        number = vertex_count(self)
        reserve(self.vertices, 3)
        self.vertices.size += 3
        vertex = vertex_at(self, number)
        vertex.key, vertex.variant, vertex.start, vertex.end, vertex.link = key, variant, start, self.column, NONE
        self.slots[slot] = number + 1
        if 2 * (number - self.first) > self.mask:
            self.rehash()
        spend(self, 1)
        return number

    def add_link(self, vertex: Size, left: Size, right: Size) -> cython.int:
        number = self.links.size >> 1
        reserve(self.links, 2)
        self.links.size += 2
        link = link_at(self, number)
        link.left, link.right, link.next = left, right, NONE
        oldest = vertex_at(self, vertex).link
        if oldest == NONE:
            vertex_at(self, vertex).link = number
        else:
            link.next = link_at(self, oldest).next
            link_at(self, oldest).next = number
        return spend(self, 1)

    def enlist(self, head: Ints, vertex: Size, target: Size) -> cython.int:
        """The records of `waits` have the shape of links."""
        reserve(self.waits, 2)
        wait = cast(Links, self.waits.cells + self.waits.size)
        wait.left, wait.right, wait.next = vertex, target, head[0]
        head[0] = self.waits.size >> 1
        self.waits.size += 2
        return 0

    def poll(self) -> cython.int:
        self.steps += self.interval
        cells: Long = self.vertices.capacity + self.links.capacity + self.waits.capacity
        self.limits.require(8 * cells, "the chart")
        if cells >> 31:
            raise LimitReached("the chart has outgrown the 16 GB that it can address")
        return Meter.poll(self)

    def may_come(self, symbol: Size) -> bint:
        if symbol >= self.tables.categories:
            return symbol == self.next_word
        return self.sight == NULL or self.sight[symbol] != 0 or self.tables.nullable[symbol] != 0

    def is_viable(self, state: Size) -> bint:
        """Whether an arc in this state can go on, or end, before the next word. `verdicts` keeps a column's answers."""
        if self.sight == NULL:
            return True
        if self.verdicts[state] >> 1 != self.column + 1:
            moves = self.tables.moves
            viable: bint = (
                self.tables.accepts[state] != NONE
                and self.sight[self.tables.categories + self.tables.heads[state]] != 0
            )
            index: Size = moves[state]
            while not viable and index < moves[state + 1]:
                viable = self.may_come(moves[index])
                index += 2
            self.verdicts[state] = 2 * (self.column + 1) + viable
        return self.verdicts[state] & 1

    def predict(self, category: Size) -> cython.int:
        row = self.waiting + self.column * self.width
        if row[category]:
            return 0
        corners = self.tables.corners
        row[category] = 1
        push(self.agenda, category)
        while self.agenda.size:
            category = pop(self.agenda)
            if self.top_down or self.tables.explicit[category]:
                self.add_vertex(category, 0, self.column)
            elif not self.bottom_up:
                for index in range(corners[category], corners[category + 1]):
                    if not row[corners[index]] and self.may_come(corners[index]):
                        row[corners[index]] = 1
                        push(self.agenda, corners[index])
        return 0

    def extend(self, arc: Size, child: Size, target: Size) -> cython.int:
        """The fundamental rule, or with no arc the bottom-up rule."""
        self.reached = self.column
        if not self.is_viable(target):
            return 0
        variant: Size = 0
        if self.features is not None:
            state: Size = self.tables.heads[target] if arc == NONE else vertex_at(self, arc).key
            variant = 0 if arc == NONE else vertex_at(self, arc).variant
            variant = self.features.advance(state, variant, ~vertex_at(self, child).key, vertex_at(self, child).variant)
            self.limits.poll()
            if variant == NONE:
                self.clashes.append((state, arc, child))
                return 0
        start = vertex_at(self, child if arc == NONE else arc).start
        return self.add_link(self.add_vertex(target, variant, start), arc, child)

    def enter_arc(self, arc: Size) -> cython.int:
        """Complete the arc if its rule may end here, and let it wait for each symbol that may come next."""
        tables = self.tables
        state: Size = vertex_at(self, arc).key
        start: Size = vertex_at(self, arc).start
        head: Size = tables.heads[state]
        if tables.accepts[state] != NONE and (self.sight == NULL or self.sight[tables.categories + head]):
            if self.features is None:
                self.add_link(self.add_vertex(~head, 0, start), arc, ~tables.accepts[state])
            else:
                for variant, rules in self.features.complete(state, vertex_at(self, arc).variant).items():
                    self.add_link(self.add_vertex(~head, variant, start), arc, ~rules[0])
        row = self.waiting + self.column * self.width
        for index in range(tables.moves[state], tables.moves[state + 1], 2):
            symbol: Size = tables.moves[index]
            target: Size = tables.moves[index + 1]
            if not self.may_come(symbol):
                continue
            if symbol >= tables.categories:
                self.enlist(row + tables.categories, arc, target)
                continue
            self.predict(symbol)
            self.enlist(row + symbol, arc, target)
            number: Size = self.empties[symbol]
            while number > 1 and cast(Links, self.waits.cells)[number].left >= self.first:
                empty = cast(Links, self.waits.cells)[number]
                self.extend(arc, empty.left, target)
                number = empty.next
        return 0

    def enter_constituent(self, child: Size) -> cython.int:
        tables = self.tables
        symbol: Size = ~vertex_at(self, child).key
        start: Size = vertex_at(self, child).start
        row = self.waiting + start * self.width
        if start == self.column:
            self.enlist(self.empties + symbol, child, 0)
        elif not self.top_down:
            for index in range(tables.starts[symbol], tables.starts[symbol + 1]):
                if row[tables.heads[tables.starts[index]]]:
                    self.extend(NONE, child, tables.starts[index])
        number: Size = row[min(symbol, tables.categories)]
        while number > 1:
            wait = cast(Links, self.waits.cells)[number]
            self.extend(wait.left, child, wait.right)
            number = wait.next
        return 0

    def gather(self, first_link: Size) -> cython.int:
        """Put each vertex's links side by side, while the column is in the cache. Later passes then read in order."""
        size: Size = self.links.size - 2 * first_link
        if not size:
            return 0
        reserve(self.agenda, size)
        scattered = cast(Links, memcpy(self.agenda.cells, link_at(self, first_link), 8 * size))
        place: Size = first_link
        for vertex in range(self.first, vertex_count(self)):
            number: Size = vertex_at(self, vertex).link
            if number != NONE:
                vertex_at(self, vertex).link = place
            while number != NONE:
                link = link_at(self, place)
                link[0] = scattered[number - first_link]
                number = link.next
                place += 1
                link.next = NONE if number == NONE else place
        return 0

    def find_root(self, start: Size) -> cython.int:
        """The root is an arc of no rule, with a link to the whole sentence under each of its sets of features."""
        for number in range(self.first, vertex_count(self)):
            if vertex_at(self, number).key == ~start and not vertex_at(self, number).start:
                self.root = self.add_vertex(self.tables.states, 0, 0)
                self.add_link(self.root, NONE, number)
        return 0

    def __len__(self):
        return vertex_count(self)

    def vertex(self, number: Size) -> tuple:
        """Its key, variant, start and end."""
        if not 0 <= number < vertex_count(self):
            raise IndexError(number)
        vertex = vertex_at(self, number)
        return vertex.key, vertex.variant, vertex.start, vertex.end

    def ways(self, number: Size) -> list:
        """The left and right of each of a vertex's links."""
        if not 0 <= number < vertex_count(self):
            raise IndexError(number)
        found = []
        link: Size = vertex_at(self, number).link
        while link != NONE:
            found.append((link_at(self, link).left, link_at(self, link).right))
            link = link_at(self, link).next
        return found

    def expected(self, whole: bytes) -> list:
        """What can come after the last column: the categories marked in `whole`, and the words of all others."""
        tables = self.tables
        marks = bytearray(tables.symbols)
        marked = cast(Bytes, marks)
        states = Vector()
        for number in range(self.first, vertex_count(self)):
            if tables.categories <= vertex_at(self, number).key < tables.states:
                push(states, vertex_at(self, number).key)
        for category in range(tables.categories):
            if self.waiting[self.column * self.width + category]:
                marked[category] = cast(Bytes, whole)[category]
                if not marked[category]:
                    push(states, category)
        while states.size:
            state: Size = pop(states)
            for index in range(tables.moves[state], tables.moves[state + 1], 2):
                if tables.moves[index] >= tables.categories:
                    marked[tables.moves[index]] = 1
        return [symbol for symbol in range(tables.symbols) if marked[symbol]]
