"""Text in columns, as a terminal measures it."""

from collections.abc import Iterable, Sequence


def width(text: str) -> int:
    """How many columns the text takes in a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def aligned(rows: Sequence[Iterable[str]]) -> list[str]:
    """Columns two spaces apart. An empty column takes no room."""
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    return ["  ".join(row).rstrip() for row in zip(*map(padded, columns), strict=True)]


def padded(column: Sequence[str]) -> Iterable[str]:
    widths = {cell: width(cell) for cell in set(column)}
    most = max(widths.values())
    return map({cell: cell + " " * (most - own) for cell, own in widths.items()}.__getitem__, column)
