from reasoner.core.limits import Limits
from reasoner.prolog.store._program import Program
from reasoner.search._spaces import Discovered
from reasoner.syntax.terms import Term

class Rules(Discovered):
    labels_all: bool
    def __init__(
        self,
        program: Program,
        successor: Term,
        predecessor: Term | None,
        goal: Term | None,
        heuristic: Term | None,
        starts: list[Term],
        goals: list[Term],
        limits: Limits,
    ) -> None: ...
    def close(self) -> None: ...
    def template(self, goal: Term) -> object: ...
    def labelled_moves(self, state: int) -> list[tuple[int, int]]: ...
    def has_move(self, state: int) -> bool: ...
    def first_value(self, template: object, state: int) -> Term | None: ...
