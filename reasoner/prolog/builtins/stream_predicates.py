"""The built-ins that open, close, select and describe streams."""

import os
import sys
from functools import partial
from typing import IO, TYPE_CHECKING

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.files import InputFile, read_bytes, read_text, reason_for
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.builtins.streams import Stream, write_now
from reasoner.prolog.builtins.system import codec_for, locate
from reasoner.prolog.errors import (
    PrologError,
    domain_error,
    iso_error,
    need_atom,
    need_integer,
    need_list,
    need_text,
    type_error,
)
from reasoner.syntax.terms import Compound, Handle, String, Term, Variable

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

OPEN_OPTIONS: dict[str, tuple[str, ...] | None] = {
    "type": ("text", "binary"),
    "reposition": ("true", "false"),
    "eof_action": ("error", "eof_code", "reset"),
    "alias": None,
    "encoding": None,
}
PROPERTIES = ("file_name", "mode", "alias", "position", "end_of_stream", "eof_action", "reposition", "type")


def read_options(options: Term, known: dict[str, tuple[str, ...] | None], domain: str) -> list[tuple[str, Term]]:
    found = []
    for option in need_list(options):
        if not (isinstance(option, Compound) and len(option.args) == 1 and option.name in known):
            raise domain_error(domain, option)
        values, value = known[option.name], option.args[0]
        if values is not None and value not in values:
            raise domain_error(domain, value if isinstance(value, Variable) else option)
        found.append((option.name, value))
    return found


def directed(engine: "Engine", term: Term, direction: str) -> Stream:
    stream = engine.streams.find(term)
    if (stream.mode == "read") != (direction == "input"):
        raise iso_error("permission_error", direction, "stream", term)
    return stream


@native("open")
def open_file(engine: "Engine", file: Term, mode: Term, handle: Term, options: Term) -> Answers:
    """open/4."""
    if isinstance(file, Variable) or isinstance(mode, Variable):
        raise iso_error("instantiation_error")
    how, settings = need_atom(mode), read_options(options, OPEN_OPTIONS, "stream_option")
    if not isinstance(handle, Variable):
        raise iso_error("uninstantiation_error", handle)
    if not isinstance(file, str | String) or "\0" in need_text(file):
        raise domain_error("source_sink", file)
    if how not in ("read", "write", "append"):
        raise domain_error("io_mode", mode)
    aliases = [value for name, value in settings if name == "alias"]
    for alias in aliases:
        if not isinstance(alias, str):
            raise domain_error("stream_option", alias if isinstance(alias, Variable) else Compound("alias", alias))
        if alias in engine.streams.aliases:
            raise iso_error("permission_error", "open", "source_sink", Compound("alias", alias))
    chosen = dict(settings)
    if how == "append" and chosen.get("reposition") == "true":
        raise iso_error("permission_error", "open", "source_sink", Compound("reposition", "true"))
    stream = connect(engine, file, how, chosen.get("type") == "binary", codec_for(chosen.get("encoding", "text")))
    stream.reposition = chosen.get("reposition") == "true"
    stream.eof_action = str(chosen.get("eof_action", "error" if engine.notation.iso else "eof_code"))
    engine.streams.add(stream, engine.limits)
    engine.streams.aliases.update({str(alias): stream for alias in aliases})
    return file, mode, Handle(stream), options


def connect(engine: "Engine", file: Term, mode: str, binary: bool, encoding: str | None) -> Stream:
    """A stream on a file, if the knowledge base may read or write it."""
    path = os.path.abspath(locate(engine, file, "") if mode == "read" else need_text(file))
    if mode != "read" and not engine.trusted:
        raise iso_error("permission_error", "open", "source_sink", file)
    if not os.path.exists(os.path.dirname(path)):
        raise iso_error("existence_error", "source_sink", file)
    try:
        if mode == "read":
            source = InputFile(path, encoding, engine.warn, engine.limits)
            stream = Stream(mode, text=read_bytes(source, False).decode("latin-1") if binary else read_text(source))
        else:
            target = open(path, mode[0], encoding="latin-1" if binary else encoding or "utf-8", newline="")
            stream = Stream(mode, partial(write_to_file, target))
            stream.file = target
    except LimitReached:
        raise
    except (OSError, ReasonerError) as error:
        formal = Compound("permission_error", "open", "source_sink", file)
        cause = error.message if isinstance(error, ReasonerError) else reason_for(error)
        raise PrologError(Compound("error", formal, Compound("context", Compound("/", "open", 4), cause))) from None
    stream.path = path
    stream.binary = stream.output.binary = binary
    return stream


