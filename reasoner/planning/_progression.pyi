from reasoner.core.limits import Limits
from reasoner.planning.encoding import Encoded
from reasoner.search._spaces import Discovered

class Progression(Discovered):
    steps: int
    def __init__(self, encoded: Encoded, limits: Limits) -> None: ...

class Cheapest(Progression):
    def run(self) -> list[int] | None: ...

class Greedy(Progression):
    def run(self) -> list[int] | None: ...
