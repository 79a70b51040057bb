"""One policy's equations, V(s) = r(s) + Σ γ P(t | s) V(t), and two ways to their solution: sweeps and elimination.

Each state has room for the longest of its actions' rows, so a change of policy rewrites only the states that change.
Where no row is longer than `WIDEST`, all are padded to one `width`, and a sweep needs no inner loop. With γ = ½:

    starts    0   2          state s has the cells starts[s] up to ends[s]
    targets   0 1 1 1
    weights   ⅓ ⅙ ½ 0        each is γ times a chance
"""

from array import array

import cython
from cython import cast, cclass, cfunc, declare, double, p_double, p_int
from cython.cimports.libc.math import INFINITY
from cython.cimports.reasoner.core.native._memory import address_of
from cython.cimports.reasoner.core.native._types import Size

from reasoner.decisions._sweeps import zeros

# In elimination, a weight that is too small to change any value.
NEGLIGIBLE = declare(double, 1e-20)


@cython.final
@cclass
class Chain:
    """The Markov chain that a policy makes of a `Sweeper`'s tables, once it has been told to `follow` one."""

    tables: tuple
    arrays: tuple
    workspace: tuple
    states: Size
    width: Size
    discount: double
    followed: p_int
    starts: p_int
    ends: p_int
    targets: p_int
    weights: p_double
    rewards: p_double

    def __init__(self, tables: tuple, discount: double, longest_row: Size):
        first, offsets = cast(p_int, address_of(tables[0])), cast(p_int, address_of(tables[1]))
        self.tables, self.discount, self.states = tables, discount, len(tables[0]) - 1
        self.width = longest_row if longest_row <= WIDEST else 0
        places = zeros("i", 2 * self.states + 1)
        self.starts = cast(p_int, address_of(places))
        self.ends = self.starts + self.states + 1
        for state in range(self.states):
            room: Size = self.width
            if not room:
                for pair in range(first[state], first[state + 1]):
                    room = max(room, offsets[pair + 1] - offsets[pair])
            self.starts[state + 1], self.ends[state] = self.starts[state] + room, self.starts[state]
        cells: Size = self.starts[self.states]
        followed = array("i", [-1]) * self.states
        self.arrays = places, followed, zeros("i", cells), zeros("d", cells), zeros("d", self.states)
        self.followed, self.targets = cast(p_int, address_of(followed)), cast(p_int, address_of(self.arrays[2]))
        self.weights = cast(p_double, address_of(self.arrays[3]))
        self.rewards = cast(p_double, address_of(self.arrays[4]))

    def follow(self, policy):
        """Take each state's row from the policy's pair. Returns the number of states whose pair has changed."""
        choice = cast(p_int, address_of(policy))
        offsets, targets = cast(p_int, address_of(self.tables[1])), cast(p_int, address_of(self.tables[2]))
        chances, rewards = cast(p_double, address_of(self.tables[3])), cast(p_double, address_of(self.tables[4]))
        changes: Size = 0
        at: Size
        for state in range(self.states):
            pair: Size = choice[state]
            if pair != self.followed[state]:
                cell: Size = self.starts[state]
                if pair >= 0:
                    for at in range(offsets[pair], offsets[pair + 1]):
                        self.targets[cell], self.weights[cell] = targets[at], self.discount * chances[at]
                        cell += 1
                for at in range(cell, self.ends[state]):
                    self.weights[at] = 0
                self.ends[state], self.followed[state] = cell, pair
                self.rewards[state] = rewards[pair] if pair >= 0 else 0
                changes += 1
        return changes

    @cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def back_up_rows(self, old: p_double, new: p_double, width: Size) -> cython.void:
        """It is inlined for each constant `width`, and the tests of that then cost nothing."""
        targets, weights, rewards = self.targets, self.weights, self.rewards
        for state in range(self.states):
            total: double = rewards[state] + weights[0] * old[targets[0]]
            if width > 1:
                total += weights[1] * old[targets[1]]
            if width > 2:
                total += weights[2] * old[targets[2]]
            if width > 3:
                total += weights[3] * old[targets[3]]
            new[state] = total
            targets, weights = targets + width, weights + width

    @cfunc
    @cython.exceptval(check=False)
    def back_up(self, old: p_double, new: p_double) -> cython.void:
        if self.width == 1:
            self.back_up_rows(old, new, 1)
        elif self.width == 2:
            self.back_up_rows(old, new, 2)
        elif self.width == 3:
            self.back_up_rows(old, new, 3)
        elif self.width == WIDEST:
            self.back_up_rows(old, new, WIDEST)
        else:
            targets, weights = self.targets, self.weights
            for state in range(self.states):
                at: Size = self.starts[state]
                end: Size = self.ends[state]
                total: double = self.rewards[state]
                while at + 4 <= end:
                    one: double = weights[at] * old[targets[at]] + weights[at + 1] * old[targets[at + 1]]
                    total += one + (weights[at + 2] * old[targets[at + 2]] + weights[at + 3] * old[targets[at + 3]])
                    at += 4
                while at < end:
                    total += weights[at] * old[targets[at]]
                    at += 1
                new[state] = total

    def sweep(self, values, spare, pairs: Size):
        """Twice so many backups of `values`. Returns the greatest change in the last one, less the least."""
        value, other = cast(p_double, address_of(values)), cast(p_double, address_of(spare))
        for _ in range(pairs):
            self.back_up(value, other)
            self.back_up(other, value)
        low: double = INFINITY
        high: double = -INFINITY
        for state in range(self.states):
            low, high = min(low, value[state] - other[state]), max(high, value[state] - other[state])
        return high - low

    def eliminate(self, values, steps: Size):
        """Solve the equations into `values`, by Gaussian elimination. False if it takes over `steps` a state.

        It is quick where states lead only to states near them in the numbering, as on a line or a ring, which is
        just where sweeps are slow. With γ < 1 the diagonal dominates, so there is no pivoting. Each state's equation
        is rewritten to mention only later states, V(s) = constant[s] + Σ weight × V(column), and these are then
        worked out from the last to the first.
        """
        value = cast(p_double, address_of(values))
        room: Size = MOST_KEPT * self.states
        if self.workspace is None:
            self.workspace = zeros("d", 2 * self.states + room), zeros("i", self.states + 1 + room)
        constant = cast(p_double, address_of(self.workspace[0]))
        row: p_double = constant + self.states  # The equation in hand: a weight for each of the `open` states.
        weights: p_double = row + self.states
        starts = cast(p_int, address_of(self.workspace[1]))
        columns: p_int = starts + self.states + 1
        open = declare(cython.int[MOST_OPEN])
        kept: Size = 0
        allowance: Size = HEAD_START * steps
        at: Size
        for state in range(self.states):
            allowance += steps
            total: double = self.rewards[state]
            staying: double = 0
            count: Size = 0
            start: Size = self.starts[state]
            end: Size = self.ends[state]
            factor: double = 1
            from_columns, from_weights = self.targets, self.weights
            while True:
                allowance -= end - start + count
                if allowance < 0 or count + end - start > MOST_OPEN or kept + count + end - start > room:
                    for at in range(count):
                        row[open[at]] = 0
                    return False
                for at in range(start, end):
                    column, weight = from_columns[at], factor * from_weights[at]
                    if column == state:
                        staying += weight
                    elif weight > NEGLIGIBLE:
                        open[count] = column
                        count += row[column] == 0
                        row[column] += weight
                least: Size = 0
                for at in range(1, count):
                    least = at if open[at] < open[least] else least
                if not count or open[least] > state:
                    break
                # The earliest state that is mentioned gives way to its own equation.
                column = open[least]
                count -= 1
                factor, row[column], open[least] = row[column], 0, open[count]
                total += factor * constant[column]
                start, end, from_columns, from_weights = starts[column], starts[column + 1], columns, weights
            factor = 1 / (1 - staying)
            constant[state] = total * factor
            for at in range(count):
                columns[kept + at], weights[kept + at], row[open[at]] = open[at], row[open[at]] * factor, 0
            kept += count
            starts[state + 1] = kept
        for state in range(self.states - 1, -1, -1):
            total = constant[state]
            for at in range(starts[state], starts[state + 1]):
                total += weights[at] * value[columns[at]]
            value[state] = total
        return True
