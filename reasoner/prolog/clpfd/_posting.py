"""Turns a comparison of two Prolog expressions into the store's constraints.

All that is linear becomes one sum. Each other part is given a variable, and is then *defined* in the same way:

    2*X + abs(Y - Z) #=< 9        2X + A - 9 ≤ 0        A = abs(B)        Y - Z - B = 0

A relation is the set of outcomes that it accepts, so `#=<` is LESS | EQUAL.
"""

import cython
from cython import address, bint, cfunc, declare, inline
from cython.cimports.libc.stdlib import llabs
from cython.cimports.reasoner.constraints._intervals import Op, ceiling_quotient, endless, floor_quotient
from cython.cimports.reasoner.constraints._network import Kind
from cython.cimports.reasoner.constraints._propagators import activate, add_constraint, add_variable, clear_queues
from cython.cimports.reasoner.constraints._store import Store, bound, remove, undo
from cython.cimports.reasoner.constraints._sums import boundless
from cython.cimports.reasoner.core.native._intrinsics import add_overflows, multiply_overflows
from cython.cimports.reasoner.core.native._memory import pop, push
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Long, Longs
from cython.cimports.reasoner.prolog.clpfd._linking import Link, linked
from cython.cimports.reasoner.prolog.runtime._arithmetic import (
    ABS, AND, COMPLEMENT, FLOOR_DIVIDE, INTEGER_POWER, MAXIMUM, MINIMUM, MINUS, MODULO, MSB, NEGATE, OR, PLUS, POPCOUNT,
    QUOTIENT, REMAINDER, SHIFT_LEFT, SHIFT_RIGHT, TIMES, XOR, function_for, long_binary,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._errors import domain_error, type_error
from cython.cimports.reasoner.prolog.runtime._state import Machine
from cython.cimports.reasoner.prolog.store._instructions import EQUAL, GREATER, LESS
from cython.cimports.reasoner.syntax._cells import (
    INT, REF, STR, Cell, argument, arity_of, deref, fits, functor, functor_of, has_functor, is_integer, known,
    small_value, tag,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import too_large

QUERIED = declare(Cell, functor(known("?"), 1))
HASHED = declare(Cell, functor(known("#"), 1))
LSB = declare(Cell, functor(known("lsb"), 1))
RDIV = declare(Cell, functor(known("rdiv"), 2))
CARET = declare(Cell, functor(known("^"), 2))
DIFFERENCE = declare(Cell, functor(known("-"), 2))
ABSOLUTE = declare(Cell, functor(known("abs"), 1))
# How deep a look for constants goes. It is by recursion, and what lies deeper is folded by propagation.
DEEPEST = declare(Long, 24)


def evaluated(m: Machine, term: Cell, value: Longs, depth: Long) -> bint:
    """Whether the term has no variables, and a value that is a small integer."""
    term = deref(m.cells, term)
    if tag(term) != STR or depth > DEEPEST:
        value[0] = small_value(term)
        return tag(term) == INT
    shape = functor_of(m.cells, term)
    function = function_for(shape)
    x, y = declare(Long), declare(Long)
    if not (arity_of(shape) and evaluated(m, argument(m.cells, term, 0), address(x), depth + 1)):
        return False
    if arity_of(shape) == 1:
        value[0] = -x if function == NEGATE else llabs(x) if function == ABS else ~x if function == COMPLEMENT else x
        is_marked: bint = (shape == QUERIED or shape == HASHED) and tag(argument(m.cells, term, 0)) == INT
        return (function == NEGATE or function == ABS or function == COMPLEMENT or is_marked) and fits(value[0])
    if not evaluated(m, argument(m.cells, term, 1), address(y), depth + 1):
        return False
    if shape != CARET:
        return long_binary(function, x, y, value) and fits(value[0])
    value[0] = 1
    while y > 0:
        if (y & 1 and multiply_overflows(value[0], x, value)) or (y > 1 and multiply_overflows(x, x, address(x))):
            return False
        y >>= 1
    return y == 0 and fits(value[0])


@cfunc
@cython.exceptval(check=False)
def operator_of(shape: Cell) -> Long:
    """The store's operator for a functor. SUM stands for the linear ones, CALL for those that it lacks, -1 for none."""
    function = function_for(shape)
    if function == PLUS or function == MINUS or function == NEGATE or shape == QUERIED or shape == HASHED:
        return Op.SUM
    if function == TIMES or function == ABS:
        return Op.PRODUCT if function == TIMES else Op.ABS
    if function == MINIMUM or function == MAXIMUM:
        return Op.MIN if function == MINIMUM else Op.MAX
    if function == QUOTIENT or function == FLOOR_DIVIDE:
        return Op.TRUNCATED_QUOTIENT if function == QUOTIENT else Op.QUOTIENT
    if function == MODULO or function == REMAINDER:
        return Op.REMAINDER if function == MODULO else Op.TRUNCATED_REMAINDER
    if function == INTEGER_POWER:
        return Op.POWER
    is_bitwise: bint = function in (AND, OR, XOR, COMPLEMENT, SHIFT_LEFT, SHIFT_RIGHT, MSB, POPCOUNT)
    return Op.CALL if is_bitwise or shape == LSB or shape == RDIV else -1


def survey(m: Machine, link: Link, left: Cell, right: Cell) -> Long:
    """Check two expressions, and give each of their variables its place in the store."""
    waiting = link.waiting
    waiting.size = 0
    push(waiting, right)
    push(waiting, left)
    outcome: Long = DONE
    value = declare(Long)
    while waiting.size:
        term = deref(m.cells, pop(waiting))
        spend(link.store, 1)
        if tag(term) == REF:
            outcome = outcome if linked(m, term) else COPIED
        elif tag(term) != STR:
            if not is_integer(m.cells, term):
                domain_error(m, "clpfd_expression", term)
            outcome = outcome if tag(term) == INT else max(outcome, TOO_BIG)
        else:
            shape = functor_of(m.cells, term)
            op = operator_of(shape)
            if op < 0:
                domain_error(m, "clpfd_expression", term)
            last = argument(m.cells, term, arity_of(shape) - 1)
            if (shape == QUERIED or shape == HASHED) and tag(last) != REF and not is_integer(m.cells, last):
                type_error(m, "integer", last)
            if op == Op.CALL and not evaluated(m, term, address(value), 0):
                outcome = max(outcome, TOO_BIG)
            elif op >= Op.QUOTIENT and op != Op.CALL:
                if not evaluated(m, last, address(value), 0) or (value < 0 if op == Op.POWER else value == 0):
                    outcome = max(outcome, PARTIAL)
            for index in range(arity_of(shape) - 1, -1, -1):
                push(waiting, argument(m.cells, term, index))
            if waiting.size > m.size:
                too_large()
    return outcome


def operand(m: Machine, link: Link, term: Cell) -> Long:
    """The store's variable for an expression's value."""
    term = deref(m.cells, term)
    value = declare(Long)
    if tag(term) == REF:
        return linked(m, term)
    if evaluated(m, term, address(value), 0):
        return add_variable(link.store, value, value)
    number = add_variable(link.store, -endless(), endless())
    push(link.definitions, term)
    push(link.definitions, number)
    return number


@cfunc
@inline
def add_summand(link: Link, number: Long, factor: Long) -> bint:
    """A variable's `preferred` is a hint of where it is among the summands."""
    summands, variable = link.summands, link.store.variables + number
    if variable.preferred < summands.size and summands.cells[variable.preferred] == number:
        summands.cells[variable.preferred + 1] += factor
        return fits(summands.cells[variable.preferred + 1])
    variable.preferred = summands.size
    push(summands, number)
    push(summands, factor)
    return True


@cfunc
def add_sum(m: Machine, link: Link, term: Cell, factor: Long) -> bint:
    """Add a multiple of an expression to the summands and the constant. False if a number gets too large."""
    waiting = link.waiting
    waiting.size = 0
    value = declare(Long)
    while True:
        term = deref(m.cells, term)
        function = function_for(functor_of(m.cells, term)) if tag(term) == STR else 0
        if function == PLUS or function == MINUS:
            push(waiting, argument(m.cells, term, 1))
            push(waiting, factor if function == PLUS else -factor)
            term = argument(m.cells, term, 0)
            continue
        if tag(term) != REF and evaluated(m, term, address(value), 0):
            if multiply_overflows(value, factor, address(value)) or add_overflows(link.constant, value, address(value)):
                return False
            link.constant = value
        elif function == NEGATE or has_functor(m.cells, term, QUERIED) or has_functor(m.cells, term, HASHED):
            term, factor = argument(m.cells, term, 0), -factor if function == NEGATE else factor
            continue
        elif function == TIMES and (side := constant_side(m, term, address(value))) >= 0:
            if multiply_overflows(value, factor, address(value)) or not fits(value):
                return False
            term, factor = argument(m.cells, term, 1 - side), value
            continue
        elif not add_summand(link, operand(m, link, term), factor):
            return False
        if not waiting.size:
            return fits(link.constant)
        factor = pop(waiting)
        term = pop(waiting)


@cfunc
@inline
@cython.exceptval(check=False)
def constant_side(m: Machine, product: Cell, value: Longs) -> Long:
    if evaluated(m, argument(m.cells, product, 0), value, 0):
        return 0
    return 1 if evaluated(m, argument(m.cells, product, 1), value, 0) else -1


def post_pair(store: Store, kind: Long, first: Long, second: Long, least: Long, most: Long) -> bint:
    """The first variable minus the second is not from `least` to `most`."""
    if first == second:
        return not least <= 0 <= most
    constraint = add_constraint(store, kind, 2, 2)
    constraint.variables[0], constraint.variables[1], constraint.least, constraint.most = first, second, least, most
    constraint.numbers[0], constraint.numbers[1] = 0, least
    return activate(store, constraint)


def post_member(link: Link, number: Long, ranges: Longs, count: Long, truth: Long, inside: bint) -> bint:
    constraint = add_constraint(link.store, Kind.MEMBER, 2, 2 * count)
    constraint.variables[0], constraint.variables[1], constraint.length, constraint.most = number, truth, count, inside
    for index in range(2 * count):
        constraint.numbers[index] = ranges[index]
    return activate(link.store, constraint)


@cfunc
def post_sum(link: Link, relation: Long, truth: Long) -> bint:
    """The summands and the constant stand in this relation to 0. `truth` is a variable for whether they do, or -1."""
    store: Store = link.store
    cells = link.summands.cells
    sign: Long = -1 if relation & GREATER and not relation & LESS else 1
    is_equation: bint = relation == EQUAL or relation == LESS | GREATER
    constant: Long = sign * link.constant + (relation == LESS or relation == GREATER)
    count: Long = 0
    for index in range(link.summands.size >> 1):
        if cells[2 * index + 1]:
            cells[2 * count], cells[2 * count + 1] = cells[2 * index], sign * cells[2 * index + 1]
            count += 1
    if count == 1 and (truth < 0 or is_equation) and not (is_equation and constant % cells[1]):
        variable, only = store.variables + cells[0], declare(Long[2])
        only[0] = only[1] = floor_quotient(-constant, cells[1])
        if truth >= 0:
            return post_member(link, cells[0], only, 1, truth, relation == EQUAL)
        if is_equation:
            return bound(store, variable, only[0], only[0]) if relation == EQUAL else remove(store, variable, only[0])
        if cells[1] > 0:
            return bound(store, variable, -endless(), only[0])
        return bound(store, variable, ceiling_quotient(-constant, cells[1]), endless())
    if count == 2 and truth < 0 and relation == LESS | GREATER and cells[1] == -cells[3] and llabs(cells[1]) == 1:
        return post_pair(store, Kind.DIFFERENT, cells[0], cells[2], -constant * cells[1], -constant * cells[1])
    constraint = add_constraint(store, Kind.LINEAR if truth < 0 else Kind.REIFIED, count, count)
    state = store.states + store.constraint_count - 1
    state.constant, state.least, state.differs = (
        constant,
        0 if is_equation else -boundless(),
        relation == LESS | GREATER,
    )
    constraint.variables[count] = truth
    for index in range(count):
        constraint.variables[index], constraint.numbers[index] = cells[2 * index], cells[2 * index + 1]
        state.scaled |= llabs(cells[2 * index + 1]) != 1
    return activate(store, constraint)


@cfunc
def is_operation(m: Machine, term: Cell) -> bint:
    """Whether the expression's outermost operator is not linear."""
    value = declare(Long)
    if tag(term) != STR or evaluated(m, term, address(value), 0):
        return False
    op = operator_of(functor_of(m.cells, term))
    return op != Op.SUM and (op != Op.PRODUCT or constant_side(m, term, address(value)) < 0)


@cfunc
def define(m: Machine, link: Link, term: Cell, number: Long) -> Long:
    """Make the store's variable the value of the expression."""
    store: Store = link.store
    if not is_operation(m, term):
        link.summands.size = link.constant = 0
        if not (add_sum(m, link, term, 1) and add_summand(link, number, -1)):
            return TOO_BIG
        return post_sum(link, EQUAL, -1)
    op = operator_of(functor_of(m.cells, term))
    first = operand(m, link, argument(m.cells, term, 0))
    second: Long = 0 if op == Op.ABS else operand(m, link, argument(m.cells, term, 1))
    if op == Op.PRODUCT and first == second:
        op, second = Op.POWER, add_variable(store, 2, 2)
    if op >= Op.QUOTIENT and op != Op.POWER and not remove(store, store.variables + second, 0):
        return FAILED
    constraint = add_constraint(store, Kind.OPERATION, 3, 0)
    constraint.variables[0], constraint.variables[1], constraint.variables[2] = first, second, number
    constraint.least = op
    return activate(store, constraint)


@cfunc
def post_distance(m: Machine, link: Link, relation: Long, difference: Cell, distance: Long) -> bint:
    """abs(X - Y) is above a constant, or is not equal to it. That takes no variable for the difference."""
    first = operand(m, link, argument(m.cells, difference, 0))
    second = operand(m, link, argument(m.cells, difference, 1))
    distance -= relation == GREATER | EQUAL
    if distance < 0:
        return True
    if relation != LESS | GREATER:
        return post_pair(link.store, Kind.APART, first, second, -distance, distance)
    if distance and not post_pair(link.store, Kind.DIFFERENT, first, second, -distance, -distance):
        return False
    if first != second and distance:
        link.store.constraints[link.store.constraint_count - 1].length = 1
    return post_pair(link.store, Kind.DIFFERENT, first, second, distance, distance)


@cfunc
def post_comparison(m: Machine, link: Link, relation: Long, left: Cell, right: Cell, truth: Long) -> Long:
    value = declare(Long)
    if truth < 0:
        if tag(right) == STR and tag(left) != STR:
            left, right = right, left
            relation = relation & EQUAL | (GREATER if relation & LESS else 0) | (LESS if relation & GREATER else 0)
        if relation == EQUAL and tag(right) != STR and is_operation(m, left):
            return define(m, link, left, operand(m, link, right))
        if relation & GREATER and has_functor(m.cells, left, ABSOLUTE) and evaluated(m, right, address(value), 0):
            if has_functor(m.cells, argument(m.cells, left, 0), DIFFERENCE):
                return post_distance(m, link, relation, argument(m.cells, left, 0), value)
    link.summands.size = link.constant = 0
    if not (add_sum(m, link, left, 1) and add_sum(m, link, right, -1)):
        return TOO_BIG
    return post_sum(link, relation, truth)


def relate(m: Machine, link: Link, relation: Long, left: Cell, right: Cell, truth: Long) -> Long:
    """Post a comparison that has been surveyed. If it proves TOO_BIG, nothing of it is left in the store."""
    store: Store = link.store
    mark = store.trail_size
    store.stamp += tag(left) == STR or tag(right) == STR
    link.definitions.size = 0
    outcome = post_comparison(m, link, relation, left, right, truth)
    while outcome == DONE and link.definitions.size:
        number = pop(link.definitions)
        outcome = define(m, link, pop(link.definitions), number)
    if outcome == TOO_BIG:
        clear_queues(store)
        undo(store, mark)
    return outcome
