"""One line on the terminal that says what is taking the time. It is gone before anything else is written."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from reasoner.prolog.builtins.streams import write_now
from reasoner.prolog.engine import Engine

PATIENCE = 0.6  # Seconds of silence before the line appears.
# Seconds between two redraws of the line.
PACE = 0.2
DOINGS = {
    "load": "loading",
    "prove": "proving",
    "learn": "learning",
    "search": "searching",
    "solve": "solving",
    "count": "counting",
    "parse": "parsing",
    "simulate": "simulating",
    "crossvalidate": "cross-validating",
    "query": "running",
    "directive": "running",
}
Value = TypeVar("Value")


class StatusLine:
    """A thread redraws it from `describe`, which gives no text when there is nothing to say.

    Kernels hold the interpreter's lock, but let other threads in whenever they poll their limits.
    """

    def __init__(self, describe: Callable[[], str]) -> None:
        self.describe = describe
        self.lock = threading.RLock()
        self.shown = 0
        self.quiet_since = time.monotonic()
        threading.Thread(target=self.keep_drawing, daemon=True).start()

    def keep_drawing(self) -> None:
        while True:
            time.sleep(PACE)
            with self.lock:
                if time.monotonic() - self.quiet_since > PATIENCE and (text := self.describe()):
                    text = text[: shutil.get_terminal_size().columns - 1]
                    write_now(sys.stderr, "\r" + text.ljust(self.shown))
                    self.shown = len(text)

    def clear(self) -> None:
        with self.lock:
            if self.shown:
                write_now(sys.stderr, "\r" + " " * self.shown + "\r")
            self.shown, self.quiet_since = 0, time.monotonic()

    def without(self, work: Callable[..., Value], *arguments: object) -> Value:
        """Keep the line away for as long as `work` has the terminal."""
        with self.lock:
            self.clear()
            try:
                return work(*arguments)
            finally:
                self.clear()


class Progress(StatusLine):
    """Knows which statement is running, and how to describe it."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.doings: list[tuple[str, float]] = []
        super().__init__(self.text)
        streams = engine.streams
        for output in streams.standard.output, streams.error.output:
            output.sink = partial(self.without, output.sink) if output.sink else None
        streams.input.refill = partial(self.without, streams.read_line)

    @contextmanager
    def watch(self, kind: str) -> Iterator[None]:
        self.doings.append((DOINGS.get(kind, "working"), time.monotonic()))
        try:
            yield
        finally:
            with self.lock:
                self.doings.pop()
                self.clear()

    def text(self) -> str:
        streams, limits = self.engine.streams, self.engine.program.limits
        if not self.doings or streams.standard.output.column or streams.error.output.column:
            return ""
        doing, start = self.doings[-1]
        if (seconds := time.monotonic() - start) < PATIENCE:
            return ""
        limit = f" of {limits.timeout:g}" if limits and limits.timeout else ""
        steps = f", {limits.taken:,} steps" if limits and limits.taken else ""
        return f"{doing}: {seconds:.1f}{limit} s{steps} (Ctrl-C stops it)"
