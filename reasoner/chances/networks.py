"""A ground program without cycles as a Bayesian network, for the junction tree.

A variable for every atom and chance would do, but would be far too wide. So this recovers the network that the writer
had in mind. Atoms that exclude each other become the states of one variable, and a chance that only they use goes into
that variable's table:

    0.6::weather(sun, 2); 0.4::weather(rain, 2) :- weather(sun, 1).          sun    rain
    0.2::weather(sun, 2); 0.8::weather(rain, 2) :- weather(rain, 1).    sun  0.6    0.4
                                                                        rain 0.2    0.8

An atom with many causes, as in a noisy-or, becomes a chain of variables that each add a few of them.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from reasoner.chances.circuits import Weights
from reasoner.chances.program import TRUE, Body, GroundProgram
from reasoner.core.graphs import components
from reasoner.core.limits import Limits
from reasoner.core.numbers import Number
from reasoner.probability.model import Model
from reasoner.probability.problem import ImpossibleEvidence, Problem

# Rules that share a parent go into one table, while that has at most this many rows.
MOST_ROWS = 128
# A longer body is split, since a table has a row for each state of all its parents.
LONGEST_BODY = 4
# A variable, and the set of its states in which a literal is true, as bits.
Test = tuple[int, int]
# The bit of the head among its variable's atoms; the tests of its body; and its own chance and outcomes, if it has one.
Rule = tuple[int, list[Test], tuple[int, int] | None]


class ProgramNetwork(Model):
    """`test(literal)` says how to read each of the `roots` from it. `observed` are literals that are known to hold."""

    def __init__(
        self,
        program: GroundProgram,
        atoms: Iterable[int],
        roots: Sequence[int],
        observed: Iterable[int],
        weights: Weights,
        one: Number,
        limits: Limits,
    ) -> None:
        self.program, self.weights, self.unit = program, weights, one
        self.sizes: list[int] = []
        self.scopes: list[tuple[int, ...]] = []
        self.tables: list[list[Number]] = []
        self.tests: dict[int, Test] = {}
        self.chance_variables: dict[int, int] = {}
        self.same: dict[int, int] = {}  # The literal that stands for each atom.
        self.bodies: dict[int, list[Body]] = {}
        self.levels: dict[int, int] = {}
        self.last_atom = len(program.labels)
        self.interned: dict[frozenset[frozenset[int]], int] = {}
        for atom in limits.polling(atoms):
            self.same[atom] = self.merged(atom)
        self.known = self.consequences(map(self.canonical, observed))
        self.evidence: list[Test] = []
        self.users: Counter[int] = Counter(self.chances_of(map(self.canonical, [*roots, *self.known])))
        layers: dict[int, list[int]] = {}
        for atom, bodies in self.bodies.items():
            self.users.update(self.chances_of(literal for body in bodies for literal in body))
            layers.setdefault(self.levels[atom], []).append(atom)
        for level in limits.polling(sorted(layers)):
            for group in limits.polling(self.related(layers[level], limits)):
                if not self.define(group):
                    for atom in group:
                        self.define([atom])
        self.evidence += map(self.test, self.known)
        for root in roots:
            self.test(root)
        self.adopt(self.tables)

    def observed(self) -> Problem:
        """The network under its evidence."""
        allowed: dict[int, int] = {}
        for variable, states in self.evidence:
            allowed[variable] = allowed.get(variable, -1) & states
        problem = Problem(self)
        for variable, states in allowed.items():
            own = [state for state in range(self.sizes[variable]) if states >> state & 1]
            if not own:
                raise ImpossibleEvidence
            if len(own) == 1:
                problem.observed[variable] = own[0]
            else:
                problem.restrict(variable, frozenset(own))
        return problem

    def canonical(self, literal: int) -> int:
        return self.same.get(literal, literal) if literal > 0 else -self.same.get(-literal, -literal)

    def chances_of(self, literals: Iterable[int]) -> list[int]:
        outcomes = self.program.outcomes
        return [outcomes[abs(literal)][0] for literal in literals if abs(literal) in outcomes]

    def merged(self, atom: int) -> int:
        """Atoms with the same bodies are one, as where an open call and a ground one both derive a fact."""
        if atom in self.program.outcomes:
            return atom
        bodies = []
        for written in self.program.bodies[atom]:
            body = [*dict.fromkeys(map(self.canonical, written))]
            while len(body) > LONGEST_BODY:
                body[-LONGEST_BODY:] = [self.intern([tuple(body[-LONGEST_BODY:])])]
            bodies.append(tuple(body))
        return bodies[0][0] if len(bodies) == 1 and len(bodies[0]) == 1 else self.intern(bodies)

    def intern(self, bodies: list[Body]) -> int:
        atom = self.interned.setdefault(frozenset(map(frozenset, bodies)), self.last_atom)
        if atom == self.last_atom:
            self.last_atom += 1
            self.bodies[atom] = bodies
            self.levels[atom] = 1 + max([self.levels.get(abs(part), 0) for body in bodies for part in body], default=0)
        return atom

    def consequences(self, observed: Iterable[int]) -> dict[int, None]:
        """The evidence, with the parts of a true conjunction and of a false disjunction."""
        known: dict[int, None] = {}
        pending = list(observed)
        while pending:
            if (literal := pending.pop()) not in known:
                known[literal] = None
                bodies = self.bodies.get(abs(literal), ())
                if literal < 0:
                    pending += [-body[0] for body in bodies if len(body) == 1 and abs(body[0]) in self.bodies]
                elif len(bodies) == 1:
                    pending += [part for part in bodies[0] if abs(part) in self.bodies]
        return known

    def related(self, layer: list[int], limits: Limits) -> list[list[int]]:
        """The atoms of one level in groups that may be exclusive: they share a chance, or all their parents."""
        if len(layer) == 1:
            return [layer]
        outcomes = self.program.outcomes
        links: dict[Any, list[Any]] = {}
        for atom in layer:
            parts = {abs(literal) for body in self.bodies[atom] for literal in body}
            chances = set(self.chances_of(parts))
            parents = frozenset(self.tests[part][0] for part in parts if part not in outcomes)
            links[atom] = [(chance,) for chance in chances if len(self.weights[chance]) > 2 or self.is_choice(chance)]
            links[atom].append((parents, frozenset(chances)))
            for link in links[atom]:
                links.setdefault(link, []).append(atom)
        groups = list(limits.polling(components(layer, links.__getitem__)))
        return [[member for member in group if isinstance(member, int)] for group in groups]

    def is_choice(self, chance: int) -> bool:
        return len(self.program.chances[chance].heads) > 1

    def new_variable(self, parents: Sequence[int], size: int, table: list[Number]) -> int:
        self.scopes.append((*parents, len(self.sizes)))
        self.sizes.append(size)
        self.tables.append(table)
        return len(self.sizes) - 1

    def test(self, literal: int) -> Test:
        atom = abs(literal := self.canonical(literal))
        if atom not in self.tests:
            if atom == TRUE:
                self.tests[atom] = self.new_variable((), 1, [self.unit]), 1
            else:
                chance, outcome = self.program.outcomes[atom]
                if chance not in self.chance_variables:
                    weights = self.weights[chance]
                    self.chance_variables[chance] = self.new_variable((), len(weights), list(weights))
                self.tests[atom] = self.chance_variables[chance], 1 << outcome
        variable, states = self.tests[atom]
        return variable, states if literal > 0 else ~states

    def define(self, group: list[int]) -> bool:
        """Make one variable of these atoms. False, with nothing defined, if they turn out not to be exclusive."""
        outcomes = self.program.outcomes
        uses = Counter(self.chances_of(part for atom in group for body in self.bodies[atom] for part in body))
        private = {chance for chance, count in uses.items() if count == self.users[chance]}
        private -= self.chance_variables.keys()
        # A rule can draw only one chance of its own.
        for body in (body for atom in group for body in self.bodies[atom]):
            private.difference_update([chance for chance in self.chances_of(body) if chance in private][1:])
        while True:
            rules: list[Rule] = []
            for place, atom in enumerate(group):
                for body in self.bodies[atom]:
                    tests, drawn = [], None
                    for literal in body:
                        if (leaf := outcomes.get(abs(literal))) and leaf[0] in private:
                            drawn = leaf[0], 1 << leaf[1] if literal > 0 else ~(1 << leaf[1])
                        else:
                            tests.append(self.test(literal))
                    rules.append((1 << place, tests, drawn))
            steps = self.steps(rules)
            # Nor can two tables share one.
            spread = Counter(chance for _, own in steps for chance in {rule[2][0] for rule in own if rule[2]})
            if not (shared := {chance for chance, count in spread.items() if count > 1}):
                return self.chain(group, steps)
            private -= shared

    def steps(self, rules: list[Rule]) -> list[tuple[list[int], list[Rule]]]:
        """The rules in bundles, each with its parents."""
        bundles: dict[frozenset[int], list[Rule]] = {}
        for rule in rules:
            bundles.setdefault(frozenset([variable for variable, _ in rule[1]]), []).append(rule)
        steps: list[tuple[set[int], list[Rule]]] = []
        latest: dict[int, int] = {}  # The last step that has each parent.
        for parents, own in bundles.items():
            place = max([latest.get(parent, -1) for parent in parents], default=len(steps) - 1)
            if place < 0 or math.prod([self.sizes[parent] for parent in steps[place][0] | parents]) > MOST_ROWS:
                place = len(steps)
                steps.append((set(), []))
            steps[place][0].update(parents)
            steps[place][1].extend(own)
            latest.update(dict.fromkeys(parents, place))
        return [(sorted(parents), own) for parents, own in steps] or [([], [])]

    def chain(self, group: list[int], steps: list[tuple[list[int], list[Rule]]]) -> bool:
        """A state is the set of the group's atoms that are true so far, as bits."""
        # If the atom is known to be false then so is each step, and they need not be joined.
        are_apart = len(group) == 1 and -group[0] in self.known
        states, tabulated = [0], []
        for parents, rules in steps:
            rows = [self.row(rules, dict(zip(parents, own, strict=True))) for own in self.assignments(parents)]
            if len(states) > 1 or states[0]:
                rows = [shifted(row, earlier) for earlier in states for row in rows]
            was_joined, states = len(states) > 1, sorted({state for row in rows for state in row})
            if len(group) > 1 and any(state & (state - 1) for state in states):
                return False
            tabulated.append((parents, was_joined, states, rows))
            states = [0] if are_apart else states
        zero, variable = self.unit - self.unit, 0
        for parents, was_joined, states, rows in tabulated:
            table = [row.get(state, zero) for row in rows for state in states]
            variable = self.new_variable([variable] * was_joined + parents, len(states), table)
            if are_apart:
                self.evidence.append((variable, int(states[0] == 0)))
        for place, atom in enumerate(group):
            self.tests[atom] = variable, sum(1 << at for at, state in enumerate(states) if state >> place & 1)
        return True

    def assignments(self, parents: list[int]) -> Iterable[tuple[int, ...]]:
        return product(*[range(self.sizes[parent]) for parent in parents])

    def row(self, rules: list[Rule], parents: dict[int, int]) -> dict[int, Number]:
        """The probability of each set of heads that the rules make true, when their parents have these states."""
        sure = 0
        heads: dict[int, list[int]] = {}  # For each chance, what each of its outcomes makes true.
        for head, tests, drawn in rules:
            for variable, states in tests:
                if not states >> parents[variable] & 1:
                    break
            else:
                if drawn is None:
                    sure |= head
                    continue
                chance, outcomes = drawn
                own = heads.get(chance) or heads.setdefault(chance, [0] * len(self.weights[chance]))
                for outcome in range(len(own)) if outcomes < 0 else (outcomes.bit_length() - 1,):
                    if outcomes >> outcome & 1:
                        own[outcome] |= head
        row = {sure: self.unit}
        for chance, own in heads.items():
            earlier, row = row, {}
            for made, weight in zip(own, self.weights[chance], strict=True):
                for state, share in earlier.items():
                    row[state | made] = row.get(state | made, 0) + share * weight
            if any(state & (state - 1) for state in row):
                break  # The atoms are not exclusive, so this table will not be used.
        return row


def shifted(row: dict[int, Number], earlier: int) -> dict[int, Number]:
    """The row, if the atoms in `earlier` are true already."""
    moved: dict[int, Number] = {}
    for state, share in row.items():
        moved[state | earlier] = moved.get(state | earlier, 0) + share
    return moved
