"""One term to and from its text."""

import re

from reasoner.core.errors import ReadError
from reasoner.core.sources import Source, Span
from reasoner.syntax._cells import Atoms
from reasoner.syntax._driver import Driver
from reasoner.syntax._reader import Reader
from reasoner.syntax._writer import Writer
from reasoner.syntax.diagnosis import diagnose
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import PRINTERS, Term

CONSTRAINT_SIGN = re.compile(r"#[=<>\\/]|\b(in|ins|in_set)\b|\.\.")
ENDED_OTHERWISE = re.compile(r"(?:(?s:..)\d%.*\}\.?|[Aa]\*\.)\s*\Z")
# With no quote or comment in it, the last character says what the last token is.
PLAINLY_UNENDED = re.compile(r"""[^'"`%/]*[a-zA-Z0-9)\]]""")
PLAIN = Notation()
STRICT = Notation()
STRICT.iso = True


def write_term(term: Term, notation: Notation | None = None, priority: int = 1200) -> str:
    """The term as `writeq/1` prints it."""
    return Writer(notation or PLAIN).text(term, priority)


PRINTERS.append(write_term)


def read_term(text: str, notation: Notation | None = None) -> Term:
    """The one term in `text`. Its full stop is optional."""
    return read_one(text, notation or PLAIN, Atoms()).term()


def read_one(text: str, notation: Notation, atoms: Atoms, name: str = "<text>") -> Reader:
    """A reader that holds the one term in `text`."""
    source = Source(with_full_stop(text), name)
    reader = Reader(source, notation, atoms)
    try:
        if not reader.advance(0):
            raise ReadError("expected a term", Span(source, 0, 0))
    except ReadError as error:
        if name == "<query>" and offer_constraints(source, notation, atoms, reader.start, error):
            return read_one(text, notation, atoms, name)
        raise diagnose(error, reader.start) from None
    rest = reader.skip_layout(reader.position)
    if rest < len(source.text):
        raise ReadError("expected one term, but more follows its full stop", Span(source, rest, rest))
    return reader


def offer_constraints(
    source: Source, notation: Notation, atoms: Atoms, start: int, error: ReadError
) -> list[tuple[int, str, str]]:
    """If a term could not be read only for want of library(clpfd)'s operators, define them, and return them.

    They are not there from the start, so that a program without constraints still prints in(a, b) as it is written.
    """
    if error.span is None or not CONSTRAINT_SIGN.search(source.text, start, error.span.end):
        return []
    trial = notation.copy()
    if not trial.add_constraint_operators():
        return []
    try:
        Reader(source, trial, atoms).advance(start)
    except ReadError as later:
        # A mistake further on is the one to report.
        if later.span is None or later.span.start <= error.span.start or "#" not in error.span.text:
            return []
    return notation.add_constraint_operators()


def with_full_stop(text: str) -> str:
    """`text` with the last full stop put in, where it was left out."""
    if PLAINLY_UNENDED.fullmatch(text):
        return f"{text}. "
    kind, end = Driver("prolog", Source(text)).last_token() or ("END", 0)
    # To Prolog's scanner, `75% }` ends in a comment, and `method = A*.` in a symbol.
    if kind == "END" or ENDED_OTHERWISE.match(text, max(0, end - 3)):
        return text
    return f"{text[:end]}{' ' if kind in ('SYMBOLS', 'CHARACTER') else ''}. {text[end:]}"


def read_number(text: str, iso: bool) -> int | float | None:
    """The number that the whole of `text` spells, with an optional sign and white space before it."""
    reader = Reader(Source(text + " ."), STRICT if iso else PLAIN, Atoms())
    start = reader.skip_layout(0)
    digits = start + (text[start : start + 1] in (("-",) if iso else ("-", "+")))
    digits = reader.skip_layout(digits) if iso else digits
    kind, end = reader.token_at(digits)
    if kind not in ("INTEGER", "FLOAT", "BASED", "CHARACTER") or end != len(text):
        return None
    try:
        reader.advance(digits)
    except ReadError:
        return None
    number = reader.term()
    assert isinstance(number, int | float)
    return -number if text[start] == "-" else number
