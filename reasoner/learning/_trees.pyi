from enum import IntEnum

from reasoner.core.limits import Limits
from reasoner.learning.tables import Array

TESTED: int
FIRST: int
CHILDREN: int
VALUE: int
OTHERS: int
START: int
END: int

class Criterion(IntEnum):
    GAIN = 0
    CORRECTED = 1
    GAIN_RATIO = 2

class Grower:
    rows: Array
    nodes: Array
    thresholds: Array
    errors: Array
    savings: Array
    count: int
    def __init__(
        self,
        numbers: Array,
        codes: Array,
        sources: Array,
        many: bytes,
        labels: Array,
        width: int,
        slots: int,
        limits: Limits,
    ) -> None: ...
    def grow(self, criterion: int, binary: bool, deepest: int, records: Array, limits: Limits) -> None: ...
    def keeps(self, node: int) -> bool: ...
    def finish(self, prune: bool, classes: int, price: float, limits: Limits) -> tuple[Array, Array, Array]: ...

def descend(
    nodes: Array, thresholds: Array, sources: Array, gaps: Array, numbers: Array, codes: Array, limits: Limits
) -> Array: ...
