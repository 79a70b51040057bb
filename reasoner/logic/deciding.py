"""Whether a conclusion follows, or its negation does, or neither, or both.

The premises are made into clauses once. Then two *sides* search in turns: one with the goal denied, one with it
asserted. A side ends with a refutation or a model, and the two ends together give the status:

                        asserted: refuted      asserted: model
    denied: refuted     inconsistent           proved
    denied: model       refuted                independent
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.logic.arithmetic import UNTRUSTED
from reasoner.logic.clauses import Premise
from reasoner.logic.proofs import as_graph
from reasoner.logic.prover import FEW_CLAUSES, POLISH, Attempt, negation_of, with_default_timeout
from reasoner.logic.relevance import Facts
from reasoner.logic.results import Decision, Proof
from reasoner.logic.search import TURN, Outcome, Problem, Turns
from reasoner.logic.stages import Stage, stages
from reasoner.logic.strategies import COMPLETE
from reasoner.syntax.formula_reader import parse_formula
from reasoner.syntax.formulas import Formula, Not, check_depth, free_variables

# Once one side is refuted, the other only tests whether the premises are consistent, and gets this much work for it.
CONSISTENCY = 2 * POLISH
# Most questions are easy, so one strategy alone gets this much work before the others are even set up.
GLANCE = TURN // 20
UNTESTED = "the premises were not shown to be consistent, though no contradiction was found in them"


@entry_point
def decide(
    goal: Formula | str,
    premises: Iterable[Formula | Premise | str] = (),
    *,
    proof: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
    facts: Sequence[Facts] = (),
) -> Decision:
    """Whether the premises entail the goal, or its negation, or neither. Each is a formula or its text.

    `proof` insists on the steps of a large propositional refutation. Without limits the timeout is 10 s.
    """
    limits = with_default_timeout(limits_for(timeout, limits))
    if isinstance(premises, str):
        raise ReasonerError("the premises must be a list, with a text or a formula for each")
    goal = parse_formula(goal, "goal") if isinstance(goal, str) else check_depth(goal)
    if free := free_variables(goal):
        raise ReasonerError(f"no quantifier binds `{free[0]}`", hint="only `prove` finds values")
    given = [as_premise(item) for item in premises]
    sides = Sides(goal, bool(given or facts), limits, proof or draw)
    try:
        for stage in stages([*given, sides.denied.assumption], facts, limits):
            if sides.work_on(stage):
                break
    except LimitReached as error:
        sides.stopped = error.message
    result = sides.decision()
    return replace(result, pictures=[as_graph(result.proof)]) if draw and result.proof else result


def as_premise(item: Formula | Premise | str) -> Premise:
    if isinstance(item, Premise):
        return item._replace(from_goal=False) if item.from_goal else item
    return Premise(parse_formula(item) if isinstance(item, str) else check_depth(item))


class Side(Attempt):
    """The search with one assumption: the goal, or its negation."""

    def __init__(self, assumption: Premise, limits: Limits, insists: bool) -> None:
        super().__init__(limits, (), 1, False, insists, True)
        self.assumption = assumption

    def search(self, problem: Problem) -> Iterator[int]:
        """Yields the work done so far after each turn, and ends with a refutation or a model."""
        if problem.is_propositional:
            return self.settle_propositional(problem)
        outcome: Outcome | None = problem.find_model_of_one() if len(problem.inputs) <= FEW_CLAUSES else None
        if outcome is None:
            outcome = next((event for event in problem.saturate(COMPLETE, GLANCE) if not isinstance(event, int)), None)
        if outcome is None:
            turns = Turns(problem.searches())
            while (outcome := next(turns.outcomes(TURN), None)) is None:
                if not turns.spent:
                    raise LimitReached("every search ran out of memory, or met terms too large to keep")
                yield turns.work
        return self.record(problem, outcome)


class Sides:
    """Both searches. `is_whole` says that they have all the premises, so that their models count."""

    def __init__(self, goal: Formula, has_premises: bool, limits: Limits, insists: bool) -> None:
        self.has_premises, self.limits = has_premises, limits
        self.denied = Side(negation_of(goal), limits, insists)
        self.asserted = Side(Premise(goal, "goal", True), limits, insists)
        self.both = self.denied, self.asserted
        self.stopped: str | None = None
        self.is_whole = False

    def work_on(self, stage: Stage) -> bool:
        """Search one stage's premises, and say whether that has settled the question."""
        self.is_whole = stage.scope == "all"
        shared = [premise for premise in stage.premises if premise is not self.denied.assumption]
        if stage.scope == "rules":
            self.denied.work_on(stage)
            if isinstance(goal := self.asserted.assumption.formula, Not) and not self.denied.is_refuted:
                self.asserted.work_on(stage._replace(premises=[*shared, negation_of(goal.body)]))
            return self.denied.is_refuted or self.asserted.is_refuted
        common = Problem(shared, self.limits)
        problems = {side: common.extended(side.assumption) for side in self.both}
        running = {side: side.search(problem) for side, problem in problems.items()}
        while running and not self.is_contradictory():
            for side, search in list(running.items()):
                work = next(search, None)
                other = self.asserted if side is self.denied else self.denied
                # A model with a part of arithmetic may go at the next stage, so that must not wait for ever.
                is_secondary = other.is_refuted or stage.scope == "numbers" and other.best is not None
                most = POLISH if stage.scope == "some" else CONSISTENCY if is_secondary else float("inf")
                if work is None or work > most:
                    del running[side]
                if self.is_contradictory():
                    break
        if self.denied.is_refuted or self.asserted.is_refuted:
            return True
        for side, problem in problems.items():
            if not self.is_whole:
                side.best = None
            elif side.best is not None and side.best.model is None:
                side.polish(problem)
        return self.is_whole

    def is_contradictory(self) -> bool:
        """Whether some refutation has needed no assumption."""
        return any(side.best is not None and side.best.szs == "ContradictoryAxioms" for side in self.both)

    def decision(self) -> Decision:
        denied, asserted = (Proof(status="unknown") if side.best is None else side.best for side in self.both)
        for found in denied, asserted:
            if found.szs == "ContradictoryAxioms":
                return Decision(status="inconsistent", proof=found.proof, glossary=found.glossary, szs=found.szs)
        if denied.status == asserted.status == "proved":
            return Decision(
                status="inconsistent",
                proof=denied.proof,
                refutation=asserted.proof,
                glossary=[*dict.fromkeys([*denied.glossary, *asserted.glossary])],
                notes=[*dict.fromkeys([*denied.notes, *asserted.notes])],
                szs="ContradictoryAxioms",
            )
        endings = ("proved", "Theorem", denied, asserted), ("refuted", "CounterTheorem", asserted, denied)
        for status, szs, found, other in endings:
            if found.status == "proved":
                is_consistent = not self.has_premises or self.is_whole and other.status == "not_entailed"
                notes = [*found.notes, *([] if is_consistent else [UNTESTED])]
                return Decision(status=status, proof=found.proof, glossary=found.glossary, notes=notes, szs=szs)
        if not self.is_whole:
            return Decision(status="unknown", reason=self.stopped or UNTRUSTED)
        if denied.status == asserted.status == "not_entailed":
            notes = [*dict.fromkeys([*denied.notes, *asserted.notes])]
            return Decision(
                status="independent", model=asserted.model, counter_model=denied.model, notes=notes, szs="NoConsequence"
            )
        known = {"the goal": denied, "its negation": asserted}
        notes = [f"{what} does not follow" for what, found in known.items() if found.status == "not_entailed"]
        return Decision(
            status="unknown", reason=self.stopped, model=asserted.model, counter_model=denied.model, notes=notes
        )
