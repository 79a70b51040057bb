"""Policies, and the views that show a solver's arrays by state without copying them."""

from array import array
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.numbers import Number, is_symbolic, public
from reasoner.core.views import Picture
from reasoner.decisions.model import MDP, Row, fraction

RANDOM = "random"
Choice = Mapping[Any, Any] | Callable[[Any], Any] | str


def readable(number: Number) -> Number:
    """A formula is over 1 − γ rather than γ − 1."""
    if is_symbolic(number) and number.denom.coeff(1) < 0:
        return (-number.numer).as_expr() / (-number.denom).as_expr()
    return public(number)


class ByState(Mapping[Any, Any]):
    """A mapping from states, over one of a solver's arrays.

    It has the states that have an action. `array` holds its numbers in the model's order.
    """

    def __init__(self, model: MDP, numbers: Any) -> None:
        self.model, self.array = model, numbers

    def has(self, state: int) -> bool:
        return bool(self.model.pairs(state))

    def entry(self, state: int) -> Any:
        raise NotImplementedError

    def __getitem__(self, state: Any) -> Any:
        if not self.has(number := self.model.numbers[state]):
            raise KeyError(state)
        return self.entry(number)

    def __iter__(self) -> Iterator[Any]:
        return (state for number, state in enumerate(self.model.states) if self.has(number))

    def __len__(self) -> int:
        return sum(map(self.has, range(len(self.model.states))))

    def __repr__(self) -> str:
        return (
            repr(dict(self)) if len(self.model.states) <= 1000 else f"<{type(self).__name__} of {len(self):,} states>"
        )


class Values(ByState):
    """V(state)."""

    def has(self, state: int) -> bool:
        return True

    def entry(self, state: int) -> Any:
        return readable(self.array[state])


class QTable(ByState):
    """Q(state, action), as a mapping of mappings.

    `numbers` may be a function that computes them, for when they are first wanted.
    """

    def __init__(self, model: MDP, numbers: Any) -> None:
        self.model, self.numbers = model, numbers

    @cached_property
    def array(self) -> Any:
        return self.numbers() if callable(self.numbers) else self.numbers

    def entry(self, state: int) -> dict[Any, Any]:
        return {self.model.action(pair): readable(self.array[pair]) for pair in self.model.pairs(state)}


class Policy(ByState):
    """Each state's action."""

    def entry(self, state: int) -> Any:
        return self.model.action(self.array[state])

    def pictures(self) -> list[Picture]:
        from reasoner.decisions.pictures import model_picture

        return [model_picture(self.model, self.array)]


def choices_of(model: MDP, policy: Choice, partial: bool = False) -> list[dict[int, Any]]:
    """For each state, the chance of each pair. A state with one action need not be named; nor any, if `partial`."""
    if isinstance(policy, str) and policy != RANDOM:
        raise ReasonerError(f"a policy is a map from states to actions, or `random`, and not `{policy}`")
    for state in policy if isinstance(policy, Mapping) else ():
        if not model.pairs(number := model.number(state)) and not isinstance(policy, ByState):
            model.pair(number, policy[state])  # type: ignore[index]
    found: list[dict[int, Any]] = []
    for number, state in enumerate(model.states):
        pairs = model.pairs(number)
        if not pairs or isinstance(policy, str):
            found.append(dict.fromkeys(pairs, None))
            continue
        choice = policy.get(state) if isinstance(policy, Mapping) else policy(state)
        if choice is None and len(pairs) > 1 and not partial:
            raise ReasonerError(f"the policy gives no action for the state `{state}`")
        if not isinstance(choice, Mapping):
            found.append({pairs[0] if choice is None else model.pair(number, choice): None})
            continue
        checked_shares(choice, state)
        found.append({model.pair(number, action): share for action, share in choice.items() if share})
    return found


def checked_shares(choice: Mapping[Any, Any], state: Any) -> list[float]:
    shares = [
        float(share) if isinstance(share, int | float | Fraction) and 0 <= share <= 1 else 2
        for share in choice.values()
    ]
    if abs(sum(shares) - 1) > 1e-9:
        raise ReasonerError(f"the policy's probabilities for `{state}` must be numbers that sum to 1")
    return shares


def pure(choices: list[dict[int, Any]]) -> "array[int] | None":
    """The one pair of each state, unless some state mixes several."""
    return None if any(len(own) > 1 for own in choices) else array("i", [next(iter(own), -1) for own in choices])


def mixed(model: MDP, choices: list[dict[int, Any]]) -> MDP:
    """The model in which each state's one action is to follow the policy. Chances of None are equal."""
    _, _, _, targets, chances, payoffs = model.tables

    def rows() -> Iterator[Row]:
        for state, own in zip(model.states, choices, strict=True):
            shares = {pair: fraction(1 if share is None else share) for pair, share in own.items()}
            total = sum(shares.values())
            for pair, share in shares.items():
                top, bottom = (share / total).as_integer_ratio()
                for cell in model.cells(pair):
                    yield state, "π", model.states[targets[cell]], chances[cell] * top / bottom, payoffs[cell]

    return MDP(rows(), model.discount, None, model.states)
