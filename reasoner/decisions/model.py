"""A Markov decision process, as flat tables.

State s owns the *pairs* first[s] up to first[s + 1], one for each of its actions; a state with none ends the episode.
A pair owns the *cells* offsets[pair] up to offsets[pair + 1], one for each outcome. No cell has the chance 0.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.numbers import Number, constant, decimal, is_symbolic, symbols_named
from reasoner.core.views import Picture
from reasoner.decisions._sweeps import Sweeper, as_floats, expected_rewards
from reasoner.decisions.labels import hint_among
from reasoner.decisions.layouts import Layout
from reasoner.decisions.pictures import model_picture

Row = tuple[Any, Any, Any, Number, Number]
# Numbers are kept below this, so that sums and products of them are still floats.
LARGEST = 1e100
# Floats that sum to within this of 1 are divided by their sum. It admits single precision.
ROW_TOLERANCE = 1e-6


class RowError(ReasonerError):
    """The fault lies in the outcomes of `pair`, a (state, action)."""

    pair: tuple[Any, Any] | None = None


class Tables(NamedTuple):
    """The flat arrays that the top of this file describes.

    `chances` and `payoffs` are arrays of floats, or else lists of exact or symbolic numbers.
    """

    first: "array[int]"
    choices: "array[int]"
    offsets: "array[int]"
    targets: "array[int]"
    chances: Any
    payoffs: Any


class MDP:
    """A Markov decision process: states, actions, the chances of their outcomes, rewards and a discount.

    Made from rows of (state, action, next state, probability, reward). `start` is a state, or gives each a weight.

    With any float among the probabilities and rewards it computes in floats. Numbers may be SymPy expressions.
    """

    layout: "Layout | None" = None

    def __init__(
        self, rows: Iterable[Row], discount: Number = 1, start: Any = None, states: Iterable[Any] = ()
    ) -> None:
        grouped: dict[Any, dict[Any, list[Row]]] = {state: {} for state in states}
        rows = list(rows)
        for row in rows:
            grouped.setdefault(row[0], {}).setdefault(row[1], []).append(row)
        _, _, successors, written_chances, payoffs = zip(*rows, strict=True) if rows else [()] * 5
        for state in dict.fromkeys(successors):
            grouped.setdefault(state, {})
        cast, exact = common_kind([discount], [*written_chances, *payoffs])
        numbers = {state: number for number, state in enumerate(grouped)}
        actions: dict[Any, int] = {}
        tables = Tables(array("i", [0]), array("i"), array("i", [0]), array("i"), [], [])
        # Adding fractions is slow, and many pairs share the very same numbers.
        sound: dict[tuple[int, ...], list[Number]] = {}
        for state, own in grouped.items():
            for action, outcomes in own.items():
                if (chances := sound.get(same := tuple([id(row[3]) for row in outcomes]))) is None:
                    chances = sound[same] = checked_chances([cast(row[3]) for row in outcomes], state, action)
                for row, chance in zip(outcomes, chances, strict=True):
                    if chance:
                        tables.targets.append(numbers[row[2]])
                        tables.chances.append(chance)
                        tables.payoffs.append(cast(row[4]))
                tables.choices.append(actions.setdefault(action, len(actions)))
                tables.offsets.append(len(tables.targets))
            tables.first.append(len(tables.choices))
        if not exact:
            tables = tables._replace(chances=array("d", tables.chances), payoffs=array("d", tables.payoffs))
        self.fill(list(grouped), list(actions), tables, cast(discount), start)

    @classmethod
    def of(cls, states: Sequence[Any], actions: Sequence[Any], tables: Tables, discount: Number, start: Any) -> "MDP":
        """The tables must be sound: kernels read them unchecked."""
        model = cls.__new__(cls)
        model.fill(states, actions, tables, discount, start)
        return model

    def fill(self, states: Sequence[Any], actions: Sequence[Any], tables: Tables, discount: Number, start: Any) -> None:
        if not tables.choices:
            raise ReasonerError("this mdp has no actions", hint="write `δ(s, a) = t` or `P(t | s, a) = 0.8`")
        self.states, self.actions, self.tables = states, actions, tables
        self.discount = checked_discount(discount)
        self.starts = {} if start is None else self.weights(start)

    def weights(self, start: Any) -> dict[int, float]:
        shares = start if isinstance(start, Mapping) else {start: 1}
        if not all(isinstance(share, Real) and 0 <= float(share) < LARGEST for share in shares.values()):
            raise ReasonerError("the weights of the starts must be numbers, none below 0")
        if not (total := sum(map(float, shares.values()))):
            raise ReasonerError("no start has a weight above 0")
        return {self.number(state): float(share) / total for state, share in shares.items() if share}

    @cached_property
    def numbers(self) -> dict[Any, int]:
        """Each state's place in `states`."""
        return {state: number for number, state in enumerate(self.states)}

    def number(self, state: Any) -> int:
        """A state's place in `states`. An unknown state raises."""
        if state not in self.numbers:
            raise ReasonerError(f"there is no state `{state}`", hint=hint_among(state, self.states, "the states are"))
        return self.numbers[state]

    def pairs(self, state: int) -> range:
        """The pairs of the state with this number, one for each of its actions."""
        return range(self.tables.first[state], self.tables.first[state + 1])

    def cells(self, pair: int) -> range:
        """The cells of a pair, one for each of its outcomes."""
        return range(self.tables.offsets[pair], self.tables.offsets[pair + 1])

    def action(self, pair: int) -> Any:
        """The action of a pair."""
        return self.actions[self.tables.choices[pair]]

    def pair(self, state: int, action: Any) -> int:
        """The pair of the state with this number and this action."""
        for pair in self.pairs(state):
            if self.action(pair) == action:
                return pair
        hint = hint_among(action, map(self.action, self.pairs(state)), "it has") or "it has none, and ends the episode"
        raise ReasonerError(f"the state `{self.states[state]}` has no action `{action}`", hint=hint)

    def outcomes(self, pair: int) -> dict[int, Number]:
        """The chance of each next state."""
        found: dict[int, Number] = {}
        for cell in self.cells(pair):
            target, chance = self.tables.targets[cell], self.tables.chances[cell]
            found[target] = found[target] + chance if target in found else chance
        return found

    def reward(self, pair: int) -> Number:
        """What is expected."""
        return sum(self.tables.chances[cell] * self.tables.payoffs[cell] for cell in self.cells(pair))

    def rows(self) -> Iterator[Row]:
        """Every transition, as (state, action, next state, probability, reward)."""
        _, _, _, targets, chances, payoffs = self.tables
        for number, state in enumerate(self.states):
            for pair in self.pairs(number):
                for cell in self.cells(pair):
                    yield state, self.action(pair), self.states[targets[cell]], chances[cell], payoffs[cell]

    @property
    def is_exact(self) -> bool:
        """Whether its numbers are fractions or formulas, and not floats."""
        return isinstance(self.tables.chances, list)

    @property
    def symbols(self) -> list[Any]:
        """Those that some number depends on, as SymPy's."""
        if not is_symbolic(self.discount):
            return []
        numbers = {self.discount, *self.tables.chances, *self.tables.payoffs}
        return sorted({symbol for number in numbers for symbol in number.as_expr().free_symbols}, key=str)

    @cached_property
    def floats(self) -> tuple["array[float]", "array[float]", "array[float]"]:
        """Each cell's chance and payoff, and each pair's expected reward."""
        if symbols := self.symbols:
            hint = f"add `with symbols = {{{symbols[0]}: 0.5}}`"
            raise ReasonerError(f"this needs a number for the symbol `{symbols[0]}`", hint=hint)
        chances, payoffs = (as_floats(part) if self.is_exact else part for part in self.tables[4:])
        return chances, payoffs, expected_rewards(self.tables.offsets, chances, payoffs)

    def sweeper(self) -> Sweeper:
        first, _, offsets, targets, _, _ = self.tables
        chances, _, rewards = self.floats
        return Sweeper(first, offsets, targets, chances, rewards, float(self.discount))

    def q(self, values: "array[float]") -> "array[float]":
        """Each pair's Q value, given the states' values."""
        return self.sweeper().q(values)

    def changed(self, change: Callable[[Number], Number], discount: Number) -> "MDP":
        """The same states and pairs, with other numbers."""
        model = MDP(((*row[:3], change(row[3]), change(row[4])) for row in self.rows()), discount, None, self.states)
        model.layout, model.starts = self.layout, self.starts
        return model

    def at(self, discount: Number = None, symbols: Mapping[Any, Any] | None = None) -> "MDP":
        """This model with another discount, or with numbers for some of its symbols."""
        if not (symbols or is_symbolic(self.discount)):
            if discount is None:
                return self
            if not hasattr(discount, "free_symbols"):
                model = copy(self)
                model.discount = checked_discount((fraction if self.is_exact else float)(checked(discount)))
                return model
        known = {str(symbol): symbol for symbol in self.symbols}
        for name in symbols or ():
            if str(name) not in known:
                raise ReasonerError(f"this mdp has no symbol `{name}`", hint=hint_among(name, known, "it has"))
        given = {known[str(name)]: fraction(checked(value)) for name, value in (symbols or {}).items()}
        seen: dict[Number, Number] = {}

        def change(number: Number) -> Number:
            if number not in seen:
                seen[number] = number.as_expr().subs(given) if is_symbolic(number) else number
            return seen[number]

        return self.changed(change, change(self.discount) if discount is None else discount)

    def exactly(self) -> "MDP":
        """Each float is taken as the simplest fraction that it could stand for."""
        return self if self.is_exact else self.changed(fraction, fraction(self.discount))

    def pictures(self) -> list[Picture]:
        """The model as a grid or a graph."""
        return [model_picture(self)]


