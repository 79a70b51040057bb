"""The stream built-ins that a program calls once for each character or term. Anything unusual is left to Python."""

import cython
from cython import bint, cast, cfunc, declare
from cython.cimports.reasoner.core.native._types import Size
from cython.cimports.reasoner.prolog.builtins._format import format_to
from cython.cimports.reasoner.prolog.builtins._output import Channel, Output
from cython.cimports.reasoner.prolog.builtins._text import AS_STRING, any_text, text_term
from cython.cimports.reasoner.prolog.runtime._copying import restore
from cython.cimports.reasoner.prolog.runtime._errors import register
from cython.cimports.reasoner.prolog.runtime._state import DEFER, Machine, charge, heed_garbage, need_bytes
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._program import INLINE, Program
from cython.cimports.reasoner.syntax._cells import (
    BOX, HANDLE, INT, NIL, REF, Cell, Cells, box_kind, is_atom, known, place, small, small_value, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._objects import to_object
from cython.cimports.reasoner.syntax._reader import Reader

from reasoner.prolog.builtins.input_predicates import next_clause, only_clause
from reasoner.prolog.builtins.stream_predicates import text_output
from reasoner.prolog.builtins.streams import Stream

CHAR = declare(Cell, known("char"))
CODE = declare(Cell, known("code"))
TRUE = declare(Cell, known("true"))
EQUALS = declare(Cell, known("="))
END_OF_FILE = declare(Cell, known("end_of_file"))
# What reading may take for each character.
READ_BYTES = declare(Size, 16)


@cfunc
def open_stream(m: Machine, term: Cell):
    """The stream that an alias or a handle names, or None."""
    streams = m.program.host.streams
    if is_atom(term):
        return streams.aliases.get(text_of(m.atoms, term))
    if tag(term) == BOX and box_kind(m.cells, term) == HANDLE:
        stream = m.number(term)
        return stream if isinstance(stream, Stream) and stream in streams.open else None
    return None


@cfunc
def with_text_waiting(m: Machine, term: Cell, binary: bint) -> Channel:
    """The stream, or for `[]` the current input, if it is of this kind and has something to read. Otherwise None."""
    if tag(term) == BOX and box_kind(m.cells, term) == HANDLE:
        found = m.number(term)
    else:
        found = m.program.host.streams.reading if term == NIL else open_stream(m, term)
    if not isinstance(found, Channel):
        return None
    stream = cast(Channel, found)
    return stream if stream.binary == binary and stream.position < len(stream.text) else None


@cfunc
def read_line(m: Machine, a: Cells) -> cython.int:
    """read_line_to_string/2, for a line that is already there."""
    stream = with_text_waiting(m, a[0], False)
    if stream is None:
        return DEFER
    start: Size = stream.position
    end: Size = stream.text.find("\n", start)
    end = len(stream.text) if end < 0 else end
    stream.position = min(end + 1, len(stream.text))
    if end > start and stream.text[end - 1] == "\r":
        end -= 1
    return unify_constant(m, a[1], text_term(m, stream.text[start:end], AS_STRING))


@cfunc
def current_output(m: Machine, a: Cells) -> cython.int:
    if tag(a[0]) != REF:
        return DEFER
    heed_garbage(m)
    return unify(m, a[0], m.box(HANDLE, m.atoms.hold(m.program.host.streams.writing, 0)))


@cfunc
def get(m: Machine, a: Cells) -> cython.int:
    """'$get'(Stream, Kind, Consumes, Item), for a character that is already there."""
    stream = with_text_waiting(m, a[0], a[1] != CHAR and a[1] != CODE)
    if stream is None:
        return DEFER
    text: str = stream.text
    position: Size = stream.position
    is_character: bint = a[1] == CHAR and is_atom(a[3]) and (a[3] == END_OF_FILE or len(text_of(m.atoms, a[3])) == 1)
    is_code: bint = a[1] == CODE and tag(a[3]) == INT and -1 <= small_value(a[3]) <= 0x10FFFF
    if not (tag(a[3]) == REF or is_character or is_code):
        return DEFER
    if a[2] == TRUE:
        stream.position = position + 1
    return unify_constant(m, a[3], m.atoms.character(text[position]) if a[1] == CHAR else small(ord(text[position])))


@cfunc
def writable(m: Machine, term: Cell):
    stream = open_stream(m, term)
    m.program.may_have_written = True
    if stream is None or stream.mode == "read" or stream.binary or stream is m.program.host.streams.error:
        return text_output(m.program.host, to_object(m, term, {}, m.memory))
    return stream


@cfunc
def put(m: Machine, a: Cells) -> cython.int:
    output: Output = writable(m, a[0]).output
    return output.write(any_text(m, a[1])) + 1


@cfunc
def format_stream(m: Machine, a: Cells) -> cython.int:
    return format_to(m, writable(m, a[0]).output, a[1], a[2])


@cfunc
def capture(m: Machine, a: Cells) -> cython.int:
    """'$capture'(Stream) makes a stream in memory the current output."""
    m.captures = True
    stream = m.program.host.streams.capture(m.limits, id(m))
    heed_garbage(m)
    return unify(m, a[0], m.box(HANDLE, m.atoms.hold(stream, 256)))


@cfunc
def captured(m: Machine, a: Cells) -> cython.int:
    """'$captured'(Stream, String) closes it again."""
    stream = m.number(a[0])
    output: Output = stream.output
    parts = stream.parts + output.parts
    m.program.host.streams.end_capture(stream)
    return unify_constant(m, a[1], text_term(m, "".join(parts), AS_STRING))


@cfunc
def named(m: Machine, names: dict, variables: dict, distance: Cell) -> Cell:
    """The list of `Name = Variable`."""
    items = m.sequence(len(names), NIL)
    cell = place(items)
    for name in names:
        variable: Cell = variables[name]
        pair = m.pair(EQUALS, m.atoms.intern(name), variable + distance)
        m.cells[cell] = pair
        cell += 2
    return items


@cfunc
def take_clause(m: Machine, found, a: Cells) -> cython.int:
    """Unify the second to fourth arguments with the clause, its variables' names, and its singletons' names.

    The fifth is `[]`, or says how to read double quotes in place of the flag.
    """
    if found is None:
        return unify_constant(m, a[1], END_OF_FILE) and unify_constant(m, a[2], NIL) and unify_constant(m, a[3], NIL)
    reader: Reader = found
    distance: Cell = m.size << 3
    term = restore(m, reader.area.cells, reader.area.size, reader.root)
    names = named(m, reader.variables, reader.variables, distance)
    singletons = named(m, reader.lonely, reader.variables, distance)
    heed_garbage(m)
    charge(m, reader.area.size)
    return unify(m, a[1], term) and unify(m, a[2], names) and unify(m, a[3], singletons)


@cfunc
def read(m: Machine, a: Cells) -> cython.int:
    quotes = None if a[4] == NIL else text_of(m.atoms, a[4])
    return take_clause(m, next_clause(m.program.host, to_object(m, a[0], {}, m.memory), quotes), a)


@cfunc
def parse(m: Machine, a: Cells) -> cython.int:
    text = any_text(m, a[0])
    need_bytes(m, READ_BYTES * len(text))
    return take_clause(m, only_clause(m.program.host, text, None if a[4] == NIL else text_of(m.atoms, a[4])), a)


def install(program: Program):
    register(program, "$get", 4, get, 0)
    register(program, "read_line_to_string", 2, read_line, 0)
    register(program, "current_output", 1, current_output, 0)
    register(program, "$put", 2, put, INLINE)
    register(program, "$format_to", 3, format_stream, 0)
    register(program, "$capture", 1, capture, 0)
    register(program, "$captured", 2, captured, 0)
    register(program, "$read", 5, read, 0)
    register(program, "$parse", 5, parse, 0)
