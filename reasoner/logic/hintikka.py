"""The model in a set of ground literals that nothing more can be added to: each term stands for itself."""

from collections.abc import Iterable, Mapping, Sequence

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.logic.checker import FaultyProof
from reasoner.logic.interpretations import Model, Row, constant_key
from reasoner.logic.unification import written_size
from reasoner.syntax.formulas import EQUALS, MAX_DEPTH, Atom, Formula, atoms, evaluate, is_propositional
from reasoner.syntax.terms import Compound, Term

# Rules can double a term at each step, and nothing polls while one is hashed or written.
MOST_SYMBOLS = 10 * MAX_DEPTH


def checked_model(
    true: Iterable[Atom], individuals: Sequence[Term | None], formulas: Sequence[Formula], limits: Limits
) -> Mapping[str, object]:
    """The model in which just these atoms are true, as it is shown. It raises unless it satisfies the formulas.

    `individuals` has every term in the atoms. Any other term stands for the first, which may be None.
    """
    if all(map(is_propositional, formulas)):
        values = {atom: False for formula in formulas for atom in atoms(formula)} | dict.fromkeys(true, True)
        if all(evaluate(formula, values) for formula in formulas):
            return {str(atom): value for atom, value in values.items()}
    else:
        numbers = {constant_key(term): number for number, term in enumerate(individuals) if term is not None}

        def row(terms: Iterable[Term]) -> Row:
            return tuple(numbers[constant_key(term)] for term in terms)

        model = Model(len(individuals) or 1, {}, {})
        for term, number in numbers.items():
            name, args = (term.name, term.args) if isinstance(term, Compound) else (term, ())
            model.functions.setdefault((name, len(args)), {})[row(args)] = number
        for formula in formulas:
            model.relations.update(((atom.name, len(atom.args)), set()) for atom in atoms(formula))
        for atom in limits.polling(true):
            model.relations[atom.name, len(atom.args)].add(row(atom.args))
        if all(model.satisfies(formula, limits) for formula in formulas):
            return model.described()
    raise FaultyProof("the model that was found does not satisfy the formulas")


def refuse_equality(formulas: Iterable[Formula], method: str) -> None:
    """These methods have no rules for equality, so their models would not respect it."""
    for formula in formulas:
        if any((atom.name, len(atom.args)) == (EQUALS, 2) for atom in atoms(formula)):
            raise ReasonerError(f"{method} has no rules for `=`, which is in `{formula}`", hint="leave out `strategy`")


def check_size(terms: Iterable[Term]) -> None:
    if any(written_size([term]) > MOST_SYMBOLS for term in terms):
        raise LimitReached(f"a term has grown past {MOST_SYMBOLS:,} symbols")
