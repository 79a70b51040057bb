"""Written neurons and saved models enter the knowledge base, and tables and models leave it."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.files import InputFile, write_file
from reasoner.knowledge.question import Question
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


def build_neurons(node: Node) -> Any:
    from reasoner.learning.neurons import read_neurons

    return read_neurons(node)


def define_neurons(question: Question, name: str, model: Any) -> None:
    from reasoner.topics.learning.predicates import define_model

    define_model(question.knowledge, name, "neurons", model)


def load(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.saved import kind_of, load_model
    from reasoner.topics.learning.predicates import define_model

    kind = kind_of(model := load_model(path))
    return partial(question.define if kind == "hmm" else partial(define_model, question.knowledge), name, kind, model)


def save(question: Question) -> None:
    from reasoner.formats.saved import save_model
    from reasoner.formats.tables import write_table

    name, written = name_of(question.node.children[0]), question.node.children[1]
    model, kind = question.knowledge[name], question.knowledge.models[name].kind
    path = question.target(written)
    suffix = os.path.splitext(path)[1].lower()
    if kind != "data":
        return save_model(model, path)
    if suffix not in (".csv", ".tsv"):
        raise ReasonerError("a table is saved as .csv or .tsv", written.span)
    write_file(path, write_table(model, "\t" if suffix == ".tsv" else ",", question.limits))
