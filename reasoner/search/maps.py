"""Maps of square cells, with the moves of the Moving AI benchmarks: eight ways, and no cutting of corners."""

import math
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from itertools import repeat
from numbers import Integral
from typing import Any

from reasoner.core.errors import ReasonerError, listed
from reasoner.core.limits import Limits
from reasoner.core.views import Grid, Picture
from reasoner.search._spaces import Space, Terrain
from reasoner.search.problems import Leg, Problem, Route
from reasoner.search.working import Recorder

# Water can be crossed, but not entered from land.
LAND, WATER, BLOCKED = ".GS", "W", "@OT#"
SYMBOLS = LAND + WATER + BLOCKED
GROUND = bytes(1 if chr(code) in LAND else 2 if chr(code) in WATER else 0 for code in range(256))
DRAWN = bytes(ord("#" if chr(code) in BLOCKED else ".") for code in range(256))
COMPASS = (("northwest", "west", "southwest"), ("north", "", "south"), ("northeast", "east", "southeast"))
# The kernel numbers cells in 32 bits, with a border round them.
MOST_CELLS = 1 << 28
Cell = tuple[int, int]


class Map:
    """A grid of cells to find paths across.

    `rows` are strings with a character for each cell. A cell is (x, y), counted from 0 at the top left.
    """

    def __init__(self, rows: Iterable[str]) -> None:
        self.rows = rows.split() if isinstance(rows, str) else list(rows)
        if not (self.rows and all(isinstance(row, str) and row for row in self.rows)):
            raise ReasonerError("a map needs at least one row, and each row is a string of cells")
        self.height, self.width = len(self.rows), len(self.rows[0])
        if self.height * self.width > MOST_CELLS:
            raise ReasonerError(f"a map may have at most {MOST_CELLS:,} cells")
        for y, row in enumerate(self.rows):
            if fault := fault_in(row, self.width):
                raise ReasonerError(f"at ({fault[0]}, {y}), {fault[1]}")
        cells = "".join(self.rows).encode().translate(GROUND)
        border = bytes(self.height + 3)
        self.stride = self.height + 2
        self.ground = border + b"\0\0".join(cells[x :: self.width] for x in range(self.width)) + border

    def __contains__(self, cell: object) -> bool:
        match cell:
            case (int() | Integral() as x, int() | Integral() as y):
                return 0 <= int(x) < self.width and 0 <= int(y) < self.height
        return False

    def number(self, cell: Any) -> int:
        """A cell's number in the kernel."""
        if cell not in self:
            message = f"`{cell!s:.80}` is not a cell of the map"
            raise ReasonerError(message, hint=f"cells run from (0, 0) to ({self.width - 1}, {self.height - 1})")
        number = (int(cell[0]) + 1) * self.stride + int(cell[1]) + 1
        if not self.ground[number]:
            raise ReasonerError(f"the cell {tuple(cell)} is blocked", hint="a cell is (column, row), counted from 0")
        return number

    def pictures(self) -> list[Picture]:
        return [self.picture([], [])]

    def picture(self, seen: Iterable[Cell], path: list[Cell]) -> Grid:
        """The map, with the cells that a search saw and the path that it found."""
        rows = [bytearray(row.encode().translate(DRAWN)) for row in self.rows]
        for x, y in seen:
            rows[y][x] = ord("o")
        return Grid([row.decode() for row in rows], path, {path[0]: "S", path[-1]: "G"} if path else {})


def fault_in(row: str, width: int) -> tuple[int, str] | None:
    """The column at which a row goes wrong, and how."""
    if rest := row.lstrip(SYMBOLS):
        return len(row) - len(
            rest
        ), f"`{rest[0]}` is not a kind of cell: they are {listed(map('`{}`'.format, SYMBOLS))}"
    if len(row) != width:
        return min(len(row), width), f"this row has {len(row):,} cells, and the map is {width:,} wide"
    return None


class MapProblem(Problem):
    """A search across a map, whose heuristic is the octile distance."""

    informed = can_jump = admissible = True
    named = uniform = False

    def __init__(self, grid: Map, starts: list[Any], goals: list[Any], goal: Callable[[Any], Any] | None) -> None:
        self.map, self.size = grid, len(grid.ground)
        if goal is not None:
            cells = ((x, y) for y, row in enumerate(grid.rows) for x, kind in enumerate(row) if kind not in BLOCKED)
            goals = [*goals, *filter(goal, cells)]
        self.starts, self.goals = list(map(grid.number, starts)), list(map(grid.number, goals))

    def space(self, limits: Limits, reversible: bool, jumps: bool) -> AbstractContextManager[Space]:
        limits.require(9 * self.size, "searching this map")
        return nullcontext(Terrain(self.map.ground, self.map.stride, self.starts, self.goals, jumps, limits))

    def route(self, space: Space, start: Any, legs: list[Leg]) -> Route:
        """A leg is a run of moves in one direction."""
        path, (x, y) = [start], start
        actions: list[str] = []
        diagonals = 0
        for _, _, (far_x, far_y) in legs:
            length = max(abs(far_x - x), abs(far_y - y))
            dx, dy = (far_x - x) // length, (far_y - y) // length
            xs = range(x + dx, far_x + dx, dx) if dx else repeat(x)
            path += zip(xs, range(y + dy, far_y + dy, dy) if dy else repeat(y), strict=False)
            actions += [COMPASS[dx + 1][dy + 1]] * length
            diagonals += length if dx and dy else 0
            x, y = far_x, far_y
        return Route(path, actions, len(actions) - diagonals + (diagonals and diagonals * math.sqrt(2)))

    def picture(self, recorder: Recorder, route: Route | None) -> Picture:
        return self.map.picture(recorder.order(), route.path if route else [])
