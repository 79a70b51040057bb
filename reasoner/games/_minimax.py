"""Minimax, with alpha-beta pruning (Knuth and Moore, 1975) and chance nodes (Michie, 1966).

α is the most that max can already make sure of, and β the least that min can. Once α ≥ β the rest of a node's moves
are cut, and its value is only a bound. So the table keeps two bounds for each position:

    (state, who is expected to move, moves left) → (at least, at most)        (7, "min", 3) → (-∞, 4)

The positions being searched are a chain of `Visit`s, in place of recursion.
"""

import math
from numbers import Real

import cython
from cython import bint, cast, cclass, cfunc, declare
from cython.cimports.reasoner.core.native._meter import Meter, spend
from cython.cimports.reasoner.core.native._types import Size

from reasoner.core.errors import ReasonerError

BELOW_ALL = declare(object, -math.inf)
ABOVE_ALL = declare(object, math.inf)
UNBOUNDED = declare(tuple, (BELOW_ALL, ABOVE_ALL))
# Stands in the table for a position that is still being searched.
OPEN = declare(tuple, (None, None))
# Positions between two polls. Each may call the user's rules.
POLL_INTERVAL = declare(Size, 16)
# About what a position in the table takes, one that is being searched, and a listed move or leaf.
ENTRY_BYTES = declare(Size, 250)
VISIT_BYTES = declare(Size, 300)
ITEM_BYTES = declare(Size, 100)
# How far from 1 probabilities that are floats may sum.
TOLERANCE = 1e-9


@cython.final
@cclass
class Visit:
    """One look at a position. It has no `player` if it was not searched; `source` then says where its value is from.

    `alpha` and `beta` are those that it was entered with. `parent` is a place in the list of visits, if it is listed.
    """

    state = declare(object, visibility="readonly")
    action = declare(object, visibility="readonly")
    player = declare(str, visibility="readonly")
    source = declare(str, visibility="readonly")
    alpha = declare(object, visibility="readonly")
    beta = declare(object, visibility="readonly")
    value = declare(object, visibility="readonly")
    moves = declare(list, visibility="readonly")
    tried = declare(Size, visibility="readonly")
    best = declare(Size, visibility="readonly")
    parent = declare(Size, visibility="readonly")
    place: Size
    key: tuple
    bounds: tuple
    follower: str
    prunes: bint


