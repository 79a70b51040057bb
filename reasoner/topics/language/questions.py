"""`parse` and `generate`."""

from dataclasses import replace
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.options import with_options_of
from reasoner.knowledge.question import Question
from reasoner.language.grammar import Grammar
from reasoner.language.pictures import parse_pictures
from reasoner.language.results import Generated, Parse
from reasoner.syntax.values import name_of, number_of


def sentence_and_grammar(question: Question) -> tuple[str, Grammar]:
    """The question's sentence, and the grammar to read it with."""
    sentence = name_of(next(question.node.all("text")))
    return sentence, question.model("grammar", fits=lambda grammar: grammar.knows(sentence))


@with_options_of(Grammar.parse)
def parse(question: Question, **options: Any) -> Parse:
    sentence, grammar = sentence_and_grammar(question)
    result = grammar.parse(sentence, explain=question.explain, limits=question.limits, **options)
    return replace(result, pictures=parse_pictures(result)) if question.draw else result


def generate(question: Question) -> Generated:
    grammar: Grammar = question.model("grammar")
    number = question.node.children[0]
    try:
        return grammar.generate(number_of(number), limits=question.limits)
    except ReasonerError as error:
        raise error.at(number.span) from None
