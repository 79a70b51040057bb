"""Features, by unification. The chart knows them only as *variants*: numbers that this module gives out.

A constituent's variant stands for its features. An arc's stands for its *items*: each rule position that it can be
at, with the values that the rule's variables have there. Variant 0 is no features, or an arc that has matched nothing.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from reasoner.core.errors import LimitReached
from reasoner.language.automaton import NONE, Automaton
from reasoner.language.rules import Category, leaves
from reasoner.logic.unification import applied, attempt, written_size
from reasoner.syntax.formulas import subterms, write_argument
from reasoner.syntax.terms import Compound, Term, Variable

Values = tuple[Term, ...]
Item = tuple[int, Values]
# A cycle of rules can build features for ever.
MAX_SIZE = 500
# Rules can build ever larger features without taking a word, and this stops them.
MAX_VARIANTS = 200_000


def variables_in(terms: Sequence[Term]) -> list[Variable]:
    return list(dict.fromkeys(term for term in subterms(terms) if isinstance(term, Variable)))


def canonical(terms: list[Term], prefix: str) -> Values:
    """With variables named by their order, so that equal features are equal. No user's name has the prefix."""
    if written_size(terms) > MAX_SIZE + len(terms):
        raise LimitReached(f"a constituent's features have grown beyond {MAX_SIZE} symbols", "steps")
    return tuple(applied(terms, {old: Variable(f"{prefix}{n}") for n, old in enumerate(variables_in(terms))}))


def named(term: Term, numbers: Iterator[int]) -> Term:
    """Each `_` is a variable of its own."""
    if isinstance(term, Compound):
        return Compound(term.name, *[named(part, numbers) for part in term.args])
    return Variable(f"*{next(numbers)}") if term == Variable("_") else term


def written(terms: Sequence[Term]) -> list[str]:
    hidden = applied(list(terms), dict.fromkeys(variables_in(terms), Variable("_")))
    return [term if isinstance(term, str) else write_argument(term).replace(", ", ",") for term in hidden]


class Features:
    """The feature structures met in one parse, each with its number."""

    def __init__(self, automaton: Automaton) -> None:
        self.automaton = automaton
        self.variants: list[Any] = [()]
        self.numbers: dict[Any, int] = {(): 0}
        self.advanced: dict[tuple[int, int, int, int], int] = {}
        self.completed: dict[tuple[int, int], dict[int, list[int]]] = {}
        self.variables: dict[int, list[Variable]] = {}

    def number(self, variant: tuple[Any, ...]) -> int:
        number = self.numbers.setdefault(variant, len(self.variants))
        if number == len(self.variants):
            self.variants.append(variant)
            if number > MAX_VARIANTS:
                raise LimitReached(f"the features combine in more than {MAX_VARIANTS:,} ways", "steps")
        return number

    def variables_of(self, number: int) -> list[Variable]:
        if number not in self.variables:
            rule = self.automaton.rules[number]
            terms = [term for leaf in leaves((rule.head, *rule.body)) if type(leaf) is Category for term in leaf[1]]
            self.variables[number] = [variable for variable in variables_in(terms) if variable.name != "_"]
        return self.variables[number]

    def items(self, state: int, variant: int) -> Sequence[Item]:
        if variant:
            found: Sequence[Item] = self.variants[variant]
            return found
        return [(position, self.fresh(position)) for position in self.automaton.states[state]]

    def fresh(self, position: int) -> Values:
        return tuple(self.variables_of(self.automaton.owners[position]))

    def features_at(self, position: int, values: Values) -> list[Term]:
        """Those of the symbol at a position. A rule's first position has its head."""
        leaf, numbers = self.automaton.leaves[position], count()
        if not (isinstance(leaf, Category) and leaf.features):
            return []
        known = dict(zip(self.variables_of(self.automaton.owners[position]), values, strict=True))
        return applied([named(term, numbers) for term in leaf.features], known)

    def advance(self, state: int, variant: int, symbol: int, child: int) -> int:
        """The variant of an arc after it takes a child, or NONE if no rule's features fit."""
        key = state, variant, symbol, child
        if key not in self.advanced:
            items = dict.fromkeys(self.successors(*key))
            self.advanced[key] = self.number(tuple(items)) if items else NONE
        return self.advanced[key]

    def successors(self, state: int, variant: int, symbol: int, child: int) -> Iterator[Item]:
        automaton = self.automaton
        # A part of speech may have thousands of rules, so an arc that has matched nothing looks back from its target.
        if variant:
            steps = [(after, values) for at, values in self.variants[variant] for after in automaton.follows[at]]
        else:
            steps = [(after, self.fresh(after)) for after in automaton.states[automaton.moves[state][symbol]]]
        for position, values in steps:
            if automaton.symbols[position] == symbol:
                wanted, given = self.features_at(position, values), self.variants[child]
                unified, _, bindings = attempt(zip(wanted, given, strict=False))
                if unified and (len(wanted) == len(given) or not (wanted and given)):
                    yield position, canonical(applied(list(values), bindings, True), "@")

    def complete(self, state: int, variant: int) -> dict[int, list[int]]:
        """The variants of the constituents that an arc gives, each with its rules, the weightiest first."""
        if (state, variant) not in self.completed:
            automaton = self.automaton
            found: dict[int, set[int]] = {}
            for position, values in self.items(state, variant):
                if position in automaton.finals:
                    rule = automaton.owners[position]
                    features = canonical(self.features_at(automaton.beginnings[rule], values), "#")
                    found.setdefault(self.number(features), set()).add(rule)
            self.completed[state, variant] = {
                head: sorted(rules, key=lambda rule: (-automaton.weight(rule), rule)) for head, rules in found.items()
            }
        return self.completed[state, variant]

    def label(self, variant: int) -> str:
        """In square brackets, since a written tree has the round ones."""
        return f"[{','.join(written(self.variants[variant]))}]"

    def bindings(self, rule: int, values: Values) -> str:
        pairs = zip(self.variables_of(rule), written(values), strict=True)
        bound = ", ".join(f"{variable.name}/{value}" for variable, value in pairs if value != "_")
        return f" {{{bound}}}" if bound else ""
