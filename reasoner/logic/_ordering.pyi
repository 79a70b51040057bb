from enum import IntEnum

class Rule(IntEnum):
    INPUT = 0
    RESOLUTION = 1
    FACTORING = 2
    SUPERPOSITION = 3
    EQUALITY_RESOLUTION = 4
    EQUALITY_FACTORING = 5
    REWRITING = 6
    CUT = 7
    COPY = 8

class Selection(IntEnum):
    NOTHING = 0
    LARGEST = 1
    SMALLEST = 2
    GROUND_FIRST = 3
    UNLESS_ONE_MAXIMAL = 4
    MAXIMAL = 5
    RAREST = 6
    LINEAR = 7
