"""Hands the jobs to an executor, and prints their lines in the order of the files."""

import os
import sys
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from reasoner.cli.batch.jobs import Job, included_files, named_files, needed_files
from reasoner.cli.batch.supervision import run_job, stop_workers
from reasoner.cli.printer import json_line
from reasoner.cli.progress import StatusLine
from reasoner.core.errors import ReasonerError
from reasoner.prolog.builtins.streams import write_now

if TYPE_CHECKING:
    from reasoner.cli.batch.marks import Marks

# Seconds for each statement. Other people's programs may loop, so there is always a limit.
DEFAULT_TIMEOUT = 10.0
# Jobs handed out ahead of the one being printed. It bounds the memory, however many files there are.
MOST_WAITING = 2000
Lines = list[dict[str, Any]]


def run_batch(
    files: Sequence[str],
    statements: Sequence[str],
    executor: Executor,
    is_remote: bool,
    timeout: float | None,
    memory: int,
    most: int | None,
    marks: "Marks | None" = None,
) -> bool:
    """Whether any line is an error. `marks` has tests to run in place of statements, and gathers their lines."""
    here, library = os.getcwd(), os.environ.get("TPTP", "")
    seconds = DEFAULT_TIMEOUT if timeout is None else timeout
    shared = [path for text in statements for path in named_files(text, here)]
    shared += marks.files() if marks else []
    waiting: deque[tuple[Job, Future[Lines]]] = deque()
    ended: list[None] = []
    failed = False
    status = StatusLine(lambda: f"{len(ended):,} of {len(files):,} files done") if sys.stderr.isatty() else None

    def print_first() -> None:
        nonlocal failed
        job, future = waiting.popleft()
        try:
            lines = future.result()
        except Exception as error:  # An executor has its own kinds, for a job that it has given up on.
            lines = [job.line("error", message=str(error) or type(error).__name__)]
        lines = marks.add(job.name, lines) if marks else lines
        failed |= any(line["status"] == "error" for line in lines)
        text = "".join(map(json_line, lines))
        status.without(write_now, sys.stdout, text) if status else write_now(sys.stdout, text)

    try:
        for name in files:
            allowed = [*shared, *(included_files(os.path.abspath(name)) if name.endswith((".p", ".tptp")) else ())]
            job = Job(name, statements, seconds, memory, most, here, allowed, library and os.path.abspath(library))
            job = replace(job, suite=marks.suite, with_working=bool(marks.page)) if marks else job
            waiting.append((job, submit(executor, job, is_remote)))
            waiting[-1][1].add_done_callback(lambda _: ended.append(None))
            while waiting and (len(waiting) > MOST_WAITING or waiting[0][1].done()):
                print_first()
        while waiting:
            print_first()
    finally:
        for _, future in waiting:
            future.cancel()
        stop_workers()
        if status:
            status.clear()
    return failed


def submit(executor: Executor, job: Job, is_remote: bool) -> Future[Lines]:
    try:
        return executor.submit(run_job, replace(job, files=needed_files(job.name, job.allowed)) if is_remote else job)
    except ReasonerError as error:
        unread: Future[Lines] = Future()
        unread.set_result([job.line("error", kind="read", message=error.message, line=None, column=None)])
        return unread
