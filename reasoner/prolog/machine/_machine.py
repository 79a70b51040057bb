"""The dispatch loop of the Warren Abstract Machine (Warren, 1983). `store/_instructions.pxd` describes the
instructions, and `runtime/_state.py` the stacks.

Each case that succeeds ends in `continue`. One that falls out of the chain has failed, and backtracks.

Unlike Warren's, every variable lives on the heap, so there are no unsafe variables. An instruction has one size:

    | op | a | b | c | k | live |       ADD_CONSTANT  a = 2, b = 0, k = 1    is    X2 ← X0 + 1
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, exceptval, inline
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.core.native._intrinsics import (
    add_overflows, multiply_overflows, never_reached, rarely, subtract_overflows,
)  # fmt: skip
from cython.cimports.reasoner.core.native._memory import reserve
from cython.cimports.reasoner.core.native._types import Long, Size
from cython.cimports.reasoner.prolog.compiler._database import inspected
from cython.cimports.reasoner.prolog.compiler._plans import Plans, candidates, first_of
from cython.cimports.reasoner.prolog.machine._calls import (
    attend, call_python, clean_up, cleanup_level, clear_registers, entry_of, fallback, forward, has_woken, interrupt,
    load_goal, pop_frame, prepare, push_frame, qualify, resume, retry_python, wake,
)  # fmt: skip
from cython.cimports.reasoner.prolog.machine._selection import between, retry_chain, select_chain
from cython.cimports.reasoner.prolog.runtime._arithmetic import (
    ABS, IDENTITY, MINUS, NEGATE, PLUS, TIMES, basic_float, binary, compare_values, long_binary, unary,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._errors import need_count, register_code, type_error
from cython.cimports.reasoner.prolog.runtime._order import compare
from cython.cimports.reasoner.prolog.runtime._state import (
    CATCHING, CLEANUPS, SOFTLY_CUT, THROWN, Builtin, Choices, Handler, Machine, bind, choose_what_to_trail, count_step,
    cut_to, first_choice, level_of, previous, push_choice, saved,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._unify import inherit_mark, may_hold, undo, unify, unify_constant
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._instructions import (
    ADD, ADD_CONSTANT, ALLOCATE, ARGUMENT, BASE, BETWEEN, BINARY, BINARY_CONSTANT, BUILD, BUILTIN, CALL, CALL_BUILTIN,
    CALL_FUNCTION, CALL_GOAL, CALL_PYTHON, COMPARE, COMPARE_CONSTANT, CONSTANT_ENTRY, CUT, EXECUTE, EXHAUSTED, FAIL,
    FORWARD, GET_ARGUMENT, GET_CONSTANT, GET_LEVEL, GET_LIST_CONSTANT, GET_LIST_NEW, GET_LIST_VALUE, GET_STRUCTURE,
    GET_VALUE, INSPECT, IS_ATOM, JUMP, LEAVE_EXECUTE, LEAVE_PROCEED, MARK_CATCH, MOVE, MOVE_FIVE, MOVE_FOUR, MOVE_THREE,
    MOVE_TWO, MULTIPLY, NECK_CUT, NEW_ENTRY, ORDER, ORDERING, POP_CATCH, PREPARE, PROCEED, PUT_CONSTANT, PUT_LIST,
    PUT_TWO_VARIABLES, PUT_VARIABLE, QUALIFY, REENTER, RESERVE, RESUME, RETRY_BETWEEN, RETRY_CHAIN, RETRY_PLAN,
    RETRY_PYTHON, SELECT_CHAIN, SELECT_PLAN, SOFT_CUT, SUBTRACT, SUCCEED, TO_CALL, TRUST, TRY, TYPE, UNARY, Code,
    kind_of, level_cell, moves_of, outcome,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._program import GUARDED, PROTECTED, Program, shared
from cython.cimports.reasoner.syntax._cells import (
    BOX, FLOAT, INT, LIS, NIL, REF, STR, Cell, arguments, arity_of, at, box_float, cons_functor, deref, fits,
    float_word, functor, functor_of, has_functor, is_compound, is_float, known, name_of, place, pointer, small,
    small_value, tag,
)  # fmt: skip

RETRYING_PLAN = declare(Code, shared(RETRY_PLAN, 0))
FAILING = declare(Code, shared(FAIL, 0))
CALLING_CHAIN = declare(Code, shared(SELECT_CHAIN, TO_CALL))
ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
# compare/3's answers, by outcome.
ORDERS = declare(Cell[5], [0, known("<"), known("="), 0, known(">")])
# What `dispatch` returns, with the next instruction in `m.P`, when the machine starts or stops watching.
OTHER_LOOP = declare(cython.int, 4)


def run(m: Machine, P: Code) -> cython.int:
    """Run until an answer (1), until there is none left (0), or until a ball is thrown (THROWN)."""
    while True:
        status = run_watching(m, P) if m.has_attributes else dispatch(m, P, False)
        if status != OTHER_LOOP:
            return status
        P = m.P


@cfunc
def run_watching(m: Machine, P: Code) -> cython.int:
    return dispatch(m, P, True)


@cfunc
@inline
def dispatch(m: Machine, P: Code, watching: bint) -> cython.int:
    """The loop is compiled twice, so that a query with no goals to wake never looks for them."""
    result: Long = 0
    term: Cell
    other: Cell
    top: Size
    status: cython.int
    while True:
        if watching and P.starts_goal and has_woken(m, ATTRIBUTED):
            P = wake(m, P)
        op = P.op
        if op == GET_CONSTANT:
            if unify_constant(m, slot(m, P.a)[0], P.k):
                P = m.CP if P[1].op == PROCEED else P + 1
                continue
        elif op == GET_VALUE:
            if unify(m, slot(m, P.a)[0], slot(m, P.b)[0]):
                P = m.CP if P[1].op == PROCEED else P + 1
                continue
        elif op == GET_LIST_NEW:
            term = value(m, P.a)
            if tag(term) == LIS:
                cells = at(m.cells, term, LIS)
                slot(m, P.b)[0], slot(m, P.c)[0] = cells[0], cells[1]
                P = onward(m, P + 1, watching)
                continue
            if tag(term) == REF:
                slot(m, P.b)[0] = pointer(m.size, REF)
                slot(m, P.c)[0] = bind_list(m, term, pointer(m.size, REF))
                P += 1
                continue
        elif op == GET_LIST_VALUE:
            term, other = value(m, P.a), value(m, P.b)
            if tag(term) == REF:
                if may_hold(m, term, other):
                    slot(m, P.c)[0] = bind_list(m, term, other)
                    P = onward(m, P + 1, watching)
                    continue
            elif tag(term) == LIS:
                cells = at(m.cells, term, LIS)
                slot(m, P.c)[0] = cells[1]
                if unify(m, cells[0], other):
                    P += 1
                    continue
        elif op == GET_LIST_CONSTANT:
            term = value(m, P.a)
            if tag(term) == LIS:
                cells = at(m.cells, term, LIS)
                slot(m, P.c)[0] = cells[1]
                if unify_constant(m, cells[0], P.k):
                    P += 1
                    continue
            elif tag(term) == REF:
                slot(m, P.c)[0] = bind_list(m, term, P.k)
                P += 1
                continue
        elif op == GET_STRUCTURE:
            term = value(m, P.a)
            if tag(term) == REF:
                if bind_structure(m, term, P):
                    P += 1 + P.b + P.c
                    continue
            elif has_functor(m.cells, term, P.k) or (tag(term) == LIS and P.k == cons_functor()):
                cells = arguments(m.cells, term)
                top = P.b
                for index in range(top):
                    slot(m, P[index + 1].a)[0] = cells[index]
                check = P + 1 + top
                P = check + P.c
                while check < P and passes(m, check):
                    check += 1
                if check == P:
                    P = onward(m, P, watching)
                    continue
        elif op == MOVE:
            slot(m, P.a)[0] = slot(m, P.b)[0]
            P = onward(m, P + 1, watching)
            continue
        elif op == MOVE_TWO:
            P = move(m, P, 2, watching)
            continue
        elif op == MOVE_THREE:
            P = move(m, P, 3, watching)
            continue
        elif op == MOVE_FOUR:
            P = move(m, P, 4, watching)
            continue
        elif op == MOVE_FIVE:
            P = move(m, P, 5, watching)
            continue
        elif op == PUT_CONSTANT:
            slot(m, P.a)[0] = P.k
            P = onward(m, P + 1, watching)
            continue
        elif op == PUT_VARIABLE:
            put_variable(m, P.a, P.b)
            P = onward(m, P + 1, watching)
            continue
        elif op == PUT_TWO_VARIABLES:
            put_variable(m, P.a, P.b)
            put_variable(m, P.c, P.k)
            P = onward(m, P + 1, watching)
            continue
        elif op == PUT_LIST:
            top = m.size
            m.size = top + 2
            cells = m.cells + top
            cells[0], cells[1] = slot(m, P.b)[0], slot(m, P.c)[0]
            slot(m, P.a)[0] = pointer(top, LIS)
            P = onward(m, P + 1, watching)
            continue
        elif op == BUILD:
            top = P.b
            cells = m.cells + m.size
            other = pointer(m.size, REF)
            m.X[BASE] = other
            m.size += top
            for index in range(top):
                term = P[index + 1].k + slot(m, P[index + 1].b)[0]
                cells[index] = term
                slot(m, P[index + 1].a)[0] = term
            slot(m, P.a)[0] = other + P.k
            P = onward(m, P + 1 + top, watching)
            continue
        elif op == RESERVE:
            reserve(m, P.k)
            P += 1
            continue
        elif op == ADD_CONSTANT:
            term = value(m, P.b)
            if tag(term) == INT and not add_overflows(term, P.k - INT, address(result)):
                slot(m, P.a)[0] = result
                P = onward(m, P + 1, watching)
            else:
                P = calculate(m, P, PLUS, term, P.k)
            continue
        elif op == ADD:
            term, other = value(m, P.b), value(m, P.c)
            if both_small(term, other) and not add_overflows(term, other - INT, address(result)):
                slot(m, P.a)[0] = result
                P += 1
            else:
                P = calculate(m, P, PLUS, term, other)
            continue
        elif op == SUBTRACT:
            term, other = value(m, P.b), value(m, P.c)
            if both_small(term, other) and not subtract_overflows(term, other - INT, address(result)):
                slot(m, P.a)[0] = result
                P += 1
            else:
                P = calculate(m, P, MINUS, term, other)
            continue
        elif op == MULTIPLY:
            term, other = value(m, P.b), value(m, P.c)
            if both_small(term, other) and not multiply_overflows(small_value(term), other - INT, address(result)):
                slot(m, P.a)[0] = result + INT
                P += 1
            else:
                P = calculate(m, P, TIMES, term, other)
            continue
        elif op == BINARY:
            P = apply_binary(m, P, P.k, value(m, P.b), value(m, P.c))
            continue
        elif op == BINARY_CONSTANT:
            P = apply_binary(m, P, P.c, value(m, P.b), P.k)
            continue
        elif op == UNARY:
            term = value(m, P.b)
            if tag(term) == INT and (P.k == IDENTITY or (P.k == ABS and term > 0)):
                slot(m, P.a)[0] = term
                P += 1
            elif tag(term) == INT and (P.k == NEGATE or P.k == ABS) and fits(-small_value(term)):
                slot(m, P.a)[0] = small(-small_value(term))
                P += 1
            else:
                P = calculate(m, P, P.k, term, term)
            continue
        elif op == COMPARE:
            term, other = value(m, P.a), value(m, P.b)
            if not both_small(term, other):
                P = compare_slowly(m, P, P.k, term, other)
                continue
            if outcome(term, other) & P.k:
                P += 1
                continue
            if P.c:
                P += P.c
                continue
        elif op == COMPARE_CONSTANT:
            term = value(m, P.a)
            if tag(term) != INT:
                P = compare_slowly(m, P, P.b, term, P.k)
                continue
            if outcome(term, P.k) & P.b:
                P += 1
                continue
            if P.c:
                P += P.c
                continue
        elif op == ORDER:
            if compare(m, value(m, P.a), value(m, P.b)) & P.k:
                P += 1
                continue
            if P.c:
                P += P.c
                continue
        elif op == TYPE:
            term = value(m, P.a)
            if kind_of(m.cells, term) & P.b or (term == NIL and m.atoms.iso and P.b & IS_ATOM):
                P += 1
                continue
            if P.c:
                P += P.c
                continue
        elif op == ORDERING:
            slot(m, P.a)[0] = ORDERS[compare(m, value(m, P.b), value(m, P.c))]
            P += 1
            continue
        elif op == ARGUMENT or op == GET_ARGUMENT:
            term, other = value(m, P.c), value(m, P.b)
            if (
                tag(other) == INT
                and is_compound(term)
                and 0 < small_value(other) <= arity_of(functor_of(m.cells, term))
            ):
                term = arguments(m.cells, term)[small_value(other) - 1]
                if op == ARGUMENT:
                    slot(m, P.a)[0] = term
                P = P + (P.k or 1) if op == ARGUMENT or unify(m, slot(m, P.a)[0], term) else FAILING
                continue
            if P.k:
                P += 1
                continue
            m.predicate, m.P = m.program.system("arg", 3), P
            if not is_compound(term):
                type_error(m, "compound", term)
            need_count(m, other)
        elif op == BUILTIN:
            m.P, m.predicate = P, cast(Predicates, P.k)
            m.operands[0], m.operands[1], m.operands[2] = value(m, P.a), value(m, P.b), value(m, P.c)
            status = cast(Builtin, m.predicate.function)(m, m.operands)
            if status:
                P = P + 1 if status == 1 else defer_in_line(m, P)
                continue
        elif op == ALLOCATE:
            push_frame(m, P.a)
            slot(m, P.b)[0] = level_cell(level_of(m, m.B0))
            P += 1
            continue
        elif op == CALL or op == EXECUTE or op == LEAVE_EXECUTE:
            P = onward(m, P, watching)
            continue
        elif op == PROCEED:
            P = m.CP
            continue
        elif op == LEAVE_PROCEED:
            pop_frame(m)
            P = proceed(m)
            continue
        elif op == TRY:
            if P.k:
                term = value(m, P.b)
                if tag(term) != REF and (functor_of(m.cells, term) if is_compound(term) else term) != P.k:
                    P += P.c + 1
                    continue
            slot(m, P.a)[0] = level_cell(level_of(m, m.B))
            push_choice(m, P + P.c, 0)
            P += 1
            continue
        elif op == TRUST:
            choice = m.B
            cut_to(m, previous(choice))
            if choice.role != SOFTLY_CUT:
                P += 1
                continue
        elif op == JUMP:
            P += P.c
            continue
        elif op == NECK_CUT:
            cut_to(m, m.B0)
            P = clean_up(m, P + 1) if watching and is_cleanup_due(m) else P + 1
            continue
        elif op == GET_LEVEL:
            slot(m, P.a)[0] = level_cell(level_of(m, m.B0))
            P += 1
            continue
        elif op == CUT:
            cut_to(m, above(m, value(m, P.a), P.b))
            if is_cleanup_due(m) and (watching or P.c):
                if P.c:
                    clear_registers(m, 0)
                P = clean_up(m, P + 1)
                continue
            P += 1
            continue
        elif op == SOFT_CUT:
            soft_cut(m, value(m, P.a))
            P += 1
            continue
        elif op == MARK_CATCH:
            m.B.role, m.B.memo.bag = CATCHING, m.bag
            P += 1
            continue
        elif op == POP_CATCH:
            if m.B.role == CATCHING and m.B.E == m.E:
                cut_to(m, previous(m.B))
            P += 1
            continue
        elif op == RESUME:
            P = resume(m, value(m, P.a))
            continue
        elif op == SELECT_PLAN:
            plan = cast(Plans, P)
            clauses = candidates(plan, m.cells, m.X)
            if clauses:
                P = first_of(plan, clauses)
                clauses &= clauses - 1
                if clauses:
                    choice = push_choice(m, RETRYING_PLAN, plan.arity)
                    choice.cursor.clauses, choice.owner = clauses, plan
                continue
        elif op == SELECT_CHAIN:
            P = select_chain(m, m.predicate, P.a)
            continue
        elif op == RETRY_CHAIN:
            # Upkeep would stop retract/1 at a full memory, which is what it is needed to empty.
            status = P.a
            P = retry_chain(m, status)
            P = proceed(m) if P == m.CP and status == TO_CALL else P
            continue
        elif op == INSPECT:
            predicate = inspected(m, P.a)
            if predicate != NULL:
                P = select_chain(m, predicate, P.a)
                continue
        elif op == PREPARE:
            P = prepare(m)
            if watching and m.predicate.flags & GUARDED:
                P = unguarded_entry(m, m.predicate)
            continue
        elif op == FORWARD:
            predicate = forward(m) if m.predicate.target.meta else m.predicate.target
            P = unguarded_entry(m, predicate) if watching else entry_of(m, predicate)
            continue
        elif op == QUALIFY:
            P = qualify(m)
            continue
        elif op == CALL_GOAL:
            P = enter(m, load_goal(m), watching)
            continue
        elif op == REENTER:
            P = unguarded_entry(m, m.predicate) if watching else entry_of(m, m.predicate)
            continue
        elif op == CALL_BUILTIN:
            for index in range(arity_of(m.predicate.functor)):
                m.X[index] = deref(m.cells, m.X[index])
            status = cast(Builtin, m.predicate.function)(m, m.X)
            if status == THROWN:
                return THROWN
            if rarely(m.has_attributes and not watching):
                m.P = FAILING if not status else m.CP if status == 1 else entry_of(m, fallback(m))
                return OTHER_LOOP
            if status:
                P = m.CP if status == 1 else entry_of(m, fallback(m))
                continue
        elif op == CALL_FUNCTION:
            P = cast(Handler, P.k)(m)
            if P != FAILING:
                continue
        elif op == CALL_PYTHON or op == RETRY_PYTHON:
            if call_python(m) if op == CALL_PYTHON else retry_python(m):
                P = m.CP
                continue
        elif op == BETWEEN:
            P = between(m)
            continue
        elif op == RETRY_BETWEEN:
            count_step(m)
            bind(m, m.X[2], m.X[0])
            saved(m.B)[0] += small(1) - INT
            if m.X[0] == m.X[1]:
                cut_to(m, previous(m.B))
            P = proceed(m)
            continue
        elif op == SUCCEED:
            return 1
        elif op == EXHAUSTED:
            return 0
        elif op == FAIL:
            pass
        else:
            never_reached()
        if rarely(m.refused):
            note_refusal(m, P)
        P = backtrack(m, watching)
        are_gone: bint = watching and m.B.H <= m.attributes_from
        if P == RETRYING_PLAN:
            P = retry_plan(m)
        if rarely(are_gone):
            m.has_attributes, m.P = False, P
            choose_what_to_trail(m)
            return OTHER_LOOP


@cfunc
@exceptval(check=False)
def note_refusal(m: Machine, P: Code) -> cython.void:
    """Remember where the occurs check first made a goal fail, in case the whole query does."""
    m.refused = False
    if m.refuser == cython.NULL:
        m.refuser, m.refusers_caller = P, m.CP


@cfunc
@inline
def backtrack(m: Machine, watching: bint) -> Code:
    choice = m.B
    if m.TR > choice.TR:
        undo(m, choice.TR)
    top = max(choice.H, m.frozen)
    m.size, m.E, m.CP = top, choice.E, choice.CP
    registers = saved(choice)
    for index in range(choice.arity):
        m.X[index] = registers[index]
    if m.marked > top:
        memset(m.marks + top, 0, m.marked - top)
        m.marked = top
    if watching:
        m.watched = m.TR
        clear_registers(m, choice.arity)
    return choice.alternative


@cfunc
@inline
@exceptval(check=False)
def retry_plan(m: Machine) -> Code:
    choice = m.B
    clauses = choice.cursor.clauses
    choice.cursor.clauses = clauses & (clauses - 1)
    m.B0 = previous(choice)
    if not choice.cursor.clauses:
        cut_to(m, m.B0)
    return first_of(cast(Plans, choice.owner), clauses)


@cfunc
@inline
def enter(m: Machine, predicate: Predicates, watching: bint) -> Code:
    m.fuel -= 1
    if rarely(m.fuel < 0 or m.size > m.limit or (watching and has_woken(m, ATTRIBUTED))):
        m.predicate = predicate
        return attend(m, arity_of(predicate.functor), shared(REENTER, 0))
    return unguarded_entry(m, predicate) if watching else entry_of(m, predicate)


@cfunc
@inline
def proceed(m: Machine) -> Code:
    """Return to the caller, with any upkeep. A loop that is driven by failure may make no call, where that is done."""
    return attend(m, 0, m.CP) if rarely(m.size > m.limit) else m.CP


@cfunc
@inline
def onward(m: Machine, P: Code, watching: bint) -> Code:
    """Go on to P. A call there is made at once, which saves a dispatch."""
    if P.op < CALL or P.op > LEAVE_EXECUTE:
        return P
    if P.op == CALL:
        m.CP = P + 1
    elif P.op == LEAVE_EXECUTE:
        pop_frame(m)
    return enter(m, cast(Predicates, P.k), watching)


@cfunc
@inline
def move(m: Machine, P: Code, count: cython.int, watching: bint) -> Code:
    """Written out, since the compiler does not unroll a loop of this size by itself."""
    moves = moves_of(P)
    slot(m, moves[0].target)[0] = slot(m, moves[0].origin)[0]
    slot(m, moves[1].target)[0] = slot(m, moves[1].origin)[0]
    if count > 2:
        slot(m, moves[2].target)[0] = slot(m, moves[2].origin)[0]
    if count > 3:
        slot(m, moves[3].target)[0] = slot(m, moves[3].origin)[0]
    if count > 4:
        slot(m, moves[4].target)[0] = slot(m, moves[4].origin)[0]
    return onward(m, P + 1, watching)


@cfunc
@inline
@exceptval(check=False)
def put_variable(m: Machine, one: Size, other: Size) -> cython.void:
    top = m.size
    first, second = slot(m, one), slot(m, other)
    m.cells[top] = first[0] = second[0] = pointer(top, REF)
    m.size = top + 1


@cfunc
@inline
@exceptval(check=False)
def unguarded_entry(m: Machine, predicate: Predicates) -> Code:
    """A head may wake goals, which must run even if the body's first test is sure to fail. A plan would skip them."""
    code = entry_of(m, predicate)
    return CALLING_CHAIN if predicate.flags & GUARDED else code


