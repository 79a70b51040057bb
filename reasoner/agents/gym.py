"""Our environments for Gymnasium's code, and Gymnasium's for ours."""

from collections.abc import Mapping
from typing import Any

from reasoner.agents.environments import Environment, Info, Outcome, Trait
from reasoner.core.errors import ReasonerError, how_to_install
from reasoner.decisions.labels import Items, hint_among

try:
    import gymnasium
    import numpy
except ImportError:
    raise ReasonerError("this needs Gymnasium", hint=how_to_install("gym")) from None


class Numbered(gymnasium.Env[Any, Any]):
    """An action that the state lacks stands for its first, which changes no best value. `info` has an `action_mask`."""

    def __init__(self, inner: Environment) -> None:
        if inner.percepts is None or inner.actions is None:
            raise ReasonerError("Gymnasium needs an environment that lists its percepts and actions")
        self.inner, self.percepts, self.actions = inner, inner.percepts, inner.actions
        self.numbers = {percept: number for number, percept in enumerate(self.percepts)}
        self.observation_space = gymnasium.spaces.Discrete(len(self.percepts))
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation, self.ended = 0, False

    def info(self) -> Info:
        available = self.inner.available()
        return {"action_mask": numpy.array([action in available for action in self.actions], numpy.int8)}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, Info]:
        super().reset(seed=seed)
        percept, _ = self.inner.reset(seed=int(self.np_random.integers(1 << 62)), options=options)
        self.observation, self.ended = self.numbers[percept], False
        return self.observation, self.info()

    def step(self, action: Any) -> Outcome:
        if not 0 <= action < len(self.actions):
            raise ReasonerError(f"there is no action {action}: they are 0 to {len(self.actions) - 1}")
        if self.ended:
            return self.observation, 0.0, True, False, self.info()
        named, available = self.actions[action], self.inner.available()
        percept, reward, self.ended, cut, _ = self.inner.step(named if named in available else available[0])
        self.observation = self.numbers[percept]
        return self.observation, float(reward), self.ended, cut, self.info()


class Foreign(Environment):
    """An array that it observes is a list."""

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
        from reasoner.agents.environments import ModelEnvironment
        from reasoner.decisions.arrays import from_gymnasium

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
