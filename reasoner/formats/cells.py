"""What the cells of a column mean: numbers in any of their usual spellings, text, or nothing."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy

from reasoner.core.errors import ReadError
from reasoner.core.sources import Span
from reasoner.learning.tables import MISSING, Array, Column, some, text_column

# In a column that is otherwise of numbers, these mean that one is missing. `None` never does.
NO_NUMBER = re.compile(r"(?i)n/?a|nan|null|#n/a|#(div/0|value|num|ref|null)!|#name\?|[-–—.]")
EXPONENT = r"(?:[eE][-+]?[0-9]{1,3})?"
SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?:(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{other} '’][0-9]{{3}})+)"
        rf"(?:[{mark}][0-9]*)?|[{mark}][0-9]+){EXPONENT}"
    )
    for mark, other in (".,", ",.")
}
NUMBERLIKE = re.compile(r"[-+−(]?[.,]?\d[\d.,\s'’]*([eE][-+]?\d+)?[-)]?")
# A number with a unit, and one that is not finite. Neither is read as a number unasked.
WITH_UNIT = re.compile(r"([-+−(]?)\s*([$€£¥₹]?)\s*([-+−]?[.,]?\d[\d.,\s'’]*?)\s*([%‰$€£¥₹]?)(\)?)")
INFINITE = re.compile(r"(?i)[-+−]?(inf|infinity|∞)")
# A spreadsheet runs a cell that begins with one of these signs, unless an apostrophe comes first.
RUNNABLE = re.compile(r"'*[\s\ufeff]*[-=+@＝＋－＠]|'*[\t\r]")
PLAIN_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]*(e[-+]?[0-9]+)?")
# A wide file would otherwise have one for every column.
MOST_WARNINGS = 5
# With more different texts than this among its numbers, a column is simply text.
MOST_SLIPS = 10


def cleaned(text: str) -> str:
    """Without the invisible characters that pasting leaves around a value. Plain spaces were quoted, and so stay."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFC", text)
    return text if text.strip(" ") == text.strip().strip("\ufeff\u200b") else text.strip().strip("\ufeff\u200b")


def escaped(text: str) -> str:
    """Text as it is saved, so that a spreadsheet keeps it text."""
    return "'" + text if RUNNABLE.match(text) and not PLAIN_NUMBER.fullmatch(text.lstrip("'")) else text


def unescaped(text: str) -> str:
    return text[1:] if text[:1] == "'" and escaped(text[1:]) == text else text


def without_units(values: list[str]) -> list[str] | None:
    """The values without the sign of money or percent, if that is the same for all that have one."""
    matches = [WITH_UNIT.fullmatch(value) if len(value) < 40 else None for value in values]
    if len({match[2] + match[4] for match in matches if match} - {""}) != 1:
        return None
    return [match[1] + match[3] + match[5] if match else value for match, value in zip(matches, values, strict=True)]


def number_of(text: str, mark: str) -> float | None:
    """With this decimal mark, and the other, or spaces, between thousands. `007` is no number."""
    if not text.isascii():
        if any(character.isdigit() and not character.isdecimal() for character in text):
            return None
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if text[:1] + text[-1:] == "()" or text[-1:] == "-":
        text = "-" + (text[:-1] if text[-1] == "-" else text[1:-1])
    if not SPELLINGS[mark].fullmatch(text) or (len(text) > 15 and text.lstrip("-+").isdigit()):
        return None
    number = float(re.sub(rf"[^-+0-9eE{mark}]", "", text).replace(",", "."))
    return number if math.isfinite(number) else None


def looks_numeric(text: str) -> bool:
    return len(text) < 400 and NUMBERLIKE.fullmatch(text) is not None


