"""The built-ins that take terms and lists apart, build, compare and sort them.

Each takes the machine and its arguments' cells, and returns whether it succeeded.
"""

import cython
from cython import address, bint, cast, cfunc, declare, exceptval, inline
from cython.cimports.libc.string import memset
from cython.cimports.reasoner.core.native._hashing import scattered
from cython.cimports.reasoner.core.native._memory import pop, push, reserve
from cython.cimports.reasoner.core.native._types import Bits, Size
from cython.cimports.reasoner.prolog.runtime._arithmetic import MINUS, PLUS, binary
from cython.cimports.reasoner.prolog.runtime._collector import is_attributed
from cython.cimports.reasoner.prolog.runtime._copying import (
    record, record_with_attributes, restore, same_record, variables_of,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._errors import (
    allow_list, domain_error, instantiation_error, need_atom, need_count, need_integer, need_list, refuse, register,
    skip_list, type_error,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._order import compare, sort_pairs
from cython.cimports.reasoner.prolog.runtime._state import DEFER, Machine, bind, charge, freeze, need
from cython.cimports.reasoner.prolog.runtime._unify import assign, inherit_mark, undo, unify, unify_constant, unify_new
from cython.cimports.reasoner.prolog.store._chains import key_of
from cython.cimports.reasoner.prolog.store._instructions import EQUAL, GREATER, LESS, MAX_ARITY
from cython.cimports.reasoner.prolog.store._program import INLINE, OCCURS_FAIL, OCCURS_IGNORE, Program
from cython.cimports.reasoner.syntax._cells import (
    ATOM, BOX, INT, LIS, NIL, REF, STR, Area, Cell, Cells, argument, arguments, arity_of, at, box_word, deref, functor,
    functor_of, has_functor, is_atom, is_compound, is_float, is_number, is_string, known, name_of, place, pointer,
    points, small, small_value, tag, text_of,
)  # fmt: skip

CONS = declare(Cell, known("[|]"))
DOT = declare(Cell, known("."))
PAIR = declare(Cell, functor(known("-"), 2))
BEFORE = declare(Cell, known("<"))
SAME = declare(Cell, known("="))
VAR = declare(Cell, known("$VAR"))
ATTRIBUTED = declare(Cell, functor(known("$attributed"), 2))
AFTER = declare(Cell, known(">"))
# Up to this many new entries of the trail are searched one by one.
SHORT_TRAIL = declare(Size, 32)
# A prime above any character's code, for hashing a name.
TEXT_MULTIPLIER = declare(Bits, 1114117)


@cfunc
def unifies_briefly(m: Machine, left: Cell, right: Cell) -> cython.int:
    """Whether they unify, or DEFER if that depends on goals that would be woken. Nothing stays bound."""
    boundary, m.HB = m.HB, cast(Cell, 1) << 62
    top = m.TR
    try:
        if not unify(m, left, right):
            return 0
        for index in range(top, m.TR if m.has_attributes else top):
            if is_attributed(m.cells, place(m.trail[index]), ATTRIBUTED):
                return DEFER
        return 1
    finally:
        undo(m, top)
        m.HB, m.refused = boundary, False


@cfunc
def not_unifiable(m: Machine, a: Cells) -> cython.int:
    if not (points(a[0]) or points(a[1])):
        return a[0] != a[1]
    outcome = unifies_briefly(m, a[0], a[1])
    return DEFER if outcome == DEFER else not outcome


@cfunc
def unify_with_occurs_check(m: Machine, a: Cells) -> cython.int:
    setting = m.program.occurs_check
    if setting == OCCURS_IGNORE:
        m.forget_marks()
    m.program.occurs_check = OCCURS_FAIL
    try:
        return unify(m, a[0], a[1])
    finally:
        m.program.occurs_check, m.refused = setting, False


@cfunc
def unifiable(m: Machine, a: Cells) -> cython.int:
    """unifiable(X, Y, Bindings): the list of `Variable = Value` that unifying them would make."""
    boundary, m.HB = m.HB, cast(Cell, 1) << 62
    top = m.TR
    bindings: Cell = NIL
    try:
        if not unify(m, a[0], a[1]):
            return 0
        for index in range(top, m.TR):
            bindings = m.pair(CONS, m.pair(SAME, m.trail[index], m.cells[place(m.trail[index])]), bindings)
    finally:
        undo(m, top)
        m.HB, m.refused = boundary, False
    return unify(m, a[2], bindings)


@cfunc
def name_in(m: Machine, term: Cell) -> Cell:
    return DOT if tag(term) == LIS and m.atoms.iso else name_of(functor_of(m.cells, term))


@cfunc
def new_structure(m: Machine, name: Cell, arity: Size) -> Cell:
    if not is_atom(name):
        type_error(m, "atomic" if is_compound(name) else "atom", name)
    if arity >= 1 << 28 or (m.atoms.iso and arity > MAX_ARITY):
        refuse(m, "representation_error", ("max_arity",), 0)
    charge(m, arity >> 3)
    return m.structure(name, arity)


@cfunc
def functor_parts(m: Machine, a: Cells) -> cython.int:
    if is_compound(a[0]):
        arity = small(arity_of(functor_of(m.cells, a[0])))
        return unify_constant(m, a[1], name_in(m, a[0])) and unify_constant(m, a[2], arity)
    if tag(a[0]) != REF:
        return unify(m, a[1], a[0]) and unify_constant(m, a[2], small(0))
    if tag(a[1]) == REF or tag(a[2]) == REF:
        instantiation_error(m)
    if is_compound(a[1]):
        type_error(m, "atomic", a[1])
    if not need_count(m, a[2]):
        return unify(m, a[0], a[1])
    start = m.size
    term = new_structure(m, a[1], need_count(m, a[2]))
    if m.marks[place(a[0])]:
        inherit_mark(m, a[0], start)
    bind(m, a[0], term)
    return 1


@cfunc
def without_arguments(m: Machine, a: Cells) -> cython.int:
    """'$without_arguments'(Name, Term): Term is `Name()`, which neither functor/3 nor =.. makes."""
    return unify(m, a[1], new_structure(m, a[0], 0))


@cfunc
def argument_cell(m: Machine, a: Cells) -> Size:
    """The heap cell of argument number `a[0]` of `a[1]`, or 0 if there is none."""
    if not is_compound(a[1]) and tag(a[0]) != REF:
        type_error(m, "compound", a[1])
    position = need_count(m, a[0])
    if not 0 < position <= arity_of(functor_of(m.cells, a[1])):
        return 0
    return arguments(m.cells, a[1]) - m.cells + position - 1


@cfunc
def arg(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) == REF and not m.atoms.iso:
        return DEFER if is_compound(a[1]) else type_error(m, "compound", a[1])
    cell = argument_cell(m, a)
    return cell != 0 and unify(m, a[2], m.cells[cell])


@cfunc
def setarg(m: Machine, a: Cells) -> cython.int:
    cell = argument_cell(m, a)
    m.mutations += 1
    return cell != 0 and (a[2] == pointer(cell, REF) or assign(m, cell, a[2]))


@cfunc
def setarg_for_good(m: Machine, a: Cells) -> cython.int:
    """A compound value is copied, and kept by freezing the heap."""
    cell = argument_cell(m, a)
    if not cell:
        return 0
    value = a[2]
    if points(value):
        start = m.size
        record_with_attributes(m, m.scratch, value)
        value = restore(m, m.scratch.cells, m.scratch.size, m.scratch.cells[0])
        inherit_mark(m, pointer(cell, REF), start)
        freeze(m)
    if m.TR:
        take_off_trail(m, cell)
    m.mutated = True
    m.mutations += 1
    m.cells[cell] = value
    return 1


@cfunc
def take_off_trail(m: Machine, cell: Size) -> cython.int:
    """If the cell is a variable that has been bound, backtracking must no longer reset it."""
    places = m.trail_places
    if m.TR - m.indexed > SHORT_TRAIL:
        if places.size < m.size:
            need(m, places, m.size - places.size)
            memset(places.cells + places.size, 0, 8 * (m.size - places.size))
            places.size = m.size
        for index in range(m.indexed, m.TR):
            if tag(m.trail[index]) == REF:
                places.cells[place(m.trail[index])] = index
        m.indexed = m.TR
    if cell < places.size and places.cells[cell] < m.TR and m.trail[places.cells[cell]] == pointer(cell, REF):
        m.trail[places.cells[cell]] = 0
    for index in range(m.indexed, m.TR):
        if m.trail[index] == pointer(cell, REF):
            m.trail[index] = 0
    return 0


@cfunc
def increment(m: Machine, a: Cells) -> cython.int:
    """'$increment'(Counter, Count): Counter is count(N), and N goes up by one for good."""
    counter = arguments(m.cells, a[0])
    counter[0] = small(small_value(counter[0]) + 1)
    return unify_constant(m, a[1], counter[0])


@cfunc
def univ(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) != REF:
        allow_list(m, a[1])
        arity = arity_of(functor_of(m.cells, a[0])) if is_compound(a[0]) else 0
        items = m.sequence(arity + 1, NIL)
        m.cells[place(items)] = name_in(m, a[0]) if is_compound(a[0]) else a[0]
        for index in range(arity):
            m.cells[place(items) + 2 + 2 * index] = arguments(m.cells, a[0])[index]
        return unify(m, a[1], items)
    arity = need_list(m, a[1]) - 1
    if arity < 0:
        domain_error(m, "non_empty_list", NIL)
    items, term = a[1], argument(m.cells, a[1], 0)
    if arity or is_compound(term) or tag(term) == REF:
        term = new_structure(m, term, arity) if not (arity and is_compound(term)) else type_error(m, "atom", term)
    for index in range(arity):
        items = argument(m.cells, items, 1)
        arguments(m.cells, term)[index] = arguments(m.cells, items)[0]
    return unify(m, a[0], term)


@cfunc
@inline
def copy(m: Machine, a: Cells, with_attributes: bint) -> cython.int:
    if not points(a[0]):
        return unify_constant(m, a[1], a[0])
    root = record_with_attributes(m, m.scratch, a[0]) if with_attributes else record(m, m.scratch, a[0])
    if not m.queue.size:
        return unify(m, a[1], a[0])
    start = m.size
    return unify_new(m, a[1], restore(m, m.scratch.cells, m.scratch.size, root), start)


@cfunc
def copy_term(m: Machine, a: Cells) -> cython.int:
    return copy(m, a, True)


@cfunc
def copy_plainly(m: Machine, a: Cells) -> cython.int:
    return copy(m, a, False)


@cfunc
def duplicate_term(m: Machine, a: Cells) -> cython.int:
    root = record_with_attributes(m, m.scratch, a[0])
    start = m.size
    return unify_new(m, a[1], restore(m, m.scratch.cells, m.scratch.size, root), start)


@cfunc
def variant(m: Machine, a: Cells) -> cython.int:
    one, other = Area(), m.scratch
    record_with_attributes(m, one, a[0])
    record_with_attributes(m, other, a[1])
    return one.size == other.size and same_record(m, one.cells, other.cells, one.size)


@cfunc
def ground(m: Machine, a: Cells) -> cython.int:
    variables_of(m, a[0], 1)
    return not m.queue.size


@cfunc
def variant_hash(m: Machine, a: Cells) -> cython.int:
    """'$variant_hash'(Term, Hash): 24 bits that are the same in every run. All variables count as one."""
    pending = m.scratch
    pending.size = 0
    push(pending, a[0])
    code: Bits = 0
    while pending.size:
        term = deref(m.cells, pop(pending))
        word: Bits = term if tag(term) == INT else 0
        if tag(term) == BOX and is_number(m.cells, term):
            word = box_word(m.cells, term) if is_float(m.cells, term) else hash(m.number(term))
        elif is_compound(term) or tag(term) == ATOM:
            shape = functor_of(m.cells, term)
            name = text_of(m.atoms, shape)
            word = arity_of(shape)
            for character in name:
                word = word * TEXT_MULTIPLIER + ord(character)
            need(m, pending, arity_of(shape))
            for index in range(arity_of(shape)):
                push(pending, arguments(m.cells, term)[index])
            charge(m, 1 + (len(name) >> 4))
        code = scattered(code + word + 1)
        code ^= code >> 32
    return unify_constant(m, a[1], small(code >> 40))


@cfunc
def acyclic(m: Machine, a: Cells) -> cython.int:
    """A path longer than the heap must go round a cycle."""
    path = Area()
    push(path, a[0])
    push(path, 0)
    while path.size and path.size <= 2 * m.size + 2:
        term, done = path.cells[path.size - 2], path.cells[path.size - 1]
        if is_compound(term) and done < arity_of(functor_of(m.cells, term)):
            path.cells[path.size - 1] += 1
            push(path, argument(m.cells, term, done))
            push(path, 0)
        else:
            path.size -= 2
        charge(m, 1)
    return not path.size


@cfunc
def term_variables(m: Machine, a: Cells) -> cython.int:
    if m.atoms.iso:
        allow_list(m, a[1])
    variables_of(m, a[0], m.size)
    items = m.sequence(m.queue.size, NIL)
    for index in range(m.queue.size):
        m.cells[place(items) + 2 * index] = m.queue.cells[index]
    return unify(m, a[1], items)


@cfunc
def number_variables(m: Machine, a: Cells) -> cython.int:
    """'$numbervars'(Term, Start, End), for a small integer Start."""
    variables_of(m, a[0], m.size)
    reserve(m, 2 * m.queue.size)
    for index in range(m.queue.size):
        start, variable = m.size, m.queue.cells[index]
        m.cells[start], m.cells[start + 1] = functor(VAR, 1), small(small_value(a[1]) + index)
        m.size += 2
        unify_new(m, variable, pointer(start, STR), start)
    return unify_constant(m, a[2], small(small_value(a[1]) + m.queue.size))


@cfunc
def compare_three(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) != REF and a[0] != BEFORE and a[0] != SAME and a[0] != AFTER:
        need_atom(m, a[0])
        domain_error(m, "order", a[0])
    order = compare(m, a[1], a[2])
    return unify_constant(m, a[0], BEFORE if order == LESS else SAME if order == EQUAL else AFTER)


@cfunc
def sorted_list(m: Machine, items: Cell, key: Size, wanted: cython.int, unique: bint) -> Cell:
    """Sort by the whole item (key 0), by one argument, or by the key of a pair (key -1)."""
    count = need_list(m, items)
    m.scratch.size = 0
    need(m, m.scratch, 4 * count)
    pairs = m.scratch.cells
    for index in range(count):
        item = argument(m.cells, items, 0)
        if key < 0 and not has_functor(m.cells, item, PAIR):
            type_error(m, "pair", item)
        if key > 0 and not (is_compound(item) and key <= arity_of(functor_of(m.cells, item))):
            type_error(m, "compound", item)
        pairs[2 * index] = argument(m.cells, item, max(key, 1) - 1) if key else item
        pairs[2 * index + 1] = item
        items = argument(m.cells, items, 1)
    sort_pairs(m, pairs, count, wanted)
    kept: Size = 0
    for index in range(count):
        if not (unique and kept and compare(m, pairs[2 * kept - 2], pairs[2 * index]) == EQUAL):
            pairs[2 * kept], pairs[2 * kept + 1] = pairs[2 * index], pairs[2 * index + 1]
            kept += 1
    items = m.sequence(kept, NIL)
    for index in range(kept):
        m.cells[place(items) + 2 * index] = pairs[2 * index + 1]
    return items


@cfunc
def sort(m: Machine, a: Cells) -> cython.int:
    items = sorted_list(m, a[0], 0, LESS, True)
    if m.atoms.iso:
        allow_list(m, a[1])
    return unify(m, a[1], items)


@cfunc
def msort(m: Machine, a: Cells) -> cython.int:
    return unify(m, a[1], sorted_list(m, a[0], 0, LESS, False))


@cfunc
def keysort(m: Machine, a: Cells) -> cython.int:
    items = sorted_list(m, a[0], -1, LESS, False)
    if m.atoms.iso:
        allow_list(m, a[1])
        rest = a[1]
        while tag(rest) == LIS:
            item = argument(m.cells, rest, 0)
            if tag(item) != REF and not has_functor(m.cells, item, PAIR):
                type_error(m, "pair", item)
            rest = argument(m.cells, rest, 1)
    return unify(m, a[1], items)


@cfunc
def sort_by(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) == LIS or (is_atom(a[0]) and a[0] != NIL):
        return DEFER
    key = need_count(m, a[0])
    need_atom(m, a[1])
    order = text_of(m.atoms, a[1]).removeprefix("@")
    if order not in ("<", ">", "=<", ">="):
        domain_error(m, "order", a[1])
    return unify(m, a[3], sorted_list(m, a[2], key, LESS if "<" in order else GREATER, "=" not in order))


@cfunc
def length(m: Machine, a: Cells) -> cython.int:
    count: Size = 0
    wanted = -1 if tag(a[1]) == REF else need_integer(m, a[1])
    tail = skip_list(m, a[0], address(count))
    if tail == NIL:
        return unify_constant(m, a[1], small(count))
    if tag(tail) != REF:
        type_error(m, "list", a[0])
    if tag(a[1]) == REF:
        return DEFER if tail != a[1] else refuse(m, "resource_error", ("finite_memory",), 0)
    if need_count(m, a[1]) < count:
        return 0
    start = m.size
    items = m.sequence(min(wanted - count, m.memory), NIL)
    if m.marks[place(tail)]:
        inherit_mark(m, tail, start)
    bind(m, tail, items)
    return charge(m, wanted >> 2) + 1


@cfunc
def is_list(m: Machine, a: Cells) -> cython.int:
    count: Size = 0
    return skip_list(m, a[0], address(count)) == NIL


@cfunc
def list_end(m: Machine, a: Cells) -> cython.int:
    count: Size = 0
    tail = skip_list(m, a[1], address(count))
    return unify_constant(m, a[0], small(count)) and unify(m, a[2], tail)


@cfunc
def list_after(m: Machine, a: Cells) -> cython.int:
    """'$list_after'(Count, List, Left, Tail): skip so many items, or all but `Left` of them if the list ends."""
    count, items = need_integer(m, a[0]), a[1]
    left = count
    while left > 0 and tag(items) == LIS and count - left <= m.size:
        # Most lists lie in consecutive cells. Checking that need not wait for each cell to be fetched.
        cell = place(items)
        while left > 1 and m.cells[cell + 1] == pointer(cell + 2, LIS):
            cell, left = cell + 2, left - 1
        items = deref(m.cells, m.cells[cell + 1])
        left -= 1
    charge(m, (count - left) >> 3)
    return unify_constant(m, a[2], small(left)) and unify(m, a[3], items)


@cfunc
def memberchk(m: Machine, a: Cells) -> cython.int:
    items, key = a[1], key_of(m.cells, a[0])
    steps: Size = 0
    heap, wanted, most = m.cells, a[0], m.size
    while tag(items) == LIS and steps <= most:
        cells = at(heap, items, LIS)
        item = deref(heap, cells[0])
        if item == wanted:
            return 1
        if not key or (points(item) and (tag(item) == REF or key_of(heap, item) == key)):
            outcome: cython.int = unifies_briefly(m, item, wanted) if may_match(m, item, wanted) else 0
            if outcome:
                return DEFER if outcome == DEFER else unify(m, item, wanted)
        items = deref(heap, cells[1])
        steps += 1
    charge(m, steps >> 2)
    if tag(items) == REF:
        return DEFER if m.has_attributes else unify(m, items, m.pair(CONS, a[0], m.variable()))
    return 0 if items == NIL else type_error(m, "list", a[1])


@cfunc
@inline
@exceptval(check=False)
def may_match(m: Machine, one: Cell, other: Cell) -> bint:
    """For terms with the same key: false if their first arguments are different constants, as in most lookups."""
    if not (is_compound(one) and is_compound(other) and arity_of(functor_of(m.cells, one))):
        return True
    one, other = argument(m.cells, one, 0), argument(m.cells, other, 0)
    return one == other or points(one) or points(other)


@cfunc
def successor(m: Machine, a: Cells) -> cython.int:
    for index in range(2):
        if tag(a[index]) != REF and need_integer(m, a[index]) < 0:
            type_error(m, "not_less_than_zero", a[index])
    if tag(a[0]) != REF:
        return unify(m, a[1], binary(m, PLUS, a[0], small(1)))
    return need_integer(m, a[1]) > 0 and unify(m, a[0], binary(m, MINUS, a[1], small(1)))


@cfunc
def same_term(m: Machine, a: Cells) -> cython.int:
    return a[0] == a[1] or (tag(a[0]) == BOX and compare(m, a[0], a[1]) == EQUAL)


@cfunc
def string(m: Machine, a: Cells) -> cython.int:
    return is_string(a[0])


def install(program: Program):
    """Give a program these built-ins."""
    register(program, "\\=", 2, not_unifiable, INLINE)
    register(program, "unify_with_occurs_check", 2, unify_with_occurs_check, INLINE)
    register(program, "unifiable", 3, unifiable, INLINE)
    register(program, "functor", 3, functor_parts, INLINE)
    register(program, "$without_arguments", 2, without_arguments, INLINE)
    register(program, "arg", 3, arg, 0)
    register(program, "setarg", 3, setarg, INLINE)
    register(program, "nb_setarg", 3, setarg_for_good, INLINE)
    register(program, "$increment", 2, increment, INLINE)
    register(program, "=..", 2, univ, INLINE)
    register(program, "copy_term", 2, copy_term, INLINE)
    register(program, "copy_term_nat", 2, copy_plainly, INLINE)
    register(program, "duplicate_term", 2, duplicate_term, INLINE)
    register(program, "=@=", 2, variant, INLINE)
    register(program, "acyclic_term", 1, acyclic, INLINE)
    register(program, "ground", 1, ground, INLINE)
    register(program, "$variant_hash", 2, variant_hash, INLINE)
    register(program, "term_variables", 2, term_variables, INLINE)
    register(program, "$numbervars", 3, number_variables, 0)
    register(program, "compare", 3, compare_three, INLINE)
    register(program, "sort", 2, sort, INLINE)
    register(program, "msort", 2, msort, INLINE)
    register(program, "keysort", 2, keysort, INLINE)
    register(program, "sort", 4, sort_by, 0)
    register(program, "length", 2, length, 0)
    register(program, "is_list", 1, is_list, INLINE)
    register(program, "$skip_list", 3, list_end, INLINE)
    register(program, "$list_after", 4, list_after, 0)
    register(program, "memberchk", 2, memberchk, INLINE)
    register(program, "succ", 2, successor, INLINE)
    register(program, "same_term", 2, same_term, INLINE)
    register(program, "string", 1, string, INLINE)
