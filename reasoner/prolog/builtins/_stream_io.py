"""The stream built-ins that a program calls once for each character or term. Anything unusual is left to Python."""

import cython
from cython import bint, cast, cfunc, declare
from cython.cimports.reasoner.core.native._types import Address, Size
from cython.cimports.reasoner.prolog.builtins._format import format_to
from cython.cimports.reasoner.prolog.builtins._output import Channel, Channels, Output
from cython.cimports.reasoner.prolog.builtins._text import AS_STRING, any_text, text_term
from cython.cimports.reasoner.prolog.runtime._copying import restore
from cython.cimports.reasoner.prolog.runtime._errors import register
from cython.cimports.reasoner.prolog.runtime._state import DEFER, Machine, charge, heed_garbage, need_bytes
from cython.cimports.reasoner.prolog.runtime._unify import unify, unify_constant
from cython.cimports.reasoner.prolog.store._program import INLINE, Program
from cython.cimports.reasoner.syntax._cells import (
    BOX, HANDLE, INT, NIL, REF, Cell, Cells, box_kind, is_atom, known, place, small, small_value, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._driver import event_count, events_of
from cython.cimports.reasoner.syntax._objects import to_object
from cython.cimports.reasoner.syntax._reader import Reader

from reasoner.core.errors import ReadError
from reasoner.core.sources import Source
from reasoner.prolog.builtins.input_predicates import next_clause, only_clause
from reasoner.prolog.builtins.stream_predicates import text_output
from reasoner.prolog.builtins.streams import Capture, Stream

CHAR = declare(Cell, known("char"))
CODE = declare(Cell, known("code"))
TRUE = declare(Cell, known("true"))
EQUALS = declare(Cell, known("="))
END_OF_FILE = declare(Cell, known("end_of_file"))
# What reading may take for each character.
READ_BYTES = declare(Size, 16)
# The longest text for which a reader may keep its memory.
SHORT_TEXT = declare(Size, 4096)


@cfunc
def streams_of(m: Machine) -> Channels:
    return m.program.host.streams


@cfunc
def handle_of(m: Machine, stream: Channel, weight: Size) -> Cell:
    heed_garbage(m)
    return m.box(HANDLE, m.atoms.hold(stream, weight))


@cfunc
def open_stream(m: Machine, term: Cell) -> Channel:
    """The stream that an alias or a handle names, or None."""
    streams = streams_of(m)
    if is_atom(term):
        return streams.aliases.get(text_of(m.atoms, term))
    if tag(term) == BOX and box_kind(m.cells, term) == HANDLE:
        stream = m.number(term)
        return stream if isinstance(stream, Channel) and stream in streams.open else None
    return None


@cfunc
def source_of(m: Machine, term: Cell) -> Channel:
    """As `open_stream`, but `[]` is the current input, and a handle's stream may be closed."""
    if tag(term) == BOX and box_kind(m.cells, term) == HANDLE:
        found = m.number(term)
        return found if isinstance(found, Channel) else None
    return streams_of(m).reading if term == NIL else open_stream(m, term)


@cfunc
def with_text_waiting(m: Machine, term: Cell, binary: bint) -> Channel:
    """The stream, if it is of this kind and has something to read. Otherwise None."""
    stream = source_of(m, term)
    return stream if stream is not None and stream.binary == binary and stream.position < len(stream.text) else None


@cfunc
def has_just_ended(m: Machine, term: Cell) -> bint:
    """Whether this is a text stream whose next read gives the end of the file."""
    stream = source_of(m, term)
    if stream is None or stream.binary or stream.past_end or stream.refill is not None or stream.mode != "read":
        return False
    return stream.position >= len(stream.text) and stream in streams_of(m).open


@cfunc
def at_end(m: Machine, a: Cells) -> cython.int:
    stream = None if a[0] == NIL else source_of(m, a[0])
    return 0 if stream is not None and stream.position < len(stream.text) else DEFER


@cfunc
def open_string(m: Machine, a: Cells) -> cython.int:
    stream: Channel = Stream("read", None, any_text(m, a[0]))
    stream.eof_action = "eof_code"
    streams_of(m).add(stream, m.limits)
    return unify(m, a[1], handle_of(m, stream, 0))


@cfunc
def close(m: Machine, a: Cells) -> cython.int:
    stream = open_stream(m, a[0])
    return streams_of(m).close(stream) + 1 if stream is not None and stream.mode == "read" else DEFER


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
    return unify(m, a[0], handle_of(m, streams_of(m).writing, 0))


@cfunc
def current_input(m: Machine, a: Cells) -> cython.int:
    return unify(m, a[0], handle_of(m, streams_of(m).reading, 0)) if tag(a[0]) == REF else DEFER


@cfunc
def get(m: Machine, a: Cells) -> cython.int:
    """'$get'(Stream, Kind, Consumes, Item), for a character that is already there."""
    stream = with_text_waiting(m, a[0], a[1] != CHAR and a[1] != CODE)
    if stream is None:
        end = END_OF_FILE if a[1] == CHAR else small(-1)
        if not ((a[1] == CHAR or a[1] == CODE) and (tag(a[3]) == REF or a[3] == end) and has_just_ended(m, a[0])):
            return DEFER
        source_of(m, a[0]).past_end = a[2] == TRUE
        return unify_constant(m, a[3], end)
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
def writable(m: Machine, term: Cell) -> Channel:
    stream = open_stream(m, term)
    m.program.may_have_written = True
    if stream is None or stream.mode == "read" or stream.binary or stream is streams_of(m).error:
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
    """'$capture' makes a stream in memory the current output."""
    m.captures = True
    streams = streams_of(m)
    stream: Channel = Capture("write")
    stream.previous, stream.limits, stream.parts = streams.writing, m.limits, []
    stream.owner = cast(Size, cast(Address, m))
    stream.output.sink = stream.keep
    streams.open.append(stream)
    streams.captures.append(stream)
    return streams.write_to(stream) + 1


@cfunc
def captured(m: Machine, a: Cells) -> cython.int:
    """'$captured'(String) closes the last that this query made."""
    captures = streams_of(m).captures
    index: Size = len(captures) - 1
    while cast(Channel, captures[index]).owner != cast(Size, cast(Address, m)):
        index -= 1
    stream: Channel = captures[index]
    text = stream.output.text_so_far()
    if stream.parts:
        text = "".join([*stream.parts, text])
    streams_of(m).end_capture(stream)
    return unify_constant(m, a[0], text_term(m, text, AS_STRING))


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
def advances(reader: Reader, position: Size) -> bint:
    """Whether a clause could be read. If not, Python will try again, and say why."""
    try:
        return reader.advance(position)
    except ReadError:
        return False


@cfunc
def kept_reader(m: Machine, text: str) -> Reader:
    """The program's reader for short texts, which saves making one for each."""
    reader: Reader = m.program.host.text_reader
    reader.source.text = reader.text = text
    return reader


@cfunc
def read(m: Machine, a: Cells) -> cython.int:
    stream = with_text_waiting(m, a[0], False)
    if stream is not None and a[4] == NIL and not m.program.notation.conversions:
        if stream.reader is None and len(stream.text) >= SHORT_TEXT:
            stream.reader = Reader(Source(stream.text), m.program.notation, m.atoms)
        reader: Reader = kept_reader(m, stream.text + "\n") if stream.reader is None else stream.reader
        if advances(reader, stream.position):
            stream.position = min(len(stream.text), events_of(reader)[event_count(reader) - 1].start + 1)
            return take_clause(m, reader, a)
    quotes = None if a[4] == NIL else text_of(m.atoms, a[4])
    return take_clause(m, next_clause(m.program.host, to_object(m, a[0], {}, m.memory), quotes), a)


@cfunc
def parse(m: Machine, a: Cells) -> cython.int:
    """'$parse'/5. A short text with no full stop, which is the commonest, needs no Python."""
    text = any_text(m, a[0])
    need_bytes(m, READ_BYTES * len(text))
    if a[4] == NIL and len(text) < SHORT_TEXT and not text.endswith((".", "0'", "\\")):
        reader = kept_reader(m, text + "\n.\n")
        if advances(reader, 0) and reader.position > len(text) + 1:
            return take_clause(m, reader, a)
    return take_clause(m, only_clause(m.program.host, text, None if a[4] == NIL else text_of(m.atoms, a[4])), a)


def install(program: Program):
    register(program, "$get", 4, get, 0)
    register(program, "read_line_to_string", 2, read_line, 0)
    register(program, "current_output", 1, current_output, 0)
    register(program, "current_input", 1, current_input, 0)
    register(program, "at_end_of_stream", 1, at_end, 0)
    register(program, "open_string", 2, open_string, INLINE)
    register(program, "close", 1, close, 0)
    register(program, "$put", 2, put, INLINE)
    register(program, "$format_to", 3, format_stream, 0)
    register(program, "$capture", 0, capture, 0)
    register(program, "$captured", 1, captured, 0)
    register(program, "$read", 5, read, 0)
    register(program, "$parse", 5, parse, 0)
