from enum import IntEnum

class Kind(IntEnum):
    MATCH = 0
    ABSENT = 1
    EQUAL_TO = 2
    DIFFERENT = 3
    COMPARED = 4
    ORDERED = 5
    COMPUTED = 6

class Fold(IntEnum):
    NO_FOLD = 0
    COUNT = 1
    SUM = 2
    LEAST = 3
    GREATEST = 4

class Unplannable(Exception): ...
