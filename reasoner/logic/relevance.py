"""Picks the premises that a goal is likely to need, as SInE does (Hoder and Voronkov).

A premise is *triggered* by its rarest symbols. The goal's symbols trigger premises, whose symbols trigger more.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol

from reasoner.core.limits import Limits
from reasoner.logic.clauses import Premise
from reasoner.syntax.formulas import EQUALS, OPERATORS, ORDERS, Atom, Formula, Printable, children
from reasoner.syntax.terms import Compound, String, Term, Variable

# A symbol in no more premises than this triggers them all.
RARE = 3


class Facts(Protocol):
    """Many ground facts, kept elsewhere and fetched as they are needed."""

    indicator: tuple[str, int]
    size: int

    def rows(self) -> Iterable[tuple[Term, ...]]:
        """Each fact's arguments."""

    def about(self, constant: Term) -> Sequence[Premise]:
        """Those that have the constant as an argument, unless they are very many."""

    def everything(self) -> Sequence[Premise]: ...


def symbols_of(formula: Formula) -> set[Hashable]:
    """A constant stands for itself, and any other symbol is its name with its arity."""
    found: set[Hashable] = set()
    pending: list[Formula | Term] = [formula]
    for part in pending:
        if type(part) is str:
            found.add(part)
        elif isinstance(part, (Atom, Compound)):
            found.add((part.name, len(part.args)))
            pending += part.args
        elif isinstance(part, Printable):
            pending += children(part)
        elif not isinstance(part, (Variable, list)):
            found.add(part)
    found.discard((EQUALS, 2))
    return found


class Relevance:
    """Links each symbol to the premises that it triggers: those in which it is among the rarest."""

    def __init__(self, premises: Sequence[Premise], limits: Limits, facts: Sequence[Facts] = ()) -> None:
        self.premises, self.limits, self.facts = premises, limits, facts
        self.symbols = []
        self.mentions: dict[Hashable, list[int]] = defaultdict(list)
        for number, premise in enumerate(premises):
            if not number % 1024:
                limits.poll()
            self.symbols.append(symbols := symbols_of(premise.formula))
            for symbol in symbols:
                self.mentions[symbol].append(number)
        self.uses = Counter(chain.from_iterable(self.symbols))

    def may_calculate(self) -> bool:
        """A quick test for arithmetic: whether some premise has one of its signs, or a number."""
        if any((sign, 2) in self.mentions for sign in (*ORDERS, *OPERATORS)):
            return True
        return not {int, float}.isdisjoint(map(type, self.mentions))

    def layers(self, tolerance: float) -> Iterator[list[Premise]]:
        """The goal, and then the premises that each further step triggers."""
        fresh = [n for n, premise in enumerate(self.premises) if premise.from_goal or not self.symbols[n]]
        chosen = set(fresh)
        reached: set[Hashable] = set()
        fetched: dict[Formula, Premise] = {}
        facts: list[Premise] = []
        while fresh or facts:
            yield [*(self.premises[number] for number in sorted(fresh)), *facts]
            symbols = set[Hashable]().union(*[self.symbols[n] for n in fresh], *[symbols_of(f.formula) for f in facts])
            symbols -= reached
            reached |= symbols
            fresh, facts = [], []
            for symbol in sorted(symbols, key=repr):
                self.limits.poll()
                for number in self.mentions.get(symbol, ()):
                    rarest = min(map(self.uses.__getitem__, self.symbols[number]))
                    if number not in chosen and self.uses[symbol] <= max(RARE, tolerance * rarest):
                        chosen.add(number)
                        fresh.append(number)
                if isinstance(symbol, str | int | float | String):
                    found = (fact for table in self.facts for fact in table.about(symbol))
                    facts += [fact for fact in found if fetched.setdefault(fact.formula, fact) is fact]
