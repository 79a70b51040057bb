"""Truth tables: the row in which every atom is true comes first, and each subformula has a column."""

from dataclasses import replace

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.logic.results import TruthTable
from reasoner.syntax.formulas import (
    And,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    atoms,
    check_depth,
    children,
    is_propositional,
)

# Each atom doubles the rows.
MOST_ATOMS = 16


@entry_point
def truth_table(
    *formulas: Formula, conclusion: Formula | None = None, timeout: float | None = None, limits: Limits | None = None
) -> TruthTable:
    """The truth of the formulas and of their parts, under every assignment to their atoms.

    With a `conclusion`, the status says whether the formulas entail it.
    """
    limits = limits_for(timeout, limits)
    premises, formulas = formulas, (*formulas, conclusion) if conclusion else formulas
    if not all(is_propositional(check_depth(formula)) for formula in formulas):
        message = "a formula with variables or equations has no truth table, nor has one with `<`"
        raise ReasonerError(message, hint="`valid` takes them")
    names = list(dict.fromkeys(atom for formula in formulas for atom in atoms(formula)))
    if len(names) > MOST_ATOMS:
        message = f"a table for {len(names)} atoms would have 2^{len(names)} rows; the limit is {MOST_ATOMS} atoms"
        raise ReasonerError(message, hint="`valid` and `satisfiable` have no such limit")
    rows = range(1 << len(names))
    columns: dict[Formula, list[bool]] = {
        atom: [not row >> shift & 1 for row in rows]
        for atom, shift in zip(names, reversed(range(len(names))), strict=True)
    }

    def column(formula: Formula) -> list[bool]:
        if formula not in columns:
            parts = [column(part) for part in children(formula)]
            limits.poll()
            limits.require(16 * len(rows) * len(columns), "the truth table")
            columns[formula] = [combined(formula, values) for _, *values in zip(rows, *parts, strict=True)]
        return columns[formula]

    for formula in formulas:
        column(formula)
    models = [row + 1 for row in rows if all(columns[premise][row] for premise in premises)]
    table = TruthTable(columns=list(map(str, columns)), rows=list(map(list, zip(*columns.values(), strict=True))))
    if conclusion is None:
        return replace(
            table, verdict="valid" if len(models) == len(rows) else "satisfiable" if models else "unsatisfiable"
        )
    failing = [row for row in models if not columns[conclusion][row - 1]]
    verdict = "not entailed" if failing else "entailed"
    return replace(
        table, status="no" if failing else "yes", verdict=verdict, premises_hold=models, counterexamples=failing
    )


def combined(formula: Formula, values: list[bool]) -> bool:
    match formula:
        case Truth(value):
            return value
        case Not():
            return not values[0]
        case And():
            return all(values)
        case Or():
            return any(values)
        case Implies():
            return values[0] <= values[1]
        case Iff():
            return values[0] == values[1]
    raise ReasonerError("a formula with quantifiers has no truth table")
