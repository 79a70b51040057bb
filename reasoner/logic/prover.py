"""Entailment, validity, satisfiability and equivalence: each is a search for a refutation or a model."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from reasoner.core.collector import collector_paused
from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.logic.arithmetic import UNTRUSTED, arithmetic_atoms
from reasoner.logic.checker import Inference
from reasoner.logic.clauses import Premise, letter
from reasoner.logic.interpretations import Model
from reasoner.logic.proofs import as_graph, glossary, write_lines
from reasoner.logic.relevance import Facts
from reasoner.logic.results import Proof, Verdict
from reasoner.logic.search import TURN, Outcome, Problem, Refuted, Satisfied, Turns
from reasoner.logic.stages import Stage, stages
from reasoner.logic.strategies import COMPLETE, LINEAR, Strategy, suits_linear
from reasoner.syntax.formulas import (
    Formula,
    Iff,
    Not,
    check_depth,
    closure,
    free_variables,
    write_argument,
)

# First-order entailment is undecidable, so a search always has a time limit.
DEFAULT_TIMEOUT = 10.0
# A propositional refutation that took more conflicts is written out only on request.
FEW_CONFLICTS = 1000
# A problem this small gets the extra work that makes its answer easier to read.
FEW_CLAUSES = 200
# The work spent on a better answer once the status is known: a counter-model, a short proof, a definite value.
POLISH = 25 * TURN
UNWRITTEN = "the SAT solver refuted the clauses; `explain` or `with proof = true` gives the resolution steps"

Method = Literal["auto", "sld", "forward_chaining", "tableau"]
Solver = Literal["auto", "dpll"]
# The strategies whose working is not a resolution proof.
TEXTBOOK = ("forward_chaining", "tableau")


def with_default_timeout(limits: Limits | None) -> Limits:
    """The limits, with a timeout if they have none."""
    limits = limits or Limits()
    return limits if limits.timeout is not None else limits.within(DEFAULT_TIMEOUT)


@entry_point
def prove(
    goal: Formula | Premise | None,
    premises: Iterable[Formula | Premise] = (),
    *,
    answers: int = 1,
    strategy: Method = "auto",
    proof: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
    facts: Sequence[Facts] = (),
) -> Proof:
    """Whether the premises entail the goal, or with no goal whether they contradict each other.

    A premise's free variables are universal. The goal's ask for values, of which up to `answers` are found.
    `proof` insists on the steps of a large propositional refutation, or gives the working of forward chaining or a
    tableau. Without limits the timeout is 10 s.
    """
    limits = limits_for(timeout, limits)
    if answers < 1:
        raise ReasonerError(f"answers must be at least 1, not {answers}")
    given = [item if isinstance(item, Premise) else Premise(check_depth(item)) for item in premises]
    if strategy in TEXTBOOK:
        formulas = [premise.formula for premise in (*(fact for table in facts for fact in table.everything()), *given)]
        bare = goal.formula if isinstance(goal, Premise) else goal
        result = by_textbook(bare, formulas, strategy, answers, proof, draw, with_default_timeout(limits))
        return without_arithmetic(result, [*given, negation_of(goal)] if goal else given)
    given += [negation_of(goal)] if goal else []
    asked = tuple(free_variables(goal.formula if isinstance(goal, Premise) else goal)) if goal else ()
    attempt = Attempt(with_default_timeout(limits), asked, answers, strategy == "sld", proof, goal is not None)
    try:
        for stage in stages(given, facts, attempt.limits):
            attempt.work_on(stage)
            if attempt.is_complete():
                break
    except LimitReached as error:
        # Its traceback leads back here, and would keep all the searches' memory until Python next collects cycles.
        attempt.stopped = error.with_traceback(None)
    result = attempt.result()
    return replace(result, pictures=[as_graph(result.proof)]) if draw and result.proof else result


def negation_of(goal: Formula | Premise) -> Premise:
    """The premise that denies a goal."""
    asked = goal if isinstance(goal, Premise) else Premise(check_depth(goal))
    return Premise(Not(asked.formula), "goal", True, asked.is_symbolic)


def without_arithmetic(result: Proof, premises: Sequence[Premise]) -> Proof:
    """The textbook's methods take `<` for an ordinary symbol, so their models may not obey it."""
    if result.status == "not_entailed" and arithmetic_atoms(premises):
        return Proof(status="unknown", reason="no proof was found, but this method does not work out arithmetic")
    return result


def by_textbook(
    goal: Formula | None,
    premises: list[Formula],
    strategy: Method | Solver,
    answers: int,
    explain: bool,
    draw: bool,
    limits: Limits,
) -> Proof:
    """By one of the methods that are there to be shown. Few questions want them, so they are imported only now."""
    from reasoner.logic.chaining import chain_forward
    from reasoner.logic.dpll import refute_by_dpll
    from reasoner.logic.tableaux import prove_by_tableau

    goal = goal and check_depth(goal)
    try:
        if strategy == "forward_chaining":
            return chain_forward(goal, premises, answers, explain, draw, limits)
        if strategy == "tableau":
            return prove_by_tableau(goal, premises, explain, draw, limits)
        return refute_by_dpll(premises, explain, draw, limits)
    except LimitReached as error:
        return given_up(error)


