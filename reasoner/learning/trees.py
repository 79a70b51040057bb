"""Decision trees: branches for a category's values, a threshold for each number, and pruning by Laplace's error."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy

from reasoner.core.errors import counted
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import check_fields, entry_point
from reasoner.core.views import Picture, Text, Tree
from reasoner.learning._sums import highest
from reasoner.learning._trees import CHILDREN, OTHERS, TESTED, VALUE, Criterion, Grower, descend
from reasoner.learning.inputs import ABSENT, Encoded, Inputs, choose_inputs
from reasoner.learning.learner import COURSE_ROWS, Learner, check_range
from reasoner.learning.results import Gains
from reasoner.learning.tables import MISSING, Array, DataError, Table, as_table
from reasoner.learning.tree_working import EXPLAINED_NODES, entropy, growth, pruning, remainders, route

CRITERIA = {"gain": Criterion.GAIN, "corrected": Criterion.CORRECTED, "gain_ratio": Criterion.GAIN_RATIO}
# An attribute with more values than this has its gain corrected for chance.
FEW_VALUES = 10
# Of a printed tree.
SHOWN_NODES = 100


class Branch(NamedTuple):
    """An edge from a node to a child.

    `value` is a categorical one, or for a number `≤` or `>`. A value that no row had there has no `child`. A `negated`
    branch takes every value but this one.
    """

    value: str
    child: int | None
    takes_missing: bool
    negated: bool = False


@dataclass(eq=False, kw_only=True)
class DecisionTree(Learner):
    """A decision tree, learned by ID3 and pruned.

    The criterion is plain `gain` for a table of up to 100 rows, and `corrected` for a larger one. A `corrected` tree
    has `binary` splits, which ask whether a column has one value, and leave enough rows on each side to learn from.
    """

    method = "tree"
    arrays = {"nodes_": numpy.int32, "thresholds_": float, "counts_": numpy.int32}
    prune: bool = True
    criterion: Literal["gain", "corrected", "gain_ratio"] | None = None
    depth: int | None = None
    split: Literal["multiway", "binary"] | None = None

    def choose(self, table: Table, notes: list[str]) -> Inputs:
        return choose_inputs(table.dense(), notes, reads="never")

    def sources(self) -> Array:
        places = {own.name: at for at, own in enumerate(self.inputs.numeric)}
        places |= {own.name: ~at for at, own in enumerate(self.inputs.categorical)}
        return numpy.array([places[own.name] for own in self.inputs.used], numpy.int32)

    def train(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        check_range("depth", self.depth, 0)
        check_fields(self)
        inputs, sources = self.inputs, self.sources()
        rows = inputs.encode(table, limits, learning=True)
        criterion = self.criterion or ("gain" if table.size <= COURSE_ROWS else "corrected")
        many = bytes(own.role == "number" or len(own.slots) > FEW_VALUES for own in inputs.used)
        grower = Grower(rows.numbers, rows.codes, sources, many, labels, len(self.labels_), inputs.size, limits)
        records = numpy.full((EXPLAINED_NODES if explain else 1, len(sources), 3), math.nan)
        binary = self.split == "binary" if self.split else criterion == "corrected"
        deepest = table.size if self.depth is None else min(self.depth, table.size)
        grower.grow(CRITERIA[criterion], binary, deepest, records, limits)
        self.root_: Array = records[0]
        # With many classes, Laplace's k makes a small pure leaf look almost always wrong, and good branches are cut.
        # The corrected tree counts two outcomes: right and wrong.
        classes = 2 if criterion == "corrected" else max(2, len(self.labels_))
        # Choosing among more attributes also finds more by chance, so each test has a price in bits.
        price = math.log2(len(sources) or 1) / 2 if criterion == "corrected" else -math.inf
        self.nodes_, self.thresholds_, self.counts_ = grower.finish(self.prune, classes, price, limits)
        if self.prune and table.size <= COURSE_ROWS and grower.count > len(self.nodes_):
            self.notes_.append("the tree was pruned: `prune = false` gives ID3's whole tree")
        if not explain:
            return {}
        working = growth(self, grower, labels, records, criterion)
        return {"explanation": [*working, *(pruning(self, grower, labels, classes) if self.prune else ())]}

    def is_sound(self) -> bool:
        nodes, inputs = self.nodes_, self.inputs
        size = len(nodes)
        if not size or (nodes.shape, self.thresholds_.shape, self.counts_.shape) != (
            (size, 5),
            (size,),
            (size, len(self.labels_)),
        ):
            return False
        inner = numpy.flatnonzero(nodes[:, TESTED] >= 0)
        tested, first, children, _, fallback = nodes[inner].astype(int).T
        if inputs.sparse or inputs.textual or (tested >= len(inputs.used)).any() or self.counts_.sum(1).min() <= 0:
            return False
        adjacent = (first == 1 + children.cumsum() - children) & (first > inner)
        branching = (0 <= fallback) & (fallback < children) & ((self.sources()[tested] < 0) | (children == 2))
        if not (adjacent & branching).all() or children.sum() != size - 1:
            return False
        # A test of one value has two children, and names a value that its column has.
        last = first + children - 1
        return all(
            children[at] == 2 and nodes[first[at], VALUE] in inputs.used[tested[at]].slots.values()
            for at in numpy.flatnonzero(nodes[last, VALUE] == OTHERS)
        )

    def ends(self, rows: Encoded, limits: Limits) -> Array:
        """The node at which each row comes to rest."""
        gaps = numpy.array([own.slots.get(MISSING, ABSENT) for own in self.inputs.categorical], numpy.int32)
        return descend(self.nodes_, self.thresholds_, self.sources(), gaps, rows.numbers, rows.codes, limits)

    def scores(self, rows: Encoded, limits: Limits) -> Array:
        return self.counts_.take(self.ends(rows, limits), axis=0).astype(float)

    def decide(self, rows: Encoded, limits: Limits) -> Array:
        if rows.codes.shape[1] < len(self.nodes_):
            return highest(self.scores(rows, limits))
        return highest(self.counts_.astype(float)).take(self.ends(rows, limits))

    def predict_proba(self, X: Any) -> Array:
        """The classes' shares at each row's leaf, in the order of `classes_`."""
        counts = self.sorted_scores(X)
        shares: Array = counts / counts.sum(1, keepdims=True)
        return shares

    def majority(self, node: int) -> str:
        """The commonest class among a node's rows."""
        return self.labels_[int(self.counts_[node].argmax())]

    def tally(self, counts: Array) -> str:
        parts = [f"{label}: {count:,}" for label, count in zip(self.labels_, counts.tolist(), strict=True) if count]
        return ", ".join(parts[:8]) + ", …" * (len(parts) > 8)

    def branches(self, node: int, nodes: Array | None = None) -> Iterator[Branch]:
        """Values that no row had are listed only if they are few."""
        nodes = self.nodes_ if nodes is None else nodes
        tested, first, count, _, fallback = nodes[node, :5].tolist()
        own = self.inputs.used[tested]
        if own.role == "number":
            yield from (Branch(sign, first + at, at == fallback) for at, sign in enumerate("≤>"))
            return
        children = {slot: first + at for at, slot in enumerate(nodes[first : first + count, VALUE].tolist())}
        missing = children.get(own.slots.get(MISSING, ABSENT), first + fallback)
        if OTHERS in children:
            value = next(value for value, slot in own.slots.items() if slot in children)
            yield from (Branch(value, child, child == missing, child > first) for child in (first, first + 1))
            return
        for value, slot in own.slots.items():
            if slot in children or (len(own.slots) <= FEW_VALUES and value != MISSING):
                yield Branch(value, children.get(slot), children.get(slot) == missing)

    def test_text(self, tested: int, threshold: float, value: str, negated: bool = False) -> str:
        own = self.inputs.used[tested]
        if own.role != "number":
            return f"{own.name} {'≠' if negated else '='} {value}"
        if threshold == math.inf:
            return f"{own.name} {'≠' if value == '≤' else '='} {MISSING}"
        return f"{own.name} {value} {threshold:.12g}"

    def view(self, most: int = SHOWN_NODES) -> Tree:
        """The first nodes, level by level."""
        top: list[Tree] = []
        pending: list[tuple[list[Tree], str, int | None, int]] = [(top, "", 0, 0)]
        for siblings, test, node, parent in pending:
            children: list[Tree] = []
            tested = -1 if node is None else int(self.nodes_[node, TESTED])
            note = "no examples" if node is None else self.tally(self.counts_[node])
            if node is None or tested < 0:
                outcome = self.majority(parent if node is None else node)
            else:
                outcome = self.inputs.used[tested].name + "?"
                if len(pending) + self.nodes_[node, CHILDREN] > most:
                    outcome += " …"
                else:
                    for value, child, _, negated in self.branches(node):
                        below = self.test_text(tested, self.thresholds_[node], value, negated)
                        pending.append((children, below, child, node))
            siblings.append(Tree(outcome, children, note, test))
        return top[0]

    def pictures(self) -> list[Picture]:
        return [self.view()]

    def describe(self) -> dict[str, Any]:
        leaves = int((self.nodes_[:, TESTED] < 0).sum())
        view, size = self.view(), f"{leaves:,} {'leaf' if leaves == 1 else 'leaves'}"
        return {"tree": view, "description": [view, Text(f"{size}, from {counted(int(self.counts_[0].sum()), 'row')}")]}

    def details(self, rows: Encoded, example: Table, explain: bool, limits: Limits) -> dict[str, Any]:
        end = int(self.ends(rows, limits)[0])
        counts = dict(zip(self.labels_, self.counts_[end].tolist(), strict=True))
        total = sum(counts.values())
        found = {"scores": counts, "distribution": {label: count / total for label, count in counts.items()}}
        if not explain:
            return found
        return found | {"explanation": [route(self, example, end)]}


