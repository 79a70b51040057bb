"""Trees that test one value at a time, and scikit-learn's checks of every learner."""

import itertools
import json
import random
import warnings

import numpy
import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.formats.saved import checksum, load_model, save_model
from reasoner.learning import Bernoulli, DecisionTree, MultiLayer, Multinomial, NaiveBayes, Perceptron, crossvalidate
from reasoner.learning.learner import SKIPPED_CHECKS


def second_monk():
    """MONK's second problem (Thrun and others, 1991): exactly two attributes have their first value."""
    rows = list(itertools.product("abc", "abc", "ab", "abc", "abcd", "ab"))
    random.Random(0).shuffle(rows)
    columns = dict(zip("PQRSTU", map(list, zip(*rows, strict=True)), strict=True))
    return columns | {"Class": ["yes" if row.count("a") == 2 else "no" for row in rows]}


def test_the_default_tree_learns_what_a_branch_for_each_value_cannot():
    assert crossvalidate(DecisionTree(), second_monk(), "Class").accuracy > 0.9
    assert crossvalidate(DecisionTree(split="multiway"), second_monk(), "Class").accuracy < 0.7


@pytest.mark.parametrize("seed", range(6))
def test_its_rules_and_its_saved_copy_give_its_answers(seed, tmp_path):
    rng = random.Random(seed)
    values = ["a", "b", "c", "d", *["?"] * (seed % 2)]
    table = {name: rng.choices(values, k=150) for name in "PQR"} | {"Class": rng.choices("xyz", k=150)}
    kb = KnowledgeBase()
    kb.add_table("rows", table)
    assert "≠" in str(kb.ask("explain learn m from rows with prune = false."))
    kb.tell("rules m.")
    save_model(kb["m"], tmp_path / "m.model")
    saved = load_model(tmp_path / "m.model")
    for row in itertools.product([*"abcd", "?", "unseen"], repeat=3):
        example = dict(zip("PQR", row, strict=True))
        label = kb["m"].classify(example, explain=True).label
        assert [answer["C"] for answer in kb.query("m_rule(P, Q, R, C)", **example)] == [label]
        assert saved.classify(example).label == label


def test_its_first_test_has_the_greatest_gain():
    def bits(labels):
        counts = numpy.unique(labels, return_counts=True)[1]
        return -(counts * numpy.log2(counts / len(labels))).sum()

    rng = numpy.random.default_rng(1)
    table, labels = {name: rng.choice([*"abcd"], 200) for name in "PQR"}, rng.choice([*"xyz"], 200)
    left = {
        f"{name} = {value}": bits(labels[column == value]) + bits(labels[column != value])
        for name, column in table.items()
        for value in "abcd"
    }
    tree = DecisionTree(prune=False, depth=1).fit(table, labels)
    assert tree.view().children[0].branch == min(left, key=left.get)


def test_a_saved_test_of_no_value_is_refused(tmp_path):
    save_model(DecisionTree().learn(second_monk()).model, path := tmp_path / "m.model")
    document = json.loads(path.read_text())
    cells = document["model"]["arrays"]["nodes"]["cells"]
    cells[cells.index(2**31 - 1) - 5] = 999
    path.write_text(json.dumps(document | {"checksum": checksum(document["model"])}))
    with pytest.raises(ReasonerError, match="damaged"):
        load_model(path)


@pytest.mark.parametrize("learner", [DecisionTree, NaiveBayes, Multinomial, Bernoulli, Perceptron, MultiLayer])
def test_scikit_learns_checks_pass_but_for_those_declared(learner):
    checks = pytest.importorskip("sklearn.utils.estimator_checks")
    with warnings.catch_warnings(action="ignore"):
        results = checks.check_estimator(learner(), expected_failed_checks=SKIPPED_CHECKS, on_fail=None)
    assert len(results) > 50 and [own["check_name"] for own in results if own["status"] == "failed"] == []
