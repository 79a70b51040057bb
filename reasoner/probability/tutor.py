"""The working behind an answer, as a tutor would write it.

    conditioning   P(x | e) = Σ P(x | parents) P(parents | e)         when no evidence is below X
    Bayes' rule    P(x | d, e) = P(d | x, e) P(x | e) / P(d | e)      for the evidence d below X

Other questions show the terms of the joint distribution if they are few, and otherwise an elimination's factors.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING

from reasoner.core.numbers import Number, decimal, scaled
from reasoner.core.views import Step, Steps, Table, Text, View
from reasoner.probability._planning import ancestors
from reasoner.probability.inference import Solver, index_of
from reasoner.probability.problem import ImpossibleEvidence, Problem, Test
from reasoner.syntax.formulas import TRUE, Formula

if TYPE_CHECKING:
    from reasoner.probability.model import Model

# What a person would write out: the terms of a sum, the cases of a factor, and the lines derived.
MOST_TERMS = 64
MOST_CASES = 16
MOST_DERIVATIONS = 12
World = Mapping[int, int]


def written(event: str, given: str = "") -> str:
    return f"P({event} | {given})" if given else f"P({event})"


def described(model: "Model", world: World) -> str:
    return ", ".join(model.literal(v, state) for v, state in world.items() if v < len(model.names))


def worlds_over(model: "Model", variables: Sequence[int]) -> Iterator[dict[int, int]]:
    for states in product(*(range(model.sizes[v]) for v in variables)):
        yield dict(zip(variables, states, strict=True))


def assignments(model: "Model", variables: Sequence[int]) -> Iterator[str]:
    return (described(model, world) for world in worlds_over(model, variables))


def row_of(model: "Model", variable: int, world: World) -> list[Number]:
    size = model.sizes[variable]
    at = size * index_of(model.scopes[variable][:-1], model.sizes, world)
    return model.tables[variable][at : at + size]


def probability(solver: Solver, query: Formula, given: Formula, test: Test) -> Sequence[View]:
    """The working for P(query | given): by enumeration if it is short, and otherwise by elimination."""
    problem, model = solver.problem, solver.problem.model
    variable, states = test
    event, evidence = conjunction(model, query), conjunction(model, given)
    if (
        solver.method is None
        and not model.always
        and event
        and evidence is not None
        and evidence.keys().isdisjoint(event)
    ):
        if working := Derivation(solver).of(event, evidence):
            return working
    relevant = problem.relevant((variable,))
    if not shows_terms(solver, relevant):
        return elimination(solver, (variable,))
    worlds = list(solver.worlds(relevant))
    top = [weight for world, weight in worlds if world[variable] in states]
    bottom = [weight for _, weight in worlds]
    if given == TRUE:
        steps = [Step(f"P({query}) = {summed(top)}", "the terms in which it holds")]
    else:
        quotient = f"{decimal(sum(top))} / {decimal(sum(bottom))} = {decimal(sum(top) / sum(bottom))}"
        steps = [
            Step(f"P({query} | {given}) = P({query}, {given}) / P({given})", "conditional probability"),
            Step(f"P({query}, {given}) = {summed(top)}", "the terms in which both hold"),
            Step(f"P({given}) = {summed(bottom)}", "the terms in which the evidence holds"),
            Step(f"P({query} | {given}) = {quotient}"),
        ]
    return [*implied(model, relevant), terms(model, relevant, worlds), Steps(steps)]


def conjunction(model: "Model", formula: Formula) -> World | None:
    """The values that a formula gives to variables, if that is all that it says."""
    problem = Problem(model, formula)
    return None if problem.gates else problem.observed


def implied(model: "Model", variables: Collection[int]) -> list[View]:
    """The working for those of these variables' rows that were not given, but follow from others."""
    steps = [step for variable in variables for step in model.stated.get(variable, ())]
    return [Steps(steps)] if steps else []


