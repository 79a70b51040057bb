"""Fits the networks that choose the prover's clauses, and writes `reasoner/logic/weights.py`.

OPENBLAS_NUM_THREADS=1 python -m benchmarks.trainer LESSONS.pickle [--mptp FOLDER] [--rounds N]

It learns from the shared TPTP problems, and the half of `more_bushy.txt` that `benchmarks/prover.py` does not report
on. In a round each is searched by strategies drawn at random, and each search that finds a proof becomes a lesson: its
clauses, with those of the proof marked. The networks are then fitted so that a clause of the proof outranks the clauses
that it had to compete with. Lessons are kept in LESSONS for a later call to go on from.

The problems are dealt into folds, and network n never sees fold n. That makes the networks differ, and lets `tuner.py`
try each problem with one to which it is new. Run the tuner afterwards.
"""

import argparse
import os
import pickle
import random
import zlib
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.prover import DATA, mizar_problems, shared_problems
from reasoner.core.files import InputFile
from reasoner.core.limits import Limits
from reasoner.formats.tptp import read_tptp
from reasoner.logic import weights
from reasoner.logic._guidance import SHAPE
from reasoner.logic._ordering import Abstention, Boldness, Selection
from reasoner.logic._saturation import Preference, Saturation, Splitting
from reasoner.logic.prover import negation_of
from reasoner.logic.relevance import symbols_of
from reasoner.logic.search import Problem, Refuted, Turns
from reasoner.logic.strategies import LEARNED, Queue, Strategy, oldest
from reasoner.syntax.formulas import And, joined

HIDDEN, FEATURES = SHAPE
# A lesson keeps this many of the useless clauses that were chosen, and as many of those that were not.
SAMPLE = 150
# A search with fewer useless clauses than this would have succeeded in any order.
TRIVIAL = 30
FOLDS, LESSONS_A_PROBLEM = 6, 24
# In a round, a problem gets this many searches with this much work, or is left after half as many proofs.
ATTEMPTS, WORK = 6, 5_000_000
STEPS, BATCH, LEARNING_RATE, DECAY = 4000, 16, 0.004, 0.3
# A Mizar problem is also searched once a round with up to this many premises of the others, to learn to ignore them.
DISTRACTIONS = 10, 30, 100, 250
# A proof needs all its clauses, so one counts for more if it is outranked by more: as their number to this power.
EMPHASIS = 0.25
# The largest weight of a layer becomes this integer.
LARGEST_WEIGHT = 8000
# The settings of a strategy, to be drawn from.
CHOICES = {
    "selection": [own for own in Selection if own not in (Selection.NOTHING, Selection.LINEAR)],
    "abstention": [*Abstention, Abstention.LARGER_HEAD],
    "boldness": [*Boldness, Boldness.CAUTIOUS],
    "looks_ahead": [False, True],
    "inputs_first": [False, True],
    "precedence": ["rarity", "arity", "unary", "frequency", "goal", "order", "invented", "distance", "nearness"],
    "weights": ["equal", "arity", "rarity"],
    "by_paths": [False, True],
    "by_predicate": [False, True],
    "variable_costs": [(3, 3), (5, 5), (10, 5), (10, 10), (20, 15)],
    "goal_symbol_cost": [2, 3, 5, 10],
    "goal_term_cost": [0, 5, 10],
    "distance_cost": [0, 2, 5, 10],
    "extensionality": [0, 4, 6, 6],
    "leeway": [0, 120, 150],
    "splitting": [*Splitting, Splitting.NEVER],
    "denies_first": [False, True, True],
}


class Lesson(NamedTuple):
    """The clauses of one search. Each of the `useless`, oldest first, stands for `shares` of them.

    Each of the `useful` was chosen when `rivals` of the useless had been made.
    """

    useful: np.ndarray
    rivals: np.ndarray
    useless: np.ndarray
    shares: np.ndarray


