"""The default tree's accuracy beside scikit-learn's: `python -m benchmarks.trees FILE…`.

A file has comma-separated rows with no header and the class last, as KEEL's `.dat` files do. Both sides get the same
folds: five, shuffled three times. scikit-learn has its defaults, and one column for each value of a category.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedKFold, cross_val_score
from sklearn.tree import DecisionTreeClassifier

from reasoner.learning import DecisionTree


def accuracies(path: str) -> tuple[float, float]:
    frame = pd.read_csv(path, header=None, skipinitialspace=True, comment="@").rename(columns="c{}".format)
    classes = frame.pop(frame.columns[-1]).astype(str).to_numpy()
    folds = RepeatedKFold(n_splits=5, n_repeats=3, random_state=0)
    ours = cross_val_score(DecisionTree(), frame, classes, cv=folds, error_score="raise")
    theirs = cross_val_score(DecisionTreeClassifier(random_state=0), pd.get_dummies(frame), classes, cv=folds)
    return 100 * ours.mean(), 100 * theirs.mean()


def main(paths: list[str]) -> None:
    found = []
    for path in paths:
        found.append(accuracies(path))
        print("{:20}{:6.1f}   scikit-learn {:.1f}".format(Path(path).stem, *found[-1]), flush=True)
    worst = min(ours - theirs for ours, theirs in found)
    print("mean of {}: {:.1f} against {:.1f}; at worst {:+.1f}".format(len(found), *np.mean(found, 0), worst))


if __name__ == "__main__":
    main(sys.argv[1:])
