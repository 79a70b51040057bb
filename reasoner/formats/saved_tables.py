"""Tables saved as CSV or TSV, so that they load as they were and no spreadsheet runs their text.

A table is written plainly if it reads back the same. Otherwise a first line says what each column is, and nothing is
guessed when it is loaded:

    # reasoner table 1: text number
    Version,Count
    1.10,3
"""

import csv
import io
import math
import re

import numpy

from reasoner.core.errors import ReadError
from reasoner.core.sources import Source
from reasoner.formats.cells import escaped, unescaped
from reasoner.learning.tables import MISSING, Column, Table, coded, text_column

MARK = "# reasoner table "
VERSION = "1"
# A `mixed` column's values are numbers where they are written as numbers. An `index` only numbers the rows.
KINDS = ("number", "text", "mixed", "index")
UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f\\\\\ud800-\udfff]")


def kind_of(column: Column) -> str:
    if column.values is None:
        return "index" if column.is_index else "number"
    return "text" if column.literal else "mixed"


def table_text(table: Table, separator: str, stated: bool) -> str:
    """With `stated`, the first line gives the columns' kinds, and control characters are escaped."""

    def spelled(text: str) -> str:
        return escaped(UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text) if stated else text)

    columns = [
        column if column.values is None else column._replace(values=[*map(spelled, column.values)])
        for column in table.columns
    ]
    text = io.StringIO()
    if stated:
        text.write(f"{MARK}{VERSION}: {' '.join(map(kind_of, table.columns))}\n")
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(map(spelled, table.names))
    writer.writerows(Table(columns, table.size).rows())
    return text.getvalue()


def read_stated(source: Source, separator: str) -> Table:
    """A table whose first line gives its columns' kinds."""
    first, _, rest = source.text.partition("\n")
    version, _, written = first.removeprefix(MARK).rstrip(",;\t").partition(": ")
    kinds = written.split()
    if version != VERSION or not kinds or not set(kinds) <= set(KINDS):
        raise ReadError("this line does not describe a table that this version can read", source.line_span(1))
    csv.field_size_limit(max(csv.field_size_limit(), len(rest)))
    reader = csv.reader(io.StringIO(rest), delimiter=separator)
    rows = []
    for row in filter(None, reader):
        if len(row) != len(kinds):
            message = f"this row has {len(row)} cells, and the first line describes {len(kinds)}"
            raise ReadError(
                message, source.line_span(reader.line_num + 1), "remove the first line to have them guessed"
            )
        rows.append(row)
    if not rows:
        raise ReadError("this table is empty", source.line_span(1))
    columns = []
    for kind, (name, *cells) in zip(kinds, zip(*rows, strict=True), strict=True):
        codes, values = coded([cell or MISSING for cell in cells])
        if kind in ("text", "mixed"):
            column = text_column(restored(name), codes, [*map(restored, values)])._replace(literal=kind == "text")
        else:
            try:
                numbers = [math.nan if value == MISSING else float(value) for value in values]
            except ValueError as error:
                raise ReadError(f"`{name}` is said to hold numbers: {error}", source.line_span(1)) from None
            column = Column(restored(name), numpy.array(numbers, float).take(codes), is_index=kind == "index")
        columns.append(column)
    return Table(columns, len(rows) - 1)


def restored(text: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), unescaped(text))


def is_same(one: Table, other: Table) -> bool:
    """Whether they give the same facts, and are the same to learn from."""
    if (one.names, one.size) != (other.names, other.size):
        return False
    for left, right in zip(one.columns, other.columns, strict=True):
        if (left.values is None, left.is_index) != (right.values is None, right.is_index):
            return False
        if left.values is None:
            if not numpy.array_equal(left.cells, right.cells, equal_nan=True):
                return False
        elif left.texts() != right.texts() or (left.literal != right.literal and left.has_numerals()):
            return False
    return True
