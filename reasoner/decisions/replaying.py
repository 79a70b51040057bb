"""Learning from a given list of actions, one shown update at a time, as exercises ask."""

from array import array
from collections.abc import Sequence
from random import Random
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import Number, short
from reasoner.core.options import entry_point
from reasoner.core.views import Step, Steps
from reasoner.decisions.learning import TARGETS, Rule, check
from reasoner.decisions.model import MDP, checked, fraction
from reasoner.decisions.pictures import model_picture
from reasoner.decisions.policies import Policy, QTable
from reasoner.decisions.results import MOST_ROWS, Learned, Update, rest_of
from reasoner.decisions.working import name_of

# Each update lengthens the fractions, so a longer replay is in floats.
MOST_EXACT_STEPS = 300


@entry_point
def replay(
    model: MDP,
    actions: Sequence[Any],
    *,
    method: Rule = "q_learning",
    start: Any = None,
    states: Sequence[Any] | None = None,
    rate: Number = 1,
    initial: Number = 0,
    seed: int = 0,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Learned:
    """Take these actions in turn, and show each update of Q.

    `states` says where each action leads; otherwise that is drawn. Each new episode begins at `start`.
    """
    limits = limits_for(timeout, limits)
    check(rate, seed)
    moves = walk(model, actions, start, states, Random(seed), limits)
    cast: Any = fraction if model.is_exact and len(moves) <= MOST_EXACT_STEPS else float
    rate, discount = cast(rate), cast(model.discount)
    q = [cast(checked(initial))] * len(model.tables.choices)
    updates, steps, notes = [], [], []
    for number, (state, pair, cell) in enumerate(limits.polling(moves)):
        target, reward = model.tables.targets[cell], cast(model.tables.payoffs[cell])
        options: Sequence[int] = model.pairs(target)
        if method == "sarsa" and options:
            if number + 1 == len(moves):
                notes.append("SARSA's update needs the next action, so the last one served only for that")
                break
            options = [moves[number + 1][1]]
        old, future = q[pair], max((q[option] for option in options), default=cast(0))
        q[pair] = old + rate * (reward + discount * future - old)
        updates.append(Update(model.states[state], model.action(pair), reward, model.states[target], q[pair]))
        if number < MOST_ROWS:
            estimate = f"{short(reward)} + {short(discount)} × {bracketed(future)}"
            sums = estimate if rate == 1 else f"{short(old)} + {short(rate)} ({estimate} − {bracketed(old)})"
            text = f"Q({model.states[state]}, {model.action(pair)}) ← {sums} = {short(q[pair])}"
            steps.append(Step(text, f"to {name_of(model.states[target])}", f"{number + 1}."))
    best = array("i", [max(model.pairs(state), key=q.__getitem__, default=-1) for state in range(len(model.states))])
    rule = f"Q(s, a) ← Q(s, a) + α (r + γ {TARGETS[method]} − Q(s, a))"
    return Learned(
        status="yes",
        method=method,
        policy=Policy(model, best),
        q=QTable(model, q),
        steps=len(updates),
        updates=updates,
        notes=notes,
        explanation=[Steps(steps, rule), *rest_of(len(updates), what="updates")],
        pictures=[model_picture(model, best, [q[pair] if pair >= 0 else 0 for pair in best])] if draw else (),
    )


def bracketed(number: Number) -> str:
    return f"({short(number)})" if number < 0 else short(number)


def walk(
    model: MDP, actions: Sequence[Any], start: Any, states: Sequence[Any] | None, random: Random, limits: Limits
) -> list[tuple[int, int, int]]:
    """Each step's state, pair and cell."""
    starts, chances = model.starts if start is None else model.weights(start), model.floats[0]
    if len(starts) != 1:
        raise ReasonerError("a replay needs one state to start from", hint=f"add `start = {model.states[0]}`")
    if states is not None and len(states) != len(actions):
        raise ReasonerError(f"`states` says where each action leads, so it needs {len(actions)} of them")
    moves = []
    state = origin = next(iter(starts))
    for number, action in enumerate(limits.polling(actions)):
        pair = model.pair(state, action)
        cells = [*model.cells(pair)]
        if states is not None:
            cells = [cell for cell in cells if model.tables.targets[cell] == model.number(states[number])]
            if not cells:
                raise ReasonerError(
                    f"step {number + 1}: `{action}` cannot lead from `{model.states[state]}` to `{states[number]}`"
                )
        cell = random.choices(cells, [chances[cell] or 1e-300 for cell in cells])[0]
        moves.append((state, pair, cell))
        state = model.tables.targets[cell]
        state = state if model.pairs(state) else origin
    return moves
