"""The built-ins that read characters, bytes, lines and terms."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReadError
from reasoner.core.sources import Source
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.builtins.stream_predicates import directed
from reasoner.prolog.builtins.streams import Stream
from reasoner.prolog.errors import PrologError, iso_error, need_text
from reasoner.syntax._driver import UnexpectedToken
from reasoner.syntax._reader import Reader
from reasoner.syntax.diagnosis import diagnose, end_of_statement
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound, Handle, String, Term, Variable, flatten
from reasoner.syntax.text import read_one

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine


QUOTED_TEXT = re.compile(r"""(\b0'(?:\\.|''|.)|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


def readable(engine: "Engine", term: Term, binary: bool = False) -> Stream:
    """`[]` stands for the current input."""
    if term == []:
        term = Handle(engine.streams.reading)
    stream = directed(engine, term, "input")
    if stream.binary != binary:
        raise iso_error("permission_error", "input", "binary_stream" if stream.binary else "text_stream", term)
    if stream.past_end and stream.eof_action == "error":
        raise iso_error("permission_error", "input", "past_end_of_stream", term)
    stream.past_end = False
    return stream


@native("$$get")
def get(engine: "Engine", source: Term, kind: Term, consumes: Term, item: Term) -> Answers:
    if not isinstance(item, Variable) and not isinstance(source, Variable):
        if kind == "char" and not (isinstance(item, str) and (len(item) == 1 or item == "end_of_file")):
            raise iso_error("type_error", "in_character", item)
        if kind == "byte" and not (isinstance(item, int) and -1 <= item <= 255):
            raise iso_error("type_error", "in_byte", item)
        if kind == "code" and not isinstance(item, int):
            raise iso_error("type_error", "integer", item)
        if isinstance(item, int) and not -1 <= item <= 0x10FFFF:
            raise iso_error("representation_error", "in_character_code")
    stream = readable(engine, source, kind == "byte")
    if not stream.available():
        stream.past_end = consumes == "true"
        return source, kind, consumes, "end_of_file" if kind == "char" else -1
    character = stream.text[stream.position]
    stream.position += consumes == "true"
    return source, kind, consumes, character if kind == "char" else ord(character)


@native("$at_end_of_stream")
def at_end(engine: "Engine", source: Term) -> Answers:
    return not directed(engine, source, "input").available()


@native("$read_line_to_string")
def read_line(engine: "Engine", source: Term, line: Term) -> Answers:
    stream = readable(engine, source)
    if not stream.available():
        return source, "end_of_file"
    end = stream.text.find("\n", stream.position) + 1 or len(stream.text)
    text, stream.position = stream.text[stream.position : end], end
    return source, String(text.removesuffix("\n").removesuffix("\r"))


def syntax_error(error: ReadError) -> PrologError:
    return iso_error("syntax_error", error.message)


def notation_with(engine: "Engine", quotes: str | None) -> Notation:
    if quotes is None:
        return engine.notation
    notation = engine.notation.copy()
    notation.double_quotes = quotes
    return notation


def next_clause(engine: "Engine", source: Term, quotes: str | None) -> Reader | None:
    """A reader that holds the stream's next term, unless the stream has ended."""
    stream, notation = readable(engine, source), notation_with(engine, quotes)
    while True:
        if engine.notation.conversions and engine.flags["char_conversion"] in ("on", "true"):
            text = stream.text[: stream.position] + converted(engine, stream.text[stream.position :])
            reader = Reader(Source(text), notation, engine.program.atoms)
        elif quotes is not None:
            reader = Reader(Source(stream.text), notation, engine.program.atoms)
        else:
            reader = stream.reader = stream.reader or Reader(Source(stream.text), engine.notation, engine.program.atoms)
        try:
            if reader.advance(stream.position):
                stream.position = min(len(stream.text), reader.full_stop + 1)
                return reader
            if not stream.extend():
                stream.position, stream.past_end = len(stream.text), True
                return None
        except ReadError as error:
            if not (isinstance(error, UnexpectedToken) and error.terminal == "$END" and stream.extend()):
                stream.position = min(len(stream.text), end_of_statement(error, reader.start))
                raise syntax_error(diagnose(error, reader.start)) from None


@native("$rest")
def rest(engine: "Engine", source: Term, text: Term) -> Answers:
    stream, parts = readable(engine, source), []
    while stream.available():
        parts.append(stream.text[stream.position :])
        stream.position = len(stream.text)
    return source, String("".join(parts))


@native("$convert_character")
def convert_character(engine: "Engine", old: Term, new: Term) -> Answers:
    engine.notation.conversions[need_text(old)] = need_text(new)
    return True


@native("$conversions")
def conversions(engine: "Engine", pairs: Term) -> Answers:
    found: list[Term] = [Compound("-", old, new) for old, new in engine.notation.conversions.items()]
    return (found,)


def converted(engine: "Engine", text: str) -> str:
    """The text after char_conversion/2, which leaves what is in quotes alone."""
    table = str.maketrans(engine.notation.conversions)
    parts = QUOTED_TEXT.split(text)
    return "".join(part if index % 2 else part.translate(table) for index, part in enumerate(parts))


def only_clause(engine: "Engine", text: str, quotes: str | None) -> Reader | None:
    try:
        return read_one(text, notation_with(engine, quotes), engine.program.atoms) if text.strip() else None
    except ReadError as error:
        raise syntax_error(error) from None


@native("$as_written")
def as_written(engine: "Engine", source: Any, line: Any, clause: Term, names: Term) -> Answers:
    """Each clause that begins on this line of a loaded file, with its `Name = Variable` pairs."""
    found: list[tuple[Term, ...]] = []
    if span := engine.line_in(source, line):
        reader, position = Reader(span.source, engine.notation, engine.program.atoms), span.start
        end = span.source.text.index("\n", position)
        with suppress(ReadError):
            while reader.advance(position) and reader.start < end:
                term, position = reader.term(), reader.position
                variables = {part for part in flatten(term) if isinstance(part, Variable) and part.name != "_"}
                found.append((source, line, term, [Compound("=", variable.name, variable) for variable in variables]))
    return found
