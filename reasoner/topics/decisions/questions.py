"""`solve`, `evaluate` and `learn`."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from reasoner import decisions
from reasoner.core.errors import ReasonerError
from reasoner.core.options import with_options_of
from reasoner.decisions.model import MDP
from reasoner.decisions.notation import read_choices
from reasoner.decisions.policies import RANDOM, ByState, Choice
from reasoner.decisions.results import Evaluated, Learned, Solved
from reasoner.knowledge.question import Question
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of
from reasoner.topics.decisions.predicates import Role, can_serve, label


def keep(question: Question, name: Node, policy: Mapping[Any, Any] | None) -> None:
    if (kind := question.knowledge.kind_of(name_of(name))) not in (None, "policy"):
        raise ReasonerError(f"`{name.text}` is already the name of this {kind}", name.span, "give the policy its own")
    if policy is None:
        raise ReasonerError("with a symbol left open there is no one policy to name", name.span)
    question.define(name_of(name), "policy", policy)


@with_options_of(decisions.solve)
def solve(
    question: Question, *, discount: Fraction | None = None, symbols: dict[Any, Any] | None = None, **options: Any
) -> Solved:
    name, *named = question.node.all("name")
    model = question.model("mdp", name=name).at(discount, symbols)
    if initial := question.option("initial"):
        options["initial"] = read_choices(initial.children[1].children)
    result = decisions.solve(model, **options, **question.manner)
    for node in named:
        keep(question, node, result.policy)
    return result


@with_options_of(decisions.evaluate)
def evaluate(
    question: Question, *, discount: Fraction | None = None, symbols: dict[Any, Any] | None = None, **options: Any
) -> Evaluated:
    policy = policy_in(question, question.node.children[0])

    def fits(model: MDP) -> bool:
        return not isinstance(policy, Mapping) or all(state in model.numbers for state in policy)

    model = policy.model if isinstance(policy, ByState) and not question.using else question.model("mdp", fits=fits)
    if not model.tables.targets:
        model = question.model("mdp", fits=fits)
    return decisions.evaluate(model.at(discount, symbols), policy, **options, **question.manner)


def policy_in(question: Question, subject: Node) -> Choice:
    if subject.kind == "map":
        return read_choices(subject.children)
    if question.knowledge.kind_of(name_of(subject)) is None:
        if name_of(subject) == RANDOM:
            return RANDOM
        if can_serve(question, "policy", name_of(subject)):
            return Role(question, "policy", name_of(subject)).function("State", "Action")
    policy: Choice = question.model("policy", name=subject)
    return policy


@with_options_of(decisions.learn)
def learn(
    question: Question,
    *,
    discount: Fraction | None = None,
    symbols: dict[Any, Any] | None = None,
    rate: Fraction | None = None,
    initial: Fraction = Fraction(0),
    actions: list[Any] | None = None,
    states: list[Any] | None = None,
    **options: Any,
) -> Learned:
    """`learn NAME from WORLD`: by trial and error, or by replaying the given `actions`."""
    name, source = question.node.all("name")
    world = question.model("mdp", "agent", name=source)
    if isinstance(world, MDP):
        world = world.at(discount, symbols)
    else:
        from reasoner.topics.decisions.agents import learning_ground

        question.refuse("for learning from an mdp", "symbols", "actions")
        world = learning_ground(question, world)
    options |= {"start": label(options.get("start")), "initial": initial}
    if actions is None:
        question.refuse("for a replay of `actions`", "states")
        options |= {"rate": rate}
        result = decisions.learn(
            world, discount=None if discount is None else float(discount), **options, **question.manner
        )
    else:
        question.refuse("not for a replay of `actions`", "steps", "episodes", "horizon", "epsilon")
        options |= {"states": states and [*map(label, states)], "rate": 1 if rate is None else rate}
        result = decisions.replay(world, [*map(label, actions)], draw=question.draw, limits=question.limits, **options)
    keep(question, name, result.policy)
    return result
