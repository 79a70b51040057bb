"""The working of `explain prove`: the premises' conversion to clauses, and where a search without a proof stops.

The prover makes its clauses in a quicker way than the textbook's. So a small problem is converted again, as `cnf` would
do it, and proved again from those clauses.
"""

from collections.abc import Sequence
from dataclasses import replace

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.views import Step, Steps, Text, View
from reasoner.logic.clauses import Premise, letter
from reasoner.logic.normal_forms import names_in, transform
from reasoner.logic.prover import Method, prove
from reasoner.logic.results import Found, Proof
from reasoner.logic.tutor.resolving import (
    Clause,
    apart,
    as_formula,
    clause_text,
    literals_of,
    resolvents,
    subsumes,
    under,
    variables_in,
)
from reasoner.syntax.formulas import EQUALS, Formula, Not, free_variables, subformulas
from reasoner.syntax.terms import Variable

# What a person would read: premises, the parts of one, their clauses in all, and the lines of a search without a proof.
MOST_PREMISES, MOST_PARTS, MOST_CLAUSES, MOST_LINES = 40, 200, 100, 40
SECONDS = 5.0


def with_working(
    result: Found, goal: Formula | None, premises: Sequence[Premise], strategy: Method, limits: Limits
) -> Found:
    """The result, with the conversion of the premises that its proof uses, or of all if it has none."""
    negated = [Premise(Not(goal), "goal", True)] if goal else []
    used = [line.premise for line in result.proof or () if line.premise] if result.proof else [*premises, *negated]
    used = list(dict.fromkeys([*(own for own in used if not (goal and own.from_goal)), *negated]))
    readings = [
        Step(str(own.formula), label="negated" if own in negated else "premise") for own in used[:MOST_PREMISES]
    ]
    plain: list[View] = [
        Steps(
            [*readings[:-1], Step(str(goal), label="goal"), readings[-1]]
            if goal and len(used) <= MOST_PREMISES
            else readings
        )
    ]
    limits = limits.within(SECONDS)
    try:
        if (converted := conversion(used, [*premises, *negated], limits)) is None:
            return replace(result, explanation=plain)
        steps, clauses = converted
        if not result.proof:
            ending = saturation(clauses, limits) if result.status == "not_entailed" else []
            return replace(result, explanation=[steps, *ending])
        sources = {Premise(as_formula(clause), own.name, own.from_goal, True): own for clause, own in clauses}
        again = prove(None, list(sources), proof=True, strategy=strategy, limits=limits)
    except ReasonerError:
        return replace(result, explanation=plain)
    # The proof for a goal with variables is the one that gave the answer, so it stays if it can.
    if not again.proof or goal and free_variables(goal) and not result.glossary and not has_skolems(result):
        return replace(result, explanation=[steps] if again.proof else plain)
    lines = [replace(line, premise=sources[line.premise]) if line.premise else line for line in again.proof]
    return replace(result, proof=lines, glossary=(), explanation=[steps])


def has_skolems(result: Proof) -> bool:
    return any("sk" in line.clause for line in result.proof or ())


def conversion(
    used: Sequence[Premise], everything: Sequence[Premise], limits: Limits
) -> tuple[Steps, list[tuple[Clause, Premise]]] | None:
    """The steps for each premise, and the clauses. None if they are too many to read."""
    if len(used) > MOST_PREMISES or any(sum(1 for _ in subformulas(own.formula)) > MOST_PARTS for own in used):
        return None
    taken: set[object] = set().union(*(names_in(own.formula) for own in limits.polling(everything)))
    shown, clauses = [], []
    for premise in used:
        steps, rows = transform(premise.formula, "cnf", False, limits, taken)
        taken |= names_in(steps[-1][1])
        clauses += [(literals_of(row) or (), premise) for row in rows or ()]
        if len(clauses) > MOST_CLAUSES:
            return None
        if premise.from_goal and isinstance(premise.formula, Not):
            shown.append(Step(str(premise.formula.body), label="goal"))
        shown.append(Step(str(premise.formula), label="negated" if premise.from_goal else "premise"))
        shown += [Step(str(formula), name) for name, formula in steps[1:]]
    return Steps(shown), clauses


def saturation(clauses: Sequence[tuple[Clause, Premise]], limits: Limits) -> list[View]:
    """The clauses, and all that resolution makes of them, if that is little."""
    lines = list(dict(clauses).items())
    steps = [(clause, "Negated query" if own.from_goal else "Premise") for clause, own in lines]
    ending = "No step gives a new clause that says more than these, and □ is not among them. So there is no proof."
    if any(atom.name == EQUALS for clause, _ in steps for _, atom in clause):
        ending = ""
    done = 0
    while ending and done < len(steps):
        for earlier in range(done + 1):
            for clause, _, _ in resolvents(steps[earlier][0], apart(steps[done][0], steps[earlier][0]), limits):
                is_tautology = any((not sign, atom) in clause for sign, atom in clause)
                if not is_tautology and not any(
                    len(old) <= len(clause) and subsumes(old, clause, limits) for old, _ in steps
                ):
                    names = {variable: Variable(letter(at)) for at, variable in enumerate(variables_in(clause))}
                    steps.append((under(clause, dict(names)), f"{earlier + 1}, {done + 1} Resolution"))
        done += 1
        if len(steps) > max(MOST_LINES, len(lines)):
            del steps[max(MOST_LINES, len(lines)) :]
            ending = ""
    numbered = Steps([Step(clause_text(clause), reason, f"{at}.") for at, (clause, reason) in enumerate(steps, 1)])
    return [numbered, Text(ending or "More steps are possible, but none can lead to □.")]
