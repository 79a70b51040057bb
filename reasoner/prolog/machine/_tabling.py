"""Tabled evaluation: SLG resolution with local scheduling. `library/system/tabling.pl` has the control around it.

The first call of a variant is its *generator*: it runs the clauses, and stores each answer and fails. A call that meets
an incomplete table becomes a *consumer*: its frames, up to the nearest generator's, are recorded, and it fails. Once a
generator's clauses are exhausted, and it depends on no older incomplete table, it resumes consumers until none has an
answer left to take. Then its table, and all newer ones, are complete.

A cut still to come in a consumer's frames would commit to "no answers" before they are known, and is an error.

`_answers.py` stores and reads answers, `_delays.py` has negation, and `_suffixes.py` spares long lists from being
copied. A call that is plain Datalog does not come here: `datalog/` answers it.

SLG resolution is Chen and Warren's, 1996. Copying a consumer's frames, and not freezing the stacks, is close to tabling
by delimited control (Desouter and others, 2015).

    path(X, Y) :- path(X, Z), edge(Z, Y).      path(a, Y) is the generator. Its first goal is a variant of it, and so
    path(X, Y) :- edge(X, Y).                  a consumer, which is resumed at edge(Z, Y) with each answer for Z.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, inline
from cython.cimports.reasoner.core.native._intrinsics import count_bits
from cython.cimports.reasoner.core.native._memory import pop, push
from cython.cimports.reasoner.core.native._types import Bits, Size
from cython.cimports.reasoner.prolog.compiler._database import strip_module
from cython.cimports.reasoner.prolog.datalog._answering import answer_planned, count_planned
from cython.cimports.reasoner.prolog.datalog._store import abolish_plans
from cython.cimports.reasoner.prolog.machine._answers import (
    conditions, earlier_answer, is_generator, join_leaders, new_answer, next_live, not_stratified, record_from,
    replace_answer, set_conditions, table_in, tabling_of, take, vector,
)  # fmt: skip
from cython.cimports.reasoner.prolog.machine._calls import entry_of, push_frame
from cython.cimports.reasoner.prolog.machine._delays import (
    decide, is_certain, negate, new_doubts, no_conditions, only_true, rely_on, unless_doubted, wavers,
)  # fmt: skip
from cython.cimports.reasoner.prolog.machine._suffixes import packed, packed_if_shared, share, unpacked
from cython.cimports.reasoner.prolog.machine._tables import Consumers, Tables, Tabling, add_consumer, answer_size
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._copying import restore
from cython.cimports.reasoner.prolog.runtime._errors import register, register_code
from cython.cimports.reasoner.prolog.runtime._state import (
    CATCHING, FIXED_CELLS, SHARED_LISTS, Machine, count_step, cut_to, frame_of, function_call, previous, push_choice,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._chains import Predicates
from cython.cimports.reasoner.prolog.store._instructions import (
    FAIL, GREATER, LESS, POP_CATCH, SELECT_CHAIN, TO_CALL, TRACKED_SLOTS, TRUST, Code, Instruction, is_level,
)  # fmt: skip
from cython.cimports.reasoner.prolog.store._program import (
    DEFINED, INLINE, REDECLARED, TABLED, Program, as_predicate, shared,
)  # fmt: skip
from cython.cimports.reasoner.syntax._cells import (
    LIS, NIL, REF, STR, Cell, Cells, argument, arguments, arity_of, deref, functor, functor_of, is_callable, known,
    name_of, place, small, small_value, tag,
)  # fmt: skip

USER = declare(Cell, known("user"))
# In place of a caller's variables: it wants the table's negation.
NEGATED = declare(Cell, known("\\+"))
# The keys in `Program.dependents` for the tables that last for one query, and those that may call anything.
EACH_QUERY, ANY_CHANGE = 0, 1
ANSWER = declare(Cell, known("$answer"))
SAVED = declare(Cell, known("$saved"))
CONS = declare(Cell, known("[|]"))
ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
FAILING = declare(Code, shared(FAIL, 0))


@cfunc
def call_tabled(m: Machine) -> Code:
    """Enter a tabled predicate."""
    code = answer_planned(m)
    return code if code != NULL else enter_table(m, False)


@cfunc
def outdate(program: Program, cause) -> cython.int:
    dependents = program.dependents.get(cause)
    for number in program.host.dependents_of(cause) if dependents is None else dependents:
        as_predicate(number).version += 1
    return 0


@cfunc
def heed_changes(program: Program) -> cython.int:
    """Give a new version to each tabled predicate that depends on something that has changed."""
    program.era += program.stale_tables
    for index in range(program.dirty.size):
        cast(Predicates, program.dirty.cells[index]).is_dirty = False
        outdate(program, program.dirty.cells[index])
    if program.new_query:
        outdate(program, EACH_QUERY)
    if program.any_change:
        outdate(program, ANY_CHANGE)
    program.dirty.size = 0
    program.stale_tables = program.outdated = program.new_query = program.any_change = False
    return cast(Tabling, program.tables).drop_stale()


@cfunc
def enter_table(m: Machine, is_negated: bint) -> Code:
    """The call becomes the generator of a new table, a consumer of an incomplete one, or a reader."""
    predicate, program, tabling = m.predicate, m.program, tabling_of(m)
    if program.stale_reach or program.grown:
        program.host.watch_tables()
    if (program.outdated or program.stale_tables) and not tabling.stack.size:
        heed_changes(program)
    program.epoch += not program.evaluating
    arity = arity_of(predicate.functor)
    modes = predicate.moded
    moded: Size = count_bits(modes)
    is_packed: bint = False
    for index in range(arity):
        given = deref(m.cells, m.X[index])
        if tag(given) == LIS and (index >= 64 or not modes >> index & 1):
            m.X[index] = packed(m, given)
            is_packed |= m.X[index] != given
    m.scratch.size = 0
    push(m.scratch, small(cast(Size, predicate)))
    for index in range(arity):
        if index >= 64 or not modes >> index & 1:
            push(m.scratch, m.X[index])
    record_from(m, 0)
    table = tabling.reading = tabling.table_for(m, predicate, moded)
    table.packs = is_packed and not moded
    wanted = vector(m, moded)
    if is_negated:
        return negate(m, table) if table.position != -2 else generate(m, table, wanted, modes, True)
    values = arguments(m.cells, wanted) + m.queue.size
    for index in range(min(arity, 64) if moded else 0):
        if modes >> index & 1:
            values[0] = m.X[index]
            values += 1
    if table.position != -2:
        for index in range(arity if table.has_packed else 0):
            share(m, m.X[index])
        return consume(m, table, wanted)
    return generate(m, table, wanted, modes, False)


@cfunc
def generate(m: Machine, table: Tables, wanted: Cell, modes: Bits, is_negated: bint) -> Code:
    """The clauses run with new variables for the aggregated arguments, whatever the caller has there."""
    tabling = tabling_of(m)
    if not tabling.stack.size:
        tabling.owner, m.program.evaluating = m, True
    table.position = tabling.stack.size
    table.first_work = table.next_work = tabling.work.size
    push(tabling.stack, cast(Cell, table))
    push(tabling.leaders, table.position)
    if tabling.owner is not m:
        # If this inner query stops early, nothing else would take its tables off the stack.
        tabling.finish(table.position, False)
        not_stratified(m, table)
    found = vector(m, table.moded) if modes else wanted
    arity = arity_of(table.predicate.functor)
    goal = m.structure(ANSWER, arity)
    fresh = arguments(m.cells, found) + m.queue.size
    for index in range(arity):
        aggregated: bint = index < 64 and modes >> index & 1
        arguments(m.cells, goal)[index] = fresh[0] if aggregated else m.X[index]
        fresh += aggregated
    for index in range(0 if m.program.long_lists is None else arity):
        share(m, arguments(m.cells, goal)[index])
        given = unpacked(m, arguments(m.cells, goal)[index])
        arguments(m.cells, goal)[index] = given
    m.X[0], m.X[1], m.X[2], m.X[3] = small(cast(Size, table)), NEGATED if is_negated else wanted, found, goal
    return entry_of(m, m.program.generator)


@cfunc
def run_clauses(m: Machine) -> Code:
    """'$clauses'(Table, Goal)."""
    m.predicate = table_in(m, m.X[0]).predicate
    set_conditions(m, NIL)
    goal = deref(m.cells, m.X[1])
    for index in range(arity_of(m.predicate.functor)):
        m.X[index] = arguments(m.cells, goal)[index]
    return shared(SELECT_CHAIN, TO_CALL)


@cfunc
def consume_call(m: Machine) -> Code:
    """'$consume'(Table, Pattern)."""
    table, wanted = table_in(m, m.X[0]), deref(m.cells, m.X[1])
    return negate(m, table) if wanted == NEGATED else consume(m, table, wanted)


@cfunc
@inline
def deliver(m: Machine, table: Tables, offset: Size, wanted: Cell) -> Code:
    """Go on with the answer at this offset, if it fits."""
    if not take(m, table, offset, wanted):
        return FAILING
    return m.CP if table.doubts == NULL else rely_on(m, table, offset)


@cfunc
def consume(m: Machine, table: Tables, wanted: Cell) -> Code:
    if table.position >= 0:
        return suspend(m, table, wanted)
    tabling_of(m).reading = table
    first = next_live(table, 0)
    if first == table.size:
        return FAILING
    following = next_live(table, first + answer_size(table.answers[first]))
    if following < table.size:
        m.X[0] = wanted
        choice = push_choice(m, address(NEXT_ANSWER), 1)
        choice.owner, choice.cursor.answer = table, following
    return deliver(m, table, first, wanted)


@cfunc
def next_answer(m: Machine) -> Code:
    table, offset = cast(Tables, m.B.owner), m.B.cursor.answer
    count_step(m)
    m.B.cursor.answer = next_live(table, offset + answer_size(table.answers[offset]))
    if m.B.cursor.answer == table.size:
        tabling_of(m).reading = table
        cut_to(m, previous(m.B))
    return deliver(m, table, offset, m.X[0])


@cfunc
def suspend(m: Machine, table: Tables, wanted: Cell) -> Code:
    """Record the running call's continuation as a consumer of this table."""
    tabling, scratch, frames = tabling_of(m), m.scratch, m.work
    floor = frames.size
    E, CP = m.E, m.CP
    while True:
        if not frame_of(E).back:
            not_stratified(m, table)
        push(frames, cast(Cell, E))
        push(frames, cast(Cell, CP))
        if is_generator(CP):
            break
        E, CP = E - frame_of(E).back, frame_of(E).CP
    catches = bindings_by_catch(m, E)
    scratch.size = 0
    push(scratch, wanted)
    push(scratch, catches)
    push(scratch, conditions(m))
    while frames.size > floor:
        CP = cast(Code, pop(frames))
        E = cast(Cells, pop(frames))
        push(scratch, small(cast(Size, CP)))
        push(scratch, small(frame_of(E).slots))
        for slot in range(cast(Size, frame_of(E).slots)):
            if slot >= TRACKED_SLOTS or CP.live >> slot & 1:
                value = deref(m.cells, E[-3 - slot])
                if is_level(value) or (tag(value) == STR and name_of(functor_of(m.cells, value)) == SAVED):
                    not_stratified(m, table)
                push(scratch, E[-3 - slot])
    roots = scratch.size
    set_bindings(m, catches, False)
    try:
        for index in range(roots if m.cells[SHARED_LISTS] != NIL else 0):
            value = deref(m.cells, scratch.cells[index])
            if tag(value) == LIS:
                scratch.cells[index] = packed_if_shared(m, value)
        record_from(m, 0)
    finally:
        set_bindings(m, catches, True)
    join_leaders(tabling, table)
    consumer = add_consumer(m, table, roots)
    if table.size:
        push(tabling.work, cast(Cell, consumer))
    else:
        consumer.next_idle, table.idle = table.idle, consumer
    return FAILING


