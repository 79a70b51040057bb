"""Buffered output, what kernels see of streams, and the built-ins that write to the current output."""

import cython
from cython import NULL, bint, cast, cfunc, declare
from cython.cimports.reasoner.core.native._memory import release
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.builtins._text import AS_STRING, atomic_text, need_character, text_term
from cython.cimports.reasoner.prolog.runtime._errors import need_count, need_list, refuse, register
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge
from cython.cimports.reasoner.prolog.runtime._unify import unify_constant
from cython.cimports.reasoner.prolog.store._program import INLINE, Program
from cython.cimports.reasoner.syntax._cells import (
    ATOM, INT, REF, Cell, Cells, argument, arity_of, functor_of, is_compound, small_value, tag, text_bytes, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object
from cython.cimports.reasoner.syntax._writer import Text, Writer, add_all

from reasoner.syntax.terms import Handle

NO_NAMES = declare(dict, {})
# Characters that may wait in an output's buffer.
BUFFERED = declare(Size, 8192)
# What an open stream takes beside its text, for the memory limit.
STREAM_BYTES = declare(Size, 600)


class Output(Text):
    """A buffer before `sink`, a function that takes text. With `by_line`, each finished line is passed on at once."""

    def __init__(self, sink, by_line: bint = False):
        self.sink = sink
        self.by_line = by_line

    @property
    def column(self) -> int:
        return self.next_column()

    @column.setter
    def column(self, column: Size):
        self.counted, self.counted_column = self.length, column

    def next_column(self) -> Size:
        start = self.length
        while start > self.counted and self.characters[start - 1] != "\n":
            start -= 1
        column = self.counted_column if start == self.counted else 0
        for index in range(start, self.length):
            column = (column | 7) + 1 if self.characters[index] == "\t" else column + 1
        self.counted, self.counted_column = self.length, column
        return column

    def write(self, text: str) -> cython.int:
        start = self.length
        self.add(text)
        return self.written_from(start)

    def written_from(self, start: Size) -> cython.int:
        """Characters have been added from here on. Pass them on if it is time."""
        for index in range(start, self.length if self.by_line else start):
            if self.characters[index] == "\n":
                return self.flush()
        return self.flush() if self.length > BUFFERED or self.unbuffered else 0

    def flush(self) -> cython.int:
        if self.length:
            text = self.text_so_far()
            self.next_column()
            self.length = self.counted = 0
            if self.capacity > 8 * BUFFERED:
                release(self.characters)
                self.characters, self.capacity = NULL, 0
            self.sink(text)
        return 0


class Channel:
    """The part of a stream that kernels use. Only an open input stream has any `text`."""

    def __init__(self, mode: str, sink=None, text: str = ""):
        self.mode, self.text, self.eof_action = mode, text, "error"
        self.output = Output.__new__(Output)
        self.output.sink = sink

    def keep(self, text: str):
        """The sink of output that is captured."""
        self.parts.append(text)
        self.position += len(text)
        self.weight += text_bytes(text)
        self.limits.require(2 * self.weight, "the output")  # Its parts are joined at the end.


class Channels:
    """The part of a program's open streams that kernels use."""

    def write_to(self, stream: Channel) -> cython.int:
        self.writing = stream
        self.program.output = stream.output
        return 0

    def add(self, stream: Channel, limits) -> cython.int:
        """An open stream's text counts towards the program's memory."""
        stream.weight = STREAM_BYTES + text_bytes(stream.text)
        if self.program.weight + stream.weight > limits.memory:
            limits.require(self.program.weight + stream.weight, "the program with its open streams")
        self.program.weight += stream.weight
        self.open.append(stream)
        return 0

    def end_capture(self, stream: Channel) -> cython.int:
        stream.output.sink, stream.output.length, stream.output.counted, stream.parts = None, 0, 0, []
        take_out(self.captures, stream)
        take_out(self.open, stream)
        stream.is_closed = True
        return self.write_to(self.standard if stream.previous.is_closed else stream.previous)

    def close(self, stream: Channel) -> cython.int:
        stream.output.flush()
        if stream is self.input or stream is self.standard or stream is self.error:
            return 0
        take_out(self.open, stream)
        stream.is_closed = True
        if stream.previous is None:
            self.program.weight -= stream.weight
        stream.text, stream.reader = "", None
        if has_alias(self, stream):
            standard = {"user_input": self.input, "user_output": self.standard, "user_error": self.error}
            self.aliases = standard | {alias: other for alias, other in self.aliases.items() if other is not stream}
        if self.reading is stream:
            self.reading = self.input
        if self.writing is stream:
            self.write_to(self.standard)
        if stream.mode != "read" and stream.file is not None:
            stream.file.close()
        return 0


@cfunc
def take_out(streams: list, stream: Channel) -> cython.int:
    """Remove it if it is there. It is most often the last."""
    for index in range(len(streams) - 1, -1, -1):
        if streams[index] is stream:
            del streams[index]
            break
    return 0


@cfunc
def has_alias(streams: Channels, stream: Channel) -> bint:
    for other in streams.aliases.values():
        if other is stream:
            return True
    return False


def current_output(m: Machine) -> Output:
    output: Output = m.program.output
    m.program.may_have_written = True
    if output.binary:
        refuse(m, "permission_error", ("output", "binary_stream"), from_object(m, Handle(output), {}))
    return output


@cfunc
def composed(m: Machine, term: Cell, style: cython.int, priority: Size, names: dict) -> Writer:
    """The program's writer, holding the term's text. `style` has the bits QUOTED, IGNORE_OPS, NUMBERVARS and SPACED."""
    if m.program.writer is None:
        m.program.writer = Writer(m.program.notation)
    writer = cast(Writer, m.program.writer)
    writer.quoted, writer.ignore_ops = style & QUOTED, style & IGNORE_OPS
    writer.numbervars, writer.spaced = style & NUMBERVARS, style & SPACED
    writer.names, writer.limits, writer.budget = names, m.limits, m.memory >> 3
    writer.compose(m, term, priority)
    charge(m, writer.length >> 2)
    return writer


def add_term(m: Machine, text: Text, term: Cell, style: cython.int) -> cython.int:
    if tag(term) == ATOM and not style & QUOTED:
        return text.add(text_of(m.atoms, term))
    if tag(term) == INT:
        return text.add_integer(small_value(term))
    return add_all(text, composed(m, term, style, 1200, NO_NAMES))


@cfunc
def write_in_style(m: Machine, term: Cell, style: cython.int) -> cython.int:
    output = current_output(m)
    start = output.length
    add_term(m, output, term, style)
    return output.written_from(min(start, output.length)) + 1


@cfunc
def write(m: Machine, a: Cells) -> cython.int:
    return write_in_style(m, a[0], NUMBERVARS)


@cfunc
def writeq(m: Machine, a: Cells) -> cython.int:
    return write_in_style(m, a[0], QUOTED | NUMBERVARS)


@cfunc
def nl(m: Machine, a: Cells) -> cython.int:
    return current_output(m).write("\n") + 1


@cfunc
def put_char(m: Machine, a: Cells) -> cython.int:
    return current_output(m).write(need_character(m, a[0])) + 1


@cfunc
def term_text(m: Machine, a: Cells) -> cython.int:
    """'$written'(Term, Style, Priority, Names, String), where Names is a list of `Name = Variable`."""
    names: dict = {}
    items = a[3]
    for _ in range(need_list(m, items)):
        pair = argument(m.cells, items, 0)
        if is_compound(pair) and arity_of(functor_of(m.cells, pair)) == 2 and tag(argument(m.cells, pair, 1)) == REF:
            names.setdefault(argument(m.cells, pair, 1), atomic_text(m, argument(m.cells, pair, 0)))
        items = argument(m.cells, items, 1)
    text = composed(m, a[0], need_count(m, a[1]), min(need_count(m, a[2]), 1200), names).text_so_far()
    return unify_constant(m, a[4], text_term(m, text, AS_STRING))


def install(program: Program):
    register(program, "write", 1, write, INLINE)
    register(program, "writeq", 1, writeq, INLINE)
    register(program, "nl", 0, nl, INLINE)
    register(program, "put_char", 1, put_char, INLINE)
    register(program, "$written", 5, term_text, 0)
