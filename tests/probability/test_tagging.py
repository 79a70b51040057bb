"""Hidden Markov models against brute force, and the tagger against NLTK's TnT."""

import math
import random
from fractions import Fraction
from itertools import product

import pytest

from reasoner import KnowledgeBase
from reasoner.probability import HiddenMarkovModel
from tests.support import ROOT, SHARED, needs_shared


@pytest.mark.parametrize(("seed", "order"), list(product(range(12), (2, 3))))
def test_the_trellis_agrees_with_every_path(seed, order):
    rng = random.Random(seed)
    moves = {run: Fraction(rng.randint(1, 33), 100) for run in product(range(4), repeat=order)}
    emits = {w: {t: Fraction(rng.randint(1, 33), 100) for t in rng.sample(range(3), rng.randint(1, 3))} for w in "xyz"}
    model = HiddenMarkovModel("ABC", list(moves.values()), emits, order)
    words = rng.choices("xyz", k=rng.randint(1, 5))
    paths = {}
    for tags in product(range(3), repeat=len(words)):
        padded = (3,) * (order - 1) + tags
        steps = (moves[padded[at : at + order]] * emits[word].get(tags[at], 0) for at, word in enumerate(words))
        paths["".join("ABC"[tag] for tag in tags)] = math.prod(steps)
    total, best = sum(paths.values()), model.tag(words, explain=True)
    assert (
        best.number == paths["".join(best.tags)] == max(paths.values()) == paths["".join(model.best_tags([words])[0])]
    )
    assert model.likelihood(words, explain=True).number == total
    floats = model.posteriors(words, exact=False).posteriors
    for at, row in enumerate(model.posteriors(words).posteriors):
        assert row == {tag: sum(p for path, p in paths.items() if path[at] == tag) / total for tag in row}
        assert sum(row.values()) == 1
        assert floats[at] == pytest.approx(row)


def test_a_path_far_behind_can_still_win():
    moves = {"start": {"A": 0.5, "B": 0.5}, "A": {"A": 1.0}, "B": {"B": 1.0}}
    model = HiddenMarkovModel.of(moves, {"A": {"x": 0.9}, "B": {"x": 0.001, "y": 0.5}})
    answer = model.tag(["x"] * 1000 + ["y"])
    assert set(answer.tags) == {"B"}
    assert model.best_tags([answer.words, ["z"]]) == [answer.tags, None]
    assert answer.log_value == pytest.approx(math.log(0.25) + 1000 * math.log(0.001))
    assert model.likelihood(["x"] * 10000).log_value == pytest.approx(math.log(0.5) + 10000 * math.log(0.9))


def test_the_trellis_is_shown_and_a_strange_word_is_named():
    kb = KnowledgeBase(ROOT / "kb" / "probability.kb")
    (trellis,) = kb.ask('explain tag "flies like a flower"').explanation
    assert ("like", "V", "N", "0.0075 × 0.4 × 0.1 = 0.0003") in trellis.rows
    answer = kb.ask('tag "flies like honey"')
    assert (answer.status, answer.notes) == ("no", ["no tag emits `honey`"])


def test_the_plain_bigram_model_is_relative_frequencies(tmp_path):
    (tmp_path / "tiny.pos").write_text("the/D dog/N runs/V\n\ndogs/N run/V\nthe/D run/N\n")
    kb = KnowledgeBase(tmp_path / "tiny.pos")
    kb.tell("learn plain from tiny with method = hmm, order = 2, smoothing = none, unknown = none.")
    assert kb.ask('tag "the run"').value == pytest.approx(2 / 3 * 1 / 3)
    assert kb.ask("evaluate tiny using plain").accuracy == 1
    kb.tell("learn added from tiny with order = 2, smoothing = 1.")
    assert kb.ask('likelihood "the" using added').value == pytest.approx(3 / 6)


@needs_shared
def test_the_default_tagger_beats_tnt():
    kb = KnowledgeBase(*SHARED.glob("data/tagging/*.conllu"))
    kb.tell("learn tagger from 'en_ewt-ud-dev' with method = hmm.")
    score = kb.ask("evaluate 'en_ewt-ud-test' using tagger")
    assert score.words == 25094
    assert score.accuracy > 0.896
