"""Arithmetic on the numbers that a problem has, as extra premises.

The prover knows nothing of numbers. So each sum and comparison in the premises is worked out for the numbers at hand:

    x ≥ 18, with 20 and 3 elsewhere      gives      20 ≥ 18,  ¬(3 ≥ 18),  18 ≥ 18

These *lemmas* are true, so a proof from them stands. A model of them need not obey arithmetic, and shows nothing.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from math import isfinite

from reasoner.core.limits import Limits
from reasoner.logic.clauses import Premise
from reasoner.syntax.formulas import EQUALS, OPERATORS, ORDERS, Atom, Formula, Not, atoms, subterms
from reasoner.syntax.terms import Compound, Term, Variable

LEMMA = "arithmetic"
UNTRUSTED = "no proof was found, and a counter-model would show nothing: arithmetic is worked out only on numbers"
# Results become operands in the next round. Few rounds are tried first, since lemmas slow the search.
ROUNDS = (1, 3, 12)
# Of one round's lemmas for one sum or comparison, and of numbers that later rounds may add.
MOST_LEMMAS, MOST_RESULTS = 20_000, 150
MOST_BITS = 10_000
OPERATIONS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
TESTS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge, EQUALS: operator.eq}


def is_operation(term: Term) -> bool:
    return isinstance(term, Compound) and term.name in OPERATORS and len(term.args) == 2


def is_comparison(atom: Atom) -> bool:
    """Whether it is an inequality, or an equation between two numbers."""
    if len(atom.args) != 2:
        return False
    return atom.name in ORDERS or atom.name == EQUALS and all(type(side) in (int, float) for side in atom.args)


def arithmetic_atoms(premises: Iterable[Premise]) -> list[Atom]:
    """The atoms that compare or calculate."""
    written = (atom for premise in premises if not premise.is_symbolic for atom in atoms(premise.formula))
    return [atom for atom in written if is_comparison(atom) or has_operation(atom.args)]


def has_operation(terms: Sequence[Term]) -> bool:
    return Compound in map(type, terms) and any(map(is_operation, subterms(terms)))


def worked_out(sign: str, left: Fraction, right: Fraction) -> Fraction | None:
    """None for a division by zero, or a result that is too long to be of use."""
    if sign == "/" and not right:
        return None
    result = OPERATIONS[sign](left, right)
    return result if result.numerator.bit_length() + result.denominator.bit_length() <= MOST_BITS else None


def value_of(term: Term) -> Fraction | None:
    """What a term of numbers comes to. A decimal means exactly what is written."""
    if isinstance(term, int | float):
        return Fraction(term) if isinstance(term, int) else Fraction(repr(term)) if isfinite(term) else None
    if isinstance(term, Compound) and is_operation(term):
        left, right = map(value_of, term.args)
        return None if left is None or right is None else worked_out(term.name, left, right)
    return None


def numeral(value: Fraction) -> Term:
    """The one term that stands for a number: 3, 0.25 or 1 / 3."""
    if value.denominator == 1:
        return value.numerator
    if abs(value) < 1 << 53 and value_of(float(value)) == value:
        return float(value)
    return Compound("/", value.numerator, value.denominator)


def is_settled(premises: Sequence[Premise]) -> bool:
    """Whether the lemmas leave nothing open, so that a model can be trusted: no variables, and sums only of numbers."""
    numbers: set[Fraction | None] = set()
    for atom in (atom for premise in premises for atom in atoms(premise.formula)):
        terms = list(subterms(atom.args))
        numeric = [*filter(is_operation, terms), *(atom.args if is_comparison(atom) else ())]
        if Variable in map(type, terms) or any(value_of(term) is None for term in numeric):
            return False
        numbers.update(map(value_of, terms))
    return len(numbers) ** 2 <= MOST_LEMMAS


def lemmas(premises: Sequence[Premise], rounds: int, limits: Limits) -> list[Premise]:
    """True statements about the premises' numbers, with the operators that they use."""
    used = arithmetic_atoms(premises)
    every_atom = [atom for premise in limits.polling(premises) for atom in atoms(premise.formula)]
    found: dict[Formula, None] = {}
    numbers: dict[Fraction, None] = {}
    for term in subterms(term for atom in every_atom for term in atom.args):
        if (value := value_of(term)) is not None:
            numbers[value] = None
            if isinstance(term, float) and value.denominator == 1:
                found[Atom(EQUALS, (term, numeral(value)))] = None

    def instances(sides: Sequence[Term]) -> Iterator[tuple[Fraction, ...]]:
        choices = [list(numbers) if (value := value_of(side)) is None else [value] for side in sides]
        return limits.polling(islice(product(*choices), MOST_LEMMAS))

    sums = {term: None for atom in used for term in subterms(atom.args) if is_operation(term)}
    most = len(numbers) + MOST_RESULTS
    for _ in range(rounds):
        # Inner sums come first, so that their results are there for the outer ones.
        for term in reversed(sums):
            assert isinstance(term, Compound)
            for left, right in instances(term.args):
                if (result := worked_out(term.name, left, right)) is not None:
                    sides = Compound(term.name, numeral(left), numeral(right)), numeral(result)
                    if sides[0] != sides[1]:
                        found[Atom(EQUALS, sides)] = None
                    if len(numbers) < most:
                        numbers[result] = None
    equations = [atom for atom in every_atom if atom.name == EQUALS and len(atom.args) == 2]
    shapes = {
        (atom.name, *("?" if value_of(side) is None else side for side in atom.args)): None
        for atom in (*filter(is_comparison, used), *equations)
    }
    # `a = 1` and `b = 2` may meet through `a = b`, so in a small problem every two numbers are told apart.
    if len(numbers) ** 2 <= MOST_LEMMAS and (equations or is_settled(premises)):
        shapes[EQUALS, "?", "?"] = None
    for sign, *sides_written in shapes:
        for left, right in instances(sides_written):
            holds = TESTS[str(sign)](left, right)
            if sign != EQUALS:
                fact = Atom(str(sign), (numeral(left), numeral(right)))
                found[fact if holds else Not(fact)] = None
            elif not holds:
                found[Not(Atom(EQUALS, (numeral(max(left, right)), numeral(min(left, right)))))] = None
    return [Premise(formula, LEMMA, is_symbolic=True) for formula in found]


def lemma_sets(premises: Sequence[Premise], limits: Limits) -> Iterator[list[Premise]]:
    """Ever larger sets of lemmas, until more rounds add nothing."""
    size = -1
    for rounds in ROUNDS:
        if len(found := lemmas(premises, rounds, limits)) == size:
            return
        size = len(found)
        yield found
