"""Picks the prover's general strategies, for `reasoner/logic/schedules.py`.

python -m benchmarks.tuner RESULTS.pickle [--mptp FOLDER] [--count N] [--seconds S]

It tunes on the shared TPTP problems, and on the half of `more_bushy.txt` that `benchmarks/prover.py` does not report
on. Variants of the best strategies so far are tried on a few problems that are hard, and on all those if they do well.
Then a set is picked that covers most. Runs are measured in work, and kept in RESULTS for a later call to go on from.
"""

import argparse
import os
import pickle
import random
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.prover import DATA, mizar_problems, shared_problems
from reasoner.core.files import InputFile
from reasoner.core.limits import Limits
from reasoner.formats.tptp import read_tptp
from reasoner.logic._ordering import Selection
from reasoner.logic._saturation import Preference, Splitting
from reasoner.logic.prover import negation_of
from reasoner.logic.schedules import EQUATIONAL, GENERAL, schedule
from reasoner.logic.search import Problem, Refuted, Turns
from reasoner.logic.strategies import COMPLETE, Queue, Strategy, oldest
from reasoner.syntax.formulas import And, joined

# About what each strategy of a schedule gets in 2 s.
WORK, SCHEDULE_SIZE = 10_000_000, 16
# A problem that two of this many strategies solve is easy, and teaches nothing.
PROBES = 3
# A variant is tried on this many problems that have been solved, and goes on if it solves this many.
SAMPLE, PASS = 10, 3
# The chance that a strategy which solved a problem would fail on one like it. So a second solver is worth something.
DOUBT = 0.3
CHOICES = {
    "selection": [own for own in Selection if own not in (Selection.NOTHING, Selection.LINEAR)],
    "precedence": ["rarity", "arity", "unary", "frequency", "goal", "order"],
    "weights": ["equal", "arity", "rarity"],
    "by_paths": [False, True],
    "by_predicate": [False, True],
    "variable_costs": [(3, 3), (5, 5), (10, 5), (10, 10), (20, 15)],
    "goal_symbol_cost": [2, 3, 5, 10],
    "goal_term_cost": [0, 5, 10],
    "tolerance": [0, 0, 1.5, 3],
    "eliminates": [False, True],
    "extensionality": [0, 3, 4, 6],
    "leeway": [0, 100, 120, 150],
    "splitting": list(Splitting),
    "denies_first": [False, True],
    "distance_cost": [0, 2, 5, 10],
}


def read(path):
    file = read_tptp(InputFile(str(path)), lambda *_: None)
    return Problem(
        [*file.premises, *([negation_of(joined(And, file.conjectures))] if file.conjectures else [])], Limits()
    )


def random_queue(rng):
    costs = rng.random() < 0.7, rng.randint(1, 3), rng.randint(1, 3), rng.randint(0, 2)
    return Queue(rng.choice([1, 2, 4, 6, 10]), rng.choice(list(Preference)), *map(int, costs))


def variant(strategy, rng):
    """A few settings changed. Splitting changes a search most, so it is drawn more often."""
    names = rng.sample(list(CHOICES), 3) + ["splitting", "denies_first"] * (rng.random() < 0.6)
    strategy = strategy._replace(**{name: rng.choice(CHOICES[name]) for name in names})
    if rng.random() < 0.4:
        kept = [queue for queue in strategy.queues if queue.positive and rng.random() < 0.7][:4]
        strategy = strategy._replace(queues=(*kept, random_queue(rng), oldest()))
    return strategy if strategy.splitting else strategy._replace(denies_first=False)


class Tuner:
    """`runs` says, for a strategy and a problem's name, whether it finds a proof."""

    def __init__(self, paths, runs):
        self.runs, self.hard = runs, {}
        for path in paths:
            problem = read(path)
            if schedule(problem.useful) is not EQUATIONAL:
                self.hard[path.name] = problem
                if self.solves(COMPLETE, path.name) + sum(self.solves(own, path.name) for own in GENERAL[1:PROBES]) > 1:
                    del self.hard[path.name]

    def solves(self, strategy, name):
        if (strategy, name) not in self.runs:
            outcome = next(Turns({self.hard[name].saturate(strategy): 1}).outcomes(WORK), None)
            self.hard[name].memory.clear()
            self.runs[strategy, name] = isinstance(outcome, Refuted)
        return self.runs[strategy, name]

    def solved(self):
        """The hard problems that each strategy is known to solve."""
        found = {}
        for (strategy, name), proved in self.runs.items():
            if proved and name in self.hard:
                found.setdefault(strategy, set()).add(name)
        return found

    def picked(self):
        """The complete strategy, and then each time the one that adds most."""
        solved, worth, chosen = self.solved(), dict.fromkeys(self.hard, 1.0), []
        while len(chosen) < SCHEDULE_SIZE and solved:
            best = max(solved, key=lambda own: sum(worth[name] for name in solved[own])) if chosen else COMPLETE
            chosen.append(best)
            worth |= {name: worth[name] * DOUBT for name in solved.pop(best, ())}
        return chosen

    def improve(self, rng):
        candidate = variant(rng.choice(self.picked()), rng)
        known = sorted(set().union(*self.solved().values()))
        if sum(self.solves(candidate, name) for name in rng.sample(known, min(SAMPLE, len(known)))) >= PASS:
            for name in self.hard:
                self.solves(candidate, name)


def source(strategy):
    """A strategy as Python, with only what differs from the defaults."""

    def text(value):
        if isinstance(value, Queue):
            order, costs = (
                f"{value.turns}, {Preference(value.preference).name}",
                ("PLAIN", "GOAL_DIRECTED")[value.costs],
            )
            factors = f"{value.positive}, {value.negative}, {value.heaviest}"
            return f"Queue({order}, {costs}, {factors})" if value.positive else f"oldest({order})"
        return f"{type(value).__name__}.{value.name}" if isinstance(value, Selection | Splitting) else repr(value)

    if strategy == COMPLETE:
        return "COMPLETE"
    changed = [name for name, default in Strategy._field_defaults.items() if getattr(strategy, name) != default]
    settings = "".join(f", {name}={text(getattr(strategy, name))}" for name in changed)
    return f"Strategy(({', '.join(map(text, strategy.queues))}){settings})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--mptp", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seconds", type=float, default=600)
    given = parser.parse_args()
    os.environ["TPTP"], end = str(DATA), time.monotonic() + given.seconds
    paths = [path for path, has_refutation in shared_problems().items() if has_refutation]
    paths += mizar_problems(given.mptp, False, given.count) if given.mptp else []
    runs = pickle.loads(given.results.read_bytes()) if given.results.exists() else {}
    tuner, rng = Tuner(paths, runs), random.Random(len(runs))
    before = {name for strategy in GENERAL for name in tuner.hard if tuner.solves(strategy, name)}
    with suppress(KeyboardInterrupt):
        while time.monotonic() < end:
            given.results.write_bytes(pickle.dumps(runs))
            tuner.improve(rng)
    given.results.write_bytes(pickle.dumps(runs))
    solved = tuner.solved()
    after = set().union(*(solved.get(strategy, ()) for strategy in tuner.picked()))
    print(f"# Of {len(tuner.hard)} hard problems, the schedule solves {len(before)}, and this one {len(after)}.")
    print("GENERAL = (", *(f"    {source(strategy)}," for strategy in tuner.picked()), ")", sep="\n")


if __name__ == "__main__":
    main()
