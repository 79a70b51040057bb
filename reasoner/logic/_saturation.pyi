from enum import IntEnum

from reasoner.core.limits import Limits
from reasoner.logic._guidance import Guide
from reasoner.logic.census import Census
from reasoner.logic.clauses import Clause
from reasoner.logic.strategies import Strategy

class Preference(IntEnum):
    NONE = 0
    FROM_GOAL = 1
    POSITIVE = 2
    NEGATIVE = 3
    GROUND = 4
    UNIT = 5
    UNCONDITIONAL = 6

class Splitting(IntEnum):
    NEVER = 0
    NON_HORN = 1
    ALWAYS = 2

class Saturation:
    complete: bool
    work: int
    memory: int
    given: int
    generated: int
    splitting: int
    guide: Guide | None
    def __init__(self, census: Census, strategy: Strategy, limits: Limits, records: bool = False) -> None: ...
    def run(self, work: int) -> int | None: ...
    def standing(self, handle: int) -> tuple[int, bool]: ...
    def assume(self, literals: Clause, number: int, slot: int, from_goal: bool) -> None: ...
    def retract(self, components: int) -> None: ...
