"""All of a program's planned tables: a mirror of the facts, the rules that `planner.py` made, and when each one runs.

Rules are kept in the order of their strata, and the first that has news always runs next. So whatever a rule negates or
sums is complete by then, for every demand made of it. `_answering.py` makes the demands, and reads the rows.

Facts that change are noted at once, and their consequences are worked out at the next call. Anything that goes wrong,
and any change of the rules, throws the whole store away. It is only a cache.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, exceptval, inline, sizeof
from cython.cimports.reasoner.core.native._intrinsics import lowest_bit
from cython.cimports.reasoner.core.native._memory import Vector, push, release
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Address, Bits, Bytes, Int, Size
from cython.cimports.reasoner.prolog.datalog._joins import (
    ABSENT, Fold, Joiner, Kind, Literal, Literals, Rule, Rules, defend, derive, suspect,
)  # fmt: skip
from cython.cimports.reasoner.prolog.datalog._rows import (
    NO_WORD, SUSPECT, Relations, add_row, append, death_of, find_live, free_relation, kill, make_room, new_relation,
    row_at, word_of,
)  # fmt: skip
from cython.cimports.reasoner.prolog.machine._tables import Tabling
from cython.cimports.reasoner.prolog.runtime._arithmetic import RANDOM, function_for
from cython.cimports.reasoner.prolog.runtime._copying import restore
from cython.cimports.reasoner.prolog.runtime._state import FIXED_CELLS, Machine
from cython.cimports.reasoner.prolog.store._chains import Clauses, Links, Predicates, forever
from cython.cimports.reasoner.prolog.store._program import ADDED, Holder, Program, as_predicate, mark_atoms
from cython.cimports.reasoner.syntax._cells import Area, Cell, argument, functor, known, points
from cython.cimports.reasoner.syntax._objects import from_object, to_object

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.prolog.datalog._joins import Unplannable
from reasoner.syntax.known import KNOWN

UNCOUNTED = declare(Size, 0)
# Dead rows are never freed. With this many more dead than alive, the store starts afresh.
SPARE_DEAD = declare(Size, 1 << 14)
# Nor does a removal go on once it has killed this many rows and a quarter of all: computing afresh is quicker.
MANY_DEATHS = declare(Size, 1 << 12)
# Planning a rule, or mirroring this many facts, takes about as long as this many small calls as typed.
CALLS_IN_A_RULE = declare(Size, 30)
FACTS_IN_A_RULE = declare(Size, 1000)
# When this many stores in a row have ended before they paid for themselves, the rules are changing too often.
FEW_SHORT_LIVES = declare(Size, 3)
# abolish_all_tables/0 leaves a store of fewer bytes than this. It is up to date, and costs more to plan than to keep.
SMALL_STORE = declare(Size, 1 << 18)
# Facts with variables are planned as rules, up to this many for a predicate.
MOST_OPEN_FACTS = 200


class Afresh(Exception):
    """Keeping the tables up to date would cost more than making them again."""


class Instance:
    """A predicate's rows for the calls that bind the columns of `pattern`. With no `demands`, they are all its rows."""


class Entry:
    """What the store knows of a predicate. `repeats` counts the further copies of a fact, by its row."""

    def __init__(self):
        self.repeats, self.instances, self.refused_patterns = {}, [], set()


class Store(Joiner):
    """Relations and rules. The planner knows a relation by its number. `cost` counts the rules that it has read."""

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


def wake_readers(store: Store, relation: Relations) -> cython.void:
    for at in range(relation.readers.size):
        give_news(store, relation.readers.items[at])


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


class Datalog(Holder):
    """The program's current store, and older ones that some call still has rows to take from.

    `patience` is the calls to run as typed before planning again; `penalties` has that for single predicates.
    """

    def __init__(self, program: Program):
        self.program, self.retired, self.penalties = program, [], {}
        program.holders.append(self)

    def mark(self, marked: Bytes, count: Size) -> cython.void:
        if self.store is not None:
            mark_store(self.store, marked, count)
        if self.retired:
            drop_unread(self)
        for store in self.retired:
            mark_store(store, marked, count)

    def make_room(self) -> cython.int:
        return 0 if self.store is not None and self.store.is_busy else retire(self)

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
