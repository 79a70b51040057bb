"""One open query: a machine of its own, its answers, and the unwinding of exceptions."""

from contextlib import suppress

import cython
from cython import NULL, bint, cast, cfunc, declare
from cython.cimports.reasoner.core.native._intrinsics import rarely
from cython.cimports.reasoner.core.native._memory import push, release, resized, zeroed
from cython.cimports.reasoner.core.native._types import Bytes, Ints, Size
from cython.cimports.reasoner.prolog.machine._backtrace import blamed, clauses_at, note_addresses
from cython.cimports.reasoner.prolog.machine._calls import clean_up, cleanup_level, clear_registers, given_term
from cython.cimports.reasoner.prolog.machine._control import give_back
from cython.cimports.reasoner.prolog.machine._machine import run
from cython.cimports.reasoner.prolog.runtime._copying import record_with_attributes, restore, variables_of
from cython.cimports.reasoner.prolog.runtime._errors import indicator
from cython.cimports.reasoner.prolog.runtime._state import (
    CATCHING, CLEANUPS, ORDINARY, THROWN, Choices, Machine, cut_to, drop_bag, first_choice, frame_of, level_of,
    previous,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._sweeper import sweep
from cython.cimports.reasoner.prolog.runtime._unify import unify
from cython.cimports.reasoner.prolog.store._inert import INERT_SEQUENCES, inert_bits
from cython.cimports.reasoner.prolog.store._instructions import FAIL, REENTER
from cython.cimports.reasoner.prolog.store._program import Holder, Program, mark_atoms, shared, wants_sweep
from cython.cimports.reasoner.syntax._cells import (
    BOX, LIS, NIL, REF, Area, Cell, Cells, argument, arguments, arity_of, deref, functor, functor_of, has_functor,
    is_atom, is_string, known, moved, place, points, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object, to_object
from cython.cimports.reasoner.syntax._writer import Writer

from reasoner.core.errors import LimitReached, ReasonerError, listed
from reasoner.core.limits import Limits
from reasoner.prolog.runtime._errors import Thrown
from reasoner.prolog.errors import PrologError, memory_error
from reasoner.prolog.wellfounded import UndefinedAnswer
from reasoner.syntax.terms import Compound, Variable
from reasoner.syntax.text import read_one

ERROR = declare(Cell, known("error"))
CONTEXT = declare(Cell, known("context"))
ANSWER = declare(Cell, known("$answer"))
CALL_ONE = declare(Cell, functor(known("call"), 1))
COMMA = declare(Cell, functor(known(","), 2))
TRACE = declare(Cell, known("trace"))
SYSTEM = declare(Cell, known("system"))
# A machine is kept for the next query unless it has grown past this many cells.
SMALL_MACHINE = declare(Size, 1 << 15)
# What the pending cleanups get when a limit has stopped their query.
CLEANUP_SECONDS = 1
# Goal texts from Python whose reading is kept. A program usually asks a few, many times each.
REMEMBERED_GOALS = 256
# A guess at a Python object in a column of answers.
VALUE_BYTES = 100


class Template(Holder):
    """A goal that has been read once, to be asked many times. `variables` maps its names to their cells."""

    def __init__(self, program: Program, goal):
        self.area = Area(program.atoms)
        self.variables = {}
        self.root = from_object(self.area, goal, self.variables)
        self.words = inert_bits(self.area.cells, self.area.size) & ~INERT_SEQUENCES
        program.holders.append(self)

    def mark(self, marked: Bytes, count: Size) -> cython.void:
        mark_atoms(marked, count, self.area.cells, self.area.size)
        mark_atoms(marked, count, cython.address(self.root), 1)

    def term(self, values: dict):
        """The goal as a Python object, once it is sure that `values` name its variables."""
        if not values.keys() <= self.variables.keys():
            refuse_stray(self, values)
        return to_object(self.area, self.root, {cell: Variable(name) for name, cell in self.variables.items()}, 1 << 62)

    def load(self, m: Machine, values: dict) -> list:
        """Put the goal in the first register, and list its open variables in `m.queue`. Returns their names."""
        distance: Cell = restore(m, self.area.cells, self.area.size, 0)
        m.X[0] = moved(self.root, distance)
        m.inert &= ~self.words
        names = []
        m.queue.size = 0
        for name, cell in self.variables.items():
            variable = cast(Cell, cell) + distance
            value = values.get(name, values)
            if value is values:
                names.append(name)
                push(m.queue, variable)
            elif type(value) is str or type(value) is int:
                term = given_term(m, value, None)
                m.cells[place(variable)] = term
            else:
                return load_with_values(self, m, values, distance)
        if len(names) + len(values) != len(self.variables):
            refuse_stray(self, values)
        return names


@cfunc
def load_with_values(template: Template, m: Machine, values: dict, distance: Cell) -> list:
    """The rest of `Template.load`, for values that may hold variables. Such a value is part of each answer."""
    if not values.keys() <= template.variables.keys():
        refuse_stray(template, values)
    variables: dict = {name: cell + distance for name, cell in template.variables.items()}
    names = []
    for name, cell in template.variables.items():
        if name in values:
            term = given_term(m, values[name], variables)
            variables_of(m, term, 1)
            is_open: bint = m.queue.size > 0
            if not unify(m, cast(Cell, cell) + distance, term):
                raise ReasonerError(f"the value given for {name} holds {name} itself")
            if not is_open:
                continue
        names.append(name)
    m.queue.size = 0
    for name in names:
        push(m.queue, variables[name])
    return names


@cfunc
def refuse_stray(template: Template, values: dict) -> cython.int:
    stray = next(iter(values.keys() - template.variables.keys()))
    known = f"its variables are {listed(template.variables, 'and')}" if template.variables else "it has none"
    raise ReasonerError(f"the query has no variable {stray}: {known}")


@cfunc
def load_term(m: Machine, goal, values: dict) -> list:
    """As `Template.load`, for a goal that is asked once."""
    variables: dict = {}
    for name, value in values.items():
        variables[name] = given_term(m, value, {})
    start = m.size
    m.X[0] = from_object(m, goal, variables)
    if m.inert:
        m.inert &= m.given | INERT_SEQUENCES | ~inert_bits(m.cells + start, m.size - start)
    names = [name for name in variables if name not in values]
    m.queue.size = 0
    for name in names:
        push(m.queue, variables[name])
    return names


def template_for(program: Program, text: str) -> Template:
    """The most recent goals are remembered, until the notation changes."""
    version: Size = program.notation.version
    template: Template = program.templates.get(text)
    if template is None or template.version != version:
        goal = read_one(text, program.notation, program.atoms, "<query>").goal()
        if template is not None or len(program.templates) >= REMEMBERED_GOALS:
            program.holders.remove(program.templates.pop(next(iter(program.templates)) if template is None else text))
        is_marked = type(goal) is Compound and goal.name == "?-" and len(goal.args) == 1
        template = Template(program, goal.args[0] if is_marked else goal)
        program.templates[text], template.version = template, version
    return template


def holds(program: Program, goal, values: dict, limits, entry: str) -> bint:
    """Whether the goal has an answer. Its query is closed at the first."""
    query: Query = Query.__new__(Query)
    query.begin(program, goal, values, limits, entry)
    try:
        return query.next()
    finally:
        query.close()


@cfunc
def put_away(m: Machine) -> cython.int:
    """Undo what a query that has ended, perhaps at a limit, left half done, and keep its machine for the next."""
    program = m.program
    program.machines.remove(m)
    if program.evaluating:
        program.tables.release(m)
    size = m.capacity + (m.frames_end - m.frames) + (m.choices_end - m.choices) + m.bags.capacity + m.ball.capacity
    size += m.scratch.capacity + m.queue.capacity + m.work.capacity + m.trail_places.capacity
    if m.captures:
        program.host.streams.abandon_captures(id(m))
    if size < SMALL_MACHINE and len(program.idle) < 8:
        program.idle.append(m)
    elif not program.machines:
        program.sweep_at >>= 1  # What only this query used is garbage now.
    return 0


@cython.final
@cython.cclass
class Column:
    """One variable's values in many answers. Each atom and small integer is listed once.

    `codes` has a place in `values` for each answer. `memo` pairs recent cells with their places; an atom's cell may
    come to mean another after a sweep, so a hit is checked.
    """

    position: Size
    size: Size
    capacity: Size
    codes: Ints
    memo: Cells
    mask: Size
    values: list
    places: dict

    def __init__(self, position: Size):
        self.position, self.values, self.places, self.mask = position, [], {}, 63
        self.memo = cast(Cells, zeroed(16 * (self.mask + 1)))

    def __dealloc__(self):
        release(self.codes)
        release(self.memo)


@cfunc
@cython.inline
def enter_code(column: Column, code: Size) -> cython.int:
    if column.size == column.capacity:
        column.codes = cast(Ints, resized(column.codes, 8 * column.capacity + 256))
        column.capacity = 2 * column.capacity + 64
    column.codes[column.size] = code
    column.size += 1
    return 0


@cfunc
def enter_value(column: Column, value) -> cython.int:
    column.values.append(value)
    return enter_code(column, len(column.values) - 1)


@cfunc
def enter_cell(column: Column, m: Machine, cell: Cell) -> cython.int:
    pair = column.memo + 2 * ((cell >> 32 ^ cell >> 3) & column.mask)
    if pair[0] == cell and (not is_atom(cell) or column.values[pair[1]] is text_of(m.atoms, cell)):
        return enter_code(column, pair[1])
    value = to_object(m, cell, None, 0)
    if cell == NIL or is_string(cell):
        return enter_value(column, value)
    code: Size = column.places.setdefault(value, len(column.values))
    if code == len(column.values):
        column.values.append(value)
    column.values[code], pair[0], pair[1] = value, cell, code
    if 4 * code > column.mask:
        release(column.memo)
        column.memo, column.mask = NULL, 4 * column.mask + 3
        column.memo = cast(Cells, zeroed(16 * (column.mask + 1)))
    return enter_code(column, code)


class Query:
    """A goal whose answers are found one at a time.

    `values` binds some of the goal's variables. `names` are the others, which each answer gives values for.
    """

    def __init__(self, program: Program, goal, values: dict, limits, entry: str = "call"):
        self.begin(program, goal, values, limits, entry)

    def begin(self, program: Program, goal, values: dict, limits, entry: str) -> cython.int:
        """Take a machine, and put the goal on its heap with the given values bound."""
        if wants_sweep(program) and not program.machines:
            sweep(program, limits.memory)
        if rarely(program.stale_reach or len(program.grown) > 0):
            program.host.before_query(goal, entry)
        program.epoch += not program.evaluating
        if program.unsteady_tables:
            program.new_query = program.outdated = True
        self.met_undefined = False
        m: Machine = program.idle.pop() if program.idle else Machine(program)
        m.reset(limits if program.limits is None else program.limits.around(limits))
        self.m = m
        program.machines.append(m)
        try:
            self.names = cast(Template, goal).load(m, values) if type(goal) is Template else load_term(m, goal, values)
            # After the variables come the answer's conditions, which tabling keeps, and its constraints.
            vector = m.structure(ANSWER, m.queue.size + 2)
        except BaseException:
            self.close()
            raise
        for index in range(m.queue.size):
            arguments(m.cells, vector)[index] = m.queue.cells[index]
        arguments(m.cells, vector)[m.queue.size] = NIL
        m.choices[0] = vector
        if has_functor(m.cells, m.X[0], COMMA) and argument(m.cells, m.X[0], 0) == TRACE and entry == "call":
            m.X[0], entry = argument(m.cells, m.X[0], 1), "$trace"
        m.predicate = program.find(SYSTEM, CALL_ONE) if entry == "call" else program.system(entry, 1)
        self.start = shared(REENTER, 0)
        return 0

    def close(self):
        m = self.m
        if m is not None:
            self.check_idle()
            try:
                if m.cells[CLEANUPS] != NIL:
                    self.run_cleanups()
                if m.mutated and m.borrowed:
                    with suppress(LimitReached):
                        give_back(m)
            finally:
                self.m = None
                put_away(m)

    def check_idle(self) -> cython.int:
        if self.running:
            raise ReasonerError("a Python predicate cannot close or advance the query that is calling it")
        return 0

    def run_cleanups(self):
        """They get a moment of their own, since the query may have stopped at a limit."""
        m = self.m
        cut_to(m, first_choice(m))
        m.E, m.CP, m.B0, m.watched = m.B.E, m.B.CP, m.B, m.TR
        m.bags.size = m.bag = m.ball.size = 0
        m.limits = Limits(CLEANUP_SECONDS, memory=m.memory)
        clear_registers(m, 0)
        with suppress(ReasonerError):
            self.start = clean_up(m, m.CP)
            self.next()

    @property
    def finished(self) -> bool:
        """Whether it is certain that there is no further answer."""
        return self.m is None or (self.m.B == first_choice(self.m) and self.start.op == FAIL)

    def next(self) -> bint:
        """Find the next answer. After False or an exception, the query can only be closed.

        What it calls out to shares its limits, and its output is flushed when it stops.
        """
        self.check_idle()
        program = self.m.program
        outer, program.limits = program.limits, self.m.limits
        self.running = True
        try:
            return self.search_true() if program.wavering and not self.gives_undefined else self.search()
        except PrologError as error:
            raise program.host.explained(error) from None
        finally:
            program.limits, self.running = outer, False
            if program.may_have_written:
                program.may_have_written = False
                program.host.streams.flush()

    def search_true(self) -> bint:
        """Pass over the undefined answers. If there were any, "no more" would be a guess, and so is an error."""
        while self.search():
            if not self.conditions():
                return True
            self.met_undefined = True
        if self.met_undefined:
            raise UndefinedAnswer()
        return False

    def conditions(self) -> list:
        """What leaves this answer undefined, as `wellfounded` has it. For a true answer it is empty."""
        found = []
        items = self.binding(arity_of(functor_of(self.m.cells, self.m.choices[0])) - 2)
        while tag(items) == LIS:
            found.append(self.m.number(argument(self.m.cells, items, 0)))
            items = argument(self.m.cells, items, 1)
        return found

    def refusal(self):
        """None, unless the occurs check has made a goal fail. Then the program's clause where it first did, if any."""
        m = self.m
        if m.refuser == NULL:
            return None
        addresses = declare(Size[2])
        addresses[0], addresses[1] = cast(Size, m.refuser), cast(Size, m.refusers_caller)
        return m.program.host.backtrace(clauses_at(m.program, addresses, 2))[:1]

    def search(self) -> bint:
        m = self.m
        start, self.start = self.start, shared(FAIL, 0)
        if rarely(m.program.holds_attributes):
            m.watch(1)
            m.attributes_from = -1
        while True:
            try:
                status = run(m, start)
                if status != THROWN:
                    return status == 1
            except (Thrown, PrologError, LimitReached, MemoryError) as error:
                if isinstance(error, LimitReached) and error.limit != "memory":
                    raise
                self.raise_ball(error)
            if m.predicate != m.program.system("$rethrow", 1):
                self.depth = note_addresses(m, self.addresses, BACKTRACE_DEPTH)
            if not self.unwind():
                uncaught = PrologError(to_object(m.ball, m.ball.cells[0], {}, m.memory), m.program.notation)
                uncaught.backtrace = m.program.host.backtrace(clauses_at(m.program, self.addresses, self.depth))
                raise uncaught
            start = self.start

    def raise_ball(self, error) -> cython.int:
        """Give an exception to the innermost catch/3 that is running, or else raise it in Python."""
        m = self.m
        ball = m.ball
        m.work.size = ball.size = 0
        shape = blamed(m)
        if type(error) is Thrown:
            try:
                context = m.pair(CONTEXT, indicator(m, shape), m.variable())
                record_with_attributes(m, ball, m.pair(ERROR, error.args[0], context))
                return 0
            except LimitReached as overflow:
                if overflow.limit != "memory":
                    raise
                return self.raise_ball(overflow)
        culprit = Compound("/", text_of(m.atoms, shape), arity_of(shape))
        if not isinstance(error, PrologError):
            term = memory_error(culprit, getattr(error, "message", "the computer's memory ran out"))
        elif error.wants_context:
            term = Compound("error", error.term.args[0], Compound("context", culprit, Variable()))
        else:
            term = error.term
        push(ball, NIL)
        try:
            root = from_object(ball, term, {})
        except LimitReached as overflow:
            return self.raise_ball(overflow)
        ball.cells[0] = root
        return 0

    def unwind(self) -> bint:
        """Make the newest catch/3 that is still running, or pending cleanup, the next to be backtracked into."""
        m = self.m
        choice, E = m.B, m.E
        target: Choices = NULL
        pending = deref(m.cells, m.cells[CLEANUPS])
        while choice != first_choice(m):
            while cleanup_level(m, pending) > level_of(m, choice):
                pending = argument(m.cells, pending, 1)
            if choice.role == CATCHING:
                # Its goal has not exited just when its frame is among those that control will return to.
                while E > choice.E:
                    E -= frame_of(E).back
                if E == choice.E:
                    target = choice if target == NULL else target
                    break
                if cleanup_level(m, pending) != level_of(m, choice):
                    # A cleanup throws again from its own frame, from where this catch would seem to be running.
                    choice.role = ORDINARY
                elif target == NULL:
                    target = choice
            choice = previous(choice)
        if target == NULL:
            return False
        while m.bag > target.memo.bag:
            drop_bag(m)
        cut_to(m, target)
        return True

    def binding(self, index: Size) -> Cell:
        return argument(self.m.cells, self.m.choices[0], index)

    def values(self) -> dict:
        """The answer as Python objects. A variable left unbound stands for itself; one named `_X` is left out."""
        m = self.m
        variables: dict = {}
        for index in range(len(self.names) - 1, -1, -1):
            if tag(self.binding(index)) == REF:
                variables[self.binding(index)] = Variable(self.names[index])
        answer = {}
        for index in range(len(self.names)):
            if not cast(str, self.names[index]).startswith("_"):
                answer[self.names[index]] = to_object(m, self.binding(index), variables, m.memory)
        return answer

    def columns(self, undefined: list) -> tuple:
        """All the remaining answers: their number, and for each name its distinct values and the bytes of their codes.

        A row's code, of 32 bits, is the place of its value in the list. Undefined answers go to `undefined` instead.
        """
        m = self.m
        shown = [index for index, name in enumerate(self.names) if not name.startswith("_")]
        columns = [Column(index) for index in shown]
        column: Column
        count: Size = 0
        while self.next():
            if m.program.wavering and self.conditions():
                undefined.append(self.values())
                continue
            for column in columns:
                if not points(self.binding(column.position)):
                    enter_cell(column, m, self.binding(column.position))
                elif tag(self.binding(column.position)) == BOX:
                    enter_value(column, to_object(m, self.binding(column.position), None, 0))
                else:
                    enter_value(column, self.values()[self.names[column.position]])
            count += 1
            if not count & 0xFFF:
                m.afford(sum([4 * count + VALUE_BYTES * len(column.values) for column in columns]))
        return count, [(column.values, cast(cython.p_char, column.codes)[: 4 * count]) for column in columns]

    def texts(self) -> tuple:
        """The answer as writeq/1 prints it, and the goals that still constrain it.

        Variables left unbound, or named with an underscore, are left out.
        """
        m = self.m
        if m.has_attributes:
            m.X[0], m.predicate, self.start = m.choices[0], m.program.system("$residuals", 1), shared(REENTER, 0)
            self.next()
        writer = Writer(self.m.program.notation)
        writer.limits, writer.budget = self.m.limits, self.m.memory >> 3
        for hidden in (True, False):
            for index in range(len(self.names)):
                if tag(self.binding(index)) == REF and self.names[index].startswith("_") == hidden:
                    writer.names[self.binding(index)] = self.names[index]
        texts = {}
        for index in range(len(self.names)):
            name = self.names[index]
            if not name.startswith("_") and writer.names.get(self.binding(index)) != name:
                texts[name] = writer.write(self.m, self.binding(index), 1200)
        constraints = []
        goals = self.binding(len(self.names) + 1)
        while tag(goals) == LIS:
            constraints.append(writer.write(m, arguments(m.cells, goals)[0], 999))
            goals = argument(m.cells, goals, 1)
        return texts, constraints
