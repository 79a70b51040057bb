"""A model's score on a table, and cross-validation."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, wait
from dataclasses import replace
from typing import Any, NamedTuple

import numpy

from reasoner.core import views
from reasoner.core.errors import ReasonerError, counted
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.views import Line, Series
from reasoner.learning.learner import Learner, check_range
from reasoner.learning.multilabel import MultiLabel
from reasoner.learning.neurons import Neurons
from reasoner.learning.results import MOST_SHOWN, CrossValidation, Evaluation
from reasoner.learning.tables import DataError, Table, as_table, some, text_of

Model = Learner | MultiLabel | Neurons
Target = str | int | Sequence[str | int] | None
# The right labels and those given. There is one of each, unless the model is multi-label.
Pair = tuple[tuple[str, ...], tuple[str, ...]]
Job = tuple[Learner | MultiLabel, Table, Target, Any]


class Outcome(NamedTuple):
    """How often each (right, given) pair of labels came up."""

    pairs: Counter[Pair]
    notes: list[str]

    @property
    def accuracy(self) -> float:
        return sum(count for (right, given), count in self.pairs.items() if right == given) / self.pairs.total()


def target_in(table: Table, model: Model, target: Target) -> list[str]:
    """The column that the model was learned for. Where either table has no names, it is the one in the same place."""
    if target is not None:
        return [table[name].name for name in ([target] if isinstance(target, str | int) else target)]
    if isinstance(model, Neurons):
        if not (others := [name for name in table.names if name not in model.columns]):
            raise DataError("the table has no column for the right answers")
        return [name for name in others if name == model.units[-1].name] or others[-1:]
    if isinstance(model, MultiLabel):
        return [table[name].name for name in model.targets_]
    if not (model.inputs.named and table.named) and len(table.columns) == len(model.inputs.columns) + 1:
        return [table.names[model.place_]]
    return [table[model.target_].name]


def outcome(model: Model, table: Table, target: Target, limits: Limits) -> Outcome:
    """Classify a table's rows, and tally the answers against its target."""
    targets = target_in(table, model, target)
    if len(targets) != 1 and not (targets and isinstance(model, MultiLabel)):
        raise ReasonerError(f"`target` names {len(targets)} columns, and this model needs one")
    notes: list[str] = []
    inputs = table.without(*targets)
    if isinstance(model, MultiLabel):
        marks = model.marks(table, targets), model.given(inputs, limits)
        sides = [
            [tuple(sorted(name for name, own in side.items() if own[row])) for row in range(table.size)]
            for side in marks
        ]
        return Outcome(Counter(zip(*sides, strict=True)), notes)
    rights, values = table[targets[0]].as_text()
    if (known := rights >= 0).sum() < table.size:
        notes.append(f"rows with no `{targets[0]}` were left out")
        inputs, rights = inputs.take(numpy.flatnonzero(known)), rights[known]
    givens, labels = model.answers(inputs, limits)
    if (positive := getattr(model, "positive", None)) is not None and f"not {text_of(positive)}" in labels:
        values = [value if value == labels[0] else labels[1] for value in values]
    keys, counts = numpy.unique(rights.astype(numpy.int64) * len(labels) + givens, return_counts=True)
    pairs: Counter[Pair] = Counter()
    for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
        pairs[(values[key // len(labels)],), (labels[key % len(labels)],)] += count
    strangers = sorted({right for (right,), _ in pairs} - set(labels))
    if strangers and not isinstance(model, Neurons):
        notes.append(f"training never met the class {some(strangers, 6)}: it met {some(labels, 6)}")
    return Outcome(pairs, notes)


def measures(found: Outcome) -> dict[str, Any]:
    """Accuracy, precision, recall, F1 and the confusion matrix."""
    if not found.pairs:
        raise DataError("there are no rows with a class to score")
    names = {side: ", ".join(side) or "(none)" for side in sorted({side for pair in found.pairs for side in pair})}
    confusion = {name: dict.fromkeys(names.values(), 0) if len(names) <= 100 else {} for name in names.values()}
    rights: Counter[str] = Counter()
    givens: Counter[str] = Counter()
    hits: Counter[str] = Counter()
    for (right, given), count in found.pairs.items():
        confusion[names[right]][names[given]] = count
        for counter, own in (rights, right), (givens, given), (hits, set(right) & set(given)):
            counter.update(dict.fromkeys(own, count))
    labels = sorted(rights + givens)
    f1 = {label: 2 * hits[label] / (rights[label] + givens[label]) for label in labels}
    return {
        "status": "yes",
        "accuracy": found.accuracy,
        "rows": found.pairs.total(),
        "confusion": confusion,
        "precision": {label: hits[label] / max(1, givens[label]) for label in labels},
        "recall": {label: hits[label] / max(1, rights[label]) for label in labels},
        "f1": f1,
        "macro_f1": math.fsum(f1.values()) / max(1, len(f1)),
        "notes": found.notes,
    }


def mistakes(found: Outcome) -> list[views.View]:
    rows = [
        (", ".join(right), ", ".join(given), str(n))
        for (right, given), n in found.pairs.most_common()
        if right != given
    ]
    return [views.Table(("right", "given", "count"), rows[:MOST_SHOWN], "The commonest mistakes")] if rows else []


@entry_point
def evaluate(
    model: Model,
    table: Any,
    target: Target = None,
    *,
    explain: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Evaluation:
    """Score a learned model on a table whose classes are known."""
    limits = limits_for(timeout, limits)
    found = outcome(model, as_table(table), target, limits)
    return Evaluation(**measures(found), explanation=mistakes(found) if explain else ())


def fold(learner: Any, table: Table, target: Target, tested: Any, limits: Limits) -> Outcome:
    """The model is made afresh from the rows that are not `tested`, and sees no others until it is finished."""
    model, training = replace(learner), table.take(numpy.flatnonzero(~tested))
    learned = model.learn(training, target, limits=limits)
    found = outcome(model, table.take(numpy.flatnonzero(tested)), target, limits)
    unclean = ["some folds had no clean pass"] * (learned.status == "unknown")
    return Outcome(
        found.pairs, [*(note for note in learned.notes if not note.startswith("left out")), *unclean, *found.notes]
    )


def distant_fold(job: Job, seconds: float | None, memory: int) -> Outcome:
    """Another machine's clock is not ours, so it is told how long is left."""
    return fold(*job, limits=Limits(seconds, memory=memory))


def shared_out(executor: Executor, jobs: Iterator[Job], limits: Limits) -> list[Outcome]:
    futures = []
    try:
        for job in jobs:
            limits.poll()
            seconds = None if limits.timeout is None else max(0, limits.deadline - time.monotonic())
            futures.append(executor.submit(distant_fold, job, seconds, limits.memory))
        while wait(futures, 0.05).not_done:
            limits.poll()
        limits.poll()
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


@entry_point
def crossvalidate(
    learner: Learner | MultiLabel,
    table: Any,
    target: Target = None,
    *,
    folds: int = 5,
    seed: int | None = None,
    executor: Executor | None = None,
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> CrossValidation:
    """Score a learner by k-fold cross-validation: on each fold, having learned from the others.

    A row's fold is its number modulo `folds`. With a `seed`, the rows are shuffled first.
    """
    limits = limits_for(timeout, limits)
    table = as_table(table)
    check_range("folds", folds, 2)
    check_range("seed", seed, 0)
    if folds > table.size:
        raise DataError(f"{folds:,} folds need as many rows, and the table has {counted(table.size, 'row')}")
    numbers = numpy.arange(table.size) if seed is None else numpy.random.default_rng(seed).permutation(table.size)
    target, own = len(table.columns) if target is None else target, numbers % folds
    jobs = ((learner, table, target, own == number) for number in range(folds))
    each = shared_out(executor, jobs, limits) if executor else [fold(*job, limits) for job in jobs]
    whole = Outcome(Counter(), list(dict.fromkeys(note for found in each for note in found.notes))[:MOST_SHOWN])
    for found in each:
        whole.pairs.update(found.pairs)
    accuracies = [found.accuracy for found in each if found.pairs]
    picture = Series([Line("accuracy", range(1, len(accuracies) + 1), accuracies, False)], "fold", "accuracy")
    return CrossValidation(
        **measures(whole), folds=accuracies, explanation=mistakes(whole) if explain else (), pictures=[picture] * draw
    )
