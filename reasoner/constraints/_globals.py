"""The propagators of element, table, circuit, cumulative and no_overlap.

element       an index goes if its item cannot equal the result, which keeps only values that some item has
table         rows that need a lost value are set aside, and a value goes with its last row (Ullmann, 2007)
circuit       a path may not close before it has every node, and every node must be able to reach every other
cumulative    what tasks surely use, from latest start to earliest end, is added up, and others move past the peaks
no_overlap    the same, and where only one order of two tasks fits, it is enforced

A task that starts in 2..3 and lasts 4 surely runs from 3 up to 6:     time   2 3 4 5 6
                                                                       use    . # # # .
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, inline
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.constraints._intervals import endless
from cython.cimports.reasoner.constraints._network import Constraints, Kind, factor_at
from cython.cimports.reasoner.constraints._store import (
    States, Store, Variables, borrow, bound, has, next_from, remove, restrict, run_end, set_address, set_long,
    term_bound, term_ends, term_has, term_position, term_remove, variable_at, window,
)  # fmt: skip
from cython.cimports.reasoner.constraints._sums import mirror
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._memory import push, reserve
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import BitArray, Bits, Long, Longs

# The values that have support are marked in up to this many words. Those of a wider domain are listed and sorted.
MOST_WORDS = declare(Long, 64)
# With more tasks than this, their pairs are not gone through.
MOST_PAIRED = declare(Long, 100)
# Up to this many pairs are sorted by insertion.
FEW_PAIRS = declare(Long, 40)


def workspace(store: Store, size: Long) -> Longs:
    """Numbers for one propagator to work in."""
    store.scratch.size = 0
    if size >= store.scratch.capacity:
        store.limits.require(store.allocated + 8 * size, "this search")
        reserve(store.scratch, size + 1)
    return store.scratch.cells


@cfunc
@cython.nogil
@cython.exceptval(check=False)
def compare_firsts(one: cython.p_const_void, other: cython.p_const_void) -> cython.int:
    return (cast(Longs, one)[0] > cast(Longs, other)[0]) - (cast(Longs, one)[0] < cast(Longs, other)[0])


def sort_pairs(pairs: Longs, count: Long) -> cython.void:
    """By their first numbers."""
    if count > FEW_PAIRS:
        qsort(pairs, count, 16, compare_firsts)
        return
    for index in range(1, count):
        key, other = pairs[2 * index], pairs[2 * index + 1]
        place = pairs + 2 * index
        while place > pairs and place[-2] > key:
            place[0], place[1] = place[-2], place[-1]
            place -= 2
        place[0], place[1] = key, other


def merge_ranges(ranges: Longs, count: Long) -> Long:
    """Sort ranges, each a first and a last number, and join those that touch. Returns how many are left."""
    sort_pairs(ranges, count)
    kept: Long = 0
    for index in range(count):
        if kept and ranges[2 * index] <= ranges[2 * kept - 1] + 1:
            ranges[2 * kept - 1] = max(ranges[2 * kept - 1], ranges[2 * index + 1])
        else:
            ranges[2 * kept], ranges[2 * kept + 1] = ranges[2 * index], ranges[2 * index + 1]
            kept += 1
    return kept


@cfunc
@inline
def begin_support(store: Store, variable: Variables, marks: BitArray) -> Long:
    """Start to collect the positions that the variable keeps. Returns how many words of `marks` they take, or 0."""
    words: Long = ((variable.high - variable.low) >> 6) + 1
    store.scratch.size = 0
    if words > MOST_WORDS:
        return 0
    for word in range(words):
        marks[word] = 0
    return words


@cfunc
@inline
def support(store: Store, variable: Variables, marks: BitArray, words: Long, position: Long) -> cython.int:
    if words:
        marks[(position - variable.low) >> 6] |= cast(Bits, 1) << ((position - variable.low) & 63)
        return 0
    push(store.scratch, position)
    return push(store.scratch, position)


@cfunc
def keep_supported(store: Store, variable: Variables, marks: BitArray, words: Long) -> bint:
    if not words:
        return restrict(
            store, variable, store.scratch.cells, merge_ranges(store.scratch.cells, store.scratch.size >> 1)
        )
    start = variable.low
    for word in range(words):
        lost: Bits = window(variable, start + 64 * word) & ~marks[word]
        while lost:
            if not remove(store, variable, start + 64 * word + lowest_bit(lost)):
                return False
            lost &= lost - 1
    return True


def bound_element(store: Store, constraint: Constraints) -> bint:
    """The first term is an index from 1 into those after the second, which is the result. A position is a value."""
    index, result = variable_at(store, constraint, 0), variable_at(store, constraint, 1)
    place = index.low
    low, high = endless(), -endless()
    store.fuel -= index.size
    while place <= index.high:
        following = next_from(index, place + 1)
        item, ends = variable_at(store, constraint, place + 1), term_ends(store, constraint, place + 1)
        fits: bint = ends.low <= result.high and ends.high >= result.low
        if ends.low == ends.high:
            fits = has(result, ends.low)
        elif result.size == 1:
            fits = has(item, result.low)
        if fits:
            low, high = min(low, ends.low), max(high, ends.high)
        elif not remove(store, index, place):
            return False
        place = following
    if not bound(store, result, low, high):
        return False
    if index.size == 1:
        if not term_bound(store, constraint, index.low + 1, result.low, result.high):
            return False
        return result.size == 1 or mirror(store, variable_at(store, constraint, index.low + 1), 1, 0, result)
    if result.size == 1:
        return True
    marks = declare(Bits[64])
    words = begin_support(store, result, marks)
    place = index.low
    while place <= index.high:
        item = variable_at(store, constraint, place + 1)
        if item.size == 1:
            value = item.low + constraint.numbers[place + 1]
            if result.low <= value <= result.high:
                support(store, result, marks, words, value)
        elif words:
            for word in range(words):
                marks[word] |= window(item, result.low + 64 * word)
        else:
            value = item.low
            while value <= item.high:
                push(store.scratch, value)
                value = run_end(item, value)
                push(store.scratch, value)
                value = next_from(item, value + 1)
        place = next_from(index, place + 1)
    return keep_supported(store, result, marks, words)


def reduce_table(store: Store, constraint: Constraints, state: States) -> bint:
    """The terms are one of the `length` rows of `data`."""
    width, table = constraint.count, constraint.data
    if state.rows == NULL:
        set_address(store, address(state.rows), borrow(store, 4 * constraint.length))
        state.live = constraint.length
        for place in range(constraint.length):
            state.rows[place] = place
    rows, live = state.rows, state.live
    spend(store, live * width)
    for place in range(live - 1, -1, -1):
        for index in range(width):
            if not term_has(store, constraint, index, table[rows[place] * width + index]):
                live -= 1
                rows[place], rows[live] = rows[live], rows[place]
                break
    if not live:
        return False
    if live < state.live:
        set_long(store, address(state.live), live)
    marks = declare(Bits[64])
    for index in range(width):
        variable = variable_at(store, constraint, index)
        if variable.size == 1 or not factor_at(constraint, index):
            continue
        words = begin_support(store, variable, marks)
        for place in range(live):
            position = term_position(store, constraint, index, table[rows[place] * width + index])
            if variable.low <= position <= variable.high:
                support(store, variable, marks, words, position)
        if not keep_supported(store, variable, marks, words):
            return False
    return True


def close_circuit(store: Store, constraint: Constraints) -> bint:
    """Each term is the node after its own, and the first node's number is `least`. That they differ is said apart."""
    count, first = constraint.count, constraint.least
    following = workspace(store, 3 * count)
    entered, stack = following + count, following + 2 * count
    memset(entered, 0, 8 * count)
    for node in range(count):
        if not term_bound(store, constraint, node, first, first + count - 1):
            return False
        if count > 1 and not term_remove(store, constraint, node, first + node):
            return False
        ends = term_ends(store, constraint, node)
        following[node] = ends.low - first if ends.low == ends.high else -1
        if following[node] >= 0:
            if entered[following[node]]:
                return False
            entered[following[node]] = True
    # SWI-Prolog leaves the closing arc, and the order of a labeling's answers depends on what is left.
    for node in range(0 if store.grows else count):
        last: Long = node
        length: Long = 1
        while not entered[node] and following[last] >= 0:
            last, length = following[last], length + 1
        if 1 < length < count and not term_remove(store, constraint, last, first + node):
            return False
    return reaches_all(store, constraint, entered, stack, True) and reaches_all(
        store, constraint, entered, stack, False
    )


