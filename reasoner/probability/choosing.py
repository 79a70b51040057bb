"""Decision networks: the choice with the greatest expected utility, and the value of perfect information.

    EU(d | e) = Σ P(s | d, e) U(s, d)          VPI(X | e) = Σ P(x | e) max EU(d | x, e) − max EU(d | e)

All the decisions are made together, knowing only the evidence.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.numbers import Number, exact_text, in_full, public, short
from reasoner.core.options import entry_point
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Edge, Graph, Picture, Table, Text, Vertex, View
from reasoner.probability._planning import ancestors
from reasoner.probability.inference import Solver, index_of
from reasoner.probability.network import Network
from reasoner.probability.pictures import structure_graph
from reasoner.probability.problem import Event, Problem, formula_of, names_in

# An expected utility with more terms is shown by its total alone.
MOST_TERMS = 8
# About what is kept for each choice that is weighed.
CHOICE_BYTES = 1000


class Utility(NamedTuple):
    """A number for each assignment to some variables, the last changing fastest."""

    variables: Sequence[str]
    cells: Sequence[Number]


class Prospect(NamedTuple):
    """A choice, its expected utility, and the first few products that sum to that."""

    choice: dict[int, int]
    value: Number
    terms: list[tuple[Number, Number]]


@dataclass(frozen=True, kw_only=True)
class Worth(Result):
    """What an observation adds to the best expected utility. `number` is the answer, and `value` its float."""

    kind = "worth"
    status: str = "yes"
    number: Number = field(metadata=PRIVATE, repr=False)
    value: float
    exact: str | None

    def summary(self) -> Sequence[View]:
        return [Text(in_full(self.number))]


@dataclass(frozen=True, kw_only=True)
class Chosen(Worth):
    """The best choice, with its expected utility. Of equally good ones it is the first."""

    kind = "choose"
    choice: Mapping[str, str]

    def summary(self) -> Sequence[View]:
        choice = ", ".join(f"{name} = {value}" for name, value in self.choice.items())
        return [Text(f"{choice}, with expected utility {in_full(self.number)}")]


class DecisionNetwork(Network):
    """A Bayesian network with `decisions`, which may be parents, and `utilities`, which are added together.

    A decision is held as a root whose values are equally likely. No answer depends on that: see `check_question`.
    """

    def __init__(
        self,
        states: Mapping[str, Sequence[str]],
        parents: Mapping[str, Sequence[str]],
        tables: Mapping[str, Sequence[Number]],
        decisions: Sequence[str],
        utilities: Sequence[Utility],
    ) -> None:
        if not (decisions and utilities):
            raise ReasonerError("a decision network needs a decision and a utility")
        if any(name in tables or parents.get(name) for name in decisions):
            raise ReasonerError("a decision has no parents and no probabilities")
        priors = {name: evenly(states.get(name, ())) for name in decisions}
        super().__init__(states, parents, {**tables, **priors})
        self.decisions = [*map(self.number, decisions)]
        self.choices = prod(self.sizes[variable] for variable in self.decisions)
        self.utilities = [(tuple(map(self.number, names)), list(cells)) for names, cells in utilities]
        for scope, cells in self.utilities:
            if len(set(scope)) < len(scope) or len(cells) != prod(self.sizes[variable] for variable in scope):
                raise ReasonerError("a utility needs one number for each assignment to its variables")

    def open_decision(self, names: Iterable[str], given: Event) -> str | None:
        """A decision that the evidence does not fix, and that one of these variables or the evidence depends on."""
        fixed = Problem(self, given).observed
        above = ancestors(self.scopes, [*map(self.number, [*names, *names_in(formula_of(given))])])
        return next((self.names[v] for v in self.decisions if v in above and v not in fixed), None)

    def check_question(self, asked: Iterable[str], given: Event) -> None:
        if (name := self.open_decision(asked, given)) is not None:
            hint = f"give it as evidence, as in `{name} = {self.states[self.number(name)][0]}`"
            raise ReasonerError(f"this depends on the decision `{name}`, which has no probability", hint=hint)

    def check_knowable(self, names: Iterable[str], given: Event) -> None:
        self.need_numbers("the best choice")
        if (name := self.open_decision(names, given)) is not None:
            raise ReasonerError(f"what depends on the decision `{name}` cannot be known before it is made")

    def posterior(self, variables: tuple[int, ...], given: Event, more: Mapping[int, int], limits: Limits) -> list[Any]:
        """The joint distribution of the variables, given the evidence and some more values."""
        problem = Problem(self, given)
        problem.observed |= more
        return Solver(problem, None, None, limits).posterior(variables)

    def prospects(self, given: Event, seen: Mapping[int, int], limits: Limits) -> list[Prospect]:
        """Every choice that the evidence allows, when these values have been seen too."""
        fixed = Problem(self, given).observed
        options = [[fixed[v]] if v in fixed else range(self.sizes[v]) for v in self.decisions]
        limits.require(CHOICE_BYTES * prod(map(len, options)), "weighing every choice")
        # A decision that is not above anything uncertain changes only which cells of a utility count.
        uncertain = [tuple(v for v in scope if v not in self.decisions) for scope, _ in self.utilities]
        observed = [*seen, *(self.number(name) for name in names_in(formula_of(given)))]
        causes = [set(ancestors(self.scopes, [*own, *observed])).intersection(self.decisions) for own in uncertain]
        posteriors: dict[tuple[Any, ...], list[Number]] = {}
        found = []
        for values in product(*options):
            limits.poll()
            choice = dict(zip(self.decisions, values, strict=True))
            terms = []
            for (scope, cells), own, above in zip(self.utilities, uncertain, causes, strict=True):
                if (key := (own, *(choice[v] for v in above))) not in posteriors:
                    posteriors[key] = self.posterior(own, given, {**seen, **choice}, limits)
                    limits.require(CHOICE_BYTES * len(posteriors), "weighing every choice")
                worlds = product(*(range(self.sizes[v]) for v in own))
                terms += [
                    (chance, cells[index_of(scope, self.sizes, choice | dict(zip(own, states, strict=True)))])
                    for chance, states in zip(posteriors[key], worlds, strict=True)
                    if chance
                ]
            found.append(Prospect(choice, sum(chance * cell for chance, cell in terms), terms[: MOST_TERMS + 1]))
        return found

    def written(self, values: Mapping[int, int]) -> str:
        return ", ".join(self.literal(variable, state) for variable, state in values.items())

    @entry_point
    def choose(
        self, given: Event = None, *, explain: bool = False, timeout: float | None = None, limits: Limits | None = None
    ) -> Chosen:
        """The values of the decisions that have the greatest expected utility, given the evidence."""
        limits = limits_for(timeout, limits)
        self.check_knowable((), given)
        prospects = self.prospects(given, {}, limits)
        best = best_of(prospects)
        rows = [(self.written(prospect.choice), sum_text(prospect)) for prospect in prospects if explain]
        return Chosen(
            **amount(best.value),
            choice={self.names[variable]: self.states[variable][state] for variable, state in best.choice.items()},
            explanation=[Table(("choice", "expected utility"), rows)] if explain else (),
        )

    @entry_point
    def worth(
        self,
        variables: str | Sequence[str],
        given: Event = None,
        *,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Worth:
        """How much the best expected utility rises, on average, if these variables are seen before choosing."""
        limits = limits_for(timeout, limits)
        (watched,) = self.sides(variables)
        self.check_knowable([self.names[variable] for variable in watched], given)
        blind = best_of(self.prospects(given, {}, limits))
        outcomes = product(*(range(self.sizes[variable]) for variable in watched))
        gain, rows = 0 * blind.value, []
        for values, chance in zip(outcomes, self.posterior(watched, given, {}, limits), strict=True):
            if chance:
                prospects = self.prospects(given, seen := dict(zip(watched, values, strict=True)), limits)
                best, same = best_of(prospects), next(one for one in prospects if one.choice == blind.choice)
                # Summing the differences gives exactly 0, even in floats, for news that changes no choice.
                gain += chance * (best.value - same.value)
                if explain:
                    rows.append((self.written(seen), short(chance), self.written(best.choice), short(best.value)))
        working: list[View] = [
            Table(("seen", "P", "best choice", "expected utility"), rows),
            Text(f"Seeing it first gives {short(blind.value + gain)} on average."),
            Text(f"Without it, {self.written(blind.choice)} gives {short(blind.value)}."),
        ]
        return Worth(**amount(gain), explanation=working if explain else ())

    def pictures(self, given: Event = None, asked: Sequence[str] = (), limits: Limits | None = None) -> list[Picture]:
        """The influence diagram."""
        known = dict.fromkeys(names_in(formula_of(given)), "given")
        graph = structure_graph(self, known, asked, {self.names[v]: "decision" for v in self.decisions})
        vertices, edges = list(graph.vertices), list(graph.edges)
        for number, (scope, _) in enumerate(self.utilities):
            vertices.append(Vertex(f"utility {number}", "U", "utility"))
            edges += [Edge(self.names[variable], f"utility {number}") for variable in scope]
        return [Graph(vertices, edges)]


def evenly(values: Sequence[str]) -> list[Number]:
    return [Fraction(1, len(values)) for _ in values]


def best_of(prospects: Sequence[Prospect]) -> Prospect:
    return max(prospects, key=lambda prospect: prospect.value)


def amount(number: Number) -> dict[str, Any]:
    """The fields of a result that give its number."""
    return {"number": public(number), "value": float(number), "exact": exact_text(public(number))}


def sum_text(prospect: Prospect) -> str:
    if len(prospect.terms) > MOST_TERMS:
        return short(prospect.value)
    products = " + ".join(f"{short(chance)} × {short(cell)}" for chance, cell in prospect.terms)
    return f"{products} = {short(prospect.value)}"
