"""Formulas on their way to clauses: over ∧, ↔ and ∀ alone, with flat atoms, and a number for each bound variable."""

from math import prod
from typing import NamedTuple

from reasoner.logic.clauses import Flat

ATOM, ALL_OF, SAME, EVERY = range(4)


class Part(NamedTuple):
    """A formula over ∧, ↔ and ∀, or its negation. `sizes[sign]` is how many clauses that sign of it would make."""

    kind: int
    positive: bool
    parts: tuple["Part", ...]
    symbols: Flat
    free: frozenset[int]
    sizes: tuple[int, int]


def negated(part: Part) -> Part:
    return Part(part.kind, not part.positive, part.parts, part.symbols, part.free, part.sizes[::-1])


def atom_part(flat: Flat) -> Part:
    return Part(ATOM, True, (), flat, frozenset([symbol for symbol in flat if symbol < 0]), (1, 1))


def all_of(parts: list[Part]) -> Part:
    if len(parts) == 1:
        return parts[0]
    free = frozenset[int]().union(*[part.free for part in parts])
    sizes = prod(part.sizes[0] for part in parts), sum(part.sizes[1] for part in parts)
    return Part(ALL_OF, True, tuple(parts), (), free, sizes)


def every(variables: Flat, body: Part) -> Part:
    """∀, over only those members of a conjunction or disjunction that need it."""
    variables = tuple(variable for variable in variables if variable in body.free)
    if not variables:
        return body
    if body.kind == ALL_OF and (outside := [part for part in body.parts if part.free.isdisjoint(variables)]):
        inside = all_of([part for part in body.parts if not part.free.isdisjoint(variables)])
        if body.positive:
            return all_of([*outside, every(variables, inside)])
        return negated(all_of([*outside, negated(every(variables, negated(inside)))]))
    return Part(EVERY, True, (body,), variables, body.free.difference(variables), body.sizes)
