"""An agent's declaration, and what can be said about its environment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from reasoner.agents.environments import Environment, ModelEnvironment, Trait
from reasoner.core.errors import ReasonerError
from reasoner.core.results import Result
from reasoner.core.views import Table, Text, View
from reasoner.decisions.labels import Items, hint_among
from reasoner.decisions.model import MDP

OPPOSITES = {
    "fully_observable": "partially_observable",
    "deterministic": "stochastic",
    "episodic": "sequential",
    "static": "dynamic",
    "discrete": "continuous",
}


class Mismatch(ReasonerError):
    """An agent's declaration does not fit its environment. `entry` is the part of the declaration that is wrong."""

    def __init__(self, message: str, entry: str = "", hint: str | None = None) -> None:
        super().__init__(message, hint=hint)
        self.entry = entry


def environment_of(thing: Any) -> Environment:
    """An mdp or a Gymnasium environment as an `Environment`, which is itself returned as it is."""
    if isinstance(thing, Environment | MDP):
        return ModelEnvironment(thing) if isinstance(thing, MDP) else thing
    if not hasattr(thing, "observation_space"):
        raise ReasonerError("an environment is an `Environment`, an `MDP` or one of Gymnasium's")
    from reasoner.agents.gym import Foreign

    return Foreign(thing)


@dataclass(frozen=True)
class Agent:
    """What an agent perceives, can do and wants: the PEAS description.

    None allows any percept or action. A percept may also be a list of declared ones.
    """

    percepts: Sequence[Any] | None = None
    actions: Sequence[Any] | None = None
    goals: Sequence[str] = ()
    properties: Sequence[str] = ()

    @cached_property
    def senses(self) -> frozenset[Any]:
        return frozenset(self.percepts or ())

    def perceives(self, percept: Any) -> bool:
        """Whether the declaration allows this percept."""
        if self.percepts is None or percept in self.senses:
            return True
        return isinstance(percept, Items) and all(item in self.percepts for item in percept)

    def check(self, environment: Environment) -> None:
        """Everything declared must be the environment's. What is missing is an error only when it occurs."""
        if self.actions and environment.actions is not None:
            require(self.actions, dict.fromkeys(environment.actions), "action")
        if self.percepts and (percepts := environment.percepts) is not None:
            parts = [part for p in percepts if isinstance(p, Items) for part in p if not isinstance(part, list)]
            require(self.percepts, dict.fromkeys([*parts, *percepts]), "percept")

    def declared_traits(self) -> dict[str, Trait]:
        """The properties that the declaration claims for its environment."""
        traits: dict[str, Trait] = {}
        for word in self.properties:
            name = next((name for name, opposite in OPPOSITES.items() if word in (name, opposite)), None)
            if name is None:
                hint = hint_among(word, [word for pair in OPPOSITES.items() for word in pair], "they are")
                raise Mismatch(f"`{word}` is not a property of environments", "properties", hint)
            if traits.setdefault(name, Trait(word == name, "declared")).holds != (word == name):
                raise Mismatch(f"an environment cannot be both {name} and {OPPOSITES[name]}", "properties")
        return traits


def require(declared: Sequence[Any], known: Mapping[Any, None], what: str) -> None:
    for item in declared:
        if item not in known:
            raise Mismatch(f"the environment has no {what} `{item}`", f"{what}s", hint_among(item, known, "it has"))


@dataclass(frozen=True, kw_only=True)
class Description(Result):
    """What kind of environment it is: observable, deterministic, episodic, static, discrete.

    A property that is neither computed nor declared is None. `sources` says which each one was.
    """

    kind: ClassVar[str] = "describe"
    percepts: Sequence[Any] | None
    actions: Sequence[Any] | None
    goals: Sequence[str]
    environment: str
    fully_observable: bool | None = None
    deterministic: bool | None = None
    episodic: bool | None = None
    static: bool | None = None
    discrete: bool | None = None
    sources: Mapping[str, str] = field(default_factory=dict)

    def summary(self) -> Sequence[View]:
        parts = {
            "percepts": self.percepts,
            "actions": self.actions,
            "goals": self.goals,
            "environment": [self.environment],
        }
        lines = [
            f"{name}: {', '.join(map(str, items or ['any']))}"
            for name, items in parts.items()
            if items is None or any(map(str, items))
        ]
        words = {True: "yes", False: "no", None: "unknown"}
        rows = [(name.replace("_", " "), words[getattr(self, name)], self.sources.get(name, "")) for name in OPPOSITES]
        return [*map(Text, lines), Table(("Property", "Holds", "Why"), rows)]


def describe(environment: Any = None, agent: Agent | None = None, name: str = "") -> Description:
    """What the agent declares counts where nothing can be computed, and is an error where it contradicts that."""
    agent = agent or Agent()
    traits = {} if environment is None else environment_of(environment).traits()
    for key, declared in agent.declared_traits().items():
        known = traits.get(key)
        if known is None or known.source == "assumed":
            traits[key] = declared
        elif known.holds != declared.holds:
            raise Mismatch(f"the environment is {key if known.holds else OPPOSITES[key]}: {known.why}", "properties")
    verdicts: dict[str, Any] = {key: trait.holds for key, trait in traits.items()}
    return Description(
        status="yes",
        percepts=agent.percepts,
        actions=agent.actions,
        goals=agent.goals,
        environment=name,
        sources={key: trait.source + f": {trait.why}" * bool(trait.why) for key, trait in traits.items()},
        **verdicts,
    )
