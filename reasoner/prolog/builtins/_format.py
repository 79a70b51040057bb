"""format/2, with column stops.

Padding is known only at a column stop, and is then put in where the fills are. For `~w~t~8|`:

    text "ann"     fills: a space at 3     at the stop, 5 spaces go there
"""

import cython
from cython import NULL, Py_UCS4, address, cfunc, declare
from cython.cimports.cpython.conversion import PyOS_double_to_string
from cython.cimports.libc.string import memmove
from cython.cimports.reasoner.core.native._memory import release
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.builtins._output import (
    IGNORE_OPS, NUMBERVARS, QUOTED, Output, add_term, current_output,
)  # fmt: skip
from cython.cimports.reasoner.prolog.builtins._text import AS_STRING, any_text, atomic_text, need_code, text_term
from cython.cimports.reasoner.prolog.runtime._arithmetic import evaluate
from cython.cimports.reasoner.prolog.runtime._errors import need_count, need_integer, refuse, register, skip_list
from cython.cimports.reasoner.prolog.runtime._state import DEFER, Machine, need_bytes
from cython.cimports.reasoner.prolog.runtime._unify import unify_constant
from cython.cimports.reasoner.prolog.store._program import Program
from cython.cimports.reasoner.syntax._cells import (
    INT, NIL, Cell, Cells, argument, box_float, functor, is_float, known, small, small_value, tag,
)  # fmt: skip
from cython.cimports.reasoner.syntax._writer import Text, add_all, add_character, allow_writing, make_room, number_text

from reasoner.syntax._cells import big

CONS = declare(Cell, known("[|]"))
USER = declare(Cell, known("user"))
NO_COUNT = declare(Size, -1)


@cfunc
def grouped(digits: str) -> str:
    first = len(digits) % 3 or 3
    return ",".join([digits[:first], *[digits[start : start + 3] for start in range(first, len(digits), 3)]])


@cfunc
def decimal(number, places: Size, commas: cython.bint) -> str:
    """An integer, with a point before its last `places` digits."""
    if not (places or commas):
        return str(number)
    digits = str(abs(number)).rjust(places + 1, "0")
    whole, fraction = digits[: len(digits) - places], digits[len(digits) - places :]
    return ("-" if number < 0 else "") + (grouped(whole) if commas else whole) + ("." if places else "") + fraction


@cfunc
def add_float(text: Text, real: cython.double, letter: Py_UCS4, places: Size) -> cython.int:
    digits = PyOS_double_to_string(real, ord(letter), places, 0, NULL)
    try:
        return text.add(digits.decode("ascii"))
    finally:
        release(digits)


@cfunc
def has_portray(m: Machine) -> cython.bint:
    hook = m.program.find(USER, functor(m.atoms.intern("portray"), 1))
    return hook != NULL and hook.count > 0


@cfunc
def formatted(m: Machine, template: Cell, values: Cell, column: Size, output: Output | None) -> Formatter:
    """A formatter that has run. Unless it defers, its text goes to the output, if there is one, even after an error."""
    count: Size = 0
    formatter: Formatter = Formatter.__new__(Formatter)
    formatter.m, formatter.counted_column, formatter.stop = m, column, column
    formatter.remaining = values if skip_list(m, values, address(count)) == NIL else m.pair(CONS, values, NIL)
    try:
        formatter.run(any_text(m, template))
    finally:
        if output is not None and not formatter.defers:
            start = output.length
            add_all(output, formatter)
            output.written_from(start)
    return formatter


