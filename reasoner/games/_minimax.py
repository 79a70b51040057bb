"""Minimax, with alpha-beta pruning (Knuth and Moore, 1975) and chance nodes (Michie, 1966).

α is the most that max can already make sure of, and β the least that min can. Once α ≥ β the rest of a node's moves
are cut, and its value is only a bound. So the table keeps two bounds for each position. It has a *layer* for each
number of moves left and each player expected to move:

    state 7, with 3 moves left and min to move, is worth at most 4        layers[2 × 3 + 1][7] = Bounds(-∞, 4)

The positions being searched are a chain of `Visit`s, in place of recursion.
"""

import math
from numbers import Real

import cython
from cython import bint, cast, cclass, cfunc, declare
from cython.cimports.reasoner.core.native._meter import Meter, spend
from cython.cimports.reasoner.core.native._types import Size

from reasoner.core.errors import ReasonerError

MAX = declare(str, "max")
MIN = declare(str, "min")
CHANCE = declare(str, "chance")
BELOW_ALL = declare(object, -math.inf)
ABOVE_ALL = declare(object, math.inf)
# Positions between two polls. Each may call the user's rules.
POLL_INTERVAL = declare(Size, 64)
# About what a position in the table takes, one that is being searched, and a listed move or leaf.
ENTRY_BYTES = declare(Size, 250)
VISIT_BYTES = declare(Size, 300)
ITEM_BYTES = declare(Size, 100)
# How far from 1 probabilities that are floats may sum.
TOLERANCE = 1e-9


@cython.final
@cython.no_gc
@cclass
class Bounds:
    """What is known of a position's value. It `is_open` while it is being searched."""

    least: object
    most: object
    is_open: bint


@cython.final
@cython.no_gc
@cython.freelist(8)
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
    bounds: Bounds
    expects_min: bint  # Who moves next, unless the game says otherwise.
    lower: object  # α and β as they are now.
    upper: object
    prunes: bint


