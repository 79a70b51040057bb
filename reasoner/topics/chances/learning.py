"""`learn from observations`: fits the chances that are written `t(_)`. Observations are a block, a file or a table."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from reasoner.chances.fitting import Fit, ImpossibleObservation, fit
from reasoner.chances.program import FALSE, GroundProgram
from reasoner.chances.results import Fitted
from reasoner.core.errors import ReadError, ReasonerError, listed
from reasoner.core.files import InputFile, read_source
from reasoner.core.numbers import decimal
from reasoner.core.sources import Source, Span
from reasoner.core.views import Line, Series, Table
from reasoner.knowledge.question import Question
from reasoner.syntax._cells import Atoms
from reasoner.syntax._reader import Reader
from reasoner.syntax.diagnosis import diagnose
from reasoner.syntax.terms import Compound, Term, is_ground
from reasoner.syntax.text import read_term, write_term
from reasoner.syntax.tree import Node
from reasoner.topics.chances.events import asked_in, event, goal_for
from reasoner.topics.chances.grounding import grounding

# Between two observations in a ProbLog evidence file.
DIVIDER = re.compile(r"^[ \t]*-{3,}[ \t]*$", re.MULTILINE)
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
ROUNDS_SHOWN = 20


class Observation(NamedTuple):
    """The goals that were seen to hold in one world, each with its text; and where it was written."""

    goals: dict[str, Term]
    place: Span | str


def observed(goals: list[Term], place: Span | str) -> Observation:
    return Observation({write_term(goal): goal for goal in goals}, place)


def observations(node: Node) -> list[Observation]:
    found = []
    for line in node.all("conjuncts"):
        goals = [goal_for(event(part)) for part in line.children]
        if any(map(asked_in, goals)):
            raise ReadError("an observation cannot have a variable", line.span)
        found.append(observed(goals, line.span))
    return found


def load_observations(question: Question, path: InputFile, name: str) -> Callable[[], None]:
    """ProbLog's format: `evidence(Goal, true).` or `evidence(Goal).` or just `Goal.`, and `---` after each world."""
    written = read_source(path)
    ends = [divider.start() for divider in DIVIDER.finditer(written.text)]
    source = Source(DIVIDER.sub(lambda divider: " " * len(divider[0]), written.text), written.name, written.path)
    reader = Reader(source, question.predicates.notation, Atoms())
    worlds: list[tuple[list[Term], str]] = []
    passed = -1
    try:
        while reader.advance(reader.position):
            question.limits.poll()
            if passed < 0 or passed < len(ends) and ends[passed] < reader.start:
                passed = next((at for at in range(max(passed, 0), len(ends)) if ends[at] > reader.start), len(ends))
                worlds.append(([], f"{source.name}:{reader.line()}"))
            worlds[-1][0].extend(evidence_goal(reader.term(), Span(source, reader.start, reader.position)))
    except ReadError as error:
        raise diagnose(error, reader.start) from None
    return partial(question.define, name, "observations", [observed(*world) for world in worlds])


def evidence_goal(fact: Term, span: Span) -> list[Term]:
    goal, truth = fact, "true"
    if isinstance(fact, Compound) and fact.name == "evidence" and len(fact.args) < 3:
        goal, truth = (*fact.args, "true")[:2]  # type: ignore[assignment]
    is_goal = isinstance(goal, str | Compound) and getattr(goal, "name", "") != ":-"
    if not (is_goal and is_ground(goal)) or truth not in ("true", "false", "none"):
        raise ReadError("expected `evidence(Goal, true).` or `evidence(Goal, false).`, with no variables", span)
    return [] if truth == "none" else [goal if truth == "true" else Compound("\\+", goal)]


def from_table(name: str, table: Any) -> list[Observation]:
    """A column for each goal, with cells that are true, false or missing."""
    rows: list[dict[str, Term]] = [{} for _ in range(table.size)]
    for column in table.columns:
        goal = read_term(column.name if column.name[:1].islower() else write_term(column.name))
        sides = {True: goal, False: Compound("\\+", goal)}
        texts = {truth: write_term(own) for truth, own in sides.items()}
        values = None if column.values is None else [*column.values, None]
        for row, cell in zip(rows, column.cells.tolist(), strict=True):
            value = values[cell] if values else f"{cell:g}" if cell == cell else None
            if value is not None:
                if (truth := TRUTHS.get(str(value).lower())) is None:
                    raise ReasonerError(f"the column `{column.name}` has `{value}`, which is neither true nor false")
                row[texts[truth]] = sides[truth]
    return [Observation(row, f"row {number} of {name}") for number, row in enumerate(rows, 1)]


def learn(question: Question, *, iterations: int = 1000, seed: int = 0) -> Fitted:
    named = question.node.children[0]
    seen = question.model("observations", "data", name=named)
    seen = seen if isinstance(seen, list) else from_table(named.text, seen)
    if iterations < 1 or not seen:
        raise ReasonerError("`learn` needs at least one observation, and one iteration")
    with grounding(question.knowledge) as ground:
        goals = {text: goal for observation in seen for text, goal in observation.goals.items()}
        literals = {text: ground.literal(goal, question.limits) for text, goal in goals.items()}
        simplified = (ground.program.simplified(map(literals.__getitem__, own.goals)) for own in seen)
        bodies = [(FALSE,) if body is None else tuple(sorted(body)) for body in simplified]
        try:
            found = fit(ground.inference, ground.program, bodies, iterations, seed, question.limits)
        except ImpossibleObservation as error:
            raise ReasonerError(f"{error.message}: {seen[error.number].place}") from None
        if len(found.unseen) == len(found.weights):
            raise ReasonerError("no unknown probability bears on these observations", hint="write one as `t(_)::head`")
        lesson = {parameter: own for parameter, own in found.weights.items() if parameter not in found.unseen}
        question.knowledge.remember("chances", lesson)
        ground.modes.is_steady = False  # Its chances have the old weights.
    return fitted(question, ground.program, found)


def fitted(question: Question, program: GroundProgram, found: Fit) -> Fitted:
    weights: dict[str, float] = {}
    unseen = []
    for parameter in sorted(found.weights, key=lambda own: program.chances[found.examples[own]].place):
        chance = program.chances[found.examples[parameter]]
        for number, is_tunable in enumerate(chance.tunable):
            name = chance.names[number]
            name += f" (line {chance.place[1]})" * (name in weights)
            if parameter in found.unseen:
                unseen += [name] * is_tunable
            elif is_tunable:
                weights[name] = found.weights[parameter][number]
    notes = [f"no observation bears on {listed(unseen, 'and')}"] if unseen else []
    if not found.is_settled:
        notes.append(f"the weights were still moving after {len(found.history):,} iterations; `iterations` allows more")
    rounds = [(str(number), decimal(own)) for number, own in enumerate(found.history[:ROUNDS_SHOWN], 1)]
    curve = Series([Line("EM", range(1, len(found.history) + 1), found.history)], "iteration", "log-likelihood")
    return Fitted(
        status="yes",
        weights=weights,
        log_likelihood=found.history[-1],
        iterations=len(found.history),
        notes=notes,
        explanation=[Table(("iteration", "log-likelihood"), rounds, "Expectation-maximisation")] * question.explain,
        pictures=[curve] * question.draw,
    )
