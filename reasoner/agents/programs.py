"""Agent programs: each turns percepts into actions, one episode at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from reasoner.agents.environments import Environment
from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.decisions.model import MDP
from reasoner.decisions.policies import RANDOM, checked_shares

FINISHED = object()


class Program:
    """What chooses an agent's actions. `choose` may return `FINISHED`, to end the episode."""

    memory: Any = None

    def begin(self, environment: Environment, random: Random) -> None:
        self.environment, self.random = environment, random

    def choose(self, percept: Any) -> Any:
        raise NotImplementedError


class Reflex(Program):
    """A simple reflex agent: its action is a function of the percept alone."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def choose(self, percept: Any) -> Any:
        return self.function(percept)


class Remembering(Program):
    """A model-based agent: it carries a memory from step to step.

    `function(percept, memory)` returns (action, new memory). Each episode begins with `memory`.
    """

    def __init__(self, function: Callable[[Any, Any], tuple[Any, Any]], memory: Any = None) -> None:
        self.function, self.blank = function, memory

    def begin(self, environment: Environment, random: Random) -> None:
        self.memory = self.blank

    def choose(self, percept: Any) -> Any:
        action, self.memory = self.function(percept, self.memory)
        return action


class Following(Program):
    """An agent that follows a policy."""

    def __init__(self, policy: Mapping[Any, Any]) -> None:
        self.policy = policy

    def choose(self, percept: Any) -> Any:
        action = self.policy.get(percept)
        if isinstance(action, Mapping):
            return self.random.choices(list(action), checked_shares(action, percept))[0]
        return self.environment.available()[0] if action is None and len(self.environment.available()) == 1 else action


class Wandering(Program):
    """An agent that acts at random.

    It picks among the actions that are available and, if these are given, `allowed`.
    """

    def __init__(self, allowed: Sequence[Any] | None = None) -> None:
        self.allowed = allowed

    def choose(self, percept: Any) -> Any:
        actions = [action for action in self.environment.available() if not self.allowed or action in self.allowed]
        return self.random.choice(actions) if actions else None


class Plan(Program):
    """An agent that takes a fixed list of actions."""

    def __init__(self, actions: Sequence[Any]) -> None:
        self.actions = actions

    def begin(self, environment: Environment, random: Random) -> None:
        self.rest = iter(self.actions)

    def choose(self, percept: Any) -> Any:
        return next(self.rest, FINISHED)


class Searching(Program):
    """A goal-based agent.

    It searches for the fewest steps to the goal, taking each action's likeliest outcomes, and again if it strays.
    """

    def __init__(self, model: MDP, goal: Any, limits: Limits | None = None) -> None:
        self.model, self.goal, self.limits = model, model.number(goal), limits
        self.plan: dict[int, int] = {}

    def moves(self, state: int) -> Iterator[tuple[int, int, int]]:
        for pair in self.model.pairs(state):
            outcomes = self.model.outcomes(pair)
            most = max(outcomes.values())
            yield from ((pair, target, 1) for target, chance in outcomes.items() if chance == most)

    def choose(self, percept: Any) -> Any:
        from reasoner.search import search

        if (state := self.model.number(percept)) == self.goal:
            return FINISHED
        if state not in self.plan:
            found = search(self.moves, state, self.goal, method="breadth_first", limits=self.limits)
            (self.limits or Limits()).poll()
            if found.path is None:
                raise ReasonerError(f"no plan leads from `{percept}` to `{self.model.states[self.goal]}`")
            self.plan.update(zip(found.path, found.actions or (), strict=False))
        return self.model.action(self.plan[state])


def program_of(thing: Any) -> Program:
    """From a function of the percept, a policy, a list of actions, "random", or a result that has one of those."""
    if isinstance(thing, Program):
        return thing
    thing = getattr(thing, "policy", None) or getattr(thing, "actions", thing)
    if isinstance(thing, Mapping):
        return Following(thing)
    if isinstance(thing, list | tuple):
        return Plan(thing)
    if callable(thing):
        return Reflex(thing)
    if thing == RANDOM:
        return Wandering()
    raise ReasonerError('a program is a function, a policy, a list of actions or "random"')
