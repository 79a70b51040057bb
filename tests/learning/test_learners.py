"""Each learner against a plain reference or scikit-learn."""

import math
import random
from collections import Counter
from fractions import Fraction

import numpy
import pytest

from reasoner import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.formats.tables import read_table
from reasoner.learning import (
    LEARNERS,
    Bernoulli,
    DecisionTree,
    MultiLabel,
    MultiLayer,
    Multinomial,
    NaiveBayes,
    Perceptron,
    as_table,
    bag,
    crossvalidate,
    evaluate,
    gains,
)
from reasoner.learning.multilayer import Batches
from tests.support import SHARED, needs_shared

pytest.importorskip("sklearn")
from sklearn import datasets, metrics, naive_bayes
from sklearn.base import clone, is_classifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler


def entropy(rows):
    return -sum(n / len(rows) * math.log2(n / len(rows)) for n in Counter(row[-1] for row in rows).values())


def reference_tree(rows, classes, prune):
    """ID3 with thresholds, as (its backed-up error, a function from a row to its class)."""
    counts = Counter(row[-1] for row in rows)
    majority = max(classes, key=counts.__getitem__)
    static = Fraction(len(rows) - counts[majority] + len(classes) - 1, len(rows) + len(classes))
    best, most = None, -1
    for at in range(len(rows[0]) - 1) if len(counts) > 1 else ():
        values = sorted({row[at] for row in rows})
        tests = [lambda row, at=at: row[at]] * (len(values) > 1)
        if not isinstance(values[0], str):
            tests = [lambda row, at=at, t=(a + b) / 2: row[at] <= t for a, b in zip(values, values[1:], strict=False)]
        for test in tests:
            parts = {key: [row for row in rows if test(row) == key] for key in map(test, rows)}
            gain = entropy(rows) - sum(len(part) / len(rows) * entropy(part) for part in parts.values())
            if gain > most + 1e-9:
                best, most = (test, parts), gain
    if best:
        below = {key: reference_tree(part, classes, prune) for key, part in best[1].items()}
        backed = sum(Fraction(len(best[1][key]), len(rows)) * error for key, (error, _) in below.items())
        if backed < static or not prune:
            return backed, lambda row: below[best[0](row)][1](row) if best[0](row) in below else majority
    return static, lambda row: majority


@pytest.mark.parametrize("prune", [True, False])
def test_the_tree_is_the_textbooks(prune):
    chance = random.Random(0)
    for _ in range(40):
        made = [(chance.choice("abc"), chance.randint(0, 5), chance.choice("pq"), chance.random()) for _ in range(140)]
        rows = [(*row, "xyz"[(row[1] > 2) + (row[0] == "a")] if chance.random() < 0.7 else "x") for row in made[:40]]
        _, reference = reference_tree(rows, list(dict.fromkeys(row[-1] for row in rows)), prune)
        assert DecisionTree(prune=prune).learn(rows).model.predict(made).tolist() == [*map(reference, made)]


def test_missing_values_have_a_way_down_and_identifiers_are_left_out():
    rows = {"Id": [*"abcdef"], "X": [1, 2, None, None, 8, 9], "Class": [*"nnyynn"]}
    learned = DecisionTree().learn(rows)
    assert [learned.model.classify({"X": x}).label for x in (None, 1, 100)] == ["y", "n", "n"]
    assert "`Id` was left out" in learned.notes[0] and list(gains(rows).gains) == ["X"]


def documents(count=80):
    chance = random.Random(1)
    labels = chance.choices("abc", k=count)
    return [
        " ".join(chance.choices([*map(str, range(10, 40)), label * 2], k=chance.randint(2, 30))) for label in labels
    ], labels


@pytest.mark.parametrize(("ours", "theirs"), [(Multinomial, "MultinomialNB"), (Bernoulli, "BernoulliNB")])
@pytest.mark.parametrize("smoothing", [1, 0.3])
def test_word_probabilities_are_scikit_learns(ours, theirs, smoothing):
    texts, labels = documents()
    tests = [*texts[60:], "unknown words", " ".join(texts) * 20]
    words = CountVectorizer().fit(texts[:60])
    counts, tested = words.transform(texts[:60]), words.transform(tests)
    wanted = getattr(naive_bayes, theirs)(alpha=smoothing).fit(counts, labels[:60]).predict_log_proba(tested)
    for X, test in (texts[:60], tests), (counts, tested), (counts.toarray(), tested.toarray()):
        model = ours(smoothing=smoothing).fit(X, labels[:60])
        assert model.predict_log_proba(test) == pytest.approx(wanted, rel=1e-7, abs=1e-9)
    shares = ours(smoothing=smoothing).fit(texts[:60], labels[:60]).classify(tests[0]).distribution
    assert [float(shares[label]) for label in "abc"] == pytest.approx(numpy.exp(wanted[0]))


