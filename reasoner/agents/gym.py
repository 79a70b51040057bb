"""Gymnasium's environments, for our agents."""

from collections.abc import Mapping
from typing import Any

import numpy

from reasoner.agents.environments import Environment, Info, ModelEnvironment, Outcome, Trait
from reasoner.agents.numbered import gymnasium
from reasoner.core.errors import ReasonerError
from reasoner.decisions.arrays import from_gymnasium
from reasoner.decisions.labels import Items, hint_among


class Foreign(Environment):
    """A Gymnasium environment as one of ours. An array that it observes is a list."""

    def __init__(self, inner: Any) -> None:
        self.inner = inner
        self.percepts, self.actions = members(inner.observation_space), members(inner.action_space)

    def reset(self, *, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[Any, Info]:
        if (options or {}).get("start") is not None:
            raise ReasonerError("a Gymnasium environment chooses its own start")
        observation, info = self.inner.reset(seed=seed)
        return percept_of(observation), info

    def step(self, action: Any) -> Outcome:
        if self.actions is None:
            action = numpy.array(action.items if isinstance(action, Items) else action, self.inner.action_space.dtype)
        elif action not in self.actions:
            raise ReasonerError(
                f"the environment has no action `{action}`", hint=hint_among(action, self.actions, "it has")
            )
        observation, reward, ended, cut, info = self.inner.step(action)
        return percept_of(observation), float(reward), bool(ended), bool(cut), info

    def traits(self) -> dict[str, Trait]:
        if hasattr(self.inner.unwrapped, "P"):
            return ModelEnvironment(from_gymnasium(self.inner)).traits()
        spaces = self.inner.observation_space, self.inner.action_space
        parts = [part for space in spaces for part in (space if isinstance(space, gymnasium.spaces.Tuple) else [space])]
        if all(members(part) for part in parts):
            return {"discrete": Trait(True, "computed", "its spaces are discrete")}
        is_real = any(part.dtype is not None and part.dtype.kind == "f" for part in parts)
        return {"discrete": Trait(False, "computed", "a space has real numbers")} if is_real else {}

    def to_gymnasium(self) -> Any:
        return self.inner


def members(space: Any) -> range | None:
    is_discrete = isinstance(space, gymnasium.spaces.Discrete)
    return range(int(space.start), int(space.start + space.n)) if is_discrete else None


def percept_of(observation: Any) -> Any:
    value = observation.tolist() if hasattr(observation, "tolist") else observation
    return (
        Items(value)
        if isinstance(value, list)
        else tuple(map(percept_of, value))
        if isinstance(value, tuple)
        else value
    )


def make(name: Any, options: Mapping[str, Any]) -> Any:
    """Only a registered name is taken: Gymnasium would import a module that any other names."""
    if name not in gymnasium.registry:
        raise ReasonerError(f"Gymnasium has no environment `{name}`", hint=hint_among(name, gymnasium.registry, ""))
    if "render_mode" in options:
        raise ReasonerError("an environment cannot be rendered from a knowledge base")
    try:
        return gymnasium.make(name, **options)
    except Exception as error:
        raise ReasonerError(f"Gymnasium cannot make `{name}`: {error!s:.200}") from None
