"""The working of a solution, as a tutor would write it."""

from array import array
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from reasoner.core.limits import Limits
from reasoner.core.numbers import decimal, short
from reasoner.core.views import Step, Steps, Table, View
from reasoner.decisions.equations import MOST_ROUNDS_KEPT, Round
from reasoner.decisions.iteration import Iteration
from reasoner.decisions.model import MDP
from reasoner.decisions.results import q_table, rest_of

# How much of the working is shown: about what an exercise would write out.
MOST_EQUATIONS, MOST_TERMS, MOST_COLUMNS, FIRST_SWEEPS, MOST_SWEEPS = 30, 8, 12, 6, 100


def backup(model: MDP, pair: int) -> str:
    outcomes = model.outcomes(pair)
    terms = [
        f"{'' if chance == 1 else short(chance) + ' '}V({name_of(model.states[target])})"
        for target, chance in islice(outcomes.items(), MOST_TERMS)
    ]
    future = " + ".join(terms + ["…"] * (len(outcomes) > MOST_TERMS))
    if model.discount != 1:
        future = f"{short(model.discount)} {f'({future})' if len(terms) > 1 else future}"
    return f"{short(model.reward(pair))} + {future}"


def name_of(state: Any) -> str:
    return str(state)[1:-1] if isinstance(state, tuple) else str(state)


def equations(model: MDP, policy: "array[int] | None") -> list[View]:
    steps = []
    for state, label in enumerate(model.states[:MOST_EQUATIONS]):
        pairs = model.pairs(state)[:MOST_TERMS] if policy is None or policy[state] < 0 else [policy[state]]
        options = [backup(model, pair) for pair in pairs] + ["…"] * (
            policy is None and len(model.pairs(state)) > MOST_TERMS
        )
        right = f"max({',  '.join(options)})" if len(options) > 1 else options[0] if options else "0"
        steps.append(
            Step(f"V({name_of(label)}) = {right}", ", ".join(str(model.action(pair)) for pair in pairs) or "the end")
        )
    title = "Bellman's equations " + ("for the best values" if policy is None else "for this policy")
    return [Steps(steps, title), *rest_of(len(model.states), MOST_EQUATIONS)]


def columns(model: MDP) -> tuple[range, list[str], str]:
    shown = range(min(len(model.states), MOST_COLUMNS))
    remark = f" (the first {MOST_COLUMNS} states)" * (len(model.states) > MOST_COLUMNS)
    return shown, [str(model.states[state]) for state in shown], remark


def sweep_table(model: MDP, count: int, limits: Limits) -> Table:
    shown, names, remark = columns(model)
    iteration = Iteration(model.sweeper(), float(model.discount), limits)
    rows = [["0", *["0"] * len(names), ""]]
    for number in range(1, count + 1):
        iteration.sweep()
        change = max(iteration.high, -iteration.low)
        rows.append([str(number), *(decimal(iteration.values[state]) for state in shown), decimal(abs(change))])
    return Table(["Sweep", *names, "Largest change"], rows, f"The first sweeps of value iteration{remark}")


def round_table(model: MDP, rounds: Sequence[Round]) -> Table:
    shown, names, remark = columns(model)
    rows = [
        [
            str(number + 1) if number < MOST_ROUNDS_KEPT else "last",
            *(
                f"{model.action(policy[state])}: {short(values[state])}" if policy[state] >= 0 else "0"
                for state in shown
            ),
        ]
        for number, (policy, values) in enumerate(rounds)
    ]
    return Table(
        ["Round", *names], rows, f"Policy iteration: each policy with its values, until none is better{remark}"
    )


def solution(
    model: MDP,
    method: str | None,
    sweeps: int | None,
    rounds: Sequence[Round],
    q: Mapping[Any, Mapping[Any, Any]],
    policy: Mapping[Any, Any],
    limits: Limits,
) -> list[View]:
    views = equations(model, None)
    if method != "policy_iteration":
        views.append(sweep_table(model, min(sweeps or FIRST_SWEEPS, MOST_SWEEPS), limits))
    return [*views, *([round_table(model, rounds)] if rounds else []), *q_table(q, policy)]