class Exercise(Problem):
    """A problem to learn from. Its proofs are not checked, which would only take time."""

    records = False

    def start(self, strategy):
        self.search = Saturation(self.census(strategy.reach), strategy, self.limits, self.records)
        return self.search

    def checked(self, proof):
        return Refuted(proof)

    def refutation(self, strategy, work):
        """The steps of a proof, and the search that found them within this much work, or None."""
        outcome = next(Turns({self.saturate(strategy, work): 1}).outcomes(work), None)
        search, self.search = self.search, None
        self.memory.clear()
        return (outcome.proof, search) if isinstance(outcome, Refuted) else None

    def lesson(self, strategy, work, rng):
        """From a search with a learned queue, or None if it finds no proof."""
        self.records = True
        found = self.refutation(strategy, work)
        self.records = False
        if not found:
            return None
        proof, guide = found[0], found[1].guide
        # The names of cases are not in the search's clauses.
        symbols = len(self.census(strategy.reach).arities)
        wanted = {guide.fingerprint([own for own in step.clause if own[1][0] < symbols]) for step in proof}
        examples, seen, useful, chosen = guide.examples, set(), [], []
        for place, time in guide.choices:
            if (code := examples[place][0]) not in seen:
                seen.add(code)
                (useful if code in wanted else chosen).append((place, time))
        waiting = {code: place for place, (code, _) in enumerate(examples) if code not in seen and code not in wanted}
        useless = sorted(
            (place, len(group) / min(SAMPLE, len(group)))
            for group in ([place for place, _ in chosen], list(waiting.values()))
            for place in rng.sample(group, min(SAMPLE, len(group)))
        )

        def rows(pairs):
            return np.frombuffer(b"".join(examples[place][1] for place, _ in pairs), np.int16).reshape(-1, FEATURES)

        rivals = np.searchsorted([place for place, _ in useless], [time for _, time in useful])
        return Lesson(rows(useful), rivals, rows(useless), np.array([share for _, share in useless], np.float32))


def tuning_paths(mptp, count=None):
    paths = [path for path, has_refutation in shared_problems().items() if has_refutation]
    return paths + (mizar_problems(mptp, False, count) if mptp else [])


def premises_of(path):
    file = read_tptp(InputFile(str(path)), lambda *_: None)
    return [*file.premises, *([negation_of(joined(And, file.conjectures))] if file.conjectures else [])]


def fold_of(name):
    return zlib.crc32(name.encode()) % FOLDS


def random_queue(rng):
    costs = rng.random() < 0.7, rng.randint(1, 3), rng.randint(1, 3), rng.randint(0, 2)
    return Queue(rng.choice([1, 2, 4]), rng.choice(list(Preference)), *map(int, costs))


def random_strategy(rng):
    """With a learned queue, the oldest clauses, and perhaps more."""
    others = [random_queue(rng) for _ in range(rng.choice([0, 1, 1, 2]))]
    if rng.random() < 0.3:
        others.append(Queue(rng.choice([2, 4]), rng.choice(list(Preference)[1:]), LEARNED))
    queues = Queue(rng.choice([4, 8, 12]), Preference.NONE, LEARNED), *others, oldest()
    return Strategy(queues, **{name: rng.choice(values) for name, values in CHOICES.items()})


def gradient(lesson, useful, useless):
    """For each clause's merit, the slope of the loss: the mean of −log(a useful clause's softmax among its rivals)."""
    top = useless.max()
    mass = lesson.shares * np.exp(useless - top)
    rivals = np.concatenate([[0], np.cumsum(mass)])[lesson.rivals]
    own = np.exp(np.clip(useful - top, -50, 50))
    importance = (1 + rivals / own) ** EMPHASIS
    pull = importance / importance.sum() / (own + rivals)
    later = np.cumsum(np.bincount(lesson.rivals, pull, len(mass) + 1)[::-1])[::-1][1:]
    return np.concatenate([-rivals * pull, mass * later]).astype(np.float32)


