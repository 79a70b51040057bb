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
    BINDING = 4
    MAXIMAL = 5
    RAREST = 6
    LINEAR = 7
    SPECIFIC = 8

class Abstention(IntEnum):
    NO_ABSTENTION = 0
    ONE_MAXIMAL = 1
    ONE_HEAD = 2
    LARGER_HEAD = 3

class Boldness(IntEnum):
    CAUTIOUS = 0
    IF_POSITIVE = 1
    ANYWHERE = 2
