from typing import Any

from reasoner.planning._operators import Operators

class Relaxation:
    def __init__(self, task: Operators, meter: Any) -> None: ...

class RelaxedPlan(Relaxation):
    def __init__(self, task: Operators, meter: Any) -> None: ...

class LandmarkCut(Relaxation):
    def __init__(self, task: Operators, meter: Any) -> None: ...
