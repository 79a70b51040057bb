"""One query's stacks and registers, and their growth within the memory limit.

The registers have the WAM's names: P the next instruction, CP the continuation, E the frame, B the newest choice point,
B0 the one that a cut goes back to, HB the heap's top when B was made, TR the trail's top, and X the arguments.

There are four stacks. While `q(X)` runs in `p :- q(X), r(X).`, with another clause of q still to try:

    heap      | … | X |                      all terms and variables
    frames    | … | X's slot, CP | E         what p needs after q returns
    choices   | … | X0, Choice | B           q's argument, and the tops of the other stacks
    trail     | → X |                        the bindings to undo, of variables older than HB
"""

import time

import cython
from cython import NULL, cast, declare, sizeof
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.core.native._memory import release, resized
from cython.cimports.reasoner.core.native._types import Bytes, Size
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._instructions import EXHAUSTED, MARGIN, RETRY_CHAIN, SUCCEED
from cython.cimports.reasoner.prolog.store._program import Holder, Program, shared
from cython.cimports.reasoner.syntax._cells import NIL, Area, Cell, Cells, small

from reasoner.core.errors import LimitReached
from reasoner.core.limits import bytes_text

# Beyond this, 32 bits could not number the cells.
MOST_MEMORY = 1 << 34
# Calls between two polls of the limits: about a millisecond.
TANK = declare(Size, 1 << 15)
# Heap cells. Most queries end before they have used so many, and are never collected.
FIRST_COLLECTION = declare(Size, 1 << 18)
# The stacks start small, since a program may have many queries open.
FIRST_SIZE = declare(Size, 2048)
# A heap cell, its byte of marks, and its share of the collector's tables.
HEAP_UNIT = declare(Size, 10)


class Solver:
    """What the collector and the copier must know of a constraint solver that keeps its state off the heap."""

    def count_roots(self) -> Size:
        """How many heap terms it holds. The collector asks this first."""
        return 0

    def root(self, index: Size) -> Cells:
        return NULL

    def portable(self, attributes: Cell) -> Cell:
        """A variable's attributes, in a form that means the same without this solver. It may grow the heap."""
        return attributes


