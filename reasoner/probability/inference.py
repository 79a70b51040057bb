"""The exact methods: enumeration, variable elimination and the junction tree, and the choice among their plans."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, Literal

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits, bytes_text
from reasoner.core.numbers import Number, scaled, wide
from reasoner.probability._planning import Plan
from reasoner.probability._tables import Floats, Objects, Propagation
from reasoner.probability.problem import ImpossibleEvidence, Problem

Method = Literal["enumeration", "elimination", "junction_tree", "likelihood_weighting"]
# Within these sizes an exact model answers in fractions by default. Beyond them that would be slow.
EXACT_CELLS = 300_000
EXACT_VARIABLES = 3000
# Enumeration is exponential, and is refused past this.
MOST_WORLDS = 1 << 24
# Of elimination orders, for the costliest problems.
MOST_TRIALS = 64
# Planning one variable takes about as long as propagating this many cells.
PLANNING_CELLS = 400


class Solver:
    """Answers one question exactly.

    `exact` left as None is settled by the first plan: exact if the model is and the plan is small.
    """

    def __init__(
        self, problem: Problem, method: Method | None, exact: bool | None, limits: Limits, order: Sequence[str] = ()
    ) -> None:
        model = problem.model
        self.order = tuple(map(model.number, order))
        if order and (method not in (None, "elimination") or len(set(order)) < len(order)):
            raise ReasonerError("`order` is for `method = elimination`, and names each variable once")
        method = "elimination" if order else method
        if model.symbolic and (exact is False or method == "likelihood_weighting"):
            raise ReasonerError("a model with symbols cannot compute in floats")
        if exact and method == "likelihood_weighting":
            raise ReasonerError("likelihood weighting gives estimates, so it cannot be exact")
        self.problem = problem
        self.method = method
        self.exact = True if model.symbolic else exact if model.exact or exact else False
        self.limits = limits
        self.notes: tuple[str, ...] = ()

    def plan(self, relevant: list[int], kept: tuple[int, ...] = (), merged: bool = True, trials: int = 0) -> Plan:
        """The best of as many trials as take a fraction of the time that the plan will."""
        problem = self.problem
        given = problem.sizes, problem.scopes, relevant, problem.observed, kept
        best = Plan(*given, 0, merged, self.limits, self.order)
        for trial in range(1, trials or MOST_TRIALS):
            if best.cells < 4 * trial * PLANNING_CELLS * len(relevant):
                break
            self.limits.poll()
            other = Plan(*given, trial, merged, self.limits, self.order)
            best = other if other.cells < best.cells else best
        return best

    def settle(self, cells: float, variables: int) -> None:
        if self.exact is None:
            self.exact = cells <= EXACT_CELLS and variables <= EXACT_VARIABLES
            if not self.exact:
                self.notes = ("this is large, so it was computed in floats; `with exact = true` overrides",)

    def require(self, plan: Plan, cell_bytes: int) -> None:
        """Messages and beliefs take at most as much again as the cliques."""
        if 2 * cell_bytes * plan.cells > min(self.limits.memory, 2**60):
            cells = min(plan.cells, 1e250)
            raise LimitReached(
                f"the exact plan has {cells:.3g} table cells and needs {bytes_text(int(2 * cell_bytes * cells))}, over "
                f"the memory limit of {bytes_text(self.limits.memory)}; `with method = likelihood_weighting` estimates"
            )

    def propagate(self, plan: Plan, maximise: bool = False, widened: bool = False) -> Propagation:
        problem, model = self.problem, self.problem.model
        self.settle(plan.cells, len(plan.parents))
        self.require(plan, 120 if self.exact or widened else 8)
        tables: list[Any]
        if self.exact:
            tables = [*model.fractions, *(Objects([model.one * cell for cell in gate]) for gate in problem.gates)]
        else:
            tables = [*model.floats, *map(Floats, problem.gates)] if problem.gates else model.floats
            if widened:
                tables = [Objects([*map(wide, table.part(0, table.size))]) for table in tables]
        run = Propagation(plan, problem.sizes, problem.scopes, tables, problem.observed, maximise, self.limits)
        if run.underflowed:
            del run
            return self.propagate(plan, maximise, True)
        if not any(run.tables[-1].part(0, run.tables[-1].size)):
            raise ImpossibleEvidence
        return run

    def weights(self, kept: tuple[int, ...]) -> tuple[list[Number], int]:
        """P(kept, evidence) for each assignment to `kept`, and the power of two that they are to be multiplied by."""
        problem = self.problem
        for variable in kept:
            problem.release(variable)
        relevant = problem.relevant((*kept, *self.order))
        if self.method == "enumeration":
            sums: dict[tuple[int, ...], Number] = {}
            for world, weight in self.worlds(relevant):
                key = tuple(world[variable] for variable in kept)
                sums[key] = sums.get(key, 0) + weight
            if not (total := sum(sums.values())):
                raise ImpossibleEvidence
            return [sums.get(key, 0 * total) for key in product(*(range(problem.sizes[v]) for v in kept))], 0
        run = self.propagate(self.plan(relevant, kept, self.method != "elimination"))
        return run.tables[-1].part(0, run.tables[-1].size), run.exponent

    def posterior(self, kept: tuple[int, ...]) -> list[Number]:
        weights, _ = self.weights(kept)
        total = sum(weights)
        return [weight / total for weight in weights]

    def evidence(self) -> Number:
        (weight,), exponent = self.weights(())
        return scaled(weight, exponent)

    def world_count(self, relevant: Sequence[int]) -> int:
        problem = self.problem
        own = len(problem.model.sizes)
        return math.prod(problem.sizes[v] for v in relevant if v < own and v not in problem.observed)

    def worlds(self, relevant: list[int]) -> Iterator[tuple[dict[int, int], Number]]:
        """Each assignment that agrees with the evidence, and its probability."""
        problem, model = self.problem, self.problem.model
        if (count := self.world_count(relevant)) > MOST_WORLDS:
            size = f"about 10^{math.log10(count):.0f}"
            raise LimitReached(f"enumeration would visit {size} worlds; leave `method` out for a cheaper plan", "steps")
        self.settle(count, len(relevant))
        own = [v for v in relevant if v < len(model.sizes)]
        gates = relevant[len(own) :]
        free = [v for v in own if v not in problem.observed]
        tables = model.fractions if self.exact else model.floats
        one = model.one if self.exact else wide(1)
        for states in product(*(range(problem.sizes[v]) for v in free)):
            self.limits.poll()
            world = problem.observed | dict(zip(free, states, strict=True))
            for gate in gates:
                at = 2 * index_of(problem.scopes[gate][:-1], problem.sizes, world)
                state = problem.gates[gate - len(model.sizes)][at + 1]
                if world.setdefault(gate, state) != state:
                    break
            else:
                cells = (tables[v].part(index_of(problem.scopes[v], problem.sizes, world), 1)[0] for v in own)
                yield world, math.prod(cells, start=one)

    def marginals(self, plans: Sequence[Plan] = ()) -> tuple[dict[int, list[Number]], Number]:
        """Every unobserved variable's distribution, and the probability of the evidence."""
        problem = self.problem
        if self.method in ("enumeration", "elimination"):
            free = [v for v in range(len(problem.model.sizes)) if v not in problem.observed]
            return {v: self.posterior((v,)) for v in free}, self.evidence()
        found: dict[int, list[Number]] = {}
        plans = plans or self.covering_plans()
        self.settle(sum(plan.cells for plan in plans), len(problem.sizes))
        for plan in plans:
            for widened in False, True:
                run = self.propagate(plan, False, widened)
                evidence = scaled(run.tables[-1].part(0, 1)[0], run.exponent)
                found |= run.marginals()
                failed = run.underflowed
                del run
                if not failed:
                    break
        return found, evidence

    def covering_plans(self) -> list[Plan]:
        """One tree for the whole network, or if that costs more, one for the ancestors of each childless variable."""
        problem = self.problem
        everything = list(range(len(problem.sizes)))
        whole = self.plan(everything, trials=3)
        if whole.cells < 12 * PLANNING_CELLS * len(everything):
            return [whole]
        if self.method is None:
            parents = {parent for scope in problem.scopes for parent in scope[:-1]}
            parts = [problem.relevant((v,)) for v in everything if v not in parents and v not in problem.observed]
            cost: float = PLANNING_CELLS * sum(map(len, parts))
            plans = []
            for part in parts:
                if cost >= whole.cells:
                    break
                plans.append(self.plan(part))
                cost += plans[-1].cells
            if plans and cost < whole.cells:
                return plans
        return [self.plan(everything)]

    def most_probable(self) -> tuple[dict[int, int], Number]:
        """The likeliest world that agrees with the evidence, and its probability given the evidence."""
        everything = list(range(len(self.problem.sizes)))
        if self.method == "enumeration":
            evidence = self.evidence()
            world, weight = max(self.worlds(everything), key=lambda pair: pair[1])
            return world, weight / evidence
        plan = self.plan(everything, merged=self.method != "elimination")
        run = self.propagate(plan, True)
        world = self.trace(plan, run, lambda cells: cells.index(max(cells)))
        weight = scaled(run.tables[-1].part(0, 1)[0], run.exponent)
        del run
        return world, weight / self.evidence()

    def trace(self, plan: Plan, run: Propagation, choose: Any) -> dict[int, int]:
        """From the root down, `choose` picks among the cells that agree with what is chosen already."""
        sizes = self.problem.sizes
        world = dict(self.problem.observed)
        for clique in reversed(range(len(plan.parents) - 1)):
            own = plan.eliminated[clique]
            count = math.prod(sizes[v] for v in own)
            at = choose(run.tables[clique].part(count * index_of(plan.separators[clique], sizes, world), count))
            for variable in reversed(own):
                at, world[variable] = divmod(at, sizes[variable])
        return world


def index_of(scope: Sequence[int], sizes: Sequence[int], world: Any) -> int:
    """The world's cell in a table over `scope`."""
    index = 0
    for variable in scope:
        index = index * sizes[variable] + world[variable]
    return index
