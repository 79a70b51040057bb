"""Quoted text: its escapes, both ways."""

import re

from reasoner.core.errors import ReadError
from reasoner.core.sources import Span

# Outside quotes, these stand for the characters that a keyboard has.
LOOKALIKES = str.maketrans("−∗", "-*")
ESCAPES = dict(zip("abfnrtv\\'\"`es", "\a\b\f\n\r\t\v\\'\"`\x1b ", strict=True))
ESCAPED = {character: "\\" + letter for letter, character in ESCAPES.items() if letter not in "es"}
SPECIAL = r"""\\(x[0-9a-fA-F]+\\?|[0-7]+\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|c\s*|\r\n|[\s\S])|"""


def unquote(span: Span) -> str:
    """The text between the span's first and last characters, which are its quotes."""
    return unescape(Span(span.source, span.start + 1, span.end - 1), span.source.text[span.start])


def unescape(span: Span, quote: str) -> str:
    def meaning(match: re.Match[str]) -> str:
        escape = match[1]
        if escape is None:
            return quote
        if escape[0] in "\r\nc":
            return ""
        if escape in ESCAPES:
            return ESCAPES[escape]
        where = Span(span.source, span.start + match.start(), span.start + match.end())
        if not (escape[0] in "01234567" or len(escape) > 1):
            raise ReadError(
                f"unknown escape `\\{escape}`", where, "a backslash is written `\\\\`; in a path, `/` will do"
            )
        code = int(escape.rstrip("\\"), 8) if escape[0].isdigit() else int(escape[1:].rstrip("\\"), 16)
        if not is_character(code):
            raise ReadError(f"`\\{escape}` is not a character", where)
        return chr(code)

    return re.sub(SPECIAL + quote * 2, meaning, span.text)


def is_character(code: int) -> bool:
    return 0 <= code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF


def quote(text: str, mark: str) -> str:
    """The text between these quote marks, with the escapes that it needs."""
    if text.isprintable():
        return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark
    parts = (c if c.isprintable() and c not in (mark, "\\") else ESCAPED.get(c) or f"\\x{ord(c):X}\\" for c in text)
    return mark + "".join(parts) + mark