@cython.final
@cclass
class Minimax(Meter):
    """One search. `steps` counts the positions expanded, and `visits` keeps the first `room` looks."""

    game: object
    moves_of: object
    turn_of: object
    layers: dict
    entries: Size
    path: list
    room: Size
    pending: Size
    visits = declare(list, visibility="readonly")
    leaves = declare(list, visibility="readonly")
    looks = declare(Size, visibility="readonly")

    def __init__(self, game, room, limits):
        self.heed(limits, POLL_INTERVAL)
        self.game, self.room, self.path, self.visits, self.leaves = game, room, [], [], []
        self.layers = None if game.is_tree else {}
        self.moves_of, self.turn_of = game.moves, None if game.alternates else game.turn

    @cfunc
    @cython.exceptval(-1, check=False)
    def poll(self) -> cython.int:
        Meter.poll(self)
        size = ENTRY_BYTES * self.entries + VISIT_BYTES * len(self.path)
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
        visit.alpha, visit.beta = BELOW_ALL, ABOVE_ALL
        if parent is not None:
            visit.parent, visit.expects_min = parent.place, parent.expects_min
            if prunes:
                visit.alpha, visit.beta = parent.lower, parent.upper
        self.looks += 1
        if visit.place < self.room:
            self.visits.append(visit)
        if self.layers is not None and self.recall(visit, depth):
            return visit
        game = self.game
        if depth:
            moves = self.moves_of(state)
            visit.moves = moves if type(moves) is list else list(moves)
        if visit.moves:
            self.open(visit, prunes)
            return visit
        visit.source = "utility" if depth or game.is_over(state) else "evaluation"
        visit.value = game.utility(state) if visit.source == "utility" else game.evaluation(state)
        if not is_amount(visit.value):
            raise self.fault(f"the {visit.source} is `{visit.value!s:.80}`, and not a finite number,", state)
        if self.layers is None:
            self.leaves.append(visit.value)
        else:
            visit.bounds.least = visit.bounds.most = visit.value
        return visit

    @cfunc
    def recall(self, visit: Visit, depth: Size) -> bint:
        """Whether the table settles the visit."""
        number: Size = 2 * depth + visit.expects_min
        layer: dict | None = self.layers.get(number)
        if layer is None:
            layer = self.layers[number] = {}
        visit.bounds = layer.get(visit.state)
        if visit.bounds is None:
            visit.bounds = layer[visit.state] = Bounds.__new__(Bounds)
            visit.bounds.least, visit.bounds.most = BELOW_ALL, ABOVE_ALL
            self.entries += 1
            return False
        if visit.bounds.is_open:
            raise self.fault("the game can go round for ever", visit.state, "give a `depth` and an `evaluation`")
        least, most = visit.bounds.least, visit.bounds.most
        if not is_less(visit.alpha, most):
            visit.source, visit.value = "table", most
        elif not (is_less(least, most) and is_less(least, visit.beta)):
            visit.source, visit.value = "table", least
        return visit.source is not None

    @cfunc
    def open(self, visit: Visit, prunes: bint) -> cython.int:
        player = MIN if visit.expects_min else MAX
        if self.turn_of is not None:
            player = self.turn_of(visit.state, player)
        visit.lower, visit.upper = visit.alpha, visit.beta
        if player == MAX:
            visit.player, visit.expects_min, visit.value, visit.prunes = MAX, True, BELOW_ALL, prunes
        elif player == MIN:
            visit.player, visit.expects_min, visit.value, visit.prunes = MIN, False, ABOVE_ALL, prunes
        elif player == CHANCE:
            visit.player, visit.value = CHANCE, 0
            chances = [move[0] for move in visit.moves if is_amount(move[0]) and move[0] >= 0]
            if len(chances) < len(visit.moves) or abs(sum(chances) - 1) > TOLERANCE:
                raise self.fault("the actions of chance must be probabilities that sum to 1, and are not", visit.state)
        else:
            raise self.fault(f"the turn is `{player!s:.80}`, and not max, min or chance,", visit.state)
        if visit.bounds is not None:
            visit.bounds.is_open = True
        self.steps += 1
        self.pending += len(visit.moves)
        self.path.append(visit)
        return 0

    @cfunc
    def leave(self, visit: Visit) -> cython.int:
        self.path.pop()
        self.pending -= len(visit.moves)
        if visit.bounds is not None:
            visit.bounds.is_open = False
            if not visit.prunes or is_less(visit.alpha, visit.value):
                visit.bounds.least = visit.value
            if not visit.prunes or is_less(visit.value, visit.beta):
                visit.bounds.most = visit.value
        return 0

    @cfunc
    def fault(self, problem: str, state, hint=None):
        return ReasonerError(f"{problem} at {self.game.state_text(state):.200}", hint=hint)


@cfunc
def is_amount(value) -> bint:
    return (type(value) is int or isinstance(value, Real)) and -1e300 <= value <= 1e300


@cfunc
def is_cut(visit: Visit) -> bint:
    return visit.prunes and not is_less(visit.lower, visit.upper)


@cfunc
@cython.inline
def is_less(one, other) -> bint:
    """Python is slow to compare an integer with an infinity, and most comparisons here are of that kind."""
    if one is other or one is ABOVE_ALL or other is BELOW_ALL:
        return False
    return one is BELOW_ALL or other is ABOVE_ALL or one < other


@cfunc
def back_up(visit: Visit, child: Visit) -> cython.int:
    """Take account of one move's value. Of equally good moves the first is kept."""
    if visit.player is CHANCE:
        visit.value += child.action * child.value
    elif visit.player is MAX and is_less(visit.value, child.value):
        visit.value, visit.best = child.value, visit.tried
        if is_less(visit.lower, child.value):
            visit.lower = child.value
    elif visit.player is MIN and is_less(child.value, visit.value):
        visit.value, visit.best = child.value, visit.tried
        if is_less(child.value, visit.upper):
            visit.upper = child.value
    visit.tried += 1
    return 0
