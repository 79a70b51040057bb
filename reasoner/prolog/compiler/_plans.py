"""Chooses among the clauses of a small predicate, so that most calls need no choice point.

A plan is a list of tests, each of which rules out a set of clauses: by the principal functor of an argument or of a
list's first item, or by the comparison or type test that a body starts with. It is a snapshot, so a call that is
working through it is not disturbed by assert or retract.

It does the work of the WAM's switch instructions, on any argument. A set of clauses is the bits of one word:

    len([], 0).                 argument 1:   [] → 01     a list → 10     unbound → 11
    len([_|T], N) :- …

The tests' sets are intersected, and a choice point is made only if more than one bit is left.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, sizeof
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._types import Bits, Size
from cython.cimports.reasoner.prolog.compiler._compiler import compiled
from cython.cimports.reasoner.prolog.compiler._flatten import accepted_kinds, accepted_outcomes
from cython.cimports.reasoner.prolog.store._chains import ClauseArray, Clauses, Predicates, forever, key_of
from cython.cimports.reasoner.prolog.store._instructions import (
    EQUAL, FAIL, GREATER, IS_ATOM, IS_COMPOUND, IS_INTEGER, IS_OTHER, IS_STRING, LESS, SELECT_PLAN, Code, Instruction,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._program import GUARDED, Program, body_of, enter_at, shared
from cython.cimports.reasoner.syntax._cells import (
    BOX, FUNCTOR, HEADER, INT, LIS, NIL, REF, STR, Cell, Cells, argument, arguments, arity_of, cons_functor, deref,
    functor, functor_of, has_functor, known, tag,
)  # fmt: skip

COMMA = declare(Cell, functor(known(","), 2))
# Each test costs every call a little, so a plan has few.
MAX_TESTS = declare(Size, 8)
# The kinds of term that each tag may stand for.
KINDS = declare(cython.int[6], [127, IS_COMPOUND, IS_COMPOUND, 127, IS_ATOM | IS_STRING | IS_OTHER, IS_INTEGER])


def make_plan(program: Program, predicate: Predicates) -> cython.int:
    """Choose the tests that tell a predicate's clauses apart, and make its calls enter through them."""
    clauses = declare(Clauses[64])
    count: Size = 0
    link = predicate.clauses.first
    while link != NULL:
        if link.clause.death == forever():
            clauses[count] = link.clause
            compiled(program, predicate, link.clause)
            count += 1
        link = link.next
    if count < 2:
        enter_at(predicate, clauses[0].code if count else shared(FAIL, 0))
        return 0
    arity = arity_of(predicate.functor)
    slots: Size = 8
    while slots < 2 * count:
        slots *= 2
    most = min(MAX_TESTS, 3 * arity)
    size = sizeof(Plan) + count * sizeof(Code) + most * (sizeof(Test) + slots * sizeof(Keyed))
    plan = cast(Plans, program.new_block(size))
    predicate.plan = plan
    plan.select = Instruction(SELECT_PLAN, False, 0, 0, 0, cast(Cell, plan), 0)
    plan.everything = ~cast(Bits, 0) >> (64 - count)
    plan.arity = arity
    plan.tests = cast(Tests, plan.code + count)
    for index in range(count):
        plan.code[index] = clauses[index].code
    for first_item in range(2):
        for position in range(arity):
            if plan.test_count < most - 1:
                test = plan.tests + plan.test_count
                test.left = Operand(position, first_item)
                test.table = cast(KeyTable, plan.tests + most) + plan.test_count * slots
                test.mask = slots - 1
                plan.test_count += fill_keys(test, clauses, count)
    for index in range(count):
        add_guard(plan, most, clauses[index], cast(Bits, 1) << index)
        goal = first_goal(clauses[index])
        if tag(goal) == STR:
            shape = functor_of(clauses[index].cells, goal)
            predicate.flags |= GUARDED if accepted_kinds(shape) or accepted_outcomes(shape, True) else 0
    enter_at(predicate, address(plan.select))
    if plan.test_count and plan.tests.table != NULL and not plan.tests.left.first_item:
        switch_on(predicate, plan, plan.tests)
    return 0


@cfunc
def first_goal(clause: Clauses) -> Cell:
    goal = body_of(clause) if clause.body else NIL
    return argument(clause.cells, goal, 0) if has_functor(clause.cells, goal, COMMA) else goal


