"""Turns the parser's complaint into a message with a hint, and finds where reading can go on."""

import re

from reasoner.core.errors import Misquoted, ReadError, Unfinished, listed
from reasoner.core.sources import Span
from reasoner.syntax._driver import CURLY_QUOTES, Driver, UnexpectedToken

DESCRIPTIONS = {
    "END": "a full stop",
    "STOP": "the end of the text",
    "PRIMED": "a name",
    "ASKED": "a name",
    "TERM": "a term",
    "OPERATOR": "an operator",
    "QUOTED": "a name",
    "JOINED": "a name",
    "BINDERS": "a name",
    "STRING": "text in double quotes",
    "NEWLINE": "the end of the line",
}
FORMULA_WORDS = (
    ("¬", "FORMULA", "¬ ~ not neg ∀ forall ∃ exists ⊤ ⊥ true false ( [ - NAME QUOTED PRIMED ASKED NUMBER"),
    ("$T", "FORMULA", "∼ ! \\+ all some exist $T $F JOINED NEGATIVE"),
    ("↔", "CONNECTIVE", "∧ & and ∨ or | → ⇒ -> => implies imp ↔ ⇔ <-> <=> iff = ≠ != ⊨ |- |="),
    ("⊕", "CONNECTIVE", "⊕ ⊻ xor /\\ \\/ ^ ⊃ ⟶ ⟹ ≡ ⟷ ⟺ == < > ≤ ≥ <= =< >= ⩽ ⩾ + - * × · /"),
    ("⩽", "OPERATOR", "= == ≠ != < > ≤ ≥ <= =< >= ⩽ ⩾"),
    ("exist", "TERM", "all some exist NAME QUOTED JOINED PRIMED ASKED NUMBER NEGATIVE STRING ( [ -"),
    ("mod", "OPERATOR", "+ - * × · / // div mod ** ^ < > ≤ ≥ <= >= =< == \\= =:= =\\= in"),
)
SLIPS = {
    "<=": "less than or equal is written `=<`",
    "!": "not equal is written `\\=`, or `=\\=` between numbers",
    "<-": "a rule is written `Head :- Body`",
    "&&": "'and' is written `,`",
    "&": "'and' is written `,`",
}
# Words that are meant to join what is on either side, so that a comma is not what is missing.
LINKING_WORDS = {
    "with": "options go at the end of a question, and a query with them begins `?-`",
    "against": "work is checked with `check QUESTION against { … }`",
    "and": "'and' is written `,` here",
    "if": "a rule is written `Head :- Body`",
    "v": "'or' is written `∨`, `|` or `or`",
    "V": "'or' is written `∨`, `|` or `or`",
    **dict.fromkeys(("or", "given", "using", "to", "from", "in", "then", "where", "by", "for")),
}


def diagnose(error: ReadError, start: int) -> ReadError:
    """`start` is where the statement began."""
    assert error.span is not None
    source = error.span.source
    text = source.text
    foreign = re.compile(r"^[ \t]*(#|//)(?![=<>\\])", re.MULTILINE).search(
        text, text.rfind("\n", 0, start) + 1, error.span.end + 1
    )
    if foreign or (foreign := re.compile(r"(#|//)").match(text, start)):
        return ReadError(
            f"`{foreign[1]}` does not start a comment", Span(source, *foreign.span(1)), "comments start with `%`"
        )
    if not isinstance(error, UnexpectedToken):
        if error.message.startswith("->/2 is built in"):
            error.hint = "a rule is written with its conclusion first: `Head :- Body`"
        return error
    span = error.span
    if curly := re.compile(f"[{CURLY_QUOTES}]").match(text, span.start):
        return Misquoted(f"`{curly[0]}` is a curly quote", span, "use straight quotes, `'` or `\"`")
    if not error.terminal:
        return unreadable(span)
    if text.startswith("/*", span.start):
        return Unfinished("this comment is never closed", span, "end it with `*/`")
    wanted = expectation(error.expected)
    if error.terminal == "$END":
        return Unfinished(f"expected {wanted} before the end of the text", span, closing_hint(error.expected))
    found = (
        DESCRIPTIONS[error.terminal.lstrip("_")]
        if error.terminal.lstrip("_") in ("END", "NEWLINE", "STOP")
        else f"`{span.text[:40]}`"
    )
    return ReadError(f"expected {wanted} before {found}", span, hint(error, start))


def unreadable(span: Span) -> ReadError:
    if span.text in "'\"`":
        return Misquoted("this quote is never closed", span, "a quote inside quoted text is written twice: 'it''s'")
    if span.text in ("\u0337", "\u0338"):
        return ReadError("this slash is half of a sign such as `≠`, as a PDF gives it", span, "type the sign again")
    shown = f"`{span.text}`" if span.text.isprintable() else f"U+{ord(span.text):04X}"
    return ReadError(f"the character {shown} cannot stand here", span)


