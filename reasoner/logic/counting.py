"""The models of a propositional formula: how many, and the first few in the order of a truth table's rows.

A few models are listed by the SAT solver, however tangled the formula is. Many are counted without being listed, by
splitting on an atom and multiplying the counts of parts that share none (Bayardo and Pehoushek, 2000).
"""

from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from itertools import islice

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.logic.arithmetic import arithmetic_atoms
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clauses import Premise
from reasoner.logic.prover import with_default_timeout
from reasoner.logic.results import Models
from reasoner.logic.sat import SatSolver
from reasoner.syntax.formula_reader import parse_formula
from reasoner.syntax.formulas import (
    And,
    Atom,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    atoms,
    check_depth,
    evaluate,
    is_propositional,
)

Clauses = frozenset[frozenset[int]]
# Up to this many models are counted by listing them.
FEW_MODELS = 200
# What a remembered count takes, for each of its clauses.
BYTES_A_CLAUSE = 150


@entry_point
def models(
    *formulas: Formula | str, limit: int = 20, timeout: float | None = None, limits: Limits | None = None
) -> Models:
    """How many assignments to their atoms make all the formulas true, and the first `limit` of them."""
    limits = with_default_timeout(limits_for(timeout, limits))
    if limit < 0:
        raise ReasonerError(f"limit must be at least 0, not {limit}")
    whole = And(tuple([parse_formula(own) if isinstance(own, str) else check_depth(own) for own in formulas]))
    if not is_propositional(whole) or arithmetic_atoms([Premise(whole)]):
        message = "only a propositional formula's models can be counted"
        raise ReasonerError(message, hint="`satisfiable` finds a model where there are variables or equations")
    names = list(dict.fromkeys(atoms(whole)))
    encoding = Encoding(names)
    encoding.require(whole)
    rows = []
    for row in islice(in_order(encoding.clauses, len(names), limits), limit + 1):
        rows.append(row)
        limits.require(100 * len(rows) * len(names), "the list of models")
    count = len(rows)
    if count > limit:
        few = count_few(encoding.clauses, len(names), limits) if limit < FEW_MODELS else None
        count = count_models(encoding.clauses, encoding.size, limits) if few is None else few
    shown = [dict(zip(names, row, strict=True)) for row in rows[:limit]]
    if not all(evaluate(whole, values) for values in limits.polling(shown)):
        raise FaultyProof("a model that was found does not satisfy the formula")
    texts = [*map(str, names)]
    listed = [dict(zip(texts, row, strict=True)) for row in rows[:limit]]
    return Models(status="yes" if count else "no", count=count, models=listed)


class Encoding:
    """Numbered clauses with just as many models as a formula: each new variable is equivalent to its part (Tseitin)."""

    def __init__(self, names: Sequence[Atom]) -> None:
        self.numbers = {atom: number for number, atom in enumerate(names, 1)}
        self.size = len(names)
        self.clauses: list[list[int]] = []

    def require(self, formula: Formula) -> None:
        match formula:
            case And(parts):
                for part in parts:
                    self.require(part)
            case Or(parts):
                self.clauses.append([self.literal(part) for part in parts])
            case Implies(left, right):
                self.require(Or((Not(left), right)))
            case Not(And(parts)):
                self.require(Or(tuple(map(Not, parts))))
            case _:
                self.clauses.append([self.literal(formula)])

    def literal(self, formula: Formula) -> int:
        match formula:
            case Atom():
                return self.numbers[formula]
            case Not(body):
                return -self.literal(body)
            case Truth(value):
                return self.all_of([]) if value else -self.all_of([])
            case And(parts):
                return self.all_of([self.literal(part) for part in parts])
            case Or(parts):
                return -self.all_of([-self.literal(part) for part in parts])
            case Implies(left, right):
                return -self.all_of([self.literal(left), -self.literal(right)])
        assert isinstance(formula, Iff)
        a, b = self.literal(formula.left), self.literal(formula.right)
        self.size = same = self.size + 1
        self.clauses += [-same, -a, b], [-same, a, -b], [same, a, b], [same, -a, -b]
        return same

    def all_of(self, literals: list[int]) -> int:
        self.size = name = self.size + 1
        self.clauses += [[-name, literal] for literal in literals]
        self.clauses.append([name, *(-literal for literal in literals)])
        return name


