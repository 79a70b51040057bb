"""The answers to a `?-` query."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.core.results import Result
from reasoner.core.views import Text, View
from reasoner.prolog.engine import Engine
from reasoner.syntax.terms import Term


@dataclass(frozen=True, kw_only=True)
class QueryResult(Result):
    """Each answer maps variables to their terms as writeq/1 prints them. `more` says that the list was cut short."""

    kind = "query"
    answers: list[dict[str, str]]
    more: bool | None = None

    def summary(self) -> Sequence[View]:
        lines = [answer_text(answer) for answer in self.answers] if any(self.answers) else ["true"][: len(self.answers)]
        if self.more and any(self.answers):
            lines.append(f"… and more after these {len(self.answers)} (--limit shows more)")
        if self.status != "yes":
            lines.append("false" if self.status == "no" else "unknown")
        return [Text("\n".join(lines))]


def answer_text(answer: dict[str, str]) -> str:
    return ", ".join(f"{name} = {text}" for name, text in answer.items()) or "true"


def answer_query(engine: Engine, goal: Term, limits: Limits, most: int | None = None) -> QueryResult:
    """A limit makes the status `unknown`, even after some answers, because the list may be incomplete."""
    answers: list[dict[str, str]] = []
    size = 0
    try:
        with engine.running(limits), closing(engine.open(goal, {}, limits)) as query:
            while query.next():
                if len(answers) == most:
                    return QueryResult(status="yes", answers=answers, more=True)
                answers.append(query.texts())
                size += 250 + sum(80 + len(text) for text in answers[-1].values())
                limits.require(size, "the list of answers")
    except LimitReached as limit:
        return QueryResult(status="unknown", answers=answers, reason=limit.message)
    return QueryResult(status="yes" if answers else "no", answers=answers)
