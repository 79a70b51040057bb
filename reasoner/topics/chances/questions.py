"""`P(…)`, `marginals`, `mpe` and `sample`, put to probabilistic rules."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

from reasoner.chances.inference import Conditional
from reasoner.chances.program import FALSE
from reasoner.chances.results import RuleMarginals, RuleProbability
from reasoner.core.errors import LimitReached, ReasonerError, listed
from reasoner.core.limits import Limits
from reasoner.core.numbers import logarithm, public
from reasoner.core.options import with_options_of
from reasoner.knowledge.question import Question
from reasoner.probability.results import SAMPLES, MostProbable, Samples, valued
from reasoner.syntax.formulas import And, joined
from reasoner.syntax.terms import Compound, Term, Variable, flatten, is_ground, unflatten
from reasoner.syntax.text import write_term
from reasoner.syntax.values import number_of
from reasoner.topics.chances.events import asked_in, conjuncts, goal_for, has_problog_file
from reasoner.topics.chances.grounding import Grounding, grounding, if_finite
from reasoner.topics.chances.modes import head_of

# The share of a question's time that is kept for finding bounds, and the most seconds that those get.
BOUNDING_SHARE, BOUNDING_SECONDS = 0.2, 2.0
BLANK = Compound("$VAR", "_")
GOAL, TRUTH = Variable("Goal"), Variable("Truth")


class Settings(NamedTuple):
    """The options of `P` and `marginals`."""

    method: Literal["diagram", "junction_tree", "sampling"] | None = None
    exact: bool | None = None
    samples: int = SAMPLES
    seed: int = 0


def evidence_of(question: Question, ground: Grounding, with_files: bool) -> tuple[list[int], str]:
    """Its literals, and its text."""
    given = [*conjuncts(question.subject.given)]
    goals = [*map(goal_for, given)]
    if any(map(asked_in, goals)):
        where = [*question.node.all("conjuncts")][-1].span
        raise ReasonerError("evidence cannot have a variable", where, "write `_` for a value that does not matter")
    literals = [ground.literal(goal, question.limits) for goal in goals]
    texts = [str(joined(And, given))] if given else []
    for goal in file_evidence(question, ground) if with_files else ():
        literals.append(ground.literal(goal, question.limits))
        texts.append(write_term(goal))
    return literals, ", ".join(texts)


def declared(question: Question, ground: Grounding, head: Compound) -> list[dict[str, Term]]:
    """The answers of query/1 or evidence/1,2 in a ProbLog file. They may be given by rules, if those are certain."""
    if not (has_problog_file(question.knowledge) and question.predicates.clause_count(head.name, len(head.args))):
        return []
    return ground.possible(head, question.limits)


def file_evidence(question: Question, ground: Grounding) -> list[Term]:
    goals = []
    for head in Compound("evidence", GOAL), Compound("evidence", GOAL, TRUTH):
        for found in declared(question, ground, head):
            goal, truth = found["Goal"], found.get("Truth", "true")
            if not is_ground(goal) or truth not in ("true", "false", "none"):
                raise ReasonerError(
                    f"evidence must be ground, and true or false: {write_term(goal)}, {write_term(truth)}"
                )
            if truth != "none":
                goals.append(goal if truth == "true" else Compound("\\+", goal))
    return goals


def instances_of(ground: Grounding, goal: Term, limits: Limits) -> dict[str, int]:
    """A ground goal is its own instance, even if it has no proof."""
    found = ground.instances(goal, goal, limits)
    return found or ({write_term(goal, ground.engine.notation): FALSE} if is_ground(goal) else {})


def atoms_asked(question: Question, ground: Grounding) -> tuple[dict[str, int], list[str]]:
    """A ProbLog file's queries, or else every uncertain atom; and any notes."""
    found: dict[str, int] = {}
    if queries := declared(question, ground, Compound("query", GOAL)):
        for query in queries:
            found |= instances_of(ground, query["Goal"], question.limits)
        return found, []
    unlisted = []
    for key in question.predicates.engine.predicates():
        if "chance" in ground.modes.surveyed(key).traits and key[1] not in ("query", "evidence"):
            head = head_of(key)
            own = if_finite(
                partial(ground.instances, head, head.args[1] if key[0] == "user" else head), question.limits
            )
            found |= own or {}
            unlisted += [f"{key[1]}/{key[2]}"] * (own is None)
    return found, [f"the instances of {listed(unlisted, 'and')} cannot be listed, and are left out"] if unlisted else []


def answered(
    question: Question, asked: Conditional, titles: list[str], given: str, settings: Settings
) -> dict[str, Any]:
    """The fields of a result. `numbers` has each literal's probability."""
    fields: dict[str, Any]
    if settings.method == "sampling":
        from reasoner.chances.sampling import estimate

        if settings.exact:
            raise ReasonerError("sampling gives estimates, so it cannot be exact")
        found = estimate(asked, settings.samples, settings.seed)
        intervals = [list(found.interval(share)) for share in found.shares]
        note = f"this is an estimate from {settings.samples:,} samples"
        note += f", of which {found.kept:,} agreed with the evidence" * (found.kept < settings.samples)
        fields = {"numbers": found.shares, "intervals": intervals, "standard_error": found.standard_error()}
        fields["notes"] = [note]
    else:
        question.refuse("only for `method = sampling`", "samples", "seed")
        numbers, evidence = asked.probabilities(settings.method)
        fields = {"numbers": numbers, "evidence": evidence, "notes": asked.arithmetic.notes}
    if question.explain or question.draw:
        from reasoner.chances import working

        asked.limits = question.limits
        if question.explain:
            explain = working.estimate_views if settings.method == "sampling" else working.explanation
            fields["explanation"] = explain(asked, titles, given, fields["numbers"])
        fields["pictures"] = [working.picture(asked, asked.asked)] if question.draw else ()
    return fields


