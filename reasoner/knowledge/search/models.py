"""Graphs and maps enter the knowledge base."""

from collections.abc import Callable
from functools import partial

from reasoner.formats.movingai import read_map
from reasoner.knowledge.question import Question
from reasoner.search.notation import read_graph

graph = read_graph


def load_map(question: Question, path: str, name: str) -> Callable[[], None]:
    return partial(question.kb.define, name, "map", read_map(path))
