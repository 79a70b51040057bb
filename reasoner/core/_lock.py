"""The lock that gives threads turns at a knowledge base. Waiting for it counts towards a timeout.

It is compiled so that Ctrl-C cannot fall between taking the lock and the block that gives it back.
"""

import os
import threading
import time
import weakref

import cython

from reasoner.core.errors import ReasonerError

# How long one wait lasts, after which Ctrl-C is let in on any platform.
PATIENCE = 0.1
every_lock = weakref.WeakSet()


class Lock:
    """A lock whose wait can be timed and interrupted. Its holder may take it again."""

    def __init__(self):
        lock = threading.RLock()
        self.try_acquire, self.release = lock.acquire, lock.release
        every_lock.add(self)

    def take(self, limits) -> cython.int:
        if self.try_acquire(False):
            return 0
        if self.orphaned:
            raise ReasonerError(
                "this process was forked while another thread was using the knowledge base",
                hint="fork before starting threads, or give the child a pickled copy",
            )
        while True:
            wait = PATIENCE
            if limits is not None:
                limits.poll()
                wait = max(0, min(wait, limits.deadline - time.monotonic()))
            if self.try_acquire(True, wait):
                return 0

    def within(self, limits):
        """The same lock, waited for no longer than `limits` allow."""
        turn: Turn = Turn.__new__(Turn)
        turn.lock, turn.limits = self, limits
        return turn

    def __enter__(self):
        self.take(None)

    def __exit__(self, kind, error, traceback):
        self.release()


class Turn:
    """The `with` block of a wait that has limits."""

    def __enter__(self):
        self.lock.take(self.limits)

    def __exit__(self, kind, error, traceback):
        self.lock.release()


def find_orphans():
    """In a forked child, a lock that another thread held will never be given back, and its work is half done."""
    lock: Lock
    for lock in every_lock:
        lock.orphaned = not lock.try_acquire(False)
        if not lock.orphaned:
            lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=find_orphans)
