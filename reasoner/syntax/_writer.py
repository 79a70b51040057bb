"""Writes terms so that, quoted, they read back the same. The layout is SWI-Prolog's, or with the flag `iso` ISO's.

A stack of tasks stands in for recursion. A term is bracketed if its priority is above what its place allows:

    (1 + 2) * 3      tasks: write 1 + 2 within 400, which needs brackets;  write `*`;  write 3 within 399
"""

import re

import cython
from cython import bint, cast, cfunc, declare, exceptval, inline
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_FromKindAndData, PyUnicode_KIND
from cython.cimports.reasoner.core.native._memory import pop, push, release, resized
from cython.cimports.reasoner.core.native._types import Bits, Bytes, Long, Size
from cython.cimports.reasoner.syntax._cells import (
    ATOM, BIG, BOX, INT, LIS, NIL, REF, Area, Atoms, Cell, argument, arguments, arity_of, box_float, box_kind, deref,
    functor, functor_of, has_functor, is_atom, is_compound, is_float, is_number, is_string, known, name_of, place,
    small_value, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object, is_constant, too_large

from reasoner.syntax._driver import stand_in
from reasoner.syntax.quoting import quote

BRACES = declare(Cell, functor(known("{}"), 1))
NUMBERED = declare(Cell, functor(known("$VAR"), 1))
COMMA = declare(Cell, known(","))
BAR = declare(Cell, known("|"))
DOT = declare(Cell, known("."))
DICT = declare(Cell, known("$dict"))

# What waits on the stack with a cell. A task from 0 to 1200 is an argument of that priority.
OPERAND = declare(Size, 2048)
# The tasks other than writing a term, which is given by its priority.
PUNCTUATION = declare(Size, -1)
INFIX = declare(Size, -2)
POSTFIX = declare(Size, -3)
LIST_REST = declare(Size, -4)
SEPARATOR = declare(Size, -5)

OTHER = declare(cython.int, 0)
SMALL = declare(cython.int, 1)
ALPHANUMERIC = declare(cython.int, 3)
SYMBOL = declare(cython.int, 4)

# For integers of more bits than this, the least time that GMP takes to write each.
MANY_BITS, SECONDS_TO_WRITE_A_BIT = 1 << 20, 20e-9


# Up to this, a float holds every whole number, so its digits can be found by scaling.
FIFTEEN_DIGITS = declare(cython.double, 1e15)


@cfunc
def classified(character: cython.Py_UCS4) -> cython.int:
    """As `prolog.lark` has them. Both kinds of letter have the bit SMALL."""
    if character >= 128:
        character = stand_in(character)
    if "a" <= character <= "z" or character == "\ue001":
        return SMALL
    if "A" <= character <= "Z" or "0" <= character <= "9" or character in "_\ue000\ue002":
        return ALPHANUMERIC
    return SYMBOL if character in "-+*/\\^<>=~:.?@#&$\ue003" else OTHER


ASCII_CLASSES = declare(cython.uchar[128], [classified(chr(code)) for code in range(128)])


@cfunc
@inline
def class_of(character: cython.Py_UCS4) -> cython.int:
    return ASCII_CLASSES[ord(character)] if character < 128 else classified(character)


@cfunc
@exceptval(check=False)
def needs_no_escapes(text: str) -> bint:
    for character in text:
        if not " " <= character <= "~" or character in "\\'\"":
            return False
    return True


@cfunc
def add_short_float(text: Text, real: cython.double) -> bint:
    """Add a float that has up to 15 digits and no exponent, as most that people type do. False for any other."""
    size: cython.double = abs(real)
    scale: Long = 10
    while size >= 1e-4 and size * scale < FIFTEEN_DIGITS:
        digits = cast(Long, size * scale + 0.5)
        if cast(cython.double, digits) / scale == size:
            if real < 0:
                add_character(text, "-")
            text.add_integer(digits // scale)
            point = text.length
            text.add_integer(scale + digits % scale)  # The leading 1 keeps the zeros, and makes way for the point.
            text.characters[point] = "."
            return True
        if scale > FIFTEEN_DIGITS:
            break
        scale *= 10
    return False


@cfunc
def needs_quotes(name: str) -> bint:
    if not name:
        return True
    first = class_of(name[0])
    if first != SMALL and first != SYMBOL:
        return name not in ("!", ";", "{}")
    for character in name:
        if not class_of(character) & first or character in "−∗":
            return True
    return first == SYMBOL and (name == "." or name.startswith("/*"))


def allow_writing(area: Area, integer: Cell, limits) -> cython.int:
    """GMP cannot be stopped, so an integer whose digits would pass the limits is refused beforehand."""
    if limits is not None and tag(integer) == BOX and box_kind(area.cells, integer) == BIG:
        bits = area.number(integer).bit_length()
        if bits > MANY_BITS:
            limits.require(2 * bits, "writing this integer")
            limits.require_time(bits * SECONDS_TO_WRITE_A_BIT, "writing this integer")
    return 0


def number_text(area: Area, number: Cell, limits) -> str:
    if tag(number) == INT:
        return f"{small_value(number)}"
    value = area.number(number)
    if is_constant(area.cells, number):
        return str(value)
    if not is_number(area.cells, number):
        return f"<{type(value).__name__.lower()}>({id(value):#x})"
    if not is_float(area.cells, number):
        allow_writing(area, number, limits)
        return str(value)
    real = box_float(area.cells, number)
    if real - real != 0:
        return "1.5NaN" if real != real else "1.0Inf" if real > 0 else "-1.0Inf"
    text: str = repr(value)
    if 1e15 <= abs(real) < 1e16 and float(f"{value:.15g}") == real:
        text = f"{value:.15g}"
    text = text.replace("e-0", "e-")
    return text if "." in text else text.replace("e", ".0e")


@cfunc
def standard_escape(match) -> str:
    """ISO writes a character's code in octal, and a quote twice."""
    escape: str = match[1]
    if escape[0] == "x":
        return f"\\{int(escape[1 : len(escape) - 1], 16):o}\\"
    return "''" if escape == "'" else match[0]


@cfunc
def could_join_minus(writer: Writer, term: Cell) -> bint:
    """Whether the term is a number, or may begin with one, which ISO would read as negative after a minus."""
    cells = writer.area.cells
    if is_number(cells, term):
        return number_text(writer.area, term, writer.limits)[0] != "-"
    if not is_compound(term) or tag(term) == LIS:
        return False
    shape = functor_of(cells, term)
    name = text_of(writer.area.atoms, shape)
    return name in writer.infix if arity_of(shape) == 2 else arity_of(shape) == 1 and name in writer.postfix


@cfunc
def open_to_the_right(writer: Writer, term: Cell) -> Size:
    """The highest priority of an operator that would be read as part of the term's last operand, if it came next."""
    if not is_compound(term) or tag(term) == LIS:
        return 0
    shape = functor_of(writer.area.cells, term)
    name = text_of(writer.area.atoms, shape)
    if arity_of(shape) == 2 and name in writer.infix:
        return writer.infix[name][2]
    is_prefixed: bint = arity_of(shape) == 1 and name in writer.prefix and name not in writer.postfix
    return writer.prefix[name][2] if is_prefixed else 0


@cfunc
def is_dict(writer: Writer, term: Cell) -> bint:
    """Whether a term named '$dict' would read back from the form `Tag{key:value}`."""
    cells, atoms = writer.area.cells, writer.area.atoms
    arity, label = arity_of(functor_of(cells, term)), argument(cells, term, 0)
    for index in range(1, arity, 2):
        key = argument(cells, term, index)
        if not (tag(key) == INT or (is_atom(key) and key != NIL)):
            return False
    if is_atom(label):
        name = text_of(atoms, label)
        if label == NIL or not (needs_quotes(name) or (class_of(name[0]) and name not in writer.prefix)):
            return False
    elif tag(label) != REF and not (writer.numbervars and has_functor(cells, label, NUMBERED)):
        return False
    return arity & 1 and not atoms.iso


@cfunc
def write_dict(writer: Writer, term: Cell) -> cython.int:
    parts = arguments(writer.area.cells, term)
    writer.later(PUNCTUATION, ord("}"))
    for index in range(arity_of(functor_of(writer.area.cells, term)) - 2, 0, -2):
        writer.later(599, parts[index + 1])
        writer.later(PUNCTUATION, ord(":"))
        writer.later(999, parts[index])
        if index > 1:
            writer.later(SEPARATOR, 0)
    writer.later(PUNCTUATION, ord("{"))
    return writer.later(999, parts[0])


class Text:
    """Characters that grow at the end."""

    def __dealloc__(self):
        release(self.characters)

    def grow(self, more: Size) -> cython.int:
        capacity = max(2 * self.capacity, self.length + more + 64)
        self.characters = cast(Characters, resized(self.characters, 4 * capacity))
        self.capacity = capacity
        return 0

    def add(self, text: str) -> cython.int:
        size = len(text)
        make_room(self, size)
        end = self.characters + self.length
        if PyUnicode_KIND(text) == 1:
            narrow = cast(Bytes, PyUnicode_DATA(text))
            for index in range(size):
                end[index] = narrow[index]
        else:
            for index in range(size):
                end[index] = text[index]
        self.length += size
        return 0

    def add_integer(self, number: Long) -> cython.int:
        digits = declare(cython.uchar[20])
        count: Size = 0
        rest: Bits = -number if number < 0 else number
        while rest or not count:
            digits[count], rest = ord("0") + rest % 10, rest // 10
            count += 1
        if number < 0:
            add_character(self, "-")
        for index in range(count - 1, -1, -1):
            add_character(self, digits[index])
        return 0

    def text_so_far(self) -> str:
        return PyUnicode_FromKindAndData(4, self.characters, self.length)


class Writer(Text):
    """Turns terms into text, under one program's operators.

    `names` maps the cells of variables to what is written for them. `budget` bounds the text's length.
    """

    def __init__(self, notation, quoted: bint = True, numbervars: bint = True):
        self.prefix, self.infix, self.postfix = notation.prefix, notation.infix, notation.postfix
        self.quoted = quoted
        self.numbervars = numbervars
        self.names = {}
        self.budget = 1 << 28
        self.pending = Area()

    def text(self, term, priority: Size = 1200) -> str:
        """The text of a Python term."""
        area = Area(Atoms())
        variables: dict = {}
        cell = from_object(area, term, variables)
        self.names = {variable: name for name, variable in variables.items()}
        return self.write(area, cell, priority)

    def write(self, area: Area, term: Cell, priority: Size) -> str:
        """The text of a term, in a place that allows this priority."""
        self.compose(area, term, priority)
        return self.text_so_far()

    def compose(self, area: Area, term: Cell, priority: Size) -> cython.int:
        """As `write`, but the text stays in `characters`."""
        self.area = area
        self.length = self.pending.size = 0
        self.after_prefix = False
        self.term(term, priority, priority < 999)
        steps: Size = 0
        while self.pending.size:
            steps += 1
            if self.pending.size > 8 * area.size + 16 or self.length > self.budget:
                too_large()
            if not steps & 0xFFFF and self.limits is not None:
                self.limits.poll()
            task: Size = pop(self.pending)
            cell = pop(self.pending)
            if task >= 0:
                self.term(cell, task & (OPERAND - 1), task >= OPERAND)
            elif task == PUNCTUATION:
                self.punctuate(cell)
            elif task == SEPARATOR:
                self.separate()
            elif task == LIST_REST:
                self.rest_of_list(deref(area.cells, cell))
            else:
                self.operator(cell, task)
        self.area = None
        return 0

    def begin_token(self, first: cython.Py_UCS4) -> cython.int:
        """Add a space if a token that begins with this character would otherwise join the one before."""
        if self.length:
            last: cython.Py_UCS4 = self.characters[self.length - 1]
            if (
                class_of(last) & class_of(first)
                or (self.after_prefix and (first == "(" or (first == "{" and not self.area.atoms.iso)))
                or (first == "'" and self.quoted and (last == "'" or "0" <= last <= "9"))
            ):
                add_character(self, " ")
        self.after_prefix = False
        return 0

    def emit(self, text: str) -> cython.int:
        """Add a token."""
        if text:
            self.begin_token(text[0])
        self.after_prefix = False
        return self.add(text)

    def punctuate(self, mark: cython.Py_UCS4) -> cython.int:
        if self.after_prefix:
            self.begin_token(mark)
        return add_character(self, mark)

    def separate(self) -> cython.int:
        self.punctuate(",")
        return add_character(self, " ") if self.spaced else 0

    def later(self, task: Size, cell: Cell) -> cython.int:
        push(self.pending, cell)
        return push(self.pending, task)

    def atom(self, name: Cell) -> str:
        text = text_of(self.area.atoms, name)
        if not (self.quoted and name != NIL and needs_quotes(text)):
            return text
        if needs_no_escapes(text):
            return f"'{text}'"
        text = quote(text, "'")
        return re.sub(r"\\(x\w+\\|.)", standard_escape, text) if self.area.atoms.iso else text

    def term(self, term: Cell, priority: Size, is_operand: bint) -> cython.int:
        term = deref(self.area.cells, term)
        if is_compound(term):
            return self.compound(term, priority)
        if tag(term) == REF:
            name = self.names.get(term)
            return self.emit(f"_G{place(term)}" if name is None else name)
        if tag(term) != ATOM:
            if self.after_prefix and self.characters[self.length - 1] == "-":
                self.emit(" ")
            if tag(term) == INT:
                self.begin_token("-" if term < 0 else "0")
                return self.add_integer(small_value(term))
            if is_float(self.area.cells, term):
                start, real = self.length, box_float(self.area.cells, term)
                self.begin_token("-" if real < 0 else "0")
                if add_short_float(self, real):
                    return 0
                self.length = start
            digits = number_text(self.area, term, self.limits)
            return self.emit(digits.replace("e+", "e") if self.area.atoms.iso else digits)
        text = text_of(self.area.atoms, term)
        if is_string(term):
            if self.quoted and needs_no_escapes(text):
                self.punctuate('"')
                self.add(text)
                return add_character(self, '"')
            return self.emit(quote(text, '"') if self.quoted else text)
        if is_operand and (text in self.prefix or text in self.infix or text in self.postfix):
            self.punctuate("(")
            self.later(PUNCTUATION, ord(")"))
        return self.emit(self.atom(term))

    def compound(self, term: Cell, priority: Size) -> cython.int:
        """Write a compound term: with an operator, in braces, or as a name and its arguments."""
        cells = self.area.cells
        shape = functor_of(cells, term)
        if tag(term) == LIS and not (self.ignore_ops and self.area.atoms.iso):
            self.later(LIST_REST, arguments(cells, term)[1])
            self.later(999, arguments(cells, term)[0])
            return self.punctuate("[")
        if not arity_of(shape):
            self.later(PUNCTUATION, ord(")"))
            self.emit(self.atom(name_of(shape)))
            return self.punctuate("(")
        first = argument(cells, term, 0)
        if shape == NUMBERED and self.numbervars and tag(first) == INT and first > 0:
            number = small_value(first)
            return self.emit(f"{chr(65 + number % 26)}{number // 26 or ''}")
        if name_of(shape) == DICT and is_dict(self, term):
            return write_dict(self, term)
        if shape == BRACES and not self.ignore_ops:
            self.later(PUNCTUATION, ord("}"))
            self.later(1200, first)
            return self.punctuate("{")
        if not self.ignore_ops and arity_of(shape) <= 2 and self.operation(term, priority):
            return 0
        self.later(PUNCTUATION, ord(")"))
        for index in range(arity_of(shape) - 1, -1, -1):
            self.later(999, arguments(cells, term)[index])
            if index:
                self.later(SEPARATOR, 0)
        self.emit(self.atom(DOT if tag(term) == LIS else name_of(shape)))
        return self.punctuate("(")

    def operation(self, term: Cell, priority: Size) -> bint:
        """Write the term in operator form, if it has one."""
        cells = self.area.cells
        shape = functor_of(cells, term)
        text = text_of(self.area.atoms, shape)
        binary: bint = arity_of(shape) == 2
        iso: bint = self.area.atoms.iso
        prefixed: bint = not binary and text in self.prefix and not (iso and text in self.postfix)
        operator = self.infix.get(text) if binary else self.prefix[text] if prefixed else self.postfix.get(text)
        if operator is None or (prefixed and not iso and needs_quotes(text)):
            return False
        own: Size
        left: Size
        right: Size
        own, left, right = operator
        if own > priority:
            self.punctuate("(")
            self.later(PUNCTUATION, ord(")"))
        first = argument(cells, term, 0)
        if iso and prefixed and text == "-" and could_join_minus(self, first):
            self.later(PUNCTUATION, ord(")"))
            self.later(1200, first)
            self.later(PUNCTUATION, ord("("))
        elif binary or prefixed:
            self.later(OPERAND + right, arguments(cells, term)[binary])
        if prefixed:
            self.emit(self.atom(name_of(shape)))
            self.after_prefix = True
        else:
            if iso and open_to_the_right(self, first) >= own:
                left = own - 1
            self.later(INFIX if binary else POSTFIX, name_of(shape))
            self.later(OPERAND + left, arguments(cells, term)[0])
        return True

    def operator(self, name: Cell, task: Size) -> cython.int:
        if name == COMMA:
            return self.separate()
        text = self.atom(name) if name != BAR else " | " if self.area.atoms.iso else "|"
        # An operator that needed a space before it gets one after it too.
        end = self.length + len(text)
        self.emit(text)
        if task == INFIX and self.length > end:
            self.emit(" ")
        return 0

    def rest_of_list(self, tail: Cell) -> cython.int:
        if tag(tail) == LIS:
            self.later(LIST_REST, arguments(self.area.cells, tail)[1])
            self.later(999, arguments(self.area.cells, tail)[0])
            return self.separate()
        if tail == NIL:
            return self.punctuate("]")
        self.later(PUNCTUATION, ord("]"))
        self.later(999, tail)
        return self.punctuate("|")
