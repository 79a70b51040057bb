"""Graphs and maps enter and leave the knowledge base."""

from collections.abc import Callable
from functools import partial

from reasoner.core.files import InputFile, write_file
from reasoner.formats.movingai import read_map, write_map
from reasoner.knowledge.question import Question
from reasoner.search.maps import Map
from reasoner.search.notation import read_graph, write_graph
from reasoner.syntax.values import name_of

graph = read_graph


def load_map(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    return partial(question.define, name, "map", read_map(path))


def save(question: Question) -> None:
    name, written = name_of(question.node.children[0]), question.node.children[1]
    model = question.model("graph", "map", name=question.node.children[0])
    text = write_map(model) if isinstance(model, Map) else write_graph(model, name)
    write_file(question.target(written), text.encode())
