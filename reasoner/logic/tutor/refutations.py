"""Checks a student's resolution proof, a line at a time."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import Literal, NamedTuple

from reasoner.core.errors import Mistake, listed
from reasoner.core.limits import Limits
from reasoner.logic.clauses import Premise
from reasoner.logic.tutor.cases import Cases
from reasoner.logic.tutor.forms import entailment
from reasoner.logic.tutor.premises import Premises
from reasoner.logic.tutor.resolving import (
    Clause,
    Resolvent,
    apart,
    as_formula,
    as_term,
    embeddings,
    instances,
    resolvents,
    under,
    variables_in,
)
from reasoner.logic.unification import Substitution, attempt, substitute
from reasoner.syntax.formulas import EQUALS, Atom, subterms, write_argument, write_atom
from reasoner.syntax.terms import Term, Variable

# `input` is a premise, the negated query or a definition. With no rule, any that fits will do.
Rule = Literal["premise", "negated query", "input", "resolution", "instance", "equality", "case", "splitting"]
# Several clauses may be resolved with one in a single line, up to this many in all.
MOST_PARENTS = 5


class Claim(NamedTuple):
    """A line: its clause, and as much of its justification as the student has given."""

    label: int
    clause: Clause
    rule: Rule | None
    parents: Sequence[int]
    substitution: Substitution


class Refutation:
    """The lines so far, which have all been found right."""

    def __init__(self, premises: Sequence[Premise], limits: Limits) -> None:
        self.limits = limits
        self.premises = Premises(premises, limits)
        self.lines: dict[int, Clause] = {}
        self.cases = Cases(limits)
        self.defined: dict[int, tuple[bool, Atom]] = {}  # For each line that is a case, its name.

    @property
    def is_finished(self) -> bool:
        return () in self.lines.values()

    def add(self, claim: Claim) -> None:
        """Raises `Mistake` unless the line is right."""
        if claim.label in self.lines:
            raise Mistake(f"there is a line {claim.label} already")
        if absent := [parent for parent in claim.parents if parent not in self.lines]:
            raise Mistake(f"there is no line {absent[0]} before this one")
        if claim.rule in ("premise", "negated query", "input"):
            if claim.parents:
                raise Mistake("a premise or the negated query comes from no other line")
            self.premises.admit(claim.clause, None if claim.rule == "input" else claim.rule == "negated query")
        elif claim.rule == "case":
            self.define_case(claim)
        elif claim.rule == "splitting":
            self.check_split(claim)
        elif claim.parents:
            self.check_inference(claim)
        else:
            self.find_justification(claim)
        self.lines[claim.label] = claim.clause

    def define_case(self, claim: Claim) -> None:
        if claim.parents:
            raise Mistake("a case comes from no other line")
        in_use = self.premises.predicates | {atom.name for clause in self.lines.values() for _, atom in clause}
        _, name = self.defined[claim.label] = self.cases.define(claim.clause, in_use)
        # No premise's clause may now take it for a new symbol of its own.
        self.premises.predicates.add(name.name)

    def check_split(self, claim: Claim) -> None:
        split = [parent for parent in claim.parents if parent not in self.defined]
        if len(split) != 1:
            raise Mistake("splitting needs the line that is split, and a `Case` line for each of its parts")
        cases = [self.defined[parent] for parent in claim.parents if parent in self.defined]
        self.cases.check_split(self.lines[split[0]], cases, claim.clause)

    def find_justification(self, claim: Claim) -> None:
        """A line that names no parents is right if any would do."""
        for parents in [*combinations(self.lines, 2), *combinations(self.lines, 1)][::-1]:
            if any(self.derivations(claim._replace(parents=parents))):
                return
        if claim.rule:
            raise Mistake("this does not follow from any two earlier lines in one step")
        try:
            self.premises.admit(claim.clause, None)
        except Mistake as mistake:
            if not mistake.message.startswith("this is not"):
                raise
            raise Mistake("this is no premise's clause, and does not follow from earlier lines in one step") from None

    def derivations(self, claim: Claim) -> Iterator[list[tuple[str, Term]]]:
        """For each way in which the parents give the clause, what each of their variables has become. None is empty."""
        parents = [self.lines[parent] for parent in claim.parents]
        frozen = under(claim.clause, {variable: f" {variable.name}" for variable in variables_in(claim.clause)})
        if len(parents) == 1 and claim.rule != "resolution":
            for bindings in instances(parents[0], frozen, self.limits):
                yield [("", ""), *((variable.name, value) for variable, value in bindings.items())]
        for first, second, resolvent in self.resolutions(parents * 2 if len(parents) == 1 else parents):
            for bindings in instances(resolvent.clause, frozen, self.limits):
                own = [*variables_in(first), *variables_in(second)]
                images = [substitute(substitute(variable, resolvent.unifier), bindings) for variable in own]
                named = [(variable.name, image) for variable, image in zip(own, images, strict=True)]
                yield [("", ""), *named * (len(parents) < 3)]

    def resolutions(self, parents: Sequence[Clause]) -> Iterator[tuple[Clause, Clause, Resolvent]]:
        """The last step of each way to resolve all the parents, one after another."""
        if len(parents) == 2:
            second = apart(parents[1], parents[0])
            yield from ((parents[0], second, own) for own in resolvents(parents[0], second, self.limits))
        elif len(parents) <= MOST_PARENTS:
            for one, other in combinations(range(len(parents)), 2):
                rest = [parent for at, parent in enumerate(parents) if at not in (one, other)]
                for _, _, resolvent in self.resolutions([parents[one], parents[other]]):
                    yield from self.resolutions([resolvent.clause, *rest])

    def check_inference(self, claim: Claim) -> None:
        parents = [self.lines[parent] for parent in claim.parents]
        faults = []
        for images in self.derivations(claim):
            if not (fault := substitution_fault(claim.substitution, images)):
                return
            faults.append(fault)
        if faults:
            raise Mistake(faults[0])
        if claim.rule == "instance" and len(parents) == 1 and self.cases.weakens(parents[0], claim.clause):
            return
        has_equations = any(atom.name == EQUALS for parent in parents for _, atom in parent)
        if has_equations and entailment([*map(as_formula, parents)], as_formula(claim.clause), self.limits):
            return
        lines = listed([f"line {parent}" for parent in claim.parents], "and")
        if claim.rule == "equality":
            raise Mistake(f"this does not follow from {lines}" if has_equations else f"there is no equation in {lines}")
        if len(parents) == 1 and claim.rule != "resolution":
            raise Mistake(f"no substitution turns {lines} into this clause")
        if len(parents) > 2:
            raise Mistake(f"resolving {lines} does not give this")
        raise Mistake(self.diagnosis(parents[0], apart(parents[-1], parents[0]), claim.clause, lines))

    def diagnosis(self, first: Clause, second: Clause, claimed: Clause, lines: str) -> str:
        """Why the clause is no resolvent of the two."""
        found = list(resolvents(first, second, self.limits))
        pairs = [(a, b) for a in first for b in second if a[0] != b[0] and a[1].name == b[1].name]
        if not pairs:
            return f"nothing in {lines} can be resolved on: that needs a literal in one, and its negation in the other"
        if not found:
            (_, one), (_, other) = pairs[0]
            left, right = attempt([(as_term(one), as_term(other))]).disagreements[-1]
            cause = " (the occurs check)" * (isinstance(left, Variable) or isinstance(right, Variable))
            clash = f"{write_argument(left)} cannot be {write_argument(right)}{cause}"
            return f"{write_atom(one)} and {write_atom(other)} do not unify: {clash}"
        for (a, b), (c, d) in permutations(pairs, 2):
            rest = tuple([own for own in first if own not in (a, c)] + [own for own in second if own not in (b, d)])
            if a != c and b != d and next(instances(rest, claimed, self.limits), None) is not None:
                return "you resolved on two literals at once: each step removes just one complementary pair"
        for resolvent in found:
            if next(embeddings(resolvent.clause, claimed, self.limits), None) is not None:
                return f"this has a literal too many: resolving on {write_atom(resolvent.pivot)} does not leave it"
        for resolvent in found:
            shape, claimed_shape = (
                sorted((sign, atom.name) for sign, atom in own) for own in (resolvent.clause, claimed)
            )
            if shape == claimed_shape:
                return "the arguments are wrong: the unifier must be applied to all the literals that are left"
            if sorted(name for _, name in shape) == sorted(name for _, name in claimed_shape):
                return "a sign has changed: the literals that are not resolved on stay as they are"
            if len(claimed_shape) < len(shape) and set(claimed_shape) <= set(shape):
                return "a literal has been dropped: all but the pair that is resolved on must stay"
        return f"this is not a resolvent of {lines}"


def substitution_fault(given: Substitution, images: Sequence[tuple[str, Term]]) -> str | None:
    """What is wrong with a stated substitution. Students rename freely, so only its terms' shapes can be judged."""
    for variable, value in given.items():
        base = variable.name.rstrip("'′")
        own = [image for name, image in images if name.rstrip("'′") == base]
        blanks = {term: Variable(f"  {term.name}") for term in subterms([value]) if isinstance(term, Variable)}
        if own and not any(attempt([(substitute(value, dict(blanks)), image)]).unified for image in own):
            return f"the clause is right, but {variable.name}/{write_argument(value)} is not part of its unifier"
    return None
