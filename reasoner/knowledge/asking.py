"""Questions with holes. Values from ask/3 or from Python fill them, and for ask/3 the result becomes a term."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.results import Result
from reasoner.core.sources import Source
from reasoner.knowledge.script import Script
from reasoner.knowledge.statements import Query
from reasoner.prolog.errors import PrologError, iso_error
from reasoner.prolog.results import answer_query, explain_query
from reasoner.syntax.constants import plain
from reasoner.syntax.quoting import quote
from reasoner.syntax.terms import Compound, Handle, String, Term, Variable, operands
from reasoner.syntax.text import with_full_stop

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge

# Quoted text and comments are matched too, so that a `$1` inside them is left alone.
HOLE = re.compile(r"""(?<!\w)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|/\*[\s\S]*?\*/|\$(\d{1,6})""")
CONNECTIVES = {",": "∧", "and": "∧", ";": "∨", "or": "∨", "->": "→", "implies": "→", "iff": "↔"}
RELATIONS = {"=": "=", "\\=": "≠"}
UNASKED = ("question", "explanation")
# What a token of a question takes, once it has been read.
PART_BYTES = 300


def answer_term(ask: Callable[[str], Result | None], template: str, values: list[Term], limits: Limits) -> Term:
    """A faulty question throws an error that the program can catch."""
    try:
        return result_term(ask(filled(template, values, limits)))
    except (PrologError, LimitReached):
        raise
    except ReasonerError as error:
        raise iso_error("question_error", String(error.message), String(template)) from None


def with_variables(template: str, count: int) -> str:
    """The question with a variable in each hole. Each value must have a hole, and each hole a value."""
    holes = {int(hole[1]) for hole in HOLE.finditer(template) if hole[1]}
    if stray := holes.symmetric_difference(range(1, count + 1)):
        has = "has" if min(stray) in holes else "has no"
        raise ReasonerError(f"the question {has} `${min(stray)}`, and the list of values has {count}")
    return HOLE.sub(lambda hole: f" _Given{int(hole[1])} " if hole[1] else hole[0], template)


def ask_with_values(knowledge: "Knowledge", template: str, values: Sequence[Any], limits: Limits) -> Result | None:
    """A Prolog goal has the values bound, as `query` does. Any other question has them written in."""
    engine, source = knowledge.prolog, Source(with_full_stop(with_variables(template, len(values))))
    try:
        script = Script(engine, source, True).read()
        script.discard()
    except ReasonerError:
        statements = []
    else:
        statements = script.statements
    given = {f"_Given{number}": value for number, value in enumerate(values, 1)}
    match statements:
        case [Query(_, goal, (False, False), None)]:
            return replace(answer_query(engine, goal, limits, None, values=given), question=template)
        case [Query(_, goal, (True, False), None)]:
            return replace(explain_query(engine, goal, limits, None, knowledge.source_name, given), question=template)
    return knowledge.ask(filled(template, list(values), limits), limits=limits)


def filled(template: str, values: list[Term], limits: Limits) -> str:
    """`$1` stands for the first value. A name is always quoted, so that no value can change what is asked."""

    def fill(hole: re.Match[str]) -> str:
        if hole[1] is None:
            return hole[0]
        if not 1 <= int(hole[1]) <= len(values):
            raise ReasonerError(f"the question has `{hole[0]}`, and the list of values has {len(values)}")
        return f" {written(values[int(hole[1]) - 1], limits)} "

    return HOLE.sub(fill, template)


def written(value: Term, limits: Limits) -> str:
    parts: list[str] = []
    pending: list[Any] = [("value", value)]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
            if not len(parts) % 1024:
                limits.poll()
                limits.require(PART_BYTES * len(parts), "this question")
        else:
            pending += reversed(pieces(*item))
    return "".join(parts)


def row(role: str, terms: Any, opening: str, between: str, closing: str) -> list[Any]:
    return [opening, *[piece for term in terms for piece in (between, (role, term))][1:], closing]


def pieces(role: str, term: Term) -> list[Any]:
    """Text, and the (role, term) pairs that are still to be written."""
    match role, term:
        case _, bool():
            return [(role, "true" if term else "false")]
        case _, tuple():
            return [(role, list(term))]
        case _, Variable():
            raise iso_error("instantiation_error")
        case "value", Compound("each", (list(items),)):
            return row("value", items, "", ", ", "")
        case "value", Compound("formula", (formula,)):
            return [("formula", formula)]
        case "value", Compound(":" | "=" as sign, (left, right)):
            return [("term", left), f" {sign} ", ("term", right)]
        case "formula", "true" | []:
            return ["⊤"]
        case "formula", "false":
            return ["⊥"]
        case "formula", list(items):
            return row("formula", items, "(", " ∧ ", ")")
        case "formula", Compound("not" | "\\+", (inner,)):
            return ["¬", ("formula", inner)]
        case "formula", Compound(name, (left, right)) if name in CONNECTIVES:
            joint = f" {CONNECTIVES[name]} "
            return row("formula", operands(term, name) if name == "," else (left, right), "(", joint, ")")
        case "formula", Compound(name, (left, right)) if name in RELATIONS:
            return row("term", (left, right), "(", f" {RELATIONS[name]} ", ")")
        case _, Compound(",", (_, _)):
            return row("term", comma_list(term), "(", ", ", ")")
        case _, Compound(name, args):
            return row("term", args, quote(name, "'") + "(", ", ", ")")
        case _, list(items):
            return row("term", items, "[", ", ", "]")
        case _, str(name):
            return [quote(name, "'")]
        case _, String(text):
            return [quote(text, '"')]
        case _, int() | float():
            return [repr(float(term) if isinstance(term, float) else int(term))]
    if (own := plain(term)) is not term:
        return [(role, own)]
    raise iso_error("type_error", "value", term)


def comma_list(term: Term) -> list[Term]:
    items = []
    while isinstance(term, Compound) and term.name == "," and len(term.args) == 2:
        items.append(term.args[0])
        term = term.args[1]
    return [*items, term]


def result_term(result: Result | None) -> Term:
    """A list of Key-Value pairs with the keys of `--json`. Maps are such lists too, and exact numbers are floats."""
    if result is None:
        return [Compound("-", "status", "yes")]
    own = [item for item in fields(result) if item.metadata.get("json", True) and item.name not in UNASKED]
    values = {item.name: getattr(result, item.name) for item in own if item.default != () or getattr(result, item.name)}
    return term_of({"kind": result.kind} | values)


def term_of(value: Any) -> Term:
    """Results are shallow, but for terms, which pass unchanged, and trees, which are left as handles."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str | Compound | String | Variable):
        return value
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) or getattr(value, "denominator", 0) == 1 else float(value)  # type: ignore[call-overload]
    if hasattr(value, "children"):
        return Handle(value)
    if is_dataclass(value):
        value = {item.name: getattr(value, item.name) for item in fields(value) if item.metadata.get("json", True)}
    if isinstance(value, Mapping):
        return [Compound("-", term_of(key), term_of(part)) for key, part in value.items() if part is not None]
    if isinstance(value, tuple) and len(value) > 1 and all(isinstance(part, int) for part in value):
        *first, last = map(term_of, value)
        for part in reversed(first):
            last = Compound(",", part, last)
        return last
    return [term_of(part) for part in value] if hasattr(value, "__iter__") else str(value)
