"""Sort inference: argument positions that no clause ever connects can have separate domains."""

from collections.abc import Hashable, Sequence

from reasoner.logic.clauses import EQUALITY, Clause, Signature


class Sorts:
    """Argument positions, grouped by union-find.

    A *position* is (symbol, index), where a function's result comes after its arguments.

    Variable v of clause c is the position (v, c).
    """

    def __init__(self, clauses: Sequence[Clause], signature: Signature) -> None:
        self.leaders: dict[Hashable, Hashable] = {}
        for number, clause in enumerate(clauses):
            for _, atom in clause:
                stack: list[tuple[int, int]] = []
                for symbol in reversed(atom):
                    arity = signature.arities[symbol] if symbol >= 0 else 0
                    if symbol == EQUALITY:
                        self.join(stack.pop(), stack.pop())
                        continue
                    for index in range(arity):
                        self.join(stack.pop(), (symbol, index))
                    stack.append((symbol, arity if symbol >= 0 else number))

    def of(self, position: Hashable) -> Hashable:
        leaders = self.leaders
        while (leader := leaders.get(position, position)) != position:
            leaders[position] = leaders.get(leader, leader)
            position = leader
        return position

    def join(self, one: Hashable, other: Hashable) -> None:
        self.leaders[self.of(one)] = self.of(other)
