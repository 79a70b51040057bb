"""A decision tree's working, as a tutor would write it."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy

from reasoner.core import views
from reasoner.core.views import Step, Steps, Text, View
from reasoner.learning._trees import END, FIRST, START, TESTED, Grower
from reasoner.learning.results import MOST_SHOWN, shown
from reasoner.learning.tables import MISSING, Array, Table

if TYPE_CHECKING:
    from reasoner.learning.trees import DecisionTree

# The gains are recorded for this many nodes, from the root down.
EXPLAINED_NODES = 150
SCORES = {"corrected": "corrected for chance", "gain_ratio": "gain ratio"}


def entropy(counts: Array) -> float:
    """−Σ p log₂ p, in bits, for the shares that these counts make."""
    total = int(counts.sum())
    return math.fsum(count / total * math.log2(total / count) for count in counts.tolist() if count)


def places(tree: "DecisionTree", grower: Grower) -> dict[int, str]:
    """The tests that lead to each of the first nodes that were split."""
    nodes = numpy.asarray(grower.nodes)
    paths, found = {0: ""}, {}
    for node in range(min(grower.count, EXPLAINED_NODES)):
        if (tested := int(nodes[node, TESTED])) >= 0:
            found[node] = paths[node] or "the root"
            for value, child, _, negated in tree.branches(node, nodes):
                if child is not None:
                    test = tree.test_text(tested, grower.thresholds[node], value, negated)
                    paths[child] = f"{paths[node]}, {test}" if node else test
    return found


def counts_at(tree: "DecisionTree", grower: Grower, labels: Array, node: int) -> Array:
    rows = numpy.asarray(grower.rows)[grower.nodes[node, START] : grower.nodes[node, END]]
    return numpy.bincount(labels[rows], minlength=len(tree.labels_))


def candidate(tree: "DecisionTree", tested: int, cut: float) -> str:
    """The test that an attribute's gain is for. `cut` is a threshold, one value's slot, or NaN for all its values."""
    own = tree.inputs.used[tested]
    if math.isnan(cut):
        return own.name
    value = "≤" if own.role == "number" else next(value for value, slot in own.slots.items() if slot == cut)
    return tree.test_text(tested, cut, value)


def growth(tree: "DecisionTree", grower: Grower, labels: Array, records: Array, criterion: str) -> list[View]:
    """The gains at each node that was split."""
    working: list[View] = []
    for node, place in places(tree, grower).items():
        counts = counts_at(tree, grower, labels, node)
        before, rows = entropy(counts), []
        for at, (gain, threshold, score) in enumerate(records[node].tolist()):
            if not math.isnan(gain):
                name = candidate(tree, at, threshold)
                figures = [max(0, before - gain), gain, *[score] * (criterion in SCORES)]
                rows.append((name, *(f"{x:.3f}" for x in figures), "← split" * (at == grower.nodes[node, TESTED])))
        columns = "attribute", "entropy left", "gain", *([SCORES[criterion]] if criterion in SCORES else ()), ""
        working.append(views.Table(columns, rows, f"At {place}: {tree.tally(counts)}; entropy {before:.3f}"))
    if grower.count > EXPLAINED_NODES:
        working.append(
            Text(f"… The tree grew to {grower.count:,} nodes. The working covers the first {EXPLAINED_NODES}.")
        )
    return working


def pruning(tree: "DecisionTree", grower: Grower, labels: Array, classes: int) -> list[View]:
    """The errors that decided whether each node was pruned."""
    rows = []
    for node, place in reversed(places(tree, grower).items()):
        counts = counts_at(tree, grower, labels, node)
        static, backed = grower.errors[node, 0], grower.errors[node, 1]
        exact = Fraction(int(counts.sum() - counts.max()) + classes - 1, int(counts.sum()) + classes)
        nearest = Fraction(backed).limit_denominator(10_000)
        below = f"{nearest} = " * (abs(nearest - backed) < 1e-14) + f"{backed:.3f}"
        decision = "keep" if grower.keeps(node) else "prune"
        decision += ": it gains no more than chance would" * (grower.savings[node] <= 0 and backed < static)
        rows.append((place, tree.tally(counts), f"{shown(exact)} = {static:.3f}", below, decision))
    formula = f"(N − n + {classes - 1}) / (N + {classes})"
    title = f"Pruning, upward: a leaf of N rows, n of them in its majority, has the error {formula}"
    return [views.Table(("at", "rows", "as a leaf", "backed up", ""), rows, title)] if rows else []


def route(tree: "DecisionTree", example: Table, end: int) -> Steps:
    """The tests that take an example down to its leaf."""
    inner = numpy.flatnonzero(tree.nodes_[:, TESTED] >= 0)
    path = [end]
    while path[-1]:
        path.append(int(inner[tree.nodes_[inner, FIRST].searchsorted(path[-1], "right") - 1]))
    steps = []
    for node, following in zip(path[::-1], [*path[-2::-1], None], strict=True):
        if (tested := int(tree.nodes_[node, TESTED])) < 0:
            break
        name = tree.inputs.used[tested].name
        given = example[name].texts()[0]
        if following is None:
            steps.append(Step(f"{name} = {given}", "no example had this value here, so the majority decides"))
            break
        value, _, _, negated = next(branch for branch in tree.branches(node) if branch.child == following)
        reason = (
            f"{name} is missing, and goes this way"
            if given == MISSING != value
            else tree.tally(tree.counts_[following])
        )
        steps.append(Step(tree.test_text(tested, tree.thresholds_[node], value, negated), reason))
    return Steps([*steps, Step(f"{tree.target_} = {tree.majority(end)}", tree.tally(tree.counts_[end]))])


def remainders(tree: "DecisionTree", table: Table, names: Sequence[str], thresholds: Mapping[str, float]) -> list[View]:
    """The class counts and entropy of each branch of each attribute."""
    numbers = {label: number for number, label in enumerate(tree.labels_)}
    labels = numpy.array([numbers[label] for label in table[tree.target_].texts()])
    rows = []
    for name in names:
        column = table[name]
        if name in thresholds:
            sides = {"≤": column.cells <= thresholds[name], ">": column.cells > thresholds[name]}
            groups = {f"{sign} {thresholds[name]:.12g}": chosen for sign, chosen in sides.items()}
        else:
            codes, values = column.as_text()
            groups = {f"= {value}": codes == values.index(value) for value in column.distinct()[:MOST_SHOWN]}
        for test, chosen in (groups | {f"= {MISSING}": ~column.known()}).items():
            if (counts := numpy.bincount(labels[chosen], minlength=len(numbers))).any():
                rows.append(
                    (f"{name} {test}", tree.tally(counts), f"{counts.sum()}/{table.size}", f"{entropy(counts):.3f}")
                )
    return [views.Table(("branch", "rows", "share", "entropy"), rows, f"All rows: {tree.tally(tree.counts_[0])}")]
