"""Temporal-difference learning, in a model's tables or in a world that Python steps.

    Q(s, a) ← Q(s, a) + α (r + γ Q(t, b) − Q(s, a))

For Q-learning b is the best action in t, and for SARSA the one that is taken there. Outcomes are drawn by Walker's
alias method, and each state's best pair is kept, so that few branches depend on a draw.

Sources: Watkins, 1989, for Q-learning; Rummery and Niranjan, 1994, for SARSA; Walker, 1977, for the alias method.

In the alias method each outcome of a row has a cell, with a share to keep and another outcome for the rest:

    chances 3/4, 1/4      cell 0: keep 1      cell 1: keep 1/2, else outcome 0

One random number picks a cell evenly, and then decides between those two.
"""

from array import array

import cython
from cython import bint, cast, cclass, cfunc, declare, double, p_double, p_int
from cython.cimports.libc.math import INFINITY
from cython.cimports.reasoner.core.native._hashing import random_bits
from cython.cimports.reasoner.core.native._memory import address_of
from cython.cimports.reasoner.core.native._types import Bits, Size


@cython.final
@cclass
class Lotteries:
    """Rows of chances. A draw picks a cell of its row evenly, and then keeps it or takes the cell's alias."""

    kept: object
    cells: p_int  # For each, the share of 2³² that keeps it, and then its alias.

    def __init__(self, offsets, chances):
        self.kept = array("i", [0, 0]) * len(chances)
        self.cells = cast(p_int, address_of(self.kept))
        offset = cast(p_int, address_of(offsets))
        masses = array("d", chances)
        mass = cast(p_double, address_of(masses))
        rows: Size = len(offsets) - 1
        at: Size
        for row in range(rows):
            start: Size = offset[row]
            end: Size = offset[row + 1]
            for at in range(start, end):
                mass[at] *= end - start
                self.cells[2 * at + 1] = at
            heavy: Size = start
            for at in range(start, end):
                light: Size = at
                while light <= at and mass[light] < 1 and self.cells[2 * light + 1] == light:
                    while heavy < end and mass[heavy] < 1:
                        heavy += 1
                    if heavy == end:
                        break
                    self.cells[2 * light + 1] = heavy
                    mass[heavy] -= 1 - mass[light]
                    light = heavy
            for at in range(start, end):
                self.cells[2 * at] = cast(cython.int, cast(cython.uint, min(max(mass[at], 0.0), 1.0) * 4294967295.0))


@cfunc
@cython.inline
@cython.exceptval(check=False)
def draw(cells: p_int, start: Size, end: Size, bits: Bits) -> Size:
    """The low 32 bits, as a fraction of the row: the whole part is the cell, and the rest a second draw."""
    scaled: Bits = cast(Bits, cast(cython.uint, bits)) * cast(Bits, end - start)
    cell: Size = start + cast(Size, scaled >> 32)
    moves: Size = cast(cython.uint, scaled) >= cast(cython.uint, cells[2 * cell])
    return cell + ((cells[2 * cell + 1] - cell) & -moves)


@cfunc
@cython.inline
@cython.exceptval(check=False)
def choose(first: p_int, best: p_int, state: Size, curiosity: Bits, bits: Bits) -> Size:
    scaled: Bits = bits * cast(Bits, first[state + 1] - first[state])
    explores: Size = cast(cython.uint, scaled) < curiosity
    return best[state] + ((first[state] + cast(Size, scaled >> 32) - best[state]) & -explores)


@cfunc
@cython.inline
@cython.exceptval(check=False)
def rank(first: p_int, best: p_int, q: p_double, rivals: p_double, state: Size) -> cython.void:
    chosen: Size = first[state]
    most: double = q[chosen]
    second: double = -INFINITY
    other: Size
    for other in range(chosen + 1, first[state + 1]):
        chosen += (other - chosen) & -cast(Size, q[other] > most)
        second, most = max(second, min(most, q[other])), max(most, q[other])
    best[state], rivals[state] = chosen, second


