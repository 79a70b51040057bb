"""From a refutation inside the kernel to a list of single inferences, with only the clauses that it uses."""

from collections.abc import Callable, Sequence

from reasoner.core.limits import Limits
from reasoner.logic import _replay
from reasoner.logic._ordering import Rule
from reasoner.logic._saturation import Saturation
from reasoner.logic.checker import Inference
from reasoner.logic.clauses import EQUALITY, Clause, Input, Signature

NAMES: dict[int, str] = {
    Rule.RESOLUTION: "Resolution",
    Rule.CUT: "Resolution",
    Rule.FACTORING: "Factoring",
    Rule.SUPERPOSITION: "Paramodulation",
    Rule.EQUALITY_RESOLUTION: "Reflexivity",
    Rule.EQUALITY_FACTORING: "Equality factoring",
}


class Extraction:
    """A proof, as it is put together. `source` gives the line for an input clause, from that and its number."""

    def __init__(
        self, search: Saturation, source: Callable[[Clause, int], Inference], signature: Signature, limits: Limits
    ) -> None:
        self.search, self.source, self.signature, self.limits = search, source, signature, limits
        self.proof: list[Inference] = []
        self.places: dict[int, int] = {}

    def add(self, wanted: int) -> int:
        """Add the inferences behind the clause with this handle, parents first. Returns its place."""
        search, proof, places = self.search, self.proof, self.places
        pending = [wanted]
        while pending:
            self.limits.poll()
            if (handle := pending[-1]) in places:
                pending.pop()
                continue
            rule, clause, premises, number = _replay.describe(search, handle)
            rewrites = _replay.rewrites(search, handle) if rule == Rule.REWRITING else []
            if missing := [p for p in (*premises, *(rewrite[4] for rewrite in rewrites)) if p not in places]:
                pending += reversed(missing)
                continue
            parents = tuple(places[premise] for premise in premises)
            if rule == Rule.INPUT:
                proof.append(self.source(clause, number))
            elif rule == Rule.REWRITING:
                literals, last = list(_replay.describe(search, premises[0])[1]), parents[0]
                for index, start, length, new, equation, match in rewrites:
                    positive, atom = literals[index]
                    literals[index] = positive, atom[:start] + new + atom[start + length :]
                    proof.append(Inference(tuple(literals), "Rewriting", (places[equation], last), (match, {})))
                    last = len(proof) - 1
            elif rule != Rule.COPY:
                proof.append(Inference(clause, NAMES[rule], parents, _replay.substitutions(search, handle)))
            elif has_lost_reflexive(proof[parents[0]].clause, clause, self.signature):
                proof.append(Inference(clause, "Reflexivity", parents, ({},)))
            else:
                places[handle] = parents[0]
                continue
            places[handle] = len(proof) - 1
        return places[wanted]


def extract(
    search: Saturation, refutation: int, inputs: Sequence[Input], signature: Signature, limits: Limits
) -> list[Inference]:
    """The inferences behind a refutation, parents first."""
    extraction = Extraction(
        search, lambda clause, number: Inference(clause, "Input", source=inputs[number]), signature, limits
    )
    extraction.add(refutation)
    return extraction.proof


def has_lost_reflexive(before: Clause, after: Clause, signature: Signature) -> bool:
    """Whether a copy dropped t ≠ t. Dropping a repeated literal needs no step, since a clause is a set."""
    lost = {*before}.difference(after)
    return any(atom[0] == EQUALITY and len({*signature.arguments(atom)}) == 1 for _, atom in lost)
