"""How a delimited file is laid out, from its first rows: its separator, decimal mark, title and header."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse, zip_longest
from typing import NamedTuple

from reasoner.formats._delimited import Scanner
from reasoner.formats.cells import NO_NUMBER, cleaned, looks_numeric, number_of

# Enough to get past a title and see the pattern.
SAMPLE_ROWS = 30
# When two fit equally well the earlier wins: a file of semicolons may well have a comma in every row.
SEPARATORS = "\t;,|"


class Row(NamedTuple):
    """A row's cells, and where it lies in the text."""

    start: int
    end: int
    cells: list[str]


def sample_of(scanner: Scanner, position: int, most: int = SAMPLE_ROWS) -> list[Row]:
    return [*map(Row._make, scanner.rows(position, most))]


def usual_width(rows: Sequence[Row]) -> tuple[int, int]:
    """The commonest number of cells, or the larger of two, and how many rows have it."""
    count, width = max((count, width) for width, count in Counter(len(row.cells) for row in rows).items())
    return width, count


def choose_separator(data: bytes, position: int, expected: str) -> str:
    """The one that cuts the most rows into the same number of cells."""
    head = data[position : position + 8192]
    present = [mark for mark in SEPARATORS if mark.encode() in head]
    if present in ([], [expected]) or (expected == "\t" and "\t" in present):
        return expected
    best, most = expected, 0.0
    for separator in present:
        rows = sample_of(Scanner(data, separator, True), position)
        width, count = usual_width(rows) if rows else (1, 0)
        if width > 1 and count / len(rows) > most:
            best, most = separator, count / len(rows)
    return best


def filled(cells: Sequence[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell), default=0)


def lacks_first_heading(rows: Sequence[Row]) -> bool:
    """Whether the rows below the first have one cell more than it, and each begins with a name of its own."""
    top, *below = (row.cells for row in rows)
    wider = all(len(cells) == len(top) + 1 for cells in below) and any(cells[-1] for cells in below)
    return (
        wider
        and all(top)
        and len({cells[0] for cells in below}) == len(below)
        and (len(top) > 1 or len(below) > 1 and below[0][0].isdigit())
    )


def title_rows(rows: Sequence[Row]) -> int:
    """How many of the first rows are a title, or details of the export, or names of groups of columns."""
    if all(rows[0].cells) and len(rows[0].cells) >= max(len(row.cells) for row in rows):
        return 0
    width, _ = usual_width(rows)
    width = max(filled(row.cells) for row in rows if len(row.cells) == width)
    count = 0
    for at, row in enumerate(rows[: min(10, len(rows) - 1)]):
        used, gap = sum(map(bool, row.cells)), rows[at + 1].start > row.end
        if used >= width:
            break
        if gap or (at == count and 2 * used <= width and (width > 2 or row.cells[0])):
            count = at + 1
    if count and not has_header([row.cells for row in rows[count:]]):
        # Above rows of data, only a lone text is a title. Anything else is a row, and is read or refused as one.
        lone = (len(row.cells) == 1 and not looks_numeric(row.cells[0]) for row in rows[:count])
        return count if all(lone) else 0
    return count


def has_header(rows: Sequence[Sequence[str]]) -> bool:
    """A name above numbers settles it. Otherwise the first row is data if it is like the rows below."""
    first = rows[0]
    columns = [column[1:] for column in zip_longest(*rows, fillvalue="")]
    alike = unlike = 0
    numeric = False
    for at, top in enumerate(map(cleaned, first)):
        top = top.strip()
        below = [cell.strip() for cell in columns[at] if cell and cell != "?"]
        if top in ("", "?") or NO_NUMBER.fullmatch(top):
            continue
        sample = [*map(looks_numeric, filterfalse(NO_NUMBER.fullmatch, below[:6]))]
        if sample and 2 * sum(sample) > len(sample):
            if not looks_numeric(top) and top not in below:
                return True
            numeric = True
        elif top in below:
            alike += 1
        elif not below and looks_numeric(top):
            numeric = True
        elif len(set(below)) < len(below):
            unlike += 1
    return not (numeric or (alike and 2 * alike >= unlike))


def reads_as_prose(rows: Sequence[Sequence[str]]) -> bool:
    """Whether a first row that passes for a header has a phrase above phrases, as a row of data would."""
    for top, *below in zip_longest(*rows, fillvalue=""):
        if below and top.count(" ") >= 2 and sum(" " in cell for cell in below) * 2 > len(below):
            return not any(map(looks_numeric, rows[1]))
    return False


def comment_lines(data: bytes, position: int) -> tuple[int, int]:
    """How many lines from here on begin with `# `, and where they end."""
    count = 0
    while data.startswith((b"# ", b"#\n", b"##"), position):
        position, count = data.index(b"\n", position) + 1, count + 1
    return count, position


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark of the numbers that can be read in only one way, if they agree."""
    found = set()
    for cell in cells:
        for mark, other in ".,", ",.":
            if mark in cell and mark not in found and looks_numeric(cell):
                if number_of(cell, mark) is not None and number_of(cell, other) is None:
                    found.add(mark)
    return found.pop() if len(found) == 1 else None