@dataclass
class Reading:
    """Decides what the columns of one file mean.

    `mark` is the decimal mark, if the file or the user has made it clear. `place` finds a row in the text.

    `warnings` are for guesses that may be wrong, and `notes` for the rest of what was inferred.
    """

    place: Callable[[int], Span]
    mark: str | None = "."
    missing: Collection[str] = ()
    notes: list[str] = field(default_factory=list)
    warnings: list[tuple[str, Span, str | None]] = field(default_factory=list)
    poll: Callable[[], None] = lambda: None
    # Whether the text has any of these, without which the values need no look for spaces or escapes.
    has_quotes: bool = False
    has_apostrophes: bool = False

    def warn(self, message: str, codes: Array, code: int, hint: str | None = None) -> None:
        if len(self.warnings) < MOST_WARNINGS:
            self.warnings.append((message, self.place(int((codes == code).argmax())), hint))

    def column(self, name: str, codes: Array, values: list[str], wanted: str | None = None) -> Column:
        """`wanted` is "text" or "numbers", if the user has said."""
        if not "".join(values).isascii():
            values = [cleaned(value) or MISSING for value in values]
        if self.missing:
            values = [MISSING if value in self.missing else value for value in values]
        written, values = values, [value.strip(" ") or MISSING for value in values] if self.has_quotes else values
        if wanted == "numbers":
            values = without_units(values) or values
        sample = [value for value in values[:12] if value != MISSING and not NO_NUMBER.fullmatch(value)]
        numeric = sum(map(looks_numeric, sample))
        likely = 2 * numeric >= len(sample) and (numeric or set(values) <= {MISSING})
        if wanted == "numbers" or (wanted is None and likely):
            if (numbers := self.numbers(name, codes, values, wanted is not None)) is not None:
                if wanted is None:
                    self.check_merging(name, codes, values, numbers)
                return Column(name, numpy.array([*numbers, math.nan]).take(codes))
        if wanted is None:
            self.check_near_numbers(name, codes, values)
        column = text_column(name, codes, [*map(unescaped, written)] if self.has_apostrophes else written)
        self.check_spellings(column)
        # Numbers too long for a float are codes, and stay text.
        is_code = any(len(value) > 15 and value.lstrip("-").isdigit() for value in values[:200])
        return column._replace(literal=True) if wanted or is_code else column

    def check_merging(self, name: str, codes: Array, values: list[str], numbers: Sequence[float | None]) -> None:
        """`1.10` and `1.1` are one number, but two versions or sections."""
        first: dict[float | None, str] = {}
        for code, (value, number) in enumerate(zip(values, numbers, strict=True)):
            if number and number % 1 and (other := first.setdefault(number, value)) != value:
                if other.rstrip("0") == value.rstrip("0"):
                    hint = f"if they differ, load it `with text = [{name}]`"
                    return self.warn(f"in `{name}`, `{other}` and `{value}` were read as one number", codes, code, hint)

    def check_near_numbers(self, name: str, codes: Array, values: list[str]) -> None:
        """Warn of a column that is text only because of its units, or because some of its numbers are infinite."""
        known = [
            (code, value)
            for code, value in enumerate(values[:50])
            if value != MISSING and not NO_NUMBER.fullmatch(value)
        ]
        odd = [(code, value) for code, value in known if not looks_numeric(value)]
        if odd and all(INFINITE.fullmatch(value) for _, value in odd) and len(odd) < len(known):
            hint = f'a table holds only finite numbers; load it `with missing = ["{odd[0][1]}"]`'
        elif odd and all(len(value) < 40 and WITH_UNIT.fullmatch(value) for _, value in odd):
            hint = f"`with numbers = [{name}]` drops the sign, and `with text = [{name}]` keeps it"
        else:
            return
        message = f"`{name}` was read as text, because `{odd[0][1]}` is not a number"
        if all(message != earlier for earlier, _, _ in self.warnings):
            self.warn(message, codes, odd[0][0], hint)

    def numbers(self, name: str, codes: Array, values: list[str], insist: bool) -> Sequence[float | None] | None:
        """The column as numbers, if its texts spell them."""
        if not insist and sum(not looks_numeric(value) for value in values[:200]) > 2 * MOST_SLIPS:
            return None
        gaps = {code for code, value in enumerate(values) if value == MISSING or NO_NUMBER.fullmatch(value)}
        readings: dict[str, list[float | None]] = {}
        for mark in ",." if self.mark == "," else ".,":
            readings[mark] = found = []
            for code, value in enumerate(values):
                if not code & 0x3FFF:
                    self.poll()
                found.append(math.nan if code in gaps else number_of(value, mark))
            if self.mark and None not in found:
                break
        fitting = [found for found in readings.values() if None not in found]
        if len(fitting) == 2 and (
            differing := [c for c, (a, b) in enumerate(zip(*fitting, strict=True)) if a != b and a == a]
        ):
            raise ambiguous(values[differing[0]], self.place(int((codes == differing[0]).argmax())))
        if fitting:
            if marks := sorted({values[code] for code in gaps} - {MISSING}):
                self.notes.append(f"in `{name}`, {some(marks)} was taken as missing")
            return fitting[0]
        best = min(readings.values(), key=lambda found: found.count(None))
        odd = [code for code, number in enumerate(best) if number is None]
        if insist:
            raise ReadError(
                f"`{values[odd[0]]:.40}` in `{name}` is not a number", self.place(int((codes == odd[0]).argmax()))
            )
        rare = numpy.isin(codes, odd).sum() * 4 <= len(codes) and len(values) >= 4 * len(odd)
        if (
            rare
            and not values[odd[0]].isdigit()
            and len(odd) <= MOST_SLIPS
            and (len(values) > 10 or len(codes) < 2 * len(values))
        ):
            hint = f'mend it, or load `with missing = ["{values[odd[0]]:.40}"]`'
            self.warn(f"`{name}` was read as text, because `{values[odd[0]]:.40}` is not a number", codes, odd[0], hint)
        return None

    def check_spellings(self, column: Column) -> None:
        values = column.values or []
        if len(values) <= 50 and sum(map(len, values)) <= 2000:
            first: dict[str, str] = {}
            for code, value in enumerate(values):
                plain = value if value.isascii() else unicodedata.normalize("NFKC", value)
                if len(value) > 1 and (other := first.setdefault(plain.casefold().strip().rstrip("."), value)) != value:
                    return self.warn(
                        f"in `{column.name}`, `{other}` and `{value}` are different values", column.cells, code
                    )


def ambiguous(value: str, span: Span) -> ReadError:
    message = f"`{value}` may have a decimal mark or a mark between thousands, and no other number shows which"
    return ReadError(message, span, 'load it `with decimal = "."` or `with decimal = ","`')


def kinds_note(columns: Sequence[Column]) -> str:
    numbers, texts = ([c.name for c in columns if (c.values is None) == numeric] for numeric in (True, False))
    parts = [f"{some(names, 8)} as {kind}" for names, kind in ((numbers, "numbers"), (texts, "text")) if names]
    return f"read {'; '.join(parts)}"
