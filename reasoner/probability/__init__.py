"""Joint tables, Bayesian and decision networks, and hidden Markov models."""

from typing import TYPE_CHECKING

from reasoner.core.exports import lazily

if TYPE_CHECKING:
    from reasoner.probability.choosing import DecisionNetwork as DecisionNetwork
    from reasoner.probability.choosing import Utility as Utility
    from reasoner.probability.hmm import HiddenMarkovModel as HiddenMarkovModel
    from reasoner.probability.network import Joint as Joint
    from reasoner.probability.network import Network as Network
    from reasoner.probability.tagger import Treebank as Treebank
    from reasoner.probability.tagger import evaluate as evaluate
    from reasoner.probability.tagger import learn as learn

EXPORTS = {
    "probability.choosing": ("DecisionNetwork", "Utility"),
    "probability.hmm": ("HiddenMarkovModel",),
    "probability.network": ("Joint", "Network"),
    "probability.tagger": ("Treebank", "evaluate", "learn"),
}
__all__, __dir__, __getattr__ = lazily(__name__, EXPORTS)
