"""The sweeps of value iteration (Bellman, 1957) and policy iteration (Howard, 1960), over a model's tables, in floats.
A *pair* is a state with one of its actions, and a policy gives each state its pair, or -1 if it has none.

    Q(pair) = r(pair) + γ Σ P(t | pair) V(t)          V(s) = max Q(pair), or 0 where there is no action

The tables are compressed rows. If state 0 can `play` (to 0 or 1) or `quit` (to 1), and state 1 is the end:

    first     0 2 2          state s has the pairs first[s] up to first[s + 1]
    offsets   0 2 3          pair p has the cells offsets[p] up to offsets[p + 1]
    targets   0 1 1
    chances   ⅔ ⅓ 1
"""

from array import array

import cython
from cython import bint, cast, cclass, cfunc, double, p_double, p_int
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.reasoner.core.native._memory import address_of
from cython.cimports.reasoner.core.native._types import Size


def zeros(code: str, size: Size):
    return array(code, [0]) * size


def as_floats(numbers: list):
    """A fraction is slow to divide out, so that is done once for all the cells that share the object."""
    floats = zeros("d", len(numbers))
    cell = cast(p_double, address_of(floats))
    known: dict = {}
    for at in range(len(numbers)):
        found = known.get(key := cast(Size, cast(cython.p_void, numbers[at])))
        if found is None:
            found = known[key] = float(numbers[at])
        cell[at] = found
    return floats


def expected_rewards(offsets, chances, payoffs):
    """A sum that is 0 but for rounding is made 0, since without a discount that decides whether values diverge."""
    count: Size = len(offsets) - 1
    rewards = zeros("d", count)
    offset = cast(p_int, address_of(offsets))
    chance = cast(p_double, address_of(chances))
    payoff = cast(p_double, address_of(payoffs))
    reward = cast(p_double, address_of(rewards))
    for pair in range(count):
        total: double = 0
        size: double = 0
        for at in range(offset[pair], offset[pair + 1]):
            total += chance[at] * payoff[at]
            size += chance[at] * fabs(payoff[at])
        reward[pair] = total if fabs(total) > 1e-15 * size else 0
    return rewards


