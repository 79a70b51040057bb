"""DPLL (Davis, Logemann and Loveland, 1962), with each step recorded.

A unit clause fixes its literal. Failing that, so does a pure symbol: one that has only one sign in the clauses that
are left. Failing that, the first symbol left is tried as true, and then as false.
"""

from collections.abc import Sequence
from typing import NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.views import Edge, Graph, Table, Vertex
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clauses import Premise
from reasoner.logic.hintikka import checked_model
from reasoner.logic.normal_forms import transform
from reasoner.logic.results import Proof
from reasoner.logic.search import Problem, Satisfied
from reasoner.syntax.formulas import Atom, Formula, Not, atoms, is_propositional

# A literal is its symbol's number, from 1, with a sign.
Clauses = list[tuple[int, ...]]
# Of the steps that are shown, and of the clauses beside each.
MOST_STEPS, MOST_CLAUSES = 2000, 12
# What a list of clauses that waits for its turn takes for each.
CLAUSE_BYTES = 64


class Move(NamedTuple):
    """A literal that is made true, under so many splits. `parent` is the place of the move before it."""

    parent: int
    depth: int
    rule: str
    literal: int


def assigned(clauses: Clauses, literal: int) -> Clauses:
    """What is left to satisfy once the literal is true."""
    return [
        tuple(other for other in clause if other != -literal) if -literal in clause else clause
        for clause in clauses
        if literal not in clause
    ]


def next_literal(clauses: Clauses) -> tuple[str, int]:
    if unit := next((clause for clause in clauses if len(clause) == 1), None):
        return "unit", unit[0]
    literals = {literal for clause in clauses for literal in clause}
    if pure := [literal for literal in literals if -literal not in literals]:
        return "pure", min(pure, key=abs)
    return "split", min(map(abs, literals))


class Search:
    """One run. `moves` has the first few, each with the clauses that it left, as text."""

    def __init__(self, symbols: Sequence[Atom], is_shown: bool) -> None:
        self.symbols, self.room = symbols, MOST_STEPS if is_shown else 0
        self.moves: list[tuple[Move, str]] = []
        self.count = 0

    def run(self, given: Clauses, limits: Limits) -> list[int] | None:
        """Literals that satisfy the clauses, if any do."""
        trail: list[int] = []
        pending = [(Move(-1, 0, "clauses", 0), given, 0)]
        while pending:
            limits.poll()
            limits.require(CLAUSE_BYTES * sum(len(waiting) for _, waiting, _ in pending), "DPLL")
            move, clauses, length = pending.pop()
            trail[length:] = [move.literal]
            clauses = assigned(clauses, move.literal)
            if self.count < self.room:
                self.moves.append((move, self.clauses_text(clauses)))
            self.count += 1
            if not clauses:
                return trail
            if () not in clauses:
                rule, literal = next_literal(clauses)
                for own in [-literal, literal] if rule == "split" else [literal]:
                    pending.append(
                        (Move(self.count - 1, move.depth + (rule == "split"), rule, own), clauses, len(trail))
                    )
        return None

    def literal_text(self, literal: int) -> str:
        return f"{'¬' if literal < 0 else ''}{self.symbols[abs(literal) - 1]}"

    def clauses_text(self, clauses: Clauses) -> str:
        if not clauses or () in clauses:
            return "□" if clauses else "none"
        shown = [" ∨ ".join(map(self.literal_text, clause)) for clause in clauses[:MOST_CLAUSES]]
        return ", ".join(shown) + (f" and {len(clauses) - len(shown):,} more" if len(clauses) > len(shown) else "")

    def heading(self, move: Move) -> str:
        return f"{move.rule} {self.literal_text(move.literal)}" if move.literal else move.rule

    def title(self) -> str:
        return f"The first {self.room:,} of {self.count:,} steps" if self.count > self.room else ""

    def working(self) -> Table:
        """What follows from a split is set in below it."""
        rows = [("· " * (move.depth - (move.rule == "split")) + self.heading(move), left) for move, left in self.moves]
        return Table(("step", "clauses left"), rows, self.title())

    def picture(self) -> Graph:
        vertices, edges = [], []
        for at, (move, left) in enumerate(self.moves):
            vertices.append(Vertex(str(at), left, "", "bad" if left == "□" else "main" if left == "none" else ""))
            edges += [Edge(str(move.parent), str(at), self.heading(move))] if at else []
        return Graph(vertices, edges, self.title())


def refute_by_dpll(formulas: Sequence[Formula], explain: bool, draw: bool, limits: Limits) -> Proof:
    """`proved` if the formulas contradict each other, which the SAT solver confirms; and otherwise a model."""
    for formula in formulas:
        if not is_propositional(formula):
            raise ReasonerError(f"DPLL needs propositional formulas, and not `{formula}`", hint="leave out `method`")
    symbols = list(dict.fromkeys(atom for formula in formulas for atom in atoms(formula)))
    numbers: dict[Formula, int] = {atom: number for number, atom in enumerate(symbols, 1)}
    numbers |= {Not(atom): -number for atom, number in numbers.items()}
    rows = (row for formula in limits.polling(formulas) for row in transform(formula, "cnf", False, limits)[1] or ())
    clauses = [tuple(numbers[literal] for literal in row) for row in limits.polling(rows)]
    search = Search(symbols, explain or draw)
    trail = search.run([clause for clause in clauses if not any(-literal in clause for literal in clause)], limits)
    model = None
    if trail is not None:
        model = checked_model([symbols[literal - 1] for literal in trail if literal > 0], (), formulas, limits)
    elif isinstance(Problem([*map(Premise, formulas)], limits, ()).decide_ground(), Satisfied):
        raise FaultyProof("DPLL found no model, but there is one")
    return Proof(
        status="proved" if model is None else "not_entailed",
        szs="Unsatisfiable" if model is None else "Satisfiable",
        model=model,
        explanation=[search.working()] if explain else (),
        pictures=[search.picture()] if draw else (),
    )
