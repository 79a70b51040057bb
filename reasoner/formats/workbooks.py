"""A sheet of an Excel or OpenDocument workbook as CSV, a line for each row, so that it is read by the same rules."""

import csv
import io
import os
import re
import zipfile
from typing import Any
from xml.etree import ElementTree

from reasoner.core.errors import ReasonerError, ReasonerWarning
from reasoner.core.files import InputFile, read_bytes
from reasoner.core.limits import Limits
from reasoner.core.sources import Source
from reasoner.learning.tables import LARGEST_EXACT, some, text_of

# What a cell takes, in the library and then as a Python object.
CELL_BYTES = 100
ZIP, COMPOUND_FILE = b"PK", b"\xd0\xcf\x11\xe0"
# A formula with no result beside it. One whose result is the empty text has the type `str`.
NO_RESULT = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>')
RESULT = re.compile(rb"(?:</f>|<f [^>]*/>)<v>([^<]*)</v>")


def sheet_text(file: InputFile, sheet: str | int | None, limits: Limits) -> tuple[Source, list[str]]:
    """The sheet's text, and notes on how it was chosen."""
    from python_calamine import CalamineError, CalamineWorkbook

    data = read_bytes(file)
    if not data.startswith((ZIP, COMPOUND_FILE)):
        if b"\0" in data[:1000] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise ReasonerError(f"cannot read {file}: it is not a workbook, or is damaged")
        hint = "save it as a workbook, or load it `with format = tsv` or `csv` if it is a plain table"
        raise ReasonerError(f"cannot read {file}: it is text, not a workbook", hint=hint)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        found = chosen_sheet(book, file, sheet)
        limits.require(CELL_BYTES * (found.total_height + 1) * (found.total_width + 1) if found else 0, "this sheet")
        rows = found.to_python(skip_empty_area=False) if found else []
        if found and data.startswith(ZIP):
            check_formulas(data, found.name, file, limits)
        fill_merged(rows, merged_ranges(found, data) if found else [])
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise ReasonerError(f"cannot read {file}: it is not a workbook, or is damaged or locked ({error})") from None
    start = found.start[1] if found and found.start else 0
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in limits.polling(rows):
        writer.writerow(map(sheet_cell, row[start:]))
    notes = [f"read the sheet `{found.name}`"] if found and len(book.sheet_names) > 1 else []
    return Source(text.getvalue().replace("\r\n", "\n"), file.name, os.path.abspath(file)), notes


def chosen_sheet(book: Any, file: InputFile, sheet: str | int | None) -> Any:
    """The one that is named or numbered, or else the first that is visible and has several rows and columns."""
    from python_calamine import SheetVisibleEnum

    names = book.sheet_names
    if sheet is None:
        wanted = [own.name for own in book.sheets_metadata if own.visible == SheetVisibleEnum.Visible]
    elif str(sheet) in names or (isinstance(sheet, int) and 1 <= sheet <= len(names)):
        wanted = [str(sheet) if str(sheet) in names else names[int(sheet) - 1]]
    else:
        raise ReasonerError(f"{file} has no sheet `{sheet}`: it has {some(names)}")
    found = None
    for own in (book.get_sheet_by_name(name, load_merged_cells=True) for name in wanted):
        if min(own.height, own.width) > 1:
            return own
        found = found or (own if own.height else None)
    return found


def merged_ranges(sheet: Any, data: bytes) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    from python_calamine import MergedCellsNotSupported

    try:
        return list(sheet.merged_cell_ranges)
    except MergedCellsNotSupported:
        if b"number-rows-spanned=" in (content := zipfile.ZipFile(io.BytesIO(data)).read("content.xml")):
            if re.search(rb'number-rows-spanned="(?!1")', content):
                hint = "unmerge them, or save the workbook as .xlsx"
                raise ReasonerError(
                    "this workbook has cells merged over rows, which .ods cannot give", hint=hint
                ) from None
        return []


def fill_merged(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A merged cell's value goes to each cell that it covers. Above the header it is a title, and stays one cell."""
    if not ranges:
        return
    covered = {top for (top, left), (_, right) in ranges if left < right}
    header = next((at for at, row in enumerate(rows) if at not in covered and sum(cell != "" for cell in row) > 1), 0)
    for (top, left), (bottom, right) in ranges:
        if top < len(rows) and left < len(rows[top]) and (bottom >= header):
            value = rows[top][left]
            if top < header:
                rows[top][left] = ""  # A heading that spans the rows of the header belongs to the last of them.
            for row in rows[max(top, header) : bottom + 1]:
                row[left : right + 1] = [value] * len(row[left : right + 1])


def check_formulas(data: bytes, name: str, file: InputFile, limits: Limits) -> None:
    """A program that writes a workbook does not work its formulas out. It stores no result for them, or 0."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    ids = {value for own in book.iter() if own.get("name") == name for key, value in own.items() if key.endswith("}id")}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    hint = "open the workbook in a spreadsheet program, and save it there"
    for target in (link.get("Target", "") for link in links if link.get("Id") in ids):
        part = target[1:] if target.startswith("/") else f"xl/{target}"
        if part not in archive.namelist():
            continue
        limits.require(archive.getinfo(part).file_size, "this sheet")
        if b"<f" not in (xml := archive.read(part)):
            continue
        if bare := NO_RESULT.search(xml):
            raise ReasonerError(f"the formula in {bare[1].decode()} of {file} has no stored value", hint=hint)
        if set(RESULT.findall(xml)) == {b"0"} and any(own.get("fullCalcOnLoad") for own in book.iter()):
            file.warn(
                ReasonerWarning(f"every formula in {file} has the stored value 0, which may be a stand-in", hint=hint)
            )


def sheet_cell(cell: Any) -> str:
    """A true number is written so that it cannot be taken for text, nor its point for a mark between thousands."""
    if isinstance(cell, str):
        return cell.strip(" ")
    text = text_of(cell)
    if isinstance(cell, float | int) and len(text) > 15 and text.lstrip("-").isdigit() and abs(cell) <= LARGEST_EXACT:
        return text + ".0"
    return text + "0" if isinstance(cell, float) and text[-4:-3] == "." and "e" not in text else text
