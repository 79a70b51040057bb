"""Runs a job in a worker process, and stops the worker if it overstays. Whatever it does, only its job is lost."""

import atexit
import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from typing import Any

from reasoner.cli.batch.jobs import Job, Stop, placed
from reasoner.cli.batch.worker import BEGUN, DONE, OUT_OF_MEMORY, most_memory

GRACE = 3.0  # Seconds past its limit before a statement that has not stopped by itself is stopped.
# Seconds for a new worker to begin, on a machine that may be very busy.
START_UP = 30.0
FILE_SHARES = 10  # A file's own statements may take this many times the limit for one, in all.
# Seconds between looks at a worker's memory, where the system will not cap it.
WATCH_EVERY = float("inf") if sys.platform == "linux" else 0.05

idle: list["Worker"] = []
living: set["Worker"] = set()


class Worker:
    """A process that runs jobs one after another, until one of them makes it overstay or die."""

    def __init__(self) -> None:
        # Without -P, a submission's `json.py` in the current folder would be imported.
        command = [sys.executable, "-P", "-m", "reasoner.cli.batch.worker"]
        environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment)
        self.lines: SimpleQueue[bytes] = SimpleQueue()
        living.add(self)
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self.lines.put(line)
        self.lines.put(b"")

    def stop(self) -> None:
        living.discard(self)
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()

    def memory(self) -> int:
        """The bytes that it holds. On Windows the process is a launcher, and Python is its child."""
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            return sum(own.memory_info().rss for own in (process, *process.children()))
        return 0

    def next_line(self, deadline: float, most: int) -> bytes | None:
        """None if the time passes first. Raises `MemoryError` if the worker grows past `most`."""
        while True:
            with suppress(Empty):
                return self.lines.get(timeout=max(0, min(WATCH_EVERY, deadline - time.monotonic())))
            if time.monotonic() >= deadline:
                return None
            if WATCH_EVERY < float("inf") and self.memory() > most:
                raise MemoryError

    def run(self, job: Job, root: str, lines: list[dict[str, Any]]) -> Stop | None:
        """Send a job, and add its lines as they come. Returns why it did not get to its end, if it did not."""
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.write(pickle.dumps((job, root)))
            self.process.stdin.flush()
        total = job.timeout * (FILE_SHARES + len(job.statements)) + GRACE
        if job.suite:  # Each test is limited by itself, and there is an end of them.
            total = float("inf")
        patience, end = START_UP, float("inf")
        while True:
            try:
                line = self.next_line(min(time.monotonic() + patience, end), most_memory(job))
            except MemoryError:
                self.stop()
                return OUT_OF_MEMORY
            if line is None or time.monotonic() > end:
                limit = f"{total - GRACE:g} s for the whole file" if time.monotonic() >= end else f"{job.timeout:g} s"
                self.stop()
                return Stop("unknown", f"the time limit of {limit} was reached")
            if not line.endswith(b"\n"):
                self.stop()
                return Stop("error", "the worker process ended")
            patience, end = job.timeout + GRACE, min(end, time.monotonic() + total)
            if isinstance(message := json.loads(line), dict):
                lines.append(message)
            elif message != BEGUN:
                idle.append(self)
                return None if message == DONE else Stop(*message)


@contextmanager
def unpacked(job: Job) -> Iterator[str]:
    """The folder that stands for `/` in the job's paths."""
    if job.files is None:
        yield ""
        return
    with tempfile.TemporaryDirectory(prefix="reasoner-") as folder:
        root = os.path.realpath(folder)
        os.makedirs(placed(root, job.here), exist_ok=True)
        for path, data in job.files.items():
            os.makedirs(os.path.dirname(placed(root, path)), exist_ok=True)
            with open(placed(root, path), "wb") as file:
                file.write(data)
        yield root


def free_worker() -> Worker:
    with suppress(IndexError):
        while (worker := idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    return Worker()


def run_job(job: Job) -> list[dict[str, Any]]:
    """The job's lines. Any executor can call this, from any thread."""
    with unpacked(job) as root:
        job, lines = replace(job, files=None), list[dict[str, Any]]()
        stop = free_worker().run(job, root, lines)
        if not job.suite:
            return [*lines, stop.line(job)] if stop else lines
        # A test that has stopped its worker loses only itself. A new worker goes on from the next.
        while stop and (number := 1 + sum(line["kind"] == "test" for line in lines)) <= len(job.suite.tests):
            lines.append({"kind": "test", "number": number, "status": "unknown", "came": "nothing", "why": stop.cause})
            if number < len(job.suite.tests):
                stop = free_worker().run(replace(job, first=number + 1), root, lines)
        return lines


@atexit.register
def stop_workers() -> None:
    """Kill every worker process, so that none outlives the command."""
    for worker in list(living):
        worker.stop()
