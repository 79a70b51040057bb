"""Grid worlds. A state is a cell, (column, row) from the top left, and a reward is paid on entering one."""

from array import array
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.numbers import Number, constant, decimal, is_symbolic
from reasoner.decisions.layouts import START, WALL, Layout
from reasoner.decisions.model import MDP, Tables, common_kind

MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
SIDEWAYS = {"up": ("left", "right"), "down": ("left", "right"), "left": ("up", "down"), "right": ("up", "down")}
# A larger grid is made in floats, since fractions would take much longer.
MOST_EXACT_CELLS = 2500
# About what a cell's transitions take, for the memory limit.
CELL_BYTES = 700


def grid_world(
    rows: Sequence[str],
    discount: Number = 1,
    *,
    slip: Number = 0,
    rewards: Mapping[str, Number] | None = None,
    exits: Mapping[str, Number] | None = None,
    restarts: Mapping[str, Number] | None = None,
    start: Any = None,
    limits: Limits | None = None,
) -> MDP:
    """`#` is a wall, `.` is free, `S` is free and a start, and spaces are ignored. Any other mark needs a reward.

    Entering one of `exits` ends the episode, and one of `restarts` leads to the first start. With the chance `slip` a
    move goes to one side or the other. A move into a wall enters its own cell again.
    """
    lines = ["".join(row.split()) for row in (rows.strip().splitlines() if isinstance(rows, str) else rows)]
    layout = Layout(lines, slip, dict(rewards or {}), dict(exits or {}), dict(restarts or {}))
    size = sum(map(len, lines))
    (limits or Limits()).require(size * CELL_BYTES, "the grid")
    check(layout)
    half, nothing, whole = Fraction(1, 2), 0, 1
    payments = layout.payments
    cast, exact = common_kind([discount], [slip, half, nothing, whole, *payments.values()])
    slip, discount, payments = cast(slip), cast(discount), {mark: cast(pay) for mark, pay in payments.items()}
    if (value := constant(slip)) is not None and not 0 <= value <= 1:
        raise ReasonerError(f"slip is {decimal(value)}, which is outside 0..1")
    straight, aside = cast(whole) - slip, slip * cast(half)
    exact = exact and (size <= MOST_EXACT_CELLS or is_symbolic(discount))

    def column(numbers: list[Number]) -> Any:
        return numbers if exact else array("d", numbers)

    if not exact:
        discount, payments = float(discount), {mark: float(pay) for mark, pay in payments.items()}

    # With a wall all round, a move is the same step along the text from every cell.
    width = len(lines[0]) + 1
    text = WALL * width + WALL.join(lines) + WALL * (width + 1)
    places = [at for at, mark in enumerate(text) if mark != WALL and mark not in layout.restarts]
    states = [(at % width, at // width - 1) for at in places]
    if start is None and START in text:
        start = {state: 1 for state, at in zip(states, places, strict=True) if text[at] == START}
    home = next(iter(start)) if isinstance(start, Mapping) else start
    if layout.restarts and home not in states:
        raise ReasonerError("a grid with a restart needs a start", hint="mark one cell `S`")
    numbers = [states.index(home) if layout.restarts else 0] * len(text)
    for number, at in enumerate(places):
        numbers[at] = number
    active = [at for at in places if text[at] not in layout.exits]

    arrivals = {}
    for move, (across, down) in MOVES.items():
        step = across + down * width
        entered = [at if text[at + step] == WALL else at + step for at in active]
        arrivals[move] = array("i", [numbers[at] for at in entered]), column([payments[text[at]] for at in entered])
    ways = [(way, straight if way == move else aside) for move in MOVES for way in (move, *SIDEWAYS[move])]
    ways = [(way, chance) for way, chance in ways if chance]
    chances = column([chance for _, chance in ways]) * len(active)
    targets, payoffs = array("i", [0]) * len(chances), chances[:]
    for at, (way, _) in enumerate(ways):
        targets[at :: len(ways)], payoffs[at :: len(ways)] = arrivals[way]
    first = array("i", accumulate((0 if text[at] in layout.exits else len(MOVES) for at in places), initial=0))
    offsets = array("i", range(0, len(chances) + 1, len(ways) // len(MOVES)))
    tables = Tables(first, array("i", range(len(MOVES))) * len(active), offsets, targets, chances, payoffs)
    model = MDP.of(states, list(MOVES), tables, discount, start)
    model.layout = layout
    return model


def check(layout: Layout) -> None:
    rows = layout.rows
    if not any(rows):
        raise ReasonerError("this grid has no cells")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise ReasonerError(f"row {number} of the grid has {len(row)} cells, and the first has {len(rows[0])}")
    marks = [*layout.rewards, *layout.exits, *layout.restarts]
    for mark in marks:
        if not isinstance(mark, str) or len(mark) != 1 or mark == WALL:
            raise ReasonerError(f"a kind of cell is one character, other than `#`, and not `{mark}`")
        if marks.count(mark) > 1:
            raise ReasonerError(f"the cell `{mark}` is given two meanings")
    if strange := sorted(set("".join(rows)) - {WALL, *layout.payments}):
        hint = f'add `exit("{strange[0]}") = 1` if it ends the episode, or else `r("{strange[0]}") = 1`'
        raise ReasonerError(f"the grid's cell `{strange[0]}` has no meaning", hint=hint)
