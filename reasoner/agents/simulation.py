"""The one loop that runs any program in any environment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random
from statistics import stdev
from typing import Any, ClassVar

from reasoner.agents.agent import Agent, environment_of
from reasoner.agents.environments import Environment
from reasoner.agents.programs import FINISHED, Program, program_of
from reasoner.core.errors import ReasonerError, counted
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import decimal, in_full, public
from reasoner.core.options import entry_point
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Line, Picture, Series, Table, Text, View
from reasoner.decisions.labels import hint_among
from reasoner.decisions.learning import check_counts
from reasoner.decisions.results import MOST_ROWS, rest_of

# About what the record of a step takes, for the memory limit.
STEP_BYTES = 300
ENDINGS = {"terminal": "the episode ended", "steps": "the steps ran out", "plan": "the plan was finished"}


@dataclass
class Episode:
    """The record of one life.

    `percepts` and `states` have one more item than `actions`: the first, before any action.
    """

    percepts: list[Any]
    states: list[Any]
    actions: list[Any] = field(default_factory=list)
    rewards: list[Any] = field(default_factory=list)
    ended: str = "steps"


@dataclass(frozen=True, kw_only=True)
class Simulated(Result):
    """What an agent did, and what it earned.

    `reward` is an episode's undiscounted sum, or the mean of the `scores` of several. The rest is of the last.
    """

    kind: ClassVar[str] = "simulate"
    actions: list[Any]
    reward: Any
    percepts: list[Any] = field(repr=False)
    rewards: list[Any] = field(repr=False)
    steps: int
    ended: str
    scores: Sequence[Any] = field(default=(), repr=False)
    standard_error: float | None = None
    memory: Any = field(default=None, repr=False)
    states: Sequence[Any] = field(default=(), repr=False, metadata=PRIVATE)

    def summary(self) -> Sequence[View]:
        if self.scores:
            spread = f"± {self.standard_error:.3g} over {len(self.scores):,} episodes"
            extremes = f"from {decimal(min(self.scores))} to {decimal(max(self.scores))}"
            return [Text(f"mean reward {decimal(self.reward)} {spread}, {extremes}")]
        shown = [*map(str, self.actions[:50]), *[f"… {self.steps - 50:,} more"] * (self.steps > 50)]
        count = counted(self.steps, "step")
        return [
            Text(f"actions: {', '.join(shown)}"),
            Text(f"reward {in_full(self.reward)} ({count}; {ENDINGS[self.ended]})"),
        ]


@entry_point
def simulate(
    environment: Any,
    program: Any,
    agent: Agent | None = None,
    *,
    start: Any = None,
    steps: int = 1000,
    episodes: int = 1,
    seed: int = 0,
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Simulated:
    """Run an agent's program in an environment.

    Episode n has the seed `seed` + n, so different programs meet the same worlds, and any one can be run again.
    """
    limits = limits_for(timeout, limits)
    check_counts(seed, steps=steps, episodes=episodes)
    limits.require(episodes * 64, "the list of scores")
    world, mind, agent = environment_of(environment), program_of(program), agent or Agent()
    agent.check(world)
    scores = []
    for number in range(episodes):
        episode = live(world, mind, agent, start, steps, seed + number, limits)
        scores.append(public(sum(episode.rewards)))
    several = episodes > 1
    return Simulated(
        status="yes",
        actions=episode.actions,
        reward=sum(scores) / episodes,
        percepts=episode.percepts,
        rewards=episode.rewards,
        steps=len(episode.actions),
        ended=episode.ended,
        scores=scores if several else (),
        standard_error=stdev(map(float, scores)) / episodes**0.5 if several else None,
        memory=mind.memory,
        states=episode.states,
        explanation=history(episode, several) if explain else (),
        pictures=[*world.pictures(episode.states), curve(episode, scores)] if draw else (),
    )


def live(world: Environment, mind: Program, agent: Agent, start: Any, steps: int, seed: int, limits: Limits) -> Episode:
    """One episode: perceive, choose and act, until it ends or `steps` have been taken."""
    percept, info = world.reset(seed=seed, options={"start": start})
    mind.begin(world, Random(f"program {seed}"))
    episode = Episode([percept], [info.get("state")])
    allowed = None if agent.actions is None else set(agent.actions)
    for step in range(1, steps + 1):
        limits.poll(1)
        limits.require(step * STEP_BYTES, "the record of the episode")
        try:
            if not agent.perceives(percept):
                raise ReasonerError(f"the percept `{percept}` is not one of the agent's", hint="add it to `percepts:`")
            if (action := mind.choose(percept)) is FINISHED:
                episode.ended = "plan"
                break
            if action is None:
                raise ReasonerError(f"the program has no action for the percept `{percept}`")
            if allowed is not None and action not in allowed:
                hint = hint_among(action, agent.actions or (), "its actions are")
                raise ReasonerError(f"the program chose `{action}`, which is not one of the agent's actions", hint=hint)
            percept, reward, ended, cut, info = world.step(action)
        except ReasonerError as error:
            if type(error) is ReasonerError:
                error.message = f"at step {step} with seed {seed}, {error.message}"
            raise
        episode.actions.append(action)
        episode.rewards.append(reward)
        episode.percepts.append(percept)
        episode.states.append(info.get("state"))
        if ended or cut:
            episode.ended = "terminal" if ended else "steps"
            break
    return episode


def history(episode: Episode, several: bool) -> list[View]:
    shown = episode.rewards[:MOST_ROWS]
    columns = {
        "Step": [*range(1, len(shown) + 1)],
        "Percept": episode.percepts,
        "Action": episode.actions,
        "Reward": [*map(decimal, shown)],
        "Total": [*map(decimal, accumulate(shown))],
        "State after": episode.states[1:] if episode.states[0] is not None else episode.percepts[1:],
    }
    rows = [[*map(str, row)] for row in zip(*columns.values(), strict=False)]
    return [Table([*columns], rows, "The last episode" * several), *rest_of(len(episode.rewards), what="steps")]


def curve(episode: Episode, scores: list[Any]) -> Picture:
    if len(scores) > 1:
        return Series([Line("reward", range(1, len(scores) + 1), [*map(float, scores)], False)], "episode", "reward")
    totals = [*accumulate(map(float, episode.rewards), initial=0.0)]
    return Series([Line("reward", range(len(totals)), totals)], "step", "reward so far")