@cfunc
def bindings_by_catch(m: Machine, outermost: Cells) -> Cell:
    """For each catch/3 that is running above this frame, outermost first, the list of [Variable|Value] that it undoes.

    A consumer is recorded without those bindings, and makes them again inside its catches when it is resumed.
    """
    catches: Cell = NIL
    choice, E, top = m.B, m.E, m.TR
    while choice.top > outermost:
        if choice.role == CATCHING and choice.alternative.op == TRUST and choice.E > outermost:
            while E > choice.E:
                E -= frame_of(E).back
            if E == choice.E:
                bindings: Cell = NIL
                for index in range(choice.TR, top):
                    entry = m.trail[index]
                    if tag(entry) == REF and FIXED_CELLS <= place(entry) < choice.H:
                        if not is_attributed(m.cells, place(entry), ATTRIBUTED):
                            bindings = m.pair(CONS, m.pair(CONS, entry, m.cells[place(entry)]), bindings)
                catches, top = m.pair(CONS, bindings, catches), choice.TR
        choice = previous(choice)
    return catches


@cfunc
@cython.exceptval(check=False)
def set_bindings(m: Machine, catches: Cell, bound: bint) -> cython.void:
    """Lift the bindings that `bindings_by_catch` listed, or put them back. The trail is left as it is."""
    while catches != NIL:
        bindings = arguments(m.cells, catches)[0]
        while bindings != NIL:
            binding = arguments(m.cells, arguments(m.cells, bindings)[0])
            m.cells[place(binding[0])] = binding[1] if bound else binding[0]
            bindings = arguments(m.cells, bindings)[1]
        catches = arguments(m.cells, catches)[1]


