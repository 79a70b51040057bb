"""Unification with the occurs check, and substitutions, on the terms of `reasoner.syntax.terms`.

Terms may be of any depth, and may share structure: the work is polynomial in the number of distinct objects.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from reasoner.logic._terms import solve
from reasoner.syntax.terms import Compound, Term, Variable

Substitution = dict[Variable, Term]
Pair = tuple[Term, Term]


class Attempt(NamedTuple):
    """What came of unifying two terms.

    `disagreements` are the pairs met that differed. If they did not unify, the last is why.

    `bindings` is triangular: its values may mention its variables.
    """

    unified: bool
    disagreements: list[Pair]
    bindings: Substitution


def bottom_up(terms: Iterable[Term], bindings: Mapping[Variable, Term] | None = None) -> Iterator[Term]:
    """Each distinct object once, after its arguments. A bound variable comes after its value."""
    seen: set[int] = set()
    pending = [(term, False) for term in terms][::-1]
    while pending:
        term, ready = pending.pop()
        if ready:
            yield term
        elif id(term) not in seen:
            seen.add(id(term))
            pending.append((term, True))
            if isinstance(term, Compound):
                pending += [(part, False) for part in reversed(term.args)]
            elif bindings and isinstance(term, Variable) and term in bindings:
                pending.append((bindings[term], False))


def attempt(pairs: Iterable[Pair]) -> Attempt:
    """Unify each pair in turn, from left to right. Of two variables, the left is bound."""
    sides = [side for pair in pairs for side in pair]
    terms = list(bottom_up(sides))
    numbers = {id(term): number for number, term in enumerate(terms)}
    symbols: dict[tuple[object, object], int] = {}
    variables: dict[str, int] = {}
    nodes: list[tuple[int, ...]] = []
    for term in terms:
        if isinstance(term, Variable):
            nodes.append((~variables.setdefault(term.name, len(variables)),))
        elif isinstance(term, Compound):
            symbol = symbols.setdefault((term.name, len(term.args)), len(symbols))
            nodes.append((symbol, *[numbers[id(part)] for part in term.args]))
        else:
            nodes.append((symbols.setdefault((term, type(term)), len(symbols)),))
    numbered = [(numbers[id(sides[at])], numbers[id(sides[at + 1])]) for at in range(0, len(sides), 2)]
    unified, met = solve(nodes, len(symbols), len(variables), numbered)
    disagreements = [(terms[left], terms[right]) for left, right in met]
    bindings = dict(filter(None, map(binding_of, disagreements if unified else disagreements[:-1])))
    return Attempt(unified, disagreements, bindings)


def binding_of(pair: Pair) -> tuple[Variable, Term] | None:
    left, right = pair
    return (left, right) if isinstance(left, Variable) else (right, left) if isinstance(right, Variable) else None


def unify(left: Term, right: Term, given: Mapping[Variable, Term] | None = None) -> Substitution | None:
    """The most general unifier that extends `given`, fully applied, or None if there is none."""
    unified, _, bindings = attempt([*(given or {}).items(), (left, right)])
    return dict(zip(bindings, applied(list(bindings), bindings, True), strict=True)) if unified else None


def applied(terms: list[Term], bindings: Mapping[Variable, Term], repeatedly: bool = False) -> list[Term]:
    """The terms under the bindings, sharing what they shared. `repeatedly` is for triangular bindings."""
    images: dict[int, Term] = {}
    for term in bottom_up(terms, bindings if repeatedly else None):
        image = term
        if isinstance(term, Compound):
            image = Compound(term.name, *[images[id(part)] for part in term.args])
        elif isinstance(term, Variable) and term in bindings:
            image = images[id(bindings[term])] if repeatedly else bindings[term]
        images[id(term)] = image
    return [images[id(term)] for term in terms]


def substitute(term: Term, substitution: Mapping[Variable, Term]) -> Term:
    """Replace all the variables at once."""
    return applied([term], substitution)[0]


def compose(first: Mapping[Variable, Term], second: Mapping[Variable, Term]) -> Substitution:
    """The substitution that does `first` and then `second`."""
    both = dict(zip(first, applied(list(first.values()), second), strict=True))
    both |= {variable: value for variable, value in second.items() if variable not in first}
    return {variable: value for variable, value in both.items() if variable != value}


def more_general(general: Mapping[Variable, Term], special: Mapping[Variable, Term]) -> Substitution | None:
    """A θ for which `general` and then θ is `special`, or None if there is none."""
    mentioned = bottom_up([*general, *special, *general.values(), *special.values()])
    variables = list(dict.fromkeys(term for term in mentioned if isinstance(term, Variable)))
    # Any such θ agrees with `special` outside the domain of `general`, and no variable in that domain that is
    # absent from its values matters. So matching decides it: the target's variables are made constants.
    frozen: Substitution = {variable: Compound("$frozen", variable.name) for variable in variables}
    targets = applied([special.get(variable, variable) for variable in variables], frozen)
    unified, _, bindings = attempt(zip([general.get(v, v) for v in variables], targets, strict=True))
    if not unified:
        return None
    thawed: dict[int, Term] = {}
    for term in bottom_up(bindings.values()):
        if isinstance(term, Compound) and term.name == "$frozen":
            thawed[id(term)] = Variable(str(term.args[0]))
        else:
            thawed[id(term)] = (
                Compound(term.name, *[thawed[id(part)] for part in term.args]) if isinstance(term, Compound) else term
            )
    return {variable: thawed[id(value)] for variable, value in bindings.items() if variable != thawed[id(value)]}


def written_size(terms: Iterable[Term]) -> int:
    """The number of symbols that writing them out would take."""
    terms = list(terms)
    sizes: dict[int, int] = {}
    for term in bottom_up(terms):
        sizes[id(term)] = 1 + sum(sizes[id(part)] for part in term.args) if isinstance(term, Compound) else 1
    return sum(sizes[id(term)] for term in terms)
