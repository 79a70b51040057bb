"""The lock that gives threads turns at a knowledge base. Waiting for it counts towards a timeout.

A thread takes it for a *job*, which is a question, or with no job to write. A job that has changed nothing *pauses*
when another has waited a moment: at its next poll of the limits, or while it is inside a user's function. As long as
any job is paused only harmless ones are let in, so each sees one state of the program from its start to its end:

    slow query   ━━━━━━┅┅━━━━━┅┅━━━━━
    checks             ━━     ━━
    write           ┈┈┈┈┈┈┈┈┈┈┈┈┈┈┈┈┈━━

The `host` says which jobs are harmless, and keeps what a paused job needs. All that is done here between two calls of
Python code is atomic, since it holds the interpreter's own lock; so Ctrl-C cannot fall between taking this lock and
the block that gives it back.
"""

import os
import weakref
from _thread import allocate_lock
from time import monotonic

import cython
from cython import address, bint, cfunc, declare, double
from cython.cimports.reasoner.core.native._types import Long, Size

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits

# Seconds. A waiter looks about it this often, which also lets Ctrl-C in on any platform.
PATIENCE = declare(double, 0.01)
# One that has waited this long is given the next turn. Until then a running thread may go first, which saves a switch.
FAIR_WAIT = declare(double, 0.002)
# What a paused job leaves to the others before it asks for the lock again.
COURTESY = declare(double, 0.005)
# After a write has waited this long, questions that were slow when last asked wait behind it.
LONGEST_WRITE_WAIT = declare(double, 0.1)
# A job that has paused this often is slow; so many of those are remembered.
MANY_PAUSES, MOST_SLOW = 3, 256
# How long a fork waits for a write to end.
FORK_WAIT = 1.0
# The job of a thread that is forking: it runs nothing.
FORK = "true"
NO_WRITES = declare(Long, 0)
every_lock = weakref.WeakSet()
held_for_fork = {}


class Waiter:
    """A thread that wants the lock, with what it had if it is paused. One that must be `alone` may write."""

    def __init__(self, thread: Size, job):
        self.thread, self.job, self.alone = thread, job, job is None
        self.gate = allocate_lock()
        self.gate.acquire()
        self.due = monotonic()


class Lock:
    """A lock whose wait can be timed and interrupted. Its holder may take it again.

    If it is `unsettled` when it is given back, the host first commits what was written. `guard`, if there is one, is
    called whenever the holder takes it again.
    """

    def __init__(self):
        self.queue, self.paused, self.cancelled, self.slow = [], {}, set(), set()
        self.writes = address(NO_WRITES)
        every_lock.add(self)

    def take(self, limits, job) -> cython.int:
        me = PyThread_get_thread_ident()
        if self.owner == me or (self.paused and me in self.paused):
            return take_again(self, me, limits, job)
        if self.owner or self.paused:
            take_in_turn(self, me, limits, job)
        self.owner, self.depth, self.job, self.writes_before = me, 1, job, self.writes[0]
        self.calling_out = self.pauses = 0
        return 0

    def release(self) -> cython.int:
        if self.depth > 1:
            self.depth -= 1
            return 0
        try:
            if self.slow and not self.pauses:
                self.slow.discard(self.job)
            if self.unsettled:
                self.unsettled, self.job = False, None
                self.host.settle()
        finally:
            if self.cancelled:
                self.cancelled.discard(self.owner)
            pass_on(self)
        return 0

    def within(self, limits, job=None):
        """The same lock, waited for no longer than `limits` allow, and taken for this job."""
        turn: Turn = Turn.__new__(Turn)
        turn.lock, turn.limits, turn.job = self, limits, job
        return turn

    def __enter__(self):
        self.take(None, None)

    def __exit__(self, kind, error, traceback):
        self.release()

    @property
    def is_mine(self) -> bool:
        return self.owner == PyThread_get_thread_ident()

    @property
    def is_at_hand(self) -> bool:
        """Whether this thread can take it without waiting."""
        return self.depth > 0 if self.is_mine else not (self.owner or self.paused or self.queue)

    def attend(self, limits):
        """What a job's limits call at each poll: stop it if it has been cancelled, and pause it if others are due."""
        if self.cancelled and PyThread_get_thread_ident() in self.cancelled:
            raise LimitReached("the question was cancelled", "cancelled")
        if self.queue and self.owner == PyThread_get_thread_ident() and may_pause(self):
            latest: double = monotonic() - FAIR_WAIT
            waiter: Waiter
            for waiter in self.queue:
                if not waiter.alone and waiter.due <= latest:
                    return resume(self, step_aside(self), limits)

    def call_out(self, function, arguments: tuple, limits):
        """Call a user's function. If it takes long, other jobs go on meanwhile."""
        me = PyThread_get_thread_ident()
        if self.owner != me:
            return function(*arguments)
        if limits is not None and limits.watcher is not None:
            limits.watcher(limits)  # A few such calls may take longer than all that lies between two polls.
        outer, self.calling_out = self.calling_out, self.depth
        try:
            return function(*arguments)
        finally:
            try:
                if self.owner != me:
                    resume(self, self.paused[me], limits)
            finally:
                self.calling_out = outer

    def cancel(self, thread=None) -> int:
        """Stop the questions that are running or waiting, or only this thread's. Returns how many."""
        threads = {*self.paused, *[cython.cast(Waiter, waiter).thread for waiter in self.queue if has_job(waiter)]}
        if self.owner and self.owner != PyThread_get_thread_ident() and (self.job is not None or self.depth > 1):
            threads.add(self.owner)
        if thread is not None:
            threads &= {thread}
        self.cancelled |= threads
        return len(threads)