@entry_point
def gains(
    table: Any,
    target: str | int | None = None,
    given: Mapping[str, Any] | None = None,
    *,
    explain: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Gains:
    """Each attribute's information gain, among the rows that have the `given` values."""
    limits = limits_for(timeout, limits)
    table = as_table(table)
    target = table[len(table.columns) if target is None else target].name
    notes: list[str] = []
    # What is an identifier is judged on the whole table: among a few rows, any attribute may differ in each.
    whole = choose_inputs(table.without(target), notes, reads="never")

    class Stump(DecisionTree):
        def choose(self, table: Table, notes: list[str]) -> Inputs:
            return whole

    if not (part := table.where(given or {})).size:
        raise DataError("no row has these values" if given else "the table has no rows")
    stump = Stump(prune=False, criterion="gain", depth=1)
    stump.start(part.without(target), part[target], False, limits)
    fixed = {table[name].name for name in given or ()}
    records = {
        own.name: record for own, record in zip(whole.used, stump.root_.tolist(), strict=True) if own.name not in fixed
    }
    thresholds = {name: record[1] for name, record in records.items() if math.isfinite(record[1])}
    working = []
    if explain:
        working = remainders(stump, part.take(numpy.flatnonzero(part[target].known())), list(records), thresholds)
    return Gains(
        status="yes",
        entropy=entropy(stump.counts_[0]),
        gains={name: record[0] if record[0] > 1e-12 else 0.0 for name, record in records.items()},
        thresholds=thresholds,
        notes=[*notes, *stump.notes_],
        explanation=working,
    )
