"""Backtracking search for a constraint problem, under each kind of inference and ordering.

Every choice has two branches: X = v and X ≠ v, or the two halves of a domain. The textbook's inferences go straight
from X ≠ v to X's next value, which makes it their loop over the values. For them a variable is open until it is
assigned; for the strong inference, until it has one value.

The textbook's methods are those of Russell and Norvig, chapter 6: forward checking, maintained arc consistency, MRV,
degree and least-constraining value. `conflicts` is the dom/wdeg order (Boussemart and others, 2004), with restarts.

The search is a stack of `Choice`s, each with the size of the trail when it was made. After X = 1 and Y = 3:

    choices   | X, cut 0, mark 0 | Y, cut 2, mark 4 |        `cut` is the value's position in its domain
    trail     | four changes, from X = 1 | the changes from Y = 3 |

A failure undoes the trail to the top choice's mark, and takes that choice's other branch.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, double, inline, sizeof
from cython.cimports.reasoner.constraints._network import (
    Constraints, Kind, allocate, factor_at, possible, random_below,
)  # fmt: skip
from cython.cimports.reasoner.constraints._propagators import clear_queues, propagate, schedule, subscribe
from cython.cimports.reasoner.constraints._revision import load, revise
from cython.cimports.reasoner.constraints._store import (
    BOUNDED, Store, Variables, announce, eliminate, grown, has, narrow, next_from, position_of, remove, reset, set_long,
    take, undo, value_of,
)  # fmt: skip
from cython.cimports.reasoner.constraints._sums import find_limiters, find_linear
from cython.cimports.reasoner.core.native._memory import address_of
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Long, Longs


# Once it has a solution, a batch looks only this long for more, so that the first is not kept waiting.
STEPS_FOR_MORE = cython.declare(Long, 2000)


class TurnOver(Exception):
    """The search has done as much work as it was allowed."""


class Search(Store):
    """One backtracking search, which can be resumed for the next solution or with a lower bound on the cost."""

    def __init__(self, flat, test, limits, seed, inference: Long, ordering: Long):
        Store.__init__(self, flat, test, limits, seed, 1 << 16 if inference == Inference.STRONG else 1 << 62)
        self.inference, self.ordering = inference, ordering
        self.choice_room, self.patience, self.last_failed = 64, 100, -1
        self.choices = cast(Choices, allocate(self, sizeof(Choice) * self.choice_room))
        for number in range(self.variable_count):
            self.variables[number].weight = self.first[number + 1] - self.first[number] + 0.01
            self.variables[number].preferred = -1
        if inference == Inference.STRONG:
            find_linear(self)
            for number in range(self.constraint_count - 1, -1, -1):
                subscribe(self, number)
            # The watches must outlast a fresh start, so later borrowing begins in a chunk of its own.
            self.chunk.size = 0
            self.first_chunk = self.chunk
        if self.objective >= 0:
            objective = self.constraints + self.objective
            self.states[self.objective].least, self.states[self.objective].most = objective.least, objective.most
            if objective.kind == Kind.LINEAR:
                find_limiters(self)
            for index in range(objective.count):
                variable = self.variables + objective.variables[index]
                if objective.numbers[index]:
                    variable.preferred = variable.high if objective.numbers[index] < 0 else 0

    def start(self, fixed) -> bool:
        """Begin afresh, from these rows of a variable and its value. False if inference alone finds a dead end."""
        clear_queues(self)
        reset(self)
        self.first_open = self.first_unused = 0
        self.current = -1
        self.next_restart = self.failures + self.patience
        self.alive = begin(self, cast(Longs, address_of(fixed)), len(fixed))
        return self.alive

    def limit_cost(self, most: Long):
        self.constraints[self.objective].most = self.states[self.objective].most = most

    def poll(self):
        """A search whose `turn` is positive is stopped at the poll that uses it up."""
        Store.poll(self)
        self.turn -= 1
        if self.turn == 0:
            raise TurnOver
        return 0

    def collect(self, rows) -> int:
        """Fill rows with the next solutions, and say how many. With one in hand, the search for more is brief."""
        cells = cast(Longs, address_of(rows))
        found: Long = 0
        until: Long = -1
        while found < len(rows) and advance(self, until):
            for number in range(self.variable_count):
                variable = self.variables + number
                cells[found * self.variable_count + number] = value_of(self, variable, variable.low)
                if self.objective >= 0 and self.inference == Inference.STRONG:
                    variable.preferred = variable.low
            found += 1
            until = self.steps + STEPS_FOR_MORE if until < 0 else until
        return found

    def count(self) -> int:
        """With `skips_free`, the variables that are in no constraint multiply the count instead."""
        sizes = {}
        for number in range(self.variable_count if self.skips_free else 0):
            if self.first[number] == self.first[number + 1]:
                sizes[self.variables[number].size] = sizes.get(self.variables[number].size, 0) + 1
                self.variables[number].assigned = True
        while advance(self, -1):
            self.counted += 1
        total: object = self.counted
        for size, times in sizes.items():
            total *= size**times
        return total


@cfunc
def begin(search: Search, fixed: Longs, count: Long) -> bint:
    """Fix the given variables and propagate once, before any choice. False if that already fails."""
    stepwise: bint = search.inference < Inference.ARC_CONSISTENCY
    for number in range(search.variable_count):
        variable = search.variables + number
        if not variable.size:
            return False
        announce(search, variable, BOUNDED)
    for number in range(search.constraint_count):
        constraint = search.constraints + number
        if search.inference == Inference.STRONG:
            if constraint.kind != Kind.DIFFERENT:
                schedule(search, number)
        elif constraint.code and constraint.count < 2 and not check(search, number):
            return settled(search, False)
    if stepwise:
        settled(search, True)
    for index in range(count):
        number = fixed[2 * index]
        variable = search.variables + number
        position = position_of(search, variable, fixed[2 * index + 1])
        if search.recorder is not None:
            search.recorder.given(number, fixed[2 * index + 1])
        if not has(variable, position):
            search.emptied, search.culprit = number, -1
            return settled(search, False)
        assign(search, variable, position)
        if stepwise and not infer(search, number):
            return False
    return stepwise or infer(search, -1)


@cfunc
def settled(search: Search, alive: bint) -> bint:
    if search.recorder is not None:
        search.recorder.settled(alive, search.culprit, search.emptied)
    search.emptied = -1
    return alive


@cfunc
def assign(search: Search, variable: Variables, position: Long) -> cython.int:
    if search.inference != Inference.STRONG:
        announce(search, variable, BOUNDED)
        set_long(search, address(variable.assigned), True)
    narrow(search, variable, position, position)
    return 0


@cfunc
def infer(search: Search, assigned: Long) -> bint:
    """After a variable was assigned, or with -1 after domains were narrowed."""
    search.emptied = -1
    if search.inference == Inference.STRONG:
        return settled(search, propagate(search))
    if search.objective >= 0:
        load(search, search.constraints + search.objective)
        if not possible(search, search.constraints + search.objective):
            search.culprit = search.objective
            return settled(search, False)
    if search.inference == Inference.ARC_CONSISTENCY:
        return settled(search, make_arc_consistent(search))
    if assigned < 0:
        return settled(search, True)
    if search.inference == Inference.FORWARD_CHECKING:
        return settled(search, check_forward(search, assigned))
    return settled(search, consistent(search, assigned, search.variables[assigned].low))


@cfunc
@inline
@cython.exceptval(check=False)
def is_open(search: Search, number: Long) -> bint:
    variable = search.variables + number
    return not variable.assigned and (variable.size > 1 or search.inference != Inference.STRONG)


@cfunc
@cython.exceptval(check=False)
def open_count(search: Search, constraint: Constraints, besides: Long) -> Long:
    count: Long = 0
    for index in range(constraint.count):
        if constraint.variables[index] != besides and is_open(search, constraint.variables[index]):
            count += 1
    search.fuel -= constraint.count
    return count


@cfunc
def consistent(search: Search, number: Long, position: Long) -> bint:
    """Whether this value breaks no constraint with the variables that are assigned."""
    value = value_of(search, search.variables + number, position)
    for place in range(search.first[number], search.first[number + 1]):
        search.culprit = search.occurrences[place].constraint
        constraint, own = search.constraints + search.culprit, search.occurrences[place].index
        spend(search, constraint.count)
        if not constraint.code:
            for index in range(constraint.count):
                other = search.variables + constraint.variables[index]
                theirs = factor_at(constraint, index) * value_of(search, other, other.low) + constraint.numbers[index]
                theirs -= factor_at(constraint, own) * value + constraint.numbers[own]
                if index != own and other.assigned and not theirs:
                    return False
        elif not open_count(search, constraint, number):
            load(search, constraint)
            search.low[number] = search.high[number] = value
            if not possible(search, constraint):
                return False
    return True


@cfunc
def revise_arc(search: Search, number: Long, target: Long, source: Long) -> bint:
    alive = revise(search, search.constraints + number, target)
    if search.recorder is not None:
        search.recorder.revised(number, target, source, alive)
    return alive


@cfunc
def check(search: Search, number: Long) -> bint:
    """A constraint with at most one open variable."""
    constraint = search.constraints + number
    for index in range(constraint.count):
        if is_open(search, constraint.variables[index]) and search.variables[constraint.variables[index]].bits:
            return revise_arc(search, number, constraint.variables[index], -1)
    load(search, constraint)
    search.culprit = number
    return possible(search, constraint)


@cfunc
def check_forward(search: Search, number: Long) -> bint:
    for place in range(search.first[number], search.first[number + 1]):
        occurrence = search.occurrences + place
        constraint = search.constraints + occurrence.constraint
        if not constraint.code:
            if not eliminate(search, occurrence, True):
                return False
        elif open_count(search, constraint, -1) < 2 and not check(search, occurrence.constraint):
            return False
    return True


@cfunc
def make_arc_consistent(search: Search) -> bint:
    """AC-3. The queue holds the variables that changed, each standing for the arcs that lead to it."""
    while search.changed.head < search.changed.tail:
        number = take(address(search.changed))
        search.variables[number].events = 0
        for place in range(search.first[number], search.first[number + 1]):
            occurrence = search.occurrences + place
            constraint = search.constraints + occurrence.constraint
            spend(search, 1)
            if not constraint.code:
                matters: bint = search.variables[number].size == 1 or search.recorder is not None
                if matters and not eliminate(search, occurrence, True):
                    return False
                continue
            for index in range(constraint.count):
                target = constraint.variables[index]
                if target != number and not revise_arc(search, occurrence.constraint, target, number):
                    return False
    return True


@cfunc
def remaining(search: Search, number: Long) -> Long:
    """Without inference domains do not shrink, so the legal values are counted."""
    variable = search.variables + number
    if search.inference != Inference.NONE:
        return variable.size
    count: Long = 0
    for position in range(variable.low, variable.high + 1):
        if has(variable, position) and consistent(search, number, position):
            count += 1
    return count


@cfunc
def degree(search: Search, number: Long) -> Long:
    """Its constraints with other open variables. An alldifferent counts once for each."""
    count: Long = 0
    for place in range(search.first[number], search.first[number + 1]):
        constraint = search.constraints + search.occurrences[place].constraint
        others = open_count(search, constraint, number)
        if search.occurrences[place].constraint != search.objective:
            count += min(others, 1) if constraint.code else others
    spend(search, 1)
    return count


@cfunc
def select(search: Search) -> Long:
    """The next variable, or -1. Ties go to the first declared."""
    while search.first_open < search.variable_count and not is_open(search, search.first_open):
        search.first_open += 1
    best, ordering = search.first_open, search.ordering
    if best == search.variable_count or ordering == Ordering.DECLARED:
        return best if best < search.variable_count else -1
    best_score: double = 1e300
    score: double
    end = search.variable_count
    if ordering == Ordering.CONFLICTS:
        if search.last_failed >= 0 and is_open(search, search.last_failed):
            return search.last_failed
        # Looking at all of very many variables, for each of them, would take quadratic time.
        end = min(end, best + 2048 + 16 * search.failures)
    for number in range(best, end):
        if not is_open(search, number):
            continue
        if ordering == Ordering.CONFLICTS:
            score = search.variables[number].size / search.variables[number].weight
        elif ordering == Ordering.DEGREE:
            score = -degree(search, number)
        else:
            score = remaining(search, number)
            if ordering == Ordering.MRV_DEGREE and score <= best_score:
                score += 1.0 / (2 + degree(search, number))
        if score < best_score:
            best, best_score = number, score
    spend(search, end - search.first_open)
    return best


@cfunc
@inline
@cython.exceptval(check=False)
def ranked(search: Search, variable: Variables, rank: Long) -> Long:
    return rank if variable.domain.order < 0 else search.tables[variable.domain.order + rank]


@cfunc
@cython.exceptval(check=False)
def rank_after(search: Search, variable: Variables, skipped: Long) -> Long:
    """The place in the declared order of the value that is left after so many others that are."""
    rank = variable.low if variable.domain.order < 0 else 0
    while skipped or not has(variable, ranked(search, variable, rank)):
        skipped -= has(variable, ranked(search, variable, rank))
        rank += 1
    return rank


@cfunc
def least_constraining(search: Search, number: Long) -> Long:
    """The value after which forward checking removes fewest. One that leads to a dead end comes last."""
    variable, mark, recorder = search.variables + number, search.trail_size, search.recorder
    best: Long = -1
    fewest: Long = 0
    search.recorder = None
    for rank in range(variable.domain.count):
        position = ranked(search, variable, rank)
        spend(search, 1)
        if has(variable, position):
            assign(search, variable, position)
            before = search.changes
            removed: Long = search.changes - before if check_forward(search, number) else cast(Long, 1) << 62
            undo(search, mark)
            if best < 0 or removed < fewest:
                best, fewest = position, removed
    search.recorder = recorder
    return best


@cfunc
def decide(search: Search, number: Long) -> bint:
    """Make a choice about this variable, and take its first branch."""
    if search.depth == search.choice_room:
        search.choices = cast(Choices, grown(search, search.choices, sizeof(Choice) * search.choice_room))
        search.choice_room *= 2
    choice, variable = search.choices + search.depth, search.variables + number
    search.depth += 1
    search.stamp += 1
    search.steps += 1
    choice.variable, choice.mark = number, search.trail_size
    choice.first_open, choice.first_unused = search.first_open, search.first_unused
    # Bounds are what arithmetic can use, so a large domain under it is halved.
    choice.splits = variable.size > 1 and (search.splitting or not variable.bits)
    if search.inference == Inference.STRONG and variable.size > 32 and not search.least_constraining:
        for place in range(search.first[number], search.first[number + 1]):
            choice.splits |= search.constraints[search.occurrences[place].constraint].code != NULL
    if choice.splits:
        if variable.size > 256 and variable.domain.order < 0:
            choice.cut = (variable.low + variable.high) >> 1
        else:
            choice.cut = rank_after(search, variable, (variable.size - 1) >> 1)
        choice.upper = variable.domain.order < 0 and variable.preferred > choice.cut
        return keep_half(search, choice, choice.upper)
    if search.least_constraining:
        choice.cut = least_constraining(search, number)
    elif has(variable, variable.preferred):
        choice.cut = variable.preferred
    elif search.restarts and not search.interchangeable:
        choice.cut = next_from(variable, variable.low + random_below(search, variable.high - variable.low + 1))
    else:
        choice.cut = ranked(search, variable, rank_after(search, variable, 0))
    search.first_unused = max(search.first_unused, choice.cut + 1)
    assign(search, variable, choice.cut)
    if search.recorder is not None:
        search.recorder.chose(search.depth, number, "=", value_of(search, variable, choice.cut))
    return infer(search, number)


@cfunc
def keep_half(search: Search, choice: Choices, upper: bint) -> bint:
    variable, cut = search.variables + choice.variable, choice.cut
    if variable.domain.order < 0:
        narrow(search, variable, cut + 1 if upper else 0, variable.high if upper else cut)
    else:
        for rank in range(0 if upper else cut + 1, cut + 1 if upper else variable.domain.count):
            remove(search, variable, ranked(search, variable, rank))
    if search.recorder is not None:
        search.recorder.chose(choice - search.choices + 1, choice.variable, "in", 0)
    return infer(search, -1)


@cfunc
def refute(search: Search) -> bint:
    """Take back the last choice, and take its other branch."""
    search.depth -= 1
    choice = search.choices + search.depth
    variable = search.variables + choice.variable
    undo(search, choice.mark)
    search.first_open, search.first_unused = choice.first_open, choice.first_unused
    if choice.splits:
        return keep_half(search, choice, not choice.upper)
    # Where values are interchangeable, those that no choice has used would all fail as this one did.
    if variable.size == 1 or (search.interchangeable and variable.low >= search.first_unused):
        return False
    remove(search, variable, choice.cut)
    if search.inference != Inference.STRONG:
        search.current = choice.variable
        return True
    if search.recorder is not None:
        search.recorder.chose(search.depth + 1, choice.variable, "≠", value_of(search, variable, choice.cut))
    return infer(search, -1)


@cfunc
def advance(search: Search, until: Long) -> bint:
    """Go on to the next solution. False at the end, or after step `until`."""
    while search.steps != until:
        spend(search, 20)
        if search.alive:
            number = search.current if search.current >= 0 else select(search)
            search.current = -1
            if number < 0:
                search.alive = False
                return True
            search.alive = decide(search, number)
            search.failures += not search.alive
            if search.restarting:
                search.last_failed = -1 if search.alive else number
        elif not search.depth:
            break
        elif search.restarting and search.failures >= search.next_restart:
            # Each run is allowed more failures than the last, so one of them finishes.
            undo(search, search.choices[0].mark)
            search.depth = search.first_open = search.first_unused = 0
            search.restarts += 1
            search.patience += search.patience >> 1
            search.next_restart, search.alive = search.failures + search.patience, True
            if search.recorder is not None:
                search.recorder.restarted()
        else:
            search.alive = refute(search)
    return False
