"""Writing to the current output."""

import cython
from cython import bint, cast, cfunc, declare
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.builtins._text import AS_STRING, atomic_text, need_character, text_term
from cython.cimports.reasoner.prolog.runtime._errors import need_count, need_list, refuse, register
from cython.cimports.reasoner.prolog.runtime._state import Machine, charge
from cython.cimports.reasoner.prolog.runtime._unify import unify_constant
from cython.cimports.reasoner.prolog.store._program import INLINE, Program
from cython.cimports.reasoner.syntax._cells import (
    ATOM, REF, Cell, Cells, argument, arity_of, functor_of, is_compound, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import from_object
from cython.cimports.reasoner.syntax._writer import Writer

from reasoner.syntax.terms import Handle

NO_NAMES = declare(dict, {})


def column_after(column: Size, text: str) -> Size:
    """The column that writing this text leads to."""
    for character in text:
        column = 0 if character == "\n" else (column | 7) + 1 if character == "\t" else column + 1
    return column


class Output:
    """A buffer before `sink`, a function that takes text. With `by_line`, each finished line is passed on at once."""

    def __init__(self, sink, by_line: bint = False):
        self.sink = sink
        self.by_line = by_line
        self.parts = []

    def write(self, text: str) -> cython.int:
        self.parts.append(text)
        self.waiting += len(text) + 1
        self.column = column_after(self.column, text)
        return self.flush() if self.waiting > 8192 or (self.by_line and "\n" in text) else 0

    def flush(self) -> cython.int:
        if self.waiting:
            text = "".join(self.parts)
            self.parts.clear()
            self.waiting = 0
            self.sink(text)
        return 0


class Channel:
    """The part of a stream that kernels use for each character. Only an open input stream has any `text`."""

    def __cinit__(self):
        self.text = ""


def current_output(m: Machine) -> Output:
    output: Output = m.program.output
    m.program.may_have_written = True
    if output.binary:
        refuse(m, "permission_error", ("output", "binary_stream"), from_object(m, Handle(output), {}))
    return output


def written(m: Machine, term: Cell, style: cython.int, priority: Size, names: dict) -> str:
    """The text of a term. `style` has the bits QUOTED, IGNORE_OPS, NUMBERVARS and SPACED."""
    if tag(term) == ATOM and not style & QUOTED and priority >= 999:
        return text_of(m.atoms, term)
    if m.program.writer is None:
        m.program.writer = Writer(m.program.notation)
    writer = cast(Writer, m.program.writer)
    writer.quoted, writer.ignore_ops = style & QUOTED, style & IGNORE_OPS
    writer.numbervars, writer.spaced = style & NUMBERVARS, style & SPACED
    writer.names, writer.limits, writer.budget = names or NO_NAMES, m.limits, m.memory >> 3
    text = writer.write(m, term, priority)
    charge(m, len(text) >> 2)
    return text


@cfunc
def write(m: Machine, a: Cells) -> cython.int:
    return current_output(m).write(written(m, a[0], NUMBERVARS, 1200, None)) + 1


@cfunc
def writeq(m: Machine, a: Cells) -> cython.int:
    return current_output(m).write(written(m, a[0], QUOTED | NUMBERVARS, 1200, None)) + 1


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
    text = written(m, a[0], need_count(m, a[1]), min(need_count(m, a[2]), 1200), names)
    return unify_constant(m, a[4], text_term(m, text, AS_STRING))


def install(program: Program):
    register(program, "write", 1, write, INLINE)
    register(program, "writeq", 1, writeq, INLINE)
    register(program, "nl", 0, nl, INLINE)
    register(program, "put_char", 1, put_char, INLINE)
    register(program, "$written", 5, term_text, 0)
