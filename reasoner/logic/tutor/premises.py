"""Decides whether a student's clause is one of a premise's, by any right conversion and with any Skolem names.

The premise's clauses are made with its existential variables left in. The student's Skolem symbols are matched to those
as the lines come, and every way of doing so that is still open is kept, since a later line may rule out the first.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, permutations
from typing import NamedTuple

from reasoner.core.errors import Mistake, ReasonerError
from reasoner.core.limits import Limits
from reasoner.logic.clauses import Premise, Signature
from reasoner.logic.clausification import Clausifier
from reasoner.logic.normal_forms import distributed, distributed_size, refuse_if_enormous, rewritten
from reasoner.logic.tutor.forms import entailment
from reasoner.logic.tutor.resolving import (
    Clause,
    as_formula,
    instances,
    literals_of,
    subsumes,
    under,
    variables_in,
)
from reasoner.logic.tutor.skolems import Existential, existentials, function_symbols, prepared, symbol_of, universals
from reasoner.logic.unification import Substitution
from reasoner.syntax.formulas import And, Atom, Exists, ForAll, Formula, Iff, Not, atoms, subformulas, subterms
from reasoner.syntax.terms import Compound, Term, Variable

# For each of the student's symbols: its premise, what it stands for there, and the variables that are its arguments.
Roles = frozenset[tuple[Term, int, str, tuple[str, ...]]]
# More ways than this are not kept, and more clauses than this are not made by distributing.
MOST_WAYS, MOST_CLAUSES = 500, 5000


class Match(NamedTuple):
    """One way in which a clause comes from a premise, with the fault in its Skolem terms if they have one."""

    roles: Roles
    fault: str | None


class Converted:
    """One premise, with its clauses. They are made when they are first wanted."""

    def __init__(self, number: int, premise: Premise, limits: Limits) -> None:
        self.number, self.premise, self.limits = number, premise, limits
        self.predicates = {atom.name for atom in atoms(premise.formula)}

    @cached_property
    def ready(self) -> Formula:
        return prepared(self.premise.formula, self.limits)

    @cached_property
    def existentials(self) -> dict[str, Existential]:
        return existentials(self.ready)

    @cached_property
    def universals(self) -> list[str]:
        return universals(self.ready)

    @cached_property
    def clauses(self) -> list[Clause]:
        """By the textbook's method, unless that makes too many."""
        try:
            bare = rewritten(
                self.ready, lambda part: part.body if isinstance(part, ForAll | Exists) else None, self.limits
            )
            refuse_if_enormous(size := distributed_size(bare, And)[0], "CNF")
        except ReasonerError:
            self.limits.poll()
            return []
        return [literals_of(row) or () for row in distributed(bare, And, self.limits)] if size <= MOST_CLAUSES else []

    @cached_property
    def named_clauses(self) -> list[Clause]:
        """By the prover's method, which names large parts. An invented symbol begins with a space."""
        signature = Signature()
        made = Clausifier(signature, self.limits).clausify(self.premise)
        for symbol in signature.invented:
            signature.names[symbol] = f" {symbol}"
        return [tuple((sign, signature.atom(flat)) for sign, flat in item.clause) for item in made]

    @cached_property
    def index(self) -> dict[frozenset[str], list[Clause]]:
        return self.by_predicates(self.clauses)

    @cached_property
    def named_index(self) -> dict[frozenset[str], list[Clause]]:
        return self.by_predicates(self.named_clauses)

    def by_predicates(self, clauses: Sequence[Clause]) -> dict[frozenset[str], list[Clause]]:
        """A clause can match only one that has the same of this premise's predicates."""
        index: dict[frozenset[str], list[Clause]] = {}
        for clause in clauses:
            index.setdefault(self.predicates_in(clause), []).append(clause)
        return index

    def predicates_in(self, clause: Clause) -> frozenset[str]:
        return frozenset(atom.name for _, atom in clause if atom.name in self.predicates)

    def matches(self, clause: Clause, known: set[Term]) -> Iterator[Match]:
        """By the textbook's method."""
        for own in self.index.get(self.predicates_in(clause), ()):
            for bindings in instances(own, clause, self.limits):
                yield from self.readings(bindings, known)

    def readings(self, bindings: Substitution, known: set[Term]) -> Iterator[Match]:
        """The bindings must rename the universal variables, and give each existential one a Skolem term."""
        names = {value: variable.name for variable, value in bindings.items() if variable.name not in self.existentials}
        skolems = {variable.name: value for variable, value in bindings.items() if variable.name in self.existentials}
        if len(names) + len(skolems) < len(bindings) or not all(isinstance(value, Variable) for value in names):
            yield Match(frozenset(), "a universal variable must stay a variable of its own in a premise's clause")
            return
        for name, term in skolems.items():
            arguments = term.args if isinstance(term, Compound) else ()
            if isinstance(term, Variable):
                yield Match(frozenset(), f"{name} is existential, so it needs a Skolem symbol and not a variable")
                return
            if symbol_of(term) in known:
                yield Match(frozenset(), f"`{symbol_of(term)}` is in use already, and a Skolem symbol must be new")
                return
            if len({own for own in arguments if isinstance(own, Variable)}) < len(arguments):
                yield Match(frozenset(), "the arguments of a Skolem function must be different variables")
                return
        # A variable that is only an argument of Skolem terms may be any universal one that is not spoken for.
        loose = [
            *dict.fromkeys(own for own in subterms(skolems.values()) if isinstance(own, Variable) and own not in names)
        ]
        spare = [name for name in self.universals if name not in names.values()]
        if len(loose) > len(spare):
            yield Match(frozenset(), "a Skolem function's arguments must be universal variables of its formula")
        for chosen in self.limits.polling(permutations(spare, len(loose))):
            meaning = names | dict(zip(loose, chosen, strict=True))
            roles = [
                (symbol_of(term), self.number, name, tuple(meaning[own] for own in getattr(term, "args", ())))
                for name, term in skolems.items()
            ]
            faults = (self.existentials[name].fault(arguments) for _, _, name, arguments in roles)
            yield Match(frozenset(roles), next(filter(None, faults), None))

    def named_matches(self, clause: Clause, invented: Sequence[tuple[str, int]]) -> Iterator[Match]:
        """By the prover's method. `invented` are the clause's new predicates and functions, with their arities."""
        for own in self.named_index.get(self.predicates_in(clause), ()):
            symbols = [symbol for symbol in symbols_in(own) if symbol[0].startswith(" ")]
            if len(own) != len(clause) or len(symbols) != len(invented):
                continue
            for chosen in self.limits.polling(islice(permutations(invented), MOST_WAYS)):
                if all(old[1] == new[1] for old, new in zip(symbols, chosen, strict=True)):
                    names = {old[0]: new[0] for old, new in zip(symbols, chosen, strict=True)}
                    if is_variant(renamed(own, names), clause, self.limits):
                        yield Match(frozenset((new, self.number, old, ()) for old, new in names.items()), None)

    def entails(self, clause: Clause) -> bool:
        """Whether another way of distributing could give this clause, which has no new symbol."""
        has_iff = any(isinstance(part, Iff) for part in subformulas(self.premise.formula))
        if not has_iff and any(subsumes(own, clause, self.limits) for own in self.clauses if not self.has_skolems(own)):
            return False
        return bool(entailment([self.premise.formula], as_formula(clause), self.limits))

    def has_skolems(self, clause: Clause) -> bool:
        return any(variable.name in self.existentials for variable in variables_in(clause))


