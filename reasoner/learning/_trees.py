"""Grows, prunes and applies decision trees: ID3 (Quinlan, 1986), with C4.5's thresholds for numbers (Quinlan, 1993).

With f(n) = n log₂ n, rows with the class counts cᵢ hold f(Σ cᵢ) − Σ f(cᵢ) bits, so moving a threshold past one row
changes two terms. Numbers are sorted once: a node owns the same range of every order, and a split keeps each sorted.

A tree is an array with a row for each node, and a node's children are adjacent:

    node   TESTED   FIRST   CHILDREN
    0      Sky      1       2
    1      -1                          the leaf for Sky = sun
    2      Wind     3       2          for Sky = rain; nodes 3 and 4 are the two sides of its threshold
"""

import cython
import numpy
from cython import address, bint, cast, cclass, cfunc, declare, double, exceptval, p_double, p_int, sizeof
from cython.cimports.libc.math import INFINITY, M_LN2, NAN, isnan, log2
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.core.native._types import Size

Items = cython.typedef(cython.pointer[Item])
# Gains that differ by less are equal, so that the earlier column wins and not the rounding.
TIE = declare(double, 1e-9)


@cython.final
@cclass
class Grower:
    """Grows one tree.

    An attribute's `source` is its row of `numbers`, or the complement of its row of `codes`.

    For the first nodes, `records` gets each attribute's gain, threshold and score. `errors` are static and backed-up.
    `earnings` are the bits that a node's test gains, and `savings` what its subtree gains beyond their price.
    """

    numbers: cython.const[double][:, ::1]
    codes: cython.const[cython.int][:, ::1]
    labels: cython.const[cython.int][::1]
    sources: cython.const[cython.int][::1]
    many: cython.const[cython.uchar][::1]
    items: cython.int[:, :, ::1]
    spare: cython.int[:, ::1]
    bits: double[::1]
    tallies: cython.int[:, ::1]
    classes: cython.int[:, ::1]
    slots: cython.int[:, ::1]
    branches: cython.int[::1]
    wrong: cython.int[::1]
    earnings: double[::1]
    width: Size
    present: Size
    rows = declare(cython.int[::1], visibility="readonly")
    nodes = declare(cython.int[:, ::1], visibility="readonly")
    thresholds = declare(double[::1], visibility="readonly")
    errors = declare(double[:, ::1], visibility="readonly")
    savings = declare(double[::1], visibility="readonly")
    count = declare(Size, visibility="readonly")

    def __init__(self, numbers, codes, sources, many, labels, width: Size, slots: Size, limits):
        size: Size = len(labels)
        limits.require(size * (12 * len(numbers) + 194) + 4 * slots * (width + 3), "growing this tree")
        self.numbers, self.codes, self.sources, self.many, self.labels = numbers, codes, sources, many, labels
        self.width = width
        self.savings, self.earnings = numpy.zeros(2 * size), numpy.zeros(2 * size)
        self.wrong = numpy.empty(2 * size, numpy.int32)
        self.items = numpy.empty((len(numbers), size, 3), numpy.int32)
        self.spare = numpy.empty((size, 3), numpy.int32)
        self.rows, self.branches = numpy.arange(size, dtype=numpy.int32), numpy.empty(size, numpy.int32)
        self.tallies, self.slots = numpy.zeros((slots, width), numpy.int32), numpy.zeros((3, slots + 2), numpy.int32)
        self.classes = numpy.zeros((3, width), numpy.int32)
        self.nodes, self.thresholds = numpy.empty((2 * size, 8), numpy.int32), numpy.zeros(2 * size)
        self.errors, self.bits = numpy.empty((2 * size, 2)), numpy.zeros(size + 1)
        at: Size
        for at in range(1, size + 1):
            self.bits[at] = at * log2(at)
        for source in range(self.numbers.shape[0]):
            limits.poll()
            # NumPy's fast sort gives way to its slow one at the sight of a NaN.
            order: cython.longlong[::1] = numpy.fmin(numbers[source], INFINITY).argsort()
            items = cast(Items, address(self.items[source, 0, 0]))
            rank: cython.int = 0
            last: double = NAN
            for at in range(size):
                value = self.numbers[source, order[at]]
                rank += value != last
                last = value
                items[at].row, items[at].label = order[at], self.labels[order[at]]
                items[at].rank = -1 if isnan(value) else rank

    @cfunc
    @exceptval(check=False)
    def by_threshold(self, source: Size, start: Size, size: Size, held: double, split: cython.pointer[Split]) -> bint:
        """The best threshold. Missing numbers all go one way, and both ways are tried."""
        items = cast(Items, address(self.items[source, start, 0]))
        if items[0].rank == items[size - 1].rank:
            return False
        f: p_double = address(self.bits[0])
        left: p_int = address(self.classes[1, 0])
        right: p_int = address(self.classes[2, 0])
        known: Size = size
        while items[known - 1].rank < 0:
            known -= 1
        least: double = INFINITY
        margin: double = TIE * size
        cuts: Size = 0
        at: Size
        side: Size
        for side in range(2 if known < size else 1):
            moved: Size = side * (size - known)
            memset(left, 0, self.width * sizeof(cython.int))
            memcpy(right, address(self.classes[0, 0]), self.width * sizeof(cython.int))
            for at in range(known, known + moved):
                left[items[at].label] += 1
                right[items[at].label] -= 1
            terms: double = 0
            for at in range(self.width):
                terms += f[left[at]] + f[right[at]]
            for at in range(known if known < size and not side else known - 1):
                label = items[at].label
                before, after = left[label], right[label]
                left[label], right[label] = before + 1, after - 1
                terms += (f[before + 1] - f[before]) + (f[after - 1] - f[after])
                if items[at].rank != items[at + 1].rank:
                    cuts += 1
                    remaining: double = f[moved + at + 1] + f[size - moved - at - 1] - terms
                    if remaining < least - margin:
                        least, split.cut, split.missing_left = remaining, at + 1, side
        low: double = self.numbers[source, items[split.cut - 1].row]
        high: double = self.numbers[source, items[split.cut].row]
        middle: double = low / 2 + high / 2
        split.threshold = INFINITY if split.cut == known else middle if low <= middle < high else low
        at = split.cut + split.missing_left * (size - known)
        split.gain, split.spread = (held - least) / size, (f[size] - f[at] - f[size - at]) / size
        split.cost = log2(cuts) / size
        if known == size:
            split.missing_left = 2 * at >= size
        return True

    @cfunc
    @exceptval(check=False)
    def tally(self, source: Size, start: Size, size: Size, by_class: bint) -> Size:
        """Lists the slots met in `slots[0]`, and counts them in `slots[1]`. The caller must clear the counts."""
        met: p_int = address(self.slots[0, 0])
        sizes: p_int = address(self.slots[1, 0])
        tallies: p_int = address(self.tallies[0, 0])
        codes, labels, rows = address(self.codes[source, 0]), address(self.labels[0]), address(self.rows[start])
        width = self.width
        found: Size = 0
        at: Size
        for at in range(size):
            slot = codes[rows[at]]
            met[found] = slot
            found += sizes[slot] == 0
            sizes[slot] += 1
            if by_class:
                tallies[slot * width + labels[rows[at]]] += 1
        return found

    @cfunc
    @exceptval(check=False)
    def by_value(self, source: Size, start: Size, size: Size, held: double, split: cython.pointer[Split]) -> bint:
        found = self.tally(source, start, size, True)
        branches: double = 0
        terms: double = 0
        cells: Size = 0
        alone: Size = 0
        at: Size
        label: Size
        for at in range(found):
            slot = self.slots[0, at]
            branches += self.bits[self.slots[1, slot]]
            alone += self.slots[1, slot] == 1
            self.slots[1, slot] = 0
            for label in range(self.width):
                terms += self.bits[self.tallies[slot, label]]
                cells += self.tallies[slot, label] > 0
                self.tallies[slot, label] = 0
        split.gain, split.spread = (held - branches + terms) / size, (self.bits[size] - branches) / size
        # A nat for each count that must be estimated, and nothing earned by a row that is alone in its branch.
        split.cut = EACH_VALUE
        split.cost, split.threshold = ((cells - self.present) / M_LN2 + alone * held / size) / size, NAN
        return found > 1

    @cfunc
    @exceptval(check=False)
    def by_one_value(self, source: Size, start: Size, size: Size, held: double, split: cython.pointer[Split]) -> bint:
        """The best test of one value against all the others."""
        found = self.tally(source, start, size, True)
        f: p_double = address(self.bits[0])
        least: double = INFINITY
        taken: Size = 0
        at: Size
        label: Size
        for at in range(found):
            slot = self.slots[0, at]
            own: Size = self.slots[1, slot]
            remaining: double = f[own] + f[size - own]
            for label in range(self.width):
                remaining -= f[self.tallies[slot, label]] + f[self.classes[0, label] - self.tallies[slot, label]]
                self.tallies[slot, label] = 0
            self.slots[1, slot] = 0
            if remaining < least - TIE * size:
                least, split.cut, taken = remaining, slot, own
        split.gain, split.spread = (held - least) / size, (f[size] - f[taken] - f[size - taken]) / size
        split.cost, split.threshold = 0, split.cut
        if found <= 2:
            split.cut, split.threshold = EACH_VALUE, NAN
        return found > 1

    def grow(self, criterion: cython.int, binary: bint, deepest: Size, records: double[:, :, ::1], limits):
        """Split each node in turn on its best attribute, until it is pure, too deep, or has none left to test.

        With `binary`, a category of few values is tested for one of them, as in CART (Breiman and others, 1984).
        """
        split, best = declare(Split), declare(Split)
        self.count = 0
        self.add(-1, 0, self.labels.shape[0], 0)
        work: Size = 0
        node: Size = 0
        at: Size
        while node < self.count:
            start: Size = self.nodes[node, START]
            size: Size = self.nodes[node, END] - start
            memset(address(self.classes[0, 0]), 0, self.width * sizeof(cython.int))
            for at in range(start, start + size):
                self.classes[0, self.labels[self.rows[at]]] += 1
            held: double = self.bits[size]
            most: Size = 0
            self.present = 0
            for at in range(self.width):
                held -= self.bits[self.classes[0, at]]
                most = max(most, self.classes[0, at])
                self.present += self.classes[0, at] > 0
            self.wrong[node] = size - most
            chosen: Size = -1
            highest: double = -INFINITY
            for at in range(self.sources.shape[0] if most < size and self.nodes[node, DEPTH] < deepest else 0):
                work += size + self.width
                if work > 1 << 20:
                    work = 0
                    limits.poll()
                source: Size = self.sources[at]
                if source >= 0:
                    divides: bint = self.by_threshold(source, start, size, held, address(split))
                elif binary and not self.many[at]:
                    divides = self.by_one_value(~source, start, size, held, address(split))
                else:
                    divides = self.by_value(~source, start, size, held, address(split))
                if not divides:
                    continue
                score: double = split.gain / split.spread if criterion == Criterion.GAIN_RATIO else split.gain
                if criterion == Criterion.CORRECTED and self.many[at]:
                    score -= split.cost
                if node < records.shape[0]:
                    records[node, at, 0], records[node, at, 1] = max(split.gain, 0.0), split.threshold
                    records[node, at, 2] = score
                if score > highest + TIE:
                    chosen, highest, best = at, score, split
            if chosen >= 0:
                self.earnings[node] = size * highest
                self.divide(node, chosen, start, size, address(best))
            node += 1

    @cfunc
    @exceptval(check=False)
    def add(self, value: cython.int, start: Size, end: Size, depth: cython.int) -> cython.void:
        node: p_int = address(self.nodes[self.count, 0])
        node[TESTED], node[FIRST], node[CHILDREN], node[FALLBACK] = -1, 0, 0, 0
        node[VALUE], node[START], node[END], node[DEPTH] = value, start, end, depth
        self.count += 1

    @cfunc
    def divide(self, node: Size, chosen: Size, start: Size, size: Size, split: cython.pointer[Split]) -> cython.int:
        """Give a node its children, and share its rows out among them in every order."""
        source: Size = self.sources[chosen]
        own: p_int = address(self.nodes[node, 0])
        rows: p_int = address(self.rows[start])
        branches: p_int = address(self.branches[0])
        places: p_int = address(self.slots[2, 0])
        first: Size = self.count
        depth: cython.int = own[DEPTH] + 1
        end: Size = start
        at: Size
        if source >= 0:
            items = cast(Items, address(self.items[source, start, 0]))
            for at in range(size):
                branch: cython.int = not split.missing_left if items[at].rank < 0 else at >= split.cut
                branches[items[at].row] = branch
                end += 1 - branch
            self.add(0, start, end, depth)
            self.add(1, end, start + size, depth)
            own[FALLBACK], self.thresholds[node] = not split.missing_left, split.threshold
        elif split.cut != EACH_VALUE:
            for at in range(size):
                branches[rows[at]] = self.codes[~source, rows[at]] != split.cut
                end += 1 - branches[rows[at]]
            self.add(split.cut, start, end, depth)
            self.add(OTHERS, end, start + size, depth)
            own[FALLBACK] = 1
        else:
            found = self.tally(~source, start, size, False)
            qsort(address(self.slots[0, 0]), found, sizeof(cython.int), compare)
            largest: Size = 0
            for at in range(found):
                slot = self.slots[0, at]
                self.add(slot, end, end + self.slots[1, slot], depth)
                end += self.slots[1, slot]
                if self.slots[1, slot] > largest:
                    largest, own[FALLBACK] = self.slots[1, slot], at
                self.slots[1, slot], places[slot] = 0, at
            for at in range(size):
                branches[rows[at]] = places[self.codes[~source, rows[at]]]
        own[TESTED], own[FIRST], own[CHILDREN] = chosen, first, self.count - first
        spare = cast(Items, address(self.spare[0, 0]))
        for source in range(-1, self.items.shape[0]):
            for at in range(own[CHILDREN]):
                places[at] = self.nodes[first + at, START] - start
            if source < 0:
                for at in range(size):
                    cast(p_int, spare)[places[branches[rows[at]]]] = rows[at]
                    places[branches[rows[at]]] += 1
                memcpy(rows, spare, size * sizeof(cython.int))
                continue
            items = cast(Items, address(self.items[source, start, 0]))
            if own[CHILDREN] == 2:
                halve(items, size, branches, spare)
                continue
            for at in range(size):
                branch = branches[items[at].row]
                spare[places[branch]] = items[at]
                places[branch] += 1
            memcpy(items, spare, size * sizeof(Item))
        return 0

    @cython.ccall
    def keeps(self, node: Size) -> bint:
        return self.savings[node] > 0 and self.errors[node, 1] < self.errors[node, 0] - 1e-12

    def finish(self, prune: bint, classes: Size, price: double, limits):
        """The nodes that are left, their thresholds and their class counts.

        `classes` is the k of Laplace's error. A subtree must also gain more than `price` bits for each of its tests.
        """
        node: Size
        child: Size
        at: Size
        for node in range(self.count - 1, -1, -1):
            own: p_int = address(self.nodes[node, 0])
            size: double = own[END] - own[START]
            self.errors[node, 0] = (self.wrong[node] + classes - 1) / (size + classes)
            self.savings[node] = self.earnings[node] - price if own[CHILDREN] else 0
            backed: double = 0 if own[CHILDREN] else INFINITY
            for child in range(own[FIRST], own[FIRST] + own[CHILDREN]):
                share: double = (self.nodes[child, END] - self.nodes[child, START]) / size
                backed += share * self.errors[child, cast(Size, self.keeps(child))]
                self.savings[node] += max(0.0, self.savings[child])
            self.errors[node, 1] = backed
        kept: cython.int[::1] = numpy.zeros(self.count, numpy.int32)
        nodes: cython.int[:, ::1] = numpy.zeros((self.count, 5), numpy.int32)
        count: Size = 1
        at = 0
        while at < count:
            node = kept[at]
            own = address(self.nodes[node, 0])
            nodes[at, TESTED], nodes[at, VALUE] = -1, own[VALUE]
            if own[CHILDREN] and (not prune or self.keeps(node)):
                memcpy(address(nodes[at, 0]), own, 5 * sizeof(cython.int))
                nodes[at, FIRST] = count
                for child in range(own[FIRST], own[FIRST] + own[CHILDREN]):
                    kept[count] = child
                    count += 1
            at += 1
        limits.require(4 * count * self.width, "the class counts of this tree")
        counts: cython.int[:, ::1] = numpy.zeros((count, self.width), numpy.int32)
        for node in range(count - 1, -1, -1):
            for child in range(nodes[node, FIRST], nodes[node, FIRST] + nodes[node, CHILDREN]):
                for at in range(self.width):
                    counts[node, at] += counts[child, at]
            if not nodes[node, CHILDREN]:
                for at in range(self.nodes[kept[node], START], self.nodes[kept[node], END]):
                    counts[node, self.labels[self.rows[at]]] += 1
        return nodes.base[:count].copy(), self.thresholds.base[kept.base[:count]], counts.base