@cython.final
@cclass
class Learner:
    """The Q table, and the count of each pair's updates.

    `rate` 0 is the schedule (patience + 1) / (patience + n) at a pair's nth update.
    """

    q = declare(object, visibility="readonly")
    visits = declare(object, visibility="readonly")
    policy = declare(object, visibility="readonly")
    steps = declare(Size, visibility="readonly")
    episodes = declare(Size, visibility="readonly")
    earned = declare(double, visibility="readonly")
    first: object
    rivals: object  # For each state, no less than the Q of any pair but its best.
    offsets: object
    targets: object
    payoffs: object
    origins: object
    world: object
    outcomes: Lotteries
    beginnings: Lotteries
    discount: double
    rate: double
    patience: double
    on_policy: bint
    horizon: Size
    seed: Bits
    lanes: Size
    state: Size[4]
    pair: Size[4]
    age: Size[4]
    gathered: double[4]
    after: Size
    reward: double
    ended: bint
    cut: bint

    def __init__(self, first, discount, rate, patience, initial, on_policy, horizon, seed):
        self.first, self.discount, self.rate, self.patience = first, discount, rate, patience
        self.on_policy, self.horizon, self.seed = on_policy, horizon, random_bits(seed, 1)
        self.state = [-1, -1, -1, -1]
        states: Size = len(first) - 1
        self.q, self.visits = array("d", [initial]) * first[states], array("d", [0]) * first[states]
        self.policy, self.rivals = first[:states], array("d", [initial]) * states
        self.offsets = self.targets = self.payoffs = self.origins = array("i")
        start = cast(p_int, address_of(first))
        for state in range(states):
            if start[state] == start[state + 1]:
                self.policy[state] = -1

    def enter_model(self, offsets, targets, chances, payoffs, origins, weights, interleaved):
        """Each of `origins` has an action. Four episodes that take turns keep the processor busier than one."""
        self.offsets, self.lanes = offsets, 3 if interleaved else 0
        self.outcomes, self.beginnings = Lotteries(offsets, chances), Lotteries(array("i", [0, len(origins)]), weights)
        self.targets, self.payoffs, self.origins = targets, payoffs, origins

    def enter_world(self, world):
        """`world.begin()` gives a state, and `world.act(action)` (state, reward, ended, cut short), all checked."""
        self.world = world

    @cfunc
    def begin(self) -> Size:
        return self.world.begin()

    @cfunc
    def act(self, action: Size):
        self.after, self.reward, self.ended, self.cut = self.world.act(action)

    def run(self, steps: Size, episodes: Size, epsilon: double):
        """Go on until there have been this many steps or episodes in all."""
        # Each call is compiled to a loop of its own, without the others' tests.
        if self.world is not None:
            self.loop(steps, episodes, epsilon, False, self.on_policy)
        elif self.on_policy:
            self.loop(steps, episodes, epsilon, True, True)
        else:
            self.loop(steps, episodes, epsilon, True, False)

    @cfunc
    @cython.inline
    def loop(self, steps: Size, episodes: Size, epsilon: double, modelled: bint, on_policy: bint):
        """Act ε-greedily and update Q after each step, until `steps` steps or `episodes` episodes have been taken."""
        first = cast(p_int, address_of(self.first))
        best = cast(p_int, address_of(self.policy))
        q = cast(p_double, address_of(self.q))
        rivals = cast(p_double, address_of(self.rivals))
        handicap = declare(double[2], [0, -INFINITY])
        visits = cast(p_double, address_of(self.visits))
        curiosity: Bits = cast(Bits, epsilon * 4294967296.0)
        discount: double = self.discount
        fixed: double = self.rate
        offsets = cast(p_int, address_of(self.offsets))
        targets = cast(p_int, address_of(self.targets))
        payoffs = cast(p_double, address_of(self.payoffs))
        cells: p_int = self.outcomes.cells if modelled else offsets
        origins = cast(p_int, address_of(self.origins))
        origin_count: Size = len(self.origins)
        taken: Size = self.steps
        after: Size
        reward: double
        ended: bint
        cut: bint = False
        while taken < steps:
            lane: Size = taken & self.lanes
            bits: Bits = random_bits(self.seed, taken)
            state: Size = self.state[lane]
            pair: Size = self.pair[lane]
            if state < 0:
                if self.episodes >= episodes:
                    break
                more: Bits = random_bits(self.seed, ~taken)
                state = origins[draw(self.beginnings.cells, 0, origin_count, more)] if modelled else self.begin()
                pair = choose(first, best, state, curiosity, more >> 32)
            if modelled:
                cell: Size = draw(cells, offsets[pair], offsets[pair + 1], bits)
                after, reward = targets[cell], payoffs[cell]
                ended = best[after] < 0
            else:
                self.act(pair - first[state])
                after, reward, ended, cut = self.after, self.reward, self.ended, self.cut

            following: Size = -1
            future: double = 0
            if not ended:
                following = choose(first, best, after, curiosity, bits >> 32) if on_policy else best[after]
                future = q[following]
            visits[pair] += 1
            rate: double = fixed if fixed > 0 else (self.patience + 1) / (self.patience + visits[pair])
            learned: double = q[pair] + rate * (reward + discount * future - q[pair])
            q[pair] = learned
            rival: double = max(rivals[state], learned + handicap[cast(Size, pair == best[state])])
            rivals[state] = rival
            if rival > q[best[state]]:
                rank(first, best, q, rivals, state)

            taken += 1
            self.age[lane] += 1
            self.gathered[lane] += reward
            if ended or cut or self.age[lane] == self.horizon:
                self.episodes += 1
                self.earned += self.gathered[lane]
                self.age[lane], self.gathered[lane], self.state[lane] = 0, 0, -1
            else:
                self.state[lane] = after
                self.pair[lane] = following if on_policy else choose(first, best, after, curiosity, bits >> 32)
        self.steps = taken
