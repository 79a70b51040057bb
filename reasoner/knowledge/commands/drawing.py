"""`draw`: a model's pictures, and saving those of any answer."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from reasoner.core.errors import ReasonerError, a_model
from reasoner.core.files import write_file
from reasoner.core.results import Result
from reasoner.core.views import Graph, Tree, View
from reasoner.knowledge.question import Question
from reasoner.render.pictures import format_of, picture_bytes
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


@dataclass(frozen=True, kw_only=True)
class Drawing(Result):
    """A model's pictures, with no other answer."""

    kind = "draw"

    def summary(self) -> Sequence[View]:
        return ()


def draw_model(question: Question, *, file: str | None = None) -> Drawing:
    """`drawn` deals with `file`, as for every question. It is named here for `help`."""
    name = question.node.children[0]
    model = question.knowledge[name_of(name)]
    if not hasattr(model, "pictures"):
        kind = question.knowledge.models[name_of(name)].kind
        raise ReasonerError(f"{a_model(kind)} has no picture of its own", name.span, "draw a question about it")
    return Drawing(status="yes", pictures=model.pictures())


def drawn(run: Callable[..., Result | None], file: Node | None, question: Question, **options: Any) -> Result | None:
    """The answer, with its pictures saved as `x.svg`, `x-2.svg` and so on if a file is named."""
    path = question.target(file) if file else ""
    try:
        format = format_of(path) if file else ""
    except ReasonerError as error:
        raise error.at((file or question.node).span) from None
    result = run(question, **options)
    if result is None or not result.pictures:
        if result is None:
            return None
        if file and result.status != "unknown":
            raise ReasonerError(f"the answer is `{result.status}`, and it has no picture to save", file.span)
        return replace(result, notes=[*result.notes, "this answer has no picture"])
    if not file:
        return result
    shapes = [picture for picture in result.pictures if format != "dot" or isinstance(picture, Tree | Graph)]
    names = []
    for number, data in enumerate([picture_bytes(picture, format) for picture in shapes or result.pictures], 1):
        ending = f"-{number}" * (number > 1) + os.path.splitext(path)[1]
        write_file(os.path.splitext(path)[0] + ending, data)
        names.append(os.path.splitext(name_of(file))[0] + ending)
    return replace(result, notes=[*result.notes, f"saved {', '.join(names)}"])