def given_up(limit: LimitReached) -> Proof:
    return Proof(status="unknown", reason=limit.message, szs="Timeout" if limit.limit == "timeout" else "ResourceOut")


class Attempt:
    """What has been found so far. A limit that is reached later takes none of it away."""

    def __init__(
        self, limits: Limits, asked: tuple[str, ...], wanted: int, linear: bool, insists: bool, has_goal: bool
    ):
        self.limits, self.asked, self.linear, self.insists, self.has_goal = limits, asked, linear, insists, has_goal
        self.wanted = wanted if asked else 1
        self.best: Proof | None = None
        self.answers: list[dict[str, str]] = []
        self.stopped: LimitReached | None = None

    @property
    def is_refuted(self) -> bool:
        return self.best is not None and self.best.status == "proved"

    def is_complete(self) -> bool:
        if self.best is None or not self.asked or self.best.szs == "ContradictoryAxioms":
            return self.best is not None
        return len(self.answers) >= self.wanted

    def strategies(self, problem: Problem) -> Sequence[Strategy] | None:
        if not self.linear:
            # Only a complete search can say that there are no more answers.
            return [COMPLETE, *[LINEAR] * all(map(suits_linear, problem.useful))] if self.wanted > 1 else None
        for item in problem.inputs:
            if not suits_linear(item):
                message = f"SLD resolution needs Horn clauses that assert no equation, and `{item.premise.formula}`"
                raise ReasonerError(f"{message} gives another kind", hint="leave out `strategy = sld`")
        return [LINEAR]

    def work_on(self, stage: Stage) -> None:
        """Look for the answer in one stage's premises."""
        if stage.scope == "rules":
            self.follow_rules(stage)
        elif stage.scope == "some":
            self.try_briefly(stage.premises)
        else:
            self.settle(stage.premises)
            if stage.scope == "numbers" and not self.is_refuted:
                self.best = None

    def follow_rules(self, stage: Stage) -> None:
        """Try the definite clauses alone. The last premise is the negated goal."""
        from reasoner.logic import horn

        if self.wanted > 1 or self.linear or not (goal := horn.as_rule(stage.premises[-1], self.asked)):
            return
        with collector_paused():
            program = horn.Program(stage.premises[:-1], self.limits)
            for table in stage.facts:
                program.add_rows(table.indicator, table.rows())
            if (found := program.solve(goal)) is None:
                return
            derivation = horn.Derivation(program, found)
        self.best = Proof(status="proved", proof=derivation, szs="Theorem" if self.has_goal else "Unsatisfiable")
        if self.asked:
            pairs = zip(self.asked, derivation.values, strict=True)
            self.answers.append({name.lstrip("?"): write_argument(value) for name, value in pairs})

    def try_briefly(self, premises: list[Premise]) -> None:
        problem = Problem(premises, self.limits, self.asked)
        for outcome in Turns(problem.searches(self.strategies(problem), False)).outcomes(POLISH):
            if isinstance(outcome, Satisfied):
                return
            self.record(problem, outcome)
            if self.is_complete():
                return

    def settle(self, premises: list[Premise]) -> None:
        problem = Problem(premises, self.limits, self.asked)
        if problem.is_propositional and not self.linear:
            return self.settle_propositional(problem)
        turns = Turns(problem.searches(self.strategies(problem)))
        outcome = turns.first()
        self.record(problem, outcome)
        if isinstance(outcome, Satisfied):
            if outcome.model is None:
                self.polish(problem)
        elif not self.is_complete():
            for outcome in turns.outcomes(POLISH if self.wanted == 1 else float("inf")):
                self.record(problem, outcome)
                if self.is_complete() or isinstance(outcome, Satisfied):
                    return None
            if self.wanted > 1:
                raise LimitReached("the search ran out of memory")
        return None

    def polish(self, problem: Problem) -> None:
        """The clauses are known to have a model. Look for one that is small enough to show."""
        if len(problem.inputs) <= 10 * FEW_CLAUSES:
            for outcome in Turns({problem.find_model(): 1}).outcomes(POLISH):
                self.record(problem, outcome)

    def settle_propositional(self, problem: Problem) -> None:
        """The SAT solver decides. Saturation's proofs read better, so it gets a try on small problems."""
        decided = problem.decide_ground()
        if isinstance(decided, Satisfied):
            return self.record(problem, decided)
        grounding, conflicts = decided
        self.record(problem, Refuted(None))
        if len(problem.inputs) <= FEW_CLAUSES and conflicts <= FEW_CLAUSES:
            for outcome in Turns(problem.searches([COMPLETE], False)).outcomes(TURN):
                return self.record(problem, outcome)
        if self.insists or conflicts <= FEW_CONFLICTS:
            self.record(problem, problem.checked(grounding.proof(self.limits)))
        return None

    def record(self, problem: Problem, outcome: Outcome) -> None:
        if isinstance(outcome, Refuted):
            self.record_proof(problem, outcome.proof)
        elif not self.is_refuted:
            model: dict[str, object] | None = None
            if isinstance(outcome.model, Model):
                model = outcome.model.described()
            elif outcome.model is not None:
                model = {str(atom): value for atom, value in outcome.model.items()}
            notes = [] if model is not None else ["every inference has been made, and none gives a contradiction"]
            szs = "CounterSatisfiable" if self.has_goal else "Satisfiable"
            self.best = Proof(status="not_entailed", model=model, szs=szs, notes=notes)

    def record_proof(self, problem: Problem, steps: list[Inference] | None) -> None:
        """Keep a refutation, with the values that it gives to the goal's variables."""
        szs = "Theorem" if self.has_goal else "Unsatisfiable"
        if steps is None:
            self.best = Proof(status="proved", szs=szs, notes=[UNWRITTEN])
            return
        signature = problem.signature
        lines = write_lines(steps, signature, problem.premises)
        notes = []
        uses_goal = any(line.premise.from_goal for line in lines if line.premise)
        if self.has_goal and not uses_goal and any(item.premise.from_goal and item.clause for item in problem.inputs):
            szs = "ContradictoryAxioms"
            notes.append("the proof never uses the goal: the premises are inconsistent, so they entail anything")
        options = [
            {
                name.lstrip("?"): write_argument(signature.terms(value, lambda variable: letter(~variable))[0])
                for name, value in zip(self.asked, signature.arguments(atom), strict=True)
            }
            for _, atom in dict.fromkeys(steps[-1].clause)
        ]
        nameless = any(symbol in signature.invented for _, atom in steps[-1].clause for symbol in atom)
        if nameless:
            notes.append("a name that starts with `sk` stands for something that the premises only say exists")
        if len(options) > 1:
            either = " or ".join(", ".join(f"{k} = {v}" for k, v in option.items()) for option in options)
            notes.append(f"no single value was found; the proof shows that {either}")
        # A value that has a name is better than one that only exists, and either than a choice of several.
        definite = len(options) < 2 and not nameless
        if self.best is None or self.best.proof is None or (definite and not self.answers):
            self.best = Proof(status="proved", proof=lines, szs=szs, notes=notes, answers=options * (len(options) < 2))
            self.best = replace(self.best, glossary=glossary(lines))
        if definite and options and options[0] not in self.answers:
            self.answers.append(options[0])

    def result(self) -> Proof:
        if self.best is None:
            return given_up(self.stopped) if self.stopped else Proof(status="unknown", reason=UNTRUSTED)
        notes = list(self.best.notes)
        if self.stopped and self.best.status == "proved":
            if self.best.proof is None:
                notes = [
                    f"the SAT solver refuted the clauses, but before the steps were written {self.stopped.message}"
                ]
            elif self.wanted > 1:
                notes.append(f"there may be more answers: {self.stopped.message}")
        return replace(
            self.best, answers=(self.answers or self.best.answers or []) if self.asked else None, notes=notes
        )