class Turn:
    """The `with` block of a wait that has limits."""

    def __enter__(self):
        self.lock.take(self.limits, self.job)

    def __exit__(self, kind, error, traceback):
        self.lock.release()


@cfunc
def has_job(waiter: Waiter) -> bint:
    return waiter.job is not None


@cfunc
def may_pause(lock: Lock) -> bint:
    return lock.job is not None and lock.writes[0] == lock.writes_before


@cfunc
def may_enter(lock: Lock, waiter: Waiter) -> bint:
    """One that may write waits for every paused job. Of several such that are paused, the newest goes first."""
    if not waiter.alone:
        return True
    last: Waiter = None
    for last in lock.paused.values():
        if not last.alone:
            return False
    return last is None or last is waiter


@cfunc
def pass_on(lock: Lock) -> cython.int:
    """Free the lock, and wake the waiter that is due first."""
    lock.owner = lock.depth = lock.calling_out = 0
    lock.job = None
    first: Waiter = None
    waiter: Waiter
    for waiter in lock.queue:
        if (first is None or waiter.due < first.due) and may_enter(lock, waiter):
            first = waiter
    if first is not None:
        if monotonic() - first.due >= FAIR_WAIT:
            lock.owner = first.thread
        if first.gate.locked():
            first.gate.release()
    return 0


@cfunc
def wait(lock: Lock, waiter: Waiter, limits) -> cython.int:
    """Return once the thread owns the lock. If this raises, it does not."""
    lock.queue.append(waiter)
    try:
        while lock.owner != waiter.thread:
            if not lock.owner and may_enter(lock, waiter):
                lock.owner = waiter.thread
            elif lock.calling_out and lock.calling_out == lock.depth and is_owed_a_turn(lock, waiter):
                holder = pause(lock)
                lock.owner = waiter.thread
                holder.context = lock.host.suspend()
            else:
                seconds = PATIENCE if limits is None else max(0, min(PATIENCE, limits.deadline - monotonic()))
                waiter.gate.acquire(True, seconds)
                if limits is not None and lock.owner != waiter.thread:
                    limits.poll()
    except BaseException:
        lock.queue.remove(waiter)
        if lock.owner == waiter.thread or not lock.owner:
            pass_on(lock)
        raise
    lock.queue.remove(waiter)
    return 0


@cfunc
def is_owed_a_turn(lock: Lock, waiter: Waiter) -> bint:
    return not waiter.alone and may_pause(lock) and monotonic() - waiter.due >= PATIENCE


