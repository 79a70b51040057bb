"""The answers to a `?-` query."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.results import Result
from reasoner.core.views import Text, View
from reasoner.prolog.engine import Engine
from reasoner.prolog.errors import PrologError
from reasoner.prolog.explanation import Explanation
from reasoner.prolog.search_tree import SearchTree
from reasoner.syntax.terms import Term


@dataclass(frozen=True, kw_only=True)
class QueryResult(Result):
    """A query's answers.

    Each answer maps variables to their terms as writeq/1 prints them. `more` says that the list was cut short.

    `constraints`, if any answer has some, lists for each the goals such as dif/2 that it still depends on.
    """

    kind = "query"
    answers: list[dict[str, str]]
    constraints: list[list[str]] | None = None
    more: bool | None = None

    def summary(self) -> Sequence[View]:
        lines = list(map(answer_text, self.answers, self.constraints or repeat([])))
        if set(lines) == {"true"}:
            lines = ["true"]
        elif self.more:
            lines.append(f"… and more after these {len(self.answers)} (--limit shows more)")
        if self.status in ("no", "unknown"):
            lines.append("false" if self.status == "no" else "unknown")
        return [Text("\n".join(lines))] if lines else []


def answer_text(answer: dict[str, str], constraints: list[str]) -> str:
    """One answer as the prompt prints it."""
    return ", ".join([*(f"{name} = {text}" for name, text in answer.items()), *constraints]) or "true"


def answer_query(
    engine: Engine,
    goal: Term,
    limits: Limits,
    most: int | None,
    entry: str = "call",
    values: dict[str, Any] | None = None,
) -> QueryResult:
    """A limit makes the status `unknown`, even after some answers, because the list may be incomplete."""
    answers: list[dict[str, str]] = []
    constraints: list[list[str]] = []
    size = 0
    more = reason = None
    try:
        with closing(engine.open(goal, values or {}, limits, entry)) as query:
            while query.next():
                if len(answers) == most:
                    more = True
                    break
                answer, goals = query.texts()
                answers.append(answer)
                constraints.append(goals)
                size += 300 + sum(80 + len(text) for text in answer.values())
                limits.require(size, "the list of answers")
    except LimitReached as limit:
        reason = limit.message
    except ReasonerError as error:
        if answers:
            pending = constraints if any(constraints) else None
            error.found = QueryResult(status="error", answers=answers, constraints=pending)
        raise
    status = "unknown" if reason else "yes" if answers else "no"
    pending = constraints if any(constraints) else None
    return QueryResult(status=status, answers=answers, constraints=pending, more=more, reason=reason)


def explain_query(
    engine: Engine,
    goal: Term,
    limits: Limits,
    most: int | None,
    source_name: Callable[[int], str],
    values: dict[str, Any] | None = None,
) -> QueryResult:
    """A query's answers with their proofs, or the reasons why it has none."""
    explanation = Explanation(goal, source_name)
    try:
        result = answer_query(engine, explanation.goal, limits, most, "$explain", values)
    except PrologError as error:
        found = error.found or QueryResult(status="error", answers=[])
        error.found = replace(found, explanation=explanation.views("error"))
        error.backtrace = error.backtrace or explanation.backtrace()
        raise
    return replace(result, explanation=explanation.views(result.status))


def search_query(
    engine: Engine, goal: Term, limits: Limits, most: int | None, source_name: Callable[[int], str]
) -> QueryResult:
    """A query's answers, with the tree that was searched for them."""
    search = SearchTree(goal, source_name)
    result = answer_query(engine, search.goal, limits, most, "$search_tree")
    trees = [search.tree(result.status != "unknown")] if len(search.nodes) > 1 else []
    return replace(result, explanation=trees)
