"""`tag`, `likelihood` and `posteriors`, and `learn` and `evaluate` on a treebank."""

from dataclasses import replace
from typing import Literal

from reasoner.knowledge.question import Question
from reasoner.probability import tagger
from reasoner.probability.hmm import HiddenMarkovModel, Likelihood, Posteriors, Tagging
from reasoner.syntax.values import name_of


def sentence_and_model(question: Question) -> tuple[str, HiddenMarkovModel]:
    sentence = name_of(question.node.children[0])
    return sentence, question.model("hmm", fits=lambda model: model.knows(sentence))


def tag(question: Question, *, exact: bool | None = None) -> Tagging:
    sentence, model = sentence_and_model(question)
    result = model.tag(sentence, exact=exact, explain=question.explain, limits=question.limits)
    return replace(result, pictures=model.pictures(sentence)) if question.draw else result


def likelihood(question: Question, *, exact: bool | None = None) -> Likelihood:
    sentence, model = sentence_and_model(question)
    result = model.likelihood(sentence, exact=exact, explain=question.explain, limits=question.limits)
    return replace(result, pictures=model.pictures(sentence, False)) if question.draw else result


def posteriors(question: Question, *, exact: bool | None = None) -> Posteriors:
    sentence, model = sentence_and_model(question)
    result = model.posteriors(sentence, exact=exact, explain=question.explain, limits=question.limits)
    return replace(result, pictures=model.pictures(sentence, False)) if question.draw else result


def names_treebank(question: Question) -> bool:
    return question.names("treebank", at=-2)


def learn(
    question: Question,
    *,
    method: Literal["hmm"] = "hmm",
    order: int = 3,
    smoothing: tagger.Smoothing = "interpolation",
    unknown: tagger.Unknown = "suffix",
) -> tagger.Learned:
    name, source = question.node.children[:2]
    treebank = question.model("treebank", name=source)
    learned = tagger.learn(
        treebank, order=order, smoothing=smoothing, unknown=unknown, explain=question.explain, limits=question.limits
    )
    question.kb.define(name_of(name), method, learned.model)
    return learned


def evaluate(question: Question) -> tagger.Score:
    treebank = question.model("treebank", name=question.node.children[0])
    return tagger.evaluate(treebank, question.model("hmm"), explain=question.explain, limits=question.limits)
