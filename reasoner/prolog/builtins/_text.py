"""The built-ins on atoms and strings.

An atom or a string is one cell, an index into the atom table, so the work itself is done on Python's `str`.
"""

import cython
from cython import Py_UCS4, bint, cast, cfunc, declare, double
from cython.cimports.cpython.unicode import PyUnicode_FromKindAndData, PyUnicode_KIND
from cython.cimports.reasoner.core.native._types import Long, Size
from cython.cimports.reasoner.prolog.runtime._copying import variables_of
from cython.cimports.reasoner.prolog.runtime._errors import (
    allow_list, domain_error, instantiation_error, need_atom, need_count, need_integer, need_list, refuse, register,
    type_error,
)  # fmt: skip
from cython.cimports.reasoner.prolog.runtime._state import DEFER, Machine, charge, heed_garbage, need, need_bytes
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant, unify_new
from cython.cimports.reasoner.prolog.store._program import INLINE, Program
from cython.cimports.reasoner.syntax._cells import (
    ATOM, FLOAT, INT, LIS, NIL, REF, STRING_BIT, Cell, Cells, argument, at, deref, float_word, is_atom, is_compound,
    is_number, is_string, name_of, place, small, small_value, tag, text_bytes, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object
from cython.cimports.reasoner.syntax._writer import Characters, number_text

from reasoner.syntax.text import read_number

# Before a text longer than this is split, its parts are counted against the memory limit, at this much each.
LONG_TEXT = declare(Size, 4096)
# What each piece of a split text takes beside its characters, for the memory limit.
PART_BYTES = declare(Size, 80)
# A text's object, and its place in a set and in the table of atoms until the next sweep.
SEEN_BYTES = declare(Size, 170)
# For each method, the state before any text. A copy costs less than a new one.
FRESH_DIGESTS = declare(dict, {})


def atomic_text(m: Machine, term: Cell) -> str:
    """The text of an atom, a string or a number."""
    if tag(term) == REF or is_compound(term):
        type_error(m, "atomic", term)
    text = text_of(m.atoms, term) if tag(term) == ATOM else number_text(m, term, m.limits)
    charge(m, len(text) >> 6 if tag(term) == ATOM else len(text))
    return text


@cfunc
def name_text(m: Machine, term: Cell) -> str:
    """Where ISO wants an atom. Without the flag `iso`, anything atomic will do."""
    if (m.atoms.iso and not is_string(term)) or is_compound(term):
        need_atom(m, term)
    return atomic_text(m, term)


def need_code(m: Machine, term: Cell) -> Py_UCS4:
    code = need_integer(m, term)
    if not 0 <= code <= 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        refuse(m, "representation_error", ("character_code",), 0)
    return code


def need_character(m: Machine, term: Cell) -> Py_UCS4:
    if not is_atom(term) or len(text_of(m.atoms, term)) != 1:
        type_error(m, "character", term)
    return text_of(m.atoms, term)[0]


@cfunc
def list_text(m: Machine, items: Cell, form: cython.int) -> str:
    """The text of a list of codes or characters. With the flag `iso` it must be of this form."""
    if tag(items) == ATOM and items != NIL and (is_string(items) or form == AS_STRING):
        return text_of(m.atoms, items)
    count = need_list(m, items)
    m.scratch.size = 0
    need(m, m.scratch, count)
    characters = cast(Characters, m.scratch.cells)
    heap = m.cells
    if count and not (m.atoms.iso and form != AS_STRING):
        item = argument(heap, items, 0)
        form = AS_CODES if tag(item) == INT or (form == AS_CODES and not is_atom(item)) else AS_CHARS
    for index in range(count):
        item = deref(heap, at(heap, items, LIS)[0])
        if form == AS_CODES and tag(item) == INT and 0 <= small_value(item) < 0xD800:
            characters[index] = small_value(item)
        else:
            characters[index] = need_code(m, item) if form == AS_CODES else need_character(m, item)
        items = deref(heap, at(heap, items, LIS)[1])
    return PyUnicode_FromKindAndData(4, characters, count)


def any_text(m: Machine, term: Cell) -> str:
    """The text of an atomic term, or of a list of codes or characters."""
    return list_text(m, term, AS_STRING) if tag(term) == LIS or term == NIL else atomic_text(m, term)


def text_term(m: Machine, text: str, form: cython.int) -> Cell:
    """The text as a term of this `Form`."""
    charge(m, len(text) >> 4)
    if form >= AS_CODES:
        return m.characters(text, form == AS_CODES)
    heed_garbage(m)
    need_bytes(m, text_bytes(text))
    cell = m.atoms.intern(text)
    return cell if form == AS_ATOM else cell | STRING_BIT


@cfunc
def unify_text(m: Machine, term: Cell, text: str, form: cython.int) -> bint:
    """A bound atomic term matches by its text, as in SWI-Prolog."""
    term = deref(m.cells, term)
    if tag(term) == REF or form >= AS_CODES and not is_string(term):
        start = m.size
        return unify_new(m, term, text_term(m, text, form), start)
    return not is_compound(term) and atomic_text(m, term) == text


@cfunc
def starts_blank(text: str) -> bint:
    return len(text) > 0 and cast(Py_UCS4, text[0]).isspace()


@cfunc
def has_digit(text: str) -> bint:
    for character in text:
        if "0" <= character <= "9":
            return True
    return False


@cfunc
def number_in(m: Machine, text: str) -> Cell:
    """The number that the text spells, or NIL."""
    scale: Long = 0  # After a point, the power of ten to divide by.
    whole: Long = 0
    for index in range(len(text) if len(text) < 19 else 0):
        inner: bint = 0 < index < len(text) - 1 and text[index - 1] != "-"
        if text[index] == "." and inner and not scale:
            scale = 1
        elif not ("0" <= text[index] <= "9" or (text[index] == "-" and index == 0 and len(text) > 1)):
            break
        elif text[index] != "-":
            whole = 10 * whole + ord(text[index]) - ord("0")
            scale *= 10
            if index == len(text) - 1:
                sign: Size = -1 if text[0] == "-" else 1
                if not scale:
                    return small(sign * whole)
                # Both are exact as floats, so their quotient is the nearest float.
                return m.box(FLOAT, float_word(sign * (cast(double, whole) / scale) if index < 16 else float(text)))
    if not text or text[0].isalpha() or not has_digit(text):
        return NIL
    number = read_number(text, m.atoms.iso)
    return NIL if number is None else from_object(m, number, {})


@cfunc
def atom_length(m: Machine, a: Cells) -> cython.int:
    text = name_text(m, a[0])
    if tag(a[1]) != REF and need_integer(m, a[1]) < 0 and m.atoms.iso:
        need_count(m, a[1])
    return unify_constant(m, a[1], small(len(text)))


@cfunc
def convert_atom(m: Machine, a: Cells, form: cython.int) -> cython.int:
    if tag(a[0]) == REF:
        return unify_constant(m, a[0], text_term(m, list_text(m, a[1], form), AS_ATOM))
    text = name_text(m, a[0])
    if m.atoms.iso:
        allow_list(m, a[1])
    elif tag(a[1]) == LIS and tag(argument(m.cells, a[1], 0)) in (ATOM, INT):
        form = AS_CODES if tag(argument(m.cells, a[1], 0)) == INT else AS_CHARS
    return unify_text(m, a[1], text, form)


@cfunc
def atom_codes(m: Machine, a: Cells) -> cython.int:
    return convert_atom(m, a, AS_CODES)


@cfunc
def atom_chars(m: Machine, a: Cells) -> cython.int:
    return convert_atom(m, a, AS_CHARS)


@cfunc
def convert_number(m: Machine, a: Cells, form: cython.int) -> cython.int:
    if tag(a[0]) != REF:
        if not is_number(m.cells, a[0]):
            type_error(m, "number", a[0])
        if tag(a[1]) == REF:
            return unify_text(m, a[1], number_text(m, a[0], m.limits), form)
        variables_of(m, a[1], 1)
        if m.queue.size:
            allow_list(m, a[1])
            return unify(m, a[1], text_term(m, number_text(m, a[0], m.limits), form))
    number = number_in(m, list_text(m, a[1], form))
    return unify(m, a[0], number) if number != NIL else refuse(m, "syntax_error", ("illegal_number",), 0)


@cfunc
def number_codes(m: Machine, a: Cells) -> cython.int:
    return convert_number(m, a, AS_CODES)


@cfunc
def number_chars(m: Machine, a: Cells) -> cython.int:
    return convert_number(m, a, AS_CHARS)


@cfunc
def atom_number(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) == REF:
        if not is_number(m.cells, a[1]):
            type_error(m, "number", a[1])
        return unify_constant(m, a[0], text_term(m, number_text(m, a[1], m.limits), AS_ATOM))
    if tag(a[0]) != ATOM:
        type_error(m, "atom", a[0])
    text = text_of(m.atoms, a[0])
    number = NIL if starts_blank(text) else number_in(m, text)
    return number != NIL and unify(m, a[1], number)


@cfunc
def number_string(m: Machine, a: Cells) -> cython.int:
    """White space may stand round the number. Text that is no number fails."""
    if tag(a[1]) == REF:
        return unify_text(m, a[1], any_text(m, a[0]), AS_STRING)
    text: str = any_text(m, a[1]).strip(" \t\n")
    number = NIL if starts_blank(text) else number_in(m, text)
    return number != NIL and unify(m, a[0], number)


@cfunc
def string_length(m: Machine, a: Cells) -> cython.int:
    if tag(a[1]) != REF:
        need_integer(m, a[1])
    return unify_constant(m, a[1], small(len(any_text(m, a[0]))))


@cfunc
def string_code(m: Machine, a: Cells) -> cython.int:
    text = text_of(m.atoms, a[1]) if tag(a[1]) == ATOM else any_text(m, a[1])
    index = need_count(m, a[0])
    return 0 < index <= len(text) and unify_constant(m, a[2], small(ord(text[index - 1])))


@cfunc
def char_code(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) == REF:
        return unify_constant(m, a[0], m.atoms.character(need_code(m, a[1])))
    character = need_character(m, a[0])
    if tag(a[1]) != REF:
        need_code(m, a[1])
    return unify_constant(m, a[1], small(ord(character)))


@cfunc
def convert(m: Machine, a: Cells) -> cython.int:
    """'$text'(Form, Text, Result), where Form is 0 for an atom, 1 a string, 2 codes and 3 characters."""
    return unify_text(m, a[2], any_text(m, a[1]), small_value(a[0]))


@cfunc
def concatenate(m: Machine, a: Cells, form: cython.int) -> cython.int:
    if m.atoms.iso and form == AS_ATOM:
        for index in range(3):
            if tag(a[index]) != REF:
                need_atom(m, a[index])
    if tag(a[0]) != REF and tag(a[1]) != REF:
        left, right = name_text(m, a[0]), name_text(m, a[1])
        need_bytes(m, (len(left) + len(right)) * max(PyUnicode_KIND(left), PyUnicode_KIND(right)))
        return unify_text(m, a[2], left + right, form)
    whole = name_text(m, a[2])
    if tag(a[0]) != REF:
        part = name_text(m, a[0])
        return whole.startswith(part) and unify_text(m, a[1], whole[len(part) :], form)
    if tag(a[1]) != REF:
        part = name_text(m, a[1])
        return whole.endswith(part) and unify_text(m, a[0], whole[: len(whole) - len(part)], form)
    return DEFER


@cfunc
def atom_concat(m: Machine, a: Cells) -> cython.int:
    return concatenate(m, a, AS_ATOM)


@cfunc
def string_concat(m: Machine, a: Cells) -> cython.int:
    return concatenate(m, a, AS_STRING)


@cfunc
def subtext(m: Machine, a: Cells, form: cython.int) -> cython.int:
    """When two of before, length and after are known. The fallback enumerates the rest."""
    whole = name_text(m, a[0])
    part = None if tag(a[4]) == REF else name_text(m, a[4])
    sizes = declare(Size[3])
    for index in range(3):
        sizes[index] = -1 if tag(a[index + 1]) == REF else need_integer(m, a[index + 1])
        if sizes[index] < 0 and tag(a[index + 1]) != REF:
            return need_count(m, a[index + 1]) if m.atoms.iso else 0
    before, size, after = sizes[0], sizes[1] if part is None else len(part), sizes[2]
    if (before < 0) + (size < 0) + (after < 0) > 1:
        return DEFER
    if before < 0:
        before = len(whole) - size - after
    elif size < 0:
        size = len(whole) - before - after
    after = len(whole) - before - size
    if min(before, size, after) < 0:
        return 0
    if not (unify_constant(m, a[1], small(before)) and unify_constant(m, a[2], small(size))):
        return 0
    return unify_constant(m, a[3], small(after)) and unify_text(m, a[4], whole[before : before + size], form)


@cfunc
def sub_atom(m: Machine, a: Cells) -> cython.int:
    return subtext(m, a, AS_ATOM)


@cfunc
def sub_string(m: Machine, a: Cells) -> cython.int:
    return subtext(m, a, AS_STRING)


@cfunc
def find(m: Machine, a: Cells) -> cython.int:
    """'$find'(Whole, Part, From, Before)."""
    found = atomic_text(m, a[0]).find(atomic_text(m, a[1]), small_value(a[2]))
    return found >= 0 and unify_constant(m, a[3], small(found))


@cfunc
def text_list(m: Machine, parts: list, form: cython.int) -> Cell:
    items = m.sequence(len(parts), NIL)
    for index in range(len(parts)):
        m.cells[place(items) + 2 * index] = text_term(m, parts[index], form)
    return items


@cfunc
def join(m: Machine, items: Cell, separator: str, whole: Cell) -> cython.int:
    parts = []
    size: Size = 0
    width: Size = PyUnicode_KIND(separator)
    rest = items
    while tag(rest) == LIS and tag(argument(m.cells, rest, 0)) != REF and len(parts) <= m.size:
        parts.append(atomic_text(m, argument(m.cells, rest, 0)))
        part: str = parts[len(parts) - 1]
        size += len(part) + len(separator)
        width = max(width, PyUnicode_KIND(part))
        rest = argument(m.cells, rest, 1)
    if rest == NIL:
        need_bytes(m, size * width)
        return unify_text(m, whole, separator.join(parts), AS_ATOM)
    allow_list(m, items)
    if not separator:
        return instantiation_error(m) if tag(whole) == REF else domain_error(m, "non_empty_atom", m.atoms.intern(""))
    text = atomic_text(m, whole)
    if len(text) > LONG_TEXT:
        m.afford(text_bytes(text) + PART_BYTES * text.count(separator))
    start = m.size
    return unify_new(m, items, text_list(m, text.split(separator), AS_ATOM), start)


@cfunc
def concatenate_list(m: Machine, a: Cells) -> cython.int:
    return join(m, a[0], "", a[1])


@cfunc
def join_list(m: Machine, a: Cells) -> cython.int:
    return join(m, a[0], atomic_text(m, a[1]), a[2])


@cfunc
def split_string(m: Machine, a: Cells) -> cython.int:
    """As in SWI-Prolog, a run of separators that are also padding counts as one."""
    text, separators, padding = any_text(m, a[0]), any_text(m, a[1]), any_text(m, a[2])
    text = text.strip(padding) if padding else text
    if len(text) > LONG_TEXT:
        m.afford(text_bytes(text) + PART_BYTES * sum([text.count(separator) for separator in separators]))
    parts = []
    start: Size = 0
    while True:
        end = start
        while end < len(text) and text[end] not in separators:
            end += 1
        parts.append(text[start:end].strip(padding) if padding else text[start:end])
        if end == len(text):
            start = m.size
            return unify_new(m, a[3], text_list(m, parts, AS_STRING), start)
        start = end + 1
        while text[end] in padding and start < len(text) and text[start] in padding:
            start += 1


@cfunc
def span(m: Machine, a: Cells) -> cython.int:
    """'$span'(Set, Within, List, Taken, Tail, Rest): the leading codes or characters of List, as Taken up to Tail.

    It takes those that are in the text Set if Within is 1, or the others if it is 0, and stops at any other term.
    """
    members, within = any_text(m, a[0]), small_value(a[1])
    rest = a[2]
    count: Size = 0
    character: Py_UCS4
    while tag(rest) == LIS and count <= m.size:
        item = argument(m.cells, rest, 0)
        if tag(item) == INT and 0 <= small_value(item) <= 0x10FFFF:
            character = small_value(item)
        elif is_atom(item) and len(text_of(m.atoms, item)) == 1:
            character = text_of(m.atoms, item)[0]
        else:
            break
        if (character in members) != within:
            break
        count, rest = count + 1, argument(m.cells, rest, 1)
    charge(m, count >> 2)
    taken, items = m.sequence(count, a[4]), a[2]
    for index in range(count):
        m.cells[place(taken) + 2 * index] = argument(m.cells, items, 0)
        items = argument(m.cells, items, 1)
    return unify(m, a[3], taken) and unify(m, a[5], rest)


@cfunc
def is_new(m: Machine, a: Cells) -> cython.int:
    """'$is_new'(Seen, Text) adds the text to a set that '$new_set'/1 made, and fails if it was there."""
    seen, text = m.number(a[0]), text_of(m.atoms, a[1])
    if text in seen:
        return 0
    seen.add(text)
    seen.weight += text_bytes(text) + SEEN_BYTES
    m.limits.require(seen.weight, "distinct/2")
    return 1


@cfunc
def change_case(m: Machine, a: Cells) -> cython.int:
    """'$case'(Kind, Text, Result), where Kind is the form, plus 4 for capitals."""
    text = any_text(m, a[1]) if a[1] != NIL else "[]"
    return unify_text(m, a[2], text.upper() if small_value(a[0]) & 4 else text.lower(), small_value(a[0]) & 3)


@cfunc
def character_classes(m: Machine, a: Cells) -> cython.int:
    """'$classes'(Character, Code, Bits): 1 letter, 2 digit, 4 space, 8 capital, 16 small, 32 printable."""
    term = name_of(a[0]) if is_string(a[0]) else a[0]
    character = need_code(m, term) if tag(term) == INT else need_character(m, term)
    if "a" <= character <= "z":  # The commonest needs no look at Unicode's tables.
        return unify_constant(m, a[1], small(ord(character))) and unify_constant(m, a[2], small(1 | 16 | 32))
    bits: Size = (1 if character.isalpha() else 0) | (2 if character.isdigit() else 0)
    bits |= 4 if character.isspace() else 8 if character.isupper() else 16 if character.islower() else 0
    if " " <= character <= "~" or (character > "~" and chr(character).isprintable()):
        bits |= 32
    return unify_constant(m, a[1], small(ord(character))) and unify_constant(m, a[2], small(bits))


@cfunc
def digest(m: Machine, a: Cells) -> cython.int:
    """'$digest'(Method, Text, Codec, Digits), by Python's names for the method and the codec."""
    method = text_of(m.atoms, a[0])
    if method not in FRESH_DIGESTS:
        import hashlib

        FRESH_DIGESTS[method] = hashlib.new(method, usedforsecurity=False)
    state = FRESH_DIGESTS[method].copy()
    try:
        state.update(any_text(m, a[1]).encode(text_of(m.atoms, a[2])))
    except UnicodeEncodeError:
        refuse(m, "representation_error", ("encoding",), 0)
    return unify_text(m, a[3], state.hexdigest(), AS_ATOM)


def install(program: Program):
    register(program, "$digest", 4, digest, 0)
    register(program, "atom_length", 2, atom_length, INLINE)
    register(program, "atom_codes", 2, atom_codes, INLINE)
    register(program, "atom_chars", 2, atom_chars, INLINE)
    register(program, "number_codes", 2, number_codes, INLINE)
    register(program, "number_chars", 2, number_chars, INLINE)
    register(program, "atom_number", 2, atom_number, INLINE)
    register(program, "number_string", 2, number_string, INLINE)
    register(program, "string_length", 2, string_length, INLINE)
    register(program, "string_code", 3, string_code, INLINE)
    register(program, "char_code", 2, char_code, INLINE)
    register(program, "atom_concat", 3, atom_concat, 0)
    register(program, "string_concat", 3, string_concat, 0)
    register(program, "sub_atom", 5, sub_atom, 0)
    register(program, "sub_string", 5, sub_string, 0)
    register(program, "atomic_list_concat", 2, concatenate_list, INLINE)
    register(program, "atomic_list_concat", 3, join_list, INLINE)
    register(program, "split_string", 4, split_string, 0)
    register(program, "$text", 3, convert, INLINE)
    register(program, "$find", 4, find, 0)
    register(program, "$span", 6, span, 0)
    register(program, "$is_new", 2, is_new, INLINE)
    register(program, "$case", 3, change_case, INLINE)
    register(program, "$classes", 3, character_classes, INLINE)
