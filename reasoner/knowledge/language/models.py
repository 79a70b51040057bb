"""Grammars enter the knowledge base: written in it, or loaded from NLTK's files."""

import warnings
from collections.abc import Callable

from reasoner.core.files import read_source
from reasoner.knowledge.question import Question
from reasoner.language import Grammar
from reasoner.syntax.tree import Node


def build(node: Node) -> Grammar:
    from reasoner.language.notation import read_grammar

    return read_grammar(node)


def define(question: Question, name: str, grammar: Grammar) -> None:
    runner = question.kb.runner
    for warning in grammar.warnings():
        if runner:
            runner.warn(warning)
        else:
            warnings.warn(warning, stacklevel=2)


def load(question: Question, path: str, name: str) -> Callable[[], None]:
    from reasoner.formats.nltk import read_grammar

    grammar = read_grammar(read_source(path))

    def install() -> None:
        question.kb.define(name, "grammar", grammar)
        define(question, name, grammar)

    return install
