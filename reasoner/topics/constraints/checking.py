"""`check` of `propagate`: the values that are left to each variable."""

import re
from collections.abc import Iterator
from typing import Any

from reasoner.constraints.results import Domains
from reasoner.core.errors import Mistake, ReadError, ReasonerError, listed
from reasoner.knowledge.question import Question
from reasoner.knowledge.work import Entry, Work, settled
from reasoner.topics.constraints.questions import propagate

DOMAIN = re.compile(r"(?P<name>.+?)(?:\s+in\b|\s*[∈:=])\s*(?P<values>\{.*\}|∅|[^{}]+)", re.DOTALL)
RANGE = re.compile(r"(-?\d{1,18})\.\.(-?\d{1,18})")
DEAD_END = ("no", "none", "fail", "dead end", "no solution")
# A range that a student writes is spelt out, up to this many values.
MOST_VALUES = 100_000


def check(question: Question, work: Work, **options: Any) -> None:
    result = settled(propagate(question, **options))
    right = dict(domains_in(result))
    given = set()
    for entry in work.each(with_commas=True):
        if entry.text.lower() in DEAD_END:
            if result.status != "no":
                raise Mistake("there is no dead end: every variable keeps a value")
            given = set(right) | {""}
            continue
        name, values = domain_in(entry)
        if result.status == "no":
            # Which domain empties, and what the others have by then, depends on the order of the work.
            given |= set(right) | {""} if not values else set()
        elif name not in right:
            raise Mistake(f"there is no variable {name}")
        elif extra := sorted(values - right[name]):
            raise Mistake(
                f"{name} cannot keep {extra[0]}: look again at its constraints, with the others' domains as they end"
            )
        elif right[name] - values:
            raise Mistake(f"{name} has lost a value that nothing rules out")
        given.add(name)
    if result.status == "no" and "" not in given:
        raise Mistake("the propagation is not over: go on until nothing changes, or a domain is empty")
    if absent := [name for name in right if name not in given]:
        raise Mistake(f"right so far, but no domain is given for {listed(absent[:5], 'and')}")


def plain(value: object) -> str:
    return "".join(str(value).split()).strip("'\"")


def values_in(text: str) -> set[str]:
    found: set[str] = set()
    for part in filter(None, map(plain, re.split(r"[,∪]|\\/", text.strip("{}∅ ")))):
        if not (ends := RANGE.fullmatch(part)):
            found.add(part)
        elif int(ends[2]) - int(ends[1]) > MOST_VALUES:
            raise ReasonerError(f"a domain of more than {MOST_VALUES:,} values cannot be checked")
        else:
            found.update(map(str, range(int(ends[1]), int(ends[2]) + 1)))
    return found


def domain_in(entry: Entry) -> tuple[str, set[str]]:
    if not (found := DOMAIN.fullmatch(entry.text)):
        raise ReadError("expected a variable and its values, such as `X in {1, 2}`", entry.span)
    return plain(found["name"]).replace("][", ","), values_in(found["values"])


def domains_in(result: Domains) -> Iterator[tuple[str, set[str]]]:
    """By the variables' labels. The answer has an array's domains in nested lists, and a wide one as a range."""
    labels = [row[0] for row in result.table.rows] if result.table else []
    if "…" in labels:
        raise ReasonerError("this problem has too many variables to check")
    pending = list((result.domains or {}).values())[::-1]
    for label in labels:
        while isinstance(own := pending.pop(), list) and all(
            isinstance(part, list) or ".." in str(part) for part in own
        ):
            pending += own[::-1]
        yield plain(label).replace("][", ","), values_in(own) if isinstance(own, str) else set(map(plain, own))
