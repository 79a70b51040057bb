from reasoner.core.sources import Source
from reasoner.syntax._cells import Atoms
from reasoner.syntax._driver import Driver
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Term

class Reader(Driver):
    start: int
    full_stop: int
    def __init__(self, source: Source, notation: Notation, atoms: Atoms) -> None: ...
    def advance(self, start: int) -> bool: ...
    def term(self) -> Term: ...
