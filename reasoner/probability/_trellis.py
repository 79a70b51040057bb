"""The trellis of a hidden Markov model: Viterbi with `maximise`, and otherwise the forward algorithm.

A word's *column* is the tags that can emit it and their emission probabilities. A word has a cell for each of its tags,
or in a trigram model for each pair of the previous word's tag and its own:

    cell[i, j] = emission[j] × max or Σ over h of  previous[h, i] × P(j | h, i)

Each word's floats are scaled by a power of two. If one underflows all the same, the caller is told.

Sources: Viterbi, 1967; Rabiner, 1989, for the forward and backward passes. Only tags that can emit a word have cells:

    birds: N        fly: N V          cells | N | N V |       starts 0 1 3       backs | – | 0 0 |
"""

import cython
from cython import address, bint, cast, cclass, cfunc, declare, double, p_char, p_int
from cython.cimports.libc.math import frexp, ldexp
from cython.cimports.reasoner.core.native._memory import release, resized
from cython.cimports.reasoner.core.native._types import Size, Sizes
from cython.cimports.reasoner.probability._tables import (
    FE_UNDERFLOW, Floats, Objects, Table, feclearexcept, fetestexcept,
)  # fmt: skip

# An unknown word is judged by up to this many of its last letters.
LONGEST_SUFFIX = 6


@cython.final
@cclass
class Column:
    """The tags that can emit one word, each with the probability that it does."""

    packed: bytearray
    numbers: p_int
    size: Size
    tags = declare(list, visibility="readonly")
    weights = declare(object, visibility="readonly")

    def __init__(self, tags: list, weights):
        self.tags, self.weights, self.size = tags, weights, len(tags)
        self.packed = bytearray(4 * self.size)
        self.numbers = cast(p_int, cast(p_char, self.packed))
        for index in range(self.size):
            self.numbers[index] = tags[index]

    def __reduce__(self):
        return Column, (self.tags, self.weights)


@cython.ccall
def shape_of(word: str) -> str:
    """One letter for the kind of word, which begins the keys of its suffixes."""
    letters: Size = 0
    capitals: Size = 0
    digits: Size = 0
    character: cython.Py_UCS4
    for character in word:
        if character.isalpha():
            letters += 1
            if character.isupper():
                capitals += 1
        elif character.isdigit():
            digits += 1
    if not letters:
        return "9" if digits else "."
    if "@" in word or "/" in word:
        return "@"
    if digits:
        return "1"
    if capitals > 1 and capitals == letters:
        return "U"
    return "A" if word[0].isupper() else "a"


@cython.ccall
def columns_of(words: list, known: dict, folded: dict, suffixes: dict, otherwise: Column) -> list:
    """Each word's column: its own, that of the same word in another case, or that of its longest known suffix."""
    columns: list = []
    longest: Size = LONGEST_SUFFIX
    word: str
    for word in words:
        column = known.get(word)
        if column is None and suffixes:
            shape: str = shape_of(word)
            lower: str = word.lower()
            column = folded.get(shape + lower)
            length: Size = min(len(lower), longest)
            while column is None and length >= 0:
                column = suffixes.get(shape + lower[len(lower) - length :])
                length -= 1
        columns.append(otherwise if column is None else column)
    return columns


@cython.final
@cclass
class Trellis:
    """The filled trellis of one sentence.

    `columns` begins with `order - 1` columns for the start. The answer is `value` times 2 ** `exponent`.
    """

    columns: list
    order: Size
    width: Size
    transitions: object
    storage: object
    starts: cython.pointer(Size)  # Where each column's cells begin.
    shifts: cython.pointer(Size)
    backs: cython.pointer(Size)
    best: Size
    value = declare(object, visibility="readonly")
    exponent = declare(Size, visibility="readonly")
    underflowed = declare(bint, visibility="readonly")

    def __init__(self, columns: list, transitions, width: Size, order: Size, maximise: bint, limits):
        self.columns, self.transitions, self.width, self.order = columns, transitions, width, order
        count: Size = len(columns)
        total: Size = 0
        for at in range(count):
            total += kept(self, at) * cast(Column, columns[at]).size
        if total >> 16:
            limits.require(total * (16 if isinstance(transitions, Floats) else 128), "this trellis")
        self.starts = cast(Sizes, resized(cython.NULL, cython.sizeof(Size) * (2 * count + total + 1)))
        self.shifts = self.starts + count + 1
        self.backs = self.shifts + count
        self.starts[0] = 0
        for at in range(count):
            self.starts[at + 1] = self.starts[at] + kept(self, at) * cast(Column, columns[at]).size
            self.shifts[at] = 0
        if isinstance(transitions, Floats):
            cells: Floats = Floats.__new__(Floats)
            cells.cells, cells.size = cast(cython.p_double, resized(cython.NULL, 8 * total)), total
            self.storage = cells
            if fetestexcept(FE_UNDERFLOW):
                feclearexcept(FE_UNDERFLOW)
            forward(cells, self, maximise, limits)
            self.underflowed = fetestexcept(FE_UNDERFLOW)
        else:
            self.storage = Objects([0] * total)
            forward(cast(Objects, self.storage), self, maximise, limits)

    def __dealloc__(self):
        release(self.starts)

    @cython.ccall
    def path(self, names: list) -> list:
        """The best tags, by the back pointers. There must be a path."""
        tags: list = []
        cell: Size = self.best
        for at in range(len(self.columns) - 1, self.order - 2, -1):
            column: Column = self.columns[at]
            tags.append(names[column.numbers[cell % column.size]])
            cell = self.backs[self.starts[at] + cell]
        tags.reverse()
        return tags

    def cells(self, at: Size) -> tuple:
        """One column's values, the power of two that scales them, and their back pointers."""
        start, end = self.starts[at], self.starts[at + 1]
        return self.storage.part(start, end - start), self.shifts[at], [self.backs[cell] for cell in range(start, end)]

    def posteriors(self, limits) -> list:
        """For each word, the probability of each tag in its column, given the whole sentence."""
        if isinstance(self.storage, Floats):
            return backward(cast(Floats, self.storage), cast(Floats, Floats([0] * self.storage.size)), self, limits)
        return backward(cast(Objects, self.storage), cast(Objects, Objects([0] * self.storage.size)), self, limits)


