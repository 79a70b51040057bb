"""One of our environments as a `gymnasium.Env`, for other people's learners."""

from typing import TYPE_CHECKING, Any

from reasoner.core.errors import ReasonerError, how_to_install

if TYPE_CHECKING:
    from reasoner.agents.environments import Environment, Info, Outcome

try:
    import gymnasium as gymnasium
    import numpy
except ImportError:
    raise ReasonerError("this needs Gymnasium", hint=how_to_install("gym")) from None


class Numbered(gymnasium.Env[Any, Any]):
    """Percepts and actions go by their places in the environment's lists.

    An action that the state lacks stands for its first, which changes no best value. `info` has an `action_mask`.
    """

    def __init__(self, inner: "Environment") -> None:
        if inner.percepts is None or inner.actions is None:
            raise ReasonerError("Gymnasium needs an environment that lists its percepts and actions")
        self.inner, self.percepts, self.actions = inner, inner.percepts, inner.actions
        self.numbers = {percept: number for number, percept in enumerate(self.percepts)}
        self.observation_space = gymnasium.spaces.Discrete(len(self.percepts))
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation, self.ended = 0, False

    def info(self) -> "Info":
        available = self.inner.available()
        return {"action_mask": numpy.array([action in available for action in self.actions], numpy.int8)}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, "Info"]:
        super().reset(seed=seed)
        percept, _ = self.inner.reset(seed=int(self.np_random.integers(1 << 62)), options=options)
        self.observation, self.ended = self.numbers[percept], False
        return self.observation, self.info()

    def step(self, action: Any) -> "Outcome":
        if not 0 <= action < len(self.actions):
            raise ReasonerError(f"there is no action {action}: they are 0 to {len(self.actions) - 1}")
        if self.ended:
            return self.observation, 0.0, True, False, self.info()
        named, available = self.actions[action], self.inner.available()
        percept, reward, self.ended, cut, _ = self.inner.step(named if named in available else available[0])
        self.observation = self.numbers[percept]
        return self.observation, float(reward), self.ended, cut, self.info()