@cfunc
def reaches_all(store: Store, constraint: Constraints, unseen: Longs, stack: Longs, onwards: bint) -> bint:
    """Whether every node can be reached from the first, along the arcs or else against them."""
    left: Long = constraint.count - 1
    for place in range(left):
        unseen[place] = place + 1
    stack[0] = 0
    depth: Long = 1
    while depth and left > 0:
        depth -= 1
        node = stack[depth]
        spend(store, left)
        for place in range(left - 1, -1, -1):
            other = unseen[place]
            if term_has(store, constraint, node if onwards else other, constraint.least + (other if onwards else node)):
                left -= 1
                stack[depth], unseen[place] = other, unseen[left]
                depth += 1
    return left <= 0


def fit_tasks(store: Store, constraint: Constraints) -> bint:
    """The terms are all the starts, all the durations, all the uses, and the capacity. Only a start may be negative."""
    tasks = constraint.count // 3
    # Each task has the start, end and height of its sure part. Then come the profile's steps, as time and height.
    parts = workspace(store, 7 * tasks)
    profile = parts + 3 * tasks
    steps: Long = 0
    for task in range(tasks):
        start, part = term_ends(store, constraint, task), parts + 3 * task
        part[0], part[1] = start.high, start.low + term_ends(store, constraint, tasks + task).low
        part[2] = term_ends(store, constraint, 2 * tasks + task).low
        if part[0] < part[1] and part[2]:
            profile[2 * steps], profile[2 * steps + 1] = part[0], part[2]
            profile[2 * steps + 2], profile[2 * steps + 3] = part[1], -part[2]
            steps += 2
    sort_pairs(profile, steps)
    kept: Long = 0
    height: Long = 0
    peak: Long = 0
    for step in range(steps):
        height += profile[2 * step + 1]
        if step == steps - 1 or profile[2 * step + 2] != profile[2 * step]:
            profile[2 * kept], profile[2 * kept + 1] = profile[2 * step], height
            kept, peak = kept + 1, max(peak, height)
    if not term_bound(store, constraint, 3 * tasks, peak, endless()):
        return False
    spend(store, tasks * (kept + 4))
    for task in range(tasks):
        if not fit_task(store, constraint, task, parts + 3 * task, profile, kept):
            return False
    return constraint.kind != Kind.NO_OVERLAP or tasks > MOST_PAIRED or order_pairs(store, constraint, tasks)


