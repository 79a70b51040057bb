"""Questions from asyncio. Each runs in a worker thread, and cancelling its task stops it there."""

import asyncio
import contextvars
import os
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from reasoner.core.limits import Limits
from reasoner.prolog.answers import Answers, cancelled

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

Outcome = TypeVar("Outcome")
# Threads start only when all the others are busy. The loop's own few would soon be filled by slow questions.
MOST_WORKERS = 256


@cache
def workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(MOST_WORKERS, "reasoner")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=workers.cache_clear)


class Switch:
    """A watcher that can be thrown. Limits that are made from its own share it."""

    def __init__(self, limits: Limits) -> None:
        self.watcher, limits.watcher = limits.watcher or cancelled, self

    def __call__(self, limits: Limits) -> None:
        self.watcher(limits)


async def in_worker(knowledge: "Knowledge", switch: Switch, work: Callable[[], Outcome]) -> Outcome:
    """Inside the caller's own transaction it runs at once, since a worker would wait for that to end."""
    if knowledge.has_relations and knowledge.relations.is_inside:
        return work()
    try:
        return await asyncio.get_running_loop().run_in_executor(workers(), contextvars.copy_context().run, work)
    except asyncio.CancelledError:
        switch.watcher = cancelled
        raise


async def answers_of(knowledge: "Knowledge", goal: str, values: dict[str, Any], limits: Limits) -> AsyncIterator[Any]:
    """The goal's answers, each found when it is asked for."""
    switch = Switch(limits)

    def begin() -> Answers:
        answers = knowledge.query(goal, values, limits)
        answers.reader = None
        return answers

    answers = await in_worker(knowledge, switch, begin)
    while (answer := await in_worker(knowledge, switch, lambda: next(answers, None))) is not None:
        yield answer