@cfunc
@inline
@exceptval(check=False)
def bind_list(m: Machine, variable: Cell, head: Cell) -> Cell:
    """Bind the variable to `[head|Tail]`, and return the new Tail."""
    top = m.size
    tail = pointer(top + 1, REF)
    cells = m.cells + top
    cells[0], cells[1] = head, tail
    m.size = top + 2
    if rarely(m.marks[place(variable)]):
        inherit_mark(m, variable, top)
    bind(m, variable, pointer(top, LIS))
    return tail


@cfunc
@inline
def bind_structure(m: Machine, variable: Cell, P: Code) -> bint:
    start = m.size
    first: Size = start + (P.k != cons_functor())
    m.cells[start] = P.k
    m.size = first + P.b
    for cell in range(first, m.size):
        P += 1
        if P.op == NEW_ENTRY:
            term = pointer(cell, REF)
            slot(m, P.a)[0] = term
        elif P.op == CONSTANT_ENTRY:
            term = P.k
        else:
            term = value(m, P.b)
            if not may_hold(m, variable, term):
                return False
        m.cells[cell] = term
    if rarely(m.marks[place(variable)]):
        inherit_mark(m, variable, start)
    bind(m, variable, pointer(start, STR if first > start else LIS))
    return True


@cfunc
@inline
def passes(m: Machine, check: Code) -> bint:
    """Run a GET_CONSTANT or GET_VALUE."""
    if check.op == GET_CONSTANT:
        return unify_constant(m, m.X[check.a], check.k)
    return unify(m, m.X[check.a], slot(m, check.b)[0])


