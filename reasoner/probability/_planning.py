"""The order in which to eliminate variables, and the tree of cliques that it makes.

The order is greedy. Trial 0 takes the variable that adds the fewest edges (min-fill), and trial 1 the one with the
smallest table. Later trials are min-fill with noise, so that a costly problem can keep the best of several plans.

Min-fill is from Kjærulff, 1990. Eliminating a variable joins its neighbours, and makes a clique of it and them:

    A ─ B ─ C      eliminate A: clique {B | A}       then B: clique {C | B}       separator | eliminated

The first clique's parent is the second, which eliminates a variable of its separator.
"""

import cython
from cython import cast, cclass, cfunc, double, p_char, p_double, p_int
from cython.cimports.libc.math import INFINITY, log2
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._types import BitArray, Bits, Size

WIDEST = cython.declare(Size, 64)  # No table over more variables could be stored, so their fill is not counted.


def ancestors(scopes: list, variables) -> list:
    """These variables and all above them, in order of number."""
    marks = bytearray(len(scopes))
    seen: p_char = marks
    pending: list = list(variables)
    while pending:
        variable: Size = pending.pop()
        if not seen[variable]:
            seen[variable] = 1
            pending.extend(cast(tuple, scopes[variable]))
    return [variable for variable in range(len(scopes)) if seen[variable]]


@cython.final
@cclass
class Graph:
    """The moral graph, as variables are eliminated from it.

    Each vertex has a row of bits for its neighbours. The row after the last is scratch.
    """

    storage: bytearray
    count: Size
    words: Size
    rows: BitArray
    weights: p_double
    scores: p_double
    members: p_int
    others: p_int
    trial: Size
    noise: Bits

    def __init__(self, count: Size, trial: Size, limits):
        self.count = count
        self.words = count // 64 + 1
        self.trial = trial
        self.noise = trial
        size: Size = 8 * (count + 1) * (self.words + 3)
        if size >> 20:
            limits.require(size, "planning")
        self.storage = bytearray(size)
        self.rows = cast(BitArray, cast(p_char, self.storage))
        self.weights = cast(p_double, self.rows + (count + 1) * self.words)
        self.scores = self.weights + count
        self.members = cast(p_int, self.scores + count)
        self.others = self.members + count

    @cfunc
    @cython.exceptval(check=False)
    def neighbours(self, vertex: Size, found: p_int) -> Size:
        degree: Size = 0
        for word in range(self.words):
            bits: Bits = self.rows[vertex * self.words + word]
            while bits:
                found[degree] = 64 * word + lowest_bit(bits)
                degree += 1
                bits &= bits - 1
        return degree

    @cfunc
    @cython.exceptval(check=False)
    def connect(self, degree: Size) -> cython.bint:
        """Join the first `degree` members to each other, and say whether any edge is new."""
        added: Bits = 0
        for first in range(degree):
            row: BitArray = self.rows + self.members[first] * self.words
            for second in range(degree):
                if first != second:
                    bit: Bits = cast(Bits, 1) << (self.members[second] & 63)
                    added |= bit & ~row[self.members[second] >> 6]
                    row[self.members[second] >> 6] |= bit
        return added != 0

    @cfunc
    @cython.exceptval(check=False)
    def score(self, vertex: Size) -> cython.void:
        degree: Size = self.neighbours(vertex, self.others)
        if degree > WIDEST:
            self.scores[vertex] = 1e12 + degree
            return
        weight: double = self.weights[vertex]
        fill: double = 0
        for first in range(degree):
            other: Size = self.others[first]
            weight += self.weights[other]
            row: BitArray = self.rows + other * self.words
            for second in range(first):
                third: Size = self.others[second]
                if not row[third >> 6] >> (third & 63) & 1:
                    fill += self.weights[other] * self.weights[third] if self.trial & 1 else 1.0
        if self.trial > 1:
            self.noise = self.noise * cast(Bits, 6364136223846793005) + 1
            fill *= 1 + cast(double, self.noise >> 54) / 2048
        self.scores[vertex] = weight if self.trial == 1 and fill else fill * 1000 + weight

    @cfunc
    def eliminate(self, steps: Size, fixed: Size, names: list, limits) -> list:
        """Each step's variable followed by its neighbours. Only the first `steps` vertices are taken.

        The first `fixed` of them are taken in their order.
        """
        done: list = []
        touched: BitArray = self.rows + self.count * self.words
        for vertex in range(steps):
            self.score(vertex)
        for step in range(steps):
            if step & 255 == 255:
                limits.poll()
            best: Size = 0
            least: double = INFINITY
            for vertex in range(steps):
                if self.scores[vertex] < least:
                    best, least = vertex, self.scores[vertex]
            if step < fixed:
                best = step
            self.scores[best] = INFINITY
            degree: Size = self.neighbours(best, self.members)
            done.append((names[best], tuple([names[self.members[index]] for index in range(degree)])))
            filled: cython.bint = self.connect(degree)
            for index in range(degree):
                row: BitArray = self.rows + self.members[index] * self.words
                row[best >> 6] &= ~(cast(Bits, 1) << (best & 63))
            for word in range(self.words):
                touched[word] = self.rows[best * self.words + word]
                for index in range(degree if filled else 0):
                    touched[word] |= self.rows[self.members[index] * self.words + word]
            for index in range(self.neighbours(self.count, self.members)):
                if self.members[index] < steps:
                    self.score(self.members[index])
        return done


