"""Rows that may each have several labels: a model is learned for each label, of whether it is there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy

from reasoner.core.errors import counted
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.views import Text, View
from reasoner.learning.learner import Learner, NotLearned
from reasoner.learning.results import Classified, Learned
from reasoner.learning.tables import Array, Column, DataError, Table, as_table, some, truth_of

# Each label costs a whole model.
MOST_LABELS = 1000


@dataclass(eq=False)
class MultiLabel:
    """A classifier that gives any number of labels (binary relevance).

    The labels are the columns that `target` lists, each true or false; or with a `separator`, one column's parts.

    For `fit`, `y` is a matrix of 0 and 1 with a column for each label.
    """

    learner: Learner
    separator: str | None = None

    def marks(self, table: Table, targets: Sequence[str]) -> dict[str, Array]:
        """For each label, whether each row has it."""
        if self.separator is None:
            found = {}
            for name in targets:
                codes, values = table[name].as_text()
                if odd := [value for value in table[name].distinct() if truth_of(value) is None]:
                    raise DataError(f"as one of several targets, `{name}` must be true or false, not `{odd[0]:.40}`")
                found[name] = numpy.array([*(bool(truth_of(value)) for value in values), False]).take(codes)
            return found
        if not self.separator or len(targets) != 1:
            raise DataError("`separator` is the text between the labels in one target column")
        codes, values = (column := table[targets[0]]).as_text()
        parts = {value: [part.strip() for part in value.split(self.separator)] for value in values}
        labels = dict.fromkeys(label for value in column.distinct() for label in parts[value] if label)
        if len(labels) > MOST_LABELS:
            raise DataError(f"`{column.name}` has {len(labels):,} labels, over the limit of {MOST_LABELS:,}")
        return {label: numpy.array([*(label in own for own in parts.values()), False]).take(codes) for label in labels}

    @entry_point
    def learn(
        self,
        table: Any,
        target: Any = None,
        *,
        ignore: Sequence[str | int] = (),
        explain: bool = False,
        draw: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Learned:
        """Learn a model for each label."""
        limits = limits_for(timeout, limits)
        table = as_table(table)
        names = target if isinstance(target, list | tuple) else [len(table.columns) if target is None else target]
        self.targets_ = [table[name].name for name in names]
        marks, ignored = self.marks(table, self.targets_), [table[name].name for name in ignore]
        found = self.start(table.without(*self.targets_), marks, explain, limits, ignored)
        stopped = [label for label, own in found.items() if own.get("status") == "unknown"]
        return Learned(
            status="unknown" if stopped else "yes",
            reason=f"no pass was clean for {some(stopped)}" if stopped else None,
            model=self,
            classes=list(found),
            notes=list(dict.fromkeys(note for model in self.models_.values() for note in model.notes_)),
            description=[Text(f"a model for each of {counted(len(found), 'label')}: {some(list(found))}")],
            explanation=headed({label: own.get("explanation", ()) for label, own in found.items()}),
        )

    def start(
        self, table: Table, marks: dict[str, Array], explain: bool, limits: Limits, ignore: Sequence[str] = ()
    ) -> dict[str, dict[str, Any]]:
        if not marks:
            raise DataError("there are no labels to learn")
        models = {label: replace(self.learner) for label in marks}
        found = {
            label: model.start(table, yes_or_no(label, marks[label]), explain, limits, ignore=ignore)
            for label, model in models.items()
        }
        self.models_ = models
        return found

    @property
    def models(self) -> dict[str, Learner]:
        """Each label's own model."""
        if not hasattr(self, "models_"):
            raise NotLearned("this MultiLabel is not fitted yet: call `fit` or `learn` first")
        return self.models_

    def given(self, table: Table, limits: Limits) -> dict[str, Array]:
        answers = {label: model.answers(table, limits) for label, model in self.models.items()}
        return {label: (numpy.array(values) == "yes").take(codes) for label, (codes, values) in answers.items()}

    @entry_point
    def classify(
        self,
        example: Any,
        *,
        explain: bool = False,
        draw: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Classified:
        """The labels that an example has."""
        limits = limits_for(timeout, limits)
        each = {label: model.classify(example, explain=explain, limits=limits) for label, model in self.models.items()}
        labels = [label for label, own in each.items() if own.label == "yes"]
        return Classified(
            status="yes",
            label=", ".join(labels),
            labels=labels,
            distribution={label: own.distribution.get("yes", 0) for label, own in each.items() if own.distribution}
            or None,
            notes=list(dict.fromkeys(note for own in each.values() for note in own.notes)),
            explanation=headed({label: own.explanation for label, own in each.items()}),
        )

    def fit(self, X: Any, y: Any) -> Self:
        """`learn`, as scikit-learn spells it."""
        targets = as_table(y).dense()
        self.targets_ = targets.names
        self.start(as_table(X), self.marks(targets, self.targets_), False, Limits())
        return self

    def predict(self, X: Any) -> Array:
        """For each row, a 1 or a 0 for each label."""
        return numpy.stack(list(self.given(as_table(X), Limits()).values()), 1).astype(int)

    def score(self, X: Any, y: Any) -> float:
        targets = as_table(y).dense()
        marks = self.marks(targets, targets.names)
        return float((numpy.stack(list(marks.values()), 1) == self.predict(X)).all(1).mean())

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        inner = {f"learner__{name}": value for name, value in self.learner.get_params().items() if deep}
        return {"learner": self.learner, "separator": self.separator} | inner

    def set_params(self, **options: Any) -> Self:
        self.learner, self.separator = options.pop("learner", self.learner), options.pop("separator", self.separator)
        self.learner.set_params(**{name.removeprefix("learner__"): value for name, value in options.items()})
        return self

    def __sklearn_tags__(self) -> Any:
        tags = self.learner.__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags


def yes_or_no(label: str, marks: Array) -> Column:
    return Column(label, marks.astype(numpy.int32), ["no", "yes"])


def headed(working: dict[str, Sequence[View]]) -> list[View]:
    return [view for label, own in working.items() if own for view in (Text(f"Is it {label}?"), *own)]
