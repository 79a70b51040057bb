"""An open query, as Python iterates over it."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from threading import get_ident
from typing import Any, Self, TypeVar

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.prolog.engine import Engine
from reasoner.prolog.frames import Coded, Tabular
from reasoner.prolog.machine._query import Query, template_for

# The seconds and the answers that a transaction spends on finishing another thread's query.
FINISHING_SECONDS, MOST_FINISHED = 2.0, 1_000_000
Answer = dict[str, Any]
Outcome = TypeVar("Outcome")


def cancelled(limits: Limits) -> None:
    """The watcher of limits whose work is no longer wanted."""
    raise LimitReached("the question was cancelled", "cancelled")


class Answers(Tabular, Iterator[Answer]):
    """An open query. Each answer maps its variables to their values. Only computing counts towards its timeout.

    `undefined` has those answers met so far that the well-founded semantics makes neither true nor false.
    """

    def __init__(self, engine: Engine, goal: str, values: dict[str, Any], limits: Limits) -> None:
        self.query: Query | None = None
        self.engine, self.goal, self.limits, self.given = engine, goal, limits, values
        while engine.abandoned and not engine.program.paused:
            engine.abandoned.pop().close()
        self.query = engine.open(template_for(engine.program, goal), values, limits)
        self.query.gives_undefined = True
        self.names = [name for name in self.query.names if not name.startswith("_")]
        self.undefined: list[Answer] = []
        self.paused = time.monotonic()
        self.reader: int | None = 0  # The thread that took its first answer; None if it has no thread of its own.
        self.ahead: deque[Answer | BaseException] | None = None
        self.runner = 0  # The thread that last ran it.
        self.streamed: Any = None

    def in_turn(self, work: Callable[[Query], Outcome], limits: Limits | None) -> Outcome | None:
        """Work on the query, if it is still open. If another thread has paused inside it, wait for that to end."""
        job: str | None = self.goal
        while self.query is not None:
            with self.engine.lock.within(limits, job):
                query, me = self.query, get_ident()
                if query is not None and (not query.running or self.runner == me or job is None):
                    query.check_idle()
                    self.runner = me
                    return work(query)
            job = limits = None
        return None

    def __next__(self) -> Answer:
        if self.query is not None:
            self.restart_clock()
            if (answer := self.in_turn(self.advance, self.limits)) is not None:
                return answer
        if self.limits.watcher is cancelled:
            cancelled(self.limits)
        if not self.ahead:
            raise StopIteration
        if isinstance(found := self.ahead.popleft(), BaseException):
            raise found
        return found

    def restart_clock(self) -> None:
        if self.limits.deadline != math.inf:
            self.limits.deadline += time.monotonic() - self.paused
            self.paused = time.monotonic()

    def advance(self, query: Query) -> Answer | None:
        """The next true answer. The lock must be held."""
        answer = None
        try:
            while answer is None and self.limits.watcher is not cancelled and query.next():
                answer = self.given | query.values() if self.given else query.values()
                if self.engine.program.wavering and query.conditions():
                    self.undefined.append(answer)
                    answer = None
        except BaseException:
            self.end()
            raise
        if answer is None or query.finished:
            self.end()
        elif not self.reader:
            self.reader = None if self.reader is None else get_ident()
            self.engine.half_read.add(self)
        self.paused = time.monotonic()
        return answer

    def end(self) -> None:
        if self.query is not None:
            self.query.check_idle()
            query, self.query = self.query, None
            query.close()

    def finish_ahead(self) -> None:
        """A transaction is about to begin. Find the remaining answers now, so that all are of one state."""
        if self.query is None or self.query.running:
            return
        limits, ahead = self.limits, deque[Answer | BaseException]()
        self.restart_clock()
        last = time.monotonic() + FINISHING_SECONDS
        if last < limits.deadline:
            limits.timeout, limits.deadline = FINISHING_SECONDS, last
        self.ahead, self.runner = ahead, get_ident()
        try:
            while self.query is not None and (answer := self.advance(self.query)) is not None:
                ahead.append(answer)
                if len(ahead) > MOST_FINISHED or time.monotonic() > last:
                    raise LimitReached("", "timeout")
        except Exception as error:
            self.end()
            overtaken = ReasonerError(
                "a transaction began while this query had too many answers left to find",
                hint="ask again, or read them inside `with kb.transaction():`",
            )
            is_ours = isinstance(error, LimitReached) and (not error.message or limits.deadline == last)
            ahead.append(overtaken if is_ours else error)
        except BaseException:
            ahead.append(ReasonerError("this query was interrupted"))
            raise

    def cancel(self) -> None:
        """Stop the query, from any thread. Whoever is waiting for its next answer gets `LimitReached`."""
        self.limits.watcher = cancelled

    def close(self) -> None:
        """Give up the remaining answers, and run any cleanup goals."""
        self.in_turn(lambda _: self.end(), None)
        self.ahead = None

    def __del__(self) -> None:
        """The collector may call this in any thread, at any moment, so it never waits."""
        try:
            if self.query is not None and self.engine.lock.is_at_hand:
                self.close()
        except ReasonerError:
            pass
        if self.query is not None:
            self.engine.abandoned.append(self.query)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __bool__(self) -> bool:
        raise TypeError("an open query is neither true nor false: use kb.holds(…), or iterate over it")

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """DuckDB asks for the stream twice, and must not find the answers gone the second time."""
        if self.streamed is None:
            self.streamed = self.to_arrow()
        return self.streamed.__arrow_c_stream__(requested_schema)

    def _columns(self) -> dict[str, Coded]:
        """The remaining answers, a column for each variable."""
        names = dict.fromkeys([*self.given, *self.names])

        def run_through(query: Query) -> tuple[int, list[tuple[list[Any], bytes]]]:
            try:
                return query.columns(self.undefined)
            finally:
                self.end()

        self.restart_clock()
        if self.limits.watcher is not cancelled and (found := self.in_turn(run_through, self.limits)):
            columns = {name: Coded(*column) for name, column in zip(self.names, found[1], strict=True)}
            return {name: columns.get(name) or Coded([self.given[name]], bytes(4 * found[0])) for name in names}
        answers = list(self)
        return {name: Coded([answer[name] for answer in answers]) for name in names}
