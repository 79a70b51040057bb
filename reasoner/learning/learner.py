"""What every learner shares, including scikit-learn's conventions for an estimator."""

import copy
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy

from reasoner.core.errors import counted, listed
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.views import Picture
from reasoner.learning._sums import highest
from reasoner.learning._texts import first_seen
from reasoner.learning.inputs import UNSEEN, Encoded, Inputs, example_table
from reasoner.learning.results import Classified, Learned
from reasoner.learning.tables import (
    MISSING,
    Array,
    Column,
    DataError,
    Table,
    as_table,
    column_of,
    recoded,
    some,
    text_of,
)

# A table of up to this many rows is treated exactly as a textbook would treat it.
COURSE_ROWS = 100
# With more, the target is almost surely an identifier or a measurement.
MOST_CLASSES = 10_000
# Where the learners depart from scikit-learn's conventions: the `expected_failed_checks` of its `check_estimator`.
SKIPPED_CHECKS = {
    "check_classifiers_regression_target": "up to 20 different decimals are taken as classes",
    "check_dict_unchanged": "naive Bayes keeps the logarithms that its first prediction works out",
    "check_estimators_empty_data_messages": "the error has other words",
    "check_estimators_unfitted": "the error is a ValueError and an AttributeError, but not scikit-learn's class",
    "check_n_features_in_after_fitting": "the error has other words",
    "check_requires_y_none": "the error has other words",
    "check_supervised_y_2d": "classes in an array of one column are taken without a warning",
}


class NotLearned(DataError, AttributeError):
    """As in scikit-learn, `hasattr` is false for what only a fitted estimator has."""


