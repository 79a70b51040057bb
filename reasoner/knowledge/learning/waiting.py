"""The facts that large tables have put off. With no table, this imports no learner."""

from typing import TYPE_CHECKING

from reasoner.core.limits import Limits

if TYPE_CHECKING:
    from reasoner.knowledge.base import KnowledgeBase


def make_all_facts(kb: "KnowledgeBase", limits: Limits) -> None:
    for name, entry in kb.models.items():
        if entry.kind == "data":
            from reasoner.knowledge.learning.predicates import make_facts

            make_facts(kb, name, entry.model, limits)