def fraction(number: Number) -> Fraction:
    if not isinstance(number, float):
        return Fraction(int(number.numerator), int(number.denominator))
    simple = Fraction(number).limit_denominator(10**6)
    return simple if abs(simple - number) <= 1e-15 * abs(number) else Fraction(repr(float(number)))


def checked(number: Number) -> Number:
    if not isinstance(number, Real) or not abs(number) <= LARGEST:  # type: ignore[operator]
        raise ReasonerError(f"expected a number between -1e100 and 1e100, not {number!s:.40}")
    return number if hasattr(number, "denominator") else float(number)


def common_kind(others: list[Number], numbers: list[Number]) -> tuple[Callable[[Number], Number], bool]:
    """What makes all of them one kind of number, and whether that is exact. `others` do not make it a float."""
    own = dict(zip(map(id, numbers), numbers, strict=True))
    distinct = {id(number): number for number in others} | own
    formulas = {key: number.as_expr() for key, number in distinct.items() if hasattr(number, "as_expr")}
    names = sorted({str(symbol) for formula in formulas.values() for symbol in formula.free_symbols})
    for key, number in distinct.items():
        formula = formulas.get(key)
        if formula is None:
            distinct[key] = checked(number)
        elif not formula.free_symbols:
            if not formula.is_real:
                raise ReasonerError("division by zero")
            distinct[key] = checked(Fraction(formula.p, formula.q) if formula.is_Rational else float(formula))
    exact = bool(names) or not any(isinstance(distinct[key], float) for key in own)
    ratios = symbols_named(names)[0] if names else None
    for key, number in distinct.items():
        if hasattr(number, "as_expr"):
            distinct[key] = as_ratio(formulas[key], ratios)
        elif exact:
            number = fraction(number)
            distinct[key] = number if ratios is None else ratios(number.numerator) / number.denominator
        else:
            distinct[key] = float(number)
    return lambda number: distinct[id(number)], exact


