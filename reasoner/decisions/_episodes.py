"""Temporal-difference learning, in a model's tables or in a world that Python steps.

    Q(s, a) ← Q(s, a) + α (r + γ Q(t, b) − Q(s, a))

For Q-learning b is the best action in t, and for SARSA the one that is taken there. Outcomes are drawn by Walker's
alias method, and each state's best pair is kept, so that a step has no branch that depends on a draw.
"""

from array import array

import cython
from cython import Py_ssize_t as Size
from cython import bint, cast, cclass, cfunc, declare, double, p_double, p_int, ulonglong
from cython.cimports.reasoner.decisions._arrays import items_of


@cfunc
@cython.inline
@cython.exceptval(check=False)
def scrambled(bits: ulonglong) -> ulonglong:
    """SplitMix64's output function."""
    bits = (bits ^ (bits >> 30)) * cast(ulonglong, 0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * cast(ulonglong, 0x94D049BB133111EB)
    return bits ^ (bits >> 31)


@cython.final
@cclass
class Lotteries:
    """Rows of chances. A draw picks a cell of its row evenly, and then keeps it or takes the cell's alias."""

    kept: tuple
    offsets: p_int
    shares: p_int
    aliases: p_int

    def __init__(self, offsets, chances):
        cells: Size = len(chances)
        self.kept = offsets, array("i", [0]) * cells, array("i", [0]) * cells
        self.offsets = cast(p_int, items_of(offsets))
        self.shares = cast(p_int, items_of(self.kept[1]))
        self.aliases = cast(p_int, items_of(self.kept[2]))
        masses = array("d", chances)
        mass = cast(p_double, items_of(masses))
        rows: Size = len(offsets) - 1
        at: Size
        for row in range(rows):
            start: Size = self.offsets[row]
            end: Size = self.offsets[row + 1]
            for at in range(start, end):
                mass[at] *= end - start
                self.aliases[at] = at
            heavy: Size = start
            for at in range(start, end):
                light: Size = at
                while light <= at and mass[light] < 1 and self.aliases[light] == light:
                    while heavy < end and mass[heavy] < 1:
                        heavy += 1
                    if heavy == end:
                        break
                    self.aliases[light] = heavy
                    mass[heavy] -= 1 - mass[light]
                    light = heavy
            for at in range(start, end):
                self.shares[at] = cast(cython.int, min(mass[at], 1.0) * 1073741824.0)

    @cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def draw(self, row: Size, bits: ulonglong) -> Size:
        start: Size = self.offsets[row]
        cell: Size = start + cast(Size, ((bits >> 32) * cast(ulonglong, self.offsets[row + 1] - start)) >> 32)
        moves: Size = cast(Size, bits & 1073741823) >= self.shares[cell]
        return cell + ((self.aliases[cell] - cell) & -moves)


@cython.final
@cclass
class Learner:
    """`rate` 0 is the schedule (patience + 1) / (patience + n) at a pair's nth update."""

    q = declare(object, visibility="readonly")
    visits = declare(object, visibility="readonly")
    policy = declare(object, visibility="readonly")
    steps = declare(Size, visibility="readonly")
    episodes = declare(Size, visibility="readonly")
    earned = declare(double, visibility="readonly")
    first: object
    values: object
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
    counter: ulonglong
    state: Size
    pair: Size
    age: Size
    gathered: double

    def __init__(self, first, discount, rate, patience, initial, on_policy, horizon, seed):
        self.first, self.discount, self.rate, self.patience = first, discount, rate, patience
        self.on_policy, self.horizon, self.counter, self.state = on_policy, horizon, scrambled(seed), -1
        states: Size = len(first) - 1
        self.q, self.visits = array("d", [initial]) * first[states], array("d", [0]) * first[states]
        self.policy, self.values = first[:states], array("d", [initial]) * states
        self.targets, self.payoffs = array("i"), array("d")
        start = cast(p_int, items_of(first))
        for state in range(states):
            if start[state] == start[state + 1]:
                self.policy[state], self.values[state] = -1, 0

    def enter_model(self, offsets, targets, chances, payoffs, origins, weights):
        """Each of `origins` has an action."""
        self.outcomes, self.beginnings = Lotteries(offsets, chances), Lotteries(array("i", [0, len(origins)]), weights)
        self.targets, self.payoffs, self.origins = targets, payoffs, origins

    def enter_world(self, world):
        """`world.begin()` gives a state, and `world.act(action)` (state, reward, ended, cut short), all checked."""
        self.world = world

    @cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def bits(self) -> ulonglong:
        self.counter += cast(ulonglong, 0x9E3779B97F4A7C15)
        return scrambled(self.counter)

    @cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def choose(self, first: p_int, best: p_int, state: Size, curiosity: Size) -> Size:
        bits: ulonglong = self.bits()
        other: Size = first[state] + cast(Size, ((bits >> 32) * cast(ulonglong, first[state + 1] - first[state])) >> 32)
        explores: Size = cast(Size, bits & 1073741823) < curiosity
        return best[state] + ((other - best[state]) & -explores)

    def run(self, steps: Size, episodes: Size, epsilon: double):
        """Go on until there have been this many steps or episodes in all."""
        first = cast(p_int, items_of(self.first))
        best = cast(p_int, items_of(self.policy))
        targets = cast(p_int, items_of(self.targets))
        payoffs = cast(p_double, items_of(self.payoffs))
        q = cast(p_double, items_of(self.q))
        value = cast(p_double, items_of(self.values))
        visits = cast(p_double, items_of(self.visits))
        curiosity: Size = cast(Size, epsilon * 1073741824.0)
        modelled: bint = self.world is None
        state: Size = self.state
        pair: Size = self.pair
        after: Size
        other: Size
        reward: double
        ended: bint
        cut: bint = False
        while self.steps < steps and self.episodes < episodes:
            if state < 0:
                state = self.origins[self.beginnings.draw(0, self.bits())] if modelled else self.world.begin()
                pair = self.choose(first, best, state, curiosity)
            if modelled:
                cell: Size = self.outcomes.draw(pair, self.bits())
                after, reward = targets[cell], payoffs[cell]
                ended = best[after] < 0
            else:
                after, reward, ended, cut = self.world.act(pair - first[state])

            following: Size = -1
            future: double = 0
            if not ended:
                if self.on_policy:
                    following = self.choose(first, best, after, curiosity)
                    future = q[following]
                else:
                    future = value[after]
            visits[pair] += 1
            rate: double = self.rate if self.rate > 0 else (self.patience + 1) / (self.patience + visits[pair])
            q[pair] += rate * (reward + self.discount * future - q[pair])
            chosen: Size = first[state]
            most: double = q[chosen]
            for other in range(first[state] + 1, first[state + 1]):
                chosen += (other - chosen) & -cast(Size, q[other] > most)
                most = max(most, q[other])
            value[state] = most
            # It seldom changes, and a guessed branch lets the next step begin before this one's arithmetic ends.
            if chosen != best[state]:
                best[state] = chosen

            self.steps += 1
            self.age += 1
            self.gathered += reward
            if ended or cut or self.age == self.horizon:
                self.episodes += 1
                self.earned += self.gathered
                self.age, self.gathered, state = 0, 0, -1
            else:
                state = after
                pair = following if self.on_policy else self.choose(first, best, after, curiosity)
        self.state, self.pair = state, pair
