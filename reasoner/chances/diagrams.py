"""Compiles a ground program into binary decision diagrams, with OxiDD.

A chance with n outcomes takes ⌈log₂ n⌉ neighbouring variables, which spell the outcome's number. Its last outcome has
the numbers that are left over too. Nothing here depends on the weights, so the work outlives a change of them.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from reasoner.chances.circuits import Circuit
from reasoner.chances.evaluation import Evaluation
from reasoner.chances.ordering import Order, Sweeps
from reasoner.chances.program import Body, GroundProgram
from reasoner.core.errors import LimitReached
from reasoner.core.limits import Limits, bytes_text

Outcome = TypeVar("Outcome")
# Each order gets this many nodes at first, and all get GROWTH times more when none is enough.
FIRST_NODES, GROWTH = 1 << 17, 8
# For a node of OxiDD's with its share of the tables, and for one of a `Circuit` with its values.
DIAGRAM_BYTES, CIRCUIT_BYTES = 150, 600
LARGEST_CACHE = 1 << 22
# OxiDD recurses once for each variable, so its thread's stack goes by their number. Windows allows under 256 MB.
FRAME_BYTES, LEAST_STACK, MOST_STACK = 512, 1 << 22, 255 << 20
STACK_SIZE_LOCK = threading.Lock()
# Seconds between two polls while OxiDD works.
PATIENCE = 0.05


class TooLarge(LimitReached):
    """The diagrams have outgrown the nodes that they were given."""


def bits_for(outcomes: int) -> int:
    return (outcomes - 1).bit_length()


class Diagrams:
    """The diagrams of some atoms under one order of the chances, and the `circuit` of those that were asked for."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.manager = BDDManager(capacity, min(capacity, LARGEST_CACHE), 1)
        self.variables: dict[int, range] = {}  # By chance.
        self.owners: list[int] = []  # The chance of each variable.
        self.sizes: dict[int, int] = {}
        self.evaluation = Evaluation(self.manager.false(), self.outcome)
        self.meanings: dict[int, dict[Body, None] | tuple[int, int]] = {}
        self.circuit = Circuit()
        self.nodes = {self.manager.false(): 0, self.manager.true(): 1}

    def agrees_with(self, program: GroundProgram, groups: Sequence[Sequence[int]]) -> bool:
        """Whether what has been compiled holds for this program too, which may have been grounded afresh."""
        for atom in (atom for group in groups for atom in group):
            meaning = program.outcomes.get(atom) or program.bodies[atom]
            if self.meanings.setdefault(atom, meaning) != meaning:
                return False
        sizes = ((chance, len(program.chances[chance].weights)) for chance in program.chances_in(groups))
        return all(self.sizes.setdefault(chance, size) == size for chance, size in sizes)

    def outcome(self, chance: int, outcome: int) -> BDDFunction:
        variables, size = self.variables[chance], self.sizes[chance]
        function = self.manager.true()
        for bit, variable in enumerate(reversed(variables)):
            if outcome >> bit & 1:
                function = self.manager.var(variable) & function
            elif outcome == size - 1:
                function = self.manager.var(variable) | function
            else:
                function = self.manager.not_var(variable) & function
        return function

    def compile(
        self,
        program: GroundProgram,
        groups: Sequence[Sequence[int]],
        order: Order,
        goals: Sequence[tuple[Body, Body]],
        limits: Limits,
    ) -> list[int]:
        """The circuit's node for each goal. A goal is two conjunctions, of which the second is often the same."""
        for chance in order.chances:
            if chance not in self.variables:
                self.variables[chance] = self.manager.add_vars(bits_for(self.sizes[chance]))
                self.owners += [chance] * len(self.variables[chance])
        evaluation = self.evaluation
        evaluation.limits = limits
        try:
            evaluation.extend(program, groups, order.ranks)
            shared = {given: evaluation.both(given) for given in {given for _, given in goals}}
            return [self.node_for(evaluation.both(asked) & shared[given], limits) for asked, given in goals]
        except DDMemoryError:
            limit = bytes_text(limits.memory)
            raise TooLarge(f"the decision diagram would pass the memory limit of {limit}") from None

    def node_for(self, root: BDDFunction, limits: Limits) -> int:
        """Copy a diagram into the circuit, with one node for all the variables of a chance."""
        nodes, circuit = self.nodes, self.circuit
        pending: list[tuple[BDDFunction, int, Any]] = [(root, 0, None)]
        while pending:
            function, chance, branches = pending.pop()
            if branches:
                nodes[function] = number = circuit.add(chance, [nodes[branch] for branch in branches])
                if not number & 0xFFF:
                    limits.poll()
                    limits.require(number * CIRCUIT_BYTES + self.capacity * DIAGRAM_BYTES // 2, "the decision diagram")
            elif function not in nodes:
                chance = self.owners[function.node_var()]  # type: ignore[index]
                branches = [function]
                for variable in self.variables[chance]:
                    halves: list[BDDFunction] = []
                    for branch in branches:
                        halves += reversed(branch.node_var() == variable and branch.cofactors() or (branch, branch))
                    branches = halves
                del branches[self.sizes[chance] :]
                pending.append((function, chance, branches))
                pending += [(branch, 0, None) for branch in branches if branch not in nodes]
        return nodes[root]


class Compiler:
    """Finds an order in which the diagrams fit, and keeps them for the next question."""

    def __init__(self) -> None:
        self.kept: Diagrams | None = None

    def circuit_for(
        self,
        program: GroundProgram,
        groups: Sequence[Sequence[int]],
        goals: Sequence[tuple[Body, Body]],
        limits: Limits,
        most_nodes: float = float("inf"),
    ) -> tuple[Circuit, list[int]]:
        """Raises `TooLarge` if no order fits in `most_nodes`, or in the memory."""
        variables = sum(bits_for(len(program.chances[chance].weights)) for chance in program.chances_in(groups))
        failure = TooLarge("the decision diagram is too large")
        for diagrams, order in self.attempts(program, groups, goals, limits, most_nodes):
            if diagrams.agrees_with(program, groups):
                try:
                    depth = variables + len(diagrams.owners)
                    roots = on_deep_stack(diagrams.compile, (program, groups, order, goals), depth, limits)
                except TooLarge as error:
                    failure = TooLarge(error.message)
                else:
                    self.kept = diagrams
                    return diagrams.circuit, roots
            del diagrams
        raise failure

    def attempts(
        self,
        program: GroundProgram,
        groups: Sequence[Sequence[int]],
        goals: Sequence[tuple[Body, Body]],
        limits: Limits,
        most_nodes: float,
    ) -> Iterator[tuple[Diagrams, Order]]:
        kept, self.kept = self.kept, None
        chances = program.chances_in(groups)
        if kept and kept.variables.keys() >= set(chances):
            yield kept, Order([], {}, 0)
        del kept
        roots = [literal for goal in goals for part in goal for literal in part]
        orders = Sweeps(program, groups, limits).orders(list(dict.fromkeys(roots)))
        most = int(min(most_nodes, limits.memory // DIAGRAM_BYTES))
        capacity = FIRST_NODES + GROWTH * len(groups)
        while True:
            for order in orders:
                yield Diagrams(min(capacity, most)), order
            if capacity >= most:
                return
            capacity *= GROWTH


def on_deep_stack(work: Callable[..., Outcome], arguments: tuple[Any, ...], depth: int, limits: Limits) -> Outcome:
    """Run `work(*arguments, limits)` in a thread with room for this depth of recursion.

    One operation of OxiDD's cannot be stopped. At a limit or Ctrl-C the thread is left to end at its own next poll.
    """
    if (size := LEAST_STACK + FRAME_BYTES * depth) > MOST_STACK:
        raise TooLarge(f"a decision diagram cannot have {depth:,} variables")
    own = Limits(limits.timeout or 1e9, memory=limits.memory)
    own.deadline = limits.deadline
    results: list[Any] = []

    def run() -> None:
        try:
            results.append(work(*arguments, own))
        except BaseException as error:
            results.append(error)

    thread = threading.Thread(target=run, daemon=True)
    with STACK_SIZE_LOCK:
        usual = threading.stack_size(size >> 16 << 16)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    try:
        while not results:
            thread.join(PATIENCE)
            limits.poll()
    finally:
        own.deadline = 0
    if isinstance(results[0], BaseException):
        raise results.pop()
    return results[0]  # type: ignore[no-any-return]
