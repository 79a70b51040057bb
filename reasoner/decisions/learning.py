"""Q-learning and SARSA.

By default ε falls from 1 to 0 over the run, and the rate at a pair's nth update is (H + 1) / (H + n), where H is the
horizon 1 / (1 − γ). That rate forgets the early targets soon enough for any discount, and averages the later ones.
"""

from array import array
from collections.abc import Sequence
from typing import Any, Literal

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import decimal
from reasoner.core.options import entry_point
from reasoner.core.views import Line, Picture, Series, Step, Steps, View
from reasoner.decisions._episodes import Learner
from reasoner.decisions.model import LARGEST, MDP, Tables, checked, checked_discount
from reasoner.decisions.pictures import model_picture
from reasoner.decisions.policies import Policy, QTable
from reasoner.decisions.results import Learned

Rule = Literal["q_learning", "sarsa"]
TARGETS = {"q_learning": "max Q(next, ·)", "sarsa": "Q(next, next action)"}
# How long to learn by default: in a model, so many steps for each pair, within bounds; and fewer in an environment,
# whose steps are Python's.
STEPS_A_PAIR, FEWEST_STEPS, MOST_STEPS, WORLD_STEPS = 3000, 2_000_000, 200_000_000, 300_000
# From this many steps, the kernel runs several episodes side by side, which is faster.
FEWEST_INTERLEAVED = 100_000
# A run is cut into stages, each a point on its curve. `ENDLESS` stands for no bound. The patience delays the fall of
# the rate.
STAGES, ENDLESS, MOST_PATIENCE = 100, 1 << 62, 1000


class World:
    """An environment whose observations and actions are each Gymnasium's `Discrete`, as the kernel wants it."""

    def __init__(self, environment: Any, seed: int, discount: float, limits: Limits) -> None:
        spaces = [getattr(environment, name, None) for name in ("observation_space", "action_space")]
        if not all(hasattr(space, "n") and hasattr(space, "start") for space in spaces):
            raise ReasonerError("learning needs an mdp, or an environment with discrete observations and actions")
        self.environment, self.limits = environment, limits
        self.seed: int | None = seed
        self.states, self.actions = (range(int(space.start), int(space.start + space.n)) for space in spaces)  # type: ignore[union-attr]
        count, width = len(self.states), len(self.actions)
        limits.require(count * width * 24, "the Q table")
        first, choices = array("i", range(0, count * width + 1, width)), array("i", range(width)) * count
        # It names the rows and columns of the Q table, and has no outcomes.
        tables = Tables(first, choices, array("i", [0]) * (count * width + 1), array("i"), array("d"), array("d"))
        states, actions = getattr(environment, "percepts", self.states), getattr(environment, "actions", self.actions)
        self.frame = MDP.of(states, actions, tables, discount, None)

    def number(self, observation: Any) -> int:
        if int(observation) not in self.states:
            raise ReasonerError(f"the environment gave the observation {observation}, which is outside its space")
        return int(observation) - self.states.start

    def begin(self) -> int:
        seed, self.seed = self.seed, None
        return self.number(self.environment.reset(seed=seed)[0])

    def act(self, action: int) -> tuple[int, float, bool, bool]:
        self.limits.poll()
        observation, reward, ended, cut, _ = self.environment.step(self.actions[action])
        if not abs(reward) <= LARGEST:
            raise ReasonerError(f"the environment gave the reward {reward}")
        return self.number(observation), reward, ended, cut


