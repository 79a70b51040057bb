"""Clauses that are already numbered, as in DIMACS. They go straight to the SAT solver. Variable 7 is the atom `x7`."""

from collections.abc import Sequence

from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clauses import Premise
from reasoner.logic.prover import UNWRITTEN, with_default_timeout
from reasoner.logic.results import Proof
from reasoner.logic.sat import SatSolver
from reasoner.syntax.formulas import Atom, Not, Or, joined


def as_premises(clauses: Sequence[Sequence[int]]) -> list[Premise]:
    """Numbered clauses as formulas, for the prover."""
    return [Premise(joined(Or, [Atom(f"x{n}") if n > 0 else Not(Atom(f"x{-n}")) for n in row])) for row in clauses]


def refute_numbered(clauses: Sequence[Sequence[int]], variables: int, limits: Limits | None = None) -> Proof:
    """`proved` if they are unsatisfiable, with no steps; otherwise a model, which has been evaluated."""
    limits = with_default_timeout(limits)
    solver = SatSolver()
    try:
        limits.require(300 * variables, "the SAT solver")
        for start in range(0, len(clauses), 1 << 16):
            limits.poll()
            solver.add(clauses[start : start + (1 << 16)])
        if not solver.solve(limits):
            return Proof(status="proved", szs="Unsatisfiable", notes=[UNWRITTEN])
    except LimitReached as error:
        return Proof(
            status="unknown", reason=error.message, szs="Timeout" if error.limit == "timeout" else "ResourceOut"
        )
    true = solver.true_variables()
    holding = {number if number in true else -number for number in range(1, variables + 1)}
    if any(map(holding.isdisjoint, clauses)):
        raise FaultyProof("the model that was found does not satisfy the clauses")
    model = {f"x{number}": number in true for number in range(1, variables + 1)}
    return Proof(status="not_entailed", szs="Satisfiable", model=model)
