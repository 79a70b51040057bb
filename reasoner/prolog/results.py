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
from reasoner.prolog.explanation import PROOFS_SHOWN, Explanation
from reasoner.prolog.machine._query import Query
from reasoner.prolog.search_tree import SearchTree
from reasoner.prolog.wellfounded import Condition, loop_behind
from reasoner.syntax.terms import Term
from reasoner.syntax.text import write_term

# For each undefined answer, a condition that leaves it so.
Doubts = dict[tuple[tuple[str, str], ...], Condition]


@dataclass(frozen=True, kw_only=True)
class QueryResult(Result):
    """A query's answers.

    Each answer maps variables to their terms as writeq/1 prints them. `more` says that the list was cut short.

    `constraints`, if any answer has some, lists for each the goals such as dif/2 that it still depends on.

    `undefined`, if there are any, has the answers that the well-founded semantics makes neither true nor false.
    """

    kind = "query"
    answers: list[dict[str, str]]
    constraints: list[list[str]] | None = None
    more: bool | None = None
    undefined: list[dict[str, str]] | None = None

    def summary(self) -> Sequence[View]:
        lines = list(map(answer_text, self.answers, self.constraints or repeat([])))
        if set(lines) == {"true"}:
            lines = ["true"]
        elif self.more:
            lines.append(f"… and more after these {len(self.answers)} (--limit shows more)")
        lines += [f"undefined: {answer_text(answer, [])}" for answer in self.undefined or () if answer]
        if self.undefined == [{}]:
            lines.append("undefined")
        elif self.status in ("no", "unknown"):
            lines.append("false" if self.status == "no" else "unknown")
        return [Text("\n".join(lines))] if lines else []


def answer_text(answer: dict[str, str], constraints: list[str]) -> str:
    """One answer as the prompt prints it."""
    return ", ".join([*(f"{name} = {text}" for name, text in answer.items()), *constraints]) or "true"


def failure_notes(query: Query) -> tuple[str, ...]:
    """For a query that has failed: whether the occurs check had a part in that, since most Prologs make none."""
    if (places := query.refusal()) is None:
        return ()
    where = f" (in {places[0]})" if places else ""
    return (
        f"the occurs check refused to make a term that contains itself{where}; "
        "`:- set_prolog_flag(occurs_check, false).` allows that, as SWI-Prolog does",
    )


def answer_query(
    engine: Engine,
    goal: Term,
    limits: Limits,
    most: int | None,
    entry: str = "call",
    values: dict[str, Any] | None = None,
    doubts: "Doubts | None" = None,
) -> QueryResult:
    """A limit makes the status `unknown`, even after some answers, because the list may be incomplete."""
    doubts = {} if doubts is None else doubts
    answers: list[dict[str, str]] = []
    constraints: list[list[str]] = []
    size = 0
    more = reason = None
    notes: Sequence[str] = ()
    try:
        with closing(engine.open(goal, values or {}, limits, entry)) as query:
            query.gives_undefined = True
            while query.next():
                if engine.program.wavering and (conditions := query.conditions()):
                    doubts.setdefault(tuple(query.texts()[0].items()), conditions[-1])
                    limits.require(size := size + 300, "the list of answers")
                    continue
                if len(answers) == most:
                    more = True
                    break
                answer, goals = query.texts()
                answers.append(answer)
                constraints.append(goals)
                size += 300 + sum(80 + len(text) for text in answer.values())
                limits.require(size, "the list of answers")
            if not (answers or doubts):
                notes = failure_notes(query)
    except LimitReached as limit:
        reason = limit.message
    except ReasonerError as error:
        if answers:
            pending = constraints if any(constraints) else None
            error.found = QueryResult(status="error", answers=answers, constraints=pending)
        raise
    for answer in answers if doubts else ():
        doubts.pop(tuple(answer.items()), None)
    if doubts and not (answers or reason):
        reason = "the answer depends on its own negation"
    undefined = [dict(items) for items in doubts] or None
    status = "unknown" if reason else "yes" if answers else "no"
    pending = constraints if any(constraints) else None
    return QueryResult(
        status=status, answers=answers, constraints=pending, more=more, reason=reason, undefined=undefined, notes=notes
    )


def explain_query(
    engine: Engine,
    goal: Term,
    limits: Limits,
    most: int | None,
    source_name: Callable[[int], str],
    values: dict[str, Any] | None = None,
) -> QueryResult:
    """A query's answers with their proofs, or the reasons why it has none."""
    explanation, passed_over = Explanation(goal, source_name), engine.passed_over
    try:
        result = answer_query(engine, explanation.goal, limits, most, "$explain", values)
    except PrologError as error:
        found = error.found or QueryResult(status="error", answers=[])
        error.found = replace(found, explanation=explanation.views("error"))
        error.backtrace = error.backtrace or explanation.backtrace()
        raise
    if engine.passed_over > passed_over and result.status != "unknown":
        return with_loops(engine, goal, limits, most, values, result, explanation)
    return replace(result, explanation=explanation.views(result.status))


def with_loops(
    engine: Engine,
    goal: Term,
    limits: Limits,
    most: int | None,
    values: dict[str, Any] | None,
    proved: QueryResult,
    explanation: Explanation,
) -> QueryResult:
    """Proofs are of the true answers alone. So the query is run again, for the loops behind the undefined ones."""
    doubts: Doubts = {}
    result = answer_query(engine, goal, limits, most, values=values, doubts=doubts)
    views = explanation.views(proved.status) if proved.answers or not doubts else []
    for condition in list(doubts.values())[:PROOFS_SHOWN]:
        views.append(loop_behind(condition, lambda term: explanation.label(write_term(term, engine.notation))))
    return replace(result if doubts else proved, explanation=views)


def search_query(
    engine: Engine, goal: Term, limits: Limits, most: int | None, source_name: Callable[[int], str]
) -> QueryResult:
    """A query's answers, with the tree that was searched for them."""
    search = SearchTree(goal, source_name)
    result = answer_query(engine, search.goal, limits, most, "$search_tree")
    trees = [search.tree(result.status != "unknown")] if len(search.nodes) > 1 else []
    return replace(result, explanation=trees)
