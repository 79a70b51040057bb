"""The process that runs jobs. It reads them from standard input, and writes a line of JSON as each thing happens."""

import gc
import json
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from reasoner.cli.batch.jobs import Job, Stop, placed
from reasoner.cli.batch.marking import set_apart
from reasoner.cli.batch.testing import Sitting, run_tests
from reasoner.cli.transcript import Transcript
from reasoner.core.errors import InternalError, ReasonerError, ReasonerWarning
from reasoner.core.results import Failure, Result
from reasoner.core.sources import Source
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.runner import Runner
from reasoner.syntax.text import with_full_stop

Send = Callable[[Any], None]
# Besides lines, a worker sends these. In place of `DONE` it may send a `Stop`, which JSON makes a list.
BEGUN, DONE = "begun", "done"
OUT_OF_MEMORY = Stop("unknown", "the memory limit was reached")
# What Python and its libraries may take beside the job's own limit.
SPARE_MEMORY = 1 << 30
# For each line, so that one careless file cannot swamp the report.
MOST_WARNINGS = 20


def run(job: Job, root: str, send: Send) -> None:
    """`root` is the folder that stands for `/`, when the files were sent along."""
    knowledge = Knowledge(memory=job.memory)
    knowledge.prolog.streams.input.refill = None
    transcript = Transcript(knowledge.prolog.streams)
    path = placed(root, job.name)

    # A warning goes with the next line, but for those about the whole file, which go with every line.
    warnings: list[str] = []
    standing: list[str] = []

    def warn(warning: ReasonerWarning) -> None:
        warnings.append(f"{warning.span}: {warning.message}" if warning.span else warning.message)

    def report(result: Result) -> None:
        for part in result.each() if isinstance(result, Failure) else [result]:
            line = part.to_json()
            if (source := line.pop("file", None)) not in (None, path):
                line["source"] = source
            output = transcript.take()
            extras = {"output": output, "warnings": warnings[:MOST_WARNINGS]}
            send({"file": job.name} | line | {key: value for key, value in extras.items() if value})
            warnings[:] = standing

    @contextmanager
    def watch(kind: str) -> Iterator[None]:
        send(BEGUN)
        yield

    runner = Runner(knowledge, report, warn, job.timeout, job.most, watch=watch)
    knowledge.prolog.folders |= {os.path.realpath(placed(root, name)) for name in job.allowed}
    try:
        load_file(runner, path)
    except ReasonerError as error:
        # With nothing loaded, the answers to the statements would say nothing about the file.
        return report(Failure(verb="read", error=error))
    if job.statements:
        standing += [warning.message for warning in set_apart(knowledge)]
        warnings[:0] = standing
    for text in job.statements:
        try:
            runner.run(Source(with_full_stop(text), "<-e>"), True)
        except ReasonerError as error:
            report(Failure(verb="read", error=error))


def mark(job: Job, root: str, send: Send) -> Stop | None:
    """Run the job's tests, in place of statements."""
    assert job.suite is not None
    suite, begun = job.suite._replace(path=placed(root, job.suite.path)), partial(send, BEGUN)
    readable = [os.path.realpath(placed(root, name)) for name in job.allowed if name != job.suite.path]
    path = placed(root, job.name)
    sit = partial(Sitting, path, suite, readable, job.timeout, job.memory, begun)
    try:
        for line in run_tests(sit, suite, job.first, job.with_working, begun):
            send(line | {"file": job.name})
    except ReasonerError as error:
        return Stop("error", f"the tests could not be loaded after this file: {error.message}")
    return None


def most_memory(job: Job) -> int:
    """The engines keep to the job's limit themselves. This cap on the process is for what they do not count."""
    return 2 * job.memory + SPARE_MEMORY


def cap_memory(size: int) -> None:
    """Only Linux enforces this. Elsewhere the supervisor watches."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (size, resource.getrlimit(resource.RLIMIT_DATA)[1]))


def serve() -> None:
    """Run jobs until standard input ends."""
    # Whatever a library prints must not come between the lines.
    channel = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    gc.freeze()

    def send(message: Any) -> None:
        channel.write(json.dumps(message).replace(json.dumps(root)[1:-1] or "\0", "") + "\n")
        channel.flush()

    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        job, root = pickle.load(sys.stdin.buffer)
        os.chdir(placed(root, job.here))
        os.environ["TPTP"] = placed(root, job.library)
        cap_memory(most_memory(job))
        try:
            stop = (mark if job.suite else run)(job, root, send)
        except InternalError as error:
            stop = Stop("error", str(error).removesuffix("."))
        except MemoryError:
            stop = OUT_OF_MEMORY
        gc.collect()
        send(stop or DONE)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        serve()
