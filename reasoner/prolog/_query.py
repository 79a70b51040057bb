"""One open query: a machine of its own, its answers, and the unwinding of exceptions."""

import cython
from cython import bint, cast, declare
from cython.cimports.reasoner.prolog._machine import run
from cython.cimports.reasoner.prolog._sweeper import sweep
from cython.cimports.reasoner.syntax._objects import from_object, to_object
from cython.cimports.reasoner.syntax._writer import Writer

from reasoner.core.errors import LimitReached
from reasoner.prolog._errors import Thrown
from reasoner.prolog.errors import PrologError, memory_error
from reasoner.syntax.terms import Compound, Variable

ERROR = declare(Cell, known("error"))
CONTEXT = declare(Cell, known("context"))
ANSWER = declare(Cell, known("$answer"))
CALL_ONE = declare(Cell, functor(known("call"), 1))
SYSTEM = declare(Cell, known("system"))
# A machine is kept for the next query unless it has grown past this many cells.
SMALL_MACHINE = declare(Size, 1 << 15)


class Query:
    """`values` binds some of the goal's variables. `names` are the others, which each answer gives values for."""

    def __init__(self, program: Program, goal, values: dict, limits, entry: str = "call"):
        if wants_sweep(program) and not program.machines:
            sweep(program)
        m: Machine = program.idle.pop() if program.idle else Machine(program)
        m.reset(limits)
        self.m = m
        program.machines.append(m)
        try:
            variables: dict = {}
            for name, value in values.items():
                variables[name] = from_object(m, value, {})
            m.X[0] = from_object(m, goal, variables)
        except BaseException:
            self.close()
            raise
        self.names = [name for name in variables if name not in values]
        vector = m.structure(ANSWER, len(self.names))
        for index in range(len(self.names)):
            arguments(m.cells, vector)[index] = variables[self.names[index]]
        m.choices[0] = vector
        m.predicate = program.find(SYSTEM, CALL_ONE) if entry == "call" else program.system(entry, 1)
        self.start = shared(REENTER, 0)

    def close(self):
        m = self.m
        if m is not None:
            self.m = None
            program = m.program
            program.machines.remove(m)
            size = m.capacity + (m.frames_end - m.frames) + (m.choices_end - m.choices) + m.bags.capacity
            if size + m.scratch.capacity + m.queue.capacity < SMALL_MACHINE and len(program.idle) < 8:
                program.idle.append(m)

    @property
    def finished(self) -> bool:
        """Whether it is certain that there is no further answer."""
        return self.m is None or (self.m.B == first_choice(self.m) and self.start.op == FAIL)

    @property
    def inferences(self) -> int:
        return self.m.inferences + self.m.tank - self.m.fuel

    @property
    def has_attributes(self) -> bool:
        return self.m.watching

    def next(self) -> bool:
        """Find the next answer. After False or an exception, the query can only be closed."""
        m = self.m
        start, self.start = self.start, shared(FAIL, 0)
        while True:
            try:
                status = run(m, start)
                if status != THROWN:
                    return status == 1
            except (Thrown, PrologError, LimitReached, MemoryError) as error:
                if isinstance(error, LimitReached) and error.limit != "memory":
                    raise
                self.raise_ball(error)
            if not self.unwind():
                raise PrologError(to_object(m.ball, m.ball.cells[0], {}, m.memory), m.program.notation)
            start = self.start

    def raise_ball(self, error) -> cython.int:
        m = self.m
        ball = m.ball
        m.work.size = ball.size = 0
        shape = m.predicate.functor
        if type(error) is Thrown:
            try:
                context = m.pair(CONTEXT, indicator(m, shape), m.variable())
                record(m, ball, m.pair(ERROR, error.args[0], context))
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
        root = from_object(ball, term, {})
        ball.cells[0] = root
        return 0

    def unwind(self) -> bint:
        """Make the newest catch/3 that is still running the next to be backtracked into."""
        m = self.m
        choice, E = m.B, m.E
        while choice != first_choice(m):
            if choice.stamp < 0:
                # Its goal has not exited just when its frame is among those that control will return to.
                while E > choice.E:
                    E -= frame_of(E).back
                if E == choice.E:
                    m.bags.size = ~choice.stamp
                    cut_to(m, choice)
                    return True
            choice = previous(choice)
        return False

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

    def texts(self) -> dict:
        """The answer as writeq/1 prints it, without the variables left unbound or named with an underscore."""
        writer = Writer(self.m.program.notation)
        writer.limits, writer.budget = self.m.limits, self.m.memory >> 3
        for hidden in (True, False):
            for index in range(len(self.names) - 1, -1, -1):
                if tag(self.binding(index)) == REF and self.names[index].startswith("_") == hidden:
                    writer.names[self.binding(index)] = self.names[index]
        texts = {}
        for index in range(len(self.names)):
            name = self.names[index]
            if not name.startswith("_") and writer.names.get(self.binding(index)) != name:
                texts[name] = writer.write(self.m, self.binding(index), 1200)
        return texts
