"""Learning from tables and text."""

from reasoner.learning.bayes import Bernoulli, Multinomial, NaiveBayes, bag
from reasoner.learning.evaluation import crossvalidate, evaluate
from reasoner.learning.learner import Learner
from reasoner.learning.multilabel import MultiLabel
from reasoner.learning.multilayer import MultiLayer
from reasoner.learning.neurons import Neurons
from reasoner.learning.perceptron import Perceptron
from reasoner.learning.tables import Table, as_table
from reasoner.learning.trees import DecisionTree, gains

LEARNERS: dict[str, type[Learner]] = {
    learner.method: learner for learner in (DecisionTree, NaiveBayes, Multinomial, Bernoulli, Perceptron, MultiLayer)
}

__all__ = [
    "LEARNERS",
    "Bernoulli",
    "DecisionTree",
    "Learner",
    "MultiLabel",
    "MultiLayer",
    "Multinomial",
    "NaiveBayes",
    "Neurons",
    "Perceptron",
    "Table",
    "as_table",
    "bag",
    "crossvalidate",
    "evaluate",
    "gains",
]
