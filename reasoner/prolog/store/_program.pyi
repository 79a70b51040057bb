from enum import IntFlag

from reasoner.core.limits import Limits
from reasoner.prolog.builtins._output import Output
from reasoner.syntax._cells import Atoms
from reasoner.syntax.notation import Notation

class Flag(IntFlag):
    DEFINED = 1
    DYNAMIC = 2
    PROTECTED = 4
    NATIVE = 8
    PRIVATE = 64
    MULTIFILE = 256
    TABLED = 512
    WATCHED = 1024
    FOREIGN = 2048

class Program:
    atoms: Atoms
    host: object
    notation: Notation
    output: Output
    libraries: set[str]
    generation: int
    weight: int
    inert: int
    occurs_check: int
    stress: bool
    limits: Limits | None
    stale_reach: bool
    stale_tables: bool
    grown: list[tuple[str, str, int]]
    dependents: dict[int, list[int]]
    wavering: set[str]
    writes: int
    rule_changes: int
    paused: int
    journal: object
    datalog: object
    transacting: bool
    watches_all: bool
    unsteady_tables: bool