@cfunc
@inline
def apply_binary(m: Machine, P: Code, function: cython.int, x: Cell, y: Cell) -> Code:
    result: Long = 0
    if both_small(x, y) and long_binary(function, small_value(x), small_value(y), address(result)) and fits(result):
        slot(m, P.a)[0] = small(result)
        return P + 1
    return calculate(m, P, function, x, y)


@cfunc
def calculate(m: Machine, P: Code, function: cython.int, x: Cell, y: Cell) -> Code:
    if is_float(m.cells, x) and is_float(m.cells, y) and m.size < m.capacity:
        real = basic_float(function, box_float(m.cells, x), box_float(m.cells, y))
        if real - real == 0:
            m.cells[m.size], m.cells[m.size + 1] = FLOAT, float_word(real)
            slot(m, P.a)[0] = pointer(m.size, BOX)
            m.size += 2
            return P + 1
    caller, m.predicate, m.P = m.predicate, m.program.evaluator, P
    result = unary(m, function, x) if P.op == UNARY else binary(m, function, x, y)
    slot(m, P.a)[0], m.predicate = result, caller
    return P + 1


@cfunc
def compare_slowly(m: Machine, P: Code, accepted: cython.int, x: Cell, y: Cell) -> Code:
    caller, m.predicate, m.P = m.predicate, m.program.evaluator, P
    holds = compare_values(m, x, y) & accepted
    m.predicate = caller
    return P + 1 if holds else P + P.c if P.c else FAILING