@cython.final
@cclass
class Plan:
    """A junction tree.

    Cliques, each before its parent. The last is the root, whose scope is `kept`.

    A clique's table ranges over its separator and then its eliminated variables. With `merged`, no clique lies within
    another; without it each eliminates one variable, as textbooks do. The variables in `first` are eliminated first.
    """

    separators = cython.declare(list, visibility="readonly")
    eliminated = cython.declare(list, visibility="readonly")
    parents = cython.declare(list, visibility="readonly")
    factors = cython.declare(list, visibility="readonly")
    cells = cython.declare(double, visibility="readonly")

    def __init__(
        self,
        sizes: list,
        scopes: list,
        relevant: list,
        observed: dict,
        kept: tuple,
        trial,
        merged: cython.bint,
        limits,
        first: tuple = (),
    ):
        names: list = [variable for variable in relevant if variable not in observed and variable not in kept]
        fixed: list = [variable for variable in first if variable in names]
        if fixed:
            names = fixed + [variable for variable in names if variable not in fixed]
        last: Size = len(names)
        names.extend(kept)
        graph: Graph = Graph(len(names), trial, limits)
        places: list = [-1] * len(sizes)
        for index in range(len(names)):
            places[names[index]] = index
            graph.weights[index] = log2(sizes[names[index]])
        for factor in relevant:
            degree: Size = 0
            for variable in cast(tuple, scopes[factor]):
                place: Size = places[variable]
                if place >= 0:
                    graph.members[degree] = place
                    degree += 1
            graph.connect(degree)
        steps: list = graph.eliminate(last, len(fixed), names, limits)
        places = [last] * len(sizes)
        for index in range(last):
            places[steps[index][0]] = index
        steps.append((None, kept))
        homes: list = self.assemble(steps, places, merged)
        for factor in relevant:
            cast(list, self.factors[homes[earliest(scopes[factor], places, last)]]).append(factor)
        self.cells = 0
        for index in range(len(self.parents)):
            cells: double = 1
            for variable in cast(tuple, self.separators[index] + self.eliminated[index]):
                cells *= cast(Size, sizes[variable])
            self.cells += cells

    @cfunc
    def assemble(self, steps: list, places: list, merged: cython.bint) -> list:
        """Make the cliques, and return each step's. `places` gives the step that eliminates a variable."""
        last: Size = len(steps) - 1
        into: list = [None] * len(steps)  # The later step that joins this one's clique.
        groups: list = [()] * len(steps)
        for index in range(last):
            variable, neighbours = steps[index]
            groups[index] += (variable,)
            parent: Size = earliest(neighbours, places, last)
            if merged and parent < last and not groups[parent] and len(neighbours) == len(steps[parent][1]) + 1:
                into[index] = parent
                groups[parent] = groups[index]
        survivors: list = [index for index in range(last + 1) if into[index] is None]
        self.separators = [steps[index][1] for index in survivors]
        self.eliminated = [groups[index] for index in survivors]
        self.factors = [[] for _ in survivors]
        homes: list = [0] * len(steps)
        for index in range(len(survivors)):
            homes[survivors[index]] = index
        for index in range(last, -1, -1):
            if into[index] is not None:
                homes[index] = homes[into[index]]
        self.parents = [homes[earliest(separator, places, last)] for separator in self.separators]
        return homes


@cfunc
def earliest(variables: tuple, places: list, last: Size) -> Size:
    for variable in variables:
        last = min(last, cast(Size, places[variable]))
    return last
