"""The table of every verb, model kind, file format and hook that the topics declare.

Reading the installed packages' metadata takes longer than all the rest of start-up. So outside topics are looked for
only when something is unknown: a statement's first word, a file's suffix, or what `help` should list.
"""

import threading
import warnings
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from reasoner.core.errors import ReasonerWarning
from reasoner.knowledge.topic import ClauseKind, Format, Hook, ModelKind, Row, Topic, Verb

ENTRY_POINTS = "reasoner.topics"
# Where nothing tells two topics' readings of a question apart, the earlier has it.
BUILT_IN = (
    "reasoner.knowledge.commands",
    "reasoner.topics.constraints",
    "reasoner.topics.learning",
    "reasoner.topics.decisions",
    "reasoner.topics.language",
    "reasoner.topics.logic",
    "reasoner.topics.probability",
    "reasoner.topics.chances",
    "reasoner.topics.search",
    "reasoner.topics.planning",
    "reasoner.topics.games",
)
Shape = TypeVar("Shape", Verb, ModelKind, Format, Hook, ClauseKind)


class Table:
    """Rows by their type and name. Under the name None are all of that type."""

    def __init__(self) -> None:
        self.index: dict[tuple[type, str | None], list[Any]] = {}
        self.keywords = {"explain", "tell", "check"}
        self.verbs: frozenset[str] = frozenset()
        self.is_complete = False
        self.lock = threading.RLock()
        for package in BUILT_IN:
            self.add(import_module(package).TOPIC)

    def add(self, topic: Topic) -> None:
        self.keywords |= {row.name for row in topic.rows if isinstance(row, Verb | ModelKind)}
        self.verbs |= {row.name for row in topic.rows if isinstance(row, Verb)}
        for row in topic.rows:
            for name in row.name, None:
                self.index.setdefault((type(row), name), []).append(row)

    def clash(self, row: Row) -> str | None:
        """Why an outside row cannot be added. No program may mean something else once a package is installed."""
        verbs = self.index.get((Verb, row.name), [])
        if isinstance(row, Format):
            taken = {part for other in self.index[Format, None] for part in (other.name, *other.suffixes)}
            return next((f"the format `{part}` is taken" for part in (row.name, *row.suffixes) if part in taken), None)
        if isinstance(row, Verb) and row.bare:
            return f"`{row.name}.` is a Prolog fact, so the verb cannot be bare"
        if isinstance(row, Verb) and verbs:
            is_apart = row.serves and all(other.serves and set(other.serves).isdisjoint(row.serves) for other in verbs)
            return None if is_apart else f"the verb `{row.name}` is taken, unless it `serves` kinds of its own"
        return f"the word `{row.name}` is taken" if row.name in self.keywords else None

    def complete(self) -> None:
        """Add the topics of installed packages. One that is broken is left out, with a warning."""
        from importlib.metadata import entry_points

        with self.lock:
            for entry in () if self.is_complete else entry_points(group=ENTRY_POINTS):
                try:
                    topic = entry.load()
                    fault = next(filter(None, map(self.clash, topic.rows)), None)
                except Exception as error:
                    fault = f"{type(error).__name__}: {error}"
                if fault:
                    warnings.warn(ReasonerWarning(f"the topic `{entry.value}` is left out: {fault}"), stacklevel=2)
                else:
                    self.add(topic)
            self.is_complete = True


@cache
def table() -> Table:
    return Table()


def rows(shape: type[Shape], name: str | None = None) -> list[Shape]:
    """The rows of this type, with this name if one is given."""
    return table().index.get((shape, name), [])


def find_outside_topics() -> None:
    """Add the installed packages' topics to the table, unless that has been done."""
    if not table().is_complete:
        table().complete()


def keywords() -> set[str]:
    """Every word that can begin a statement that is not Prolog."""
    return table().keywords
