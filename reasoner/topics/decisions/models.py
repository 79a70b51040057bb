"""Decision processes and policies enter and leave the knowledge base."""

from typing import Any

from reasoner.core.files import write_file
from reasoner.decisions import from_gymnasium
from reasoner.decisions.model import MDP
from reasoner.decisions.notation import Recipe, read_choices, read_mdp
from reasoner.decisions.writing import write_mdp, write_policy
from reasoner.knowledge.question import Question
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

mdp = read_mdp


def policy(node: Node) -> dict[Any, Any]:
    return read_choices(node.children[1:])


def complete(question: Question, name: str, model: MDP | Recipe) -> None:
    if isinstance(model, MDP):
        return
    del question.knowledge.models[name]
    if model.gym is None:
        from reasoner.topics.decisions.predicates import explored

        made = explored(question, model)
    else:
        from reasoner.agents.gym import make

        made = from_gymnasium(make(model.gym, {}), model.discount)
        made.starts = made.weights(model.start) if model.start else made.starts
    question.define(name, "mdp", made)


def save(question: Question) -> None:
    name, written = question.node.children[:2]
    model, path = question.model("mdp", "policy", name=name), question.target(written)
    text = write_mdp(model, name_of(name)) if isinstance(model, MDP) else write_policy(model, name_of(name))
    write_file(path, text.encode())