def write_to_file(file: IO[str], text: str) -> None:
    try:
        write_now(file, text)
    except UnicodeEncodeError:
        raise iso_error("representation_error", "encoding") from None
    except OSError as error:
        context = Compound("context", Variable(), reason_for(error))
        raise PrologError(Compound("error", Compound("io_error", "write", file.name), context)) from None


@native("close")
def close(engine: "Engine", stream: Term, options: Term) -> Answers:
    if isinstance(stream, Variable):
        raise iso_error("instantiation_error")
    read_options(options, {"force": ("true", "false")}, "close_option")
    engine.streams.close(engine.streams.find(stream))
    return True


def current(engine: "Engine", term: Term, stream: Stream) -> Answers:
    if not isinstance(term, Variable) and not (isinstance(term, Handle) and term.target in engine.streams.open):
        if engine.notation.iso or not isinstance(term, str) or term not in engine.streams.aliases:
            raise domain_error("stream", term)
        return engine.streams.aliases[term] is stream
    return (Handle(stream),)


@native("$current_input")
def current_input(engine: "Engine", stream: Term) -> Answers:
    return current(engine, stream, engine.streams.reading)


@native("$current_output")
def current_output(engine: "Engine", stream: Term) -> Answers:
    return current(engine, stream, engine.streams.writing)


@native("set_input")
def set_input(engine: "Engine", stream: Term) -> Answers:
    engine.streams.reading = directed(engine, stream, "input")
    return True


@native("set_output")
def set_output(engine: "Engine", stream: Term) -> Answers:
    engine.streams.write_to(directed(engine, stream, "output"))
    return True


@native("flush_output")
def flush_output(engine: "Engine", stream: Term) -> Answers:
    directed(engine, stream, "output").output.flush()
    return True


def text_output(engine: "Engine", term: Term) -> Stream:
    stream = directed(engine, term, "output")
    if stream.binary:
        raise iso_error("permission_error", "output", "binary_stream", term)
    if stream is engine.streams.error:
        engine.streams.standard.output.flush()
    return stream


@native("put_byte")
def put_byte(engine: "Engine", stream: Term, byte: Term) -> Answers:
    if isinstance(stream, Variable) or not (isinstance(byte, int) and 0 <= byte <= 255):
        raise type_error("byte", stream if isinstance(stream, Variable) else byte)
    target = directed(engine, stream, "output")
    if not target.binary:
        raise iso_error("permission_error", "output", "text_stream", stream)
    target.output.write(chr(byte))
    return True


@native("stream_property")
def stream_property(engine: "Engine", handle: Term, wanted: Term) -> Answers:
    streams = engine.streams
    if not isinstance(handle, Variable):
        current(engine, handle, streams.input)
    known = isinstance(wanted, Compound) and wanted.name in PROPERTIES and len(wanted.args) == 1
    if not (known or isinstance(wanted, Variable) or wanted in ("input", "output")):
        raise domain_error("stream_property", wanted)
    answers = []
    for stream in list(streams.open) if isinstance(handle, Variable) else [streams.find(handle)]:
        values: dict[str, Term] = {"mode": stream.mode, "eof_action": stream.eof_action}
        values |= {"reposition": str(stream.reposition).lower(), "type": "binary" if stream.binary else "text"}
        if stream.path:
            stream.output.flush()
            place = stream.file.tell() if stream.file else stream.position
            values |= {"file_name": stream.path, "position": Compound("$stream_position", place)}
        if stream.mode == "read":
            ended = stream.position >= len(stream.text) and stream.refill is None
            values["end_of_stream"] = "past" if stream.past_end else "at" if ended else "not"
        found: list[Term] = ["input" if stream.mode == "read" else "output"]
        found += [Compound(name, value) for name, value in values.items()]
        found += [Compound("alias", alias) for alias, other in streams.aliases.items() if other is stream]
        answers += [(Handle(stream) if isinstance(handle, Variable) else handle, item) for item in found]
    if isinstance(wanted, Compound):
        return [answer for answer in answers if isinstance(answer[1], Compound) and answer[1].name == wanted.name]
    return answers


