"""What each atom of a ground program comes to, in any Boolean algebra: decision diagrams, or the bits of samples.

A cycle has its least fixed point, so nothing is true only because of itself. Where each body has at most one atom of
its own cycle, the atoms are eliminated one by one as in linear equations, since the least solution of
x = (a ∧ x) ∨ b is b. That avoids the large diagrams of "reachable in at most k steps". Other cycles are iterated.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import heapify, heappop, heappush
from typing import Any

from reasoner.chances.program import Body, GroundProgram
from reasoner.core.limits import Limits

# Anything with `&`, `|`, `~` and `==`.
Value = Any
# An atom's equation: the condition on each atom of its cycle, and under 0 the condition that needs none of them.
Equation = dict[int, Value]


class Evaluation:
    """`leaf(chance, outcome)` gives the value of an outcome. `values` keeps those of the atoms, for later questions."""

    def __init__(self, false: Value, leaf: Callable[[int, int], Value]) -> None:
        self.false, self.true = false, ~false
        self.leaf = leaf
        self.values: dict[int, Value] = {}
        # Atoms that have been eliminated. Each is worked out from the later ones only if it is needed.
        self.equations: dict[int, Equation] = {}
        self.limits = Limits()

    def extend(self, program: GroundProgram, groups: Iterable[Sequence[int]], ranks: Mapping[int, int]) -> None:
        """Work out these components. In a cycle, the atoms of greatest rank are eliminated first."""
        for group in groups:
            atom = group[0]
            if atom in self.values or atom in self.equations:
                continue
            if atom in program.outcomes:
                self.values[atom] = self.leaf(*program.outcomes[atom])
            elif not program.is_cyclic(group):
                self.values[atom] = self.either(program.bodies[atom])
            else:
                members = set(group)
                if all(len(members.intersection(body)) < 2 for own in group for body in program.bodies[own]):
                    self.eliminate(program, sorted(group, key=lambda own: -ranks.get(own, 0)))
                else:
                    self.iterate(program, group)

    def value(self, literal: int) -> Value:
        if (found := self.values.get(atom := abs(literal))) is None:
            found = self.substitute_back(atom)
        return found if literal > 0 else ~found

    def both(self, literals: Iterable[int]) -> Value:
        return self.joined([self.value(literal) for literal in literals], True)

    def either(self, bodies: Iterable[Body]) -> Value:
        return self.joined([self.both(body) for body in bodies], False)

    def joined(self, values: list[Value], is_conjunction: bool) -> Value:
        """Neighbours are joined in pairs, since joining a long row one at a time can take quadratic time."""
        while len(values) > 1:
            pairs = self.limits.polling(zip(values[::2], values[1::2], strict=False))
            values = [a & b if is_conjunction else a | b for a, b in pairs] + values[len(values) & ~1 :]
        return values[0] if values else self.true if is_conjunction else self.false

    def eliminate(self, program: GroundProgram, order: list[int]) -> None:
        equations: dict[int, Equation] = {atom: {} for atom in order}
        users: dict[int, dict[int, None]] = {atom: {} for atom in order}
        for atom, equation in equations.items():
            ways: dict[int, list[Body]] = {}
            for body in program.bodies[atom]:
                inner = next((literal for literal in body if literal in equations), 0)
                ways.setdefault(inner, []).append(tuple(literal for literal in body if literal != inner))
            for inner, bodies in ways.items():
                if inner != atom:
                    equation[inner] = self.either(bodies)
                    users.get(inner, {})[atom] = None
        for atom in order:
            own = equations[atom]
            for inner in own:
                users.get(inner, {}).pop(atom, None)
            for user in users.pop(atom):
                equation = equations[user]
                condition = equation.pop(atom)
                for inner, further in own.items():
                    if inner != user:
                        self.limits.poll()
                        equation[inner] = equation.get(inner, self.false) | condition & further
                        users.get(inner, {})[user] = None
        self.equations |= equations

    def substitute_back(self, wanted: int) -> Value:
        pending = [wanted]
        while pending:
            if (atom := pending[-1]) in self.values:
                pending.pop()
            elif missing := [inner for inner in self.equations[atom] if inner and inner not in self.values]:
                pending += missing
            else:
                terms = [own & self.values[inner] if inner else own for inner, own in self.equations[atom].items()]
                self.values[atom] = self.joined(terms, False)
                del self.equations[atom]
        return self.values[wanted]

    def iterate(self, program: GroundProgram, group: Sequence[int]) -> None:
        """Start from false, and apply the rules until nothing changes. The deepest atoms go first."""
        places = {atom: place for place, atom in enumerate(reversed(group))}
        users: dict[int, set[int]] = {atom: set() for atom in group}
        for atom in group:
            self.values[atom] = self.false
            for part in program.parts(atom):
                users.get(part, set()).add(atom)
        waiting = set(group)
        agenda = [(0, place, atom) for atom, place in places.items()]
        heapify(agenda)
        try:
            while agenda:
                self.limits.poll()
                sweep, place, atom = heappop(agenda)
                waiting.remove(atom)
                if (value := self.either(program.bodies[atom])) != self.values[atom]:
                    self.values[atom] = value
                    for user in users[atom] - waiting:
                        waiting.add(user)
                        heappush(agenda, (sweep + (places[user] <= place), places[user], user))
        except BaseException:
            for atom in group:
                del self.values[atom]
            raise
