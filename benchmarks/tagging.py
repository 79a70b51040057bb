"""The tagger's accuracy, and the bigram model's speed beside hmmlearn's Viterbi on the same probabilities.

Our time includes looking words up and guessing unknown ones; hmmlearn is given them already numbered.
"""

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from benchmarks.harness import SHARED, Case, compare, timed
from reasoner.core.files import read_source
from reasoner.formats.treebank import read_conllu
from reasoner.probability import evaluate, learn
from reasoner.probability._trellis import columns_of

train, test = (read_conllu(read_source(SHARED / f"data/tagging/en_ewt-ud-{part}.conllu")) for part in ("dev", "test"))
for order in 3, 2:
    model = learn(train, order=order).model
    print(f"order {order}: {evaluate(test, model).summary()[0].text}")

sentences = [[word for word, _ in sentence] for sentence in test.sentences]
numbers = {word: n for n, word in enumerate(dict.fromkeys(word for words in sentences for word in words))}
size = len(model.tags)
emissions = np.zeros((size, len(numbers) + 1))
for n, column in enumerate(columns_of(list(numbers), model.known, model.folded, model.suffixes, model.unknown)):
    emissions[column.tags, n] = column.weights.part(0, size)
# hmmlearn wants rows that sum to 1: scale all alike, and give the rest to a word that never occurs.
emissions /= 2 * emissions.sum(1).max()
emissions[:, -1] = 1 - emissions.sum(1)
moves = np.reshape(model.transitions, (size + 1, size + 1))[:, :size]
peer = CategoricalHMM(size, n_features=len(numbers) + 1)
peer.startprob_, peer.transmat_, peer.emissionprob_ = moves[size], moves[:size], emissions
observed, lengths = np.array([[numbers[word]] for words in sentences for word in words]), [*map(len, sentences)]


def agree(ours, theirs):
    """Equally likely paths may differ."""
    tags = [tag for sentence in ours for tag in sentence]
    return np.mean(np.array(model.tags)[theirs] == tags) > 0.999


ours = timed(lambda: model.best_tags(sentences))
theirs = timed(lambda: peer.decode(observed, lengths)[1])
parts = np.split(observed, np.cumsum(lengths)[:-1])
each = timed(lambda: np.concatenate([peer.decode(part)[1] for part in parts]))
print(f"the bigram model on {len(observed):,} words, with hmmlearn called for")
compare([Case("each sentence", ours, each, agree), Case("the whole corpus", ours, theirs, agree)], "hmmlearn", 5)
