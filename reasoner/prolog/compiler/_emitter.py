"""The compiler's lower half: where each variable lives, and the code that matches and builds terms.

A *chunk* is a stretch of code through which the registers survive. A variable used outside the chunk that gave it its
value is *permanent*, and lives in the frame. The others live in registers, if possible in the one that the next call
wants them in.

These are Warren's terms, 1983:

    p(X, Y) :- q(X), r(Y).      chunks: the head with q(X), and then r(Y).     X is temporary, and Y permanent.
"""

import cython
from cython import NULL, bint, cast, cfunc, declare, sizeof
from cython.cimports.reasoner.core.native._memory import pop, push, reserve
from cython.cimports.reasoner.core.native._types import Bits, Long, Size
from cython.cimports.reasoner.prolog.store._instructions import (
    BASE, BUILD, CONSTANT_ENTRY, GET_CONSTANT, GET_LIST_CONSTANT, GET_LIST_NEW, GET_LIST_VALUE, GET_STRUCTURE,
    GET_VALUE, MARGIN, MOVE, MOVE_FIVE, MOVE_TWO, NEW_ENTRY, PUT_CONSTANT, PUT_LIST, PUT_TWO_VARIABLES, PUT_VARIABLE,
    RESERVE, SCRATCH, TRACKED_SLOTS, VALUE_ENTRY, ZERO, Code, Instruction, Move, Op, moves_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import (
    BOX, LIS, NIL, REF, STR, Cell, Cells, argument, arity_of, box_kind, box_word, deref, functor_of, is_compound, place,
    pointer, points, tag,
)  # fmt: skip

# A larger term in a head is built and unified, rather than taken apart into that many registers.
LARGEST_PATTERN = declare(Size, 128)
# A `Move` has 16 bits for each slot.
LOWEST_MOVED = declare(Size, -32768)


class Emitter:
    """The code so far, and where each variable is at its end."""

    def emit(self, op: Op, a: Size, b: Size, c: Size, k: Cell) -> Code:
        reserve(self.code, sizeof(Instruction) // sizeof(Cell))
        self.code.size += sizeof(Instruction) // sizeof(Cell)
        instruction = code_of(self) + self.length
        instruction[0] = Instruction(op, self.starts_goal, a, b, c, k, self.live)
        self.starts_goal = False
        self.length += 1
        note_defined(self)
        return instruction

    def move(self, target: Size, origin: Size) -> cython.int:
        """Moves that follow each other share an instruction."""
        if target == origin:
            return 0
        last = joinable(self)
        if last != NULL and last.op == MOVE and min(target, origin, last.a, last.b) >= LOWEST_MOVED:
            moves_of(last)[0] = Move(last.a, last.b)
        elif last == NULL or not MOVE_TWO <= last.op < MOVE_FIVE or min(target, origin) < LOWEST_MOVED:
            self.emit(MOVE, target, origin, 0, 0)
            return 0
        last.op += 1
        moves_of(last)[last.op - MOVE] = Move(target, origin)
        return note_defined(self)

    def spend(self, cells: Size) -> cython.int:
        """The next instruction may use this much heap."""
        self.spent += cells
        if self.spent > MARGIN:
            self.emit(RESERVE, 0, 0, 0, cells)
            self.spent = 0
            self.reserved = True
        return 0

    def fresh(self) -> Size:
        """A register that is free until the next position."""
        self.temporary += 1
        self.most_registers = max(self.most_registers, self.temporary)
        return self.temporary - 1

    def is_new(self, term: Cell) -> bint:
        return tag(term) == REF and not variable_of(self, term).ready

    def use(self, term: Cell) -> Size:
        variable = variable_of(self, term)
        variable.permanent |= variable.chunk != self.chunk
        return variable.slot

    def define(self, term: Cell, settled: Size) -> Size:
        """The slot for a new variable, which the next instruction must fill.

        It may take the register of a variable whose last position is before `settled`.
        """
        variable = variable_of(self, term)
        variable.ready, variable.numeric, variable.chunk, variable.slot = True, False, self.chunk, variable.home
        push(self.log, place(term))
        if variable.permanent:
            if variable.home < 0 and -3 - variable.home < TRACKED_SLOTS:
                self.defined |= cast(Long, 1) << (-3 - variable.home)
        elif variable.wanted >= 0 and not self.placing:
            owner = self.owners[variable.wanted]
            if owner == FREE or (owner >= 0 and variable_of(self, pointer(owner, REF)).last < settled):
                self.owners[variable.wanted] = place(term)
                variable.slot = variable.wanted
        return variable.slot

    def advance(self, position: Size) -> cython.void:
        self.position = position
        self.temporary = self.first_temporary
        self.live = cast(Long, cast(Bits, self.framed) << 63)
        for index in range(self.tracked_count):
            variable = variable_of(self, pointer(self.tracked[index], REF))
            if variable.ready and variable.last >= position:
                self.live |= cast(Long, 1) << index

    def forget(self, log_size: Size) -> cython.void:
        """Leave a branch: what it learnt holds no longer. The log has `~place` for what became known to be numeric."""
        while self.log.size > log_size:
            entry = pop(self.log)
            variable = variable_of(self, pointer(entry if entry >= 0 else ~entry, REF))
            variable.numeric = False
            variable.ready &= entry < 0

    def gather(self, term: Cell) -> Size:
        """List all the term's parts in `work`, dereferenced and breadth first. Returns the cells to build it."""
        cells, work = self.terms.cells, self.work
        work.size = 0
        push(work, deref(cells, term))
        size: Size = 0
        done: Size = 0
        while done < work.size:
            part = work.cells[done]
            done += 1
            size += 2 * (tag(part) == BOX) + (tag(part) == STR)
            if is_compound(part):
                for index in range(arity_of(functor_of(cells, part))):
                    push(work, argument(cells, part, index))
        return size + work.size - 1

    def contains(self, term: Cell, variable: Cell) -> bint:
        self.gather(term)
        for index in range(self.work.size):
            if self.work.cells[index] == variable:
                return True
        return False

    def operand(self, term: Cell) -> Size:
        """A slot that holds the term."""
        if tag(term) != REF:
            return self.put(term, self.fresh(), NONE)
        if self.is_new(term):
            self.spend(1)
            slot = self.define(term, self.position)
            put_variable(self, slot, slot)
        return self.use(term)

    def put(self, term: Cell, target: Size, variable: Cell) -> Size:
        """Build the term into slot `target`, or as the value of a new `variable` that does not occur in it."""
        cells = self.terms.cells
        size = self.gather(term)
        self.spend(size + 1)
        # The target is written last, and a new variable in the term earlier, so only the target may take a register.
        if variable != NONE:
            target = self.define(variable, self.position + 1)
        placing, self.placing = self.placing, True
        if self.is_new(term):
            put_variable(self, target, self.define(term, self.position))
        elif tag(term) == REF:
            self.move(target, self.use(term))
        elif not points(term):
            self.emit(PUT_CONSTANT, target, 0, 0, term)
        elif (
            size == 2 and tag(term) == LIS and is_ready(self, self.work.cells[1]) and is_ready(self, self.work.cells[2])
        ):
            self.emit(PUT_LIST, target, self.use(self.work.cells[1]), self.use(self.work.cells[2]), 0)
        else:
            self.emit(BUILD, target, size, 0, pointer(0, tag(term)))
            free, start = extent(cells, term), self.length
            for index in range(self.work.size):
                part = self.work.cells[index]
                if tag(part) == BOX:
                    self.emit(CONSTANT_ENTRY, SCRATCH, ZERO, 0, box_kind(cells, part))
                    self.emit(CONSTANT_ENTRY, SCRATCH, ZERO, 0, box_word(cells, part))
                elif is_compound(part):
                    free = lay_out(self, part, free, start)
        self.placing = placing
        return target

    def get(self, term: Cell, source: Size) -> cython.int:
        """Unify the term with what is in slot `source`."""
        if self.is_new(term):
            if variable_of(self, term).uses > 1:
                self.move(self.define(term, self.position), source)
        elif not points(term):
            self.emit(GET_CONSTANT, source, 0, 0, term)
        elif not is_compound(term) or self.gather(term) > LARGEST_PATTERN:
            self.emit(GET_VALUE, source, self.operand(term), 0, 0)
        else:
            self.get_structure(term, source)
        return 0

    def get_structure(self, term: Cell, source: Size) -> cython.int:
        """Emit the code that matches a compound term, or builds it if the source is unbound."""
        cells = self.terms.cells
        arity = arity_of(functor_of(cells, term))
        self.spend(arity + 1)
        slots = declare(Size[128])
        start = self.length
        head: Cell = argument(cells, term, 0) if tag(term) == LIS else NIL
        tail: Cell = argument(cells, term, 1) if tag(term) == LIS else NIL
        if tag(term) == LIS and (self.is_new(tail) or is_nested(tail)) and head != tail:
            op: Op = GET_LIST_CONSTANT if not points(head) else GET_LIST_VALUE if is_ready(self, head) else GET_LIST_NEW
            slots[0] = self.use(head) if op == GET_LIST_VALUE else receiver(self, head) if op == GET_LIST_NEW else 0
            slots[1] = receiver(self, tail)
            self.emit(op, source, slots[0], slots[1], head if op == GET_LIST_CONSTANT else 0)
        else:
            self.emit(GET_STRUCTURE, source, arity, 0, functor_of(cells, term))
            for index in range(arity):
                part = argument(cells, term, index)
                if self.is_new(part) or is_nested(part):
                    slots[index] = receiver(self, part)
                    self.emit(NEW_ENTRY, slots[index], 0, 0, 0)
                elif tag(part) == REF:
                    self.emit(VALUE_ENTRY, self.fresh(), self.use(part), 0, 0)
                else:
                    self.emit(CONSTANT_ENTRY, self.fresh(), 0, 0, part)
            for index in range(arity):
                entry = code_of(self)[start + 1 + index]
                if entry.op != NEW_ENTRY:
                    self.emit(GET_VALUE if entry.op == VALUE_ENTRY else GET_CONSTANT, entry.a, entry.b, 0, entry.k)
                    code_of(self)[start].c += 1
        for index in range(arity):
            if is_nested(argument(cells, term, index)):
                self.get(argument(cells, term, index), slots[index])
        return 0


@cfunc
def note_defined(emitter: Emitter) -> cython.int:
    """The frame slots that the last instruction fills are live from here on."""
    emitter.live |= emitter.defined
    emitter.defined = 0
    return 0


@cfunc
def joinable(emitter: Emitter) -> Code:
    """The last instruction, unless something jumps to its end."""
    return code_of(emitter) + emitter.length - 1 if emitter.length > emitter.fence else NULL


@cfunc
def put_variable(emitter: Emitter, one: Size, other: Size) -> cython.int:
    last = joinable(emitter)
    if last == NULL or last.op != PUT_VARIABLE:
        emitter.emit(PUT_VARIABLE, one, other, 0, 0)
        return 0
    last.op, last.c, last.k = PUT_TWO_VARIABLES, one, other
    return note_defined(emitter)


@cfunc
def is_ready(emitter: Emitter, term: Cell) -> bint:
    return tag(term) == REF and not emitter.is_new(term)


@cfunc
def is_nested(term: Cell) -> bint:
    return points(term) and tag(term) != REF


@cfunc
def receiver(emitter: Emitter, part: Cell) -> Size:
    """The slot that takes an argument which is a new variable, or is matched later."""
    return emitter.define(part, emitter.position) if tag(part) == REF else emitter.fresh()


@cfunc
def extent(cells: Cells, term: Cell) -> Size:
    return 1 + arity_of(functor_of(cells, term)) if tag(term) == STR else 2


@cfunc
def lay_out(emitter: Emitter, term: Cell, free: Size, start: Size) -> Size:
    """One compound's part of the BUILD entries that begin at `start`.

    Its own compounds go from offset `free` on. Returns where they end.
    """
    cells = emitter.terms.cells
    if tag(term) == STR:
        emitter.emit(CONSTANT_ENTRY, SCRATCH, ZERO, 0, functor_of(cells, term))
    for index in range(arity_of(functor_of(cells, term))):
        part = argument(cells, term, index)
        if emitter.is_new(part):
            emitter.emit(
                NEW_ENTRY, emitter.define(part, emitter.position), BASE, 0, pointer(emitter.length - start, REF)
            )
        elif tag(part) == REF:
            emitter.emit(VALUE_ENTRY, SCRATCH, emitter.use(part), 0, 0)
        elif points(part):
            emitter.emit(VALUE_ENTRY, SCRATCH, BASE, 0, pointer(free, tag(part)))
            free += extent(cells, part)
        else:
            emitter.emit(CONSTANT_ENTRY, SCRATCH, ZERO, 0, part)
    return free
