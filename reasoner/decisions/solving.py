"""`solve` and `evaluate`: the choice of numbers and of method."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, Literal

from reasoner.core.errors import ReasonerError, counted
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import exact_text
from reasoner.core.options import entry_point
from reasoner.decisions import working
from reasoner.decisions.equations import Equations, ExactEquations, FloatEquations, Round, TooLong
from reasoner.decisions.iteration import Iteration
from reasoner.decisions.loops import refuse_swinging_loop
from reasoner.decisions.model import MDP
from reasoner.decisions.pictures import model_picture
from reasoner.decisions.policies import Choice, Policy, QTable, Values, choices_of, mixed, pure
from reasoner.decisions.results import Evaluated, Solved, q_table

Method = Literal["value_iteration", "policy_iteration", "modified_policy_iteration"]
# A model this small is tried in fractions by default, for about so many operations, and then in floats.
MOST_EXACT_STATES, MOST_EXACT_CELLS, EXACT_ALLOWANCE = 100, 3000, 150_000
# Past this many sweeps, solving each policy's equations outright is likely to be quicker.
MOST_SWEEPS = 3000
# The default bound on the values' error. A small model gets the tighter one, since it costs nothing to notice.
ERROR, SMALL_ERROR, SMALL_CELLS = 1e-6, 1e-10, 20_000


@dataclass
class Outcome:
    """What a method found, in the model's own numbering."""

    method: str
    policy: "array[int]"
    values: Any
    q: Any
    iterations: int
    error: float | None = None
    rounds: list[Round] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def table(self, model: MDP) -> QTable:
        """A `q` of None follows from the values."""
        return QTable(model, partial(model.q, self.values) if self.q is None else self.q)


