"""`hmm`, `tag`, `likelihood`, `posteriors` and `filter`, and `learn` and `evaluate` on a treebank."""

from dataclasses import replace
from typing import Any, Literal

from reasoner.core.options import with_options_of
from reasoner.knowledge.question import Question
from reasoner.probability import tagger
from reasoner.probability.hmm import Filtered, HiddenMarkovModel, Likelihood, Posteriors, Tagging
from reasoner.probability.hmm_notation import read_hmm
from reasoner.syntax.values import name_of

hmm = read_hmm


def sentence_and_model(question: Question) -> tuple[str, HiddenMarkovModel]:
    sentence = name_of(question.node.children[0])
    return sentence, question.model("hmm", fits=lambda model: model.knows(sentence))


@with_options_of(HiddenMarkovModel.tag)
def tag(question: Question, **options: Any) -> Tagging:
    sentence, model = sentence_and_model(question)
    result = model.tag(sentence, explain=question.explain, limits=question.limits, **options)
    return replace(result, pictures=model.pictures(sentence)) if question.draw else result


@with_options_of(HiddenMarkovModel.likelihood)
def likelihood(question: Question, **options: Any) -> Likelihood:
    sentence, model = sentence_and_model(question)
    result = model.likelihood(sentence, explain=question.explain, limits=question.limits, **options)
    return replace(result, pictures=model.pictures(sentence, False)) if question.draw else result


@with_options_of(HiddenMarkovModel.posteriors)
def posteriors(question: Question, **options: Any) -> Posteriors:
    sentence, model = sentence_and_model(question)
    result = model.posteriors(sentence, explain=question.explain, limits=question.limits, **options)
    return replace(result, pictures=model.pictures(sentence, False)) if question.draw else result


@with_options_of(HiddenMarkovModel.filter)
def filtered(question: Question, **options: Any) -> Filtered:
    sentence, model = sentence_and_model(question)
    result = model.filter(sentence, explain=question.explain, limits=question.limits, **options)
    return replace(result, pictures=model.pictures(sentence, False)) if question.draw else result


@with_options_of(tagger.learn)
def learn(question: Question, *, method: Literal["hmm"] = "hmm", **options: Any) -> tagger.Learned:
    name, source = question.node.children[:2]
    treebank = question.model("treebank", name=source)
    learned = tagger.learn(treebank, explain=question.explain, limits=question.limits, **options)
    question.define(name_of(name), method, learned.model)
    return learned


def evaluate(question: Question) -> tagger.Score:
    treebank = question.model("treebank", name=question.node.children[0])
    return tagger.evaluate(treebank, question.model("hmm"), explain=question.explain, limits=question.limits)
