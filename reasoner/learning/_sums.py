"""Sums over encoded rows (see `inputs.py`): counts, linear scores, the perceptron's passes, a network's first layer.

Weights have a row for each slot. A negative code, and a number that is NaN, add nothing.

The perceptron is Rosenblatt's, 1958. A row is a sparse vector over *slots*: one for each number, each value of a
category, and each word.

    Wind = 3, Sky = rain      slots Wind, Sky=sun, Sky=rain      active: (0, 3.0), (2, 1.0)
"""

import cython
import numpy
from cython import address, bint, cast, cclass, cfunc, declare, double, exceptval, inline, p_float
from cython.cimports.libc.math import fabs, isnan, sqrtf
from cython.cimports.reasoner.core.native._types import Size


@cfunc
@inline
@exceptval(check=False)
def add_scaled(out: p_float, source: p_float, amount: cython.float, size: Size) -> cython.void:
    """Reading four before writing any lets the compiler use one vector instruction."""
    at: Size = 0
    while at + 4 <= size:
        a: cython.float = out[at] + amount * source[at]
        b: cython.float = out[at + 1] + amount * source[at + 1]
        c: cython.float = out[at + 2] + amount * source[at + 2]
        d: cython.float = out[at + 3] + amount * source[at + 3]
        out[at], out[at + 1], out[at + 2], out[at + 3] = a, b, c, d
        at += 4
    while at < size:
        out[at] += amount * source[at]
        at += 1


@cython.final
@cclass
class Rows:
    """Encoded rows, as sparse vectors.

    `active` lists one row's slots and their amounts, so that each job is written once for every kind of input.
    """

    numbers: cython.const[double][:, :]
    codes: cython.const[cython.int][:, ::1]
    starts: cython.const[cython.longlong][::1]
    words: cython.const[cython.int][::1]
    amounts: cython.const[double][::1]
    slots: cython.int[::1]
    values: double[::1]
    size: Size

    def __init__(self, encoded):
        self.numbers, self.codes, self.starts, self.words, self.amounts = encoded
        self.size = self.codes.shape[1]
        longest: Size = 0
        row: Size
        for row in range(self.starts.shape[0] - 1):
            longest = max(longest, self.starts[row + 1] - self.starts[row])
        longest += self.numbers.shape[0] + self.codes.shape[0] + 1
        self.slots, self.values = numpy.empty(longest, numpy.int32), numpy.empty(longest)

    @cfunc
    @inline
    @exceptval(check=False)
    def active(self, row: Size, with_numbers: bint) -> Size:
        slots, values = address(self.slots[0]), address(self.values[0])
        count: Size = 0
        at: Size
        for at in range(self.numbers.shape[0] if with_numbers else 0):
            slots[count], values[count] = at, self.numbers[at, row]
            count += not isnan(values[count])
        for at in range(self.codes.shape[0]):
            slots[count], values[count] = self.codes[at, row], 1
            count += slots[count] >= 0
        if self.starts.shape[0]:
            for at in range(self.starts[row], self.starts[row + 1]):
                slots[count], values[count] = self.words[at], self.amounts[at] if self.amounts.shape[0] else 1
                count += slots[count] >= 0
        return count

    def count(self, labels: cython.const[cython.int][::1], counts: double[:, ::1], with_numbers: bint, limits):
        row: Size
        at: Size
        for row in range(self.size):
            if not row & 0x3FFF:
                limits.poll()
            for at in range(self.active(row, with_numbers)):
                counts[self.slots[at], labels[row]] += self.values[at]

    def score(self, weights: cython.const[double][:, ::1], bias: cython.const[double][::1], with_numbers: bint, limits):
        """A row of scores for each row."""
        width: Size = bias.shape[0]
        limits.require(8 * width * self.size, "the scores of these rows")
        out: double[:, ::1] = numpy.empty((self.size, width))
        row: Size
        column: Size
        for row in range(self.size):
            if not row & 0xFFF:
                limits.poll()
            count = self.active(row, with_numbers)
            for column in range(width):
                out[row, column] = bias[column] + self.product(count, weights, column)
        return out.base

    @cfunc
    @inline
    @exceptval(check=False)
    def product(self, count: Size, weights: cython.const[double][:, ::1], column: Size) -> double:
        total: double = 0
        at: Size
        for at in range(count):
            total += self.values[at] * weights[self.slots[at], column]
        return total

    def gather(
        self,
        rows: cython.const[cython.longlong][::1],
        weights: cython.const[cython.float][:, ::1],
        out: cython.float[:, ::1],
    ):
        """Adds to each row of `out` the weights of the values and words of its row."""
        row: Size
        at: Size
        for row in range(rows.shape[0]):
            for at in range(self.active(rows[row], False)):
                amount: cython.float = self.values[at]
                add_scaled(
                    address(out[row, 0]), cast(p_float, address(weights[self.slots[at], 0])), amount, out.shape[1]
                )

    def scatter(
        self, rows: cython.const[cython.longlong][::1], slopes: cython.float[:, ::1], out: cython.float[:, ::1]
    ):
        """The transpose of `gather`."""
        row: Size
        at: Size
        for row in range(rows.shape[0]):
            for at in range(self.active(rows[row], False)):
                amount: cython.float = self.values[at]
                add_scaled(address(out[self.slots[at], 0]), address(slopes[row, 0]), amount, out.shape[1])

    def correct(
        self,
        labels: cython.const[cython.int][::1],
        weights: double[:, ::1],
        lag: double[:, ::1],
        rate: double,
        zero: double,
        seen: Size,
        start: Size,
        end: Size,
        limits,
    ) -> int:
        """The perceptron rule on some rows, of which it returns how many were wrong. The last weights are the bias.

        With one column of weights, label 1 is the positive class, and a sum of `zero` or more fires. `lag` gathers
        each change times the number of rows `seen` before it, from which the mean of all the weights so far follows.
        """
        width: Size = weights.shape[1]
        bias: Size = weights.shape[0] - 1
        mistakes: Size = 0
        row: Size
        at: Size
        side: Size
        for row in range(start, end):
            if not row & 0xFFF:
                limits.poll()
            count = self.active(row, True)
            self.slots[count], self.values[count] = bias, 1
            count += 1
            highest: double = self.product(count, weights, 0)
            given: Size = width == 1 and highest >= zero
            for at in range(1, width):
                total = self.product(count, weights, at)
                if total > highest:
                    given, highest = at, total
            if given != labels[row]:
                mistakes += 1
                for side in range(min(width, 2)):
                    column: Size = 0 if width == 1 else given if side else labels[row]
                    step: double = -rate if side or (width == 1 and given) else rate
                    for at in range(count):
                        weights[self.slots[at], column] += step * self.values[at]
                        lag[self.slots[at], column] += (seen + row - start) * step * self.values[at]
        return mistakes


