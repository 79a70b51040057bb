"""Streams: the standard three, files, and text in memory."""

import sys
from typing import IO, TYPE_CHECKING, Any

from reasoner.prolog.builtins._output import Channel, Channels
from reasoner.prolog.errors import domain_error, iso_error
from reasoner.syntax.terms import Handle, Term

if TYPE_CHECKING:
    from reasoner.prolog.store._program import Program


class Stream(Channel):
    """A source or sink of characters or bytes.

    An input stream holds `text`, which `refill` may extend, and its `position`. Bytes are characters below 256.
    """

    file: IO[Any] | None = None
    path: str | None = None
    reposition = False
    # The last position whose line was asked for, and that line.
    counted = 0, 1

    def line(self) -> int:
        """The line that `position` is on, counted on from the last answer."""
        start, line = self.counted
        line += self.text.count("\n", start, self.position) - self.text.count("\n", self.position, start)
        self.counted = self.position, line
        return line

    def available(self) -> bool:
        """Whether there is a character at `position`, waiting for one if need be."""
        return self.position < len(self.text) or self.extend()

    def extend(self) -> bool:
        more = self.refill() if self.refill else ""
        if more:
            self.counted = 0, self.line()
            self.text, self.position, self.reader = self.text[self.position :] + more, 0, None
        return bool(more)


class Capture(Stream):
    """Output that is kept in memory. `previous` was the current output, and `owner` stands for the capturing query."""


class Streams(Channels):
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
        self.captures = []
        self.reading = self.input
        # What is shown before a line is read from a terminal, and what takes its place for the next line only.
        self.prompt, self.next_prompt = "|: ", ""
        self.write_to(self.standard)

    def abandon_captures(self, owner: int) -> None:
        """A query has been stopped inside with_output_to/2."""
        for stream in self.captures[::-1]:
            if stream.owner == owner:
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


def write_now(file: IO[str], text: str) -> None:
    file.write(text)
    file.flush()
