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

ENDED_OTHERWISE = re.compile(r"(?:(?s:..)\d%.*\}\.?|[Aa]\*\.)\s*\Z")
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
        raise diagnose(error, reader.start) from None
    rest = reader.skip_layout(reader.position)
    if rest < len(source.text):
        raise ReadError("expected one term, but more follows its full stop", Span(source, rest, rest))
    return reader


def with_full_stop(text: str) -> str:
    """`text` with the last full stop put in, where it was left out."""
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
