"""Alarms: exceptions that a query has asked to get after some time, or after some number of inferences.

They are looked at when the machine polls its limits, so a query that has none pays nothing. An alarm is a tuple:

    (its number,  when by the monotonic clock,  after how many inferences,  the exception)
"""

import time

import cython
from cython import cfunc
from cython.cimports.reasoner.prolog.runtime._errors import need_count, register
from cython.cimports.reasoner.prolog.runtime._state import Machine
from cython.cimports.reasoner.prolog.runtime._unify import unify_constant
from cython.cimports.reasoner.prolog.store._program import Program
from cython.cimports.reasoner.syntax._cells import Cells, small
from cython.cimports.reasoner.syntax._objects import to_object

from reasoner.prolog.errors import PrologError

NEVER = float("inf")


@cfunc
def add_alarm(m: Machine, seconds, inferences, a: Cells) -> cython.int:
    ball = PrologError(to_object(m, a[1], {}, m.memory), m.program.notation)
    m.refuel()
    m.alarms_set += 1
    m.alarms = [*(m.alarms or ()), (m.alarms_set, time.monotonic() + seconds, m.inferences + inferences, ball)]
    m.refuel()
    return unify_constant(m, a[2], small(m.alarms_set))


@cfunc
def after_time(m: Machine, a: Cells) -> cython.int:
    """'$alarm'(Seconds, Ball, Number), where Seconds is a float."""
    return add_alarm(m, m.number(a[0]), NEVER, a)


@cfunc
def after_inferences(m: Machine, a: Cells) -> cython.int:
    """'$inference_alarm'(Count, Ball, Number)."""
    return add_alarm(m, NEVER, need_count(m, a[0]), a)


@cfunc
def remove_alarm(m: Machine, a: Cells) -> cython.int:
    number = need_count(m, a[0])
    kept = []
    for alarm in m.alarms or ():
        if alarm[0] != number:
            kept.append(alarm)
    m.alarms = kept or None
    return 1


@cfunc
def heed_alarms(m: Machine, a: Cells) -> cython.int:
    """For a goal that waits, and so makes too few calls to come to a poll."""
    m.refuel()
    return m.ring() + 1


def install(program: Program):
    register(program, "$alarm", 3, after_time, 0)
    register(program, "$inference_alarm", 3, after_inferences, 0)
    register(program, "$remove_alarm", 1, remove_alarm, 0)
    register(program, "$heed_alarms", 0, heed_alarms, 0)
