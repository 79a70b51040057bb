"""Reads and writes the maps of the Moving AI benchmarks."""

import os

from reasoner.core.errors import ReadError
from reasoner.core.files import read_source
from reasoner.core.sources import Source, Span
from reasoner.search.maps import Map, fault_in
from reasoner.syntax._driver import Driver, UnexpectedToken


def read_map(path: str | os.PathLike[str]) -> Map:
    """The header must agree with the rows: a file that has been cut short would get wrong answers."""
    source = read_source(path)
    try:
        *parts, stop = Driver("movingai", Source(source.text + "\0", source.name, source.path)).tree(0).children
    except UnexpectedToken as error:
        wanted = "`type octile`, `height N`, `width N` and `map`"
        raise ReadError("expected " + ("a row of cells" if "ROW" in error.expected else wanted), error.span) from None
    fields = {part.kind: part.children[0] for part in parts if part.kind != "ROW"}
    rows = [part for part in parts if part.kind == "ROW"]
    if "type" in fields and fields["type"].text not in ("octile", "octile-corner"):
        raise ReadError("only maps of type `octile` or `octile-corner` are read", fields["type"].span)
    for name in ("height", "width"):
        if name not in fields:
            raise ReadError(f"the header has no `{name}`", (rows[0] if rows else stop).span)
        if len(fields[name].text) > 12 or not int(fields[name].text):
            raise ReadError(f"the {name} must be at least 1, and have at most 12 digits", fields[name].span)
    height, width = int(fields["height"].text), int(fields["width"].text)
    for row in rows:
        if fault := fault_in(row.text, width):
            raise ReadError(fault[1], Span(row.source, row.start + fault[0], row.end))
    if len(rows) != height:
        message = f"the header promises {height:,} rows, and the file has {len(rows):,}"
        raise ReadError(message, fields["height"].span, "is the file complete?")
    return Map(row.text for row in rows)


def write_map(grid: Map) -> str:
    """The map as the text of a `.map` file."""
    rows = "\n".join(grid.rows).replace("#", "@")
    return f"type octile\nheight {grid.height}\nwidth {grid.width}\nmap\n{rows}\n"
