"""Prolog's exceptions as Python's, and their messages."""

from typing import NamedTuple

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound, String, Term, Variable
from reasoner.syntax.text import write_term

# Characters of a term that a message quotes.
LONGEST_CULPRIT = 200
# Clauses of a backtrace that a message lists.
LONGEST_BACKTRACE = 8


class Place(NamedTuple):
    """A clause that was running. `source` is the number of its file, and its `line` is 0 if it was asserted."""

    predicate: str
    source: int
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.predicate}, {self.file}:{self.line}" if self.line else f"{self.predicate}, asserted"


class PrologError(ReasonerError):
    """A Prolog exception. `term` is the ball; a Python predicate may raise this to throw one.

    If it was not caught, `backtrace` has the program's clauses that were running, innermost first.
    """

    backtrace: tuple[Place, ...] = ()

    def __init__(self, term: Term, notation: Notation | None = None) -> None:
        self.term = term
        self.notation = notation
        self.span = None
        self.hint = None

    @property
    def message(self) -> str:  # type: ignore[override]
        return describe(self.term, self.notation)

    @property
    def wants_context(self) -> bool:
        return isinstance(self.term, Compound) and self.term.name == "error" and self.term.args[1:] == (Variable(),)

    def __str__(self) -> str:
        lines = [f"    in {place}" for place in self.backtrace[:LONGEST_BACKTRACE]]
        if len(self.backtrace) > LONGEST_BACKTRACE:
            lines.append("    …")
        return "\n".join([super().__str__(), *lines])

    def __reduce__(self) -> tuple[object, ...]:
        return PrologError, (self.term,), vars(self)


class Halt(SystemExit):
    """halt/1, in a trusted knowledge base."""


def iso_error(kind: str, *details: Term) -> PrologError:
    """The exception `error(Kind(Details…), _)`."""
    return PrologError(Compound("error", Compound(kind, *details) if details else kind, Variable()))


def type_error(expected: str, culprit: Term) -> PrologError:
    """An unbound culprit makes it an instantiation error, as in `domain_error`."""
    return (
        iso_error("instantiation_error")
        if isinstance(culprit, Variable)
        else iso_error("type_error", expected, culprit)
    )


def domain_error(expected: str, culprit: Term) -> PrologError:
    if isinstance(culprit, Variable):
        return iso_error("instantiation_error")
    return iso_error("domain_error", expected, culprit)


def need_atom(term: Term) -> str:
    if not isinstance(term, str):
        raise type_error("atom", term)
    return term


def need_integer(term: Term) -> int:
    if not isinstance(term, int):
        raise type_error("integer", term)
    return term


def need_list(term: Term) -> list[Term]:
    if isinstance(term, list):
        return term
    tail: Term = term
    while isinstance(tail, Compound) and (tail.name, len(tail.args)) == ("[|]", 2):
        tail = tail.args[1]
    raise type_error("list", tail if isinstance(tail, Variable) else term)


def need_text(term: Term) -> str:
    match term:
        case str(text) | String(text):
            return text
        case int() | float():
            return write_term(term)
        case list(items) if all(isinstance(item, str) and len(item) == 1 for item in items):
            return "".join(map(str, items))
        case list(items) if all(isinstance(item, int) and 0 <= item <= 0x10FFFF for item in items):
            return "".join(chr(need_integer(item)) for item in items)
    raise type_error("text", term)


def memory_error(culprit: Term, message: str) -> Term:
    return Compound("error", Compound("resource_error", "memory"), Compound("context", culprit, message))


def as_limit(error: PrologError) -> ReasonerError:
    """Uncaught, running out of memory is a limit like any other."""
    match error.term:
        case Compound("error", (Compound("resource_error", ("memory",)), Compound("context", (culprit, str(message))))):
            return LimitReached(f"{message} in {write_term(culprit)}")
    return error


def describe(ball: Term, notation: Notation | None) -> str:
    """An uncaught exception, in plain words."""

    def show(term: Term) -> str:
        text = write_term(term, notation)
        return text if len(text) <= LONGEST_CULPRIT else text[:LONGEST_CULPRIT] + "…"

    def words(term: Term) -> str:
        return term.replace("_", " ") if isinstance(term, str) else show(term)

    match ball:
        case Compound("error", (formal, context)):
            pass
        case "$aborted":
            return "the query was aborted"
        case _:
            return f"uncaught exception: {show(ball)}"
    where = detail = ""
    if isinstance(context, Compound) and context.name == "context" and len(context.args) == 2:
        place, note = context.args
        hidden = isinstance(place, Variable) or "'$" in show(place)
        where = "" if hidden else f" (in {show(place)})"
        detail = f": {need_text(note)}" if isinstance(note, str | String) else ""
    match formal:
        case "instantiation_error":
            text = "instantiation error: an argument is not bound enough"
        case Compound("question_error", (String(problem), question)):
            text = f"{problem}, in the question {show(question)}"
        case Compound("type_error", ("evaluable", culprit)):
            text = f"type error: {show(culprit)} is not a number or an arithmetic function"
        case Compound("type_error" | "domain_error" as kind, (expected, culprit)):
            text = f"{words(kind)}: expected {words(expected)}, found {show(culprit)}"
        case Compound("existence_error", ("procedure", culprit)):
            text, where = f"unknown predicate {show(culprit)}", ""
        case Compound("existence_error", ("matching_rule", culprit)):
            text, where = f"no rule matches {show(culprit)}", ""
        case Compound("existence_error", (kind, culprit)):
            text = f"existence error: there is no {'file' if kind == 'source_sink' else words(kind)} {show(culprit)}"
        case Compound("existence_error", (kind, culprit, within)):
            text = f"existence error: there is no {words(kind)} {show(culprit)} in {show(within)}"
        case Compound("permission_error", ("decide_on", "incomplete_table", culprit)):
            text, where = f"{show(culprit)} depends on itself through a cut, condition, aggregate or Python call", ""
            detail = ": but for negation, a tabled program must be stratified"
        case Compound("permission_error", ("decide_on", "undefined_answer", culprit)):
            text, where = f"an answer of {show(culprit)} is undefined", ""
            detail = ", so no cut, condition or aggregate can be decided by it"
        case Compound("permission_error", (action, kind, culprit)):
            text = f"permission error: cannot {words(action)} {words(kind)} {show(culprit)}"
            if action == "modify" and kind == "static_procedure":
                detail = detail or f": a program's own predicate needs `:- dynamic {show(culprit)}.`"
        case Compound("probabilistic", (head,)):
            text = f"{show(head)} has a chance, so it is neither true nor false: ask for a probability, with `P(…)`"
        case Compound("evaluation_error", ("zero_divisor",)):
            text = "evaluation error: division by zero (zero_divisor)"
        case Compound(kind, (cause,)) if kind.endswith("_error") or kind == "format":
            text = f"{words(kind)}: {words(cause)}"
        case Compound("occurs_check", (variable, term)):
            text = f"occurs check: {show(variable)} occurs in {show(term)}"
        case _:
            text = f"error: {show(formal)}"
    return text + where + detail