def by_instance(titles: list[str], fields: dict[str, Any]) -> dict[str, Any]:
    fields["instances"] = dict(zip(titles, map(public, fields.pop("numbers")), strict=True))
    if "intervals" in fields:
        fields["intervals"] = dict(zip(titles, fields["intervals"], strict=True))
    return fields | {"status": "yes"}


@with_options_of(Settings)
def probability(question: Question, **options: Any) -> RuleProbability:
    settings, limits = Settings(**options), question.limits
    goal = goal_for(question.subject.query)
    is_open = asked_in(goal)
    with grounding(question.knowledge) as ground:
        if is_open:
            found = ground.instances(goal, with_blanks(goal), limits)
            found = {text.replace(write_term(BLANK), "_"): literal for text, literal in found.items()}
        else:
            found = {str(question.subject.query): ground.literal(goal, limits)}
        evidence, given = evidence_of(question, ground, False)
        own = limits if is_open else limits.around(earlier(limits))
        asked = ground.conditional([*found.values()], evidence, settings.exact, own)
        try:
            fields = answered(question, asked, [*found], given, settings)
        except LimitReached as limit:
            if is_open or settings.method == "sampling" or asked.arithmetic.is_symbolic:
                raise
            return bounded(asked, limit, limits)
        if file_evidence(question, ground):
            fields["notes"] = [*fields["notes"], "the file's evidence is used by `marginals`, and not by `P`"]
    fields.pop("evidence", None)
    if is_open:
        return RuleProbability(**by_instance([*found], fields))
    (interval,) = fields.pop("intervals", [None])
    return RuleProbability(**valued(*fields.pop("numbers")), interval=interval, **fields)


def with_blanks(goal: Term) -> Term:
    """The goal as its instances are named: what `_` stands for is left open."""
    symbols: list[Any] = []
    for symbol in flatten(goal):
        symbols += flatten(BLANK) if isinstance(symbol, Variable) and symbol.name.startswith("_") else [symbol]
    return unflatten(symbols)


def earlier(limits: Limits) -> Limits:
    """These limits, ending soon enough to leave time for bounds."""
    sooner = Limits(limits.timeout, memory=limits.memory)
    sooner.deadline = limits.deadline - min(BOUNDING_SHARE * (limits.timeout or 0), BOUNDING_SECONDS)
    return sooner


def bounded(asked: Conditional, limit: LimitReached, limits: Limits) -> RuleProbability:
    from reasoner.chances.proofs import bounds

    ends = bounds(asked, limits.within(BOUNDING_SECONDS))
    note = "`with method = sampling` gives an estimate"
    return RuleProbability(status="unknown", reason=limit.message, bounds=list(ends), notes=[note])


@with_options_of(Settings)
def marginals(question: Question, **options: Any) -> RuleMarginals:
    settings = Settings(**options)
    with grounding(question.knowledge) as ground:
        evidence, given = evidence_of(question, ground, True)
        found, notes = atoms_asked(question, ground)
        asked = ground.conditional([*found.values()], evidence, settings.exact, question.limits)
        fields = answered(question, asked, [*found], given, settings)
    if (total := fields.get("evidence")) is not None:
        fields |= {"evidence": public(total), "log_evidence": logarithm(total)}
    return RuleMarginals(**by_instance([*found], fields | {"notes": [*notes, *fields["notes"]]}))


def mpe(question: Question, *, exact: bool | None = None) -> MostProbable:
    from reasoner.chances import working

    with grounding(question.knowledge) as ground:
        evidence, _ = evidence_of(question, ground, True)
        everything, unlisted = ground.all_leaves(question.limits)
        asked = ground.conditional(everything, evidence, exact, question.limits)
        world, share = asked.likeliest_world()
    program = ground.program
    names = working.leaf_names(program, asked.groups)
    assignment = {}
    for leaf, name in names.items():
        chance, outcome = program.outcomes[leaf]
        assignment[name] = str(world[chance] == outcome).lower()
    notes = (
        [f"the chances of {listed(unlisted, 'and')} cannot be listed: only those that are needed count"]
        if unlisted
        else []
    )
    result = MostProbable(**valued(share), assignment=assignment, notes=[*notes, *asked.arithmetic.notes])
    return replace(
        result,
        explanation=working.world_views(asked, names, world, share) if question.explain else (),
        pictures=[working.picture(asked, ())] if question.draw else (),
    )


def sample(question: Question, *, seed: int = 0) -> Samples:
    from reasoner.chances import sampling, working

    count = number_of(question.node.children[0])
    if count != int(count):
        raise ReasonerError("the number of samples must be a whole number", question.node.children[0].span)
    with grounding(question.knowledge) as ground:
        evidence, _ = evidence_of(question, ground, True)
        found, notes = atoms_asked(question, ground)
        asked = ground.conditional([*found.values()], evidence, False, question.limits)
        rows = [[str(truth).lower() for truth in row] for row in sampling.sample(asked, int(count), seed)]
    pictures = [working.picture(asked, ())] if question.draw else ()
    return Samples(status="yes", columns=[*found], rows=rows, notes=notes, pictures=pictures)