@entry_point
def solve(
    model: MDP,
    *,
    method: Method | None = None,
    error: float | None = None,
    exact: bool | None = None,
    sweeps: int | None = None,
    initial: Mapping[Any, Any] | None = None,
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Solved:
    """The best policy and its values. `sweeps` stops value iteration early; `initial` starts policy iteration."""
    limits = limits_for(timeout, limits)
    method = method_for(method, exact or bool(model.symbols), sweeps, initial)
    if model.symbols:
        from reasoner.decisions.ranges import best_by_range

        if exact is False:
            raise ReasonerError("a model with symbols has only exact answers")
        ranges = best_by_range(model, limits)
        explanation = working.equations(model, None) if explain else ()
        pictures = [
            model_picture(model, part.policy.array, None, part.condition)
            for part in ranges[:12]
            if draw and isinstance(part.policy, Policy)
        ]
        return Solved(status="yes", method=method or "", ranges=ranges, explanation=explanation, pictures=pictures)
    start = None if initial is None else pure(choices_of(model, initial, partial=True))
    if initial is not None and start is None:
        raise ReasonerError("the `initial` policy must give one action for each state")
    model = model.exactly() if exact else model
    found = optimum(model, method, error, exact, sweeps, start, limits)
    policy = Policy(model, found.policy)
    return Solved(
        status="yes",
        method=found.method,
        policy=policy,
        iterations=found.iterations,
        explanation=working.solution(model, method, sweeps, found.rounds, found.table(model), policy, limits)
        if explain
        else (),
        pictures=[model_picture(model, found.policy, found.values)] if draw else (),
        **answer(model, found),
    )


@entry_point
def evaluate(
    model: MDP,
    policy: Choice,
    *,
    error: float | None = None,
    exact: bool | None = None,
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Evaluated:
    """`policy` gives each state an action, or the probabilities of its actions; or it is "random"."""
    limits = limits_for(timeout, limits)
    model = model.exactly() if exact else model
    choices = choices_of(model, policy)
    chosen = pure(choices)
    chain = model if chosen else mixed(model, choices)
    pairs = chosen or array("i", [chain.pairs(state)[0] if own else -1 for state, own in enumerate(choices)])
    found = None
    if equations := exact_equations(model, exact, limits):
        try:
            own = equations if chosen else ExactEquations(chain, limits, equations.allowance)
            values = own.evaluate(pairs)
            found = Outcome("", pairs, values, equations.q(values), 1)
        except TooLong:
            pass
    if found is None:
        found = float_values(chain, pairs, error, limits)
    return Evaluated(
        status="yes",
        explanation=[*working.equations(chain, pairs), *q_table(found.table(model))] if explain else (),
        pictures=[model_picture(model, chosen, found.values)] if draw else (),
        **answer(model, found),
    )


def answer(model: MDP, found: Outcome) -> dict[str, Any]:
    values, texts = Values(model, found.values), None
    if isinstance(found.values, list):
        if any(isinstance(value, Fraction) and abs(value) > 1e300 for value in found.values):
            raise ReasonerError("a value of this mdp is larger than 1e300")
        texts = {state: exact_text(value) for state, value in values.items()}
    return {"values": values, "q": found.table(model), "exact": texts, "error": found.error, "notes": found.notes}


def method_for(method: Method | None, exact: bool, sweeps: int | None, initial: object) -> Method | None:
    if sweeps is not None and sweeps < 1:
        raise ReasonerError("`sweeps` must be at least 1")
    needs: list[tuple[bool, str, Method]] = [
        (sweeps is not None, "`sweeps`", "value_iteration"),
        (initial is not None, "`initial`", "policy_iteration"),
        (exact, "an exact answer", "policy_iteration"),
    ]
    for given, what, needed in needs:
        if given and method not in (None, needed):
            raise ReasonerError(f"{what} needs {needed}, and not {method}")
        method = needed if given else method
    return method


def exact_equations(model: MDP, exact: bool | None, limits: Limits) -> ExactEquations | None:
    if exact is False or not model.is_exact:
        return None
    if exact or model.symbols:
        return ExactEquations(model, limits)
    is_small = len(model.states) <= MOST_EXACT_STATES and len(model.tables.targets) <= MOST_EXACT_CELLS
    return ExactEquations(model, limits, EXACT_ALLOWANCE) if is_small else None


def by_policies(equations: Equations, start: "array[int] | None") -> Outcome:
    rounds, count = equations.iterate(start)
    policy, values = rounds[-1]
    if isinstance(equations, ExactEquations) and equations.model.discount != 1:
        policy = equations.improved(policy, values, keep=False)
    q = equations.q(values)
    if equations.model.discount == 1:
        refuse_swinging_loop(equations.model, values, q, equations.limits)
    return Outcome("policy_iteration", policy, values, q, count, rounds=rounds)


def optimum(
    model: MDP,
    method: Method | None,
    error: float | None,
    exact: bool | None,
    sweeps: int | None,
    start: "array[int] | None",
    limits: Limits,
) -> Outcome:
    """Choose the method and the kind of number, and find the best policy with them."""
    if method in (None, "policy_iteration") and (equations := exact_equations(model, exact, limits)):
        try:
            return by_policies(equations, start)
        except TooLong:
            pass
    iteration = Iteration(model.sweeper(), float(model.discount), limits)
    wanted = tolerance(iteration, error)
    if sweeps is not None:
        for _ in range(sweeps):
            iteration.sweep()
        bound = (
            None if model.discount == 1 else iteration.reach * 2 * max(iteration.high, -iteration.low) + iteration.noise
        )
        note = f"these are the best values and first actions with {counted(sweeps, 'step')} to go"
        q = iteration.sweeper.q(iteration.spare)
        return Outcome("value_iteration", iteration.policy, iteration.values, q, sweeps, bound, notes=[note])
    if model.discount == 1:
        found = by_policies(FloatEquations(model, limits, method != "policy_iteration"), start)
        return swept_towards(found, iteration, wanted) if method == "value_iteration" else found
    if method == "value_iteration":
        iteration.plain(wanted)
    elif method == "policy_iteration" or not iteration.accelerated(wanted, MOST_SWEEPS):
        if method != "policy_iteration":
            iteration.sweep()
            start = iteration.policy
        found = by_policies(FloatEquations(model, limits, method != "policy_iteration"), start)
        iteration.values = found.values[:]
        iteration.sweep()
        last = bounded(found.method, iteration, error)
        last.iterations, last.rounds = found.iterations, found.rounds
        return last
    return bounded(method or "modified_policy_iteration", iteration, error)


def tolerance(iteration: Iteration, error: float | None) -> float:
    if error is not None and not error > 0:
        raise ReasonerError("`error` must be above 0")
    is_small = len(iteration.sweeper.tables[2]) <= SMALL_CELLS
    return error or (SMALL_ERROR if is_small else ERROR) * min(1, iteration.largest_reward)


def bounded(method: str, iteration: Iteration, error: float | None) -> Outcome:
    bound, values = iteration.bound, iteration.centred()
    notes = [f"rounding keeps the error bound at {bound:.2g}"] * (bound > (error or ERROR))
    return Outcome(method, iteration.policy, values, None, iteration.sweeps, bound, notes=notes)


def swept_towards(found: Outcome, iteration: Iteration, error: float) -> Outcome:
    """Without a discount a small change proves nothing, so sweeps are measured against policy iteration's values."""
    import numpy

    truth, nearest, stalled = numpy.asarray(found.values), numpy.inf, 0
    while stalled <= len(truth) + MOST_SWEEPS:
        iteration.sweep()
        distance = float(abs(numpy.asarray(iteration.values) - truth).max())
        if distance <= max(error, 1e-11 * iteration.size):
            return Outcome("value_iteration", found.policy, iteration.values, found.q, iteration.sweeps, distance)
        nearest, stalled = (distance, 0) if distance < nearest else (nearest, stalled + 1)
    found.notes.append("with γ = 1 the sweeps do not approach this model's values, so policy iteration gave them")
    return found


def float_values(model: MDP, policy: "array[int]", error: float | None, limits: Limits) -> Outcome:
    iteration = Iteration(model.sweeper().following(policy), float(model.discount), limits)
    wanted = tolerance(iteration, error)
    if model.discount == 1 or not iteration.accelerated(wanted, MOST_SWEEPS):
        iteration.values = FloatEquations(model, limits, False).evaluate(policy)
        if model.discount == 1:
            return Outcome("", policy, iteration.values, None, 1)
        iteration.sweep()
    return bounded("", iteration, error)
