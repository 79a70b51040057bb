"""Graphs and maps enter and leave the knowledge base."""

from collections.abc import Callable
from functools import partial

from reasoner.core.errors import ReasonerError, a_model
from reasoner.core.files import InputFile, write_file
from reasoner.formats.movingai import read_map, write_map
from reasoner.knowledge.question import Question
from reasoner.search.maps import Map
from reasoner.search.notation import read_graph, write_graph
from reasoner.syntax.values import name_of

graph = read_graph


def load_map(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    return partial(question.kb.define, name, "map", read_map(path))


def save(question: Question) -> None:
    """Its row is the one without `applies`, so it also gets the names that no topic can save."""
    name, written = name_of(question.node.children[0]), question.node.children[1]
    model = question.kb[name]
    if not question.names("graph", "map"):
        raise ReasonerError(f"`{name}` is {a_model(question.kb.models[name].kind)}, which cannot be saved")
    text = write_map(model) if isinstance(model, Map) else write_graph(model, name)
    write_file(question.target(written), text.encode())
