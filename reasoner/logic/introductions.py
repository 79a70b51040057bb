"""The steps of clausification that are not equivalences, and their check.

    Skolem terms      ∃y A(x, y) → A(x, sk(x))
    a definition      def(x) ↔ A(x)

Any model can be extended to satisfy such a step, provided that its symbol is new, that the symbol has all the formula's
free variables as arguments, and that the formula has only symbols that came before. `verify` checks that, and then that
each clause follows from its premise and these steps: were all its literals false, the premise would be false.

The check shares no code with the clausifier, and works out free variables for itself.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from reasoner.core.limits import Limits
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clauses import ANSWER, Clause, Flat, Literal, Signature, letter
from reasoner.logic.parts import ALL_OF, ATOM, EVERY, SAME, Part, negated
from reasoner.syntax.formulas import And, Exists, ForAll, Formula, Iff, Implies, Not, Or, joined

Values = Mapping[int, Flat]


class Introduction(NamedTuple):
    """New symbols for a part: an atom that stands for it, or a term for each variable of a ∀ that is to be false.

    `values` are the Skolem terms that the part's outer variables have there.
    """

    terms: tuple[Flat, ...]
    part: Part
    values: Values
    defines: bool


class Conversion(NamedTuple):
    """How a premise became clauses. `literals` has each clause as it was before its variables were renumbered."""

    whole: Part
    introductions: Sequence[Introduction]
    literals: Mapping[Clause, Sequence[Literal]]


def substituted(flat: Flat, values: Values) -> Flat:
    return tuple([inner for symbol in flat for inner in values.get(symbol, (symbol,))]) if values else flat


def symbols_in(part: Part, values: Values) -> set[int]:
    """Its predicates, functions and free variables, once the values are in place."""
    if part.kind == ATOM:
        return set(substituted(part.symbols, values))
    return set[int]().union(*[symbols_in(inner, values) for inner in part.parts]).difference(part.symbols)


def verify(used: Mapping[int, tuple[Conversion, list[Clause]]], signature: Signature, limits: Limits) -> None:
    """Check the conversions that a proof draws on, each with the clauses that the proof takes from it."""
    introduced: set[int] = set()
    for conversion, clauses in used.values():
        own: set[int] = set()
        for step in conversion.introductions:
            limits.poll()
            symbols = symbols_in(step.part, step.values)
            if not own.issuperset(symbols.intersection(signature.invented)):
                raise FaultyProof("a symbol is used before it is introduced")
            for new, *arguments in step.terms:
                if new in introduced or new not in signature.invented or signature.is_predicate[new] != step.defines:
                    raise FaultyProof("a symbol that clausification introduces is not new")
                if len(arguments) != signature.arities[new] or sorted(arguments) != sorted(s for s in symbols if s < 0):
                    raise FaultyProof("a new symbol's arguments are not its formula's free variables")
                introduced.add(new)
                own.add(new)
        # The premise must hold whatever the Skolem symbols mean, so the only new symbols in it are names of its parts.
        defined = {step.terms[0][0]: step for step in conversion.introductions if step.defines}
        if not symbols_in(conversion.whole, {}).intersection(signature.invented) <= defined.keys():
            raise FaultyProof("a premise has a symbol that is not its own")
        witnesses: dict[int, list[Introduction]] = {}
        for step in conversion.introductions:
            if not step.defines:
                witnesses.setdefault(id(step.part.parts), []).append(step)
        for clause in clauses:
            literals = conversion.literals[clause]
            if not (is_variant(clause, literals) and Denial(literals, witnesses, limits).refutes(conversion, defined)):
                raise FaultyProof("a clause does not follow from its premise")


def is_variant(clause: Clause, literals: Sequence[Literal]) -> bool:
    """Whether the clause has these literals, under one renaming of their variables."""
    names: dict[int, int] = {}
    distinct = dict.fromkeys(literals)
    return len(distinct) == len(clause) and all(
        (sign, len(atom)) == (other_sign, len(other))
        and all(b == (names.setdefault(a, b) if a < 0 else a) for a, b in zip(atom, other, strict=True))
        for (sign, atom), (other_sign, other) in zip(distinct, clause, strict=True)
    )


class Denial:
    """The supposition that every literal of a clause is false."""

    def __init__(self, literals: Collection[Literal], witnesses: dict[int, list[Introduction]], limits: Limits) -> None:
        self.false, self.witnesses, self.limits = set(literals), witnesses, limits

    def refutes(self, conversion: Conversion, defined: Mapping[int, Introduction]) -> bool:
        """Whether it contradicts the premise, or the definition of one of its own atoms."""
        for sign, atom in self.false:
            if atom[0] != ANSWER and (step := defined.get(atom[0])) and step.terms[0] == atom:
                if self.rules_out(step.part, not sign, {}):
                    return True
        return self.rules_out(conversion.whole, True, {})

    def rules_out(self, part: Part, truth: bool, values: Values) -> bool:
        """Whether the part cannot have this truth value."""
        truth = truth == part.positive
        if part.kind == ATOM:
            return (truth, substituted(part.symbols, values)) in self.false
        self.limits.poll()
        if part.kind == ALL_OF:
            return (any if truth else all)(self.rules_out(inner, truth, values) for inner in part.parts)
        if part.kind == SAME:
            left, right = part.parts
            # Once the left has one value, the right must have a certain one too.
            return any(
                self.rules_out(left, not own, values) and self.rules_out(right, own == truth, values)
                for own in (True, False)
            )
        if any(symbol in part.symbols for variable, term in values.items() for symbol in (variable, *term)):
            raise FaultyProof("a variable is bound twice")
        # A true ∀ holds of its own variables, and a false one fails for its Skolem terms.
        return any(self.rules_out(part.parts[0], truth, inner) for inner in self.instances(part, truth, values))

    def instances(self, part: Part, truth: bool, values: Values) -> Iterator[Values]:
        if truth:
            yield values
            return
        for step in self.witnesses.get(id(part.parts), ()):
            if step.values == values and step.part.symbols == part.symbols:
                yield {**values, **dict(zip(part.symbols, step.terms, strict=True))}


def as_formula(step: Introduction, signature: Signature) -> Formula:
    """What the step assumes, to show with a proof."""
    letters: dict[int, str] = {}

    def name_of(variable: int) -> str:
        return letters.setdefault(variable, letter(len(letters)))

    def formula(part: Part, values: Values) -> Formula:
        if part.kind in (ATOM, SAME) and not part.positive:
            return Not(formula(negated(part), values))
        if part.kind == ATOM:
            signature.christen(flat := substituted(part.symbols, values))
            return signature.atom(flat, name_of)
        if part.kind == SAME:
            return Iff(*[formula(side, values) for side in part.parts])
        names = tuple(map(name_of, part.symbols))
        inner = [formula(own if part.positive else negated(own), values) for own in part.parts]
        if part.kind == EVERY:
            return (ForAll if part.positive else Exists)(names, inner[0])
        return joined(And if part.positive else Or, inner)

    signature.christen(term[0] for term in step.terms)
    for variable in step.terms[0][1:]:
        name_of(variable)
    if step.defines:
        return Iff(signature.atom(step.terms[0], name_of), formula(step.part, {}))
    chosen = {**step.values, **dict(zip(step.part.symbols, step.terms, strict=True))}
    return Implies(
        formula(step.part._replace(positive=False), step.values), formula(negated(step.part.parts[0]), chosen)
    )
