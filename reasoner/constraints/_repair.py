"""Min-conflicts: give a variable that is in conflict the value with the fewest, ties broken at random.

An alldifferent counts as its pairs. A large one keeps a count for each value, so a value is judged in constant time.
One with few values to spare also keeps a pool of the free ones: a value without conflicts can only be there, and if
none is, the first value found with one conflict is as good as any. So a step need not look at a whole domain.

The method is that of Minton and others, 1992. Each counted value has a `Cell`. With X₁ = X₂ = 5 and X₃ = 7:

    value      5        6    7
    count      2        0    1
    holders    1 xor 2  0    3          so when a count falls to 1, `holders` names the variable that is left
"""

import cython
from cython import NULL, bint, cast, cfunc, inline, sizeof
from cython.cimports.reasoner.constraints._network import (
    Domains, Network, Occurrences, allocate, factor_at, position_from, possible, random_below, value_at,
)  # fmt: skip
from cython.cimports.reasoner.core.native._intrinsics import prefetch
from cython.cimports.reasoner.core.native._memory import address_of
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import BitArray, Ints, Long, Longs


# After this many moves with no gain, one move in so many is to a random value.
STALLED = cython.declare(Long, 50)
WANDERING = cython.declare(Long, 25)


class Repair(Network):
    """A whole assignment that is mended a variable at a time. `suspects` are the variables that may be in conflict."""

    def __init__(self, flat, test, limits, seed, assignment):
        Network.__init__(self, flat, test, limits, seed)
        self.assignment = assignment
        self.low = self.high = cast(Longs, address_of(assignment))
        self.flags = cast(Flags, allocate(self, self.variable_count))
        self.suspects = cast(Ints, allocate(self, 4 * self.variable_count))
        for number in range(self.variable_count):
            self.flags[number] = UNPLACED
        make_tallies(self)

    def start(self, rows, frozen: bint) -> bool:
        """Place each row's variable at its value, unless it is frozen. False if the value is not one it can take."""
        cells = cast(Longs, address_of(rows))
        for index in range(len(rows)):
            number, value = cells[2 * index], cells[2 * index + 1]
            domain = self.domains + self.domain_of[number]
            if not is_member(self, domain, value):
                return False
            if self.flags[number] & UNPLACED:
                place(self, number, value)
                self.flags[number] |= FROZEN if frozen else 0
            elif frozen and self.low[number] != value:
                return False
        return True

    def complete(self):
        """The greedy start: each variable in turn takes its best value, given those before it."""
        for number in range(self.variable_count):
            if self.flags[number] & UNPLACED:
                place(self, number, best_value(self, number))
        for number in range(self.constraint_count):
            constraint = self.constraints + number
            if constraint.code and not constraint.count and not possible(self, constraint):
                self.conflicts += 1

    def run(self, most_steps: Long) -> bool:
        """Move variables until none is in conflict, or until `most_steps` moves have been made."""
        fewest, last_gain = self.conflicts, self.steps
        while self.conflicts and self.suspect_count and self.steps < most_steps:
            index = random_below(self, self.suspect_count)
            number: Long = self.suspects[index]
            old, before = self.low[number], self.conflicts
            lift(self, number)
            if self.conflicts == before:
                self.suspect_count -= 1
                self.suspects[index] = self.suspects[self.suspect_count]
                self.flags[number] &= ~SUSPECTED
                place(self, number, old)
                continue
            self.steps += 1
            # Greedy moves alone can circle for ever in a local minimum.
            wanders: bint = self.steps - last_gain > STALLED and not random_below(self, WANDERING)
            domain = self.domains + self.domain_of[number]
            value = value_at(self, domain, random_below(self, domain.count)) if wanders else best_value(self, number)
            if self.recorder is not None:
                self.recorder.moved(number, old, value, wanders)
            place(self, number, value)
            if self.conflicts < fewest:
                fewest, last_gain = self.conflicts, self.steps
        return not self.conflicts

    def conflicts_at(self, number: Long, value: Long) -> int:
        """For the variable that is being moved."""
        return cost(self, number, value, cast(Long, 1) << 62)