def test_column_probabilities_are_scikit_learns():
    X, y = datasets.load_wine(return_X_y=True)
    assert NaiveBayes().fit(X, y).predict_proba(X) == pytest.approx(naive_bayes.GaussianNB().fit(X, y).predict_proba(X))
    codes = numpy.random.default_rng(0).integers(0, 4, (len(y), 5))
    wanted = naive_bayes.CategoricalNB().fit(codes, y).predict_proba(codes)
    assert NaiveBayes().fit(codes.astype(str), y).predict_proba(codes.astype(str)) == pytest.approx(wanted)


def test_a_missing_value_has_no_factor_and_a_zero_rules_a_class_out():
    model = Bernoulli(smoothing=0).learn({"A": [1, 1, 0, 1], "B": [1, 0, 0, 0], "Class": [*"xxyy"]}).model
    assert model.classify({"A": 1}).scores == {"x": Fraction(1, 2), "y": Fraction(1, 4)}
    assert model.predict_proba([[1, None], [0, 0], [1, 1]]) == pytest.approx(
        numpy.array([[2 / 3, 1 / 3], [0, 1], [1, 0]])
    )
    assert "probability 0" in model.classify({"A": 0, "B": 1}).notes[0]


def test_words_are_folded_and_cut_in_any_script():
    assert bag("L’été, l'ÉTÉ; Straße_STRASSE हिंदी 42").counts == {"l": 2, "été": 2, "strasse": 2, "हिंदी": 1, "42": 1}


def test_the_perceptron_follows_the_rule_in_exact_decimals():
    chance = random.Random(2)
    for _ in range(100):
        rows = [[Fraction(chance.randint(-9, 9), 10) for _ in "xy"] + [at % 2] for at in range(6)]
        weights, rate = [Fraction(chance.randint(-5, 5), 10) for _ in range(3)], Fraction(1, 10)
        learned = Perceptron(rate=0.1, weights=[*map(float, weights)], epochs=20).learn(rows)
        for _ in range(20):
            clean = True
            for *inputs, label in rows:
                if step := label - (sum(w * x for w, x in zip(weights, [1, *inputs], strict=True)) >= 0):
                    weights, clean = [w + step * rate * x for w, x in zip(weights, [1, *inputs], strict=True)], False
        assert learned.weights == pytest.approx(weights, abs=1e-12)
        assert learned.status == ("yes" if clean else "unknown")


def test_a_scaled_perceptron_reports_weights_for_the_raw_numbers():
    X = numpy.random.default_rng(0).normal(50, [1, 30], (400, 2))
    X = X[abs(X @ [30, 1] - 1550) > 10]
    learned = Perceptron().learn(numpy.c_[X, X @ [30, 1] > 1550])
    assert learned.status == "yes"
    assert ((X @ learned.weights[1:] + learned.weights[0] >= 0) == (X @ [30, 1] > 1550)).all()


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
def test_gradients_match_finite_differences(activation):
    texts, labels = documents(12)
    table = as_table({"N": [*range(11), None], "K": [*"pqr"] * 4, "T": texts, "Class": labels})
    model = MultiLayer(hidden=[5, 4], activation=activation, epochs=1).learn(table).model
    data, rows = Batches(model.inputs.encode(table, Limits()), model.scaling_), numpy.arange(12)
    numbers, slopes = numpy.array([*map(model.labels_.index, labels)]), numpy.zeros_like(model.weights_)
    model.backward(model.layers(model.weights_), model.layers(slopes), data, rows, numbers)
    estimates = []
    for at, weight in enumerate(model.weights_.tolist()):
        losses = []
        for step in 1e-3, -1e-3, 0:
            model.weights_[at] = weight + step
            losses.append(model.loss(data, rows, numbers, Limits()))
        estimates.append((losses[0] - losses[1]) / 2e-3)
    assert abs(slopes).max() > 0.02 and slopes == pytest.approx(estimates, abs=1e-4)


