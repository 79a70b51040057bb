"""What joint tables and Bayesian networks share: variables, a product of tables, and the questions about it."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from reasoner.core.errors import ReasonerError, did_you_mean, listed
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import Number, is_symbolic, logarithm, public
from reasoner.core.options import entry_point
from reasoner.core.views import Picture, Step, Table, Text, View
from reasoner.probability import tutor
from reasoner.probability._tables import Floats, Objects
from reasoner.probability.inference import Method, Solver
from reasoner.probability.problem import Event, Problem, formula_of, names_in
from reasoner.probability.results import SAMPLES, Marginals, MostProbable, Probability, Samples, valued

BOOLEAN = ("true", "false")


class TableError(ReasonerError):
    """A fault in one variable's table, and perhaps in one of its rows, which a reader can give a place."""

    def __init__(self, message: str, variable: str, row: int | None = None) -> None:
        super().__init__(message)
        self.variable = variable
        self.row = row


class Model:
    """A joint distribution, and the questions that can be asked of one.

    A product of tables, one a variable. Variables are numbered; table `v` ranges over `scopes[v]`, last fastest.
    """

    scopes: list[tuple[int, ...]]
    tables: list[list[Number]]
    order: list[int]
    always: tuple[int, ...] = ()  # Tables that no query may leave out.
    # The variables with parents whose own probability was given too, each with the working for any row that followed.
    stated: Mapping[int, Sequence[Step]] = {}
    choices = 1  # The ways to make its decisions. Evidence that fixes them is no less probable for that.

    def __init__(self, states: Mapping[str, Sequence[str]]) -> None:
        if not states:
            raise ReasonerError("a model needs at least one variable")
        self.names = list(states)
        self.numbers = {name: number for number, name in enumerate(states)}
        self.states = [tuple(own) for own in states.values()]
        self.sizes = [len(own) for own in self.states]
        for name, own in zip(self.names, self.states, strict=True):
            if not own or len(set(own)) < len(own):
                raise TableError(f"`{name}` needs at least one value, and each only once", name)

    def adopt(self, tables: list[list[Number]]) -> None:
        """One float makes the model compute in floats, and one symbol makes it symbolic."""
        self.tables = tables
        self.exact = not any(isinstance(cell, float) for table in tables for cell in table)
        symbol = next((cell for table in tables for cell in table if is_symbolic(cell)), None) if self.exact else None
        self.symbolic = symbol is not None
        self.one: Number = Fraction(1) if symbol is None else symbol.field.one
        roots = [] if self.always else [v for v, scope in enumerate(self.scopes) if len(scope) == 1]
        self.certain = {v: tables[v].index(1) for v in roots if 1 in tables[v] and sum(map(bool, tables[v])) == 1}
        self.floats = [] if self.symbolic else [Floats(table) for table in tables]

    @cached_property
    def fractions(self) -> list[Objects]:
        if self.exact:
            return [Objects([self.one * cell for cell in table]) for table in self.tables]
        tables = []
        for variable, table in enumerate(self.tables):
            # A float stands for its shortest decimal, and each row is made to sum to exactly 1.
            cells = [Fraction(str(cell)) for cell in table]
            size = self.sizes[variable]
            for at in () if self.always else range(0, len(cells), size):
                total = sum(cells[at : at + size])
                cells[at : at + size] = [cell / total for cell in cells[at : at + size]]
            tables.append(Objects(cells))
        return tables

    def pictures(self, given: Event = None, asked: Sequence[str] = (), limits: Limits | None = None) -> list[Picture]:
        """The variables, each with its distribution given the evidence."""
        from reasoner.probability.pictures import network_graph

        return [network_graph(self, given, asked, limits or Limits())]

    def number(self, name: str) -> int:
        """A variable's number. As in textbooks, `cavity` is the variable `Cavity` too. An unknown name raises."""
        if name not in self.numbers:
            if (twin := str(name)[:1].swapcase() + str(name)[1:]) in self.numbers and self.is_true_or_false(
                self.numbers[twin]
            ):
                return self.numbers[twin]
            hint = did_you_mean(str(name), self.names)
            raise ReasonerError(f"this model has no variable `{name}`", hint=hint)
        return self.numbers[name]

    def state(self, variable: int, value: Any) -> int:
        """The number of a variable's value. An unknown value raises."""
        states = self.states[variable]
        if value in states:
            return states.index(value)
        text = str(value).lower()
        for index, state in enumerate(states):
            if (text in BOOLEAN or not isinstance(value, str)) and state.lower() == text:
                return index
        if isinstance(value, bool) and self.is_boolean(variable):
            return self.true_state(variable) ^ (not value)
        values = listed([f"`{state}`" for state in states[:20]], "and")
        raise ReasonerError(f"`{self.names[variable]}` has no value `{value}`: it has {values}")

    def is_true_or_false(self, variable: int) -> bool:
        return sorted(state.lower() for state in self.states[variable]) == ["false", "true"]

    def is_boolean(self, variable: int) -> bool:
        """Whether its bare name can stand in a formula."""
        return sorted(state.lower() for state in self.states[variable]) in (["false", "true"], ["no", "yes"])

    def true_state(self, variable: int) -> int:
        name, first = self.names[variable], self.states[variable][0]
        if not self.is_boolean(variable):
            raise ReasonerError(f"`{name}` is not true or false", hint=f"give it a value, as in `{name} = {first}`")
        return int(first.lower() in ("false", "no"))

    def literal(self, variable: int, state: int) -> str:
        return literal_text(self.names[variable], self.states[variable], state)

    def check_question(self, asked: Iterable[str], given: Event) -> None:
        """Raise if these variables have no distribution given the evidence, as may be where there are decisions."""

    @entry_point
    def probability(
        self,
        query: Event,
        given: Event = None,
        *,
        method: Method | None = None,
        order: Sequence[str] = (),
        exact: bool | None = None,
        samples: int = SAMPLES,
        seed: int = 0,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Probability:
        """P(query | given). Each is a formula, its text, or a dictionary of variables' values.

        `order` has the variables to eliminate first.
        """
        limits = limits_for(timeout, limits)
        check_sampling(method, samples, seed)
        problem = Problem(self, given)
        variable, states = problem.test(formula := formula_of(query))
        self.check_question(names_in(formula), given)
        solver = Solver(problem, method, exact, limits, order)
        check_order(order, names_in(formula), given)
        if method == "likelihood_weighting":
            gate = problem.gate((variable,), [state in states for state in range(problem.sizes[variable])])
            ((number, _),), extra = estimated(solver, [(gate,)], samples, seed, explain)
            return Probability(**valued(number), **extra)
        if not (explain or order):
            problem.assume((variable,))
        shares = solver.posterior((variable,))
        number = sum((shares[state] for state in states), 0 * shares[0])
        working = tutor.probability(solver, formula, formula_of(given), (variable, states)) if explain else ()
        return Probability(**valued(number), notes=solver.notes, explanation=working)

    @entry_point
    def distribution(
        self,
        variables: str | Sequence[str],
        given: Event = None,
        *,
        method: Method | None = None,
        order: Sequence[str] = (),
        exact: bool | None = None,
        samples: int = SAMPLES,
        seed: int = 0,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Probability:
        """The joint distribution of some variables. Its keys are their values, joined by commas."""
        limits = limits_for(timeout, limits)
        check_sampling(method, samples, seed)
        names = [variables] if isinstance(variables, str) else list(dict.fromkeys(variables))
        kept = tuple(map(self.number, names))
        self.check_question(names, given)
        solver = Solver(Problem(self, given), method, exact, limits, order)
        check_order(order, names, given)
        solver.limits.require(200 * math.prod([self.sizes[v] for v in kept]), "this distribution")
        if method == "likelihood_weighting":
            (shares,), extra = estimated(solver, [kept], samples, seed, explain)
        else:
            if not (explain or order):
                solver.problem.assume(kept)
            shares = solver.posterior(kept)
            extra = {"notes": solver.notes, "explanation": tutor.distribution(solver, kept) if explain else ()}
        keys = map(", ".join, product(*[self.states[v] for v in kept]))
        found = dict(zip(keys, map(public, shares), strict=True))
        return Probability(status="yes", variables=names, distribution=found, **extra)

    @entry_point
    def marginals(
        self,
        given: Event = None,
        *,
        method: Method | None = None,
        exact: bool | None = None,
        samples: int = SAMPLES,
        seed: int = 0,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Marginals:
        """Every variable's distribution, given the evidence."""
        limits = limits_for(timeout, limits)
        check_sampling(method, samples, seed)
        self.check_question(self.names, given)
        solver = Solver(Problem(self, given), method, exact, limits)
        free = [v for v in range(len(self.names)) if v not in solver.problem.observed]
        if method == "likelihood_weighting":
            shares, extra = estimated(solver, [(v,) for v in free or [0]], samples, seed, explain)
            found = dict(zip(free, shares, strict=False))
        else:
            assumed = {} if explain else solver.problem.assume()
            found, evidence = solver.marginals()
            evidence *= self.choices
            for v, certain in assumed.items():
                found[v] = [(int if solver.exact else float)(state == certain) for state in range(self.sizes[v])]
            extra = {"evidence": public(evidence), "log_evidence": logarithm(evidence), "notes": solver.notes}
            if explain:
                extra["explanation"] = tutor.marginals(solver)
        marginals = {}
        for v in free:
            row = found[v]
            marginals[self.names[v]] = dict(zip(self.states[v], row if type(row[0]) is float else map(public, row)))  # noqa: B905
        return Marginals(status="yes", marginals=marginals, **extra)

    @entry_point
    def mpe(
        self,
        given: Event = None,
        *,
        method: Method | None = None,
        exact: bool | None = None,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> MostProbable:
        """The most probable explanation: the likeliest values of all the unobserved variables together."""
        limits = limits_for(timeout, limits)
        self.need_numbers("the most probable explanation")
        self.check_question(self.names, given)
        if method == "likelihood_weighting":
            raise ReasonerError("likelihood weighting cannot find the most probable explanation")
        solver = Solver(Problem(self, given), method, exact, limits)
        world, number = solver.most_probable()
        free = [v for v in range(len(self.names)) if v not in solver.problem.observed]
        return MostProbable(
            **valued(number),
            assignment={self.names[v]: self.states[v][world[v]] for v in free},
            notes=solver.notes,
            explanation=tutor.most_probable(solver, world, number) if explain else (),
        )

    @entry_point
    def sample(
        self,
        count: int,
        given: Event = None,
        *,
        seed: int = 0,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Samples:
        """Independent draws from the exact posterior. Only the evidence's ancestors need a plan."""
        limits = limits_for(timeout, limits)
        self.need_numbers("a sample")
        self.check_question(self.names, given)
        if not isinstance(count, int) or count < 0:
            raise ReasonerError("the number of samples must be a whole number, at least 0")
        solver = Solver(Problem(self, given), None, False, limits)
        solver.limits.require(count * (64 + 8 * len(self.names)), "this sample")
        plan = solver.plan(solver.problem.relevant(()))
        run = solver.propagate(plan)
        generator = random.Random(seed)

        def choose(cells: list[Number]) -> int:
            top = max(cells)
            return generator.choices(range(len(cells)), [float(cell / top) for cell in cells])[0]

        rows = []
        for _ in range(count):
            solver.limits.poll()
            world = solver.trace(plan, run, choose)
            for variable in self.order:
                if variable not in world:
                    world[variable] = choose(tutor.row_of(self, variable, world))
            rows.append([states[world[v]] for v, states in enumerate(self.states)])
        return Samples(status="yes", columns=self.names, rows=rows)

    def need_numbers(self, what: str) -> None:
        """Refuse `what` in a model that has symbols."""
        if self.symbolic:
            raise ReasonerError(f"{what} depends on the values of this model's symbols")

    def sides(self, *sides: str | Sequence[str]) -> list[tuple[int, ...]]:
        found = [tuple(map(self.number, [side] if isinstance(side, str) else dict.fromkeys(side))) for side in sides]
        every = [variable for side in found for variable in side]
        if len(set(every)) < len(every):
            raise ReasonerError(f"`{self.names[max(every, key=every.count)]}` is named twice in this question")
        return found


def literal_text(name: str, states: Sequence[str], state: int) -> str:
    return "¬" * state + name if tuple(states) == BOOLEAN else f"{name} = {states[state]}"


def estimated(
    solver: Solver, groups: Sequence[tuple[int, ...]], samples: int, seed: int, explain: bool
) -> tuple[list[list[float]], dict[str, Any]]:
    """Likelihood weighting's distributions, and the other fields of its result."""
    from reasoner.probability.weighting import estimate

    shares, error, effective, unanimous, first = estimate(solver.problem, groups, samples, seed, solver.limits)
    worth = f"the {samples:,} weighted samples are worth {effective:,.0f} plain ones"
    notes = [f"{worth}, so even the error is uncertain"] if effective < 100 else []
    if unanimous:
        notes.append("no sample disagreed with the rest: either none can, or the samples are too few to meet one")
    working: Sequence[View] = ()
    if explain:
        model = solver.problem.model
        rows = [
            (", ".join(f"{model.names[v]} = {model.states[v][state]}" for v, state in own.items()), f"{weight:.6g}")
            for own, weight in first
        ]
        listing = Table(("sample", "weight"), rows, "The first samples")
        working = [listing, Text(f"Likelihood weighting with seed {seed}: {worth}.")]
    return shares, {"standard_error": error, "notes": notes, "explanation": working}


def check_sampling(method: Method | None, samples: int, seed: int) -> None:
    if method != "likelihood_weighting" and (samples, seed) != (SAMPLES, 0):
        raise ReasonerError("`samples` and `seed` are options of `method = likelihood_weighting`")


def check_order(order: Sequence[str], asked: Iterable[str], given: Event) -> None:
    if order and (kept := set(order) & {*asked, *names_in(formula_of(given))}):
        raise ReasonerError(f"`{min(kept)}` is asked about or given, so it cannot be eliminated")
