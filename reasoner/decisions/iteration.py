"""Value iteration and its faster kin, in floats, for γ < 1.

If a sweep changes every value by between `low` and `high`, then the optimal values, and those of the sweep's own
policy, lie between V + c·low and V + c·high, where c = γ / (1 − γ) (MacQueen's bounds). Every answer is given on
the strength of such a sweep, so what is done between two of them affects only the speed.
"""

import math
from array import array
from collections.abc import Callable
from functools import cached_property, partial

from reasoner.core.limits import Limits
from reasoner.decisions._chains import Chain
from reasoner.decisions._sweeps import Sweeper, zeros
from reasoner.decisions.linear import eliminated

# The relative error of one operation on floats.
ROUNDING = 2.0**-53
# In modified policy iteration: the cheap sweeps under one policy, between two full ones.
POLICY_SWEEPS = 24
# Of those, the ones between two looks at how the bounds are closing. A look costs as much as a sweep of short rows.
STRIDE, LONG_ROWS_STRIDE, SHORT_ROW = 6, 2, 4
# Once fewer than this share of the states change their action in a round, a policy gets so many times the sweeps.
SETTLED, SETTLED_TURNS = 0.002, 5
# With more cells than this for each state, a full sweep gains by leaving out the pairs that cannot be best.
SCREENED_CELLS = 10
# A policy's own sweeps bring the bounds at least this much nearer; and they are slow if they cannot do the second.
NARROWING, SLOW = 0.25, 0.03
# Solving each policy's equations is tried when more rounds than the first seem to be left. It is given up after so many
# policies.
ELIMINATION_ROUNDS, MOST_ELIMINATIONS = 8, 50


class Iteration:
    """Values that are improved sweep by sweep, with a bound on how far they can be from the best."""

    def __init__(self, sweeper: Sweeper, discount: float, limits: Limits) -> None:
        self.sweeper, self.discount, self.limits = sweeper, discount, limits
        self.largest_reward, self.longest_row = sweeper.extent()
        count = len(sweeper.tables[0]) - 1
        self.values, self.spare, self.policy = zeros("d", count), zeros("d", count), zeros("i", count)
        self.sweeps = 0
        self.low = self.high = self.size = self.gap = 0.0

    @cached_property
    def chain(self) -> Chain:
        return Chain(self.sweeper.tables, self.discount, self.longest_row)

    @property
    def reach(self) -> float:
        return self.discount / (1 - self.discount)

    @property
    def noise(self) -> float:
        """How much rounding may add to the error."""
        size = self.size + self.reach * abs(self.low + self.high) / 2 + self.largest_reward
        return (self.longest_row + 4) * 2 * ROUNDING * size / (1 - self.discount)

    @property
    def bound(self) -> float:
        return self.reach * (self.high - self.low) + self.noise

    def within(self, error: float) -> bool:
        """Or as near as floats can tell."""
        return self.bound <= max(error, 2 * self.noise)

    def sweep(self, backup: Callable[..., tuple[float, float, float]] | None = None) -> None:
        self.limits.poll(1)
        self.low, self.high, self.size = (backup or self.sweeper.sweep)(self.values, self.spare, self.policy)
        self.values, self.spare = self.spare, self.values
        self.sweeps += 1

    def centred(self) -> "array[float]":
        self.sweeper.shift(self.values, self.reach * (self.low + self.high) / 2)
        return self.values

    def plain(self, error: float) -> None:
        self.sweep()
        while not self.within(error):
            self.sweep()

    def accelerated(self, error: float, most: int) -> bool:
        """Whether about `most` sweeps were enough.

        Where states mix quickly, cheap sweeps of one policy close the bounds long before the values settle. Where
        they do not, and episodes end, sweeps in place carry a reward along a whole path at once.
        """
        in_place, absorbs, may_eliminate = False, self.sweeper.absorbs(), True
        screens = len(self.sweeper.tables[2]) > SCREENED_CELLS * len(self.values)
        while self.sweeps < most:
            # While values still move by much of a reward, most pairs pass the test, and mispredicting it costs more.
            is_early = self.gap > self.largest_reward / 4
            self.sweep(partial(self.sweeper.sweep_screened, leeway=math.inf if is_early else 0) if screens else None)
            if self.within(error):
                return True
            if may_eliminate and self.is_slow(error):
                may_eliminate = self.by_elimination(error)
                if may_eliminate:
                    return True
            if in_place:
                self.sweep_in_place(error, most)
            elif not self.follow_policy(error, absorbs) and absorbs:
                in_place = True
                self.sweep()
                # Only values that start too low are corrected by one good neighbour.
                self.sweeper.shift(self.values, self.reach * self.low)
                self.sweep_in_place(error, most)
        return False

    def is_slow(self, error: float) -> bool:
        """Whether the bounds, closing as they did in the last round, would need many more rounds."""
        progress = (self.high - self.low) / self.gap if self.gap else 0
        return self.sweeps > 2 * POLICY_SWEEPS and self.bound * min(progress, 1) ** ELIMINATION_ROUNDS > error

    def by_elimination(self, error: float) -> bool:
        """Policy iteration, for as long as each policy's equations are quick to solve. Whether that was enough."""
        for _ in range(MOST_ELIMINATIONS):
            if not eliminated(self.chain, self.policy, self.values):
                return False
            # Sweeps in place carry an improvement along a whole path, which saves rounds.
            for backward in False, True:
                self.sweeper.sweep_in_place(self.values, backward)
            self.sweep()
            if self.within(error):
                return True
        return False

    def follow_policy(self, error: float, absorbs: bool) -> bool:
        """Whether the bounds closed quickly."""
        is_settled = self.chain.follow(self.policy) < SETTLED * len(self.policy) and not absorbs
        gap = spread = self.high - self.low
        # The last round shows how much the policy still changes, and so how closely its values are worth knowing.
        progress, self.gap = gap / self.gap if self.gap else 0.5, gap
        narrowing = SLOW if absorbs or progress > 0.8 else min(NARROWING, progress**2) if progress > SLOW else 0
        goal = max(narrowing * gap, max(error, self.noise) / self.reach * 0.7)
        stride = STRIDE if self.longest_row <= SHORT_ROW else LONG_ROWS_STRIDE
        for _ in range(POLICY_SWEEPS // stride * (SETTLED_TURNS if is_settled else 1)):
            self.limits.poll(stride)
            self.sweeps += stride
            if (spread := self.chain.sweep(self.values, self.spare, stride // 2)) <= goal:
                return True
        return spread <= SLOW * gap

    def sweep_in_place(self, error: float, most: int) -> None:
        enough = max(error, self.noise) / self.reach / 2
        while self.sweeps < most:
            self.limits.poll(1)
            self.sweeps += 1
            if self.sweeper.sweep_in_place(self.values, self.sweeps % 2 == 1) <= enough:
                return
