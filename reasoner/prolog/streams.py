"""Streams: the standard three, files, and text in memory."""

import sys
from collections.abc import Callable
from typing import IO, TYPE_CHECKING, Any

from reasoner.core.limits import Limits
from reasoner.prolog._output import Output
from reasoner.prolog.errors import domain_error, iso_error
from reasoner.syntax._reader import Reader
from reasoner.syntax.terms import Handle, Term

if TYPE_CHECKING:
    from reasoner.prolog._program import Program


class Stream:
    """An input stream holds `text`, which `refill` may extend, and its `position`. Bytes are characters below 256."""

    position = 0
    reader: Reader | None = None
    refill: Callable[[], str] | None = None
    file: IO[Any] | None = None
    path: str | None = None
    binary = False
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

    mode, text = "write", ""

    def __init__(self, limits: Limits) -> None:
        self.output = Output(self.keep)
        self.parts: list[str] = []
        self.limits = limits

    def keep(self, text: str) -> None:
        self.parts.append(text)
        self.position += len(text)
        self.limits.require(self.position, "the output")


class Streams:
    def __init__(self, program: "Program") -> None:
        self.program = program
        self.input = Stream("read")
        self.input.refill, self.input.eof_action = self.read_line, "reset"
        self.standard = Stream("append", lambda text: write_now(sys.stdout, text))
        self.error = Stream("append", lambda text: write_now(sys.stderr, text))
        self.standard.output.by_line = sys.stdout is not None and sys.stdout.isatty()
        self.error.output.by_line = True
        self.aliases = {"user_input": self.input, "user_output": self.standard, "user_error": self.error}
        self.open = list(self.aliases.values())
        self.reading = self.input
        self.write_to(self.standard)

    def write_to(self, stream: Stream) -> None:
        self.writing = stream
        self.program.output = stream.output

    def read_line(self) -> str:
        self.flush()
        return sys.stdin.readline() if sys.stdin else ""

    def flush(self) -> None:
        for stream in self.open:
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
        self.aliases = {alias: other for alias, other in self.aliases.items() if other is not stream}
        if self.reading is stream:
            self.reading = self.input
        if self.writing is stream:
            self.write_to(self.standard)
        if stream.file is not None:
            stream.file.close()


def write_now(file: IO[str], text: str) -> None:
    file.write(text)
    file.flush()
