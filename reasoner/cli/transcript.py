"""Keeps what a program writes, so that it can go with the answer."""

from collections.abc import Callable
from functools import partial

from reasoner.prolog.builtins.streams import Streams

MOST_KEPT = 20_000  # Characters, for one answer.


class Transcript:
    """What the program has written since it was last taken. With `echoes`, the text also goes where it went before."""

    def __init__(self, streams: Streams, echoes: bool = False) -> None:
        self.streams = streams
        self.text = ""
        self.is_silent = False
        for output in streams.standard.output, streams.error.output:
            output.sink = partial(self.write, output.sink if echoes else None)

    def write(self, echo: Callable[[str], object] | None, text: str) -> None:
        if not self.is_silent:
            self.text += text[: MOST_KEPT + 1 - len(self.text)]
        if echo:
            echo(text)

    def take(self) -> str:
        self.streams.flush()
        text, self.text = self.text, ""
        return text if len(text) <= MOST_KEPT else f"{text[:MOST_KEPT]}\n(cut down to {MOST_KEPT:,} characters)"