def as_ratio(formula: Any, ratios: Any) -> Number:
    from sympy import Symbol, nsimplify

    plain = formula.xreplace({symbol: Symbol(symbol.name) for symbol in formula.free_symbols})
    try:
        return ratios.from_expr(nsimplify(plain, rational=True))
    except ValueError:
        raise ReasonerError(f"{formula} is not a ratio of polynomials") from None


def checked_discount(discount: Number) -> Number:
    if (value := constant(discount)) is not None:
        if not 0 <= checked(value) <= 1:
            raise ReasonerError(f"γ is {decimal(value)}, which is outside 0..1")
        if 0 < 1 - value < 1e-12:
            raise ReasonerError("γ is within 1e-12 of 1, which is too near to compute with", hint="write γ = 1")
    return discount


def checked_chances(chances: list[Number], state: Any, action: Any) -> list[Number]:
    if len(chances) == 1 and chances[0] == 1:
        return chances
    total, error = sum(chances), None
    if any((value := constant(chance)) is not None and value < 0 for chance in chances):
        error = RowError(f"a probability for ({state}, {action}) is below 0")
    elif isinstance(total, float) and abs(total - 1) <= ROW_TOLERANCE:
        return [chance / total for chance in chances]
    elif total != 1:
        close = isinstance(total, Fraction) and abs(total - 1) < 0.011
        hint = "numbers are exact here: write a third as 1/3" if close else None
        error = RowError(f"the rows P(… | {state}, {action}) sum to {decimal(total)}, not 1", hint=hint)
    if error:
        error.pair = state, action
        raise error
    return chances
