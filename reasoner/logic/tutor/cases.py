"""Checks the lines of a proof by cases, as `splitting.py` writes them.

¬case1 ∨ P(x)     [Case]                 the new name case1 means ∀x P(x)
¬case2 ∨ Q(x)     [Case]
case1 ∨ case2     [1, 2, 3 Splitting]    from P(x) ∨ Q(y), whose parts share no variable
"""

from collections.abc import Collection, Sequence

from reasoner.core.errors import Mistake
from reasoner.core.limits import Limits
from reasoner.logic.tutor.premises import is_variant
from reasoner.logic.tutor.resolving import Clause, Literal, clause_text, subsumes, variables_in


def components(clause: Clause) -> list[Clause]:
    """The smallest groups of literals that share no variable with each other."""
    groups: list[Clause] = []
    for literal in clause:
        own = set(variables_in((literal,)))
        linked = [group for group in groups if own.intersection(variables_in(group))]
        groups = [*(group for group in groups if group not in linked), sum(linked, ()) + (literal,)]
    return groups


class Cases:
    """What each name of a case, or its negation, has been defined to mean."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.meanings: dict[Literal, Clause] = {}
        self.names: set[str] = set()

    def define(self, clause: Clause, in_use: Collection[str]) -> Literal:
        """Take the clause as ¬name ∨ meaning, and return the name. `in_use` are all the predicates so far."""
        names = [own for own in clause if not own[1].args and (own[1].name in self.names or own[1].name not in in_use)]
        if not names:
            raise Mistake("a case needs a new name without arguments, as `case1` is in `¬case1 ∨ P(x)`")
        (sign, name), meaning = names[0], tuple(own for own in clause if own != names[0])
        if any(atom.name == name.name or atom.name in self.names for _, atom in meaning):
            raise Mistake("a case must have just one name, and its meaning no other case's")
        same, opposite = self.meanings.get((not sign, name)), self.meanings.get((sign, name))
        if same is not None and not is_variant(same, meaning, self.limits):
            raise Mistake(f"`{name.name}` has another meaning already")
        if opposite is not None:
            negation = tuple((not positive, atom) for positive, atom in opposite)
            if len(opposite) != 1 or variables_in(opposite) or not is_variant(negation, meaning, self.limits):
                raise Mistake(f"`{name.name}` and its negation must mean opposite literals, without variables")
        self.meanings[not sign, name] = meaning
        self.names.add(name.name)
        return not sign, name

    def check_split(self, clause: Clause, cases: Sequence[Literal], conclusion: Clause) -> None:
        """Each component of the clause must be in the conclusion, itself or by the name of one of these cases."""
        targets = [conclusion, *(self.meanings[name] for name in cases if name in conclusion)]
        for part in components(clause):
            if not any(subsumes(part, target, self.limits) for target in targets):
                rule = "literals that share a variable stay together" if len(part) > 1 else "each part needs one"
                raise Mistake(f"none of these cases covers {clause_text(part)}: {rule}")

    def weakens(self, clause: Clause, conclusion: Clause) -> bool:
        """Whether the conclusion is the clause, resting on further cases."""
        added = [atom.name for sign, atom in conclusion if (sign, atom) not in clause and not atom.args]
        kept = tuple(own for own in conclusion if own in clause or own[1].name not in self.names)
        return not self.names.isdisjoint(added) and is_variant(clause, kept, self.limits)
