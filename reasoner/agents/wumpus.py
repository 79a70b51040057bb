"""The wumpus world. A square is (x, y), from (1, 1) at the bottom left, where the agent starts, facing east.

A percept is the list of what is sensed. Each action costs 1 and the arrow 10 more; dying costs 1000, and climbing out
with the gold earns 1000.
"""

from collections.abc import Sequence
from itertools import compress, product
from typing import Any, NamedTuple

from reasoner.agents.environments import Environment, Trait
from reasoner.core.errors import ReasonerError
from reasoner.core.views import Grid, Picture
from reasoner.decisions.labels import Items

Square = tuple[int, int]
SENSES = ("stench", "breeze", "glitter", "bump", "scream")
PERCEPTS = {flags: Items(compress(SENSES, flags)) for flags in product((False, True), repeat=len(SENSES))}
ACTIONS = ("forward", "turn_left", "turn_right", "grab", "shoot", "climb")
# Where the agent starts, and the longest side that a cave may have.
HOME, LARGEST = (1, 1), 100


class Cave(NamedTuple):
    """The whole state of a wumpus world, most of which the agent cannot perceive."""

    pits: frozenset[Square]
    wumpus: Square
    gold: Square
    square: Square = HOME
    facing: Square = (1, 0)
    arrow: bool = True
    slain: bool = False
    rich: bool = False
    fate: str = "exploring"

    def __str__(self) -> str:
        return f"{self.fate} at {self.square}{' with the gold' * self.rich}"


class Wumpus(Environment):
    """The wumpus world of Russell and Norvig, chapter 7.

    `pits` lists their squares, or is each square's chance of one. What is not placed is drawn for each episode.
    """

    percepts = tuple(PERCEPTS.values())
    actions = ACTIONS
    state: Cave

    def __init__(self, *, size: int = 4, pits: float | list[Any] = 0.2, wumpus: Any = None, gold: Any = None) -> None:
        if not 2 <= size <= LARGEST:
            raise ReasonerError(f"the cave's size is from 2 to {LARGEST}")
        self.size, self.pits, self.wumpus, self.gold = size, pits, wumpus, gold
        self.squares = [(x, y) for x in range(1, size + 1) for y in range(1, size + 1)][1:]
        if not isinstance(pits, list) and not 0 <= pits <= 1:
            raise ReasonerError("`pits` is a list of squares, or a probability within 0..1")
        for square in [*(pits if isinstance(pits, list) else ()), wumpus, None if gold == HOME else gold]:
            if square is not None and square not in self.squares:
                raise ReasonerError(f"`{square}` is not a square of the cave, other than (1, 1)")

    def begin(self, start: Any) -> Items:
        if start is not None:
            raise ReasonerError("in the wumpus world the agent always starts at (1, 1)")
        random, pits = self.random, self.pits
        holes = pits if isinstance(pits, list) else [square for square in self.squares if random.random() < pits]
        wumpus, gold = (square or random.choice(self.squares) for square in (self.wumpus, self.gold))
        self.state = Cave(frozenset(holes), wumpus, gold)
        return self.sense(False, False)

    def act(self, action: Any) -> tuple[Items, int, bool]:
        cave = before = self.state
        if action not in ACTIONS:
            raise ReasonerError(f"the wumpus world has no action `{action}`")
        if cave.fate != "exploring":
            raise ReasonerError("the episode is over")
        (x, y), (dx, dy), reward = cave.square, cave.facing, -1
        if action == "forward" and 1 <= x + dx <= self.size and 1 <= y + dy <= self.size:
            cave = cave._replace(square=(x + dx, y + dy))
            if cave.square in cave.pits or (cave.square == cave.wumpus and not cave.slain):
                cave, reward = cave._replace(fate="dead"), reward - 1000
        elif action in ("turn_left", "turn_right"):
            cave = cave._replace(facing=(-dy, dx) if action == "turn_left" else (dy, -dx))
        elif action == "grab" and cave.square == cave.gold:
            cave = cave._replace(rich=True)
        elif action == "shoot" and cave.arrow:
            hits = any((x + far * dx, y + far * dy) == cave.wumpus for far in range(self.size))
            cave, reward = cave._replace(arrow=False, slain=hits), reward - 10
        elif action == "climb" and cave.square == HOME:
            cave, reward = cave._replace(fate="out"), reward + 1000 * cave.rich
        self.state = cave
        percept = self.sense(action == "forward" and cave.square == before.square, cave.slain and not before.slain)
        return percept, reward, cave.fate != "exploring"

    def sense(self, bump: bool, scream: bool) -> Items:
        cave = self.state
        x, y = cave.square
        around = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
        stench, glitter = cave.wumpus in {cave.square, *around}, cave.square == cave.gold and not cave.rich
        return PERCEPTS[stench, bool(around & cave.pits), glitter, bump, scream]

    def traits(self) -> dict[str, Trait]:
        return {
            "fully_observable": Trait(False, "declared", "only the nearest squares are sensed"),
            "deterministic": Trait(True, "declared", "each action has one outcome"),
            "episodic": Trait(False, "declared", "the gold pays only after many actions"),
            "static": Trait(True, "declared", "the wumpus and the pits stay where they are"),
            "discrete": Trait(True, "declared", f"{self.size} × {self.size} squares"),
        }

    def pictures(self, states: Sequence[Any]) -> list[Picture]:
        cave, visited = states[-1], {state.square for state in states}
        rows, labels = [], {}
        for y in range(self.size, 0, -1):
            row = ""
            for square in ((x, y) for x in range(1, self.size + 1)):
                marks = "P" * (square in cave.pits) + "W" * (square == cave.wumpus) + "G" * (square == cave.gold)
                row += "+" if marks == "G" else "-" if marks else "o" if square in visited else "."
                labels[square[0] - 1, self.size - y] = f"{marks or ' '}\n{square[0]},{y}"
            rows.append(row)
        path = [(state.square[0] - 1, self.size - state.square[1]) for state in states]
        return [Grid(rows, path, labels, f"Pits, wumpus and gold; the agent is {cave}", numbered=False)]
