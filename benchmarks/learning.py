"""Each learner beside scikit-learn's: from a file to a fitted model, and from a file to predictions.

    python -m benchmarks.learning [WORD…]     only the cases with one of these words in their names
    python -m benchmarks.learning accuracy    five folds, by row number modulo 5

Every fifth row is held out. The peer is pandas, the encoders that each learner needs, and scikit-learn with its
defaults (entropy for the tree, and early stopping for the network on over 10,000 rows).
The `frame` and `arrays` cases start from a DataFrame or a NumPy array, and not from a file.
"""

import csv
import sys
import tempfile
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import naive_bayes
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.harness import SHARED, Case, compare, timed
from reasoner.formats.tables import read_table
from reasoner.learning import LEARNERS, crossvalidate

# Each table's file, whether it has a header, and its target's place.
TABLES = {
    "iris": ("iris.csv", False, 4),
    "vote": ("house-votes-84.data", False, 0),
    "titanic": ("titanic.csv", True, 1),
    "car": ("car.data", True, 6),
    "mushroom": ("agaricus-lepiota.data", True, 0),
    "adult": ("adult-train.csv", False, 14),
    "sms": ("sms.tsv", False, 0),
    "million": (None, True, 12),
    "million texts": (None, True, 0),
}
MILLION = 1_250_000
FOLDER = tempfile.TemporaryDirectory()


def generated(text):
    random = np.random.default_rng(0)
    if text:
        kinds = random.integers(0, 4, MILLION)
        words = np.array([f"w{number:x}" for number in range(50_000)])
        drawn = (random.zipf(1.2, (MILLION, 12)) + (random.random((MILLION, 12)) < 0.2) * kinds[:, None] * 7) % 50_000
        return pd.DataFrame({"kind": np.array([*"abcd"])[kinds], "text": [*map(" ".join, words[drawn].tolist())]})
    numbers, codes = random.normal(size=(MILLION, 8)).round(4), random.integers(0, 6, (MILLION, 4))
    total = numbers[:, :4] @ [2, -1, 1, 0.5] + numbers[:, 4] * numbers[:, 5] + (codes[:, 0] < 2) - (codes[:, 1] == 3)
    frame = pd.DataFrame(numbers, columns=[f"x{at}" for at in range(8)])
    for at in range(4):
        frame[f"k{at}"] = np.array(["red", "green", "blue", "amber", "violet", "grey"])[codes[:, at]]
    return frame.assign(label=np.where(total + random.normal(size=MILLION) > 0, "yes", "no"))


def is_text(name):
    return name in ("sms", "million texts")


def read(name, path):
    dialect = {"sep": "\t", "quoting": csv.QUOTE_NONE} if is_text(name) else {"skipinitialspace": True}
    frame = pd.read_csv(path, header=0 if TABLES[name][1] else None, **dialect)
    frame.columns = frame.columns.astype(str)
    return frame, frame.pop(frame.columns[TABLES[name][2]])


@cache
def split(name):
    """The files of the training rows and of the test rows."""
    file, header, _ = TABLES[name]
    whole = (SHARED / "data/tables" / file).read_text("utf-8") if file else None
    whole = whole or generated(is_text(name)).to_csv(index=False, sep="\t" if is_text(name) else ",")
    lines = [line + "\n" for line in whole.split("\n") if line]
    paths = [Path(FOLDER.name, f"{name}-{part}.{'tsv' if is_text(name) else 'csv'}") for part in ("train", "test")]
    for tested, path in enumerate(paths):
        rows = [line for number, line in enumerate(lines[header:]) if (number % 5 == 0) == tested]
        path.write_text("".join(lines[:header] + rows), "utf-8")
    return paths


class MixedBayes:
    """scikit-learn has a model for numbers and one for categories. Their scores add, with the prior counted once."""

    def __init__(self, numbers, texts):
        self.parts = []
        if numbers:
            self.parts.append((numbers, make_pipeline(SimpleImputer(), naive_bayes.GaussianNB())))
        if texts:
            encoder = OneHotEncoder(handle_unknown="ignore")
            self.parts.append((texts, make_pipeline(encoder, naive_bayes.MultinomialNB(fit_prior=not numbers))))

    def fit(self, X, y):
        for columns, model in self.parts:
            model.fit(X[columns], y)
        return self

    def predict(self, X):
        each = (model[-1].predict_joint_log_proba(model[0].transform(X[columns])) for columns, model in self.parts)
        return self.parts[0][1].classes_[sum(each).argmax(1)]


def estimator(method, rows):
    return {
        "tree": partial(DecisionTreeClassifier, criterion="entropy", random_state=0),
        "naive_bayes": naive_bayes.GaussianNB,
        "multinomial": naive_bayes.MultinomialNB,
        "bernoulli": naive_bayes.BernoulliNB,
        "perceptron": Perceptron,
        "mlp": partial(MLPClassifier, random_state=0, early_stopping=rows > 10_000),
    }[method]()


