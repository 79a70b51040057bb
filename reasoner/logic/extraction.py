"""From a refutation inside the kernel to a list of single inferences, with only the clauses that it uses."""

from collections.abc import Sequence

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


def extract(
    search: Saturation, refutation: int, inputs: Sequence[Input], signature: Signature, limits: Limits
) -> list[Inference]:
    """The inferences behind a refutation, parents first."""
    proof: list[Inference] = []
    places: dict[int, int] = {}
    pending = [refutation]
    while pending:
        limits.poll()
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
            proof.append(Inference(clause, "Input", source=inputs[number]))
        elif rule == Rule.REWRITING:
            literals, last = list(_replay.describe(search, premises[0])[1]), parents[0]
            for index, start, length, new, equation, match in rewrites:
                positive, atom = literals[index]
                literals[index] = positive, atom[:start] + new + atom[start + length :]
                proof.append(Inference(tuple(literals), "Rewriting", (places[equation], last), (match, {})))
                last = len(proof) - 1
        elif rule != Rule.COPY:
            proof.append(Inference(clause, NAMES[rule], parents, _replay.substitutions(search, handle)))
        elif has_lost_reflexive(proof[parents[0]].clause, clause, signature):
            proof.append(Inference(clause, "Reflexivity", parents, ({},)))
        else:
            places[handle] = parents[0]
            continue
        places[handle] = len(proof) - 1
    return proof


def has_lost_reflexive(before: Clause, after: Clause, signature: Signature) -> bool:
    """Whether a copy dropped t ≠ t. Dropping a repeated literal needs no step, since a clause is a set."""
    lost = {*before}.difference(after)
    return any(atom[0] == EQUALITY and len({*signature.arguments(atom)}) == 1 for _, atom in lost)
