"""Clause splitting, driven by the SAT solver, as in AVATAR (Voronkov, 2014).

A clause whose literals fall into *components* with no variable in common says that one of the components holds. Each
gets a name, and the SAT solver gets the clause of names. The search assumes one component, which is shorter than the
clause and often a unit. What it derives remembers the components that it rests on, and so does an empty clause:

    p(x) ∨ q(y)                      the solver gets  a ∨ b,  and p(x) is assumed
    □, resting on a                  the solver gets  ¬a,  so p(x) is retracted and q(y) is assumed

When the solver's clauses have no model, its refutation ends the proof. A name is a literal of the solver's, and a
ground literal and its negation have opposite names.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from reasoner.core.limits import Limits
from reasoner.logic import _replay
from reasoner.logic._saturation import Saturation, Splitting
from reasoner.logic.checker import Inference
from reasoner.logic.clauses import EQUALITY, Clause, Flat, Input, Literal, Signature, letter, variables_of
from reasoner.logic.extraction import Extraction
from reasoner.logic.sat import SatSolver, refutation
from reasoner.logic.strategies import Strategy
from reasoner.syntax.formulas import Atom, Formula, Iff, closure

# The search has one bit for each component that is assumed. Splitting pauses while few are left.
SLOTS, SPARE_SLOTS = 64, 4
# What these count as in the prover's units of work: a split, a call of the solver, and each clause or name at a call.
WORK_PER_SPLIT, WORK_PER_MODEL, WORK_PER_ITEM = 12_000, 20_000, 100
Renaming = dict[int, Flat]


def components(clause: Clause) -> list[list[Literal]]:
    """The smallest groups of literals that share no variable with each other."""
    groups: list[tuple[set[int], list[Literal]]] = []
    for literal in clause:
        variables, literals = {symbol for symbol in literal[1] if symbol < 0}, [literal]
        for group in [group for group in groups if not variables.isdisjoint(group[0])]:
            groups.remove(group)
            variables |= group[0]
            literals += group[1]
        groups.append((variables, literals))
    return [literals for _, literals in groups]


def canonical(literals: list[Literal], signature: Signature) -> tuple[Clause, Renaming]:
    """One form for most variants of a component, with the renaming that takes it back to these literals."""

    def shape(flat: Flat) -> list[int]:
        return [max(symbol, -1) for symbol in flat]

    def turned(atom: Flat) -> Flat:
        left, right = sorted(signature.arguments(atom), key=shape, reverse=True)
        return EQUALITY, *left, *right

    literals = [(positive, turned(atom) if atom[0] == EQUALITY else atom) for positive, atom in literals]
    literals.sort(key=lambda literal: (literal[0], shape(literal[1])))
    new: dict[int, int] = {}
    clause = tuple(
        (positive, tuple([s if s >= 0 else new.setdefault(s, ~len(new)) for s in atom])) for positive, atom in literals
    )
    return clause, {own: (old,) for old, own in new.items()}


class Splitter:
    """Keeps one search's assumptions in step with a model of the SAT solver's clauses.

    Each of `splits` is (the names that its clause rested on, its components' names). Where the first are all assumed,
    so is one of the second. `true` is the model, and `slots` has the bit of each name that is assumed.
    """

    def __init__(
        self, search: Saturation, strategy: Strategy, inputs: Sequence[Input], signature: Signature, limits: Limits
    ) -> None:
        self.search, self.inputs, self.signature, self.limits = search, inputs, signature, limits
        self.strategy = strategy
        search.splitting = strategy.splitting
        self.solver = SatSolver()
        self.names: dict[Clause, int] = {}
        self.meanings: dict[int, Clause] = {}
        self.from_goal: set[int] = set()
        self.handles: dict[frozenset[int], int] = {}  # The search's clause behind each of the solver's.
        self.splits: dict[int, list[tuple[frozenset[int], list[int]]]] = defaultdict(list)  # By a name rested on, or 0.
        self.true: set[int] = set()
        self.slots: dict[int, int] = {}
        self.work = 0

    def name_of(self, component: Clause) -> int:
        if (name := self.names.get(component)) is None:
            (positive, atom), *others = component
            opposite = None if others or min(atom) < 0 else self.names.get(((not positive, atom),))
            name = self.names[component] = -opposite if opposite else len(self.names) + 1
            self.meanings[name] = component
        return name

    def takes(self, handle: int) -> bool:
        """Deal with an empty clause, or one to be split. False if the solver's clauses then have no model."""
        bits, from_goal = self.search.standing(handle)
        rests_on = frozenset([name for name, slot in self.slots.items() if bits >> slot & 1])
        parts = [canonical(part, self.signature)[0] for part in components(_replay.describe(self.search, handle)[1])]
        parts.sort(key=lambda part: any(positive for positive, _ in part) == self.strategy.denies_first)
        names = [self.name_of(part) for part in parts]
        self.work += WORK_PER_SPLIT
        if from_goal:
            self.from_goal.update(names)
        literals = frozenset([*names, *(-name for name in rests_on)])
        if not literals:
            self.handles[literals] = handle
            return False
        if not rests_on.isdisjoint(names):
            return True
        if literals not in self.handles and not any(-literal in literals for literal in literals):
            self.handles[literals] = handle
            self.solver.add([list(literals)])
        for key in rests_on or (0,) if names else ():
            self.splits[key].append((rests_on, names))
        if not self.slots.keys().isdisjoint(names):
            return True
        if free := next((name for name in names if -name not in self.true), 0):
            self.true.add(free)
            self.assume([*self.slots, free])
            return True
        self.solver.prefer(self.slots)
        self.work += WORK_PER_MODEL + WORK_PER_ITEM * len(self.names)
        if not self.solver.solve(self.limits):
            return False
        self.true = self.solver.model()
        self.assume(self.needed())
        return True

    def needed(self) -> list[int]:
        """Few of the model's names, but one for each split clause that rests only on them. Those assumed come first."""
        chosen: dict[int, None] = {}
        pending = [0]
        for key in pending:
            self.work += WORK_PER_ITEM * len(self.splits[key])
            for rests_on, names in self.splits[key]:
                if chosen.keys() >= rests_on and chosen.keys().isdisjoint(names):
                    true = [name for name in names if name in self.true]
                    if name := next((name for name in true if name in self.slots), true[0] if true else 0):
                        chosen[name] = None
                        pending.append(name)
        return list(chosen)[:SLOTS]

    def assume(self, names: list[int]) -> None:
        """Make the search assume just these."""
        if gone := self.slots.keys() - set(names):
            self.search.retract(sum(1 << self.slots.pop(name) for name in gone))
        free = sorted(set(range(SLOTS)).difference(self.slots.values()), reverse=True)
        for name in names:
            if name not in self.slots:
                slot = self.slots[name] = free.pop()
                self.search.assume(self.meanings[name], self.number_of(name), slot, name in self.from_goal)
        self.search.splitting = self.strategy.splitting if len(free) > SPARE_SLOTS else Splitting.NEVER

    def number_of(self, name: int) -> int:
        """A component's number among the search's inputs."""
        return len(self.inputs) + 2 * abs(name) + (name < 0)

    def proof(self) -> list[Inference]:
        """The refutation, once the solver has found that there is one."""
        return SplitProof(self).lines()


class SplitProof:
    """Writes a refutation with splits. A clause that rests on a component has the literal "not its name" there."""

    def __init__(self, splitter: Splitter) -> None:
        self.splitter, self.signature = splitter, splitter.signature
        self.extraction = Extraction(splitter.search, self.source, self.signature, splitter.limits)
        self.numbered = {splitter.number_of(name): name for name in splitter.meanings}
        self.symbols: dict[int, int] = {}
        self.proof: list[Inference] = []
        self.places: list[int] = []  # In `proof`, of each of the extraction's lines.
        self.guards: list[dict[Literal, None]] = []  # Likewise, the literals that it gains.
        self.definitions: dict[int, int] = {}

    def literal(self, name: int) -> Literal:
        if abs(name) not in self.symbols:
            symbol = self.symbols[abs(name)] = self.signature.invent("case", 0, True)
            self.signature.meanings[symbol] = partial(
                meaning, self.signature, symbol, self.splitter.meanings[abs(name)]
            )
        return name > 0, (self.symbols[abs(name)],)

    def source(self, clause: Clause, number: int) -> Inference:
        if number in self.numbered:
            return Inference(clause, "Case")
        return Inference(clause, "Input", source=self.splitter.inputs[number])

    def definition(self, name: int) -> int:
        """The place of the line that says what the name implies."""
        if name not in self.definitions:
            self.definitions[name] = len(self.proof)
            self.proof.append(Inference((self.literal(-name), *self.splitter.meanings[name]), "Case"))
        return self.definitions[name]

    def derive(self, handle: int) -> int:
        """The place of the solver's clause that stands for this one of the search's."""
        splitter, wanted = self.splitter, self.extraction.add(handle)
        for step in self.extraction.proof[len(self.places) :]:
            if step.rule == "Case":
                self.places.append(self.definition(name := splitter.names[step.clause]))
                self.guards.append({self.literal(-name): None})
                continue
            self.guards.append({literal: None for parent in step.parents for literal in self.guards[parent]})
            parents = tuple(self.places[parent] for parent in step.parents)
            self.places.append(len(self.proof))
            self.proof.append(step._replace(clause=(*step.clause, *self.guards[-1]), parents=parents))
        clause = _replay.describe(splitter.search, handle)[1]
        if not clause:
            return self.places[wanted]
        parts = [canonical(part, self.signature) for part in components(clause)]
        names = [splitter.names[part] for part, _ in parts]
        parents = self.places[wanted], *map(self.definition, names)
        conclusion = tuple(dict.fromkeys([*map(self.literal, names), *self.guards[wanted]]))
        self.proof.append(Inference(conclusion, "Splitting", parents, ({}, *(renaming for _, renaming in parts))))
        return len(self.proof) - 1

    def lines(self) -> list[Inference]:
        clauses = list(self.splitter.handles)
        places: list[int] = []
        for numbers, origin in refutation([*map(list, clauses)], self.splitter.limits):
            clause = tuple(map(self.literal, numbers))
            if len(origin) == 2:
                self.proof.append(Inference(clause, "Resolution", (places[origin[0]], places[origin[1]]), ({}, {})))
            elif {*self.proof[place := self.derive(self.splitter.handles[clauses[origin[0]]])].clause} != {*clause}:
                # The search may have counted an assumption that the steps do not use.
                self.proof.append(Inference(clause, "Instance", (place,), ({},)))
            else:
                places.append(place)
                continue
            places.append(len(self.proof) - 1)
        return self.proof


def meaning(signature: Signature, symbol: int, component: Clause) -> Formula:
    """The definition of a component's name."""
    signature.christen([symbol, *(own for _, atom in component for own in atom)])
    letters = {variable: letter(number) for number, variable in enumerate(variables_of(component))}
    return Iff(Atom(str(signature.names[symbol])), closure(signature.formula(component, letters.__getitem__)))
