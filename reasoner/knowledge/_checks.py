"""`KnowledgeBase.holds`. A check takes under two microseconds, to which a method in Python would add a tenth."""

from cython import address
from cython.cimports.reasoner.prolog.machine._query import template_for
from cython.cimports.reasoner.prolog.store._program import Program

from reasoner.core.limits import Limits


class Checker:
    """The compiled base of `KnowledgeBase`."""

    def __init__(self, program: Program, lock, memory):
        self.program, self.turns, self.unlimited = program, lock, Limits(memory=memory)
        self.unlimited.watcher = lock.attend
        self.turns.writes = address(program.writes)

    def holds(self, goal: str, /, *, timeout=None, steps=None, **values):
        """Whether the goal has an answer. A limit raises `LimitReached`; it is never False."""
        program, limits = self.program, self.unlimited
        if timeout is not None or steps is not None:
            limits = Limits(timeout, steps, limits.memory)
            limits.watcher = self.unlimited.watcher
        self.turns.take(limits, goal)
        try:
            return goal_holds(program, template_for(program, goal), values, limits, program.host.entry)
        finally:
            self.turns.release()