def distribution(solver: Solver, kept: tuple[int, ...]) -> Sequence[View]:
    relevant = solver.problem.relevant(kept)
    if not shows_terms(solver, relevant):
        return elimination(solver, kept)
    model = solver.problem.model
    return [*implied(model, relevant), terms(model, relevant, list(solver.worlds(relevant))), normalised(solver, kept)]


def shows_terms(solver: Solver, relevant: list[int]) -> bool:
    return solver.method in (None, "enumeration") and solver.world_count(relevant) <= MOST_TERMS


def summed(weights: Sequence[Number]) -> str:
    total = decimal(sum(weights))
    return f"{' + '.join(map(decimal, weights))} = {total}" if len(weights) > 1 else total


def multiplied(model: "Model", variables: Sequence[int], world: World) -> str:
    cells = [row_of(model, v, world)[world[v]] for v in model.always or variables if v < len(model.names)]
    return f"{' × '.join(map(decimal, cells))} = " if len(cells) > 1 else ""


def terms(model: "Model", relevant: Sequence[int], worlds: Sequence[tuple[World, Number]]) -> Table:
    rows = [
        (described(model, dict(sorted(world.items()))), multiplied(model, relevant, world) + decimal(weight))
        for world, weight in worlds
    ]
    return Table(("term", "probability"), rows, "Terms of the joint distribution")


def normalised(solver: Solver, kept: tuple[int, ...]) -> View:
    model = solver.problem.model
    weights, exponent = solver.weights(kept)
    total = sum(weights)
    labels = assignments(model, kept) if max(kept) < len(model.names) else ["the query holds", "it does not"]
    rows = [
        (label, decimal(scaled(weight, exponent)), decimal(weight / total))
        for label, weight in zip(labels, weights, strict=True)
    ]
    return Table(("", "with the evidence", f"divided by {decimal(scaled(total, exponent))}"), rows, "Normalise")


def namer(problem: Problem) -> list[str]:
    return [*problem.model.names, *(f"formula{n + 1}" for n in range(len(problem.gates)))]


def elimination(solver: Solver, kept: tuple[int, ...]) -> Sequence[View]:
    """Variable elimination, a step for each variable summed out."""
    problem, model = solver.problem, solver.problem.model
    names = namer(problem)
    relevant = problem.relevant((*kept, *solver.order))
    plan = solver.plan(relevant, kept, merged=False)
    run = solver.propagate(plan)

    def factor(variable: int) -> str:
        parts = [
            model.literal(v, problem.observed[v]) if v in problem.observed and v < len(model.names) else names[v]
            for v in problem.scopes[variable]
        ]
        return written(", ".join(parts)) if variable in model.always else written(parts[-1], ", ".join(parts[:-1]))

    steps = []
    inputs = [[factor(v) for v in own if not model.always or v >= model.always[0]] for own in plan.factors]
    shifts = [*run.shifts, 0]
    for clique, message in enumerate(run.messages):
        name = f"f{clique + 1}({', '.join(names[v] for v in plan.separators[clique])})"
        text = f"{name} = Σ {names[plan.eliminated[clique][0]]}: {' × '.join(inputs[clique])}"
        if message.size <= MOST_CASES:
            text += f" = [{', '.join(decimal(scaled(cell, shifts[clique])) for cell in message.part(0, MOST_CASES))}]"
        steps.append(Step(text, f"{message.size:,} cells" if message.size > MOST_CASES else ""))
        inputs[plan.parents[clique]].append(name)
        shifts[plan.parents[clique]] += shifts[clique]
    steps.append(Step(" × ".join(inputs[-1]), "what is left"))
    unused = len(problem.sizes) - len(relevant)
    views: list[View] = [Text(f"Left out, as above neither query nor evidence: {unused} of the variables.")]
    return [
        *views[: bool(unused)],
        *implied(model, relevant),
        Steps(steps, "Variable elimination"),
        normalised(solver, kept),
    ]