@cfunc
def fit_task(store: Store, constraint: Constraints, task: Long, part: Longs, profile: Longs, steps: Long) -> bint:
    """Move both ends of one task past the steps of the profile that leave it too little."""
    tasks = constraint.count // 3
    start, duration = term_ends(store, constraint, task), term_ends(store, constraint, tasks + task).low
    capacity, use = term_ends(store, constraint, 3 * tasks).high, part[2]
    if use > capacity:
        return term_bound(store, constraint, tasks + task, 0, 0)
    if not duration:
        return True
    room = capacity
    for step in range(steps - 1):
        begin, end, others = profile[2 * step], profile[2 * step + 2], profile[2 * step + 1]
        if part[0] <= begin and end <= part[1]:
            room = min(room, capacity - others + use)
        elif others + use > capacity and start.low < end and begin < start.low + duration:
            start.low = end
    for step in range(steps - 2, -1, -1):
        begin, end, others = profile[2 * step], profile[2 * step + 2], profile[2 * step + 1]
        if others + use > capacity and start.high < end and begin < start.high + duration:
            if not (part[0] <= begin and end <= part[1]):
                start.high = begin - duration
    if not term_bound(store, constraint, 2 * tasks + task, 0, room):
        return False
    return term_bound(store, constraint, task, start.low, start.high)


@cfunc
def order_pairs(store: Store, constraint: Constraints, tasks: Long) -> bint:
    """A task that cannot end before another starts must come after it."""
    times = workspace(store, 3 * tasks)
    for task in range(tasks):
        start = term_ends(store, constraint, task)
        times[3 * task], times[3 * task + 1] = start.low, start.high
        times[3 * task + 2] = term_ends(store, constraint, tasks + task).low
    spend(store, tasks * tasks >> 1)
    for late in range(tasks):
        one = times + 3 * late
        for early in range(tasks if one[2] else 0):
            other = times + 3 * early
            if early != late and other[2] and one[0] + one[2] > other[1]:
                one[0], other[1] = max(one[0], other[0] + other[2]), min(other[1], one[1] - other[2])
                if one[0] > one[1] or other[0] > other[1]:
                    return False
    for task in range(tasks):
        if not term_bound(store, constraint, task, times[3 * task], times[3 * task + 1]):
            return False
    return True