def test_the_network_learns_exclusive_or_from_any_seed_and_repeats_itself():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert [MultiLayer(hidden=[8], seed=seed).fit(X, y).score(X, y) for seed in range(20)] == [1] * 20
    first, again, other = (MultiLayer(seed=seed).fit(X, y).predict_proba(X).tolist() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("learner", [NaiveBayes, Multinomial, Bernoulli, Perceptron])
def test_an_example_at_a_time_is_the_same_as_all_at_once(learner):
    texts, labels = documents(40)
    rows = [{"N": at % 7, "T": text} for at, text in enumerate(texts)]
    options = {"words": ["T"]} | ({"epochs": 1} if learner is Perceptron else {})
    whole, online = learner(**options).fit(rows, labels), learner(**options)
    for row, label in zip(rows, labels, strict=True):
        online.partial_fit([row], [label], classes=whole.labels_)
    assert online.sorted_scores(rows) == pytest.approx(whole.sorted_scores(rows))


@pytest.mark.parametrize("first", [0, 1])
def test_a_perceptron_can_start_from_one_class(first):
    model = Perceptron()
    for _ in range(10):
        for label in first, 1 - first:
            model.partial_fit([[label]], [label])
    assert model.predict([[0], [1]]).tolist() == [0, 1]


@pytest.mark.parametrize("learner", LEARNERS.values())
def test_learners_work_inside_scikit_learn(learner):
    X, y = datasets.load_digits(n_class=3, return_X_y=True)
    y = numpy.array([30, 10, 20])[y]
    assert is_classifier(learner()) and not hasattr(learner(), "classes_")
    assert cross_val_score(make_pipeline(MinMaxScaler(), learner()), X, y, cv=3, scoring="accuracy").mean() > 0.8
    model = clone(learner()).fit(X, y)
    assert model.classes_.tolist() == [10, 20, 30] and model.n_features_in_ == 64
    scores = getattr(model, "predict_proba", None) or model.decision_function
    assert (model.classes_[scores(X).argmax(1)] == model.predict(X)).mean() > 0.99
    assert cross_val_score(learner(), X, y == 10, cv=2, scoring="roc_auc").mean() > 0.7
    texts, labels = ["red apple", "green apple", "fast car", "red car"] * 5, ["fruit", "fruit", "car", "car"] * 5
    assert make_pipeline(TfidfVectorizer(), learner()).fit(texts, labels).predict(["car"]).tolist() == ["car"]


def test_a_grid_search_sets_options():
    search = GridSearchCV(DecisionTree(), {"depth": [0, 3]}).fit(*datasets.load_iris(return_X_y=True, as_frame=True))
    assert search.best_params_ == {"depth": 3}


def test_several_labels_are_one_model_each():
    X, y = datasets.make_multilabel_classification(60, random_state=0)
    wanted = [naive_bayes.MultinomialNB().fit(X, own).predict(X) for own in y.T]
    assert (clone(MultiLabel(Multinomial())).fit(X, y).predict(X).T == wanted).all()


def test_the_measures_are_scikit_learns():
    X, y = datasets.load_wine(return_X_y=True)
    model = DecisionTree(depth=1).fit(X, y)
    found, given = evaluate(model, numpy.c_[X, y]), model.predict(X)
    assert [[*row.values()] for row in found.confusion.values()] == metrics.confusion_matrix(y, given).tolist()
    wanted = metrics.precision_recall_fscore_support(y, given, zero_division=0)[:3]
    assert numpy.array([[*own.values()] for own in (found.precision, found.recall, found.f1)]) == pytest.approx(
        numpy.array(wanted)
    )


@pytest.mark.parametrize("learner", LEARNERS.values())
def test_a_fold_is_what_its_training_rows_alone_would_give(learner):
    texts, labels = documents(60)
    rows = [
        (at**3 % 50, f"k{at % 23}", f"{text} only{at}", label)
        for at, (text, label) in enumerate(zip(texts, labels, strict=True))
    ]
    alone = [learner().learn([row for at, row in enumerate(rows) if at % 3 != fold]).model for fold in range(3)]
    assert crossvalidate(learner(), rows, folds=3).folds == [
        evaluate(alone[at], rows[at::3]).accuracy for at in range(3)
    ]
    shared = learner().learn(as_table(rows).take(numpy.flatnonzero(numpy.arange(60) % 3))).model
    assert shared.inputs == alone[0].inputs


@pytest.mark.parametrize("learner", LEARNERS.values())
def test_limits_and_bad_input_stop_a_learner_cleanly(learner):
    rows = [[1, 2, 0], [2, 1, 1]]
    with pytest.raises(LimitReached):
        learner().learn(rows, limits=Limits(0))
    with pytest.raises(ReasonerError, match="not fitted"):
        learner().predict(rows)
    with pytest.raises(ReasonerError, match="3 features"):
        learner().learn(rows).model.predict(rows)
    with pytest.raises(ReasonerError, match="takes numbers"):
        learner().learn(rows).model.classify(["one", 2])
    with pytest.raises(ReasonerError, match="not a class"):
        learner().learn(numpy.random.default_rng(0).random((50, 2)))


@needs_shared
@pytest.mark.parametrize(
    ("file", "target", "learner", "least"),
    [
        ("adult-train.csv", 15, DecisionTree, 0.817),
        ("titanic.csv", "Survived", DecisionTree, 0.776),
        ("agaricus-lepiota.data", 1, DecisionTree, 0.99),
        ("house-votes-84.data", 1, DecisionTree, 0.94),
        ("iris.csv", 5, DecisionTree, 0.93),
        ("sms.tsv", 1, Multinomial, 0.985),
    ],
)
def test_accuracy_on_public_tables(file, target, learner, least):
    assert crossvalidate(learner(), read_table(SHARED / "data/tables" / file), target).accuracy >= least
