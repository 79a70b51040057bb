"""The vacuum world: a row of squares a, b, …, each clean or dirty.

A state is a list of the agent's square and then every square's condition, and a percept is [square, its condition].
After each step every clean square earns 1, and a move costs 1.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from reasoner.agents.environments import ModelEnvironment, Trait
from reasoner.core.errors import ReasonerError
from reasoner.core.views import Grid, Picture
from reasoner.decisions.labels import Items
from reasoner.decisions.model import MDP, Row, fraction

NAMES = "abcdefgh"
STEPS = {"left": -1, "right": 1, "suck": 0, "wait": 0}


class Vacuum(ModelEnvironment):
    """The vacuum world of Russell and Norvig, chapter 2.

    `dirt` is the chance, at each step, that dirt falls on one of the squares.
    """

    def __init__(self, *, squares: int = 2, dirt: Fraction = Fraction(0)) -> None:
        if not 1 <= squares <= len(NAMES):
            raise ReasonerError(f"the vacuum world has from 1 to {len(NAMES)} squares")
        if not 0 <= dirt <= 1:
            raise ReasonerError("`dirt` is a probability, within 0..1")
        self.squares, self.dirt = squares, fraction(dirt)
        super().__init__(MDP(self.rows(), Fraction(99, 100)), sense)

    def rows(self) -> Iterator[Row]:
        places, floors = range(self.squares), [*product(("clean", "dirty"), repeat=self.squares)]
        states = {(place, floor): Items([NAMES[place], *floor]) for place in places for floor in floors}
        for (place, floor), state in states.items():
            for action, step in STEPS.items():
                after = min(max(place + step, 0), self.squares - 1)
                left = changed(floor, place, "clean") if action == "suck" else floor
                outcomes = [(changed(left, at, "dirty"), self.dirt / self.squares) for at in places if self.dirt]
                for result, chance in [(left, 1 - self.dirt), *outcomes]:
                    yield state, action, states[after, result], chance, result.count("clean") - abs(step)

    def traits(self) -> dict[str, Trait]:
        why = "dirt falls whatever the agent does" if self.dirt else "only the agent changes anything"
        return super().traits() | {"static": Trait(not self.dirt, "declared", why)}

    def pictures(self, states: Sequence[Any]) -> list[Picture]:
        def picture(state: Any, title: str) -> Grid:
            here, *floor = state
            labels = {(at, 0): f"{NAMES[at]}{' ●' * (NAMES[at] == here)}\n{word}" for at, word in enumerate(floor)}
            return Grid(["".join("-" if word == "dirty" else "." for word in floor)], (), labels, title, numbered=False)

        return [picture(states[0], "At first"), picture(states[-1], "At last")]


def changed(floor: tuple[str, ...], place: int, word: str) -> tuple[str, ...]:
    return (*floor[:place], word, *floor[place + 1 :])


def sense(state: Any) -> Items:
    here, *floor = state
    return Items([here, floor[NAMES.index(here)]])
