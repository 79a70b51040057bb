"""Resolution on clauses as a student writes them: lists of signed atoms with named variables.

It is plain and slow, and shares nothing with the prover's search.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from reasoner.core.limits import Limits
from reasoner.logic.unification import Substitution, applied, attempt
from reasoner.syntax.formulas import Atom, Formula, Not, Or, Truth, joined, subterms, write_atom
from reasoner.syntax.terms import Compound, Term, Variable

Literal = tuple[bool, Atom]
Clause = tuple[Literal, ...]
# The most literals of one clause that are merged as it is resolved.
MOST_MERGED = 4


class Resolvent(NamedTuple):
    """The clause, the literal of the first parent that was resolved on, and the unifier."""

    clause: Clause
    pivot: Atom
    unifier: Substitution


def literals_of(parts: Sequence[Formula]) -> Clause | None:
    """The clause whose literals these are, or None if one is no literal."""
    found = []
    for part in parts:
        sign, atom = (False, part.body) if isinstance(part, Not) else (True, part)
        if isinstance(atom, Atom):
            found.append((sign, atom))
        elif part != Truth(False):
            return None
    return tuple(dict.fromkeys(found))


def as_formula(clause: Clause) -> Formula:
    return joined(Or, [atom if sign else Not(atom) for sign, atom in clause])


def clause_text(clause: Clause) -> str:
    return " ∨ ".join(write_atom(atom, sign) for sign, atom in clause) or "□"


def as_term(atom: Atom) -> Term:
    return Compound(atom.name, *atom.args) if atom.args else atom.name


def variables_in(clause: Clause) -> list[Variable]:
    terms = subterms(term for _, atom in clause for term in atom.args)
    return list(dict.fromkeys(term for term in terms if isinstance(term, Variable)))


def under(clause: Clause, substitution: Substitution) -> Clause:
    instances = ((sign, Atom(atom.name, tuple(applied(list(atom.args), substitution)))) for sign, atom in clause)
    return tuple(dict.fromkeys(instances))


def apart(clause: Clause, other: Clause) -> Clause:
    """The clause, with a prime on each variable that the other has too."""
    shared, renamed = set(variables_in(other)), {}
    taken = shared | set(variables_in(clause))
    for variable in variables_in(clause):
        if variable in shared:
            fresh = variable
            while fresh in taken:
                fresh = Variable(fresh.name + "'")
            taken.add(fresh)
            renamed[variable] = fresh
    return under(clause, dict(renamed))


def unifier_of(atoms: Sequence[Atom]) -> Substitution | None:
    unified, _, bindings = attempt((as_term(atoms[0]), as_term(other)) for other in atoms[1:])
    return dict(zip(bindings, applied(list(bindings), bindings, True), strict=True)) if unified else None


def groups(clause: Clause) -> Iterator[Clause]:
    """Each set of literals that might be merged into one, the smallest first."""
    kinds: dict[tuple[bool, str], list[Literal]] = {}
    for literal in clause:
        kinds.setdefault((literal[0], literal[1].name), []).append(literal)
    return chain.from_iterable(combinations(own, size) for size in range(1, MOST_MERGED + 1) for own in kinds.values())


def resolvents(first: Clause, second: Clause, limits: Limits) -> Iterator[Resolvent]:
    """The two must have no variable in common."""
    for these in groups(first):
        for those in limits.polling(groups(second)):
            if these[0][0] != those[0][0] and these[0][1].name == those[0][1].name:
                if (unifier := unifier_of([atom for _, atom in (*these, *those)])) is not None:
                    rest = [own for own in first if own not in these] + [own for own in second if own not in those]
                    yield Resolvent(under(tuple(rest), unifier), these[0][1], unifier)


def matched(pattern: Term, target: Term, bindings: Substitution) -> bool:
    """Extend the bindings so that they make the pattern the target, whose variables are left alone."""
    pending = [(pattern, target)]
    while pending:
        general, special = pending.pop()
        if isinstance(general, Variable):
            if bindings.setdefault(general, special) != special:
                return False
        elif isinstance(general, Compound) and isinstance(special, Compound):
            if (general.name, len(general.args)) != (special.name, len(special.args)):
                return False
            pending += zip(general.args, special.args, strict=True)
        elif general != special or type(general) is not type(special):
            return False
    return True


def mirrors(atom: Atom) -> list[Atom]:
    """An equation is the same both ways round."""
    return [atom, Atom(atom.name, atom.args[::-1])] if atom.name == "=" else [atom]


def embeddings(general: Clause, special: Clause, limits: Limits) -> Iterator[tuple[Substitution, set[int]]]:
    """Each substitution that takes all of the one's literals to the other's, with the places that they reach."""
    pending: list[tuple[int, Substitution, set[int]]] = [(0, {}, set())]
    while pending:
        limits.poll()
        done, bindings, reached = pending.pop()
        if done == len(general):
            yield bindings, reached
            continue
        sign, atom = general[done]
        for place, (other_sign, other) in enumerate(special):
            for target in mirrors(other) if (sign, atom.name) == (other_sign, other.name) else ():
                if matched(as_term(atom), as_term(target), more := dict(bindings)):
                    pending.append((done + 1, more, reached | {place}))


def instances(general: Clause, special: Clause, limits: Limits) -> Iterator[Substitution]:
    """Each substitution that makes the one clause the other."""
    for bindings, reached in embeddings(general, special, limits):
        covered = {(special[place][0], own) for place in reached for own in mirrors(special[place][1])}
        if covered.issuperset(special):
            yield bindings


def subsumes(general: Clause, special: Clause, limits: Limits) -> bool:
    return next(embeddings(general, special, limits), None) is not None
