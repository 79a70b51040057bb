"""Text in columns, as a terminal measures it."""

from collections.abc import Iterable, Sequence


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def aligned(rows: Sequence[Iterable[str]]) -> list[str]:
    """Columns two spaces apart. An empty column takes no room."""
    columns = [column for column in zip(*rows, strict=True) if any(column)]
    padded = [
        [cell + " " * (most - width(cell)) for cell in column]
        for column in columns
        for most in [max(map(width, column))]
    ]
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
