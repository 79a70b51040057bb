"""Picks the prover's general strategies, for `reasoner/logic/schedules.py`.

python -m benchmarks.tuner RESULTS.pickle [--mptp FOLDER] [--count N] [--seconds S]

It tunes on the problems that `trainer.py` learns from, each with the network that has not seen it. Strategies are drawn
at random, or as variants of the best so far, and tried on the hard problems. Then a set is picked that covers most.
Runs are measured in work, and kept in RESULTS for a later call to go on from, as long as the networks are the same.
"""

import argparse
import os
import pickle
import random
import time
from contextlib import suppress
from enum import IntEnum
from pathlib import Path

from benchmarks.prover import DATA
from benchmarks.trainer import CHOICES, FOLDS, Exercise, fold_of, is_mizar, premises_of, random_strategy, tuning_paths
from reasoner.core.limits import Limits
from reasoner.logic._saturation import Preference
from reasoner.logic.schedules import EQUATIONAL, GENERAL, schedule
from reasoner.logic.strategies import COMPLETE, LEARNED

# About what each strategy of a schedule gets in 2 s.
WORK, SCHEDULE_SIZE = 8_000_000, 24
# A problem that all of this many strategies solve is easy, and teaches nothing.
PROBES = 5
# A strategy is first tried on this many problems, and goes on if it solves this many.
SAMPLE, PASS = 12, 4
# The chance that a strategy is also tried on a problem that none has solved.
HOPE = 0.15
# The chance that a strategy which solved a problem would fail on one like it. So a second solver is worth something.
DOUBT = 0.5
# Most of the hard problems are Mizar's, and so that it does not decide all, another counts as this many.
OTHER_WORTH = 2


def variant(strategy, rng):
    """A few settings changed, and perhaps the queues."""
    strategy = strategy._replace(**{name: rng.choice(CHOICES[name]) for name in rng.sample(list(CHOICES), 4)})
    if rng.random() < 0.4:
        strategy = strategy._replace(queues=random_strategy(rng).queues)
    return strategy


def plain(strategy):
    """Without the settings that make no difference to it."""
    idle = ["network"] + ([] if strategy.splitting else ["denies_first"])
    if all(queue.costs in (0, LEARNED) for queue in strategy.queues):
        idle += ["goal_symbol_cost", "goal_term_cost", "distance_cost"]
    if all(queue.costs == LEARNED or not queue.positive for queue in strategy.queues):
        idle += ["variable_costs"]
    return strategy._replace(**{name: strategy._field_defaults[name] for name in idle})


class Tuner:
    """`runs` says, for a strategy and a problem's name, after how much work it finds a proof, or None."""

    def __init__(self, problems, runs):
        self.runs, self.hard = runs, dict(problems)
        probes = [plain(random_strategy(random.Random(seed))) for seed in range(PROBES)]
        for name, problem in problems.items():
            if schedule(problem.useful) is EQUATIONAL or all(self.solves(own, name) for own in probes):
                del self.hard[name]

    def solves(self, strategy, name):
        if (strategy, name) not in self.runs:
            found = self.hard[name].refutation(strategy._replace(network=fold_of(name)), WORK)
            self.runs[strategy, name] = found and found[1].work
        return self.runs[strategy, name] is not None

    def solved(self):
        """The hard problems that each strategy is known to solve."""
        found = {}
        for (strategy, name), work in self.runs.items():
            if work is not None and name in self.hard:
                found.setdefault(strategy, set()).add(name)
        return found

    def picked(self):
        """The complete strategy, and then each time the one that adds most."""
        solved, chosen = self.solved(), []
        worth = {name: 1.0 if is_mizar(name) else OTHER_WORTH for name in self.hard}
        while len(chosen) < SCHEDULE_SIZE and solved:
            best = max(solved, key=lambda own: sum(worth[name] for name in solved[own])) if chosen else COMPLETE
            chosen.append(best)
            worth |= {name: worth[name] * DOUBT for name in solved.pop(best, ())}
        return chosen

    def attempt(self, strategy, rng):
        known = set().union(*self.solved().values())
        if sum(self.solves(strategy, name) for name in rng.sample(sorted(known), min(SAMPLE, len(known)))) >= PASS:
            for name in self.hard:
                if name in known or rng.random() < HOPE:
                    self.solves(strategy, name)

    def improve(self, rng):
        self.attempt(
            plain(variant(rng.choice(self.picked()), rng) if rng.random() < 0.6 else random_strategy(rng)), rng
        )


def queue_source(queue):
    order = f"{queue.turns}, {Preference(queue.preference).name}"
    if queue.costs == LEARNED:
        return f"Queue({order}, LEARNED)"
    factors = f"{('PLAIN', 'GOAL_DIRECTED')[queue.costs]}, {queue.positive}, {queue.negative}, {queue.heaviest}"
    return f"Queue({order}, {factors})" if queue.positive else f"oldest({order})".replace("1, NONE", "")


def source(strategy):
    """A strategy as Python, with only what differs from the defaults."""

    def text(value):
        return f"{type(value).__name__}.{value.name}" if isinstance(value, IntEnum) else repr(value)

    if strategy == COMPLETE:
        return "COMPLETE"
    changed = [name for name, default in strategy._field_defaults.items() if getattr(strategy, name) != default]
    settings = "".join(f", {name}={text(getattr(strategy, name))}" for name in changed)
    return f"Strategy(({', '.join(map(queue_source, strategy.queues))}){settings})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--mptp", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seconds", type=float, default=600)
    given = parser.parse_args()
    os.environ["TPTP"], end = str(DATA), time.monotonic() + given.seconds
    problems = {path.name: Exercise(premises_of(path), Limits()) for path in tuning_paths(given.mptp, given.count)}
    runs = pickle.loads(given.results.read_bytes()) if given.results.exists() else {}
    tuner, rng = Tuner(problems, runs), random.Random(len(runs))
    with suppress(KeyboardInterrupt):
        for strategy in GENERAL:
            tuner.attempt(plain(strategy), rng)
        while time.monotonic() < end:
            given.results.write_bytes(pickle.dumps(runs))
            tuner.improve(rng)
    given.results.write_bytes(pickle.dumps(runs))
    solved, picked = tuner.solved(), tuner.picked()
    before, after = (set().union(*(solved.get(plain(own), ()) for own in group)) for group in (GENERAL, picked))
    print(f"# Of {len(tuner.hard)} hard problems, the schedule solves {len(before)}, and this one {len(after)}.")
    picked = [own._replace(network=place % FOLDS) if own.is_guided else own for place, own in enumerate(picked)]
    print("GENERAL = (", *(f"    {source(strategy)}," for strategy in picked), ")", sep="\n")


if __name__ == "__main__":
    main()