@cfunc
def defer_in_line(m: Machine, P: Code) -> Code:
    """A built-in in line defers only while the machine is watching, when all the registers can be saved."""
    shape = m.predicate.functor
    goal = m.structure(name_of(shape), arity_of(shape))
    for index in range(arity_of(shape)):
        arguments(m.cells, goal)[index] = m.operands[index]
    return interrupt(m, P + 1, goal)


@cfunc
@inline
@exceptval(check=False)
def above(m: Machine, level: Cell, keeps_next: bint) -> Choices:
    """The choice point at this level, or the one after it. Walking there is safe even if it is already gone."""
    choice = following = m.B
    target = cast(Choices, m.choices + small_value(level))
    while choice > target and choice != first_choice(m):
        following, choice = choice, previous(choice)
    return following if keeps_next else choice


@cfunc
@inline
@exceptval(check=False)
def is_cleanup_due(m: Machine) -> bint:
    """After a cut. Only a call or a woken goal can have left the choice point that a cleanup waits on."""
    return rarely(m.cells[CLEANUPS] != NIL) and cleanup_level(m, m.cells[CLEANUPS]) > level_of(m, m.B)


@cfunc
def soft_cut(m: Machine, level: Cell) -> cython.int:
    choice = cast(Choices, m.choices + small_value(level)) + 1
    if choice == m.B:
        cut_to(m, previous(choice))
    elif choice < m.B:
        # The alternative stays, since it tells the collector which slots are live. Its TRUST will fail.
        choice.role = SOFTLY_CUT
    return 0


def install(program: Program):
    for arity in range(1, 13):
        predicate = register_code(program, "call", arity, shared(CALL_GOAL, 0))
        predicate.flags |= PROTECTED
        predicate.meta = 1
    register_code(program, "between", 3, shared(BETWEEN, 0))
