"""One question's search: it sets a kernel up, and checks what comes back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from reasoner.constraints import _backtracking, conflicts, handover, pictures, working
from reasoner.constraints._backtracking import Ordering, Search, TurnOver
from reasoner.constraints._repair import Repair
from reasoner.constraints.evaluation import ENDLESS, Column, evaluate
from reasoner.constraints.expressions import Names
from reasoner.constraints.results import Count, Domains, Solution, set_text
from reasoner.core.errors import InternalError, LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.views import Picture, Table, Text, View

if TYPE_CHECKING:
    from reasoner.constraints.problem import Problem

Complete = Literal["backtracking", "domain_splitting"]
Method = Literal["backtracking", "domain_splitting", "min_conflicts"]
Inference = Literal["strong", "none", "forward_checking", "arc_consistency"]
VariableOrder = Literal["declared", "mrv", "degree", "mrv_degree", "conflicts"]
ValueOrder = Literal["declared", "least_constraining"]
Predicates = Callable[[str, Sequence[Any]], bool]
Assignment = Mapping[str, Any] | Sequence[Any]

# Min-conflicts can never show that there is no solution, so by default it stops after about this many moves.
STEPS = 100_000
# A domain with more values is not listed one by one.
MOST_LISTED = 1_000_000
# Python refuses to print an integer that is much longer.
MOST_DIGITS = 4000
# How long our own search goes on before CP-SAT is asked, in polls of about a millisecond. It is counted in work and not
# in time, so that answers do not vary. It soon finds most solutions, but seldom proves a cost, least of all a
# schedule's.
TURN, OPTIMISING_TURN, SCHEDULING_TURN = 300, 12, 2
# A larger problem gets one more for each so many bytes, and arcs of a circuit, since handing it over takes longer too.
BYTES_A_TURN, ARCS_A_TURN = 200_000, 200
HANDED_OVER = Text("The search had no answer after its turn, and handed the problem to CP-SAT, which learns clauses.")


@dataclass(frozen=True, kw_only=True)
class Strategy:
    """How a complete search goes.

    Without a `variable_order`, the strong inference takes `conflicts` and the others `declared`.
    """

    method: Complete = "backtracking"
    inference: Inference = "strong"
    variable_order: VariableOrder | None = None
    value_order: ValueOrder = "declared"

    @property
    def ordering(self) -> str:
        return self.variable_order or ("conflicts" if self.inference == "strong" else "declared")

    def __str__(self) -> str:
        options = f"inference = {self.inference}, variable_order = {self.ordering}, value_order = {self.value_order}"
        return f"{self.method.replace('_', ' ').capitalize()}, with {options}."


def tester(names: Names, predicates: Predicates | None) -> Callable[[Any, tuple[int, ...]], bool]:
    """A predicate is taken to give the same answer for the same values."""

    @lru_cache(1 << 18)
    def test(predicate: Any, codes: tuple[int, ...]) -> bool:
        if callable(predicate):
            return bool(predicate(*names.decoded(codes)))
        if predicates is None:
            raise ReasonerError(f"this problem calls `{predicate}`: ask it through its knowledge base")
        return predicates(predicate, names.decoded(codes))

    return test


class Run:
    """One question's search. Each solution is checked against the constraints as they were stated."""

    def __init__(
        self, problem: "Problem", given: Column, limits: Limits, seed: int, explain: bool, is_strong: bool
    ) -> None:
        self.problem, self.variables = problem, problem.variables
        self.limits, self.seed, self.explain = limits, seed, explain
        self.flat, self.batches = problem.flat(limits, is_strong), problem.batches
        self.given = given
        self.fixed = np.concatenate([self.flat.fixed, given])
        self.test = tester(self.variables.names, problem.predicates)
        self.trace: working.Trace | None = None
        self.opening: list[View] = []
        self.best: Column | None = None

    def search(self, strategy: Strategy, for_one: bool = False) -> Search:
        inference = _backtracking.Inference[strategy.inference.upper()]
        search = Search(self.flat, self.test, self.limits, self.seed, inference, Ordering[strategy.ordering.upper()])
        search.splitting = strategy.method == "domain_splitting"
        search.least_constraining = strategy.value_order == "least_constraining"
        search.restarting = for_one and strategy.inference == "strong" and strategy.ordering == "conflicts"
        is_plain = not (search.splitting or search.least_constraining or len(self.fixed))
        search.interchangeable = search.restarting and is_plain and self.flat.interchangeable
        if self.explain:
            self.opening = [Text(str(strategy))]
            if working.is_small(self.flat):
                arcs = strategy.inference == "arc_consistency"
                self.trace = search.recorder = working.Trace(search, self.variables, self.flat, arcs)
        return search

    def explanation(self) -> list[View]:
        return [*self.opening, *(self.trace.views() if self.trace else [working.TOO_LARGE])] if self.explain else []

    def checked(self, rows: Column) -> Column:
        """The solutions, if they meet the constraints as those were stated."""
        good = bool((rows[:, self.fixed[:, 0]] == self.fixed[:, 1]).all())
        for block in self.variables.ordered:
            part, domain = rows[:, block.first : block.first + block.length], block.domain
            if isinstance(domain, range):
                good = good and not (part.size and (part.min() < domain.start or part.max() >= domain.stop))
            else:
                good = good and set(part.ravel().tolist()) <= set(domain)
        for expression, parts in self.batches:
            self.limits.poll()
            if not good or np.count_nonzero(truths := evaluate(expression, rows, self.test)) < truths.size:
                raise InternalError(f"a solution failed its check at `{parts[0].text}`, or at one like it")
        return rows

    def cost(self, row: Column) -> int:
        assert self.problem.objective is not None
        return int(evaluate(self.problem.objective.expression, row[None], self.test)[0, 0])

    def next_solution(self, search: Search) -> Column | None:
        rows = np.empty((1, self.variables.count), np.int64)
        if not search.collect(rows):
            return None
        if self.trace:
            self.trace.solved("solution" + (f", cost {self.written_cost(rows[0])}" if self.problem.objective else ""))
        row: Column = self.checked(rows)[0]
        return row

    def written_cost(self, row: Column) -> Any:
        if self.problem.objective is None:
            return None
        cost = Fraction(self.cost(row), self.problem.objective.expression.scale) * self.problem.sign
        return int(cost) if cost.denominator == 1 else cost

    def solution(self, status: str, draw: bool, **fields: Any) -> Solution:
        if self.best is None:
            return Solution(status=status, pictures=self.problem.pictures(self.limits) if draw else (), **fields)
        drawn: list[Picture] = []
        if draw:
            values = self.variables.names.decoded(self.best[: pictures.MOST_VARIABLES].tolist())
            drawn = [pictures.constraint_graph(self.variables, self.flat, values, "A solution")]
        solution = self.variables.solution(self.best.tolist())
        return Solution(status=status, solution=solution, cost=self.written_cost(self.best), pictures=drawn, **fields)

    def solve(self, strategy: Strategy, draw: bool) -> Solution:
        fields: dict[str, Any] = {"steps": 0, "failures": 0}
        # Steps are our own search's, so a limit on them keeps the problem here.
        may_hand_over = strategy == Strategy() and self.limits.steps is None
        is_handed_over, reason = False, None
        try:
            if not self.search_for(strategy, self.turn() if may_hand_over else 0, fields):
                try:
                    is_handed_over = True
                    self.hand_over(fields)
                except handover.Unsuitable:
                    is_handed_over = False
                    self.search_for(strategy, 0, fields)
        except LimitReached as limit:
            reason = limit.message
        status = "unknown" if reason else "no" if self.best is None else "yes"
        fields["optimal"] = not reason if self.best is not None and self.problem.objective else None
        fields["explanation"] = self.explanation() + ([HANDED_OVER] if is_handed_over and self.explain else [])
        if status == "no" and self.explain:
            self.add_conflict(fields)
        return self.solution(status, draw, reason=reason, **fields)

    def turn(self) -> int:
        turn = SCHEDULING_TURN if handover.is_schedule(self.flat) else OPTIMISING_TURN
        extra = self.flat.size // BYTES_A_TURN + handover.arc_count(self.flat) // ARCS_A_TURN
        return (turn if self.problem.objective else TURN) + extra

    def search_for(self, strategy: Strategy, turn: int, counters: dict[str, Any]) -> bool:
        """Our own search, for so many polls or with 0 to its end. False if the turn was too short."""
        search = self.search(strategy, for_one=True)
        search.turn = turn
        try:
            if self.best is None:
                search.start(self.fixed)
                self.best = self.next_solution(search)
            if self.best is not None and self.problem.objective:
                self.improve(search, self.cost(self.best), strategy.inference == "strong")
        except TurnOver:
            return False
        finally:
            counters["steps"] += search.steps
            counters["failures"] += search.failures
        return True

    def hand_over(self, counters: dict[str, Any]) -> None:
        most = None if self.best is None else self.cost(self.best) - 1
        outcome = handover.solve(self.flat, self.fixed, most, self.test, self.limits, self.seed)
        counters["steps"] += outcome.steps
        counters["failures"] += outcome.failures
        if outcome.row is not None:
            # The best that was found before a limit is still checked.
            self.limits = Limits(memory=self.limits.memory) if outcome.limit else self.limits
            self.best = self.checked(outcome.row[None])[0]
        if outcome.limit:
            raise outcome.limit

    def add_conflict(self, fields: dict[str, Any]) -> None:
        def is_solvable(numbers: list[int]) -> bool:
            run = Run(self.problem.reduced(numbers), self.given, self.limits, self.seed, False, True)
            if reason := run.solve(Strategy(), False).reason:
                raise LimitReached(reason)
            return run.best is not None

        constraints = self.problem.constraints
        try:
            numbers = conflicts.minimal_conflict(len(constraints), is_solvable)
        except LimitReached as limit:
            fields["notes"] = [f"no conflict is named: {limit.message}"]
            return
        fields["conflict"] = sorted({span.line if (span := constraints[each].span) else each + 1 for each in numbers})
        fields["explanation"] += conflicts.conflict_views([constraints[each] for each in numbers])

    def improve(self, search: Search, cost: int, afresh: bool) -> None:
        """Branch and bound. Searches begun afresh ask for ever more while they succeed, lest the cost fall by ones."""
        least, successes = -ENDLESS, 0
        while least < cost:
            most = max(least, cost - (1 << max(0, successes - 4) if afresh else 1))
            search.limit_cost(most)
            if afresh:
                search.start(self.fixed)
            if (row := self.next_solution(search)) is None:
                least, successes = most + 1, 0
            else:
                self.best, cost, successes = row, self.cost(row), successes + 1
                # Checking a solution takes about as long as a poll's worth of search.
                search.turn -= search.turn > 1

    def solutions(self, strategy: Strategy) -> Iterator[dict[str, Any]]:
        search, batch = self.search(strategy), 1
        search.start(self.fixed)
        while found := search.collect(rows := np.empty((batch, self.variables.count), np.int64)):
            yield from map(self.variables.solution, self.checked(rows[:found]).tolist())
            batch = min(2 * batch, 1 + 50_000 // (self.variables.count + 1))

    def count(self, strategy: Strategy) -> Count:
        search = self.search(strategy)
        search.skips_free = True
        outcome: dict[str, Any]
        try:
            count = search.count() if search.start(self.fixed) else 0
            if count >= 10**MOST_DIGITS:
                raise LimitReached(f"the count has more than {MOST_DIGITS:,} digits")
            outcome = {"status": "yes" if count else "no", "count": count}
        except LimitReached as limit:
            outcome = {"status": "unknown", "reason": limit.message, "notes": [f"at least {search.counted:,} exist"]}
        return Count(steps=search.steps, failures=search.failures, explanation=self.explanation(), **outcome)

    def propagate(self, strategy: Strategy, draw: bool) -> Domains:
        """Run the inference alone, and report the domains that it leaves."""
        search = self.search(strategy)
        if self.opening:
            self.opening = [Text(f"Inference alone, by {strategy.inference.replace('_', ' ')}.")]
        if not search.start(self.fixed):
            drawn = self.problem.pictures(self.limits) if draw else ()
            return Domains(status="no", explanation=self.explanation(), pictures=drawn)
        sizes = [search.size(number) for number in range(self.variables.count)]
        self.limits.require(50 * sum(size for size in sizes if size <= MOST_LISTED), "listing these domains")
        domains = [
            self.variables.names.decoded(search.values(number))
            if size <= MOST_LISTED
            else "{}..{}".format(*search.ends(number))
            for number, size in enumerate(sizes)
        ]
        texts = list(map(set_text, domains[: pictures.MOST_VARIABLES]))
        rows = [[self.variables.label(number), text] for number, text in enumerate(texts)]
        rows += [["…", f"{len(domains) - len(rows):,} more"]] if len(rows) < len(domains) else []
        return Domains(
            status="yes",
            domains=self.variables.by_name(domains),
            table=Table(["variable", "domain"], rows),
            explanation=self.explanation(),
            pictures=[pictures.constraint_graph(self.variables, self.flat, texts, "Domains")] if draw else (),
        )

    def repair(self, start: Assignment | None, steps: int, draw: bool) -> Solution:
        """Min-conflicts, from the assignment `start` or from a greedy one."""
        if not all(block.domain or not block.length for block in self.variables.ordered):
            return self.solution("no", draw)
        assignment = np.zeros(self.variables.count, np.int64)
        repair = Repair(self.flat, self.test, self.limits, self.seed, assignment)
        if not repair.start(self.fixed, True):
            return self.solution("no", draw)
        if start is not None and not repair.start(self.variables.pairs(start), False):
            raise ReasonerError("`start` gives a variable a value that is not in its domain")
        repair.complete()
        moves = None
        if self.explain and working.is_small(self.flat):
            moves = repair.recorder = working.Moves(repair, self.variables, assignment)
        fields: dict[str, Any] = {}
        opening = Text(f"Min-conflicts, from a start with {repair.conflicts:,} in all.")
        try:
            if repair.run(min(steps, ENDLESS)):
                self.best = assignment
            else:
                fields["reason"] = (
                    f"conflicts remain after {repair.steps:,} steps; local search cannot show that they must"
                )
        except LimitReached as limit:
            fields["reason"] = limit.message
        fields["steps"] = repair.steps
        if self.explain:
            fields["explanation"] = moves.views() if moves else [opening, working.TOO_LARGE]
        # The check and the answer can reuse the search's memory.
        del repair
        if self.best is not None:
            self.checked(assignment[None])
            if self.problem.objective:
                fields |= {"optimal": False, "notes": ["min_conflicts does not look for the best cost"]}
        return self.solution("unknown" if self.best is None else "yes", draw, **fields)