@cfunc
def take_in_turn(lock: Lock, me: Size, limits, job) -> cython.int:
    if lock.orphaned:
        raise ReasonerError(
            "this process was forked while another thread was changing the knowledge base",
            hint="fork between writes, or give the child a pickled copy",
        )
    waiter = Waiter(me, job)
    other: Waiter
    if job in lock.slow:
        for other in lock.queue:
            waiter.alone |= other.job is None and waiter.due - other.due > LONGEST_WRITE_WAIT
    try:
        wait(lock, waiter, limits)
        if lock.paused and not is_harmless(lock, job):
            waiter.alone = True
            pass_on(lock)
            wait(lock, waiter, limits)
    except BaseException:
        lock.cancelled.discard(me)
        if lock.owner == me:
            pass_on(lock)
        raise
    return 0


@cfunc
def is_harmless(lock: Lock, job) -> bint:
    return job is FORK or (job is not None and lock.host.is_harmless(job))


@cfunc
def take_again(lock: Lock, me: Size, limits, job) -> cython.int:
    """A user's function that writes must wait for the paused jobs, as any writer does."""
    if lock.owner != me:
        resume(lock, lock.paused[me], limits)
    if lock.guard is not None:
        lock.guard()
    lock.depth += 1
    if lock.calling_out == lock.depth - 1 and lock.job is not None:
        try:
            if job is None or (lock.paused and not is_harmless(lock, job)):
                lock.job = None
                if lock.paused:
                    resume(lock, step_aside(lock), limits)
        except BaseException:
            lock.depth -= 1
            raise
    return 0


@cfunc
def pause(lock: Lock) -> Waiter:
    """Record the holder as paused. Its context is still to be taken from the host."""
    holder = Waiter(lock.owner, lock.job)
    holder.depth, holder.calling_out, holder.pauses = lock.depth, lock.calling_out, lock.pauses + 1
    if holder.pauses == MANY_PAUSES and len(lock.slow) < MOST_SLOW:
        lock.slow.add(lock.job)
    lock.paused[lock.owner] = holder
    lock.depth = lock.calling_out = 0
    lock.job = None
    return holder


@cfunc
def step_aside(lock: Lock) -> Waiter:
    context = lock.host.suspend()
    holder = pause(lock)
    holder.context = context
    pass_on(lock)
    return holder


@cfunc
def resume(lock: Lock, waiter: Waiter, limits) -> cython.int:
    """Go on with a paused job. Even to raise it needs the lock, since it must put its machine away."""
    interruption = None
    waiter.due = monotonic() + COURTESY
    while True:
        try:
            wait(lock, waiter, limits)
            if interruption is not None or waiter.alone or len(lock.paused) == 1 or is_harmless(lock, waiter.job):
                break
            waiter.alone = True
            pass_on(lock)
        except BaseException as error:
            interruption, waiter.alone, limits = error, False, None
    del lock.paused[waiter.thread]
    lock.host.resume(waiter.context)
    lock.depth, lock.calling_out, lock.pauses = waiter.depth, waiter.calling_out, waiter.pauses
    lock.job, lock.writes_before = waiter.job, lock.writes[0]
    if interruption is not None:
        raise interruption
    return 0


def before_fork():
    """Pause the jobs of other threads, so that the child gets no knowledge base in the middle of a step."""
    lock: Lock
    limits = Limits(FORK_WAIT)
    held = held_for_fork[PyThread_get_thread_ident()] = []
    for lock in list(every_lock):
        try:
            lock.take(limits, FORK)
            held.append(lock)
        except ReasonerError:
            pass


def after_fork():
    lock: Lock
    for lock in held_for_fork.pop(PyThread_get_thread_ident(), ()):
        lock.release()


def after_fork_in_child():
    """The other threads are gone. A write that one of them was making is half done, and will never end."""
    lock: Lock
    held = held_for_fork.get(PyThread_get_thread_ident(), ())
    for lock in list(every_lock):
        lock.queue.clear()
        lock.cancelled.clear()
        if lock not in held:
            lock.orphaned, lock.owner = True, -1
        elif lock.paused:
            lock.paused.clear()
            lock.host.abandon()
    after_fork()
    held_for_fork.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=before_fork, after_in_parent=after_fork, after_in_child=after_fork_in_child)
