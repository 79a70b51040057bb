"""Running one rule: choosing the order of its joins, and the nested loops.

Evaluation is semi-naive (Bancilhon, 1986): a run starts from the rows of one literal that the rule has not yet seen.
The rest of the body is ordered afresh each time, greedily, by how many rows each literal gives for what is bound:

    path(X, Y) :- path(X, Z), edge(Z, Y).        new path(X, Z) → edge by Z        new edge(Z, Y) → path by Z

Removal is delete-and-rederive (Gupta, Mumick and Subrahmanian, 1993), with one more step. `suspect` finds the rows that
have lost a proof. `defend` keeps those that have another from *older* rows, which cannot be circular, so that most
removals spread no further. The rest die, and `derive` brings back any that can still be proved.
"""

import cython
from cython import NULL, address, bint, cast, cfunc, declare, double, exceptval, inline
from cython.cimports.libc.math import pow
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.reasoner.core.native._hashing import mixed
from cython.cimports.reasoner.core.native._intrinsics import count_bits, prefetch
from cython.cimports.reasoner.core.native._memory import release
from cython.cimports.reasoner.core.native._meter import spend
from cython.cimports.reasoner.core.native._types import Bits, Int, Ints, Long, Size
from cython.cimports.reasoner.prolog.datalog._rows import (
    ALIVE, SUSPECT, Ledger, Relations, add_row, append, cell_of, death_of, existing_index, find_live,
    find_row, group_for, hash_of, index_on, kill, make_room, put_row, row_at, word_of,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._arithmetic import PLUS, binary, compare_values, long_binary, unary
from cython.cimports.reasoner.prolog.runtime._order import compare
from cython.cimports.reasoner.prolog.store._instructions import GREATER, LESS, outcome
from cython.cimports.reasoner.syntax._cells import Cell, is_number, small
from cython.cimports.reasoner.syntax._objects import is_constant

from reasoner.prolog.runtime._errors import Thrown

# What a run does with each proof that it finds.
DERIVING = declare(cython.int, 0)
SUSPECTING = declare(cython.int, 1)
DEFENDING = declare(cython.int, 2)
# In place of a literal's number: no literal need come first.
ANY_ORDER = declare(Size, -1)
# The rows that a literal is taken to give when it can only rule bindings out.
FILTER_COST = declare(double, 0.5)
# Hash sets up to this size stay in the cache, and are not worth prefetching.
CACHED_SLOTS = declare(Size, 1 << 12)
CACHED_ROWS = declare(Size, 1 << 18)


class Unplannable(Exception):
    """A test or a sum has met a value that it cannot take. Run as typed, the rule gives the right answer or error."""


class Joiner(Ledger):
    """The working space of a join: its steps, and the head rows that wait to be added."""

    def __dealloc__(self):
        release(self.chosen.items)


@cfunc
@inline
@exceptval(check=False)
def bit(number: Size) -> Bits:
    return cast(Bits, 1) << number


@cfunc
@exceptval(check=False)
def known_columns(literal: Literals, bound: Bits) -> Bits:
    columns: Bits = 0
    for column in range(literal.arity):
        if literal.slots[column] >= 0 and bound >> literal.slots[column] & 1:
            columns |= bit(column)
    return columns


@cfunc
@exceptval(check=False)
def is_ready(literal: Literals, bound: Bits) -> bint:
    """Whether a test has the values that it needs."""
    unknown = literal.mentions & ~bound
    if literal.kind == EQUAL_TO:
        return unknown != literal.mentions
    return not (unknown & ~bit(literal.slots[0]) if literal.kind == COMPUTED else unknown)


@cfunc
@exceptval(check=False)
def fan_out(literal: Literals, bound: Bits) -> double:
    """How many rows the literal is likely to give. Large groups are met more often, and so count for more."""
    relation = literal.relation
    columns = known_columns(literal, bound)
    if not literal.mentions & ~bound:
        return FILTER_COST
    if not columns:
        return relation.live
    index = existing_index(relation, columns)
    if index != NULL and index.entered:
        return index.squares / index.entered
    return pow(relation.live, 1 - cast(double, count_bits(columns)) / literal.arity)


@cfunc
def next_literal(joiner: Joiner, rule: Rules, placed: Bits, bound: Bits) -> Size:
    """A test that is ready, or else the literal with the fewest rows. A guess is checked by making the index."""
    for number in range(rule.count):
        if not placed >> number & 1 and rule.body[number].kind != MATCH and is_ready(rule.body + number, bound):
            if not (rule.is_careful and ~placed & (bit(number) - 1)):
                return number
    while True:
        best: Size = -1
        least: double = 0
        rivals: Size = 0
        for number in range(rule.count):
            if not placed >> number & 1 and rule.body[number].kind == MATCH:
                cost = fan_out(rule.body + number, bound)
                rivals += 1
                if best < 0 or cost < least:
                    best, least = number, cost
        if best < 0:
            raise Unplannable
        literal = rule.body + best
        columns = known_columns(literal, bound)
        if rivals == 1 or not columns or not literal.mentions & ~bound:
            return best
        index = existing_index(literal.relation, columns)
        if index != NULL and index.entered == literal.relation.size:
            return best
        index_on(joiner, literal.relation, columns)


@cfunc
def add_step(joiner: Joiner, literal: Literals, bound: Bits, is_driver: bint) -> Steps:
    """The next loop. A driver goes through given rows, so it has no key, and checks what is bound instead."""
    step = joiner.steps + joiner.depth
    joiner.depth += 1
    step.literal, step.relation, step.kind = literal, literal.relation, MATCH if is_driver else literal.kind
    step.bound, step.index = literal.mentions & ~bound, NULL
    step.keys = step.binds = step.checks = 0
    step.is_whole = step.is_aged = False
    step.floor, step.high = SUSPECT, ALIVE
    if step.kind > ABSENT:
        return step
    columns: Bits = 0 if is_driver else known_columns(literal, bound)
    for column in range(literal.arity):
        slot = literal.slots[column]
        if columns >> column & 1:
            step.key_slots[step.keys] = slot
            step.keys += 1
        elif slot >= 0 and bound >> slot & 1:
            step.check_columns[step.checks], step.check_slots[step.checks] = column, slot
            step.checks += 1
        elif slot >= 0:
            step.bind_columns[step.binds], step.bind_slots[step.binds] = column, slot
            step.binds += 1
            bound |= bit(slot)
    step.is_whole = not is_driver and step.keys == literal.arity
    if columns and not step.is_whole:
        step.index = index_on(joiner, literal.relation, columns)
    return step


@cfunc
def plan(joiner: Joiner, rule: Rules, driver: Size, is_new_rows: bint, purpose: cython.int) -> Size:
    """Fill in the steps. Returns the one to go back to after a proof: the last that binds some of the head.

    So that no proof is found twice, literals before a driver of new rows see only the rows that they had seen before.
    """
    bound, everything = rule.constants, bit(rule.count) - 1
    placed: Bits = 0
    joiner.depth = 0
    if driver != ANY_ORDER:
        bound |= add_step(joiner, rule.body + driver, bound, True).bound
        # A row that has died shows where to look. Whether any other is still in the way must be tested.
        placed = bit(driver) & everything if rule.body[driver].kind == MATCH else 0
    for number in range(rule.count if purpose == SUSPECTING else 0):
        if rule.body[number].kind == ABSENT:
            placed |= bit(number)
    while placed != everything:
        number = next_literal(joiner, rule, placed, bound)
        literal = rule.body + number
        step = add_step(joiner, literal, bound, False)
        placed, bound = placed | bit(number), bound | step.bound
        if purpose == SUSPECTING:
            step.floor = joiner.epoch
        elif literal.kind == MATCH and purpose == DEFENDING:
            step.is_aged = literal.relation.level == rule.level
        elif literal.kind == MATCH:
            step.high = literal.seen if is_new_rows and number < driver else literal.now
    needed = rule.head.mentions
    back: Size = 0 if purpose == DEFENDING else -1
    for number in range(joiner.depth - 1, -1, -1):
        step = joiner.steps + number
        step.is_once = not step.bound & needed or step.kind != MATCH or step.is_whole
        if back < 0 and step.bound & rule.head.mentions:
            back = number
        needed |= step.literal.mentions
    return back


@cfunc
@inline
@exceptval(check=False)
def open_step(step: Steps, values: Ints) -> cython.void:
    key = declare(Int[32])
    for at in range(step.keys):
        key[at] = values[step.key_slots[at]]
    step.items = NULL
    if step.is_whole:
        step.end = find_row(step.relation, key) + 1
        step.at = max(step.end - 1, 0)
    elif step.index != NULL:
        group = group_for(step.relation, step.index, key)
        step.items, step.at, step.end = step.index.pool.items + group.start, 0, group.count
    else:
        step.at, step.end = 0, step.relation.size if step.relation.live or step.floor < SUSPECT else 0


@cfunc
@inline
def advance(joiner: Joiner, step: Steps, values: Ints) -> bint:
    """Bind the step's slots from its next row, if it has one."""
    relation = step.relation
    while step.at < step.end:
        number: Size = step.at if step.items == NULL else step.items[step.at]
        if number >= step.high:
            break
        step.at += 1
        spend(joiner, 1)
        row = row_at(relation, number)
        if row[relation.arity + 1] < step.floor or (step.is_aged and row[relation.arity] >= joiner.age):
            continue
        for at in range(step.binds):
            values[step.bind_slots[at]] = row[step.bind_columns[at]]
        for at in range(step.checks):
            if values[step.check_slots[at]] != row[step.check_columns[at]]:
                break
        else:
            if step.is_once:
                step.end = step.at
            return True
    return False


@cfunc
def operand(joiner: Joiner, word: Int, may_be_constant: bint) -> Cell:
    cell = cell_of(joiner, joiner.machine, word)
    if not (is_number(joiner.machine.cells, cell) or (may_be_constant and is_constant(joiner.machine.cells, cell))):
        raise Unplannable
    return cell


@cfunc
def on_the_machine(joiner: Joiner, kind: Kind, function: cython.int, count: Size, left: Int, right: Int) -> Int:
    """A comparison's outcome or a function's value, for words that are not both small integers."""
    m = joiner.machine
    top = m.size
    try:
        if kind == ORDERED:
            one = cell_of(joiner, m, left)
            return compare(m, one, cell_of(joiner, m, right))
        one = operand(joiner, left, kind == COMPARED)
        if count == 1:
            return word_of(joiner, m, unary(m, function, one), False)
        other = operand(joiner, right, kind == COMPARED)
        if kind == COMPARED:
            return compare_values(m, one, other)
        return word_of(joiner, m, binary(m, function, one, other), False)
    except Thrown:
        raise Unplannable from None
    finally:
        m.size = top


@cfunc
def computed(joiner: Joiner, function: cython.int, count: Size, left: Int, right: Int) -> Int:
    result: Long = 0
    if count == 2 and left & right & 1 and long_binary(function, left >> 1, right >> 1, address(result)):
        if -(1 << 30) <= result < 1 << 30:
            return 2 * result + 1
    return on_the_machine(joiner, COMPUTED, function, count, left, right)


@cfunc
def passes(joiner: Joiner, step: Steps, values: Ints) -> bint:
    """Run a step that is no MATCH."""
    literal = step.literal
    if step.kind == ABSENT:
        open_step(step, values)
        return not advance(joiner, step, values)
    first, second = literal.slots[0], literal.slots[1]
    left, right = values[first], values[second]
    if step.kind == COMPUTED:
        right = computed(joiner, literal.function, literal.arity - 1, right, values[literal.slots[literal.arity - 1]])
    if step.kind == EQUAL_TO or step.kind == COMPUTED:
        if not step.bound:
            return left == right
        values[first if step.bound >> first & 1 else second] = right if step.bound >> first & 1 else left
        return True
    if step.kind == DIFFERENT:
        return left != right
    if left & right & 1:
        return outcome(left, right) & literal.function != 0
    return on_the_machine(joiner, step.kind, 0, 2, left, right) & literal.function != 0


@cfunc
def flush(joiner: Joiner, relation: Relations, purpose: cython.int) -> cython.int:
    """Add the waiting rows to the head's relation, or put them under suspicion."""
    codes = declare(uint32_t[128])
    count, arity, joiner.waiting = joiner.waiting, relation.arity, 0
    if purpose == SUSPECTING:
        for at in range(count):
            put_under_suspicion(joiner, relation, find_row(relation, joiner.batch + at * arity))
        return 0
    make_room(joiner, relation, count)
    for at in range(count):
        codes[at] = hash_of(joiner.batch + at * arity, arity)
        prefetch(relation.slots + (codes[at] & relation.mask))
    for at in range(count if relation.mask > CACHED_SLOTS else 0):
        slot = relation.slots[codes[at] & relation.mask]
        prefetch(row_at(relation, cast(uint32_t, slot) - 1 if slot >> 32 == codes[at] else 0))
    for at in range(count):
        put_row(joiner, relation, joiner.batch + at * arity, codes[at])
    return 0


@cfunc
@inline
def put_under_suspicion(joiner: Joiner, relation: Relations, number: Size) -> cython.int:
    if number >= 0 and death_of(relation, number)[0] == ALIVE:
        append(joiner, address(relation.suspects), number)
        death_of(relation, number)[0] = SUSPECT
    return 0


@cfunc
def spread_pairs(joiner: Joiner, rule: Rules, step: Steps) -> cython.int:
    """The commonest innermost loop, in which most of the time goes: each row gives one column of a head of two.

    Most such heads are known already, so each is looked up at once if the relation is small enough to be in the cache.
    """
    head, source = rule.head.relation, step.relation
    pair = declare(Int[2], [rule.values[rule.head.slots[0]], rule.values[rule.head.slots[1]]])
    is_first: bint = rule.head.slots[0] == step.bind_slots[0]
    is_cached: bint = head.size < CACHED_ROWS
    items, stride, column = step.items, source.stride, step.bind_columns[0]
    spend(joiner, step.end - step.at)
    for at in range(step.at, step.end):
        if items[at] >= step.high:
            break
        row = source.cells + items[at] * stride
        if row[stride - 1] < SUSPECT:
            continue
        first: Int = row[column] if is_first else pair[0]
        second: Int = pair[1] if is_first else row[column]
        if is_cached and has_pair(head, first, second):
            continue
        joiner.batch[2 * joiner.waiting], joiner.batch[2 * joiner.waiting + 1] = first, second
        joiner.waiting += 1
        if joiner.waiting == BATCH:
            flush(joiner, head, DERIVING)
    return 0


@cfunc
@inline
@exceptval(check=False)
def has_pair(relation: Relations, first: Int, second: Int) -> bint:
    """`find_live` for two columns."""
    code: uint32_t = mixed(mixed(0, cast(uint32_t, first)), cast(uint32_t, second)) >> 32
    at: Size = code & relation.mask
    while relation.slots[at]:
        if relation.slots[at] >> 32 == code:
            row = relation.cells + 4 * cast(Size, cast(uint32_t, relation.slots[at]) - 1)
            if row[0] == first and row[1] == second:
                return row[3] >= SUSPECT
        at = (at + 1) & relation.mask
    return False


@cfunc
def loop(joiner: Joiner, rule: Rules, back: Size, has_driver: bint, purpose: cython.int) -> cython.int:
    """The nested loops of the steps, with a place in each for a stack."""
    values: Ints = rule.values
    head = rule.head
    last = joiner.depth - 1
    level: Size = 0
    is_entering: bint = not has_driver
    step = joiner.steps + max(last, 0)
    spreads: bint = purpose == DERIVING and head.arity == 2 and head.slots[0] != head.slots[1] and back == last >= 0
    spreads = spreads and step.kind == MATCH and step.index != NULL and step.binds == 1 and not step.checks
    while level >= 0:
        step = joiner.steps + level
        found: bint
        if level > last:
            found = True
        elif step.kind != MATCH:
            found = is_entering and passes(joiner, step, values)
        else:
            if is_entering:
                open_step(step, values)
            found = spread_pairs(joiner, rule, step) if spreads and level == last else advance(joiner, step, values)
        if not found:
            level, is_entering = level - 1, False
            continue
        if purpose == DEFENDING and not level:
            joiner.age = row_at(head.relation, step.items[step.at - 1])[head.arity]
        if level < last:
            level, is_entering = level + 1, True
            continue
        if purpose == DEFENDING:
            death_of(head.relation, joiner.steps[0].items[joiner.steps[0].at - 1])[0] = ALIVE
        else:
            row = joiner.batch + joiner.waiting * head.arity
            for column in range(head.arity):
                row[column] = values[head.slots[column]]
            joiner.waiting += 1
            if joiner.waiting == BATCH:
                flush(joiner, head.relation, purpose)
        level, is_entering = back, False
    return flush(joiner, head.relation, purpose) if joiner.waiting else 0


@cfunc
def join(joiner: Joiner, rule: Rules, driver: Size, items: Ints, start: Size, end: Size, purpose: cython.int):
    """Find the proofs that use one of the driver's rows: `items[start:end]`, or with NULL those numbers."""
    while start < end:
        back = plan(joiner, rule, driver, items == NULL and purpose == DERIVING, purpose)
        if driver != ANY_ORDER:
            first = joiner.steps + 0
            first.items, first.at, first.end, first.floor = items, start, end, SUSPECT if items == NULL else 0
        joiner.waiting = 0
        try:
            loop(joiner, rule, back, driver != ANY_ORDER, purpose)
            return
        except Unplannable:
            if rule.is_careful:
                raise
            rule.is_careful = True


@cfunc
def join_the_dead(joiner: Joiner, rule: Rules, driver: Size, purpose: cython.int) -> cython.int:
    """Drive the rule by the rows of this literal that have died since it last looked, and have not come back."""
    literal = rule.body + driver
    relation, chosen = literal.relation, address(joiner.chosen)
    chosen.size = 0
    for at in range(literal.mourned, relation.deaths.size):
        if find_live(relation, row_at(relation, relation.deaths.items[at])) < 0:
            append(joiner, chosen, relation.deaths.items[at])
    literal.mourned = relation.deaths.size
    if chosen.size and (purpose == DERIVING or rule.head.relation.live):
        join(joiner, rule, driver, chosen.items, 0, chosen.size, purpose)
    return 0


def derive(joiner: Joiner, rule: Rules) -> cython.int:
    """Add all that follows by this rule from what has changed since it last ran."""
    joiner.tick += 1
    if rule.fold != NO_FOLD:
        return refold(joiner, rule)
    is_possible: bint = True
    for number in range(rule.count + 1):
        literal = rule.body + number
        if literal.kind <= ABSENT:
            literal.now = literal.relation.size
            is_possible &= literal.kind == ABSENT or number == rule.count or literal.relation.live > 0
    if is_possible and rule.is_fresh:
        join(joiner, rule, ANY_ORDER, NULL, 0, 1, DERIVING)
    elif is_possible:
        for number in range(rule.count):
            literal = rule.body + number
            if literal.kind == MATCH:
                if literal.seen < literal.now:
                    join(joiner, rule, number, NULL, literal.seen, literal.now, DERIVING)
                if not literal.seen:
                    break
        for number in range(rule.count + 1):
            literal = rule.body + number
            if (literal.kind == ABSENT or number == rule.count) and literal.mourned < literal.relation.deaths.size:
                join_the_dead(joiner, rule, number, DERIVING)
    for number in range(rule.count + 1):
        literal = rule.body + number
        if literal.kind == MATCH or (literal.kind == ABSENT and rule.is_fresh):
            literal.seen = literal.now
        if literal.kind <= ABSENT and (rule.is_fresh or literal.kind == ABSENT or number == rule.count):
            literal.mourned = literal.relation.deaths.size
    rule.is_fresh = False
    return 0


def suspect(joiner: Joiner, rule: Rules) -> cython.int:
    """Put under suspicion each head whose proof used a row that has died, or the absence of one that was born."""
    for number in range(rule.count if rule.fold == NO_FOLD and rule.head.relation.level >= 0 else 0):
        literal = rule.body + number
        if literal.kind == MATCH and literal.mourned < literal.relation.deaths.size:
            join_the_dead(joiner, rule, number, SUSPECTING)
        elif literal.kind == ABSENT and literal.seen < literal.relation.size:
            join(joiner, rule, number, NULL, literal.seen, literal.relation.size, SUSPECTING)
            literal.seen = literal.relation.size
    return 0


def defend(joiner: Joiner, rule: Rules) -> cython.int:
    """Clear the suspects that this rule proves from older rows."""
    relation, chosen = rule.head.relation, address(joiner.chosen)
    chosen.size = 0
    for at in range(relation.suspects.size):
        if death_of(relation, relation.suspects.items[at])[0] == SUSPECT:
            append(joiner, chosen, relation.suspects.items[at])
    join(joiner, rule, rule.count, chosen.items, 0, chosen.size, DEFENDING)
    return 0


@cfunc
def refold(joiner: Joiner, rule: Rules) -> cython.int:
    """An aggregate's body is the keys that are wanted, and its source. Work it out for each key that is new or touched.

    A key's slots are the first, in order.
    """
    wanted, source = rule.body, rule.body + 1
    keys, rows = wanted.relation, source.relation
    if wanted.seen:
        for number in range(source.seen, rows.size):
            touch(joiner, rule, number)
        for at in range(source.mourned, rows.deaths.size):
            touch(joiner, rule, rows.deaths.items[at])
    for number in range(wanted.seen, keys.size):
        put_under_suspicion(joiner, keys, number)
    wanted.seen, source.seen, source.mourned = keys.size, rows.size, rows.deaths.size
    for at in range(keys.suspects.size):
        number = keys.suspects.items[at]
        death_of(keys, number)[0] = ALIVE
        for column in range(keys.arity):
            rule.values[column] = row_at(keys, number)[column]
        replace_result(joiner, rule, fold(joiner, rule))
    keys.suspects.size = 0
    return 0


@cfunc
def touch(joiner: Joiner, rule: Rules, number: Size) -> cython.int:
    source, keys = rule.body + 1, rule.body[0].relation
    for column in range(source.arity):
        if source.slots[column] >= 0:
            rule.values[source.slots[column]] = row_at(source.relation, number)[column]
    spend(joiner, 1)
    return put_under_suspicion(joiner, keys, find_row(keys, rule.values))


@cfunc
def fold(joiner: Joiner, rule: Rules) -> bint:
    """Put the aggregate for the key in the head's last slot. False if there is none, as for the least of nothing."""
    values: Ints = rule.values
    joiner.depth = 0
    step = add_step(joiner, rule.body + 1, rule.body[0].mentions, False)
    step.is_once = False
    open_step(step, values)
    count: Size = 0
    result: Int = 1  # The word for 0.
    if rule.fold == COUNT and not step.relation.deaths.size:
        count, step.at = step.end - step.at, step.end
    while advance(joiner, step, values):
        count += 1
        value = values[rule.folded]
        if rule.fold == SUM:
            result = computed(joiner, PLUS, 2, result, value)
        elif rule.fold != COUNT:
            if not value & 1:
                on_the_machine(joiner, COMPARED, 0, 2, value, value)  # Only numbers and measures are taken as they are.
            order: cython.int = outcome(value, result)
            if not value & result & 1:
                order = on_the_machine(joiner, ORDERED, 0, 2, value, result)
            if count == 1 or order == (LESS if rule.fold == LEAST else GREATER):
                result = value
    if rule.fold == COUNT:
        result = word_of(joiner, joiner.machine, small(count), False)
    values[rule.head.arity - 1] = result
    return count > 0 or rule.fold == COUNT or rule.fold == SUM


@cfunc
def replace_result(joiner: Joiner, rule: Rules, has_result: bint) -> cython.int:
    """The key and its new aggregate are in the first slots."""
    relation = rule.head.relation
    if has_result and find_live(relation, rule.values) >= 0:
        return 0
    newest = relation.size - 1
    if relation.arity > 1:
        index = index_on(joiner, relation, bit(relation.arity - 1) - 1)
        group = group_for(relation, index, rule.values)
        newest = index.pool.items[group.start + group.count - 1] if group.count else -1
    if newest >= 0 and death_of(relation, newest)[0] == ALIVE:
        kill(joiner, relation, newest)
    return add_row(joiner, relation, rule.values) if has_result else 0
