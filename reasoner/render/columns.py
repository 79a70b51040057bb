"""Text in columns, as a terminal measures it."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import zip_longest
from operator import getitem

# In characters: a terminal's line, the gap between columns, and the indent of a line that carries on.
LINE, GAP, HANGING = 80, 2, 4
# A cell is not wrapped to less than this. A text of more than the other is left to the terminal.
NARROWEST, LONGEST_WRAPPED = 20, 2000


def width(text: str) -> int:
    """How many columns the text takes in a terminal."""
    return len(text) if text.isascii() else sum(map(character_width, text))


@cache
def character_width(character: str) -> int:
    """None for an accent or a joiner, and two for what Unicode calls wide, such as Chinese and most emoji."""
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def aligned(rows: Sequence[Iterable[str]]) -> list[str]:
    """Columns two spaces apart. An empty column takes no room."""
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    return ["  ".join(row).rstrip() for row in zip(*map(padded, columns), strict=True)]


def padded(column: Sequence[str]) -> Iterable[str]:
    widths = {cell: width(cell) for cell in set(column)}
    most = max(widths.values())
    return map({cell: cell + " " * (most - own) for cell, own in widths.items()}.__getitem__, column)


def fitted(head: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """A table within the line. Its long cells are wrapped, and if that is not enough its columns come in several lots.

    Each lot begins with the first column, which says what a row is.
    """
    widths = [max(map(width, set(column))) for column in zip(head, *rows, strict=True)]
    if sum(own + GAP for own in widths if own) - GAP <= LINE:
        return ruled(head, rows)
    # A heading is broken between its words. A cell is kept whole unless it is long.
    least = [
        max([*map(width, column[0].split()), *(min(width(cell), NARROWEST) for cell in set(column[1:])), 0])
        for column in zip(head, *rows, strict=True)
    ]
    least = [min(own, LINE // 2 - GAP) for own in least]
    lots: list[list[int]] = [[0]]
    for place in range(1, len(head)):
        if sum(least[own] + GAP for own in lots[-1]) + least[place] > LINE:
            lots.append([0])
        lots[-1].append(place)
    lines: list[str] = []
    columns = [column[1:] for column in zip(head, *rows, strict=True)]
    for lot in lots:
        room = {place: widths[place] for place in lot}
        excess = sum(own + GAP for own in room.values() if own) - GAP - LINE
        while excess > 0:
            place = max(lot, key=lambda own: room[own] - least[own])
            cut = max(1, (room[place] - least[place]) // len(lot) // 2) if room[place] > LINE else 1
            room[place], excess = room[place] - min(cut, excess), excess - min(cut, excess)
        heading = [*zip_longest(*(wrapped(head[place], room[place]) for place in lot), fillvalue="")]
        # A long table repeats few texts, and often only its heading needs wrapping.
        parts = [{cell: wrapped(cell, room[place]) for cell in set(columns[place])} for place in lot]
        cells: list[Sequence[str]] = [*zip(*(columns[place] for place in lot), strict=True)]
        if any(own != [cell] for column in parts for cell, own in column.items()):
            cells = [line for row in cells for line in zip_longest(*map(getitem, parts, row), fillvalue="")]
        lines += [""] * bool(lines) + ruled(heading[-1], cells, heading[:-1])
    return lines


def ruled(head: Sequence[str], rows: Sequence[Sequence[str]], above: Sequence[Sequence[str]] = ()) -> list[str]:
    lines = aligned([*above, head, *rows])
    lines.insert(len(above) + 1, "─" * max(map(width, lines), default=0))
    return lines


def wrapped(text: str, room: int) -> list[str]:
    """The text in lines, broken at spaces where it can be."""
    if (own := width(text)) <= room:
        return [text]
    import textwrap

    return textwrap.wrap(text, max(1, room * len(text) // own), break_on_hyphens=False) or [""]


def annotated(steps: Sequence[tuple[str, str, str]]) -> list[str]:
    """Labels, texts and reasons in columns. A line that is too long for that is laid out by itself.

    One with a number stays whole, so that it can be copied into a `check`.
    """
    lines = aligned(steps)
    if all(width(line) <= LINE for line in lines):
        return lines
    indent = max(width(label) for label, _, _ in steps)
    indent += GAP * bool(indent)
    longest = LINE - indent - GAP - min(LINE // 2, max(width(reason) for _, _, reason in steps))
    column = max((width(text) for _, text, _ in steps if width(text) <= longest), default=0)
    lines = []
    for label, text, reason in steps:
        is_whole = label[:1].isdigit() or len(text) > LONGEST_WRAPPED
        first, *others = (
            [text] if is_whole else wrapped(text, LINE - indent - HANGING) if indent + width(text) > LINE else [text]
        )
        own = [label + " " * (indent - width(label)) + first, *(" " * (indent + HANGING) + part for part in others)]
        padding = " " * (max(0, indent + column - width(own[-1])) + GAP)
        if is_whole or width(own[-1] + padding + reason) <= LINE:
            own[-1] = (own[-1] + padding + reason).rstrip()
        elif reason:
            own += [" " * (indent + HANGING) + part for part in wrapped(reason, LINE - indent - HANGING)]
        lines += own
    return lines