@cfunc
def fill_keys(test: Tests, clauses: ClauseArray, count: Size) -> bint:
    """False, with the table left empty, if the test would not tell the clauses apart."""
    keys = declare(Cell[64])
    kinds = declare(cython.int[64])
    useful: bint = False
    for index in range(count):
        cells, goal = clauses[index].cells, first_goal(clauses[index])
        values = arguments(cells, clauses[index].head)
        term = fetch(cells, values, test.left)
        keys[index], kinds[index] = key_of(cells, term), 127
        if tag(term) == REF and tag(goal) == STR and accepted_kinds(functor_of(cells, goal)):
            if argument(cells, goal, 0) == term and is_found(cells, values, test.left):
                kinds[index] = accepted_kinds(functor_of(cells, goal))
        useful |= keys[index] != keys[0] or kinds[index] != kinds[0]
    if not useful:
        return False
    for index in range(count):
        bit, key = cast(Bits, 1) << index, keys[index]
        test.allows[REF] |= bit
        if key or kinds[index] != 127:
            test.concerns |= bit
        if not key:
            for kind in range(1, 6):
                test.allows[kind] |= bit if kinds[index] & KINDS[kind] else 0
        elif key == cons_functor() or tag(key) == HEADER:
            test.allows[LIS if key == cons_functor() else BOX] |= bit
        else:
            entry = keyed(test, key)
            entry.key = key
            entry.clauses |= bit
    return True


@cfunc
def is_found(cells: Cells, values: Cells, operand: Operand) -> bint:
    return not operand.first_item or tag(deref(cells, values[operand.position])) == LIS


@cfunc
def locate(plan: Plans, clause: Clauses, term: Cell, operand: Operands) -> bint:
    """Find the variable in the clause's head."""
    values = arguments(clause.cells, clause.head)
    for first_item in range(2 if tag(term) == REF else 0):
        for position in range(plan.arity):
            operand[0] = Operand(position, first_item)
            if is_found(clause.cells, values, operand[0]) and fetch(clause.cells, values, operand[0]) == term:
                return True
    return False


@cfunc
def same(one: Operand, other: Operand) -> bint:
    return one.position == other.position and one.first_item == other.first_item


@cfunc
def add_guard(plan: Plans, most: Size, clause: Clauses, bit: Bits) -> cython.int:
    """Add the comparison or type test that a clause's body starts with, if a plan can make it."""
    goal = first_goal(clause)
    accepted = accepted_outcomes(functor_of(clause.cells, goal), True) if tag(goal) == STR else 0
    left: Operand = Operand(-1, 0)
    right: Operand = Operand(-1, 0)
    if not accepted or not locate(plan, clause, argument(clause.cells, goal, 0), address(left)):
        return 0
    constant = argument(clause.cells, goal, 1)
    if tag(constant) != INT:
        if not locate(plan, clause, constant, address(right)):
            return 0
        constant = 0
        if left.position > right.position:
            left, right = right, left
            accepted = accepted & EQUAL | (accepted & LESS) << 2 | (accepted & GREATER) >> 2
    test = plan.tests
    end = plan.tests + plan.test_count
    while test < end and not (same(test.left, left) and same(test.right, right) and is_guard(test, constant)):
        test += 1
    if test == end:
        if plan.test_count == most:
            return 0
        plan.test_count += 1
        test.left, test.right, test.constant, test.table = left, right, constant, NULL
        test.allows[LESS] = test.allows[EQUAL] = test.allows[GREATER] = plan.everything
    test.concerns |= bit
    for shift in range(3):
        if not accepted & 1 << shift:
            test.allows[1 << shift] &= ~bit
    return 0


@cfunc
def is_guard(test: Tests, constant: Cell) -> bint:
    return test.table == NULL and test.constant == constant


@cfunc
def switch_on(predicate: Predicates, plan: Plans, test: Tests) -> cython.int:
    """Where the argument's tag alone leaves at most one clause, a call goes straight to it."""
    predicate.switch = test.left.position
    for kind in range(1, 6):
        possible = test.allows[kind]
        for slot in range(test.mask + 1):
            if tag(test.table[slot].key) == (FUNCTOR if kind == STR else kind):
                possible |= test.table[slot].clauses
        if not possible & (possible - 1):
            predicate.entry[kind] = plan.code[lowest_bit(possible)] if possible else shared(FAIL, 0)
    return 0
