"""format/2, with column stops.

Text is held back until a column stop, since only then is its padding known. For `~w~t~8|`:

    segment ["ann"]     fills: a space after part 0     at the stop, 5 spaces go there
"""

import cython
from cython import NULL, Py_UCS4, address, cfunc, declare
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.builtins._output import (
    IGNORE_OPS, NUMBERVARS, QUOTED, Output, column_after, current_output, written,
)  # fmt: skip
from cython.cimports.reasoner.prolog.builtins._text import AS_STRING, any_text, atomic_text, need_code, text_term
from cython.cimports.reasoner.prolog.runtime._arithmetic import evaluate
from cython.cimports.reasoner.prolog.runtime._errors import need_count, need_integer, refuse, register, skip_list
from cython.cimports.reasoner.prolog.runtime._state import DEFER, Machine, need_bytes
from cython.cimports.reasoner.prolog.runtime._unify import unify_constant
from cython.cimports.reasoner.prolog.store._program import Program
from cython.cimports.reasoner.syntax._cells import (
    NIL, Cell, Cells, argument, functor, is_integer, known, small, text_bytes,
)  # fmt: skip
from cython.cimports.reasoner.syntax._writer import allow_writing, number_text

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
def has_portray(m: Machine) -> cython.bint:
    hook = m.program.find(USER, functor(m.atoms.intern("portray"), 1))
    return hook != NULL and hook.count > 0


class Formatter:
    """One call of format/2.

    `segment` is the text since the last column stop, and `fills` the places in it where padding may go.
    It `defers` to the library when a directive has to run Prolog.
    """

    def __init__(self, m: Machine, values: Cell, column: Size):
        count: Size = 0
        self.m = m
        self.remaining = values if skip_list(m, values, address(count)) == NIL else m.pair(CONS, values, NIL)
        self.done, self.segment, self.fills = [], [], []
        self.column = self.stop = column

    def complain(self, message: str) -> cython.int:
        return refuse(self.m, "format", (message,), 0)

    def add(self, text: str) -> cython.int:
        self.size += text_bytes(text) + 8
        need_bytes(self.m, 2 * self.size)
        self.segment.append(text)
        self.column = column_after(self.column, text)
        if "\n" in text:
            self.fills.clear()
            self.stop = 0
        return 0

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
            tilde = at
            while tilde < size and template[tilde] != "~":
                tilde += 1
            if tilde != at:
                self.add(template[at:tilde])
            if tilde == size:
                break
            at = tilde + 1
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
            at += 1
        return 0 if self.remaining == NIL else self.complain("too many arguments")

    def directive(self, letter: Py_UCS4, count: Size) -> cython.int:
        """Obey one directive. `count` is its numeric argument, or `NO_COUNT`."""
        m = self.m
        if letter in "wpqk":
            style = NUMBERVARS if letter == "w" else QUOTED | IGNORE_OPS if letter == "k" else QUOTED | NUMBERVARS
            return self.add(written(m, self.take(), style, 1200, None))
        if letter in "as":
            return self.add(any_text(m, self.take()) if letter == "s" else atomic_text(m, self.take()))
        if letter in "dDrR":
            value = self.take()
            need_integer(m, value)
            allow_writing(m, value, m.limits)
            if letter in "dD":
                return self.add(decimal(m.number(value), max(count, 0), letter == "D"))
            if not 2 <= count <= 36:
                self.complain("no radix from 2 to 36")
            digits = big(m.number(value)).digits(count)
            digits = digits.replace("0b", "", count == 2).replace("0o", "", count == 8).replace("0x", "", count == 16)
            return self.add(digits.upper() if letter == "R" else digits)
        if letter in "efg":
            value = evaluate(m, self.take())
            places = 6 if count < 0 else count
            if letter == "f" and is_integer(m.cells, value):
                return self.add(number_text(m, value, m.limits) + ("." + "0" * places if places else ""))
            return self.add(format(m.number(value), f".{places}{letter}"))
        if letter in "nc":
            return self.add(("\n" if letter == "n" else chr(need_code(m, self.take()))) * (1 if count < 0 else count))
        if letter == "N":
            return self.add("\n" if self.column else "")
        if letter == "~":
            return self.add("~")
        if letter == "i":
            return self.take() * 0
        if letter == "t":
            self.fills.append((len(self.segment), " " if count < 0 else chr(need_code(m, small(count)))))
            return 0
        if letter == "|":
            return self.tab_to(self.column if count < 0 else count)
        if letter == "+":
            return self.tab_to(self.stop + (8 if count < 0 else count))
        return self.complain(f"unknown directive ~{letter}")

    def tab_to(self, column: Size) -> cython.int:
        padding = max(0, column - self.column)
        fills: list = self.fills or [(len(self.segment), " ")]
        share, spare = padding // len(fills), padding % len(fills)
        for position, character in reversed(fills):
            self.segment.insert(position, character * (share + (spare > 0)))
            spare -= 1
        self.done += self.segment
        self.segment, self.fills = [], []
        self.column += padding
        self.stop = self.column
        return 0

    def text(self) -> str:
        return "".join(self.done + self.segment)


@cfunc
def format_output(m: Machine, a: Cells) -> cython.int:
    return format_to(m, current_output(m), a[0], a[1])


def format_to(m: Machine, output: Output, template: Cell, values: Cell) -> cython.int:
    """The work of format/2 and format/3."""
    formatter = Formatter(m, values, output.column)
    try:
        formatter.run(any_text(m, template))
    finally:
        if not formatter.defers:
            output.write(formatter.text())
    return DEFER if formatter.defers else 1


@cfunc
def format_string(m: Machine, a: Cells) -> cython.int:
    formatter = Formatter(m, a[1], 0)
    formatter.run(any_text(m, a[0]))
    if formatter.defers:
        return DEFER
    return unify_constant(m, a[2], text_term(m, formatter.text(), AS_STRING))


def install(program: Program):
    register(program, "format", 2, format_output, 0)
    register(program, "$formatted", 3, format_string, 0)
