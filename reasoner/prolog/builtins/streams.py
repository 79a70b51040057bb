"""Streams: the standard three, files, and text in memory."""

import sys
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, Any

from reasoner.core.limits import Limits
from reasoner.prolog.builtins._output import Channel, Output
from reasoner.prolog.errors import domain_error, iso_error
from reasoner.syntax._reader import Reader
from reasoner.syntax.terms import Handle, Term

if TYPE_CHECKING:
    from reasoner.prolog.store._program import Program


# What an open stream takes beside its text, for the memory limit.
STREAM_BYTES = 600


class Stream(Channel):
    """A source or sink of characters or bytes.

    An input stream holds `text`, which `refill` may extend, and its `position`. Bytes are characters below 256.
    """

    weight = 0  # The bytes of the text that it holds.
    reader: Reader | None = None
    refill: Callable[[], str] | None = None
    file: IO[Any] | None = None
    path: str | None = None
    reposition = False
    eof_action = "error"
    past_end = False

    def __init__(self, mode: str, sink: Callable[[str], object] | None = None, text: str = "") -> None:
        self.mode = mode
        self.output = Output(sink)
        self.text = text

    def available(self) -> bool:
        """Whether there is a character at `position`, waiting for one if need be."""
        return self.position < len(self.text) or self.extend()

    def extend(self) -> bool:
        more = self.refill() if self.refill else ""
        if more:
            self.text, self.position, self.reader = self.text[self.position :] + more, 0, None
        return bool(more)


class Capture(Stream):
    """Output that is kept in memory."""

    mode = "write"

    def __init__(self, limits: Limits, previous: Stream, owner: int) -> None:
        """`previous` was the current output, and `owner` stands for the query that is capturing."""
        self.previous, self.owner = previous, owner
        self.output = Output(self.keep)
        self.parts: list[str] = []
        self.limits = limits

    def keep(self, text: str) -> None:
        self.parts.append(text)
        self.position += len(text)
        self.weight += sys.getsizeof(text)
        self.limits.require(2 * self.weight, "the output")  # Its parts are joined at the end.


class Streams:
    """A program's open streams, and which are its current input and output."""

    def __init__(self, program: "Program") -> None:
        self.program = program
        self.input = Stream("read")
        self.input.refill, self.input.eof_action = self.read_line, "reset"
        self.standard = Stream("append", lambda text: write_now(sys.stdout, text))
        self.error = Stream("append", lambda text: write_now(sys.stderr, text))
        self.standard.output.by_line = sys.stdout is not None and sys.stdout.isatty()
        self.error.output.by_line = True
        self.standard.eof_action = self.error.eof_action = "reset"
        self.aliases = {"user_input": self.input, "user_output": self.standard, "user_error": self.error}
        self.open = list(self.aliases.values())
        self.reading = self.input
        # What is shown before a line is read from a terminal, and what takes its place for the next line only.
        self.prompt, self.next_prompt = "|: ", ""
        self.write_to(self.standard)

    def write_to(self, stream: Stream) -> None:
        self.writing = stream
        self.program.output = stream.output

    def add(self, stream: Stream, limits: Limits) -> None:
        """An open stream's text counts towards the program's memory."""
        stream.weight = STREAM_BYTES + sys.getsizeof(stream.text)
        limits.require(self.program.weight + stream.weight, "the program with its open streams")
        self.program.weight += stream.weight
        self.open.append(stream)

    def capture(self, limits: Limits, owner: int) -> Capture:
        stream = Capture(limits, self.writing, owner)
        self.open.append(stream)
        self.write_to(stream)
        return stream

    def end_capture(self, stream: Capture) -> None:
        stream.output.sink, stream.parts = None, []
        if stream in self.open:
            self.open.remove(stream)
        self.write_to(stream.previous if stream.previous in self.open else self.standard)

    def abandon_captures(self, owner: int) -> None:
        """A query has been stopped inside with_output_to/2."""
        for stream in self.open[::-1]:
            if isinstance(stream, Capture) and stream.owner == owner:
                self.end_capture(stream)

    def read_line(self) -> str:
        self.flush()
        if sys.stdin and sys.stdin.isatty() and not self.standard.output.column:
            write_now(sys.stderr, self.next_prompt or self.prompt)
        self.next_prompt = ""
        return sys.stdin.readline() if sys.stdin else ""

    def flush(self) -> None:
        for stream in self.open:
            if not isinstance(stream, Capture):
                stream.output.flush()

    def find(self, term: Term) -> Stream:
        if isinstance(term, Handle) and isinstance(term.target, Stream):
            stream = term.target if term.target in self.open else None
        elif isinstance(term, str):
            stream = self.aliases.get(term)
        else:
            raise domain_error("stream_or_alias", term)
        if stream is None:
            raise iso_error("existence_error", "stream", term)
        return stream

    def close(self, stream: Stream) -> None:
        stream.output.flush()
        if stream in (self.input, self.standard, self.error):
            return
        self.open.remove(stream)
        if not isinstance(stream, Capture):
            self.program.weight -= stream.weight
        stream.text, stream.reader = "", None
        self.aliases = {alias: other for alias, other in self.aliases.items() if other is not stream}
        standard = {"user_input": self.input, "user_output": self.standard, "user_error": self.error}
        self.aliases = standard | self.aliases
        if self.reading is stream:
            self.reading = self.input
        if self.writing is stream:
            self.write_to(self.standard)
        if stream.file is not None:
            stream.file.close()


def write_now(file: IO[str], text: str) -> None:
    file.write(text)
    file.flush()
