"""`check` of a probability, which knows the usual ways to go wrong with one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.knowledge.question import Question
from reasoner.knowledge.work import Work, check_value
from reasoner.syntax.formulas import TRUE, And, Not, joined
from reasoner.topics.probability.questions import model_for, probability


def check(question: Question, work: Work, **options: Any) -> None:
    parts, given, names = question.subject
    query, model = joined(And, parts), model_for(question, names)

    def slips() -> Iterator[tuple[Any, str]]:
        others = [
            (given, query, f"that is P({given} | {query}), the other way round: Bayes' rule turns it"),
            (And((query, given)), TRUE, f"that is the probability of both: it must still be divided by P({given})"),
            (query, TRUE, "that is the prior, which takes no account of the evidence"),
        ]
        for event, evidence, message in [
            *others * (given != TRUE),
            (Not(query), given, "that is the probability of the opposite"),
        ]:
            with suppress(ReasonerError):
                yield model.probability(event, evidence, limits=question.limits).number, message

    check_value(probability(question, **options), work, slips)
