"""The ground program: the atoms that a question needs, each with the ways in which it can be true.

    0.6::link(a, b).              atom 2   outcome 0 of chance 0
    reach(X, Y) :- link(X, Y).    atom 3   link(a,b)     bodies (2,)
    cut_off :- \\+ reach(a, b).    atom 4   reach(a,b)    bodies (3,)
                                  atom 5   cut_off       bodies (-4,)

A literal is an atom's number, or its negative. An atom holds if all the literals of one of its bodies do.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reasoner.core.graphs import components
from reasoner.core.limits import Limits
from reasoner.core.numbers import Number

Body = tuple[int, ...]
TRUE, FALSE = 1, -1


@dataclass(slots=True)
class Chance:
    """One grounding of a probabilistic clause.

    It has an outcome for each head, and a last one for "none of them" unless the heads' weights leave nothing over.
    """

    heads: Sequence[str]
    weights: Sequence[Number]
    leaves: list[int]  # The atom that stands for each head's outcome.
    place: tuple[Any, ...] = ()  # Of its clause: the file's name, the line, and more that tells clauses apart.
    # For a clause with `t(_)`: what its groundings share, and which of its heads are to be learned.
    parameter: Hashable = None
    tunable: Sequence[bool] = ()
    names: Sequence[str] = ()  # Its heads as that parameter has them.


class GroundProgram:
    """It only grows. Once the call that derives an atom is complete, the atom's bodies never change."""

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        self.labels = ["", "true"]  # An atom that only joins others has none.
        self.bodies: list[dict[Body, None]] = [{}, {(): None}]
        self.outcomes: dict[int, tuple[int, int]] = {}  # For each leaf, its chance and which outcome it is.
        self.chances: list[Chance] = []
        self.certain = {TRUE}  # Atoms that are known to hold in every world.

    def new_atom(self, label: str) -> int:
        self.labels.append(label)
        self.bodies.append({})
        return len(self.labels) - 1

    def atom(self, key: Hashable, label: str) -> int:
        """The atom with this key, which is made if there is none."""
        if (number := self.numbers.get(key)) is None:
            number = self.numbers[key] = self.new_atom(label)
        return number

    def add_chance(self, chance: Chance) -> None:
        for outcome, head in enumerate(chance.heads):
            chance.leaves.append(leaf := self.new_atom(head))
            self.outcomes[leaf] = len(self.chances), outcome
        self.chances.append(chance)

    def simplified(self, literals: Iterable[int]) -> Body | None:
        """A body without what is certain, or None if it can never hold."""
        kept = dict.fromkeys(literal for literal in literals if literal not in self.certain)
        for literal in kept:
            if literal < 0 and (-literal in self.certain or -literal in kept):
                return None
        return tuple(kept)

    def add_rule(self, atom: int, literals: Iterable[int]) -> bool:
        """False if the body can never hold."""
        if (body := self.simplified(literals)) is None:
            return False
        if not body:
            self.certain.add(atom)
            self.bodies[atom] = {(): None}
        elif atom not in self.certain:
            self.bodies[atom][body] = None
        return True

    def any_of(self, conjunctions: Iterable[Iterable[int]]) -> int:
        """A literal that holds where one of these conjunctions does."""
        bodies = dict.fromkeys(body for body in map(self.simplified, conjunctions) if body is not None)
        if not bodies or () in bodies:
            return TRUE if bodies else FALSE
        if len(bodies) == 1 and len(only := next(iter(bodies))) == 1:
            return only[0]
        atom = self.atom(frozenset(bodies), "")
        self.bodies[atom] = bodies
        return atom

    def as_leaf(self, literal: int) -> int:
        """The literal of a probabilistic fact as that of its outcome. Any other stays as it is."""
        bodies = self.bodies[abs(literal)]
        if len(bodies) == 1 and len(body := next(iter(bodies))) == 1 and abs(body[0]) in self.outcomes:
            return body[0] if literal > 0 else -body[0]
        return literal

    def parts(self, atom: int) -> Iterator[int]:
        return (abs(literal) for body in self.bodies[atom] for literal in body)

    def components(self, roots: Iterable[int], limits: Limits) -> list[list[int]]:
        """The atoms that these literals depend on, in strongly connected groups, each after all that it needs."""
        return list(limits.polling(components(map(abs, roots), self.parts)))

    def is_cyclic(self, component: Sequence[int]) -> bool:
        return len(component) > 1 or any(component[0] in body for body in self.bodies[component[0]])

    def chances_in(self, groups: Iterable[Sequence[int]]) -> list[int]:
        """The chances that have a leaf among these atoms."""
        return list(dict.fromkeys(self.outcomes[group[0]][0] for group in groups if group[0] in self.outcomes))
