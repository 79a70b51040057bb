from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Term

class Writer:
    quoted: bool
    ignore_ops: bool
    numbervars: bool
    spaced: bool
    def __init__(self, notation: Notation, quoted: bool = True, numbervars: bool = True) -> None: ...
    def text(self, term: Term, priority: int = 1200) -> str: ...