@cython.final
@cclass
class Sweeper:
    """One model's tables, ready for sweeps."""

    tables = cython.declare(tuple, visibility="readonly")
    boosts: object
    screen: tuple
    rise: double
    states: Size
    pairs: Size
    width: Size  # The number of outcomes, once `extent` has found that every pair has as many. Otherwise 0.
    discount: double
    first: p_int
    offsets: p_int
    targets: p_int
    chances: p_double
    rewards: p_double

    def __init__(self, first, offsets, targets, chances, rewards, discount: double):
        self.tables = first, offsets, targets, chances, rewards
        self.states, self.pairs, self.discount = len(first) - 1, len(rewards), discount
        self.first = cast(p_int, address_of(first))
        self.offsets = cast(p_int, address_of(offsets))
        self.targets = cast(p_int, address_of(targets))
        self.chances = cast(p_double, address_of(chances))
        self.rewards = cast(p_double, address_of(rewards))

    @cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def worth(self, pair: Size, value: p_double) -> double:
        at: Size = self.offsets[pair]
        last: Size = self.offsets[pair + 1] - 1
        even: double = 0
        odd: double = 0
        while at < last:
            even += self.chances[at] * value[self.targets[at]]
            odd += self.chances[at + 1] * value[self.targets[at + 1]]
            at += 2
        if at == last:
            even += self.chances[at] * value[self.targets[at]]
        return self.rewards[pair] + self.discount * (even + odd)

    def extent(self):
        """The largest reward's size, and the most outcomes that a pair has."""
        largest: double = 0
        longest: Size = 0
        for pair in range(self.pairs):
            largest = max(largest, fabs(self.rewards[pair]))
            longest = max(longest, self.offsets[pair + 1] - self.offsets[pair])
        self.width = longest if longest * self.pairs == self.offsets[self.pairs] else 0
        return largest, longest

    def sweep(self, values, updated, policy):
        """One Bellman backup of every state. Returns the least and greatest change, and the largest value's size."""
        if self.width == 1:
            return self.sweep_rows(values, updated, policy, 1)
        if self.width == 2:
            return self.sweep_rows(values, updated, policy, 2)
        if self.width == 3:
            return self.sweep_rows(values, updated, policy, 3)
        return self.sweep_rows(values, updated, policy, 0)

    @cfunc
    @cython.inline
    def sweep_rows(self, values, updated, policy, width: Size):
        """It is inlined for each constant `width`, and the tests of that then cost nothing."""
        targets, chances, rewards, discount = self.targets, self.chances, self.rewards, self.discount
        old = cast(p_double, address_of(values))
        new = cast(p_double, address_of(updated))
        choice = cast(p_int, address_of(policy))
        low: double = INFINITY
        high: double = -INFINITY
        size: double = 0
        pair: Size
        for state in range(self.states):
            best: double = 0
            chosen: Size = -1
            if self.first[state] < self.first[state + 1]:
                best = -INFINITY
                for pair in range(self.first[state], self.first[state + 1]):
                    q: double
                    if width:
                        at: Size = width * pair
                        q = chances[at] * old[targets[at]]
                        if width > 1:
                            q += chances[at + 1] * old[targets[at + 1]]
                        if width > 2:
                            q += chances[at + 2] * old[targets[at + 2]]
                        q = rewards[pair] + discount * q
                    else:
                        q = self.worth(pair, old)
                    chosen += (pair - chosen) & -cast(Size, q > best)
                    best = max(best, q)
            new[state], choice[state] = best, chosen
            low, high, size = min(low, best - old[state]), max(high, best - old[state]), max(size, fabs(best))
        return low, high, size

    @cfunc
    def begin_screening(self):
        """At values of 0, each Q is its reward."""
        self.screen = self.tables[4][:], zeros("d", self.states), zeros("i", self.states)
        held = cast(p_int, address_of(self.screen[2]))
        for state in range(self.states):
            chosen: Size = self.first[state]
            for pair in range(chosen + 1, self.first[state + 1]):
                chosen += (pair - chosen) & -cast(Size, self.rewards[pair] > self.rewards[chosen])
            held[state] = chosen

    def sweep_screened(self, values, updated, policy, leeway: double):
        """The result of `sweep`, without computing a Q that cannot have caught up with the last best (Hastings' test).

        Since it was last computed, no Q has grown by more than `rise` has. An infinite `leeway` computes them all.
        """
        if self.screen is None:
            self.begin_screening()
        old = cast(p_double, address_of(values))
        new = cast(p_double, address_of(updated))
        choice = cast(p_int, address_of(policy))
        ceiling = cast(p_double, address_of(self.screen[0]))
        earlier = cast(p_double, address_of(self.screen[1]))
        held = cast(p_int, address_of(self.screen[2]))
        low: double = INFINITY
        high: double = -INFINITY
        size: double = 0
        for state in range(self.states):
            high, size, earlier[state] = max(high, old[state] - earlier[state]), max(size, fabs(old[state])), old[state]
        self.rise += self.discount * high + 1e-12 * (size + fabs(self.rise))
        rise: double = self.rise
        high, size = -INFINITY, 0
        pair: Size
        for state in range(self.states):
            best: double = 0
            chosen: Size = -1
            if self.first[state] < self.first[state + 1]:
                chosen = held[state]
                bar: double = self.worth(chosen, old)
                best = bar
                ceiling[chosen] = -INFINITY
                for pair in range(self.first[state], self.first[state + 1]):
                    if ceiling[pair] + rise > bar - leeway:
                        q: double = self.worth(pair, old)
                        ceiling[pair] = q - rise
                        chosen += (pair - chosen) & -cast(Size, q > best)
                        best = max(best, q)
                ceiling[held[state]] = bar - rise
                held[state] = chosen
            new[state], choice[state] = best, chosen
            low, high, size = min(low, best - old[state]), max(high, best - old[state]), max(size, fabs(best))
        return low, high, size

    def shift(self, values, amount: double):
        value = cast(p_double, address_of(values))
        for state in range(self.states):
            value[state] = value[state] + amount if self.first[state] < self.first[state + 1] else 0

    def absorbs(self):
        """Whether some state cannot be left."""
        for state in range(self.states):
            at: Size = self.offsets[self.first[state]]
            end: Size = self.offsets[self.first[state + 1]]
            while at < end and self.targets[at] == state:
                at += 1
            if at == end:
                return True
        return False

    @cfunc
    def find_boosts(self):
        """A pair that may stay where it is can be solved for its own value: that multiplies its change by this."""
        self.boosts = zeros("d", self.pairs)
        boost = cast(p_double, address_of(self.boosts))
        for state in range(self.states):
            for pair in range(self.first[state], self.first[state + 1]):
                rest: double = 1
                for at in range(self.offsets[pair], self.offsets[pair + 1]):
                    if self.targets[at] == state:
                        rest -= self.discount * self.chances[at]
                boost[pair] = 1 / rest if rest > 1e-9 else 1

    def sweep_in_place(self, values, backward: bint):
        """Gauss-Seidel: each backup sees those before it. Returns the size of the largest change."""
        if self.boosts is None:
            self.find_boosts()
        value = cast(p_double, address_of(values))
        boost = cast(p_double, address_of(self.boosts))
        largest: double = 0
        pair: Size
        for turn in range(self.states):
            state: Size = self.states - 1 - turn if backward else turn
            if self.first[state] < self.first[state + 1]:
                old: double = value[state]
                change: double = -INFINITY
                for pair in range(self.first[state], self.first[state + 1]):
                    change = max(change, (self.worth(pair, value) - old) * boost[pair])
                value[state] = old + change
                largest = max(largest, fabs(change))
        return largest

    def improve(self, values, policy, margin: double, backward: bint, ahead: bint):
        """Switch to pairs that are better by more than `margin`, and return how many. `ahead` raises the values too."""
        value = cast(p_double, address_of(values))
        choice = cast(p_int, address_of(policy))
        switched: Size = 0
        pair: Size
        for turn in range(self.states):
            state: Size = self.states - 1 - turn if backward else turn
            held: Size = choice[state]
            if held >= 0:
                best: double = self.worth(held, value)
                for pair in range(self.first[state], self.first[state + 1]):
                    q: double = self.worth(pair, value)
                    if q > best + margin:
                        best, choice[state] = q, pair
                switched += choice[state] != held
                if ahead:
                    value[state] = best
        return switched

    def q(self, values):
        worths = zeros("d", self.pairs)
        worth = cast(p_double, address_of(worths))
        value = cast(p_double, address_of(values))
        for pair in range(self.pairs):
            worth[pair] = self.worth(pair, value)
        return worths

    def following(self, policy):
        """The tables in which each state has only the policy's pair."""
        choice = cast(p_int, address_of(policy))
        pairs: Size = 0
        cells: Size = 0
        for state in range(self.states):
            if choice[state] >= 0:
                pairs += 1
                cells += self.offsets[choice[state] + 1] - self.offsets[choice[state]]
        indexes = zeros("i", self.states + 1), zeros("i", pairs + 1), zeros("i", cells)
        own: Sweeper = Sweeper(*indexes, zeros("d", cells), zeros("d", pairs), self.discount)
        pairs = cells = 0
        for state in range(self.states):
            pair: Size = choice[state]
            if pair >= 0:
                for at in range(self.offsets[pair], self.offsets[pair + 1]):
                    own.targets[cells], own.chances[cells] = self.targets[at], self.chances[at]
                    cells += 1
                own.rewards[pairs] = self.rewards[pair]
                pairs += 1
                own.offsets[pairs] = cells
            own.first[state + 1] = pairs
        return own

    def ending(self):
        """A policy under which rewards stop, and each state's least number of steps until they can, or -1 if never.

        At 0 steps are the *restful* states: the largest set whose members have no action, or one with no reward that
        stays within the set.
        """
        states: Size = self.states
        cells: Size = self.offsets[self.pairs]
        policy, distances = array("i", [-1]) * states, zeros("i", states)
        space = zeros("i", 3 * states + 2 + 2 * self.pairs + cells)
        choice = cast(p_int, address_of(policy))
        distance = cast(p_int, address_of(distances))
        queue = cast(p_int, address_of(space))
        restful_pairs: p_int = queue + states
        arrivals: p_int = restful_pairs + states
        owner: p_int = arrivals + states + 2
        restful: p_int = owner + self.pairs
        source: p_int = restful + self.pairs
        state: Size
        pair: Size
        at: Size

        for at in range(cells):
            arrivals[self.targets[at] + 2] += 1
        for state in range(states):
            arrivals[state + 2] += arrivals[state + 1]
        done: Size = 0
        queued: Size = 0
        for state in range(states):
            for pair in range(self.first[state], self.first[state + 1]):
                owner[pair], restful[pair] = state, self.rewards[pair] == 0
                restful_pairs[state] += restful[pair]
                for at in range(self.offsets[pair], self.offsets[pair + 1]):
                    source[arrivals[self.targets[at] + 1]] = pair
                    arrivals[self.targets[at] + 1] += 1
            if self.first[state] < self.first[state + 1] and not restful_pairs[state]:
                queue[queued] = state
                queued += 1
        while done < queued:
            distance[queue[done]] = -1
            for at in range(arrivals[queue[done]], arrivals[queue[done] + 1]):
                if restful[source[at]]:
                    restful[source[at]] = 0
                    state = owner[source[at]]
                    restful_pairs[state] -= 1
                    if not restful_pairs[state]:
                        queue[queued] = state
                        queued += 1
            done += 1

        done = queued = 0
        for state in range(states):
            if distance[state] == 0:
                queue[queued] = state
                queued += 1
        while done < queued:
            for at in range(arrivals[queue[done]], arrivals[queue[done] + 1]):
                state = owner[source[at]]
                if distance[state] < 0:
                    distance[state] = distance[queue[done]] + 1
                    queue[queued] = state
                    queued += 1
            done += 1

        # Any pair that can get nearer would end in time, but one that mostly drifts away takes too long for floats.
        for state in range(states):
            least: double = INFINITY
            for pair in range(self.first[state], self.first[state + 1]):
                mean: double = 0
                suits: bint = restful[pair]
                for at in range(self.offsets[pair], self.offsets[pair + 1]):
                    mean += self.chances[at] * distance[self.targets[at]]
                    suits |= distance[self.targets[at]] < distance[state]
                if suits and mean < least:
                    least, choice[state] = mean, pair
        return policy, distances
