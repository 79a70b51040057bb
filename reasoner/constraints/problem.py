"""A constraint satisfaction problem, and the questions that can be asked of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from reasoner.constraints import pictures
from reasoner.constraints.batches import Batch, Stated, batched
from reasoner.constraints.expressions import Expression, expression, number, shared_names, truth
from reasoner.constraints.flattening import VARIABLE_BYTES, Flat, flatten
from reasoner.constraints.results import Count, Domains, Solution, set_text
from reasoner.constraints.solving import STEPS, Assignment, Inference, Method, Predicates, Run, Strategy
from reasoner.constraints.variables import Array, Variables
from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point, with_options_of
from reasoner.core.sources import Span
from reasoner.core.views import Picture

# A domain with more values than this is narrowed only at its ends, by default.
WIDE = 1 << 16
Given = Mapping[str, Any] | Sequence[Expression | Stated] | None


class Problem:
    """Variables with finite domains, constraints on them, and perhaps a cost to minimise.

    A question's `given` maps names to values, or lists more constraints. Its other `options` are a `Strategy`'s.
    """

    def __init__(self) -> None:
        self.variables = Variables()
        self.constraints: list[Stated] = []
        self.objective: Stated | None = None
        self.sign = 1
        self.predicates: Predicates | None = None
        self.changed()

    def changed(self) -> None:
        """Forget what was made of the problem as it was."""
        self.batches: list[Batch] = []
        self.flattened: dict[bool, Flat] = {}

    def variable(self, name: str, domain: Iterable[Any]) -> Array:
        """Declare a variable that takes one of these values."""
        return self.array(name, (), domain)

    def array(
        self, name: str, shape: int | Sequence[int], domain: Iterable[Any], limits: Limits | None = None
    ) -> Array:
        """Declare an array of variables with one domain."""
        block = self.variables.declare(name, tuple(map(range, [shape] if isinstance(shape, int) else shape)), domain)
        (limits or Limits()).require(VARIABLE_BYTES * block.extent, f"`{name}`")
        self.changed()
        column = self.variables.column(block, np.arange(block.length))
        return Array(column, column.data.reshape(block.shape))

    def own(self, value: Any) -> Expression:
        made = expression(value, self.variables.names)
        if shared_names([made]) not in (None, self.variables.names):
            raise ReasonerError("these variables belong to a different problem")
        self.changed()
        return made

    def add(self, *constraints: Any, text: str = "", span: Span | None = None) -> None:
        """Every row of each must hold. `text` names them in explanations, and `span` is where they are written."""
        for constraint in constraints:
            name = text or f"#{len(self.constraints) + 1}"
            self.constraints.append(Stated(truth(self.own(constraint)), name, span))

    def minimize(self, cost: Any, text: str = "the bound on the cost", span: Span | None = None) -> None:
        """Make `solve` find the solution in which this is least."""
        made = number(self.own(cost))
        if self.objective:
            raise ReasonerError("a problem can have only one `minimize` or `maximize`")
        if made.rows != 1:
            raise ReasonerError("a cost is one number", hint="sum the terms")
        self.add(*made.guards, text=text, span=span)
        self.objective = Stated(made, text)

    def maximize(self, value: Any, text: str = "the bound on the value", span: Span | None = None) -> None:
        """Make `solve` find the solution in which this is greatest."""
        self.minimize(-self.own(value), text, span)
        self.sign = -1

    def flat(self, limits: Limits, keeps_globals: bool = True) -> Flat:
        """The problem as the kernels' arrays. They are kept until it changes."""
        self.batches = self.batches or batched(self.constraints, limits)
        if keeps_globals not in self.flattened:
            made = flatten(self.variables, self.batches, self.objective, limits, keeps_globals)
            self.flattened[keeps_globals] = made
        return self.flattened[keeps_globals]

    def reduced(self, numbers: Iterable[int]) -> "Problem":
        """A copy with only some of the constraints, and no objective."""
        twin = copy(self)
        twin.constraints, twin.objective = [self.constraints[each] for each in numbers], None
        twin.changed()
        return twin

    def extended(self, constraints: Iterable[Expression | Stated]) -> "Problem":
        """A copy with more constraints."""
        twin = copy(self)
        twin.constraints = list(self.constraints)
        for constraint in constraints:
            made, text, span = constraint[:3] if isinstance(constraint, Stated) else (constraint, "", None)
            twin.add(made, text=text, span=span)
        return twin

    def run(self, given: Given, inference: str, limits: Limits, seed: int = 0, explain: bool = False) -> Run:
        problem = self.extended(given) if given and not isinstance(given, Mapping) else self
        pairs = self.variables.pairs(given if isinstance(given, Mapping) else {})
        return Run(problem, pairs, limits, seed, explain, inference == "strong")

    @entry_point
    @with_options_of(Strategy)
    def solve(
        self,
        given: Given = None,
        *,
        method: Method = "backtracking",
        start: Assignment | None = None,
        steps: int | None = None,
        seed: int = 0,
        explain: bool = False,
        draw: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
        **options: Any,
    ) -> Solution:
        """One solution; with an objective, the best."""
        limits = limits_for(timeout, limits)
        if method != "min_conflicts":
            if start is not None or steps is not None:
                raise ReasonerError("`start` and `steps` are options of `method = min_conflicts`")
            strategy = Strategy(method=method, **options)
            return self.run(given, strategy.inference, limits, seed, explain).solve(strategy, draw)
        if Strategy(**options) != Strategy():
            raise ReasonerError("min_conflicts takes no `inference`, `variable_order` or `value_order`")
        if steps is not None and steps < 0:
            raise ReasonerError("`steps` cannot be negative")
        most = STEPS + 10 * self.variables.count if steps is None else steps
        return self.run(given, "none", limits, seed, explain).repair(start, most, draw)

    @entry_point
    @with_options_of(Strategy)
    def solutions(
        self, given: Given = None, *, timeout: float | None = None, limits: Limits | None = None, **options: Any
    ) -> Iterator[dict[str, Any]]:
        """All of them, whatever their cost, found as they are asked for. A limit raises `LimitReached`."""
        limits = limits_for(timeout, limits)
        strategy = Strategy(**options)
        return self.run(given, strategy.inference, limits).solutions(strategy)

    @entry_point
    @with_options_of(Strategy)
    def count(
        self,
        given: Given = None,
        *,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
        **options: Any,
    ) -> Count:
        """How many solutions there are, whatever their cost."""
        limits = limits_for(timeout, limits)
        strategy = Strategy(**options)
        return self.run(given, strategy.inference, limits, explain=explain).count(strategy)

    @entry_point
    def propagate(
        self,
        given: Given = None,
        *,
        inference: Inference | None = None,
        explain: bool = False,
        draw: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Domains:
        """What inference leaves of each domain, without any search.

        By default it is arc consistency, unless a domain is too wide to go through value by value.
        """
        limits = limits_for(timeout, limits)
        is_wide = any(len(block.domain) > WIDE for block in self.variables.ordered)
        inference = inference or ("strong" if is_wide else "arc_consistency")
        return self.run(given, inference, limits, explain=explain).propagate(Strategy(inference=inference), draw)

    def pictures(self, limits: Limits | None = None, domains: bool = True) -> list[Picture]:
        """The constraint graph."""
        notes: list[str] = []
        for block in self.variables.ordered[: pictures.MOST_VARIABLES]:
            domain = block.domain
            is_long = isinstance(domain, range) and len(domain) > 4
            text = f"{domain[0]}..{domain[-1]}" if is_long else set_text(self.variables.names.decoded(domain))
            notes += [text if domains else ""] * min(block.length, pictures.MOST_VARIABLES - len(notes))
        flat = self.flat(Limits(memory=limits.memory) if limits else Limits())
        return [pictures.constraint_graph(self.variables, flat, notes, "Constraint graph")]