def in_order(clauses: list[list[int]], width: int, limits: Limits) -> Iterator[list[bool]]:
    """The models' values for the variables 1 to `width`, true before false."""
    solver = SatSolver()
    solver.add(clauses)
    solver.prefer(range(1, width + 1))
    # Each is the values chosen so far. A model that extends them spares the solver wherever it has a variable true.
    pending: list[tuple[list[int], int]] = [([], 0)]
    while pending:
        earlier, flipped = pending.pop()
        chosen = [*earlier[: flipped - 1], -flipped] if flipped else []
        if not solver.solve(limits, chosen):
            continue
        true = solver.true_variables()
        for variable in range(len(chosen) + 1, width + 1):
            if variable not in true and solver.solve(limits, [*chosen, variable]):
                true = solver.true_variables() | {variable}
            if variable in true:
                pending.append((chosen, variable))
            chosen.append(variable if variable in true else -variable)
        yield [literal > 0 for literal in chosen]


def count_few(clauses: list[list[int]], width: int, limits: Limits) -> int | None:
    """The number of models, by ruling each out as it is found. None if there are more than a few."""
    solver = SatSolver()
    solver.add(clauses)
    for count in range(FEW_MODELS + 1):
        if not solver.solve(limits):
            return count
        true = solver.true_variables()
        solver.add([[-variable if variable in true else variable for variable in range(1, width + 1)]])
    return None


def variables_in(clauses: Clauses) -> set[int]:
    return {abs(literal) for clause in clauses for literal in clause}


def assigned(clauses: Clauses, literal: int, limits: Limits) -> tuple[Clauses, int] | None:
    """What is left when the literal and all that it forces are true, and how many those are. None at a conflict."""
    true, fresh = {literal}, {literal}
    while fresh:
        limits.poll()
        false = {-own for own in fresh}
        if not false.isdisjoint(true):
            return None
        clauses = frozenset([own if false.isdisjoint(own) else own - false for own in clauses if fresh.isdisjoint(own)])
        if frozenset() in clauses:
            return None
        fresh = {own for clause in clauses if len(clause) == 1 for own in clause}
        true |= fresh
    return clauses, len(true)


def components(clauses: Clauses) -> Iterator[Clauses]:
    """The groups of clauses that share no variable with each other."""
    users: dict[int, list[frozenset[int]]] = defaultdict(list)
    for clause in clauses:
        for literal in clause:
            users[abs(literal)].append(clause)
    while users:
        group: set[frozenset[int]] = set()
        reached = [next(iter(users))]
        for variable in reached:
            for clause in users.pop(variable, ()):
                if clause not in group:
                    group.add(clause)
                    reached += map(abs, clause)
        yield frozenset(group)


def count_models(rows: list[list[int]], size: int, limits: Limits) -> int:
    """The number of models over the variables 1 to `size`. Generators stand in for recursion, which would be deep."""
    known: dict[Clauses, int] = {}
    weight = 0

    def product(clauses: Clauses, variables: int) -> Generator[Clauses, int, int]:
        count = 1 << variables - len(variables_in(clauses))
        for part in components(clauses):
            if not (count := count * (known[part] if part in known else (yield part))):
                break
        return count

    def split(clauses: Clauses) -> Generator[Clauses, int, int]:
        nonlocal weight
        uses = Counter([abs(literal) for clause in clauses for literal in clause])
        if len(clauses) == 1:
            return (1 << len(uses)) - 1
        # Of the commonest variables the middle one, which halves a chain.
        most = max(uses.values())
        commonest = sorted(variable for variable, number in uses.items() if number == most)
        variable, count = commonest[len(commonest) // 2], 0
        for literal in variable, -variable:
            if (left := assigned(clauses, literal, limits)) is not None:
                count += yield from product(left[0], len(uses) - left[1])
        weight += BYTES_A_CLAUSE * len(clauses)
        if weight > limits.memory // 2:
            known.clear()
            weight = 0
        known[clauses] = count
        return count

    sets = map(frozenset, rows)
    stack = [product(frozenset(own for own in sets if not any(-literal in own for literal in own)), size)]
    value: int | None = None
    while stack:
        try:
            stack.append(split(stack[-1].send(value)))  # type: ignore[arg-type]
            value = None
        except StopIteration as stop:
            stack.pop()
            value = stop.value
    return value or 0
