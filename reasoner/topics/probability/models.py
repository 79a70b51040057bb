"""Probabilistic models and treebanks enter the knowledge base, and networks leave it."""

import os
from collections.abc import Callable
from functools import partial
from typing import Literal

from reasoner.core.errors import ReasonerError
from reasoner.core.files import InputFile, read_source, write_file
from reasoner.knowledge.question import Question
from reasoner.probability import notation
from reasoner.probability.choosing import DecisionNetwork
from reasoner.probability.network import Structure
from reasoner.syntax.values import name_of

joint, network = notation.read_joint, notation.read_network
SUFFIXES = {".bif": "bif", ".xml": "xmlbif", ".xmlbif": "xmlbif", ".bifxml": "xmlbif"}


def load_bif(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    # Each format is imported by itself, since a model that is written out needs none.
    from reasoner.formats.bif import read_bif

    return partial(question.define, name, "network", read_bif(read_source(path)))


def load_xmlbif(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.xmlbif import read_xml_source, read_xmlbif

    return partial(question.define, name, "network", read_xmlbif(read_xml_source(path)))


def load_conllu(
    question: Question, path: InputFile, name: str, *, tags: Literal["upos", "xpos"] = "upos"
) -> Callable[[], None]:
    from reasoner.formats.treebank import read_conllu

    return partial(question.define, name, "treebank", read_conllu(read_source(path), tags))


def load_tagged(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    from reasoner.formats.treebank import read_tagged

    return partial(question.define, name, "treebank", read_tagged(read_source(path)))


def save(question: Question, *, format: Literal["bif", "xmlbif"] | None = None) -> None:
    from reasoner.formats import bif, xmlbif

    name, written = question.node.children[:2]
    model = question.model("network", name=name)
    if isinstance(model, DecisionNetwork):
        raise ReasonerError("a network with decisions cannot be saved: the formats have no place for them", name.span)
    if isinstance(model, Structure):
        raise ReasonerError("a network with no numbers cannot be saved", name.span)
    path = question.target(written)
    if not (chosen := format or SUFFIXES.get(os.path.splitext(path)[1].lower())):
        raise ReasonerError("a network is saved as .bif or .xml", written.span, "or add `with format = bif`")
    text = (bif.write_bif if chosen == "bif" else xmlbif.write_xmlbif)(model, name_of(name))
    write_file(path, text.encode())
