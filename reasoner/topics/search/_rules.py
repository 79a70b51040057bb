"""A state space given by predicates. States pass between the machine and the search as records, never as objects.

states 0: s(1) and 1: a        cells | → 1 | s/1 | 1 | a |        starts 0 3 4
"""

# Why: this reaches inside the Prolog machine because a Python object for each state would cost more than the search.
import cython
from cython import bint, cast, cfunc, declare, double, exceptval
from cython.cimports.libc.string import memcpy
from cython.cimports.reasoner.core.native._memory import Vector, pop, push, reserve
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Bytes, Size
from cython.cimports.reasoner.prolog.machine._query import Query, Template
from cython.cimports.reasoner.prolog.runtime._copying import record, record_hash, restore, same_record
from cython.cimports.reasoner.prolog.runtime._state import Machine
from cython.cimports.reasoner.prolog.store._program import Holder, Program, mark_atoms
from cython.cimports.reasoner.search._spaces import Discovered, compare_names, offer
from cython.cimports.reasoner.syntax._cells import (
    ATOM, INT, WIDE, Area, Atoms, Cell, Cells, arguments, arity_of, box_float, box_kind, box_word, functor_of,
    is_compound, is_float, is_number, name_of, place, points, small_value, tag, text_of, value_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object, to_object

from reasoner.core.errors import ReasonerError
from reasoner.syntax.terms import Compound, Variable

# What a cell may take once it is part of a Python object, as in the record that `explain` keeps.
OBJECT_BYTES = declare(Size, 32)
# What a move takes as a pair of Python's integers in a list.
MOVE_BYTES = declare(Size, 128)
NO_VALUES = declare(dict, {})


class Records(Holder):
    """Term n is the cells from `starts[n]` to `starts[n + 1]`."""

    def __init__(self):
        self.cells, self.starts = Vector(), Vector()
        push(self.starts, 0)

    def mark(self, marked: Bytes, count: Size) -> cython.void:
        mark_atoms(marked, count, self.cells.cells, self.cells.size)


@cfunc
@exceptval(check=False)
def rank_of(cells: Cells, term: Cell) -> cython.int:
    return 0 if is_number(cells, term) else 2 if is_compound(term) else 1


class Rules(Discovered):
    """Runs a program's predicates for the search loop.

    Each goal's first variable is the state. A successor's others are the next state, its cost and its action.

    Actions are numbered along with the states, and a move's label is its action's number.
    """

    def __init__(self, program: Program, successor, predecessor, goal, heuristic, starts, goals, limits):
        self.begin(limits, True)
        self.program, self.records, self.templates = program, Records(), []
        self.candidate, self.pairs = Area(program.atoms), Vector()
        program.holders.append(self.records)
        try:
            self.successor, self.predecessor = self.template(successor), self.template(predecessor)
            self.goal, self.heuristic = self.template(goal), self.template(heuristic)
            self.aim(self.number_all(starts), self.number_all(goals))
        except BaseException:
            self.close()
            raise

    def close(self):
        for holder in [self.records, *self.templates]:
            self.program.holders.remove(holder)

    def template(self, goal) -> Template:
        if goal is None:
            return None
        template = Template(self.program, goal)
        names = [name for name in ("State", "Value", "Cost", "Action") if name in template.variables]
        template.variables = {name: template.variables[name] for name in names}
        self.templates.append(template)
        return template

    def number_all(self, terms: list) -> list:
        query = Query(self.program, Compound("var", Variable("State")), {}, self.limits)
        try:
            return [self.intern(query.m, from_object(query.m, term, {})) for term in terms]
        finally:
            query.close()

    def ask(self, template: Template, state: Size) -> Query:
        query: Query = Query.__new__(Query)
        # A query's limits are narrowed to those of the work around it, by a call to Python. These need no narrowing.
        outer = self.program.limits
        if outer is self.limits:
            self.program.limits = None
        try:
            query.begin(self.program, template, NO_VALUES, self.limits, "call")
        finally:
            self.program.limits = outer
        starts = self.records.starts.cells
        cells = self.records.cells.cells + starts[state]
        try:
            term = restore(query.m, cells, starts[state + 1] - starts[state], cells[0])
        except BaseException:
            query.close()
            raise
        query.m.cells[place(query.binding(0))] = term
        return query

    def is_candidate(self, number: Size) -> bint:
        starts = self.records.starts.cells
        if starts[number + 1] - starts[number] != self.candidate.size:
            return False
        m: Machine = self.program.machines[len(self.program.machines) - 1]
        return same_record(m, self.records.cells.cells + starts[number], self.candidate.cells, self.candidate.size)

    def intern(self, m: Machine, term: Cell) -> Size:
        candidate, stored = self.candidate, self.records.cells
        record(m, candidate, term)
        if m.queue.size:
            shown = f"{to_object(m, term, {}, m.memory)!s:.80}"
            raise ReasonerError(f"a state or action must have no variables, but a move gives {shown}")
        number = self.number(record_hash(m, candidate.cells, candidate.size))
        if number == self.records.starts.size - 1:
            reserve(stored, candidate.size)
            memcpy(stored.cells + stored.size, candidate.cells, 8 * candidate.size)
            stored.size += candidate.size
            push(self.records.starts, stored.size)
            self.weight += 8 * candidate.size + 8
            self.fuel -= candidate.size >> 6
        return number

    def number_at(self, m: Machine, term: Cell, state: Size, is_cost: bint) -> double:
        if tag(term) == INT and term >= 0:
            return small_value(term)
        value = to_object(m, term, {}, m.memory)
        if is_cost and type(value) is not int:
            self.fractional = True
        return self.amount(value, state, is_cost)

    def expand(self, state: Size, arrival: Size, backward: bint) -> cython.int:
        query = self.ask(self.predecessor if backward else self.successor, state)
        m, arity = query.m, len(query.names)
        try:
            while query.next():
                cost: double = self.number_at(m, query.binding(2), state, True) if arity > 2 else 1
                label: Size = self.intern(m, query.binding(3)) if arity > 3 else -1
                offer(self, self.intern(m, query.binding(1)), label, cost)
                spend(self, 1)
        finally:
            query.close()
        return 0

    def labelled_moves(self, state: Size) -> list:
        """For a game, whose successor has an action and no cost: the numbers of each action and next state.

        Numbering takes time, so unless it `labels_all`, the actions of any state but the start are -1.
        """
        query = self.ask(self.successor, state)
        moves: list = []
        try:
            while query.next():
                label: Size = self.intern(query.m, query.binding(2)) if self.labels_all or not state else -1
                moves.append((label, self.intern(query.m, query.binding(1))))
                self.weight += MOVE_BYTES
                spend(self, 1)
        finally:
            query.close()
        self.weight -= MOVE_BYTES * len(moves)
        return moves

    def has_move(self, state: Size) -> bool:
        return self.succeeds(self.successor, state)

    def first_value(self, template: Template, state: Size):
        """The value in a goal's first answer for this state, or None if it has no answer."""
        query = self.ask(template, state)
        try:
            return to_object(query.m, query.binding(1), {}, query.m.memory) if query.next() else None
        finally:
            query.close()

    def estimate(self, state: Size) -> double:
        if self.heuristic is None:
            return 0
        query = self.ask(self.heuristic, state)
        try:
            return self.number_at(query.m, query.binding(1), state, False) if query.next() else 0
        finally:
            query.close()

    def accepts(self, state: Size) -> bint:
        return self.goal is not None and self.succeeds(self.goal, state)

    def succeeds(self, template: Template, state: Size) -> bint:
        query = self.ask(template, state)
        try:
            return query.next()
        finally:
            query.close()

    def compare(self, one: Size, other: Size) -> cython.int:
        """Numbers, then names, then compounds: by name, by arity, and by their arguments from the left."""
        atoms, pairs = self.program.atoms, self.pairs
        left = self.records.cells.cells + self.records.starts.cells[one]
        right = self.records.cells.cells + self.records.starts.cells[other]
        pairs.size = 0
        push(pairs, right[0])
        push(pairs, left[0])
        while pairs.size:
            a = pop(pairs)
            b = pop(pairs)
            if a == b and not points(a):
                continue
            if tag(a) == INT and tag(b) == INT:
                return -1 if a < b else 1
            if rank_of(left, a) != rank_of(right, b):
                return -1 if rank_of(left, a) < rank_of(right, b) else 1
            if is_compound(a):
                shape, other_shape = functor_of(left, a), functor_of(right, b)
                if name_of(shape) != name_of(other_shape):
                    return compare_names(text_of(atoms, shape), text_of(atoms, other_shape))
                if shape != other_shape:
                    return -1 if shape < other_shape else 1
                for index in range(arity_of(shape) - 1, -1, -1):
                    push(pairs, arguments(right, b)[index])
                    push(pairs, arguments(left, a)[index])
            elif tag(a) == ATOM and tag(b) == ATOM:
                return compare_names(text_of(atoms, a), text_of(atoms, b))
            elif is_number(left, a):
                x, y = number_in(atoms, left, a), number_in(atoms, right, b)
                if x != y:
                    return -1 if x < y else 1
        return 0

    def forget(self, count: Size) -> cython.int:
        if count < self.count:
            size: Size = self.records.starts.cells[count]
            self.weight -= 8 * (self.records.cells.size - size + self.count - count)
            self.records.cells.size, self.records.starts.size = size, count + 1
        return Discovered.forget(self, count)

    def value(self, number: Size):
        starts = self.records.starts.cells
        area = Area(self.program.atoms)
        size: Size = starts[number + 1] - starts[number]
        reserve(area, size)
        memcpy(area.cells, self.records.cells.cells + starts[number], 8 * size)
        area.size = size
        self.shown += OBJECT_BYTES * size
        return to_object(area, area.cells[0], {}, cast(Size, 1) << 60)


@cfunc
def number_in(atoms: Atoms, cells: Cells, term: Cell):
    if tag(term) == INT:
        return small_value(term)
    if is_float(cells, term):
        return box_float(cells, term)
    return box_word(cells, term) if box_kind(cells, term) == WIDE else value_of(atoms, box_word(cells, term))
