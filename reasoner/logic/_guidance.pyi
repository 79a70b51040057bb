from reasoner.logic.clauses import Clause

SHAPE: tuple[int, int]

class Guide:
    examples: list[tuple[int, bytes]] | None
    choices: list[tuple[int, int]] | None
    def fingerprint(self, literals: Clause) -> int: ...