@dataclass(eq=False, kw_only=True)
class Learner:
    """A classifier that learns from a table.

    The fields are the options, and what is learned ends in `_`. `labels_` are the classes in order of appearance.

    `learn` and `classify` answer the questions of the same names. The rest is scikit-learn's interface.
    """

    method: ClassVar[str]
    # The arrays that are saved, and the type of each.
    arrays: ClassVar[Mapping[str, type]] = {}

    def choose(self, table: Table, notes: list[str]) -> Inputs:
        """Decide which columns to use, and how. A subclass gives this."""
        raise NotImplementedError

    def train(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        """Returns fields for the result, if it knows any that `describe` does not."""
        raise NotImplementedError

    def train_more(self, table: Table, labels: Array, explain: bool, limits: Limits) -> dict[str, Any]:
        """Learn from more rows, for a learner that can."""
        raise DataError(f"a {self.method} cannot learn an example at a time: naive Bayes and perceptrons can")

    def describe(self) -> dict[str, Any]:
        """The fields of the result that say what was learned."""
        raise NotImplementedError

    def scores(self, rows: Encoded, limits: Limits) -> Array:
        """A row for each row, and a column for each label. The highest wins."""
        raise NotImplementedError

    def details(self, rows: Encoded, example: Table, explain: bool, limits: Limits) -> dict[str, Any]:
        """Fields for the result of classifying one row."""
        raise NotImplementedError

    def is_sound(self) -> bool:
        """Whether the arrays of a model that was read from a file fit together, as the kernels assume."""
        raise NotImplementedError

    def pictures(self) -> list[Picture]:
        """The learned model, for `draw`."""
        return []

    @entry_point
    def learn(
        self,
        table: Any,
        target: str | int | None = None,
        *,
        ignore: Sequence[str | int] = (),
        explain: bool = False,
        draw: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Learned:
        """Learn from a table, in place of anything learned before. The target is the last column unless it is named."""
        limits = limits_for(timeout, limits)
        table = as_table(table)
        target = len(table.columns) if target is None else target
        ignored = [table[name].name for name in ignore]
        found = self.start(table.without(target), table[target], explain, limits, ignore=ignored)
        self.place_ = table.names.index(self.target_)
        return self.result(found, draw)

    def result(self, found: dict[str, Any], draw: bool) -> Learned:
        found = {"status": "yes"} | self.describe() | found
        if draw:
            found["pictures"] = [found["tree"]] if "tree" in found else self.pictures()
        return Learned(model=self, classes=list(self.labels_), notes=list(self.notes_), **found)

    def start(
        self,
        table: Table,
        target: Column,
        explain: bool,
        limits: Limits,
        classes: Sequence[str] = (),
        ignore: Sequence[str] = (),
    ) -> dict[str, Any]:
        """Find the classes and the inputs, and train from nothing."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        self.notes_: list[str] = []
        self.labels_: list[str] = []
        self.originals_: dict[str, Any] = {}
        self.target_ = target.name
        self.place_ = len(table.columns)  # The target's, among the columns.
        self.numeric_ = target.values is None
        table, labels = self.labelled(table, target, classes)
        if self.numeric_ and len(self.labels_) > 20 and any("." in label for label in self.labels_):
            raise DataError(f"`{target.name}` is continuous, and not a class", hint="choose another `target`")
        self.inputs_ = self.choose(table.without(*ignore) if ignore else table, self.notes_)
        self.inputs_.columns = table.names or self.inputs_.columns
        try:
            return self.train(table, labels, explain, limits)
        except BaseException:
            del self.inputs_
            raise

    def labelled(self, table: Table, target: Column, classes: Sequence[str] = ()) -> tuple[Table, Array]:
        """The rows that have a class, and its number for each. New classes are added."""
        if len(target.cells) != table.size:
            raise DataError(f"there are {table.size:,} rows, and {len(target.cells):,} classes for them")
        codes, values = target.as_text()
        met = first_seen(codes, len(values))
        labels = list(dict.fromkeys([*self.labels_, *(values[code] for code in met if code >= 0), *classes]))
        if met in ([], [-1]):
            raise DataError(f"there are no rows with a value of `{target.name}` to learn from")
        if len(labels) > MOST_CLASSES or len(labels) > max(
            COURSE_ROWS, len(self.labels_) + 0.8 * table.size, len(classes)
        ):
            problem = f"`{target.name}` has {len(labels):,} different values in {table.size:,} rows"
            raise DataError(f"{problem}, so it is not a class", hint="choose another `target`")
        if -1 in met:
            rows = numpy.flatnonzero(codes >= 0)
            self.notes_.append(f"left out: {counted(table.size - len(rows), 'row')} with no `{target.name}`")
            table, codes = table.take(rows), codes[rows]
        self.labels_ = labels
        numbers = {label: number for number, label in enumerate(labels)}
        return table, recoded(codes, [*(numbers.get(value, -1) for value in values), -1])

    @entry_point
    def taught(
        self,
        example: Any,
        label: Any = None,
        *,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Learned:
        """Learn one more example.

        The result's model is a copy that has also learned this example, which may hold its own class.
        """
        limits = limits_for(timeout, limits)
        if isinstance(example, dict) and self.target_ in example:
            example = dict(example)
            label = example.pop(self.target_)
        if label is None:
            raise DataError("this example has no class", hint=f"give `{self.target_}` a value, or add `as CLASS`")
        twin = copy.copy(self)
        vars(twin).update({name: getattr(self, name).copy() for name in (*self.arrays, "inputs_")}, notes_=[])
        table, labels = twin.labelled(example_table(self.inputs, example), column_of(self.target_, [label]))
        return twin.result(twin.train_more(table, labels, explain, limits), False)

    @property
    def inputs(self) -> Inputs:
        """How it reads a table. It raises before anything has been learned."""
        if not hasattr(self, "inputs_"):
            raise NotLearned(f"this {type(self).__name__} is not fitted yet: call `fit` or `learn` first")
        return self.inputs_

    def decide(self, rows: Encoded, limits: Limits) -> Array:
        """Each row's class, by its place in `labels_`."""
        return highest(self.scores(rows, limits))

    def answers(self, table: Table, limits: Limits) -> tuple[Array, list[str]]:
        """The class that each row is given, as a column's codes and values."""
        return self.decide(self.inputs.encode(table, limits), limits), self.labels_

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
        """An example's class, with the scores behind it.

        The example is a text, a dictionary of some of the columns, or a list of all of them.
        """
        limits = limits_for(timeout, limits)
        inputs = self.inputs
        if isinstance(example, dict) and self.target_ not in inputs.columns:
            example = {name: value for name, value in example.items() if name != self.target_}
        table = example_table(inputs, example)
        rows = inputs.encode(table, limits)
        notes = []
        for own, code in zip(inputs.categorical, rows.codes[:, 0].tolist(), strict=True):
            if code == UNSEEN:
                value = table[own.name].texts()[0]
                notes.append(f"`{own.name}` was never `{value:.40}` in training: it was {some(list(own.slots), 6)}")
        if len(rows.words) and rows.words.max() < 0:
            notes.append("none of these words was seen in training")
        found = {"label": self.labels_[self.decide(rows, limits)[0]], "pictures": self.pictures() if draw else ()}
        result = Classified(status="yes", **found | self.details(rows, table, explain, limits))
        return replace(result, notes=[*notes, *result.notes])

    @entry_point
    def fit(self, X: Any, y: Any, *, timeout: float | None = None, limits: Limits | None = None) -> Self:
        """`learn`, as scikit-learn spells it: from the rows `X` and their classes `y`."""
        limits = limits_for(timeout, limits)
        target = target_column(y)
        self.start(as_table(X), target, False, limits)
        self.remember_types(y, target)
        return self

    def fit_more(self, X: Any, y: Any, classes: Any = None) -> Self:
        target = target_column(y)
        names = [] if classes is None else [*map(text_of, classes)]
        if hasattr(self, "inputs_"):
            self.notes_ = []
            self.train_more(*self.labelled(as_table(X), target, names), False, Limits())
        else:
            self.start(as_table(X), target, False, Limits(), names)
        self.remember_types(y, target)
        self.originals_ |= dict(zip(names, [] if classes is None else classes, strict=True))
        return self

    def remember_types(self, y: Any, target: Column) -> None:
        """Predictions are given back as the same kind of object as `y` holds."""
        if not isinstance(y, Column) and self.originals_.keys() != set(self.labels_):
            codes, values = target.as_text()
            given = numpy.asarray(y).ravel() if hasattr(y, "__array__") else list(y)
            places = {code: int((codes == code).argmax()) for code in first_seen(codes, len(values)) if code >= 0}
            self.originals_ |= {values[code]: given[place] for code, place in places.items()}

    def classes(self) -> Array:
        """`labels_`, as the objects that were given."""
        _ = self.inputs
        plain: list[Any] = self.labels_
        if self.numeric_:
            plain = [int(label) if label.lstrip("-").isdigit() else label_number(label) for label in plain]
        return numpy.array([self.originals_.get(*pair) for pair in zip(self.labels_, plain, strict=True)])

    @property
    def classes_(self) -> Array:
        """The classes, sorted, as scikit-learn has them."""
        return numpy.sort(self.classes())

    @property
    def n_features_in_(self) -> int:
        return self.inputs.sparse or len(self.inputs.columns)

    @property
    def feature_names_in_(self) -> Array:
        if not self.inputs.named:
            raise NotLearned("the columns that were learned from had no names")
        return numpy.array(self.inputs.columns, object)

    def predict(self, X: Any) -> Array:
        """Each row's class."""
        classes = self.classes()
        return (classes.astype(object) if classes.dtype.kind == "U" else classes).take(
            self.answers(as_table(X), Limits())[0]
        )

    def sorted_scores(self, X: Any) -> Array:
        """With the columns in the order of `classes_`."""
        scores = self.scores(self.inputs.encode(as_table(X), Limits()), Limits())
        return scores.take(self.classes().argsort(), axis=1)

    def score(self, X: Any, y: Any) -> float:
        """The accuracy on these rows."""
        given = Column("", *self.answers(as_table(X), Limits())).texts()
        pairs = [pair for pair in zip(target_column(y).texts(), given, strict=True) if pair[0] != MISSING]
        return sum(right == answer for right, answer in pairs) / max(1, len(pairs))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options, by name."""
        return {option.name: getattr(self, option.name) for option in fields(self)}

    def set_params(self, **options: Any) -> Self:
        """Change some options. They take effect when it next learns."""
        known = self.get_params()
        if unknown := [name for name in options if name not in known]:
            raise DataError(f"`{unknown[0]}` is not an option of {self.method}, which has {listed(known, 'and')}")
        vars(self).update(options)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "inputs_")

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn calls this, so it is there to be imported."""
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        inputs = InputTags(sparse=True, categorical=True, string=True, allow_nan=True)
        inputs.positive_only = self.method == "multinomial"
        # Models of counts do poorly on the measurements that scikit-learn checks with, as its own do.
        quality = ClassifierTags(poor_score=self.method in ("multinomial", "bernoulli"))
        return Tags("classifier", TargetTags(required=True), classifier_tags=quality, input_tags=inputs)


def label_number(label: str) -> float | str:
    try:
        return float(label)
    except ValueError:
        return label


def target_column(y: Any) -> Column:
    y = numpy.asarray(y) if hasattr(y, "__array__") and not hasattr(y, "dtype") else y
    if y is None or isinstance(y, str) or not hasattr(y, "__len__"):
        raise DataError("`y` must have a class for each row", hint="to name a column, use `learn(table, target)`")
    if getattr(y, "ndim", 1) != 1:
        if numpy.shape(y)[1:] != (1,):
            raise DataError("`y` must have one class for each row", hint="for several, use `MultiLabel(learner)`")
        y = numpy.asarray(y).ravel()
    return column_of(name if isinstance(name := getattr(y, "name", None), str) else "class", y)


def softmax(scores: Array) -> Array:
    """Each row of scores as probabilities, in proportion to their exponentials."""
    shares: Array = numpy.exp(scores - scores.max(1, keepdims=True))
    shares /= shares.sum(1, keepdims=True)
    return shares


def check_range(name: str, value: Any, least: float, *, above: bool = False) -> None:
    """None stands for an option's default."""
    is_number = hasattr(value, "__float__") and math.isfinite(value)
    if value is not None and not (is_number and (value > least if above else value >= least)):
        raise DataError(f"`{name}` must be {'above' if above else 'at least'} {least}, not {value}")