@cfunc
def enter_catches(m: Machine, catches: Cell) -> cython.int:
    """Give each catch/3 among a consumer's frames its choice point again, so that it guards the next answer."""
    frames = m.work
    floor = frames.size
    E, CP = m.E, m.CP
    while not is_generator(CP):
        if CP.op == POP_CATCH:
            push(frames, cast(Cell, E))
            push(frames, cast(Cell, CP))
        E, CP = E - frame_of(E).back, frame_of(E).CP
    while frames.size > floor:
        handler = cast(Code, pop(frames))
        while handler.op != TRUST:
            handler += 1
        choice = push_choice(m, handler, 0)
        choice.E, choice.role, choice.memo.bag = cast(Cells, pop(frames)), CATCHING, m.bag
        bindings = argument(m.cells, catches, 0)
        while bindings != NIL:
            binding = argument(m.cells, bindings, 0)
            unify(m, arguments(m.cells, binding)[0], arguments(m.cells, binding)[1])
            bindings = argument(m.cells, bindings, 1)
        catches = argument(m.cells, catches, 1)
    return 0


@cfunc
def start_work(m: Machine) -> Code:
    """'$work'(Table) resumes consumers for as long as the table leads, and then fails."""
    push_choice(m, address(NEXT_CONSUMER), 0).owner = table_in(m, m.X[0])
    return next_consumer(m)


