"""The proof checker. It applies recorded substitutions and compares; it neither unifies nor uses the prover's code.

Clauses are sets, and an equation equals its mirror image. It trusts the input clauses, and nothing else.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from reasoner.core.errors import InternalError
from reasoner.core.limits import Limits
from reasoner.logic.clauses import ANSWER, EQUALITY, Clause, Flat, Input, Literal, variables_of


class Inference(NamedTuple):
    """One line of a proof.

    `parents` are earlier places in the proof, each with its substitution. An input has a `source` instead.
    """

    clause: Clause
    rule: str
    parents: tuple[int, ...] = ()
    substitutions: Sequence[Mapping[int, Flat]] = ()
    source: Input | None = None


class FaultyProof(InternalError):
    """A proof has failed its check. The prover is at fault, not its user."""


class Checker:
    """Checks each line of a proof against its parents."""

    def __init__(self, arities: Sequence[int]) -> None:
        self.arities = arities

    def check(self, proof: Sequence[Inference], inputs: Collection[Clause], limits: Limits) -> None:
        """The last clause must be empty, but for answer literals."""
        self.check_cases([step.clause for step in proof if step.rule == "Case"], inputs)
        for place, step in enumerate(proof):
            limits.poll()
            if not (self.follows(proof, place) if step.parents else step.rule == "Case" or step.clause in inputs):
                raise FaultyProof(f"step {place + 1} of the proof, by {step.rule}, does not follow")
        if not proof or any(atom[0] != ANSWER for _, atom in proof[-1].clause):
            raise FaultyProof("the proof does not end in the empty clause")

    def check_cases(self, cases: Sequence[Clause], inputs: Collection[Clause]) -> None:
        """Each is ¬name ∨ component, and defines the name as "the component holds for all values of its variables".

        So a name must be new, and have one meaning. Its negation may be defined too, as the opposite ground literal.
        """
        if not cases:
            return
        meanings = {case[0]: case[1:] for case in cases}
        taken = {symbol for clause in (*inputs, *meanings.values()) for _, atom in clause for symbol in atom}
        for (sign, name), component in meanings.items():
            is_new = len(name) == 1 and name[0] > ANSWER and name[0] not in taken and len(meanings) == len(cases)
            if (opposite := meanings.get((not sign, name))) is not None:
                negation = [(not positive, atom) for positive, atom in component if min(atom) >= 0]
                is_new = is_new and len(component) == len(opposite) == 1 and negation == [*opposite]
            if not is_new:
                raise FaultyProof("the name of a case is not new")

    def is_split(self, step: Inference, parents: Sequence[Inference]) -> bool:
        """Whether the first parent is made of the others' components, renamed apart, and the step has their names."""
        covered, variables = list(step.clause), set[Flat]()
        for case, renaming in zip(parents[1:], step.substitutions[1:], strict=True):
            (sign, name), *component = case.clause
            images = [renaming.get(variable, (variable,)) for variable in variables_of(case.clause)]
            is_apart = len({*images}) == len(images) and variables.isdisjoint(images)
            if case.rule != "Case" or (not sign, name) not in step.clause or not is_apart:
                return False
            if any(len(image) > 1 or image[0] >= 0 for image in images):
                return False
            variables.update(images)
            covered += instance(tuple(component), renaming)
        return not variables_of(step.clause) and self.mirrored(covered).issuperset(parents[0].clause)

    def follows(self, proof: Sequence[Inference], place: int) -> bool:
        """Whether the line at this place follows from its parents by the rule that it names."""
        step = proof[place]
        values = [value for substitution in step.substitutions for value in substitution.values()]
        if not all(0 <= parent < place for parent in step.parents) or any(self.end(v, 0) != len(v) for v in values):
            return False
        if step.rule == "Splitting":
            return self.is_split(step, [proof[parent] for parent in step.parents])
        premises = [
            instance(proof[parent].clause, substitution)
            for parent, substitution in zip(step.parents, step.substitutions, strict=True)
        ]
        kept = self.mirrored(step.clause)
        # Each rule accounts for the literals of its premises that its conclusion lacks.
        lost = [[literal for literal in premise if literal not in kept] for premise in premises]
        match step.rule, lost:
            case "Factoring" | "Instance", [only]:
                return not only
            case "Reflexivity", [only]:
                return all(not positive and len(set(self.sides(atom))) == 1 for positive, atom in only)
            case "Resolution", [first, second]:
                if not (first and second):
                    return True
                positive, atom = first[0]
                return self.mirrored([first[0]]) >= {*first} and self.mirrored([(not positive, atom)]) >= {*second}
            case "Paramodulation" | "Rewriting", [first, second]:
                return not first or any(
                    all(self.is_replaced(literal, old, new, kept) for literal in second)
                    for old, new in self.orientations(first)
                )
            case "Equality factoring", [only]:
                return not only or any(
                    (True, (EQUALITY, *old, *other)) in kept
                    for old, new in self.orientations(only)
                    for positive, atom in kept
                    if not positive and atom[: len(new) + 1] == (EQUALITY, *new) and (other := atom[len(new) + 1 :])
                )
        return False

    def end(self, flat: Flat, start: int) -> int:
        """Where the term at `start` ends, or -1 if it does not."""
        missing = 1
        for position in range(start, len(flat)):
            missing += (self.arities[flat[position]] if flat[position] >= 0 else 0) - 1
            if not missing:
                return position + 1
        return -1

    def sides(self, atom: Flat) -> tuple[Flat, ...]:
        middle = self.end(atom, 1) if atom[0] == EQUALITY else 0
        return (atom[1:middle], atom[middle:]) if middle else ()

    def mirrored(self, literals: Sequence[Literal]) -> set[Literal]:
        """The literals, with each equation both ways round."""
        pairs = [(positive, self.sides(atom)) for positive, atom in literals if atom[0] == EQUALITY]
        return {*literals, *[(positive, (EQUALITY, *right, *left)) for positive, (left, right) in pairs]}

    def orientations(self, literals: Sequence[Literal]) -> list[tuple[Flat, ...]]:
        """Both ways round, if the literals are all one positive equation."""
        sides = self.sides(literals[0][1])
        return [sides, sides[::-1]] if sides and literals[0][0] and self.mirrored(literals[:1]) >= {*literals} else []

    def is_replaced(self, literal: Literal, old: Flat, new: Flat, kept: set[Literal]) -> bool:
        return any(sign == literal[0] and differs_by(literal[1], atom, old, new) for sign, atom in kept)


def instance(clause: Clause, substitution: Mapping[int, Flat]) -> Clause:
    """The clause under a substitution."""
    if not substitution:
        return clause
    return tuple(
        (
            positive,
            tuple([s for symbol in atom for s in (substitution.get(symbol, (symbol,)) if symbol < 0 else (symbol,))]),
        )
        for positive, atom in clause
    )


def differs_by(before: Flat, after: Flat, old: Flat, new: Flat) -> bool:
    """Whether `after` is `before` with `new` for some occurrences of `old`."""
    here = there = 0
    while here < len(before) and there < len(after):
        if before[here] == old[0] and before[here : here + len(old)] == old and after[there : there + len(new)] == new:
            here, there = here + len(old), there + len(new)
        elif before[here] == after[there]:
            here, there = here + 1, there + 1
        else:
            return False
    return (here, there) == (len(before), len(after))
