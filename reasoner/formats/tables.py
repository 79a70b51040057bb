"""Tables in CSV, TSV and Excel files, and those written in a `data` model."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy

from reasoner.core.errors import ReadError, ReasonerError, ReasonerWarning, counted
from reasoner.core.files import InputFile, Path, decode, input_file, name_parts, read_source
from reasoner.core.limits import Limits
from reasoner.core.sources import Source, Span
from reasoner.formats import layout
from reasoner.formats._delimited import Scanner
from reasoner.formats.cells import Reading, ambiguous, cleaned, kinds_note, looks_numeric, number_of, unescaped
from reasoner.formats.saved_tables import MARK, is_same, read_stated, table_text
from reasoner.learning.tables import MISSING, Array, Column, Table, coded, made_up_names, place_of, text_of
from reasoner.syntax.quoting import unquote
from reasoner.syntax.tree import Node

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# A large file's first rows are read alone, to learn which columns hold text.
PROBE_ROWS = 256
QUOTED = re.compile(r""""([^"\\]|""|\\.)*"|'([^'\\]|''|\\.)*'""")
TOTAL = re.compile(rb'(?i)[\s",;|]*(grand |sub)?(totals?|sum)\b')
SUMMARY = re.compile(rb'(?i)[\s",;|]*(grand |sub)?(totals?|sum|average|mean):?[\s",;|]')
# What pandas and R call the column of row numbers that they write.
INDEX_NAMES = ("", "Unnamed: 0")


class Loaded(NamedTuple):
    """A table, with the doubts that its reader had."""

    table: Table
    warnings: list[ReasonerWarning]


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the file does not say, or says misleadingly. `text` and `numbers` name columns; `columns` names them all."""

    header: bool | None = None
    columns: list[str] | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    quotes: bool | None = None
    skip: int | None = None
    missing: list[Any] | None = None
    text: list[str | int] | None = None
    numbers: list[str | int] | None = None
    sheet: str | int | None = None


def read_table(path: Path, *, encoding: str | None = None, limits: Limits | None = None, **options: Any) -> Table:
    """The options are the fields of `Options`. What was inferred is in the table's `notes`."""
    file = replace(input_file(path), encoding=encoding, limits=limits)
    return load_table(file, None, Options(**options), limits or Limits()).table


def load_table(file: InputFile, format: str | None, options: Options, limits: Limits) -> Loaded:
    """The table in a file of the format "csv", "tsv" or "xlsx"."""
    suffix = f".{format}" if format else name_parts(file)[1]
    if suffix in WORKBOOKS:
        if options.separator or file.encoding or options.quotes is not None:
            raise ReasonerError("`separator`, `quotes` and `encoding` are for text files, not workbooks")
        from reasoner.formats.workbooks import sheet_text

        source, notes = sheet_text(file, options.sheet, limits)
        return Delimited(source, replace(options, separator=","), limits, ",", notes).read()
    if options.sheet is not None:
        raise ReasonerError("`sheet` is for workbooks")
    return text_table(read_source(file), "\t" if suffix in (".tsv", ".tab") else ",", options, limits)


def text_table(source: Source, separator: str, options: Options, limits: Limits) -> Loaded:
    if source.text.startswith(MARK) and options == Options():
        return Loaded(read_stated(source, separator), [])
    return Delimited(source, options, limits, separator).read()


