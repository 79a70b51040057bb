"""Environments. They have Gymnasium's `reset` and `step`, with percepts and actions by name."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.views import Grid, Picture
from reasoner.decisions.learning import origins_of
from reasoner.decisions.model import MDP
from reasoner.decisions.pictures import model_picture

Info = dict[str, Any]
Outcome = tuple[Any, Any, bool, bool, Info]


class Trait(NamedTuple):
    """Whether an environment has a property, and how that is known."""

    holds: bool
    source: str
    why: str = ""


class Environment:
    """A world that an agent acts in.

    A subclass gives `begin` and `act`. `percepts` and `actions` list all that there are, or are None if endless.

    `info["state"]` is the true state, which is for whoever watches and not for the agent.
    """

    percepts: Sequence[Any] | None = None
    actions: Sequence[Any] | None = None
    random: Random
    state: Any = None

    def reset(self, *, seed: int | None = None, options: Mapping[str, Any] | None = None) -> tuple[Any, Info]:
        """Begin an episode. Returns the first percept, and Gymnasium's `info`."""
        if seed is not None or not hasattr(self, "random"):
            self.random = Random(seed or 0)
        return self.begin((options or {}).get("start")), {"state": self.state}

    def step(self, action: Any) -> Outcome:
        """Take an action. Returns the percept, the reward, whether it ended, whether it was cut short, and `info`."""
        if not hasattr(self, "random"):
            raise ReasonerError("an environment must be reset before its first step")
        percept, reward, ended = self.act(action)
        return percept, reward, ended, False, {"state": self.state}

    def begin(self, start: Any) -> Any:
        """The first percept."""
        raise NotImplementedError

    def act(self, action: Any) -> tuple[Any, Any, bool]:
        """The percept, the reward, and whether the episode is over."""
        raise NotImplementedError

    def available(self) -> Sequence[Any]:
        """The actions that can be taken now."""
        if self.actions is None:
            raise ReasonerError("this environment does not list its actions")
        return self.actions

    def traits(self) -> dict[str, Trait]:
        """What is known of its properties, for `describe`."""
        return {}

    def pictures(self, states: Sequence[Any]) -> list[Picture]:
        """Of an episode that went through these states."""
        return []

    def to_gymnasium(self) -> Any:
        """A `gymnasium.Env` whose observations and actions are places in `percepts` and `actions`."""
        from reasoner.agents.numbered import Numbered

        return Numbered(self)


class ModelEnvironment(Environment):
    """An mdp as a world to act in. The percept is the state, or what `sensor` makes of it."""

    def __init__(self, model: MDP, sensor: Callable[[Any], Any] | None = None) -> None:
        self.model, self.actions, self.chances = model, model.actions, model.floats[0]
        self.sensed = model.states if sensor is None else [sensor(state) for state in model.states]
        self.percepts = self.sensed if sensor is None else list(dict.fromkeys(self.sensed))
        self.number = 0

    @cached_property
    def origins(self) -> tuple[list[int], list[float]]:
        shares = origins_of(self.model, None)
        return list(shares), list(accumulate(shares.values()))

    def enter(self, number: int) -> Any:
        self.number, self.state = number, self.model.states[number]
        return self.sensed[number]

    def begin(self, start: Any) -> Any:
        if start is not None:
            return self.enter(next(iter(origins_of(self.model, {start: 1}))))
        return self.enter(self.random.choices(self.origins[0], cum_weights=self.origins[1])[0])

    def act(self, action: Any) -> tuple[Any, Any, bool]:
        model = self.model
        cells = model.cells(model.pair(self.number, action))
        cell = cells[0] if len(cells) == 1 else self.random.choices(cells, self.chances[cells.start : cells.stop])[0]
        percept = self.enter(model.tables.targets[cell])
        return percept, model.tables.payoffs[cell], not model.pairs(self.number)

    def available(self) -> Sequence[Any]:
        return [self.model.action(pair) for pair in self.model.pairs(self.number)]

    def traits(self) -> dict[str, Trait]:
        model = self.model
        seen: dict[Any, int] = {}
        alike = chancy = lasting = ""
        for number, state in enumerate(model.states):
            if (other := seen.setdefault(self.sensed[number], number)) != number:
                alike = alike or f"{model.states[other]} and {state} give the same percept"
            if not (chancy and lasting):
                futures = {pair: model.outcomes(pair) for pair in model.pairs(number)}
                for pair in (pair for pair, outcomes in futures.items() if len(outcomes) > 1):
                    chancy = chancy or f"{model.action(pair)} in {state} has {len(futures[pair])} outcomes"
                # It does not matter which way an episode ends.
                going_on = [{t: p for t, p in outcomes.items() if model.pairs(t)} for outcomes in futures.values()]
                if any(outcomes != going_on[0] for outcomes in going_on):
                    lasting = lasting or f"what is done in {state} changes what comes next"
        return {
            "fully_observable": Trait(not alike, "computed", alike or "each state has its own percept"),
            "deterministic": Trait(not chancy, "computed", chancy or "each action has one outcome"),
            "episodic": Trait(not lasting, "computed", lasting or "no choice changes what comes next"),
            "static": Trait(True, "assumed", "an mdp waits for the agent"),
            "discrete": Trait(True, "computed", f"{len(model.states):,} states and {len(model.actions):,} actions"),
        }

    def pictures(self, states: Sequence[Any]) -> list[Picture]:
        picture = model_picture(self.model)
        return [Grid(picture.rows, states, picture.labels) if isinstance(picture, Grid) else picture]