@cython.final
@cclass
class Minimax(Meter):
    """One search. `steps` counts the positions expanded, and `visits` keeps the first `room` looks."""

    game: object
    table: dict
    path: list
    room: Size
    pending: Size
    visits = declare(list, visibility="readonly")
    leaves = declare(list, visibility="readonly")
    looks = declare(Size, visibility="readonly")

    def __init__(self, game, room, limits):
        self.heed(limits, POLL_INTERVAL)
        self.game, self.room, self.path, self.visits, self.leaves = game, room, [], [], []
        self.table = None if game.is_tree else {}

    @cfunc
    @cython.exceptval(-1, check=False)
    def poll(self) -> cython.int:
        Meter.poll(self)
        size = ENTRY_BYTES * len(self.table or ()) + VISIT_BYTES * len(self.path)
        self.limits.require(size + ITEM_BYTES * (self.pending + len(self.leaves)), "this search")
        return 0

    def run(self, prunes, depth):
        """The visit of the start. A `depth` of -1 is no limit."""
        path = self.path
        root: Visit = self.enter(None, None, self.game.start, prunes, depth)
        while path:
            visit = cast(Visit, path[len(path) - 1])
            if visit.tried < len(visit.moves) and not is_cut(visit):
                action, state = visit.moves[visit.tried]
                child: Visit = self.enter(visit, action, state, visit.prunes, depth - len(path) if depth > 0 else -1)
                if child.player is None:
                    back_up(visit, child)
            else:
                self.leave(visit)
                if path:
                    back_up(path[len(path) - 1], visit)
        return root

    @cfunc
    def enter(self, parent: Visit | None, action, state, prunes: bint, depth: Size) -> Visit:
        """Find the position's value at once, or else put it on the path."""
        spend(self, 1)
        visit: Visit = Visit.__new__(Visit)
        visit.state, visit.action, visit.parent, visit.place = state, action, -1, self.looks
        visit.alpha, visit.beta, visit.follower = BELOW_ALL, ABOVE_ALL, "max"
        if parent is not None:
            visit.parent, visit.follower = parent.place, parent.follower
            if prunes:
                visit.alpha = max(parent.alpha, parent.value) if parent.player == "max" else parent.alpha
                visit.beta = min(parent.beta, parent.value) if parent.player == "min" else parent.beta
        self.looks += 1
        if visit.place < self.room:
            self.visits.append(visit)
        if self.table is not None and self.recall(visit, depth):
            return visit
        game = self.game
        if depth:
            visit.moves = list(game.moves(state))
        if visit.moves:
            self.open(visit, prunes)
            return visit
        visit.source = "utility" if depth or game.is_over(state) else "evaluation"
        visit.value = game.utility(state) if visit.source == "utility" else game.evaluation(state)
        if not is_amount(visit.value):
            raise self.fault(f"the {visit.source} is `{visit.value!s:.80}`, and not a finite number,", state)
        if self.table is None:
            self.leaves.append(visit.value)
        else:
            self.table[visit.key] = visit.value, visit.value
        return visit

    @cfunc
    def recall(self, visit: Visit, depth: Size) -> bint:
        """Whether the table settles the visit."""
        visit.key = visit.state, visit.follower, depth
        visit.bounds = self.table.get(visit.key, UNBOUNDED)
        if visit.bounds is UNBOUNDED:
            return False
        if visit.bounds is OPEN:
            raise self.fault("the game can go round for ever", visit.state, "give a `depth` and an `evaluation`")
        least, most = visit.bounds
        if least == most or least >= visit.beta or most <= visit.alpha:
            visit.source, visit.value = "table", most if most <= visit.alpha else least
            return True
        return False

    @cfunc
    def open(self, visit: Visit, prunes: bint) -> cython.int:
        player = self.game.turn(visit.state, visit.follower)
        if player == "max":
            visit.player, visit.follower, visit.value, visit.prunes = "max", "min", BELOW_ALL, prunes
        elif player == "min":
            visit.player, visit.follower, visit.value, visit.prunes = "min", "max", ABOVE_ALL, prunes
        elif player == "chance":
            visit.player, visit.value = "chance", 0
            chances = [move[0] for move in visit.moves if is_amount(move[0]) and move[0] >= 0]
            if len(chances) < len(visit.moves) or abs(sum(chances) - 1) > TOLERANCE:
                raise self.fault("the actions of chance must be probabilities that sum to 1, and are not", visit.state)
        else:
            raise self.fault(f"the turn is `{player!s:.80}`, and not max, min or chance,", visit.state)
        if self.table is not None:
            self.table[visit.key] = OPEN
        self.steps += 1
        self.pending += len(visit.moves)
        self.path.append(visit)
        return 0

    @cfunc
    def leave(self, visit: Visit) -> cython.int:
        self.path.pop()
        self.pending -= len(visit.moves)
        if self.table is not None:
            least, most = visit.bounds
            if not visit.prunes or visit.value > visit.alpha:
                least = visit.value
            if not visit.prunes or visit.value < visit.beta:
                most = visit.value
            self.table[visit.key] = least, most
        return 0

    @cfunc
    def fault(self, problem: str, state, hint=None):
        return ReasonerError(f"{problem} at {self.game.state_text(state):.200}", hint=hint)


@cfunc
def is_amount(value) -> bint:
    return (type(value) is int or isinstance(value, Real)) and -1e300 <= value <= 1e300


@cfunc
def is_cut(visit: Visit) -> bint:
    if not visit.prunes:
        return False
    return visit.value >= visit.beta if visit.player == "max" else visit.value <= visit.alpha


@cfunc
def back_up(visit: Visit, child: Visit) -> cython.int:
    """Take account of one move's value. Of equally good moves the first is kept."""
    if visit.player == "chance":
        visit.value += child.action * child.value
    elif child.value > visit.value if visit.player == "max" else child.value < visit.value:
        visit.value, visit.best = child.value, visit.tried
    visit.tried += 1
    return 0