class Derivation:
    """Each probability that a line uses is given, or is derived in a later line."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.model = solver.problem.model
        self.pending: list[tuple[World, World]] = []
        self.used: dict[int, None] = {}  # The variables whose rows have been used, if one of them had to be worked out.

    def of(self, event: World, given: World) -> list[View]:
        """Empty if it would be too long to be complete."""
        self.pending.append((event, given))
        views: list[View] = []
        for event, given in self.pending:
            if len(given) + len(event) > MOST_CASES or len(views) == MOST_DERIVATIONS:
                return []
            below = {v: s for v, s in given.items() if not event.keys().isdisjoint(ancestors(self.model.scopes, (v,)))}
            if not (view := self.bayes(event, given, below) if below else self.condition(event, given)):
                return []
            views.append(view)
        return [*views, *implied(self.model, self.used)]

    def name(self, event: World, given: World) -> str:
        return written(described(self.model, event), described(self.model, given))

    def is_stated(self, event: World, given: World) -> bool:
        return len(event) == 1 and not given and min(event) in self.model.stated

    def row(self, variable: int, world: World) -> tuple[str, Number]:
        """One entry of a variable's table, with its name."""
        name = self.name(
            {variable: world[variable]}, {parent: world[parent] for parent in self.model.scopes[variable][:-1]}
        )
        if any(
            name.partition("|")[2] in step.text.partition(" = (")[0] for step in self.model.stated.get(variable, ())
        ):
            self.used[variable] = None
        return name, row_of(self.model, variable, world)[world[variable]]

    def value(self, event: World, given: World) -> Number:
        """P(event | given), and 0 where that is undefined, since it is then multiplied by 0."""
        weights = []
        for observed in {**given, **event}, given:
            problem = Problem(self.model)
            problem.observed = dict(observed)
            try:
                weights.append(Solver(problem, None, self.solver.exact, self.solver.limits).evidence())
            except ImpossibleEvidence:
                weights.append(0)
        if len(event) == 1 and set(given) == set(self.model.scopes[min(event)][:-1]):
            return self.row(min(event), {**given, **event})[1]
        if weights[1] and not self.is_stated(event, given) and (event, given) not in self.pending:
            self.pending.append((event, given))
        return weights[0] / weights[1] if weights[1] else 0

    def condition(self, event: World, given: World) -> View | None:
        """A sum over the unknown parents, of the event's own rows. No evidence is below the event."""
        model, head = self.model, self.name(event, given)
        if self.is_stated(event, given):
            return Steps([Step(f"{head} = {decimal(self.value(event, given))}", "given")])
        # A variable that lies between two of the event's has its own row in the product too.
        inner = [
            v for v in ancestors(model.scopes, event) if not event.keys().isdisjoint(ancestors(model.scopes, (v,)))
        ]
        inner.sort(key=model.order.index)
        free = [*dict.fromkeys(p for v in inner for p in model.scopes[v][:-1] if p not in given and p not in inner)]
        hidden = [*free, *(v for v in inner if v not in event)]
        if math.prod(model.sizes[v] for v in hidden) > MOST_CASES:
            return None
        products = []
        for case in worlds_over(model, hidden):
            above = {v: case[v] for v in free}
            products.append([self.row(v, {**given, **event, **case}) for v in inner])
            products[-1] += [(self.name(above, given), self.value(above, given))] if free else []
        total = decimal(sum(math.prod(number for _, number in factors) for factors in products))
        names = " + ".join(" × ".join(name for name, _ in factors) for factors in products)
        if len(products) == len(products[0]) == 1:
            return Steps([Step(" = ".join(dict.fromkeys([head, names, total])), "from its table")])
        reason = (
            f"conditioning on {', '.join(model.names[v] for v in hidden)}" if hidden else "the product of their rows"
        )
        filled = " + ".join(" × ".join(decimal(number) for _, number in factors) for factors in products)
        return Steps([Step(f"{head} = {names}", reason), Step(f"{head} = {filled} = {total}")])

    def bayes(self, event: World, given: World, below: World) -> View | None:
        rest = {v: s for v, s in given.items() if v not in below}
        head, evidence = self.name(event, given), self.name(below, rest)
        if len(event) > 1:
            both, total = self.value({**event, **below}, rest), self.value(below, rest)
            definition = Step(f"{head} = {self.name({**event, **below}, rest)} / {evidence}", "conditional probability")
            return Steps([definition, Step(f"{head} = {decimal(both)} / {decimal(total)} = {decimal(both / total)}")])
        if self.model.sizes[min(event)] > MOST_CASES:
            return None
        is_stated = self.is_stated(below, rest)
        cases: list[World] = [event] if is_stated else [*worlds_over(self.model, [*event])]
        numbers = [(self.value(below, {**case, **rest}), self.value(case, rest)) for case in cases]
        names = [f"{self.name(below, {**case, **rest})} × {self.name(case, rest)}" for case in cases]
        filled = [f"{decimal(a)} × {decimal(b)}" for a, b in numbers]
        total, own = self.value(below, rest) if is_stated else sum(a * b for a, b in numbers), cases.index(event)
        summing = [
            Step(f"{evidence} = {' + '.join(names)}", "total probability"),
            Step(f"{evidence} = {' + '.join(filled)} = {decimal(total)}"),
        ]
        return Steps(
            [
                Step(f"{head} = {names[own]} / {evidence}", "Bayes' rule"),
                *([Step(f"{evidence} = {decimal(total)}", "given")] if is_stated else summing),
                Step(f"{head} = {filled[own]} / {decimal(total)} = {decimal(math.prod(numbers[own]) / total)}"),
            ]
        )


