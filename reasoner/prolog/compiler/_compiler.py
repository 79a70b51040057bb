"""Compiles a clause to code for the WAM (Warren, 1983; Aït-Kaci, 1991). The code is generated twice: the first run only
learns which variables must be permanent.

A *position* numbers the head's arguments and then the body's steps.

In outline, for `p([H|T]) :- q(H), p(T).`:

    ALLOCATE                   a frame, since T must outlast a call
    GET_LIST_NEW  X0           H goes to X0, where q wants it, and T to the frame
    CALL q/1
    MOVE          X0 ← T
    LEAVE_EXECUTE p/1          the last call gives the frame up first
"""

import cython
from cython import NULL, bint, cast, cfunc, declare, sizeof
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.reasoner.core.native._memory import push, reserve
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.compiler._emitter import (
    FREE, NONE, UNREAD, Emitter, Variable, code_of, variable_of,
)  # fmt: skip
from cython.cimports.reasoner.prolog.compiler._flatten import (
    CLOSE, CONDITIONAL, CUT_BACK, DISJUNCTION, GOAL, OPEN, OTHERWISE, SOFT_CONDITIONAL, TEST, THEN, Flattener, Steps,
    accepted_kinds, accepted_outcomes, bypass, steps_of,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._arithmetic import IDENTITY, LITERAL, MINUS, PLUS, TIMES, function_for
from cython.cimports.reasoner.prolog.store._chains import Clauses, Predicates, key_of
from cython.cimports.reasoner.prolog.store._inert import inert_bit
from cython.cimports.reasoner.prolog.store._instructions import (
    ADD, ADD_CONSTANT, ALLOCATE, ARGUMENT, BINARY, BINARY_CONSTANT, BUILTIN, CALL, COMPARE, COMPARE_CONSTANT, CUT,
    EXECUTE, FAIL, GET_ARGUMENT, GET_LEVEL, JUMP, LEAVE_EXECUTE, LEAVE_PROCEED, MARGIN, MARK_CATCH, MAX_ARITY, MULTIPLY,
    NECK_CUT, ORDER, ORDERING, POP_CATCH, PROCEED, RESUME, SCRATCH, SOFT_CUT, SUBTRACT, TRACKED_SLOTS, TRUST, TRY, TYPE,
    UNARY, ZERO, Code, Instruction, Op,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._program import INLINE, Program
from cython.cimports.reasoner.syntax._cells import (
    BOX, INT, REF, STR, Area, Cell, argument, arguments, arity_of, functor, functor_of, has_functor, known, place,
    pointer, small, small_value, tag,
)  # fmt: skip

UNIFY = declare(Cell, functor(known("="), 2))
IS = declare(Cell, functor(known("is"), 2))
ARG = declare(Cell, functor(known("arg"), 3))
COMPARISON = declare(Cell, functor(known("compare"), 3))
LEVEL = declare(Cell, functor(known("$level"), 1))
CUT_TO = declare(Cell, functor(known("$cut"), 1))
RESUMING = declare(Cell, functor(known("$resume"), 1))
MARKING = declare(Cell, known("$mark_catch"))
POPPING = declare(Cell, known("$pop_catch"))
FAILURE = declare(Cell, known("fail"))
FALSE = declare(Cell, known("false"))
SYSTEM = declare(Cell, known("system"))
USER = declare(Cell, known("user"))
# How many of a clause's variables may have registers. Any more live in its frame.
NAMED_REGISTERS = declare(Size, 256)
# A larger expression is built as a term and evaluated.
LARGEST_EXPRESSION = declare(Size, 256)


def compiled(program: Program, predicate: Predicates, clause: Clauses) -> Code:
    """A clause's code, which is made at its first call."""
    if clause.code != NULL:
        return clause.code
    if program.compiler is None:
        program.compiler = Compiler(program)
    compiler: Compiler = program.compiler
    compiler.flattener.flatten(clause, predicate.module)
    compiler.head, compiler.arity = clause.head, arity_of(predicate.functor)
    compiler.survey()
    compiler.generate()
    compiler.allot()
    compiler.generate()
    size = compiler.length * sizeof(Instruction)
    clause.code = cast(Code, memcpy(program.new_block(size), compiler.code.cells, size))
    program.registers = max(program.registers, compiler.most_registers)
    return clause.code


class Compiler(Emitter):
    """Compiles a program's clauses, one at a time."""

    def __init__(self, program: Program):
        self.program = program
        self.flattener = Flattener(program)
        self.terms = self.flattener.terms
        self.code, self.table, self.log, self.work = Area(), Area(), Area(), Area()

    def survey(self) -> cython.int:
        """Count the variables' uses, and find the registers that arguments take."""
        self.level = self.terms.variable()
        self.table.size = self.log.size = 0
        reserve(self.table, self.terms.size * sizeof(Variable) // sizeof(Cell))
        memset(self.table.cells, 0, self.terms.size * sizeof(Variable))
        self.first_temporary = self.arity
        self.frame_size = self.tracked_count = 0
        self.framed = self.allotted = False
        for index in range(self.arity):
            self.note(arguments(self.terms.cells, self.head)[index], index)
        steps = steps_of(self.flattener)
        for index in range(self.flattener.count):
            step = steps + index
            if step.kind == GOAL:
                self.note(step.goal, self.arity + index)
                self.first_temporary = max(self.first_temporary, arity_of(functor_of(self.terms.cells, step.goal)))
            elif step.kind == CUT_BACK or step.kind == THEN or step.kind == OPEN:
                self.note(self.level if step.opening < 0 else steps[step.opening].goal, self.arity + index)
        return 0

    def note(self, term: Cell, position: Size) -> cython.int:
        self.gather(term)
        for index in range(self.work.size):
            if tag(self.work.cells[index]) == REF:
                variable = variable_of(self, self.work.cells[index])
                variable.uses += 1
                variable.last, variable.wanted = position, -1
        return 0

    def allot(self) -> cython.int:
        """Give each variable its home: a frame slot or a register."""
        self.allotted = True
        last_register = self.first_temporary + NAMED_REGISTERS
        for index in range(self.terms.size):
            variable = variable_of(self, pointer(index, REF))
            if variable.uses and (variable.permanent or self.first_temporary == last_register):
                variable.permanent = self.framed = True
                variable.home = -3 - self.frame_size
                if self.frame_size < TRACKED_SLOTS:
                    self.tracked[self.frame_size] = index
                    self.tracked_count += 1
                self.frame_size += 1
            elif variable.uses:
                variable.home = self.first_temporary
                self.first_temporary += 1
        return 0

    def generate(self) -> cython.int:
        """Emit the code for the head, and then for each step of the body."""
        self.forget(0)
        self.length = self.code.size = self.fence = self.chunk = self.spent = self.defined = self.live = 0
        self.reserved = self.placing = self.starts_goal = False
        self.reachable = True
        self.most_registers = self.first_temporary
        self.test_of = -1
        for index in range(min(self.first_temporary, MAX_ARITY)):
            self.owners[index] = UNREAD if index < self.arity else FREE
        if self.framed:
            level = self.define(self.level, 0) if variable_of(self, self.level).permanent else SCRATCH
            self.emit(ALLOCATE, self.frame_size + 2, level, 0, 0)
        self.advance(0)
        for index in range(self.terms.size if self.frame_size > TRACKED_SLOTS else 0):
            if -3 - variable_of(self, pointer(index, REF)).home >= TRACKED_SLOTS:
                self.operand(pointer(index, REF))
        for index in range(self.arity):
            self.advance(index)
            term = argument(self.terms.cells, self.head, index)
            self.owners[index] = FREE
            if self.is_new(term) and not variable_of(self, term).permanent:
                self.placing = True
                self.define(term, 0)
                self.placing = False
                variable_of(self, term).slot, self.owners[index] = index, place(term)
            else:
                self.get(term, index)
        steps = steps_of(self.flattener)
        for index in range(self.flattener.count):
            step = steps + index
            self.advance(self.arity + index)
            self.starts_goal = step.kind != OTHERWISE and step.kind != CLOSE
            if step.kind == GOAL:
                self.goal(step)
            elif step.kind == OPEN:
                self.open(step)
            elif step.kind == OTHERWISE:
                self.otherwise(step, steps + step.opening)
            elif step.kind == CLOSE:
                self.close(steps + step.opening)
            else:
                self.cut(step)
        self.advance(self.arity + self.flattener.count)
        return self.leave()

    def leave(self) -> cython.int:
        if self.reachable:
            self.emit(LEAVE_PROCEED if self.framed else PROCEED, 0, 0, 0, 0)
        self.reachable = False
        return 0

    def open(self, step: Steps) -> cython.int:
        steps = steps_of(self.flattener)
        # A variable that outlives the construct must have its value, whichever branch is taken.
        if steps[step.closing + 1].kind != CLOSE:
            for index in range(step.opening, step.closing):
                if steps[index].kind == GOAL:
                    self.gather(steps[index].goal)
                    for part in range(self.work.size):
                        term = self.work.cells[part]
                        if self.is_new(term) and variable_of(self, term).last > self.arity + step.closing:
                            self.operand(term)
        step.chunk, step.log_size, step.jumps = self.chunk, self.log.size, 0
        if step.construct == TEST:
            self.test_of = step.opening
        else:
            level = SCRATCH if step.construct == DISJUNCTION else self.define(step.goal, 0)
            add_guard(self, self.emit(TRY, level, 0, 0, 0), step + 1 + (step.construct == DISJUNCTION))
            step.jumps = self.length
        return 0

    def otherwise(self, step: Steps, opening: Steps) -> cython.int:
        jump: Size = 0
        if step.final:
            self.leave()
        elif self.reachable:
            self.emit(JUMP, 0, 0, 0, 0)
            jump = self.length
        opening.then_chunk, opening.then_reachable = self.chunk, self.reachable
        self.land(opening)
        opening.jumps = jump
        self.reachable = True
        self.chunk = opening.chunk
        if opening.construct != TEST:
            self.chunk = -self.position
            self.emit(TRUST, 0, 0, 0, 0)
        return 0

    def close(self, opening: Steps) -> cython.int:
        self.land(opening)
        if opening.then_reachable and opening.then_chunk != self.chunk:
            self.chunk = -self.position if self.reachable else opening.then_chunk
        self.reachable |= opening.then_reachable
        return 0

    def land(self, opening: Steps) -> cython.void:
        """End a branch, and bring the construct's waiting jumps here. They are chained through `c`, counted from 1."""
        while opening.jumps:
            jump = code_of(self) + opening.jumps - 1
            opening.jumps, jump.c = jump.c, self.length - opening.jumps + 1
        self.forget(opening.log_size)
        self.advance(self.position)
        self.fence = self.length
        if self.reserved:
            self.spent = MARGIN

    def cut(self, step: Steps) -> cython.int:
        if step.opening < 0:
            if self.chunk == 0:
                self.emit(NECK_CUT, 0, 0, 0, 0)
            else:
                variable_of(self, self.level).permanent = True
                cut_after_calls(self, self.use(self.level), False)
            return 0
        opening = steps_of(self.flattener) + step.opening
        self.test_of = -1
        if opening.construct == CONDITIONAL or opening.construct == SOFT_CONDITIONAL:
            if step.kind == THEN and opening.construct == SOFT_CONDITIONAL:
                self.emit(SOFT_CUT, self.use(opening.goal), 0, 0, 0)
            elif self.chunk == opening.chunk:
                self.emit(CUT, self.use(opening.goal), step.kind == CUT_BACK, 0, 0)
            else:
                cut_after_calls(self, self.use(opening.goal), step.kind == CUT_BACK)
        return 0

    def goal(self, step: Steps) -> cython.int:
        """Emit one goal: in line if it is a test or a simple built-in, and otherwise as a call."""
        cells = self.terms.cells
        shape = functor_of(cells, step.goal)
        arity = arity_of(shape)
        if step.goal == FAILURE or step.goal == FALSE:
            self.emit(FAIL, 0, 0, 0, 0)
            self.reachable = False
            return 0
        if self.special(step.goal, shape) or (step.module == SYSTEM and private(self, step.goal, shape)):
            return 0
        predicate = bypass(self.program, step.module, shape)
        # Outside `user`, a built-in's goal arguments need their module, which FORWARD adds.
        if predicate == NULL or (predicate.meta and step.module != USER and step.module != SYSTEM):
            predicate = self.program.obtain(step.module, shape)
        if predicate.flags & INLINE:
            slots = declare(Size[3])
            for index in range(3):
                slots[index] = self.operand(argument(cells, step.goal, index)) if index < arity else ZERO
            self.emit(BUILTIN, slots[0], slots[1], slots[2], cast(Cell, predicate))
            return 0
        shortcut = argument_shortcut(self, step.goal) if shape == ARG else 0
        self.starts_goal = False  # A call wakes goals by itself.
        self.pass_arguments(step.goal, arity)
        if step[1].final:
            self.emit(LEAVE_EXECUTE if self.framed else EXECUTE, 0, 0, 0, cast(Cell, predicate))
            self.reachable = False
        else:
            self.framed = True
            self.emit(CALL, 0, 0, 0, cast(Cell, predicate))
        if shortcut:
            code_of(self)[shortcut - 1].k = self.length - shortcut + 1
            self.spent = MARGIN if self.reserved else self.spent
            self.reachable = True
        self.chunk = self.position + 1
        return 0

    def special(self, goal: Cell, shape: Cell) -> bint:
        """Compile a goal that has instructions of its own, if it is one."""
        if not arity_of(shape) or tag(goal) != STR:
            return False
        cells = self.terms.cells
        left, right = argument(cells, goal, 0), argument(cells, goal, min(1, arity_of(shape) - 1))
        if shape == UNIFY:
            self.equate(left, right)
        elif shape == IS:
            self.expression(right, left, 0)
        elif accepted_kinds(shape):
            self.test(TYPE, self.operand(left), accepted_kinds(shape), 0)
        elif accepted_outcomes(shape, False):
            slot = self.operand(left)
            self.test(ORDER, slot, self.operand(right), accepted_outcomes(shape, False))
        elif accepted_outcomes(shape, True):
            slot = self.expression(left, NONE, 0)
            if tag(right) == INT:
                self.test(COMPARE_CONSTANT, slot, accepted_outcomes(shape, True), right)
            else:
                self.test(COMPARE, slot, self.expression(right, NONE, 0), accepted_outcomes(shape, True))
        elif shape == ARG and (tag(left) == INT or (tag(left) == REF and variable_of(self, left).numeric)):
            slot = self.operand(left)
            self.receive(ARGUMENT, argument(cells, goal, 2), slot, self.operand(right), 0)
        elif shape == COMPARISON and self.is_new(left):
            other = argument(cells, goal, 2)
            if self.contains(right, left) or self.contains(other, left):
                return False
            slot = self.operand(right)
            self.receive(ORDERING, left, slot, self.operand(other), 0)
        else:
            return False
        return True

    def test(self, op: Op, a: Size, b: Size, k: Cell) -> cython.int:
        instruction = self.emit(op, a, b, 0, k)
        if self.test_of >= 0:
            opening = steps_of(self.flattener) + self.test_of
            instruction.c, opening.jumps = opening.jumps, self.length
        return 0

    def equate(self, left: Cell, right: Cell) -> cython.int:
        if tag(left) != REF or (self.is_new(right) and not self.is_new(left)):
            left, right = right, left
        if self.is_new(left) and not self.contains(right, left):
            self.put(right, 0, left)
            return 0
        return self.get(right, self.operand(left))

    def receive(self, op: Op, result: Cell, b: Size, c: Size, k: Cell) -> cython.int:
        """Emit an instruction whose output is to be unified with `result`."""
        if self.is_new(result):
            self.emit(op, self.define(result, self.position + 1), b, c, k)
            variable_of(self, result).numeric = op != ARGUMENT and op != ORDERING
            return 0
        slot = self.fresh()
        self.emit(op, slot, b, c, k)
        return self.get(result, slot)

    def expression(self, term: Cell, result: Cell, depth: Size) -> Size:
        """Evaluate the term into `result`; or, with NONE, return a slot that an arithmetic instruction can take."""
        cells = self.terms.cells
        function = function_for(functor_of(cells, term)) if tag(term) == STR else 0
        op: Op = UNARY
        c: Size = 0
        k: Cell = function
        if not function or (depth == 0 and self.gather(term) > LARGEST_EXPRESSION):
            b = self.operand(term)
            if tag(term) == REF and not variable_of(self, term).numeric:
                variable_of(self, term).numeric = True
                push(self.log, ~place(term))
            k = LITERAL if inert_bit(term) else IDENTITY
            if result == NONE and k == IDENTITY:
                return b
        elif arity_of(functor_of(cells, term)) == 1:
            b = self.expression(argument(cells, term, 0), NONE, depth + 1)
        else:
            left, right = argument(cells, term, 0), argument(cells, term, 1)
            if tag(left) == INT and (function == PLUS or function == TIMES):
                left, right = right, left
            b = self.expression(left, NONE, depth + 1)
            if tag(right) != INT:
                c = self.expression(right, NONE, depth + 1)
                op = (
                    ADD
                    if function == PLUS
                    else SUBTRACT
                    if function == MINUS
                    else MULTIPLY
                    if function == TIMES
                    else BINARY
                )
            elif function == PLUS or (function == MINUS and small_value(right) > 0):
                op, k = ADD_CONSTANT, right if function == PLUS else small(-small_value(right))
            else:
                op, c, k = BINARY_CONSTANT, function, right
        if result == NONE:
            return self.emit(op, self.fresh(), b, c, k).a
        return self.receive(op, result, b, c, k)

    def count_readers(self, term: Cell, arity: Size, change: Size) -> cython.int:
        self.gather(term)
        for index in range(self.work.size):
            part = self.work.cells[index]
            if tag(part) == REF and not self.is_new(part) and 0 <= variable_of(self, part).slot < arity:
                self.readers[variable_of(self, part).slot] += change
        return 0

    def pass_arguments(self, goal: Cell, arity: Size) -> cython.int:
        """Fill the argument registers, each only once no argument still to be built reads it."""
        cells = self.terms.cells
        waiting = declare(cython.char[1024])
        moved_out = declare(cython.char[1024])
        memset(self.readers, 0, arity * sizeof(Size))
        remaining: Size = 0
        for index in range(arity):
            term = argument(cells, goal, index)
            ready: bint = tag(term) == REF and not self.is_new(term)
            if ready and variable_of(self, term).wanted < 0:
                variable_of(self, term).wanted = index
            moved_out[index] = False
            waiting[index] = not (ready and self.use(term) == index)
            if waiting[index]:
                remaining += 1
                self.count_readers(term, arity, 1)
        self.placing = True
        while remaining:
            before = remaining
            blocked: Size = 0
            for index in range(arity):
                if waiting[index]:
                    term = argument(cells, goal, index)
                    self.count_readers(term, arity, -1)
                    if self.readers[index] > 0 and self.allotted:
                        self.count_readers(term, arity, 1)
                        blocked = index
                    else:
                        self.put(term, index, NONE)
                        waiting[index] = False
                        remaining -= 1
            if remaining == before:
                variable = variable_of(self, pointer(self.owners[blocked], REF))
                variable.slot = self.fresh()
                self.move(variable.slot, blocked)
                self.readers[blocked] = 0
                moved_out[blocked] = True
        self.placing = False
        # Another branch finds them where they were.
        for index in range(arity):
            if moved_out[index]:
                variable_of(self, pointer(self.owners[index], REF)).slot = index
        return 0


@cfunc
def add_guard(compiler: Compiler, attempt: Code, first: Steps) -> cython.int:
    """If a branch begins by matching a known variable with a pattern, its TRY can often see that it would fail."""
    cells = compiler.terms.cells
    if first.kind == GOAL and has_functor(cells, first.goal, UNIFY):
        left, right = argument(cells, first.goal, 0), argument(cells, first.goal, 1)
        if tag(left) != REF:
            left, right = right, left
        if tag(left) == REF and not compiler.is_new(left) and tag(right) != BOX:
            attempt.b, attempt.k = compiler.use(left), key_of(cells, right)
    return 0


@cfunc
def cut_after_calls(compiler: Compiler, level: Size, keeps_next: bint) -> cython.int:
    """It may have cleanup goals to run, so it ends a chunk as a call does."""
    compiler.emit(CUT, level, keeps_next, True, 0)
    compiler.chunk = compiler.position + 1
    return 0


@cfunc
def argument_shortcut(compiler: Compiler, goal: Cell) -> Size:
    """Before a call of arg/3, emit what skips it when the number is known. Returns the code's new length, or 0."""
    cells = compiler.terms.cells
    number, term, result = argument(cells, goal, 0), argument(cells, goal, 1), argument(cells, goal, 2)
    if tag(number) != REF or tag(term) != REF or tag(result) != REF or compiler.is_new(number) or compiler.is_new(term):
        return 0
    if compiler.is_new(result):
        compiler.emit(ARGUMENT, variable_of(compiler, result).home, compiler.use(number), compiler.use(term), 0)
    else:
        compiler.emit(GET_ARGUMENT, compiler.use(result), compiler.use(number), compiler.use(term), 0)
    return compiler.length


@cfunc
def private(compiler: Compiler, goal: Cell, shape: Cell) -> bint:
    """Compile one of the instructions that only the system's own clauses may name, if this is one."""
    if goal == MARKING or goal == POPPING:
        compiler.emit(MARK_CATCH if goal == MARKING else POP_CATCH, 0, 0, 0, 0)
    elif shape == LEVEL:
        compiler.receive(GET_LEVEL, argument(compiler.terms.cells, goal, 0), 0, 0, 0)
    elif shape == CUT_TO:
        cut_after_calls(compiler, compiler.operand(argument(compiler.terms.cells, goal, 0)), False)
    elif shape == RESUMING:
        compiler.emit(RESUME, compiler.operand(argument(compiler.terms.cells, goal, 0)), 0, 0, 0)
    else:
        return False
    return True
