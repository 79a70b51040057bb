"""Grammars enter the knowledge base: written in it, or loaded from NLTK's files."""

from collections.abc import Callable
from functools import partial

from reasoner.core.files import InputFile, read_source
from reasoner.knowledge.question import Question
from reasoner.language import Grammar
from reasoner.syntax.tree import Node


def build(node: Node) -> Grammar:
    from reasoner.language.notation import read_grammar

    return read_grammar(node)


def define(question: Question, name: str, grammar: Grammar) -> None:
    for warning in grammar.warnings():
        question.knowledge.warn(warning)


def load(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.nltk import read_grammar

    return partial(install, question, name, read_grammar(read_source(path)))


def load_features(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.fcfg import read_grammar

    return partial(install, question, name, read_grammar(read_source(path)))


def install(question: Question, name: str, grammar: Grammar) -> None:
    question.define(name, "grammar", grammar)
    define(question, name, grammar)
