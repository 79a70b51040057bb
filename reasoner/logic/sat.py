"""Propositional problems, through python-sat's CaDiCaL. Literals are numbered as in DIMACS."""

from collections.abc import Generator, Iterable, Sequence
from typing import Any

from reasoner.core.limits import Limits
from reasoner.logic._propagation import chains
from reasoner.logic.checker import FaultyProof

# CaDiCaL cannot be interrupted, so it is given this many conflicts at a time, at first.
FIRST_BUDGET = 300
# How many of the prover's units of work take as long as one of these.
WORK_PER_CLAUSE, WORK_PER_PROPAGATION, WORK_PER_CONFLICT = 110, 11, 700


class SatSolver:
    """A solver that works in short turns, so that limits and Ctrl-C are heeded.

    `false_first` suits variables that stand for the rows of functions' tables, since most of those are false.
    """

    def __init__(self, with_proof: bool = False, false_first: bool = False) -> None:
        from pysat.solvers import Cadical195

        self.solver: Any = Cadical195(with_proof=with_proof)
        if false_first:
            self.solver.configure({"phase": 0})
        self.conflicts = 0

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        """As `add_clause` for each, without its wrapper, which costs as much as the adding."""
        import pysolvers

        add, cadical = pysolvers.cadical195_add_cl, self.solver.cadical
        for clause in clauses:
            add(cadical, clause)

    def prefer(self, literals: Iterable[int]) -> None:
        """Try these values first."""
        self.solver.set_phases(list(literals))

    def turns(self, limits: Limits, longest: int, assumed: Sequence[int] = ()) -> Generator[int, None, bool]:
        """Yields the work done as it goes, and returns whether the clauses are satisfiable with the `assumed` literals.

        Budgets grow until a turn takes about `longest` work.
        """
        budget, done = FIRST_BUDGET, 0
        while True:
            limits.poll()
            self.solver.conf_budget(budget)
            verdict = self.solve_within_budget(assumed)
            counters = self.solver.accum_stats()
            self.conflicts = counters["conflicts"]
            work = WORK_PER_PROPAGATION * counters["propagations"] + WORK_PER_CONFLICT * self.conflicts - done
            if verdict is not None:
                return verdict
            done += work
            budget = max(FIRST_BUDGET, min(2 * budget, budget * longest // max(work, 1)))
            yield work

    def solve_within_budget(self, assumed: Sequence[int]) -> bool | None:
        """As `solve_limited`, but without its handler for Ctrl-C, which jumps out of CaDiCaL and leaves SIGINT blocked.

        Python's own handler then takes the key, at the end of the budget.
        """
        import pysolvers

        outcome = pysolvers.cadical195_solve_lim(self.solver.cadical, assumed, 0)
        verdict = self.solver.status = outcome > 0 if outcome else None
        return verdict

    def solve(self, limits: Limits, assumed: Sequence[int] = ()) -> bool:
        turns = self.turns(limits, 1 << 26, assumed)
        try:
            while True:
                next(turns)
        except StopIteration as stop:
            return bool(stop.value)

    def model(self) -> set[int]:
        """The literals that are true."""
        return set(self.solver.get_model() or ())

    def true_variables(self) -> set[int]:
        return {literal for literal in self.solver.get_model() or () if literal > 0}


def refutation(clauses: Sequence[Sequence[int]], limits: Limits) -> list[tuple[list[int], tuple[int, ...]]]:
    """Resolution steps that end in the empty clause, for clauses that are known to be unsatisfiable.

    Each is a clause with the places of its two parents, or with its own number among the inputs.
    """
    known = [list(dict.fromkeys(clause)) for clause in clauses]
    if [] in known:
        return [([], (known.index([]),))]
    solver = SatSolver(with_proof=True)
    solver.add(known)
    if solver.solve(limits):
        raise FaultyProof("the SAT solver changed its mind")
    lemmas = ([*map(int, line.split()[:-1])] for line in solver.solver.get_proof() if line[0] != "d")
    known += [*filter(None, lemmas), []]
    found = chains(known, len(clauses), max(abs(literal) for clause in known for literal in clause), limits)
    steps: list[tuple[list[int], tuple[int, ...]]] = []
    places: dict[int, int] = {}
    size = 0
    for number in sorted({*found, *(link for chain in found.values() for link in chain)}):
        limits.poll()
        if number < len(clauses):
            places[number] = len(steps)
            steps.append((known[number], (number,)))
            continue
        place = places[found[number][0]]
        for link in found[number][1:]:
            # What was derived for a lemma may be shorter than the lemma, so a link may be needless, or enough alone.
            current, other = steps[place][0], steps[places[link]][0]
            implied = [literal for literal in other if -literal in current]
            if implied:
                literals = dict.fromkeys(x for x in (*current, *other) if abs(x) != abs(implied[0]))
                steps.append((list(literals), (place, places[link])))
                place = len(steps) - 1
                size += 600 + 16 * len(literals)
            elif not any(-literal in current for literal in known[link]):
                continue
            else:
                place = places[link]
        limits.require(size, "the proof")
        places[number] = place
    return pruned(steps, places[len(known) - 1])


def pruned(steps: list[tuple[list[int], tuple[int, ...]]], last: int) -> list[tuple[list[int], tuple[int, ...]]]:
    used = {last}
    for place in range(last, -1, -1):
        if place in used and len(steps[place][1]) == 2:
            used.update(steps[place][1])
    new = {place: index for index, place in enumerate(sorted(used))}
    kept = (steps[place] for place in new)
    return [(clause, origin if len(origin) == 1 else tuple(new[p] for p in origin)) for clause, origin in kept]