def presence(starts: cython.const[cython.longlong][::1], words: cython.const[cython.int][::1], slots: Size):
    """The words, with -1 for each that its row has had before."""
    last: cython.longlong[::1] = numpy.zeros(slots + 1, numpy.int64)
    out: cython.int[::1] = numpy.empty(words.shape[0], numpy.int32)
    row: Size
    at: Size
    for row in range(1, starts.shape[0]):
        for at in range(starts[row - 1], starts[row]):
            out[at] = -1 if last[words[at] + 1] == row else words[at]
            last[words[at] + 1] = row
    return out.base


def moments(numbers: cython.const[double][:, ::1], labels: cython.const[cython.int][::1], width: Size):
    """For each column and class: how many numbers are known, their mean, and the sum of their squared deviations."""
    out: double[:, :, ::1] = numpy.zeros((3, numbers.shape[0], width))
    column: Size
    row: Size
    for column in range(numbers.shape[0]):
        counts, means, squares = address(out[0, column, 0]), address(out[1, column, 0]), address(out[2, column, 0])
        for row in range(numbers.shape[1]):
            if not isnan(numbers[column, row]):
                counts[labels[row]] += 1
                means[labels[row]] += numbers[column, row]
        for row in range(width):
            means[row] /= max(counts[row], 1.0)
        for row in range(numbers.shape[1]):
            if not isnan(numbers[column, row]):
                deviation = numbers[column, row] - means[labels[row]]
                squares[labels[row]] += deviation * deviation
    return out.base


def add_gaussians(
    numbers: cython.const[double][:, :], curves: cython.const[double][:, :, ::1], out: double[:, ::1], limits
):
    """`curves` holds, for each column and class, the mean, 1 / 2σ² and the logarithm of the peak."""
    row: Size
    column: Size
    label: Size
    for row in range(numbers.shape[1]):
        if not row & 0xFFF:
            limits.poll()
        for label in range(curves.shape[2]):
            total: double = 0
            for column in range(numbers.shape[0]):
                deviation = numbers[column, row] - curves[0, column, label]
                if not isnan(deviation):
                    total += curves[2, column, label] - deviation * deviation * curves[1, column, label]
            out[row, label] += total


def highest(scores: cython.const[double][:, ::1]):
    """The column of each row's highest score. Scores that differ only by rounding go to the first."""
    out: cython.int[::1] = numpy.zeros(scores.shape[0], numpy.int32)
    row: Size
    column: Size
    for row in range(scores.shape[0]):
        best: Size = 0
        for column in range(1, scores.shape[1]):
            best = column if scores[row, column] - 1e-13 * fabs(scores[row, column]) > scores[row, best] else best
        out[row] = best
    return out.base


def adam(state: cython.float[:, ::1], rate: cython.float, decay: cython.float):
    """One step. The rows: the weights, their slopes (left at 0), and running means of the slope and its square."""
    weights: p_float = address(state[0, 0])
    slopes: p_float = address(state[1, 0])
    means: p_float = address(state[2, 0])
    squares: p_float = address(state[3, 0])
    first, second = declare(cython.float, 0.1), declare(cython.float, 0.001)
    # The floor keeps every number clear of the subnormal ones, on which processors are very slow.
    floor = declare(cython.float, 1e-16)
    at: Size
    for at in range(state.shape[1]):
        slope: cython.float = slopes[at] + floor
        means[at] += first * (slope - means[at])
        squares[at] += second * (slope * slope + floor - squares[at])
        weights[at] -= rate * means[at] / sqrtf(squares[at]) + decay * weights[at]
        slopes[at] = 0
