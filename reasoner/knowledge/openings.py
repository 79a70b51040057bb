"""What a statement's first word says it is. The syntax is in `grammars/opening.lark`."""

from typing import NamedTuple

from reasoner.core.sources import Source
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import Verb
from reasoner.syntax._driver import Driver, UnexpectedToken


class Opening(NamedTuple):
    """`kind` is "manner", "tell", "check", "query" or "word". `follower` is the terminal after the word's `end`."""

    kind: str
    word: str
    end: int
    follower: str

    @property
    def is_bare_question(self) -> bool:
        """Whether it is one of the few questions that are also valid Prolog, such as `prove.` or `mpe.`"""
        return self.follower in ("ALONE", "TURNSTILE") and any(row.bare for row in rows(Verb, self.word))

    @property
    def is_lone_name(self) -> bool:
        """Whether, after `draw`, it names a model rather than beginning a question."""
        return self.follower in ("ALONE", "OPTION") and not any(row.bare for row in rows(Verb, self.word))


def opening_at(source: Source, position: int) -> Opening | None:
    """How the text goes on from this position, or None if no word stands there."""
    try:
        node = Driver("opening", source).tree(position)
    except UnexpectedToken:
        return None
    word, follower = node.children[0], node.children[-1]
    return Opening(node.kind, word.text, word.end, follower.kind)