def best_paths(sentences, model, limits) -> list:
    """Each sentence's best tags in floats. None stands where there are none, or where the floats underflowed."""
    known, folded, suffixes, unknown = model.known, model.folded, model.suffixes, model.unknown
    opening: list = model.opening
    moves, width, order, names = model.moves, model.width, model.order, model.tags
    paths: list = []
    for words in sentences:
        if len(paths) & 63 == 63:
            limits.poll()
        columns: list = opening + columns_of(list(words), known, folded, suffixes, unknown)
        trellis: Trellis = Trellis(columns, moves, width, order, True, limits)
        paths.append(trellis.path(names) if trellis.value and not trellis.underflowed else None)
    return paths


@cfunc
@cython.inline
def kept(trellis: Trellis, at: Size) -> Size:
    """How many tags of the previous word a column's cells tell apart."""
    return cast(Column, trellis.columns[at - 1]).size if trellis.order == 3 and at else 1


@cfunc
def forward(table: Table, trellis: Trellis, maximise: bint, limits):
    """Fill the cells word by word, keeping a back pointer for each if `maximise`."""
    transitions: Table = trellis.transitions
    cells, moves = table.cells, transitions.cells
    width: Size = trellis.width
    count: Size = len(trellis.columns)
    cells[0] = cells[trellis.order - 2] = 1
    zero = moves[0] - moves[0]
    work: Size = 0
    for at in range(trellis.order - 1, count):
        column: Column = trellis.columns[at]
        previous: Column = trellis.columns[at - 1]
        oldest: Column = trellis.columns[at - trellis.order + 1]
        weights: Table = column.weights
        keeps: Size = kept(trellis, at)
        before: Size = trellis.starts[at - 1]
        here: Size = trellis.starts[at]
        for i in range(keeps):
            for j in range(column.size):
                last: Size = column.numbers[j] + (previous.numbers[i] * width if trellis.order == 3 else 0)
                stride: Size = width * width if trellis.order == 3 else width
                total = zero
                back: Size = 0
                for h in range(oldest.size):
                    term = cells[before + h * keeps + i] * moves[oldest.numbers[h] * stride + last]
                    if not maximise:
                        total = total + term
                    else:
                        back = h if term > total else back
                        total = term if term > total else total
                cells[here + i * column.size + j] = total * weights.cells[j]
                trellis.backs[here + i * column.size + j] = back * keeps + i
        if Table is Floats:
            largest: double = 0
            exponent: cython.int = 0
            for cell in range(here, trellis.starts[at + 1]):
                largest = max(largest, cells[cell])
            if 1e-300 < largest < 1e-60:
                frexp(largest, address(exponent))
                for cell in range(here, trellis.starts[at + 1]):
                    cells[cell] = ldexp(cells[cell], -exponent)
            trellis.shifts[at] = trellis.shifts[at - 1] + exponent
        else:
            work += 10000
        work += keeps * column.size * oldest.size
        if work > 200000:
            work = 0
            limits.poll()
    total = zero
    for cell in range(trellis.starts[count - 1], trellis.starts[count]):
        if not maximise:
            total = total + cells[cell]
        elif cells[cell] > total:
            total, trellis.best = cells[cell], cell - trellis.starts[count - 1]
    trellis.value, trellis.exponent = total, trellis.shifts[count - 1]


@cfunc
def backward(table: Table, beliefs: Table, trellis: Trellis, limits) -> list:
    """A cell's posterior is shared among the cells before it, in proportion to what each added to it."""
    transitions: Table = trellis.transitions
    cells, moves, shares = table.cells, transitions.cells, beliefs.cells
    width: Size = trellis.width
    stride: Size = width * width if trellis.order == 3 else width
    count: Size = len(trellis.columns)
    zero = moves[0] - moves[0]
    for cell in range(trellis.starts[count - 1], trellis.starts[count]):
        shares[cell] = cells[cell] / trellis.value
    found: list = []
    for at in range(count - 1, trellis.order - 2, -1):
        limits.poll()
        column: Column = trellis.columns[at]
        previous: Column = trellis.columns[at - 1]
        oldest: Column = trellis.columns[at - trellis.order + 1]
        keeps: Size = kept(trellis, at)
        before: Size = trellis.starts[at - 1]
        row: list = [zero] * column.size
        for i in range(keeps):
            for j in range(column.size):
                share = shares[trellis.starts[at] + i * column.size + j]
                if share:
                    row[j] += share
                    last: Size = column.numbers[j] + (previous.numbers[i] * width if trellis.order == 3 else 0)
                    total = zero
                    for h in range(oldest.size):
                        total = total + cells[before + h * keeps + i] * moves[oldest.numbers[h] * stride + last]
                    for h in range(oldest.size):
                        term = cells[before + h * keeps + i] * moves[oldest.numbers[h] * stride + last]
                        shares[before + h * keeps + i] = shares[before + h * keeps + i] + share * (term / total)
        found.append(row)
    found.reverse()
    return found
