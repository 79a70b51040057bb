"""The facts that large tables have put off. With no table, this imports no learner."""

from typing import TYPE_CHECKING

from reasoner.core.limits import Limits

if TYPE_CHECKING:
    from reasoner.knowledge.contents import Knowledge


def make_all_facts(knowledge: "Knowledge", limits: Limits) -> None:
    for name, entry in knowledge.models.items():
        if entry.kind == "data":
            from reasoner.topics.learning.predicates import make_facts

            make_facts(knowledge, name, entry.model, limits)
