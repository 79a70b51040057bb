"""Clauses as the prover sees them. A term or atom is *flat*: its symbols' numbers, in prefix order.

Variable n is written ~n, so it is negative.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from reasoner.syntax.formulas import EQUALS, Atom, Formula, Not, Or, joined
from reasoner.syntax.terms import Compound, Term, Variable

Flat = tuple[int, ...]
Literal = tuple[bool, Flat]
Clause = tuple[Literal, ...]
# The numbers of the two symbols that every signature has.
EQUALITY, ANSWER = 0, 1
LETTERS = "xyzuvw"


class Premise(NamedTuple):
    """A formula that is assumed.

    Its free variables are universal. `from_goal` marks the negated goal, and what a file gives as such. One that
    `is_symbolic` comes from a Prolog program or a TPTP file, where `a-b` or `1 = 2` is not arithmetic.
    """

    formula: Formula
    name: str = ""
    from_goal: bool = False
    is_symbolic: bool = False


class Input(NamedTuple):
    """A clause, and the premise that it came from. `defines` says that it gives a new name its meaning.

    It has a `conversion` (see `introductions.py`) if the premise's clauses needed new symbols.
    """

    clause: Clause
    premise: Premise
    defines: bool = False
    conversion: Any = None


class Signature:
    """Numbers the symbols. One name may be several, with other arities or as both predicate and function."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[object, int, bool], int] = {(EQUALS, 2, True): EQUALITY}
        self.names: list[Term] = [EQUALS, "$answer"]
        self.arities = [2, 0]
        self.is_predicate = [True, True]
        self.invented: dict[int, str] = {}  # Each one's stem.
        self.christened: dict[str, int] = {}
        self.serials: dict[str, Iterator[int]] = {}
        self.taken: tuple[int, set[object]] = 0, set()  # The names of that many symbols that are not invented.
        self.meanings: dict[int, Callable[[], Formula]] = {}  # Each gives what is assumed of an invented symbol.

    def number(self, name: Term, arity: int, is_predicate: bool) -> int:
        key = (name if type(name) is str else repr(name).encode(), arity, is_predicate)
        if (found := self.numbers.get(key)) is None:
            found = self.numbers[key] = self.add(name, arity, is_predicate)
        return found

    def add(self, name: Term, arity: int, is_predicate: bool) -> int:
        self.names.append(name)
        self.arities.append(arity)
        self.is_predicate.append(is_predicate)
        return len(self.names) - 1

    def invent(self, stem: str, arity: int, is_predicate: bool) -> int:
        self.invented[len(self.names)] = stem
        return self.add("", arity, is_predicate)

    def christen(self, symbols: Iterable[int]) -> None:
        """Name the invented ones among these, in order, avoiding every name in use."""
        for symbol in symbols:
            if (stem := self.invented.get(symbol)) and not self.names[symbol]:
                if self.taken[0] != len(self.numbers):
                    self.taken = len(self.numbers), {name for name, _, _ in self.numbers}
                serials = self.serials.setdefault(stem, count(1))
                self.names[symbol] = name = next(own for n in serials if (own := f"{stem}{n}") not in self.taken[1])
                self.christened[name] = symbol

    def flatten(self, term: Term, variables: Mapping[str, int], flat: list[int]) -> None:
        if isinstance(term, Variable):
            flat.append(variables[term.name])
        elif isinstance(term, Compound):
            flat.append(self.number(term.name, len(term.args), False))
            for part in term.args:
                self.flatten(part, variables, flat)
        else:
            flat.append(self.number(term, 0, False))

    def terms(self, flat: Flat, name_of: Callable[[int], str]) -> list[Term]:
        """The terms that are written one after another."""
        stack: list[Term] = []
        for symbol in reversed(flat):
            if symbol < 0:
                stack.append(Variable(name_of(symbol)))
            elif arity := self.arities[symbol]:
                stack.append(Compound(str(self.names[symbol]), *[stack.pop() for _ in range(arity)]))
            else:
                stack.append(self.names[symbol])
        return stack[::-1]

    def atom(self, flat: Flat, name_of: Callable[[int], str] = str) -> Atom:
        return Atom(str(self.names[flat[0]]), tuple(self.terms(flat[1:], name_of)))

    def formula(self, clause: Clause, name_of: Callable[[int], str]) -> Formula:
        atoms = [(positive, self.atom(flat, name_of)) for positive, flat in clause]
        return joined(Or, [atom if positive else Not(atom) for positive, atom in atoms])

    def arguments(self, flat: Flat) -> list[Flat]:
        found, start, missing = [], 1, 1
        for position in range(1, len(flat)):
            missing += (self.arities[flat[position]] if flat[position] >= 0 else 0) - 1
            if not missing:
                found.append(flat[start : position + 1])
                start, missing = position + 1, 1
        return found


def letter(number: int) -> str:
    """A name for a clause's variable."""
    return LETTERS[number % len(LETTERS)] + str(number // len(LETTERS) or "")


def variables_of(clause: Clause) -> list[int]:
    return list(dict.fromkeys(symbol for _, flat in clause for symbol in flat if symbol < 0))


def normalised(literals: Iterable[Literal]) -> Clause | None:
    """Without repeats, and with variables numbered from 0. None for a tautology."""
    distinct = dict.fromkeys(literals)
    if any(positive and (False, flat) in distinct for positive, flat in distinct):
        return None
    new: dict[int, int] = {}
    return tuple(
        (positive, tuple([s if s >= 0 else new.setdefault(s, ~len(new)) for s in flat])) for positive, flat in distinct
    )