def fit(lessons, seed, steps=STEPS):
    """The two layers, by AdamW. `lessons` has a list for each problem, and each problem counts alike."""
    rng = np.random.default_rng(seed)
    lessons = [kept for own in lessons if (kept := [x for x in own if x.shares.sum() >= TRIVIAL and len(x.useful)])]
    rows = np.concatenate([own[0].useless for own in lessons]).astype(np.float32)
    mean, spread = rows.mean(0), rows.std(0) + 4
    # The last feature is a constant, which serves as the bias.
    mean[-1], spread[-1] = 0, rows[0, -1]
    layers = [rng.normal(0, scale, shape).astype(np.float32) for scale, shape in ((0.05, SHAPE), (0.1, HIDDEN))]
    moments = [[np.zeros_like(layer), np.zeros_like(layer)] for layer in layers]
    for step in range(1, steps + 1):
        batch = [
            own[rng.integers(len(own))] for own in map(lessons.__getitem__, rng.integers(len(lessons), size=BATCH))
        ]
        parts = [part for lesson in batch for part in (lesson.useful, lesson.useless)]
        inputs = (np.concatenate(parts) - mean) / spread
        hidden = np.maximum(inputs @ layers[0].T, 0)
        merits = np.split(hidden @ layers[1], np.cumsum([len(part) for part in parts]))
        slope = np.concatenate([gradient(x, *merits[2 * at : 2 * at + 2]) for at, x in enumerate(batch)])
        slopes = ((hidden > 0) * slope[:, None]).T @ inputs * layers[1][:, None], slope @ hidden
        rate = LEARNING_RATE * min(1, 2 - 2 * step / steps)
        for layer, change, (first, second) in zip(layers, slopes, moments, strict=True):
            first += 0.1 * (change - first)
            second += 0.01 * (change**2 - second)
            layer -= rate * (first / (np.sqrt(second / (1 - 0.99**step)) + 1e-8) + DECAY * layer)
    first = layers[0] / spread
    first[:, -1] -= first @ mean / spread[-1]
    return first, layers[1]


def as_text(layers):
    """As `weights.py` has it: each layer in integers, row by row."""
    numbers = [round(float(x)) for layer in layers for x in (layer * LARGEST_WEIGHT / abs(layer).max()).flat]
    return "\n".join(" ".join(map(str, numbers[at : at + 20])) for at in range(0, len(numbers), 20))


def is_mizar(name):
    """Those are called article__theorem.p."""
    return "__" in name


def distracted(name, problem, library, rng):
    """The problem with more premises, which share a symbol with it. `library` has each with its symbols."""
    symbols = set().union(*[symbols_of(premise.formula) for premise in problem.premises])
    taken = {name.split("__")[1].removesuffix(".p"), *(premise.name for premise in problem.premises)}
    near = [premise for premise, own in library.values() if premise.name not in taken and own & symbols]
    return Exercise([*rng.sample(near, min(len(near), rng.choice(DISTRACTIONS))), *problem.premises], Limits())


def practise(problems, lessons, rng):
    """One round of searches. A problem keeps its latest lessons."""
    premises = [premise for name, problem in problems.items() if is_mizar(name) for premise in problem.premises]
    library = {premise.name: (premise, symbols_of(premise.formula)) for premise in premises if not premise.from_goal}

    def lesson_from(problem):
        return problem.lesson(random_strategy(rng)._replace(network=rng.randrange(len(weights.NETWORKS))), WORK, rng)

    for name, problem in problems.items():
        found = list(islice(filter(None, map(lesson_from, [problem] * ATTEMPTS)), ATTEMPTS // 2))
        if found and is_mizar(name) and (lesson := lesson_from(distracted(name, problem, library, rng))):
            found.append(lesson)
        if found:
            lessons[name] = [*lessons.get(name, ()), *found][-LESSONS_A_PROBLEM:]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path)
    parser.add_argument("--mptp", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    os.environ["TPTP"] = str(DATA)
    problems = {path.name: Exercise(premises_of(path), Limits()) for path in tuning_paths(given.mptp)}
    lessons = pickle.loads(given.lessons.read_bytes()) if given.lessons.exists() else {}
    rng = random.Random(sum(map(len, lessons.values())))
    for _ in range(given.rounds):
        practise(problems, lessons, rng)
        given.lessons.write_bytes(pickle.dumps(lessons))
        for fold in range(FOLDS):
            seen = [own for name, own in lessons.items() if fold_of(name) != fold]
            weights.NETWORKS[fold : fold + 1] = [as_text(fit(seen, rng.getrandbits(32)))]
        texts = "".join(f'    """\n{text}\n""",\n' for text in weights.NETWORKS)
        Path(weights.__file__).write_text(f'"""{weights.__doc__}"""\n\nNETWORKS = [\n{texts}]\n')
        print(f"{len(lessons)} of {len(problems)} problems have a lesson", flush=True)


if __name__ == "__main__":
    main()
