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
    from reasoner.probability.network import Model

# What a person would write out: the terms of a sum, the cases of a factor, and the lines derived.
MOST_TERMS = 64
MOST_CASES = 16
MOST_DERIVATIONS = 8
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
    if solver.method is None and not (model.always or problem.gates) and len(states) == 1:
        if working := Derivation(solver).of(variable, min(states), problem.observed):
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
    return [terms(model, relevant, worlds), Steps(steps)]


def distribution(solver: Solver, kept: tuple[int, ...]) -> Sequence[View]:
    relevant = solver.problem.relevant(kept)
    if not shows_terms(solver, relevant):
        return elimination(solver, kept)
    return [terms(solver.problem.model, relevant, list(solver.worlds(relevant))), normalised(solver, kept)]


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
    relevant = problem.relevant(kept)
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
    return [*views[: bool(unused)], Steps(steps, "Variable elimination"), normalised(solver, kept)]


class Derivation:
    """Each probability of one variable that a line uses is derived in a later line."""

    def __init__(self, solver: Solver) -> None:
        self.solver = solver
        self.model = solver.problem.model
        self.pending: list[tuple[int, int, World]] = []

    def of(self, variable: int, state: int, given: World) -> list[View]:
        self.pending.append((variable, state, given))
        views: list[View] = []
        for variable, state, given in self.pending:
            if len(given) > MOST_CASES or len(views) == MOST_DERIVATIONS:
                break
            below = {v: s for v, s in given.items() if variable in ancestors(self.model.scopes, (v,))}
            view = self.bayes(variable, state, given, below) if below else self.condition(variable, state, given)
            if view:
                views.append(view)
            elif not views:
                break
        return views

    def name(self, event: World, given: World) -> str:
        return written(described(self.model, event), described(self.model, given))

    def value(self, event: World, given: World, derive: bool = True) -> Number:
        """P(event | given), and 0 where that is undefined, since it is then multiplied by 0."""
        weights = []
        for observed in {**given, **event}, given:
            problem = Problem(self.model)
            problem.observed = dict(observed)
            try:
                weights.append(Solver(problem, None, self.solver.exact, self.solver.limits).evidence())
            except ImpossibleEvidence:
                return 0
        if derive and len(event) == 1:
            ((variable, state),) = event.items()
            is_row = set(given) == set(self.model.scopes[variable][:-1])
            if not is_row and all((v, known) != (variable, given) for v, _, known in self.pending):
                self.pending.append((variable, state, given))
        return weights[0] / weights[1]

    def condition(self, variable: int, state: int, given: World) -> View | None:
        model, event = self.model, {variable: state}
        parents = model.scopes[variable][:-1]
        free = [parent for parent in parents if parent not in given]
        if math.prod(model.sizes[v] for v in free) > MOST_CASES:
            return None
        names, numbers = [], []
        for case in worlds_over(model, free):
            row = {parent: {**given, **case}[parent] for parent in parents}
            names.append(self.name(event, row) + (f" × {self.name(case, given)}" if free else ""))
            numbers.append((row_of(model, variable, row)[state], self.value(case, given)))
        head, total = self.name(event, given), decimal(sum(a * b for a, b in numbers))
        if not free:
            return Steps([Step(" = ".join(dict.fromkeys([head, names[0], total])), "from its table")])
        reason = f"conditioning on {', '.join(model.names[v] for v in free)}"
        filled = " + ".join(f"{decimal(a)} × {decimal(b)}" for a, b in numbers)
        return Steps([Step(f"{head} = {' + '.join(names)}", reason), Step(f"{head} = {filled} = {total}")])

    def bayes(self, variable: int, state: int, given: World, below: World) -> View | None:
        if self.model.sizes[variable] > MOST_CASES:
            return None
        rest = {v: s for v, s in given.items() if v not in below}
        cases = list(worlds_over(self.model, [variable]))
        numbers = [(self.value(below, {**case, **rest}), self.value(case, rest)) for case in cases]
        names = [f"{self.name(below, {**case, **rest})} × {self.name(case, rest)}" for case in cases]
        filled = [f"{decimal(a)} × {decimal(b)}" for a, b in numbers]
        total = sum(a * b for a, b in numbers)
        head, evidence = self.name(cases[state], given), self.name(below, rest)
        return Steps(
            [
                Step(f"{head} = {names[state]} / {evidence}", "Bayes' rule"),
                Step(f"{evidence} = {' + '.join(names)}", "total probability"),
                Step(f"{evidence} = {' + '.join(filled)} = {decimal(total)}"),
                Step(f"{head} = {filled[state]} / {decimal(total)} = {decimal(math.prod(numbers[state]) / total)}"),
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