@native("set_stream_position")
def set_position(engine: "Engine", handle: Term, position: Term) -> Answers:
    if isinstance(position, Variable):
        raise iso_error("instantiation_error")
    stream = engine.streams.find(handle)
    match position:
        case Compound("$stream_position", (int(place),)) if place >= 0:
            if not stream.reposition and (engine.notation.iso or not stream.path):
                raise iso_error("permission_error", "reposition", "stream", handle)
            stream.output.flush()
            stream.position, stream.past_end = place, False
            if stream.file:
                stream.file.seek(place)
            return True
    raise domain_error("stream_position", position)


@native("exists_file")
def exists_file(engine: "Engine", file: Term) -> Answers:
    try:
        return os.path.isfile(locate(engine, need_text(file), ""))
    except PrologError:
        return False


@native("is_stream")
def is_stream(engine: "Engine", term: Term) -> Answers:
    if isinstance(term, Handle):
        return term.target in engine.streams.open
    return isinstance(term, str) and term in engine.streams.aliases


@native("line_position")
def line_position(engine: "Engine", handle: Term, column: Term) -> Answers:
    stream = engine.streams.find(handle)
    if stream.mode != "read":
        return handle, stream.output.column
    return handle, stream.position - stream.text.rfind("\n", 0, stream.position) - 1


@native("line_count")
def line_count(engine: "Engine", handle: Term, line: Term) -> Answers:
    return handle, directed(engine, handle, "input").line()


@native("peek_string")
def peek_string(engine: "Engine", handle: Term, length: Term, text: Term) -> Answers:
    stream, wanted = directed(engine, handle, "input"), max(0, need_integer(length))
    while len(stream.text) - stream.position < wanted and stream.extend():
        engine.limits.poll()
    return handle, length, String(stream.text[stream.position : stream.position + wanted])


@native("open_null_stream")
def open_null_stream(engine: "Engine", handle: Term) -> Answers:
    stream = Stream("write", len)
    engine.streams.add(stream, engine.limits)
    return (Handle(stream),)


@native("set_stream")
def set_stream(engine: "Engine", handle: Term, setting: Term) -> Answers:
    stream = engine.streams.find(handle)
    match setting:
        case Compound("alias", (str(alias),)):
            engine.streams.aliases[alias] = stream
        case Compound("eof_action", ("error" | "eof_code" | "reset" as action,)):
            stream.eof_action = str(action)
        case Compound("buffer", ("full" | "line" | "false" as manner,)):
            stream.output.by_line, stream.output.unbuffered = manner == "line", manner == "false"
        case Compound("encoding", ("utf8",)) if stream.path is None:
            pass  # Only a file can have another.
        case _:
            raise domain_error("stream_property", setting)
    return True


@native("get_single_char")
def get_single_char(engine: "Engine", code: Term) -> Answers:
    """A key, without waiting for Enter. Without a terminal, a line's first character that is not blank."""
    stream = engine.streams.input
    engine.streams.flush()
    if sys.stdin is not None and sys.stdin.isatty():
        import click

        try:
            with engine.limits.paused():
                return (ord(click.getchar()[0]),)
        except EOFError:
            return (-1,)
    if not stream.available():
        return (-1,)
    end = stream.text.find("\n", stream.position) + 1 or len(stream.text)
    line, stream.position = stream.text[stream.position : end], end
    return (ord((line.lstrip(" \t") or "\n")[0]),)


@native("prompt")
def prompt(engine: "Engine", old: Term, new: Term) -> Answers:
    before = engine.streams.prompt
    if new is not old:
        engine.streams.prompt = need_atom(new)
    return before, new


@native("prompt1")
def prompt_once(engine: "Engine", text: Term) -> Answers:
    engine.streams.next_prompt = need_text(text)
    return True