def peer_fit(name, method, X, y):
    model = estimator(method, len(y))
    if is_text(name):
        return make_pipeline(make_column_transformer((CountVectorizer(), X.columns[0])), model).fit(X, y)
    numbers = list(X.select_dtypes("number"))
    texts = [column for column in X if column not in numbers and column != "Name"]
    if method == "naive_bayes":
        return (MixedBayes(numbers, texts) if texts else model).fit(X, y)
    if method == "tree":
        parts = ("passthrough", numbers), (OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1), texts)
        return (make_pipeline(make_column_transformer(*parts), model) if texts else model).fit(X, y)
    if not texts:
        return make_pipeline(StandardScaler(), model).fit(X, y)
    parts = (make_pipeline(SimpleImputer(), StandardScaler()), numbers), (OneHotEncoder(handle_unknown="ignore"), texts)
    return make_pipeline(make_column_transformer(*parts), model).fit(X, y)


def methods(name):
    if is_text(name):
        return ["multinomial", "bernoulli", "perceptron", *["mlp"] * (name == "sms")]
    return ["tree", "naive_bayes", "perceptron", "mlp"]


def race(title, fits, predictions, right, repeats):
    """Each side predicts with the model of its own last fit."""
    models = {}

    def fit(side):
        models[side] = fits[side]()

    def agree(ours, theirs):
        models["accuracy"] = f"accuracy {np.mean(ours == right):.2%} / {np.mean(theirs == right):.2%}"
        return len(ours) == len(theirs)

    fitting = Case(f"{title} fit", *(timed(partial(fit, side)) for side in (0, 1)))
    predicting = Case(f"{title} predict", *(timed(lambda s=side: predictions[s](models[s])) for side in (0, 1)), agree)
    compare([fitting], "scikit-learn", repeats)
    compare([predicting], "scikit-learn", max(3, repeats))
    print(f"{title}: {models['accuracy']}", flush=True)


def from_files(name, method):
    (train, test), target = split(name), TABLES[name][2] + 1
    fits = (
        lambda: LEARNERS[method]().learn(read_table(train), target).model,
        lambda: peer_fit(name, method, *read(name, train)),
    )
    predictions = (
        lambda model: model.predict(read_table(test).without(target)),
        lambda model: model.predict(read(name, test)[0]),
    )
    slow = "million" in name and method in ("tree", "mlp") or (method == "mlp" and name in ("sms", "adult"))
    race(
        f"{name} {method}",
        fits,
        predictions,
        read(name, test)[1].to_numpy(),
        1 if slow else 3 if "million" in name else 7,
    )


def from_frames(name, method):
    (X, y), (test, right) = (read(name, path) for path in split(name))
    fits = lambda: LEARNERS[method]().fit(X, y), lambda: peer_fit(name, method, X, y)
    race(f"frame {name} {method}", fits, [lambda model: model.predict(test)] * 2, right.to_numpy(), 3)


def from_arrays(method):
    frame = generated(False)
    X, y = np.ascontiguousarray(frame.iloc[:, :8]), (frame["label"] == "yes").to_numpy(int)
    train, test = slice(1_000_000), slice(1_000_000, None)
    fits = [lambda own=own: own.fit(X[train], y[train]) for own in (LEARNERS[method](), estimator(method, len(y)))]
    race(
        f"arrays {method}",
        fits,
        [lambda model: model.predict(X[test])] * 2,
        y[test],
        1 if method in ("tree", "mlp") else 3,
    )


def accuracy():
    for name, (file, _, target) in TABLES.items():
        if file:
            table, (X, y) = read_table(SHARED / "data/tables" / file), read(name, SHARED / "data/tables" / file)
            for method in methods(name)[:2]:
                ours, right = crossvalidate(LEARNERS[method](), table, target + 1).accuracy, 0
                for tested in (np.arange(len(y)) % 5 == fold for fold in range(5)):
                    right += (peer_fit(name, method, X[~tested], y[~tested]).predict(X[tested]) == y[tested]).sum()
                print(f"{name:10}{method:12}{ours:8.2%}   scikit-learn {right / len(y):.2%}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    if sys.argv[1:] == ["accuracy"]:
        sys.exit(accuracy())
    races = {f"{name} {method}": partial(from_files, name, method) for name in TABLES for method in methods(name)}
    races |= {f"arrays {method}": partial(from_arrays, method) for method in methods("million")}
    for name in "iris", "titanic", "adult":
        races |= {f"frame {name} {method}": partial(from_frames, name, method) for method in methods(name)}
    for title, run in races.items():
        if not sys.argv[1:] or any(word in title for word in sys.argv[1:]):
            run()
