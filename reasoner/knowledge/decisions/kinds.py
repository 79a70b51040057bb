"""Which questions are this topic's, where others share the verb. It imports no engine."""

from reasoner.knowledge.options import option_nodes
from reasoner.knowledge.question import Question
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

WORLDS = ("vacuum", "wumpus")


def kind_of(question: Question, name: Node | None) -> str | None:
    entry = name and question.kb.models.get(name_of(name))
    return entry.kind if entry else None


def is_ours(question: Question, name: Node, kinds: tuple[str, ...], rival: str) -> bool:
    """An unknown name is taken for a slip in one of ours, if there is no model of the rival kind."""
    present = {entry.kind for entry in question.kb.models.values()}
    kind = kind_of(question, name)
    return kind in kinds or (kind is None and rival not in present and bool(present.intersection(kinds)))


def solves(question: Question) -> bool:
    return is_ours(question, question.node.children[0], ("mdp",), "csp")


def evaluates(question: Question) -> bool:
    subject = question.node.children[0]
    if subject.kind == "map" or kind_of(question, question.using) == "mdp":
        return True
    return kind_of(question, subject) == "policy" or (
        not question.using and is_ours(question, subject, ("mdp",), "data")
    )


def learns(question: Question) -> bool:
    method = option_nodes(question.node).get("method")
    by_trial = method is not None and method.children[1].text in ("q_learning", "sarsa")
    return by_trial or is_ours(question, question.node.children[1], ("mdp", "agent"), "data")


def describes(question: Question) -> bool:
    name = question.node.children[0]
    is_world = kind_of(question, name) is None and name_of(name) in WORLDS
    return is_world or is_ours(question, name, ("mdp", "agent"), "data")


def saves(question: Question) -> bool:
    return kind_of(question, question.node.children[0]) in ("mdp", "policy")
