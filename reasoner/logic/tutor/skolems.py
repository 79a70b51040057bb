"""What a right Skolemisation may do with each existential variable.

The variable becomes a new function. Its arguments must include each universal variable that it really depends on, and
may include any other that could stand before it in a prenex form:

    ∀x ∀z ∃y (P(y, x) ∧ Q(z))      y needs x      sk(x), sk(x, z) and sk(z, x) are right; sk and sk(z) are not
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from reasoner.core.errors import listed
from reasoner.core.limits import Limits
from reasoner.logic.normal_forms import negation_steps, renamed_apart
from reasoner.syntax.formulas import (
    And,
    Exists,
    ForAll,
    Formula,
    Or,
    atoms,
    children,
    closure,
    free_variables,
    subformulas,
    subterms,
)
from reasoner.syntax.terms import Compound, Term, Variable


class Existential(NamedTuple):
    """A variable, with the universal ones that its Skolem term `needs`, and all that are `allowed` in it."""

    name: str
    needs: frozenset[str]
    allowed: Sequence[str]

    def fault(self, arguments: Sequence[str]) -> str | None:
        """Why a new function of these variables cannot stand for it."""
        if missing := [name for name in self.allowed if name in self.needs and name not in arguments]:
            wanted = "a Skolem function" if not arguments else f"{listed(missing, 'and')} in its Skolem function"
            return f"{self.name} depends on {listed(missing, 'and')}, so it needs {wanted}"
        if inner := [name for name in arguments if name not in self.allowed]:
            return f"{self.name} is chosen before {inner[0]}, so its Skolem term cannot depend on {inner[0]}"
        return None


def prepared(formula: Formula, limits: Limits) -> Formula:
    """Closed, in negation normal form, and with a name of its own for each quantifier's variable."""
    formula = closure(formula)
    for _, formula in negation_steps(formula, limits):  # noqa: B007, B020
        pass
    return renamed_apart(formula)


def universals(formula: Formula) -> list[str]:
    return [name for part in subformulas(formula) if isinstance(part, ForAll) for name in part.names]


def existentials(formula: Formula) -> dict[str, Existential]:
    """Those of a formula that is `prepared`, the outermost first."""
    found: dict[str, Existential] = {}
    everyone = universals(formula)
    for part in subformulas(formula):
        if isinstance(part, Exists):
            inner = set(universals(part))
            for name in part.names:
                free = linked(part, name)
                needs = {own for other in free for own in (found[other].needs if other in found else [other])}
                found[name] = Existential(name, frozenset(needs), [own for own in everyone if own not in inner])
    return found


def linked(quantified: Exists, name: str) -> set[str]:
    """The outer variables that stay in this one's scope, when its quantifier has moved as far in as it can."""
    bound = {own for part in subformulas(quantified) if isinstance(part, ForAll | Exists) for own in part.names}
    tied = {name}
    while True:
        mentioned = {own.name for own in terms_in(core(quantified, tied)) if isinstance(own, Variable)}
        if mentioned & bound <= tied:
            return mentioned - bound
        tied |= mentioned & bound


def core(formula: Formula, names: Collection[str]) -> Formula:
    """The least part of the formula that has all occurrences of these variables."""
    while children(formula):
        if isinstance(formula, And | Or):
            parts = [part for part in formula.parts if any(Variable(name) in terms_in(part) for name in names)]
            if len(parts) != 1:
                return And(tuple(parts))
        formula = parts[0] if isinstance(formula, And | Or) else children(formula)[0]
    return formula


def terms_in(formula: Formula) -> Iterator[Term]:
    return subterms(term for atom in atoms(formula) for term in atom.args)


def symbol_of(term: Term) -> Term:
    return term.name if isinstance(term, Compound) else term


def function_symbols(formula: Formula) -> set[Term]:
    """Its constants too."""
    return {symbol_of(term) for term in terms_in(formula) if not isinstance(term, Variable)}


def variable_names(formulas: Sequence[Formula], limits: Limits) -> frozenset[str]:
    """The names that stay variables in these formulas' clauses, though their quantifiers are dropped."""
    names = {name for formula in formulas if not is_plain(formula) for name in universals(prepared(formula, limits))}
    return frozenset(names.union("XYZ").difference(*map(function_symbols, formulas)))


def is_plain(formula: Formula) -> bool:
    """Whether it has no variables."""
    return not free_variables(formula) and not any(isinstance(part, ForAll | Exists) for part in subformulas(formula))