@cfunc
def make_tallies(repair: Repair) -> cython.int:
    """Give each large alldifferent its count for each value."""
    repair.tallies = cast(Tallies, allocate(repair, sizeof(Tally) * repair.constraint_count))
    cells: Long = 0
    for number in range(repair.constraint_count):
        constraint, tally = repair.constraints + number, repair.tallies + number
        if constraint.code or constraint.count < 4:
            continue
        least: Long = cast(Long, 1) << 62
        most: Long = -least
        for index in range(constraint.count):
            domain = repair.domains + repair.domain_of[constraint.variables[index]]
            factor, offset = factor_at(constraint, index), constraint.numbers[index]
            one, other = factor * domain.base + offset, factor * value_at(repair, domain, domain.count - 1) + offset
            least, most = min(least, one, other), max(most, one, other)
        spend(repair, constraint.count)
        if most - least < 16 * constraint.count and cells + most - least < 2000000000:
            tally.counted, tally.shift, tally.start = True, cells - least, cells
            cells += most - least + 1
            tally.end = cells
    repair.cells = cast(Cells, allocate(repair, sizeof(Cell) * cells))
    repair.taken = cast(BitArray, allocate(repair, cells // 8 + 8))
    repair.pooled = cast(BitArray, allocate(repair, cells // 8 + 8))
    for number in range(repair.constraint_count):
        tally = repair.tallies + number
        size = tally.end - tally.start
        if size > SMALL and 2 * size < 3 * repair.constraints[number].count:
            tally.pool, tally.pool_size = cast(Ints, allocate(repair, 4 * size)), size
            for index in range(size):
                other = random_below(repair, index + 1)
                tally.pool[index] = tally.pool[other]
                tally.pool[other] = tally.start + index
                flip(repair.pooled, tally.start + index)
                spend(repair, 1)
    return 0


@cfunc
@inline
@cython.exceptval(check=False)
def is_member(repair: Repair, domain: Domains, value: Long) -> bint:
    if domain.table < 0:
        return 0 <= value - domain.base < domain.count
    position = position_from(repair, domain, value)
    return position < domain.count and value_at(repair, domain, position) == value


@cfunc
@cython.exceptval(check=False)
def suspect(repair: Repair, number: Long) -> cython.void:
    """Every variable that is in conflict, and may move, is among the suspects."""
    if not repair.flags[number] & (SUSPECTED | FROZEN):
        repair.flags[number] |= SUSPECTED
        repair.suspects[repair.suspect_count] = number
        repair.suspect_count += 1


@cfunc
def broken(repair: Repair, occurrence: Occurrences, value: Long, accuses: bint) -> Long:
    """The conflicts of an unplaced variable's value in a constraint without counts."""
    constraint = repair.constraints + occurrence.constraint
    number: Long = constraint.variables[occurrence.index]
    count: Long = 0
    spend(repair, constraint.count)
    if not constraint.code:
        for index in range(constraint.count):
            other = constraint.variables[index]
            own = factor_at(constraint, occurrence.index) * value + constraint.numbers[occurrence.index]
            theirs = factor_at(constraint, index) * (value if other == number else repair.low[other])
            if other == number:
                count += index < occurrence.index and own == theirs + constraint.numbers[index]
            elif own == theirs + constraint.numbers[index] and not repair.flags[other] & UNPLACED:
                count += 1
                if accuses:
                    suspect(repair, other)
        return count
    for index in range(constraint.count):
        if index != occurrence.index and repair.flags[constraint.variables[index]] & UNPLACED:
            return 0
    repair.low[number] = value
    if possible(repair, constraint):
        return 0
    for index in range(constraint.count if accuses else 0):
        suspect(repair, constraint.variables[index])
    return 1


@cfunc
@inline
@cython.exceptval(check=False)
def cell_of(repair: Repair, occurrence: Occurrences, value: Long) -> Long:
    """Where a term is counted when its variable has this value."""
    constraint = repair.constraints + occurrence.constraint
    shift = repair.tallies[occurrence.constraint].shift + constraint.numbers[occurrence.index]
    return shift + factor_at(constraint, occurrence.index) * value


@cfunc
def cost(repair: Repair, number: Long, value: Long, enough: Long) -> Long:
    """The conflicts that an unplaced variable would have with this value, or some number above `enough`."""
    total: Long = 0
    for at in range(repair.first[number], repair.first[number + 1]):
        occurrence = repair.occurrences + at
        if not repair.tallies[occurrence.constraint].counted:
            total += broken(repair, occurrence, value, False)
        elif total == enough:
            # The bits stay in the processor's cache when the counts do not.
            total += is_set(repair.taken, cell_of(repair, occurrence, value))
        else:
            total += repair.cells[cell_of(repair, occurrence, value)].count
        if total > enough:
            break
    spend(repair, 8)
    return total


@cfunc
def place(repair: Repair, number: Long, value: Long) -> cython.int:
    """Give a variable a value, and count the conflicts that this makes."""
    before = repair.conflicts
    for at in range(repair.first[number], repair.first[number + 1]):
        occurrence = repair.occurrences + at
        if not repair.tallies[occurrence.constraint].counted:
            repair.conflicts += broken(repair, occurrence, value, True)
            continue
        index = cell_of(repair, occurrence, value)
        cell = repair.cells + index
        if not is_set(repair.taken, index):
            flip(repair.taken, index)
            cell.count, cell.holders = 1, number
            continue
        if cell.count == 1:
            suspect(repair, cell.holders)
        repair.conflicts += cell.count
        cell.count += 1
        cell.holders ^= number
    repair.low[number] = value
    repair.flags[number] &= ~UNPLACED
    if repair.conflicts > before:
        suspect(repair, number)
    return spend(repair, 8)


@cfunc
def lift(repair: Repair, number: Long) -> cython.int:
    value = repair.low[number]
    repair.flags[number] |= UNPLACED
    for at in range(repair.first[number], repair.first[number + 1]):
        occurrence = repair.occurrences + at
        tally = repair.tallies + occurrence.constraint
        if not tally.counted:
            repair.conflicts -= broken(repair, occurrence, value, False)
            continue
        index = cell_of(repair, occurrence, value)
        cell = repair.cells + index
        cell.count -= 1
        cell.holders ^= number
        repair.conflicts -= cell.count
        if not cell.count:
            flip(repair.taken, index)
            if tally.pool and not is_set(repair.pooled, index):
                flip(repair.pooled, index)
                tally.pool[tally.pool_size] = index
                tally.pool_size += 1
    return 0


@cfunc
@inline
@cython.exceptval(check=False)
def value_in(cell: Long, shift: Long, factor: Long) -> Long:
    """The variable's value that puts its term in this cell, if any does."""
    return cell - shift if factor == 1 else shift - cell if factor == -1 else (cell - shift) // factor


@cfunc
def find_free(repair: Repair, number: Long, occurrence: Occurrences, found: Longs) -> bint:
    """Move the pool's cursor on to a value without conflicts, if there is one. Stale cells are dropped on the way."""
    domain = repair.domains + repair.domain_of[number]
    tally, shift = repair.tallies + occurrence.constraint, cell_of(repair, occurrence, 0)
    factor = factor_at(repair.constraints + occurrence.constraint, occurrence.index)
    rejected: Long = 0
    while rejected < tally.pool_size:
        tally.cursor = tally.cursor if tally.cursor < tally.pool_size else 0
        if tally.cursor + AHEAD < tally.pool_size:
            warm(repair, number, value_in(tally.pool[tally.cursor + AHEAD], shift, factor))
        cell: Long = tally.pool[tally.cursor]
        value = value_in(cell, shift, factor)
        if is_set(repair.taken, cell):
            flip(repair.pooled, cell)
            tally.pool_size -= 1
            tally.pool[tally.cursor] = tally.pool[tally.pool_size]
            rejected = 0
        elif factor * value + shift == cell and is_member(repair, domain, value) and not cost(repair, number, value, 0):
            found[0] = value
            return True
        else:
            rejected += 1
        tally.cursor += 1
    return False


@cfunc
@inline
@cython.exceptval(check=False)
def warm(repair: Repair, number: Long, value: Long) -> cython.void:
    """Fetch what a value will need before its turn. Neighbouring variables mostly have neighbouring offsets."""
    for at in range(repair.first[number], repair.first[number + 1]):
        if repair.tallies[repair.occurrences[at].constraint].counted:
            index = cell_of(repair, repair.occurrences + at, value)
            prefetch(repair.taken + (index >> 6))
            prefetch(repair.pooled + (index >> 6))
            prefetch(repair.cells + index)


@cfunc
def best_value(repair: Repair, number: Long) -> Long:
    """The value with the fewest conflicts, for a variable that has been lifted."""
    domain = repair.domains + repair.domain_of[number]
    floor: Long = 0
    best: Long = 0
    for at in range(repair.first[number], repair.first[number + 1]):
        tally = repair.tallies + repair.occurrences[at].constraint
        if tally.pool != NULL and domain.count > SMALL:
            if find_free(repair, number, repair.occurrences + at, cython.address(best)):
                return best
            floor = 1
            break
    fewest: Long = cast(Long, 1) << 62
    ties: Long = 0
    # A large domain is sampled first, and one that is not vast is then gone through.
    samples: Long = min(domain.count, SAMPLE) if domain.count > SMALL else 0
    for index in range(-samples, domain.count if domain.count <= SAMPLE else 0):
        value = value_at(repair, domain, index if index >= 0 else random_below(repair, domain.count))
        count = cost(repair, number, value, fewest)
        if index < 0 and count <= floor:
            return value
        if count <= fewest:
            ties = ties + 1 if count == fewest else 1
            fewest = count
            if not random_below(repair, ties):
                best = value
    return best