def symbols_in(clause: Clause) -> list[tuple[str, int]]:
    parts = [own for _, atom in clause for own in (atom, *subterms(atom.args))]
    shapes = [
        (own, 0) if isinstance(own, str) else (own.name, len(own.args))
        for own in parts
        if isinstance(own, str | Atom | Compound)
    ]
    return list(dict.fromkeys(shapes))


def renamed(clause: Clause, names: dict[str, str]) -> Clause:
    def term(own: Term) -> Term:
        if isinstance(own, Compound):
            return Compound(names.get(own.name, own.name), *map(term, own.args))
        return names.get(own, own) if isinstance(own, str) else own

    return tuple((sign, Atom(names.get(atom.name, atom.name), tuple(map(term, atom.args)))) for sign, atom in clause)


def is_variant(one: Clause, other: Clause, limits: Limits) -> bool:
    renamings = (set(own.values()) for own in instances(one, other, limits))
    return any(len(own) == len(variables_in(one)) and all(isinstance(v, Variable) for v in own) for own in renamings)


class Premises:
    """The premises and the negated goal, and what the student's new symbols may stand for so far."""

    def __init__(self, premises: Sequence[Premise], limits: Limits) -> None:
        self.limits = limits
        self.all = [Converted(number, premise, limits) for number, premise in enumerate(limits.polling(premises))]
        self.known: set[Term] = set().union(*(function_symbols(premise.formula) for premise in premises))
        self.predicates: set[str] = set().union(*(own.predicates for own in self.all))
        self.ways: set[Roles] = {frozenset()}

    def admit(self, clause: Clause, from_goal: bool | None) -> None:
        """Take the clause as one of the negated goal's, of a premise's, or with None of either. Raises `Mistake`."""
        sources = [own for own in self.all if from_goal in (None, own.premise.from_goal)]
        ways, fault = self.extended(clause, sources)
        if ways:
            self.ways = ways
            return
        whose = "the negated query" if from_goal else "any one premise"
        if fault is None and from_goal is not None and self.extended(clause, self.all)[0]:
            fault = (
                "this comes from a premise, and not from the query"
                if from_goal
                else "this comes from the negated query, and is no premise"
            )
        for own in self.all if fault is None else ():
            if own.premise.from_goal and isinstance(negated := own.premise.formula, Not):
                if self.extended(clause, [Converted(-1, Premise(negated.body), self.limits)])[0]:
                    fault = "this is the query itself: a refutation starts from its negation"
        raise Mistake(fault or self.near_miss(clause, sources) or f"this is not a clause of {whose}")

    def extended(self, clause: Clause, sources: Sequence[Converted]) -> tuple[set[Roles], str | None]:
        """The ways that stay open if the clause comes from one of these, and if there are none the likeliest reason."""
        own_predicates = {atom.name for _, atom in clause} & self.predicates
        sources = [own for own in sources if own_predicates <= own.predicates]
        invented = [own for own in symbols_in(clause) if own[0] not in self.known and own[0] not in self.predicates]
        matches = [match for own in sources for match in own.matches(clause, self.known)]
        matches += [match for own in sources for match in own.named_matches(clause, invented)]
        ways = {
            joint
            for match in matches
            if not match.fault
            for way in self.ways
            if is_consistent(joint := way | match.roles)
        }
        if not (ways or invented) and any(own.entails(clause) for own in sources):
            return self.ways, None
        if not ways and any(not match.fault for match in matches):
            return ways, "a Skolem symbol must stand for one variable, and for the same one in every clause"
        return set(sorted(ways, key=len)[:MOST_WAYS]), next((match.fault for match in matches), None)

    def near_miss(self, clause: Clause, sources: Sequence[Converted]) -> str | None:
        """A fault that one change would mend."""
        for own in (own for own in sources if any(atom.name in own.predicates for _, atom in clause)):
            for right in own.clauses:
                unsigned = tuple((True, atom) for _, atom in right), tuple((True, atom) for _, atom in clause)
                if next(instances(*unsigned, self.limits), None) is not None:
                    return f"a sign is wrong, if this is meant to come from {own.premise.formula}"
                frozen = under(clause, {variable: f" {variable.name}" for variable in variables_in(clause)})
                if len(right) > len(clause) and any(
                    subsumes(part, frozen, self.limits) and len(part) == len(clause) for part in without_one(right)
                ):
                    return f"a literal is missing, if this is meant to come from {own.premise.formula}"
        return None


def without_one(clause: Clause) -> Iterator[Clause]:
    return (clause[:at] + clause[at + 1 :] for at in range(len(clause)))


def is_consistent(roles: Roles) -> bool:
    """Each symbol has one meaning, and each variable one symbol."""
    return len({role[0] for role in roles}) == len({role[1:3] for role in roles}) == len(roles)
