"""A stored row as JSON text. docs/relations.md has the format, which every later release must read.

Nothing in a file names code to run: an enum's class comes from the column that the program declares.
"""

import json
import math
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from reasoner.knowledge.relations.columns import Column, Misfit
from reasoner.syntax.terms import Compound, String

# Deeper lists are refused, so that reading never runs out of stack.
DEEPEST = 50
WIDEST_INTEGER = 1 << 63
# Each tagged kind: its class, and how to write and read a value.
TAGS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "uuid": (UUID, str, UUID),
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, time.isoformat, time.fromisoformat),
    "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),
    "timedelta": (timedelta, lambda t: [t.days, t.seconds, t.microseconds], lambda parts: timedelta(*parts)),
    "decimal": (Decimal, str, Decimal),
    "fraction": (Fraction, lambda value: [value.numerator, value.denominator], lambda parts: Fraction(*parts)),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "string": (String, lambda value: value.text, String),
    "int": (int, hex, lambda text: int(text, 16)),
    "float": (float, repr, float),
}
TAG_OF = {kind: tag for tag, (kind, _, _) in TAGS.items()}
# Every value of these classes can be stored.
STORABLE = {str, bool, type(None), *TAG_OF} - {time, datetime}
to_text = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def enums_of(column: Column) -> dict[str, type[Enum]]:
    return {kind.__name__: kind for kind in column.enums} | (enums_of(column.items) if column.items else {})


def encoded(value: Any, column: Column, depth: int = 0) -> Any:
    """A value as JSON's own types. What is an atom or a number in rules is stored as that."""
    kind = type(value)
    if isinstance(value, str) or value is None or (kind is float and math.isfinite(value)):
        return value
    if isinstance(value, int) and -WIDEST_INTEGER <= value < WIDEST_INTEGER:
        return value
    if kind is datetime and isinstance(value.tzinfo, ZoneInfo) and value.tzinfo.key:
        return {"zoned": [value.replace(tzinfo=None).isoformat(), value.tzinfo.key, value.fold]}
    if kind is time and not isinstance(value.tzinfo, timezone | None):
        raise Misfit("a time of day can be stored only with a fixed offset")
    if kind in TAG_OF:
        return {TAG_OF[kind]: TAGS[TAG_OF[kind]][1](value)}
    if depth == DEEPEST:
        raise Misfit(f"it is nested more than {DEEPEST} deep")
    if kind is list or kind is tuple:
        return [encoded(item, column, depth + 1) for item in value]
    if kind is Compound:
        return {"term": [value.name, *(encoded(part, column, depth + 1) for part in value.args)]}
    if isinstance(value, Enum) and enums_of(column).get(kind.__name__) is kind:
        return {"enum": [kind.__name__, value.value if isinstance(value, Flag) else value.name]}
    raise Misfit("declare its enum as the column's type" if isinstance(value, Enum) else "store its id instead")


def decoded(data: Any, column: Column) -> Any:
    if type(data) is list:
        return [decoded(item, column) for item in data]
    if type(data) is not dict:
        return data
    ((tag, content),) = data.items()
    if tag == "zoned":
        return datetime.fromisoformat(content[0]).replace(tzinfo=ZoneInfo(content[1]), fold=content[2])
    if tag == "term":
        return Compound(content[0], *decoded(content[1:], column))
    if tag == "enum":
        kind = enums_of(column)[content[0]]
        return kind(content[1]) if issubclass(kind, Flag) else kind[content[1]]
    return TAGS[tag][2](content)


def row_text(row: Sequence[Any], columns: Sequence[Column]) -> str:
    """The same row always gives the same text, which is its key in the file."""
    pairs = zip(row, columns, strict=True)
    return to_text([value if type(value) is str else encoded(value, column) for value, column in pairs])