def expectation(expected: dict[str, str]) -> str:
    """What could have come next, in words."""
    if "SYMBOLS" in expected:
        # Prolog's grammar takes any token anywhere, so only what would close the term is news.
        closers = [f"`{text}`" for text in expected.values() if text in (")", "]", "}")]
        return listed(closers) if closers else "a full stop" if "END" in expected else "a term"
    # A formula's many spellings would bury the rest.
    if "·" in expected.values() and "mod" not in expected.values() and not {"↔", "⩽"} & {*expected.values()}:
        expected = {name: text for name, text in expected.items() if text not in ("+", "-", "*", "×", "·", "/")}
    for sign, description, spellings in FORMULA_WORDS:
        if sign in expected.values():
            others = {name: text for name, text in expected.items() if (text or name) not in spellings.split()}
            expected = {description: ""} | others
    words = (
        f"`{literal}`"
        if literal
        else DESCRIPTIONS.get(name.lstrip("_"), "a " + name.lstrip("_").lower().replace("_", " "))
        for name, literal in expected.items()
    )
    return listed(dict.fromkeys(words)) if expected else "nothing more"


def closing_hint(expected: dict[str, str]) -> str | None:
    return "a statement ends with a full stop" if "END" in expected or "_END" in expected else None


def hint(error: UnexpectedToken, start: int) -> str | None:
    span = error.span
    before = span.source.text[start : span.start]
    first_on_line = not span.whole_line[: span.column - 1].strip()
    if "⊕" in error.expected.values() or "$T" in error.expected.values() or "all" in error.expected.values():
        return formula_hint(error, before)
    if span.text in SLIPS and before:
        return SLIPS[span.text]
    if span.text == "(" and re.search(r"\b[A-Z_]\w*\Z", before[-200:]):
        return "a predicate's name starts with a small letter"
    if span.text == "(" and re.search(r"\w\s+\Z", before[-200:]):
        return "no space may stand between a name and its `(`"
    if span.text == ".":
        return "a full stop needs a space or a new line after it"
    if "TERM" in error.expected and before.rstrip().endswith(","):
        return "the comma before this has nothing after it"
    if closing_hint(error.expected) and first_on_line and span.column == 1:
        return "is a full stop missing at the end of the previous statement?"
    if re.search(r"\d%[^\n]*\n\s*\Z", span.source.text[start : span.end][-200:]):
        return "`%` begins a comment here, so write a percentage as a decimal"
    # A comma can be missing only between two things that could each stand by themselves.
    is_apart = re.search(r"""[\w)\]}'"!]\s+\Z""", before[-200:]) and re.match(r"""[\w(\['"!¬~∀∃]|\\\+""", span.text)
    if not is_apart or span.text in LINKING_WORDS:
        return LINKING_WORDS.get(span.text) if is_apart else None
    if "·" in error.expected.values() and "COMMA" in error.expected and "mod" not in error.expected.values():
        if error.terminal in ("NAME", "JOINED"):
            return "is a comma missing before this? A name with a space in it needs quotes"
        return "an argument is a term, and ends with `,` or `)`"
    if "OPERATOR" in error.expected and "END" in error.expected:
        return "is a comma or a full stop missing before this?"
    if "COMMA" in error.expected and "SYMBOLS" not in error.expected:
        return "is a comma missing before this?"
    return None


def formula_hint(error: UnexpectedToken, before: str) -> str | None:
    """For a fault in a formula, where Prolog's hints would mislead."""
    span, expected = error.span, error.expected.values()
    has_ended = error.terminal.lstrip("_") in ("END", "STOP") or span.text in ("⊢", "⊨", "|-", "|=")
    if span.text in ("&", "|") and before.endswith(span.text):
        return f"write one `{span.text}`"
    if "⊕" in expected and span.text in ("<", ">", "≤", "≥", "<=", ">=", "="):
        return "each side of a comparison is a term: join two with `∧`, and two formulas with `↔`"
    if "⊕" not in expected:
        is_cut_short = before.strip() and (has_ended or span.text == ")")
        return "the sign before this has nothing after it" if is_cut_short else None
    if span.text == ")":
        return "this `)` closes nothing"
    if has_ended and ")" in expected:
        return "a `(` before this is never closed"
    if span.text == ",":
        return "'and' is written `∧` or `&`"
    if span.text == ".":
        return "a full stop needs a space or a new line after it"
    if span.text in ("v", "V", "with", "against"):
        return LINKING_WORDS[span.text]
    if closing_hint(error.expected) and span.column == 1:
        return "is a full stop missing at the end of the previous statement?"
    if re.match(r"[\w(¬~∀∃']", span.text):
        return f"is a {'comma or a ' if ',' in expected else ''}connective missing before this?"
    return None


def resume_after(error: ReadError, start: int) -> int:
    """Where the statement after a faulty one begins, as well as can be told."""
    assert error.span is not None
    source = error.span.source
    line_end = source.text.find("\n", error.span.start) + 1 or len(source.text)
    if error.span.text in ("#", "//") and error.span.start == start:
        return line_end
    if error.span.column == 1 and error.span.start > start and error.span.text[:1].isalpha():
        return error.span.start
    if error.span.text in "'\"`" and source.text[error.span.start : line_end].rstrip().endswith("."):
        return line_end
    return end_of_statement(error, start)


def end_of_statement(error: ReadError, start: int) -> int:
    """The place after the first full stop at or after the error."""
    assert error.span is not None
    source = error.span.source
    scanner = Driver("prolog", source)
    position = start
    while (position := scanner.skip_layout(position)) < len(source.text):
        kind, position = scanner.token_at(position)
        if kind == "END" and position > error.span.start:
            break
    return position
