"""Finite interpretations, and the truth of a formula in one. Every model that is reported is evaluated here first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from reasoner.core.limits import Limits
from reasoner.syntax.formulas import (
    EQUALS,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    free_variables,
    write_argument,
    write_name,
)
from reasoner.syntax.terms import Compound, Term, Variable

Row = tuple[int, ...]
Values = dict[str, int | None]
Test = Callable[[Values], bool | None]
# A larger relation is shown by its true rows alone.
MOST_FALSE_ROWS = 16


@dataclass(frozen=True)
class Model:
    """A finite interpretation.

    Its individuals are 0 to `size` - 1. Tables are keyed by name and arity; what they lack is 0, or false.
    """

    size: int
    functions: dict[tuple[Term, int], dict[Row, int]]
    relations: dict[tuple[str, int], set[Row]]

    def satisfies(self, formula: Formula, limits: Limits) -> bool:
        """Free variables are universal."""
        if self.size == 1:
            return self.holds_of_one(formula)
        return bool(self.compiled(ForAll(tuple(free_variables(formula)), formula), limits)({}))

    def holds_of_one(self, formula: Formula) -> bool:
        """With one individual, every term is that one, and a quantifier says nothing."""
        if isinstance(formula, Atom):
            predicate = formula.name, len(formula.args)
            return predicate == (EQUALS, 2) or bool(self.relations.get(predicate))
        match formula:
            case Not():
                return not self.holds_of_one(formula.body)
            case ForAll() | Exists():
                return self.holds_of_one(formula.body)
            case Implies():
                return not self.holds_of_one(formula.left) or self.holds_of_one(formula.right)
            case And() | Or():
                return (all if isinstance(formula, And) else any)(map(self.holds_of_one, formula.parts))
            case Iff():
                return self.holds_of_one(formula.left) == self.holds_of_one(formula.right)
        return formula.value

    def compiled_term(self, term: Term) -> Callable[[Values], int | None]:
        if isinstance(term, Variable):
            name = term.name
            return lambda values: values[name]
        if not isinstance(term, Compound):
            value = self.functions.get((constant_key(term), 0), {}).get((), 0)
            return lambda values: value
        table = self.functions.get((term.name, len(term.args)), {})
        parts = [self.compiled_term(part) for part in term.args]

        def apply(values: Values) -> int | None:
            row = tuple([part(values) for part in parts])
            return None if None in row else table.get(row, 0)  # type: ignore[arg-type]

        return apply

    def compiled(self, formula: Formula, limits: Limits) -> Test:
        """A test in three values. It gives None while the answer depends on a variable that has no value yet."""
        match formula:
            case Truth(value):
                return lambda values: value
            case Atom(name, args):
                parts = [self.compiled_term(term) for term in args]
                rows = self.relations.get((name, len(args)), set())
                if (name, len(args)) == (EQUALS, 2):
                    rows = {(element, element) for element in range(self.size)}
                return lambda values: None if None in (row := tuple([p(values) for p in parts])) else row in rows
            case Not(body):
                inner = self.compiled(body, limits)
                return lambda values: None if (truth := inner(values)) is None else not truth
            case And(members) | Or(members):
                return junction([self.compiled(member, limits) for member in members], isinstance(formula, Or))
            case Implies(left, right):
                return junction([self.compiled(Not(left), limits), self.compiled(right, limits)], True)
            case Iff(left, right):
                one, other = self.compiled(left, limits), self.compiled(right, limits)
                return lambda values: None if (a := one(values)) is None or (b := other(values)) is None else a == b
            case ForAll() | Exists():
                return self.quantified(formula, limits)

    def quantified(self, formula: ForAll | Exists, limits: Limits) -> Test:
        """The body is tried after each variable gets a value, which spares most combinations."""
        bound, body = set(formula.names), formula.body
        while isinstance(body, ForAll | Exists) and type(body) is type(formula):
            bound, body = bound.union(body.names), body.body
        free = free_variables(body)
        names, outer = [name for name in free if name in bound], [name for name in free if name not in bound]
        inner, decisive = self.compiled(body, limits), isinstance(formula, Exists)

        def test(values: Values) -> bool | None:
            if any(values[name] is None for name in outer):
                return None
            limits.poll()
            values = values | dict.fromkeys(names)
            chosen: list[int] = []
            while (truth := inner(values)) is not decisive:
                if truth is None:
                    limits.poll()
                    chosen.append(-1)
                while chosen and chosen[-1] == self.size - 1:
                    chosen.pop()
                    values[names[len(chosen)]] = None
                if not chosen:
                    return not decisive
                values[names[len(chosen) - 1]] = chosen[-1] = chosen[-1] + 1
            return decisive

        return test

    def described(self) -> dict[str, object]:
        """Individuals are written `#1`, `#2`, …. A large relation lists only the rows that are true."""

        def entry(name: str, row: Row) -> str:
            return name + (f"({', '.join(f'#{element + 1}' for element in row)})" if row else "")

        found: dict[str, object] = {"domain": [f"#{element + 1}" for element in range(self.size)]}
        for (symbol, _), table in self.functions.items():
            name = write_argument(symbol[0] if isinstance(symbol, tuple) else symbol, ["domain"])
            found |= {entry(name, row): f"#{value + 1}" for row, value in table.items()}
        for (name, arity), rows in self.relations.items():
            shown = product(range(self.size), repeat=arity) if self.size**arity <= MOST_FALSE_ROWS else sorted(rows)
            found |= {entry(write_name(name, ["domain"]), row): row in rows for row in shown}
        return found


def constant_key(term: Term) -> Term:
    """Python's 1 and 1.0 are equal, but the constants are not."""
    return (term,) if isinstance(term, float) else term  # type: ignore[return-value]


def junction(tests: Sequence[Test], decisive: bool) -> Test:
    def test(values: Values) -> bool | None:
        outcome: bool | None = not decisive
        for member in tests:
            if (truth := member(values)) is decisive:
                return decisive
            if truth is None:
                outcome = None
        return outcome

    return test