@cfunc
def next_consumer(m: Machine) -> Code:
    """Resume a consumer that has an answer still to take, or else complete the tables."""
    tabling, table = tabling_of(m), cast(Tables, m.B.owner)
    work = tabling.work
    while table.next_work < work.size and not work.cells[table.next_work]:
        table.next_work += 1
    leads: bint = table.position >= 0 and tabling.leaders.cells[tabling.leaders.size - 1] == table.position
    if not leads or table.next_work == work.size:
        cut_to(m, previous(m.B))
        if leads:
            work.size = table.first_work
            if m.program.wavering:
                decide(m, table.position)
            tabling.finish(table.position, True)
        return FAILING
    consumer = cast(Consumers, work.cells[table.next_work])
    work.cells[table.next_work] = 0
    index: Size = place(restore(m, consumer.cells, consumer.size, 0))
    end = index + consumer.roots
    m.X[0], m.X[1] = m.cells[index], m.cells[index + 1]
    set_conditions(m, m.cells[index + 2])
    index += 3
    while index < end:
        CP, slots = cast(Code, small_value(m.cells[index])), small_value(m.cells[index + 1])
        index += 2
        push_frame(m, slots + 2)
        m.CP = CP
        for slot in range(slots):
            if slot >= TRACKED_SLOTS or CP.live >> slot & 1:
                m.E[-3 - slot] = unpacked(m, m.cells[index])
                index += 1
    push_choice(m, address(NEXT_FOR_CONSUMER), 2).owner = consumer
    return next_for_consumer(m)


@cfunc
def next_for_consumer(m: Machine) -> Code:
    consumer = cast(Consumers, m.B.owner)
    table = consumer.table
    offset = next_live(table, consumer.cursor)
    count_step(m)
    if offset == table.size:
        consumer.cursor = offset
        consumer.next_idle, table.idle = table.idle, consumer
        cut_to(m, previous(m.B))
        return FAILING
    consumer.cursor = offset + answer_size(table.answers[offset])
    if m.X[1] != NIL:
        enter_catches(m, m.X[1])
    return deliver(m, table, offset, m.X[0])


@cfunc
def callee(m: Machine, goal: Cell) -> Predicates:
    """The goal's predicate if it is tabled, with no modes. Then the registers get its arguments."""
    module: Cell = USER
    goal = strip_module(m.cells, m.size, goal, address(module))
    predicate = m.program.find(module, functor_of(m.cells, goal)) if is_callable(goal) else NULL
    if predicate != NULL and not predicate.flags & DEFINED:
        predicate = predicate.target
    if predicate == NULL or not predicate.flags & TABLED or predicate.moded or predicate.meta:
        return NULL
    arity = arity_of(predicate.functor)
    for index in range(arity):
        m.X[index] = arguments(m.cells, goal)[index]
    m.program.registers = max(m.program.registers, arity)
    return predicate


