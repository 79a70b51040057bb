"""The one object that every long loop polls."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from reasoner.core.errors import LimitReached, ReasonerError

# Enough for large problems, while a runaway recursion stops before a laptop begins to swap.
DEFAULT_MEMORY = 2 << 30
Item = TypeVar("Item")


class Limits:
    """Seconds, steps and bytes that a piece of work may use. The clock starts when the object is made.

    A `watcher` is called at each poll. Through it a knowledge base cancels a question, or gives others a turn.
    """

    __slots__ = ("deadline", "memory", "steps", "taken", "timeout", "watcher")

    def __init__(self, timeout: float | None = None, steps: int | None = None, memory: int = DEFAULT_MEMORY) -> None:
        if timeout is not None and not timeout >= 0:
            raise ReasonerError(f"timeout must be a number of seconds, not {timeout}")
        self.timeout = timeout
        self.deadline = math.inf if timeout is None else time.monotonic() + timeout
        self.steps = steps
        self.memory = memory
        self.taken = 0
        self.watcher: Callable[[Limits], None] | None = None

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """The watcher stays in its own process."""
        return None, {name: getattr(self, name) for name in self.__slots__} | {"watcher": None}

    def poll(self, steps: int = 0) -> None:
        """Count `steps` more, and raise at a limit. Being Python code, it also lets Ctrl-C and other threads in."""
        self.taken += steps
        if self.steps is not None and self.taken > self.steps:
            raise LimitReached(f"the limit of {self.steps:,} steps was reached", "steps")
        if self.timeout is not None and time.monotonic() >= self.deadline:
            raise LimitReached(f"the time limit of {self.timeout:g} s was reached", "timeout")
        if self.watcher is not None:
            self.watcher(self)

    def polling(self, items: Iterable[Item]) -> Iterator[Item]:
        """The items, with a poll after every few."""
        for number, item in enumerate(items):
            if not number & 63:
                self.poll()
            yield item

    def require(self, size: int, what: str) -> None:
        """Refuse `what` before it allocates `size` bytes, if that passes the memory limit."""
        if size > self.memory:
            raise LimitReached(f"{what} needs {bytes_text(size)}, over the memory limit of {bytes_text(self.memory)}")

    def require_time(self, seconds: float, what: str) -> None:
        """Refuse `what`, which cannot be stopped once it has begun, if it would end after the deadline."""
        if time.monotonic() + seconds > self.deadline:
            raise LimitReached(f"{what} would pass the time limit of {self.timeout:g} s", "timeout")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time spent waiting for a person does not count."""
        start = time.monotonic()
        yield
        self.deadline += time.monotonic() - start

    def within(self, timeout: float | None) -> "Limits":
        """Limits for a part of this work that has a timeout of its own."""
        return self.around(Limits(timeout, self.steps, self.memory))

    def around(self, inner: "Limits") -> "Limits":
        """`inner`, or a copy of it that ends no later than this work does."""
        if self.deadline >= inner.deadline and (self.watcher is None or inner.watcher is not None):
            return inner
        sooner = inner if self.deadline >= inner.deadline else self
        bounded = Limits(sooner.timeout, inner.steps, inner.memory)
        bounded.deadline, bounded.watcher = sooner.deadline, self.watcher or inner.watcher
        return bounded


def limits_for(timeout: float | None, limits: Limits | None) -> Limits:
    """What an entry point works within: its caller's `limits`, if any, and its own `timeout`."""
    if limits is None:
        return Limits(timeout)
    return limits if timeout is None else limits.within(timeout)


def bytes_text(size: int) -> str:
    """ "1.5 GB"."""
    for unit, shift in ("TB", 40), ("GB", 30), ("MB", 20), ("kB", 10):
        if size >> shift:
            return f"{min(size, 1 << 900) / (1 << shift):.4g} {unit}"
    return f"{size} bytes"