@cfunc
@cython.nogil
@exceptval(check=False)
def compare(first: cython.p_const_void, second: cython.p_const_void) -> cython.int:
    return cast(p_int, first)[0] - cast(p_int, second)[0]


@cfunc
@exceptval(check=False)
def halve(items: Items, size: Size, branches: p_int, spare: Items) -> cython.void:
    """Each item is written to both sides, so that there is no branch to mispredict."""
    left: Size = 0
    right: Size = 0
    at: Size
    for at in range(size):
        item = items[at]
        items[left] = item
        spare[right] = item
        right += branches[item.row]
        left += 1 - branches[item.row]
    memcpy(items + left, spare, right * sizeof(Item))


def descend(
    nodes: cython.const[cython.int][:, ::1],
    thresholds: cython.const[double][::1],
    sources: cython.const[cython.int][::1],
    gaps: cython.const[cython.int][::1],
    numbers: cython.const[double][:, :],
    codes: cython.const[cython.int][:, ::1],
    limits,
):
    """The node at which each row ends: a leaf, or one with no branch for its value. `gaps` are the missing codes.

    A block of rows goes down a level at a time, so that the processor can wait for many nodes at once.
    """
    size: Size = codes.shape[1]
    ends: cython.int[::1] = numpy.zeros(size, numpy.int32)
    moving = declare(cython.int[256])
    start: Size
    at: Size
    for start in range(0, size if nodes[0, TESTED] >= 0 else 0, 256):
        if not start & 0x3FFF:
            limits.poll()
        count: Size = min(256, size - start)
        for at in range(count):
            moving[at] = start + at
        while count:
            still: Size = 0
            for at in range(count):
                row = moving[at]
                node: Size = ends[row]
                own = address(nodes[node, 0])
                source = sources[own[TESTED]]
                child: Size = own[FIRST]
                if source >= 0:
                    value: double = numbers[source, row]
                    child += cast(Size, value > thresholds[node]) + cast(Size, value != value) * own[FALLBACK]
                else:
                    slot = codes[~source, row]
                    span: Size = own[CHILDREN]
                    while span > 1:
                        child += (span >> 1) * (nodes[child + (span >> 1), VALUE] <= slot)
                        span -= span >> 1
                    if nodes[child, VALUE] != slot:
                        if slot != gaps[~source] and nodes[own[FIRST] + 1, VALUE] != OTHERS:
                            continue
                        child = own[FIRST] + own[FALLBACK]
                ends[row], moving[still] = child, row
                still += nodes[child, TESTED] >= 0
            count = still
    return ends.base