class Formatter(Output):
    """One call of format/2.

    The text since the last column stop begins at `segment`, and `fills` are the places in it where padding may go.
    It `defers` to the library when a directive has to run Prolog.
    """

    def complain(self, message: str) -> cython.int:
        return refuse(self.m, "format", (message,), 0)

    def take(self) -> Cell:
        if self.remaining == NIL:
            self.complain("too few arguments")
        item = argument(self.m.cells, self.remaining, 0)
        self.remaining = argument(self.m.cells, self.remaining, 1)
        return item

    def run(self, template: str) -> cython.int:
        """Go through the template, copying its text and obeying each `~` directive."""
        size = len(template)
        at: Size = 0
        while at < size:
            character: Py_UCS4 = template[at]
            at += 1
            if character != "~":
                add_character(self, character)
                continue
            count: Size = NO_COUNT
            if at + 1 < size and template[at] == "`":
                count = ord(template[at + 1])
                at += 2
            elif at < size and template[at] == "*":
                count = need_count(self.m, self.take())
                at += 1
            else:
                while at < size and "0" <= template[at] <= "9":
                    count = min(max(count, 0) * 10 + ord(template[at]) - 48, self.m.memory)
                    at += 1
            if count > self.m.memory >> 4:
                self.m.overflow()
            at += at < size and template[at] == ":"
            if at == size:
                self.complain("truncated format specification")
            if template[at] in "@W" or (template[at] == "p" and has_portray(self.m)):
                self.defers = True
                return 0
            self.directive(template[at], count)
            need_bytes(self.m, 8 * self.length)
            at += 1
        return 0 if self.remaining == NIL else self.complain("too many arguments")

    def directive(self, letter: Py_UCS4, count: Size) -> cython.int:
        """Obey one directive. `count` is its numeric argument, or `NO_COUNT`."""
        m = self.m
        if letter in "wpqk":
            style = NUMBERVARS if letter == "w" else QUOTED | IGNORE_OPS if letter == "k" else QUOTED | NUMBERVARS
            return add_term(m, self, self.take(), style)
        if letter in "as":
            return self.add(any_text(m, self.take()) if letter == "s" else atomic_text(m, self.take()))
        if letter in "dDrRefg":
            return self.add_number(letter, count)
        if letter in "nc":
            character: Py_UCS4 = "\n" if letter == "n" else need_code(m, self.take())
            return self.repeat(character, self.length, 1 if count < 0 else count)
        if letter == "N":
            return add_character(self, "\n") if self.next_column() else 0
        if letter == "~":
            return add_character(self, "~")
        if letter == "i":
            return self.take() * 0
        if letter not in "t|+":
            return self.complain(f"unknown directive ~{letter}")
        self.drop_past_lines()
        if letter == "t":
            self.fills.append((self.length, " " if count < 0 else chr(need_code(m, small(count)))))
            return 0
        if letter == "|":
            return self.tab_to(self.next_column() if count < 0 else count)
        return self.tab_to(self.stop + (8 if count < 0 else count))

    def add_number(self, letter: Py_UCS4, count: Size) -> cython.int:
        """Obey one of the directives that take a number."""
        m, value = self.m, self.take()
        if letter in "efg":
            value = evaluate(m, value)
            places = 6 if count < 0 else count
            if is_float(m.cells, value):
                return add_float(self, box_float(m.cells, value), letter, places)
            if letter == "f":
                return self.add(number_text(m, value, m.limits) + ("." + "0" * places if places else ""))
            return self.add(format(m.number(value), f".{places}{letter}"))
        if letter == "d" and count <= 0 and tag(value) == INT:
            return self.add_integer(small_value(value))
        need_integer(m, value)
        allow_writing(m, value, m.limits)
        if letter in "dD":
            return self.add(decimal(m.number(value), max(count, 0), letter == "D"))
        if not 2 <= count <= 36:
            self.complain("no radix from 2 to 36")
        digits = big(m.number(value)).digits(count)
        digits = digits.replace("0b", "", count == 2).replace("0o", "", count == 8).replace("0x", "", count == 16)
        return self.add(digits.upper() if letter == "R" else digits)

    def repeat(self, character: Py_UCS4, at: Size, count: Size) -> cython.int:
        """Put so many of a character in at this place."""
        if count:
            need_bytes(self.m, 8 * count)
            make_room(self, count)
            memmove(self.characters + at + count, self.characters + at, 4 * (self.length - at))
            for index in range(at, at + count):
                self.characters[index] = character
            self.length += count
        return 0

    def drop_past_lines(self) -> cython.int:
        """A new line has no stops or fills yet."""
        start = self.length
        while start > self.segment and self.characters[start - 1] != "\n":
            start -= 1
        if start > self.segment:
            self.stop, self.fills = 0, None
        self.segment = self.length
        if self.fills is None:
            self.fills = []
        return 0

    def tab_to(self, column: Size) -> cython.int:
        reached = self.next_column()
        padding = max(0, column - reached)
        fills: list = self.fills or [(self.length, " ")]
        share, spare = padding // len(fills), padding % len(fills)
        for position, character in reversed(fills):
            self.repeat(character, position, share + (spare > 0))
            spare -= 1
        self.fills, self.segment, self.counted = None, self.length, self.length
        self.stop = self.counted_column = reached + padding
        return 0


@cfunc
def format_output(m: Machine, a: Cells) -> cython.int:
    return format_to(m, current_output(m), a[0], a[1])


def format_to(m: Machine, output: Output, template: Cell, values: Cell) -> cython.int:
    """The work of format/2 and format/3."""
    return DEFER if formatted(m, template, values, output.next_column(), output).defers else 1


@cfunc
def format_string(m: Machine, a: Cells) -> cython.int:
    formatter = formatted(m, a[0], a[1], 0, None)
    if formatter.defers:
        return DEFER
    return unify_constant(m, a[2], text_term(m, formatter.text_so_far(), AS_STRING))


def install(program: Program):
    register(program, "format", 2, format_output, 0)
    register(program, "$formatted", 3, format_string, 0)