def marginals(solver: Solver) -> Sequence[View]:
    if solver.method in ("enumeration", "elimination"):
        return [Text(f"Each variable was found on its own, by {solver.method}; `explain P(…)` shows one.")]
    names, plans = namer(solver.problem), solver.covering_plans()
    if len(plans) > 1:
        return [Text(f"{len(plans)} junction trees, each for the ancestors of one variable and of the evidence.")]
    plan = plans[0]
    cliques = zip(plan.separators, plan.eliminated, plan.parents[:-1], strict=False)
    rows = [
        (str(n + 1), ", ".join(names[v] for v in shared + own), str(parent + 1) if shared else "")
        + (", ".join(names[v] for v in shared),)
        for n, (shared, own, parent) in enumerate(cliques)
    ]
    return [Table(("clique", "variables", "sends to", "over"), rows, "Junction tree: messages go up, then back down")]


def most_probable(solver: Solver, world: World, number: Number) -> Sequence[View]:
    model, evidence = solver.problem.model, solver.evidence()
    own = range(len(model.names))
    whole = written(described(model, {v: world[v] for v in own}))
    joint = decimal(number * evidence)
    largest = Step(f"{whole} = {multiplied(model, own, world)}{joint}", "the largest term that fits the evidence")
    return [Steps([largest, Step(f"{joint} / {decimal(evidence)} = {decimal(number)}", "divided by P(evidence)")])]


def path(model: "Model", variables: Sequence[int] | None, given: Collection[int]) -> Sequence[View]:
    """Why each variable inside a path passes or blocks it."""
    if variables is None:
        return [Text("No chain or common cause joins them, and what is given opens no way through colliders.")]
    steps = []
    for before, middle, after in zip(variables, variables[1:], variables[2:], strict=False):
        into = before in model.scopes[middle], after in model.scopes[middle]
        a, b, c = (model.names[v] for v in (before, middle, after))
        if all(into):
            reason = "a collider, opened because it or a descendant is given"
        else:
            shape = "a chain" if any(into) else "a common cause"
            reason = f"{shape}, blocked because {b} is given" if middle in given else f"{shape}, open at {b}"
        steps.append(Step(f"{a} {'→' if into[0] else '←'} {b} {'←' if into[1] else '→'} {c}", reason))
    return [Steps(steps, "The shortest path that could join them")] if steps else [Text("An arrow joins them.")]
