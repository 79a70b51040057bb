"""Topics give the language its statements. The built-in ones are in this folder, and a package may add more.

This module has all that a topic needs; `docs/extending.md` shows how.
"""

from reasoner.core.errors import Mistake
from reasoner.core.files import InputFile, read_source
from reasoner.core.options import entry_point, with_options_of
from reasoner.core.views import Edge, Graph, Step, Steps, Table, Text, Tree, Vertex, View
from reasoner.knowledge.question import Question
from reasoner.knowledge.topic import Format, ModelKind, Topic, Verb
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, value_of

__all__ = [
    "Mistake",
    "Edge",
    "Format",
    "Graph",
    "InputFile",
    "ModelKind",
    "Node",
    "Question",
    "Step",
    "Steps",
    "Table",
    "Text",
    "Topic",
    "Tree",
    "Verb",
    "Vertex",
    "View",
    "entry_point",
    "name_of",
    "read_source",
    "value_of",
    "with_options_of",
]
