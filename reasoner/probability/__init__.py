"""Joint tables, Bayesian networks and hidden Markov models."""

from reasoner.probability.hmm import HiddenMarkovModel
from reasoner.probability.network import Joint, Network
from reasoner.probability.tagger import Treebank, evaluate, learn

__all__ = ["HiddenMarkovModel", "Joint", "Network", "Treebank", "evaluate", "learn"]
