"""`solve`, `evaluate` and `learn`."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from reasoner import decisions
from reasoner.core.errors import ReasonerError
from reasoner.decisions.labels import written_label
from reasoner.decisions.learning import Rule
from reasoner.decisions.model import MDP
from reasoner.decisions.notation import read_choices
from reasoner.decisions.policies import RANDOM, ByState, Choice
from reasoner.decisions.results import Evaluated, Learned, Solved
from reasoner.decisions.solving import Method
from reasoner.knowledge.decisions.kinds import kind_of
from reasoner.knowledge.options import option_nodes
from reasoner.knowledge.question import Question
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of


def manner(question: Question) -> dict[str, Any]:
    return {"explain": question.explain, "draw": question.draw, "limits": question.limits}


def label(value: Any) -> Any:
    return None if value is None else written_label(value)


def refuse(question: Question, purpose: str, *options: str) -> None:
    for name, node in option_nodes(question.node).items():
        if name in options:
            raise ReasonerError(f"`{name}` is {purpose}", node.span)


def keep(question: Question, name: Node, policy: Mapping[Any, Any] | None) -> None:
    if (kind := kind_of(question, name)) not in (None, "policy"):
        raise ReasonerError(f"`{name.text}` is already the name of this {kind}", name.span, "give the policy its own")
    if policy is None:
        raise ReasonerError("with a symbol left open there is no one policy to name", name.span)
    question.kb.define(name_of(name), "policy", policy)


def solve(
    question: Question,
    *,
    method: Method | None = None,
    error: float | None = None,
    exact: bool | None = None,
    sweeps: int | None = None,
    initial: dict[Any, Any] | None = None,
    discount: Fraction | None = None,
    symbols: dict[Any, Any] | None = None,
) -> Solved:
    name, *named = question.node.all("name")
    model = question.model("mdp", name=name).at(discount, symbols)
    first = initial and read_choices(option_nodes(question.node)["initial"].children[1].children)
    result = decisions.solve(
        model, method=method, error=error, exact=exact, sweeps=sweeps, initial=first, **manner(question)
    )
    for node in named:
        keep(question, node, result.policy)
    return result


def evaluate(
    question: Question,
    *,
    error: float | None = None,
    exact: bool | None = None,
    discount: Fraction | None = None,
    symbols: dict[Any, Any] | None = None,
) -> Evaluated:
    policy = policy_in(question, question.node.children[0])

    def fits(model: MDP) -> bool:
        return not isinstance(policy, Mapping) or all(state in model.numbers for state in policy)

    model = policy.model if isinstance(policy, ByState) and not question.using else question.model("mdp", fits=fits)
    if not model.tables.targets:
        model = question.model("mdp", fits=fits)
    return decisions.evaluate(model.at(discount, symbols), policy, error=error, exact=exact, **manner(question))


def policy_in(question: Question, subject: Node) -> Choice:
    from reasoner.knowledge.decisions.predicates import SHAPES, Role
    from reasoner.knowledge.search.predicates import goals_for

    if subject.kind == "map":
        return read_choices(subject.children)
    if kind_of(question, subject) is None:
        if name_of(subject) == RANDOM:
            return RANDOM
        if goals_for(question, "policy", name_of(subject), SHAPES):
            return Role(question, "policy", name_of(subject)).function("State", "Action")
    policy: Choice = question.model("policy", name=subject)
    return policy


def learn(
    question: Question,
    *,
    method: Rule = "q_learning",
    steps: int | None = None,
    episodes: int | None = None,
    horizon: int | None = None,
    rate: Fraction | None = None,
    epsilon: float | None = None,
    initial: Fraction = Fraction(0),
    discount: Fraction | None = None,
    symbols: dict[Any, Any] | None = None,
    start: Any = None,
    actions: list[Any] | None = None,
    states: list[Any] | None = None,
    seed: int = 0,
) -> Learned:
    name, source = question.node.all("name")
    world = question.model("mdp", "agent", name=source)
    if isinstance(world, MDP):
        world = world.at(discount, symbols)
    else:
        from reasoner.knowledge.decisions.agents import learning_ground

        refuse(question, "for learning from an mdp", "symbols", "actions")
        world = learning_ground(question, world)
    options: dict[str, Any] = {"method": method, "start": label(start), "initial": initial, "seed": seed}
    if actions is None:
        refuse(question, "for a replay of `actions`", "states")
        options |= {"steps": steps, "episodes": episodes, "horizon": horizon, "epsilon": epsilon, "rate": rate}
        result = decisions.learn(
            world, discount=None if discount is None else float(discount), **options, **manner(question)
        )
    else:
        refuse(question, "not for a replay of `actions`", "steps", "episodes", "horizon", "epsilon")
        options |= {"states": states and [*map(label, states)], "rate": 1 if rate is None else rate}
        result = decisions.replay(world, [*map(label, actions)], draw=question.draw, limits=question.limits, **options)
    keep(question, name, result.policy)
    return result