@entry_point
def learn(
    world: Any,
    *,
    method: Rule = "q_learning",
    steps: int | None = None,
    episodes: int | None = None,
    horizon: int | None = None,
    rate: float | None = None,
    epsilon: float | None = None,
    initial: float = 0,
    discount: float | None = None,
    start: Any = None,
    seed: int = 0,
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Learned:
    """Learn a policy by trial and error, with Q-learning or SARSA.

    `world` is an `MDP` or a discrete Gymnasium environment. `horizon` is the most steps in an episode.
    """
    limits = limits_for(timeout, limits)
    check(rate, seed, steps=steps, episodes=episodes, horizon=horizon)
    if epsilon is not None and not 0 <= epsilon <= 1:
        raise ReasonerError("`epsilon` must be within 0..1")
    outside = None
    if isinstance(world, MDP):
        model = world.at(discount)
        origins = origins_of(model, start)
        chances, payoffs, _ = model.floats
        if model.discount == 1:
            from reasoner.decisions.solving import solve

            # Values that diverge would be learned as numbers that mean nothing.
            solve(model, limits=limits)
        usual_steps = min(max(FEWEST_STEPS, STEPS_A_PAIR * len(model.tables.choices)), MOST_STEPS)
        horizon = horizon or max(100, 2 * len(model.states) if start is not None or model.starts else 0)
    else:
        if start is not None:
            raise ReasonerError("`start` is for an mdp: an environment chooses its own")
        outside = World(world, seed, checked_discount(0.99 if discount is None else float(discount)), limits)
        model, usual_steps = outside.frame, WORLD_STEPS
        horizon = horizon or max(200, 2 * len(model.states))

    gamma = float(model.discount)
    patience = min(1 / (1 - gamma), MOST_PATIENCE) if gamma < 1 else 100
    first, _, offsets, targets, _, _ = model.tables
    learner = Learner(first, gamma, rate or 0, patience, checked(initial), method == "sarsa", horizon, seed)
    if outside:
        learner.enter_world(outside)
    else:
        is_long = not episodes and (steps or usual_steps) >= max(FEWEST_INTERLEAVED, 400 * horizon)
        starts = array("i", origins), array("d", origins.values())
        learner.enter_model(offsets, targets, chances, payoffs, *starts, is_long)
    curve = train(learner, steps or (ENDLESS if episodes else usual_steps), episodes or ENDLESS, epsilon, limits)

    untried = learner.visits.count(0)
    note = f"{untried:,} of the {len(learner.visits):,} pairs of a state and an action were never tried"
    pictures: list[Picture] = [curve_picture(curve, method)] * bool(curve)
    rule = rule_steps(method, gamma, rate, patience, epsilon)
    explanation: list[View] = [rule, *pictures] if explain else []
    if draw and not outside:
        best = [learner.q[pair] if pair >= 0 else 0 for pair in learner.policy]
        pictures.append(model_picture(model, learner.policy, best))
    return Learned(
        status="yes",
        method=method,
        policy=Policy(model, learner.policy),
        q=QTable(model, learner.q),
        steps=learner.steps,
        episodes=learner.episodes,
        curve=curve,
        notes=[note] if untried else (),
        explanation=explanation,
        pictures=pictures if draw else (),
    )


def check(rate: Any, seed: int, **counts: int | None) -> None:
    if rate is not None and not 0 < rate <= 1:
        raise ReasonerError("`rate` must be above 0 and at most 1")
    check_counts(seed, **counts)


def check_counts(seed: int, **counts: int | None) -> None:
    if not 0 <= seed < ENDLESS:
        raise ReasonerError("`seed` must be a whole number from 0 to 4e18")
    for name, count in counts.items():
        if count is not None and not (isinstance(count, int) and 0 < count < ENDLESS):
            raise ReasonerError(f"`{name}` must be a whole number from 1 to 4e18")


def origins_of(model: MDP, start: Any) -> dict[int, float]:
    """Where episodes begin: by default, with no start in the model, anywhere that has an action."""
    weights = model.starts if start is None else model.weights(start)
    shares = {
        state: share
        for state, share in (weights or dict.fromkeys(range(len(model.states)), 1.0)).items()
        if model.pairs(state)
    }
    if not shares:
        raise ReasonerError("the start has no actions, so its episode is already over")
    total = sum(shares.values())
    return {state: share / total for state, share in shares.items()}


def train(
    learner: Learner, steps: int, episodes: int, epsilon: float | None, limits: Limits
) -> list[tuple[int, float]]:
    curve, counted, earned = [], 0, 0.0
    for stage in range(1, STAGES + 1):
        step_goal, episode_goal = (
            total if total == ENDLESS else total * stage // STAGES for total in (steps, episodes)
        )
        exploration = 1 - (stage - 0.5) / STAGES if epsilon is None else epsilon
        while learner.steps < step_goal and learner.episodes < episode_goal:
            before = learner.steps
            learner.run(min(step_goal, before + 100_000), episode_goal, exploration)
            limits.poll(learner.steps - before)
        if learner.episodes > counted:
            curve.append((learner.episodes, (learner.earned - earned) / (learner.episodes - counted)))
            counted, earned = learner.episodes, learner.earned
    return curve


def curve_picture(curve: Sequence[tuple[int, float]], method: str) -> Series:
    line = Line(method, [point[0] for point in curve], [point[1] for point in curve])
    return Series([line], "episodes", "mean reward of an episode", "Learning curve")


def rule_steps(method: str, discount: float, rate: float | None, patience: float, epsilon: float | None) -> Steps:
    schedule = f"α = {decimal(patience + 1)} / ({decimal(patience)} + n) at a pair's nth update"
    lines = [
        f"Q(s, a) ← Q(s, a) + α (r + {decimal(discount)} {TARGETS[method]} − Q(s, a))",
        schedule if rate is None else f"α = {decimal(rate)}",
        f"a random action with chance ε, {'falling from 1 to 0' if epsilon is None else decimal(epsilon)}",
    ]
    return Steps([Step(line) for line in lines])
