"""What happens around a call, off the machine's fast path: finding the code, call/N, Python, upkeep, woken goals."""

import cython
from cython import NULL, address, bint, cast, cfunc, declare
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._memory import reserve
from cython.cimports.reasoner.core.native._types import Bits, Size
from cython.cimports.reasoner.prolog.compiler._database import strip_module
from cython.cimports.reasoner.prolog.compiler._flatten import is_control
from cython.cimports.reasoner.prolog.compiler._plans import MAX_PLANNED, make_plan
from cython.cimports.reasoner.prolog.runtime._collector import collect, is_attributed
from cython.cimports.reasoner.prolog.runtime._errors import refuse, type_error
from cython.cimports.reasoner.prolog.runtime._state import (
    CLEANUPS, Choices, Machine, charge, cut_to, heed_garbage, level_of, previous, push_choice,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._sweeper import sweep
from cython.cimports.reasoner.prolog.runtime._unify import assign, unify
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._inert import inert_bit, inert_bits
from cython.cimports.reasoner.prolog.store._instructions import (
    CALL_GOAL, FAIL, FORWARD, MAX_ARITY, QUALIFY, RETRY_PYTHON, SELECT_CHAIN, TO_CALL, Code,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._program import (
    DEFINED, DYNAMIC, PRIVATE, TABLED, enter_at, look_up, shared, wants_sweep,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import (
    HANDLE, NIL, REF, STR, Cell, argument, arguments, arity_of, deref, functor, functor_of, has_functor, is_callable,
    known, place, pointer, small, small_value, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object, to_object

COLON = declare(Cell, functor(known(":"), 2))
USER = declare(Cell, known("user"))
SYSTEM = declare(Cell, known("system"))
CONTROL = declare(Cell, functor(known("$control"), 2))
WAKE = declare(Cell, functor(known("$wake"), 2))
SAVED = declare(Cell, known("$saved"))
CLEANUP = declare(Cell, known("$cleanup"))
ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
CONS = declare(Cell, known("[|]"))


def prepare(m: Machine) -> Code:
    """Decide how the called predicate is entered, after it has changed or on its first call."""
    predicate, program = m.predicate, m.program
    if not predicate.flags & DEFINED:
        if predicate.target == NULL:
            name, arity = text_of(m.atoms, predicate.functor), arity_of(predicate.functor)
            module = program.host.resolve(text_of(m.atoms, predicate.module), name, arity)
            if module is None:
                return shared(FAIL, 0)
            if not predicate.flags & DEFINED:
                predicate.target = program.named(module, name, arity)
        if not predicate.flags & DEFINED:
            # call/N finds the caller's module by itself.
            enter_at(predicate, shared(CALL_GOAL if predicate.target.entry[REF].op == CALL_GOAL else FORWARD, 0))
    elif predicate.meta and text_of(m.atoms, predicate.module) not in program.libraries:
        enter_at(predicate, shared(QUALIFY, 0))
    elif predicate.flags & TABLED:
        enter_at(predicate, program.tabled_entry)
    elif predicate.count > MAX_PLANNED or predicate.count > 2 * MAX_PLANNED - predicate.erased_count:
        enter_at(predicate, shared(SELECT_CHAIN, TO_CALL))
    elif predicate.flags & DYNAMIC and predicate.calls < 8 + 4 * predicate.count:
        # A plan pays only for a predicate that has stopped changing.
        predicate.calls += 1
        return shared(SELECT_CHAIN, TO_CALL)
    else:
        make_plan(program, predicate)
    return entry_of(m, predicate)


def forward(m: Machine) -> Predicates:
    """The predicate that the called name stands for. Its goal arguments are marked with the caller's module."""
    caller, target = m.predicate.module, m.predicate.target
    if caller != USER or target.module != SYSTEM:
        mark_with_module(m, target.meta, caller)
    return target


def qualify(m: Machine) -> Code:
    """Enter one of the program's meta-predicates. An argument that FORWARD did not mark is from its own module."""
    mark_with_module(m, m.predicate.meta, m.predicate.module)
    return m.program.tabled_entry if m.predicate.flags & TABLED else shared(SELECT_CHAIN, TO_CALL)


@cfunc
def mark_with_module(m: Machine, positions: Bits, module: Cell) -> cython.int:
    while positions:
        index = lowest_bit(positions)
        positions &= positions - 1
        if not has_functor(m.cells, deref(m.cells, m.X[index]), COLON):
            m.X[index] = m.pair(COLON, module, m.X[index])
    return 0


def load_goal(m: Machine) -> Predicates:
    """For call/N: the predicate of the goal in the first register, with the registers made its arguments."""
    heap, program = m.cells, m.program
    extra = arity_of(m.predicate.functor) - 1
    module: Cell = USER if m.predicate.module == SYSTEM else m.predicate.module
    goal = deref(heap, m.X[0])
    if has_functor(heap, goal, COLON):
        goal = strip_module(heap, m.size, goal, address(module))
    if not is_callable(goal):
        type_error(m, "callable", goal)
    shape = functor_of(heap, goal)
    own = arity_of(shape)
    if shape == COLON:
        type_error(m, "module", argument(heap, goal, 0))
    if own + extra > MAX_ARITY:
        refuse(m, "representation_error", ("max_arity",), 0)
    if own == 0:
        for index in range(extra):
            m.X[index] = m.X[index + 1]
    else:
        for index in range(extra, 0, -1):
            m.X[own + index - 1] = m.X[index]
        for index in range(own):
            m.X[index] = arguments(heap, goal)[index]
    shape = functor(shape, own + extra)
    program.registers = max(program.registers, own + extra)
    predicate = look_up(program, module, shape)
    if predicate != NULL and not predicate.flags & PRIVATE:
        return predicate
    if is_control(shape) or shape == COLON:
        m.X[0] = m.pair(shape, m.X[0], m.X[1]) if extra else goal
        m.X[1] = module
        return program.obtain(SYSTEM, CONTROL)
    hidden: bint = text_of(m.atoms, shape).startswith("$") and text_of(m.atoms, module) in program.libraries
    return program.obtain(USER if module == SYSTEM or hidden else module, shape)


def fallback(m: Machine) -> Predicates:
    """The predicate that takes a call over when its built-in defers."""
    predicate = m.predicate
    if predicate.target == NULL:
        predicate.target = m.program.system("$" + text_of(m.atoms, predicate.functor), arity_of(predicate.functor))
    return predicate.target


def call_python(m: Machine) -> bint:
    """The function takes the arguments as objects, and returns what `natives.Answers` describes."""
    predicate = m.predicate
    arity = arity_of(predicate.functor)
    m.program.may_have_written = True
    if m.timed:
        m.limits.poll()  # One call may take longer than a whole tank of the machine's own.
    variables: dict = {}
    values = tuple([to_object(m, m.X[index], variables, m.memory) for index in range(arity)])
    result = m.program.functions[predicate.python_function](*values)
    if result is True or result is False:
        return result
    names = {id(variable): cell for cell, variable in variables.items()}
    if type(result) is tuple:
        return take_answer(m, result, values, names)
    # The variables wait in a list on the heap, where the collector can move them.
    m.X[arity] = m.box(HANDLE, m.atoms.hold((iter(result), values, list(names)), 256))
    m.X[arity + 1] = m.sequence(len(names), NIL)
    for index, cell in enumerate(names.values()):
        m.cells[place(m.X[arity + 1]) + 2 * cast(Size, index)] = cell
    m.program.registers = max(m.program.registers, arity + 2)
    push_choice(m, shared(RETRY_PYTHON, 0), arity + 2).owner = predicate
    return False


def retry_python(m: Machine) -> bint:
    """Take the next answer of a Python generator, on backtracking."""
    arity = m.B.arity - 2
    m.predicate = cast(Predicates, m.B.owner)
    answers, values, order = m.number(m.X[arity])
    charge(m, m.tank if m.timed else 64)
    result = next(answers, None)
    if result is None:
        cut_to(m, previous(m.B))
        return False
    if getattr(answers, "__length_hint__", None) is not None and not answers.__length_hint__():
        cut_to(m, previous(m.B))
    names: dict = {}
    items = m.X[arity + 1]
    for name in order:
        names[name] = arguments(m.cells, items)[0]
        items = arguments(m.cells, items)[1]
    return take_answer(m, result, values, names)


@cfunc
def take_answer(m: Machine, result: tuple, values: tuple, names: dict) -> bint:
    # What field/3 reads is a user's data, though it is built in.
    is_own: bint = m.predicate.module == SYSTEM and text_of(m.atoms, m.predicate.functor) != "field"
    for index in range(len(values)):
        if result[index] is not values[index]:
            term = from_object(m, result[index], names) if is_own else given_term(m, result[index], names)
            if not unify(m, m.X[index], term):
                return False
    heed_garbage(m)
    return True


def given_term(m: Machine, value, variables: dict) -> Cell:
    """A user's Python value, on the heap. From now on this query takes its text and lists for data."""
    start = m.size
    term = from_object(m, value, variables)
    m.given |= inert_bit(term) | inert_bits(m.cells + start, m.size - start)
    m.inert |= m.given
    return term


def attend(m: Machine, arity: Size, resumption: Code) -> Code:
    """Upkeep, when only the first `arity` registers are live. Returns where to go on."""
    if m.fuel < 0:
        m.refuel()
        m.ring()
    if m.has_attributes:
        clear_registers(m, arity)
        if has_woken(m, ATTRIBUTED):
            return wake(m, resumption)
    sweeping = wants_sweep(m.program)
    if sweeping or m.cramped or m.size > m.collect_at or (m.size > m.capacity and m.room() < m.capacity):
        collect(m, arity)
        if sweeping:
            sweep(m.program, m.memory)
        if m.cramped:
            m.shrink()
        elif sweeping:
            m.afford(0)
        reserve(m, m.size >> 4)
    reserve(m, 0)
    m.set_limit()
    return resumption


def wake(m: Machine, resumption: Code) -> Code:
    """Call the goals of the attributed variables that have been bound, and then go on at `resumption`."""
    goals: Cell = NIL
    for index in range(m.TR - 1, m.watched - 1, -1):
        entry = m.trail[index]
        if tag(entry) == REF and is_attributed(m.cells, place(entry), ATTRIBUTED):
            goals = m.pair(CONS, pointer(place(entry) - 1, STR), goals)
    m.watched = m.TR
    return interrupt(m, resumption, goals)


def clean_up(m: Machine, resumption: Code) -> Code:
    """After a cut, run the cleanup goals whose choice points it removed."""
    due = pending = deref(m.cells, m.cells[CLEANUPS])
    while cleanup_level(m, pending) > level_of(m, m.B):
        pending = argument(m.cells, pending, 1)
    if pending == due:
        return resumption
    assign(m, CLEANUPS, pending)
    return interrupt(m, resumption, m.pair(CLEANUP, due, pending))


def interrupt(m: Machine, resumption: Code, goals: Cell) -> Code:
    """Call '$wake'(Goals, Registers), whose RESUME then carries on from `resumption`."""
    count = m.program.registers
    registers = m.structure(SAVED, count + 2)
    values = arguments(m.cells, registers)
    values[0], values[1] = small(level_of(m, m.B0)), small(cast(Size, m.predicate))
    for index in range(count):
        values[index + 2] = m.X[index]
    if resumption.live >= 0:
        push_frame(m, 2)
    m.CP = resumption
    m.X[0], m.X[1] = goals, registers
    return entry_of(m, m.program.obtain(SYSTEM, WAKE))


def resume(m: Machine, registers: Cell) -> Code:
    """Restore the registers that an interruption saved."""
    pop_frame(m)
    resumption = m.CP
    if resumption.live >= 0:
        pop_frame(m)
    values = arguments(m.cells, registers)
    m.B0 = cast(Choices, m.choices + small_value(values[0]))
    m.predicate = cast(Predicates, small_value(values[1]))
    for index in range(arity_of(functor_of(m.cells, registers)) - 2):
        m.X[index] = values[index + 2]
    return resumption
