"""Joint tables, Bayesian and decision networks, and hidden Markov models."""

from reasoner.probability.choosing import DecisionNetwork, Utility
from reasoner.probability.hmm import HiddenMarkovModel
from reasoner.probability.network import Joint, Network
from reasoner.probability.tagger import Treebank, evaluate, learn

__all__ = ["DecisionNetwork", "HiddenMarkovModel", "Joint", "Network", "Treebank", "Utility", "evaluate", "learn"]
