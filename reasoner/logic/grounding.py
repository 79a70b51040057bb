"""Clauses without equations, and with finitely many ground instances, as a propositional problem."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from math import prod

from reasoner.core.limits import Limits
from reasoner.logic.checker import Inference, instance
from reasoner.logic.clauses import Flat, Input, Signature, variables_of
from reasoner.logic.sat import refutation
from reasoner.logic.sorts import Sorts

Origin = tuple[int, dict[int, Flat]]


class Grounding:
    """All the ground instances of some clauses (Herbrand).

    `clauses` are numbered as in DIMACS. `origins` has each one's input and substitution.
    """

    def __init__(self, inputs: Sequence[Input], signature: Signature) -> None:
        self.inputs = inputs
        self.atoms: dict[Flat, int] = {}
        self.clauses: list[list[int]] = []
        self.origins: list[Origin] = []
        self.domains: list[dict[int, list[Flat]]] = [dict.fromkeys(variables_of(item.clause), []) for item in inputs]
        if any(self.domains):
            sorts = Sorts([item.clause for item in inputs], signature)
            constants: dict[Hashable, list[Flat]] = defaultdict(list)
            for symbol, is_predicate in enumerate(signature.is_predicate):
                if not is_predicate:
                    constants[sorts.of((symbol, 0))].append((symbol,))
            anything: list[Flat] = [(signature.invent("sk", 0, False),)]
            for number, domain in enumerate(self.domains):
                domain.update({variable: constants[sorts.of((variable, number))] or anything for variable in domain})
        self.size = sum(prod(map(len, domain.values())) for domain in self.domains)

    def instantiate(self, limits: Limits) -> Iterator[list[int]]:
        atoms = self.atoms
        for number, domain in enumerate(self.domains):
            for values in product(*domain.values()):
                limits.poll()
                substitution = dict(zip(domain, values, strict=True))
                ground = instance(self.inputs[number].clause, substitution)
                clause = [atoms.setdefault(atom, len(atoms) + 1) * (1 if sign else -1) for sign, atom in ground]
                self.clauses.append(clause)
                self.origins.append((number, substitution))
                yield clause

    def proof(self, limits: Limits) -> list[Inference]:
        literals = {sign * number: (sign > 0, atom) for atom, number in self.atoms.items() for sign in (1, -1)}
        proof: list[Inference] = []
        places: list[int] = []
        stated: dict[int, int] = {}
        for numbers, origin in refutation(self.clauses, limits):
            clause = tuple([literals[number] for number in numbers])
            if len(origin) == 2:
                proof.append(Inference(clause, "Resolution", (places[origin[0]], places[origin[1]]), ({}, {})))
            else:
                number, substitution = self.origins[origin[0]]
                if stated.setdefault(number, len(proof)) == len(proof):
                    proof.append(Inference(self.inputs[number].clause, "Input", source=self.inputs[number]))
                if not substitution:
                    places.append(stated[number])
                    continue
                proof.append(Inference(clause, "Instance", (stated[number],), (substitution,)))
            places.append(len(proof) - 1)
        return proof