class Machine(Area):
    """The state of one query. It is an `Area`, whose cells are the heap. It keeps its own fuel, which counts
    inferences.
    """

    def __init__(self, program: Program):
        self.program = program
        self.atoms = program.atoms
        self.work, self.queue, self.bags, self.trail_places = Area(), Area(), Area(), Area()
        self.scratch, self.ball = Area(self.atoms), Area(self.atoms)
        self.frames = cast(Cells, resized(NULL, FIRST_SIZE * sizeof(Cell)))
        self.frames_end = self.frames + FIRST_SIZE
        self.choices = cast(Cells, resized(NULL, FIRST_SIZE * sizeof(Cell)))
        self.choices_end = self.choices + FIRST_SIZE
        self.capacity = -MARGIN
        self.resize_heap(FIRST_SIZE + MARGIN)

    def __dealloc__(self):
        release(self.trail)
        release(self.marks)
        release(self.frames)
        release(self.choices)

    def reset(self, limits) -> cython.int:
        """Empty stacks, but for a frame that succeeds and a choice point that ends the query."""
        self.limits = limits
        self.memory = min(limits.memory, MOST_MEMORY)
        self.has_attributes = self.captures = self.refused = False
        self.refuser = cython.NULL
        self.timed = limits.timeout is not None
        self.inert, self.given = self.program.inert, 0
        self.bag = self.indexed = 0
        self.ball.most = self.memory >> 5
        self.least_HB = 0
        self.forget_marks()
        self.cells[0], self.cells[BINDINGS], self.cells[CLEANUPS], self.cells[GLOBALS] = 0, NIL, NIL, NIL
        self.cells[SOLVER_EPOCH], self.cells[SHARED_LISTS] = small(0), NIL
        self.alarms = self.solver = None
        self.frozen, self.borrowed, self.mutated = 0, None, False
        self.size = FIXED_CELLS
        self.TR = self.bags.size = self.ball.size = self.inferences = self.collections = self.fuel = self.tank = 0
        self.collect_at = 0 if self.program.stress else FIRST_COLLECTION
        self.set_limit()
        self.CP = self.P = shared(SUCCEED, 0)
        self.E = self.frames + 2
        frame_of(self.E)[0] = Frame(self.CP, 0, 0)
        self.B = self.B0 = first_choice(self)
        bottom = self.B
        bottom.alternative, bottom.CP, bottom.E, bottom.top = shared(EXHAUSTED, 0), self.CP, self.E, self.E
        bottom.H, bottom.TR, bottom.arity, bottom.role = self.size, 0, 1, ORDINARY
        self.choices[0] = NIL
        cut_to(self, self.B)
        self.fuel = self.tank = TANK if limits.steps is None else 0
        return 0

    def room(self) -> Size:
        """The bytes that the memory limit still allows."""
        cells = (self.frames_end - self.frames) + (self.choices_end - self.choices) + self.TR
        cells += self.bags.capacity + self.scratch.capacity + self.ball.capacity + self.trail_places.capacity
        cells += self.work.capacity + self.queue.capacity
        if self.solver is not None:
            cells += self.solver.weight >> 3
        return self.memory - HEAP_UNIT * self.capacity - 8 * cells - self.program.weight - self.atoms.weight

    def allowance(self, now: Size, needed: Size, unit: Size) -> Size:
        """The new size for a stack: double, but leaving the others half of what is free."""
        if not 0 <= needed <= self.memory:
            self.overflow()
        self.afford((needed - now + now // 64) * unit)
        return max(needed, now + min(now, max(self.room() // unit // 2, now // 64)))

    def afford(self, size: Size) -> cython.int:
        """Raise unless this many more bytes are within the limit, once old tables have made way."""
        if size > self.room():
            cast(Holder, self.program.tables).make_room()
            if self.program.long_lists is not None:
                self.program.long_lists.make_room()
            if size > self.room():
                self.overflow()
        return 0

    def overflow(self) -> cython.int:
        self.cramped = True
        self.limit = 0
        raise LimitReached(f"the memory limit of {bytes_text(self.memory)} was reached")

    def grow(self, more: Size) -> cython.int:
        needed = self.size + min(more, self.memory) + MARGIN
        return self.resize_heap(self.allowance(self.capacity + MARGIN, needed, HEAP_UNIT))

    def grow_frames(self, more: Size) -> cython.int:
        old = self.frames_end - self.frames
        return self.resize_frames(self.allowance(old, old + more, sizeof(Cell)))

    def grow_choices(self, more: Size) -> cython.int:
        old = self.choices_end - self.choices
        return self.resize_choices(self.allowance(old, old + more + sizeof(Choice), sizeof(Cell)))

    def shrink(self) -> cython.int:
        """Give back what an overflow left unused, so that the other stacks can grow."""
        self.cramped = False
        self.forget_marks()
        self.scratch, self.work, self.queue = Area(self.atoms), Area(), Area()
        if not self.ball.size:
            self.ball = Area(self.atoms)
            self.ball.most = self.memory >> 5
        if not self.bags.size:
            self.bags = Area()
        self.resize_heap(self.size + MARGIN + FIRST_SIZE)
        self.resize_frames(frames_top(self, self.E) - self.frames + FIRST_SIZE)
        return self.resize_choices(level_of(self, self.B) + FIRST_SIZE)

    def resize_heap(self, size: Size) -> cython.int:
        old = self.capacity + MARGIN
        self.cells = cast(Cells, resized(self.cells, size * sizeof(Cell)))
        self.capacity = min(old, size) - MARGIN
        self.trail = cast(Cells, resized(self.trail, size * sizeof(Cell)))
        self.marks = cast(Bytes, resized(self.marks, size))
        if size > old:
            memset(self.marks + old, 0, size - old)
        self.capacity = size - MARGIN
        self.limit = 0
        return 0

    def resize_frames(self, size: Size) -> cython.int:
        start = cast(Size, self.frames)
        self.frames = cast(Cells, resized(self.frames, size * sizeof(Cell)))
        self.frames_end = self.frames + size
        distance = cast(Size, self.frames) - start
        self.E = cast(Cells, cast(Size, self.E) + distance)
        choice = self.B
        while distance:
            choice.E = cast(Cells, cast(Size, choice.E) + distance)
            choice.top = cast(Cells, cast(Size, choice.top) + distance)
            if choice == first_choice(self):
                break
            choice = previous(choice)
        return 0

    def resize_choices(self, size: Size) -> cython.int:
        newest, barrier = level_of(self, self.B), level_of(self, self.B0)
        self.choices = cast(Cells, resized(self.choices, size * sizeof(Cell)))
        self.choices_end = self.choices + size
        self.B, self.B0 = cast(Choices, self.choices + newest), cast(Choices, self.choices + min(barrier, newest))
        return 0

    def grow_area(self, area: Area, more: Size) -> cython.int:
        size = self.allowance(area.capacity, area.size + more, sizeof(Cell))
        area.cells = cast(Cells, resized(area.cells, size * sizeof(Cell)))
        area.capacity = size
        return 0

    def refuel(self) -> cython.int:
        """Poll the limits. `fuel` counts calls down from `tank` until the next poll."""
        spent = self.tank - self.fuel
        self.inferences += spent
        self.fuel = self.tank = 0
        limits = self.limits
        limits.poll(spent)
        self.fuel = self.tank = TANK if limits.steps is None else min(TANK, limits.steps - limits.taken)
        for _, deadline, inferences, _ in self.alarms or ():
            # With an alarm due the tank stays empty, so that the next call comes to `ring`.
            left = 0 if time.monotonic() >= deadline else max(0, inferences - self.inferences)
            self.fuel = self.tank = min(left, self.tank)
        heed_garbage(self)
        return 0

    def ring(self) -> cython.int:
        """Raise the exception of an alarm that is due. This is for between two goals, where nothing is half done."""
        for alarm in self.alarms or ():
            if time.monotonic() >= alarm[1] or self.inferences > alarm[2]:
                self.alarms.remove(alarm)
                raise alarm[3]
        return 0

    def set_limit(self) -> cython.void:
        """A call stops for attention when the heap is past `limit`."""
        self.limit = min(self.collect_at, self.capacity)

    def watch(self, arity: Size) -> cython.void:
        """From now on, look for goals to wake. Every binding is trailed, and every register kept a valid term."""
        if not self.has_attributes:
            self.has_attributes, self.attributes_from, self.watched = True, self.size, self.TR
            memset(self.X + arity, 0, max(0, self.program.registers - arity) * sizeof(Cell))
            choose_what_to_trail(self)

    def forget_marks(self) -> cython.void:
        memset(self.marks, 0, self.marked)
        self.marked = 0

    def tidy(self, predicate: Predicates) -> cython.int:
        """Free the predicate's erased clauses, once there are enough to pay for seeing that no call needs them."""
        if predicate.erased_count <= max(predicate.purge_at, 8 + predicate.count // 2):
            return 0
        if self.B.alternative.op == RETRY_CHAIN and self.B.owner == predicate:
            return 0  # Most often this is retract/1 itself, which comes here again after its last clause.
        seen: Size = 0
        machine: Machine
        for machine in self.program.machines:
            choice = machine.B
            while choice != first_choice(machine):
                if choice.alternative.op == RETRY_CHAIN and choice.owner == predicate:
                    predicate.purge_at = predicate.erased_count + 8 + seen
                    return 0
                choice = previous(choice)
                seen += 1
        predicate.purge_at = seen // 4
        return self.program.purge(predicate)
