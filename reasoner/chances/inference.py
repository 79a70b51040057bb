"""The exact answers, and the choice between the two ways to them.

A program without cycles that is narrow goes to the junction tree, which gives every marginal in one pass. Any other is
compiled to decision diagrams, which profit from determinism and are kept for the next question.
"""

import math
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Literal

from reasoner.chances.arithmetic import Arithmetic, ordinary
from reasoner.chances.circuits import Circuit, Weights
from reasoner.chances.program import Body, GroundProgram
from reasoner.core.errors import LimitReached, ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.numbers import TINY, Number
from reasoner.probability.problem import ImpossibleEvidence

if TYPE_CHECKING:
    from reasoner.chances.diagrams import Compiler

Exactly = Literal["diagram", "junction_tree"]
# A junction tree of this many cells takes about as long as loading the library for diagrams.
FEW_CELLS, FEW_EXACT_CELLS = 4_000_000, 100_000
# The diagram of so few is small enough to be exact, however tangled the rules are.
FEW_CHANCES = 12
# Propagating this many cells takes about as long as making one node of a diagram in each order that is tried.
CELLS_PER_NODE = 300
# Planning a junction tree takes time and memory as the square of the atoms.
MOST_PLANNED = 250_000
# Products that a variable of the network costs at the least.
LEAST_WORK = 4


class Inference:
    """Answers questions about one ground program after another, and keeps the diagrams that they share."""

    def __init__(self) -> None:
        self.compiler: Compiler | None = None

    def circuit(
        self,
        program: GroundProgram,
        groups: Sequence[Sequence[int]],
        goals: Sequence[tuple[Body, Body]],
        limits: Limits,
        most_nodes: float = math.inf,
    ) -> tuple[Circuit, list[int]]:
        from reasoner.chances.diagrams import Compiler

        self.compiler = self.compiler or Compiler()
        return self.compiler.circuit_for(program, groups, goals, limits, most_nodes)


class Conditional:
    """A ground program under one question's evidence, as far as that and the `asked` literals need it."""

    def __init__(
        self,
        inference: Inference,
        program: GroundProgram,
        asked: Sequence[int],
        evidence: Sequence[int],
        exact: bool | None,
        limits: Limits,
    ) -> None:
        if (given := program.simplified(evidence)) is None:
            raise ImpossibleEvidence
        self.inference, self.program, self.limits = inference, program, limits
        self.asked, self.given = asked, given
        self.groups = program.components([*asked, *given], limits)
        self.arithmetic = Arithmetic(program, program.chances_in(self.groups), exact)
        self.method: Exactly = "diagram"
        self.size = 0.0  # In nodes or cells.

    def probabilities(self, method: Exactly | None = None) -> tuple[list[Number], Number]:
        """Of each literal that is asked, given the evidence; and of the evidence."""
        is_cyclic = any(map(self.program.is_cyclic, self.groups))
        if is_cyclic and method == "junction_tree":
            raise ReasonerError("the junction tree cannot take a ground program with cycles", hint="leave `method` out")
        if is_cyclic or method == "diagram":
            return self.by_diagram()
        if method is None and len(self.groups) > MOST_PLANNED:
            return self.by_diagram()
        from reasoner.chances.networks import ProgramNetwork
        from reasoner.probability.inference import Solver

        is_exact = self.arithmetic.is_affordable(LEAST_WORK * len(self.arithmetic.written))
        atoms = (group[0] for group in self.groups)
        weights, one = self.arithmetic.weights(is_exact)
        network = ProgramNetwork(self.program, atoms, self.asked, self.given, weights, one, self.limits)
        solver = Solver(network.observed(), None, None, self.limits)
        plans = solver.covering_plans()
        cells = sum(plan.cells for plan in plans)
        solver.exact = is_exact and self.arithmetic.is_affordable(cells)
        is_tiny = len(weights) <= FEW_CHANCES and not solver.exact and self.arithmetic.exact is None
        if method is None and (is_tiny or cells > (FEW_EXACT_CELLS if solver.exact else FEW_CELLS)):
            fits = 16 * max(plan.cells for plan in plans) < self.limits.memory and not solver.exact
            try:
                return self.by_diagram(cells / CELLS_PER_NODE if fits and not is_tiny else math.inf)
            except LimitReached as limit:
                if limit.limit != "memory" or not fits:
                    raise
        self.method, self.size = "junction_tree", cells
        self.arithmetic.settle(cells if is_exact else math.inf)
        marginals, evidence = solver.marginals(plans)
        one = network.unit if solver.exact else 1.0
        found = []
        for variable, states in map(network.test, self.asked):
            if (seen := solver.problem.observed.get(variable)) is None:
                found.append(sum((own for at, own in enumerate(marginals[variable]) if states >> at & 1), one - one))
            else:
                found.append(one * (states >> seen & 1))
        return [*map(ordinary, found)], ordinary(evidence)

    def by_diagram(self, most_nodes: float = math.inf) -> tuple[list[Number], Number]:
        goals = [*(((literal,), self.given) for literal in self.asked), ((), self.given)]
        circuit, roots = self.inference.circuit(self.program, self.groups, goals, self.limits, most_nodes)
        _, sums, _ = self.counted(circuit, roots)
        total = sums[roots.pop()]
        return [ordinary(sums[root] / total) for root in roots], ordinary(total)

    def counted(self, circuit: Circuit, roots: list[int]) -> tuple[Weights, dict[int, Number], Number]:
        """The weights that were used, each node's probability, and 1. The last root is the evidence."""
        nodes = circuit.below(roots)
        self.size = len(nodes)
        is_exact = self.arithmetic.settle(len(nodes))
        for is_wide in False, True:
            weights, one = self.arithmetic.weights(is_exact, is_wide)
            sums = circuit.sums(nodes, weights, one, self.limits)
            if is_exact or all(sums[root] > TINY for root in roots if root):
                break
        if not sums[roots[-1]]:
            raise ImpossibleEvidence
        return weights, sums, one

    def evidence_circuit(self) -> tuple[Circuit, int]:
        groups = self.program.components(self.given, self.limits)
        circuit, (root,) = self.inference.circuit(self.program, groups, [((), self.given)], self.limits)
        return circuit, root

    def likeliest_world(self) -> tuple[dict[int, int], Number]:
        """Each chance's outcome in the most probable explanation, and its probability given the evidence."""
        self.arithmetic.need_numbers("`mpe`")
        circuit, root = self.evidence_circuit()
        weights, sums, one = self.counted(circuit, [root])
        if type(one) is float:
            weights, one = self.arithmetic.weights(False, is_wide=True)
        world = circuit.likeliest(root, weights, one, self.limits)
        weight = math.prod((weights[chance][outcome] for chance, outcome in world.items()), start=one)
        return world, ordinary(weight / sums[root])

    def worlds(self, count: int, random: Random) -> list[dict[int, int]]:
        """The outcomes that the evidence bears on, in independent draws from the exact posterior."""
        if not self.given:
            return []
        circuit, root = self.evidence_circuit()
        weights, sums, _ = self.counted(circuit, [root])
        return [circuit.drawn(root, weights, sums, random) for _ in self.limits.polling(range(count))]
