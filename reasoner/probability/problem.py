"""One question put to a model: its evidence, and a new Boolean variable for each connective of its formulas.

Such a *gate* is a child of the connective's two operands with a table of zeros and ones, so every method handles any
formula, and a long one costs no more than a chain. State 0 of a gate is true.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from reasoner.core.errors import ReasonerError
from reasoner.core.numbers import Number
from reasoner.probability._planning import ancestors
from reasoner.syntax.formulas import EQUALS, And, Atom, Formula, Iff, Implies, Not, Or, Truth, atoms, children

if TYPE_CHECKING:
    from reasoner.probability.model import Model

# A formula, its text, or the state of each of some variables.
Event: TypeAlias = Formula | str | Mapping[str, Any] | None
# A variable, and those of its states in which a formula is true.
Test: TypeAlias = tuple[int, frozenset[int]]
CONNECTIVES: dict[type, Callable[[bool, bool], bool]] = {
    And: operator.and_,
    Or: operator.or_,
    Implies: operator.le,
    Iff: operator.eq,
}


class ImpossibleEvidence(ReasonerError):
    """The evidence has probability 0, so nothing can be conditioned on it."""

    def __init__(self) -> None:
        super().__init__("the evidence is impossible: its probability is 0, so nothing can be conditioned on it")


def formula_of(event: Event) -> Formula:
    """An event as a formula, from its text or from a dictionary of values."""
    if isinstance(event, str):
        from reasoner.syntax.formula_reader import parse_formula

        return parse_formula(event, "model")
    if isinstance(event, Mapping):
        states = {name: str(state).lower() if isinstance(state, bool) else state for name, state in event.items()}
        return And(tuple(Atom(EQUALS, pair) for pair in states.items()))
    return Truth(True) if event is None else event


def names_in(formula: Formula) -> Iterator[str]:
    """The variables that an event is about."""
    return (str(atom.args[0]) if atom.name == EQUALS and atom.args else atom.name for atom in atoms(formula))


class Problem:
    """A model's factors under one question's evidence."""

    def __init__(self, model: "Model", given: Event = None) -> None:
        self.model = model
        self.sizes = model.sizes
        self.scopes = model.scopes
        self.gates: list[list[Number]] = []
        self.observed: dict[int, int] = {}
        if type(given) is dict:
            for name, state in given.items():
                variable = model.number(name)
                self.observed[variable] = model.state(variable, state)
        elif given is not None:
            self.observe(formula_of(given))

    def relevant(self, asked: Any) -> list[int]:
        """What is above neither the query nor the evidence sums to 1, and is left out."""
        return ancestors(self.scopes, [*asked, *self.observed, *self.model.always])

    def assume(self, asked: Sequence[int] = ()) -> dict[int, int]:
        """Observe the roots that have only one possible state, which takes their axes out of every table."""
        certain = self.model.certain
        assumed = {v: certain[v] for v in certain if v not in self.observed and v not in asked}
        self.observed |= assumed
        return assumed

    def observe(self, formula: Formula) -> None:
        """Take a formula as evidence."""
        pending = [formula]
        while pending:
            if isinstance(part := pending.pop(), And):
                pending += reversed(part.parts)
            elif part != Truth(True):
                variable, states = self.test(part)
                if len(states) == 1 and variable not in self.observed:
                    (self.observed[variable],) = states
                else:
                    self.restrict(variable, states)

    def restrict(self, variable: int, states: frozenset[int]) -> None:
        self.observed[self.gate((variable,), [state in states for state in range(self.sizes[variable])])] = 0

    def release(self, variable: int) -> None:
        """Keep an observed variable's axis, for a query that asks about it."""
        if variable in self.observed:
            self.restrict(variable, frozenset([self.observed.pop(variable)]))

    def gate(self, parents: tuple[int, ...], truths: list[bool]) -> int:
        """A new Boolean variable whose value is this function of its parents."""
        if not self.gates:
            self.sizes, self.scopes = [*self.sizes], [*self.scopes]
        self.scopes.append((*parents, len(self.sizes)))
        self.sizes.append(2)
        self.gates.append([cell for truth in truths for cell in (int(truth), int(not truth))])
        return len(self.sizes) - 1

    def test(self, formula: Formula) -> Test:
        """The variable, and those of its values, that stand for a formula being true."""
        model = self.model
        match formula:
            case Truth(value):
                return self.gate((), [value]), frozenset([0])
            case Atom(name, ()):
                variable = model.number(name)
                return variable, frozenset([model.true_state(variable)])
            case Atom("=", (str(name), right)):
                return self.equation(name, right)
            case Not(body):
                variable, states = self.test(body)
                return variable, frozenset(range(self.sizes[variable])) - states
            case And(()) | Or(()):
                return self.test(Truth(isinstance(formula, And)))
            case And() | Or() | Implies() | Iff():
                first, *others = map(self.test, children(formula))
                for other in others:
                    first = self.connect(CONNECTIVES[type(formula)], first, other)
                return first
        raise ReasonerError(f"`{formula}` is not an event", hint="write `X`, `X = value`, or connectives over them")

    def equation(self, name: str, right: Any) -> Test:
        """`X = state`, or that two variables agree."""
        model = self.model
        variable = model.number(name)
        if right in model.states[variable] or right not in model.numbers:
            return variable, frozenset([model.state(variable, right)])
        other = model.numbers[right]
        if other == variable:
            return self.test(Truth(True))
        truths = [a == b for a in model.states[variable] for b in model.states[other]]
        return self.gate((variable, other), truths), frozenset([0])

    def connect(self, connective: Callable[[bool, bool], bool], left: Test, right: Test) -> Test:
        lefts, rights = ([state in states for state in range(self.sizes[v])] for v, states in (left, right))
        if left[0] == right[0]:
            return left[0], frozenset(state for state, truth in enumerate(map(connective, lefts, rights)) if truth)
        return self.gate((left[0], right[0]), [connective(a, b) for a in lefts for b in rights]), frozenset([0])
