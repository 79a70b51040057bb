"""A picture as the bytes of an SVG, PNG, PDF or DOT file."""

import os
import threading
from contextlib import suppress
from functools import cache

from reasoner.core.errors import ReasonerError, how_to_install, listed
from reasoner.core.views import Graph, Picture, Tree
from reasoner.render.dot import dot_text
from reasoner.render.trimming import tree_graph, trimmed_graph

FORMATS = ("svg", "png", "pdf", "dot")
# Graphviz and matplotlib's settings are each one for the whole process.
LAYOUT = threading.Lock()


class MissingExtra(ReasonerError):
    """Drawing needs a package that is not installed."""


def format_of(path: str) -> str:
    """The format of picture that a file's suffix asks for."""
    format = os.path.splitext(path)[1][1:].lower()
    if format not in FORMATS:
        raise ReasonerError(f"a picture's file must end in {listed(f'.{name}' for name in FORMATS)}")
    return format


def picture_bytes(picture: Picture, format: str = "svg") -> bytes:
    """The picture as a file of this format."""
    try:
        with LAYOUT:
            if isinstance(picture, Tree | Graph):
                return graph_bytes(tree_graph(picture) if isinstance(picture, Tree) else trimmed_graph(picture), format)
            if format == "dot":
                raise ReasonerError("only trees and graphs can be written as DOT", hint="use .svg, .png or .pdf")
            from reasoner.render.figures import figure_bytes

            return figure_bytes(picture, format)
    except ModuleNotFoundError as error:
        hint = how_to_install("draw")
        raise MissingExtra(f"drawing needs {error.name}, which is not installed", hint=hint) from None


@cache
def load_fonts() -> None:
    """The fontconfig in pygraphviz's wheel complains, on standard error, of settings that are newer than itself."""
    import pygraphviz

    with suppress(OSError), open(os.devnull, "w") as nowhere, os.fdopen(os.dup(2), "w") as errors:
        os.dup2(nowhere.fileno(), 2)
        try:
            pygraphviz.AGraph(string="graph { a }").draw(format="svg", prog="dot")
        finally:
            os.dup2(errors.fileno(), 2)


def graph_bytes(graph: Graph, format: str) -> bytes:
    text = dot_text(graph)
    if format == "dot":
        return text.encode()
    import pygraphviz

    load_fonts()
    drawing = pygraphviz.AGraph(string=text)
    if format == "png":
        drawing.graph_attr.update(dpi=144, size="60,60")
    data: bytes = drawing.draw(format=format, prog="neato" if graph.layout == "spread" else "dot")
    return data
