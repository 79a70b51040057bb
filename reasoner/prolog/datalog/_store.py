"""All of a program's planned tables: a mirror of the facts, the rules that `planner.py` made, and when each one runs.

Rules are kept in the order of their strata, and the first that has news always runs next. So whatever a rule negates or
sums is complete by then, for every demand made of it. A call adds its bound arguments to a relation of demands, lets
the rules settle, and reads its rows:

    needs(a, Y)      demands of needs/bf: a      needs/bf: a b, a c, …      an index on the first column gives Y

Facts that change are noted at once, and their consequences are worked out at the next call. Anything that goes wrong,
and any change of the rules, throws the whole store away. It is only a cache.
"""

import cython
from cython import NULL, address, bint, cast, cclass, cfunc, declare, exceptval, final, inline, sizeof
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._memory import Vector, push, release
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Address, Bits, Bytes, Int, Ints, Size
from cython.cimports.reasoner.prolog.datalog._joins import (
    ABSENT, Fold, Joiner, Kind, Literal, Literals, Rule, Rules, defend, derive, suspect,
)  # fmt: skip
from cython.cimports.reasoner.prolog.datalog._rows import (
    MOST_COLUMNS, NO_WORD, SUSPECT, Indexes, Relations, add_row, append, cell_of, death_of, find_live,
    find_row, free_relation, group_for, index_on, kill, make_room, new_relation, row_at, word_of,
)  # fmt: skip
from cython.cimports.reasoner.prolog.machine._tables import Tabling
from cython.cimports.reasoner.prolog.runtime._arithmetic import RANDOM, function_for
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._copying import restore
from cython.cimports.reasoner.prolog.runtime._state import (
    FIXED_CELLS, Machine, count_step, cut_to, function_call, previous, push_choice,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._chains import Clauses, Links, Predicates, forever
from cython.cimports.reasoner.prolog.store._instructions import FAIL, Code, Instruction
from cython.cimports.reasoner.prolog.store._program import ADDED, Holder, Program, as_predicate, mark_atoms, shared
from cython.cimports.reasoner.syntax._cells import (
    REF, Area, Cell, argument, arity_of, deref, functor, known, place, points, small, small_value, tag,
    text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object, to_object

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.prolog.datalog._joins import Unplannable
from reasoner.syntax.known import KNOWN

ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
FAILING = declare(Code, shared(FAIL, 0))
UNCOUNTED = declare(Size, 0)
# Dead rows are never freed. With this many more dead than alive, the store starts afresh.
SPARE_DEAD = declare(Size, 1 << 14)
# Nor does a removal go on once it has killed this many rows and a quarter of all: computing afresh is quicker.
MANY_DEATHS = declare(Size, 1 << 12)
LAST_TICK = declare(Int, 1 << 30)
# Planning a rule, or mirroring this many facts, takes about as long as this many small calls as typed.
CALLS_IN_A_RULE = declare(Size, 30)
FACTS_IN_A_RULE = declare(Size, 1000)
# When this many stores in a row have ended before they paid for themselves, the rules are changing too often.
FEW_SHORT_LIVES = declare(Size, 3)
# abolish_all_tables/0 leaves a store of fewer bytes than this. It is up to date, and costs more to plan than to keep.
SMALL_STORE = declare(Size, 1 << 18)
# The calls that a predicate runs as typed after its plan has failed. It doubles with each failure.
FIRST_PENALTY = 1000
# Facts with variables are planned as rules, up to this many for a predicate.
MOST_OPEN_FACTS = 200

# The rows that answer a call: numbers from `at` to `end`, in the index's pool if there is an index.
Selection = cython.struct(relation=Relations, index=Indexes, at=Size, end=Size, pattern=Bits)
Selections = cython.typedef(cython.pointer(Selection))


class Afresh(Exception):
    """Keeping the tables up to date would cost more than making them again."""


@final
@cclass
class Instance:
    """A predicate's rows for the calls that bind the columns of `pattern`. With no `demands`, they are all its rows."""

    pattern: Bits
    demands: Relations
    rows: Relations


@final
@cclass
class Entry:
    """What the store knows of a predicate. `repeats` counts the further copies of a fact, by its row."""

    facts: Relations
    repeats: dict
    needs_facts: bint  # Some plan rests on its facts, or on its having none.
    is_counted: bint  # A count or a sum rests on each fact being there once.
    is_admitted: bint
    is_refused: bint
    instances: list
    refused_patterns: set

    def __init__(self):
        self.repeats, self.instances, self.refused_patterns = {}, [], set()


@final
@cclass
class Store(Joiner):
    """Relations and rules. The planner knows a relation by its number. `cost` counts the rules that it has read."""

    program: Program
    planner: object
    entries: dict
    relations: Vector
    rules: Vector
    pending: Vector  # A bit for each rule that has news.
    constants: Area
    bench: Machine  # A heap for looking at facts, outside any query.
    is_busy: bint
    is_retired: bint
    has_changes: bint
    is_sorted: bint
    calls: Size
    copied: Size
    cost = declare(Size, visibility="public")

    def __init__(self, program: Program):
        self.program, self.account, self.epoch = program, address(program.weight), 1
        self.entries, self.records, self.constants = {}, Area(program.atoms), Area(program.atoms)
        self.relations, self.rules, self.pending = Vector(), Vector(), Vector()

    def __dealloc__(self):
        for number in range(0 if self.relations is None else self.relations.size):
            free_relation(relation_at(self, number))
        for number in range(0 if self.rules is None else self.rules.size):
            release(rule_at(self, number))

    def watch(self, key: tuple):
        """From now on, a change to the predicate's rules or declarations ends this store."""
        entry_for(self, self.program.named(key[0], key[1], key[2]))

    def mirror(self, key: tuple, is_needed: bint) -> tuple:
        """The relation of the predicate's ground facts, and its other facts. Unless needed, an empty one is -1."""
        predicate = self.program.named(key[0], key[1], key[2])
        entry = entry_for(self, predicate)
        entry.needs_facts = True
        number: Size = -1
        open_facts = []
        link: Links = predicate.clauses.first
        while link != NULL or (is_needed and number < 0):
            if number < 0 and (is_needed or (link.clause.death == forever() and not link.clause.body)):
                number = self.relation(key[2], -1)
                entry.facts = relation_at(self, number)
                make_room(self, entry.facts, predicate.count)
                continue
            clause = link.clause
            if clause.death == forever() and not clause.body and not copy_fact(self, entry, clause, ADDED):
                if len(open_facts) == MOST_OPEN_FACTS:
                    raise Unplannable
                bench = bench_of(self)
                open_facts.append(to_object(bench, restore(bench, clause.cells, clause.size, clause.head), {}, 1 << 62))
            link = link.next
            self.copied += 1
            spend(self, 1)
        return number, open_facts

    def is_without_repeats(self, key: tuple) -> bool:
        """Whether each of its facts is there once. If so, the store ends when that changes."""
        entry = entry_for(self, self.program.named(key[0], key[1], key[2]))
        entry.is_counted = not entry.repeats
        return entry.is_counted

    def relation(self, arity: Size, level: Size) -> int:
        push(self.relations, cast(Size, new_relation(self, arity, level)))
        return self.relations.size - 1

    def size_of(self, number: Size) -> int:
        return relation_at(self, number).live

    def add_rule(self, level: Size, literals, constants: dict, folding: cython.int = 0, folded: cython.int = 0):
        """Each literal is (kind, relation, function, slots), and the last is the head."""
        rule = cast(Rules, self.enlarged(NULL, 0, sizeof(Rule) + len(literals) * sizeof(Literal)))
        push(self.rules, cast(Size, rule))
        rule.body, rule.count, rule.level, rule.is_fresh = cast(Literals, rule + 1), len(literals) - 1, level, True
        rule.head, rule.fold, rule.folded = rule.body + rule.count, cast(Fold, folding), folded
        literal = rule.body
        kind: cython.int
        slot: Size
        for kind, number, function, slots in literals:
            literal.kind, literal.function, literal.arity = cast(Kind, kind), function, len(slots)
            literal.relation = relation_at(self, number) if kind <= ABSENT else NULL
            for column, slot in enumerate(slots):
                literal.slots[column] = slot
                literal.mentions |= cast(Bits, slot >= 0) << max(slot, 0)
            literal += 1
        for slot, term in constants.items():
            bench = bench_of(self)
            cell = from_object(bench, term, {})
            push(self.constants, cell)
            rule.values[slot] = word_of(self, bench, cell, False)
            rule.constants |= cast(Bits, 1) << slot
        self.is_sorted = False

    def offer(self, key: tuple, pattern: Bits, demands: Size, rows: Size):
        """Let calls of the predicate use these relations. With no pattern, `demands` means nothing."""
        instance: Instance = Instance.__new__(Instance)
        instance.pattern, instance.rows = pattern, relation_at(self, rows)
        instance.demands = relation_at(self, demands) if pattern else NULL
        instances = entry_for(self, self.program.named(key[0], key[1], key[2])).instances
        instances.insert(len(instances) if pattern else 0, instance)


@cfunc
@inline
@exceptval(check=False)
def relation_at(store: Store, number: Size) -> Relations:
    return cast(Relations, store.relations.cells[number])


@cfunc
@inline
@exceptval(check=False)
def rule_at(store: Store, number: Size) -> Rules:
    return cast(Rules, store.rules.cells[number])


@cfunc
def entry_for(store: Store, predicate: Predicates) -> Entry:
    if store.is_retired:
        raise Afresh
    if predicate.mirror == NULL:
        entry = store.entries[cast(Size, predicate)] = Entry()
        predicate.mirror = cast(Address, entry)
    return cast(Entry, predicate.mirror)


@cfunc
def bench_of(store: Store) -> Machine:
    if store.bench is None:
        store.bench = Machine(store.program)
        store.bench.reset(Limits(memory=1 << 62))
    store.bench.size = FIXED_CELLS
    return store.bench


@cfunc
def copy_fact(store: Store, entry: Entry, clause: Clauses, change: cython.int) -> bint:
    """Add the fact to the mirror, or take it out. False if it has a variable."""
    words = declare(Int[32])
    facts = entry.facts
    head: Cell = 0
    for column in range(facts.arity):
        cell = argument(clause.cells, clause.head, column)
        if points(cell) and not head:
            head = restore(bench_of(store), clause.cells, clause.size, clause.head)
        elif store.bench is None:
            bench_of(store)
        cell = argument(store.bench.cells, head, column) if points(cell) else cell
        words[column] = word_of(store, store.bench, cell, change == ADDED)
        if words[column] == NO_WORD:
            return False
    if change == ADDED and add_row(store, facts, words):
        return True
    number = find_live(facts, words)
    if change == ADDED:
        entry.repeats[number] = entry.repeats.get(number, 0) + 1
    elif number not in entry.repeats:
        kill(store, facts, number)
    elif entry.repeats[number] > 1:
        entry.repeats[number] -= 1
    else:
        del entry.repeats[number]
    return True


@cfunc
@inline
@exceptval(check=False)
def give_news(store: Store, rule: Size) -> cython.void:
    store.pending.cells[rule >> 6] |= cast(Bits, 1) << (rule & 63)


@cfunc
@inline
@exceptval(check=False)
def wake_readers(store: Store, relation: Relations) -> cython.void:
    for at in range(relation.readers.size):
        give_news(store, relation.readers.items[at])


@cfunc
def sort_rules(store: Store) -> cython.int:
    """By stratum, and within one as the planner gave them. Then tell each relation who reads it."""
    order = sorted([(rule_at(store, at).level, at, store.rules.cells[at]) for at in range(store.rules.size)])
    store.pending.size = 0
    for _ in range(store.rules.size // 64 + 1):
        push(store.pending, 0)
    for number in range(store.relations.size):
        relation_at(store, number).readers.size = 0
    for number in range(store.rules.size):
        store.rules.cells[number] = order[number][2]
    for number in range(store.rules.size):
        rule = rule_at(store, number)
        give_news(store, number)
        for at in range(rule.count):
            if rule.body[at].kind < ABSENT:
                append(store, address(rule.body[at].relation.readers), number)
    store.is_sorted = True
    return 0


@cfunc
def settle(store: Store, end: Size) -> cython.int:
    """Run the rules before `end` until none has news, always the first that has."""
    word: Size = 0
    while word < store.pending.size:
        if not store.pending.cells[word]:
            word += 1
            continue
        number: Size = 64 * word + lowest_bit(store.pending.cells[word])
        if number >= end:
            break
        store.pending.cells[word] &= store.pending.cells[word] - 1
        relation = rule_at(store, number).head.relation
        before = relation.size
        derive(store, rule_at(store, number))
        if relation.size > before:
            wake_readers(store, relation)
            word = min(word, relation.readers.items[0] >> 6) if relation.readers.size else word
    return 0


@cfunc
def remove_unproved(store: Store, start: Size, end: Size) -> cython.int:
    """Kill the rows of one stratum that have lost all their proofs from older rows."""
    most = store.died + MANY_DEATHS + (store.born - store.died) // 4
    while True:
        before = store.died
        for number in range(start, end):
            suspect(store, rule_at(store, number))
        for number in range(start, end):
            if rule_at(store, number).head.relation.suspects.size:
                defend(store, rule_at(store, number))
        for number in range(start, end):
            relation = rule_at(store, number).head.relation
            for at in range(relation.suspects.size):
                if death_of(relation, relation.suspects.items[at])[0] == SUSPECT:
                    kill(store, relation, relation.suspects.items[at])
            relation.suspects.size = 0
        if store.died == before:
            return 0
        if store.died > most:
            raise Afresh


@cfunc
def catch_up(store: Store) -> cython.int:
    """Work out the consequences of the changes to the facts, a stratum at a time."""
    if 2 * store.died > store.born + SPARE_DEAD:
        raise Afresh
    start: Size = 0
    while start < store.rules.size:
        end = start
        while end < store.rules.size and rule_at(store, end).level == rule_at(store, start).level:
            give_news(store, end)
            end += 1
        remove_unproved(store, start, end)
        settle(store, end)
        start = end
    store.epoch += 1
    store.has_changes = False
    return 0


@final
@cclass
class Datalog(Holder):
    """The program's current store, and older ones that some call still has rows to take from.

    `patience` is the calls to run as typed before planning again; `penalties` has that for single predicates.
    """

    program: Program
    store: Store
    retired: list
    patience: Size
    short_lives: Size
    penalties: dict

    def __init__(self, program: Program):
        self.program, self.retired, self.penalties = program, [], {}
        program.holders.append(self)

    @cfunc
    @exceptval(check=False)
    def mark(self, marked: Bytes, count: Size) -> cython.void:
        if self.store is not None:
            mark_store(self.store, marked, count)
        if self.retired:
            drop_unread(self)
        for store in self.retired:
            mark_store(store, marked, count)

    @cfunc
    @exceptval(-1, check=False)
    def make_room(self) -> cython.int:
        return 0 if self.store is not None and self.store.is_busy else retire(self)

    @cfunc
    @exceptval(-1, check=False)
    def note(self, predicate: Predicates, clause: Clauses, change: cython.int) -> cython.int:
        store = self.store
        entry = cast(Entry, predicate.mirror)
        if clause == NULL or clause.body:
            cost = store.cost + store.copied // FACTS_IN_A_RULE
            self.short_lives = self.short_lives + 1 if CALLS_IN_A_RULE * cost > store.calls else 0
            self.patience = CALLS_IN_A_RULE * cost if self.short_lives > FEW_SHORT_LIVES else 0
            self.penalties.clear()
            return retire(self)
        if not entry.needs_facts:
            return 0
        store.has_changes = True
        try:
            if entry.facts != NULL and not store.is_busy and copy_fact(store, entry, clause, change):
                if not (entry.is_counted and entry.repeats) and 2 * store.died <= store.born + SPARE_DEAD:
                    return 0
        except (MemoryError, LimitReached):
            pass
        return retire(self)


@cfunc
@exceptval(check=False)
def mark_store(store: Store, marked: Bytes, count: Size) -> cython.void:
    """Every value comes from a fact, a demand or a rule, so derived rows need not be looked at."""
    mark_atoms(marked, count, store.records.cells, store.records.size)
    mark_atoms(marked, count, store.constants.cells, store.constants.size)
    for number in range(store.relations.size):
        relation = relation_at(store, number)
        for row in range(relation.size if relation.level < 0 else 0):
            for column in range(relation.arity):
                if not row_at(relation, row)[column] & 3:
                    marked[row_at(relation, row)[column] >> 2] = True


@cfunc
def retire(datalog: Datalog) -> cython.int:
    store, datalog.store = datalog.store, None
    if store is not None:
        for number in store.entries:
            as_predicate(number).mirror = NULL
        datalog.program.weight -= store.weight
        store.account, store.planner, store.is_retired = address(UNCOUNTED), None, True
        datalog.retired.append(store)
    return drop_unread(datalog) if datalog.retired else 0


@cfunc
def drop_unread(datalog: Datalog) -> cython.int:
    owners = cast(Tabling, datalog.program.tables).being_read()
    datalog.retired = [store for store in datalog.retired if id(store) in owners]
    return 0


@cfunc
def key_of(m: Machine) -> tuple:
    shape = m.predicate.functor
    return text_of(m.atoms, m.predicate.module), text_of(m.atoms, shape), arity_of(shape)


@cfunc
@inline
@exceptval(check=False)
def gather(words: Ints, pattern: Bits, key: Ints) -> cython.void:
    while pattern:
        key[0] = words[lowest_bit(pattern)]
        key += 1
        pattern &= pattern - 1


@cfunc
def instance_for(store: Store, m: Machine, entry: Entry, words: Ints, pattern: Bits) -> Instance:
    """One that is complete for this call: any that has met its demand before, or else the one for its pattern."""
    key = declare(Int[32])
    instance: Instance
    exact: Instance = None
    for instance in entry.instances:
        if not instance.pattern & ~pattern:
            gather(words, instance.pattern, key)
            if not instance.pattern or find_row(instance.demands, key) >= 0:
                return instance
            exact = instance if instance.pattern == pattern else exact
    if exact is None:
        if pattern in entry.refused_patterns or not store.planner.plan(key_of(m), pattern):
            entry.refused_patterns.add(pattern)
            return None
        for instance in entry.instances:
            exact = instance if instance.pattern == pattern else exact
    if not store.is_sorted:
        sort_rules(store)
    if exact.pattern:
        gather(words, exact.pattern, key)
        add_row(store, exact.demands, key)
        wake_readers(store, exact.demands)
    store.poll()
    store.counts_steps = True
    settle(store, store.rules.size)
    store.counts_steps = False
    return exact


@cfunc
def look_up(store: Store, m: Machine, selection: Selections) -> bint:
    """Select the rows for the call in the registers. False if it is not plain Datalog."""
    words, key = declare(Int[32]), declare(Int[32])
    entry = entry_for(store, m.predicate)
    if not entry.is_admitted:
        if store.planner is None:
            store.planner = store.program.host.planner(store)
        entry.is_admitted, entry.is_refused = True, not store.planner.admit(key_of(m))
        if entry.is_refused:
            return False
    pattern: Bits = 0
    arity = arity_of(m.predicate.functor)
    for column in range(arity):
        cell = m.X[column] = deref(m.cells, m.X[column])
        if tag(cell) != REF:
            words[column] = word_of(store, m, cell, False)
            pattern |= cast(Bits, 1) << column
            if words[column] == NO_WORD:
                return False
        elif m.has_attributes and is_attributed(m.cells, place(cell), ATTRIBUTED):
            return False
    if store.tick > LAST_TICK:
        raise Afresh
    if store.has_changes:
        catch_up(store)
    instance = instance_for(store, m, entry, words, pattern)
    if instance is None:
        return False
    rows = instance.rows
    selection[0] = Selection(rows, NULL, 0, rows.size, pattern)
    if pattern + 1 == cast(Bits, 1) << arity:
        selection.end = find_live(rows, words) + 1
        selection.at = max(selection.end - 1, 0)
    elif pattern:
        gather(words, pattern, key)
        selection.index = index_on(store, rows, pattern)
        group = group_for(rows, selection.index, key)
        selection.at, selection.end = group.start, cast(Size, group.start) + group.count
    return True


@cfunc
def select(m: Machine, selection: Selections) -> Store:
    """The store that has the call's rows; or None, if the call is to run as typed."""
    predicate, program = m.predicate, m.program
    if predicate.mirror != NULL and cast(Entry, predicate.mirror).is_refused:
        return None
    if predicate.moded or predicate.meta or arity_of(predicate.functor) > MOST_COLUMNS:
        return None
    if program.datalog is None:
        program.datalog = Datalog(program)
    datalog = cast(Datalog, program.datalog)
    if (datalog.patience or datalog.penalties) and must_wait(datalog, predicate):
        return None
    while True:
        if datalog.store is None:
            datalog.store = Store(program)
        store = datalog.store
        if store.is_busy:
            return None  # A slow query has paused in the middle of it.
        was_new: bint = not store.calls
        store.calls += 1
        store.is_busy, store.machine = True, m
        try:
            return store if look_up(store, m, selection) else None
        except BaseException as error:
            if datalog.store is store:
                retire(datalog)
            is_full = isinstance(error, LimitReached) and error.limit == "memory"
            # Planning has a cost before the first answer, which a short timeout must not meet at every call.
            if isinstance(error, Unplannable) or (was_new and isinstance(error, (LimitReached, Afresh))):
                penalty = 2 * datalog.penalties.get(cast(Size, predicate), [0, FIRST_PENALTY // 2])[1]
                datalog.penalties[cast(Size, predicate)] = [penalty, penalty]
            if not (is_full or isinstance(error, (Afresh, Unplannable))):
                raise
            if was_new or isinstance(error, Unplannable):
                return None
        finally:
            store.is_busy, store.machine, m.predicate = False, None, predicate


@cfunc
def must_wait(datalog: Datalog, predicate: Predicates) -> bint:
    if datalog.patience:
        datalog.patience -= 1
        return True
    penalty = datalog.penalties.get(cast(Size, predicate))
    if penalty is None or not penalty[0]:
        return False
    penalty[0] -= 1
    return True


@cfunc
@inline
@exceptval(check=False)
def number_at(index: Indexes, at: Size) -> Size:
    return at if index == NULL else index.pool.items[at]


@cfunc
@inline
@exceptval(check=False)
def next_seen(relation: Relations, index: Indexes, at: Size, end: Size, epoch: Size) -> Size:
    """A call sees the rows that were alive when it began."""
    while relation.deaths.size and at < end and death_of(relation, number_at(index, at))[0] < epoch:
        at += 1
    return at


@cfunc
@inline
def take_row(store: Store, m: Machine, relation: Relations, number: Size, pattern: Bits) -> Code:
    for column in range(relation.arity):
        if not pattern >> column & 1:
            word = row_at(relation, number)[column]
            cell = cell_of(store, m, word)
            if not (unify(m, m.X[column], cell) if word & 3 == 2 else unify_constant(m, m.X[column], cell)):
                return FAILING
    return m.CP


def answer_planned(m: Machine) -> Code:
    """Begin the call of a tabled predicate, if it is plain Datalog. Otherwise NULL."""
    selection: Selection
    store = select(m, address(selection))
    if store is None:
        return NULL
    relation, index, end = selection.relation, selection.index, selection.end
    first = next_seen(relation, index, selection.at, end, store.epoch)
    if first == end:
        return FAILING
    following = next_seen(relation, index, first + 1, end, store.epoch)
    if following < end:
        extra = m.X + relation.arity
        extra[0], extra[1] = small(cast(Size, relation)), small(cast(Size, index))
        extra[2], extra[3] = small(end), small(selection.pattern)
        m.program.registers = max(m.program.registers, relation.arity + 4)
        choice = push_choice(m, address(NEXT_ROW), relation.arity + 4)
        choice.owner, choice.cursor.answer, choice.memo.generation = cast(Address, store), following, store.epoch
    return take_row(store, m, relation, number_at(index, first), selection.pattern)


@cfunc
def next_row(m: Machine) -> Code:
    choice = m.B
    store = cast(Store, choice.owner)
    extra = m.X + choice.arity - 4
    relation, index = cast(Relations, small_value(extra[0])), cast(Indexes, small_value(extra[1]))
    at, end = choice.cursor.answer, small_value(extra[2])
    count_step(m)
    choice.cursor.answer = next_seen(relation, index, at + 1, end, choice.memo.generation)
    if choice.cursor.answer == end:
        cut_to(m, previous(choice))
    return take_row(store, m, relation, number_at(index, at), small_value(extra[3]))


NEXT_ROW = declare(Instruction, function_call(next_row))


def count_planned(m: Machine) -> Size:
    """The number of answers of the call in the registers; or -1 if it is not plain Datalog, or repeats a variable."""
    selection: Selection
    for column in range(min(arity_of(m.predicate.functor), MOST_COLUMNS)):
        m.X[column] = deref(m.cells, m.X[column])
        for earlier in range(column if tag(m.X[column]) == REF else 0):
            if m.X[earlier] == m.X[column]:
                return -1
    store = select(m, address(selection))
    if store is None:
        return -1
    relation = selection.relation
    if not (relation.deaths.size and selection.pattern):
        return selection.end - selection.at if selection.pattern else relation.live
    count: Size = 0
    for at in range(selection.at, selection.end):
        count += death_of(relation, number_at(selection.index, at))[0] >= SUSPECT
    return count


def function_number(name: str, arity: Size) -> int:
    """The arithmetic function of this name, or 0 if there is none whose value depends only on its arguments."""
    number = function_for(functor(known(name), arity)) if name in KNOWN else 0
    return 0 if number == RANDOM else number


def abolish_plans(program: Program) -> cython.int:
    datalog = cast(Datalog, program.datalog)
    is_large: bint = datalog is not None and datalog.store is not None and datalog.store.weight > SMALL_STORE
    return datalog.make_room() if is_large else 0


def forget_plans(program: Program):
    """In a forked child, where a query that was in the middle of the store will never go on."""
    if program.datalog is not None:
        retire(cast(Datalog, program.datalog))