@cfunc
def negate_call(m: Machine) -> Code:
    """'$negate'(Goal)."""
    predicate = callee(m, m.X[0])
    if predicate == NULL and not tabling_of(m).stack.size:
        return entry_of(m, m.program.system("$negate_plainly", 1))
    m.predicate = m.program.system("$negated", 1) if predicate == NULL else predicate
    return enter_table(m, True)


@cfunc
def count_call(m: Machine) -> Code:
    """'$count_planned'(Goal, Count) fails unless the goal is one call of plain Datalog."""
    result = m.X[1]
    predicate = callee(m, m.X[0])
    if predicate == NULL:
        return FAILING
    m.predicate = predicate
    count = count_planned(m)
    return m.CP if count >= 0 and unify_constant(m, result, small(count)) else FAILING


@cfunc
def abandon(m: Machine, a: Cells) -> cython.int:
    """An exception is leaving this table's generator. Older tables that were mixed up with it are not kept either."""
    tabling, table = tabling_of(m), table_in(m, a[0])
    if table.position >= 0:
        if tabling.leaders.cells[tabling.leaders.size - 1] >= table.position:
            tabling.work.size = table.first_work
        else:
            tabling.spoiled = True
        tabling.finish(table.position, False)
    return 1


@cfunc
def drop_tables(m: Machine, a: Cells) -> cython.int:
    m.program.stale_tables = True
    abolish_plans(m.program)
    if not tabling_of(m).stack.size:
        tabling_of(m).made = tabling_of(m).count
        heed_changes(m.program)
    return 1


TABLED_ENTRY = declare(Instruction, function_call(call_tabled))
RUN_CLAUSES = declare(Instruction, function_call(run_clauses))
CONSUME = declare(Instruction, function_call(consume_call))
NEGATE = declare(Instruction, function_call(negate_call))
UNLESS_DOUBTED = declare(Instruction, function_call(unless_doubted))
COUNT = declare(Instruction, function_call(count_call))
START_WORK = declare(Instruction, function_call(start_work))
NEXT_ANSWER = declare(Instruction, function_call(next_answer))
NEXT_CONSUMER = declare(Instruction, function_call(next_consumer))
NEXT_FOR_CONSUMER = declare(Instruction, function_call(next_for_consumer))


def make_tabled(program: Program, key: tuple, modes: Size, better: str):
    """`modes` has a bit for each aggregated argument. `better` is "min" or "max" when that is the only one's mode."""
    predicate = program.named(key[0], key[1], key[2])
    program.define(predicate)
    program.announce(predicate, NULL, REDECLARED)
    predicate.flags |= TABLED
    predicate.better = LESS if better == "min" else GREATER if better == "max" else 0
    predicate.moded = modes
    program.changed(predicate)
    program.stale_reach = program.stale_tables = True


def set_tables_aside(program: Program):
    """A query is pausing, and takes the tables with it. Those that run meanwhile get others."""
    kept = program.tables, program.evaluating
    program.writer = None  # The query may be in the middle of a term with it.
    if not program.spare_tables:
        program.spare_tables.append(Tabling(program))
        program.holders.append(program.spare_tables[0])
    program.tables, program.evaluating = program.spare_tables.pop(), False
    return kept


def take_tables_back(program: Program, kept: tuple):
    cast(Tabling, program.tables).drop_stale()
    program.spare_tables.append(program.tables)
    program.tables, program.evaluating = kept


def install(program: Program):
    program.tables = Tabling(program)
    program.holders.append(program.tables)
    program.tabled_entry = address(TABLED_ENTRY)
    program.generator = program.system("$generate", 4)
    register_code(program, "$clauses", 2, address(RUN_CLAUSES))
    register_code(program, "$consume", 2, address(CONSUME))
    register_code(program, "$work", 1, address(START_WORK))
    register_code(program, "$negate", 1, address(NEGATE))
    register_code(program, "$count_planned", 2, address(COUNT))
    register_code(program, "$unless_doubted", 2, address(UNLESS_DOUBTED))
    register(program, "$new_doubts", 1, new_doubts, 0)
    register(program, "$no_conditions", 0, no_conditions, 0)
    register(program, "$is_certain", 2, is_certain, INLINE)
    register(program, "$wavers", 1, wavers, 0)
    register(program, "$only_true", 0, only_true, 0)
    register(program, "$new_answer", 2, new_answer, INLINE)
    register(program, "$earlier_answer", 3, earlier_answer, INLINE)
    register(program, "$replace_answer", 2, replace_answer, INLINE)
    register(program, "$abandon", 1, abandon, INLINE)
    register(program, "abolish_all_tables", 0, drop_tables, 0)