def as_verdict(verb: str, result: Proof, explain: bool = False) -> Verdict:
    """The answer to a question that a refutation settles. `explain` keeps the refutation as its working."""
    proved, refuted = ("no", "yes") if verb == "satisfiable" else ("yes", "no")
    return Verdict(
        verb=verb,
        status={"proved": proved, "not_entailed": refuted, "unknown": "unknown"}[result.status],
        model=result.model,
        reason=result.reason,
        szs=result.szs,
        pictures=result.pictures,
        notes=result.notes if result.status == "not_entailed" else (),
        explanation=[*result.explanation, *result.proof_views()] if explain and result.proof else result.explanation,
    )


@entry_point
def valid(formula: Formula, *, timeout: float | None = None, limits: Limits | None = None) -> Verdict:
    """Whether the formula is true in every interpretation. Free variables are universal."""
    limits = limits_for(timeout, limits)
    return as_verdict("valid", prove(closure(formula), limits=limits))


@entry_point
def satisfiable(
    *formulas: Formula,
    method: Solver = "auto",
    explain: bool = False,
    draw: bool = False,
    timeout: float | None = None,
    limits: Limits | None = None,
) -> Verdict:
    """Whether some interpretation makes all the formulas true. A `yes` comes with the model."""
    limits = limits_for(timeout, limits)
    if method == "dpll":
        result = by_textbook(
            None, [*map(check_depth, formulas)], method, 1, explain, draw, with_default_timeout(limits)
        )
        result = without_arithmetic(result, [*map(Premise, formulas)])
    else:
        result = prove(None, formulas, proof=explain, draw=draw, limits=limits)
    return as_verdict("satisfiable", result, explain)


@entry_point
def equivalent(left: Formula, right: Formula, *, timeout: float | None = None, limits: Limits | None = None) -> Verdict:
    """Whether the two formulas are true in just the same interpretations."""
    limits = limits_for(timeout, limits)
    return as_verdict("equivalent", prove(closure(Iff(left, right)), limits=limits))
