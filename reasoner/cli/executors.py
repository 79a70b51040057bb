"""Where `--jobs` and `--cluster` send work."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context

from reasoner.core.errors import ReasonerError, how_to_install

# Long enough for a busy scheduler, and soon enough to report a mistyped address.
SECONDS_TO_CONNECT = 10


@contextmanager
def executor_for(jobs: int | None, cluster: str | None, supervises: bool) -> Iterator[Executor]:
    """Work that only `supervises` other processes needs no more than threads."""
    if cluster:
        with cluster_executor(cluster) as executor:
            yield executor
        return
    jobs = jobs or os.cpu_count()
    # Ctrl-C reaches every process on the terminal. It is this one's to act on.
    deaf = signal.signal, (signal.SIGINT, signal.SIG_IGN)
    pool = ThreadPoolExecutor(jobs) if supervises else ProcessPoolExecutor(jobs, get_context("spawn"), *deaf)
    try:
        yield pool
    finally:
        for child in active_children():
            child.kill()
        # Python's own exit would race with a pool of processes that is still closing.
        pool.shutdown(wait=not supervises, cancel_futures=True)


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ModuleNotFoundError:
        hint = how_to_install("cluster")
        raise ReasonerError("--cluster needs Dask, which is not installed", hint=hint) from None
    try:
        client = Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise ReasonerError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
