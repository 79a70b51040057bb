"""A small document service: its rules are in documents.kb, and its data in typed relations."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal
from uuid import UUID

from reasoner import KnowledgeBase

RULES = Path(__file__).with_suffix(".kb")
MAY = "may(User, Level, Document, Today)"
Level = Literal["read", "edit"]


@dataclass(frozen=True)
class User:
    id: UUID
    name: str


@dataclass(frozen=True)
class Document:
    name: str
    owner: UUID


class Documents:
    """Any number of threads and tasks may share one. With a `store`, what it is told survives a crash."""

    def __init__(self, store: Path | None = None) -> None:
        self.kb = kb = KnowledgeBase.open(store, RULES) if store else KnowledgeBase(RULES)
        self.members = kb.relation("member_of", user=UUID, group=str, until=date | None)
        self.subgroups = kb.relation("subgroup", inner=str, outer=str)
        self.shares = kb.relation("shared", document=str, group=str, level=Level)
        self.suspended = kb.relation("suspended", user=UUID)

    def move(self, user: User, old: str, new: str) -> None:
        """No check finds the user in both groups, or in neither."""
        with self.kb.transaction():
            ends = [answer["Until"] for answer in self.kb.query("member_of(Id, Old, Until)", Id=user.id, Old=old)]
            self.members.remove((user.id, old, until) for until in ends)
            self.members.add((user.id, new, until) for until in ends)

    def may(self, user: User, level: Level, document: Document, today: date) -> bool:
        return self.kb.holds(MAY, User=user, Level=level, Document=document, Today=today)

    async def amay(self, user: User, level: Level, document: Document, today: date) -> bool:
        return await self.kb.aholds(MAY, User=user, Level=level, Document=document, Today=today)

    def shared_with(self, user: User, today: date) -> set[str]:
        """The names of the documents that the user may read through a group."""
        answers = self.kb.query("granted(Id, read, Name, Today)", Id=user.id, Today=today)
        return {answer["Name"] for answer in answers}