class Delimited:
    """One reading of one text. Positions are in its UTF-8 bytes."""

    def __init__(
        self, source: Source, options: Options, limits: Limits, expected: str, notes: list[str] | None = None
    ) -> None:
        self.source, self.options, self.limits = source, options, limits
        limits.require(2 * len(source.text), "this table")
        fenced = source.text.startswith("```")
        self.data = data = (re.sub(r"\n```\s*\Z", "\n", source.text) if fenced else source.text).encode()
        self.start = 0
        self.named_rows = False
        if (options.skip or 0) < 0:
            raise ReasonerError("`skip` must be a number of lines")
        for _ in range(min(options.skip or 0, len(data))):
            self.start = data.find(b"\n", self.start) + 1 or len(data)
        comments, after_comments = layout.comment_lines(data, self.start) if options.skip is None else (0, 0)
        self.start = max(self.start, after_comments)
        separator = {"tab": "\t", "space": " "}.get(options.separator or "", options.separator)
        if declared := re.compile(rb'"?sep=([ -~\t])"?\n').match(data, self.start):
            separator, self.start = separator or declared[1].decode(), declared.end()
        self.separator = separator or layout.choose_separator(data, self.start, expected)
        if (
            len(self.separator) != 1
            or not self.separator.isascii()
            or self.separator.isalnum()
            or self.separator in '"\n.+-'
        ):
            raise ReasonerError(f'`separator` must be one sign, such as ";", or tab or space; not `{self.separator}`')
        self.scanner = Scanner(data, self.separator, options.quotes is not False)
        self.reading = Reading(self.place, None, [*map(text_of, options.missing or ())], notes or [], poll=limits.poll)
        self.reading.has_quotes, self.reading.has_apostrophes = b'"' in data, b"'" in data
        if comments:
            hint = "`with skip = 0` reads them too"
            self.reading.warnings.append((f"passed over {counted(comments, 'line')} of comment", self.span(0), hint))
        if self.separator != expected:
            self.reading.notes.append(f"cells are separated by {SEPARATORS.get(self.separator, self.separator)}")

    def span(self, position: int) -> Span:
        at = len(self.data[:position].decode())
        return Span(self.source, at, at)

    def place(self, row: int) -> Span:
        self.scan(bytearray(self.kinds), row + 1)
        return self.span(self.scanner.last)

    def scan(self, kinds: bytearray, most: int) -> tuple[int, Array, Array, list[list[str]]]:
        """Each column writes to only one of the arrays, so the other's pages are never touched."""
        numbers, codes = numpy.empty((len(kinds), most)), numpy.empty((len(kinds), most), numpy.int32)
        size, texts = self.scanner.fill(self.start, self.reading.mark or ".", kinds, numbers, codes, self.limits)
        return size, numbers, codes, texts

    def heading(self) -> tuple[list[str], bool]:
        """Moves past any title and header, and returns the columns' names and whether they are the file's own."""
        options, warnings = self.options, self.reading.warnings
        if not (rows := layout.sample_of(self.scanner, self.start)):
            raise ReadError("this table is empty", self.span(0))
        # R gives the column of row names no heading, so its header is one cell short.
        top = rows[0]
        if options.header is not False and self.data[top.start] == ord('"') and layout.lacks_first_heading(rows):
            rows[0] = top._replace(cells=["", *top.cells])
            self.reading.notes.append("the first column has no heading, and holds the names of the rows")
            options, self.named_rows = replace(options, header=True), True
        elif options.skip is None and (titles := layout.title_rows(rows)):
            hint = "`with skip = …` gives the number of lines above the table"
            warnings.append((f"passed over {counted(titles, 'line')} above the table", self.span(rows[0].start), hint))
            rows = rows[titles:]
        first, cells = rows[0], [row.cells for row in rows]
        header = options.header
        if (
            header is None
            and (header := layout.has_header(cells))
            and len(rows) > 20
            and not any(map(looks_numeric, cells[1]))
        ):
            # With no numbers to go by, a value of the first row may come again only further down.
            header = layout.has_header([row.cells for row in layout.sample_of(self.scanner, first.start, 100)])
        if not header and options.header is None and not options.columns:
            message = "the first row looks like data, so the columns are called c1, c2 and so on"
            warnings.append(
                (message, self.span(first.start), "add `with header = true` or `false`, or `columns = […]`")
            )
        elif header and options.header is None and layout.reads_as_prose(cells):
            message = "the first row was taken for the columns' names, though it reads like the rows below"
            warnings.append((message, self.span(first.start), "add `with header = true` or `false`"))
        header = bool(header)
        self.start = first.end if header else first.start
        self.reading.mark = options.decimal or layout.decimal_mark(cell for row in cells[header:][:8] for cell in row)
        width = max(layout.filled(first.cells), min(len(first.cells), layout.usual_width(rows)[0]))
        return [" ".join(unescaped(cleaned(cell)).split()) if header else "" for cell in first.cells[:width]], header

    def read(self) -> Loaded:
        """Find the layout, and then read every row into columns."""
        options, reading = self.options, self.reading
        written, header = self.heading()
        names = distinct_names(options.columns or written, reading.notes)
        if options.columns and not layout.filled(written) <= len(names) <= len(written):
            raise ReadError(f"`columns` has {counted(len(names), 'name')}, and the table {len(written)}", self.span(0))
        wanted = {place_of(name, names): kind for kind in ("text", "numbers") for name in getattr(options, kind) or ()}
        self.kinds = bytearray(wanted.get(at) == "text" for at in range(len(names)))
        try:
            size, numbers, codes, texts = self.body()
        except ReadError:
            if self.separator != "\t" or options.quotes is not None or b'"' not in self.data:
                raise
            # In tab-separated text, quotes that leave a row ragged were not meant as quotes.
            self.scanner = Scanner(self.data, "\t", False)
            size, numbers, codes, texts = self.body()
        if reading.mark is None:
            self.settle_mark(texts)
            if reading.mark == "," and 0 in self.kinds and b"." in self.data:
                # The numbers so far were read with a decimal point.
                size, numbers, codes, texts = self.scan(self.text_kinds(range(len(names))), size)
        doubtful = [
            at for at, kind in enumerate(self.kinds) if not kind and at not in wanted and self.scanner.may_merge(at)
        ]
        if doubtful:
            size, numbers, codes, texts = self.scan(self.text_kinds(doubtful), size)
        columns = []
        for at, name in enumerate(names):
            if self.kinds[at]:
                columns.append(reading.column(name, codes[at, :size], texts[at], wanted.get(at)))
            else:
                columns.append(Column(name, numbers[at, :size]))
                reading.notes += [f"in `{name}`, `NA` or the like was taken as missing"] * (at in self.scanner.gaps)
                for gap in reading.missing:
                    columns[-1].cells[columns[-1].cells == number_of(gap, ".")] = numpy.nan
        while len(columns) > 1 and not (options.columns or written[len(columns) - 1] or columns[-1].known().any()):
            columns.pop()
        if header and len(columns) > 1 and written[0] in INDEX_NAMES and (self.named_rows or counts_rows(columns[0])):
            columns[0] = columns[0]._replace(is_index=True)
        if reading.mark == ",":
            reading.notes.append("numbers have decimal commas")
        notes = [
            *(message for message, _, _ in reading.warnings),
            *["the first row names the columns"] * header,
            *reading.notes,
        ]
        table = Table(columns, size, [*notes, kinds_note(columns)], header or bool(options.columns))
        return Loaded(table, [ReasonerWarning(*warning) for warning in reading.warnings])

    def text_kinds(self, columns: Iterable[int]) -> bytearray:
        """Have these columns scanned as text from now on, so that their numbers' spellings can be looked at."""
        for at in columns:
            self.kinds[at] = 1
        return self.kinds

    def body(self) -> tuple[int, Array, Array, list[list[str]]]:
        """A column that proves to be text after some numbers is read again. A trial on a few rows finds most such."""
        scanner, kinds = self.scanner, self.kinds
        most = min(scanner.lines(), len(self.data) // len(kinds) + 1)
        self.limits.require(8 * most * len(kinds), "this table")
        if most > 8 * PROBE_ROWS:
            self.scan(kinds, PROBE_ROWS)
        while True:
            kinds[:] = kinds.replace(b"\2", b"\1")
            before = bytes(kinds)
            found = self.scan(kinds, most)
            if scanner.ragged:
                problem = (
                    f"this row has {counted(scanner.ragged, 'cell')}, and the table has {counted(len(kinds), 'column')}"
                )
                marks = SEPARATORS.get(self.separator, self.separator)
                hint = f"cells were cut at {marks}; see the options `separator`, `quotes` and `skip`"
                raise ReadError(problem, self.span(scanner.last), hint)
            if found[0] == most or found[0] < 3 or not self.is_total(*found[:3]):
                if 2 not in kinds:
                    if 3 <= found[0] < most and self.may_be_summary(found[0], found[1]):
                        message = "the last row was read as data, though it may sum up the others"
                        self.reading.warnings.append((message, self.span(scanner.last), "if it does, remove it"))
                    return found
            else:
                self.reading.warnings.append(
                    ("passed over the last row, which holds totals", self.span(scanner.last), None)
                )
                kinds[:], most = before, found[0] - 1

    def sums(self, size: int, numbers: Array) -> list[bool]:
        """For each column of numbers that has one in the last row, whether that is the sum of several others."""
        own = [numbers[at, :size] for at, kind in enumerate(self.kinds) if not kind and numbers[at, size - 1]]
        own = [cells for cells in own if cells[-1] == cells[-1]]
        # A sum is seldom within the range of a few of its terms, which spares adding up most columns.
        return [
            not cells[:-1][:64].min() <= cells[-1] <= cells[:-1][:64].max() and is_sum(cells)
            if size > 64
            else is_sum(cells)
            for cells in own
        ]

    def is_total(self, size: int, numbers: Array, codes: Array) -> bool:
        """Whether the last row is called a total and has a sum, or has nothing but sums."""
        if TOTAL.match(self.data, self.scanner.last):
            return any(self.sums(size, numbers))
        labels = [codes[at, size - 1] for at, kind in enumerate(self.kinds) if kind == 1]
        return bool(labels) and max(labels) < 0 and size > 3 and all(self.sums(size, numbers) or [False])

    def may_be_summary(self, size: int, numbers: Array) -> bool:
        if 0 in self.kinds and SUMMARY.match(self.data, self.scanner.last):
            return True
        return size > 3 and 1 not in self.kinds and len(sums := self.sums(size, numbers)) > 1 and all(sums)

    def settle_mark(self, texts: list[list[str]]) -> None:
        """The first rows had no number that showed the decimal mark. With semicolons, `1.200` must not pass unasked."""
        self.reading.mark = layout.decimal_mark(
            cell for own in texts if any(map(looks_numeric, own[:3])) for cell in own
        )
        if self.separator == ";" and 0 in self.kinds and b"." in self.data:
            doubtful = re.compile(rb"(?<![^;\n\" ])-?[1-9]\d{0,2}\.\d{3}(?![^;\n\" ])").search(self.data, self.start)
            clear = re.compile(rb"(?<![^;\n\" ])-?(0\.\d+|\d{4,}\.\d+|\d+\.(\d\d?|\d{4,}))(?![^;\n\" ])")
            if doubtful and not clear.search(self.data, self.start):
                raise ambiguous(doubtful[0].decode(), self.span(doubtful.start()))


def is_sum(cells: Array) -> bool:
    return bool(numpy.isclose(numpy.nansum(cells[:-1]), cells[-1]))


def counts_rows(column: Column) -> bool:
    """Whether it is of whole numbers that all differ, as row numbers do even after some rows have been dropped."""
    cells = column.cells
    return column.values is None and bool((cells % 1 == 0).all()) and len(numpy.unique(cells)) == len(cells)


def distinct_names(written: Sequence[str], notes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for name, made_up in zip(written, made_up_names(len(written)), strict=True):
        chosen = name or made_up
        while chosen in names:
            chosen += "_" + made_up
        if name and chosen != name:
            notes.append(f"a second column `{name}` is called `{chosen}`")
        names[chosen] = None
    return list(names)


def read_data(node: Node) -> Loaded:
    """A written table. Its first row is always the header."""
    rows, spans = [], []
    for row in node.all("row"):
        cells = [""]
        for token in row.children:
            if token.kind == "COMMA":
                cells.append("")
            else:
                text = token.text
                cells[-1] = unquote(token.span) if text[0] in "'\"" and QUOTED.fullmatch(text) else text
        if any(cells):
            rows.append(cells)
            spans.append(row)
    if not rows:
        raise ReadError("a table needs a first line that names its columns", node.span)
    names = [cleaned(name) for name in rows[0][: layout.filled(rows[0])]]
    if "" in names or len(set(names)) < len(names):
        raise ReadError("each column needs a name of its own", spans[0].span)
    for cells, row in zip(rows, spans, strict=True):
        if len(cells) != len(names) and (len(cells) < len(names) or any(cells[len(names) :])):
            problem = f"this row has {counted(len(cells), 'cell')}, and the table has {counted(len(names), 'column')}"
            raise ReadError(problem, row.span, "quote a value that holds `,` or `;`, and write `?` for a missing one")
    reading = Reading(lambda row: spans[row + 1].span)
    columns = [
        reading.column(name, *coded([cells[at] or MISSING for cells in rows[1:]])) for at, name in enumerate(names)
    ]
    return Loaded(
        Table(columns, len(rows) - 1, reading.notes), [ReasonerWarning(*warning) for warning in reading.warnings]
    )


def write_table(table: Table, separator: str, limits: Limits) -> bytes:
    """The file's content: plain if that loads as this very table with no warning, or else with its kinds stated."""
    with suppress(ReadError, UnicodeEncodeError, csv.Error):
        data = table_text(table, separator, False).encode()
        if not re.search(rb"[\0-\x08\x0b-\x1f]", data):
            source = Source(decode(data, InputFile("", "utf-8")))
            loaded = text_table(source, separator, Options(), limits)
            if not loaded.warnings and is_same(table, loaded.table):
                return data
    return table_text(table, separator, True).encode()
